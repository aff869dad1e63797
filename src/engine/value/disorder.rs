//! Texts that are given one order, while what they look like has another.

use std::cmp::Ordering;

use super::{Quantity, date_in_format, instant};

const DAY_FORMATS: [&str; 23] = [
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%m/%d/%y",
    "%d/%m/%y",
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%Y/%m/%d",
    "%Y-%m-%d",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d",
    "%b %Y",
    "%B %Y",
    "%b-%y",
    "%m/%Y",
    "%b",
    "%B",
];
const TIME_FORMATS: [&str; 5] = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"];

/// Two texts that come in the wrong order if they are what they look like.
#[derive(Debug, Clone, PartialEq)]
pub struct Disorder {
    pub looks: Looks,
    /// The first is put before the second.
    pair: [String; 2],
}

#[derive(Debug, Clone, PartialEq)]
pub enum Looks {
    Dates {
        format: String,
    },
    /// The unit is one to convert to, if they have several.
    Quantities {
        unit: Option<String>,
    },
    Versions,
}

impl Disorder {
    /// Looks among the values of the column `name`, which `order` is about to compare.
    pub fn among(
        name: &str,
        mut texts: Vec<&str>,
        order: impl Fn(&str, &str) -> Ordering,
    ) -> Option<Disorder> {
        texts.sort_by(|a, b| order(a, b));
        if are_versions(name, &texts) {
            return first_fault(&texts, Looks::Versions, version);
        }
        if texts.iter().all(|text| instant(text).is_some() || text.parse::<f64>().is_ok()) {
            return None;
        }
        let formats =
            TIME_FORMATS.iter().flat_map(|time| DAY_FORMATS.map(|it| it.to_owned() + time));
        let mut of_dates = formats.filter_map(|format| {
            let at =
                |text: &str| instant(text).or_else(|| instant(&date_in_format(text, &format)?));
            first_fault(&texts, Looks::Dates { format: format.clone() }, at)
        });
        of_dates.next().or_else(|| among_quantities(&texts))
    }

    /// Says what is wrong with the order of the column `name`.
    pub fn describe(&self, name: &str) -> String {
        let looks = match self.looks {
            Looks::Dates { .. } => "dates, but is ordered as text",
            Looks::Quantities { .. } => "quantities, but is ordered as text",
            Looks::Versions => "versions, but is not ordered as such",
        };
        let [first, second] = &self.pair;
        format!("`{name}` seems to hold {looks}: `{first}` comes before `{second}`")
    }

    /// An expression that has the order that was probably meant. `subject` is one too.
    pub fn remedy(&self, subject: &str) -> String {
        match &self.looks {
            Looks::Dates { format } => format!("date({subject}, '{format}')"),
            Looks::Quantities { unit: Some(unit) } => format!("number({subject}, '{unit}')"),
            Looks::Quantities { unit: None } => format!("number({subject})"),
            Looks::Versions => {
                let part =
                    |at| format!("coalesce(split_part(replace({subject}, 'v', ''), '.', {at}), 0)");
                format!("{} * 1000000 + {} * 1000 + {}", part(1), part(2), part(3))
            }
        }
    }
}

/// Gives the first neighbours whose meanings descend, provided that every text has a meaning.
fn first_fault<T: PartialOrd>(
    texts: &[&str],
    looks: Looks,
    meaning: impl Fn(&str) -> Option<T>,
) -> Option<Disorder> {
    let meanings: Vec<T> = texts.iter().map(|text| meaning(text)).collect::<Option<_>>()?;
    let at = meanings.windows(2).position(|pair| pair[0] > pair[1])?;
    Some(Disorder { looks, pair: [texts[at], texts[at + 1]].map(str::to_owned) })
}

fn among_quantities(texts: &[&str]) -> Option<Disorder> {
    let all: Vec<Quantity> =
        texts.iter().map(|text| Quantity::parse(text)).collect::<Option<_>>()?;
    let unit = &all.iter().find(|quantity| !quantity.unit.is_empty())?.unit;
    if all.iter().all(|quantity| quantity.unit.is_empty() || quantity.unit == *unit) {
        let number = |text: &str| Some(Quantity::parse(text)?.number);
        return first_fault(texts, Looks::Quantities { unit: None }, number);
    }
    let converted = |text: &str| Quantity::parse(text)?.in_unit(unit);
    first_fault(texts, Looks::Quantities { unit: Some(unit.clone()) }, converted)
}

fn version(text: &str) -> Option<Vec<u32>> {
    let whole = |part: &str| part.parse().ok().filter(|number: &u32| number.to_string() == part);
    text.strip_prefix('v').unwrap_or(text).split('.').map(whole).collect()
}

/// `0.5` and `0.25` could be versions too, so there must be some sign that these are.
fn are_versions(name: &str, texts: &[&str]) -> bool {
    let name = name.to_lowercase();
    let has_short_minor =
        |text: &&str| text.rsplit_once('.').is_some_and(|(_, end)| end.len() == 1);
    let is_no_decimal = |text: &&str| text.parse::<f64>().is_err();
    let is_date = |text: &&str| {
        let fits = |format| date_in_format(text, format).is_some();
        fits("%d.%m.%Y") || (text.len() == "31.12.25".len() && fits("%d.%m.%y"))
    };
    texts.iter().all(|text| version(text).is_some())
        && !texts.iter().all(is_date)
        && (["version", "release", "python"].iter().any(|word| name.contains(word))
            || texts.iter().any(is_no_decimal)
            || (texts.iter().any(|text| text.ends_with(".10"))
                && texts.iter().any(has_short_minor)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::value::natural_order;

    fn remedy(name: &str, texts: &str) -> Option<String> {
        Disorder::among(name, texts.split('|').collect(), natural_order).map(|it| it.remedy("x"))
    }

    #[test]
    fn an_order_is_doubted_only_where_it_would_differ() {
        assert_eq!(remedy("x", "12/15/2025|01/15/2026").unwrap(), "date(x, '%m/%d/%Y')");
        assert_eq!(remedy("x", "30.11.2025|01.12.2025").unwrap(), "date(x, '%d.%m.%Y')");
        assert_eq!(remedy("x", "30.11.25|15.12.25").unwrap(), "date(x, '%d.%m.%y')");
        assert_eq!(remedy("x", "Jan|Feb").unwrap(), "date(x, '%b')");
        assert_eq!(remedy("x", "1.5%|1.25%").unwrap(), "number(x)");
        assert_eq!(remedy("x", "900 ms|2 s").unwrap(), "number(x, 's')");
        assert!(remedy("x", "1.9|1.10").unwrap().contains("split_part"));
        assert!(remedy("python", "3.9|3.11").is_some());
        for texts in
            ["01/15/2026|02/15/2026", "5%|12%", "0.5|0.25", "1.9.0|1.10.0", "b|a", "1.10|1.25"]
        {
            assert_eq!(remedy("x", texts), None, "{texts}");
        }
    }
}
