//! From values to pixels, with round ticks.

use crate::engine::figure::Figure;
use crate::engine::number::Style;

/// The least and greatest of some values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
}

impl Extent {
    /// The extent of no values is zero to one.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Extent {
        let mut values = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = values.next().map_or((0.0, 1.0), |first| (first, first));
        values.fold(Extent { low, high }, Extent::including)
    }

    pub fn including(self, value: f64) -> Extent {
        Extent { low: self.low.min(value), high: self.high.max(value) }
    }

    /// A single value is shown against zero.
    fn opened(self) -> Extent {
        let size = self.low.abs().max(self.high.abs());
        if self.high - self.low > size * 1e-10 {
            return self;
        }
        if size < 1e-300 { Extent::of([0.0, 1.0]) } else { self.including(0.0) }
    }
}

/// The values that a figure's marks reach.
pub fn reach(figure: &Figure) -> impl Iterator<Item = f64> {
    let bounds = figure.interval.map(|interval| [interval.low, interval.high]);
    figure.value.into_iter().chain(bounds.into_iter().flatten())
}

#[derive(Debug, Clone)]
pub struct Scale {
    domain: Extent,
    is_log: bool,
    /// The pixels of the domain's low and high ends.
    pub range: (f64, f64),
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Reaches out to the ticks on either side of the values, in about `steps` steps.
    pub fn linear(values: Extent, steps: usize, style: &Style) -> Scale {
        let values = values.opened();
        let step = round_step(values.high / steps as f64 - values.low / steps as f64);
        let first = (values.low / step + 1e-9).floor();
        let last = (values.high / step - 1e-9).ceil().max(first + 1.0);
        let ticks = (0..=(last - first) as usize).map(|at| (first + at as f64) * step);
        let ticks: Vec<f64> = ticks.filter(|tick| tick.is_finite()).collect();
        let domain = Extent::of(ticks.iter().copied().chain([values.low, values.high]));
        let size = domain.low.abs().max(domain.high.abs());
        let label = |tick| (tick, tick_text(tick, step, size, style));
        Scale {
            domain,
            is_log: false,
            range: (0.0, 1.0),
            ticks: ticks.into_iter().map(label).collect(),
        }
    }

    /// Ends where the values end. On a log scale they must be above zero.
    pub fn tight(values: Extent, is_log: bool, steps: usize, style: &Style) -> Scale {
        let is_log = is_log && values.low > 0.0;
        let mut scale = Scale::linear(values, steps, style);
        scale.is_log = is_log;
        scale.domain = values;
        if is_log && values.high / values.low >= 8.0 {
            let label = |tick| (tick, tick_text(tick, tick, tick, style));
            scale.ticks = log_ticks(values, steps).into_iter().map(label).collect();
        }
        let slack = (values.high - values.low) * 1e-9;
        let low = if is_log { values.low * (1.0 - 1e-9) } else { values.low - slack };
        scale.ticks.retain(|(tick, _)| (low..=values.high + slack).contains(tick));
        scale
    }

    pub fn onto(self, from: f64, to: f64) -> Scale {
        Scale { range: (from, to), ..self }
    }

    /// The pixel of a value, which never leaves the range.
    pub fn at(&self, value: f64) -> f64 {
        // Halving keeps the span of the very largest numbers finite.
        let warp = |value: f64| {
            if self.is_log { libm::log10(value.max(f64::MIN_POSITIVE)) } else { value / 2.0 }
        };
        let (low, high) = (warp(self.domain.low), warp(self.domain.high));
        let share = if high > low { (warp(value) - low) / (high - low) } else { 0.5 };
        self.range.0 + share.clamp(0.0, 1.0) * (self.range.1 - self.range.0)
    }

    /// The pixels of a figure's bounds.
    pub fn interval(&self, figure: &Figure) -> Option<(f64, f64)> {
        let interval = figure.interval?;
        Some((self.at(interval.low), self.at(interval.high)))
    }

    pub fn tick_labels(&self) -> impl Iterator<Item = &str> {
        self.ticks.iter().map(|(_, label)| label.as_str())
    }
}

