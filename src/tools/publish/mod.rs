//! Sealing result files as a run.
//!
//! The files are stored in a draft, the draft's rows are parsed and gated, and only then is it
//! moved into place. Until that rename the project is unchanged, and the sources always are.

mod commit;
mod draft;
mod file_uses;
mod git_rules;
mod order;
mod parts;
mod preview;
mod safeguards;
mod secrets;
mod series;
mod signing;
mod sources;
mod trial;
mod withdraw;
mod working;

use crate::engine::archive::layout::PUBLISHED;
use crate::engine::archive::{Record, check_run_name, duplicates};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::methodology::Methodology;
use crate::engine::project::Project;
use crate::engine::table::{Limits, RowFiles};
use crate::host::Caller;
use crate::host::disk::Disk;
use crate::host::durable::Lock;
use crate::host::loose::{Inputs, Purpose, ReadOptions};
use commit::Commit;
pub use commit::State;
use draft::Draft;
use file_uses::FileUses;
pub use git_rules::prepare_folder;
pub use order::{Fields, Order};
use preview::{Preview, Rehearsal};
use signing::SigningKey;
use sources::Sources;
pub use withdraw::withdraw;
pub use working::{Working, notes_on_sources};

pub struct Outcome {
    pub state: State,
    pub record: Record,
    /// Only a run that is published has a hash.
    pub hash: Option<String>,
    /// The files that `--keep` or `--drop` left out.
    pub left_out: Vec<String>,
    pub preview: Preview,
    /// Failed gates, and warnings.
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

pub fn publish(caller: &Caller, order: &Order, options: &ReadOptions) -> Result<Outcome> {
    let root = caller.folder();
    order.name.as_deref().map_or(Ok(()), check_run_name)?;
    let paths = match &order.series {
        Some(name) if order.paths.is_empty() => {
            vec![series::required_source(&*caller.project()?, name)?]
        }
        _ => order.paths.clone(),
    };
    safeguards::check_apart(caller, &paths, &root.join(PUBLISHED))?;
    // Gathering may wait on a pipe, so it comes before the lock.
    let limits = caller.limits()?;
    let inputs = Inputs::gather(caller, &paths, options, &limits, Purpose::Publish)?;
    // How a file was read is often the cause of what fails later.
    seal(caller, order, &inputs, limits).map_err(|mut problem| {
        for warning in &inputs.warnings {
            let help = warning.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
            problem = problem.note(format!("there is also a warning: {warning}{help}"));
        }
        problem
    })
}

fn seal(caller: &Caller, order: &Order, inputs: &Inputs, limits: Limits) -> Result<Outcome> {
    let root = caller.folder();
    let _lock = Lock::acquire(root)?;
    let project = &Project::open_or_empty(&Disk::root(root)?)?;
    project.store.ensure_sound_index()?;
    let name = &order.name_in(project)?;
    commit::check_name_is_free(name, project)?;
    let key_file = order.sign.as_ref().map(|path| caller.resolve(path));
    let key = key_file.map(|path| SigningKey::read(&path, name)).transpose()?;
    let version = order.version_in(project)?;
    version.and_then(|it| project.methodologies.change_in(it)).map_or(Ok(()), Err)?;
    let methodology =
        &version.map_or_else(Methodology::none, |version| version.methodology.clone());
    let record = order.record(name, version, &project.store)?;
    series::require_membership(project, order, &record)?;
    series::require_one_place(project, &record)?;
    if !order.allow_secrets {
        secrets::check_description(&record, version.map(|version| &version.source))?;
    }

    let scratch = order.dry_run.then(tempfile::tempdir).transpose();
    let scratch =
        scratch.map_err(|error| Problem::io("write in", &std::env::temp_dir(), &error))?;
    let mut draft = Draft::begin(scratch.as_ref().map_or(root, |scratch| scratch.path()), record)?;
    let file_uses = &FileUses::new(methodology, &inputs.names())?;
    let staged = Sources { caller, order, file_uses, limits }.stage(inputs, &mut draft)?;
    series::require_new_rows(project, order, &draft.record)?;
    if let Some(run) = series::repeated_run(project, order, &draft.record) {
        draft.record.name = run.to_owned();
    }
    let draft = &draft;
    let (preview, mut problems) = Rehearsal { project, methodology, draft }.run(order)?;
    problems.extend([inputs.warnings.clone(), staged.warnings, warnings(draft, project)].concat());
    problems.extend(project.groups_left_out(&draft.record, methodology, draft));

    let (state, hash) = if problems.iter().any(Problem::is_error) {
        (State::GateFailed, None)
    } else {
        Commit { root, project, draft, version, key }.finish(order.dry_run)?
    };
    let mut notes = series::notes_on_place(project, &draft.record);
    if hash.is_some() {
        let filters = git_rules::turn_off_filters(root, &draft.record.name)?;
        notes.extend(filters.note);
        problems.extend(filters.warning);
    }
    Ok(Outcome {
        state,
        record: draft.record.clone(),
        hash,
        left_out: staged.left_out,
        preview,
        problems,
        notes,
    })
}

fn warnings(draft: &Draft, project: &Project) -> Vec<Problem> {
    let (record, store) = (&draft.record, &project.store);
    let mut reruns = store.reruns.clone();
    let series = project.series.of_run(record, store).pop();
    reruns.extend(series.map(|series| (record.name.clone(), series.to_owned())));
    let others = || store.runs().filter(|run| run.name() != record.name);
    let is_replaced = |name: &str| record.links().any(|old| old.run == name);
    let current = || {
        others().filter(|run| run.is_current() && !is_replaced(run.name())).map(|run| &run.record)
    };
    // The new run comes last, and so do the warnings about it.
    let mut warnings = duplicates(current().chain([record]), &reruns)
        .split_off(duplicates(current(), &reruns).len());
    warnings.extend(series::revived_rows(project, record));
    warnings.extend(safeguards::repeated_attachments(record));
    let published = others().flat_map(|run| run.files()).filter_map(|file| file.bytes).sum();
    warnings.extend(safeguards::size_warnings(&draft.sizes(), published));
    warnings
}
