//! What the text around a claim, or its column's heading, says that its unit and its spread are.

use super::{first_clause, terms_of};
use crate::engine::diagnostic::Span;
use crate::engine::document::written::grammar::Extent;
use crate::engine::document::written::lexicon::{Label, Term, is_clause_mark};
use crate::engine::document::written::numeral::Numeral;
use crate::engine::document::written::quantity::{DASHES, Quantity};
use crate::engine::document::written::setting::Setting;
use crate::engine::document::written::unit::{Measure, Unit};
use crate::engine::methodology::Spread;

#[derive(Debug, Clone, Default)]
pub struct Legend {
    pub spread: Option<Spread>,
    /// What the words before a range say that its ends are, if not the interval's.
    pub extent: Option<Extent>,
    /// The 99 of a `99% CI`.
    pub level: Option<f64>,
    /// Whether the claim itself is that spread, and not a value with a spread after it.
    pub is_spread: bool,
    /// Whether the spread is named only by a heading, or by the words before a colon.
    pub is_of_label: bool,
    /// The `2 SD` of `mean ± 2 SD`.
    pub multiple: Option<String>,
    /// The unit that a bare number may take.
    pub unit: Option<(Unit, Lender)>,
}

/// Where a bare number's unit is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lender {
    /// After the other end of a range, or after a spread: `29–75%`.
    Range,
    /// After the next number, which may as well be another quantity: `29 and 75%`.
    Neighbour,
    /// In brackets after the claim: `66 (ms)`.
    Brackets,
    /// In a heading or a label: `Latency (ms)`.
    Heading,
}

/// A spread, with its level if it is an interval that states one.
type Labelled = (Spread, Option<f64>);

impl Legend {
    pub fn read(setting: &Setting<'_>, claim: &Span, labels: &[&str]) -> Legend {
        let (text, own, sentence) = (setting.text, setting.own_words(), setting.sentence());
        let before = &text[own.start.min(claim.start)..claim.start];
        let after = &text[claim.end..own.end.max(claim.end)];
        let adjacent = label_after(after, setting.precedes_link()).or_else(|| label_before(before));
        let labelled = adjacent.or_else(|| after_plus_or_minus(&text[sentence.clone()], labels));
        let lead_in = before.trim_end().strip_suffix(':');
        let of_label = [lead_in, setting.heading].into_iter().flatten().find_map(spread_in_label);
        let mut legends = labels.iter().copied().chain([&text[sentence.clone()]]);
        let unit = next_unit(&text[claim.end..sentence.end.max(claim.end)]);
        Legend {
            spread: labelled.map(|(spread, _)| spread).or(of_label),
            is_of_label: labelled.is_none() && of_label.is_some(),
            multiple: legends.find_map(multiple_in),
            extent: extent_before(before),
            level: labelled.and_then(|(_, level)| level),
            is_spread: adjacent.is_some() || before.trim_end().ends_with('±'),
            unit: unit.or_else(|| {
                Some((labels.iter().find_map(|label| Measure::of_heading(label))?, Lender::Heading))
            }),
        }
    }
}

/// Reads "an SD of". A label after `±` is a legend for the whole sentence, as in "the mean ± SD is".
fn label_before(before: &str) -> Option<Labelled> {
    let clause = before.rsplit(is_clause_mark).next().filter(|clause| !clause.contains('±'))?;
    let terms = terms_of(clause);
    Some((spread_named(terms.iter().rfind(|term| !term.is_among(&["of", "is", "was"]))?)?, None))
}

/// Reads "SD", "Accuracy (SD)" and "mean and standard error". Elsewhere two letters may be a name.
fn spread_in_label(label: &str) -> Option<Spread> {
    let terms = terms_of(label);
    let stands_apart = |term: &&Term| {
        let before = label[..term.span.start].trim_end();
        terms.len() == 1
            || term.text.contains(' ')
            || before.ends_with('(')
            || before.ends_with(" and")
    };
    let mut named = terms.iter().filter(stands_apart).filter_map(spread_named);
    // An interval in a heading describes a range, and not a spread.
    named.next().filter(|first| *first != Spread::Ci && named.all(|other| other == *first))
}

