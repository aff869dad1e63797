//! A gate's `require`, on every group of one run.

use indexmap::IndexMap;
use serde::Serialize;

use crate::engine::diagnostic::{Code, Located, Problem, Result, Severity};
use crate::engine::expr::{Formula, Operands};
use crate::engine::figure::{Dataset, Group, Metric, Needs, Part, Selection, group_label};
use crate::engine::methodology::{Gate, Pattern};
use crate::engine::number::plain;
use crate::engine::table::{Rows, RunFacts};
use crate::engine::value::{FieldPath, Step};

/// A gate may fail in thousands of groups; past these they are counted.
const GROUPS_NAMED: usize = 10;

/// How one gate came out, on one run or on the addresses that it tests.
#[derive(Debug, Clone, Serialize)]
pub struct GateOutcome {
    pub name: String,
    pub run: Option<String>,
    pub ok: bool,
    pub severity: Severity,
    /// The gate's demand, as its author wrote it.
    pub demand: String,
    pub by: Vec<String>,
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

impl GateOutcome {
    pub fn new(
        gate: &Gate,
        run: Option<&str>,
        demand: String,
        problems: Vec<Problem>,
    ) -> GateOutcome {
        let with_severity = |problem: Problem| problem.with_severity(gate.severity);
        GateOutcome {
            name: gate.name.value.clone(),
            run: run.map(str::to_owned),
            ok: problems.is_empty(),
            severity: gate.severity,
            demand,
            by: gate.by.to_vec(),
            problems: problems.into_iter().map(with_severity).collect(),
        }
    }
}

/// Whether the gate has a `require` for this run.
pub fn applies(gate: &Gate, run: &RunFacts) -> bool {
    let names_it = |glob: &String| {
        let mut names = run.aliases.iter().chain([&run.name]);
        Pattern::parse(glob).is_ok_and(|pattern| names.any(|name| pattern.is_match(name)))
    };
    gate.require.is_some()
        && gate.runs.as_ref().is_none_or(|globs| globs.iter().any(names_it))
        && (gate.kinds.is_empty()
            || run.kind.as_ref().is_some_and(|kind| gate.kinds.contains(kind)))
}

pub fn needs(gate: &Gate) -> Needs {
    let mut needs = Needs {
        table: gate.table.as_ref().map(|table| table.value.clone()),
        columns: gate.by.to_vec(),
        ..Needs::default()
    };
    if let Some(require) = &gate.require {
        needs.metrics = require.names().map(|name| Located::unnamed(split_part(name).0)).collect();
        needs.formulas =
            require.aggregates.iter().map(|call| require.aggregate_alone(call)).collect();
    }
    needs.with_conditions(&gate.condition)
}

/// Tests the gate's `require`. A gate that cannot be worked out has not passed.
pub fn enforce(gate: &Gate, dataset: &Dataset) -> GateOutcome {
    enforce_in_groups(gate, dataset, &|_| true)
}

/// Tests it only in those of its groups that `matters` picks.
pub fn enforce_in_groups(
    gate: &Gate,
    dataset: &Dataset,
    matters: &dyn Fn(&Group) -> bool,
) -> GateOutcome {
    let run = dataset.runs.first().map_or("", |run| &run.name);
    let Some(require) = &gate.require else {
        return GateOutcome::new(gate, Some(run), String::new(), Vec::new());
    };
    let failure = |what: &str| {
        let message = format!("the gate `{}` fails on `{run}`{what}", gate.name.value);
        require.problem(Code::GateFailed, message)
    };
    let mut problems = Vec::new();
    match failing_groups(gate, require, dataset, matters) {
        Ok(groups) => {
            let help = "mend the measurement and publish it as a new run; \
                        a run that it supersedes is spared later gates";
            problems.extend(groups.iter().take(GROUPS_NAMED).map(|what| failure(what).help(help)));
            if groups.len() > GROUPS_NAMED {
                problems.push(failure(&format!(" in {} more groups", groups.len() - GROUPS_NAMED)));
            }
        }
        Err(cause) => problems.push(
            failure(&format!(", since it cannot be worked out: {cause}"))
                .note("`runs` and `kinds` limit a gate to the runs that it suits")
                .help(cause.help.clone().unwrap_or_default()),
        ),
    }
    GateOutcome::new(gate, Some(run), require.text().to_owned(), problems)
}

/// A number that the condition uses: a metric's part, or an aggregate.
struct Operand {
    text: String,
    metric: Metric,
    part: Part,
}

/// Describes each group in which the condition does not hold, with the operands' values there.
fn failing_groups(
    gate: &Gate,
    require: &Formula,
    dataset: &Dataset,
    matters: &dyn Fn(&Group) -> bool,
) -> Result<Vec<String>> {
    let operands = operands(gate, require, dataset)?;
    let selection =
        Selection { conditions: gate.condition.iter().cloned().collect(), ..Selection::default() };
    let mut groups: IndexMap<Vec<String>, Vec<Rows<'_>>> = IndexMap::new();
    let nothing = operands
        .iter()
        .map(|operand| Ok(dataset.table(&operand.metric.table)?.none()))
        .collect::<Result<Vec<_>>>()?;
    let mut totals = Vec::new();
    for (at, operand) in operands.iter().enumerate() {
        let rows = dataset.rows(Some(&operand.metric.table), &selection)?;
        totals.push(if operand.part == Part::Share { operand.metric.figure(&rows)?.n } else { 0 });
        for (keys, rows) in rows.split(&gate.by)? {
            groups.entry(keys).or_insert_with(|| nothing.clone())[at] = rows;
        }
    }
    if groups.is_empty() {
        return Ok(vec![": it looks at no rows".to_owned()]);
    }
    let mut failures = Vec::new();
    for (keys, rows) in groups {
        let group: Group = gate.by.iter().cloned().zip(keys).collect();
        if !matters(&group) {
            continue;
        }
        let mut values = Vec::new();
        for ((operand, rows), &total) in operands.iter().zip(&rows).zip(&totals) {
            let mut figure = operand.metric.figure(rows)?;
            figure.share = (total > 0).then(|| figure.n as f64 / total as f64);
            values.push(figure.part(operand.part));
        }
        if !holds(require, &values)? {
            let place = if group.is_empty() {
                String::new()
            } else {
                format!(" for {}", group_label(&group))
            };
            let shown = operands.iter().zip(&values).map(|(operand, value)| match value {
                Ok(number) => format!("`{}` is {}", operand.text, plain(*number)),
                Err(reason) => format!("`{}` is undefined ({reason})", operand.text),
            });
            failures.push(format!("{place}: {}", shown.collect::<Vec<_>>().join(", ")));
        }
    }
    Ok(failures)
}

/// Lists the operands in the order that `holds` expects: the names, then the aggregates.
fn operands(gate: &Gate, require: &Formula, dataset: &Dataset) -> Result<Vec<Operand>> {
    let table = gate.table.as_ref().map(|table| table.as_str());
    dataset.rules.methodology.table_name(gate.table.as_ref())?;
    let is_sealed = dataset.rules.methodology.gates.contains(gate);
    let metric_of = if is_sealed { Dataset::sealed_metric_of } else { Dataset::metric_of };
    let mut operands = Vec::new();
    for field in &require.fields {
        let (name, part) = split_part(&field.name);
        let part = part.as_deref().map_or(Ok(Part::Value), Part::named)?;
        let metric = metric_of(dataset, &Formula::unnamed(&Formula::quote_name(&name))?, table)?;
        operands.push(Operand { text: field.name.clone(), metric, part });
    }
    for call in &require.aggregates {
        let formula = require.aggregate_alone(call);
        let metric = metric_of(dataset, &formula, table)?;
        operands.push(Operand { text: formula.text().to_owned(), metric, part: Part::Value });
    }
    for operand in &mut operands {
        if !operand.part.is_of_spread() {
            operand.metric = operand.metric.without_interval();
        }
    }
    Ok(operands)
}

fn split_part(name: &str) -> (String, Option<String>) {
    match &FieldPath::parse(name).0[..] {
        [Step::Key(metric), Step::Key(part)] => (metric.clone(), Some(part.clone())),
        _ => (name.to_owned(), None),
    }
}

/// An undefined operand fails the gate, even where the rest of the condition would decide it.
fn holds(require: &Formula, values: &[Result<f64, String>]) -> Result<bool> {
    let Ok(numbers) = values.iter().cloned().collect::<Result<Vec<f64>, String>>() else {
        return Ok(false);
    };
    let (fields, aggregates) = numbers.split_at(require.fields.len());
    let truth = require.root.truth(&Operands { fields, aggregates }).map_err(|wrong| {
        let part = require.text_at(&wrong.span);
        let message = format!("`{part}` is {}, where {} is needed", wrong.value, wrong.needed);
        Problem::new(Code::BadExpression, message).help("write a comparison, such as `count >= 30`")
    })?;
    Ok(truth == Some(true))
}
