//! The words under a chart and those that stand in for it.

use super::canvas::Canvas;
use super::text::Font;
use crate::engine::diagnostic::abbreviate;
use crate::engine::figure::Figure;
use crate::engine::number::grouped;
use crate::engine::view::interval_words;

/// Past this many rows or panels a chart is no longer read; the table has the rest.
pub const MOST_DRAWN: usize = 100;

/// `Whiskers show 95% intervals (wilson).`, or that there are none.
pub fn uncertainty<'a>(marks: &str, figures: impl IntoIterator<Item = &'a Figure>) -> String {
    match interval_words(figures) {
        Some(words) => format!("{marks} show {words}."),
        None => "These figures have no intervals.".to_owned(),
    }
}

/// `n = 80`, or `n = 40–80` where the figures differ. A comparison has the n of each arm, as its
/// table does, and not their sum.
pub fn n_range<'a>(figures: impl IntoIterator<Item = &'a Figure>) -> String {
    let figures = Vec::from_iter(figures);
    let arms = |figure: &&Figure| Some([figure.subject.as_ref()?.n, figure.baseline.as_ref()?.n]);
    let of_arms: Option<Vec<[usize; 2]>> = figures.iter().map(arms).collect();
    match of_arms.as_deref() {
        Some(&[[ours, theirs]]) if ours != theirs => {
            format!("n = {} vs {}", grouped(ours), grouped(theirs))
        }
        Some(pairs @ [_, ..]) => format!("{} per arm", span_of(pairs.concat())),
        _ => span_of(figures.iter().map(|figure| figure.n).collect()),
    }
}

fn span_of(sizes: Vec<usize>) -> String {
    match (sizes.iter().min(), sizes.iter().max()) {
        (Some(least), Some(most)) if least < most => {
            format!("n = {}–{}", grouped(least), grouped(most))
        }
        (least, _) => format!("n = {}", grouped(least.unwrap_or(&0))),
    }
}

pub fn undefined<'a>(mut figures: impl Iterator<Item = &'a Figure>) -> String {
    if figures.any(|figure| figure.value.is_none()) {
        "Undefined points are not drawn.".to_owned()
    } else {
        String::new()
    }
}

/// Says so if only `most` of `count` things are drawn.
pub fn cut(count: usize, most: usize, plural: &str) -> String {
    if count > most {
        format!("The first {most} of {} {plural} are drawn.", grouped(count))
    } else {
        String::new()
    }
}

/// The first few of some clauses, for a description.
pub fn some_of(mut clauses: impl Iterator<Item = String>) -> String {
    let short = |clause: String| abbreviate(clause.trim(), 100).into_owned();
    let first: Vec<String> = clauses.by_ref().take(5).map(short).collect();
    match clauses.count() {
        0 => first.join("; "),
        more => format!("{}; and {} more", first.join("; "), grouped(more)),
    }
}

impl Canvas {
    /// The sentences that are not empty, below everything so far.
    pub fn caption(&mut self, sentences: &[String]) {
        let said = sentences.iter().map(String::as_str).filter(|text| !text.is_empty());
        self.bottom += 6.0;
        self.paragraph(Font::Quiet, &said.collect::<Vec<_>>().join(" "));
        self.bottom += 2.0;
    }

    /// A panel's title, if it has one.
    pub fn heading(&mut self, title: &str) {
        if !title.is_empty() {
            self.paragraph(Font::Bold, title);
            self.bottom += 4.0;
        }
    }
}
