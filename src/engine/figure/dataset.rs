//! The rows of one or more runs under one set of rules, and the plan for reading them.

use std::sync::Arc;

use super::Metric;
use crate::engine::diagnostic::{Code, Located, OneOrMany, Problem, Result};
use crate::engine::expr::Formula;
use crate::engine::methodology::{DEFAULT_TABLE, Rules};
use crate::engine::table::{
    self, Filters, Limits, RowFiles, Rows, RunFacts, Table, Tables, Wanted,
};

/// The `run` key of a view or a named figure: names or globs, each perhaps with `@VERSION`.
pub type RunChoice = Located<OneOrMany>;

/// Fields that usually identify a question. If one repeats and no unit is set, a note says so.
pub(super) const ID_LIKE: [&str; 18] = [
    "qid",
    "question_id",
    "task_id",
    "item_id",
    "sample_id",
    "example_id",
    "doc_id",
    "problem_id",
    "prompt_id",
    "instance_id",
    "case_id",
    "scenario_id",
    "query_id",
    "id",
    "item",
    "question",
    "task",
    "scenario",
];

/// What one use will ask of a dataset, declared before any row is read.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Needs {
    /// The table that `count` and unnamed metrics read; the default table if absent.
    pub table: Option<String>,
    /// Metrics, by name or as expressions.
    pub metrics: Vec<Located<String>>,
    /// Expressions on rows or aggregates of them, in `table` and in each metric's table.
    pub formulas: Vec<Formula>,
    /// The columns that it groups or filters by, in `table` and in each metric's table.
    pub columns: Vec<String>,
}

impl Needs {
    /// Also asks for the rows that meet these conditions.
    pub fn with_conditions<'a>(
        mut self,
        conditions: impl IntoIterator<Item = &'a Formula>,
    ) -> Needs {
        for condition in conditions {
            self.columns.extend(condition.names().map(str::to_owned));
            self.formulas.push(condition.clone());
        }
        self
    }
}

/// Which of a table's rows a figure is about.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub filters: Filters,
    pub conditions: Vec<Formula>,
}

#[derive(Debug)]
pub struct Dataset {
    pub rules: Arc<Rules>,
    pub runs: Vec<RunFacts>,
    pub limits: Limits,
    /// The columns within whose values comparisons are tried again, where they were loaded.
    pub groupings: Vec<String>,
    /// If its runs are scored under several versions, the rows under each, with the newest last.
    pub versions: Vec<Dataset>,
    /// The name of its version, if it is one of those.
    pub(super) version: Option<String>,
    pub(super) wanted: Wanted,
    pub(super) tables: Tables,
    pub(super) default_unit: Vec<String>,
    pub(super) suggests_units: bool,
}

impl Dataset {
    /// Reads what `needs` ask for. Faults in them are left for the use itself to report.
    /// With `suggests_units`, id-like fields are read too.
    pub fn load(
        rules: Arc<Rules>,
        needs: &[Needs],
        files: &dyn RowFiles,
        facts: RunFacts,
        limits: Limits,
        suggests_units: bool,
    ) -> Dataset {
        let default_unit = files.default_unit();
        let mut dataset = Dataset {
            rules,
            runs: vec![facts],
            limits,
            groupings: Vec::new(),
            versions: Vec::new(),
            version: None,
            wanted: Wanted::new(),
            tables: Tables::new(),
            default_unit,
            suggests_units,
        };
        let mut wanted = Wanted::new();
        needs.iter().for_each(|needs| dataset.plan(needs, &mut wanted));
        dataset.tables =
            table::load(&dataset.rules.methodology, &wanted, files, &dataset.runs[0], &limits);
        dataset.wanted = wanted;
        dataset
    }

