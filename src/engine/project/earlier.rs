//! The value that a figure has in each run of its series, so that a rerun hides no earlier result.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexSet;
use rayon::prelude::*;

use super::{Plan, Project};
use crate::engine::figure::{Address, Figure, Target};
use crate::engine::view::BY_RANK;

/// One run of a series, and what it alone gives for a figure.
pub struct Attempt {
    pub run: String,
    /// The version that scores the figure.
    pub version: Option<String>,
    /// It is absent if the run was withdrawn, or lacks what the figure needs.
    pub figure: Option<Figure>,
}

/// For each address that rests on a series of several runs, its newest runs, oldest first. Of a
/// series with `latest`, only the runs that have the figure's rows are given.
pub fn attempts(
    project: &Arc<Project>,
    addresses: &[Address],
    most_runs: usize,
) -> HashMap<String, Vec<Attempt>> {
    let mut all: HashMap<String, Vec<Attempt>> = HashMap::default();
    for (series, rule) in &project.config.series {
        let runs = project.series.runs(series);
        let rests_on_it = |address: &&Address| project.names_behind(address).contains(series);
        let addresses: Vec<&Address> = addresses.iter().filter(rests_on_it).collect();
        if runs.len() < 2 || addresses.is_empty() {
            continue;
        }
        let in_run = |run: &String| {
            let alone = BTreeMap::from([(series.clone(), project.under(run, None))]);
            let mut plan = Plan::new(&project.supposing(alone));
            addresses.iter().for_each(|address| plan.address(address));
            let evidence = plan.load();
            let attempt = |address: &&Address| {
                let query = evidence.project.query(address);
                let runs = query.and_then(|query| evidence.project.runs_of(&query));
                let own = runs.into_iter().flatten().find(|scoring| scoring.run == *run);
                let version = own.and_then(|scoring| scoring.methodology);
                Attempt { run: run.clone(), version, figure: evidence.figure(address).ok() }
            };
            Vec::from_iter(addresses.iter().map(attempt))
        };
        let runs = &runs[runs.len().saturating_sub(most_runs)..];
        let in_each_run: Vec<Vec<Attempt>> = runs.par_iter().map(in_run).collect();
        for (run, attempts) in runs.iter().zip(in_each_run) {
            let is_withdrawn = project.store.get(run).is_ok_and(|it| it.withdrawal().is_some());
            for (address, attempt) in addresses.iter().zip(attempts) {
                let figure = &attempt.figure;
                // Who leads among the groups of one run says nothing of the whole board.
                let is_standing = address.filters.contains_key(BY_RANK)
                    || figure.as_ref().is_some_and(|it| it.lead.is_some());
                let has_rows =
                    figure.as_ref().is_some_and(|it| it.n > 0 || !it.excluded.is_empty());
                if rule.latest.is_empty() || (!is_standing && (has_rows || is_withdrawn)) {
                    all.entry(address.to_string()).or_default().push(attempt);
                }
            }
        }
    }
    all
}

impl Project {
    /// The runs, series and globs that an address names, itself or through a view or a named figure.
    /// A view of change over time shows every run already, and so gives none.
    fn names_behind(&self, address: &Address) -> IndexSet<String> {
        let (config, name) = (&self.config, address.target.name.as_str());
        let view = config.views.get(name).filter(|view| !view.follows_runs_in_time());
        let figures = config.figure_order([name]).unwrap_or_default().into_iter();
        let figures = figures.filter_map(|name| config.figures.get(name)?.run.as_ref());
        let choices = figures.chain(view.map(|view| &view.run)).flat_map(|choice| choice.iter());
        let baseline = address.baseline.iter().filter_map(|baseline| baseline.run.clone());
        let targets = choices.map(|text| Target::parse(text)).chain(baseline);
        targets.map(|target| target.name).chain([name.to_owned()]).collect()
    }
}
