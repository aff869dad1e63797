//! `explain --sql`: a DuckDB query that works out a figure's value and n from the published files,
//! so that a reader need not trust recount.
//!
//! DuckDB is never left to guess a type. Each cell is read as VARCHAR or JSON, and a few macros
//! spell out how recount turns it into a number, a boolean or a key.

mod aggregate;
mod csv;
mod expression;
mod files;
mod function;
mod json;
mod relation;
mod script;
mod table;
mod typed;

use indexmap::{IndexMap, IndexSet};

use crate::engine::archive::Run;
use crate::engine::diagnostic::Result;
use crate::engine::expr::Formula;
use crate::engine::figure::{Dataset, Figure, Kind, Metric, Selection, Term};
use crate::engine::stats::Contrast;
use crate::engine::table::Taken;
use crate::engine::value::text_key;
use aggregate::{Input, Inputs};
use expression::Translator;
use relation::Relation;
use script::{Script, all_of, quoted, select};
use table::RunTables;
use typed::{Sql, Type};

pub use script::cannot_say;

/// The rows behind a figure, or behind one side of a comparison.
pub struct ArmRows<'a> {
    /// The runs that the dataset pools.
    pub runs: Vec<&'a Run>,
    pub dataset: &'a Dataset,
    pub metric: &'a Metric,
    pub selection: &'a Selection,
}

/// The script for a figure, given its one arm, or its subject and baseline.
pub fn query(address: &str, figure: &Figure, arms: &[ArmRows]) -> Result<String> {
    let mut script = Script::default();
    let names: &[&str] = if arms.len() == 1 { &["figure"] } else { &["subject", "baseline"] };
    let observed = arms.iter().zip(names).map(|(arm, name)| arm.observe(&mut script, name));
    let observed = observed.collect::<Result<Vec<_>>>()?;
    let mut heading = vec![
        format!("{address}: {}", arms[0].metric.in_words()),
        "For DuckDB 2, run in the project's folder.".to_owned(),
    ];
    let value = figure.value.map_or("NULL".to_owned(), |value| value.to_string());
    heading.push(format!("recount gets value = {value} and n = {}.", figure.n));
    let Some(values) = observed.iter().map(ArmInputs::values).collect::<Option<Vec<_>>>() else {
        let note = "SQL has no short form of this metric, so the query gives its inputs instead.";
        heading.push(note.to_owned());
        let selects: Vec<_> =
            observed.iter().map(|arm| arm.select_inputs(arms.len() > 1)).collect();
        return Ok(script.finish(&heading, &selects.join("\nUNION ALL BY NAME\n")));
    };
    let selects =
        observed.iter().zip(values).map(|(arm, values)| arm.select_value(&mut script, &values));
    let result = match (&selects.collect::<Result<Vec<_>>>()?[..], figure.kind) {
        ([subject, baseline], Kind::Comparison(contrast)) => {
            let a = script.step("subject", subject.clone());
            let b = script.step("baseline", baseline.clone());
            let value = match contrast {
                Contrast::Difference => "a.value - b.value",
                Contrast::Ratio => "a.value / b.value",
                Contrast::Change => "a.value / b.value - 1",
            };
            format!("SELECT finite({value}) AS value, a.n + b.n AS n\nFROM {a} AS a, {b} AS b")
        }
        (only, _) => only.concat(),
    };
    Ok(script.finish(&heading, &result))
}

/// An arm's aggregates, with the step that holds their inputs.
struct ArmInputs<'a> {
    name: &'a str,
    metric: &'a Metric,
    step: String,
    inputs: Vec<Input>,
    /// The columns that hold the keys of the metric's `per`, and then of its `strata`.
    keys: Vec<String>,
}

impl ArmRows<'_> {
    fn observe<'a>(&'a self, script: &mut Script, name: &'a str) -> Result<ArmInputs<'a>> {
        let conditions: Vec<&Formula> =
            self.selection.conditions.iter().chain(&self.metric.condition).collect();
        let mut rows = self.rows(script)?;
        let mut tests = Vec::new();
        for (column, values) in &self.selection.filters {
            let keys: Vec<String> = values.iter().map(|value| quoted(text_key(value))).collect();
            let key = rows.column(column)?.key();
            tests.push(format!("coalesce({key}, '') IN ({})", keys.join(", ")));
        }
        for condition in conditions {
            tests.push(rows.condition(script, condition)?);
        }
        if !tests.is_empty() {
            rows.narrow(script, &format!("{name}_rows"), &format!("WHERE {}", all_of(&tests)));
        }
        let (mut observer, mut inputs) = (Inputs::new(rows, ""), Vec::new());
        let term = &self.metric.term;
        for Term { formula, conditions, missing, .. } in term.all() {
            inputs.extend(observer.observe(script, formula, conditions, *missing)?);
        }
        let keys = observer.keys(&Vec::from_iter(self.metric.averaging.columns().cloned()))?;
        let step = observer.finish(script, &format!("{name}_inputs"));
        Ok(ArmInputs { name, metric: self.metric, step, inputs, keys })
    }

    /// The metric's table, pooled over the runs.
    fn rows(&self, script: &mut Script) -> Result<Relation> {
        // Units matter only to intervals.
        let mut metric = self.metric.clone();
        metric.unit.clear();
        let mut wanted = metric.columns();
        wanted.extend(self.selection.conditions.iter().flat_map(Formula::names));
        wanted.extend(self.selection.filters.keys().map(String::as_str));
        let taken = self.dataset.runs.iter().filter_map(|run| run.taken.as_ref());
        wanted.extend(taken.flat_map(|taken| &taken.columns).map(String::as_str));
        let wanted = Vec::from_iter(IndexSet::<&str>::from_iter(wanted));
        if self.runs.len() > 1 && self.dataset.rules.methodology.spans_runs(&self.metric.table) {
            return Err(cannot_say("its table is a roll-up across runs"));
        }
        let mut parts = Vec::new();
        for (run, facts) in self.runs.iter().zip(&self.dataset.runs) {
            let tables = RunTables {
                run,
                methodology: &self.dataset.rules.methodology,
                limits: &self.dataset.limits,
            };
            let mut rows = tables.build(script, &self.metric.table, &wanted)?;
            if let Some(taken) = facts.taken.as_ref().filter(|taken| !taken.replaced.is_empty()) {
                keep_newest(script, &mut rows, taken)?;
            }
            if self.runs.len() == 1 {
                return Ok(rows);
            }
            let values =
                wanted.iter().map(|name| Ok(((*name).to_owned(), rows.column(name)?.clone())));
            let values = values.collect::<Result<IndexMap<_, _>>>()?;
            parts.push((values, format!("FROM {}", rows.step)));
        }
        Ok(Relation::union(script, "pooled", &parts))
    }
}

