//! How new text must be spelt at each place, in a markup where that varies.

use super::Edit;
use crate::engine::diagnostic::Span;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Spelling {
    #[default]
    Text,
    Maths,
    /// Maths in which only one character fits without braces, as after `^`.
    Unbraced,
    /// A number that a package parses and sets itself.
    Digits,
    /// An uncertainty that is counted in its number's last digits, as the 3 of `74.0(3)` is.
    LastDigits,
    /// A macro made it from text at this place in the source, so it cannot be edited here.
    Macro(usize),
}

/// Spans of the plain text, in order. Whatever lies outside them is `Text`.
#[derive(Debug, Clone, Default)]
pub struct Spellings(Vec<(Span, Spelling)>);

impl Spellings {
    pub fn add(&mut self, span: Span, spelling: Spelling) {
        match self.0.last_mut() {
            _ if span.is_empty() || spelling == Spelling::Text => {}
            Some((last, same)) if last.end == span.start && *same == spelling => {
                last.end = span.end
            }
            _ => self.0.push((span, spelling)),
        }
    }

    /// Those that a span touches. An empty span touches the character after it.
    fn within(&self, span: Span) -> impl Iterator<Item = &(Span, Spelling)> {
        let first = self.0.partition_point(|(it, _)| it.end <= span.start);
        self.0[first..].iter().take_while(move |(it, _)| it.start < span.end.max(span.start + 1))
    }

    pub fn at(&self, at: usize) -> Spelling {
        self.within(at..at).next().map_or(Spelling::Text, |(_, spelling)| *spelling)
    }

    /// Where a macro has the text that it put in this span, if it put any.
    pub fn macro_in(&self, span: &Span) -> Option<usize> {
        self.within(span.clone()).find_map(|(_, spelling)| match spelling {
            Spelling::Macro(written_at) => Some(*written_at),
            _ => None,
        })
    }

    /// Those of a span, as a text of its own.
    pub fn slice(&self, span: &Span) -> Spellings {
        let rebase = |(it, spelling): &(Span, Spelling)| {
            (it.start.saturating_sub(span.start)..it.end - span.start, *spelling)
        };
        Spellings(self.within(span.clone()).map(rebase).collect())
    }
}

impl Edit {
    /// The same edit of `text`, as one for a number's mantissa and one for its power of ten.
    /// Markup may stand between those, and must stay.
    pub(super) fn around_power(self, text: &str) -> Vec<Edit> {
        let old = &text[self.span.clone()];
        let parts = |number: &str| {
            let mantissa = number.find(|c: char| !c.is_ascii_digit() && !".,".contains(c))?;
            Some((mantissa, number.find("10^")? + "10^".len()))
        };
        let (Some((old_end, old_power)), Some((end, power))) = (parts(old), parts(&self.text))
        else {
            return vec![self];
        };
        let start = self.span.start;
        vec![
            Edit { span: start..start + old_end, text: self.text[..end].to_owned() },
            Edit { span: start + old_power..self.span.end, text: self.text[power..].to_owned() },
        ]
    }
}
