//! `table` and `bars`: metrics by group.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::across::{self, Across};
use super::board_table::Layout;
use super::remarks::{Remarks, remarks};
use super::standings;
use crate::engine::diagnostic::{Located, Result};
use crate::engine::figure::{self, Figure, Group, Metric};
use crate::engine::methodology::Better;
use crate::engine::table::Rows;
use crate::engine::view::builder::{Line, ViewBuilder};
use crate::engine::view::keys::{Names, Sort, Text, each_placed, refuse};
use crate::engine::view::notes::class_mix;
use crate::engine::view::plot::{self, Glyph, Plot, Row, Tone};
use crate::engine::view::spec::{Inputs, ViewKind};
use crate::engine::view::wording::{by_words, heading, joined};
use crate::engine::view::{Bolding, CellForm, Entry, Kind, Remark, View, ViewNote};

const TOTAL: &str = "All";

pub(super) struct Column {
    pub heading: String,
    pub is_count: bool,
    /// There is one for each line.
    pub entries: Vec<Entry>,
    pub total: Option<Entry>,
    pub remarks: Remarks,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct BoardKeys {
    /// Metrics, by name or as expressions.
    metrics: Names,
    /// The columns to group by.
    by: Option<Names>,
    /// Adds a row for all the groups pooled.
    total: Option<bool>,
    sort: Option<Sort>,
    /// Shows only this many groups, by `sort` or else by the first metric, and any that tie.
    top: Option<Located<usize>>,
    /// A column whose values each get a column of the table.
    across: Option<Text>,
    /// Adds a last column with the plain mean of the columns of `across`.
    average: Option<Located<bool>>,
    /// An example of a cell, such as "0.0 ± SD" or "0.0% (n = 80)".
    cell: Option<CellForm>,
    /// Which cells of each column are bold.
    bold: Option<Located<Bolding>>,
}

impl ViewKind for BoardKeys {
    fn inputs(&self) -> Inputs<'_> {
        let by = self.by.iter().flat_map(each_placed).chain(self.across.clone()).collect();
        let reserved: &[&str] = if self.has_average() { &[across::AVERAGE] } else { &[] };
        Inputs { metrics: each_placed(&self.metrics), by, reserved, ..Inputs::default() }
    }

    fn validate(&self) -> Result<()> {
        if self.metrics.is_empty() {
            return refuse(&self.metrics, "`metrics` is empty", "name a metric, such as `count`");
        }
        if let Some(top) = self.top.as_ref().filter(|top| top.value == 0) {
            return refuse(top, "`top` must be at least 1", "remove it to show every group");
        }
        if let (Some(average), None) = (&self.average, &self.across) {
            return refuse(average, "`average` needs `across`", "name the column to average over");
        }
        if let (Some(across), Some(true)) = (&self.across, self.total) {
            return refuse(across, "`across` cannot go with `total`", "remove one of them");
        }
        Ok(())
    }

    fn compute(&self, mut view: ViewBuilder<'_>) -> Result<View> {
        let (written, mut by) = (each_placed(&self.metrics), view.spec.group_columns());
        let metrics: Vec<Metric> =
            written.iter().map(|metric| view.metric(metric)).collect::<Result<_>>()?;
        if let Some(bold) = &self.bold
            && metrics.iter().all(|metric| metric.better.is_none())
        {
            let help = "give a metric `better = \"higher\"` or `\"lower\"`";
            refuse(bold, "nothing says which value is the best", help)?;
        }
        let title = joined(metrics.iter().map(heading)) + &by_words(&by);
        by.retain(|column| self.across.as_deref() != Some(column));
        let has_total = self.total == Some(true) && !by.is_empty();
        let rows: Vec<Rows> =
            metrics.iter().map(|metric| view.rows(metric)).collect::<Result<_>>()?;
        let groups = view.shared_groups(&rows, &by)?;
        let first = &written[0];
        let sort = self.sort.clone().or_else(|| self.top.as_ref().map(|_| Sort(first.clone())));
        let sorted_by = sort.as_ref().map(|Sort(sort)| view.sort_key(sort, first)).transpose()?;
        let mut columns = Vec::new();
        for (((name, metric), all), groups) in written.iter().zip(&metrics).zip(&rows).zip(&groups)
        {
            let of_sort = sorted_by.filter(|(column, _)| *column == name.value).map(|key| key.1);
            let is_ascending = metric.better.map(|better| better == Better::Lower).or(of_sort);
            let leading = if let Some(column) = &self.across {
                let is_alone = metrics.len() == 1;
                let spread = Across { column, name, metric, is_alone, is_ascending };
                let own = spread.columns(&mut view, all, groups)?;
                let average = self.has_average().then(|| spread.average(&mut view, &own, groups));
                columns.extend(own.into_iter().chain(average.transpose()?));
                columns.last().filter(|_| self.has_average())
            } else {
                let figures = groups.iter().map(|(_, rows)| metric.figure(rows));
                let figures = figures.collect::<Result<_>>()?;
                let entries = ranked(&mut view, name, figures, groups, is_ascending);
                let pooled = has_total.then_some(all);
                columns.push(column(&mut view, name, metric, pooled, groups, entries)?);
                columns.last()
            };
            if let Some(column) = leading.filter(|_| metric.better.is_some() && !by.is_empty()) {
                let at = if of_sort.is_some() { 0 } else { view.leads.len() };
                view.leads.splice(at..at, standings::lead(&column.entries, &column.remarks));
            }
        }
        let mut lines =
            Line::zip(&columns.iter().map(|column| column.entries.clone()).collect::<Vec<_>>());
        lines.iter_mut().for_each(|line| line.keys.retain(|column, _| by.contains(column)));
        view.sort(&sort, &mut lines, first)?;
        if let Some((top, (column, _))) = self.top.as_ref().zip(sorted_by) {
            view.keep_top(&mut lines, top.value, column);
        }
        let totals: Vec<Entry> = columns.iter().filter_map(|column| column.total.clone()).collect();
        if !totals.is_empty() {
            let labels = std::iter::once(TOTAL).chain(std::iter::repeat(" "));
            lines.push(Line {
                keys: by.iter().cloned().zip(labels.map(str::to_owned)).collect(),
                entries: totals,
            });
        }
        let (cell, bold) = (self.cell.as_ref(), self.bold.as_deref().copied());
        Layout { cell, bold, across: self.across.as_deref() }
            .tabulate(&mut view, &columns, &lines)?;
        let glyph = if *view.spec.kind == Kind::Bars { Glyph::Bar } else { Glyph::Dot };
        // Every other panel shows n already.
        let drawn = (columns.iter().enumerate()).filter(|(_, column)| {
            metrics.len() == 1 || column.entries.iter().all(|it| it.figure.metric != "count")
        });
        let panels = drawn.map(|(at, column)| panel(column, at, &lines, glyph));
        view.finish(title, Plot::Rows(panels.collect()))
    }
}

