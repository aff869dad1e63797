//! One figure's interval: which method suits it, and what to say when none does.

use super::distribution::t_critical;
use super::proportion::{Bounded, clopper_pearson, wilson, wilson_clustered};
use super::sampling::Sampling;
use super::side::{Average, Side};
use super::{
    Estimate, FigureNote, Interval, IntervalChoice, Method, NoInterval, ObservedArm, Options,
    Shape, Undefined, bootstrap, caution, correlation, robust,
};

/// Bounds with the method that gave them, or why there are none.
pub type Bounds = Result<([f64; 2], Method), NoInterval>;

/// A metric on one arm.
pub fn estimate(arm: &ObservedArm, shape: Shape<'_>, options: &Options) -> Estimate {
    estimate_side(&Side::new(arm, shape), options)
}

pub fn estimate_side(side: &Side, options: &Options) -> Estimate {
    let mut estimate = side.bare_estimate();
    estimate.p = correlation::p_value(side);
    let average = side.average();
    let is_wanted = options.interval != Some(IntervalChoice::None);
    let sampling = match &average {
        Some(mean) if is_wanted && mean.may_mislead() => Sampling::of_one((1.0, mean)),
        _ => None,
    };
    match (average, options.interval) {
        (Some(average), choice) if choice != Some(IntervalChoice::Bootstrap) => {
            by_formula(&mut estimate, &average, sampling.as_ref(), options);
        }
        (_, Some(IntervalChoice::Robust)) if robust::suits_bonett(side) => {
            robust::attach_bonett(&mut estimate, side, options);
        }
        _ => {
            let only = std::slice::from_mut(&mut estimate);
            bootstrap::attach(only, &[&[side]], &<[f64]>::to_vec, options);
        }
    }
    if let Some(sampling) = &sampling {
        caution::of_mean(&mut estimate, sampling, true, options);
    }
    estimate
}

/// `sampling` is given for a mean, and for a rate whose units are uneven.
fn by_formula(
    estimate: &mut Estimate,
    average: &Average,
    sampling: Option<&Sampling>,
    options: &Options,
) {
    let (se, level) = (average.se(), options.level);
    estimate.se = se.map(|se| se * average.scale.abs());
    let bounds = match options.interval {
        Some(IntervalChoice::None) => return,
        _ if average.sample.has_split_item => Err(NoInterval::SplitItem),
        _ if average.is_mostly_weightless() => Err(NoInterval::MostlyWeightless),
        Some(IntervalChoice::Exact) if average.is_rate() && !average.is_clustered() => {
            Ok((clopper_pearson(average.k(), average.n(), level), Method::Exact))
        }
        Some(IntervalChoice::Robust) if average.is_rate() => {
            robust::wilson(average, se, sampling, level)
        }
        choice if average.is_rate() && choice != Some(IntervalChoice::T) => {
            score_interval(average, se, level).map(|(own, method)| ([own.low, own.high], method))
        }
        _ => {
            let limits = average.is_share().then_some([0.0, 1.0]);
            let freedom = average.units() as f64 - 1.0;
            match sampling {
                Some(sampling) if options.interval == Some(IntervalChoice::Robust) => {
                    robust::t_skew(average.mean, sampling.error, sampling, level, limits)
                }
                _ => student(average.mean, se, freedom, level, limits).map(|it| (it, Method::T)),
            }
        }
    };
    estimate.bound(bounds, [average.scale, average.shift], options);
}

/// A rate's own Wilson interval, clustered if its units repeat.
pub fn score_interval(
    rate: &Average,
    se: Option<f64>,
    level: f64,
) -> Result<(Bounded, Method), NoInterval> {
    if !rate.is_clustered() {
        return Ok((wilson(rate.mean, rate.n(), level), Method::Wilson));
    }
    let se = se.ok_or(NoInterval::OneUnit)?;
    let bounded = wilson_clustered(rate.mean, se, rate.n(), rate.units(), level);
    Ok((bounded, Method::WilsonClustered))
}

/// `centre ± t · se`, kept within any limits.
pub fn student(
    centre: f64,
    se: Option<f64>,
    freedom: f64,
    level: f64,
    limits: Option<[f64; 2]>,
) -> Result<[f64; 2], NoInterval> {
    let se = se.ok_or(NoInterval::OneUnit)?;
    if se == 0.0 {
        return Err(NoInterval::NoVariation);
    }
    let half = t_critical(level, freedom) * se;
    let [least, most] = limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
    Ok([centre - half, centre + half].map(|bound| bound.clamp(least, most)))
}

impl Estimate {
    pub fn of(value: Result<f64, Undefined>, n: usize, units: usize) -> Estimate {
        Estimate {
            value: value.as_ref().ok().copied(),
            undefined: value.err(),
            n,
            units,
            ..Estimate::default()
        }
    }

    /// Cuts the interval off at these limits. One with no width left is dropped.
    pub fn keep_within(&mut self, least: f64, most: f64) {
        let Some(interval) = &mut self.interval else { return };
        (interval.low, interval.high) = (interval.low.max(least), interval.high.min(most));
        if interval.low >= interval.high {
            self.interval = None;
            self.lack_interval(NoInterval::NoVariation);
        }
    }

    pub fn note(&mut self, note: FigureNote) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub(super) fn lack_interval(&mut self, reason: NoInterval) {
        self.note(FigureNote::NoInterval(reason));
    }

    /// Sets the interval to the bounds, scaled and shifted. One of no width is never kept.
    pub(super) fn bound(&mut self, bounds: Bounds, [scale, shift]: [f64; 2], options: &Options) {
        let (ends, method) = match bounds {
            Ok(bounds) => bounds,
            Err(reason) => return self.lack_interval(reason),
        };
        let [a, b] = ends.map(|end| scale * end + shift + 0.0);
        if !(a.is_finite() && b.is_finite()) {
            self.se = self.se.filter(|se| se.is_finite());
            return self.lack_interval(NoInterval::TooLarge);
        }
        if a == b {
            return self.lack_interval(NoInterval::NoVariation);
        }
        self.interval =
            Some(Interval { low: a.min(b), high: a.max(b), level: options.level, method });
        if let Some(asked) = options.interval.and_then(|choice| unmet(choice, method)) {
            self.note(FigureNote::UnsuitedChoice { asked, used: method });
        }
    }
}

/// The method that the choice asks for, unless the one used is of its family.
fn unmet(choice: IntervalChoice, method: Method) -> Option<Method> {
    use Method::*;
    match (choice, method) {
        (IntervalChoice::Wilson, Wilson | WilsonClustered | Newcombe | NewcombePaired)
        | (IntervalChoice::Exact, Exact)
        | (IntervalChoice::T, T | Welch)
        | (IntervalChoice::Robust | IntervalChoice::Bootstrap | IntervalChoice::None, _) => None,
        (IntervalChoice::Wilson, _) => Some(Wilson),
        (IntervalChoice::Exact, _) => Some(Exact),
        (IntervalChoice::T, _) => Some(T),
    }
}
