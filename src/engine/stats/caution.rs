//! Notes on intervals that the coverage study has seen hold the truth less than 90% of the time.
//!
//! A small sample can hide the shape of its population, so these catch most such figures, not all.

use super::aggregate::Sample;
use super::robust::kurtosis;
use super::sampling::{Sampling, UNEVEN};
use super::side::Side;
use super::{Estimate, FigureNote, IntervalChoice, Options, Statistic};

/// Cochran's rule wants 25 g² rows for a skewness of g, so a mean's own skewness below this.
const MOST_SKEW: f64 = 0.2;
/// A few normal values are often skewed by this much, so less is no sign of anything.
const CHANCE_SKEW: f64 = 0.75;
/// With this many degrees of freedom, Hall's correction is enough.
const ENOUGH_FOR_HALL: f64 = 20.0;
/// With this many degrees of freedom among the effective units, uneven ones do little harm.
const ENOUGH_UNEVEN: f64 = 10.0;
/// Normal values have a kurtosis of 3, and a small sample of them seldom exceeds this.
const MOST_KURTOSIS: f64 = 4.5;
/// With this many units, the bootstrap covers the spread of normal values.
const ENOUGH_FOR_SPREAD: usize = 100;
/// With this many rows for each class, the bias of an entropy is small beside its error.
const ROWS_PER_CLASS: usize = 20;

/// Why an interval may hold the truth less often than its level says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weakness {
    /// `has_cure` says that `interval = "robust"` would do better.
    Skewed {
        has_cure: bool,
    },
    FewAndSkewed,
    UnevenUnits {
        has_cure: bool,
    },
    HeavyTails,
    ResampledSpread,
    FlatStratum,
    Biased,
}

impl Weakness {
    pub fn in_words(self) -> String {
        let cause = match self {
            Weakness::Skewed { .. } => "the values are skewed",
            Weakness::FewAndSkewed => "the values are few and skewed",
            Weakness::UnevenUnits { .. } => "a few units hold most of the rows",
            Weakness::HeavyTails => "the values have heavy tails",
            Weakness::ResampledSpread => "a spread is resampled from few units",
            Weakness::FlatStratum => "a stratum shows no variation",
            Weakness::Biased => "resampling adds to this statistic’s own bias",
        };
        format!("{cause}, and a 95% interval of this kind can then cover less than 90%")
    }

    pub fn cure(self) -> Option<&'static str> {
        match self {
            Weakness::Skewed { has_cure } | Weakness::UnevenUnits { has_cure } => {
                has_cure.then_some("`interval = \"robust\"` does better")
            }
            Weakness::HeavyTails => Some("quantiles are safer than a spread"),
            Weakness::ResampledSpread => {
                Some("for one spread of independent rows, `interval = \"robust\"` does better")
            }
            Weakness::FewAndSkewed | Weakness::FlatStratum | Weakness::Biased => None,
        }
    }
}

fn warn(estimate: &mut Estimate, weakness: Weakness) {
    if estimate.interval.is_some() {
        estimate.note(FigureNote::LowCoverage(weakness));
    }
}

/// `skew` is that of a mean of this many units.
fn is_skewed(skew: f64, units: f64) -> bool {
    skew.abs() > MOST_SKEW.max(CHANCE_SKEW / units.sqrt())
}

/// For a mean, a rate or a difference of them. `has_cure` says that `robust` would widen it.
pub fn of_mean(estimate: &mut Estimate, sampling: &Sampling, has_cure: bool, options: &Options) {
    let is_skewed = is_skewed(sampling.skew, sampling.error.freedom + 1.0);
    let is_uneven = sampling.evenness < UNEVEN && sampling.jackknife.freedom < ENOUGH_UNEVEN;
    if has_cure && options.interval == Some(IntervalChoice::Robust) {
        if is_skewed && sampling.error.freedom < ENOUGH_FOR_HALL {
            warn(estimate, Weakness::FewAndSkewed);
        }
    } else if is_uneven {
        warn(estimate, Weakness::UnevenUnits { has_cure: has_cure && sampling.is_very_uneven() });
    } else if is_skewed {
        warn(estimate, Weakness::Skewed { has_cure });
    }
}

pub fn of_tails(estimate: &mut Estimate, kurtosis: f64) {
    if kurtosis > MOST_KURTOSIS {
        warn(estimate, Weakness::HeavyTails);
    }
}

/// For a mean over strata, each with its own standard error.
pub fn of_strata(estimate: &mut Estimate, mut errors: impl Iterator<Item = Option<f64>>) {
    if errors.any(|se| se == Some(0.0)) {
        warn(estimate, Weakness::FlatStratum);
    }
}

/// For one arm of a comparison that is resampled, such as a ratio of means.
pub fn of_resampled_arm(estimate: &mut Estimate, side: &Side) {
    let sampling = side.average().and_then(|average| Sampling::of_one((1.0, &average)));
    if sampling.is_some_and(|it| is_skewed(it.skew, it.error.freedom + 1.0)) {
        warn(estimate, Weakness::Skewed { has_cure: false });
    }
}

/// For one of the aggregates behind a bootstrap of this many units.
pub fn of_resampled(estimate: &mut Estimate, sample: &Sample, units: usize) {
    if sample.value.is_err() {
        return;
    }
    if sample.statistic.is_scatter() {
        if units < ENOUGH_FOR_SPREAD {
            warn(estimate, Weakness::ResampledSpread);
        }
        of_tails(estimate, kurtosis(&sample.x));
    }
    let classes = || super::units::tally(sample.points()).len();
    let is_sparse = sample.statistic == Statistic::Entropy && classes() * ROWS_PER_CLASS > units;
    if is_sparse || matches!(sample.statistic, Statistic::Ece(_)) {
        warn(estimate, Weakness::Biased);
    }
}
