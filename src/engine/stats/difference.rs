//! The difference of two rates or means, by formula.

use super::distribution::t_tail;
use super::estimate::{Bounds, score_interval, student};
use super::proportion::{corrected_phi, newcombe};
use super::sampling::{self, Sampling};
use super::side::{Average, Side};
use super::significance::{fisher, mcnemar};
use super::units::{Numbering, standard_error};
use super::{Estimate, IntervalChoice, Method, NoInterval, Options, Pairs, caution, robust};

type Arms<'a> = [&'a Average<'a>; 2];

/// Rows that are counts can stand for more trials than Fisher's test could sum over.
const MOST_FOR_FISHER: usize = 4_000_000_000;

/// How many units two arms share, and how many each has to itself.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub shared: usize,
    pub only: [usize; 2],
}

impl Overlap {
    pub fn of([a, b]: [&Side; 2]) -> Overlap {
        let shared = if a.has_units() && b.has_units() {
            a.units + b.units - Numbering::of(a.used_units().chain(b.used_units())).count
        } else {
            0
        };
        Overlap { shared, only: [a, b].map(|side| side.sampled_units() - shared) }
    }

    pub fn units(self) -> usize {
        self.shared + self.only[0] + self.only[1]
    }
}

/// The four counts of two rates that have every unit once in each arm.
pub fn pairs([a, b]: Arms, overlap: Overlap) -> Option<Pairs> {
    let is_matched = |arm: &Average| {
        let is_of_single_trials = arm.sample.y.iter().all(|trials| *trials == 1.0);
        arm.is_rate() && arm.n() == overlap.shared && is_of_single_trials
    };
    if !(is_matched(a) && is_matched(b)) {
        return None;
    }
    // Units are numbered as they first appear, so a unit's number is its position in `a`.
    let units = Numbering::of(a.point_units().chain(b.point_units()));
    let in_b = units.numbers[a.n()..].iter().zip(&*b.sample.x);
    let both = in_b.filter(|(unit, x)| **x != 0.0 && a.sample.x[**unit as usize] != 0.0).count();
    Some(Pairs {
        both,
        only_subject: a.k() - both,
        only_baseline: b.k() - both,
        neither: a.n() + both - a.k() - b.k(),
    })
}

/// Sets the standard error, interval and p of a difference whose arms have the same scale.
pub fn attach(estimate: &mut Estimate, arms: Arms, overlap: Overlap, options: &Options) {
    let [a, b] = arms;
    let own = arms.map(Average::se);
    let error = own[0].zip(own[1]).map(|(se_a, se_b)| match overlap.shared {
        0 => independent_error(arms, [se_a, se_b]),
        _ => paired_error(arms),
    });
    estimate.se = error.map(|error| error.se * a.scale.abs());
    let as_rates = a.is_rate() && b.is_rate() && options.interval != Some(IntervalChoice::T);
    let by_scores = |correlation: f64, method: Method| -> Bounds {
        let (a, _) = score_interval(a, own[0], options.level)?;
        let (b, _) = score_interval(b, own[1], options.level)?;
        Ok((newcombe(a, b, correlation), method))
    };
    let is_wanted = options.interval != Some(IntervalChoice::None);
    let is_paired = overlap.shared > 0;
    let sampling =
        if is_wanted { Sampling::of_arms([(1.0, a), (-1.0, b)], is_paired) } else { None };
    let (bounds, p) = match (estimate.pairs, error) {
        _ if a.sample.has_split_item || b.sample.has_split_item => {
            (Err(NoInterval::SplitItem), None)
        }
        _ if as_rates && overlap.shared == 0 => {
            let is_plain = !a.is_clustered() && !b.is_clustered();
            let p = (is_plain && a.n().min(b.n()) <= MOST_FOR_FISHER)
                .then(|| fisher([a.k(), a.n()], [b.k(), b.n()]));
            (by_scores(0.0, Method::Newcombe), p)
        }
        (_, None) => (Err(NoInterval::OneUnit), None),
        (Some(pairs), _) if as_rates => (
            by_scores(corrected_phi(pairs), Method::NewcombePaired),
            Some(mcnemar(pairs.only_subject, pairs.only_baseline)),
        ),
        (_, Some(error)) if as_rates && error.se == 0.0 => (by_scores(0.0, Method::Newcombe), None),
        (_, Some(error)) => by_student(arms, error, sampling.as_ref(), options),
    };
    // A test of equal means says nothing of metrics that are shifted apart, or scaled to nothing.
    if a.shift == b.shift && a.scale != 0.0 {
        estimate.p = p;
    }
    if is_wanted {
        estimate.bound(bounds, [a.scale, a.shift - b.shift], options);
    }
    if let Some(sampling) = &sampling {
        caution::of_mean(estimate, sampling, is_paired, options);
    }
}

#[derive(Clone, Copy)]
struct Error {
    se: f64,
    freedom: f64,
    method: Method,
}

/// With the Welch–Satterthwaite degrees of freedom.
fn independent_error([a, b]: Arms, [se_a, se_b]: [f64; 2]) -> Error {
    let se = libm::hypot(se_a, se_b);
    let part = |own: f64, arm: &Average| {
        let share = (own / se) * (own / se);
        share * share / (arm.units() as f64 - 1.0)
    };
    Error { se, freedom: 1.0 / (part(se_a, a) + part(se_b, b)), method: Method::Welch }
}

fn paired_error([a, b]: Arms) -> Error {
    let units = Numbering::of(a.point_units().chain(b.point_units()));
    let (in_a, in_b) = units.numbers.split_at(a.sample.x.len());
    let of_a = a.influences(in_a, units.count);
    let of_b = b.influences(in_b, units.count);
    let parts = of_a.iter().zip(&of_b).map(|(a, b)| a - b);
    Error {
        se: standard_error(parts, a.magnitude().max(b.magnitude())),
        freedom: units.count as f64 - 1.0,
        method: Method::T,
    }
}

fn by_student(
    [a, b]: Arms,
    error: Error,
    sampling: Option<&Sampling>,
    options: &Options,
) -> (Bounds, Option<f64>) {
    let (Error { se, freedom, method }, level) = (error, options.level);
    let difference = a.mean - b.mean;
    let limits = (a.is_share() && b.is_share()).then_some([-1.0, 1.0]);
    let bounds = match sampling {
        Some(sampling)
            if method == Method::T && options.interval == Some(IntervalChoice::Robust) =>
        {
            robust::t_skew(difference, sampling::Error { se, freedom }, sampling, level, limits)
        }
        _ => student(difference, Some(se), freedom, level, limits).map(|bounds| (bounds, method)),
    };
    let p = bounds.map(|_| 2.0 * t_tail(difference / se, freedom));
    (bounds, p.ok().filter(|p| p.is_finite()))
}
