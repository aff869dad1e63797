//! Every gate, on every run that it applies to.

use rayon::prelude::*;

use super::cited::superseded;
use super::verdicts::put_to_test;
use super::{Context, Problems};
use crate::engine::diagnostic::{Code, Severity};
use crate::engine::figure::Target;
use crate::engine::gate::{self, GateOutcome, Verdict};
use crate::engine::methodology::Gate;
use crate::engine::project::{Plan, Project, Scoring};

/// A superseded run answers only to the gates sealed in it, since superseding is the one way to
/// mend a run that fails a later gate.
pub(super) fn pairs(project: &Project) -> Vec<(Scoring, Gate)> {
    let mut pairs = Vec::new();
    for run in project.store.runs().filter(|run| run.withdrawal().is_none()) {
        let target = Target { name: run.name().to_owned(), methodology: None };
        let Ok(scoring) = project.scoring(&target) else { continue };
        let Ok(rules) = project.rules(&scoring) else { continue };
        let later = if run.is_current() { &project.config.gates[..] } else { &[] };
        let facts = project.facts_of(&run.record);
        let gates =
            rules.methodology.gates.iter().chain(later).filter(|gate| gate::applies(gate, &facts));
        pairs.extend(gates.map(|gate| (scoring.clone(), gate.clone())));
    }
    pairs
}

pub(super) fn plan(project: &Project, plan: &mut Plan) {
    for (scoring, gate) in pairs(project) {
        plan.runs(&[scoring], gate::needs(&gate));
    }
}

pub(super) fn check(context: &Context<'_>, problems: &mut Problems) -> Vec<GateOutcome> {
    let pairs = pairs(context.project);
    let enforce = |(scoring, gate): &(Scoring, Gate)| match context
        .evidence
        .dataset(std::slice::from_ref(scoring))
    {
        Ok(dataset) => gate::enforce(gate, dataset),
        Err(damage) => GateOutcome::new(gate, Some(&scoring.run), String::new(), vec![damage]),
    };
    let mut outcomes: Vec<GateOutcome> = pairs.par_iter().map(enforce).collect();
    for gate in &context.project.config.gates {
        if !gate.tests.is_empty() {
            outcomes.push(test_addresses(context, gate, problems));
        }
        let is_idle = gate.require.is_some() && !pairs.iter().any(|(_, used)| used == gate);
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
