//! The doubts about the formulas in one use of a dataset: misspelt texts, wrong orders and the like.

use indexmap::IndexSet;

use super::{Dataset, Needs};
use crate::engine::expr::Formula;
use crate::engine::methodology::DEFAULT_TABLE;
use crate::engine::table::Doubt;

/// The doubts of one use, by who they belong to.
#[derive(Default)]
pub struct Doubts {
    /// In the use's own conditions and expressions, which are written for these rows.
    pub own: Vec<Doubt>,
    /// In named metrics and the tables' rules, which serve other runs too.
    pub of_rules: Vec<Doubt>,
}

impl Dataset {
    /// The dataset must have been loaded with these needs. A faulty one is passed over.
    pub fn doubts(&self, needs: &Needs) -> Doubts {
        let mut found = Doubts::default();
        let mut tables: IndexSet<String> = needs.table.iter().cloned().collect();
        for written in &needs.metrics {
            let Ok(metric) = self.metric(written, needs.table.as_deref()) else {
                continue;
            };
            let is_named = matches!(self.rules.metric(&metric.name), Ok(Some(_)));
            for (position, term) in metric.term.all().into_iter().enumerate() {
                let list =
                    if position == 0 && !is_named { &mut found.own } else { &mut found.of_rules };
                list.extend(self.doubts_in_aggregates(&metric.table, &term.formula));
                let conditions = term.conditions.iter();
                list.extend(conditions.flat_map(|it| self.doubts_in(&metric.table, it)));
            }
            let conditions = metric.condition.iter();
            found.of_rules.extend(conditions.flat_map(|it| self.doubts_in(&metric.table, it)));
            tables.insert(metric.table);
        }
        tables.insert(DEFAULT_TABLE.to_owned());
        for formula in &needs.formulas {
            let has_columns = |name: &&String| {
                let inputs = formula.aggregates.iter().flat_map(|call| call.columns());
                let mut columns = formula.names().chain(inputs);
                self.table(name).is_ok_and(|table| columns.all(|it| table.has_column(it)))
            };
            if let Some(table) = tables.iter().find(has_columns) {
                found.own.extend(self.doubts_in(table, formula));
                found.own.extend(self.doubts_in_aggregates(table, formula));
            }
        }
        found
    }

    /// The doubts in the exclusions and derived columns of the tables that were built.
    pub fn doubts_in_tables(&self) -> Vec<Doubt> {
        let mut found = Vec::new();
        for (name, rule) in &self.rules.methodology.tables {
            let Ok(table) = self.table(name) else {
                continue;
            };
            let derived = rule.columns.iter().filter(|(column, _)| table.has_column(column));
            for formula in rule.exclude.values().chain(derived.map(|(_, formula)| formula)) {
                found.extend(table.doubts(formula));
                if let Some(source) = &rule.from {
                    found.extend(self.doubts_in_aggregates(source, formula));
                }
            }
        }
        found
    }

    fn doubts_in(&self, table: &str, formula: &Formula) -> Vec<Doubt> {
        self.table(table).map(|table| table.doubts(formula)).unwrap_or_default()
    }

    fn doubts_in_aggregates(&self, table: &str, formula: &Formula) -> Vec<Doubt> {
        let inputs =
            formula.aggregates.iter().flat_map(|call| call.inputs.iter().chain(&call.filter));
        inputs.flat_map(|input| self.doubts_in(table, input)).collect()
    }
}
