//! `across` and `average`: a metric set out in a column for each value of another column.

use std::collections::HashMap;

use super::board::{Column, column, ranked};
use crate::engine::diagnostic::Result;
use crate::engine::figure::{Basis, Figure, Group, Kind, Metric, key_label};
use crate::engine::stats::{Estimate, Undefined, exact_sum};
use crate::engine::table::Rows;
use crate::engine::view::builder::ViewBuilder;
use crate::engine::view::order::levelled;
use crate::engine::view::wording::heading;
use crate::engine::view::{Entry, ViewNote};

/// The name of the average in an address. With several metrics, each has `average_METRIC`.
pub const AVERAGE: &str = "average";

pub struct Across<'a> {
    pub column: &'a String,
    /// The metric as the view names it.
    pub name: &'a str,
    pub metric: &'a Metric,
    /// Whether the view has no other metric.
    pub is_alone: bool,
    pub is_ascending: Option<bool>,
}

impl Across<'_> {
    pub fn columns<'r>(
        &self,
        view: &mut ViewBuilder<'r>,
        all: &Rows<'r>,
        groups: &[(Group, Rows<'r>)],
    ) -> Result<Vec<Column>> {
        let across = std::slice::from_ref(self.column);
        let values = view.groups(all, across)?;
        view.check_size(values.len() * groups.len())?;
        let mut cells: Vec<HashMap<Vec<String>, Rows<'r>>> = Vec::new();
        for (_, rows) in groups {
            cells.push(rows.split(across)?.into_iter().collect());
        }
        let mut columns = Vec::new();
        for (key, _) in values {
            let value = Vec::from_iter(key.values().cloned());
            let cell = |((keys, _), own): (&(Group, _), &mut HashMap<_, _>)| {
                let rows = own.remove(&value).unwrap_or_else(|| all.table.none());
                (keys.clone().into_iter().chain(key.clone()).collect(), rows)
            };
            let groups: Vec<(Group, Rows<'r>)> = groups.iter().zip(&mut cells).map(cell).collect();
            let figures = groups.iter().map(|(_, rows)| self.metric.figure(rows));
            let figures = figures.collect::<Result<_>>()?;
            let entries = ranked(view, self.name, figures, &groups, self.is_ascending);
            let column = column(view, self.name, self.metric, None, &groups, entries)?;
            columns.push(Column { heading: self.heading(key_label(&value[0])), ..column });
        }
        Ok(columns)
    }

    /// The columns are fixed strata, which gives their mean an interval and, under `per`, a spread.
    pub fn average(
        &self,
        view: &mut ViewBuilder<'_>,
        columns: &[Column],
        groups: &[(Group, Rows<'_>)],
    ) -> Result<Column> {
        let mut metric = self.metric.clone();
        let may_stratify = metric.kind != Kind::Count
            && metric.averaging.strata.is_empty()
            && !metric.averaging.per.contains(self.column);
        if may_stratify {
            metric.averaging.strata.push(self.column.clone());
            metric.kind = Kind::Number;
        }
        let mut figures = Vec::new();
        for (at, (_, rows)) in groups.iter().enumerate() {
            let cells = Vec::from_iter(columns.iter().map(|column| &column.entries[at]));
            let mut mean = mean_of(&cells, metric.figure(rows)?, may_stratify);
            let name = |cell: &Entry| {
                format!("{} = {}", self.column, key_label(&cell.keys()[self.column]))
            };
            let inputs = cells.iter().map(|cell| (name(cell), &cell.figure.basis));
            let working = format!("the plain mean over the values of `{}`", self.column);
            mean.basis = Basis::of_inputs(working, inputs);
            mean.label = format!("{} averaged over {}", mean.label, self.column);
            figures.push(mean);
        }
        let name =
            if self.is_alone { AVERAGE.to_owned() } else { format!("{AVERAGE}_{}", self.name) };
        let entries = ranked(view, &name, figures, groups, self.is_ascending);
        let note = ViewNote::Average { across: self.column.clone() };
        view.notes.extend(Some(note).filter(|note| !view.notes.contains(note)));
        let column = column(view, &name, &metric, None, groups, entries)?;
        Ok(Column { heading: self.heading("Average"), ..column })
    }

    fn heading(&self, value: &str) -> String {
        if self.is_alone { value.to_owned() } else { format!("{value} / {}", heading(self.metric)) }
    }
}

/// A group that lacks a column has no average, since it could not be set against the others'.
fn mean_of(cells: &[&Entry], mut whole: Figure, is_stratified: bool) -> Figure {
    whole.metric = AVERAGE.to_owned();
    whole.kind = Kind::Number;
    let values: Option<Vec<f64>> = cells.iter().map(|cell| cell.figure.value).collect();
    let Some(values) = values else {
        let estimate = Estimate::of(Err(Undefined::NoRows), 0, 0);
        return Figure { estimate, metric: whole.metric, label: whole.label, ..Figure::default() };
    };
    let mean = exact_sum(values.iter().copied()) / values.len() as f64;
    // Where the columns have different seeds, the mean over seeds is another number.
    let is_same = is_stratified && whole.value.map(levelled) == Some(levelled(mean));
    if !is_same {
        whole.estimate = Estimate::of(Ok(mean), whole.n, whole.units);
        whole.style.decimals = whole.style.decimals.filter(|&decimals| decimals > 0);
    }
    if !is_same || !whole.nature.is_over_sampled_groups {
        whole.dispersion = None;
    }
    whole
}
