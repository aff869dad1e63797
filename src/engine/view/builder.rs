//! A view in the making: the steps that every kind takes.

use std::sync::Arc;

use super::plot::Plot;
use super::source::source;
use super::wording::one_line;
use super::{Cell, Edition, Entry, Form, Number, Restate, Spec, Table, View, ViewNote, notes};
use crate::engine::diagnostic::{Code, Located, Problem, Result};
use crate::engine::expr::Formula;
use crate::engine::figure::{
    self, Basis, Dataset, Figure, Group, Metric, Part, Pooling, Range, Selection, key_label,
};
use crate::engine::number::Style;
use crate::engine::stats::{Estimate, Undefined};
use crate::engine::table::{Limits, Rows};

pub struct ViewBuilder<'a> {
    name: &'a str,
    pub spec: &'a Spec,
    pub dataset: &'a Dataset,
    /// The release whose wording is wanted.
    pub edition: Edition,
    pub restate: Restate,
    entries: Vec<Entry>,
    /// A note for each set of conditions that left rows undecided.
    undecided: Vec<ViewNote>,
    pub warnings: Vec<Problem>,
    pub leads: Vec<Entry>,
    pub headline: Vec<Cell>,
    pub tables: Vec<Table>,
    pub notes: Vec<ViewNote>,
}

/// The figures of one group.
#[derive(Debug, Clone)]
pub struct Line {
    pub keys: Group,
    pub entries: Vec<Entry>,
}

impl<'a> ViewBuilder<'a> {
    pub fn new(
        name: &'a str,
        spec: &'a Spec,
        dataset: &'a Dataset,
        edition: Edition,
        restate: Restate,
    ) -> ViewBuilder<'a> {
        ViewBuilder {
            name,
            spec,
            dataset,
            edition,
            restate,
            entries: Vec::new(),
            undecided: Vec::new(),
            warnings: Vec::new(),
            leads: Vec::new(),
            headline: Vec::new(),
            tables: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn metric(&self, written: &Located<String>) -> Result<Metric> {
        self.dataset.metric(written, self.spec.table_name())
    }

    /// An aggregate that the view itself puts together, under the methodology's defaults.
    pub fn aggregate(&self, label: &str, expression: &str) -> Result<Metric> {
        let mut metric = self.metric(&Located::unnamed(expression))?;
        metric.label = label.to_owned();
        Ok(metric)
    }

    /// The rows that the view and the metric are both about.
    pub fn rows(&mut self, metric: &Metric) -> Result<Rows<'a>> {
        let conditions = self.spec.condition.iter().chain(&metric.condition);
        let selection =
            Selection { conditions: conditions.cloned().collect(), ..Selection::default() };
        let rows = self.dataset.rows(Some(&metric.table), &selection)?;
        let note = notes::about_undecided(&rows, &selection.conditions);
        self.undecided.extend(note.filter(|note| !self.undecided.contains(note)));
        if let Some(condition) = selection.conditions.first()
            && rows.is_nothing()
        {
            let message = format!("the view `{}` has no rows for `{}`", self.name, metric.name);
            let help =
                "no row meets this condition; `recount list RUN` shows the values of each field";
            return Err(condition.problem(Code::BadAddress, message).help(help));
        }
        Ok(rows)
    }

    /// The groups of these columns, in the view's order.
    pub fn groups(&self, rows: &Rows<'a>, columns: &[String]) -> Result<Vec<(Group, Rows<'a>)>> {
        let keyed =
            |(keys, rows): (Vec<String>, _)| (columns.iter().cloned().zip(keys).collect(), rows);
        self.arranged(rows.split(columns)?.into_iter().map(keyed).collect())
    }

    /// The groups of an expression's values, under the key `name`.
    pub fn groups_by(
        &self,
        rows: &Rows<'a>,
        name: &str,
        formula: &Formula,
    ) -> Result<Vec<(Group, Rows<'a>)>> {
        let keyed = |(key, rows): (String, _)| (group([(name, &key)]), rows);
        self.arranged(rows.split_by(formula)?.into_iter().map(keyed).collect())
    }

    fn arranged<T>(&self, mut groups: Vec<(Group, T)>) -> Result<Vec<(Group, T)>> {
        self.check_size(groups.len())?;
        self.spec.arrange(&mut groups, |(keys, _)| keys);
        Ok(groups)
    }