/// The 1, 2 or 5 times a power of ten that is nearest to `rough`.
fn round_step(rough: f64) -> f64 {
    let power = libm::exp10(libm::log10(rough).floor());
    let factor =
        [(1.5, 1.0), (3.2, 2.0), (7.1, 5.0)].into_iter().find(|(limit, _)| rough / power < *limit);
    (power * factor.map_or(10.0, |(_, factor)| factor)).min(1e308)
}

fn log_ticks(values: Extent, steps: usize) -> Vec<f64> {
    let [first, last] = [values.low, values.high].map(libm::log10);
    let factors: &[f64] =
        if (last - first) * 3.0 <= steps as f64 + 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let stride = ((last - first) / steps as f64).ceil().max(1.0) as i32;
    let powers = (first.floor() as i32..=last.ceil() as i32).filter(|power| power % stride == 0);
    powers
        .flat_map(|power| factors.iter().map(move |factor| factor * libm::exp10(power.into())))
        .collect()
}

/// A tick with the decimals that its step needs, and no more. `size` is the axis's largest value.
fn tick_text(tick: f64, step: f64, size: f64, style: &Style) -> String {
    let shown = if style.is_hundredths() { 100.0 } else { 1.0 };
    if tick != 0.0 && !(1e-6..1e15).contains(&(size * shown)) {
        let digits = libm::log10(size / step).ceil().clamp(0.0, 12.0) as usize;
        let number = format!("{:.digits$e}", tick * shown).replace('-', "−");
        return format!("{}{number}{}", style.prefix, style.suffix);
    }
    let can_abbreviate = shown == 1.0 && tick != 0.0;
    let (unit, letter) = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(unit, _)| can_abbreviate && size >= f64::max(unit, 1e5) && step >= unit / 10.0)
        .unwrap_or((1.0, ""));
    let decimals = (-libm::log10(step * shown / unit) - 1e-9).ceil().clamp(0.0, 12.0);
    let is_money = !style.prefix.is_empty() && unit == 1.0 && decimals == 1.0;
    let decimals = if is_money { 2.0 } else { decimals };
    let bare = Style {
        decimals: Some(if tick == 0.0 { 0 } else { decimals as usize }),
        suffix: letter.to_owned(),
        is_bare_percent: false,
        ..style.clone()
    };
    bare.print(tick * shown / unit) + &style.suffix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_is_scaled_once_whether_or_not_it_has_its_sign() {
        for (display, expected) in [("0.0", "55"), ("0.0%", "55%")] {
            let style = Style::parse(display).and_then(Style::with_bare_percent).unwrap();
            assert_eq!(tick_text(0.55, 0.05, 0.75, &style), expected);
        }
    }

    fn labels(scale: &Scale) -> String {
        scale.tick_labels().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_in_the_figures_style() {
        let ticks = |low, high, style| labels(&Scale::linear(Extent::of([low, high]), 4, &style));
        assert_eq!(ticks(0.0, 0.84, Style::percent()), "0% 20% 40% 60% 80% 100%");
        assert_eq!(ticks(0.93, 1.0, Style::percent()), "92% 94% 96% 98% 100%");
        assert_eq!(ticks(-0.3, 0.1, Style::default()), "−0.3 −0.2 −0.1 0 0.1");
        assert_eq!(ticks(0.0, 1.9e6, Style::default()), "0 0.5M 1.0M 1.5M 2.0M");
        assert_eq!(ticks(4.0, 4.0, Style::default()), "0 1 2 3 4");
        assert_eq!(ticks(0.0, 2e-9, Style::default()), "0 5.0e−10 1.0e−9 1.5e−9 2.0e−9");
    }

    #[test]
    fn a_log_scale_ticks_at_decades() {
        let log = |low, high| Scale::tight(Extent::of([low, high]), true, 5, &Style::default());
        assert_eq!(labels(&log(10.0, 300.0)), "10 20 50 100 200");
        assert_eq!(labels(&log(0.01, 2000.0)), "0.01 1 100");
        assert_eq!(log(1.0, 100.0).onto(0.0, 50.0).at(10.0), 25.0);
    }

    #[test]
    fn the_largest_numbers_stay_on_the_axis() {
        let scale = Scale::linear(Extent::of([-f64::MAX, f64::MAX]), 2, &Style::default());
        assert_eq!(scale.onto(0.0, 100.0).at(0.0), 50.0);
    }
}
