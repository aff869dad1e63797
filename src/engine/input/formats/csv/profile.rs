//! One pass over a whole file, to settle how its numbers are written and which rows are empty.

use std::collections::BTreeSet;

use super::empty::EmptyRecords;
use super::layout;
use super::marks::{CellNumber, plain_quantity};
use super::records::trimmed;
use super::table::CsvTable;
use crate::engine::diagnostic::{Code, Problem, Result, Severity};
use crate::engine::input::encoding::Encoding;
use crate::engine::input::{Format, Hints, Reading, Unsealed};
use crate::engine::table::Limits;
use crate::engine::value::Value;

/// The reading, and warnings about it. `start` is the first part of the file's text.
pub fn detect(
    file: &Unsealed,
    start: &str,
    encoding: Encoding,
    hints: &Hints,
    limits: &Limits,
) -> Result<(Reading, Vec<Problem>)> {
    let mut reading = Reading::new(Format::Csv, encoding);
    let mut warnings = layout::find(file.name, start, hints, &mut reading)?;
    let with_every_row = Reading { empty_rows: true, ..reading.clone() };
    let table = CsvTable::open(file.text(&reading)?, &with_every_row, limits)?;
    let Profiles { columns, units_line, empty } = profile(table, hints.decimal)?;
    settle_marks(&columns, hints.decimal, &mut reading);
    warnings.extend(empty.settle(hints, &mut reading));
    let marked =
        columns.iter().filter(|column| column.has_marked_quantity && !column.name.is_empty());
    reading.quantity_columns = marked.map(|column| column.name.clone()).collect();
    if hints.columns.is_empty() {
        warnings.extend(units_line.map(units_warning));
    }
    Ok((reading, warnings.into_iter().map(|warning| warning.in_file(file.name)).collect()))
}

struct Profiles {
    columns: Vec<Profile>,
    /// A first row that has no number, and a word in a column that otherwise holds only numbers.
    units_line: Option<u32>,
    empty: EmptyRecords,
}

fn profile(mut table: CsvTable, decimal: Option<char>) -> Result<Profiles> {
    let profile_of = |name: &String| Profile { name: name.clone(), ..Profile::default() };
    let mut columns: Vec<Profile> = table.names.iter().map(profile_of).collect();
    let (mut first_row, mut empty) = (None, EmptyRecords::default());
    while let Some(row) = table.next_row()? {
        if empty.see(&table) {
            continue;
        }
        for (column, cell) in columns.iter_mut().zip(table.record.cells()) {
            column.add(&cell, decimal);
        }
        first_row.get_or_insert_with(|| (row.line, columns.clone()));
    }
    let holds_units = |first: &[Profile]| {
        let is_lone_word = |(first, all): (&Profile, &Profile)| {
            first.words == 1 && all.words == 1 && all.numbers > 1
        };
        first.iter().all(|first| first.numbers == 0) && first.iter().zip(&columns).any(is_lone_word)
    };
    Ok(Profiles {
        units_line: first_row.and_then(|(line, first)| holds_units(&first).then_some(line)),
        empty,
        columns,
    })
}

fn units_warning(line: u32) -> Problem {
    Problem::new(
        Code::BadRows,
        "the first row has words where the others have numbers, but counts as a row",
    )
    .with_severity(Severity::Warning)
    .on_line(line as usize)
    .help(format!(
        "if it gives units or continues the header, pass `--header-line {line}`, \
         and the names of all the columns with `--columns`"
    ))
}

/// What the cells of one column look like.
#[derive(Clone, Default)]
struct Profile {
    name: String,
    words: usize,
    numbers: usize,
    /// Whether some cell is a number only with a decimal point, or only with a decimal comma.
    needs_point: bool,
    needs_comma: bool,
    has_comma: bool,
    /// Whether a cell such as `1,250 ns` needs rewriting under the decimal mark that the user stated.
    has_marked_quantity: bool,
    under_point: Interpretation,
    under_comma: Interpretation,
}

