//! Finding bold, with the markup that makes it, and adding it to a table's cell.

use super::frame::{Frame, Role};
use super::reader::Reader;
use super::token::{Kind, Token, tokens};
use crate::engine::diagnostic::Span;
use crate::engine::document::Edit;
use crate::engine::document::table::{Bold, BoldRequest};

/// Commands whose argument must be a bare number.
const NUMBERS: [&str; 5] = ["num", "tablenum", "SI", "qty", "numprint"];

impl<'a> Reader<'a> {
    /// Notes a `\bf`, which holds to the end of its group or its cell.
    pub fn declare_bold(&mut self, token: &Token<'a>) {
        let mut markup = vec![token.span.clone()];
        if token.is_from_macro() {
            markup = self.wrappers.get(&token.span.start).cloned().unwrap_or_default();
        }
        if let [only] = &mut markup[..]
            && let Some(space) = self.queue.peek()
            && space.kind == Kind::Space
            && space.span.start == only.end
        {
            only.end = space.span.end;
        }
        self.begin_bold(markup);
    }

    /// Makes the rest of the innermost frame bold. Without `markup`, that cannot be removed.
    pub fn begin_bold(&mut self, markup: Vec<Span>) {
        let here = self.text().len();
        if let Some(frame) = self.frames.last_mut() {
            frame.bold.push(Bold { plain: here..here, markup });
        }
    }

    /// Notes a `\fontseries{b}`, which takes a `\selectfont` too, and so cannot be removed alone.
    pub fn declare_series(&mut self) {
        if self.queue.name().starts_with('b') {
            self.begin_bold(Vec::new());
        }
    }

    pub fn end_declared_bold(&mut self, mut bold: Bold, frame: &Frame<'a>, closer: &Token<'a>) {
        // The braces of `{\bf 74.0}` are there only for the bold.
        if let [only] = &mut bold.markup[..]
            && frame.role == Role::Group
            && frame.opener.span.end == only.start
            && !(frame.opener.is_from_macro() || closer.is_from_macro())
            && !self.source[..frame.opener.span.start].ends_with(char::is_alphabetic)
        {
            only.start = frame.opener.span.start;
            bold.markup.push(closer.span.clone());
        }
        bold.plain.end = self.text().len();
        self.found.plain.add_bold(bold);
    }

    /// The text of a command such as `\textbf` or `\underline`, with the markup around it.
    pub fn styled_run(&self, frame: &Frame<'a>, closer: &Token<'a>) -> Bold {
        let start = frame.opener.span.start;
        let wrapper = self.wrappers.get(&start).cloned();
        let is_in_source = !frame.opener.is_from_macro() || wrapper.is_some();
        let markup = match frame.brace.as_ref().filter(|it| !it.is_from_macro()) {
            Some(brace) if is_in_source && !closer.is_from_macro() => {
                vec![start..brace.span.end, closer.span.clone()]
            }
            _ => wrapper.unwrap_or_default(),
        };
        Bold { plain: frame.start..self.text().len(), markup }
    }
}

/// Writes bold as the table's author does, if that fits here, and else as `\textbf` or `\mathbf`.
pub fn add_bold(request: &BoldRequest<'_>) -> Option<Vec<Edit>> {
    let BoldRequest { source, cell, text, like, is_maths_column } = request;
    let (span, is_in_formula) = balanced_in(source, cell, text)?;
    let is_in_maths =
        is_in_formula || (*is_maths_column && !source.get(cell.clone())?.contains("\\multicolumn"));
    let content = source.get(span.clone())?;
    let markup = like.map_or(&[][..], |like| &like.markup);
    let usual = markup.first().map_or("", |opening| &source[opening.clone()]);
    let is_for_maths =
        ["\\math", "\\bm", "\\boldsymbol", "\\pmb"].iter().any(|it| usual.starts_with(it));
    // Bold text leaves maths as it is, and a macro may hide some.
    let opens_maths = content.starts_with(['$', '\\']);
    let (opening, closing) = match markup {
        [_] if !is_in_maths && !content.starts_with('$') && !usual.contains("boldmath") => {
            (format!("{} ", usual.trim_end()), "")
        }
        _ if NUMBERS.iter().any(|name| content.starts_with(&format!("\\{name}"))) => return None,
        [_, closing] if is_for_maths == is_in_maths && !opens_maths => {
            (usual.to_owned(), &source[closing.clone()])
        }
        _ if is_in_maths => ("\\mathbf{".to_owned(), "}"),
        _ if opens_maths => ("\\textbf{\\boldmath".to_owned(), "}"),
        _ => ("\\textbf{".to_owned(), "}"),
    };
    let opening = Edit { span: span.start..span.start, text: opening };
    let closing = Edit { span: span.end..span.end, text: closing.to_owned() };
    Some([opening, closing].into_iter().filter(|edit| !edit.text.is_empty()).collect())
}

/// The least span around `text` that cuts no group, formula or command, and whether it is in maths.
/// Only the markup `within` a span of the source is looked at.
pub fn balanced_in(source: &str, within: &Span, text: &Span) -> Option<(Span, bool)> {
    let inner = text.start.checked_sub(within.start)?..text.end.checked_sub(within.start)?;
    let (span, is_in_maths) = balanced(&tokens(source.get(within.clone())?), inner);
    Some((within.start + span.start..within.start + span.end, is_in_maths))
}

fn balanced(tokens: &[Token<'_>], mut text: Span) -> (Span, bool) {
    // Each group is its opening, with the command and the arguments before it, and its closing.
    let mut groups: Vec<(Span, Span, bool)> = Vec::new();
    let mut open: Vec<(Span, bool)> = Vec::new();
    let mut command: Option<&Token> = None;
    let mut commands = Vec::new();
    for token in tokens {
        let closes_maths = open.last().is_some_and(|(_, is_maths)| *is_maths);
        let is_dollar = token.is_symbol("$");
        if token.kind == Kind::Close || token.is_command(")") || (is_dollar && closes_maths) {
            if let Some((opening, is_maths)) = open.pop() {
                groups.push((opening, token.span.clone(), is_maths));
            }
            command = if token.kind == Kind::Close { commands.pop().flatten() } else { None };
        } else if token.kind == Kind::Open {
            open.push((command.unwrap_or(token).span.start..token.span.end, false));
            commands.push(command.take());
        } else if is_dollar || token.is_command("(") {
            open.push((token.span.clone(), true));
        } else {
            command = (token.kind == Kind::Command).then_some(token);
        }
    }
    let holds = |opening: &Span, closing: &Span, text: &Span| {
        opening.end <= text.start && text.end <= closing.start
    };
    for (opening, closing, _) in &groups {
        let name = tokens.partition_point(|token| token.span.start < opening.start);
        let is_number = NUMBERS.contains(&tokens[name].text);
        let overlaps = opening.start < text.end && text.start < closing.end;
        if overlaps && (is_number || !holds(opening, closing, &text)) {
            let is_earlier_argument = text.end <= opening.end && opening.start < text.start;
            if is_number || !is_earlier_argument {
                text = text.start.min(opening.start)..text.end.max(closing.end);
            }
        }
    }
    let mut around = groups.iter().filter(|(opening, closing, _)| holds(opening, closing, &text));
    let is_in_maths = around.any(|(_, _, is_maths)| *is_maths);
    (text, is_in_maths)
}
