//! The rules of one table.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Missing, Unit};
use crate::engine::diagnostic::{Located, OneOrMany};
use crate::engine::expr::Formula;

/// Rows from files, or a roll-up of another table. The steps run in the order of these keys.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TableRule {
    /// Globs over source names; `{name}` becomes a column. Every row file if absent.
    pub files: Option<Located<OneOrMany>>,
    /// The array of rows, or the object whose entries are rows.
    pub at: Option<String>,
    /// Repeats each row for every element of this field, or of these lists that run in parallel.
    /// `a[]` goes one level further into a list of lists.
    pub explode: Option<Located<OneOrMany>>,
    /// Repeats each row for each of these fields, with its name in `_key` and its value in `_value`.
    pub unpivot: Option<Located<OneOrMany>>,
    /// Makes this table a roll-up of another.
    pub from: Option<Located<String>>,
    /// A roll-up has a row for each combination of these columns.
    #[serde(default)]
    pub group_by: OneOrMany,
    /// Makes a roll-up group the rows of pooled runs together, and not run by run.
    #[serde(default)]
    pub across_runs: bool,
    /// What a missing input to a roll-up's aggregates means.
    pub missing: Option<Missing>,
    /// Columns that together must be unique.
    pub key: Option<Located<OneOrMany>>,
    /// Which of the rows that share a key to keep.
    pub duplicates: Option<Located<Duplicates>>,
    #[serde(default)]
    pub join: Vec<Join>,
    /// Columns worked out from others.
    #[serde(default)]
    pub columns: IndexMap<String, Formula>,
    /// Rows to leave out, counted under each name. The first that holds names the row.
    #[serde(default)]
    pub exclude: IndexMap<String, Formula>,
    /// Fields that a run may lack altogether.
    #[serde(default)]
    pub optional_fields: OneOrMany,
    pub unit: Option<Located<Unit>>,
    /// What the units are called, in the plural.
    pub unit_label: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Duplicates {
    /// Stop, naming both rows.
    #[default]
    Error,
    /// Keep the first.
    First,
    /// Keep the last.
    Last,
}

/// Looks up one row of another table for each row of this one.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Join {
    pub table: Located<String>,
    /// Columns that both tables have.
    pub on: OneOrMany,
    /// Whether a row may have no match.
    #[serde(default)]
    pub optional: bool,
}

impl TableRule {
    /// Whether it says which files hold its rows, or how they are cut into rows.
    pub fn reads_files(&self) -> bool {
        self.files.is_some() || self.at.is_some() || !self.repeated_for().is_empty()
    }

    /// The fields of which each element, or each field itself, makes a row.
    pub fn repeated_for(&self) -> Vec<String> {
        [self.exploded(), self.unpivoted()].concat()
    }

    /// Whether both rules cut the same files into the same rows.
    pub fn cuts_rows_like(&self, other: &TableRule) -> bool {
        self.at == other.at && self.explode == other.explode && self.unpivot == other.unpivot
    }

    pub fn exploded(&self) -> &[String] {
        self.explode.as_ref().map_or(&[], |fields| fields)
    }

    pub fn unpivoted(&self) -> &[String] {
        self.unpivot.as_ref().map_or(&[], |fields| fields)
    }

    /// Whether it shapes its rows in a way that readers of archive format 1 do not know.
    pub(super) fn needs_format_2(&self) -> bool {
        let is_list =
            |key: &Located<OneOrMany>| key.source.text()[key.span.clone()].starts_with('[');
        self.across_runs
            || self.unpivot.is_some()
            || self.explode.as_ref().is_some_and(is_list)
            || self.exploded().iter().any(|field| field.ends_with("[]"))
            || self.matched_columns().any(|column| column == "_row")
            || self.columns.values().chain(self.exclude.values()).any(Formula::needs_format_2)
    }

    /// The names in `explode`, without any `[]` after them.
    pub fn exploded_fields(&self) -> impl Iterator<Item = &str> {
        self.exploded().iter().map(|written| written.trim_end_matches("[]"))
    }

    /// The tables that must be built before this one.
    pub fn sources(&self) -> impl Iterator<Item = &Located<String>> {
        self.from.iter().chain(self.join.iter().map(|join| &join.table))
    }

    pub fn key_columns(&self) -> &[String] {
        self.key.as_ref().map_or(&[], |key| key)
    }

    /// The columns that tell one of its rows from every other, if the rule names any.
    pub fn identity(&self) -> &[String] {
        if self.from.is_some() { &self.group_by } else { self.key_columns() }
    }

    /// The columns that `key` and the joins match rows on.
    pub fn matched_columns(&self) -> impl Iterator<Item = &String> {
        self.key_columns().iter().chain(self.join.iter().flat_map(|join| join.on.iter()))
    }

    /// Whether `optional_fields` lists the field, or one that holds it.
    pub fn is_optional(&self, field: &str) -> bool {
        let mut rests =
            self.optional_fields.iter().filter_map(|it| field.strip_prefix(it.as_str()));
        rests.any(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }
}
