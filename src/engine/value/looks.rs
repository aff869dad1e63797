//! What the texts of a column seem to be, and the order that they would then have.

use std::sync::LazyLock;

use regex::Regex;

use super::{Quantity, date_in_format, instant};

/// Where the day and the month can be swapped, the format with the month first comes first.
#[rustfmt::skip]
const DAY_FORMATS: [&str; 27] = [
    "%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%Y", "%d.%m.%y", "%m-%d-%Y", "%d-%m-%Y",
    "%Y/%m/%d", "%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y",
    "%b %d %Y", "%B %d %Y", "%b %d", "%B %d", "%d %b", "%b %Y", "%B %Y", "%b-%y", "%m/%Y", "%b", "%B",
];
const TIME_FORMATS: [&str; 5] = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"];

/// The letters of counts such as `350M` and `7B`, each with the exponent that it stands for.
const MAGNITUDES: [(&str, &str); 4] = [("K", "e3"), ("M", "e6"), ("B", "e9"), ("T", "e12")];

/// Every way of reading is tried on so many texts, and only those that fit them on the rest.
const PROBED_TEXTS: usize = 20;

#[derive(Debug, Clone, PartialEq)]
pub enum Looks {
    /// Both formats are empty for dates in ISO form.
    Dates {
        day: &'static str,
        time: &'static str,
    },
    /// Times of day, or durations, of so many parts with colons between them.
    Times {
        parts: usize,
    },
    /// If they have several units, they are converted to this one.
    Quantities {
        unit: String,
        are_mixed: bool,
    },
    Magnitudes,
    Versions,
}

/// What a text means under some looks.
pub struct Meaning {
    pub rank: f64,
    /// How it is written beside [`Looks::expression`].
    pub literal: String,
}

impl Looks {
    /// The way of reading that fits the most texts, provided that it fits enough. Dates
    /// that fit with either the month or the day first give both.
    pub fn of(name: &str, texts: &[&str], bounds: &[&str], are_quoted: bool) -> Vec<Looks> {
        let fitting = |looks: &Looks, texts: &[&str]| {
            texts.iter().filter(|text| looks.meaning(text).is_some()).count()
        };
        let mut all = vec![Looks::Dates { day: "", time: "" }];
        if texts.iter().any(|text| text.parse::<f64>().is_err()) {
            all.extend(
                TIME_FORMATS
                    .iter()
                    .flat_map(|time| DAY_FORMATS.map(|day| Looks::Dates { day, time })),
            );
        }
        all.extend(are_versions(name, texts, bounds, are_quoted).then_some(Looks::Versions));
        all.extend([2, 3].map(|parts| Looks::Times { parts }));
        all.extend(quantities(&[texts, bounds].concat()));
        let probed = &texts[..texts.len().min(PROBED_TEXTS)];
        all.retain(|looks| 4 * fitting(looks, probed) > probed.len());
        let counts: Vec<usize> = all.iter().map(|looks| fitting(looks, texts)).collect();
        // Names such as `May` need a majority. Numbers may stand beside a few words for failure.
        let has_digits = texts.iter().any(|text| text.contains(|c: char| c.is_ascii_digit()));
        let is_enough = |most: &usize| {
            2 * most > texts.len() || (has_digits && *most > 1 && most + 3 >= texts.len())
        };
        let most = counts.iter().copied().max().filter(is_enough);
        let mut best = all.into_iter().zip(counts).filter(|(_, count)| Some(*count) == most);
        let Some((first, _)) = best.next() else { return Vec::new() };
        let swapped = best.map(|(looks, _)| looks).find(|other| match (&first, other) {
            (Looks::Dates { day: ours, .. }, Looks::Dates { day: theirs, .. }) => {
                ours.starts_with("%m") && theirs.starts_with("%d")
            }
            _ => false,
        });
        [first].into_iter().chain(swapped).collect()
    }

    pub fn meaning(&self, text: &str) -> Option<Meaning> {
        let number = match self {
            // `1.9.10` is a version.
            Looks::Dates { day: "%d.%m.%y", .. } if text.len() < "31.12.25".len() => return None,
            Looks::Dates { day, time } => return date(text, &format!("{day}{time}")),
            Looks::Times { parts } => {
                let is_time = text.split(':').count() == *parts
                    && text.starts_with(|c: char| c.is_ascii_digit());
                let add = |sum: f64, part: &str| Some(60.0 * sum + part.parse::<f64>().ok()?);
                text.split(':').try_fold(0.0, add).filter(|_| is_time)?
            }
            Looks::Quantities { unit, are_mixed } => {
                let quantity = Quantity::parse(text)?;
                if quantity.unit.is_empty() && !are_mixed {
                    quantity.number
                } else {
                    quantity.in_unit(unit)?
                }
            }
            Looks::Magnitudes => {
                let spell =
                    |text: String, (letter, power): &(&str, &str)| text.replace(letter, power);
                MAGNITUDES.iter().fold(text.to_uppercase(), spell).parse().ok()?
            }
            Looks::Versions => {
                let parts = version(text)?;
                let in_base = |base: f64| {
                    parts
                        .iter()
                        .zip([base * base, base, 1.0])
                        .map(|(part, size)| part * size)
                        .sum::<f64>()
                };
                // The number of a build may be too long for the expression, and is still ranked rightly.
                return Some(Meaning { rank: in_base(1e6), literal: in_base(1e3).to_string() });
            }
        };
        number.is_finite().then(|| Meaning { rank: number, literal: number.to_string() })
    }

