//! Notes on intervals that the coverage study has seen hold the truth less than 90% of the time.
//!
//! A small sample can hide the shape of its population, so these catch most such figures, not all.

use super::aggregate::Sample;
use super::robust::kurtosis;
use super::sampling::{Addend, Sampling, UNEVEN};
use super::{Estimate, FigureNote, IntervalChoice, Options, Statistic, exact_sum};

/// Cochran's rule wants 25 g² rows for a skewness of g, so a mean's own skewness below this.
const MOST_SKEW: f64 = 0.2;
/// A few normal values are often skewed by this much, so less is no sign of anything.
const CHANCE_SKEW: f64 = 0.75;
/// Positive values are seldom symmetric if their standard deviation is above this share of their
/// mean, and they lean to the right by this much.
const MOST_VARIATION: f64 = 0.65;
const LEAST_LEAN: f64 = 0.25;
const ENOUGH_TO_SHOW_SKEW: usize = 200;
/// With this many degrees of freedom, Hall's correction is enough.
const ENOUGH_FOR_HALL: f64 = 20.0;
/// With this many degrees of freedom among the effective units, uneven ones do little harm.
const ENOUGH_UNEVEN: f64 = 20.0;
/// Normal values have a kurtosis of 3, and a small sample of them seldom exceeds this.
const MOST_KURTOSIS: f64 = 4.5;
/// With this many units, the bootstrap covers the spread of normal values.
const ENOUGH_FOR_SPREAD: usize = 100;
/// With this many rows for each class, the bias of an entropy is small beside its error.
const ROWS_PER_CLASS: usize = 20;
/// With this many true rows, so is that of an average precision.
const ENOUGH_TRUE: usize = 30;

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
    /// `is_decisive` says that the error which it hides may be most of the figure's.
    FlatStratum {
        is_decisive: bool,
    },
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
            Weakness::FlatStratum { .. } => "a stratum shows no variation",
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
            Weakness::FewAndSkewed | Weakness::FlatStratum { .. } | Weakness::Biased => None,
        }
    }
}

fn warn(estimate: &mut Estimate, weakness: Weakness) {
    if estimate.interval.is_some() {
        estimate.note(FigureNote::LowCoverage(weakness));
    }
}

/// For a mean, a rate or a comparison of them. `has_cure` says that `robust` would widen it.
pub fn of_mean(estimate: &mut Estimate, sampling: &Sampling, has_cure: bool, options: &Options) {
    let units = sampling.error.freedom + 1.0;
    let skew = sampling.skew.abs().max(sampling.implied_skew);
    let is_skewed = skew > MOST_SKEW.max(CHANCE_SKEW / units.sqrt());
    let is_uneven = sampling.evenness < UNEVEN && sampling.jackknife.freedom < ENOUGH_UNEVEN;
    let is_cured = has_cure && options.interval == Some(IntervalChoice::Robust);
    if is_uneven && !(is_cured && sampling.is_very_uneven()) {
        warn(estimate, Weakness::UnevenUnits { has_cure: has_cure && sampling.is_very_uneven() });
    } else if is_skewed && !is_cured {
        warn(estimate, Weakness::Skewed { has_cure });
    } else if is_skewed && sampling.error.freedom < ENOUGH_FOR_HALL {
        warn(estimate, Weakness::FewAndSkewed);
    }
}

/// A sample that missed the long tail may look even, but it still crowds against zero. If it does,
/// this gives the skewness of a gamma distribution with its mean and spread, and otherwise 0.
pub fn implied_skew(values: &[f64]) -> f64 {
    if values.len() >= ENOUGH_TO_SHOW_SKEW || values.iter().any(|value| *value <= 0.0) {
        return 0.0;
    }
    let n = values.len() as f64;
    let mean = exact_sum(values.iter().copied()) / n;
    let total = |power| exact_sum(values.iter().map(|value| libm::pow(value - mean, power)));
    let deviation = (total(2.0) / (n - 1.0)).sqrt();
    let skew = total(3.0) / n / libm::pow(deviation, 3.0);
    if deviation > MOST_VARIATION * mean && skew > LEAST_LEAN {
        2.0 * deviation / mean
    } else {
        0.0
    }
}

/// For a standard deviation or a variance of these values.
pub fn of_tails(estimate: &mut Estimate, values: &[f64]) {
    if kurtosis(values) > MOST_KURTOSIS || implied_skew(values) > 0.0 {
        warn(estimate, Weakness::HeavyTails);
    }
}

/// For a mean over strata, whose standard error is `se`.
pub fn of_strata(estimate: &mut Estimate, strata: &[Addend], se: f64) {
    let flat = Vec::from_iter(strata.iter().filter(|(_, stratum)| stratum.se() == Some(0.0)));
    if flat.is_empty() {
        return;
    }
    // Agresti and Coull's two more successes and failures give a rate of 0 or 1 a variance.
    let rates = flat.iter().filter(|(_, stratum)| stratum.is_rate());
    let hidden = exact_sum(rates.map(|(weight, stratum)| {
        let size = stratum.units() as f64 + 4.0;
        weight * weight * (2.0 / size) * (1.0 - 2.0 / size) / size
    }));
    warn(estimate, Weakness::FlatStratum { is_decisive: hidden > se * se });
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
        of_tails(estimate, &sample.x);
    }
    let classes = || super::units::tally(sample.points()).len();
    let is_sparse = sample.statistic == Statistic::Entropy && classes() * ROWS_PER_CLASS > units;
    let has_few_true = sample.statistic == Statistic::AveragePrecision
        && sample.x.iter().filter(|truth| **truth != 0.0).count() < ENOUGH_TRUE;
    if is_sparse || has_few_true || matches!(sample.statistic, Statistic::Ece(_)) {
        warn(estimate, Weakness::Biased);
    }
}
