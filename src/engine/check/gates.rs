//! Every gate, on every run that it applies to.

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::cited::superseded;
use super::references::Reference;
use super::verdicts::put_to_test;
use super::{Context, Problems};
use crate::engine::diagnostic::{Code, Problem, Severity};
use crate::engine::figure::Group;
use crate::engine::gate::{self, GateOutcome, Verdict};
use crate::engine::methodology::Gate;
use crate::engine::project::{Plan, Project, Scoring};
use crate::engine::table::Taken;

/// A gate, and a run that it applies to.
struct Duty {
    scoring: Scoring,
    gate: Gate,
    /// Whether only the rows that some figure rests on must pass it.
    is_for_rows_in_use: bool,
}

/// Every run answers to the gates sealed in it. A later gate spares a superseded run, and the rows
/// that a series has left behind, since a new run is the one way to mend a failure.
fn duties<'a>(project: &Project, scorings: impl Iterator<Item = &'a Scoring>) -> Vec<Duty> {
    let newest: Vec<&str> =
        project.config.series.keys().filter_map(|it| project.current_runs(it).pop()).collect();
    let mut duties = Vec::new();
    let mut add = |scoring: &Scoring, gates: &[Gate], is_for_rows_in_use| {
        let Ok(run) = project.store.get(&scoring.run) else { return };
        for gate in gates.iter().filter(|it| gate::applies(it, &project.facts_of(&run.record))) {
            duties.push(Duty { scoring: scoring.clone(), gate: gate.clone(), is_for_rows_in_use });
        }
    };
    let mut own_scorings = HashSet::default();
    for run in project.store.runs().filter(|run| run.withdrawal().is_none()) {
        let Ok(scoring) = project.under_own_rules(run.name()) else { continue };
        let Ok(rules) = project.rules(&scoring) else { continue };
        add(&scoring, &rules.methodology.gates, false);
        if run.is_current() {
            let is_in_series = !project.series.of_run(&run.record, &project.store).is_empty();
            add(&scoring, &project.config.gates, is_in_series && !newest.contains(&run.name()));
        }
        own_scorings.insert(scoring);
    }
    for scoring in scorings.filter(|it| it.is_rescored && !own_scorings.contains(it)) {
        if let Ok(rules) = project.rules(scoring) {
            add(scoring, &rules.methodology.gates, true);
        }
    }
    duties
}

/// Each run under its own rules, with each gate that applies to it.
pub(super) fn on_own_rules(project: &Project) -> impl Iterator<Item = (Scoring, Gate)> {
    duties(project, std::iter::empty()).into_iter().map(|duty| (duty.scoring, duty.gate))
}

/// It comes last, since rows that are scored again face the gates of that version too.
pub(super) fn plan(project: &Project, plan: &mut Plan) {
    for Duty { scoring, gate, .. } in duties(project, plan.scorings().iter()) {
        plan.runs(&[scoring], gate::needs(&gate));
    }
}

/// For each run that a figure or a view rests on, the parts of it that they take; `None` is all.
fn rows_in_use<'a>(
    context: &Context<'a>,
    references: &[Reference<'_>],
) -> IndexMap<Scoring, Vec<Option<&'a Taken>>> {
    let evidence = context.evidence;
    let views = context.project.config.views.keys();
    let mut runs: IndexSet<Scoring> =
        views.flat_map(|name| evidence.runs_behind_view(name)).flatten().collect();
    runs.extend(references.iter().flat_map(|reference| reference.cited.runs.iter().cloned()));
    let mut in_use: IndexMap<Scoring, Vec<_>> = IndexMap::new();
    for scoring in runs {
        in_use.entry(scoring.whole()).or_default().push(evidence.taken(&scoring));
    }
    in_use
}

