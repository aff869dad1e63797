//! The statistics that harnesses report. NaN is undefined.

use crate::engine::stats::{
    self, Estimate, IntervalChoice, Observations, ObservedArm, Options, Shape, Statistic,
};

fn observations(statistic: Statistic, x: &[f64], y: &[f64]) -> Observations {
    Observations { statistic, rows: (0..).take(x.len()).collect(), x: x.to_vec(), y: y.to_vec() }
}

/// `y` is empty unless the statistic takes two inputs.
pub fn of_pairs(statistic: Statistic, x: &[f64], y: &[f64]) -> f64 {
    if x.iter().chain(y).any(|value| !value.is_finite()) {
        return f64::NAN;
    }
    stats::value(&observations(statistic, x, y)).unwrap_or(f64::NAN)
}

pub fn of(statistic: Statistic, values: &[f64]) -> f64 {
    of_pairs(statistic, values, &[])
}

pub fn mean(values: &[f64]) -> f64 {
    of(Statistic::Mean, values)
}

pub fn sum(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    if values.iter().all(|value| value.is_finite()) { stats::exact_sum(values) } else { f64::NAN }
}

pub fn standard_error(values: &[f64]) -> f64 {
    of(Statistic::Stddev, values) / (values.len() as f64).sqrt()
}

/// Half the width of the t interval of a mean; 0 if the values are all the same.
pub fn half_width(values: &[f64], level: f64) -> f64 {
    let options = Options { level, interval: Some(IntervalChoice::T), ..Options::default() };
    let interval = estimate_mean(values, None, &options).interval;
    interval.map_or(0.0, |interval| (interval.high - interval.low) / 2.0)
}

/// The standard error of the mean of finite values, each in a cluster; 0 below two clusters.
pub fn clustered_standard_error(values: &[f64], clusters: Vec<u32>) -> f64 {
    estimate_mean(values, Some(clusters), &Options::default()).se.unwrap_or(0.0)
}

fn estimate_mean(values: &[f64], units: Option<Vec<u32>>, options: &Options) -> Estimate {
    let arm = ObservedArm {
        len: values.len(),
        units,
        aggregates: vec![observations(Statistic::Mean, values, &[])],
    };
    let (scale, shift) = (1.0, 0.0);
    stats::estimate(&arm, Shape::Affine { scale, shift }, options)
}

/// Whether a version such as `0.3.58.dev16` is known to be older than a release.
pub fn is_before(version: Option<&str>, release: [u32; 3]) -> bool {
    let steps = version.unwrap_or_default().split(|c: char| !c.is_ascii_digit());
    let numbers: Vec<u32> = steps.map_while(|step| step.parse().ok()).take(3).collect();
    numbers.len() == 3 && numbers[..] < release[..]
}
