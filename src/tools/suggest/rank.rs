//! Ranking a number's matches by the words around it.

use std::cmp::Reverse;

use super::Match;
use crate::engine::document::Excerpt;

/// With no more figures tried than this, a lone match is unlikely to be chance.
const FEW_FIGURES: usize = 100;
/// Words of a metric's name that say nothing about which it is.
const VAGUE: [&str; 9] = ["a", "of", "in", "the", "per", "to", "rate", "mean", "median"];

/// Words that announce a value which someone chose, and nobody measured.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "threshold", "floor", "ceiling", "cutoff", "cut off", "tolerance", "temperature", "top p",
    "learning rate", "dropout", "momentum", "weight decay", "coefficient of", "hyperparameter",
    "set to", "fixed at", "capped at", "significance level", "alpha", "α", "epsilon", "ε", "lambda", "λ",
];
/// A setting is named at most this many words before its value.
const SETTING_REACH: usize = 6;
/// A number with fewer significant digits than this is too easily met by chance.
const TELLING_DIGITS: usize = 2;

/// How well the words around a number describe a figure.
#[derive(Debug, Clone, Copy, Default)]
struct Fit {
    names_metric: bool,
    names_target: bool,
    named_filters: usize,
    unnamed_filters: usize,
    /// Whether the words name another value of a filtered column, and not this one.
    is_contradicted: bool,
    /// How many words lie from the number to the filters that are named.
    distance: usize,
}

impl Fit {
    fn is_complete(self) -> bool {
        self.unnamed_filters == 0 && self.names_metric
    }

    fn score(self) -> i64 {
        let filters = 3 * self.named_filters as i64 - 2 * self.unnamed_filters as i64;
        filters + 3 * i64::from(self.names_metric) + i64::from(self.names_target)
            - 6 * i64::from(self.is_contradicted)
    }
}

/// Sorts the matches, the likeliest first, and says whether the first is unambiguous: the only one
/// that the words name in full, or the only match and one that they do not speak against.
pub fn rank(matches: &mut [Match], excerpt: &Excerpt, tried: usize) -> bool {
    let words = Words::of(excerpt);
    matches.sort_by_cached_key(|found| {
        let fit = words.fit(found);
        (Reverse(fit.is_complete()), Reverse(fit.score()), fit.distance)
    });
    if is_setting(excerpt) {
        return false;
    }
    let is_telling = significant_digits(&excerpt.text) >= TELLING_DIGITS;
    match matches.iter().take(2).map(|found| words.fit(found)).collect::<Vec<_>>()[..] {
        [only] => {
            let is_supported =
                only.unnamed_filters == 0 && (only.names_metric || only.named_filters > 0);
            !only.is_contradicted && (is_supported || (is_telling && tried <= FEW_FIGURES))
        }
        [first, second] => {
            first.is_complete() && !second.is_complete() && first.score() > second.score()
        }
        _ => false,
    }
}

/// Whether the number's own clause calls it a setting.
fn is_setting(excerpt: &Excerpt) -> bool {
    let clause = excerpt.before.rsplit([',', ';', '|', ')']).next().unwrap_or_default();
    let mut words = split(clause);
    // A setting that is followed by a number of its own has been given already.
    let since = words.iter().rposition(|word| word.chars().all(|c| c.is_ascii_digit()));
    words.drain(..since.map_or(0, |at| at + 1).max(words.len().saturating_sub(SETTING_REACH)));
    let after = split(excerpt.after.split([',', ';', '|', '(']).next().unwrap_or_default());
    let next = after.into_iter().next().unwrap_or_default();
    let places = [&words.join(" "), &next, excerpt.column.as_deref().unwrap_or_default()];
    SETTINGS.iter().any(|setting| places.iter().any(|text| has_phrase(text, setting)))
}

pub fn has_phrase(text: &str, phrase: &str) -> bool {
    let phrase = split(phrase);
    !phrase.is_empty() && split(text).windows(phrase.len()).any(|window| window == phrase)
}

/// Zeros at either end do not count, since round numbers are the ones that recur.
pub fn significant_digits(text: &str) -> usize {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    digits.trim_matches('0').len()
}

/// The words of an excerpt, with the number's place among them.
struct Words {
    words: Vec<String>,
    place: usize,
}

impl Words {
    fn of(excerpt: &Excerpt) -> Words {
        let mut words = split(&excerpt.before);
        words.extend(excerpt.column.iter().flat_map(|column| split(column)));
        let place = words.len();
        words.extend(split(&excerpt.after));
        Words { words, place }
    }

    /// How far from the number the phrase is, if it occurs.
    fn distance(&self, phrase: &str) -> Option<usize> {
        let phrase = Some(split(phrase)).filter(|phrase| !phrase.is_empty())?;
        let places =
            self.words.windows(phrase.len()).enumerate().filter(|(_, window)| *window == phrase);
        places.map(|(at, _)| at.abs_diff(self.place)).min()
    }

    fn fit(&self, found: &Match) -> Fit {
        let address = &found.address;
        let name = address.metric.as_ref().unwrap_or(&address.target.name);
        let mut fit = Fit {
            names_metric: [name, &found.figure.label].iter().any(|name| self.mentions(name)),
            names_target: self.distance(&address.target.name).is_some(),
            ..Fit::default()
        };
        let baseline = address.baseline.iter().flat_map(|baseline| &baseline.filters);
        for (column, keys) in address.filters.iter().chain(baseline) {
            let named = |key: &String| match key.as_str() {
                "true" => self.distance(column),
                // Any sentence about results holds numbers, so one is a key only beside its column.
                _ if !key.contains(char::is_alphabetic) && !self.mentions(column) => None,
                _ => self.distance(key),
            };
            if let Some(distance) = keys.iter().filter_map(named).min() {
                fit.named_filters += 1;
                fit.distance += distance;
            } else {
                fit.unnamed_filters += 1;
                let others = found.keys.get(column).into_iter().flatten();
                let mut others = others.filter(|key| key.contains(char::is_alphabetic));
                fit.is_contradicted |= others.any(|key| named(key).is_some());
            }
        }
        fit
    }

    /// Whether any telling word of a name occurs, in any inflection.
    fn mentions(&self, name: &str) -> bool {
        let stem = |word: &str| -> String {
            let stem = ["ing", "ed", "es", "s"]
                .iter()
                .find_map(|ending| word.strip_suffix(ending))
                .filter(|stem| stem.len() > 2);
            stem.unwrap_or(word).trim_end_matches(['s', 'e']).to_owned()
        };
        let telling = split(name).into_iter().filter(|word| !VAGUE.contains(&word.as_str()));
        telling
            .map(|word| stem(&word))
            .any(|wanted| self.words.iter().any(|word| stem(word) == wanted))
    }
}

fn split(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    // The category `A` is not the article.
    words.map(|word| if word.len() > 1 { word.to_lowercase() } else { word.to_owned() }).collect()
}
