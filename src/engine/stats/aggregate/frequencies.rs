//! Aggregates that are functions of how often each distinct point occurs.

use super::alpha::Ratings;
use super::calibration::Calibration;
use super::classes::{ClassScore, Confusion};
use super::ranks::{self, Placement, Ranking};
use super::{Outcome, Sample, Undefined};
use crate::engine::stats::{FigureNote, Measurement};

/// Two numbers, held so that points hash and sort: by `x`, then by `y`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(i64, i64);

impl Point {
    pub fn new(x: f64, y: f64) -> Point {
        // Adding zero turns −0 into 0.
        let key = |value: f64| flip((value + 0.0).to_bits() as i64);
        Point(key(x), key(y))
    }

    pub fn x(self) -> f64 {
        f64::from_bits(flip(self.0) as u64)
    }

    pub fn y(self) -> f64 {
        f64::from_bits(flip(self.1) as u64)
    }
}

/// Reverses the order of negative floats' bits; it is its own inverse.
fn flip(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// A function of ascending values, their weights and the total weight.
type OfValues = fn(&[f64], &[f64], f64) -> f64;
/// A function of the rankings of `x` and `y`, the points' weights and the total weight.
type OfRanks = fn(&[Ranking; 2], &[f64], f64) -> Outcome;

/// What is worked out from the weighted points.
#[derive(Clone, Copy)]
pub enum Weighted {
    Quantile(Placement),
    Values(OfValues),
    Ranks(OfRanks),
    Classes(ClassScore),
    Calibration(u32),
    Alpha(Measurement),
}

/// The distinct points of a sample, ready to be weighed in any way.
pub struct Frequencies {
    /// The points ascend, and weights come in their order.
    pub points: Vec<Point>,
    prepared: Prepared,
}

enum Prepared {
    Quantile(Placement, Vec<f64>),
    Values(OfValues, Vec<f64>),
    Ranks(OfRanks, [Ranking; 2]),
    Classes(Confusion),
    Calibration(Calibration),
    Ratings(Ratings),
}

impl Frequencies {
    /// `points` are the sample's distinct points, ascending.
    pub fn new(weighted: Weighted, sample: &Sample, points: Vec<Point>) -> Frequencies {
        let xs = || points.iter().map(|point| point.x()).collect::<Vec<_>>();
        let ys = || points.iter().map(|point| point.y()).collect::<Vec<_>>();
        let prepared = match weighted {
            Weighted::Quantile(q) => Prepared::Quantile(q, xs()),
            Weighted::Values(of) => Prepared::Values(of, xs()),
            Weighted::Ranks(of) => Prepared::Ranks(of, [Ranking::of(&xs()), Ranking::of(&ys())]),
            Weighted::Classes(score) => Prepared::Classes(Confusion::new(score, &xs(), &ys())),
            Weighted::Calibration(bins) => {
                Prepared::Calibration(Calibration::new(bins, &xs(), &ys()))
            }
            Weighted::Alpha(level) => Prepared::Ratings(Ratings::new(level, &sample.ratings)),
        };
        Frequencies { points, prepared }
    }

    pub fn value(&self, weights: &[f64]) -> Outcome {
        // Weights are whole numbers, so integers add them exactly, and faster.
        let n = weights.iter().map(|weight| *weight as i64).sum::<i64>() as f64;
        if n == 0.0 {
            return Err(Undefined::NoRows);
        }
        match &self.prepared {
            Prepared::Quantile(q, values) => Ok(ranks::weighted_quantile(values, weights, n, *q)),
            Prepared::Values(of, values) => Ok(of(values, weights, n)),
            Prepared::Ranks(of, rankings) => of(rankings, weights, n),
            Prepared::Classes(confusion) => confusion.value(weights, n),
            Prepared::Calibration(calibration) => Ok(calibration.error(weights, n)),
            Prepared::Ratings(ratings) => ratings.alpha(weights),
        }
    }

    pub fn notes(&self, weights: &[f64]) -> Vec<FigureNote> {
        let Prepared::Classes(confusion) = &self.prepared else { return Vec::new() };
        confusion.notes(weights)
    }
}
