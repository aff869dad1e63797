//! Just enough of HTML to find its text, tags and comments, with spans, which parsers do not give.

use super::Dialect;
use crate::engine::diagnostic::Span;
use crate::engine::document::plain::{BLOCK_END, Plain};
use crate::engine::document::table::TableMarkup;

static TABLE: TableMarkup = TableMarkup { writes_covered_cells: false, add_bold: |_| None };

pub static DIALECT: Dialect = Dialect {
    name: "HTML",
    extensions: &["html", "htm", "xhtml", "xml", "svg"],
    plain_text,
    notation: None,
};

#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dt", "figcaption",
    "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "nav", "p",
    "pre", "section", "summary", "table", "title", "tr",
];
/// Elements whose content no reader sees.
const UNSEEN: &[&str] = &["script", "style", "template", "annotation"];
/// No entity's name is longer.
const LONGEST_ENTITY: usize = 34;

#[derive(Debug, Clone, PartialEq)]
pub enum Markup {
    /// It runs to the end of the text if nothing closes it.
    Comment(Span),
    Tag {
        name: String,
        is_closing: bool,
        span: Span,
    },
}

fn plain_text(text: &str) -> Plain {
    let mut plain = Plain::default();
    read(text, 0..text.len(), &mut plain);
    plain.finish_tables(text.len());
    plain
}

/// Adds the text of a span of HTML to `plain`, and gives the markup that it left out.
pub fn read(source: &str, span: Span, plain: &mut Plain) -> Vec<Markup> {
    let text = &source[..span.end];
    let mut found = Vec::new();
    let mut at = span.start;
    while let Some(offset) = text[at..].find(['<', '&']) {
        plain.copy(&text[at..at + offset], at);
        at += offset;
        if let Some((markup, end)) = markup_at(text, at) {
            separate(&markup, plain);
            found.push(markup);
            at = end;
        } else {
            at = read_entity(text, at, plain);
        }
    }
    plain.copy(&text[at..], at);
    found
}

/// The comment or tag that starts here, and the place where text resumes.
fn markup_at(text: &str, at: usize) -> Option<(Markup, usize)> {
    let rest = text[at..].strip_prefix('<')?;
    if let Some(body) = rest.strip_prefix('!').filter(|body| body.starts_with("--")) {
        let end = body.find("-->").map_or(text.len(), |end| at + "<!".len() + end + "-->".len());
        return Some((Markup::Comment(at..end), end));
    }
    let is_closing = rest.starts_with('/');
    let named = rest.strip_prefix(['/', '!', '?']).unwrap_or(rest);
    if !named.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    let name = named
        .split(|c: char| c.is_whitespace() || c == '/' || c == '>')
        .next()?
        .to_ascii_lowercase();
    let end = at + 1 + tag_length(rest)?;
    let is_unseen = UNSEEN.contains(&name.as_str()) && !is_closing;
    let resume = if is_unseen { closing_tag(text, end, &name).unwrap_or(end) } else { end };
    Some((Markup::Tag { name, is_closing, span: at..end }, resume))
}

/// The length up to and with the `>` that no attribute quotes.
fn tag_length(tag: &str) -> Option<usize> {
    let (mut quote, mut previous) = (None, ' ');
    for (at, c) in tag.char_indices() {
        match (quote, c) {
            (None, '>') => return Some(at + 1),
            (None, '<') => return None,
            (None, '"' | '\'') if previous == '=' => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
        previous = if c.is_whitespace() { previous } else { c };
    }
    None
}

fn closing_tag(text: &str, from: usize, name: &str) -> Option<usize> {
    let is_named = |at: &usize| {
        text.get(at + 2..at + 2 + name.len()).is_some_and(|found| found.eq_ignore_ascii_case(name))
    };
    text[from..].match_indices("</").map(|(at, _)| from + at).find(is_named)
}

/// Keeps apart what a browser would: `0.6<sup>2</sup>` is not 0.62.
fn separate(markup: &Markup, plain: &mut Plain) {
    let Markup::Tag { name, is_closing, span } = markup else {
        return;
    };
    match name.as_str() {
        "table" if *is_closing => plain.close_table(span.end),
        "table" => plain.open_table(&TABLE, span.start),
        "tr" => plain.close_row(span.start),
        "td" | "th" if !is_closing => plain.open_cell(span.end),
        "sup" if !is_closing && plain.text().ends_with("10") => plain.stand_in("^", span.clone()),
        "br" | "sup" | "sub" => plain.space(span.clone()),
        _ if BLOCKS.contains(&name.as_str()) => plain.end(BLOCK_END, span.start),
        _ => {}
    }
}

/// Reads an entity, or else one character, and gives the place after it.
fn read_entity(text: &str, at: usize, plain: &mut Plain) -> usize {
    let length = text.as_bytes()[at..].iter().take(LONGEST_ENTITY).position(|&byte| byte == b';');
    let entity = length
        .map(|length| &text[at..=at + length])
        .filter(|entity| entity.starts_with('&') && !entity[1..].contains(['&', '<', ' ']));
    if let Some(entity) = entity
        && let decoded = html_escape::decode_html_entities(entity)
        && decoded != entity
    {
        plain.stand_in(&decoded, at..at + entity.len());
        return at + entity.len();
    }
    plain.copy(&text[at..=at], at);
    at + 1
}
