//! A document's tables as grids of cells, whatever their markup.

mod axis;
mod binding;
mod find;
mod frame;
mod layout;
mod recorder;
mod restyle;
mod sketch;
mod statement;
mod words;

use std::ops::Range;

pub use axis::Key;
pub use binding::{BoundCell, TableBinding};
pub use recorder::{Extent, Recorder};
pub use restyle::{Habit, wrap};
pub use sketch::{Field, NameLine, Sketch, SketchedNumber};
pub use words::{comparable, joined, spellings};

use super::Edit;
use crate::engine::diagnostic::Span;

/// Spans are of the plain text unless they are called `source`.
#[derive(Debug, Clone)]
pub struct Table {
    pub source: Span,
    pub plain: Span,
    pub rows: Vec<Row>,
    /// How many of the first rows are headings.
    pub head_rows: usize,
    pub caption: Option<Span>,
    /// The nearest heading above it.
    pub heading: Option<Span>,
    /// Its LaTeX labels or HTML ids.
    pub labels: Vec<String>,
    pub markup: &'static TableMarkup,
    /// For each column, whether its type makes its cells maths.
    pub maths_columns: Vec<bool>,
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    /// The cells that start in this row, from left to right.
    pub cells: Vec<Cell>,
    /// Whether a rule across the table sets it apart from the row above.
    pub follows_rule: bool,
}

#[derive(Debug, Clone)]
pub struct Cell {
    /// All that stands between its delimiters, with the padding.
    pub source: Span,
    pub plain: Span,
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// What differs between the ways in which tables are written.
#[derive(Debug)]
pub struct TableMarkup {
    /// Whether an empty cell is written under one that spans rows, as in LaTeX but not in HTML.
    pub writes_covered_cells: bool,
    /// Gives the edits that make some of a cell bold, or `None` if that cannot be done safely.
    /// They only insert text, since the cell's numbers may be rewritten at the same time.
    pub add_bold: fn(&BoldRequest<'_>) -> Option<Vec<Edit>>,
}

/// Some of a cell that is to become bold. Spans are of the source.
pub struct BoldRequest<'a> {
    pub source: &'a str,
    pub cell: Span,
    /// From the first character that is to be bold to the last. Markup may open or close inside.
    pub text: Span,
    /// A bold number of the same table, to show how its author writes one.
    pub like: Option<&'a Bold>,
    pub is_maths_column: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Emphasis {
    Bold,
    Underline,
}

/// A stretch of bold text, in a table or not. Underlined text is recorded alike.
#[derive(Debug, Clone)]
pub struct Bold {
    pub plain: Span,
    /// The pieces of the source whose removal leaves the same text in the ordinary weight, such as
    /// `\textbf{` and `}`. There are none if the bold cannot be removed that way.
    pub markup: Vec<Span>,
}

impl Table {
    pub fn width(&self) -> usize {
        self.cells().map(|cell| cell.columns.end).max().unwrap_or(0)
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.cells)
    }

    /// For each row, the cell that covers each column. A cell that spans stands in all its places.
    pub fn grid(&self) -> Vec<Vec<Option<&Cell>>> {
        let mut grid = vec![vec![None; self.width()]; self.rows.len()];
        for cell in self.cells() {
            for row in &mut grid[cell.rows.clone()] {
                row[cell.columns.clone()].fill(Some(cell));
            }
        }
        grid
    }

    /// The cells above a column, from the top down.
    pub fn headings(&self, column: usize) -> impl Iterator<Item = &Cell> {
        let head = self.rows[..self.head_rows].iter();
        head.filter_map(move |row| {
            let at = row.cells.partition_point(|cell| cell.columns.end <= column);
            row.cells.get(at).filter(|cell| cell.columns.contains(&column))
        })
    }
}
