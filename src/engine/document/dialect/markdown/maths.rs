//! Formulas between dollar signs, which are LaTeX and are not sums of money.

use crate::engine::diagnostic::Span;
use crate::engine::document::dialect::latex;
use crate::engine::document::plain::Plain;
use crate::engine::document::table::Bold;

/// No formula is longer, which also bounds the search for its end.
const LONGEST: usize = 1000;

/// Where the first formula starts and ends that opens within a span of the source.
pub fn first_in(source: &str, span: &Span) -> Option<Span> {
    let dollars = source[span.clone()].match_indices('$').map(|(at, _)| span.start + at);
    let mut openings = dollars.filter(|&at| !source[..at].ends_with(['\\', '$']));
    openings.find_map(|start| Some(start..start + length(&source[start..])?))
}

/// By Pandoc's rule no space stands just inside either sign, and no digit follows the second.
fn length(text: &str) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let sign = if text.starts_with("$$") { "$$" } else { "$" };
    let rest = &text[sign.len()..];
    let (end, _) = rest.match_indices('$').find(|(at, _)| !rest[..*at].ends_with('\\'))?;
    let (inner, after) = (&rest[..end], rest[end..].strip_prefix(sign)?);
    let is_tight = inner.trim() == inner && !inner.contains('\n');
    // These would be a link, code, a cell's border or a tag, which Markdown reads first.
    let holds_markup =
        inner.contains(['[', '`', '|']) || inner.contains("</") || inner.contains("**");
    let is_formula = (is_tight || (sign == "$$" && !inner.contains("\n\n")))
        && !(inner.is_empty() || holds_markup || after.starts_with(|c: char| c.is_ascii_digit()))
        && !inner.ends_with(['(', '*']);
    is_formula.then_some(end + 2 * sign.len())
}

pub fn read(source: &str, formula: &Span, plain: &mut Plain) {
    let text = &source[formula.clone()];
    // On the web a bare `%` is usually meant, and would hide the rest as a comment.
    if text.replace("\\%", "").contains('%') {
        let inner = text.trim_start_matches('$');
        return plain.copy(inner.trim_end_matches('$'), formula.end - inner.len());
    }
    let read = (latex::DIALECT.plain_text)(text);
    // Where each byte of the formula's text starts in the document's.
    let mut places = Vec::new();
    for (at, c) in read.text().char_indices() {
        places.resize(at + c.len_utf8(), plain.text().len());
        let shown = &read.text()[at..at + c.len_utf8()];
        let Some(span) = read.source_of(at..at + shown.len()) else { continue };
        let span = formula.start + span.start..formula.start + span.end;
        if source[span.clone()] == *shown {
            plain.copy(shown, span.start);
        } else {
            plain.stand_in(shown, span);
        }
    }
    places.push(plain.text().len());
    let shifted = |span: &Span| formula.start + span.start..formula.start + span.end;
    for bold in read.bold_in(&(0..read.text().len())) {
        let markup = bold.markup.iter().map(shifted).collect();
        plain.add_bold(Bold { plain: places[bold.plain.start]..places[bold.plain.end], markup });
    }
}
