//! Rows that look like summaries of the others, followed into every table made from them.

use indexmap::IndexMap;

use super::{Rows, Table};
use crate::engine::diagnostic::{Code, Problem, Severity, abbreviate, shell_word};
use crate::engine::expr::Formula;

/// A row whose label says that it sums up others, as a spreadsheet's totals do.
#[derive(Debug, Clone)]
pub struct Footer {
    pub label: String,
    /// The column that holds the label, if it has a name.
    pub column: Option<String>,
    pub line: u32,
    pub sign: Sign,
}

/// What gives a summary away.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sign {
    /// It ends its file, under a label such as `Total`.
    LastRow,
    /// It has such a label further up, and adds up or stands beside a row that does.
    Label,
    /// A tool marks it, wherever it stands.
    Mark,
    /// Its label ends in one of these, as do those of the other summaries.
    Ending(&'static [&'static str]),
    /// It is a sentence that stands alone under the other rows.
    Note,
    /// It starts with `#`.
    Comment,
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
    fn likeness(&self) -> &'static str {
        match self.sign {
            Sign::Note => "note",
            Sign::Comment => "comment",
            _ => "summary",
        }
    }

    /// The warning, which still lacks its file and its help.
    pub fn warning(&self, counted_as: &str) -> Problem {
        let label = abbreviate(&self.label, 60);
        let row = match (self.sign, &self.column) {
            (Sign::LastRow, _) if label.is_empty() => "the last row, which has no label,".into(),
            (Sign::LastRow, _) => format!("the last row, `{label}`,"),
            (_, Some(column)) => format!("the row whose `{column}` is `{label}`"),
            (_, None) => format!("the row `{label}`"),
        };
        let message = format!("{row} looks like a {}, but counts as {counted_as}", self.likeness());
        let problem = Problem::new(Code::BadRows, message).with_severity(Severity::Warning);
        problem.on_line(self.line as usize)
    }
}

impl FooterRow {
    /// A condition that is true of this row, and of the summaries that are marked as it is.
    fn condition(&self) -> String {
        let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
        let FooterRow { footer, run, file, .. } = self;
        match (footer.column.as_deref().map(Formula::quote_name), footer.sign) {
            (Some(column), Sign::Ending(endings)) => {
                format!("regexp_matches({column}, '({})$')", endings.join("|"))
            }
            (Some(column), Sign::Comment) => format!("starts_with({column}, '#')"),
            (Some(column), _) => format!("{column} = {}", quoted(&footer.label)),
            (None, _) => {
                let place = format!("_file = {} AND _line = {}", quoted(file), footer.line);
                if run.is_empty() { place } else { format!("_run = {} AND {place}", quoted(run)) }
            }
        }
    }
}

impl Table {
    /// A condition that is true of all the summaries in this one's file, and of no other row there.
    pub fn summaries_beside(&self, place: &FooterRow) -> String {
        let is_beside = |other: &&FooterRow| other.run == place.run && other.file == place.file;
        let conditions = self.footers.iter().filter(is_beside).map(FooterRow::condition);
        Vec::from_iter(indexmap::IndexSet::<String>::from_iter(conditions)).join(" OR ")
    }

    /// The next step for a fault in this row. A summary often lacks what the other rows have, and
    /// then the cure is to leave it out.
    pub fn help_at(&self, row: u32, usual: impl Into<String>) -> String {
        match self.footers.iter().find(|place| place.row == row && !place.is_merged) {
            Some(place) => format!(
                "this row, `{}`, looks like a {}; {}",
                abbreviate(&place.footer.label, 60),
                place.footer.likeness(),
                self.how_to_leave_out(place)
            ),
            None => usual.into(),
        }
    }

    /// Warnings for the summaries that the conditions of either arm leave among other rows, one
    /// for each file.
    pub fn summaries_counted(
        &self,
        subject: &[Formula],
        baseline: Option<&[Formula]>,
    ) -> Vec<Problem> {
        let mut warnings = IndexMap::new();
        let arms = [subject].into_iter().chain(baseline).filter(|_| !self.footers.is_empty());
        for conditions in arms {
            let narrowed = conditions.iter().try_fold(self.all(), |rows, it| rows.matching(it));
            // A faulty condition is reported where the figure is worked out.
            let Ok(Rows { used, .. }) = narrowed else { continue };
            let is_used = |place: &&FooterRow| used.binary_search(&place.row).is_ok();
            let counted: Vec<&FooterRow> = self.footers.iter().filter(is_used).collect();
            let has_other_rows = counted.len() < used.len();
            for place in counted.into_iter().filter(|place| has_other_rows || place.is_merged) {
                warnings.entry(&place.file).or_insert_with(|| {
                    let help = format!("if it is one, {}", self.how_to_leave_out(place));
                    place.footer.warning("a row").in_file(&place.file).help(help)
                });
            }
        }
        warnings.into_values().collect()
    }

    fn how_to_leave_out(&self, place: &FooterRow) -> String {
        let test = self.summaries_beside(place);
        let in_toml = |condition: &str| toml::Value::from(condition).to_string();
        let others = format!("({test}) IS NOT TRUE");
        if self.is_rollup {
            format!(
                "leave it out with `exclude.summary = {}` in the table that reads it",
                in_toml(&test)
            )
        } else if place.run.is_empty() {
            format!("leave it out with `--where {}`", in_double_quotes(&others))
        } else {
            format!("leave it out with `where = {}`", in_toml(&others))
        }
    }
}

/// Quotes a condition for a shell, in the form that is easiest to read.
fn in_double_quotes(condition: &str) -> String {
    if condition.contains(['`', '\\', '!']) || condition.replace("$'", "").contains('$') {
        return shell_word(condition).into_owned();
    }
    format!("\"{}\"", condition.replace('"', "\\\""))
}
