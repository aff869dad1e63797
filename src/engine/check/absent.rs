//! Texts in the project's conditions that occur in no row, while a near spelling does.

use foldhash::HashSet;

use super::{Context, Problems, gates};
use crate::engine::figure::Needs;
use crate::engine::gate;
use crate::engine::project::warn_of_values_in_no_run;
use crate::engine::project::{Query, Scoring};

pub(super) fn check(context: &Context<'_>, problems: &mut Problems) {
    let project = context.project;
    let mut uses = uses_of_figures(context);
    for (name, spec) in &project.config.views {
        if let Ok(runs) = project.view_runs(name) {
            uses.extend(spec.needs().into_iter().map(|needs| (runs.clone(), needs)));
        }
    }
    let first_gate = uses.len();
    let of_gates = gates::on_own_rules(project);
    uses.extend(of_gates.map(|(scoring, gate)| (vec![scoring], gate::needs(&gate))));

    let is_current = |it: &Scoring| project.store.get(&it.run).is_ok_and(|run| run.is_current());
    let mut of_rules = Vec::new();
    let mut seen = HashSet::default();
    for (position, (runs, needs)) in uses.iter().enumerate() {
        // Superseding a run is the one way to mend the rules that are sealed in it.
        if !runs.iter().any(is_current) {
            continue;
        }
        let Ok(dataset) = context.evidence.dataset(runs) else { continue };
        let found = dataset.doubts(needs);
        of_rules.extend(found.of_rules);
        if position >= first_gate {
            of_rules.extend(found.own);
        } else {
            problems.extend(found.own.iter().map(|doubt| doubt.warning()));
        }
        if seen.insert(runs) {
            of_rules.extend(dataset.doubts_in_tables());
        }
    }
    problems.extend(warn_of_values_in_no_run(project, of_rules));
}

/// What the cited figures ask of their runs. Many addresses differ only in their filters, which
/// have their own check, so each metric of a run is listed once.
fn uses_of_figures(context: &Context<'_>) -> Vec<(Vec<Scoring>, Needs)> {
    let mut uses = Vec::new();
    let mut seen = HashSet::default();
    for cited in context.citations.figures() {
        let Query::Rows(query) = &cited.query else {
            continue;
        };
        for arm in query.arms() {
            let is_named = query.metric.source.name().is_some();
            if is_named || seen.insert((&arm.runs, &query.metric.value)) {
                uses.push((arm.runs.clone(), query.needs(arm)));
            }
        }
    }
    uses
}
