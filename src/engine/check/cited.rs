//! Every address that the project cites, each computed once.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::{Context, ParsedDocuments, Problems};
use crate::engine::diagnostic::{Code, Problem, Result};
use crate::engine::figure::{Address, Figure, Part};
use crate::engine::project::{Evidence, Project, Query, Scoring};

/// A figure with what it rests on.
pub struct Cited {
    /// The address is canonical, and names no part.
    pub address: Address,
    pub query: Query,
    pub runs: Vec<Scoring>,
    pub figure: Figure,
}

/// Each address as written, parsed.
pub(super) type Addresses = IndexMap<String, Result<Address>>;

pub(super) fn addresses(project: &Project, documents: &ParsedDocuments) -> Addresses {
    let findings = documents.listed.iter().flat_map(|document| &document.findings);
    let of_findings = findings.flat_map(|finding| &finding.spec.tests);
    let tests = of_findings.chain(project.config.gates.iter().flat_map(|gate| &gate.tests));
    let written = documents
        .claims()
        .map(|claim| &claim.address)
        .chain(tests.map(|test| &test.figure.value))
        .chain(project.config.figures.keys());
    written.map(|text| (text.clone(), Address::parse(text))).collect()
}

pub(super) struct Citations {
    addresses: Addresses,
    figures: IndexMap<String, Result<Arc<Cited>>>,
}

impl Citations {
    pub fn resolve(evidence: &Evidence, addresses: Addresses) -> Citations {
        let mut distinct: IndexMap<String, Address> = IndexMap::new();
        for address in addresses.values().flatten() {
            let whole = distinct
                .entry(address.canonical().to_string())
                .or_insert_with(|| address.canonical());
            if address.part == Part::Share {
                whole.part = Part::Share;
            }
        }
        let compute = |(key, address): (String, Address)| {
            let cited = evidence.project.query(&address).and_then(|query| {
                let figure = evidence.figure(&address)?;
                let runs = evidence.runs_behind(&query, &figure)?;
                Ok(Arc::new(Cited { address: address.canonical(), query, runs, figure }))
            });
            (key, cited)
        };
        let figures: Vec<_> = Vec::from_iter(distinct).into_par_iter().map(compute).collect();
        Citations { addresses, figures: figures.into_iter().collect() }
    }

    /// The figure and part at an address that was among those collected.
    pub fn get(&self, written: &str) -> Result<(&Arc<Cited>, Part)> {
        let address = self.addresses[written].as_ref().map_err(Problem::clone)?;
        let cited =
            self.figures[&address.canonical().to_string()].as_ref().map_err(Problem::clone)?;
        Ok((cited, address.part))
    }

    /// The figures that could be worked out.
    pub fn figures(&self) -> impl Iterator<Item = &Arc<Cited>> {
        self.figures.values().flatten()
    }

    pub fn awaits_run(&self, project: &Project, written: &str) -> bool {
        self.addresses[written].as_ref().is_ok_and(|address| project.awaits_run(address))
    }

    /// Warns of keys that look alike in the columns that addresses filter on.
    pub fn report_similar_keys(&self, context: &Context<'_>, problems: &mut Problems) {
        let mut seen = IndexSet::new();
        for cited in self.figures() {
            let Query::Rows(query) = &cited.query else { continue };
            for arm in query.arms() {
                for column in arm.selection.filters.keys() {
                    if seen.insert((&arm.runs, column))
                        && let Ok((dataset, metric)) = context.evidence.metric(query, arm)
                        && let Ok(table) = dataset.table(&metric.table)
                    {
                        problems.extend(table.similar_keys(column));
                    }
                }
            }
        }
    }

    pub fn into_figures(self) -> IndexMap<String, Arc<Cited>> {
        let found = |(address, cited): (String, Result<_>)| Some((address, cited.ok()?));
        self.figures.into_iter().filter_map(found).collect()
    }
}

/// A warning, without a place, for each of these runs that a later one supersedes.
pub(super) fn superseded<'a>(
    project: &'a Project,
    runs: &'a [Scoring],
) -> impl Iterator<Item = Problem> + 'a {
    runs.iter().filter_map(|scoring| {
        let successor = project.store.get(&scoring.run).ok()?.superseded_by.as_ref()?;
        let message = format!(
            "the run `{}` is superseded by `{}`: {}",
            scoring.run, successor.run, successor.reason
        );
        Some(Problem::new(Code::SupersededRun, message).help(format!(
            "cite `{}` and run `recount update`; a retracted finding may keep the old run",
            successor.run
        )))
    })
}