    /// The meaning of a value in a formula, which may be written more loosely than those in rows.
    pub fn bound(&self, text: &str) -> Option<Meaning> {
        self.meaning(text).or_else(|| match self {
            // Only the author knows whether the day or the month comes first.
            Looks::Dates { day: "", .. } => {
                let rank = DAY_FORMATS.iter().find_map(|day| date(text, day))?.rank;
                Some(Meaning { rank, literal: "'YYYY-MM-DD'".to_owned() })
            }
            Looks::Dates { day, .. } => date(text, day),
            _ => None,
        })
    }

    /// An expression that gives the meaning of `subject`.
    pub fn expression(&self, subject: &str) -> String {
        match self {
            Looks::Dates { day: "", .. } => subject.to_owned(),
            Looks::Dates { day, time } => format!("date({subject}, '{day}{time}')"),
            Looks::Times { parts } => {
                let part = |at| format!("split_part({subject}, ':', {at})");
                match parts {
                    2 => format!("{} * 60 + {}", part(1), part(2)),
                    _ => format!("{} * 3600 + {} * 60 + {}", part(1), part(2), part(3)),
                }
            }
            Looks::Quantities { unit, are_mixed: true } => format!("number({subject}, '{unit}')"),
            Looks::Quantities { .. } => format!("number({subject})"),
            Looks::Magnitudes => {
                let spell = |text, (letter, power): &(&str, &str)| {
                    format!("replace({text}, '{letter}', '{power}')")
                };
                format!("number({})", MAGNITUDES.iter().fold(format!("upper({subject})"), spell))
            }
            Looks::Versions => {
                let part =
                    |at| format!("split_part(regexp_extract({subject}, '[0-9.]+'), '.', {at})");
                format!(
                    "{} * 1000000 + coalesce({}, 0) * 1000 + coalesce({}, 0)",
                    part(1),
                    part(2),
                    part(3)
                )
            }
        }
    }
}

fn date(text: &str, format: &str) -> Option<Meaning> {
    let iso = if instant(text).is_some() { text.to_owned() } else { date_in_format(text, format)? };
    let since = instant(&iso)?.duration_since(jiff::civil::DateTime::default());
    Some(Meaning { rank: since.as_secs_f64(), literal: format!("'{iso}'") })
}

/// The ways in which texts with units may be read. Bare numbers are ordered rightly as they are.
fn quantities(texts: &[&str]) -> Vec<Looks> {
    let all = texts.iter().filter_map(|text| Quantity::parse(text));
    let all: Vec<Quantity> = all.filter(|quantity| !quantity.unit.is_empty()).collect();
    let Some(Quantity { unit, .. }) = all.first() else { return Vec::new() };
    let are_mixed = all.iter().any(|it| it.unit != *unit && it.in_unit(unit).is_some());
    let is_letter = MAGNITUDES.iter().any(|(letter, _)| unit.eq_ignore_ascii_case(letter));
    let of_units = Looks::Quantities { unit: unit.clone(), are_mixed };
    [of_units].into_iter().chain(is_letter.then_some(Looks::Magnitudes)).collect()
}

/// The numbers of a version, without any ending such as `-dev` or `rc1`.
fn version(text: &str) -> Option<Vec<f64>> {
    const PATTERN: &str =
        r"^v?([0-9.]*[0-9])(?:[-+][a-zA-Z].*|\.?(?:dev|rc|post|alpha|beta)[0-9.]*|[ab][0-9]+)?$";
    static VERSION: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PATTERN).ok());
    let numbers = VERSION.as_ref()?.captures(text)?.get(1)?.as_str();
    let whole = |part: &str| part.parse().ok().filter(|number: &u32| number.to_string() == part);
    numbers.split('.').map(|part| whole(part).map(f64::from)).collect()
}

/// `0.5` and `0.25` could be versions too, so there must be some sign that these are.
fn are_versions(name: &str, texts: &[&str], bounds: &[&str], are_quoted: bool) -> bool {
    let all = || texts.iter().chain(bounds).copied();
    let is_decimal = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    if all().any(|text| is_decimal(text) && version(text).is_none()) {
        return false;
    }
    let is_named = |word: &str| {
        let word = word.trim_end_matches('s');
        word.ends_with("Version")
            || ["version", "release", "python"].contains(&&*word.to_lowercase())
    };
    // A number would hardly be written `3.10` beside `3.9`, or be put in quotes so.
    let is_tenth = |text: &str| {
        let Some(major) = text.strip_suffix(".10") else { return false };
        are_quoted || all().any(|other| other.strip_suffix(".9") == Some(major))
    };
    let has_short_minor = |text: &str| text.rsplit_once('.').is_some_and(|(_, end)| end.len() == 1);
    name.split(|c: char| !c.is_alphabetic()).any(is_named)
        || all().any(|text| !is_decimal(text) && version(text).is_some())
        || (all().any(has_short_minor)
            && all().filter(|it| it.ends_with(".10")).take(PROBED_TEXTS).any(is_tenth))
}
