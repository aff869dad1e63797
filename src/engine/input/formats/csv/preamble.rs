//! The titles, comments and notes that stand above a header.

use super::header::{are_distinct, has_gaps};
use super::headless::names_numbers;
use super::sample::SampledRecord;

const LONGEST_PREAMBLE: usize = 30;

/// The header is the first record, unless titles, comments or a block of notes stand above a wider one.
pub fn header_among(records: &[SampledRecord]) -> usize {
    let is_header_after = |count: usize| {
        let (above, [header, _, ..]) = records.split_at(count) else {
            return false;
        };
        let is_title = |record: &SampledRecord| {
            let is_comment =
                record.cells[0].starts_with('#') && record.cells.len() != header.cells.len();
            (record.filled == 1 && !record.is_indexed_column(header)) || is_comment
        };
        let is_note = |record: &SampledRecord| record.filled <= 2 && !record.cells[0].is_empty();
        let is_set_apart = header.follows_blank && header.filled > 2 && !header.has_number();
        header.filled > 1
            && !header.is_all_numbers()
            && !is_title(header)
            && above.iter().all(|record| is_title(record) || (is_set_apart && is_note(record)))
    };
    let mut counts = 1..records.len().min(LONGEST_PREAMBLE);
    counts.rfind(|&count| is_header_after(count)).unwrap_or(0)
}

impl SampledRecord {
    /// Whether this is a header such as `,score`, which pandas and R write above an index and one column.
    fn is_indexed_column(&self, next: &SampledRecord) -> bool {
        matches!(&self.cells[..], [first, _] if first.is_empty()) && next.cells.len() == 2
    }
}

/// Finds a whole header some way under a line that would be a header with gaps. Notes that are
/// scattered over several cells look like that.
pub fn header_under_notes(records: &[SampledRecord]) -> Option<usize> {
    let is_note =
        |record: &&SampledRecord| record.filled < record.cells.len() && !record.has_number();
    let notes = records.iter().take(LONGEST_PREAMBLE).take_while(is_note).count();
    let (header, rows) = records[notes..].split_first()?;
    // One line with gaps is more likely the top of a header whose cells are merged.
    let is_header = notes > 1
        && has_gaps(&records[0])
        && header.filled == header.cells.len()
        && !header.has_number()
        && are_distinct(&header.cells)
        && names_numbers(header, rows);
    is_header.then_some(notes)
}
