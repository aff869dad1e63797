//! Numbers that stand in plain text: those that a quote binds, and those that nothing checks.

use pulldown_cmark::{CowStr, Event, Tag, TagEnd};

use super::slots::Slots;
use crate::engine::check::{CheckedClaim, CheckedDocument};
use crate::engine::diagnostic::Span;
use crate::engine::document::UncheckedReason;
use crate::site::html::{Html, html};
use crate::site::links::Links;

enum Treatment<'a> {
    Quoted(&'a CheckedClaim),
    Unchecked(UncheckedReason),
}

pub struct Numbers<'a> {
    links: &'a Links<'a>,
    source: &'a str,
    /// The numbers are in the order of the text.
    found: Vec<(Span, Treatment<'a>)>,
    is_in_link: bool,
}

impl<'a> Numbers<'a> {
    pub fn of(links: &'a Links<'a>, document: &'a CheckedDocument) -> Numbers<'a> {
        let quotes = links.site.checked.quotes.iter();
        let quoted = quotes
            .filter(|quoted| quoted.path() == document.path())
            .flat_map(|quoted| &quoted.claims)
            .map(|checked| (checked.claim.span.clone(), Treatment::Quoted(checked)));
        let others =
            (document.numbers.iter()).map(|it| (it.span.clone(), Treatment::Unchecked(it.reason)));
        let mut found: Vec<_> = quoted.chain(others).collect();
        found.sort_by_key(|(span, _)| span.start);
        found.dedup_by(|next, kept| next.0.start < kept.0.end);
        Numbers { links, source: document.document.source.text(), found, is_in_link: false }
    }

    /// The event, cut into pieces around the numbers in it.
    pub fn mark(&mut self, event: &Event<'a>, span: &Span, slots: &mut Slots) -> Vec<Event<'a>> {
        let (text, piece): (_, fn(CowStr<'a>) -> Event<'a>) = match event {
            Event::Text(text) => (text, Event::Text),
            Event::Html(text) => (text, Event::Html),
            Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link) => {
                self.is_in_link = matches!(event, Event::Start(_));
                return vec![event.clone()];
            }
            _ => return vec![event.clone()],
        };
        // An entity or an escape has no offsets of its own, and is only ever the edge of a number.
        if self.source.get(span.clone()) != Some(&**text) {
            return vec![event.clone()];
        }
        let first = self.found.partition_point(|(it, _)| it.end <= span.start);
        let here = self.found[first..].iter().take_while(|(it, _)| it.start < span.end);
        let (mut events, mut done) = (Vec::new(), span.start);
        for (whole, number) in here {
            let part = whole.start.max(span.start)..whole.end.min(span.end);
            let digits = &self.source[part.clone()];
            events.push(piece(self.source[done..part.start].into()));
            match number {
                Treatment::Quoted(checked) if part == *whole && !self.is_in_link => {
                    events.push(slots.hold(self.links.claim(checked)));
                }
                Treatment::Quoted(_) => events.push(piece(digits.into())),
                Treatment::Unchecked(reason) => events.extend([
                    slots.hold(unchecked_start_tag(*reason)),
                    piece(digits.into()),
                    slots.hold(Html::trusted("</span>")),
                ]),
            }
            done = part.end;
        }
        events.push(piece(self.source[done..span.end].into()));
        events
    }
}

pub fn unchecked_start_tag(reason: UncheckedReason) -> Html {
    let (class, meaning) = match reason {
        UncheckedReason::Reported => {
            ("reported", "Reported by the linked source; not checked here")
        }
        UncheckedReason::Given => ("given", "A stated constant, not a result"),
        UncheckedReason::Unbound | UncheckedReason::Ignored => {
            ("unchecked", "Not checked against any rows")
        }
    };
    html!("<span class=\"{}\" title=\"{}\">", class, meaning)
}
