//! The kinds of view. Each has a file with its keys and its computation, and a line in `kinds!`.

mod accuracy;
mod across;
mod bins;
mod board;
mod board_table;
mod census;
mod confusion;
mod cross;
mod curve;
mod drift;
mod forest;
mod heatmap;
mod histogram;
mod lattice;
mod pareto;
mod remarks;
mod shapley;
mod standings;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use toml::Spanned;
use toml::de::DeValue;

pub use across::AVERAGE;
pub use remarks::could_be_zero;

use super::builder::ViewBuilder;
use super::spec::ViewKind;
use super::{Edition, Restate, Spec, View};
use crate::engine::diagnostic::{Result, Source, parse_toml_value};
use crate::engine::figure::Dataset;

/// Makes `Kind` and `KindSpec` from one list of each kind's variant, name and struct of keys.
macro_rules! kinds {
    ($($(#[$doc:meta])* $variant:ident($name:literal, $keys:ty),)*) => {
        /// What a view shows.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
        pub enum Kind {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        /// The keys that belong to a view's kind.
        #[derive(Debug, Clone)]
        pub enum KindSpec {
            $($variant(Box<$keys>),)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Kind::$variant => $name,)* }
            }

            pub(super) fn schema(self, generator: &mut SchemaGenerator) -> Schema {
                match self { $(Kind::$variant => <$keys>::json_schema(generator),)* }
            }
        }

        impl KindSpec {
            pub fn parse(kind: Kind, source: &Source, table: Spanned<DeValue<'_>>) -> Result<Self> {
                match kind { $(Kind::$variant => parse_toml_value(source, table).map(Self::$variant),)* }
            }

            pub fn keys(&self) -> &dyn ViewKind {
                match self { $(KindSpec::$variant(keys) => &**keys,)* }
            }
        }
    };
}

kinds! {
    /// Metrics by group, drawn as dots with whiskers.
    Table("table", board::BoardKeys),
    /// Metrics by group, drawn as bars with whiskers.
    Bars("bars", board::BoardKeys),
    /// A metric along `x`, a line for each series.
    Curve("curve", curve::CurveKeys),
    /// Each group against a baseline.
    Forest("forest", forest::ForestKeys),
    /// A metric on a grid of two columns.
    Heatmap("heatmap", heatmap::HeatmapKeys),
    /// The distribution of a value.
    Histogram("histogram", histogram::HistogramKeys),
    /// Predicted against true classes.
    Confusion("confusion", confusion::ConfusionKeys),
    /// A fault-injection report.
    Accuracy("accuracy", accuracy::AccuracyKeys),
    /// The trade-off between two metrics.
    Pareto("pareto", pareto::ParetoKeys),
    /// Each player's contribution to a metric.
    Shapley("shapley", shapley::ShapleyKeys),
    /// A control chart of a metric over periods.
    Drift("drift", drift::DriftKeys),
}

/// The dataset must have been loaded with the spec's `needs`.
pub fn compute(
    name: &str,
    spec: &Spec,
    dataset: &Dataset,
    edition: Edition,
    restate: Restate,
) -> Result<View> {
    if matches!(*spec.kind, Kind::Histogram | Kind::Confusion | Kind::Accuracy | Kind::Shapley) {
        dataset.require_one_version()?;
    }
    spec.own.keys().compute(ViewBuilder::new(name, spec, dataset, edition, restate))
}
