//! How a figure's rows were arrived at, for `explain` and the figure's page.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::sample::Codes;
use super::{Dataset, Metric, Selection};
use crate::engine::diagnostic::Result;
use crate::engine::expr::Formula;
use crate::engine::number::grouped;

#[derive(Debug, Clone, Serialize)]
pub struct Trace {
    pub table: String,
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
    /// The derivation of a metric on a selection, with at most `most_rows` of its rows.
    pub fn trace(&self, metric: &Metric, selection: &Selection, most_rows: usize) -> Result<Trace> {
        let selected = self.rows(Some(&metric.table), selection)?;
        let table = selected.table;
        let sample = metric.sample(&selected, &mut Codes::default())?;
        let rule = self.rules.methodology.table(&metric.table)?;

        let start = rule.from.as_ref().map_or_else(
            || "read".to_owned(),
            |from| format!("groups of `{}` by `{}`", from.value, rule.group_by.join(", ")),
        );
        let mut funnel = vec![Stage { step: start, rows: table.len() }];
        let mut left = sample.rows.used.len() + sample.rows.dropped.len();
        let filters = selection
            .filters
            .iter()
            .map(|(column, values)| format!("`{column} = {}`", values.join(" or ")));
        let conditions: Vec<&Formula> =
            selection.conditions.iter().chain(&metric.condition).collect();
        let narrowing: Vec<String> = filters
            .chain(conditions.iter().map(|condition| format!("`{}`", condition.text())))
            .collect();
        let is_by_where = |row: &&u32| sample.rows.undecided.binary_search(row).is_ok();
        let by_where = sample.undecided.iter().filter(is_by_where).count();
        if !narrowing.is_empty() {
            let step = format!("where {}{}", narrowing.join(" and "), undecided_aside(by_where));
            funnel.push(Stage { step, rows: left });
        }
        let mut exclusions: IndexMap<&str, usize> = IndexMap::new();
        for reason in sample.rows.dropped.iter().filter_map(|&row| table.exclusion_of(row)) {
            *exclusions.entry(reason).or_default() += 1;
        }
        exclusions.sort_by_cached_key(|reason, _| rule.exclude.get_index_of(*reason));
        for (reason, count) in exclusions {
            left -= count;
            let condition =
                rule.exclude.get(reason).map(|condition| format!(" (`{}`)", condition.text()));
            funnel.push(Stage {
                step: format!("not excluded as {reason}{}", condition.unwrap_or_default()),
                rows: left,
            });
        }
        let step = match (sample.observed.len() < left, sample.missing > 0) {
            (true, true) => "used: in the metric's denominator, with no input missing",
            (true, false) => "used: in the metric's denominator",
            (false, _) => "used",
        };
        let step = format!("{step}{}", undecided_aside(sample.undecided.len() - by_where));
        funnel.push(Stage { step, rows: sample.observed.len() });

        let asked = selection
            .filters
            .keys()
            .map(String::as_str)
            .chain(conditions.iter().flat_map(|condition| condition.names()));
        let mut columns = rule.column_order(asked.chain(metric.columns()))?;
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
        let mut files: Vec<_> = sample
            .observed
            .iter()
            .map(|&row| table.origin(row))
            .map(|origin| (origin.run, origin.file))
            .collect();
        files.dedup();
        Ok(Trace {
            table: metric.table.clone(),
            definitions: columns
                .iter()
                .filter_map(|&name| {
                    Some((name.to_owned(), rule.columns.get(name)?.text().to_owned()))
                })
                .collect(),
            funnel,
            averaged: metric.averaged_values(&sample),
            rows: sample.observed.iter().take(most_rows).map(traced).collect(),
            columns: columns.into_iter().map(str::to_owned).collect(),
            files: files
                .into_iter()
                .collect::<IndexSet<_>>()
                .into_iter()
                .map(|(run, file)| TracedFile { run: run.to_owned(), file: file.to_owned() })
                .collect(),
        })
    }
}
