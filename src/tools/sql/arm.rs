//! The steps that choose one arm's rows, and take its metric's inputs from them.

use indexmap::{IndexMap, IndexSet};

use super::ArmInputs;
use super::aggregate::Inputs;
use super::relation::Relation;
use super::script::{Script, all_of, cannot_say, quoted};
use super::table::RunTables;
use super::typed::Sql;
use crate::engine::archive::Store;
use crate::engine::diagnostic::Result;
use crate::engine::expr::Formula;
use crate::engine::figure::Term;
use crate::engine::methodology::Methodology;
use crate::engine::project::MeasuredArm;
use crate::engine::table::{Criterion, Taken};

pub struct ArmRows<'a> {
    pub store: &'a Store,
    pub arm: &'a MeasuredArm<'a>,
    /// Whether all that is wanted is to know if a query can be written.
    pub is_trial: bool,
}

impl<'a> ArmRows<'a> {
    pub(super) fn observe(&self, script: &mut Script) -> Result<ArmInputs<'a>> {
        let MeasuredArm { name, measure, dataset, metric } = self.arm;
        let name = name.unwrap_or("figure");
        if let Some(reason) = &measure.excluded_as {
            return self.observe_excluded(script, name, reason);
        }
        let rows = self.chosen(script, name, &dataset.rules.methodology, &[])?;
        let (mut observer, mut inputs) = (Inputs::new(rows, ""), Vec::new());
        for Term { formula, conditions, missing, .. } in metric.term.all() {
            inputs.extend(observer.observe(script, formula, conditions, *missing)?);
        }
        let keys = observer.keys(&Vec::from_iter(metric.averaging.columns().cloned()))?;
        let step = observer.finish(script, &format!("{name}_inputs"));
        Ok(ArmInputs { name, metric, step, inputs, keys, excluded: None })
    }

    /// Keeps the excluded rows. Each is charged to the first exclusion that holds for it.
    fn observe_excluded(
        &self,
        script: &mut Script,
        name: &'a str,
        reason: &str,
    ) -> Result<ArmInputs<'a>> {
        let metric = &self.arm.metric;
        let mut methodology = Methodology::clone(&self.arm.dataset.rules.methodology);
        let rule = methodology.tables.get_mut(&metric.table);
        let rule = rule.filter(|rule| rule.from.is_none() && rule.duplicates.is_none());
        let exclusions = rule.map(|rule| std::mem::take(&mut rule.exclude)).unwrap_or_default();
        let Some(place) = exclusions.get_index_of(reason) else {
            return Err(cannot_say("it counts rows that are gone before SQL can see them"));
        };
        let columns: Vec<&str> = exclusions.values().flat_map(Formula::names).collect();
        let rows = self.chosen(script, name, &methodology, &columns)?;
        let mut tests = Vec::new();
        for (at, condition) in exclusions.values().take(place + 1).enumerate() {
            let truth = if at == place { "IS TRUE" } else { "IS NOT TRUE" };
            tests.push(format!("{} {truth}", rows.condition(script, condition)?));
        }
        let (inputs, keys, excluded) = (Vec::new(), Vec::new(), Some(all_of(&tests)));
        Ok(ArmInputs { name, metric, step: rows.step, inputs, keys, excluded })
    }

    /// The rows that meet the arm's criteria, with the metric's columns and `others`.
    fn chosen(
        &self,
        script: &mut Script,
        name: &str,
        methodology: &Methodology,
        others: &[&str],
    ) -> Result<Relation> {
        let criteria = self.arm.measure.choice.criteria();
        // Units matter only to intervals.
        let mut metric = self.arm.metric.clone();
        metric.unit.clear();
        let mut wanted = IndexSet::<&str>::from_iter(metric.columns());
        wanted.extend(criteria.iter().flat_map(|criterion| criterion.columns()));
        wanted.extend(others);
        let taken = self.arm.dataset.runs.iter().filter_map(|run| run.taken.as_ref());
        wanted.extend(taken.flat_map(|taken| &taken.columns).map(String::as_str));
        let mut rows = self.pooled(script, methodology, &Vec::from_iter(wanted))?;
        let tests = criteria.into_iter().map(|criterion| test(script, &rows, criterion));
        let tests = tests.collect::<Result<Vec<_>>>()?;
        if !tests.is_empty() {
            rows.narrow(script, &format!("{name}_rows"), &format!("WHERE {}", all_of(&tests)));
        }
        Ok(rows)
    }

    /// The metric's table, pooled over the runs.
    fn pooled(
        &self,
        script: &mut Script,
        methodology: &Methodology,
        wanted: &[&str],
    ) -> Result<Relation> {
        let (dataset, table) = (self.arm.dataset, &self.arm.metric.table);
        if dataset.runs.len() > 1 && methodology.spans_runs(table) {
            return Err(cannot_say("its table is a roll-up across runs"));
        }
        let mut parts = Vec::new();
        for facts in &dataset.runs {
            let run = self.store.get(&facts.name)?;
            if self.is_trial && !super::files::is_surely_readable(run) {
                return Err(cannot_say("DuckDB may not read one of its files"));
            }
            // Every run is under the same rules, so a trial need follow them for only one.
            if self.is_trial && !parts.is_empty() {
                continue;
            }
            let tables =
                RunTables { run, methodology, limits: &dataset.limits, is_trial: self.is_trial };
            let mut rows = tables.build(script, table, wanted)?;
            if let Some(taken) = facts.taken.as_ref().filter(|taken| !taken.replaced.is_empty()) {
                keep_newest(script, &mut rows, taken)?;
            }
            if dataset.runs.len() == 1 {
                return Ok(rows);
            }
            let values =
                wanted.iter().map(|name| Ok(((*name).to_owned(), rows.column(name)?.clone())));
            let values = values.collect::<Result<IndexMap<_, _>>>()?;
            parts.push((values, format!("FROM {}", rows.step)));
        }
        Ok(Relation::union(script, "pooled", &parts))
    }
}

fn test(script: &mut Script, rows: &Relation, criterion: &Criterion) -> Result<String> {
    let is_among = |value: &Sql, keys: &[String]| {
        let keys: Vec<String> = keys.iter().map(|key| quoted(key)).collect();
        format!("coalesce({}, '') IN ({})", value.key(), keys.join(", "))
    };
    Ok(match criterion {
        Criterion::Holds(condition) => rows.condition(script, condition)?,
        Criterion::Column(column, keys) => is_among(rows.column(column)?, keys),
        Criterion::Value(formula, keys) => {
            is_among(&rows.translate(script, formula, &[], None)?, keys)
        }
        Criterion::Fails(condition) => {
            format!("{} IS NOT TRUE", rows.condition(script, condition)?)
        }
        Criterion::Never => "false".to_owned(),
    })
}

/// Keeps the groups that no newer run of the series has.
fn keep_newest(script: &mut Script, rows: &mut Relation, taken: &Taken) -> Result<()> {
    let keys =
        taken.columns.iter().map(|it| Ok(format!("coalesce({}, '')", rows.column(it)?.key())));
    let keys = keys.collect::<Result<Vec<_>>>()?.join(", ");
    let list = |group: &Vec<String>| Vec::from_iter(group.iter().map(|key| quoted(key))).join(", ");
    let groups = Vec::from_iter(taken.newest.iter().map(|group| format!("[{}]", list(group))));
    rows.narrow(script, "newest", &format!("WHERE [{keys}] IN ({})", groups.join(", ")));
    Ok(())
}
