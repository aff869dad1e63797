//! The working files of each series, read as if they were its newest run.
//!
//! They are sealed in a temporary folder that is laid over the project, so a draft goes through the
//! very code that a published run does.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::commit::append_to_index;
use super::draft::Draft;
use super::file_uses::FileUses;
use super::series::{RowFileHashes, correction_with, newest_run, present_source, row_files_of};
use super::sources::Sources;
use super::{Fields, Order, safeguards};
use crate::engine::archive::layout::PUBLISHED;
use crate::engine::archive::{Hashing, Index, Run};
use crate::engine::diagnostic::{Problem, Result, listed};
use crate::engine::methodology::Methodology;
use crate::engine::project::{DRAFT_SUFFIX, Project, SeriesRule, Version};
use crate::engine::table::{RowFiles, require_all_taken};
use crate::host::Caller;
use crate::host::disk::Disk;
use crate::host::loose::{InputFile, Inputs, Purpose, ReadOptions};

/// Reads a series' `flags`, whose meaning the command line knows.
type SourceFlags = fn(&SeriesRule) -> Result<(ReadOptions, Fields)>;

/// A project with a draft of each series whose source differs from its newest run.
pub struct Working {
    pub project: Arc<Project>,
    /// They say what was read as a draft.
    pub notes: Vec<String>,
    pub warnings: Vec<Problem>,
}

impl Working {
    pub fn open(caller: &Caller, flags: SourceFlags) -> Result<Working> {
        let sealed = caller.project()?;
        sealed.store.ensure_sound_index()?;
        let scratch = scratch_with_index(&sealed)?;
        let (mut drafts, mut notes, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for series in sealed.config.series.keys() {
            let Some(source) = Source::gather(caller, &sealed, series, flags)? else { continue };
            let version = source.order.version_in(&sealed)?;
            let is_edited = version.is_some_and(|it| sealed.methodologies.change_in(it).is_some());
            let has_rules =
                |run: &&Run| run.record.methodology.as_ref() == version.map(|it| &it.name);
            let rows = source.row_files().unwrap_or_default();
            let newest =
                newest_run(&sealed, series).filter(|run| row_files_of(&run.record) == rows);
            let newest = newest.filter(|run| has_rules(run) && !is_edited);
            if let Some(run) = newest.or_else(|| correction_with(&sealed, series, &rows)) {
                notes.push(format!("no draft: `{}` is sealed as `{}`", source.path, run.name()));
                continue;
            }
            let edited = version.filter(|_| is_edited).map(|it| Version {
                name: format!("{}{DRAFT_SUFFIX}", it.name),
                source: it.source.clone(),
                methodology: it.methodology.clone(),
            });
            let version = edited.as_ref().or(version);
            let name = source.seal(caller, &sealed, version, scratch.path(), &mut warnings)?;
            notes.push(format!(
                "draft: `{}` is read as the run `{name}`, and is not sealed",
                source.path
            ));
            drafts.push((name, series.clone()));
        }
        if notes.is_empty() {
            return Err(no_source(&sealed));
        }
        let root = sealed.root.under(Disk::temporary(scratch)?);
        Ok(Working {
            project: Arc::new(Project::open_with_drafts(&root, &drafts)?),
            notes,
            warnings,
        })
    }
}

/// A note for each series whose working files are not what its newest run holds.
pub fn notes_on_sources(caller: &Caller, project: &Project, flags: SourceFlags) -> Vec<String> {
    let note = |series: &String| {
        let path = present_source(project, series).ok()??;
        let source = Source::gather(caller, project, series, flags).ok().flatten();
        let rows = source.and_then(|source| source.row_files());
        let runs = project.series.runs(series).iter().rev().flat_map(|run| project.store.get(run));
        let mut with_these_rows = runs.filter(|run| rows == Some(row_files_of(&run.record)));
        let path = path.display();
        let advice =
            format!("`--draft` reads it, and `recount publish --series {series}` seals it");
        let Some(newest) = newest_run(project, series).map(Run::name) else {
            return Some(format!("`{path}` is not sealed yet; {advice}"));
        };
        let state = format!("`{path}` differs from `{newest}`, the newest run of `{series}`");
        match with_these_rows.next().map(|run| run.name()) {
            Some(run) if run == newest => None,
            Some(run) => Some(format!("{state}: it holds the older rows of `{run}`")),
            None => Some(format!("{state}; {advice}")),
        }
    };
    project.config.series.keys().filter_map(note).collect()
}

/// The working files of one series.
struct Source {
    path: String,
    order: Order,
    inputs: Inputs,
}

impl Source {
    fn gather(
        caller: &Caller,
        project: &Project,
        series: &str,
        flags: SourceFlags,
    ) -> Result<Option<Source>> {
        let Some(path) = present_source(project, series)? else { return Ok(None) };
        let (options, fields) = flags(&project.config.series[series])?;
        let (shown, paths) = (path.display().to_string(), [path]);
        safeguards::check_apart(caller, &paths, &caller.resolve(PUBLISHED))?;
        let limits = &project.config.limits;
        let inputs = Inputs::gather(caller, &paths, &options, limits, Purpose::Publish)?;
        let series = Some(series.to_owned());
        let order = Order { series, fields, allow_secrets: true, ..Order::default() };
        Ok(Some(Source { path: shown, order, inputs }))
    }

