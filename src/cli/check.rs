//! `recount check`.

use std::path::Path;

use super::draft::DraftFlag;
use super::explain::report_damage;
use super::{Format, Output, Verdict, ci};
use crate::engine::check::{Base, Checked, Options, check};
use crate::engine::diagnostic::{Problem, Result, counted, printable};
use crate::host::Caller;
use crate::host::git::GitTree;
use crate::site::remote;

/// A terminal shows this many of the changes since `--base`.
const MOST_CHANGES: usize = 40;

#[derive(clap::Args)]
#[command(
    after_help = "Formats: text, json, github (annotations), junit, markdown (a job summary)."
)]
pub struct Args {
    /// A project's folder, or the URL or folder of its site [default: this folder]
    target: Option<String>,
    /// Make every warning an error
    #[arg(long)]
    strict: bool,
    /// Also demand that nothing published at this git revision was edited or removed
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    #[command(flatten)]
    draft: DraftFlag,
}

pub fn run(args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    let inside = match args.target.as_deref() {
        Some(url) if remote::is_url(url) => return run_on_site(url, &args, caller, output),
        Some(folder) => caller.within(folder),
        None => caller.clone(),
    };
    if remote::is_site(inside.folder()) {
        return run_on_site(".", &args, &inside, output);
    }
    let (project, notes) = args.draft.open(&inside, output)?;
    let folder = inside.folder();
    let mut options = Options { strict: args.strict, ..Options::default() };
    if let Some(name) = args.base {
        options.base = Some(Base { root: GitTree::root(folder, &name)?, name });
    }
    let mut checked = check(&project, &options)?;
    checked.notes.extend(notes);
    print(&checked, Some(folder), output)?;
    Ok(checked.is_ok().into())
}

fn run_on_site(url: &str, args: &Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    if args.base.is_some() {
        return Err(Problem::cannot_run("a built site has no history for `--base`")
            .help("clone the project, or use `recount verify URL --expect HASH`"));
    }
    if args.draft.draft {
        return Err(Problem::cannot_run("a built site has no working files for `--draft`")
            .help("run it in the project's folder"));
    }
    let checked = match remote::check(caller, url, args.strict) {
        Err(problem) if problem.code.is_damage() => return report_damage(problem, output),
        other => other?,
    };
    print(&checked, None, output)?;
    Ok(checked.is_ok().into())
}

/// Prints the report in the chosen format. A hosted site's project has no `folder`.
pub fn print(checked: &Checked, folder: Option<&Path>, output: &Output) -> Result<()> {
    match output.format {
        Format::Json => output.json(&checked.report())?,
        Format::Github => output.print(ci::github(checked, folder)),
        Format::Junit => output.print(ci::junit(checked)),
        Format::Markdown => output.print(ci::markdown(checked)),
        _ => print_text(checked, output),
    }
    Ok(())
}

fn print_text(checked: &Checked, output: &Output) {
    output.problems(&checked.problems);
    for run in &checked.runs {
        if let Some(notice) = &run.withdrawn {
            let (name, day, reason) = (&run.name, notice.day(), &notice.reason);
            output.print(printable(&format!("note: `{name}` was withdrawn on {day}: {reason}")));
        }
    }
    let changes = checked.changes.as_deref().unwrap_or_default();
    for change in changes.iter().take(MOST_CHANGES) {
        output.status(format!("change: {change}"));
    }
    if let Some(more @ 1..) = changes.len().checked_sub(MOST_CHANGES) {
        output.status(format!(
            "and {}, which `--format markdown` lists",
            counted(more, "more change")
        ));
    }
    checked.notes_beside_changes().for_each(|note| output.status(format!("note: {note}")));
    output.status(checked.verdict_sentence());
    output.status(checked.counts().sentence());
}
