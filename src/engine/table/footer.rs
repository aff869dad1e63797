//! Rows that look like the totals under a spreadsheet, followed into every table made from them.

use super::Table;
use crate::engine::diagnostic::{Code, Problem, Severity};
use crate::engine::expr::Formula;

/// A file's last row, whose label says that it sums up the others.
#[derive(Debug, Clone)]
pub struct Footer {
    pub label: String,
    /// The column that holds the label, if it has a name.
    pub column: Option<String>,
    pub line: u32,
}

/// A footer's place in a table.
#[derive(Debug, Clone)]
pub struct FooterRow {
    pub footer: Footer,
    /// The run's name, which is empty for loose files.
    pub run: String,
    pub file: String,
    /// The row itself or, in a roll-up, the row of its group.
    pub row: u32,
    /// Whether a roll-up has put it in a group with other rows.
    pub is_merged: bool,
}

impl Footer {
    /// The warning, which still lacks its file and its help.
    pub fn warning(&self, counted_as: &str) -> Problem {
        let label = &self.label;
        let message =
            format!("the last row, `{label}`, looks like a summary, but counts as {counted_as}");
        let problem = Problem::new(Code::BadRows, message).with_severity(Severity::Warning);
        problem.on_line(self.line as usize)
    }
}

impl FooterRow {
    /// A condition that is true of this row alone.
    pub fn condition(&self) -> String {
        let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
        let FooterRow { footer, run, file, .. } = self;
        match &footer.column {
            Some(column) => format!("{} = {}", Formula::quote_name(column), quoted(&footer.label)),
            None => {
                let (run, file) = (quoted(run), quoted(file));
                format!("_run = {run} AND _file = {file} AND _line = {}", footer.line)
            }
        }
    }
}

impl Table {
    /// The next step for a fault in this row.
    pub fn help_at(&self, _row: u32, usual: impl Into<String>) -> String {
        usual.into()
    }

    /// Warnings for the summaries that the conditions of either arm leave among other rows.
    pub fn summaries_counted(&self, _: &[Formula], _: Option<&[Formula]>) -> Vec<Problem> {
        Vec::new()
    }
}
