//! The number of a figure that each piece of a claim has to match.

use super::bound::Bound;
use super::grammar::{Extent, Piece, Role};
use super::quantity::Quantity;
use super::scale::{is_bare_percent, proportion_scale, scale};
use super::target::{Target, is_same};
use super::unit::Dimension;
use crate::engine::figure::{Figure, Kind, Part, RowCount};
use crate::engine::methodology::Spread;
use crate::engine::stats::Contrast;

/// Why a piece has no number to match.
#[derive(Debug, Clone)]
pub enum Refusal {
    Undefined(String),
    /// The text's form or unit says something that the figure is not.
    Unsuited(String),
    /// It is a `k of n` where n is k by construction. The text is the cure.
    NoDenominator(String),
}

/// How much of a figure is seen with its arms swapped: negated, or for a ratio inverted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mirror {
    None,
    Value,
    /// The value and its interval.
    Whole,
}

/// A figure as an address names it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub figure: &'a Figure,
    pub part: Part,
    /// Extra tolerance for the interval's bounds, in the figure's own unit.
    pub slack: f64,
    pub mirror: Mirror,
}

impl Subject<'_> {
    /// The target of a piece. Where its words allow several, the one that holds or else the nearest.
    pub fn target(&self, piece: &Piece) -> Result<Target, Refusal> {
        let written = &piece.quantity;
        let part = |part| self.part_target(written, part);
        let spread = |spread| self.spread(written, spread);
        let strata = self.strata_named(written);
        match &piece.role {
            Role::Addressed => part(self.part).map(|target| self.sized(target, written)),
            // In `[p = 0.03](fig:….p_rank)` the address says which test it is.
            Role::Named(Part::P) if self.part == Part::PRank => part(Part::PRank),
            Role::Named(Part::N) | Role::Size | Role::Sample if self.is_unit_label(written) => {
                part(Part::Units)
            }
            Role::Named(Part::N) | Role::Size | Role::Sample if strata.is_some() => {
                Ok(Target::count("the number of strata", strata.unwrap_or_default() as f64))
            }
            // Papers give the number of seeds as the n of a mean over them.
            Role::Named(Part::N)
                if self.figure.nature.is_over_sampled_groups && !is_of_rows(written) =>
            {
                nearest(written, [part(Part::N), part(Part::Units)])
            }
            Role::Named(named) => part(*named),
            Role::Low(extent) => self.end(written, *extent, 0),
            Role::High(extent) => self.end(written, *extent, 1),
            Role::QuartileGap => {
                let [low, high] = self.quartiles()?;
                Ok(Target::rounded("the IQR", (high - low) * self.factor(written, Part::Sd)?))
            }
            Role::Size if written.measure.noun.is_none() => part(Part::N),
            Role::Size => nearest(written, [part(Part::N), part(Part::Units)]),
            Role::Sample => {
                nearest(written, [part(Part::N), part(Part::Units), self.each_arm(written)])
            }
            Role::EachArm => self.each_arm(written),
            Role::Spread(Some(labelled)) => spread(*labelled),
            Role::Spread(None) => nearest(written, [spread(Spread::Se), spread(Spread::Ci)]),
            Role::Numerator => Ok(Target::count("k", self.fraction()?.0)),
            Role::Denominator => Ok(Target::count("n", self.fraction()?.1)),
            Role::Quotient => self.quotient(written),
            Role::Level => self.level(),
            Role::Excluded(name) => {
                let counts = self.figure.excluded.iter();
                let counts =
                    counts.filter(|(rule, _)| name.as_ref().is_none_or(|name| name == *rule));
                let excluded = counts.map(|(_, count)| count).sum::<usize>() as f64;
                Ok(Target::count("the number excluded", excluded * self.factor(written, Part::N)?))
            }
            Role::Undecided => {
                Ok(Target::count("the number undecided", self.figure.undecided as f64))
            }
        }
    }

    /// The value at which the arms of a comparison are level.
    pub fn neutral(&self) -> f64 {
        if self.is_ratio() { 1.0 } else { 0.0 }
    }

    pub fn is_ratio(&self) -> bool {
        self.figure.kind == Kind::Comparison(Contrast::Ratio)
    }

    pub fn number(&self, part: Part) -> Result<f64, Refusal> {
        let own = |part| self.figure.part(part).map_err(Refusal::Undefined);
        let is_ratio = self.is_ratio();
        let swapped = |number: f64| if is_ratio { 1.0 / number } else { -number };
        match (self.mirror, part) {
            (Mirror::None, _) => own(part),
            (_, Part::Value) => own(part).map(swapped),
            (_, Part::Abs) => own(part).map(|size| swapped(size).abs()),
            (Mirror::Whole, Part::Low) => own(Part::High).map(swapped),
            (Mirror::Whole, Part::High) => own(Part::Low).map(swapped),
            // The delta method gives the error of 1/r as that of r over r².
            (_, Part::Se) if is_ratio => Ok(own(part)? / own(Part::Value)?.powi(2)),
            _ => own(part),
        }
    }

    fn factor(&self, written: &Quantity, part: Part) -> Result<f64, Refusal> {
        scale(&written.measure, self.figure, part).map_err(Refusal::Unsuited)
    }

    fn is_unit_label(&self, written: &Quantity) -> bool {
        !is_of_rows(written)
            && written.measure.noun.is_some()
            && written.measure.noun == self.figure.unit_label
    }

    /// How many strata there are, if the number's noun is their name.
    fn strata_named(&self, written: &Quantity) -> Option<usize> {
        let (noun, count) = self.figure.strata.as_ref()?;
        (written.measure.noun.as_ref() == Some(noun)).then_some(*count)
    }

    /// Whether the figure knows what the noun after this count stands for.
    pub fn knows_noun_of(&self, written: &Quantity) -> bool {
        is_of_rows(written) || self.is_unit_label(written) || self.strata_named(written).is_some()
    }

    fn part_target(&self, written: &Quantity, part: Part) -> Result<Target, Refusal> {
        let number = self.number(part)?;
        let factor = self.factor(written, part)?;
        let is_value = matches!(part, Part::Value | Part::Abs);
        let is_count = part.is_count() || (is_value && self.figure.kind == Kind::Count);
        let is_end = matches!(part, Part::Low | Part::High);
        let is_times = written.measure.dimension() == Some(Dimension::Times);
        let is_multiple = (is_value || is_end) && factor == 1.0 && (is_times || self.is_ratio());
        let neutral = if is_multiple && written.numeral.size != 0.0 { 1.0 } else { 0.0 };
        let interval = if is_value || is_end { self.figure.interval } else { None };
        // A rise of 100% is a doubling, and no end of any scale. Nor is a spread a share of anything.
        let is_doubling =
            self.figure.kind == Kind::Comparison(Contrast::Change) && self.figure.value > Some(0.5);
        let is_spread = matches!(part, Part::Sd | Part::SdPop | Part::Se);
        Ok(Target {
            number: number * factor,
            name: match part {
                Part::Value | Part::Abs => "the value",
                Part::Low => "the lower bound",
                Part::High => "the upper bound",
                Part::Min => "the least value",
                Part::Max => "the greatest value",
                Part::Sd => "the SD",
                Part::SdPop => "the population SD",
                Part::Se => "the SE",
                _ => part.name(),
            },
            is_exact: is_count && factor == 1.0 && number.fract() == 0.0,
            has_hard_ends: !(is_doubling || (is_spread && written.numeral.decimals > 0)),
            is_proportion: matches!(part, Part::Share | Part::P | Part::PRank)
                || (is_value && self.figure.kind == Kind::Rate),
            is_bare_percent: is_bare_percent(&written.measure, self.figure, part),
            is_scaled_down: factor < 1.0,
            neutral: Some(neutral),
            could_be_neutral: interval.is_some_and(|it| (it.low..=it.high).contains(&neutral)),
            slack: if is_end { self.slack * factor } else { 0.0 },
        })
    }

    /// `within 1 point` bounds a size, and so does any upper bound on a difference that has no sign.
    fn sized(&self, target: Target, written: &Quantity) -> Target {
        let is_signed =
            matches!(self.figure.kind, Kind::Comparison(Contrast::Difference | Contrast::Change));
        let is_unsigned = written.sign.is_empty() && written.numeral.size > 0.0;
        let is_of_size = written.bound == Bound::Within
            || (written.bound.is_upper() && is_signed && is_unsigned && self.part == Part::Value);
        if !is_of_size {
            return target;
        }
        let Target { number, .. } = target;
        Target {
            number: if self.is_ratio() { number.max(1.0 / number) } else { number.abs() },
            ..target
        }
    }

    /// The low end (0) or the high end (1) of a range.
    fn end(&self, written: &Quantity, extent: Extent, side: usize) -> Result<Target, Refusal> {
        let target = match extent {
            Extent::Range => self.part_target(written, [Part::Min, Part::Max][side])?,
            Extent::Quartiles => {
                let number = self.quartiles()?[side] * self.factor(written, Part::Min)?;
                Target::rounded(["the lower quartile", "the upper quartile"][side], number)
            }
            _ => self.part_target(written, [Part::Low, Part::High][side])?,
        };
        // The end of a range is read as rounded, even at 0% or 100%.
        Ok(Target { has_hard_ends: false, neutral: None, ..target })
    }

    fn quartiles(&self) -> Result<[f64; 2], Refusal> {
        let quartiles = self.figure.dispersion.map(|dispersion| dispersion.quartiles);
        quartiles.ok_or_else(|| Refusal::Undefined(self.figure.no_dispersion_reason("quartiles")))
    }

    fn spread(&self, written: &Quantity, spread: Spread) -> Result<Target, Refusal> {
        let part = match spread {
            Spread::Sd => Part::Sd,
            Spread::SdPop => Part::SdPop,
            Spread::Se => Part::Se,
            Spread::Ci => {
                let width = self.number(Part::High)? - self.number(Part::Low)?;
                let factor = self.factor(written, Part::Se)?;
                let target = Target::rounded("the interval's half-width", width / 2.0 * factor);
                return Ok(Target { slack: self.slack * factor, ..target });
            }
        };
        self.part_target(written, part)
    }

    fn each_arm(&self, written: &Quantity) -> Result<Target, Refusal> {
        let (Some(subject), Some(baseline)) = (&self.figure.subject, &self.figure.baseline) else {
            return self.part_target(written, Part::N);
        };
        let factor = self.factor(written, Part::N)?;
        let shared = |name, ours: usize, theirs: usize| {
            if ours == theirs {
                return Ok(Target::count(name, ours as f64 * factor));
            }
            Err(Refusal::Unsuited(format!(
                "the arms differ in size: the subject has {ours} and the baseline {theirs}"
            )))
        };
        let rows = shared("each arm's n", subject.n, baseline.n);
        let units = shared("each arm's units", subject.units, baseline.units);
        if self.is_unit_label(written) { units } else { nearest(written, [rows, units]) }
    }

    /// The two integers of `k/n`.
    fn fraction(&self) -> Result<(f64, f64), Refusal> {
        let n = self.figure.n as f64;
        match self.part {
            Part::Value | Part::Abs | Part::K
                if self.figure.nature.row_count == Some(RowCount::Filtered) =>
            {
                Err(Refusal::NoDenominator(self.figure.rate_in_place_of_count()))
            }
            Part::Value | Part::Abs if self.figure.kind == Kind::Count => {
                Ok((self.number(self.part)?, n))
            }
            Part::Value | Part::Abs => {
                let (value, k) = (self.number(Part::Value)?, self.number(Part::K)?);
                let is_quotient = is_same(value, k / n) || is_same(value, 100.0 * k / n);
                let why =
                    || Refusal::Unsuited("this figure's value is not its k over its n".to_owned());
                is_quotient.then_some((k, n)).ok_or_else(why)
            }
            Part::Share => Ok((n, (n / self.number(Part::Share)?).round())),
            Part::Both | Part::OnlySubject | Part::OnlyBaseline | Part::Neither => {
                Ok((self.number(self.part)?, self.figure.units as f64))
            }
            Part::K | Part::N | Part::Missing | Part::Units => Ok((self.number(self.part)?, n)),
            other => Err(Refusal::Unsuited(format!("`{}` is not a count out of n", other.name()))),
        }
    }

    /// Whether the k of `k/n` is its n by construction.
    pub fn counts_its_own_n(&self) -> bool {
        let is_value = matches!(self.part, Part::Value | Part::Abs | Part::K);
        self.part == Part::N || (is_value && self.figure.nature.row_count.is_some())
    }

    fn quotient(&self, written: &Quantity) -> Result<Target, Refusal> {
        let (k, n) = self.fraction()?;
        if n == 0.0 {
            return Err(Refusal::Undefined("no rows".to_owned()));
        }
        Ok(Target {
            has_hard_ends: true,
            is_bare_percent: is_bare_percent(&written.measure, self.figure, Part::Value),
            ..Target::rounded("k over n", k / n * proportion_scale(&written.measure, self.figure))
        })
    }

    fn level(&self) -> Result<Target, Refusal> {
        self.number(Part::Low)?;
        let level = self.figure.interval.map_or(0.0, |interval| interval.level);
        Ok(Target::count("the interval's level", (level * 1e6).round() / 1e4))
    }
}

fn is_of_rows(written: &Quantity) -> bool {
    matches!(written.measure.noun.as_deref(), Some("row" | "rows"))
}

/// The target that is nearest to the written number or, if there is none, the first refusal.
fn nearest<const N: usize>(
    written: &Quantity,
    choices: [Result<Target, Refusal>; N],
) -> Result<Target, Refusal> {
    let distance = |choice: &Result<Target, Refusal>| {
        choice.as_ref().map_or(f64::INFINITY, |target| target.distance(written))
    };
    let nearest = choices
        .into_iter()
        .reduce(|best, next| if distance(&next) < distance(&best) { next } else { best });
    nearest.unwrap_or_else(|| {
        Err(Refusal::Undefined("there is nothing to compare it with".to_owned()))
    })
}
