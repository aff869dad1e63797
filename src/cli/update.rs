//! `recount update`.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::draft::DraftFlag;
use super::unified_diff::unified_diff;
use super::{Output, Verdict};
use crate::engine::archive::Index;
use crate::engine::check::update::{Change, MOST_PASSES, Revision, What, merged};
use crate::engine::check::{Options, check};
use crate::engine::diagnostic::{Problem, Result, Source, abbreviate, counted, printable};
use crate::engine::project::Project;
use crate::host::Caller;
use crate::host::disk::{Disk, confined};
use crate::host::durable::{Lock, replace_file};

#[derive(clap::Args)]
#[command(
    after_help = "It never changes a finding's status, nor a quote without `update = true`. Exits 1 if `check` would still fail."
)]
pub struct Args {
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    draft: DraftFlag,
}

pub fn run(args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    let root = caller.folder();
    let _lock = (!args.dry_run).then(|| Lock::acquire(root)).transpose()?;
    let mut notes = Vec::new();
    if !args.dry_run {
        notes.extend(mend_index(root)?);
    }
    let (project, of_sources) = args.draft.open(caller, output)?;
    if !args.dry_run {
        notes.extend(mend_documents(&project, root)?);
    }
    notes.extend(of_sources);
    let is_draft = project.drafts().next().is_some();
    let (revisions, mut problems) =
        if args.dry_run { rehearse(&project)? } else { perform(&project, root)? };
    problems.retain(Problem::is_error);
    let changes: Vec<_> = revisions.iter().flat_map(|revision| &revision.changes).collect();
    let diff_of = |it: &Revision| unified_diff(it.path(), it.before.text(), &it.edits);
    let diff = args.dry_run.then(|| revisions.iter().map(diff_of).collect::<String>());
    if output.is_json() {
        output.json(&json!({"ok": problems.is_empty(), "dry_run": args.dry_run, "draft": is_draft, "notes": notes, "changes": changes, "diff": diff, "problems": problems}))?;
    } else {
        if let Some(diff) = &diff
            && !diff.is_empty()
        {
            output.print(defused(diff));
        }
        print_changes(&changes, output);
        output.problems(&problems);
        notes.iter().for_each(|note| output.status(format!("note: {note}")));
        let outcome = outcome(&changes, problems.len(), args.dry_run);
        output.status(if is_draft { format!("draft: {outcome}") } else { outcome });
    }
    Ok(problems.is_empty().into())
}

/// GitHub's merges ignore `merge=union`, so two branches that each publish a run conflict there.
fn mend_index(root: &Path) -> Result<Option<String>> {
    let path = Index::path();
    let Some(text) = Index::mended(&Disk::root(root)?.read(&path)?.unwrap_or_default())? else {
        return Ok(None);
    };
    replace_file(&confined(root, &path)?, text.as_bytes())?;
    Ok(Some(format!("mended the merge conflict in {path}, by keeping the runs of both sides")))
}

fn mend_documents(project: &Project, root: &Path) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for (before, text) in merged(project)? {
        let path = before.name().unwrap_or_default();
        require_unchanged(project, &before)?;
        replace_file(&confined(root, path)?, text.as_bytes())?;
        notes.push(format!(
            "mended the merge conflict in {path}, whose sides differed only in figures"
        ));
    }
    Ok(notes)
}

/// What would change, and the problems that would remain.
fn rehearse(project: &Arc<Project>) -> Result<(Vec<Revision>, Vec<Problem>)> {
    let mut checked = check(project, &Options::default())?;
    let revisions = checked.revisions();
    checked.problems.retain(|problem| !revisions.iter().any(|revision| revision.cures(problem)));
    Ok((revisions, checked.problems))
}

/// What was changed, and the problems that a check of the new text finds.
fn perform(project: &Arc<Project>, root: &Path) -> Result<(Vec<Revision>, Vec<Problem>)> {
    let mut made = Vec::new();
    let mut checked = check(project, &Options::default())?;
    for _ in 0..MOST_PASSES {
        let revisions = checked.revisions();
        if revisions.is_empty() {
            break;
        }
        revisions.iter().try_for_each(|revision| require_unchanged(project, &revision.before))?;
        for revision in &revisions {
            replace_file(&confined(root, revision.path())?, revision.after.text().as_bytes())?;
        }
        made.extend(revisions);
        // One set of rows in memory is enough.
        drop(checked);
        checked = check(project, &Options::default())?;
    }
    Ok((made, checked.problems))
}

/// An editor does not take recount's lock, and may have saved while the rows were read.
fn require_unchanged(project: &Project, before: &Source) -> Result<()> {
    let path = before.name().unwrap_or_default();
    match project.read(path)? {
        Some(now) if now.text() == before.text() => Ok(()),
        _ => {
            Err(Problem::cannot_run(format!("`{path}` changed while its numbers were worked out"))
                .help("repeat the command"))
        }
    }
}

/// Rewrites the lines so that neither a terminal nor GitHub's runner takes one for a command.
fn defused(diff: &str) -> String {
    let line = |line: &str| {
        let shown = line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        if shown.trim_start().starts_with("::") { shown.replacen("::", ": :", 1) } else { shown }
    };
    diff.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// Claims that share a sentence are listed together, above it.
fn print_changes(changes: &[&Change], output: &Output) {
    fn sentence(change: &Change) -> Option<(&str, &str)> {
        match &change.what {
            What::Claim { sentence, .. } => Some((&change.file, sentence)),
            What::View { .. } => None,
        }
    }
    for together in changes.chunk_by(|a, b| sentence(a).is_some() && sentence(a) == sentence(b)) {
        for Change { file, line, what } in together {
            output.print(printable(&match what {
                What::Claim { before, after, restyled: true, .. } => {
                    format!("{file}:{line}: {before} → {after}, with its emphasis changed")
                }
                What::Claim { before, after, .. } => format!("{file}:{line}: {before} → {after}"),
                What::View { name } => format!("{file}:{line}: the view `{name}`"),
            }));
        }
        if let Some((_, sentence)) = together.first().and_then(|change| sentence(change)) {
            output.print(format!("    > {}", printable(&abbreviate(sentence, 400))));
        }
    }
}

fn outcome(changes: &[&Change], errors: usize, is_dry_run: bool) -> String {
    let claims = changes.iter().filter(|change| matches!(change.what, What::Claim { .. })).count();
    let verb = if is_dry_run { "would update" } else { "updated" };
    let mut said = match changes.len() {
        0 => "nothing to update".to_owned(),
        all => format!("{verb} {} and {}", counted(claims, "claim"), counted(all - claims, "view")),
    };
    if claims > 0 {
        said += "; read each sentence again, since its words may no longer fit";
    }
    if errors > 0 {
        said += &format!("; {} left for you", counted(errors, "error"));
    }
    said
}
