//! The value of each aggregate, in a form that a resample can reuse.
//!
//! A statistic's algorithm has two steps: its observations become [`Points`], and a [`Reduction`]
//! makes a value of those.

mod alpha;
mod calibration;
mod classes;
mod frequencies;
pub mod items;
mod moments;
pub mod ranks;

use std::borrow::Cow;

pub use classes::{ClassScore, entropy};
pub use frequencies::{Frequencies, Point, Weighted};
pub use items::Points;
pub use moments::{Moment, Moments, Totals};
pub use ranks::{Placement, Position, quantile_by_selection, quantile_of_sorted};

use super::units::{magnitude, tally};
use super::{FigureNote, Measure, NoInterval, Observations, Statistic, Undefined};

/// A value, or why there is none.
pub type Outcome = Result<f64, Undefined>;

/// How points make a value.
#[derive(Clone, Copy)]
pub enum Reduction {
    /// The value is a function of the points' `x` that resampling would misjudge.
    Direct(fn(&[f64]) -> Outcome),
    /// The value is a function of a few totals over the points.
    Totals(Moment),
    /// The value is a function of how often each distinct point occurs.
    Weighted(Weighted),
}

/// Refuses infinities and NaN, and turns −0 into 0.
pub fn finite(value: f64) -> Outcome {
    if value.is_finite() { Ok(value + 0.0) } else { Err(Undefined::TooLarge) }
}

/// One aggregate's value alone, or why it is undefined. Roll-ups call this once for each group.
pub fn value(observations: &Observations) -> Outcome {
    Sample::new(observations, None).value
}

/// An aggregate's points and value. A point is an observation, or a whole item if it has items.
pub struct Sample<'a> {
    pub statistic: Statistic,
    pub reduction: Reduction,
    pub x: Cow<'a, [f64]>,
    pub y: &'a [f64],
    /// A row of each point, which tells its unit.
    pub rows: Cow<'a, [u32]>,
    /// Every row that counts towards the value.
    pub used: Cow<'a, [u32]>,
    /// Whether some item has rows in more than one unit.
    pub has_split_item: bool,
    /// For alpha, the distinct sets of ratings; `x` is a position in this list.
    ratings: Vec<Vec<f64>>,
    pub value: Outcome,
    pub notes: Vec<FigureNote>,
}

impl<'a> Sample<'a> {
    pub fn new(observations: &'a Observations, units: Option<&[u32]>) -> Sample<'a> {
        let (points, reduction) = observations.statistic.algorithm();
        let mut sample = Sample {
            statistic: observations.statistic,
            reduction,
            x: Cow::from(&observations.x),
            y: &observations.y,
            rows: Cow::from(&observations.rows),
            used: Cow::from(&observations.rows),
            has_split_item: false,
            ratings: Vec::new(),
            value: Ok(0.0),
            notes: Vec::new(),
        };
        sample.value = match observations.first_unfit() {
            Some((_, reason)) => Err(reason),
            None => points.gather(&mut sample, units).and_then(|()| finite(sample.evaluate()?)),
        };
        sample
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        let y = |index| self.y.get(index).copied().unwrap_or(0.0);
        let xs = self.x.iter().enumerate();
        xs.map(move |(index, x)| Point::new(*x, y(index)))
    }

    /// The size of the numbers whose rounding errors reach the value.
    pub fn magnitude(&self) -> f64 {
        if matches!(self.statistic.measure(), Measure::Share | Measure::Score(_)) {
            return 1.0;
        }
        let value = self.value.as_ref().map_or(0.0, |value| value.abs());
        match self.reduction {
            Reduction::Totals(moment) if moment.can_cancel() => value.max(magnitude(&self.x)),
            Reduction::Totals(_) | Reduction::Direct(_) | Reduction::Weighted(_) => value,
        }
    }

    /// Why resampling this would take too long, if it would.
    pub fn too_costly(&self) -> Option<NoInterval> {
        let Reduction::Weighted(Weighted::Alpha(level)) = self.reduction else { return None };
        alpha::too_costly(level, &self.ratings)
    }

    fn evaluate(&mut self) -> Outcome {
        match self.reduction {
            Reduction::Direct(function) => function(&self.x),
            Reduction::Totals(moment) => {
                let moments = Moments::new(moment, self);
                moments.value(&moments.exact_totals(self))
            }
            Reduction::Weighted(_) if self.x.is_empty() => Err(Undefined::NoRows),
            Reduction::Weighted(Weighted::Quantile(placement)) => {
                Ok(quantile_by_selection(&mut self.x.to_vec(), placement))
            }
            Reduction::Weighted(weighted) => {
                let counts = tally(self.points()).into_iter();
                let (points, weights): (_, Vec<f64>) =
                    counts.map(|(at, n)| (at, f64::from(n))).unzip();
                let table = Frequencies::new(weighted, self, points);
                self.notes.extend(table.notes(&weights));
                table.value(&weights)
            }
        }
    }
}
