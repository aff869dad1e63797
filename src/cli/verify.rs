//! `recount verify`.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde_json::json;

use super::{Output, Verdict};
use crate::engine::archive::{Demands, RunStatus, Signers, Store, Verification, check_run_name};
use crate::engine::diagnostic::{Problem, Result, counted, printable};
use crate::host::Caller;
use crate::host::disk::{Disk, verify_folder};
use crate::site::remote;

#[derive(clap::Args)]
pub struct Args {
    /// A run, a bag's folder, a project's folder, or a site's URL or folder [default: this project]
    target: Option<String>,
    /// Demand this run hash, taken from a paper or another source that you trust
    #[arg(long, value_name = "HASH", value_parser = run_hash)]
    expect: Option<String>,
    /// Demand a signature by a key in this OpenSSH allowed_signers file
    #[arg(long, value_name = "FILE")]
    signers: Option<PathBuf>,
}

fn run_hash(text: &str) -> Result<String, &'static str> {
    let hash = text.trim().trim_start_matches("sha256:");
    let is_whole = hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !is_whole {
        return Err("a run hash is 64 hexadecimal digits, and all are needed");
    }
    Ok(hash.to_ascii_lowercase())
}

pub fn run(args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    let demands = Demands {
        hash: args.expect,
        signers: args.signers.map(|path| read_signers(&caller.resolve(path))).transpose()?,
    };
    let verification = verify(caller, args.target.as_deref().unwrap_or("."), &demands)?;
    let ok = verification.is_ok();
    if output.is_json() {
        let Verification { runs, problems } = verification;
        output.json(
            &json!({ "ok": ok, "runs": runs, "claims": [], "findings": [], "problems": problems }),
        )?;
    } else {
        print(&verification, output);
    }
    Ok(ok.into())
}

fn read_signers(path: &Path) -> Result<Signers> {
    let text = std::fs::read_to_string(path).map_err(|error| Problem::io("read", path, &error))?;
    Signers::parse(&text, Timestamp::now())
        .map_err(|problem| problem.in_file(path.display().to_string()))
}

/// A run's name beats a folder of that name, which `./NAME` reaches.
fn verify(caller: &Caller, target: &str, demands: &Demands) -> Result<Verification> {
    if remote::is_url(target) {
        return remote::verify(caller, target, demands);
    }
    if check_run_name(target).is_ok() {
        let store = Store::open(&Disk::root(caller.folder())?)?;
        if store.hash_of(target).is_some() || !caller.resolve(target).exists() {
            return store.verify_one(target, demands);
        }
    }
    if remote::is_site(&caller.resolve(target)) {
        return remote::verify(caller, target, demands);
    }
    verify_folder(&caller.resolve(target), demands)
}

fn print(verification: &Verification, output: &Output) {
    output.problems(&verification.problems);
    // A withdrawal is a result, so `--quiet` must not hide it.
    let is_shown = |run: &&RunStatus| !output.quiet || run.withdrawn.is_some();
    for run in verification.runs.iter().filter(is_shown) {
        output.print(printable(&describe(run)));
    }
    let errors = verification.problems.iter().filter(|problem| problem.is_error()).count();
    let withdrawn = verification.runs.iter().filter(|run| run.withdrawn.is_some()).count();
    let intact = counted(verification.runs.len() - withdrawn, "run");
    output.status(match (errors, withdrawn) {
        (0, 0) => format!("{intact} verified"),
        (0, _) => format!("{intact} verified, {withdrawn} withdrawn"),
        _ => format!("verification failed: {}", counted(errors, "problem")),
    });
}

fn describe(run: &RunStatus) -> String {
    let state = match (run.ok, &run.withdrawn) {
        (false, _) => "FAILED",
        (true, Some(_)) => "withdrawn",
        (true, None) => "ok",
    };
    let hash = run.hash.as_deref().unwrap_or("(no SHA-256 tag manifest)");
    let remarks = [
        run.signed_by.as_ref().map(|who| format!(", signed by {who}")),
        run.superseded_by.as_ref().map(|next| format!(", superseded by {}", next.run)),
        run.withdrawn
            .as_ref()
            .map(|notice| format!(", rows taken down on {}: {}", notice.day(), notice.reason)),
    ];
    format!("{state:<9} {hash}  {}{}", run.name, String::from_iter(remarks.into_iter().flatten()))
}
