//! Headers that one line does not spell out: pandas' levels, and the labels of rows.

use std::collections::HashSet;

use super::sample::{SampledRecord, holds_numbers, is_missing};

/// The name of a first column that has none. A second is `_index_2`.
pub const INDEX: &str = "_index";
const MOST_LEVELS: usize = 4;

/// Names that were put together from some records.
pub struct Header {
    pub names: Vec<String>,
    /// How many records it takes up.
    pub length: usize,
}

/// Reads a header of several lines at the start of these records. Each name is its parts joined
/// with dots, as in `acc.mean`.
pub fn of_levels(records: &[SampledRecord]) -> Option<Header> {
    (2..=MOST_LEVELS).find_map(|count| with_levels(records, count))
}

fn with_levels(records: &[SampledRecord], count: usize) -> Option<Header> {
    let (levels, below) = records.split_at_checked(count)?;
    let (top, next) = (&levels[0], below.first()?);
    let width = top.cells.len();
    let is_joined = |record: &SampledRecord| record.cells.len() == width && !record.follows_blank;
    if !levels[1..].iter().all(is_joined) || next.cells.len() != width {
        return None;
    }
    // A gap continues the name before it only if there is a name under it.
    let is_spanned = |column: usize| {
        top.cells[column].is_empty() && levels[1..].iter().any(|it| !is_missing(&it.cells[column]))
    };
    let first_name = top.cells.iter().take_while(|cell| cell.is_empty()).count();
    let has_spans = !are_distinct(&top.cells) || (first_name..width).any(is_spanned);
    let are_words = !levels[1..].iter().any(SampledRecord::has_number);
    // Under the levels, pandas gives the names of the index a line of their own.
    let index_width = next.cells.iter().take_while(|cell| !cell.is_empty()).count();
    let names_index = index_width == next.filled
        && index_width < width
        && !next.has_number()
        && top.cells[index_width..].first().is_some_and(|cell| !cell.is_empty())
        && (has_spans || (are_words && top.cells[0].is_empty()));
    let rows = &below[usize::from(names_index)..];
    // A row whose numbers are all missing is no level.
    let is_level = |level: &SampledRecord| {
        (0..width).any(|column| !is_missing(&level.cells[column]) && holds_numbers(rows, column))
    };
    if !levels[1..].iter().all(is_level) {
        return None;
    }
    let names = if names_index {
        let mut names = next.cells[..index_width].to_vec();
        names.extend(joined(levels, index_width));
        names
    } else if are_words && has_spans && top.filled > 1 {
        joined(levels, 0)
    } else {
        return None;
    };
    are_distinct(&names).then_some(Header { names, length: count + usize::from(names_index) })
}

/// A merged cell leaves gaps after it, which stand for the same text.
fn joined(levels: &[SampledRecord], first_column: usize) -> Vec<String> {
    let mut parts = vec![""; levels.len()];
    let mut names = Vec::new();
    for column in first_column..levels[0].cells.len() {
        let cells: Vec<&str> = levels.iter().map(|level| level.cells[column].as_str()).collect();
        let first_filled = cells.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
        parts[first_filled..].copy_from_slice(&cells[first_filled..]);
        let mut filled: Vec<&str> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
        filled.dedup();
        names.push(filled.join("."));
    }
    names
}

pub fn are_distinct(names: &[String]) -> bool {
    let mut seen = HashSet::new();
    names.iter().all(|name| name.is_empty() || seen.insert(name))
}

/// Whether this is the line of dashes under the header of a Markdown table.
pub fn is_rule(record: &SampledRecord) -> bool {
    let is_dashes = |cell: &String| cell.trim_matches(':').bytes().all(|byte| byte == b'-');
    record.cells.iter().all(is_dashes) && record.cells.iter().any(|cell| cell.len() > 2)
}

pub fn has_gaps(record: &SampledRecord) -> bool {
    record.cells.iter().skip_while(|cell| cell.is_empty()).any(String::is_empty)
}

/// Whether each row has a label of its own before the cells that the header names, as R's
/// `write.table` gives it.
pub fn has_row_names(header: &SampledRecord, rows: &[SampledRecord]) -> bool {
    let labels: Vec<String> = rows.iter().map(|row| row.cells[0].clone()).collect();
    rows.iter().all(|row| row.cells.len() == header.cells.len() + 1 && !row.cells[0].is_empty())
        && rows.iter().any(|row| row.cells.last().is_some_and(|cell| !cell.is_empty()))
        && header.filled == header.cells.len()
        && are_distinct(&labels)
}

/// Names the unnamed columns at the start that hold labels, and says whether there were any. One
/// that only numbers the rows stays unread.
pub fn name_index(names: &mut [String], rows: &[SampledRecord]) -> bool {
    let unnamed = names.iter().take_while(|name| name.is_empty()).count();
    let cells = |column: usize| {
        let cells = rows.iter().filter_map(move |row| row.cells.get(column));
        cells.filter(|cell| !cell.is_empty())
    };
    let filled: Vec<usize> = (0..unnamed).filter(|&at| cells(at).next().is_some()).collect();
    let is_numbering = |column: usize| {
        cells(column).next().is_some_and(|first| first == "0" || first == "1")
            && cells(column).all(|cell| cell.parse::<u64>().is_ok())
    };
    if filled.is_empty()
        || matches!(filled[..], [only] if is_numbering(only))
        || names.iter().any(|name| name.starts_with(INDEX))
    {
        return false;
    }
    for (position, column) in filled.into_iter().enumerate() {
        names[column] =
            if position == 0 { INDEX.into() } else { format!("{INDEX}_{}", position + 1) };
    }
    true
}
