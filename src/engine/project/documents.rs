//! Which documents a project checks.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::Config;
use super::document_list::{DocumentList, LEDGER_FILE, PASSED_OVER, first_wildcard};
use crate::engine::diagnostic::{Code, Problem, Result, Severity, Source};
use crate::engine::document::{TextKind, whole_text};
use crate::engine::files::{FileKind, Root, link_target, slashed};
use crate::engine::methodology::Pattern;

/// What the list of documents leads to.
#[derive(Default)]
pub struct Documents {
    /// The ledger comes first.
    pub sources: Vec<Source>,
    pub problems: Vec<Problem>,
    /// The files that were read or complained of, none of which is passed over in silence.
    pub(super) accounted_for: Vec<PathBuf>,
    /// Links to folders of the project that a wildcard met and did not enter.
    pub(super) linked_folders: Vec<PathBuf>,
}

impl Documents {
    pub fn find(root: &Root, config: &Config) -> Result<Documents> {
        DocumentSearch { root, config, list: config.document_list()? }.run()
    }
}

struct DocumentSearch<'a> {
    root: &'a Root,
    config: &'a Config,
    list: DocumentList<'a>,
}

impl DocumentSearch<'_> {
    fn run(&self) -> Result<Documents> {
        let list = &self.list;
        let mut documents = Documents::default();
        let mut paths = IndexSet::new();
        for glob in &list.globs {
            let found = self.matching(glob, &mut documents);
            let found = found.map_err(|problem| self.config.at_document_list(problem))?;
            if found.is_empty() && !list.is_default {
                let problem =
                    Problem::new(Code::BadDocument, format!("no document matches `{glob}`"))
                        .help("correct the pattern or remove it; it starts at the project's root");
                documents.problems.push(self.config.at_document_list(problem));
            }
            paths.extend(found);
        }
        if list.is_default && !paths.contains(LEDGER_FILE) && self.config.quotes.is_empty() {
            self.report_absent_ledger(&mut documents);
        }
        for path in paths {
            documents.accounted_for.push(PathBuf::from(&path));
            match self.read_document(&path) {
                Ok(source) => documents.sources.extend(source),
                Err(problem) if matches!(problem.code, Code::BadConfig | Code::BadDocument) => {
                    documents.problems.push(problem.with_code(Code::BadDocument))
                }
                Err(problem) => return Err(problem),
            }
        }
        // A file that a paper inputs is read as a part of that paper, though a glob matches it too.
        let mut inputs = IndexSet::new();
        for source in &documents.sources {
            if source.name().is_some_and(|name| !inputs.contains(name)) {
                let files = source.files().filter(|file| file.name() != source.name());
                inputs.extend(files.filter_map(Source::name).map(str::to_owned));
            }
        }
        documents.sources.retain(|source| source.name().is_none_or(|name| !inputs.contains(name)));
        documents.accounted_for.extend(inputs.into_iter().map(PathBuf::from));
        Ok(documents)
    }

    /// Read as a document, any other kind of file would seem to hold nothing, and so would pass.
    fn read_document(&self, path: &str) -> Result<Option<Source>> {
        if let Some(kind) = TextKind::of(path) {
            let source = self.root.source(path)?;
            if source.as_ref().is_none_or(|source| kind.can_be_document(source.text())) {
                return source.map(|source| whole_text(source, self.root, false)).transpose();
            }
        }
        Err(self.config.at_document_list(TextKind::refusal(path)))
    }

    /// A project may have no ledger yet, but one that was renamed must not go unchecked.
    fn report_absent_ledger(&self, documents: &mut Documents) {
        let has_claims = |path: &String| match self.root.source(path) {
            Ok(Some(source)) => source.text().contains("](fig:"),
            _ => false,
        };
        let beside = self.matching("*.md", &mut Documents::default()).unwrap_or_default();
        let problem = Problem::new(Code::BadDocument, format!("there is no {LEDGER_FILE}"));
        documents.problems.push(match beside.into_iter().find(has_claims) {
            Some(path) => {
                documents.accounted_for.push(PathBuf::from(&path));
                problem.help(format!(
                    "`{path}` holds claims: list it under `documents` in recount.toml"
                ))
            }
            None => problem.with_severity(Severity::Warning).help(
                "write the claims there, or list other files under `documents` in recount.toml",
            ),
        });
    }

    /// The project's files that match a glob, sorted. What the glob meets and cannot take is noted
    /// in `documents`.
    fn matching(&self, glob: &str, documents: &mut Documents) -> Result<Vec<String>> {
        let glob = glob.strip_prefix("./").unwrap_or(glob);
        let Some(wildcard) = first_wildcard(glob) else {
            let exists = self.root.confine(glob)?.is_some();
            return Ok(if exists { vec![glob.to_owned()] } else { Vec::new() });
        };
        let pattern = Pattern::parse(glob)?;
        let folder = Path::new(glob[..wildcard].rsplit_once('/').map_or("", |(folder, _)| folder));
        let most_steps = glob.split('/').count() + folder.iter().count();
        let has_any_depth = glob.contains("**");
        let is_open = |path: &Path, kind: FileKind| {
            let name = slashed(path);
            let is_too_deep =
                kind == FileKind::Folder && !has_any_depth && path.iter().count() >= most_steps;
            !(is_too_deep
                || is_hidden(path)
                || PASSED_OVER.contains(&name.as_str())
                || self.list.exclusions.cover(&name))
        };
        let mut found = Vec::new();
        for (path, kind) in self.root.walk(folder, &is_open)? {
            let name = slashed(&path);
            if kind == FileKind::Link && self.root.is_folder(&path) {
                if leads_into(glob, &name) {
                    self.note_linked_folder(&name, documents);
                }
            } else if pattern.is_match(&name) {
                if path.to_str().is_some() {
                    found.push(name);
                } else {
                    documents.accounted_for.push(path);
                    documents.problems.push(unreadable_name(&name));
                }
            }
        }
        Ok(found)
    }

    fn note_linked_folder(&self, name: &str, documents: &mut Documents) {
        if self.root.confine(name).is_ok() {
            return documents.linked_folders.push(name.into());
        }
        let message =
            format!("`{name}` links to a folder outside the project, so nothing in it is checked");
        documents.problems.push(unchecked(name, message, "copy its documents into the project"));
    }
}

pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether the glob could match something inside this folder.
fn leads_into(glob: &str, folder: &str) -> bool {
    let steps: Vec<&str> = glob.split('/').collect();
    let depth = folder.split('/').count();
    let opening = match steps.iter().take(depth + 1).position(|step| step.contains("**")) {
        Some(at) if at < depth => &steps[..=at],
        Some(_) => &steps[..depth],
        None if depth < steps.len() => &steps[..depth],
        None => return false,
    };
    let mut opening = opening.join("/");
    if let Some(at) = opening.find("**") {
        opening.truncate(at + "**".len());
    }
    // A choice that spans folders is cut in two here, and then anything may match.
    Pattern::parse(&opening).ok().is_none_or(|pattern| pattern.is_match(folder))
}

/// The warning for a file or folder that no check reads. `cure` says how to have it read.
pub(super) fn unchecked(name: &str, message: String, cure: &str) -> Problem {
    // A byte that is not UTF-8 cannot be written in recount.toml, but `?` matches it.
    let entry = toml::Value::String(format!("!{}", name.replace(['\u{fffd}', '{', '}'], "?")));
    let help = format!("{cure}; to leave it out on purpose, add `{entry}` to `documents`");
    Problem::new(Code::BadDocument, message)
        .with_severity(Severity::Warning)
        .in_file(name)
        .help(help)
}

pub(super) fn unreadable_name(name: &str) -> Problem {
    unchecked(
        name,
        format!("the name `{name}` is not UTF-8, so the file is not checked"),
        "rename it",
    )
}

/// Says whether a document's relative link leads to something inside the project.
pub fn has_target(root: &Root, document: &str, link: &str) -> bool {
    let is_there = |path: &str| matches!(root.confine(path), Ok(Some(_)));
    link_target(document, link)
        .is_some_and(|path| is_there(&format!("site/static/{path}")) || is_there(&path))
}
