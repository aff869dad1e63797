//! Rows and cells that an author has added to one of recount's tables.

use std::collections::HashSet;

use super::wording::{CELL_WORDS, STATUSES, is_ledger_evidence, words, words_beside_figure};
use crate::engine::check::ledger::HEADINGS;
use crate::engine::view::block::{Grid, Row};

/// The first row that is not an older state of the `new` table.
pub fn first_authored<'a>(old: &'a Grid, new: &Grid) -> Option<&'a Row> {
    let mut known: HashSet<String> = words(CELL_WORDS).collect();
    known.extend(new.rows.iter().flat_map(|row| &row.cells).flat_map(|cell| words(cell)));
    let holds_figures = figure_columns(old, new);
    let headings = old.header.cells.iter();
    let columns: Vec<_> = headings.map(|it| (cells_under(it, old), cells_under(it, new))).collect();
    let is_ours = |column: usize, cell: &String| {
        if holds_figures[column] {
            return !cell.is_empty()
                && words_beside_figure(cell).iter().all(|it| known.contains(it));
        }
        let (then, now) = &columns[column];
        !is_annotated(cell, then, now)
    };
    old.rows.iter().find(|row| {
        row.is_ragged
            || !row.cells.iter().enumerate().all(|(column, cell)| is_ours(column, cell))
            || lacks_the_usual_detail(row, old, new)
    })
}

/// Whether the text is one that should be there, and is not, with more words after it.
pub fn is_annotated(text: &str, present: &[&str], wanted: &[&str]) -> bool {
    let extends = |label: &&str| {
        let rest = text.strip_prefix(label).unwrap_or_default();
        rest.starts_with([' ', ',', ':', '*', '†', '‡']) && !present.contains(label)
    };
    !wanted.contains(&text) && wanted.iter().any(extends)
}

/// For each column of the old table, whether it held figures. Its own alignment says nothing, since
/// a formatter may change that. Labels come first, so a column that has gone since is taken for
/// labels unless it is the last, or follows one of figures.
fn figure_columns(old: &Grid, new: &Grid) -> Vec<bool> {
    let mut follows_figures = false;
    let last = old.header.cells.len().saturating_sub(1);
    let mut columns = Vec::new();
    for (column, heading) in old.header.cells.iter().enumerate() {
        let holds_figures = match new.header.cells.iter().position(|it| it == heading) {
            Some(now) => new.is_numeric[now],
            None => follows_figures || column == last,
        };
        follows_figures |= holds_figures;
        columns.push(holds_figures);
    }
    columns
}

/// A group that has gone leaves a row like the others. One that was typed in, such as a result from
/// a paper, has a bare number where every other row has an interval.
fn lacks_the_usual_detail(row: &Row, old: &Grid, new: &Grid) -> bool {
    let has_label = |other: &Row| other.cells.first() == row.cells.first();
    if new.rows.is_empty() || new.rows.iter().any(has_label) {
        return false;
    }
    let has_detail = |cell: &&str| cell.contains('(');
    let is_bare =
        |cell: &String| cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains('(');
    // A group of one row has no interval either. Any other such row is kept, to be safe.
    let mut cells = old.header.cells.iter().zip(&row.cells);
    let is_single = cells.any(|(heading, cell)| heading == "n" && cell == "1");
    !is_single
        && old.header.cells.iter().zip(&row.cells).skip(1).any(|(heading, cell)| {
            let now = cells_under(heading, new);
            heading != "n" && is_bare(cell) && !now.is_empty() && now.iter().all(has_detail)
        })
}

pub fn is_ledger_header(header: &Row) -> bool {
    header.cells == HEADINGS || header.cells == HEADINGS[..3]
}

pub fn is_ledger_row(row: &Row) -> bool {
    let [_title, status, evidence, strength @ ..] = &row.cells[..] else { return false };
    !row.is_ragged
        && STATUSES.contains(&status.as_str())
        && is_ledger_evidence(evidence)
        && strength.iter().all(|cell| cell.parse::<f64>().is_ok())
}

/// The cells under a heading. There are none if the table has no such column.
fn cells_under<'a>(heading: &str, grid: &'a Grid) -> Vec<&'a str> {
    let Some(at) = grid.header.cells.iter().position(|it| it == heading) else {
        return Vec::new();
    };
    grid.rows.iter().filter_map(|row| row.cells.get(at)).map(String::as_str).collect()
}
