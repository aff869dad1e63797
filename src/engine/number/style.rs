//! How a figure is printed, described by an example such as `0.0%` or `$0.00`.

use super::{grouped, rounded};

/// More decimals than this say nothing that a reader can use.
const MOST_DECIMALS: usize = 12;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Style {
    pub prefix: String,
    /// The suffix includes its leading space, if it has one.
    pub suffix: String,
    /// `None` shows three significant digits, or all the digits of the whole part.
    pub decimals: Option<usize>,
    /// Whether a positive number gets a `+`.
    pub signed: bool,
    /// Whether a number with no unit is a percentage.
    pub is_bare_percent: bool,
}

impl Style {
    /// Reads an example: optional `+`, a prefix, zeros with an optional point, a suffix.
    pub fn parse(example: &str) -> Option<Style> {
        let unsigned = example.strip_prefix('+').unwrap_or(example);
        let start = unsigned.find(|c: char| c.is_ascii_digit())?;
        let end = unsigned.rfind(|c: char| c.is_ascii_digit())? + 1;
        let (whole, fraction) =
            unsigned[start..end].split_once('.').unwrap_or((&unsigned[start..end], ""));
        let is_number = whole.chars().all(|c| c.is_ascii_digit() || c == ',')
            && fraction.chars().all(|c| c.is_ascii_digit());
        (is_number && fraction.len() <= MOST_DECIMALS).then(|| Style {
            prefix: unsigned[..start].to_owned(),
            suffix: unsigned[end..].to_owned(),
            decimals: Some(fraction.len()),
            signed: unsigned.len() < example.len(),
            is_bare_percent: false,
        })
    }

    pub fn fixed(decimals: usize, suffix: &str) -> Style {
        Style { decimals: Some(decimals), suffix: suffix.to_owned(), ..Style::default() }
    }

    pub fn percent() -> Style {
        Style::fixed(1, "%")
    }

    pub fn count() -> Style {
        Style::fixed(0, "")
    }

    /// The same style for a metric with `percent = true`; `None` if it has another unit.
    pub fn with_bare_percent(self) -> Option<Style> {
        let suits = self.prefix.is_empty() && (self.suffix.is_empty() || self.is_hundredths());
        suits.then_some(Style { is_bare_percent: true, ..self })
    }

    /// Whether the printed number is a hundred times the value.
    pub fn is_hundredths(&self) -> bool {
        self.is_bare_percent || matches!(self.suffix.trim(), "%" | "pp" | "points")
    }

    /// The style of a difference between two figures of this style: per cent becomes points.
    pub fn of_difference(&self) -> Style {
        let suffix = if self.is_hundredths() { " pp" } else { &self.suffix };
        Style { suffix: suffix.to_owned(), signed: true, ..self.clone() }
    }

    pub fn print(&self, value: f64) -> String {
        format!("{}{}", self.print_bare(value, self.decimals_for(value)), self.suffix)
    }

    /// Prints as many decimals as the value has, for a threshold that must not look rounded.
    pub fn print_exactly(&self, value: f64) -> String {
        let shown =
            crate::engine::number::plain(if self.is_hundredths() { value * 100.0 } else { value });
        let decimals = shown.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        Style { decimals: Some(decimals), ..self.clone() }.print(value)
    }

    /// `20.0–39.5%`, or `−1.2 to +3.4 pp` where a dash would read as a sign. Bounds that would
    /// print alike get more decimals, so that no interval looks like a point.
    pub fn print_range(&self, low: f64, high: f64) -> String {
        let fewest = self.decimals_for(low.abs().max(high.abs()));
        let differ =
            |&decimals: &usize| self.print_bare(low, decimals) != self.print_bare(high, decimals);
        let decimals = (fewest..=MOST_DECIMALS).find(differ).unwrap_or(fewest);
        let joint = if self.signed || low < 0.0 { " to " } else { "–" };
        let [low, high] = [low, high].map(|bound| self.print_bare(bound, decimals));
        format!("{low}{joint}{high}{}", self.suffix)
    }

    /// The decimals that this style gives a value of this size.
    pub fn decimals_for(&self, value: f64) -> usize {
        self.decimals.unwrap_or_else(|| {
            if value == 0.0 {
                return 0;
            }
            let magnitude = libm::log10(value.abs()).floor();
            (2.0 - magnitude).clamp(0.0, MOST_DECIMALS as f64) as usize
        })
    }

    /// Prints all but the suffix. A percentage gains decimals rather than show a false 0 or 100.
    fn print_bare(&self, value: f64, decimals: usize) -> String {
        let shown = if self.is_hundredths() { value * 100.0 } else { value };
        let is_honest = |&decimals: &usize| {
            let read: f64 = rounded(shown, decimals).parse().unwrap_or(0.0);
            let is_percent =
                self.suffix.trim() == "%" || (self.is_bare_percent && self.suffix.is_empty());
            !is_percent || !(read == 0.0 || read == 100.0) || read == shown.abs()
        };
        let digits = rounded(shown, (decimals..=MOST_DECIMALS).find(is_honest).unwrap_or(decimals));
        let is_zero = !digits.bytes().any(|digit| matches!(digit, b'1'..=b'9'));
        let sign = if !is_zero && value < 0.0 {
            "−"
        } else if !is_zero && self.signed {
            "+"
        } else {
            ""
        };
        format!("{sign}{}{}", self.prefix, grouped(digits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn style(example: &str) -> Style {
        Style::parse(example).unwrap()
    }

    #[test]
    fn an_example_describes_the_style() {
        assert_eq!(style("0.0%").print(23.0 / 80.0), "28.8%");
        assert_eq!(style("$0.00").print(-1234.5), "−$1,234.50");
        assert_eq!(style("0 ms").print(67.4), "67 ms");
        assert_eq!(Style::percent().of_difference().print(0.4625), "+46.3 pp");
        assert_eq!(Style::default().print(0.083214), "0.0832");
        assert_eq!(Style::parse("percent"), None);
    }

    #[test]
    fn almost_all_and_almost_none_are_not_shown_as_all_or_none() {
        assert_eq!(style("0%").print(0.999), "99.9%");
        assert_eq!(Style::percent().print(0.00002), "0.002%");
        assert_eq!(Style::percent().print(1.0), "100.0%");
    }

    #[test]
    fn a_range_never_looks_like_a_point_or_a_subtraction() {
        assert_eq!(Style::percent().print_range(0.2, 0.395), "20.0–39.5%");
        assert_eq!(style("0").print_range(4.01, 4.04), "4.01–4.04");
        assert_eq!(style("0.0").print_range(-1.2, 3.4), "−1.2 to 3.4");
    }
}
