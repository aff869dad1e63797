//! The intervals of `interval = "robust"`: Hall's for a mean, and Bonett's for a spread.

use super::aggregate::{Placement, quantile_by_selection};
use super::distribution::{t_critical, z_critical};
use super::estimate::{Bounds, score_interval, student};
use super::proportion::wilson_clustered;
use super::sampling::{Error, Sampling};
use super::side::{Average, Side};
use super::{Estimate, Method, NoInterval, Options, Statistic, caution, exact_sum};

/// The t interval, widened on either side to Hall's bound. Where a few units hold most of the rows,
/// it is also widened to the jackknife's.
pub fn t_skew(
    centre: f64,
    error: Error,
    sampling: &Sampling,
    level: f64,
    limits: Option<[f64; 2]>,
) -> Bounds {
    let [mut low, mut high] = student(centre, Some(error.se), error.freedom, level, None)?;
    let t = t_critical(level, error.freedom);
    low = low.min(centre - error.se * hall(t, sampling.skew));
    high = high.max(centre - error.se * hall(-t, sampling.skew));
    if sampling.is_very_uneven() {
        let half = t_critical(level, sampling.jackknife.freedom) * sampling.jackknife.se;
        (low, high) = (low.min(centre - half), high.max(centre + half));
    }
    let [least, most] = limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
    Ok(([low, high].map(|bound| bound.clamp(least, most)), Method::TSkew))
}

/// A rate's Wilson interval. Where a few units hold most of the rows, it is widened to the one that
/// the jackknife's error gives.
pub fn wilson(rate: &Average, se: Option<f64>, sampling: Option<&Sampling>, level: f64) -> Bounds {
    let (mut bounds, method) = score_interval(rate, se, level)?;
    if let Some(Sampling { jackknife, .. }) = sampling.filter(|it| it.is_very_uneven()) {
        let units = jackknife.freedom.round() as usize + 1;
        let wider = wilson_clustered(rate.mean, jackknife.se, rate.n(), units, level);
        (bounds.low, bounds.high) = (bounds.low.min(wider.low), bounds.high.max(wider.high));
    }
    Ok(([bounds.low, bounds.high], method))
}

/// Hall's (1992) h(z) = (3/a)(∛(1 + a(z − a/6)) − 1), rearranged so that it holds at a = 0 too.
fn hall(z: f64, skew: f64) -> f64 {
    let shifted = z - skew / 6.0;
    let root = libm::cbrt(1.0 + skew * shifted);
    3.0 * shifted / (root * root + root + 1.0)
}

/// Whether the metric is a standard deviation or a variance of independent rows.
pub fn suits_bonett(side: &Side) -> bool {
    let is_scatter = side.lone().is_some_and(|(sample, _)| sample.statistic.is_scatter());
    is_scatter && side.value.is_ok() && side.units == side.n()
}

/// Gives a spread Bonett's (2006) interval, which is symmetric in the logarithm of the variance.
pub fn attach_bonett(estimate: &mut Estimate, side: &Side, options: &Options) {
    let Some((sample, [scale, shift])) = side.lone() else { return };
    let (units, z) = (sample.x.len(), z_critical(options.level));
    // The correction n / (n − z) grows without bound as n nears z.
    let needed = z as usize + 2;
    if units < needed {
        return estimate.lack_interval(NoInterval::FewRows { needed, rows: units });
    }
    let Ok(value @ f64::MIN_POSITIVE..) = sample.value else {
        estimate.se = Some(0.0);
        return estimate.lack_interval(NoInterval::NoVariation);
    };
    let (n, kurtosis) = (units as f64, kurtosis(&sample.x));
    let is_root = matches!(sample.statistic, Statistic::Stddev | Statistic::StddevPop);
    let power = if is_root { 0.5 } else { 1.0 };
    // The population forms estimate the same quantity, so they get the same bounds.
    let is_population = matches!(sample.statistic, Statistic::StddevPop | Statistic::VariancePop);
    let unbiasing = if is_population { n / (n - 1.0) } else { 1.0 };
    let correction = n / (n - z);
    let log_se = ((kurtosis - (n - 3.0) / n) / (n - 1.0)).sqrt();
    let factors = [-z, z].map(|z| unbiasing * correction * libm::exp(z * correction * log_se));
    let bounds = factors.map(|factor| value * libm::pow(factor, power));
    estimate.se = Some(scale.abs() * value * power * log_se);
    estimate.bound(Ok((bounds, Method::Bonett)), [scale, shift], options);
    caution::of_tails(estimate, &sample.x);
}

/// The fourth moment about the median, over the square of the variance.
pub fn kurtosis(values: &[f64]) -> f64 {
    let n = values.len() as f64;
    let mean = exact_sum(values.iter().copied()) / n;
    let median = quantile_by_selection(&mut values.to_vec(), Placement::Interpolated(0.5));
    let deviation = (exact_sum(values.iter().map(|x| (x - mean) * (x - mean))) / n).sqrt();
    let distances = values.iter().map(|x| (x - median) / deviation);
    exact_sum(distances.map(|distance| (distance * distance) * (distance * distance))) / n
}
