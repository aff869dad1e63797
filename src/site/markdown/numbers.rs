//! Numbers that stand in plain text: those that a quote binds, and those that nothing checks.

use std::collections::BTreeMap;

use pulldown_cmark::{CowStr, Event, Tag, TagEnd};

use super::slots::Slots;
use crate::engine::check::{CheckedClaim, CheckedDocument};
use crate::engine::diagnostic::Span;
use crate::engine::document::{Claim, UncheckedReason};
use crate::site::html::{Html, html};
use crate::site::links::{Links, has_words_after};

enum Treatment<'a> {
    Quoted(&'a CheckedClaim),
    Unchecked(UncheckedReason),
}

pub struct Numbers<'a> {
    links: &'a Links<'a>,
    source: &'a str,
    /// The numbers are in the order of the text.
    found: Vec<(Span, Treatment<'a>)>,
    /// The claims whose small print waits for a unit outside the link, by where that ends.
    waiting: BTreeMap<usize, &'a CheckedClaim>,
    is_in_link: bool,
}

impl<'a> Numbers<'a> {
    pub fn of(links: &'a Links<'a>, document: &'a CheckedDocument) -> Numbers<'a> {
        let quotes = links.site.checked.quotes.iter();
        let quoted = quotes.filter(|it| it.path() == document.path()).flat_map(|it| &it.claims);
        let waiting = (quoted.clone().chain(&document.claims))
            .filter(|checked| has_words_after(checked))
            .map(|checked| (end_of(&checked.claim, document.document.source.text()), checked))
            .collect();
        let quoted = quoted.map(|checked| (checked.claim.span.clone(), Treatment::Quoted(checked)));
        let others =
            (document.numbers.iter()).map(|it| (it.span.clone(), Treatment::Unchecked(it.reason)));
        let mut found: Vec<_> = quoted.chain(others).collect();
        found.sort_by_key(|(span, _)| span.start);
        found.dedup_by(|next, kept| next.0.start < kept.0.end);
        Numbers {
            links,
            source: document.document.source.text(),
            found,
            waiting,
            is_in_link: false,
        }
    }

    pub fn places_of_small_print(&self) -> Vec<usize> {
        self.waiting.keys().copied().collect()
    }

    /// The small print of a claim whose last word is in this piece of the source.
    pub fn small_print_after(&self, span: &Span) -> Option<Html> {
        let (_, checked) = self.waiting.range(span.start + 1..span.end + 1).next()?;
        Some(self.links.small_print_of(checked))
    }

    /// A formula is marked as a whole if it holds a number that nothing checks.
    pub fn mark_formula(&self, formula: Html, span: &Span) -> Html {
        let reason = self.found_in(span).find_map(|(_, number)| match number {
            Treatment::Unchecked(reason) => Some(*reason),
            Treatment::Quoted(_) => None,
        });
        match reason {
            Some(reason) => html!("{}{}</span>", unchecked_start_tag(reason), formula),
            None => formula,
        }
    }

    fn found_in(&self, span: &Span) -> impl Iterator<Item = &(Span, Treatment<'a>)> {
        let first = self.found.partition_point(|(it, _)| it.end <= span.start);
        self.found[first..].iter().take_while(|(it, _)| it.start < span.end)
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
        let (mut events, mut done) = (Vec::new(), span.start);
        for (whole, number) in self.found_in(span) {
            let part = whole.start.max(span.start)..whole.end.min(span.end);
            let digits = &self.source[part.clone()];
            events.push(piece(self.source[done..part.start].into()));
            match number {
                Treatment::Quoted(checked) if part == *whole && !self.is_in_link => {
                    events.push(slots.hold(self.links.claim_in_text(checked)));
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

/// Where a claim's words end, after the bracket that closes its `(n = 80)`.
fn end_of(claim: &Claim, source: &str) -> usize {
    let [opened, closed] = ['(', ')'].map(|bracket| claim.statement().matches(bracket).count());
    claim.extent.end + usize::from(opened > closed && source[claim.extent.end..].starts_with(')'))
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
