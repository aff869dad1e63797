//! `check --base`: what was public at a git revision must still stand.
//!
//! Hashes show that files match the index. This catches someone who rewrote the index as well.

mod changes;
mod definition;
mod findings;
mod gates;
mod quotes;
mod revision;
mod weakening;

pub use changes::Change;

use super::{CheckedDocument, CheckedFinding, Context};
use crate::engine::archive::Index;
use crate::engine::archive::layout::{NOTICE, PUBLISHED, SIGNATURE, TAG_MANIFEST};
use crate::engine::diagnostic::{Code, Problem, Result, counted};
use crate::engine::files::Root;
use crate::engine::project::Project;
use revision::{Earlier, config_table};

/// The project as it was at an earlier revision.
#[derive(Debug, Clone)]
pub struct Base {
    pub name: String,
    pub root: Root,
}

#[derive(Debug, Default)]
pub struct History {
    pub problems: Vec<Problem>,
    /// What was compared, and the lawful changes that a reviewer should still see.
    pub notes: Vec<String>,
    pub changes: Vec<Change>,
}

/// Compares the project with its earlier self. Fails if that revision cannot be read.
pub(super) fn compare(
    context: &Context<'_>,
    revision: &Base,
    documents: &[CheckedDocument],
    quotes: &[CheckedDocument],
    findings: &[CheckedFinding],
) -> Result<History> {
    let project = context.project;
    let earlier = Earlier::read(revision)?;
    let config = config_table(&project.root)?.unwrap_or_default();
    let runs = counted(earlier.index.hashes.len(), "run");
    let old_findings = counted(earlier.findings().count(), "finding");
    let mut history = History {
        notes: vec![format!(
            "compared with {}, which has {runs} and {old_findings}",
            revision.name
        )],
        changes: changes::of_runs(project, &earlier),
        problems: Vec::new(),
    };
    for (name, hash) in &earlier.index.hashes {
        history.compare_run(project, revision, name, hash)?;
    }
    findings::compare(project, &config, &earlier, findings, &mut history);
    weakening::compare(project, &config, &earlier, documents, quotes, &mut history);
    let claims = documents.iter().chain(quotes).flat_map(|document| &document.claims);
    let tests = findings.iter().flat_map(|finding| &finding.tests);
    let cited = claims.map(|it| (&it.cited, it.part)).chain(tests.map(|it| (&it.cited, it.part)));
    let cited = cited.filter_map(|(cited, part)| Some((&**cited.as_ref()?, part)));
    match &earlier.project {
        Ok(old) => history.changes.extend(changes::of_numbers(context.evidence, old, cited)),
        Err(problem) => history.notes.push(format!(
            "the numbers at {} cannot be worked out: {}",
            revision.name, problem.message
        )),
    }
    Ok(history)
}

impl History {
    /// A change that is among the notes too.
    fn note(&mut self, change: Change) {
        self.notes.push(change.to_string());
        self.changes.push(change);
    }

    fn compare_run(
        &mut self,
        project: &Project,
        revision: &Base,
        name: &str,
        hash: &str,
    ) -> Result<()> {
        let Project { root, store, .. } = project;
        let (base, folder) = (&revision.name, format!("{PUBLISHED}/{name}"));
        let changed = |file: &str, what: String| {
            Problem::new(Code::HistoryChanged, what).in_file(format!("{folder}/{file}")).help(format!(
                "restore it with `git checkout {base} -- {folder} {}`, or merge `{base}` if this branch is behind it; a run is corrected by `publish --supersedes` and taken down by `withdraw`",
                Index::path()
            ))
        };
        let now = |file: &str| root.read(format!("{folder}/{file}")).ok().flatten();
        let is_removed = store.hash_of(name).is_none() || now(TAG_MANIFEST).is_none();
        if is_removed || store.hash_of(name) != Some(hash) {
            let fate = if is_removed { "removed" } else { "replaced" };
            let problem = changed(
                TAG_MANIFEST,
                format!("the run `{name}` was published at `{base}`, and has been {fate}"),
            );
            self.problems.push(problem.note(format!("its hash was {hash}")));
            return Ok(());
        }
        // The run hash covers every other file.
        for (file, what) in [(SIGNATURE, "signature"), (NOTICE, "withdrawal notice")] {
            let before = revision.root.read(format!("{folder}/{file}"))?;
            if before.is_some() && before != now(file) {
                self.problems.push(changed(
                    file,
                    format!(
                        "the {what} of the run `{name}` has been changed or removed since `{base}`"
                    ),
                ));
            }
        }
        let notice = store.get(name).ok().and_then(|run| run.withdrawal());
        if let Some(notice) = notice
            && !revision.root.exists(format!("{folder}/{NOTICE}"))
        {
            self.note(Change::RunWithdrawn { run: name.to_owned(), reason: notice.reason.clone() });
        }
        Ok(())
    }
}
