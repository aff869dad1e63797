//! Asking git which filter it would pass a file through on the way into a commit.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::path::Path;

use super::git::command;

/// These store or encrypt a file and give it back whole, even where they are not installed yet.
const REVERSIBLE: [&str; 4] = ["lfs", "annex", "git-crypt", "crypt"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Filter {
    /// No rule speaks of the file, or it is not in a repository yet.
    Unspecified,
    TurnedOff,
    /// A checkout undoes it, as with Git LFS.
    Reversible,
    /// A checkout gives other bytes than were added, as with nbstripout. It holds the filter's name.
    Lossy(String),
}

/// Gives the filter of each of these paths from the project's root.
pub fn filters_of(root: &Path, paths: &[String]) -> Vec<Filter> {
    let Some(names) = filter_names(root, paths) else {
        return vec![Filter::Unspecified; paths.len()];
    };
    let mut known = BTreeMap::new();
    let filter =
        |name: &String| known.entry(name.clone()).or_insert_with(|| named(root, name)).clone();
    names.iter().map(filter).collect()
}

fn named(root: &Path, name: &str) -> Filter {
    let setting = |key: &str| {
        let said = command(root, &["config", "--get", &format!("filter.{name}.{key}")]).output();
        said.map(|said| String::from_utf8_lossy(&said.stdout).trim().to_owned()).unwrap_or_default()
    };
    let restores = || !["", "cat"].contains(&setting("smudge").as_str());
    match name {
        "unspecified" | "set" | "" => Filter::Unspecified,
        "unset" => Filter::TurnedOff,
        _ if REVERSIBLE.contains(&name) || restores() => Filter::Reversible,
        _ => Filter::Lossy(name.to_owned()),
    }
}

/// Gives `None` if git is not installed, or the project is in no repository.
fn filter_names(root: &Path, paths: &[String]) -> Option<Vec<String>> {
    // Through a pipe, git and recount could each wait for the other to read.
    let mut questions = tempfile::tempfile().ok()?;
    let list: String = paths.iter().map(|path| format!("{path}\0")).collect();
    questions.write_all(list.as_bytes()).and_then(|()| questions.rewind()).ok()?;
    let mut git = command(root, &["check-attr", "-z", "--stdin", "filter"]);
    let answers = git.stdin(questions).output().ok()?.stdout;
    // Each answer is a path, the word `filter` and the value.
    let answers = String::from_utf8_lossy(&answers);
    let names = Vec::from_iter(answers.split('\0').skip(2).step_by(3).map(str::to_owned));
    (names.len() == paths.len()).then_some(names)
}
