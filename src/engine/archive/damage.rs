//! Saying what is wrong with a file, and the cure.

use super::digest::sha256_hex;
use crate::engine::diagnostic::{Code, Problem};
use crate::engine::files::Root;

const RESTORE: &str = "restore it from git or from its publisher; a published run never changes, so to correct one use `recount publish --supersedes`";

/// `file` should hash to `expected`, as the list `listed_in` says, but hashes to `found`.
pub fn mismatch(root: &Root, file: &str, listed_in: &str, expected: &str, found: &str) -> Problem {
    let content = root.read(file).ok().flatten().unwrap_or_default();
    let (cause, cure) = if content.starts_with(b"version https://git-lfs.github.com/spec/") {
        (
            "is a Git LFS pointer, not the file itself".to_owned(),
            "run `git lfs pull`; in GitHub Actions, check out with `lfs: true`",
        )
    } else if differs_in_line_ends(&content, expected) {
        (
            "differs from what was published only in its line endings".to_owned(),
            "git or an editor converted it: commit `* -text` in published/.gitattributes, then delete the file and check it out again",
        )
    } else if file.ends_with(".ipynb") {
        (
            format!("does not match its hash in `{listed_in}`"),
            "a git filter or hook such as nbstripout may have rewritten it: where the run was sealed and the file is whole, repeat the `recount publish`, then run `git add --renormalize published`",
        )
    } else {
        (format!("does not match its hash in `{listed_in}`"), RESTORE)
    };
    Problem::new(Code::HashMismatch, format!("`{file}` {cause}"))
        .in_file(file)
        .note(format!("listed: {expected}"))
        .note(format!("found:  {found}"))
        .help(cure)
}

fn differs_in_line_ends(content: &[u8], expected: &str) -> bool {
    let ended_with = |end: &[u8]| {
        let mut converted = Vec::with_capacity(content.len());
        for line in content.split_inclusive(|&byte| byte == b'\n') {
            match line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")) {
                Some(text) => converted.extend(text.iter().chain(end)),
                None => converted.extend(line),
            }
        }
        sha256_hex(&converted)
    };
    ended_with(b"\n") == expected || ended_with(b"\r\n") == expected
}

pub fn missing(file: &str, listed_in: &str) -> Problem {
    Problem::new(Code::MissingFile, format!("`{file}` is missing, though `{listed_in}` lists it"))
        .in_file(file)
        .help("restore it from git or from its publisher; if it was never committed, look for an ignore rule with `git check-ignore -v`")
}

pub fn unlisted(file: &str) -> Problem {
    Problem::new(Code::UnlistedFile, format!("`{file}` is in no manifest"))
        .in_file(file)
        .help("move it out of the archive; to add results, publish a new run")
}

pub fn malformed(file: &str, cause: impl std::fmt::Display) -> Problem {
    Problem::new(Code::BadArchive, format!("`{file}` {cause}")).in_file(file).help(RESTORE)
}

/// A failure to reach a file of an archive is a fault in the archive.
pub fn unreadable(file: &str, problem: Problem) -> Problem {
    problem.with_code(Code::BadArchive).in_file(file)
}
