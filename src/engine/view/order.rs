//! The order of a view's rows: natural, then by `order`, then by `sort`.

use std::cmp::Ordering;

use indexmap::IndexSet;

use super::builder::{Line, ViewBuilder};
use super::keys::{Label, Sort};
use super::kinds::AVERAGE;
use super::plot::{Lines, Plot};
use super::{Entry, Spec, ViewNote};
use crate::engine::diagnostic::{Code, Problem, Result, Severity, did_you_mean};
use crate::engine::expr::Formula;
use crate::engine::figure::Group;
use crate::engine::methodology::Better;
use crate::engine::stats::exact_sum;
use crate::engine::value::{Disorder, natural_order};

impl Spec {
    fn listed_keys(&self) -> IndexSet<String> {
        self.order.iter().flat_map(|order| order.iter().map(Label::key)).collect()
    }

    /// Column by column, puts the keys that `order` lists first and the rest in natural order.
    pub(super) fn arrange<T>(&self, items: &mut [T], keys: impl Fn(&T) -> &Group) {
        let listed = self.listed_keys();
        let rank = |key: &String| listed.get_index_of(key).unwrap_or(usize::MAX);
        items.sort_by(|a, b| {
            let mut orders = (keys(a).values().zip(keys(b).values()))
                .map(|(a, b)| rank(a).cmp(&rank(b)).then_with(|| natural_order(a, b)));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
    }

    /// Warns if the steps along a line seem to have another order than the one that they got.
    pub(super) fn doubtful_order(&self, plot: &Plot) -> Option<Problem> {
        let Plot::Lines(panels) = plot else { return None };
        let (listed, Lines { x_label: column, steps, .. }) = (self.listed_keys(), panels.first()?);
        let unlisted = steps.iter().filter(|step| !listed.contains(*step));
        let disorder =
            Disorder::among(column, unlisted.map(String::as_str).collect(), natural_order)?;
        let help = format!(
            "list the steps in the view's `order`, or use a column that the methodology makes \
             with `{}`",
            disorder.remedy(&Formula::quote_name(column))
        );
        let problem = self.kind.problem(Code::DoubtfulOrder, disorder.describe(column));
        Some(problem.with_severity(Severity::Warning).help(help))
    }

    /// A list may name values that these runs lack, but one that orders nothing is a mistake.
    pub(super) fn check_order(&self, entries: &[Entry]) -> Result<()> {
        let listed = self.listed_keys();
        let keys = || entries.iter().flat_map(|entry| entry.keys().values());
        match (&self.order, listed.first()) {
            (Some(order), Some(first)) if !keys().any(|key| listed.contains(key)) => {
                let help = did_you_mean(first, "values", keys().collect::<IndexSet<_>>());
                let message = "`order` lists no value that the view groups by";
                Err(order.problem(Code::BadConfig, message).help(help))
            }
            _ => Ok(()),
        }
    }
}

impl ViewBuilder<'_> {
    /// Applies `sort`. A line with several figures in the column goes by their mean, and one with
    /// none goes last. `asc` or `desc` alone sorts by `usual`.
    pub fn sort(&self, sort: &Option<Sort>, lines: &mut [Line], usual: &str) -> Result<()> {
        let Some(Sort(sort)) = sort else {
            return Ok(());
        };
        let (column, is_ascending) = self.sort_key(sort, usual)?;
        let entries = lines.iter().flat_map(|line| &line.entries);
        let columns: IndexSet<&str> = entries.map(|entry| entry.column.as_str()).collect();
        if !columns.contains(column) && !lines.is_empty() {
            let message = format!("the view has no column `{column}` to sort by");
            return Err(sort
                .problem(Code::BadConfig, message)
                .help(did_you_mean(column, "columns", columns)));
        }
        let sign = if is_ascending { 1.0 } else { -1.0 };
        let rank =
            |line: &Line| line.mean_of(column).map_or(f64::INFINITY, |mean| sign * mean + 0.0);
        lines.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        Ok(())
    }

    /// The column that `sort` names, and whether its least value comes first.
    pub fn sort_key<'s>(&self, sort: &'s str, usual: &'s str) -> Result<(&'s str, bool)> {
        Ok(match sort.trim().rsplit_once(' ').unwrap_or((usual, sort.trim())) {
            (column, way) if way.eq_ignore_ascii_case("asc") => (column.trim(), true),
            (column, way) if way.eq_ignore_ascii_case("desc") => (column.trim(), false),
            _ => {
                let metric = sort.trim().strip_prefix("average_").unwrap_or(usual);
                let mut rule = self.dataset.rules.metric(sort.trim())?;
                if rule.is_none() && sort.trim().starts_with(AVERAGE) && self.spec.has_average() {
                    rule = self.dataset.rules.metric(metric)?;
                }
                (sort.trim(), rule.and_then(|rule| rule.better) == Some(Better::Lower))
            }
        })
    }

    /// Keeps the first of the sorted lines, and any that are level with the last of those.
    pub fn keep_top(&mut self, lines: &mut Vec<Line>, top: usize, column: &str) {
        let value = |line: &Line| line.mean_of(column).map(levelled);
        let Some(last) = lines.get(top - 1).map(value) else { return };
        let level = lines[top..].iter().take_while(|it| last.is_some() && value(it) == last);
        let (shown, all) = (top + level.count(), lines.len());
        if shown < all {
            lines.truncate(shown);
            self.notes.push(ViewNote::Top { shown, all });
        }
    }
}

/// The value to twelve digits, so that rounding cannot part two that are equal, as it parts
/// (0.1 + 0.2) / 2 from 0.15.
pub fn levelled(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}

impl Line {
    fn mean_of(&self, column: &str) -> Option<f64> {
        let entries = self.entries.iter().filter(|entry| entry.column == column);
        let values: Vec<f64> = entries.filter_map(|entry| entry.figure.value).collect();
        (!values.is_empty()).then(|| exact_sum(values.iter().copied()) / values.len() as f64)
    }
}
