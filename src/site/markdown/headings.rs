//! A document's title, and its headings with their anchors.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use regex::Regex;

use super::slots::{Attributes, start_tag};
use super::{Spanned, inside, parse, pattern};
use crate::engine::check::CheckedFinding;
use crate::engine::document::markdown::body_start;
use crate::engine::document::{Document, with_line_feeds};
use crate::site::html::{Html, html};

/// GitHub keeps letters, their marks, decimal digits and underscores, which is what `\w` matches.
static NOT_IN_ANCHOR: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^\w\- ]"));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<!--.*?-->|<[^<>]*>"));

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
        Event::InlineMath(tex) | Event::DisplayMath(tex) => tex,
        Event::SoftBreak | Event::HardBreak => " ",
        Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell) => " ",
        _ => "",
    }
}

/// The words of some events, without their markup.
pub(super) fn plain(events: &[Spanned]) -> String {
    let mut html = String::new();
    for (event, _) in events {
        html += &match event {
            Event::Html(raw) => Cow::Owned(raw.replace('\n', " ")),
            _ => html_escape::encode_text(words_of(event)),
        };
    }
    html_escape::decode_html_entities(MARKUP.replace_all(&html, "").trim()).into_owned()
}

/// The anchors of one document's headings.
#[derive(Default)]
struct Anchors {
    taken: HashSet<String>,
    /// How often each stem has been repeated.
    repeats: HashMap<String, usize>,
}

impl Anchors {
    /// The anchor that GitHub gives the next heading, from its text without markup.
    fn next(&mut self, heading: &str) -> String {
        self.unique(&NOT_IN_ANCHOR.replace_all(&heading.to_lowercase(), ""))
    }

    /// The anchor that recount 0.1 gave it, which articles may link to.
    fn next_as_released(&mut self, heading: &str) -> String {
        let is_dropped = |c: char| !c.is_alphanumeric() && !"-_ ".contains(c);
        self.unique(&heading.to_lowercase().replace(is_dropped, ""))
    }

    fn unique(&mut self, words: &str) -> String {
        let stem = words.replace(' ', "-");
        let repeats = self.repeats.entry(stem.clone()).or_default();
        let mut anchor = stem.clone();
        while !self.taken.insert(anchor.clone()) {
            *repeats += 1;
            anchor = format!("{stem}-{repeats}");
        }
        anchor
    }
}

/// The headings that have been rendered so far.
pub struct Contents {
    pub headings: Vec<Heading>,
    anchors: Anchors,
    released_anchors: Anchors,
    /// The ids in use, starting with those of the findings, which are their anchors.
    ids: HashSet<String>,
    /// Whether each heading takes its direction from its own first letter.
    is_mixed: bool,
    /// The levels, as written, of the headings that are open under the title.
    open: Vec<usize>,
}

impl Contents {
    pub fn new(document: &Document, title: &str, is_mixed: bool) -> Contents {
        let ids = document.findings.iter().map(|it| it.spec.id.value.clone());
        let title =
            Heading { level: 1, title: title.to_owned(), anchor: None, text: String::new() };
        Contents {
            headings: vec![title],
            anchors: Anchors::default(),
            released_anchors: Anchors::default(),
            ids: ids.collect(),
            is_mixed,
            open: Vec::new(),
        }
    }

    /// The markup before and after a heading's words.
    pub(super) fn enter(
        &mut self,
        tag: &Tag,
        words: &[Spanned],
        is_title: bool,
        finding: Option<&CheckedFinding>,
    ) -> [Html; 2] {
        let Tag::Heading { level, id, attrs, .. } = tag else { return Default::default() };
        let mut attributes =
            Attributes::from_iter(id.iter().map(|id| ("id".into(), id.to_string())));
        for (name, value) in attrs {
            attributes.insert(name.to_string(), value.as_deref().unwrap_or_default().to_owned());
        }
        self.enter_titled(*level as usize, plain(words), attributes, is_title, finding)
    }

    /// The same for a heading of any dialect, with the attributes that its author gave it.
    pub fn enter_titled(
        &mut self,
        written: usize,
        title: String,
        mut attributes: Attributes,
        is_title: bool,
        finding: Option<&CheckedFinding>,
    ) -> [Html; 2] {
        let mut ids = Vec::from_iter(attributes.shift_remove("id"));
        ids.extend([self.anchors.next(&title), self.released_anchors.next_as_released(&title)]);
        ids.retain(|id| !id.is_empty() && self.ids.insert(id.clone()));
        let own = ids.first().cloned();
        let aliases: Html = ids.iter().skip(1).map(|id| html!("<a id=\"{}\"></a>", id)).collect();
        attributes.extend(own.clone().map(|id| ("id".to_owned(), id)));
        if self.is_mixed {
            attributes.entry("dir".to_owned()).or_insert("auto".to_owned());
        }
        let start = |level| html!("{}{}", start_tag(&format!("h{level}"), &attributes), aliases);
        if is_title {
            return [start(1), Html::trusted("</h1>\n")];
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
        [start(level), html!("{}</h{}>\n", link.unwrap_or_default(), level.to_string())]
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
            ["What's new?", "What's new", "Ünï 2.1", "R² हिन्दी"].map(|text| anchors.next(text)),
            ["whats-new", "whats-new-1", "ünï-21", "r-हिन्दी"]
        );
    }
}
