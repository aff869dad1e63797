//! Giving each cell its columns and rows.

use super::{Extent, Row, TableMarkup};

/// No cell spans more columns or rows, which keeps a table's grid in proportion to its text.
const LONGEST_SPAN: usize = 100;

/// The rows, with their cells placed. Each row comes with the extents of its cells.
pub fn place(written: Vec<(Row, Vec<Extent>)>, markup: &TableMarkup) -> Vec<Row> {
    let height = written.len();
    // For each column, the first row that no cell from above covers.
    let mut free_from: Vec<usize> = Vec::new();
    let mut rows = Vec::new();
    let mut spanning = Vec::new();
    for (at, (mut row, extents)) in written.into_iter().enumerate() {
        let mut column = 0;
        for (cell, extent) in row.cells.iter_mut().zip(extents) {
            while free_from.get(column).is_some_and(|&free| free > at) {
                column += 1;
            }
            cell.columns = column..column + extent.columns.clamp(1, LONGEST_SPAN);
            cell.rows = at..at + 1;
            let reach = extent.rows.unsigned_abs().clamp(1, LONGEST_SPAN);
            if !markup.writes_covered_cells {
                cell.rows.end = height.min(at + reach);
                free_from.resize(free_from.len().max(cell.columns.end), 0);
                free_from[cell.columns.clone()].fill(cell.rows.end);
            } else if reach > 1 {
                spanning.push((at, column, reach, extent.rows < 0));
            }
            column = cell.columns.end;
        }
        rows.push(row);
    }
    for (row, column, reach, is_upward) in spanning {
        take_empty_cells(&mut rows, row, column, reach, is_upward);
    }
    rows
}

/// Stretches a cell over the empty ones that are written under or above it.
fn take_empty_cells(rows: &mut [Row], row: usize, column: usize, reach: usize, is_upward: bool) {
    let find = |row: &Row| row.cells.binary_search_by_key(&column, |cell| cell.columns.start);
    let Ok(at) = find(&rows[row]) else { return };
    let mut cell = rows[row].cells.remove(at);
    for _ in 1..reach {
        let next = if is_upward { cell.rows.start.checked_sub(1) } else { Some(cell.rows.end) };
        let Some(next) = next.filter(|&next| next < rows.len()) else { break };
        let Ok(at) = find(&rows[next]) else { break };
        if !rows[next].cells[at].plain.is_empty() {
            break;
        }
        let columns = &cell.columns;
        rows[next].cells.retain(|it| !(columns.contains(&it.columns.start) && it.plain.is_empty()));
        cell.rows = cell.rows.start.min(next)..cell.rows.end.max(next + 1);
    }
    let top = &mut rows[cell.rows.start];
    let (Ok(at) | Err(at)) = find(top);
    top.cells.insert(at, cell);
}
