//! How the files became the table that a figure reads: what a reader must do before counting.

use indexmap::IndexSet;
use serde::Serialize;

use super::Dataset;
use crate::engine::methodology::{Duplicates, Missing};
use crate::engine::table::{Criterion, TablePlan, Wanted, plans};

/// The rules of one table, less the columns that the figure does not need.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Preparation {
    pub table: String,
    /// They are in the order in which they run.
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Step {
    /// A word or two, such as `join`.
    pub kind: &'static str,
    /// A phrase, with names and expressions in backticks.
    pub text: String,
}

impl Dataset {
    /// Prepares the table that has these columns, after the tables that it is built from.
    pub(super) fn preparations(&self, table: &str, columns: &[&str]) -> Vec<Preparation> {
        let columns: IndexSet<String> = columns.iter().map(|&name| name.to_owned()).collect();
        let wanted = Wanted::from([(table.to_owned(), columns)]);
        let methodology = &self.rules.methodology;
        let mut are_apart = self.runs.len() > 1;
        let prepare = |plan: TablePlan<'_>| {
            let missing = plan.rule.missing.or(methodology.statistics.missing);
            let mut steps = steps(&plan, missing);
            are_apart &= !plan.rule.across_runs;
            let meets_rows = |step: &Step| ["roll-up", "duplicates", "join"].contains(&step.kind);
            if are_apart && steps.iter().any(meets_rows) {
                let text = "these steps are taken in each run alone".to_owned();
                steps.insert(0, Step { kind: "runs", text });
            }
            Preparation { table: plan.name.to_owned(), steps }
        };
        plans(methodology, &wanted).into_iter().map(prepare).collect()
    }

    /// A step for each of these runs that has rows which a newer run of its series replaces. None
    /// is needed where the criteria name one group, since only its newest run is among the runs.
    pub(super) fn replacements(&self, runs: &[String], criteria: &[&Criterion]) -> Vec<Step> {
        let is_fixed = |column: &String| {
            let fixes = |it: &&Criterion| matches!(it, Criterion::Column(name, keys) if name == column && keys.len() == 1);
            criteria.iter().any(fixes)
        };
        let runs: IndexSet<&String> = runs.iter().collect();
        let mut steps = Vec::new();
        for run in self.runs.iter().filter(|run| runs.contains(&run.name)) {
            let Some(taken) = &run.taken else { continue };
            if taken.replaced.is_empty() || taken.columns.iter().all(is_fixed) {
                continue;
            }
            let group = |keys: &Vec<String>| {
                let pairs = taken.columns.iter().cloned().zip(keys.iter().cloned());
                let tests = pairs.map(|(column, key)| Criterion::Column(column, vec![key]).text());
                Vec::from_iter(tests).join(" AND ")
            };
            let groups = Vec::from_iter(taken.replaced.iter().map(group)).join(" OR ");
            let text = format!("leave out the rows of `{}` where `{groups}`", run.name);
            steps.push(Step { kind: "replaced", text });
        }
        steps
    }
}

fn steps(plan: &TablePlan<'_>, missing: Option<Missing>) -> Vec<Step> {
    let (rule, mut steps) = (plan.rule, Vec::new());
    let mut add = |kind, text: String| steps.push(Step { kind, text });
    if let Some(files) = &rule.files {
        add("files", codes(files));
    }
    if let Some(at) = &rule.at {
        add("rows at", format!("`{at}`"));
    }
    if !rule.exploded().is_empty() {
        add("explode", format!("a row for each element of {}", codes(rule.exploded())));
    }
    if !rule.unpivoted().is_empty() {
        add("unpivot", format!("a row for each of {}", codes(rule.unpivoted())));
    }
    if let Some(from) = &rule.from {
        let scope = if rule.across_runs { ", across runs" } else { "" };
        let zero = if missing == Some(Missing::Zero) { "; a missing input is zero" } else { "" };
        add("roll-up", format!("`{}` by {}{scope}{zero}", from.value, codes(&rule.group_by)));
    }
    let kept = match rule.duplicates.as_deref() {
        Some(Duplicates::First) => Some("first"),
        Some(Duplicates::Last) => Some("last"),
        Some(Duplicates::Error) | None => None,
    };
    if let Some(kept) = kept {
        add("duplicates", format!("the {kept} row for each {}", codes(rule.key_columns())));
    }
    for join in &rule.join {
        let optional = if join.optional { ", where there is a match" } else { "" };
        add("join", format!("`{}` on {}{optional}", join.table.value, codes(&join.on)));
    }
    for (name, formula) in &plan.derived {
        add("column", format!("`{name}` is `{}`", formula.text()));
    }
    for (name, condition) in &rule.exclude {
        add("exclude", format!("`{name}`: rows where `{}`", condition.text()));
    }
    steps
}

pub(super) fn codes(names: &[String]) -> String {
    Vec::from_iter(names.iter().map(|name| format!("`{name}`"))).join(", ")
}
