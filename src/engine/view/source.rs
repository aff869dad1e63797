//! The sentence that says which rows a view is of.

use indexmap::IndexSet;

use super::wording::{MOST_NAMED, joined, one_line};
use super::{Edition, Spec};
use crate::engine::diagnostic::counted;
use crate::engine::figure::Dataset;
use crate::engine::number::grouped;
use crate::engine::table::RunFacts;

/// What follows the name of a run that is not sealed yet.
pub const DRAFT_MARK: &str = " (draft)";

pub fn source(spec: &Spec, dataset: &Dataset, edition: Edition) -> String {
    let runs = &dataset.runs;
    let noun = if runs.len() == 1 { "run" } else { "runs" };
    let latest: IndexSet<&String> =
        runs.iter().filter_map(|run| run.taken.as_ref()).flat_map(|it| &it.columns).collect();
    let mut source = String::from("From ");
    if !latest.is_empty() {
        source += &format!("the newest rows for each {} in ", joined(latest.into_iter().cloned()));
    }
    source += &format!("the {noun} {}", names(runs, edition));
    let versions: IndexSet<&str> = if edition >= Edition::V0_2Alpha2 || !dataset.versions.is_empty()
    {
        runs.iter().filter_map(|run| run.methodology.as_deref()).collect()
    } else {
        dataset.rules.methodology.version().into_iter().collect()
    };
    if !versions.is_empty() {
        let noun = if versions.len() == 1 { "methodology" } else { "methodologies" };
        source += &format!(", under {noun} {}", joined(versions.into_iter().map(str::to_owned)));
    }
    match runs.iter().filter(|run| run.is_rescored).count() {
        rescored if rescored == 0 || edition < Edition::V0_2Alpha2 => {}
        rescored if rescored == runs.len() => source += " (re-scored)",
        rescored => source += &format!(" ({} re-scored)", counted(rescored, "run")),
    }
    if let Some(condition) = &spec.condition {
        source += &format!(", where {}", one_line(condition.text()));
    }
    source + "."
}

/// A list that is cut short must not hide a draft or made-up rows.
fn names(runs: &[RunFacts], edition: Edition) -> String {
    let mut runs = Vec::from_iter(runs);
    if runs.len() <= MOST_NAMED {
        return joined(runs.into_iter().map(name));
    }
    let shown = MOST_NAMED - 1;
    let has_any = |runs: &[&RunFacts]| runs.iter().any(|run| run.illustrative || run.is_draft);
    if edition < Edition::V0_2Alpha2 && has_any(&runs[..shown]) {
        return joined(runs.into_iter().map(name));
    }
    runs.sort_by_key(|run| (!run.is_draft, !run.illustrative));
    let list = joined(runs.iter().copied().map(name));
    match runs[shown..].iter().filter(|run| run.illustrative).count() {
        0 => list,
        hidden => format!("{list} ({} illustrative)", grouped(hidden)),
    }
}

fn name(run: &RunFacts) -> String {
    let illustrative = if run.illustrative { " (illustrative)" } else { "" };
    format!("{}{illustrative}{}", run.name, if run.is_draft { DRAFT_MARK } else { "" })
}
