//! Where a figure comes from, for `explain` and the figure's page.

use serde::Serialize;

use super::{Evidence, Query, Scoring};
use crate::engine::diagnostic::Result;
use crate::engine::figure::{Address, Trace};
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
    /// The subject's rows, then the baseline's; none for a view's cell or arithmetic over figures.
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

impl Evidence {
    /// Says where a figure comes from, and lists at most `most_rows` rows of each arm.
    pub fn derivation(&self, address: &Address, most_rows: usize) -> Result<Derivation> {
        let query = self.project.query(address)?;
        let runs = self
            .runs_behind(&query, &self.figure(address)?)?
            .into_iter()
            .map(|scoring| self.run_used(scoring))
            .collect::<Result<_>>()?;
        let plain = |formula, in_words| Derivation {
            formula,
            in_words,
            description: None,
            is_added_later: false,
            runs,
            arms: Vec::new(),
        };
        match &query {
            Query::Rows(query) => {
                let (_, metric) = self.scored_metric(query, &query.subject)?;
                let trace = |arm| {
                    self.scored_metric(query, arm).and_then(|(dataset, metric)| {
                        dataset.trace(&metric, &arm.selection, most_rows)
                    })
                };
                let compared = query.baseline.as_ref().map_or("", |(_, contrast)| match contrast {
                    Contrast::Difference => ": the subject's minus the baseline's",
                    Contrast::Ratio => ": the subject's divided by the baseline's",
                    Contrast::Change => ": the subject's divided by the baseline's, minus one",
                });
                Ok(Derivation {
                    description: metric.description.clone(),
                    is_added_later: metric.is_added_later,
                    arms: query.arms().map(trace).collect::<Result<_>>()?,
                    ..plain(metric.term.formula.text().to_owned(), metric.in_words() + compared)
                })
            }
            Query::Cell { view, column, .. } => {
                let kind = self.view(view)?.kind.name();
                Ok(plain(
                    self.figure(address)?.metric,
                    format!("the column `{column}` of the {kind} view `{view}`"),
                ))
            }
            Query::Arithmetic { .. } => Ok(plain(
                self.figure(address)?.metric,
                "arithmetic over other named figures".to_owned(),
            )),
        }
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
