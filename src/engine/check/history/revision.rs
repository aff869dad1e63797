//! The project as it was at a revision.

use std::path::Path;
use std::sync::Arc;

use toml::Table;

use super::Base;
use super::definition::texts;
use crate::engine::archive::Index;
use crate::engine::diagnostic::{Problem, Result, Source};
use crate::engine::document::{Document, Finding, whole_text};
use crate::engine::files::Root;
use crate::engine::methodology::Pattern;
use crate::engine::project::{CONFIG_FILE, DocumentList, PASSED_OVER, Project, first_wildcard};

pub struct Earlier<'a> {
    pub name: &'a str,
    pub index: Index,
    /// It is read loosely, since the rules for that day's recount.toml may not be today's.
    pub config: Table,
    pub documents: Vec<Document>,
    pub project: Result<Arc<Project>>,
}

impl Earlier<'_> {
    pub fn read(revision: &Base) -> Result<Earlier<'_>> {
        let Base { name, root } = revision;
        let config = config_table(root)?.ok_or_else(|| {
            Problem::cannot_run(format!("`{CONFIG_FILE}` at `{name}` is not valid TOML"))
                .help("compare with a revision at which it was")
        })?;
        Ok(Earlier {
            name,
            index: Index::parse(&root.read(Index::path())?.unwrap_or_default()),
            documents: documents_at(root, &config)?,
            project: Project::open_or_empty(root).map(Arc::new),
            config,
        })
    }

    pub fn findings(&self) -> impl Iterator<Item = (&Document, &Finding)> {
        let documents = self.documents.iter();
        documents.flat_map(|it| it.findings.iter().map(move |finding| (it, finding)))
    }
}

/// It is empty if there is no such file, and `None` if that is not TOML.
pub fn config_table(root: &Root) -> Result<Option<Table>> {
    Ok(text(root, CONFIG_FILE)?.trim_start_matches('\u{feff}').parse().ok())
}

fn text(root: &Root, path: &str) -> Result<String> {
    Ok(String::from_utf8_lossy(&root.read(path)?.unwrap_or_default()).into_owned())
}

/// Finds the documents by that revision's own list, so that dropping a document from today's hides nothing.
fn documents_at(root: &Root, config: &Table) -> Result<Vec<Document>> {
    let mut entries = config.get("documents").map(texts);
    // An entry that was no pattern then named nothing, and must not stop today's check.
    if let Some(entries) = &mut entries {
        entries.retain(|entry| Pattern::parse(entry).is_ok());
    }
    let list = DocumentList::parse(entries)?;
    let patterns: Vec<_> =
        list.globs.iter().filter_map(|&glob| Some((glob, Pattern::parse(glob).ok()?))).collect();
    let all = root.files_under("")?;
    let files = all.iter().map(String::as_str).filter(|file| {
        patterns.iter().any(|(glob, pattern)| {
            let is_excluded = first_wildcard(glob).is_some() && list.exclusions.cover(file);
            pattern.is_match(file) && !is_excluded && !is_passed_over(glob, file)
        })
    });
    let mut documents = Vec::new();
    for file in files {
        // A notebook that could not be read then held nothing.
        let source = whole_text(Source::file(file, text(root, file)?), root, false);
        documents.extend(source.map(Document::parse));
    }
    Ok(documents)
}

/// Whether only a wildcard leads the glob into a place that a check does not look in.
fn is_passed_over(glob: &str, file: &str) -> bool {
    let mut places = Path::new(file).ancestors();
    places.any(|place| {
        let is_hidden =
            place.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        (is_hidden || PASSED_OVER.iter().any(|folder| place == Path::new(folder)))
            && !Path::new(glob.trim_start_matches("./")).starts_with(place)
    })
}
