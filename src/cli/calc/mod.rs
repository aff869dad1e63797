//! `recount calc`.

mod args;
mod expect;
mod sealed;
mod shape;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde_json::json;

pub use args::Args;

use super::{Output, Verdict, figures};
use crate::engine::diagnostic::{Located, Problem, Result, Source, counted};
use crate::engine::document::Written;
use crate::engine::expr::Formula;
use crate::engine::figure::{Alternative, Dataset, Figure, Metric, Needs, Selection, group_label};
use crate::engine::input::{likely_columns, survey};
use crate::engine::methodology::{DEFAULT_TABLE, Rules};
use crate::engine::table::{self, Limits, RowFiles, Rows};
use crate::engine::value::natural_order_of_lists;
use crate::host::Caller;
use crate::host::loose::{Inputs, Purpose, ReadOptions};

pub fn run(args: Args, caller: &Caller, output: &Output) -> Result<Verdict> {
    let (run, sealed) = sealed::open(caller, &args.paths)?.unzip();
    let rules = Arc::new(Rules::of(args.rules(caller, sealed.flatten())?));
    let expected = args.expect.as_deref().map(Written::parse).transpose()?;
    let subject = selection(&args.conditions)?;
    let baseline = args.vs.as_ref().map(|vs| selection(std::slice::from_ref(vs))).transpose()?;
    let limits = caller.limits()?;
    let mut tables = rules.methodology.tables.values();
    let options = ReadOptions {
        logs_as_written: tables.any(|table| table.at.is_some() && table.files.is_none()),
        ..args.read.options()
    };
    let facts = run.as_ref().map(|run| run.record.facts()).unwrap_or_default();
    let mut warnings_of_files = Vec::new();
    let inputs: &dyn RowFiles = match &run {
        Some(run) => run,
        None => &{
            let inputs = Inputs::gather(caller, &args.paths, &options, &limits, Purpose::Calc)?;
            inputs.warnings.iter().for_each(|warning| output.complain(warning));
            warnings_of_files.clone_from(&inputs.warnings);
            inputs
        },
    };
    table::require_all_taken(&rules.methodology, &inputs.names())?;
    if args.metrics.is_empty() {
        return list_fields(&args, &rules, inputs, &limits, output);
    }

    let needs = Needs {
        table: args.table.clone(),
        metrics: args.metrics.iter().map(Located::unnamed).collect(),
        columns: args.by.clone(),
        ..Needs::default()
    }
    .with_conditions([&subject].into_iter().chain(&baseline).flat_map(|it| &it.conditions));
    let load = |needs: &Needs| {
        let needs = std::slice::from_ref(needs);
        Dataset::load(rules.clone(), needs, inputs, facts.clone(), limits, true)
    };
    let mut dataset = load(&needs);
    dataset.groupings = IndexSet::<String>::from_iter(needs.columns.clone()).into_iter().collect();
    let metrics = needs
        .metrics
        .iter()
        .map(|metric| dataset.metric(metric, args.table.as_deref()))
        .collect::<Result<Vec<_>>>()?;
    let (mut computed, mut notes) = (Vec::new(), IndexSet::new());
    for metric in &metrics {
        let figures = by_group(&args, &dataset, metric, &subject, baseline.as_ref(), &mut notes)?;
        computed.extend(figures);
    }
    computed.sort_by(|a, b| natural_order_of_lists(a.group.values(), b.group.values()));
    let table = dataset.table(&metrics[0].table)?;
    let baseline_conditions = baseline.as_ref().map(|arm| &arm.conditions[..]);
    let mut warnings: Vec<_> =
        args.by.iter().filter_map(|column| table.similar_keys(column)).collect();
    warnings.extend(doubts(&dataset, &needs));
    warnings.extend(table.summaries_counted(&subject.conditions, baseline_conditions));
    warnings.extend(computed.iter().flat_map(reversals));
    warnings.iter().for_each(|warning| output.complain(warning));
    notes.extend(table.advice().map(str::to_owned));
    notes.iter().for_each(|note| output.log(format!("note: {note}")));

    let alternatives = |figure: &Figure| {
        let mut wider = needs.clone();
        wider.columns.extend(likely_columns(inputs, &rules.methodology, &limits));
        let dataset = load(&wider);
        let arms = [&subject].into_iter().chain(&baseline);
        let rows: Result<Vec<_>> =
            arms.map(|arm| dataset.rows(Some(&metrics[0].table), arm)).collect();
        let arms: Vec<_> = rows.iter().flatten().map(|rows| (&metrics[0], rows)).collect();
        Alternative::of_rows(figure, &arms)
    };
    let wrong = match &expected {
        Some(expected) => expect::compare(expected, &computed, &metrics[0], alternatives, output)?,
        None => None,
    };
    if output.is_json() {
        output.json(&json!({
            "figures": Vec::from_iter(computed.iter().map(figures::Worded::new)),
            "ok": wrong.is_none(),
            "problems": Vec::from_iter(wrong.iter().chain(&warnings).chain(&warnings_of_files)),
            "notes": notes,
        }))?;
    } else {
        figures::print(&computed, &args.by, output);
        if let Some(problem) = &wrong {
            output.complain(problem);
        }
    }
    Ok(wrong.is_none().into())
}

