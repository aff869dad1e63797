//! The search for files that hold claims and are not among the documents.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use super::config::{CONFIG_FILE, Config};
use super::document_list::{DocumentList, PASSED_OVER};
use super::documents::{Documents, is_hidden, unchecked, unreadable_name};
use crate::engine::archive::Index;
use crate::engine::diagnostic::{Problem, Result, Source};
use crate::engine::document::{Dialect, TextKind};
use crate::engine::files::{FileKind, Root, slashed};
use crate::engine::methodology::Pattern;

/// Folders that hold other people's files or a build's output, wherever they are.
const NOT_OURS: [&str; 9] = [
    "node_modules",
    "vendor",
    "vendored",
    "third_party",
    "third-party",
    "site-packages",
    "__pycache__",
    "_build",
    "_site",
];

/// At the root these hold a build's output; deeper down they may be chapters of a manual.
const BUILT_AT_ROOT: [&str; 2] = ["build", "dist"];

/// A folder with one of these is another project, a cache or a virtual environment.
const MARKERS: [&str; 4] = [CONFIG_FILE, "CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];

/// A `.txt` file, or one without an extension, is often data, so only this much of it is read.
const MOST_BYTES_OF_PLAIN_TEXT: u64 = 1 << 20;
const MOST_BYTES_OF_MARKUP: u64 = 256 << 20;

impl Documents {
    /// Gives a warning for each file of the project that holds a claim which no check would read.
    pub fn left_out(&self, root: &Root, config: &Config) -> Result<Vec<Problem>> {
        let mut search = ProseSearch {
            root,
            list: config.document_list()?,
            ignore_rules: Vec::new(),
            files: Vec::new(),
            problems: Vec::new(),
        };
        search.walk(Path::new(""));
        for folder in &self.linked_folders {
            search.walk(folder);
        }
        let examine = |(path, kind): &(PathBuf, TextKind)| {
            let problem = search.examine(path, *kind, self)?;
            Some((real(root, path), problem))
        };
        let found: Vec<(PathBuf, Problem)> = search.files.par_iter().filter_map(examine).collect();
        // A link may give one file several names, and it is enough that one of them is checked.
        let mut seen: HashSet<_> = self.accounted_for.iter().map(|path| real(root, path)).collect();
        for (path, problem) in found {
            if seen.insert(path) {
                search.problems.push(problem);
            }
        }
        Ok(search.problems)
    }
}

struct ProseSearch<'a> {
    root: &'a Root,
    list: DocumentList<'a>,
    /// Each folder that is being walked stands here with its `.gitignore`, the outermost first.
    ignore_rules: Vec<(PathBuf, Gitignore)>,
    files: Vec<(PathBuf, TextKind)>,
    problems: Vec<Problem>,
}

impl ProseSearch<'_> {
    fn walk(&mut self, folder: &Path) {
        let entries = match self.root.list(folder) {
            Ok(entries) => entries,
            Err(error) => return self.problems.push(cannot_search(&slashed(folder), &error)),
        };
        self.ignore_rules.push((folder.to_owned(), ignore_rules_in(self.root, folder)));
        for (path, kind) in entries {
            let name = slashed(&path);
            if self.is_ignored(&path, kind) || self.list.exclusions.cover(&name) {
                continue;
            }
            if kind == FileKind::Folder {
                if !is_not_ours(self.root, &path, &name) {
                    self.walk(&path);
                }
            } else if let Some(text_kind) = TextKind::of(name.rsplit('/').next().unwrap_or(&name))
                && (kind == FileKind::File || self.root.size_of(&path).is_some())
            {
                self.files.push((path, text_kind));
            }
        }
        self.ignore_rules.pop();
    }

    /// The innermost rule that matches decides, and without one only hidden files are ignored.
    fn is_ignored(&self, path: &Path, kind: FileKind) -> bool {
        for (folder, rules) in self.ignore_rules.iter().rev() {
            let inside = path.strip_prefix(folder).unwrap_or(path);
            let matched = rules.matched(inside, kind == FileKind::Folder);
            if !matched.is_none() {
                return matched.is_ignore();
            }
        }
        is_hidden(path)
    }

    fn examine(&self, path: &Path, kind: TextKind, documents: &Documents) -> Option<Problem> {
        let name = slashed(path);
        let text = match read_text(self.root, path, kind) {
            Ok(text) => text,
            Err(error) => return Some(cannot_search(&name, &error)),
        };
        let first = kind.first_binding(&text)?;
        let problem = if path.to_str().is_none() {
            unreadable_name(&name)
        } else if kind.can_be_document(&text) {
            let message = format!(
                "`{name}` holds claims, views or findings, but is not one of the `documents`"
            );
            unchecked(&name, message, &how_to_list(&name, &self.list, documents))
        } else {
            let message = format!(
                "`{name}` holds claims, views or findings, which are read only in {}",
                Dialect::names_with_notation()
            );
            unchecked(
                &name,
                message,
                "write its numbers without links, and bind them with `[[quotes]]`",
            )
        };
        Some(problem.on_line(first.line))
    }
}

