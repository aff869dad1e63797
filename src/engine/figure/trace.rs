//! How a figure's rows were arrived at, for `explain` and the figure's page.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::preparation::codes;
use super::sample::{Codes, Sample};
use super::{Dataset, Measure, Metric, Preparation};
use crate::engine::diagnostic::Result;
use crate::engine::methodology::{Missing, TableRule};
use crate::engine::number::grouped;
use crate::engine::stats::Estimate;
use crate::engine::table::{Criterion, Rows};

#[derive(Debug, Clone, Serialize)]
pub struct Trace {
    /// What these rows are to the figure, such as `subject`, if it has several sets.
    pub name: Option<String>,
    /// The metric's expression.
    pub formula: String,
    /// The metrics that the expression names, each with its own.
    pub metrics: IndexMap<String, String>,
    /// The metric's value on these rows, and the same for readers, as in `28.8% (23 of 80)`.
    pub value: Option<f64>,
    pub result: String,
    pub table: String,
    /// The runs that have any of its rows, used or left out.
    pub runs: Vec<String>,
    /// How the table is made from the runs' files, after the tables that it is built from.
    pub tables: Vec<Preparation>,
    /// The derived columns that the figure rests on, each with its expression, inputs first.
    pub definitions: IndexMap<String, String>,
    /// The steps lead from the rows read to the rows used.
    pub funnel: Vec<Stage>,
    /// What the figure is the plain mean of, if its metric has `per` or `strata`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub averaged: Vec<Averaged>,
    /// The columns of `rows`.
    pub columns: Vec<String>,
    /// The first of the rows used.
    pub rows: Vec<TracedRow>,
    /// The files that hold any row used.
    pub files: Vec<TracedFile>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Stage {
    /// A phrase, with expressions in backticks.
    pub step: String,
    /// The rows that are left after it.
    pub rows: usize,
}

/// One group or stratum.
#[derive(Debug, Clone, Serialize)]
pub struct Averaged {
    /// Its keys, as in `seed = 1`.
    pub name: String,
    pub value: Option<f64>,
    /// The value as readers see it.
    pub text: String,
    pub n: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct TracedRow {
    pub run: String,
    pub file: String,
    pub line: u32,
    /// A missing value is empty text.
    pub values: Vec<String>,
}

impl TracedRow {
    /// `FILE:LINE`, after the run's name if the figure has several runs.
    pub fn place(&self, names_run: bool) -> String {
        let TracedRow { run, file, line, .. } = self;
        if names_run { format!("{run}/{file}:{line}") } else { format!("{file}:{line}") }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct TracedFile {
    pub run: String,
    pub file: String,
}

/// Words to follow a step that left rows undecided.
fn undecided_aside(rows: usize) -> String {
    if rows == 0 {
        return String::new();
    }
    format!(" ({} undecided: left out because a value is missing)", grouped(rows))
}

impl Dataset {
    /// Follows a measure from the rows read to the rows used, and lists at most `most_rows` of them.
    pub fn trace(&self, metric: &Metric, measure: &Measure, most_rows: usize) -> Result<Trace> {
        let table = self.table(&metric.table)?;
        let sample = metric.sample(&table.choose(&measure.choice)?, &mut Codes::default())?;
        let rule = self.rules.methodology.table(&metric.table)?;
        let criteria = measure.choice.criteria();
        let mut funnel = vec![Stage { step: self.first_step(rule), rows: table.len() }];
        funnel.extend(chosen(&sample, &criteria));

        let mut asked: Vec<&str> = criteria.iter().flat_map(|it| it.columns()).collect();
        asked.extend(metric.columns());
        let (counted, value, result);
        // The rows that a roll-up lost are those of its source, so they cannot be listed here.
        if let Some(reason) = measure.excluded_as.as_ref().filter(|_| !table.is_rollup) {
            let is_counted = |row: &u32| table.exclusion_of(*row) == Some(reason);
            counted = sample.rows.dropped.iter().copied().filter(is_counted).collect();
            (value, result) = (Some(Vec::len(&counted) as f64), grouped(counted.len()));
            let step = format!("excluded as {}", exclusion(rule, reason));
            funnel.push(Stage { step, rows: counted.len() });
            asked.extend(rule.exclude.get(reason).into_iter().flat_map(|it| it.names()));
        } else {
            funnel.extend(kept_and_used(metric, &sample, rule));
            let estimate = metric.without_interval().estimate(&sample);
            (value, result) = (estimate.value, metric.result_text(&estimate));
            counted = sample.observed.clone();
        }

        let mut columns = rule.column_order(asked)?;
        columns.retain(|name| table.column(name).is_ok());
        let traced = |&row: &u32| {
            let origin = table.origin(row);
            let values = columns.iter().filter_map(|name| {
                Some(table.column(name).ok()?.get(row as usize).to_text().into_owned())
            });
            TracedRow {
                run: origin.run.to_owned(),
                file: origin.file.to_owned(),
                line: origin.line,
                values: values.collect(),
            }
        };
        let mut files: Vec<_> =
            counted.iter().map(|&row| table.origin(row)).map(|it| (it.run, it.file)).collect();
        files.dedup();
        let file = |(run, file): (&str, &str)| TracedFile { run: run.into(), file: file.into() };
        let definition =
            |&name: &&str| Some((name.to_owned(), rule.columns.get(name)?.text().to_owned()));
        let runs = self.runs_with(&sample.rows);
        let mut tables = self.preparations(&metric.table, &columns);
        if let Some(own) = tables.last_mut() {
            own.steps.extend(self.replacements(&runs, &criteria));
        }
        Ok(Trace {
            name: None,
            formula: metric.term.formula.text().to_owned(),
            metrics: metric.named_metrics(),
            value,
            result,
            table: metric.table.clone(),
            runs,
            tables,
            definitions: columns.iter().filter_map(definition).collect(),
            funnel,
            averaged: metric.averaged_values(&sample),
            rows: counted.iter().take(most_rows).map(traced).collect(),
            files: IndexSet::<_>::from_iter(files).into_iter().map(file).collect(),
            columns: columns.into_iter().map(str::to_owned).collect(),
        })
    }

    fn first_step(&self, rule: &TableRule) -> String {
        let mut step = match &rule.from {
            Some(from) => format!("groups of `{}` by `{}`", from.value, rule.group_by.join(", ")),
            None => "read".to_owned(),
        };
        if self.runs.len() > 1 {
            step += &format!(" from {} runs", grouped(self.runs.len()));
        }
        if let Some(taken) = self.runs.iter().find_map(|run| run.taken.as_ref()) {
            step += &format!(", taking each {} from its newest run", codes(&taken.columns));
        }
        step
    }

    /// Where no run has any of the rows, it takes all of them to show that.
    fn runs_with(&self, rows: &Rows<'_>) -> Vec<String> {
        let lists = [&rows.used, &rows.dropped, &rows.undecided];
        let runs: IndexSet<&str> = lists.iter().flat_map(|it| rows.table.runs_of(it)).collect();
        if runs.is_empty() {
            return self.runs.iter().map(|run| run.name.clone()).collect();
        }
        runs.into_iter().map(str::to_owned).collect()
    }
}

/// How many of the undecided rows were lost to a `where`, and not to a `FILTER`.
fn undecided_by_where(sample: &Sample<'_>) -> usize {
    let is_by_where = |row: &&u32| sample.rows.undecided.binary_search(row).is_ok();
    sample.undecided.iter().filter(is_by_where).count()
}

fn chosen(sample: &Sample<'_>, criteria: &[&Criterion]) -> Option<Stage> {
    if criteria.is_empty() {
        return None;
    }
    let conditions: Vec<String> = criteria.iter().map(|it| format!("`{}`", it.text())).collect();
    let aside = undecided_aside(undecided_by_where(sample));
    Some(Stage {
        step: format!("where {}{aside}", conditions.join(" and ")),
        rows: sample.rows.used.len() + sample.rows.dropped.len(),
    })
}

/// An exclusion's name, and its condition if it has one.
fn exclusion(rule: &TableRule, reason: &str) -> String {
    match rule.exclude.get(reason) {
        Some(condition) => format!("{reason} (`{}`)", condition.text()),
        None => reason.to_owned(),
    }
}

/// A stage for each exclusion that took any of the chosen rows, and then the rows used.
fn kept_and_used(metric: &Metric, sample: &Sample<'_>, rule: &TableRule) -> Vec<Stage> {
    let rows = &sample.rows;
    let mut exclusions: IndexMap<&str, usize> = IndexMap::new();
    for reason in rows.dropped.iter().filter_map(|&row| rows.table.exclusion_of(row)) {
        *exclusions.entry(reason).or_default() += 1;
    }
    exclusions.sort_by_cached_key(|reason, _| rule.exclude.get_index_of(*reason));
    let (mut stages, mut left) = (Vec::new(), rows.used.len() + rows.dropped.len());
    for (reason, count) in exclusions {
        left -= count;
        let step = format!("not excluded as {}", exclusion(rule, reason));
        stages.push(Stage { step, rows: left });
    }
    let is_zeroed = metric.term.all().iter().any(|term| term.missing == Missing::Zero);
    let step = match (sample.observed.len() < left, sample.missing > 0) {
        (_, true) if is_zeroed => "used, with a missing input counted as zero",
        (true, true) => "used: in the metric's denominator, with no input missing",
        (true, false) => "used: in the metric's denominator",
        (false, _) => "used",
    };
    let aside = undecided_aside(sample.undecided.len() - undecided_by_where(sample));
    stages.push(Stage { step: format!("{step}{aside}"), rows: sample.observed.len() });
    stages
}

impl Metric {
    fn result_text(&self, estimate: &Estimate) -> String {
        let value = estimate.value.map_or("undefined".to_owned(), |it| self.style.print(it));
        match estimate.k.filter(|_| self.kind == super::Kind::Rate) {
            Some(k) => format!("{value} ({} of {})", grouped(k), grouped(estimate.n)),
            None => format!("{value} (n = {})", grouped(estimate.n)),
        }
    }

    /// Each metric that it names, however deeply, as a phrase with its expression.
    fn named_metrics(&self) -> IndexMap<String, String> {
        let mut metrics = IndexMap::new();
        for term in self.term.all() {
            let named = term.formula.names().zip(&term.named);
            for (name, inner) in named.filter(|(name, _)| *name != "count") {
                let mut phrase = format!("`{}`", inner.formula.text());
                if let Some(condition) = inner.conditions.get(term.conditions.len()) {
                    phrase += &format!(" where `{}`", condition.text());
                }
                metrics.insert(name.to_owned(), phrase);
            }
        }
        metrics
    }
}
