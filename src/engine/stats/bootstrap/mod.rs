//! The one bootstrap: whole units are resampled, and the bounds are expanded percentiles.

mod binomial;
mod draw;
mod reader;
mod stratum;

use rayon::prelude::*;

use super::aggregate::{Reduction, Sample, Weighted};
use super::distribution::{normal_tail, t_critical};

use super::side::Side;
use super::units::{NOISE, Numbering, magnitude, standard_error};
use super::{
    Estimate, FigureNote, IntervalChoice, Measure, Method, NoInterval, Options, caution, exact_sum,
    quantile_of_sorted,
};

use stratum::Stratum;
pub use stratum::linked;

const FEWEST_UNITS: usize = 6;
/// The share of resamples that may be undefined.
const MOST_UNDEFINED: f64 = 0.05;

/// Maps the arms' values to the quantities wanted. One that is not finite is undefined.
pub type Quantities<'a> = dyn Fn(&[f64]) -> Vec<f64> + Sync + 'a;

/// Gives each defined estimate, one for each quantity, its interval or the reason it has none.
/// An arm is given as its strata, of which most have one, and its value is their plain mean.
pub fn attach(
    estimates: &mut [Estimate],
    arms: &[&[&Side]],
    quantities: &Quantities,
    options: &Options,
) {
    let is_defined = |estimate: &Estimate| estimate.value.is_some();
    if options.interval == Some(IntervalChoice::None) || !estimates.iter().any(is_defined) {
        return;
    }
    let subject = Subject { arms, sides: &arms.concat(), quantities };
    if subject.is_exact() && matches!(options.interval, None | Some(IntervalChoice::Robust)) {
        return;
    }
    let outcome = match subject.obstacle(options.level) {
        Some(reason) => Err(reason),
        None => Ok((subject.resample(options), subject.noise(estimates.len()))),
    };
    let defined = estimates.iter_mut().enumerate();
    for (index, estimate) in defined.filter(|(_, estimate)| is_defined(estimate)) {
        match &outcome {
            Err(reason) => estimate.lack_interval(*reason),
            Ok((resamples, noise)) => {
                let values = resamples.iter().filter_map(|all| all.get(index).copied());
                let values = values.filter(|value| value.is_finite()).collect();
                summarise(estimate, values, subject.tail(options.level), noise[index], options);
                for side in subject.sides {
                    for sample in &side.samples {
                        caution::of_resampled(estimate, sample, side.units);
                    }
                }
            }
        }
    }
}

/// What is being resampled.
struct Subject<'a> {
    arms: &'a [&'a [&'a Side<'a>]],
    /// The strata of all the arms in turn.
    sides: &'a [&'a Side<'a>],
    quantities: &'a Quantities<'a>,
}

impl Subject<'_> {
    fn samples(&self) -> impl Iterator<Item = &Sample<'_>> {
        self.sides.iter().flat_map(|side| &side.samples)
    }

    /// The units of the smallest arm or stratum, which limits what resampling can tell.
    fn units(&self) -> usize {
        self.sides.iter().map(|side| side.units).min().unwrap_or(0)
    }

    /// The share of the resamples that lies beyond each bound, by the arm that needs it smallest.
    fn tail(&self, level: f64) -> f64 {
        let stretches = self.arms.iter().map(|strata| stretch(strata, level));
        normal_tail(stretches.fold(0.0, f64::max))
    }

    /// The quantities, from the aggregates of all arms in turn; none if an arm is undefined.
    fn evaluate(&self, mut aggregates: &[Option<f64>]) -> Vec<f64> {
        let mut value_of = |side: &&Side| {
            let own;
            (own, aggregates) = aggregates.split_at(side.samples.len());
            side.combine(own).unwrap_or(f64::NAN)
        };
        let arms = self.arms.iter().map(|strata| {
            let value = match strata {
                [only] => value_of(only),
                _ => exact_sum(strata.iter().map(&mut value_of)) / strata.len() as f64,
            };
            value.is_finite().then_some(value)
        });
        let arms: Option<Vec<f64>> = arms.collect();
        arms.map_or_else(Vec::new, |arms| (self.quantities)(&arms))
    }

    /// Counts, totals and extremes describe the rows at hand and estimate nothing. A ratio with a
    /// sum in it does estimate something, and is known by staying put when every total doubles.
    fn is_exact(&self) -> bool {
        let mut measures = self.samples().map(|sample| sample.statistic.measure());
        if !measures.all(Measure::is_exact) {
            return false;
        }
        if self.samples().all(|sample| sample.statistic.measure() != Measure::Total) {
            return true;
        }
        let at = |scale: f64| {
            // These values are unrelated, since the real ones could cancel by chance.
            let totals = self.samples().zip(2..);
            let totals = totals.map(|(_, index)| Some(scale * f64::from(index).sqrt()));
            self.evaluate(&totals.collect::<Vec<_>>())
        };
        at(1.0) != at(2.0)
    }

    fn obstacle(&self, level: f64) -> Option<NoInterval> {
        let units = self.units();
        if self.is_exact() {
            return Some(NoInterval::Exact);
        }
        if self.samples().any(|sample| matches!(sample.reduction, Reduction::Direct(_))) {
            return Some(NoInterval::Misjudged);
        }
        if self.samples().any(|sample| sample.has_split_item) {
            return Some(NoInterval::SplitItem);
        }
        if units < FEWEST_UNITS {
            if self.sides.len() > self.arms.len() {
                return Some(NoInterval::SmallStratum { needed: FEWEST_UNITS, units });
            }
            return Some(NoInterval::FewUnits { needed: FEWEST_UNITS, units });
        }
        self.sides.iter().find_map(|side| {
            side.samples.iter().find_map(|sample| {
                let Reduction::Weighted(Weighted::Quantile(placement)) = sample.reduction else {
                    return sample.too_costly();
                };
                out_of_reach(
                    placement.share(),
                    Numbering::of(side.units_of(&sample.rows)).count,
                    level,
                )
            })
        })
    }

    /// The quantities in each resample.
    fn resample(&self, options: &Options) -> Vec<Vec<f64>> {
        let strata = Stratum::all(self.sides);
        let blank = || vec![None; self.samples().count()];
        let one = |aggregates: &mut Vec<Option<f64>>, number| {
            for (index, stratum) in strata.iter().enumerate() {
                stratum.resample(options.seed, number, index, aggregates);
            }
            self.evaluate(aggregates)
        };
        let numbers = (0..options.resamples).into_par_iter().with_min_len(64);
        numbers.map_init(blank, one).collect()
    }

    /// How far rounding in the aggregates could move each quantity.
    fn noise(&self, count: usize) -> Vec<f64> {
        let mut values: Vec<_> =
            self.sides.iter().flat_map(|side| side.aggregate_values()).collect();
        let centre = self.evaluate(&values);
        let mut noise = vec![0.0; count];
        for (index, sample) in self.samples().enumerate() {
            let (value, step) = (values[index], NOISE * sample.magnitude());
            let [up, down] = [step, -step].map(|step| {
                values[index] = value.map(|value| value + step);
                self.evaluate(&values)
            });
            values[index] = value;
            for (((noise, centre), up), down) in noise.iter_mut().zip(&centre).zip(up).zip(down) {
                // Taking the smaller move keeps a jump in `round` or `CASE` from passing for noise.
                *noise += (up - centre).abs().min((down - centre).abs());
            }
        }
        noise
    }
}

