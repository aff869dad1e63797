//! Headings that are written in HTML, as a README's centred title often is.

use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use regex::Regex;

use super::events::{Spanned, cut_at};
use super::pattern;

/// A heading's tag, or the edge of something that hides its content.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)</?h[1-6](?:\s[^<>]*)?>|<!--|-->|</?(?:script|style|textarea)\b")
});
static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)\s(id|align|dir)\s*=\s*["']?([^\s"'>]+)"#));

/// Makes each heading that opens and closes in one block of HTML a heading like any other.
pub fn promoted(events: Vec<Spanned<'static>>) -> Vec<Spanned<'static>> {
    let mut edges = Vec::new();
    for (event, span) in &events {
        if let Event::Html(html) = event {
            let tags = TAG.find_iter(html).flat_map(|tag| [tag.start(), tag.end()]);
            edges.extend(tags.map(|at| span.start + at));
        }
    }
    edges.dedup();
    let mut events = cut_at(events, &edges);
    let (mut opened, mut is_hidden) = (None, false);
    for at in 0..events.len() {
        let Event::Html(html) = &events[at].0 else {
            opened = None;
            continue;
        };
        if TAG.find(html).is_none_or(|tag| tag.len() < html.len()) {
            continue;
        }
        let is_closing = html.starts_with("</") || &**html == "-->";
        match level_of(html) {
            None => is_hidden = !is_closing,
            Some(_) if is_hidden => {}
            Some(level) if !is_closing => opened = Some((at, level, start_tag(level, html))),
            Some(_) => {
                if let Some((start, level, tag)) = opened.take() {
                    events[start].0 = Event::Start(tag);
                    events[at].0 = Event::End(TagEnd::Heading(level));
                }
            }
        }
    }
    events
}

fn level_of(tag: &str) -> Option<HeadingLevel> {
    let digit = tag.trim_start_matches(['<', '/']).strip_prefix(['h', 'H'])?.get(..1)?;
    HeadingLevel::try_from(digit.parse::<usize>().ok()?).ok()
}

fn start_tag(level: HeadingLevel, html: &str) -> Tag<'static> {
    let (mut id, mut attrs) = (None, Vec::new());
    for found in ATTRIBUTE.captures_iter(html) {
        let (name, value) = (found[1].to_lowercase(), found[2].to_owned().into());
        if name == "id" {
            id = Some(value);
        } else {
            attrs.push((name.into(), Some(value)));
        }
    }
    Tag::Heading { level, id, classes: Vec::new(), attrs }
}
