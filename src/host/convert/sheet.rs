//! One sheet of a workbook, written out as CSV, so that its title, header and totals are found as in
//! any other spreadsheet.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, ExcelDateTime, Xlsx};

use super::Converted;
use super::workbook::{Room, damaged};
use crate::engine::diagnostic::Result;
use crate::engine::input::{
    Delimiter, EmptyRows, Encoding, Hints, InputFormat, Unsealed, csv_cell, detect,
    with_decimal_point,
};
use crate::engine::table::Limits;

/// The row and the column of a cell, each from 0.
type Place = (u32, u32);

enum Cell {
    Text(String),
    /// A number, a date or a boolean, as a program would write it.
    Typed(String),
}

pub struct Sheet {
    pub name: String,
    cells: BTreeMap<Place, Cell>,
    /// Whether it has formulas, of which the file holds no results.
    pub is_uncalculated: bool,
    /// The rows of stored but empty cells under the others, if a program seems to have written them.
    pub last_empty_rows: u32,
}

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn read(
        workbook: &mut Xlsx<Cursor<&[u8]>>,
        name: String,
        room: &mut Room,
    ) -> Result<Sheet> {
        let merged = workbook.merge_cells_by_sheet_name(&name).map_err(damaged)?;
        let mut reader = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
        let (mut cells, mut has_formula, mut has_result) = (BTreeMap::new(), false, false);
        let (mut stored_cells, mut corner) = (0, (0, 0));
        while let Some(stored) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            stored_cells += 1;
            corner = (corner.0.max(stored.pos.0), corner.1.max(stored.pos.1));
            let mut cell = Cell::of(&stored.value);
            if stored.formula.is_some() {
                // A library that cannot calculate stores no result for a formula, or stores 0.
                has_formula = true;
                has_result |= !matches!(stored.value, DataRef::Empty | DataRef::Float(0.0));
                if stored.value == DataRef::Empty && !has_result {
                    cell = Some(Cell::Text("#UNCALCULATED".to_owned()));
                }
            }
            if let Some(cell) = cell {
                room.take(cell.text().len() as u64 + 1)?;
                cells.insert(stored.pos, cell);
            }
        }
        drop(reader);
        // pandas stores every cell of its table, and a person's formatting is seldom so regular.
        let area = (u128::from(corner.0) + 1) * (u128::from(corner.1) + 1);
        let is_written = !has_formula && stored_cells + 1 >= area;
        let bottom = cells.keys().next_back().map_or(corner.0, |(row, _)| *row);
        let last_empty_rows = if is_written { corner.0 - bottom } else { 0 };
        let is_uncalculated = has_formula && !has_result;
        let mut sheet = Sheet { name, cells, is_uncalculated, last_empty_rows };
        merged.into_iter().try_for_each(|region| sheet.fill_down(region, room))?;
        Ok(sheet)
    }

    /// A label that is merged over several rows holds for each. pandas stores the outer levels of
    /// an index so, and they may be numbers; elsewhere a merged number is one measurement.
    fn fill_down(&mut self, Dimensions { start, end }: Dimensions, room: &mut Room) -> Result<()> {
        let is_first_in_row = self.cells.range((start.0, 0)..start).next().is_none();
        let (text, copy): (_, fn(String) -> Cell) = match self.cells.get(&start) {
            Some(Cell::Text(text)) => (text.clone(), Cell::Text),
            Some(Cell::Typed(text)) if is_first_in_row => (text.clone(), Cell::Typed),
            _ => return Ok(()),
        };
        for row in (start.0..=end.0).skip(1) {
            // Each copy costs about this much memory beside its text.
            room.take(text.len() as u64 + 64)?;
            if self.cells.range((row, 0)..=(row, u32::MAX)).next().is_some() {
                self.cells.entry((row, start.1)).or_insert_with(|| copy(text.clone()));
            }
        }
        Ok(())
    }

    /// A stored number has no decimal mark of its own, so `--decimal` applies only to texts.
    pub fn converted(
        &self,
        name: String,
        hints: &Hints,
        limits: &Limits,
        most: u64,
    ) -> Result<Converted> {
        let bytes = self.csv(hints, most).map_err(|it| it.in_file(&name))?;
        let of_csv = Hints {
            input: Some(InputFormat::Xlsx),
            delimiter: Some(Delimiter::Char(',')),
            encoding: Some(Encoding::default()),
            decimal: hints.decimal.map(|_| '.'),
            ..hints.clone()
        };
        let open = Box::new(|| Ok(Box::new(&bytes[..]) as _));
        let detected = detect(&Unsealed { name: &name, open }, &of_csv, limits)?;
        if detected.reading.decimal == Some(',') {
            return self.converted(
                name,
                &Hints { decimal: Some(','), ..hints.clone() },
                limits,
                most,
            );
        }
        Ok(Converted { name, bytes, reading: detected.reading, warnings: detected.warnings })
    }

    /// Each row keeps its number as that of its line, until a cell holds a line break.
    fn csv(&self, hints: &Hints, most: u64) -> Result<Vec<u8>> {
        let has_decimal_commas = hints.decimal == Some(',');
        let columns = || self.cells.keys().map(|(_, column)| *column);
        let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
        let bottom = self.cells.keys().next_back().map_or(0, |(row, _)| *row);
        Room::new(most)
            .take((u64::from(bottom) + 1).saturating_mul(u64::from(right - left) + 1))?;
        let mut csv = String::new();
        for row in 0..=bottom {
            let mut column = left;
            for ((_, own), cell) in self.cells.range((row, 0)..=(row, u32::MAX)) {
                csv.extend((column..*own).map(|_| ','));
                column = *own;
                match cell {
                    Cell::Text(text)
                        if has_decimal_commas && let Some(plain) = with_decimal_point(text) =>
                    {
                        csv += &plain;
                    }
                    _ => csv += &csv_cell(cell.text()),
                }
            }
            csv.extend((column..right).map(|_| ',').chain(['\n']));
        }
        if hints.empty_rows == Some(EmptyRows::Keep) {
            // In a file of one column, only quotes keep a last empty cell.
            let empty_row = format!("\"\"{}\n", ",".repeat((right - left) as usize));
            csv += &empty_row.repeat(self.last_empty_rows as usize);
        }
        Ok(csv.into_bytes())
    }
}

