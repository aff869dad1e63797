//! `published/SHA256SUMS`, which lists every run by its hash.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::layout::{INDEX, PUBLISHED, TAG_MANIFEST};
use super::manifest::{self, Line};
use super::names::check_run_name;
use crate::engine::diagnostic::{Code, Problem, Result, Source, is_conflict_marker};
use crate::engine::files::Root;

/// Run hashes by name. A union merge may have repeated or reordered the lines.
#[derive(Default)]
pub struct Index {
    pub hashes: BTreeMap<String, String>,
    pub problems: Vec<Problem>,
}

impl Index {
    pub fn path() -> String {
        format!("{PUBLISHED}/{INDEX}")
    }

    pub(super) fn read(root: &Root) -> Index {
        match root.read(Index::path()) {
            Ok(bytes) => Index::parse(&bytes.unwrap_or_default()),
            Err(problem) => Index {
                problems: vec![problem.with_code(Code::BadArchive).in_file(Index::path())],
                ..Index::default()
            },
        }
    }

    pub fn parse(bytes: &[u8]) -> Index {
        let mut index = Index::default();
        let source = Source::file(Index::path(), String::from_utf8_lossy(bytes));
        if let Some(at) = source.text().lines().position(is_conflict_marker) {
            let message = format!("`{}` holds a merge conflict", Index::path());
            let problem = Problem::new(Code::BadArchive, message).in_file(Index::path());
            let help = "`recount update` mends it, by keeping the runs of both sides";
            index.problems.push(problem.on_line(at + 1).help(help));
        }
        let source = Source::file(Index::path(), blank_conflict_markers(source.text()));
        for line in manifest::lines(&source, 64) {
            if let Err(problem) = line.and_then(|line| index.enter(line)) {
                index.problems.push(problem);
            }
        }
        index
    }

    /// The text of an index without the markers of a merge conflict, if it has any. A run that both
    /// sides list with different hashes is an error, since only their authors can tell them apart.
    pub fn mended(bytes: &[u8]) -> Result<Option<String>> {
        let text = String::from_utf8_lossy(bytes);
        if !text.lines().any(is_conflict_marker) {
            return Ok(None);
        }
        let blanked = blank_conflict_markers(&text);
        if let Some(problem) = Index::parse(blanked.as_bytes()).problems.pop() {
            return Err(problem);
        }
        let lines: IndexSet<&str> = blanked.lines().filter(|line| !line.is_empty()).collect();
        Ok(Some(lines.iter().map(|line| format!("{line}\n")).collect()))
    }

    fn enter(&mut self, line: Line) -> Result<()> {
        let refuse = |message: String| {
            Problem::new(Code::BadArchive, message).in_file(Index::path()).on_line(line.number)
        };
        let Some((name, _)) = (line.path.split_once('/'))
            .filter(|&(name, file)| file == TAG_MANIFEST && check_run_name(name).is_ok())
        else {
            return Err(refuse(format!("`{}` is not `RUN/{TAG_MANIFEST}`", line.path))
                .help("restore the file from git"));
        };
        if *self.hashes.entry(name.to_owned()).or_insert(line.hash.clone()) != line.hash {
            return Err(refuse(format!("the run `{name}` is listed with two hashes"))
                .help("if two branches used this name, abort the merge, discard the run on your branch (its folder and its line here), and publish it again under a new `--name`"));
        }
        Ok(())
    }
}

/// Every other line keeps its number.
fn blank_conflict_markers(text: &str) -> String {
    let kept = |line| if is_conflict_marker(line) { "\n" } else { line };
    text.split_inclusive('\n').map(kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(digit: &str, name: &str) -> String {
        format!("{}  {name}/{TAG_MANIFEST}\n", digit.repeat(64))
    }

    #[test]
    fn a_union_merge_may_repeat_a_line_but_not_contradict_one() {
        let merged = [line("b", "two"), line("a", "one"), line("b", "two")].concat();
        let index = Index::parse(merged.as_bytes());
        assert!(index.problems.is_empty());
        assert!(index.hashes.keys().eq(["one", "two"]));
        for bad in [line("c", "two"), line("c", ".."), "<<<<<<< HEAD\n".into()] {
            let index = Index::parse((merged.clone() + &bad).as_bytes());
            assert_eq!(index.problems[0].line, Some(4), "{bad}");
        }
    }
}
