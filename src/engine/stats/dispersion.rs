//! How the values behind an average are spread.

use serde::Serialize;

use super::aggregate::{Placement, quantile_by_selection};
use super::exact_sum;

/// Of these, only `sd` is in a figure's JSON; the rest are parts of its address.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Dispersion {
    /// The sample standard deviation, which divides by n − 1 and so needs two values.
    pub sd: Option<f64>,
    #[serde(skip)]
    pub sd_pop: f64,
    #[serde(skip)]
    pub min: f64,
    #[serde(skip)]
    pub max: f64,
    #[serde(skip)]
    pub quartiles: [f64; 2],
}

impl Dispersion {
    /// Gives `None` if there are no values, or if they are too large to square.
    pub fn of(mut values: Vec<f64>) -> Option<Dispersion> {
        let n = values.len() as f64;
        let min = values.iter().copied().reduce(f64::min)?;
        let max = values.iter().copied().reduce(f64::max)?;
        // Equal values have no spread, though their mean may be rounded.
        let mean = (exact_sum(values.iter().copied()) / n).clamp(min, max);
        let squares = exact_sum(values.iter().map(|value| (value - mean).powi(2)));
        if !squares.is_finite() {
            return None;
        }
        Some(Dispersion {
            sd: (n > 1.0).then(|| (squares / (n - 1.0)).sqrt()),
            sd_pop: (squares / n).sqrt(),
            min,
            max,
            quartiles: [0.25, 0.75]
                .map(|q| quantile_by_selection(&mut values, Placement::Interpolated(q))),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are numpy's `std` (with `ddof` 1 and 0) and `quantile`.
    #[test]
    fn it_agrees_with_numpy() {
        let spread = Dispersion::of(vec![7.5, -1.0, 3.0, 3.0, 12.25, 0.5]).unwrap();
        assert!((spread.sd.unwrap() - 4.884712546984384).abs() < 1e-12);
        assert!((spread.sd_pop - 4.459112081519768).abs() < 1e-12);
        assert_eq!((spread.min, spread.max, spread.quartiles), (-1.0, 12.25, [1.125, 6.375]));
    }

    #[test]
    fn one_value_has_no_sample_sd_and_equal_values_have_none_of_any_size() {
        assert_eq!(Dispersion::of(vec![2.0]).map(|it| (it.sd, it.sd_pop)), Some((None, 0.0)));
        assert_eq!(Dispersion::of(vec![0.1; 3]).unwrap().sd, Some(0.0));
        assert_eq!(Dispersion::of(Vec::new()), None);
    }
}
