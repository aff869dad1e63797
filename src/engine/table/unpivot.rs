//! The `unpivot` step: a row for each of some columns.

use super::origin::Origins;
use super::{Column, FooterRow, Limits, Table};
use crate::engine::diagnostic::Result;
use crate::engine::value::Value;

impl Table {
    /// Repeats each row for each of these columns, whose name is then `_key` and value `_value`.
    pub(super) fn unpivot(&mut self, names: &[String], limits: &Limits) -> Result<()> {
        limits.check_table_rows(self.len().saturating_mul(names.len()))?;
        let (length, width) = (self.len() as u32, names.len() as u32);
        let places = || (0..length).flat_map(|row| (0..names.len()).map(move |at| (row, at)));

        let sources = names.iter().map(|name| self.column(name)).collect::<Result<Vec<_>>>()?;
        let keys: Column = places().map(|(_, at)| Value::text(&names[at])).collect();
        let values: Column = places().map(|(row, at)| sources[at].get(row as usize)).collect();
        for column in self.columns.values_mut().flatten() {
            *column = column.take(places().map(|(row, _)| Some(row)));
        }
        for (name, column) in [("_key", keys), ("_value", values)] {
            self.columns.insert(name.to_owned(), Ok(column));
            self.known_names.insert(name.to_owned());
        }

        let mut origins = Origins::default();
        places().for_each(|(row, _)| origins.push(self.origin(row)));
        self.origins = origins;
        for place in std::mem::take(&mut self.footers) {
            let copies =
                (0..width).map(|at| FooterRow { row: place.row * width + at, ..place.clone() });
            self.footers.extend(copies);
        }
        Ok(())
    }
}
