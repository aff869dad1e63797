//! A checked Markdown document as HTML.
//!
//! Invariant: all that the author wrote passes through the sanitiser, which drops every class and
//! data attribute. recount's own markup waits in [`Slots`] and goes in afterwards, so no author
//! can make a number look checked.

mod direction;
mod events;
mod footnotes;
mod headings;
mod maths;
mod numbers;
mod pictures;
mod raw_headings;
mod slots;
mod targets;

use std::collections::HashMap;

use math_core::MathDisplay;
use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, Event, Tag, TagEnd};
use regex::Regex;

pub use direction::is_right_to_left;
pub use headings::{Contents, Heading, title};
pub use numbers::unchecked_start_tag;
pub use targets::Linked;

use super::html::{Html, html};
use super::links::Links;
use super::model::DocumentEntry;
use super::pages::{finding, view};
use crate::engine::check::{CheckedClaim, CheckedFinding};
use crate::engine::diagnostic::Span;
use crate::engine::document::markdown::DIALECT;
use crate::engine::document::{Document, ViewBlock, with_line_feeds};
use crate::engine::project::LEDGER;
use events::{Spanned, cut_at, inside, parse};
use footnotes::Footnotes;
use numbers::Numbers;
use slots::Slots;
use targets::Targets;

pub struct Rendered {
    pub html: Html,
    /// Each has the text under it. The first is the title.
    pub headings: Vec<Heading>,
    pub linked: Linked,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant")
}

pub fn can_render(document: &Document) -> bool {
    std::ptr::eq(document.dialect, &DIALECT)
}

/// `opening` follows the title.
pub fn render(links: &Links, document: &DocumentEntry, opening: Html) -> Rendered {
    let checked = document.checked;
    let text = &with_line_feeds(checked.document.source.text());
    let numbers = Numbers::of(links, checked);
    let events = cut_at(parse(text), &numbers.places_of_small_print());
    let is_mixed = direction::is_mixed(text, links.site.project.config.language.as_deref());
    let findings = (links.site.checked.findings.iter()).filter(|it| it.file == checked.path());
    let mut renderer = Renderer {
        links,
        claims: (checked.claims.iter().map(|it| (it.claim.span.start, it))).collect(),
        findings: findings.map(|it| (it.finding.heading.start, it)).collect(),
        blocks: &checked.document.views,
        numbers,
        contents: Contents::new(&checked.document, &document.title, is_mixed),
        footnotes: Footnotes::default(),
        slots: Slots::new(text),
        opening: Some(opening),
        open_finding: None,
        events: Vec::new(),
    };
    if !headings::starts_with_title(&events) {
        renderer.markup(html!("<h1>{}</h1>\n", document.title));
        renderer.open();
    }
    renderer.take_all(&events);
    renderer.close_finding();
    let mut events = std::mem::take(&mut renderer.events);
    events.extend(renderer.footnotes.list(&mut renderer.slots));
    let mut unsafe_html = String::new();
    pulldown_cmark::html::push_html(&mut unsafe_html, events.into_iter());
    let mut targets = Targets::new(links, checked);
    Rendered {
        html: renderer.slots.finish(&unsafe_html, &mut targets, is_mixed),
        headings: renderer.contents.headings,
        linked: targets.finish(),
    }
}

struct Renderer<'a> {
    links: &'a Links<'a>,
    /// Claims and findings are looked up by where they start.
    claims: HashMap<usize, &'a CheckedClaim>,
    findings: HashMap<usize, &'a CheckedFinding>,
    /// These are the blocks that are still to come.
    blocks: &'a [ViewBlock],
    numbers: Numbers<'a>,
    contents: Contents,
    footnotes: Footnotes<'a>,
    slots: Slots,
    opening: Option<Html>,
    open_finding: Option<&'a CheckedFinding>,
    events: Vec<Event<'a>>,
}

/// Opens what GitHub calls an alert: a quotation that starts with `[!NOTE]` or the like.
fn alert(kind: BlockQuoteKind) -> Html {
    let name = match kind {
        BlockQuoteKind::Note => "Note",
        BlockQuoteKind::Tip => "Tip",
        BlockQuoteKind::Important => "Important",
        BlockQuoteKind::Warning => "Warning",
        BlockQuoteKind::Caution => "Caution",
    };
    html!("<div class=\"alert alert-{}\" role=\"note\"><p>{}</p>\n", name.to_lowercase(), name)
}

