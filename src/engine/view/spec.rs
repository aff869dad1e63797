//! A `[views.NAME]` table of recount.toml: the keys that all views share, and those of its kind.

use std::ops::Deref;

use schemars::JsonSchema;
use serde::Deserialize;

use super::builder::ViewBuilder;
use super::keys::{Label, RowFormula, Text, require_distinct};
use super::kinds::{AVERAGE, KindSpec};
use super::{Kind, View};
use crate::engine::diagnostic::{Located, Result};
use crate::engine::expr::Formula;
use crate::engine::figure::{Needs, RunChoice};

#[derive(Debug, Clone)]
pub struct Spec {
    pub(super) shared: SharedKeys,
    pub(super) own: KindSpec,
}

/// A table of figures, written into Markdown and drawn as a chart.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(expecting = "struct Spec")]
pub struct SharedKeys {
    pub kind: Located<Kind>,
    /// A run, a series, a glob or a list; several runs are pooled.
    pub run: RunChoice,
    /// The version of the rules to score the runs under.
    pub methodology: Option<Text>,
    pub title: Option<String>,
    /// The table that expressions read; a named metric reads its own.
    pub table: Option<Text>,
    /// The rows that the view is about.
    #[serde(rename = "where")]
    pub condition: Option<Formula>,
    /// Values that come first, in this order, in any column that the view groups by.
    pub order: Option<Located<Vec<Label>>>,
}

/// A kind of view. The type that implements this holds the kind's own keys.
pub trait ViewKind {
    fn inputs(&self) -> Inputs<'_>;

    /// Refuses values of its keys that are wrong whatever the rows are.
    fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// Adds to the needs that follow from `inputs`. The view's own needs stay last.
    fn needs(&self, own: Needs) -> Vec<Needs> {
        vec![own]
    }

    /// Whether each run is a step of it, so that a series gives all its runs and not the newest.
    fn follows_runs_in_time(&self) -> bool {
        false
    }

    fn compute(&self, view: ViewBuilder<'_>) -> Result<View>;
}

/// What a kind's keys name.
#[derive(Default)]
pub struct Inputs<'a> {
    pub metrics: Vec<Text>,
    /// The view groups by these columns.
    pub by: Vec<Text>,
    pub formulas: Vec<&'a RowFormula>,
    /// The view groups by the values of these, which are also among `formulas`.
    pub classes: Vec<&'a RowFormula>,
    /// The view adds columns of these names, which no metric may then have.
    pub reserved: &'static [&'static str],
}

impl Deref for Spec {
    type Target = SharedKeys;

    fn deref(&self) -> &SharedKeys {
        &self.shared
    }
}

impl Spec {
    /// Refuses what is wrong whatever the rows are.
    pub fn validate(&self) -> Result<()> {
        let inputs = self.own.keys().inputs();
        require_distinct(&inputs.metrics, inputs.reserved)?;
        require_distinct(&inputs.by, &[])?;
        let formulas = inputs.formulas.iter().map(|formula| &formula.0);
        formulas.chain(&self.condition).try_for_each(Formula::require_row_level)?;
        self.own.keys().validate()
    }

    /// The reads that computing the view takes.
    pub fn needs(&self) -> Vec<Needs> {
        let inputs = self.own.keys().inputs();
        let own = Needs {
            table: self.table_name().map(str::to_owned),
            metrics: inputs.metrics,
            formulas: inputs.formulas.iter().map(|formula| formula.0.clone()).collect(),
            columns: self.group_columns(),
        };
        self.own.keys().needs(own.with_conditions(&self.condition))
    }

    /// The columns whose values label the view's rows and columns.
    pub fn group_columns(&self) -> Vec<String> {
        let Inputs { by, classes, .. } = self.own.keys().inputs();
        let bare = classes.iter().filter_map(|class| class.bare_name());
        by.iter().map(|column| column.as_str()).chain(bare).map(str::to_owned).collect()
    }

    pub(super) fn has_average(&self) -> bool {
        self.own.keys().inputs().reserved.contains(&AVERAGE)
    }

    pub fn follows_runs_in_time(&self) -> bool {
        self.own.keys().follows_runs_in_time()
    }

    pub(super) fn table_name(&self) -> Option<&str> {
        self.table.as_ref().map(|table| table.as_str())
    }
}