fn doubts(dataset: &Dataset, needs: &Needs) -> Vec<Problem> {
    let found = dataset.doubts(needs);
    let all = [found.own, found.of_rules, dataset.doubts_in_tables()].concat();
    let warnings = all.iter().map(|doubt| doubt.warning());
    let distinct: IndexMap<_, _> = warnings.map(|warning| (warning.to_string(), warning)).collect();
    distinct.into_values().collect()
}

fn reversals(figure: &Figure) -> Vec<Problem> {
    let mut name = format!("the comparison of `{}`", figure.metric);
    if !figure.group.is_empty() {
        name += &format!(" for {}", group_label(&figure.group));
    }
    figure.reversal_warnings(&name)
}

fn selection(conditions: &[String]) -> Result<Selection> {
    let conditions =
        conditions.iter().map(|condition| Formula::unnamed(condition)).collect::<Result<_>>()?;
    Ok(Selection { conditions, ..Selection::default() })
}

fn list_fields(
    args: &Args,
    rules: &Rules,
    inputs: &dyn RowFiles,
    limits: &Limits,
    output: &Output,
) -> Result<Verdict> {
    let rule = rules.methodology.table(args.table.as_deref().unwrap_or(DEFAULT_TABLE))?;
    let names: Vec<_> =
        table::files_of(&rules.methodology, rule, &inputs.names())?.into_keys().collect();
    let found = survey(inputs, &names, &table::request_for(rule, limits))?;
    if output.is_json() {
        output.json(&found)?;
    } else {
        figures::print_fields(&found, output);
        output.log("Add a metric, such as -m 'rate(FIELD)' or -m 'mean(FIELD)'.");
    }
    Ok(Verdict::Holds)
}

/// Computes a figure for each group that either arm has, and notes the rows that are in none.
fn by_group(
    args: &Args,
    dataset: &Dataset,
    metric: &Metric,
    subject: &Selection,
    baseline: Option<&Selection>,
    notes: &mut IndexSet<String>,
) -> Result<Vec<Figure>> {
    let table = dataset.table(&metric.table)?;
    let mut groups: IndexMap<Vec<String>, [Rows<'_>; 2]> = IndexMap::new();
    for (arm, selection) in [subject].into_iter().chain(baseline).enumerate() {
        let all = dataset.rows(Some(&metric.table), selection)?;
        let mut in_no_group = all.undecided.len();
        for (keys, rows) in all.split(&args.by)? {
            in_no_group -= rows.undecided.len();
            groups.entry(keys).or_insert_with(|| [table.none(), table.none()])[arm] = rows;
        }
        if in_no_group > 0 {
            let rows = counted(in_no_group, "row");
            let note =
                format!("a missing value leaves {rows} undecided in groups that are not shown");
            notes.insert(note);
        }
    }
    let figure = |(keys, [ours, theirs]): (Vec<String>, [Rows<'_>; 2])| {
        let figure = match baseline {
            Some(_) => metric.compare(&ours, &theirs, args.contrast.unwrap_or_default())?,
            None => metric.figure(&ours)?,
        };
        Ok(Figure { group: args.by.iter().cloned().zip(keys).collect(), ..figure })
    };
    let figures: Vec<Result<Figure>> = Vec::from_iter(groups).into_par_iter().map(figure).collect();
    figures.into_iter().collect()
}

/// Wraps a flag's value so that a problem with it points at the flag's name.
fn flag<T>(name: &str, value: T) -> Located<T> {
    Located { value, source: Source::unnamed(name), span: 0..name.len() }
}
