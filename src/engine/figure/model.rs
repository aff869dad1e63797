//! A computed figure, and the words in which it is shown.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Basis, Nature, Pooling, Range, Reversal};
use crate::engine::diagnostic::counted;
use crate::engine::number::{Style, grouped};
use crate::engine::stats::{Contrast, Dispersion, Estimate, Undefined};

/// Column names with one key each. A missing value is the empty key.
pub type Group = IndexMap<String, String>;

/// What sort of quantity a figure is, which decides how it may be written and tested.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// A number of rows or values. It is exact, so a test is about the value itself.
    Count,
    /// `k` of `n`.
    Rate,
    #[default]
    Number,
    Comparison(Contrast),
}

/// A metric on some rows. It serialises as the published JSON form of a figure.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Figure {
    /// The metric's name, or its expression if it has none.
    pub metric: String,
    pub group: Group,
    #[serde(flatten)]
    pub estimate: Estimate,
    /// How the groups under `per` are spread, or else the rows if the figure is an average of them.
    #[serde(flatten)]
    pub dispersion: Option<Dispersion>,
    /// Rows with a missing input, whether they were left out or counted as zero.
    pub missing: usize,
    /// Rows that match the filters but fall under a named exclusion or the rule for duplicates.
    pub excluded: IndexMap<String, usize>,
    /// Rows that a condition left out only because a value that it reads is missing.
    pub undecided: usize,
    /// How many units both arms of a comparison have, if that is some of them but not all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_units: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reversals: Vec<Reversal>,
    #[serde(skip)]
    pub pooling: Pooling,
    #[serde(skip)]
    pub basis: Basis,
    /// Its place among the groups of a table, from 1. Equal values share the better place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<usize>,
    /// Whose value it is, if it is the best of a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead: Option<Lead>,
    /// The values that it could take on any rows.
    #[serde(skip)]
    pub range: Range,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<Box<Figure>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Box<Figure>>,
    #[serde(skip)]
    pub kind: Kind,
    #[serde(skip)]
    pub nature: Nature,
    #[serde(skip)]
    pub style: Style,
    /// The metric's name for readers.
    #[serde(skip)]
    pub label: String,
    /// What the units are called, in the plural, if a unit is set.
    #[serde(skip)]
    pub unit_label: Option<String>,
    /// What its strata are called, in the plural, and how many there are.
    #[serde(skip)]
    pub strata: Option<(String, usize)>,
    /// n over the n of the unfiltered figure; worked out only where an address asks for it.
    #[serde(skip)]
    pub share: Option<f64>,
}

/// The groups that head a table, by their labels.
#[derive(Debug, Clone, Serialize)]
pub struct Lead {
    /// There are several if their values are equal, and none if each lead is reversed.
    pub leaders: Vec<String>,
    /// The groups whose difference from the best could be zero.
    pub close: Vec<String>,
    #[serde(skip)]
    pub groups: Vec<String>,
}

impl Lead {
    /// `a`, or `a, b and c`.
    pub fn names(&self) -> Option<String> {
        Some(match self.leaders.split_last()? {
            (only, []) => only.clone(),
            (last, others) => format!("{} and {last}", others.join(", ")),
        })
    }
}

impl std::ops::Deref for Figure {
    type Target = Estimate;

    fn deref(&self) -> &Estimate {
        &self.estimate
    }
}

impl Figure {
    /// `28.8%`, or `undefined`.
    pub fn value_text(&self) -> String {
        self.value.map_or_else(|| "undefined".to_owned(), |value| self.style_at(value).print(value))
    }

    /// Why the figure has no value, if it has none.
    pub fn undefined_text(&self) -> Option<String> {
        self.undefined.as_ref().map(Undefined::to_string)
    }

    /// `20.0–39.5%`.
    pub fn range_text(&self) -> Option<String> {
        self.interval.map(|interval| self.style.print_range(interval.low, interval.high))
    }

    /// `95% CI 20.0–39.5%`.
    pub fn interval_text(&self) -> Option<String> {
        Some(format!("{} CI {}", self.level_text()?, self.range_text()?))
    }

    /// `95%`.
    pub fn level_text(&self) -> Option<String> {
        Some(format!("{}%", crate::engine::number::plain(self.interval?.level * 100.0)))
    }

    /// `n = 80`, or `171 rows, 57 questions` where units repeat; then the rows that were missing,
    /// undecided or excluded, so that no denominator is silent.
    pub fn n_text(&self) -> String {
        let used = match &self.unit_label {
            Some(units) if self.units != self.n => {
                format!("{}, {} {units}", counted(self.n, "row"), grouped(self.units))
            }
            _ => format!("n = {}", grouped(self.n)),
        };
        std::iter::once(used).chain(self.left_out_texts()).collect::<Vec<_>>().join(", ")
    }

    /// `30 of 60`: its rows, of those that its share is of.
    pub fn share_text(&self) -> Option<String> {
        let all = (self.n as f64 / self.share.filter(|share| *share > 0.0)?).round();
        Some(format!("{} of {}", grouped(self.n), grouped(all)))
    }

    /// A phrase for each way in which rows were left out, such as `2 missing`.
    pub fn left_out_texts(&self) -> impl Iterator<Item = String> {
        let excluded = self.excluded.iter();
        let excluded = excluded.map(|(name, n)| format!("{} excluded as {name}", grouped(*n)));
        self.missing_text().into_iter().chain(self.undecided_text()).chain(excluded)
    }

    /// `2 missing`, if any rows are.
    pub fn missing_text(&self) -> Option<String> {
        (self.missing > 0).then(|| format!("{} missing", grouped(self.missing)))
    }

    /// `3 undecided`, if any rows are.
    pub fn undecided_text(&self) -> Option<String> {
        (self.undecided > 0).then(|| format!("{} undecided", grouped(self.undecided)))
    }

    /// `28.8% (n = 80, 95% CI 20.0–39.5%)`.
    pub fn summary(&self) -> String {
        let detail = self.interval_text().or_else(|| self.undefined_text());
        let detail = detail.map(|text| format!(", {text}")).unwrap_or_default();
        format!("{} ({}{detail})", self.value_text(), self.n_text())
    }

    /// An exact whole number, such as a sum, needs no decimals.
    fn style_at(&self, value: f64) -> Style {
        let is_whole =
            self.interval.is_none() && self.style.decimals.is_none() && value.fract() == 0.0;
        Style {
            decimals: if is_whole { Some(0) } else { self.style.decimals },
            ..self.style.clone()
        }
    }
}

/// A key as readers see it.
pub fn key_label(key: &str) -> &str {
    if key.is_empty() { "(missing)" } else { key }
}

/// `config = R0, tier = hard`.
pub fn group_label(group: &Group) -> String {
    let pairs = group.iter().map(|(column, key)| format!("{column} = {}", key_label(key)));
    pairs.collect::<Vec<_>>().join(", ")
}
