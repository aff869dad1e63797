//! Records such as `,,`. pandas writes one for a row of missing values, and a spreadsheet for a
//! gap in its layout.

use super::footer::{is_note, summary_label};
use super::table::CsvTable;
use crate::engine::diagnostic::{Code, Problem, Severity, counted};
use crate::engine::input::{EmptyRows, Hints, InputFormat, Reading};

/// Watches a file's records go by.
#[derive(Default)]
pub struct EmptyRecords {
    count: usize,
    first_line: Option<u32>,
    is_latest_empty: bool,
    has_rows: bool,
    /// Whether one stands under the header, or above a row of totals or a note.
    sets_apart: bool,
}

impl EmptyRecords {
    /// Notes the current record, and says whether it is one of them.
    pub fn see(&mut self, table: &CsvTable) -> bool {
        let is_empty = !table.is_one_column && table.record.is_empty();
        if is_empty {
            self.count += 1;
            self.first_line.get_or_insert(table.record.line());
        }
        self.sets_apart |= self.is_latest_empty
            && !is_empty
            && (!self.has_rows || summary_label(table).is_some() || is_note(table));
        self.has_rows |= !is_empty;
        self.is_latest_empty = is_empty;
        is_empty
    }

    /// Decides whether they are rows. Unless the user has said, the choice comes with a warning.
    pub fn settle(&self, hints: &Hints, reading: &mut Reading) -> Option<Problem> {
        let (line, stated) = (self.first_line?, hints.empty_rows);
        let is_laid_out = self.is_latest_empty
            || self.sets_apart
            || reading.header_line > Some(1)
            || hints.input == Some(InputFormat::Xlsx)
            || reading.delimiter == Some(';');
        reading.empty_rows = stated.map_or(!is_laid_out, |rule| rule == EmptyRows::Keep);
        if stated.is_some() {
            return None;
        }
        let verb = if reading.empty_rows { "counts" } else { "leaves out" };
        let message = format!("n {verb} {} whose cells are all empty", counted(self.count, "row"));
        let problem = Problem::new(Code::BadRows, message).with_severity(Severity::Warning);
        Some(problem.on_line(line as usize).help(
            "pass `--empty-rows keep` if they are results whose values are all missing, \
             or `--empty-rows skip` if they are gaps in the layout",
        ))
    }
}
