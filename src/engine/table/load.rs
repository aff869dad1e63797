//! Plans which fields each table needs, then builds the tables in order.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Column, Limits, RowFiles, RunFacts, Table, read, rollup};
use crate::engine::diagnostic::{Code, Result};
use crate::engine::expr::Formula;
use crate::engine::methodology::{Methodology, TableRule};
use crate::engine::value::Value;

/// The columns wanted of each table. A name that turns out not to exist fails only its users.
pub type Wanted = IndexMap<String, IndexSet<String>>;

/// A table that cannot be built fails only what uses it.
pub type Tables = IndexMap<String, Result<Arc<Table>>>;

/// Builds the wanted tables, reading each one's files once and keeping only the fields needed.
pub fn load<'a>(
    methodology: &'a Methodology,
    wanted: &'a Wanted,
    files: &dyn RowFiles,
    facts: &RunFacts,
    limits: &Limits,
) -> Tables {
    let mut tables = Tables::new();
    for plan in plans(methodology, wanted) {
        let build = || match &plan.rule.from {
            Some(from) => {
                let source = tables[from.as_str()].clone()?;
                let (mut table, groups) = rollup::start(&plan, source, methodology)?;
                add_run_columns(&mut table, &plan, facts);
                finish(table, &plan, Some(&groups), &tables)
            }
            None => {
                let mut table = read::read(&plan, methodology, files, facts, limits)?;
                add_run_columns(&mut table, &plan, facts);
                finish(table, &plan, None, &tables)
            }
        };
        let built = build();
        tables.insert(plan.name.to_owned(), built.map(Arc::new));
    }
    tables
}

/// Among tables that are pooled already, builds those again that group rows across runs.
pub fn roll_up_across_runs(methodology: &Methodology, wanted: &Wanted, tables: &mut Tables) {
    for plan in plans(methodology, wanted) {
        let Some(from) = &plan.rule.from else { continue };
        if !methodology.spans_runs(plan.name) {
            continue;
        }
        let built = tables[from.as_str()].clone().and_then(|source| {
            let every_row = Vec::from_iter(0..source.len() as u32);
            let spanned_runs = source.runs_of(&every_row).into_iter().map(str::to_owned).collect();
            let (table, groups) = rollup::start(&plan, source, methodology)?;
            finish(Table { is_pooled: true, spanned_runs, ..table }, &plan, Some(&groups), tables)
        });
        tables.insert(plan.name.to_owned(), built.map(Arc::new));
    }
}

/// The wanted tables and those that they are built from, sources first.
pub fn plans<'a>(methodology: &'a Methodology, wanted: &'a Wanted) -> Vec<TablePlan<'a>> {
    let known =
        wanted.keys().map(String::as_str).filter(|name| methodology.tables.contains_key(*name));
    // Parsing has refused circles, here and among columns.
    let order = methodology.table_order(known).unwrap_or_default();
    let mut wanted = wanted.clone();
    // A table adds to what is wanted of its sources, so it is planned before them.
    let plan = |name: &&'a str| TablePlan::new(name, &methodology.tables[*name], &mut wanted);
    let mut plans: Vec<TablePlan> = order.iter().rev().map(plan).collect();
    plans.reverse();
    plans
}

/// The fields that one table must be given, and the columns that it must work out.
pub struct TablePlan<'a> {
    pub name: &'a str,
    pub rule: &'a TableRule,
    /// Names that files, built-ins or joined tables must supply.
    pub fields: IndexSet<String>,
    /// The derived columns that are needed, inputs first.
    pub derived: Vec<(&'a str, &'a Formula)>,
}

impl<'a> TablePlan<'a> {
    /// Also adds to `wanted` what this table needs of the tables that it is built from.
    pub fn new(name: &'a str, rule: &'a TableRule, wanted: &mut Wanted) -> TablePlan<'a> {
        let asked = wanted.swap_remove(name).unwrap_or_default();
        let roots =
            asked.iter().map(String::as_str).chain(rule.exclude.values().flat_map(Formula::names));
        let order = rule.column_order(roots).unwrap_or_default();
        let derived: Vec<_> = order
            .iter()
            .filter_map(|name| rule.columns.get_key_value(*name))
            .map(|(name, formula)| (name.as_str(), formula))
            .collect();
        let plain = order.iter().filter(|name| !rule.columns.contains_key(**name));
        let fields: IndexSet<String> =
            plain.map(|name| (*name).to_owned()).chain(rule.matched_columns().cloned()).collect();
        for join in &rule.join {
            let theirs =
                fields.iter().map(|field| super::join::their_name(&join.table, field).to_owned());
            wanted.entry(join.table.value.clone()).or_default().extend(theirs);
        }
        if let Some(from) = &rule.from {
            let calls = derived.iter().flat_map(|(_, formula)| &formula.aggregates);
            let of_source = wanted.entry(from.value.clone()).or_default();
            of_source.extend(calls.flat_map(|call| call.columns()).map(str::to_owned));
            of_source.extend(rule.group_by.iter().cloned());
        }
        TablePlan { name, rule, fields, derived }
    }
}

fn finish(
    mut table: Table,
    plan: &TablePlan<'_>,
    groups: Option<&rollup::Groups>,
    tables: &Tables,
) -> Result<Table> {
    let rule = plan.rule;
    table.known_names.extend(rule.columns.keys().cloned());
    refuse_matching_on_derived(&table, rule)?;
    if let Some(key) = &rule.key {
        table.keep_unique(key, rule.duplicates.as_deref().copied().unwrap_or_default())?;
    }
    for join in &rule.join {
        let other = tables[join.table.as_str()].clone()?;
        table.join(join, &other, &plan.fields)?;
    }
    for field in plan.fields.iter().filter(|field| rule.is_optional(field)) {
        if !table.has_column(field) || table.respelt.contains(field) {
            table.columns.insert(field.clone(), Ok(Column::Nulls(table.len())));
        }
    }
    table.derive_and_exclude(plan, groups)?;
    table.forget_groupings();
    Ok(table)
}

fn add_run_columns(table: &mut Table, plan: &TablePlan<'_>, facts: &RunFacts) {
    let fixed = [
        ("_run", Some(&facts.name).filter(|name| !name.is_empty())),
        ("_date", facts.date.as_ref()),
        ("_kind", facts.kind.as_ref()),
    ];
    let fixed = fixed.into_iter().map(|(name, value)| (name.to_owned(), value));
    let meta = facts.meta.iter().map(|(key, value)| (format!("_meta.{key}"), Some(value)));
    for (name, value) in fixed.chain(meta) {
        if plan.fields.contains(&name) {
            let column = Column::repeated(value.map_or(Value::Null, Value::text), table.len());
            table.columns.insert(name.clone(), Ok(column));
        }
        if value.is_some() {
            table.known_names.insert(name);
        }
    }
}

fn refuse_matching_on_derived(table: &Table, rule: &TableRule) -> Result<()> {
    let mut lacking = rule.matched_columns().filter(|name| !table.has_column(name));
    let Some((name, formula)) = lacking.find_map(|name| rule.columns.get_key_value(name)) else {
        return Ok(());
    };
    let message = format!("`key` and `join` run before `columns`, so they cannot use `{name}`");
    let help =
        "match on the fields that it is made from; a joined table's own columns can be matched";
    Err(formula.problem(Code::BadConfig, message).help(help))
}