/// Keeps the groups that no newer run of the series has.
fn keep_newest(script: &mut Script, rows: &mut Relation, taken: &Taken) -> Result<()> {
    let keys =
        taken.columns.iter().map(|it| Ok(format!("coalesce({}, '')", rows.column(it)?.key())));
    let keys = keys.collect::<Result<Vec<_>>>()?.join(", ");
    let list = |group: &Vec<String>| Vec::from_iter(group.iter().map(|key| quoted(key))).join(", ");
    let groups = Vec::from_iter(taken.newest.iter().map(|group| format!("[{}]", list(group))));
    rows.narrow(script, "newest", &format!("WHERE [{keys}] IN ({})", groups.join(", ")));
    Ok(())
}

impl ArmInputs<'_> {
    fn values(&self) -> Option<Vec<Sql>> {
        self.inputs.iter().map(|input| Some(Type::Number.of(input.value()?))).collect()
    }

    fn is_used(&self) -> String {
        let tests: IndexSet<String> = self.inputs.iter().map(Input::is_used).collect();
        Vec::from_iter(tests).join(" OR ")
    }

    fn select_value(&self, script: &mut Script, values: &[Sql]) -> Result<String> {
        let value = arithmetic(script, &self.metric.term, &mut &values[..])?.text;
        let n = if self.metric.counts_trials() {
            self.inputs[0].trials()
        } else {
            format!("count(*) FILTER ({})", self.is_used())
        };
        let items = [format!("{value} AS value"), format!("{n} AS n")];
        if self.keys.is_empty() {
            return Ok(select(items, &format!("FROM {}", self.step)));
        }
        Ok(self.select_mean_of_groups(script, items))
    }

    /// The value in each stratum of each group, then the mean of each group's, then their mean.
    fn select_mean_of_groups(&self, script: &mut Script, of_rows: [String; 2]) -> String {
        let mut from = format!("FROM {}\nGROUP BY {}", self.step, self.keys.join(", "));
        if !self.metric.only_counts() {
            let tests = self.inputs.iter().map(|input| format!("({})", input.is_missing));
            let is_missing = tests.collect::<Vec<_>>().join(" OR ");
            from += &format!("\nHAVING bool_or({}) OR NOT bool_and({is_missing})", self.is_used());
        }
        let items = self.keys.iter().cloned().chain(of_rows);
        let mut step = script.step(&format!("{}_parts", self.name), select(items, &from));
        let mean = [
            "finite(if(count(value) = count(*), fsum(value) / count(*), NULL)) AS value",
            "coalesce(sum(n), 0)::BIGINT AS n",
        ]
        .map(str::to_owned);
        let per = &self.keys[..self.metric.averaging.per.len()];
        if !per.is_empty() && per.len() < self.keys.len() {
            let groups = select(mean.clone(), &format!("FROM {step}\nGROUP BY {}", per.join(", ")));
            step = script.step(&format!("{}_groups", self.name), groups);
        }
        select(mean, &format!("FROM {step}"))
    }

    /// Selects the inputs of each row used. An input is NULL in a row that its own aggregate skips.
    fn select_inputs(&self, names_arm: bool) -> String {
        let mut items = Vec::new();
        if names_arm {
            items.push(format!("'{}' AS arm", self.name));
        }
        items.extend(self.keys.iter().cloned());
        for input in &self.inputs {
            items.extend(input.columns.iter().map(|column| match self.inputs.len() {
                1 => column.clone(),
                _ => format!("if({}, {column}, NULL) AS {column}", input.is_used()),
            }));
        }
        select(items, &format!("FROM {}\nWHERE {}", self.step, self.is_used()))
    }
}

/// A term's value. It takes its aggregates, then those of the metrics it names, from `rest`.
fn arithmetic(script: &mut Script, term: &Term, rest: &mut &[Sql]) -> Result<Sql> {
    let aggregates;
    (aggregates, *rest) = rest.split_at(term.formula.aggregates.len());
    let named = term.named.iter().map(|inner| arithmetic(script, inner, rest));
    let fields = &named.collect::<Result<Vec<_>>>()?;
    let mut translator = Translator { script, fields, aggregates };
    Ok(Type::Number.of(translator.as_type(&term.formula.root, Type::Number)?))
}