impl Cell {
    fn of(value: &DataRef<'_>) -> Option<Cell> {
        let of_text = |text: &str| Cell::Text(text.trim().to_owned());
        let cell = match value {
            DataRef::Empty => return None,
            DataRef::String(text) | DataRef::DurationIso(text) => of_text(text),
            DataRef::SharedString(text) => of_text(text),
            DataRef::Error(error) => of_text(&error.to_string()),
            DataRef::Int(integer) => Cell::Typed(integer.to_string()),
            DataRef::Float(number) => Cell::Typed(number.to_string()),
            DataRef::Bool(truth) => Cell::Typed(truth.to_string()),
            DataRef::DateTimeIso(text) => Cell::Typed(text.clone()),
            DataRef::DateTime(moment) => Cell::Typed(moment_text(moment)),
        };
        (!cell.text().is_empty()).then_some(cell)
    }

    fn text(&self) -> &str {
        let (Cell::Text(text) | Cell::Typed(text)) = self;
        text
    }
}

/// A date is written in ISO form. A duration, or a time without a day, is a number of seconds.
fn moment_text(moment: &ExcelDateTime) -> String {
    /// Excel counts days, and its last is in the year 9999.
    const DAYS_OF_DATES: std::ops::Range<f64> = 1.0..2_958_466.0;
    if moment.is_duration() || !DAYS_OF_DATES.contains(&moment.as_f64()) {
        return ((moment.as_f64() * 86_400e6).round() / 1e6).to_string();
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let day = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => day,
        (.., 0) => format!("{day}T{hour:02}:{minute:02}:{second:02}"),
        _ => format!("{day}T{hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