fn enforce(context: &Context<'_>, duty: &Duty, parts: &[Option<&Taken>]) -> GateOutcome {
    let Duty { scoring, gate, is_for_rows_in_use } = duty;
    let dataset = match context.evidence.dataset(std::slice::from_ref(scoring)) {
        Ok(dataset) => dataset,
        Err(damage) => {
            return GateOutcome::new(gate, Some(&scoring.run), String::new(), vec![damage]);
        }
    };
    let is_replaced = |taken: &Taken, group: &Group| {
        let keys: Option<Vec<String>> =
            taken.columns.iter().map(|it| group.get(it).cloned()).collect();
        keys.is_some_and(|keys| taken.replaced.contains(&keys))
    };
    let matters = |group: &Group| {
        !is_for_rows_in_use
            || parts.iter().any(|part| part.is_none_or(|it| !is_replaced(it, group)))
    };
    let mut outcome = gate::enforce_in_groups(gate, dataset, &matters);
    if let Some(version) = scoring.methodology.as_ref().filter(|_| scoring.is_rescored) {
        let note = format!("its rows are scored under `{version}`, whose gate this is");
        let help =
            "replace these rows with a run that passes, or keep them out of that version's figures";
        let explain = |problem: Problem| problem.note(&note).help(help);
        outcome.problems = outcome.problems.into_iter().map(explain).collect();
    }
    outcome
}

pub(super) fn check(
    context: &Context<'_>,
    references: &[Reference<'_>],
    problems: &mut Problems,
) -> Vec<GateOutcome> {
    let in_use = rows_in_use(context, references);
    let duties = duties(context.project, in_use.keys());
    let outcome = |duty: &Duty| {
        let mut parts = in_use.get(&duty.scoring).cloned().unwrap_or_default();
        // A later gate is tested under the run's own rules, whichever version scores its figures.
        if !duty.scoring.is_rescored {
            let versions = context.project.methodologies.all().into_iter();
            let others =
                versions.map(|it| context.project.under(&duty.scoring.run, Some(&it.name)));
            parts.extend(others.filter_map(|it| in_use.get(&it)).flatten());
        }
        (!duty.is_for_rows_in_use || !parts.is_empty()).then(|| enforce(context, duty, &parts))
    };
    let mut outcomes: Vec<GateOutcome> = duties.par_iter().filter_map(outcome).collect();
    for gate in &context.project.config.gates {
        if !gate.tests.is_empty() {
            outcomes.push(test_addresses(context, gate, problems));
        }
        let is_idle = gate.require.is_some() && !duties.iter().any(|duty| duty.gate == *gate);
        if is_idle && context.project.store.runs().any(|run| run.is_current()) {
            let message = format!("the gate `{}` applies to no run", gate.name.value);
            let warning =
                gate.name.problem(Code::GateFailed, message).with_severity(Severity::Warning);
            let help = "correct its `runs` or `kinds`, unless it is meant for a run to come";
            problems.push(warning.help(help));
        }
    }
    problems.extend(outcomes.iter().flat_map(|outcome| outcome.problems.clone()));
    outcomes
}

fn test_addresses(context: &Context<'_>, gate: &Gate, warnings: &mut Problems) -> GateOutcome {
    let mut problems = Vec::new();
    let mut demands = Vec::new();
    for test in &gate.tests {
        let (checked, fault) = put_to_test(context, test, context.project.config.policy.separate);
        demands.push(format!("{} {}", test.figure.value, checked.demand()));
        let old = checked.cited.iter().flat_map(|cited| superseded(context.project, &cited.runs));
        warnings.extend(old.map(|problem| test.figure.cite(problem)));
        if matches!(checked.verdict, Verdict::CannotFail(_)) {
            warnings.extend(checked.warn_if_foregone(Code::GateFailed));
        } else if checked.verdict != Verdict::Holds {
            let message = format!("the gate `{}` fails: {}", gate.name.value, checked.account());
            let help = fault
                .and_then(|fault| fault.help.clone())
                .or_else(|| checked.likely_slip())
                .unwrap_or_else(|| checked.explain_command());
            problems.push(test.figure.problem(Code::GateFailed, message).help(help));
        }
    }
    GateOutcome::new(gate, None, demands.join("; "), problems)
}
