//! Copying the project into its site, so that the site alone is enough to check it again.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use super::files::{Files, copy_and_hash};
use super::manifest::SiteFile;
use super::model::Site;
use super::paths::{self, STATIC};
use crate::engine::archive::{Index, LITTER, Run, StoredFile};
use crate::engine::check::Checked;
use crate::engine::diagnostic::{Code, Problem, Result, Severity};
use crate::engine::files::slashed;
use crate::engine::project::{CONFIG_FILE, Project};

/// What a web host serves as a page, in which script can run.
const ACTIVE: &[&str] = &[
    "atom", "htm", "html", "mht", "mhtml", "mml", "rdf", "rss", "shtml", "svg", "svgz", "xht",
    "xhtml", "xml", "xsl", "xslt",
];

/// Whether opening this file on the site could run its author's script.
pub fn is_active(path: &str) -> bool {
    paths::extension(path).is_some_and(|extension| ACTIVE.contains(&extension.as_str()))
}

/// Gives a warning for each active file, since a bag's names cannot be changed to disarm it.
pub fn copy_runs(project: &Project, files: &Files) -> Result<Vec<Problem>> {
    let index = Index::path();
    if project.root.confine(&index)?.is_some() {
        copy(project, files, &index, &index)?;
    }
    let runs: Vec<_> = project.store.runs().collect();
    let warnings = runs.par_iter().map(|run| copy_run(run, files));
    Ok(warnings.collect::<Result<Vec<_>>>()?.concat())
}

fn copy_run(run: &Run, files: &Files) -> Result<Vec<Problem>> {
    let mut warnings = Vec::new();
    for StoredFile { path, sha256, bytes } in run.files() {
        let Some(bytes) = bytes else { continue };
        let path = format!("{}/{path}", run.folder());
        files.input(&path, SiteFile { path: path.clone(), sha256, bytes })?;
        if is_active(&path) {
            let message = format!("`{path}` could run script on the site when a reader opens it");
            let warning = Problem::new(Code::ActiveContent, message).in_file(&path);
            warnings.push(warning.with_severity(Severity::Warning).help(
                "host the site only if you trust this file; publishing it inside a .zip avoids the risk",
            ));
        }
    }
    Ok(warnings)
}

/// Copies the configuration, rules and documents, and `others` that pages or the layout use.
pub fn copy_sources(checked: &Checked, others: BTreeSet<String>, files: &Files) -> Result<()> {
    let project = checked.project();
    let documents = checked.documents_and_quotes().flat_map(|it| it.document.source.files());
    let read = documents.chain(project.methodologies.files());
    let config = project.root.exists(CONFIG_FILE);
    let mut sources = others;
    sources.extend(read.filter_map(|source| source.name()).map(tidy));
    sources.extend(config.then(|| CONFIG_FILE.to_owned()));
    (sources.iter())
        .filter(|source| paths::served_as_is(source).is_none())
        .try_for_each(|source| copy(project, files, source, &paths::copy(source)))
}

fn tidy(path: &str) -> String {
    crate::engine::files::link_target("", path).unwrap_or_default()
}

/// Gives a warning for each file in `site/pages` that is no page, since `documents` lacks it.
pub fn unlisted_pages(site: &Site) -> Result<Vec<Problem>> {
    let list = site.project.config.document_list()?;
    let is_wanted = |path: &Path, _| {
        let name = slashed(path);
        !paths::is_hidden(&name) && !list.exclusions.cover(&name)
    };
    let listed: BTreeSet<String> =
        site.documents.iter().map(|it| tidy(it.checked.path())).collect();
    let mut warnings = Vec::new();
    for (path, _) in site.project.root.walk(Path::new("site/pages"), &is_wanted)? {
        let name = slashed(&path);
        if name.ends_with(".md") && !listed.contains(&name) {
            let message = format!("`{name}` is not in `documents`, so the site leaves it out");
            let warning = Problem::new(Code::BadDocument, message).in_file(&name);
            warnings.push(warning.with_severity(Severity::Warning).help(format!(
                "add \"site/pages/**/*.md\" to `documents`, or \"!{name}\" if that is meant"
            )));
        }
    }
    Ok(warnings)
}

/// Copies `site/static` to the site's root.
pub fn copy_static(project: &Project, files: &Files) -> Result<()> {
    let is_wanted = |path: &Path, _| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with(".git") && !LITTER.contains(&&*name)
    };
    for (found, _) in project.root.walk(Path::new(STATIC), &is_wanted)? {
        let path = slashed(found.strip_prefix(STATIC).unwrap_or(&found));
        let source = format!("{STATIC}/{path}");
        // A host may drop a hidden file, so no check may depend on one.
        if paths::is_hidden(&path) {
            let content = project.root.read(&source)?;
            files.asset(&path, content.unwrap_or_default())?;
        } else {
            copy(project, files, &source, &path)?;
        }
    }
    Ok(())
}

fn copy(project: &Project, files: &Files, source: &str, path: &str) -> Result<()> {
    files.input(source, copy_and_hash(&project.root, source, path, &mut std::io::sink())?)
}
