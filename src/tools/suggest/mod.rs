//! Going backwards, from a written number to the figures that print as it.
//!
//! Among enough figures any number has a match, so a match is a lead and never a verification.

mod bind;
mod groupings;
mod rank;
mod sweep;
mod table;
mod write;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

pub use bind::{Suggestion, Suggestions, suggest};
pub use table::TableSuggestion;

use crate::engine::diagnostic::{Located, Problem, Result};
use crate::engine::document::{Document, Written};
use crate::engine::figure::{Address, Figure, Needs, Part, Target};
use crate::engine::input::likely_columns;
use crate::engine::project::{Evidence, Plan, Project, Reach, Scoring};

/// A long paper has a number near almost any figure, and an interval may take a bootstrap. Past
/// this many leads, one gets its interval only if a number that it may match has more to check.
const MOST_INTERVALS: usize = 300;

/// What a search found.
pub struct Search {
    /// For each number sought, its matches; the plainest address comes first.
    pub matches: Vec<Vec<Match>>,
    /// How many figures were tried.
    pub tried: usize,
    /// Whether some groupings were left out to save time.
    pub is_partial: bool,
    /// Why some runs could not be searched.
    pub problems: Vec<Problem>,
}

#[derive(Clone)]
pub struct Match {
    pub address: Address,
    pub figure: Figure,
    /// All the keys of each column that the address filters on; empty unless a sweep found it.
    keys: Arc<Keys>,
}

type Keys = IndexMap<String, Vec<String>>;

/// Tries the named figures, the addresses and views in use, and each current run's metrics by the
/// groupings in use and by columns with few values.
pub fn search(project: &Arc<Project>, sought: &[Written]) -> Result<Search> {
    Ok(search_in(&Searched::load(project)?, sought))
}

/// The rows that a search goes through.
struct Searched {
    evidence: Evidence,
    /// Each series, and each current run outside one, by name.
    runs: Vec<(String, Vec<Scoring>)>,
    known: Vec<Address>,
    in_use: BTreeSet<Vec<String>>,
}

impl Searched {
    fn load(project: &Arc<Project>) -> Result<Searched> {
        let known = known_addresses(project)?;
        let in_use = groupings::in_use(project, &known);
        let (evidence, runs) = load(project, &known, &in_use);
        Ok(Searched { evidence, runs, known, in_use })
    }
}

fn search_in(searched: &Searched, sought: &[Written]) -> Search {
    let Searched { evidence, runs, known, in_use } = searched;
    let project = &evidence.project;
    let mut search = Search {
        matches: Vec::new(),
        tried: 0,
        is_partial: false,
        problems: project.store.verify().problems,
    };
    search.problems.retain(Problem::is_error);
    if sought.is_empty() {
        return search;
    }
    let mut leads = Vec::new();
    for (name, pool) in runs {
        let Ok(dataset) = evidence.dataset(pool) else { continue };
        let swept = sweep::sweep(name, dataset, in_use, sought);
        search.tried += swept.tried;
        search.is_partial |= swept.is_partial;
        leads.extend(swept.leads);
    }
    let in_full = |address: Address, keys: Arc<Keys>| {
        Some(Match { figure: evidence.figure(&address).ok()?, address, keys })
    };
    let detailed = Vec::from_iter(sought.iter().filter(|written| !written.is_one_number()));
    let are_few = leads.len() <= MOST_INTERVALS;
    let completed = |lead: Match| {
        if are_few || detailed.iter().any(|written| written.could_hold(&lead.figure)) {
            return in_full(lead.address, lead.keys);
        }
        Some(lead)
    };
    let mut found: Vec<Match> = leads.into_par_iter().filter_map(completed).collect();
    let listed = Vec::from_iter(known.iter().cloned().chain(view_addresses(evidence)));
    search.tried += listed.len();
    found.par_extend(listed.into_par_iter().filter_map(|address| in_full(address, Arc::default())));
    search.matches =
        sought.par_iter().map(|written| matches_of(written, &found, project)).collect();
    search
}

/// The named figures, and every address that a document or a quote cites.
fn known_addresses(project: &Project) -> Result<Vec<Address>> {
    let config = &project.config;
    let mut texts: IndexSet<String> = config.figures.keys().cloned().collect();
    texts.extend(config.quotes.iter().flat_map(|quote| quote.figures.iter().cloned()));
    for document in project.documents()?.sources.into_iter().map(Document::parse) {
        texts.extend(document.claims.into_iter().map(|claim| claim.address));
        let tests = document.findings.iter().flat_map(|finding| &finding.spec.tests);
        texts.extend(tests.map(|test| test.figure.value.clone()));
    }
    Ok(texts.iter().filter_map(|text| Address::parse(text).ok()).collect())
}

fn load(
    project: &Arc<Project>,
    known: &[Address],
    in_use: &BTreeSet<Vec<String>>,
) -> (Evidence, Vec<(String, Vec<Scoring>)>) {
    let mut plan = Plan::new(project);
    known.iter().for_each(|address| plan.address(address));
    project.config.views.keys().for_each(|name| plan.view(name));
    let mut runs = Vec::new();
    // The address of a series outlasts a rerun, so it stands for the runs in it.
    let is_alone = |record| project.series.of_run(record, &project.store).is_empty();
    let alone = project.store.runs().filter(|run| run.is_current() && is_alone(&run.record));
    for name in project.config.series.keys().map(String::as_str).chain(alone.map(|run| run.name()))
    {
        let target = Target { name: name.to_owned(), methodology: None };
        let Ok(pool) = project.scorings(&target, Reach::Newest) else { continue };
        let newest = &pool[pool.len() - 1].whole();
        let (Ok(run), Ok(rules)) = (project.store.get(&newest.run), project.rules(newest)) else {
            continue;
        };
        let mut columns = likely_columns(&**run, &rules.methodology, &project.config.limits);
        columns.extend(in_use.iter().flatten().cloned());
        let metrics = rules.metric_names().into_iter().map(Located::unnamed).collect();
        plan.runs(&pool, Needs { metrics, columns, ..Needs::default() });
        runs.push((target.name, pool));
    }
    (plan.load(), runs)
}

fn view_addresses(evidence: &Evidence) -> Vec<Address> {
    let views = evidence.project.config.views.keys().filter_map(|name| evidence.view(name).ok());
    let cells = views
        .flat_map(|view| view.entries.iter().map(|entry| entry.address(&view.name, Part::Value)));
    cells.filter_map(|text| Address::parse(&text).ok()).collect()
}

/// A figure that has several addresses, such as its run's and a view's, counts once.
fn matches_of(written: &Written, found: &[Match], project: &Project) -> Vec<Match> {
    let (mut addresses, mut figures) = (HashSet::new(), HashSet::new());
    let is_new = |found: &&Match| {
        let (figure, address) = (&found.figure, &found.address);
        let group: BTreeSet<_> = figure.group.clone().into_iter().collect();
        let identity =
            (address.part, figure.metric.clone(), group, figure.n, figure.value.map(f64::to_bits));
        let is_cell = project.config.views.contains_key(&address.target.name);
        (figures.insert(identity) || !is_cell)
            && addresses.insert((address.canonical().to_string(), address.part))
    };
    let holding = found
        .iter()
        .filter(|found| found.address.part != Part::Value || !written.is_far_from(&found.figure))
        .filter(|found| found.keys.is_empty() || sweep::is_worded_for(written, &found.figure))
        .filter(|found| written.check(&found.figure, found.address.part).is_ok());
    holding.filter(is_new).cloned().collect()
}