impl BoardKeys {
    fn has_average(&self) -> bool {
        self.average.as_deref() == Some(&true)
    }
}

impl<'a> ViewBuilder<'a> {
    /// The `by` groups of several sets of rows; a group that one set lacks is empty there.
    pub(super) fn shared_groups(
        &self,
        sets: &[Rows<'a>],
        by: &[String],
    ) -> Result<Vec<Vec<(Group, Rows<'a>)>>> {
        let mut all = indexmap::IndexMap::new();
        let mut found = Vec::new();
        for rows in sets {
            let groups = self.groups(rows, by)?;
            all.extend(groups.iter().map(|(keys, _)| (values(keys), keys.clone())));
            let by_keys = groups.into_iter().map(|(keys, rows)| (values(&keys), rows));
            found.push(by_keys.collect::<HashMap<_, _>>());
        }
        self.check_size(all.len())?;
        let mut all: Vec<Group> = all.into_values().collect();
        self.spec.arrange(&mut all, |keys| keys);
        let fill = |(mut own, set): (HashMap<Vec<String>, Rows<'a>>, &Rows<'a>)| {
            let group = |keys: &Group| {
                (keys.clone(), own.remove(&values(keys)).unwrap_or_else(|| set.empty_group(keys)))
            };
            all.iter().map(group).collect()
        };
        Ok(found.into_iter().zip(sets).map(fill).collect())
    }
}

fn values(keys: &Group) -> Vec<String> {
    keys.values().cloned().collect()
}

/// Adds the figure of each group, with its rank if the column has a direction.
pub(super) fn ranked(
    view: &mut ViewBuilder<'_>,
    name: &str,
    mut figures: Vec<Figure>,
    groups: &[(Group, Rows<'_>)],
    is_ascending: Option<bool>,
) -> Vec<Entry> {
    let has_groups = groups.iter().all(|(keys, _)| !keys.is_empty());
    if let Some(is_ascending) = is_ascending
        && has_groups
        && standings::are_comparable(&figures)
    {
        standings::rank(&mut figures, is_ascending);
    }
    view.add_all(name, figures, groups)
}

/// `pooled_rows` are given if the view has a total.
pub(super) fn column(
    view: &mut ViewBuilder<'_>,
    name: &str,
    metric: &Metric,
    pooled_rows: Option<&Rows<'_>>,
    groups: &[(Group, Rows<'_>)],
    entries: Vec<Entry>,
) -> Result<Column> {
    let mut total = None;
    if let Some(all) = pooled_rows {
        let mut pooled = metric.figure(all)?;
        let mix = class_mix(view.edition, metric, &pooled, &entries);
        view.notes.extend(mix.clone().map(ViewNote::OfPooledFigure));
        pooled.estimate.notes.extend(mix);
        pooled.share = Some(1.0);
        total = Some(view.add(name, &Group::new(), pooled));
    }
    Ok(Column {
        heading: heading(metric),
        is_count: metric.kind == figure::Kind::Count,
        remarks: remarks(view, metric, &entries, groups)?,
        entries,
        total,
    })
}

impl Column {
    pub fn remark(&self, entry: &Entry) -> Option<Remark> {
        self.remarks.get(&values(entry.keys())).copied()
    }

    pub fn has_ties(&self) -> bool {
        self.remarks.values().any(|remark| *remark == Remark::Tied)
    }
}

fn panel(column: &Column, at: usize, lines: &[Line], glyph: Glyph) -> plot::Rows {
    let row = |line: &Line| {
        let entry = &line.entries[at];
        let is_total = entry.keys().is_empty() && column.total.is_some();
        Row {
            label: if is_total { TOTAL.to_owned() } else { line.label() },
            figure: entry.figure.clone(),
            tone: match column.remark(entry) {
                Some(_) => Tone::Strong,
                None if is_total => Tone::Muted,
                None => Tone::Plain,
            },
        }
    };
    let meaning =
        if column.has_ties() { "The best, or cannot be told from it" } else { "The best" };
    plot::Rows {
        title: column.heading.clone(),
        glyph: if column.is_count { Glyph::Bar } else { glyph },
        rows: lines.iter().map(row).collect(),
        strong_means: (!column.remarks.is_empty()).then(|| meaning.to_owned()),
    }
}
