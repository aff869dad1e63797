//! `explain --sql`: a DuckDB query that works out a figure's value and n from the published files,
//! so that a reader need not trust recount.
//!
//! DuckDB is never left to guess a type. Each cell is read as VARCHAR or JSON, and a few macros
//! spell out how recount turns it into a number, a boolean or a key.

mod aggregate;
mod arm;
mod csv;
mod expression;
mod files;
mod function;
mod json;
mod relation;
mod script;
mod table;
mod typed;

use indexmap::IndexSet;

use crate::engine::archive::Store;
use crate::engine::diagnostic::Result;
use crate::engine::figure::{Figure, Kind, Metric, Term};
use crate::engine::project::{MeasuredArm, in_words};
use crate::engine::stats::Contrast;
use aggregate::Input;
use arm::ArmRows;
use expression::Translator;
use script::{Script, cannot_say, quoted, select};
use typed::{Sql, Type};

/// The script for a figure, given its arms.
pub fn query(
    store: &Store,
    address: &str,
    figure: &Figure,
    arms: &[MeasuredArm],
) -> Result<String> {
    write(address, figure, arms, |arm| ArmRows { store, arm, is_trial: false })
}

/// Whether `query` would give a script. It reads no rows, and where only those could tell, says no.
pub fn has_query(store: &Store, figure: &Figure, arms: &[MeasuredArm]) -> bool {
    write("", figure, arms, |arm| ArmRows { store, arm, is_trial: true }).is_ok()
}

fn write<'a>(
    address: &str,
    figure: &Figure,
    arms: &'a [MeasuredArm<'a>],
    rows_of: impl Fn(&'a MeasuredArm<'a>) -> ArmRows<'a>,
) -> Result<String> {
    if arms.is_empty() {
        return Err(cannot_say("it rests on no rows"));
    }
    let mut script = Script::default();
    let observed = arms.iter().map(|arm| rows_of(arm).observe(&mut script));
    let observed = observed.collect::<Result<Vec<_>>>()?;
    let value = figure.value.map_or("NULL".to_owned(), |value| value.to_string());
    let mut heading = vec![
        format!("{address}: {}", in_words(figure, arms)),
        "For DuckDB 2, run in the project's folder or in a copy of its site.".to_owned(),
        format!("recount gets value = {value} and n = {}.", figure.n),
    ];
    let Some(values) = observed.iter().map(ArmInputs::values).collect::<Option<Vec<_>>>() else {
        let note = "SQL has no short form of this metric, so the query gives its inputs instead.";
        heading.push(note.to_owned());
        let selects: Vec<_> =
            observed.iter().map(|arm| arm.select_inputs(arms.len() > 1)).collect();
        return Ok(script.finish(&heading, &selects.join("\nUNION ALL BY NAME\n")));
    };
    let selects =
        observed.iter().zip(values).map(|(arm, values)| arm.select_value(&mut script, &values));
    let selects = selects.collect::<Result<Vec<_>>>()?;
    let is_direct = figure.basis.working.is_none() || arms[0].measure.excluded_as.is_some();
    let result = match (&selects[..], figure.kind) {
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
        ([only], _) if is_direct => only.clone(),
        _ => {
            let note = "It is worked out from other figures, so the query gives each of those.";
            heading.push(note.to_owned());
            let of_arm = |(arm, select): (&ArmInputs, String)| {
                let step = script.step(arm.name, select);
                format!("SELECT {} AS arm, value, n FROM {step}", quoted(arm.name))
            };
            Vec::from_iter(observed.iter().zip(selects).map(of_arm)).join("\nUNION ALL\n")
        }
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
    /// Where the figure counts the rows that an exclusion takes, this is true of those rows.
    excluded: Option<String>,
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
        if let Some(excluded) = &self.excluded {
            let items = [format!("count(*) FILTER ({excluded}) AS value"), "count(*) AS n".into()];
            return Ok(select(items, &format!("FROM {}", self.step)));
        }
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
            items.push(format!("{} AS arm", quoted(self.name)));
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
