//! Figures on pooled runs that are scored under several versions of the rules.
//!
//! Each figure must lie within one version, and is worked out by that version's metric.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Dataset, Metric, Selection};
use crate::engine::diagnostic::{Code, Located, Problem, Result, listed};
use crate::engine::table::Rows;

/// A metric as one version defines it.
#[derive(Debug, Clone)]
pub(super) struct Variant {
    version: String,
    runs: Arc<HashSet<String>>,
    metric: Result<Metric>,
}

fn mixes_versions<'a>(versions: impl IntoIterator<Item = &'a str>) -> Problem {
    let message = format!("these runs have different methodologies: {}", listed(versions));
    Problem::new(Code::BadAddress, message).help(
        "name the version to score them all under, with `methodology` on the series, the view \
         or the named figure",
    )
}

impl Dataset {
    /// The names of its versions, if it has several.
    fn version_names(&self) -> impl Iterator<Item = &str> {
        self.versions.iter().filter_map(|dataset| dataset.version.as_deref())
    }

    /// For what would blend all the rows into one picture.
    pub fn require_one_version(&self) -> Result<()> {
        if self.versions.is_empty() { Ok(()) } else { Err(mixes_versions(self.version_names())) }
    }

    /// The rows under the one version that has any of the selected rows.
    pub fn version_with(
        &self,
        metric: &Located<String>,
        selection: &Selection,
    ) -> Result<&Dataset> {
        if self.versions.is_empty() {
            return Ok(self);
        }
        let metric = self.metric(metric, None)?;
        let own = metric.for_rows(&self.rows_for(&metric, selection)?)?;
        Ok(own.version.as_ref().and_then(|version| self.under_version(version)).unwrap_or(self))
    }

    pub fn under_version(&self, version: &str) -> Option<&Dataset> {
        self.versions.iter().find(|dataset| dataset.version.as_deref() == Some(version))
    }

    pub(super) fn metric_in_each_version(
        &self,
        written: &Located<String>,
        table: Option<&str>,
    ) -> Result<Metric> {
        let variant = |dataset: &Dataset| Variant {
            version: dataset.version.clone().unwrap_or_default(),
            runs: Arc::new(dataset.runs.iter().map(|run| run.name.clone()).collect()),
            metric: dataset.metric(written, table),
        };
        let variants: Vec<Variant> = self.versions.iter().map(variant).collect();
        let defined: Vec<&Metric> = variants.iter().flat_map(|it| &it.metric).collect();
        let Some(&newest) = defined.last() else {
            return variants[0].metric.clone();
        };
        if defined.iter().any(|metric| metric.table != newest.table) {
            let note = format!("they read `{}` from different tables", newest.name);
            return Err(mixes_versions(self.version_names()).note(note));
        }
        // Each variant applies its own `where`.
        let shared = Metric { condition: None, ..newest.clone() };
        Ok(Metric { variants, ..shared })
    }
}

impl Metric {
    /// The metric as the version that scores these rows defines it.
    pub(super) fn for_rows(&self, rows: &Rows<'_>) -> Result<&Metric> {
        if self.variants.is_empty() {
            return Ok(self);
        }
        let mut runs = rows.table.runs_of(&rows.used);
        runs.extend(rows.table.runs_of(&rows.dropped));
        let scores_any = |variant: &&Variant| runs.iter().any(|run| variant.runs.contains(*run));
        let met: Vec<&Variant> = self.variants.iter().filter(scores_any).collect();
        match met[..] {
            [] => Ok(self.variants.iter().flat_map(|it| &it.metric).last().unwrap_or(self)),
            [only] => only.metric.as_ref().map_err(|problem| {
                problem
                    .clone()
                    .note(format!("some of the rows are scored under `{}`", only.version))
            }),
            _ => Err(mixes_versions(met.iter().map(|variant| variant.version.as_str()))),
        }
    }

    /// Whether two sets of rows are scored under different versions.
    pub fn is_across_versions(&self, ours: &Rows<'_>, theirs: &Rows<'_>) -> Result<bool> {
        Ok(self.for_rows(ours)?.version != self.for_rows(theirs)?.version)
    }

    /// A difference between two versions' values would be partly one between their rules.
    pub(super) fn require_same_version(&self, other: &Metric) -> Result<()> {
        match self.version.as_deref().zip(other.version.as_deref()) {
            Some((ours, theirs)) if ours != theirs => Err(mixes_versions([ours, theirs])),
            _ => Ok(()),
        }
    }

    pub(super) fn variants_without_interval(&self) -> Vec<Variant> {
        let values_only = |variant: &Variant| Variant {
            metric: variant.metric.clone().map(|metric| metric.without_interval()),
            ..variant.clone()
        };
        self.variants.iter().map(values_only).collect()
    }
}
