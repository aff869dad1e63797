//! Markdown's events, with what GitHub reads beside them: maths, alerts, bare addresses and
//! headings in HTML. Every event keeps its place in the source, so numbers can still be marked.

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{maths, raw_headings};
use crate::engine::diagnostic::Span;
use crate::engine::document::markdown::{body_start, parser_options};

pub type Spanned<'a> = (Event<'a>, Span);

pub fn parse(text: &str) -> Vec<Spanned<'static>> {
    let formulas = maths::find(text);
    let masked = maths::masked(text, &formulas);
    let events = joined(read(&masked, Options::ENABLE_GFM), &masked);
    let events = maths::restored(events, formulas);
    with_bare_links(raw_headings::promoted(events))
}

/// The events that the check reads, under some further options.
pub fn read(text: &str, further: Options) -> Vec<Spanned<'static>> {
    let start = body_start(text);
    let events = Parser::new_ext(&text[start..], parser_options() | further).into_offset_iter();
    events
        .map(|(event, span)| (event.into_static(), span.start + start..span.end + start))
        .collect()
}

/// What lies between the first event, which starts an element, and its end.
pub fn inside<'e, 'a>(events: &'e [Spanned<'a>]) -> &'e [Spanned<'a>] {
    let mut depth = 0;
    let end = events.iter().position(|(event, _)| {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    events.get(1..end.unwrap_or(0)).unwrap_or_default()
}

/// The parser ends a text at every character that might have been markup, as `_` in an address.
fn joined(events: Vec<Spanned<'static>>, source: &str) -> Vec<Spanned<'static>> {
    let is_verbatim = |(event, span): &Spanned| matches!(event, Event::Text(text) if source.get(span.clone()) == Some(&**text));
    let runs = events.chunk_by(|a, b| a.1.end == b.1.start && is_verbatim(a) && is_verbatim(b));
    let join = |run: &[Spanned<'static>]| match run {
        [(_, first), .., (_, last)] => {
            let span = first.start..last.end;
            (Event::Text(source[span.clone()].to_owned().into()), span)
        }
        _ => run[0].clone(),
    };
    runs.map(join).collect()
}

/// Cuts text and raw HTML at these offsets, which must ascend.
pub fn cut_at(events: Vec<Spanned<'static>>, offsets: &[usize]) -> Vec<Spanned<'static>> {
    let mut pieces = Vec::new();
    for (event, span) in events {
        let (text, piece): (_, fn(_) -> Event<'static>) = match &event {
            Event::Text(text) if text.len() == span.len() => (text, Event::Text),
            Event::Html(text) if text.len() == span.len() => (text, Event::Html),
            _ => {
                pieces.push((event, span));
                continue;
            }
        };
        let later = &offsets[offsets.partition_point(|&at| at <= span.start)..];
        let mut start = span.start;
        for &end in later.iter().take_while(|&&at| at < span.end).chain([&span.end]) {
            if let Some(words) = text.get(start - span.start..end - span.start) {
                pieces.push((piece(words.to_owned().into()), start..end));
                start = end;
            }
        }
    }
    pieces
}

/// Makes links of the web and mail addresses that stand in text, outside links and code.
fn with_bare_links(events: Vec<Spanned<'static>>) -> Vec<Spanned<'static>> {
    let mut linked = Vec::new();
    let mut shelters = 0_usize;
    for (event, span) in events {
        match &event {
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_)) => shelters += 1,
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::CodeBlock) => {
                shelters = shelters.saturating_sub(1);
            }
            Event::InlineHtml(tag) => match tag.to_lowercase().split([' ', '\n', '>']).next() {
                Some("<a" | "<code") => shelters += 1,
                Some("</a" | "</code") => shelters = shelters.saturating_sub(1),
                _ => {}
            },
            Event::End(TagEnd::Paragraph) => shelters = 0,
            Event::Text(text) if shelters == 0 && text.len() == span.len() => {
                linked.extend(link_addresses(text, span.start));
                continue;
            }
            _ => {}
        }
        linked.push((event, span));
    }
    linked
}

fn link_addresses(text: &str, start: usize) -> Vec<Spanned<'static>> {
    let mut events = Vec::new();
    for piece in LinkFinder::new().url_must_have_scheme(false).spans(text) {
        let (words, span) = (piece.as_str(), start + piece.start()..start + piece.end());
        let shown = (Event::Text(words.to_owned().into()), span.clone());
        let Some(target) = piece.kind().and_then(|kind| target_of(kind, words)) else {
            events.push(shown);
            continue;
        };
        let (link_type, dest_url) = (LinkType::Autolink, target.into());
        let link = Tag::Link { link_type, dest_url, title: "".into(), id: "".into() };
        events.extend([
            (Event::Start(link), span.clone()),
            shown,
            (Event::End(TagEnd::Link), span),
        ]);
    }
    events
}

/// A file's name such as `rows.py`, and a metric's such as `pass@1.5`, are no addresses.
fn target_of(kind: &LinkKind, words: &str) -> Option<String> {
    if *kind == LinkKind::Email {
        return words.ends_with(char::is_alphabetic).then(|| format!("mailto:{words}"));
    }
    if words.starts_with("www.") {
        return Some(format!("http://{words}"));
    }
    (words.starts_with("http://") || words.starts_with("https://")).then(|| words.to_owned())
}