/// A list replaces the usual documents, so the advice for starting one names those that exist.
fn how_to_list(name: &str, list: &DocumentList<'_>, documents: &Documents) -> String {
    if !list.is_default {
        return "to check it, add it to `documents` in recount.toml".to_owned();
    }
    let is_used = |glob: &&str| {
        let Ok(pattern) = Pattern::parse(glob) else { return false };
        documents.sources.iter().filter_map(Source::name).any(|path| pattern.is_match(path))
    };
    let entries: Vec<&str> = list.globs.iter().copied().filter(is_used).chain([name]).collect();
    format!("to check it, write `documents = {}` in recount.toml", toml::Value::from(entries))
}

/// Only the project's own `.gitignore` files count, so that every clone gives the same answer.
fn ignore_rules_in(root: &Root, folder: &Path) -> Gitignore {
    let Ok(Some(content)) = root.read(folder.join(".gitignore")) else {
        return Gitignore::empty();
    };
    let mut rules = GitignoreBuilder::new(".");
    for line in String::from_utf8_lossy(&content).trim_start_matches('\u{feff}').lines() {
        // Git, too, passes over a line that is no pattern.
        let _ = rules.add_line(None, line);
    }
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}

fn is_not_ours(root: &Root, folder: &Path, name: &str) -> bool {
    let last_step = name.rsplit('/').next().unwrap_or(name);
    let has = |inside: &str| root.exists(folder.join(inside));
    PASSED_OVER.contains(&name)
        || BUILT_AT_ROOT.contains(&name)
        || NOT_OURS.contains(&last_step)
        || MARKERS.into_iter().any(has)
        // Sealed runs mark a project that has no configuration, and a site built into any folder.
        || has(&Index::path())
}

/// The text in UTF-8 or UTF-16, with anything else replaced, since a claim's address is ASCII.
fn read_text(root: &Root, path: &Path, kind: TextKind) -> io::Result<String> {
    let most = match kind {
        TextKind::Unnamed | TextKind::Plain => MOST_BYTES_OF_PLAIN_TEXT,
        _ => MOST_BYTES_OF_MARKUP,
    };
    let mut bytes = Vec::with_capacity(8192);
    root.open_listed(path)?.take(most).read_to_end(&mut bytes)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    // A program is no prose, though it may have been compiled from some.
    let is_binary = matches!(kind, TextKind::Unnamed) && text.contains('\0');
    Ok(if is_binary { String::new() } else { text.into_owned() })
}

fn cannot_search(name: &str, error: &dyn std::fmt::Display) -> Problem {
    unchecked(
        name,
        format!("`{name}` cannot be searched for claims: {error}"),
        "check its permissions",
    )
}

fn real(root: &Root, path: &Path) -> PathBuf {
    let stat = root.confine(path).ok().flatten();
    stat.and_then(|stat| stat.real_path).unwrap_or_else(|| path.to_owned())
}
