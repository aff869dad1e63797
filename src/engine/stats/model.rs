//! What the statistics take and give: plain numbers, with no notion of a table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FigureNote, Statistic, Undefined};

/// The inputs of one aggregate, after its filter and the rule for missing values. All are finite.
#[derive(Debug, Clone)]
pub struct Observations {
    pub statistic: Statistic,
    /// For each observation, its row within the arm; ascending.
    pub rows: Vec<u32>,
    pub x: Vec<f64>,
    /// The other inputs, if the statistic has any: all of the second, and then all of the third.
    pub y: Vec<f64>,
}

impl Observations {
    /// The statistic's last input.
    pub fn last_input(&self) -> &[f64] {
        if self.y.is_empty() { &self.x } else { &self.y[self.y.len() - self.x.len()..] }
    }

    /// The position of the first observation that the statistic cannot take, and why.
    pub fn first_unfit(&self) -> Option<(usize, Undefined)> {
        let (what, needed, fits): (_, _, fn(f64, f64) -> bool) = match self.statistic {
            Statistic::CountedRate => (
                "a rate from counts",
                "whole numbers, with the successes from 0 to the trials",
                |k, n| (0.0..=n).contains(&k) && k.fract() == 0.0 && n.fract() == 0.0,
            ),
            Statistic::WeightedMean => {
                ("a weighted mean", "weights of zero or more", |_, weight| weight >= 0.0)
            }
            Statistic::Ece(_) => ("a calibration error", "confidences from 0 to 1", |_, sure| {
                (0.0..=1.0).contains(&sure)
            }),
            Statistic::Ndcg(_) => ("nDCG", "gains of zero or more", |gain, _| gain >= 0.0),
            _ => return None,
        };
        let at = self.x.iter().zip(&self.y).position(|(x, y)| !fits(*x, *y))?;
        Some((at, Undefined::Needs(what, needed)))
    }
}

/// The rows behind one figure, or one side of a comparison.
#[derive(Debug, Clone)]
pub struct ObservedArm {
    /// The rows that resampling draws from. Some may be observed by no aggregate.
    pub len: usize,
    /// Each row's unit, if a unit is set. The codes are arbitrary but shared by arms that are
    /// compared. Where no unit is named, an aggregate's items are given as the units.
    pub units: Option<Vec<u32>>,
    pub aggregates: Vec<Observations>,
}

impl ObservedArm {
    /// An arm of only these rows, which ascend.
    pub fn narrowed(&self, rows: &[u32]) -> ObservedArm {
        let narrow = |all: &Observations| {
            let has_every_row = all.rows.len() == self.len;
            let place = |row: &u32| {
                if has_every_row { Some(*row as usize) } else { all.rows.binary_search(row).ok() }
            };
            let kept = (0..).zip(rows).filter_map(|(number, row)| Some((number, place(row)?)));
            let (numbers, places): (Vec<u32>, Vec<usize>) = kept.unzip();
            let mut y = Vec::new();
            for input in all.y.chunks(all.x.len().max(1)) {
                y.extend(places.iter().map(|&at| input[at]));
            }
            let x = places.iter().map(|&at| all.x[at]).collect();
            Observations { statistic: all.statistic, rows: numbers, x, y }
        };
        let of_rows = |units: &Vec<u32>| rows.iter().map(|&row| units[row as usize]).collect();
        ObservedArm {
            len: rows.len(),
            units: self.units.as_ref().map(of_rows),
            aggregates: self.aggregates.iter().map(narrow).collect(),
        }
    }
}

/// Arithmetic over aggregates; `None` is undefined, going in and coming out.
pub type Arithmetic<'a> = dyn Fn(&[Option<f64>]) -> Option<f64> + Sync + 'a;

/// How an arm's aggregates make the metric.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    /// `scale * aggregate + shift` of the only aggregate.
    Affine {
        scale: f64,
        shift: f64,
    },
    General(&'a Arithmetic<'a>),
}

/// How a subject is set against its baseline.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Contrast {
    /// Subject minus baseline.
    #[default]
    Difference,
    /// Subject over baseline.
    Ratio,
    /// Subject over baseline, minus one.
    Change,
}

impl Contrast {
    pub fn apply(self, subject: f64, baseline: f64) -> f64 {
        match self {
            Contrast::Difference => subject - baseline,
            Contrast::Ratio => subject / baseline,
            Contrast::Change => subject / baseline - 1.0,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Contrast::Difference => "difference",
            Contrast::Ratio => "ratio",
            Contrast::Change => "relative change",
        }
    }
}

/// An interval that a user may ask for in place of the aggregate's default.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum IntervalChoice {
    /// Wilson's score interval, for rates.
    Wilson,
    /// Clopper–Pearson, for rates.
    Exact,
    /// Student's t, for means and rates.
    T,
    /// Allows for skew in a mean and for the tails in a spread; other metrics keep their own.
    Robust,
    /// The expanded percentile bootstrap.
    Bootstrap,
    /// No interval.
    None,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    pub level: f64,
    /// A choice that does not suit the metric leaves it its default, with a note.
    pub interval: Option<IntervalChoice>,
    pub resamples: u32,
    pub seed: u64,
    /// Whether a comparison gets a rank test, which costs a sort.
    pub tests_ranks: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { level: 0.95, interval: None, resamples: 10_000, seed: 0, tests_ranks: true }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Wilson,
    WilsonClustered,
    Exact,
    T,
    TSkew,
    Bonett,
    Welch,
    Newcombe,
    NewcombePaired,
    Bootstrap,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Method::Wilson => "wilson",
            Method::WilsonClustered => "wilson-clustered",
            Method::Exact => "exact",
            Method::T => "t",
            Method::TSkew => "t-skew",
            Method::Bonett => "bonett",
            Method::Welch => "welch",
            Method::Newcombe => "newcombe",
            Method::NewcombePaired => "newcombe-paired",
            Method::Bootstrap => "bootstrap",
        }
    }
}

impl Serialize for Method {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    pub level: f64,
    pub method: Method,
}

/// How the units of two paired rates came out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Pairs {
    pub both: usize,
    pub only_subject: usize,
    pub only_baseline: usize,
    pub neither: usize,
}

/// A value with its uncertainty. Exactly one of `value` and `undefined` is set.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: Option<f64>,
    /// Rows used: a lone aggregate's observations, else the rows that any aggregate observes;
    /// both arms' for a comparison.
    pub n: usize,
    /// Successes, for a lone rate or count.
    pub k: Option<usize>,
    /// Distinct units among the rows used.
    pub units: usize,
    pub se: Option<f64>,
    pub interval: Option<Interval>,
    pub p: Option<f64>,
    /// Wilcoxon's signed-rank test for paired arms, and Mann–Whitney's for others.
    pub p_rank: Option<f64>,
    /// Whether that test is of pairs.
    #[serde(skip)]
    pub has_paired_ranks: bool,
    pub mde: Option<f64>,
    pub undefined: Option<Undefined>,
    pub notes: Vec<FigureNote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs: Option<Pairs>,
}
