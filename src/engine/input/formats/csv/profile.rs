//! One pass over a whole file, to settle how its numbers are written and which rows are empty.

use super::decimal::{Profile, settle_marks, settle_quantities};
use super::empty::EmptyRecords;
use super::layout;
use super::table::CsvTable;
use crate::engine::diagnostic::{Code, Problem, Result, Severity};
use crate::engine::input::encoding::Encoding;
use crate::engine::input::{Format, Hints, Reading, Unsealed};
use crate::engine::table::Limits;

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
    warnings.extend(settle_quantities(&columns, hints.decimal, &mut reading));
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
    let mut columns: Vec<Profile> = table.names.iter().map(|name| Profile::named(name)).collect();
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
