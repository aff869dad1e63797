//! A stretch of plain text with its styles, and with every number in it marked.

use crate::engine::check::{CheckedClaim, CheckedDocument};
use crate::engine::diagnostic::Span;
use crate::engine::document::{FeatureKind, UncheckedReason};
use crate::site::html::{Fill, Html, html};
use crate::site::links::Links;
use crate::site::markdown::unchecked_start_tag;

/// Each style's tags, from the outermost in. A style's bit is its place here.
const TAGS: [(&str, &str); 7] = [
    ("<span class=\"aside\">", "</span>"),
    ("<strong>", "</strong>"),
    ("<em>", "</em>"),
    ("<u>", "</u>"),
    ("<code>", "</code>"),
    ("<sub>", "</sub>"),
    ("<sup>", "</sup>"),
];
const BOLD: u8 = 1 << 1;
/// The `^` or `_` before a script, which the script's own position says.
const UNSHOWN: u8 = 1 << 7;

enum Mark<'a> {
    Claim(&'a CheckedClaim),
    Unchecked(UncheckedReason),
    Reference(&'a str),
}

pub struct Inline<'a> {
    links: &'a Links<'a>,
    text: &'a str,
    /// The bits of each byte's styles.
    styles: Vec<u8>,
    /// They are in the order of the text, and do not overlap.
    marks: Vec<(Span, Mark<'a>)>,
}

impl<'a> Inline<'a> {
    pub fn new(links: &'a Links<'a>, checked: &'a CheckedDocument) -> Inline<'a> {
        let document = &checked.document;
        let text = document.plain().text();
        let mut styles = vec![0; text.len()];
        let mut marks = Vec::new();
        for bold in document.plain().bold_in(&(0..text.len())) {
            styles[bold.plain.clone()].iter_mut().for_each(|style| *style |= BOLD);
        }
        for feature in &document.features {
            let (span, kind) = (feature.plain.clone(), feature.kind);
            if kind == FeatureKind::Reference {
                marks.push((span.clone(), Mark::Reference(&feature.note)));
            }
            let is_script = matches!(kind, FeatureKind::Subscript | FeatureKind::Superscript);
            if is_script && text[..span.start].ends_with(['^', '_']) {
                styles[span.start - 1] |= UNSHOWN;
            }
            if let Some(place) = place_of(kind) {
                styles[span].iter_mut().for_each(|style| *style |= 1 << place);
            }
        }
        // A file that is both listed and quoted has its claims, and its other numbers, in two places.
        let all = links.site.checked.documents_and_quotes();
        for same in all.filter(|other| other.path() == checked.path()) {
            marks.extend(same.claims.iter().map(|it| (it.claim.shown.clone(), Mark::Claim(it))));
            marks.extend(
                same.numbers.iter().map(|it| (it.shown.clone(), Mark::Unchecked(it.reason))),
            );
        }
        let inputs =
            links.site.checked.quotes.iter().filter(|it| document.source.inputs(it.path()));
        for (quoted, claim) in inputs.flat_map(|it| it.claims.iter().map(move |claim| (it, claim)))
        {
            let (file, span) = quoted.document.source.locate(&claim.claim.text_span);
            let places = document.source.places_of(file, &span).into_iter();
            marks.extend(places.map(|span| (document.plain().plain_of(&span), Mark::Claim(claim))));
        }
        marks.sort_by_key(|(span, _)| (span.start, span.end));
        marks.dedup_by(|next, kept| next.0.start < kept.0.end);
        Inline { links, text, styles, marks }
    }

    fn marks_in(&self, span: &Span) -> impl Iterator<Item = &(Span, Mark<'a>)> {
        let first = self.marks.partition_point(|(it, _)| it.start < span.start);
        self.marks[first..].iter().take_while(|(it, _)| it.start <= span.end)
    }

    pub fn has_claim_in(&self, span: &Span) -> bool {
        self.marks_in(span).any(|(it, mark)| it.start < span.end && matches!(mark, Mark::Claim(_)))
    }

    pub fn render(&self, span: &Span) -> Html {
        let (mut pieces, mut done) = (Vec::new(), span.start);
        for (place, mark) in self.marks_in(span) {
            let place = place.start..place.end.min(span.end);
            pieces.push(self.styled(done..place.start));
            done = place.end;
            pieces.push(match mark {
                Mark::Reference(key) => {
                    // The plain text has one space for the two around a reference.
                    let is_before_word = self.text[place.end..].starts_with(char::is_alphanumeric);
                    let space = if is_before_word { " " } else { "" };
                    html!("<span class=\"reference\">[{}]</span>{}", key, space)
                }
                _ if place.is_empty() => continue,
                Mark::Claim(checked) => {
                    wrapped(self.links.claim(checked), self.styles[place.start])
                }
                Mark::Unchecked(reason) => {
                    html!("{}{}</span>", unchecked_start_tag(*reason), self.styled(place))
                }
            });
        }
        pieces.push(self.styled(done..span.end));
        pieces.into_iter().collect()
    }

    fn styled(&self, span: Span) -> Html {
        let mut start = span.start;
        let run = |styles: &[u8]| {
            let text = &self.text[start..start + styles.len()];
            start += styles.len();
            if styles[0] & UNSHOWN == 0 { wrapped(text.html(), styles[0]) } else { Html::default() }
        };
        self.styles[span].chunk_by(|one, next| one == next).map(run).collect()
    }
}

fn place_of(kind: FeatureKind) -> Option<usize> {
    use FeatureKind::*;
    [
        Some(Note),
        None,
        Some(Emphasis),
        Some(Underline),
        Some(Code),
        Some(Subscript),
        Some(Superscript),
    ]
    .iter()
    .position(|known| *known == Some(kind))
}

fn wrapped(mut html: Html, styles: u8) -> Html {
    for (place, (start, end)) in TAGS.iter().enumerate().rev() {
        if styles & (1 << place) != 0 {
            html = html!("{}{}{}", Html::trusted(start), html, Html::trusted(end));
        }
    }
    html
}
