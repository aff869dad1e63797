//! The text of a view or of the ledger, in no markup. A document's dialect writes and reads it.

use super::{Cell, Table, View};
use crate::engine::diagnostic::Span;

/// All of its text is plain. Spans point into the text that it was read from, if it was read.
#[derive(Debug, Default)]
pub struct Block {
    pub pieces: Vec<Piece>,
    /// Where it first holds markup that recount never writes, such as a heading or a link.
    pub foreign: Option<usize>,
}

#[derive(Debug)]
pub enum Piece {
    Prose(Prose),
    Table(Grid),
}

/// A paragraph, or an item of a list.
#[derive(Debug)]
pub struct Prose {
    pub role: Role,
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    Title,
    #[default]
    Sentence,
    Caption,
    Note,
}

/// A table of text.
#[derive(Debug, Default)]
pub struct Grid {
    pub header: Row,
    pub rows: Vec<Row>,
    /// For each column, whether it holds figures, which are set flush right.
    pub is_numeric: Vec<bool>,
}

#[derive(Debug, Default)]
pub struct Row {
    pub cells: Vec<String>,
    pub cell_spans: Vec<Span>,
    /// Whether each cell is bold. Those past its end are not.
    pub bold: Vec<bool>,
    pub span: Span,
    /// Whether it was written with more or fewer cells than the header has.
    pub is_ragged: bool,
}

impl Row {
    pub fn of(cells: impl IntoIterator<Item = impl Into<String>>) -> Row {
        Row { cells: cells.into_iter().map(Into::into).collect(), ..Row::default() }
    }

    pub fn is_bold(&self, column: usize) -> bool {
        self.bold.get(column) == Some(&true)
    }
}

impl Block {
    /// The title that opens it, or an empty text.
    pub fn title(&self) -> &str {
        match self.pieces.first() {
            Some(Piece::Prose(Prose { role: Role::Title, text, .. })) => text,
            _ => "",
        }
    }

    pub fn prose(&self) -> impl Iterator<Item = &Prose> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Prose(prose) => Some(prose),
            Piece::Table(_) => None,
        })
    }

    pub fn grids(&self) -> impl Iterator<Item = &Grid> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Prose(_) => None,
            Piece::Table(grid) => Some(grid),
        })
    }
}

impl View {
    pub fn block(&self) -> Block {
        let prose = |role, text| Piece::Prose(Prose { role, text, span: Span::default() });
        let mut pieces = vec![prose(Role::Title, self.title.clone())];
        if !self.headline.is_empty() {
            pieces.push(prose(Role::Sentence, self.headline.iter().map(Cell::plain).collect()));
        }
        for table in &self.tables {
            if let Some(caption) = &table.caption {
                pieces.push(prose(Role::Caption, caption.clone()));
            }
            pieces.push(Piece::Table(grid(table)));
        }
        pieces.extend(self.notes.iter().map(|note| prose(Role::Note, note.to_string())));
        Block { pieces, foreign: None }
    }
}

fn grid(table: &Table) -> Grid {
    let row = |cells: &Vec<Cell>| Row {
        bold: cells.iter().map(|cell| matches!(cell, Cell::Number(it) if it.is_bold)).collect(),
        ..Row::of(cells.iter().map(Cell::plain))
    };
    Grid {
        header: Row::of(&table.header),
        rows: table.rows.iter().map(row).collect(),
        is_numeric: (0..table.header.len()).map(|column| table.is_numeric(column)).collect(),
    }
}