    fn plan(&self, needs: &Needs, wanted: &mut Wanted) {
        let of_formulas = needs.formulas.iter().flat_map(|formula| {
            formula.names().chain(formula.aggregates.iter().flat_map(|call| call.columns()))
        });
        let shared: Vec<&str> =
            of_formulas.chain(needs.columns.iter().map(String::as_str)).collect();
        let mut want = |metric: Metric| {
            let hints = if metric.suggests_unit { &ID_LIKE[..] } else { &[] };
            let columns = metric.columns().into_iter().chain(shared.iter().chain(hints).copied());
            wanted.entry(metric.table.clone()).or_default().extend(columns.map(str::to_owned));
        };
        let table = needs.table.as_deref();
        needs
            .metrics
            .iter()
            .filter_map(|metric| self.metric(metric, table).ok())
            .for_each(&mut want);
        if table.is_some()
            || needs.metrics.is_empty()
            || needs.formulas.iter().any(|formula| !formula.aggregates.is_empty())
        {
            // Counting needs the table's unit, which is all that any unnamed metric adds.
            for is_sealed in [false, true] {
                let count =
                    Formula::unnamed("count").and_then(|it| self.compile(&it, table, is_sealed));
                count.into_iter().for_each(&mut want);
            }
        }
    }

    pub fn table(&self, name: &str) -> Result<&Table> {
        self.rules.methodology.table(name)?;
        match self.tables.get(name) {
            Some(table) => table.as_deref().map_err(Problem::clone),
            None => Err(Problem::cannot_run(format!(
                "the table `{name}` was not planned for; this is a fault in recount"
            ))),
        }
    }

    /// A metric by name or, failing that, as an expression. `table` is for `count` and expressions.
    pub fn metric(&self, written: &Located<String>, table: Option<&str>) -> Result<Metric> {
        if !self.versions.is_empty() {
            return self.metric_in_each_version(written, table);
        }
        self.metric_of(&Metric::formula(&self.rules, written)?, table)
    }

    pub fn metric_of(&self, formula: &Formula, table: Option<&str>) -> Result<Metric> {
        self.compile(formula, table, false)
    }

    /// As `metric_of`, for a formula that is sealed in the methodology.
    pub fn sealed_metric_of(&self, formula: &Formula, table: Option<&str>) -> Result<Metric> {
        self.compile(formula, table, true)
    }

    fn compile(&self, formula: &Formula, table: Option<&str>, is_sealed: bool) -> Result<Metric> {
        let mut metric =
            Metric::compile(&self.rules, formula, table, &self.default_unit, is_sealed)?;
        metric.suggests_unit &= self.suggests_units;
        metric.groupings.clone_from(&self.groupings);
        metric.version.clone_from(&self.version);
        Ok(metric)
    }

    /// The selected rows of a table; the default table if none is named.
    pub fn rows(&self, table: Option<&str>, selection: &Selection) -> Result<Rows<'_>> {
        let selected = self.table(table.unwrap_or(DEFAULT_TABLE))?.select(&selection.filters)?;
        selection.conditions.iter().try_fold(selected, |rows, condition| rows.matching(condition))
    }

    /// The rows for a figure. Filters that select none are an error, except for `count`.
    pub fn rows_for(&self, metric: &Metric, selection: &Selection) -> Result<Rows<'_>> {
        let table = self.table(&metric.table)?;
        if let Some(unknown) = selection.filters.keys().find(|column| !table.has_column(column)) {
            table.column(unknown).map_err(|problem| problem.with_code(Code::BadAddress))?;
        }
        let rows = self.rows(Some(&metric.table), selection)?;
        if rows.is_nothing() && metric.name != "count" && !selection.filters.is_empty() {
            return Err(Problem::new(Code::BadAddress, "no row matches all of these filters")
                .help(nearest_combination(rows.table, &selection.filters)));
        }
        Ok(rows)
    }
}

/// Which values the last filter could have, given the others.
fn nearest_combination(table: &Table, filters: &Filters) -> String {
    let mut others = filters.clone();
    let choices = others.pop().and_then(|(column, _)| {
        let groups = table
            .select(&others)
            .ok()?
            .split(std::slice::from_ref(&column))
            .ok()
            .filter(|groups| !groups.is_empty())?;
        let values =
            crate::engine::diagnostic::listed(groups.into_iter().flat_map(|(keys, _)| keys));
        Some(format!("beside the other filters, `{column}` is one of {values}"))
    });
    choices.unwrap_or_else(|| {
        "each value occurs, but never together with the others; drop or change a filter".to_owned()
    })
}
