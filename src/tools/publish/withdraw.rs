//! Taking a run's payload down, leaving its manifests and a notice.

use std::fs;
use std::path::Path;

use crate::engine::archive::layout::{NOTICE, PAYLOAD};
use crate::engine::archive::{Store, Withdrawal};
use crate::engine::diagnostic::{Problem, Result};
use crate::host::clock;
use crate::host::disk::{Disk, confined};
use crate::host::durable::{Lock, replace_file, sync_folder};

/// Gives the notice. It is written first, so that repeating the call finishes an interrupted one.
pub fn withdraw(root: &Path, name: &str, reason: &str) -> Result<Withdrawal> {
    let reason = reason.trim();
    if reason.is_empty() {
        return Err(Problem::cannot_run("the reason is empty")
            .help("say why the rows come down; readers will see it"));
    }
    let _lock = Lock::acquire(root)?;
    let store = Store::open(&Disk::root(root)?)?;
    let run = store.get(name)?;
    let folder = confined(root, run.folder())?;
    let notice = match run.withdrawal() {
        Some(notice) if notice.reason != reason => {
            return Err(Problem::cannot_run(format!(
                "the run `{name}` was already withdrawn: {}",
                notice.reason
            ))
            .help(
                "a notice never changes; to finish an interrupted withdrawal, give the same reason",
            ));
        }
        Some(notice) => notice.clone(),
        None => {
            let notice = Withdrawal {
                hash: run.hash().to_owned(),
                date: clock::date_to_record()?,
                reason: reason.to_owned(),
            };
            replace_file(
                &confined(root, &format!("{}/{NOTICE}", run.folder()))?,
                &notice.to_json()?,
            )?;
            notice
        }
    };
    let payload = folder.join(PAYLOAD);
    if payload.symlink_metadata().is_ok() {
        fs::remove_dir_all(&payload).map_err(|error| Problem::io("remove", &payload, &error))?;
    }
    sync_folder(&folder);
    Ok(notice)
}
