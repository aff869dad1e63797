//! A claim in its sentence, and what stands so directly beside it that it is part of the claim.

use std::sync::LazyLock;

use regex::Regex;

use super::bound::Bound;
use super::numeral::Numeral;
use super::quantity::{DASHES, Quantity};
use super::unit::{Dimension, Measure, prefix_ending};
use crate::engine::diagnostic::Span;

/// How many bytes on each side of a claim are looked at.
const NEARBY: usize = 240;

/// The n in `(n = 80)`, `(N=80 per arm)` or `(n = 57 questions, …`.
static SAMPLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(\s*[(\[,]\s*(?:mean\s*±\s*\p{L}+[,;]\s*)?[nN]\s*[=≈~<>≤≥]\s*\d(?:[\d,.]*\d)?[kKM]?(?: \p{L}+){0,3})(?:\s*[;)\]]|,\s|$)";
    Regex::new(pattern).expect("the pattern is a valid constant")
});

/// A claim's place in text without markup. All spans are of that text.
pub struct Setting<'a> {
    pub text: &'a str,
    /// The link's text, or the quote's hole.
    pub link: Span,
    /// The stretch around it that no other link or hole takes.
    pub room: Span,
    /// The heading of its column, in a table. Tabs part its lines.
    pub heading: Option<&'a str>,
}

impl Setting<'_> {
    /// The nearby part of the claim's sentence or table cell.
    pub fn sentence(&self) -> Span {
        let (text, link) = (self.text, &self.link);
        let floor = text.floor_char_boundary(link.start.saturating_sub(NEARBY));
        let ceiling = text.floor_char_boundary(link.end + NEARBY);
        let start = (floor..link.start).rfind(|&at| ends_sentence(text, at));
        let end = (link.end..ceiling).find(|&at| ends_sentence(text, at));
        start.map_or(floor, |at| at + 1)..end.unwrap_or(ceiling)
    }

    /// The part of the sentence that no other link takes.
    pub fn own_words(&self) -> Span {
        let sentence = self.sentence();
        sentence.start.max(self.room.start)..sentence.end.min(self.room.end)
    }

    pub fn follows_link(&self) -> bool {
        self.room.start > self.sentence().start
    }

    pub fn precedes_link(&self) -> bool {
        self.room.end < self.sentence().end
    }

    /// The link's text with any sign, currency, unit, magnitude or `about` directly beside it.
    /// `numbers` are those in the link's text.
    pub fn with_units(&self, numbers: &[&Quantity]) -> Span {
        let inner = &self.text[self.link.clone()];
        let mut span = self.link.clone();
        if let Some(first) = numbers.first()
            && inner[..first.span.start].trim().is_empty()
            && first.bound == Bound::Equal
        {
            span.start = self.start_of(first);
        }
        let has_currency = self.text[span.start..self.link.start].contains(is_currency);
        if let Some(last) = numbers.last()
            && inner[last.unit_end..].trim().is_empty()
        {
            let digits_end = self.link.start + last.numeral.span.end;
            span.end = span.end.max(self.end_of_unit(digits_end, last, has_currency));
        }
        span
    }

    /// Where an `(n = 80)` that starts here ends, without its closing bracket.
    pub fn end_of_sample(&self, start: usize) -> Option<usize> {
        let after = self.text.get(start..self.own_words().end)?;
        Some(start + SAMPLE.captures(after)?.get(1)?.end())
    }

    fn start_of(&self, first: &Quantity) -> usize {
        let floor = self.own_words().start.min(self.link.start);
        let mut before = &self.text[floor..self.link.start];
        // A symbol that touches a word or another link belongs to that, as the dash of a range does.
        let is_free = |head: &str| {
            if head.is_empty() {
                return !self.follows_link();
            }
            head.ends_with(|c: char| c.is_whitespace() || "([:~≈<>≤≥±“\"".contains(c))
        };
        let has_prefix = first.sign.end < first.numeral.span.start;
        if !has_prefix && let Some((unit, at)) = prefix_ending(before) {
            let is_spaced = before.ends_with(char::is_whitespace);
            let is_symbol = unit.name.ends_with(['$', '×']);
            let head = before[..at].trim_end_matches(is_sign);
            if !(is_spaced && is_symbol) && (is_free(head) || head.len() < at) {
                before = &before[..at];
            }
        }
        if first.sign.is_empty()
            && let Some(head) = before.strip_suffix(is_sign)
            && is_free(head)
        {
            before = head;
        }
        match Bound::ending(before) {
            Some((Bound::About, at)) if !Bound::is_doubtful(&before[at..]) => floor + at,
            _ => floor + before.len(),
        }
    }

    fn end_of_unit(&self, digits_end: usize, last: &Quantity, has_currency: bool) -> usize {
        let after = &self.text[digits_end..self.own_words().end.max(self.link.end)];
        let is_money = has_currency || last.sign.end < last.numeral.span.start;
        let currency = prefix_ending("$").map(|(unit, _)| unit);
        let (measure, mut taken) = Measure::scan(after, if is_money { currency } else { None });
        if let Some(per) = measure.per.as_ref()
            && taken > 0
            && after[taken..].starts_with('/')
        {
            taken += 1 + per.len();
        }
        let rest = &after[taken..];
        // These are "second-round", "$x$" and "2 × 3", where no unit is meant.
        let is_compound = rest.strip_prefix(['-', '&']).is_some_and(starts_with_word)
            && after.starts_with(char::is_whitespace);
        let is_symbol = after[..taken].ends_with(|c| is_currency(c) || c == '×' || c == 'x');
        let opens_next = Numeral::scan(rest.trim_start(), 0).is_some()
            || (rest.trim().is_empty() && self.precedes_link());
        let is_product = measure.dimension() == Some(Dimension::Times) && opens_next;
        let is_prefix = is_symbol && (opens_next || starts_with_word(rest));
        if is_compound || is_product || is_prefix { digits_end } else { digits_end + taken }
    }
}

fn ends_sentence(text: &str, at: usize) -> bool {
    match text.as_bytes()[at] {
        b'\n' | b'\t' => true,
        b'.' | b'!' | b'?' => {
            let next = text[at + 1..].strip_prefix(char::is_whitespace);
            next.is_some_and(|next| !next.starts_with(|c: char| c.is_lowercase() || c == '('))
                && !["vs", "approx"].iter().any(|short| text[..at].ends_with(short))
        }
        _ => false,
    }
}

fn starts_with_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || c == '\\')
}

fn is_sign(c: char) -> bool {
    c == '+' || DASHES.contains(&c)
}

fn is_currency(c: char) -> bool {
    "$€£¥₹".contains(c)
}
