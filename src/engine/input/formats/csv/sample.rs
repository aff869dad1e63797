//! The first records of a file, from which its layout is worked out.

use super::marks::is_number;
use super::records::Records;
use crate::engine::input::Delimiter;
use crate::engine::input::window::Window;
use crate::engine::table::Limits;
use crate::engine::value::Value;

const SAMPLED_RECORDS: usize = 200;

/// A record that is not blank.
pub struct SampledRecord {
    pub line: u32,
    pub cells: Vec<String>,
    pub filled: usize,
    pub follows_blank: bool,
    pub starts_with_quote: bool,
}

pub fn sample(start: &str, delimiter: Delimiter, first_line: u32) -> Vec<SampledRecord> {
    let limits = Limits::default();
    let mut records = Records::new(Window::over("", start, 1), delimiter, &limits);
    let (mut sample, mut follows_blank) = (Vec::new(), false);
    let is_ready = records.skip_to_line(first_line).is_ok();
    while is_ready && sample.len() < SAMPLED_RECORDS && records.advance().unwrap_or(false) {
        let cells: Vec<String> = records.cells().map(|cell| cell.trim().to_owned()).collect();
        let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
        if filled > 0 {
            let (line, starts_with_quote) = (records.line(), records.starts_with_quote());
            sample.push(SampledRecord { line, cells, filled, follows_blank, starts_with_quote });
        }
        follows_blank = filled == 0;
    }
    sample
}

/// The cells of one column that hold a value.
pub fn values_in(rows: &[SampledRecord], column: usize) -> impl Iterator<Item = &str> + Clone {
    let cells = rows.iter().filter_map(move |row| row.cells.get(column));
    cells.map(String::as_str).filter(|cell| !is_missing(cell))
}

/// Whether the cell is empty, or is `NA` or the like.
pub fn is_missing(cell: &str) -> bool {
    Value::text(cell).to_number() == Ok(None)
}

/// Whether most of a column's values are numbers.
pub fn holds_numbers(rows: &[SampledRecord], column: usize) -> bool {
    let values = values_in(rows, column);
    2 * values.clone().filter(|cell| is_number(cell)).count() > values.count()
}

impl SampledRecord {
    pub fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| is_number(cell))
    }

    pub fn is_all_numbers(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_empty() || is_number(cell))
    }

    /// The line after the record's last.
    pub fn next_line(&self) -> u32 {
        let breaks: usize = self.cells.iter().map(|cell| cell.matches('\n').count()).sum();
        self.line + 1 + breaks as u32
    }
}
