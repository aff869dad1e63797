//! One table from the same table of several runs.

use indexmap::IndexSet;

use super::{Column, FooterRow, LeftOut, Table};
use crate::engine::diagnostic::Result;

/// What one table gives to a pool.
pub struct Share<'a> {
    pub table: &'a Table,
    /// These rows, ascending, or else all.
    pub rows: Option<Vec<u32>>,
    /// The columns that were asked of it, where the tables are under different rules. Any other
    /// column serves those other rules, and is null in its rows.
    pub asked: Option<&'a IndexSet<String>>,
}

impl<'a> Share<'a> {
    pub fn whole(table: &'a Table) -> Share<'a> {
        Share { table, rows: None, asked: None }
    }

    fn rows(&self) -> Vec<u32> {
        self.rows.clone().unwrap_or_else(|| (0..self.table.len() as u32).collect())
    }

    /// Where a row of the table stands among the rows that it gives.
    fn position(&self, row: u32) -> Option<u32> {
        match &self.rows {
            Some(rows) => rows.binary_search(&row).ok().map(|at| at as u32),
            None => Some(row),
        }
    }

    fn column(&self, name: &str) -> Result<Column> {
        if !self.table.has_column(name) && self.asked.is_some_and(|asked| !asked.contains(name)) {
            return Ok(Column::Nulls(self.rows().len()));
        }
        let column = self.table.column(name)?;
        Ok(match &self.rows {
            Some(rows) => column.take(rows.iter().copied().map(Some)),
            None => column.clone(),
        })
    }
}

impl Table {
    /// Puts the tables' rows together. A column that one of them lacks fails in the pooled table
    /// too.
    pub fn pool(shares: &[Share<'_>]) -> Table {
        let mut pooled = Table { is_pooled: true, ..Table::default() };
        let names = shares.iter().flat_map(|share| share.table.columns.keys());
        for name in names.collect::<IndexSet<_>>() {
            let column = shares.iter().try_fold(Column::default(), |mut column, share| {
                column.append(share.column(name)?);
                Ok(column)
            });
            pooled.columns.insert(name.clone(), column);
        }
        for share in shares {
            pooled.add_facts_of(share);
        }
        let len = pooled.len();
        pooled.missing_behind.values_mut().for_each(|counts| counts.resize(len, 0));
        pooled
    }

    /// Appends all that a table knows of its rows, other than their values.
    fn add_facts_of(&mut self, share: &Share<'_>) {
        let (table, rows, offset) = (share.table, share.rows(), self.len());
        let moved = |row: u32| Some(share.position(row)? + offset as u32);
        for LeftOut { reason, counts } in &table.left_out {
            let counts = counts.iter().filter_map(|&(row, count)| Some((moved(row)?, count)));
            self.left_out.push(LeftOut { reason: reason.clone(), counts: counts.collect() });
        }
        for footer in &table.footers {
            self.footers.extend(moved(footer.row).map(|row| FooterRow { row, ..footer.clone() }));
        }
        if !table.is_dropped.is_empty() {
            self.is_dropped.resize(offset, false);
            self.is_dropped.extend(rows.iter().map(|&row| table.is_dropped(row)));
        }
        for (name, counts) in &table.missing_behind {
            let all = self.missing_behind.entry(name.clone()).or_default();
            all.resize(offset, 0);
            all.extend(rows.iter().map(|&row| counts[row as usize]));
        }
        rows.iter().for_each(|&row| self.origins.push(table.origin(row)));
        self.known_names.extend(table.known_names.iter().cloned());
        self.unexploded += table.unexploded;
        self.spanned_runs.extend(table.spanned_runs.iter().cloned());
        (self.name, self.is_rollup) = (table.name.clone(), table.is_rollup);
    }

    /// The runs that these ascending rows come from.
    pub fn runs_of(&self, rows: &[u32]) -> IndexSet<&str> {
        let spanned = self.spanned_runs.iter().map(String::as_str);
        self.origins.runs_of(rows).into_iter().chain(spanned).collect()
    }
}
