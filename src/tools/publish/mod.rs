//! Sealing result files as a run.
//!
//! The files are stored in a draft, the draft's rows are parsed and gated, and only then is it
//! moved into place. Until that rename the project is unchanged, and the sources always are.

mod commit;
mod draft;
mod file_uses;
mod order;
mod parts;
mod preview;
mod safeguards;
mod secrets;
mod signing;
mod sources;
mod trial;
mod withdraw;

use std::sync::Arc;

use crate::engine::archive::layout::PUBLISHED;
use crate::engine::archive::{Record, Store, check_run_name, duplicates};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::methodology::Methodology;
use crate::engine::project::Project;
use crate::engine::table::RowFiles;
use crate::host::Caller;
use crate::host::disk::Disk;
use crate::host::durable::Lock;
use crate::host::loose::{Inputs, Purpose, ReadOptions};
use commit::Commit;
pub use commit::{State, prepare_folder};
use draft::Draft;
use file_uses::FileUses;
pub use order::Order;
use preview::{Preview, Rehearsal};
use signing::SigningKey;
use sources::Sources;
pub use withdraw::withdraw;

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
}

pub fn publish(caller: &Caller, order: &Order, options: &ReadOptions) -> Result<Outcome> {
    let root = caller.folder();
    check_run_name(&order.name)?;
    let key_file = order.sign.as_ref().map(|path| caller.resolve(path));
    let key = key_file.map(|path| SigningKey::read(&path, &order.name)).transpose()?;
    safeguards::check_apart(caller, &order.paths, &root.join(PUBLISHED))?;
    // Gathering may wait on a pipe, so it comes before the lock.
    let limits = caller.limits()?;
    let inputs = Inputs::gather(caller, &order.paths, options, &limits, Purpose::Publish)?;

    let _lock = Lock::acquire(root)?;
    let project = &Project::open_or_empty(&Disk::root(root)?)?;
    project.store.ensure_sound_index()?;
    commit::check_name_is_free(&order.name, project)?;
    let version = project.methodologies.choose(order.methodology.as_deref())?.map(Arc::as_ref);
    version.and_then(|it| project.methodologies.change_in(it)).map_or(Ok(()), Err)?;
    let methodology =
        &version.map_or_else(Methodology::none, |version| version.methodology.clone());
    let record = order.record(version.map(|version| version.name.as_str()), &project.store)?;
    if !order.allow_secrets {
        secrets::check_description(&record, version.map(|version| &version.source))?;
    }

    let scratch = order.dry_run.then(tempfile::tempdir).transpose();
    let scratch =
        scratch.map_err(|error| Problem::io("write in", &std::env::temp_dir(), &error))?;
    let mut draft = Draft::begin(scratch.as_ref().map_or(root, |scratch| scratch.path()), record)?;
    let file_uses = &FileUses::new(methodology, &inputs.names())?;
    let staged = Sources { caller, order, file_uses, limits }.stage(&inputs, &mut draft)?;
    let draft = &draft;
    let (preview, mut problems) = Rehearsal { project, methodology, draft }.run(order)?;
    problems.extend([inputs.warnings, staged.warnings, warnings(draft, &project.store)].concat());

    let (state, hash) = if problems.iter().any(Problem::is_error) {
        (State::GateFailed, None)
    } else {
        Commit { root, project, draft, version, key }.finish(order.dry_run)?
    };
    Ok(Outcome {
        state,
        record: draft.record.clone(),
        hash,
        left_out: staged.left_out,
        preview,
        problems,
    })
}

fn warnings(draft: &Draft, store: &Store) -> Vec<Problem> {
    let record = &draft.record;
    let others = || store.runs().filter(|run| run.name() != record.name);
    let is_replaced = |name: &str| record.supersedes.as_ref().is_some_and(|old| old.run == name);
    let current = || {
        others().filter(|run| run.is_current() && !is_replaced(run.name())).map(|run| &run.record)
    };
    // The new run comes last, and so do the warnings about it.
    let mut warnings = duplicates(current().chain([record]), &store.reruns)
        .split_off(duplicates(current(), &store.reruns).len());
    warnings.extend(safeguards::repeated_attachments(record));
    let published = others().flat_map(|run| run.files()).filter_map(|file| file.bytes).sum();
    warnings.extend(safeguards::size_warnings(&draft.sizes(), published));
    warnings
}
