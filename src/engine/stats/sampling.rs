//! How a sum of averages would vary from sample to sample: its error, its skew, and how evenly its
//! units count.

use super::caution::implied_skew;
use super::exact_sum;
use super::side::Average;
use super::units::{Numbering, standard_error};

/// Units are uneven if Kish's effective number of them is below this share of the real one.
pub const UNEVEN: f64 = 2.0 / 3.0;

/// An average, and what it is multiplied by in the sum.
pub type Addend<'a> = (f64, &'a Average<'a>);

/// A standard error with its degrees of freedom.
#[derive(Debug, Clone, Copy)]
pub struct Error {
    pub se: f64,
    pub freedom: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Sampling {
    pub error: Error,
    /// The sum's own skewness, which for a mean of plain rows is theirs over √n. Rates are given 0.
    pub skew: f64,
    /// The skewness that a mean of plain rows is likely to have, by their nearness to zero.
    pub implied_skew: f64,
    /// Kish's effective number of units, over their real number. It is 1 if all count alike.
    pub evenness: f64,
    /// The error by leaving out one unit at a time, on the effective number of units.
    pub jackknife: Error,
}

impl Error {
    /// The error of a sum of independent parts, with Welch and Satterthwaite's degrees of freedom.
    fn of_independent(parts: impl Iterator<Item = Error> + Clone) -> Error {
        let se = parts.clone().map(|part| part.se).fold(0.0, libm::hypot);
        let inverse = parts.map(|part| libm::pow(part.se / se, 4.0) / part.freedom);
        Error { se, freedom: 1.0 / exact_sum(inverse) }
    }
}

impl Sampling {
    /// Whether a few units hold most of the rows, so that the usual error is too small.
    pub fn is_very_uneven(&self) -> bool {
        self.evenness < 0.5
    }

    /// Gives `None` if the average has no standard error.
    pub fn of_one((factor, average): Addend) -> Option<Sampling> {
        if average.may_mislead()
            && (average.is_clustered() || (average.is_weighted() && !average.is_rate()))
        {
            return Sampling::of_linked(&[(factor, average)]);
        }
        let (own, n) = (average.se()?, average.n() as f64);
        let error = Error { se: factor.abs() * own, freedom: average.units() as f64 - 1.0 };
        let parts = average.sample.x.iter().map(|x| factor * (x - average.mean) / n);
        let skew = if average.is_rate() { 0.0 } else { skew(parts, error.se) };
        let implied_skew =
            if average.is_share() { 0.0 } else { implied_skew(&average.sample.x) / n.sqrt() };
        Some(Sampling { error, skew, implied_skew, evenness: 1.0, jackknife: error })
    }

    /// For averages that share units, so that each unit pulls on several of them at once.
    pub fn of_linked(addends: &[Addend]) -> Option<Sampling> {
        let units = Numbering::of(addends.iter().flat_map(|(_, one)| one.point_units()));
        let mut rest = &units.numbers[..];
        let [mut plain, mut unbiased, mut left_out] = [(); 3].map(|()| vec![0.0; units.count]);
        let [mut fewest, mut effective, mut evenness] = [f64::INFINITY; 3];
        let mut magnitude = 0.0_f64;
        for (factor, average) in addends {
            if average.units() < 2 || average.sample.has_split_item {
                return None;
            }
            let own;
            (own, rest) = rest.split_at(average.sample.x.len());
            let (size, shares) = (average.units() as f64, average.shares(own, units.count));
            let correction = (size / (size - 1.0)).sqrt();
            for (unit, influence) in average.influences(own, units.count).into_iter().enumerate() {
                let pull = factor * influence;
                plain[unit] += pull;
                unbiased[unit] += pull * correction;
                left_out[unit] += pull / (1.0 - shares[unit]).max(f64::EPSILON) / correction;
            }
            let kish = 1.0 / exact_sum(shares.iter().map(|share| share * share));
            (fewest, effective) = (fewest.min(size), effective.min(kish));
            evenness = evenness.min(kish / size);
            magnitude = magnitude.max(factor.abs() * average.magnitude());
        }
        // Each average has had its own correction, so the one for all the units is taken back.
        let taken_back = ((units.count as f64 - 1.0) / units.count as f64).sqrt();
        let length = |parts: Vec<f64>| standard_error(parts.into_iter(), magnitude) * taken_back;
        let se = length(unbiased);
        let are_rates = addends.iter().all(|(_, average)| average.is_rate());
        Some(Sampling {
            error: Error { se, freedom: fewest - 1.0 },
            skew: if are_rates { 0.0 } else { skew(plain.into_iter(), se) },
            implied_skew: 0.0,
            evenness,
            jackknife: Error { se: length(left_out), freedom: (effective - 1.0).max(1.0) },
        })
    }

    /// For two arms, if they are means, or rates whose units are uneven.
    pub fn of_arms([a, b]: [Addend; 2], is_paired: bool) -> Option<Sampling> {
        if !(a.1.may_mislead() || b.1.may_mislead()) {
            return None;
        }
        if is_paired {
            return Sampling::of_linked(&[a, b]);
        }
        Some(Sampling::of_independent(&[Sampling::of_one(a)?, Sampling::of_one(b)?]))
    }

    /// For the sum of parts that share no unit.
    pub fn of_independent(parts: &[Sampling]) -> Sampling {
        let error = Error::of_independent(parts.iter().map(|part| part.error));
        let skews = parts.iter().map(|part| part.skew * libm::pow(part.error.se / error.se, 3.0));
        Sampling {
            error,
            skew: if error.se > 0.0 { exact_sum(skews) } else { 0.0 },
            implied_skew: 0.0,
            evenness: parts.iter().map(|part| part.evenness).fold(1.0, f64::min),
            jackknife: Error::of_independent(parts.iter().map(|part| part.jackknife)),
        }
    }
}

fn skew(influences: impl Iterator<Item = f64>, se: f64) -> f64 {
    if se == 0.0 {
        return 0.0;
    }
    exact_sum(influences.map(|part| part / se).map(|part| part * part * part))
}