impl<'a> Renderer<'a> {
    /// Renders the first event, or the element that it starts; gives how many events that took.
    fn take(&mut self, events: &[Spanned<'a>]) -> usize {
        let (event, span) = &events[0];
        if self.is_in_block(event, span) {
            return 1;
        }
        let whole = || inside(events).len() + 2;
        match event {
            Event::Start(tag @ Tag::Heading { .. }) => {
                self.heading(tag, span, inside(events));
                return whole();
            }
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with("fig:") => {
                self.claim(span, inside(events));
                return whole();
            }
            Event::Start(Tag::Image { .. }) => {
                let image = events.iter().take(whole());
                self.events.extend(image.map(|(event, _)| event.clone()));
                return whole();
            }
            Event::Start(Tag::FootnoteDefinition(label)) => {
                let body = std::mem::take(&mut self.events);
                self.take_all(inside(events));
                let note = std::mem::replace(&mut self.events, body);
                self.footnotes.define(label, note);
                return whole();
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) if kind.trim() == "math" => {
                let tex = headings::plain(inside(events));
                self.markup(maths::render(&tex, MathDisplay::Block));
                return whole();
            }
            Event::InlineMath(tex) => self.formula(event, tex, span, MathDisplay::Inline),
            Event::DisplayMath(tex) => self.formula(event, tex, span, MathDisplay::Block),
            Event::Start(Tag::BlockQuote(Some(kind))) => self.markup(alert(*kind)),
            Event::End(TagEnd::BlockQuote(Some(_))) => self.markup(Html::trusted("</div>\n")),
            Event::FootnoteReference(label) => {
                let call = self.footnotes.call(label);
                self.markup(call);
            }
            Event::TaskListMarker(is_done) => {
                let (label, mark) = if *is_done { ("Done", "☑") } else { ("To do", "☐") };
                self.markup(html!("<span role=\"img\" aria-label=\"{}\">{}</span> ", label, mark));
            }
            _ => {
                self.contents.note(event);
                let marked = self.numbers.mark(event, span, &mut self.slots);
                self.events.extend(marked);
            }
        }
        if !matches!(event, Event::Start(_) | Event::End(_))
            && let Some(small_print) = self.numbers.small_print_after(span)
        {
            self.markup(small_print);
        }
        1
    }

    fn take_all(&mut self, mut events: &[Spanned<'a>]) {
        while !events.is_empty() {
            events = &events[self.take(events).min(events.len())..];
        }
    }

    fn markup(&mut self, markup: Html) {
        self.events.push(self.slots.hold(markup));
    }

    fn formula(&mut self, event: &Event, tex: &str, span: &Span, display: MathDisplay) {
        self.contents.note(event);
        self.markup(self.numbers.mark_formula(maths::render(tex, display), span));
    }

    fn open(&mut self) {
        if let Some(opening) = self.opening.take() {
            self.markup(opening);
        }
    }

    /// Draws a view where its block starts, and tells which events belong to the table it replaces.
    fn is_in_block(&mut self, event: &Event, span: &Span) -> bool {
        let Some((block, later)) = self.blocks.split_first() else {
            return false;
        };
        if span.start < block.content.start && span.end <= block.content.end
            || span.start < block.opening.start
            || matches!(event, Event::End(TagEnd::HtmlBlock))
        {
            return false;
        }
        if span.start < block.content.end {
            return true;
        }
        self.blocks = later;
        let drawn = match self.links.site.views.get(block.name.as_str()) {
            Some(entry) => view::block(self.links, entry),
            None if block.name == LEDGER => finding::overview(self.links),
            None => Html::default(),
        };
        self.markup(drawn);
        false
    }

    fn heading(&mut self, tag: &Tag, span: &Span, words: &[Spanned<'a>]) {
        let starts = self.findings.get(&span.start).copied();
        let is_over = |open: &CheckedFinding| open.finding.section.end <= span.start;
        if starts.is_some() || self.open_finding.is_some_and(is_over) {
            self.close_finding();
        }
        if let Some(checked) = starts {
            self.markup(finding::start(self.links, checked));
            self.open_finding = starts;
        }
        let [start, end] = self.contents.enter(tag, words, self.opening.is_some(), starts);
        self.markup(start);
        self.take_all(words);
        self.markup(end);
        self.contents.forget_heading_text();
        if let Some(checked) = starts {
            self.markup(finding::retraction(checked));
        }
        self.open();
    }

    fn close_finding(&mut self) {
        if let Some(checked) = self.open_finding.take() {
            self.markup(finding::end(self.links, checked));
        }
    }

    fn claim(&mut self, span: &Span, words: &[Spanned<'a>]) {
        let Some(checked) = self.claims.get(&span.start).copied() else {
            // A stated constant, which is marked like the other numbers that are no claims.
            return self.take_all(words);
        };
        words.iter().for_each(|(event, _)| self.contents.note(event));
        let number = self.links.claim_in_text(checked);
        self.markup(match words.first() {
            Some((Event::Start(Tag::Strong), _)) => html!("<strong>{}</strong>", number),
            Some((Event::Start(Tag::Emphasis), _)) => html!("<em>{}</em>", number),
            _ => number,
        });
    }
}
