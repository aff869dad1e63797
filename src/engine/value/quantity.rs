//! Text that is a number with a unit, a currency or a percent sign.

use std::sync::LazyLock;

use regex::Regex;

/// The groups are a sign, a currency, a sign, the digits, an exponent and a unit.
pub const QUANTITY_PATTERN: &str = concat!(
    r"^([-+−]?)([$€£¥₹]?)\pZ?([-−]?)",
    r"((?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)(?:[eE]([-+]?[0-9]{1,3}))?",
    r"\pZ*((?:[\pL%°×$€£¥₹/][^0-9]*)?)$",
);

/// The units that convert into each other, each with what it measures and its size.
pub const UNITS: [(&str, &str, f64); 21] = [
    ("ns", "time", 1.0),
    ("us", "time", 1e3),
    ("µs", "time", 1e3),
    ("μs", "time", 1e3),
    ("ms", "time", 1e6),
    ("s", "time", 1e9),
    ("sec", "time", 1e9),
    ("min", "time", 60e9),
    ("h", "time", 3600e9),
    ("B", "size", 1.0),
    ("kB", "size", 1e3),
    ("KB", "size", 1e3),
    ("MB", "size", 1e6),
    ("GB", "size", 1e9),
    ("TB", "size", 1e12),
    ("KiB", "size", 1024.0),
    ("MiB", "size", 1_048_576.0),
    ("GiB", "size", 1_073_741_824.0),
    ("TiB", "size", 1_099_511_627_776.0),
    ("ps", "time", 1e-3),
    ("d", "time", 86_400e9),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Quantity<'a> {
    /// A percentage has been divided by 100.
    pub number: f64,
    /// The number as it is written, without its sign.
    pub digits: &'a str,
    /// The currency and the unit together. It is empty for a bare number.
    pub unit: String,
}

impl Quantity<'_> {
    /// The point is the decimal mark, and a comma can only separate thousands.
    pub fn parse(text: &str) -> Option<Quantity<'_>> {
        static PATTERN: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(QUANTITY_PATTERN).ok());
        let found = PATTERN.as_ref()?.captures(text.trim())?;
        let [outer_sign, currency, inner_sign, digits, exponent, unit] =
            [1, 2, 3, 4, 5, 6].map(|group| found.get(group).map_or("", |it| it.as_str()));
        let sign = match (outer_sign, inner_sign) {
            ("" | "+", "") => "",
            ("", _) | (_, "") => "-",
            _ => return None,
        };
        // Moving the exponent keeps `12.3%` equal to 0.123, which dividing would not.
        let exponent = exponent.parse().unwrap_or(0) - if unit == "%" { 2 } else { 0 };
        let number = format!("{sign}{}e{exponent}", digits.replace(',', "")).parse().ok()?;
        Some(Quantity { number, digits, unit: format!("{currency}{unit}") })
    }

    /// The number in another unit, if this one converts to it.
    pub fn in_unit(&self, unit: &str) -> Option<f64> {
        if self.unit == unit {
            return Some(self.number);
        }
        let find = |name: &str| UNITS.into_iter().find(|(known, ..)| *known == name);
        let ((_, ours, from), (_, theirs, to)) = (find(&self.unit)?, find(unit)?);
        (ours == theirs).then(|| self.number * from / to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_number_with_its_unit_is_a_quantity() {
        let number = |text| Quantity::parse(text).map(|quantity| quantity.number);
        let read = [
            ("1,250.5 ns", 1250.5),
            ("12.3%", 0.123),
            ("-$5", -5.0),
            ("$−5", -5.0),
            ("5\u{a0}€", 5.0),
            ("1e3ms", 1000.0),
            (".5 req/s", 0.5),
        ];
        for (text, expected) in read {
            assert_eq!(number(text), Some(expected), "{text}");
        }
        for text in ["12,5 ms", "0,250 s", "1m30s", "3 ± 1", "<1 ms", "(3)", "1.2.3", "gpt-4", "5-"]
        {
            assert_eq!(number(text), None, "{text}");
        }
    }

    #[test]
    fn units_of_one_kind_convert() {
        let converted = |text, unit| Quantity::parse(text).unwrap().in_unit(unit);
        assert_eq!(converted("1.5 s", "ms"), Some(1500.0));
        assert_eq!(converted("2 MiB", "KiB"), Some(2048.0));
        assert_eq!(converted("2 MiB", "ms"), None);
        assert_eq!(converted("2", "ms"), None);
    }
}
