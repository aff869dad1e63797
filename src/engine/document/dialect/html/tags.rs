//! The tags, comments and entities of HTML, with spans.

use std::sync::LazyLock;

use regex::Regex;

use crate::engine::diagnostic::Span;
use crate::engine::document::plain::Plain;

/// Elements whose content no reader sees.
const UNSEEN: &[&str] = &["script", "style", "template", "annotation"];
/// No entity's name is longer.
const LONGEST_ENTITY: usize = 34;

static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"([^\s"'<>/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?"#;
    Regex::new(pattern).expect("the pattern is a valid constant")
});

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

/// The comment or tag that starts here, and the place where text resumes.
pub fn markup_at(text: &str, at: usize) -> Option<(Markup, usize)> {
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

/// The value of a tag's attribute, which is empty if it is written without one.
pub fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let mut attributes = ATTRIBUTE.captures_iter(&tag[tag.find(char::is_whitespace)?..]);
    let found = attributes.find(|found| found[1].eq_ignore_ascii_case(name))?;
    Some((2..=4).find_map(|group| found.get(group)).map_or("", |value| value.as_str()))
}

/// The value that a tag's `style` gives to a property, in lower case.
pub fn style(tag: &str, property: &str) -> Option<String> {
    let rules = attribute(tag, "style")?.rsplit(';').filter_map(|rule| rule.split_once(':'));
    let mut values = rules.filter(|(name, _)| name.trim().eq_ignore_ascii_case(property));
    Some(values.next()?.1.split('!').next()?.trim().to_ascii_lowercase())
}

/// Reads an entity, or else one character, and gives the place after it.
pub fn read_entity(text: &str, at: usize, plain: &mut Plain) -> usize {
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
