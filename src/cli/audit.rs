//! `recount audit`.

use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::{Output, Verdict};
use crate::engine::diagnostic::{Problem, Result, abbreviate, counted, printable};
use crate::engine::number::grouped;
use crate::host::Caller;
use crate::tools::audit::{self, Audit, Check, CheckKind, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// A log of Inspect AI, lm-evaluation-harness, promptfoo or HELM, the JSON of a benchmarking
    /// tool, or a folder of them
    path: PathBuf,
}

pub fn run(args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    let audits = audit::audit(caller, &args.path, &caller.limits()?)?;
    let differs = audits.iter().any(|it| it.tally(Outcome::Differs) > 0);
    let untested = audits.iter().find(|audit| !audit.is_tested());
    if !output.is_json() {
        audits.iter().for_each(|audit| print(audit, output));
    }
    if !differs && let Some(audit) = untested {
        return Err(nothing_recomputed(audit));
    }
    if output.is_json() {
        output.json(&json!({ "ok": !differs, "logs": audits }))?;
    }
    Ok((!differs).into())
}

fn nothing_recomputed(audit: &Audit) -> Problem {
    let first_reason =
        audit.checks.iter().filter(|it| it.kind == CheckKind::Figure).find_map(|it| it.note);
    let cause = match first_reason {
        Some(reason) => format!("its first figure is not recomputable: {reason}"),
        None => "it reports no figures".to_owned(),
    };
    Problem::cannot_run("no figure in this log could be recomputed")
        .in_file(&audit.file)
        .note(cause)
        .help(
            "an audit needs the harness's summary and its samples in one folder; a figure from \
               code of your own can be checked with `recount calc LOG -m EXPR --expect NUMBER`",
        )
}

fn print(audit: &Audit, output: &Output) {
    output.print(format!("{} log {}", audit.harness, printable(&audit.file)));
    let table = |header: [&str; 4], rows: Vec<Vec<String>>| {
        if !rows.is_empty() {
            output.print("");
            output.titled_table(header, rows);
        }
    };
    let samples = audit.samples.iter().map(|it| {
        let planned = it.planned.map_or_else(|| "not stated".to_owned(), grouped);
        vec![it.scope.clone(), planned, grouped(it.logged), grouped(it.scored)]
    });
    table(["samples", "planned", "logged", "scored"], samples.collect());
    for (outcome, header) in [
        (Outcome::Agrees, ["agrees", "", "reported", "recomputed"]),
        (Outcome::NotRecomputable, ["not recomputable", "", "reported", "because"]),
        (Outcome::Differs, ["DIFFERS", "", "reported", "recomputed"]),
    ] {
        if outcome != Outcome::Agrees || !output.quiet {
            let checks = audit.checks.iter().filter(|it| it.outcome == outcome);
            table(header, checks.map(cells).collect());
        }
    }
    output.print("");
    for note in &audit.notes {
        output.print(format!("note: {}", printable(note)));
    }
    output.print(summary(audit));
}

fn cells(check: &Check) -> Vec<String> {
    let shown = |value: &Json| match value {
        Json::Null => "undefined".to_owned(),
        Json::String(text) => abbreviate(text, 16).into_owned(),
        // Eleven digits are enough to show any difference that counts.
        Json::Number(number) if number.is_f64() => {
            let rounded = format!("{:.10e}", number.as_f64().unwrap_or_default());
            rounded.parse::<f64>().map_or(rounded, |x| json!(x).to_string())
        }
        other => other.to_string(),
    };
    let recomputed = (check.outcome != Outcome::NotRecomputable).then(|| shown(&check.recomputed));
    let named = [check.scope.clone(), check.name.clone(), shown(&check.reported)];
    let note = check.note.map(str::to_owned);
    named.into_iter().chain(recomputed).chain(note).collect()
}

fn summary(audit: &Audit) -> String {
    let [agree, differ, unknown] =
        [Outcome::Agrees, Outcome::Differs, Outcome::NotRecomputable].map(|it| audit.tally(it));
    let figures = || audit.checks.iter().filter(|it| it.kind == CheckKind::Figure);
    let is_unknown = |check: &Check| check.outcome == Outcome::NotRecomputable;
    let caveat = if figures().next().is_some() && figures().all(is_unknown) {
        "No figure could be recomputed. "
    } else {
        ""
    };
    format!(
        "{caveat}{}: {} in agreement, {} different, {} not recomputable.",
        counted(audit.checks.len(), "reported value"),
        grouped(agree),
        grouped(differ),
        grouped(unknown)
    )
}