/// Reads "mean ± 2 SD".
fn multiple_in(text: &str) -> Option<String> {
    text.match_indices('±').find_map(|(at, sign)| {
        let follows_word = text[..at].trim_end().to_lowercase().ends_with("mean");
        let rest = first_clause(&text[at + sign.len()..]).trim_start();
        let label = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let factor: f64 = rest[..rest.len() - label.len()].parse().ok()?;
        let ((spread, _), _) = label_starting(label)?;
        (follows_word && factor != 1.0).then(|| format!("{factor} {}", spread.name()))
    })
}

/// Reads "an IQR of", "ranges from" and "the range over seeds is".
fn extent_before(before: &str) -> Option<Extent> {
    let terms = terms_of(before.rsplit(is_clause_mark).next()?);
    if terms.iter().any(|term| spread_named(term) == Some(Spread::Ci)) {
        return None;
    }
    let terms = match &terms[..] {
        [head @ .., over, _, is]
            if over.is_among(&["over", "across"]) && is.is_among(&["is", "was"]) =>
        {
            head
        }
        all => all,
    };
    let label = terms
        .iter()
        .rfind(|term| !term.is_among(&["of", "is", "was", "from", "over", "between"]))?;
    match label.label()? {
        Label::Range => Some(Extent::Range),
        Label::Quartiles => Some(Extent::Quartiles),
        Label::Spread(_) => None,
    }
}

/// Reads "(SD)". A label with a number or a link after it, as in "(SD 11)", is about that number.
fn label_after(after: &str, precedes_link: bool) -> Option<Labelled> {
    let rest = after.trim_start_matches(|c: char| c.is_whitespace() || "(,".contains(c));
    let clause = rest.split(is_clause_mark).next()?;
    let (labelled, words) = label_starting(clause)?;
    let next = rest[clause.len()..].trim_start_matches([',', ' ', '[']);
    let is_of_next = words.contains(|c: char| c.is_ascii_digit())
        || next.starts_with(|c: char| c.is_ascii_digit())
        || (next.is_empty() && precedes_link);
    (!is_of_next).then_some(labelled)
}

/// The one spread that these texts name after a `±`, as in "mean ± SD" or "± 95% CI".
fn after_plus_or_minus(sentence: &str, labels: &[&str]) -> Option<Labelled> {
    let after_signs = labels.iter().chain([&sentence]).flat_map(|text| text.split('±').skip(1));
    let mut named = after_signs.filter_map(|rest| Some(label_starting(first_clause(rest))?.0));
    let first = named.next()?;
    named.all(|other| other == first).then_some(first)
}

/// The label with which the text starts, as in "one SD" or "95% CI", and the text after it.
fn label_starting(text: &str) -> Option<(Labelled, &str)> {
    let percent = text.split_once('%');
    let level = percent.and_then(|(level, rest)| Some((level.trim().parse::<f64>().ok()?, rest)));
    let text = level.map_or(text, |(_, rest)| rest);
    let skipped =
        ["1", "one", "is", "the", "a", "denotes", "indicates", "shows", "represents", "gives"];
    let label = terms_of(text).into_iter().find(|term| !term.is_among(&skipped))?;
    let spread = spread_named(&label).filter(|spread| level.is_none() || *spread == Spread::Ci)?;
    Some(((spread, level.map(|(level, _)| level)), &text[label.span.end..]))
}

fn spread_named(term: &Term) -> Option<Spread> {
    match term.label()? {
        Label::Spread(spread) => Some(spread),
        Label::Range | Label::Quartiles => None,
    }
}

fn next_unit(after: &str) -> Option<(Unit, Lender)> {
    let after = after.trim_start();
    if after.starts_with('(') {
        return Some((
            Measure::of_heading(&format!(" {}", after.split(')').next()?))?,
            Lender::Brackets,
        ));
    }
    let joints = ["to ", "and ", "vs ", "vs. ", "versus ", "or ", "→"];
    let (rest, lender) = match after.strip_prefix(|c| DASHES.contains(&c) || c == '±') {
        Some(rest) => (rest, Lender::Range),
        None => (joints.iter().find_map(|joint| after.strip_prefix(joint))?, Lender::Neighbour),
    };
    let rest = rest.trim_start();
    Some((Quantity::around(rest, Numeral::scan(rest, 0)?, None).measure.unit?, lender))
}
