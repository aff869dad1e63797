//! A computed view.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::plot::Plot;
use super::{Kind, ViewNote, Worded};
use crate::engine::diagnostic::Problem;
use crate::engine::figure::{Figure, Group, Part};
use crate::engine::number::grouped;
use crate::engine::stats::Undefined;

/// All of its text is plain, to be escaped by whatever shows it.
#[derive(Debug, Clone)]
pub struct View {
    pub name: String,
    pub title: String,
    pub kind: Kind,
    /// A sentence that names the runs and rules, for a chart that is shown on its own.
    pub source: String,
    /// Its `where`, on one line.
    pub condition: Option<String>,
    /// The pieces of a sentence that comes before the tables; often empty.
    pub headline: Vec<Cell>,
    pub tables: Vec<Table>,
    /// Whole sentences that follow the tables.
    pub notes: Vec<ViewNote>,
    /// These tell of what could mislead a reader. The caller gives them their place.
    pub warnings: Vec<Problem>,
    /// Every figure that an address can name, whether or not a table shows it.
    pub entries: Vec<Entry>,
    /// The best figure of each column that has one, with the view's main column first.
    pub leads: Vec<Entry>,
    pub plot: Plot,
}

/// One addressable figure. Its keys are the figure's `group`.
#[derive(Debug, Clone)]
pub struct Entry {
    pub column: String,
    pub figure: Arc<Figure>,
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// A table has a caption where its view has several.
    pub caption: Option<String>,
    pub header: Vec<String>,
    /// How many columns, from the left, name the row.
    pub labels: usize,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// Whether the column holds figures, and so is set flush right.
    pub fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self.rows.iter().filter_map(|row| row.get(column));
        cells.any(|cell| matches!(cell, Cell::Number(_)))
    }

    /// Whether the last row pools the groups above it.
    pub fn has_total(&self) -> bool {
        let is_of_a_group = |row: &Vec<Cell>| {
            row.iter().any(|cell| matches!(cell, Cell::Number(it) if !it.figure.group.is_empty()))
        };
        matches!(&self.rows[..], [first, .., last] if is_of_a_group(first) && !is_of_a_group(last))
    }
}

#[derive(Debug, Clone)]
pub enum Cell {
    Text(String),
    Number(Number),
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Cell {
        Cell::Text(text.into())
    }

    /// A cell to which nothing applies.
    pub fn blank() -> Cell {
        Cell::text("–")
    }

    pub fn figure(&self) -> Option<&Figure> {
        match self {
            Cell::Number(number) => Some(&number.figure),
            Cell::Text(_) => None,
        }
    }

    /// The text, or the number with its detail in brackets.
    pub fn plain(&self) -> String {
        match self {
            Cell::Text(text) => text.clone(),
            Cell::Number(Number { worded: Some(worded), .. }) => worded.shown.clone(),
            Cell::Number(number) => match number.detail() {
                Some(detail) => format!("{} ({detail})", number.text()),
                None => number.text(),
            },
        }
    }
}

/// A part of a figure, as a table shows it.
#[derive(Debug, Clone)]
pub struct Number {
    pub figure: Arc<Figure>,
    pub part: Part,
    /// `VIEW/COLUMN[.PART]?KEY=VALUE`.
    pub address: String,
    pub form: Form,
    pub remark: Option<Remark>,
    pub is_bold: bool,
    /// Its text in the form that its view's `cell` asks for, in place of the usual one.
    pub worded: Option<Worded>,
}

/// How a figure stands among the others in its column. It ends the number's detail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    Best,
    /// Its difference from the best could be zero.
    Tied,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Remark::Best => "best",
            Remark::Tied => "≈ best",
        })
    }
}

/// Which cells of a table are bold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Bolding {
    /// The best value, and any that equal it.
    Best,
    /// The best value, and any whose difference from it could be zero.
    Tied,
}

/// What stands beside a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Bare,
    /// `k/n` in place of the value.
    Fraction,
    /// The interval; n has a column of its own.
    Interval,
    /// The interval and n.
    Full,
    /// The interval, and the k and n of a rate.
    Counted,
    /// For n itself: the units, and the rows that were missing, undecided or excluded.
    Denominator,
}

impl Number {
    /// The number alone, which holds as a claim on the address unless it is `undefined`.
    pub fn text(&self) -> String {
        if let Some(worded) = &self.worded {
            return worded.statement.clone();
        }
        match (self.form, self.figure.k) {
            (Form::Fraction, Some(k)) => format!("{k}/{}", self.figure.n),
            _ if self.figure.undefined == Some(Undefined::NoCrossover) => "none".to_owned(),
            _ => self.figure.part_text(self.part),
        }
    }

    /// The small print, without brackets: `20.0–39.5%, n = 80`.
    pub fn detail(&self) -> Option<String> {
        let figure = &self.figure;
        let mut pieces = match self.form {
            Form::Bare | Form::Fraction => Vec::new(),
            Form::Interval => figure.range_text().into_iter().collect(),
            Form::Full => (figure.range_text().into_iter()).chain([figure.n_text()]).collect(),
            Form::Counted => (figure.range_text().into_iter())
                .chain(figure.k.map(|k| format!("{k}/{}", figure.n)))
                .chain(figure.missing_text())
                .chain(figure.undecided_text())
                .collect(),
            Form::Denominator => behind_n(figure),
        };
        if matches!(self.form, Form::Interval | Form::Full) {
            pieces.extend(figure.shared_units_text());
        }
        if self.part == Part::Value {
            pieces.extend(figure.pooling.version.iter().map(|version| format!("under {version}")));
        }
        pieces.extend(self.remark.map(|remark| remark.to_string()));
        (!pieces.is_empty()).then(|| pieces.join(", "))
    }
}

fn behind_n(figure: &Figure) -> Vec<String> {
    let mut pieces = Vec::new();
    if let Some(label) = &figure.unit_label
        && figure.units != figure.n
    {
        pieces.push(format!("{} {label}", grouped(figure.units)));
    }
    pieces.extend(figure.left_out_texts());
    pieces
}

impl Entry {
    pub fn keys(&self) -> &Group {
        &self.figure.group
    }
}
