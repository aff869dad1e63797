//! Where a figure comes from, for `explain` and the figure's page.

use serde::Serialize;

use super::{Evidence, Query, Scoring};
use crate::engine::diagnostic::{Located, Result};
use crate::engine::figure::{Address, Dataset, Figure, Kind, Measure, Metric, Trace};
use crate::engine::stats::Contrast;

#[derive(Debug, Serialize)]
pub struct Derivation {
    /// This is the expression as its author wrote it.
    pub formula: String,
    /// A phrase, with expressions in backticks.
    pub in_words: String,
    pub description: Option<String>,
    /// Whether the metric comes from recount.toml and not from the rules sealed with the rows.
    pub is_added_later: bool,
    pub runs: Vec<RunUsed>,
    /// The rows of each measure that the figure rests on: for a comparison, the subject's and then
    /// the baseline's.
    pub arms: Vec<Trace>,
}

#[derive(Debug, Serialize)]
pub struct RunUsed {
    #[serde(flatten)]
    pub scoring: Scoring,
    pub hash: String,
    pub illustrative: bool,
    pub draft: bool,
    pub superseded_by: Option<String>,
}

impl RunUsed {
    /// Gives a phrase such as `ladder, re-scored under v2, illustrative`.
    pub fn description(&self) -> String {
        let scored = if self.scoring.is_rescored { "re-scored under" } else { "under" };
        let facts = [
            Some(self.scoring.run.clone()),
            self.scoring.methodology.as_ref().map(|version| format!("{scored} {version}")),
            self.draft.then(|| "draft".to_owned()),
            self.illustrative.then(|| "illustrative".to_owned()),
            self.superseded_by.as_ref().map(|successor| format!("superseded by {successor}")),
        ];
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// One of a figure's measures, with what it takes to work it out again.
pub struct MeasuredArm<'a> {
    pub name: Option<&'a str>,
    pub measure: &'a Measure,
    pub dataset: &'a Dataset,
    pub metric: Metric,
}

impl Evidence {
    /// Says where a planned figure comes from, and lists at most `most_rows` rows of each arm.
    pub fn derivation(&self, address: &Address, most_rows: usize) -> Result<Derivation> {
        let (query, figure) = (self.project.query(address)?, self.figure(address)?);
        let runs = self.runs_behind(&query, &figure)?;
        self.derive(&figure, &runs, &self.arms(&query, &figure)?, most_rows)
    }

    /// The same, for a figure whose runs and arms are at hand.
    pub fn derive(
        &self,
        figure: &Figure,
        runs: &[Scoring],
        arms: &[MeasuredArm<'_>],
        most_rows: usize,
    ) -> Result<Derivation> {
        let trace = |arm: &MeasuredArm<'_>| {
            let trace = arm.dataset.trace(&arm.metric, arm.measure, most_rows)?;
            Ok(Trace { name: arm.name.map(str::to_owned), ..trace })
        };
        let own = arms.first().map(|arm| &arm.metric).filter(|it| it.name == figure.metric);
        Ok(Derivation {
            formula: own.map_or(&*figure.metric, |it| it.term.formula.text()).to_owned(),
            in_words: in_words(figure, arms),
            description: own.and_then(|metric| metric.description.clone()),
            is_added_later: figure.basis.has_later_metric(),
            runs: runs.iter().map(|it| self.run_used(it.clone())).collect::<Result<_>>()?,
            arms: arms.iter().map(trace).collect::<Result<_>>()?,
        })
    }

    /// Finds the rows and the metric of each of the figure's measures.
    pub fn arms<'a>(&'a self, query: &Query, figure: &'a Figure) -> Result<Vec<MeasuredArm<'a>>> {
        let pools = self.datasets_of(query)?;
        let arm = |(at, measure): (usize, &'a Measure)| {
            // All the measures of a view's cell are on the view's one pool.
            let pool = pools[at.min(pools.len() - 1)];
            let of_version = measure.version.as_ref().and_then(|it| pool.under_version(it));
            let dataset = of_version.unwrap_or(pool);
            let metric =
                dataset.metric(&Located::unnamed(&measure.metric), Some(&measure.table))?;
            Ok(MeasuredArm { name: figure.basis.name_of(at), measure, dataset, metric })
        };
        figure.basis.measures.iter().enumerate().map(arm).collect()
    }

    /// The pools are in the order of the figure's measures.
    fn datasets_of(&self, query: &Query) -> Result<Vec<&Dataset>> {
        let Query::Arithmetic { name } = query else {
            return self.project.pools_of(query)?.iter().map(|runs| self.dataset(runs)).collect();
        };
        let mut datasets = Vec::new();
        for input in self.project.config.measured_figures(name) {
            let query = self.project.named_query(input, &self.project.config.figures[input])?;
            datasets.extend(self.datasets_of(&query)?);
        }
        Ok(datasets)
    }

    fn run_used(&self, scoring: Scoring) -> Result<RunUsed> {
        let run = self.project.store.get(&scoring.run)?;
        Ok(RunUsed {
            hash: run.hash().to_owned(),
            illustrative: run.record.illustrative,
            draft: run.draft_of.is_some(),
            superseded_by: run.superseded_by.as_ref().map(|successor| successor.run.clone()),
            scoring,
        })
    }
}

/// The figure as a phrase, with expressions in backticks.
pub fn in_words(figure: &Figure, arms: &[MeasuredArm<'_>]) -> String {
    if let Some(working) = &figure.basis.working {
        return working.clone();
    }
    let Some(first) = arms.first() else {
        return figure.undefined_text().unwrap_or_default();
    };
    let ending = match figure.kind {
        Kind::Comparison(Contrast::Difference) => ": the subject's minus the baseline's",
        Kind::Comparison(Contrast::Ratio) => ": the subject's divided by the baseline's",
        Kind::Comparison(Contrast::Change) => {
            ": the subject's divided by the baseline's, minus one"
        }
        _ if figure.lead.is_some() => ", for the best of the view's groups",
        _ => "",
    };
    first.metric.in_words() + ending
}
