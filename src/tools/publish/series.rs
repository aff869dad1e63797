//! What publishing has to know of a series.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Order;
use crate::engine::archive::{Index, Record, Run};
use crate::engine::diagnostic::{Code, Problem, Result, listed};
use crate::engine::project::Project;
use crate::host::clock;

/// The series' source, if it has one and there are files in it. Since the project names it, it may
/// not lead outside.
pub fn present_source(project: &Project, series: &str) -> Result<Option<PathBuf>> {
    let Some(source) = &project.config.series_named(series)?.value.source else { return Ok(None) };
    let (root, path) = (&project.root, Path::new(source.as_str()));
    let is_visible =
        |path: &Path| path.file_name().is_none_or(|it| !it.as_encoded_bytes().starts_with(b"."));
    let has_files = || {
        let files = root.walk(path, &|path, _| is_visible(path))?;
        files.iter().try_for_each(|(file, _)| root.confine(file).map(drop))?;
        Ok(!files.is_empty() || root.size_of(path).is_some())
    };
    let help = format!("copy the files in, or name them: `recount publish --series {series} PATH`");
    let has_files = has_files().map_err(|problem: Problem| source.cite(problem).help(help))?;
    Ok(has_files.then(|| path.to_owned()))
}

pub fn required_source(project: &Project, series: &str) -> Result<PathBuf> {
    present_source(project, series)?.ok_or_else(|| {
        let named = format!("name the files: `recount publish --series {series} PATH`");
        match &project.config.series[series].value.source {
            Some(source) => {
                Problem::cannot_run(format!("there are no files in `{}`", source.value))
                    .help(format!("put the results there, or {named}"))
            }
            None => Problem::cannot_run(format!("the series `{series}` has no `source`"))
                .help(format!("give it `source = \"results\"`, or {named}")),
        }
    })
}

pub fn newest_run<'a>(project: &'a Project, series: &str) -> Option<&'a Run> {
    Some(project.store.get(project.current_runs(series).pop()?).ok()?)
}

/// The name and hash of each file that holds rows. Attachments move no figure, so they are left out.
pub type RowFileHashes = BTreeSet<(String, String)>;

pub fn row_files_of(record: &Record) -> RowFileHashes {
    record.row_files().map(|file| (file.name.clone(), file.sha256.clone())).collect()
}

/// Working files that were left as they were would bring back rows that a correction replaced.
pub fn revived_rows(project: &Project, record: &Record) -> Option<Problem> {
    let series = project.series.of_run(record, &project.store).pop()?;
    let runs = project.series.runs(series).iter().flat_map(|run| project.store.get(run));
    let rows = row_files_of(record);
    let mut alike =
        runs.filter(|run| run.name() != record.name && row_files_of(&run.record) == rows);
    let old = alike.next_back().filter(|run| !run.is_current())?;
    let fate = if old.withdrawal().is_some() { "withdrawn" } else { "superseded" };
    let message = format!("these are the rows of `{}`, which is {fate}", old.name());
    let help = format!(
        "if that is a slip, discard `{}`: delete its folder and its line in `{}`",
        record.name,
        Index::path()
    );
    Some(Problem::new(Code::DuplicateContent, message).help(help))
}

/// A run is in a series by its name alone, so a name that does not fit would go unseen.
pub fn require_membership(project: &Project, order: &Order, record: &Record) -> Result<()> {
    let Some(series) = &order.series else { return Ok(()) };
    let globs = listed(project.config.series_named(series)?.globs(series));
    if project.series.of_run(record, &project.store).contains(&series.as_str()) {
        return Ok(());
    }
    let message = format!("a run named `{}` would not be in the series `{series}`", record.name);
    Err(Problem::cannot_run(message).help(format!("choose a `--name` like {globs}, or give none")))
}

/// A correction stands where the last of the runs that it supersedes stood. The rows of the earlier
/// ones would then pass any rerun in between.
pub fn require_one_place(project: &Project, record: &Record) -> Result<()> {
    let corrected = record.links().flat_map(|link| project.store.get(&link.run));
    let Some(first) = corrected.map(|run| &run.place).min() else { return Ok(()) };
    let last = project.store.place_of(record);
    let series = project.series.of_run(record, &project.store).into_iter();
    let of_latest = series.filter(|it| !project.config.series[*it].latest.is_empty());
    let mut others =
        of_latest.flat_map(|it| project.current_runs(it)).flat_map(|it| project.store.get(it));
    let is_corrected = |run: &Run| record.links().any(|link| link.run == run.name());
    let Some(run) = others.find(|run| *first < run.place && run.place < last && !is_corrected(run))
    else {
        return Ok(());
    };
    let message = format!("`{}` lies between the runs that this would supersede", run.name());
    Err(Problem::cannot_run(message)
        .help("correct each run by itself, so that each keeps its place"))
}

/// The current correction that has these rows, if a newer run stands after it.
pub fn correction_with<'a>(
    project: &'a Project,
    series: &str,
    rows: &RowFileHashes,
) -> Option<&'a Run> {
    let older = project.current_runs(series).into_iter().rev().skip(1);
    let mut runs = older.flat_map(|run| project.store.get(run));
    Some(runs.find(|run| run.record.supersedes.is_some() && row_files_of(&run.record) == *rows)?)
}

/// Working files that still hold a correction are no new run, and would pass the reruns after it.
pub fn require_new_rows(project: &Project, order: &Order, record: &Record) -> Result<()> {
    let is_plain = order.name.is_none() && order.supersedes.is_empty();
    let series = order.series.as_ref().filter(|_| is_plain);
    let Some(run) = series.and_then(|it| correction_with(project, it, &row_files_of(record)))
    else {
        return Ok(());
    };
    let message = format!("these rows are already sealed, as the correction `{}`", run.name());
    Err(Problem::cannot_run(message)
        .help("to seal them again as the newest run, give it a `--name`"))
}

/// The run that an earlier, identical command made, so that repeating it seals nothing new.
pub fn repeated_run<'a>(project: &'a Project, order: &Order, record: &Record) -> Option<&'a str> {
    let series = order.series.as_ref().filter(|_| order.name.is_none())?;
    let mut runs = project.current_runs(series).into_iter().flat_map(|run| project.store.get(run));
    let run = match record.backdated {
        true => runs.rfind(|run| run.record.date == record.date)?,
        false => runs.next_back()?,
    };
    let renamed = Record { name: run.name().to_owned(), ..record.clone() };
    renamed.is_repeat_of(&run.record).then(|| run.name())
}

/// A note for each series in which the run is not the newest, and for a date in the future.
pub fn notes_on_place(project: &Project, record: &Record) -> Vec<String> {
    let place = project.store.place_of(record);
    let note = |series: &str| {
        let newest = newest_run(project, series).filter(|run| run.place > place)?;
        Some(format!(
            "in the series `{series}` it stands at {}, and `{}` of {} stays the newest",
            place.day(),
            newest.name(),
            newest.place.day()
        ))
    };
    let mut notes =
        Vec::from_iter(project.series.of_run(record, &project.store).into_iter().filter_map(note));
    if record.backdated && clock::date_to_record().is_ok_and(|now| now < record.date) {
        notes.push(format!(
            "{} is still to come, and no rerun before it will count as newer",
            record.day()
        ));
    }
    notes
}
