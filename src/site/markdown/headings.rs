//! A document's title, and its headings with their anchors.

use std::collections::HashSet;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::{Spanned, inside, parse};
use crate::engine::check::CheckedFinding;
use crate::engine::document::markdown::body_start;
use crate::engine::document::{Document, with_line_feeds};
use crate::site::html::{Html, html};

pub struct Heading {
    /// Only the title has level 1, and no level is skipped.
    pub level: usize,
    pub title: String,
    pub anchor: Option<String>,
    /// The words from here to the next heading.
    pub text: String,
}

/// The opening heading, or else the `title` of the front matter.
pub fn title(text: &str) -> Option<String> {
    let text = &with_line_feeds(text);
    let events = parse(text);
    let of_front_matter = || {
        let mut lines = text[..body_start(text)].lines();
        let value = lines.find_map(|line| {
            let rest = line.strip_prefix("title")?.trim_start();
            rest.strip_prefix([':', '='])
        })?;
        Some(value.trim().trim_matches(['"', '\'']).to_owned())
    };
    let title = title_at(&events).map(|at| plain(inside(&events[at..])));
    title.or_else(of_front_matter).filter(|it| !it.is_empty())
}

pub(super) fn starts_with_title(events: &[Spanned]) -> bool {
    title_at(events).is_some()
}

/// Only raw HTML, such as a comment or a logo, may stand above a title.
fn title_at(events: &[Spanned]) -> Option<usize> {
    let is_raw = |event: &Event| {
        matches!(
            event,
            Event::Start(Tag::HtmlBlock) | Event::Html(_) | Event::End(TagEnd::HtmlBlock)
        )
    };
    let first = events.iter().position(|(event, _)| !is_raw(event))?;
    let is_title =
        matches!(events[first].0, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }));
    is_title.then_some(first)
}

fn words_of<'e>(event: &'e Event) -> &'e str {
    match event {
        Event::Text(text) | Event::Code(text) => text,
        Event::SoftBreak | Event::HardBreak => " ",
        Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell) => " ",
        _ => "",
    }
}

fn plain(events: &[Spanned]) -> String {
    let words: String = events.iter().map(|(event, _)| words_of(event)).collect();
    words.trim().to_owned()
}

/// The anchors of one document's headings.
#[derive(Default)]
struct Anchors(HashSet<String>);

impl Anchors {
    /// The anchor that GitHub gives the next heading, from its text without markup.
    fn next(&mut self, heading: &str) -> String {
        let kept = |c: &char| c.is_alphanumeric() || "-_ ".contains(*c);
        let stem = heading
            .trim()
            .to_lowercase()
            .chars()
            .filter(kept)
            .collect::<String>()
            .replace(' ', "-");
        let mut anchor = stem.clone();
        let mut repeats = 0;
        while !self.0.insert(anchor.clone()) {
            repeats += 1;
            anchor = format!("{stem}-{repeats}");
        }
        anchor
    }
}

/// The headings that have been rendered so far.
pub struct Contents {
    pub headings: Vec<Heading>,
    anchors: Anchors,
    /// A finding's id is its anchor, so no heading may have it too.
    finding_ids: HashSet<String>,
    /// The levels, as written, of the headings that are open under the title.
    open: Vec<usize>,
}

impl Contents {
    pub fn new(document: &Document, title: &str) -> Contents {
        let ids = document.findings.iter().map(|it| it.spec.id.value.clone());
        let title =
            Heading { level: 1, title: title.to_owned(), anchor: None, text: String::new() };
        Contents {
            headings: vec![title],
            anchors: Anchors::default(),
            finding_ids: ids.collect(),
            open: Vec::new(),
        }
    }

    /// The markup before and after a heading's words.
    pub(super) fn enter(
        &mut self,
        written: usize,
        words: &[Spanned],
        is_title: bool,
        finding: Option<&CheckedFinding>,
    ) -> [Html; 2] {
        self.enter_titled(written, plain(words), is_title, finding)
    }

    pub fn enter_titled(
        &mut self,
        written: usize,
        title: String,
        is_title: bool,
        finding: Option<&CheckedFinding>,
    ) -> [Html; 2] {
        let own = Some(self.anchors.next(&title))
            .filter(|anchor| !anchor.is_empty() && !self.finding_ids.contains(anchor));
        let id = own.as_ref().map(|anchor| html!(" id=\"{}\"", anchor));
        let id = id.unwrap_or_default();
        if is_title {
            return [html!("<h1{}>", id), Html::trusted("</h1>\n")];
        }
        self.open.retain(|level| *level < written);
        self.open.push(written);
        let level = (self.open.len() + 1).min(6);
        let anchor = finding.map(|it| it.finding.spec.id.value.clone()).or(own);
        let link = anchor.as_ref().map(|anchor| {
            html!(
                "<a class=\"anchor\" href=\"#{}\" aria-label=\"Link to this section\"></a>",
                anchor
            )
        });
        self.headings.push(Heading { level, title, anchor, text: String::new() });
        [
            html!("<h{}{}>", level.to_string(), id),
            html!("{}</h{}>\n", link.unwrap_or_default(), level.to_string()),
        ]
    }

    /// Adds an event's words to the current section.
    pub fn note(&mut self, event: &Event) {
        self.note_text(words_of(event));
    }

    pub fn note_text(&mut self, text: &str) {
        if let Some(heading) = self.headings.last_mut() {
            heading.text.push_str(text);
        }
    }

    pub fn forget_heading_text(&mut self) {
        if let Some(heading) = self.headings.last_mut() {
            heading.text.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anchors_are_unique() {
        let mut anchors = Anchors::default();
        assert_eq!(
            ["What's new?", "What's new", "Ünï 2.1"].map(|text| anchors.next(text)),
            ["whats-new", "whats-new-1", "ünï-21"]
        );
    }
}
