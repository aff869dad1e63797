//! A number from the rows, and whether a written one matches it.

use super::bound::Bound;
use super::quantity::Quantity;
use super::unit::Dimension;

/// Two numbers this close, relatively, differ only by floating-point noise.
const NOISE: f64 = 1e-12;
/// How far `~1,200` may be from the truth, however many zeros it ends in.
const ROUGHLY: f64 = 0.05;

/// A number from the rows, in the written measure.
#[derive(Debug, Clone, Copy)]
pub struct Target {
    pub number: f64,
    /// What it is called in a message.
    pub name: &'static str,
    /// Whether it is matched exactly, unless the text is marked as approximate.
    pub is_exact: bool,
    /// Whether 0% and 100% mean none and all.
    pub has_hard_ends: bool,
    /// Whether it is a share of a whole, so that a bare 0 or 1 means none or all too.
    pub is_proportion: bool,
    /// Whether the number is a percentage though it is written without the sign.
    pub is_bare_percent: bool,
    /// Whether the written measure is larger than the figure's own, as thousands are than ones.
    pub is_scaled_down: bool,
    /// The number that says "nothing": 0, or 1 for a multiple. `None` for the end of a range.
    pub neutral: Option<f64>,
    /// Whether the figure's interval holds that number.
    pub could_be_neutral: bool,
    pub slack: f64,
}

pub fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= NOISE * a.abs().max(b.abs())
}

impl Target {
    pub fn rounded(name: &'static str, number: f64) -> Target {
        Target {
            number,
            name,
            is_exact: false,
            has_hard_ends: false,
            is_proportion: false,
            is_bare_percent: false,
            is_scaled_down: false,
            neutral: Some(0.0),
            could_be_neutral: false,
            slack: 0.0,
        }
    }

    pub fn count(name: &'static str, number: f64) -> Target {
        Target { is_exact: true, ..Target::rounded(name, number) }
    }

    /// How far the written number is from this one; 0 if it holds.
    pub fn distance(&self, written: &Quantity) -> f64 {
        if self.is_met_by(written) { 0.0 } else { (self.number - written.number()).abs() }
    }

    pub fn is_met_by(&self, written: &Quantity) -> bool {
        let (said, truth) = (written.number(), self.number);
        match written.bound {
            _ if !truth.is_finite() => false,
            // `−0.0` says that the value is not positive.
            Bound::Equal if written.is_negative && said == 0.0 && truth > 0.0 => false,
            Bound::Below => truth - self.slack < said && !is_same(truth, said),
            Bound::AtMost | Bound::Within => truth - self.slack < said || is_same(truth, said),
            Bound::Above => truth + self.slack > said && !is_same(truth, said),
            Bound::AtLeast => truth + self.slack > said || is_same(truth, said),
            Bound::Equal | Bound::About => {
                (truth - said).abs() <= self.tolerance(written) + self.slack
            }
        }
    }

    fn tolerance(&self, written: &Quantity) -> f64 {
        let (numeral, size) = (&written.numeral, self.number.abs());
        let is_percent =
            self.is_bare_percent || written.measure.dimension() == Some(Dimension::Percent);
        let is_shortened = numeral.is_scientific() || written.measure.magnitude.is_some();
        let is_end =
            self.has_hard_ends && is_percent && (numeral.size == 0.0 || numeral.size == 100.0);
        // `0e9` and `0M` would otherwise cover half a billion and half a million.
        let is_empty = numeral.size == 0.0
            && (numeral.is_scientific() || (is_shortened && self.is_scaled_down));
        let is_whole_share = self.is_proportion
            && written.measure.unit.is_none()
            && !is_percent
            && numeral.is_integer();
        // `$0` and `1×` say that there is nothing, which rounding alone may not.
        let erases_value = written.bound == Bound::Equal
            && numeral.is_integer()
            && self.neutral == Some(numeral.size)
            && !self.could_be_neutral;
        if is_end || is_empty || is_whole_share || erases_value {
            return NOISE * size;
        }
        if written.bound == Bound::About
            && numeral.is_integer()
            && numeral.size >= 100.0
            && !is_percent
        {
            return (last_nonzero_place(numeral.size) / 2.0).min(ROUGHLY * size).max(0.5);
        }
        if self.is_exact && !is_shortened && written.bound == Bound::Equal && size < 2f64.powi(53) {
            return 0.0;
        }
        let twelfth_digit = libm::exp10(libm::log10(size).floor() - 11.0);
        match numeral.step() {
            step if step <= twelfth_digit * 1.5 => twelfth_digit / 2.0 + f64::EPSILON * size * 4.0,
            step => step / 2.0 + NOISE * size,
        }
    }
}

fn last_nonzero_place(whole: f64) -> f64 {
    let places = (0..15).map(|power| libm::exp10(f64::from(power)));
    places.take_while(|place| whole % place == 0.0).last().unwrap_or(1.0)
}