    fn row_files(&self) -> Option<RowFileHashes> {
        let files = self.inputs.files.iter().filter(|file| file.reading.is_some());
        let hashed = |file: &InputFile| Hashing::<_>::new(file.open().ok()?).finish().ok();
        files.map(|file| Some((file.name.clone(), hashed(file)?))).collect()
    }

    /// Gives the name of the run, which is the one that `publish` would give it.
    fn seal(
        &self,
        caller: &Caller,
        project: &Project,
        version: Option<&Version>,
        scratch: &Path,
        warnings: &mut Vec<Problem>,
    ) -> Result<String> {
        let (order, limits) = (&self.order, project.config.limits);
        let series = order.series.as_deref().unwrap_or_default();
        let is_free = |name: &String| !scratch.join(PUBLISHED).join(name).exists();
        let name = order.name_in(project).ok().filter(is_free);
        let name = name.unwrap_or_else(|| format!("{series}{DRAFT_SUFFIX}"));
        let methodology = version.map_or_else(Methodology::none, |it| it.methodology.clone());
        require_all_taken(&methodology, &self.inputs.names())?;
        let mut draft = Draft::begin(scratch, order.record(&name, version, &project.store)?)?;
        draft.is_throwaway = true;
        let file_uses = &FileUses::new(&methodology, &self.inputs.names())?;
        let staged =
            Sources { caller, order, file_uses, limits }.stage(&self.inputs, &mut draft)?;
        warnings.extend([self.inputs.warnings.clone(), staged.warnings].concat());
        let hash = draft.seal(version, None)?;
        draft.install()?;
        append_to_index(scratch, &name, &hash)?;
        Ok(name)
    }
}

fn scratch_with_index(project: &Project) -> Result<tempfile::TempDir> {
    let index = project.root.read(Index::path())?.unwrap_or_default();
    let make = || {
        let scratch = tempfile::tempdir()?;
        fs::create_dir(scratch.path().join(PUBLISHED))?;
        fs::write(scratch.path().join(Index::path()), index).map(|()| scratch)
    };
    make().map_err(|error| Problem::io("write in", &std::env::temp_dir(), &error))
}

fn no_source(project: &Project) -> Problem {
    let sources =
        project.config.series.values().filter_map(|series| series.value.source.as_deref());
    let sources = Vec::from_iter(sources);
    if sources.is_empty() {
        return Problem::cannot_run("`--draft` needs a series with a `source`")
            .help("add `[series.main]` to recount.toml, with `source = \"results\"`");
    }
    Problem::cannot_run(format!("there are no files in {} to read as a draft", listed(sources)))
        .help("put the results there, or leave out `--draft`")
}
