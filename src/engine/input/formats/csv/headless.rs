//! Telling whether a file's first line is a header, or a row like the others.

use std::collections::HashSet;

use super::marks::is_number;
use super::sample::{SampledRecord, holds_numbers, is_missing, values_in};
use crate::engine::diagnostic::{Code, Problem, Severity};
use crate::engine::value::Value;

/// An error if the line that would be the header is surely a row, and a warning if it may be one.
/// In a file that is `plain_text`, a header is less usual than in one named as CSV.
pub fn doubt_header(
    first: &SampledRecord,
    rows: &[SampledRecord],
    plain_text: bool,
) -> Option<Problem> {
    let cells = || first.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    let is_like_rows = |(column, cell): (usize, &String)| {
        if is_number(cell) || is_missing(cell) {
            return holds_numbers(rows, column);
        }
        let mut values = values_in(rows, column).peekable();
        let is_there = values.peek().is_some();
        is_there
            && values.all(|value| outline(value) == outline(cell))
            && outline(cell).contains('0')
    };
    let recurs = |(column, cell): (usize, &String)| {
        let is_truth =
            |cell: &str| !is_number(cell) && matches!(Value::text(cell).to_truth(), Ok(Some(_)));
        let is_same = |value: &str| value == cell || (is_truth(value) && is_truth(cell));
        !is_number(cell) && values_in(rows, column).any(is_same)
    };
    let (message, severity) = if first.is_all_numbers() && !is_counting(first) {
        ("the first row holds numbers, not the names of columns", Severity::Error)
    } else if names_numbers(first, rows) || first.cells[0].is_empty() {
        return None;
    } else if is_counting(first) {
        let is_whole = |cell: &String| cell.is_empty() || cell.parse::<i64>().is_ok();
        if rows.is_empty() || !rows.iter().all(|row| row.cells.iter().all(is_whole)) {
            return None;
        }
        (MAY_BE_A_ROW, Severity::Warning)
    } else if cells().any(recurs) && cells().all(|cell| recurs(cell) || is_like_rows(cell)) {
        ("the first line looks like the rows under it, and not like a header", Severity::Error)
    } else if cells().any(|cell| recurs(cell) || is_like_rows(cell)) && !names_steps(first, rows) {
        (MAY_BE_A_ROW, Severity::Warning)
    } else if plain_text && first.cells.len() == 1 && !rows.is_empty() {
        (
            "the first line is taken for the header, but nothing shows that it is one",
            Severity::Warning,
        )
    } else {
        return None;
    };
    let names: Vec<String> = (1..=first.cells.len().min(12)).map(|at| format!("c{at}")).collect();
    let more = if first.cells.len() > names.len() { ",…" } else { "" };
    let help = format!(
        "if the file has no header, name its columns, as in `--columns {}{more}`; \
         only if this line does hold their names, pass `--header-line {}`",
        names.join(","),
        first.line
    );
    Some(Problem::new(Code::BadRows, message).with_severity(severity).help(help))
}

const MAY_BE_A_ROW: &str =
    "the first line is taken for the header, but looks like the rows under it";

/// Warns if the line that `--columns` takes for a row is a header after all.
pub fn doubt_row(
    first: &SampledRecord,
    rows: &[SampledRecord],
    names: &[String],
) -> Option<Problem> {
    let is_named = |(cell, name): (&String, &String)| cell.eq_ignore_ascii_case(name);
    if !names_numbers(first, rows)
        && !names_classes(first, rows)
        && !first.cells.iter().zip(names).all(is_named)
    {
        return None;
    }
    let message = "the first line looks like a header, but counts as a row under `--columns`";
    let help = format!(
        "if it is a header, leave out `--columns`, or add `--header-line {}` to rename the columns; \
         if it is a row, confirm that with `--header-line 0`",
        first.line
    );
    Some(Problem::new(Code::BadRows, message).with_severity(Severity::Warning).help(help))
}

/// Warns if `#` heads a column that does not number the rows, since it may only start a comment.
pub fn doubt_hash(first: &SampledRecord, rows: &[SampledRecord]) -> Option<Problem> {
    if values_in(rows, 0).all(|cell| cell.parse::<u64>().is_ok()) {
        return None;
    }
    let message = "`#` is taken for the name of the first column, but may start a comment";
    let names: Vec<String> = (1..=first.cells.len()).map(|at| format!("c{at}")).collect();
    Some(Problem::new(Code::BadRows, message).with_severity(Severity::Warning).help(format!(
        "if it does, name every column, as in `--columns {}`; if it is a name, pass `--header-line {}`",
        names.join(","),
        first.line
    )))
}

/// Whether the line has only words that no row has, over columns whose few values keep recurring.
fn names_classes(first: &SampledRecord, rows: &[SampledRecord]) -> bool {
    /// One such column is evidence only if it is this long, since a rare class may come first.
    const LONG_COLUMN: usize = 20;
    let is_new = |(column, cell): (usize, &String)| {
        !is_number(cell)
            && !is_missing(cell)
            && values_in(rows, column).all(|it| outline(it) != outline(cell))
    };
    let has_classes = |column: &usize| {
        let classes = values_in(rows, *column).collect::<HashSet<_>>().len();
        classes > 1 && classes * classes <= 2 * rows.len()
    };
    let needed = if rows.len() < LONG_COLUMN { 2 } else { 1 };
    first.cells.iter().enumerate().all(is_new)
        && (0..first.cells.len()).filter(has_classes).count() >= needed
}

/// Whether a word stands over a column of numbers, which is the surest sign of a header.
pub fn names_numbers(first: &SampledRecord, rows: &[SampledRecord]) -> bool {
    let is_word = |cell: &str| !is_number(cell) && !is_missing(cell);
    first
        .cells
        .iter()
        .enumerate()
        .any(|(column, cell)| is_word(cell) && holds_numbers(rows, column))
}

/// Whether the numbers in a header are rising whole ones over fractions, as years or sizes are.
fn names_steps(first: &SampledRecord, rows: &[SampledRecord]) -> bool {
    let numbered = || first.cells.iter().enumerate().filter(|(_, cell)| is_number(cell));
    let steps: Option<Vec<i64>> = numbered().map(|(_, cell)| cell.parse().ok()).collect();
    let has_fractions = |(column, _)| values_in(rows, column).any(|cell| cell.contains(['.', ',']));
    steps.is_some_and(|steps| steps.len() > 1 && steps.is_sorted_by(|a, b| a < b))
        && numbered().all(has_fractions)
}

/// Whether the cells are 0, 1, 2 and so on, which pandas writes for columns without names.
fn is_counting(record: &SampledRecord) -> bool {
    let filled = record.cells.iter().filter(|cell| !cell.is_empty());
    record.cells.len() > 1 && filled.enumerate().all(|(index, cell)| *cell == index.to_string())
}

/// A text with each run of digits as one zero, so that `q1` and `q25` are alike.
fn outline(cell: &str) -> String {
    let mut outline: Vec<char> =
        cell.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    outline.dedup_by(|a, b| (*a, *b) == ('0', '0'));
    outline.into_iter().collect()
}
