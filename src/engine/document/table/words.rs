//! Comparing the words of a table with those of recount.toml and of the rows.

use std::sync::LazyLock;

use regex::Regex;

use super::Cell;
use crate::engine::document::quote::folded;

/// Parts the lines of a heading where recount.toml names it.
pub const JOINT: &str = " / ";
/// Stands for any line of a heading, and for its words in an address.
pub const HOLE: &str = "{}";
/// Signs that point to a footnote.
pub const FOOTNOTE_MARKS: [char; 9] = ['†', '‡', '*', '∗', '⋆', '★', '§', '¶', '♦'];

/// What may follow a name and is no part of it: a mark, an arrow, a citation, or "(ours)".
static ORNAMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)(?:[†‡*∗⋆★§¶♦↑↓]|\(\s*(?:[↑↓]|ours)?\s*\)|\[[\d\s,;–-]*\]|\[@[^\]]*\]|[(\[](?:\p{L}[^()\[\]]*[ ,])?(?:19|20)\d\d[a-z]?[)\]])\s*$";
    Regex::new(pattern).expect("the pattern is a valid constant")
});

/// A cell that names a row or a column.
#[derive(Debug, Clone)]
pub struct Label {
    pub words: String,
    pub cell: Cell,
}

/// Text as it is compared: without case or spaces, and with one kind of dash.
pub fn comparable(text: &str) -> String {
    text.chars().filter_map(folded).flat_map(char::to_lowercase).collect()
}

/// The words as they stand, and then with one ornament after another taken off their end.
pub fn spellings(words: &str) -> impl Iterator<Item = &str> {
    const MOST_ORNAMENTS: usize = 4;
    let all = std::iter::successors(Some(words.trim()), |words| {
        let ornament = ORNAMENT.find(words)?;
        Some(words[..ornament.start()].trim_end()).filter(|rest| !rest.is_empty())
    });
    all.take(1 + MOST_ORNAMENTS)
}

pub fn bare(words: &str) -> &str {
    spellings(words).last().unwrap_or(words)
}

pub fn joined(labels: &[Label]) -> String {
    Vec::from_iter(labels.iter().map(|label| label.words.as_str())).join(JOINT)
}

/// How closely a name fits a heading; the least is the closest. A name may leave out the upper
/// lines and the ornaments.
pub fn fit(name: &str, heading: &[Label]) -> Option<usize> {
    let spelt = |text: &str| comparable(text).replace('/', "");
    let name = spelt(name);
    if heading.is_empty() {
        return name.is_empty().then_some(0);
    }
    let reads = |lines: &[Label], spell: fn(&str) -> &str| {
        String::from_iter(lines.iter().map(|line| spelt(spell(&line.words)))) == name
    };
    (0..heading.len()).find_map(|start| {
        let is_exact = reads(&heading[start..], str::trim);
        let distance = 2 * usize::from(start > 0) + usize::from(!is_exact);
        (is_exact || reads(&heading[start..], bare)).then_some(distance)
    })
}

/// The lines of a heading that stand in a name's holes, if its last lines fit the name.
pub fn in_holes(name: &str, heading: &[Label]) -> Option<Vec<Label>> {
    let wanted: Vec<&str> = name.split(JOINT).map(str::trim).collect();
    let lines = &heading[heading.len().checked_sub(wanted.len())?..];
    let mut found = Vec::new();
    for (wanted, line) in wanted.into_iter().zip(lines) {
        if wanted == HOLE {
            found.push(line.clone());
        } else {
            fit(wanted, std::slice::from_ref(line))?;
        }
    }
    Some(found)
}

/// Whether a cell opens with a number, or with the `?` that stands for one.
pub fn opens_with_number(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '?');
    rest.starts_with(|c: char| c.is_ascii_digit() || c == '?')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ornaments_are_no_part_of_a_name() {
        for name in ["BERT†", "BERT [12, 13]", "BERT* (Devlin et al., 2019)", "BERT (Ours) ↑"] {
            assert_eq!(bare(name), "BERT");
        }
        for name in ["BERT (large)", "BERT+", "*", "BERT (k = 5)"] {
            assert_eq!(bare(name), name);
        }
    }
}
