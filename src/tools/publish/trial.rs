//! Tries the rules and gates on rows that are not sealed yet.

use crate::engine::diagnostic::{Located, Problem, Result, Severity};
use crate::engine::figure::{Dataset, Figure, Needs, Selection};
use crate::engine::gate::{self, GateOutcome};
use crate::engine::methodology::{DEFAULT_TABLE, Methodology};
use crate::engine::project::{Project, warn_of_values_in_no_run};
use crate::engine::table::{self, RowFiles, RunFacts};

pub struct Trial {
    /// Each metric on all of its rows.
    pub figures: Vec<Figure>,
    pub gates: Vec<GateOutcome>,
    pub warnings: Vec<Problem>,
}

/// Fails if the rules to be sealed cannot be applied, since neither they nor the rows can change
/// afterwards. A run with a `kind` may lack fields and files that serve other kinds.
pub fn try_rules(
    project: &Project,
    methodology: &Methodology,
    files: &dyn RowFiles,
    facts: RunFacts,
    with_intervals: bool,
) -> Result<Trial> {
    let rules = project.rules_with(Some(methodology));
    table::require_all_taken(&rules.methodology, &files.names())?;
    let gates: Vec<_> = rules
        .methodology
        .gates
        .iter()
        .chain(&project.config.gates)
        .filter(|gate| gate::applies(gate, &facts))
        .collect();
    let metrics: Vec<_> = rules.metric_names().into_iter().map(Located::unnamed).collect();
    let tables = rules.methodology.tables.iter().map(|(name, rule)| Needs {
        table: Some(name.clone()),
        columns: rule.columns.keys().cloned().collect(),
        ..Needs::default()
    });
    let of_metrics = Needs { metrics: metrics.clone(), ..Needs::default() };
    let needs: Vec<_> =
        tables.chain([of_metrics]).chain(gates.iter().map(|gate| gate::needs(gate))).collect();
    let has_kind = facts.kind.is_some();
    let dataset =
        Dataset::load(rules.clone(), &needs, files, facts, project.config.limits, with_intervals);

    let mut trial = Trial { figures: Vec::new(), gates: Vec::new(), warnings: Vec::new() };
    let mut tolerate = |problem: Problem| {
        // A fault in a row has a line but no span; an absent field or file points at the rule.
        if !has_kind || problem.place.is_none() {
            return Err(problem);
        }
        trial.warnings.push(problem.with_severity(Severity::Warning));
        Ok(())
    };
    for (name, rule) in &rules.methodology.tables {
        match dataset.table(name) {
            Ok(table) => rule
                .columns
                .keys()
                .filter_map(|column| table.column(column).err())
                .try_for_each(&mut tolerate)?,
            Err(problem) if name == DEFAULT_TABLE => return Err(problem),
            Err(problem) => tolerate(problem)?,
        }
    }
    for name in &metrics {
        let figure = dataset.metric(name, None).and_then(|metric| {
            let metric = if with_intervals { metric } else { metric.without_interval() };
            metric.figure(&dataset.rows_for(&metric, &Selection::default())?)
        });
        match figure {
            Ok(figure) => trial.figures.push(figure),
            Err(problem) if rules.methodology.metrics.contains_key(name.as_str()) => {
                tolerate(problem)?
            }
            // A metric from recount.toml can still be changed, and may be meant for other runs.
            Err(_) => {}
        }
    }
    trial.gates = gates.iter().map(|gate| gate::enforce(gate, &dataset)).collect();
    let mut doubted = dataset.doubts_in_tables();
    for found in needs.iter().map(|needs| dataset.doubts(needs)) {
        doubted.extend(found.own.into_iter().chain(found.of_rules));
    }
    trial.warnings.extend(warn_of_values_in_no_run(project, doubted));
    Ok(trial)
}
