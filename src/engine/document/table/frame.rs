//! A table as its readers take it in: headings over the columns, sections, and rows of data.

use super::words::{Label, opens_with_number};
use super::{Cell, Table};
use crate::engine::document::Document;

pub struct Frame<'a> {
    pub document: &'a Document,
    pub table: &'a Table,
    /// For each line of the head, the cell over each column.
    pub head: Vec<Vec<Option<&'a Cell>>>,
    pub rows: Vec<BodyRow<'a>>,
    pub width: usize,
}

pub struct BodyRow<'a> {
    pub cells: Vec<Option<&'a Cell>>,
    /// The title of its section.
    pub title: Option<Label>,
    /// Titles and rules part the sections, which are counted from the top.
    pub section: usize,
    /// Whether only its first cell is filled. It is a title, or else a row that lacks its numbers.
    pub is_bare: bool,
}

impl<'a> Frame<'a> {
    pub fn of(document: &'a Document, table: &'a Table) -> Frame<'a> {
        let mut head = table.grid();
        let mut body = head.split_off(table.head_rows).into_iter().peekable();
        let mut frame = Frame { document, table, head, rows: Vec::new(), width: table.width() };
        while let Some(line) = body.next_if(|row| frame.continues_head(row)) {
            frame.spread_last_line();
            frame.head.push(line);
        }
        let (mut title, mut section) = (None, 0);
        for (cells, row) in body.zip(&table.rows[frame.head.len()..]) {
            section += usize::from(row.follows_rule);
            let filled: Vec<&Cell> = row.cells.iter().filter(|it| !it.plain.is_empty()).collect();
            if filled.is_empty() || frame.repeats_head(&cells) {
                continue;
            }
            let (first, is_alone) = (filled[0], filled.len() == 1);
            let is_bare = is_alone && first.columns.start == 0 && frame.width > 1;
            let spans = first.columns.len() > 1;
            let is_title = is_bare || (is_alone && spans && !opens_with_number(frame.text(first)));
            if is_title {
                (title, section) = (Some(frame.label(first)), section + 1);
            }
            if !(is_title && spans) {
                frame.rows.push(BodyRow { cells, title: title.clone(), section, is_bare });
            }
        }
        frame
    }

    pub fn text(&self, cell: &Cell) -> &'a str {
        self.document.cell_text(cell)
    }

    pub fn label(&self, cell: &Cell) -> Label {
        Label { words: self.document.plain.words(&cell.plain), cell: cell.clone() }
    }

    /// The lines of a column's heading, from the top down.
    pub fn heading(&self, column: usize) -> Vec<Label> {
        self.labels(self.head.iter().map(|line| line[column]))
    }

    /// The labels of the cells that are filled. One that spans counts once.
    pub fn labels(&self, cells: impl Iterator<Item = Option<&'a Cell>>) -> Vec<Label> {
        let mut filled: Vec<&Cell> = cells.flatten().filter(|it| !it.plain.is_empty()).collect();
        filled.dedup_by_key(|cell| cell.plain.start);
        filled.into_iter().map(|cell| self.label(cell)).collect()
    }

    /// How many columns, from the left, name the rows: the first, and the next that hold only words.
    pub fn naming_columns(&self) -> usize {
        let holds_words = |&column: &usize| {
            let cells = self.rows.iter().filter_map(|row| row.cells[column]);
            let texts: Vec<&str> = cells.map(|cell| self.text(cell)).collect();
            !texts.iter().any(|text| opens_with_number(text))
                && texts.iter().any(|text| text.contains(char::is_alphabetic))
        };
        self.width.min(1) + (1..self.width).take_while(holds_words).count()
    }

    /// Lets an empty cell in any of these columns but the last stand for the one above it, which is
    /// how a table without spans groups its rows. A section's only name may stand in its middle.
    pub fn repeat_names(&mut self, columns: &[usize]) {
        let last = columns.iter().max();
        for &column in columns.iter().filter(|&column| Some(column) != last) {
            let mut above = None;
            let name_in = |row: &BodyRow<'a>| row.cells[column].filter(|it| !it.plain.is_empty());
            for section in self.rows.chunk_by_mut(|a, b| a.section == b.section) {
                match Vec::from_iter(section.iter().filter_map(name_in))[..] {
                    [] => {}
                    [only] if section.len() > 1 => above = Some(only),
                    _ => above = None,
                }
                for row in section {
                    above = name_in(row).or(above);
                    row.cells[column] = above.or(row.cells[column]);
                }
            }
        }
    }

    /// Markdown has one line of headings, so authors write the next as a row with an empty corner.
    fn continues_head(&self, row: &[Option<&'a Cell>]) -> bool {
        let text = |cell: &Option<&Cell>| cell.map_or("", |cell| self.text(cell));
        let (Some((corner, rest)), Some(above)) = (row.split_first(), self.head.last()) else {
            return false;
        };
        let is_shared = corner.is_some_and(|cell| cell.rows.start < self.head.len());
        let is_wide = |cell: &Option<&Cell>| {
            cell.is_none_or(|it| it.columns.len() > 1 || it.plain.is_empty())
        };
        let is_under_groups = text(&above[0]).is_empty() && above[1..].iter().any(is_wide);
        let has_corner = is_shared || text(corner).is_empty() || is_under_groups;
        let worded = self.labels(rest.iter().copied());
        let is_word = |label: &Label| {
            !opens_with_number(&label.words) && label.words.contains(char::is_alphabetic)
        };
        has_corner && worded.len() > 1 && worded.iter().all(is_word)
    }

    /// Without spans, a heading over several columns is written in the first of them.
    fn spread_last_line(&mut self) {
        let Some(line) = self.head.last_mut() else { return };
        if line.iter().flatten().any(|cell| cell.columns.len() > 1) {
            return;
        }
        for column in 2..line.len() {
            if line[column].is_none_or(|cell| cell.plain.is_empty()) {
                line[column] = line[column - 1];
            }
        }
    }

    fn repeats_head(&self, row: &[Option<&'a Cell>]) -> bool {
        let text = |cell: &Option<&Cell>| cell.map_or("", |cell| self.text(cell));
        self.head.iter().any(|line| line.iter().map(text).eq(row.iter().map(text)))
    }
}
