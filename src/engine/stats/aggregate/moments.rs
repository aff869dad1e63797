//! Aggregates that are functions of a few totals.

use super::{Outcome, Sample, Undefined};
use crate::engine::stats::units::NOISE;
use crate::engine::stats::{Role, exact_sum};
use Moment::*;

/// The count of points, then the sums of up to five terms.
pub type Totals = [f64; 6];

/// Which function of the totals is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    Count,
    Sum,
    Mean,
    WeightedMean,
    /// The sum of `x` over the sum of `y`.
    Quotient,
    Geomean,
    Variance,
    VariancePop,
    Stddev,
    StddevPop,
    Pearson,
    F1,
}

impl Moment {
    /// Whether its terms can cancel, so that rounding leaves an error on the scale of `x` itself.
    pub fn can_cancel(self) -> bool {
        match self {
            Sum | Mean | WeightedMean | Stddev | StddevPop => true,
            Count | Quotient | Geomean | Variance | VariancePop | Pearson | F1 => false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Moments {
    moment: Moment,
    /// Squares are taken about the sample's own means of `x` and `y`, so that they do not cancel.
    centre: [f64; 2],
}

impl Moments {
    pub fn new(moment: Moment, sample: &Sample) -> Moments {
        let mean = |values: &[f64]| exact_sum(values.iter().copied()) / values.len() as f64;
        let centre = match moment {
            Count | Sum | Mean | WeightedMean | Quotient | Geomean | F1 => [0.0, 0.0],
            Variance | VariancePop | Stddev | StddevPop => [mean(&sample.x), 0.0],
            Pearson => [mean(&sample.x), mean(sample.y)],
        };
        Moments { moment, centre }
    }

    /// How many of the totals are used.
    pub fn width(self) -> usize {
        match self.moment {
            Count | Sum | Mean | Geomean => 2,
            WeightedMean | Quotient | Variance | VariancePop | Stddev | StddevPop | F1 => 3,
            Pearson => 6,
        }
    }

    /// What one point adds to the totals.
    pub fn terms(self, x: f64, y: f64) -> Totals {
        let two = |first, second| [1.0, first, second, 0.0, 0.0, 0.0];
        let (x, y) = (x - self.centre[0], y - self.centre[1]);
        match self.moment {
            Count | Sum | Mean => two(x, 0.0),
            Geomean => two(libm::log(x), 0.0),
            WeightedMean => two(x * y, y),
            Quotient => two(x, y),
            Variance | VariancePop | Stddev | StddevPop => two(x, x * x),
            Pearson => [1.0, x, x * x, y, y * y, x * y],
            F1 => two(x * y, x + y),
        }
    }

    pub fn exact_totals(self, sample: &Sample) -> Totals {
        let total = |index: usize| {
            if sample.statistic.roles() == [Role::Truth] {
                // Counting ones is quicker than an exact sum of them.
                sample.x.iter().filter(|x| **x != 0.0).count() as f64
            } else if matches!(self.moment, Sum | Mean) {
                exact_sum(sample.x.iter().copied())
            } else {
                exact_sum(sample.points().map(|at| self.terms(at.x(), at.y())[index]))
            }
        };
        std::array::from_fn(|index| match index {
            0 => sample.x.len() as f64,
            _ if index < self.width() => total(index),
            _ => 0.0,
        })
    }

    pub fn value(self, totals: &Totals) -> Outcome {
        let [n, first, second, ..] = *totals;
        match self.moment {
            Count => Ok(first),
            _ if n == 0.0 => Err(Undefined::NoRows),
            Sum => Ok(first),
            Mean => Ok(first / n),
            WeightedMean if second == 0.0 => {
                Err(Undefined::Needs("a weighted mean", "a weight above zero"))
            }
            Quotient if second == 0.0 => Err(Undefined::Needs("a rate", "at least one trial")),
            WeightedMean | Quotient => Ok(first / second),
            Geomean if first.is_finite() => Ok(libm::exp(first / n)),
            Geomean => Err(Undefined::Needs("a geometric mean", "values above zero")),
            Variance | Stddev if n < 2.0 => Err(Undefined::Needs("a spread", "at least two rows")),
            Variance => Ok(scatter(n, first, second) / (n - 1.0)),
            Stddev => Ok((scatter(n, first, second) / (n - 1.0)).sqrt()),
            VariancePop => Ok(scatter(n, first, second) / n),
            StddevPop => Ok((scatter(n, first, second) / n).sqrt()),
            Pearson => correlation(totals),
            F1 if second == 0.0 => Err(Undefined::ClassAbsent),
            F1 => Ok(2.0 * first / second),
        }
    }
}

/// The sum of squares about the mean; zero if only rounding is left.
fn scatter(n: f64, sum: f64, squares: f64) -> f64 {
    let scatter = squares - sum * (sum / n);
    if scatter < NOISE * squares { 0.0 } else { scatter }
}

/// Pearson's coefficient from the totals of 1, x, x², y, y² and xy.
pub fn correlation(&[n, x, xx, y, yy, xy]: &Totals) -> Outcome {
    let (across, along) = (scatter(n, x, xx), scatter(n, y, yy));
    if across == 0.0 || along == 0.0 {
        return Err(Undefined::Needs("a correlation", "variation in both inputs"));
    }
    if !(across + along).is_finite() {
        return Err(Undefined::TooLarge);
    }
    // One root keeps a perfect correlation at exactly 1; two are for products out of range.
    let spread = match across * along {
        product if product.is_normal() => product.sqrt(),
        _ => across.sqrt() * along.sqrt(),
    };
    Ok(((xy - x * (y / n)) / spread).clamp(-1.0, 1.0))
}