/// How many standard errors an arm's bounds must reach: Student's t, times the factor by which
/// resamples vary too little. Independent strata pool their degrees of freedom as Welch's arms do,
/// if their units vary alike.
fn stretch(strata: &[&Side], level: f64) -> f64 {
    let sizes = || strata.iter().map(|side| side.units as f64);
    if linked(strata, (0..strata.len()).collect()).len() < strata.len().max(2) {
        let units = sizes().fold(f64::INFINITY, f64::min);
        return (units / (units - 1.0)).sqrt() * t_critical(level, units - 1.0);
    }
    let total = |term: fn(f64) -> f64| exact_sum(sizes().map(term));
    let variance = total(|size| 1.0 / size);
    let freedom = variance * variance / total(|size| 1.0 / (size * size * (size - 1.0)));
    (variance / total(|size| (size - 1.0) / (size * size))).sqrt() * t_critical(level, freedom)
}

/// No resample goes past the sample's extremes, so those must be likely to enclose the quantile.
fn out_of_reach(q: f64, units: usize, level: f64) -> Option<NoInterval> {
    let (outer, tail) = (q.max(1.0 - q), (1.0 - level) / 2.0);
    if outer >= 1.0 {
        return Some(NoInterval::ExtremeQuantile);
    }
    (libm::pow(outer, units as f64) > tail).then(|| {
        let needed = (libm::log(tail) / libm::log(outer)).ceil() as usize;
        NoInterval::QuantileOutOfReach { q, needed, units }
    })
}

fn summarise(
    estimate: &mut Estimate,
    mut values: Vec<f64>,
    tail: f64,
    noise: f64,
    options: &Options,
) {
    let resamples = options.resamples as usize;
    let undefined = resamples - values.len();
    if undefined as f64 > MOST_UNDEFINED * resamples as f64 {
        return estimate.lack_interval(NoInterval::OftenUndefined { undefined, resamples });
    }
    values.sort_unstable_by(f64::total_cmp);
    let [Some(low), Some(high)] = [tail, 1.0 - tail].map(|q| quantile_of_sorted(&values, q)) else {
        return estimate.lack_interval(NoInterval::NoResamples);
    };
    let se = deviation(&values);
    estimate.se = Some(if se > noise { se } else { 0.0 });
    let bounds = if se <= noise {
        Err(NoInterval::NoVariation)
    } else if high - low <= noise {
        Err(NoInterval::Tied)
    } else {
        Ok(([low, high], Method::Bootstrap))
    };
    estimate.bound(bounds, [1.0, 0.0], options);
    if undefined > 0 {
        estimate.note(FigureNote::UndefinedResamples { undefined, resamples });
    }
}

/// The standard deviation; zero for one value.
fn deviation(values: &[f64]) -> f64 {
    if values.len() < 2 {
        return 0.0;
    }
    let n = values.len() as f64;
    let (mean, root) = (exact_sum(values.iter().copied()) / n, n.sqrt());
    let parts = values.iter().map(|value| (value - mean) / root);
    standard_error(parts, magnitude(&[mean, values[0]]))
}
