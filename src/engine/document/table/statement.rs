//! What a cell states.

use std::sync::LazyLock;

use regex::Regex;

use super::words::{FOOTNOTE_MARKS, Label};
use super::{Cell, Table};
use crate::engine::diagnostic::{Problem, Span};
use crate::engine::document::claim::Place;
use crate::engine::document::{Caption, Claim, Document};

/// A value, and then one number in brackets.
static BRACKETED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^([^()±]*\d[^()±]*?)[\s†‡*∗]*\(\s*([+−-]?[\d.,]*\d\s*%?)\s*\)$";
    Regex::new(pattern).expect("the pattern is a valid constant")
});

/// The places of a cell's statements in the plain text.
pub struct Statements {
    /// All of the cell but its footnote marks.
    pub whole: Span,
    /// The value, and the number in brackets after it, if that is the cell's form.
    pub bracketed: Option<(Span, Span)>,
}

impl Document {
    pub fn cell_text(&self, cell: &Cell) -> &str {
        &self.plain.text()[cell.plain.clone()]
    }

    pub fn caption_of(&self, table: &Table) -> Caption<'_> {
        Caption(table.caption.as_ref().map_or("", |span| &self.plain.text()[span.clone()]))
    }

    pub fn statements(&self, cell: &Cell) -> Statements {
        let text = self.cell_text(cell);
        let is_mark = |c: char| FOOTNOTE_MARKS.contains(&c) || c.is_whitespace();
        let start = cell.plain.end - text.trim_start_matches(is_mark).len();
        let text = text.trim_matches(is_mark);
        let shift = |span: Span| start + span.start..start + span.end;
        let parts = BRACKETED.captures(text).and_then(|it| it.get(1).zip(it.get(2)));
        let bracketed = parts.map(|(value, inner)| (shift(value.range()), shift(inner.range())));
        Statements { whole: shift(0..text.len()), bracketed }
    }

    /// Whether a cell gives no number, as a dash, `n/a` and an empty cell do.
    pub fn is_gap(&self, cell: &Cell) -> bool {
        let text = self.cell_text(cell);
        !text.contains(|c: char| c.is_numeric() || c == '?') && text != "none"
    }

    /// The first number of a cell, with its sign and unit, in the plain text.
    pub fn first_number(&self, cell: &Cell) -> Option<Span> {
        let at = self.mentions.partition_point(|mention| mention.span.end <= cell.plain.start);
        let first = self.mentions.get(at)?.members.first()?;
        (first.span.end <= cell.plain.end).then(|| first.span.clone())
    }

    /// The cell whose first number a claim states.
    pub fn cell_opened_by(&self, claim: &Claim) -> Option<(&Table, &Cell)> {
        let link = self.plain.plain_of(&claim.text_span);
        let (table, cell) = self.plain.cell_at(link.start)?;
        let before = &self.plain.text()[cell.plain.start..link.start];
        (!before.contains(|c: char| c.is_ascii_digit())).then_some((table, cell))
    }

    /// The claim that a span of a cell makes. `legend` is from [`Document::legend`].
    pub fn claim_in(&self, link: Span, legend: &str, address: &str) -> (Claim, Option<Problem>) {
        let span = self.plain.source_of(link.clone()).unwrap_or_default();
        Claim::read_under(self, Place { span, room: link.clone(), link }, Some(legend), address)
    }

    /// The claim of a cell without a number, which is that there are no such rows.
    pub fn gap_claim(&self, cell: &Cell, address: &str) -> Claim {
        let span = self.plain.source_of_text(&cell.plain).unwrap_or(cell.source.clone());
        let place = Place { span, link: cell.plain.clone(), room: cell.plain.clone() };
        let (mut claim, _) = Claim::read_under(self, place, None, address);
        claim.is_gap = true;
        claim
    }

    /// What a cell's headings and its table's caption say of its unit and its spread, as labels
    /// that tabs part.
    pub fn legend(&self, headings: &[Label], caption: Option<&Span>) -> String {
        let mut labels: Vec<&str> = headings.iter().map(|label| label.words.as_str()).collect();
        if labels.iter().any(|label| says_percent(label)) {
            labels.push("(%)");
        }
        let caption = caption.map_or("", |span| &self.plain.text()[span.clone()]);
        for (at, _) in caption.match_indices('±') {
            labels.extend(caption[at..].split(['.', ',', ';', '(', ')']).next());
        }
        labels.join("\t")
    }
}

/// The sign in "95% CI" or "top 1%" belongs to a number of the heading's own.
fn says_percent(heading: &str) -> bool {
    let is_free = |at: usize| !heading[..at].ends_with(|c: char| c.is_ascii_digit());
    heading.match_indices('%').any(|(at, _)| is_free(at))
}
