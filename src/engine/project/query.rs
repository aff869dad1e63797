//! What an address asks for: a metric, and the runs and rows of each arm.

use std::fmt;

use crate::engine::diagnostic::Located;
use crate::engine::figure::{Needs, Selection};
use crate::engine::stats::Contrast;

/// A run, and the rules that score it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Scoring {
    pub run: String,
    /// This names the version, unless the run was sealed without one.
    pub methodology: Option<String>,
    /// Whether the version is another than the one sealed in the run.
    pub is_rescored: bool,
    /// The series whose `latest` picks the rows that count, if not all do.
    #[serde(skip)]
    pub latest_of: Option<String>,
}

impl Scoring {
    /// The same run and rules, with all its rows.
    pub fn whole(&self) -> Scoring {
        Scoring { latest_of: None, ..self.clone() }
    }
}

/// A scoring is written as `RUN`, or as `RUN@VERSION` if the run is scored again.
impl fmt::Display for Scoring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.run)?;
        match &self.methodology {
            Some(version) if self.is_rescored => write!(f, "@{version}"),
            _ => Ok(()),
        }
    }
}

#[derive(Debug, Clone)]
pub enum Query {
    Rows(Box<RowQuery>),
    Cell {
        view: String,
        column: String,
        keys: Vec<(String, String)>,
    },
    /// A named figure that is arithmetic over others.
    Arithmetic {
        name: String,
    },
}

#[derive(Debug, Clone)]
pub struct RowQuery {
    pub metric: Located<String>,
    pub subject: QueryArm,
    pub baseline: Option<(QueryArm, Contrast)>,
}

#[derive(Debug, Clone)]
pub struct QueryArm {
    /// If there are several runs, their rows are pooled.
    pub runs: Vec<Scoring>,
    pub selection: Selection,
}

impl RowQuery {
    pub fn arms(&self) -> impl Iterator<Item = &QueryArm> {
        std::iter::once(&self.subject).chain(self.baseline.iter().map(|(arm, _)| arm))
    }

    /// What one of its arms asks of that arm's runs.
    pub fn needs(&self, arm: &QueryArm) -> Needs {
        let columns = arm.selection.filters.keys().cloned().collect();
        Needs { metrics: vec![self.metric.clone()], columns, ..Needs::default() }
            .with_conditions(&arm.selection.conditions)
    }
}