    pub fn check_size(&self, groups: usize) -> Result<()> {
        let limit = self.dataset.limits.view_groups;
        if groups <= limit {
            return Ok(());
        }
        let what = format!("the view `{}`", self.name);
        Err(Limits::exceeded(&what, limit as u64, "groups", "view_groups")
            .note(format!("it has {groups}")))
    }

    /// Makes a figure addressable.
    pub fn add(&mut self, column: &str, keys: &Group, figure: Figure) -> Entry {
        let mut figure = self.edition.shown(figure);
        figure.group = keys.clone();
        let entry = Entry { column: column.to_owned(), figure: Arc::new(figure) };
        self.entries.push(entry.clone());
        entry
    }

    /// Adds the metric's figure for each group.
    pub fn add_each(
        &mut self,
        column: &str,
        metric: &Metric,
        groups: &[(Group, Rows<'_>)],
    ) -> Result<Vec<Entry>> {
        let figures = groups.iter().map(|(_, rows)| metric.figure(rows));
        Ok(self.add_all(column, figures.collect::<Result<_>>()?, groups))
    }

    /// Adds a figure for each group, with its share of their rows.
    pub fn add_all(
        &mut self,
        column: &str,
        figures: Vec<Figure>,
        groups: &[(Group, Rows<'_>)],
    ) -> Vec<Entry> {
        let total: usize = figures.iter().map(|figure| figure.n).sum();
        let add = |(mut figure, (keys, _)): (Figure, &(Group, Rows<'_>))| {
            figure.share = (total > 0).then(|| figure.n as f64 / total as f64);
            self.add(column, keys, figure)
        };
        figures.into_iter().zip(groups).map(add).collect()
    }

    pub fn number(&self, entry: &Entry, part: Part, form: Form) -> Number {
        Number {
            figure: entry.figure.clone(),
            part,
            address: entry.address(self.name, part),
            form,
            remark: None,
            is_bold: false,
            worded: None,
        }
    }

    pub fn cell(&self, entry: &Entry, form: Form) -> Cell {
        self.part(entry, Part::Value, form)
    }

    pub fn part(&self, entry: &Entry, part: Part, form: Form) -> Cell {
        Cell::Number(self.number(entry, part, form))
    }

    pub fn n_cell(&self, entry: &Entry) -> Cell {
        self.part(entry, Part::N, Form::Denominator)
    }

    /// Adds a table with a row for each line: its keys, then the cells that `cells` gives.
    pub fn tabulate<'h>(
        &mut self,
        lines: &[Line],
        header: impl IntoIterator<Item = &'h str>,
        cells: impl Fn(&ViewBuilder<'a>, &Line) -> Vec<Cell>,
    ) -> &mut Table {
        let keys: Vec<&String> = lines.iter().take(1).flat_map(|line| line.keys.keys()).collect();
        let titles = header.into_iter().map(str::to_owned);
        let row = |line: &Line| {
            let labels = line.keys.values().map(|key| Cell::text(key_label(key)));
            labels.chain(cells(self, line)).collect()
        };
        let table = Table {
            caption: None,
            labels: keys.len(),
            header: keys.into_iter().cloned().chain(titles).collect(),
            rows: lines.iter().map(row).collect(),
        };
        self.tables.push_mut(table)
    }

    /// `title` stands unless the view has its own.
    pub fn finish(mut self, title: String, plot: Plot) -> Result<View> {
        self.spec.check_order(&self.entries)?;
        self.warnings.extend(self.spec.doubtful_order(&plot));
        self.tables.retain(|table| !table.rows.is_empty());
        if self.tables.is_empty() {
            self.notes.push(ViewNote::NoRowLeft);
        }
        let source = source(self.spec, self.dataset, self.edition);
        let shown = self.tables.iter().flat_map(|table| table.rows.iter().flatten());
        self.notes.extend(notes::about_cells(shown.chain(&self.headline)));
        if self.edition >= Edition::V0_2Alpha2 {
            self.notes.extend(notes::about_caveats(&self.entries));
        }
        if self.edition >= Edition::V0_2 {
            self.notes.extend(self.undecided);
            self.notes.extend(notes::about_reversals(&self.entries));
        }
        let repeating = self.entries.iter().find_map(|it| it.figure.pooling.repeats.as_ref());
        if let Some(repeats) = repeating {
            self.warnings.push(repeats.warning(&format!("a figure of the view `{}`", self.name)));
            self.notes
                .extend((self.edition >= Edition::V0_2Alpha2).then_some(ViewNote::RepeatedRows));
        }
        self.notes.push(ViewNote::Source(source.clone()));
        for entry in self.entries.iter().filter(|entry| !entry.figure.reversals.is_empty()) {
            let name = format!("`{}`", entry.address(self.name, Part::Value));
            self.warnings.extend(entry.figure.reversal_warnings(&name));
        }
        let own_title = self.spec.title.clone().filter(|title| !title.trim().is_empty());
        Ok(View {
            name: self.name.to_owned(),
            title: own_title.unwrap_or(title),
            kind: *self.spec.kind,
            source,
            condition: self.spec.condition.as_ref().map(|it| one_line(it.text())),
            headline: self.headline,
            tables: self.tables,
            notes: self.notes,
            warnings: self.warnings,
            entries: self.entries,
            leads: self.leads,
            plot,
        })
    }
}

impl Line {
    /// Joins columns of entries, each with one for every group, into lines.
    pub fn zip(columns: &[Vec<Entry>]) -> Vec<Line> {
        let line = |(at, first): (usize, &Entry)| Line {
            keys: first.keys().clone(),
            entries: columns.iter().filter_map(|column| column.get(at).cloned()).collect(),
        };
        columns.iter().take(1).flatten().enumerate().map(line).collect()
    }

    pub fn get(&self, column: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.column == column)
    }

    /// Its name in a chart: its keys, and its version where the view has several and this line has
    /// one. A truth value, or a number among other keys, means nothing without its column.
    pub fn label(&self) -> String {
        let word = |(column, key): (&String, &String)| {
            let is_truth = key.eq_ignore_ascii_case("true") || key.eq_ignore_ascii_case("false");
            if is_truth || (self.keys.len() > 1 && key.parse::<f64>().is_ok()) {
                return format!("{column} = {key}");
            }
            key_label(key).to_owned()
        };
        let words = self.keys.iter().map(word).collect::<Vec<_>>().join(", ");
        let mut versions = self.entries.iter().filter_map(|it| it.figure.pooling.version.as_ref());
        match versions.next() {
            Some(first) if !self.keys.is_empty() && versions.all(|other| other == first) => {
                format!("{words} ({first})")
            }
            _ => words,
        }
    }
}

/// A group's keys, without the names of their columns.
pub fn label(keys: &Group) -> String {
    let labels: Vec<&str> = keys.values().map(|key| key_label(key)).collect();
    labels.join(", ")
}

pub fn group<const N: usize>(pairs: [(&str, &str); N]) -> Group {
    let owned = pairs.map(|(column, key)| (column.to_owned(), key.to_owned()));
    Group::from(owned)
}

/// A number that the view works out itself and that has no sampling error, or why there is none.
pub fn exact(name: &str, value: Result<f64, Undefined>, n: usize) -> Figure {
    Figure {
        metric: name.to_owned(),
        label: name.to_owned(),
        estimate: Estimate::of(value, n, n),
        kind: figure::Kind::Count,
        style: Style::count(),
        range: Range::NOT_NEGATIVE,
        ..Figure::default()
    }
}

/// Makes an `exact` figure that is about the rows of another figure. `working` says how it follows.
pub fn exact_of(
    name: &str,
    value: Result<f64, Undefined>,
    basis: &Figure,
    working: &str,
) -> Figure {
    let mut figure = exact(name, value, basis.n);
    figure.estimate.units = basis.units;
    Figure {
        missing: basis.missing,
        undecided: basis.undecided,
        excluded: basis.excluded.clone(),
        unit_label: basis.unit_label.clone(),
        pooling: Pooling::of_inputs([basis]),
        basis: Basis::of_inputs(working, [(String::new(), &basis.basis)]),
        ..figure
    }
}

/// Refuses rows that have no place along an axis.
pub fn require_places(groups: &mut Vec<(Group, Rows<'_>)>, column: &str) -> Result<(), Problem> {
    let is_placeless = |keys: &Group| keys.get(column).is_some_and(String::is_empty);
    groups.retain(|(keys, rows)| !(is_placeless(keys) && rows.used.is_empty()));
    let Some((_, rows)) = groups.iter().find(|(keys, _)| is_placeless(keys)) else {
        return Ok(());
    };
    let message = format!("`{column}` is missing here, so the row has no place on the axis");
    let help =
        format!("leave such rows out with `where = '{} IS NOT NULL'`", Formula::quote_name(column));
    Err(rows.table.problem_at(rows.used[0], message).help(help))
}
