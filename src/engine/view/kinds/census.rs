//! What an accuracy report says beside its scores: what could have been tested, what was left
//! out, and how to get the same numbers again.

use std::collections::HashMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::engine::diagnostic::{Code, Located, Result, did_you_mean};
use crate::engine::expr::Formula;
use crate::engine::figure::{Basis, Figure, Pooling, Selection};
use crate::engine::table::Rows;
use crate::engine::value::text_key;
use crate::engine::view::builder::{Line, ViewBuilder, exact, group};
use crate::engine::view::keys::{Text, placed};
use crate::engine::view::wording::one_line;
use crate::engine::view::{Cell, Form, ViewNote};

/// A metric that counts the cases open to injection, or one for each class.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`eligible` is a metric's name, or a table of them by class")]
pub enum Eligible {
    One(String),
    ByClass(IndexMap<String, String>),
}

/// The metrics of `eligible`, each under its class's key; under `None` if one serves all.
pub fn eligible_metrics(eligible: &Located<Eligible>) -> IndexMap<Option<&str>, Text> {
    match &eligible.value {
        Eligible::One(metric) => IndexMap::from([(None, placed(eligible, metric))]),
        Eligible::ByClass(metrics) => (metrics.iter())
            .map(|(class, metric)| (Some(text_key(class)), placed(eligible, metric)))
            .collect(),
    }
}

/// Adds `eligible` to the classes that have it.
///
/// A metric for one class is taken over its whole table. One for all classes is split by class,
/// if its table has them.
pub fn add_eligible(
    view: &mut ViewBuilder<'_>,
    eligible: &Located<Eligible>,
    lines: &mut [Line],
    class: &Formula,
) -> Result<()> {
    for (only, written) in eligible_metrics(eligible) {
        let classes = || lines.iter().map(|line| line.keys[0].as_str());
        if let Some(unknown) = only.filter(|only| classes().all(|class| class != *only)) {
            let problem =
                eligible.problem(Code::BadAddress, format!("no row has the class `{unknown}`"));
            return Err(problem.help(did_you_mean(unknown, "classes", classes())));
        }
        let metric = view.metric(&written)?;
        let table = view.dataset.table(&metric.table)?;
        let applies = |formula: &Formula| formula.names().all(|name| table.has_column(name));
        let conditions = view.spec.condition.iter().filter(|it| applies(it)).cloned().collect();
        let selection = Selection { conditions, ..Selection::default() };
        let rows = view.dataset.rows(Some(&metric.table), &selection)?;
        let split: Option<HashMap<String, Rows<'_>>> = if only.is_none() && applies(class) {
            Some(rows.split_by(class)?.into_iter().collect())
        } else {
            None
        };
        for line in lines.iter_mut().filter(|line| only.is_none_or(|only| line.keys[0] == only)) {
            if let Some(rows) = split.as_ref().map_or(Some(&rows), |split| split.get(&line.keys[0]))
            {
                line.entries.push(view.add("eligible", &line.keys, metric.figure(rows)?));
            }
        }
    }
    Ok(())
}

/// A row for each rule of exclusion, even one that took nothing.
pub fn exclusions(view: &mut ViewBuilder<'_>, all: &Rows<'_>) -> Result<()> {
    let rules = &view.dataset.rules.methodology.table(&all.table.name)?.exclude;
    let mut counts: IndexMap<String, usize> = rules.keys().map(|name| (name.clone(), 0)).collect();
    counts.extend(all.excluded());
    if counts.is_empty() {
        view.notes.push(ViewNote::NoExclusions);
        return Ok(());
    }
    let read = all.used.len() + all.dropped.len();
    let whole = view.dataset.metric(&Located::unnamed("count(*)"), Some(&all.table.name))?;
    let whole = whole.without_interval().figure(all)?;
    let add = |(rule, count): (&String, &usize)| {
        let working = format!("the number of rows that are excluded as `{rule}`");
        let mut basis = Basis { working: Some(working), ..whole.basis.clone() };
        basis.measures.iter_mut().for_each(|measure| measure.excluded_as = Some(rule.clone()));
        let pooling = Pooling { runs: whole.pooling.runs.clone(), ..Pooling::default() };
        let figure = Figure { basis, pooling, ..exact("excluded", Ok(*count as f64), read) };
        view.add("excluded", &group([("rule", rule)]), figure)
    };
    let lines = Line::zip(&[counts.iter().map(add).collect()]);
    let table = view.tabulate(&lines, ["Condition", "Rows"], |view, line| {
        let condition = rules.get(&line.keys[0]).map(|rule| one_line(rule.text()));
        vec![
            condition.map_or_else(Cell::blank, Cell::Text),
            view.cell(&line.entries[0], Form::Bare),
        ]
    });
    table.caption = Some("Excluded rows".to_owned());
    Ok(())
}

/// The scoring rule, the seeds and the hashes.
pub fn provenance<'k>(
    view: &mut ViewBuilder<'_>,
    all: &Rows<'_>,
    outcome: &Formula,
    hits: impl Iterator<Item = (&'k String, &'k Formula)>,
) -> Result<()> {
    let methodology = &view.dataset.rules.methodology;
    let columns = &methodology.table(&all.table.name)?.columns;
    let rule = |formula: &Formula| match formula.bare_name() {
        Some(name) if !columns.contains_key(name) => format!("the field {name}"),
        name => one_line(name.map_or(formula, |name| &columns[name]).text()),
    };
    let notes = &mut view.notes;
    notes.push(ViewNote::ScoringRule(rule(outcome)));
    for (name, hit) in hits {
        notes.push(ViewNote::HitRule { name: name.clone(), rule: rule(hit) });
    }
    notes.push(ViewNote::AccuracyTerms);
    for run in &view.dataset.runs {
        let seeds = run.meta.iter().filter(|(key, _)| key.to_ascii_lowercase().contains("seed"));
        let seeds = seeds.map(|(key, value)| format!("{key} {value}")).collect();
        notes.push(ViewNote::RunHash { run: run.name.clone(), seeds, hash: run.hash.clone() });
    }
    notes.push(ViewNote::MethodologySeed(methodology.statistics.options().seed));
    Ok(())
}
