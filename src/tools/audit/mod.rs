//! Recomputes the figures that a harness's log reports, from its own samples and by the harness's
//! own arithmetic.

mod arithmetic;
mod bench;
mod helm;
mod inspect;
mod inspect_epochs;
mod lm_eval;
mod lm_eval_groups;
mod model;
mod promptfoo;

use std::path::Path;

use crate::engine::diagnostic::{Problem, Result};
use crate::engine::table::Limits;
use crate::host::Caller;
use crate::host::harness::{self, Content, Log};
pub use model::{Audit, Check, CheckKind, Outcome};

/// Audits each log in a folder, or the one that a file is part of.
pub fn audit(caller: &Caller, path: &Path, limits: &Limits) -> Result<Vec<Audit>> {
    let mut logs = harness::logs_at(caller, path, limits)?;
    if logs.is_empty() {
        logs = harness::benchmarks_at(caller, path, limits)?;
    }
    if logs.is_empty() {
        let message = format!("found no harness log at `{}`", path.display());
        return Err(Problem::cannot_run(message).help(
            "give a log of Inspect AI, lm-evaluation-harness, promptfoo or HELM, or the JSON of \
             hyperfine, Google Benchmark, pytest-benchmark or JMH; \
             for other results, use `recount calc FILE -m EXPR --expect NUMBER`",
        ));
    }
    Ok(logs.iter().map(audit_log).collect())
}

fn audit_log(log: &Log) -> Audit {
    let mut audit = Audit { file: log.file.clone(), harness: log.harness(), ..Audit::default() };
    match &log.content {
        Content::Inspect(run) => inspect::audit(run, &mut audit),
        Content::LmEval(run) => lm_eval::audit(run, &mut audit),
        Content::Promptfoo(run) => promptfoo::audit(run, &mut audit),
        Content::Helm(run) => helm::audit(run, &mut audit),
        Content::Bench(run) => bench::audit(run, &mut audit),
    }
    let warnings = log.warnings().into_iter();
    audit.notes.extend(warnings.map(|it| it.message.clone()));
    audit
}