/// The column's numbers, supposing one decimal mark.
#[derive(Clone, Default)]
struct Interpretation {
    /// Whether any is written otherwise than a program would write it.
    needs_rewriting: bool,
    separators: BTreeSet<char>,
}

impl Interpretation {
    /// Whether the cell is a number.
    fn add(&mut self, cell: &str, decimal: char) -> bool {
        let Some(number) = CellNumber::parse(cell, decimal) else {
            return false;
        };
        self.separators.extend(number.separator);
        self.needs_rewriting |= number.separator.is_some() || cell.parse::<f64>().is_err();
        true
    }
}

impl Profile {
    fn add(&mut self, cell: &str, stated: Option<char>) {
        let cell = trimmed(cell);
        if cell.parse::<i64>().is_ok() {
            self.numbers += 1;
            return;
        }
        let (by_point, by_comma) =
            (self.under_point.add(cell, '.'), self.under_comma.add(cell, ','));
        if by_point || by_comma {
            self.numbers += 1;
            self.needs_point |= !by_comma;
            self.needs_comma |= !by_point;
            self.has_comma |= cell.contains(',');
        } else if Value::text(cell).to_number() != Ok(None) {
            self.words += 1;
            let is_marked = |decimal| plain_quantity(cell, decimal).is_some();
            self.has_marked_quantity = self.has_marked_quantity || stated.is_some_and(is_marked);
        }
    }

    fn under(&self, decimal: char) -> &Interpretation {
        if decimal == ',' { &self.under_comma } else { &self.under_point }
    }

    /// The one decimal mark that fits all its numbers, if just one does.
    fn evident_mark(&self) -> Option<char> {
        match (self.needs_point, self.needs_comma) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            _ => None,
        }
    }

    /// Whether both marks fit, and give different numbers.
    fn reads_both_ways(&self) -> bool {
        let has_mark = self.has_comma || self.under_comma.separators.contains(&'.');
        has_mark && !self.needs_point && !self.needs_comma
    }
}

/// Fills in how the numbers are read.
fn settle_marks(columns: &[Profile], stated: Option<char>, reading: &mut Reading) {
    let is_numeric = |column: &&Profile| !column.name.is_empty() && column.numbers >= column.words;
    let columns: Vec<&Profile> = columns.iter().filter(is_numeric).collect();
    let has_semicolons = reading.delimiter == Some(';');
    let shows = |mark, needs_comma: bool| {
        let mut evident = columns.iter().filter(|column| column.evident_mark() == Some(mark));
        evident.any(|column| column.has_comma || !needs_comma)
    };
    // `10.200.100.100` is no sign of a decimal comma, and nor is a version `3.5` a sign of a decimal
    // point, unless the delimiter points the same way.
    let point = shows('.', false);
    // Semicolons are chosen because the comma is decimal, so they settle `1,234` if nothing objects.
    let is_implied = has_semicolons && !point && columns.iter().any(|column| column.has_comma);
    let comma = is_implied || shows(',', !has_semicolons);
    let decimal = stated.unwrap_or(if comma && (has_semicolons || !point) { ',' } else { '.' });
    let is_settled = |column: &Profile| match (point, comma) {
        _ if stated.is_some() => true,
        (false, true) => column.has_comma || has_semicolons,
        (true, false) => !column.has_comma || !has_semicolons || shows('.', true),
        _ => !column.has_comma && !has_semicolons,
    };
    let mut separators = BTreeSet::<char>::new();
    for column in &columns {
        let fits = column
            .evident_mark()
            .map_or(stated.is_some() || !column.needs_point, |mark| mark == decimal);
        if column.reads_both_ways() && !is_settled(column) {
            reading.ambiguous_columns.push(column.name.clone());
        } else if fits && column.under(decimal).needs_rewriting {
            reading.number_columns.push(column.name.clone());
            separators.extend(&column.under(decimal).separators);
        }
    }
    reading.decimal = Some(decimal);
    reading.thousands = separators.into_iter().collect();
}
