//! A step of the query, with the SQL for each of recount's columns in it.

use indexmap::{IndexMap, IndexSet};

use super::expression::Translator;
use super::script::{Names, Script, cannot_say, select};
use super::typed::{Sql, Type};
use crate::engine::diagnostic::Result;
use crate::engine::expr::Formula;

#[derive(Default)]
pub struct Relation {
    pub step: String,
    pub columns: IndexMap<String, Sql>,
    pub names: Names,
    /// The columns that the files have in another letter case.
    pub respelt: IndexSet<String>,
}

impl Relation {
    pub fn column(&self, name: &str) -> Result<&Sql> {
        let column = self.columns.get(name);
        column.ok_or_else(|| cannot_say(format!("DuckDB cannot supply the column `{name}`")))
    }

    /// Whether it has the column under this very name.
    pub fn has_exactly(&self, name: &str) -> bool {
        self.columns.contains_key(name) && !self.respelt.contains(name)
    }

    /// Makes the value a column, and gives the item of a `SELECT` that must define it.
    pub fn define(&mut self, name: &str, value: Sql) -> String {
        let identifier = self.names.fresh(name);
        let item = format!("{} AS {identifier}", value.text);
        self.columns.insert(name.to_owned(), value.kind.of(identifier));
        item
    }

    /// Moves on to a step that has these items as well.
    pub fn extend(&mut self, script: &mut Script, step: &str, items: Vec<String>) {
        if !items.is_empty() {
            let items = std::iter::once("*".to_owned()).chain(items);
            self.step = script.step(step, select(items, &format!("FROM {}", self.step)));
        }
    }

    /// Moves on to a step that has only the rows that pass a `WHERE` or `QUALIFY` clause.
    pub fn narrow(&mut self, script: &mut Script, step: &str, clause: &str) {
        self.step = script.step(step, format!("SELECT * FROM {}\n{clause}", self.step));
    }

    /// A formula over these columns: as the type needed, or else as its own.
    pub fn translate(
        &self,
        script: &mut Script,
        formula: &Formula,
        aggregates: &[Sql],
        need: Option<Type>,
    ) -> Result<Sql> {
        let fields = formula.names().map(|name| self.column(name).cloned());
        let fields = &fields.collect::<Result<Vec<_>>>()?;
        let mut translator = Translator { script, fields, aggregates };
        match need {
            Some(kind) => Ok(kind.of(translator.as_type(&formula.root, kind)?)),
            None => translator.value(&formula.root),
        }
    }

    pub fn condition(&self, script: &mut Script, formula: &Formula) -> Result<String> {
        Ok(self.translate(script, formula, &[], Some(Type::Truth))?.text)
    }

    /// The columns' keys, between commas.
    pub fn labels(&self, names: &[String]) -> Result<String> {
        let labels = names.iter().map(|name| Ok(self.column(name)?.label()));
        Ok(labels.collect::<Result<Vec<_>>>()?.join(", "))
    }

    /// The rows of several sources together. Each has values for some columns, and the rest of
    /// its `SELECT`.
    pub fn union(
        script: &mut Script,
        step: &str,
        sources: &[(IndexMap<String, Sql>, String)],
    ) -> Relation {
        let mut relation = Relation::default();
        for name in sources.iter().flat_map(|(values, _)| values.keys()) {
            if !relation.columns.contains_key(name) {
                let kinds = sources.iter().filter_map(|(values, _)| Some(values.get(name)?.kind));
                relation.define(name, Type::common(kinds).of(""));
            }
        }
        let part = |(values, rest): &(IndexMap<String, Sql>, String)| {
            let item = |(name, column): (&String, &Sql)| {
                let value = values.get(name).cloned().unwrap_or(Type::Null.of("NULL"));
                format!("{} AS {}", value.to(column.kind), column.text)
            };
            let filler = relation.columns.is_empty().then(|| "NULL AS \"-\"".to_owned());
            select(relation.columns.iter().map(item).chain(filler), rest)
        };
        let parts: Vec<String> = sources.iter().map(part).collect();
        relation.step = script.step(step, parts.join("\nUNION ALL\n"));
        relation
    }
}
