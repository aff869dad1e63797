//! The numbers that look like results, and that no claim or view block holds.

use super::Document;
use super::plain::Cover;
use crate::engine::diagnostic::{Code, Problem, Span};

#[rustfmt::skip]
const WITH_DECIMAL_COMMA: &[&str] = &[
    "af", "az", "be", "bg", "bs", "ca", "cs", "da", "de", "el", "es", "et", "eu", "fi", "fr", "gl",
    "hr", "hu", "hy", "id", "is", "it", "ka", "kk", "lt", "lv", "mk", "nb", "nl", "nn", "no", "pl",
    "pt", "ro", "ru", "sk", "sl", "sq", "sr", "sv", "tr", "uk", "uz", "vi",
];

#[derive(Debug, Clone, PartialEq)]
pub struct UncheckedNumber {
    pub span: Span,
    pub text: String,
    pub reason: UncheckedReason,
    /// Its place in the plain text.
    pub shown: Span,
    /// If a macro put it here, the place of its digits in that macro's definition.
    pub defined_at: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UncheckedReason {
    /// Nothing accounts for it.
    Unbound,
    /// It stands in an ordinary link, so it is quoted from that source.
    Reported,
    /// It is a stated constant, with the address `given`.
    Given,
    /// The author asked recount to ignore its block.
    Ignored,
}

impl Document {
    /// Fills `numbers`, once the claims, view blocks and stated constants are known. `excused`
    /// holds the places that account for the numbers in them. Numbers in `code` are passed over.
    pub(super) fn list_unchecked(&mut self, excused: &[(UncheckedReason, Span)], code: &[Span]) {
        let excused = excused.iter().map(|(reason, span)| (*reason, self.plain.plain_of(span)));
        let code = code.iter().map(|span| self.plain.plain_of(span));
        self.list_unchecked_in_plain(&Vec::from_iter(excused), &Vec::from_iter(code));
    }

    /// The same, with spans of the plain text. Only those tell apart the numbers of one macro.
    pub(super) fn list_unchecked_in_plain(
        &mut self,
        excused: &[(UncheckedReason, Span)],
        code: &[Span],
    ) {
        let places = |wanted: UncheckedReason| {
            let matching = excused.iter().filter(move |(reason, _)| *reason == wanted);
            matching.map(|(_, span)| span.clone())
        };
        let claims = self.claims.iter().map(|claim| claim.shown.clone());
        let views = self.views.iter().map(|view| self.plain.plain_of(&view.span));
        let given = places(UncheckedReason::Given);
        let skipped = Cover::new(claims.chain(views).chain(given).chain(code.iter().cloned()));
        let covers = [UncheckedReason::Reported, UncheckedReason::Ignored]
            .map(|reason| (reason, Cover::new(places(reason))));
        for mention in self.mentions.iter().filter(|it| it.is_result || it.is_result_with_comma) {
            // If only the 23 of `23/80` is a claim, the 80 is still unchecked.
            let open = mention.members.iter().filter(|member| !skipped.holds(member.digits.start));
            let open: Vec<_> = open.collect();
            let (Some(first), Some(last)) = (open.first(), open.last()) else {
                continue;
            };
            let shown = first.span.start..last.span.end;
            let Some(span) = self.plain.source_of(shown.clone()) else {
                continue;
            };
            let excuse = covers.iter().find(|(_, cover)| cover.holds(first.digits.start));
            let list = if mention.is_result { &mut self.numbers } else { &mut self.comma_numbers };
            list.push(UncheckedNumber {
                span,
                text: self.plain.text()[shown.clone()].to_owned(),
                reason: excuse.map_or(UncheckedReason::Unbound, |(reason, _)| *reason),
                defined_at: self.spellings.macro_in(&first.digits),
                shown,
            });
        }
        self.numbers.sort_by_key(|number| number.span.start);
    }

    /// Counts `0,83` among the numbers too, if the document's language writes decimals so.
    pub fn read_in(&mut self, language: &str) {
        let language = language.split(['-', '_']).next().unwrap_or_default().to_lowercase();
        if WITH_DECIMAL_COMMA.contains(&language.as_str()) {
            self.numbers.append(&mut self.comma_numbers);
            self.numbers.sort_by_key(|number| number.span.start);
        }
    }

    /// The `unbound-number` warning for one of this document's numbers.
    pub fn unbound(&self, number: &UncheckedNumber) -> Problem {
        let problem =
            Problem::new(Code::UnboundNumber, format!("`{}` is not checked", number.text))
                .at(&self.source, number.span.clone());
        let Some(notation) = self.dialect.notation else {
            return problem;
        };
        if number.span.start < super::markdown::body_start(self.source.text()) {
            return problem
                .help("a claim cannot stand in front matter, so bind it in `[[quotes]]`");
        }
        let markup = notation.escape(&number.text);
        let [claim, constant] = ["RUN/METRIC", "given"].map(|it| notation.write_claim(&markup, it));
        problem.help(format!(
            "bind it as `{claim}`, link it to its source, or mark a constant as `{constant}`; \
             `recount suggest` proposes addresses"
        ))
    }
}
