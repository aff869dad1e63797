//! `recount withdraw`.

use serde_json::json;

use super::build::remember_addresses;
use super::{Output, Verdict};
use crate::engine::archive::layout::{NOTICE, PAYLOAD, PUBLISHED};
use crate::engine::check::check;
use crate::engine::diagnostic::Result;
use crate::host::Caller;
use crate::host::durable::Lock;
use crate::tools::publish::withdraw;

#[derive(clap::Args)]
pub struct Args {
    /// The run whose rows and attachments are deleted
    run: String,
    /// Why; it is shown wherever the run is
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

pub fn run(args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    let name = &args.run;
    // Once the rows are gone, nothing can tell which cells a view of them had.
    let before = caller.project().and_then(|project| check(&project, &Default::default()));
    let notice = withdraw(caller.folder(), name, &args.reason)?;
    if let Ok(checked) = before {
        let _lock = Lock::acquire(caller.folder())?;
        if let Some(note) = remember_addresses(&checked, caller.folder(), Some(name)) {
            output.log(format!("note: {note}"));
        }
    }
    if output.is_json() {
        output.json(&json!({ "ok": true, "name": name, "withdrawn": notice }))?;
    } else {
        output.status(format!(
            "withdrew {name}: its manifests stay, with a notice in {PUBLISHED}/{name}/{NOTICE}"
        ));
    }
    output.log("next: `recount check` lists the claims on it, and `recount build` takes its rows off the site");
    output.log(format!(
        "git history, clones and `results/` may still hold the rows; to purge git: git filter-repo --invert-paths --path {PUBLISHED}/{name}/{PAYLOAD}"
    ));
    Ok(Verdict::Holds)
}
