//! A sealed run among the paths that `calc` is given.

use std::path::{Path, PathBuf};

use crate::engine::archive::Run;
use crate::engine::archive::layout::{INDEX, RECORD, TAG_MANIFEST};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::methodology::Methodology;
use crate::host::Caller;
use crate::host::disk::Disk;

/// The run with its rules, if the one path is a run's folder. Read as loose files, its record would
/// count as a row.
pub fn open(caller: &Caller, paths: &[PathBuf]) -> Result<Option<(Run, Option<Methodology>)>> {
    let is_run =
        |folder: &Path| [RECORD, TAG_MANIFEST].iter().all(|file| folder.join(file).is_file());
    let holds_runs = |folder: &Path| {
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        folder.join(INDEX).is_file() && entries.any(|entry| is_run(&entry.path()))
    };
    let sealed =
        |path: &&PathBuf| is_run(&caller.resolve(path)) || holds_runs(&caller.resolve(path));
    let Some(path) = paths.iter().find(sealed) else { return Ok(None) };
    let folder = caller.resolve(path);
    if paths.len() > 1 || !is_run(&folder) {
        let message =
            format!("`{}` is sealed, and `calc` reads one sealed run by itself", path.display());
        return Err(Problem::cannot_run(message).help(
            "name one run's folder alone; to pool runs, give a view or a named figure a glob",
        ));
    }
    let run = Run::open_alone(&Disk::root(&folder)?)?;
    if let Some(damage) = run.finish_verifying().into_iter().find(Problem::is_error) {
        return Err(damage);
    }
    let methodology = run.methodology().map(|source| Methodology::parse(&source)).transpose()?;
    Ok(Some((run, methodology)))
}
