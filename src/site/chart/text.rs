//! Measuring, cutting and wrapping text without a font.

use unicode_width::UnicodeWidthChar;

use crate::engine::diagnostic::printable;

/// Advances in hundredths of an em, from the space to the tilde. The stylesheet asks only for
/// fonts that share Helvetica's or are narrower.
const ASCII_ADVANCES: [u8; 95] = [
    28, 28, 36, 56, 56, 89, 67, 20, 34, 34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 59, 59, 59, 56, 102, 67, 67, 73, 73, 67, 62, 78, 73, 28, 50, 67, 56, 84, 73,
    78, 67, 78, 73, 67, 62, 73, 67, 95, 67, 67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28,
    56, 56, 23, 23, 50, 23, 84, 56, 56, 56, 56, 34, 50, 28, 56, 50, 73, 50, 50, 50, 34, 26, 34, 59,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Font {
    Title,
    Bold,
    Body,
    Small,
    /// Small and faint, for ticks, n and captions.
    Quiet,
}

impl Font {
    pub fn class(self) -> &'static str {
        match self {
            Font::Title => "c-title",
            Font::Bold => "c-bold",
            Font::Body => "c-body",
            Font::Small => "c-small",
            Font::Quiet => "c-quiet",
        }
    }

    pub fn size(self) -> f64 {
        match self {
            Font::Title => 18.0,
            Font::Bold | Font::Body => 14.0,
            Font::Small | Font::Quiet => 13.0,
        }
    }

    pub fn line_height(self) -> f64 {
        (self.size() * 1.25).round()
    }

    pub fn width(self, text: &str) -> f64 {
        legible(text).chars().map(|c| self.advance(c)).sum()
    }

    pub fn widest<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>) -> f64 {
        let widths = texts.into_iter().map(|text| self.width(text.as_ref()));
        widths.fold(0.0, f64::max).ceil()
    }

    /// The text, less its middle if it is too wide. Names go through `Canvas::shortened` first.
    pub fn fit(self, text: &str, room: f64) -> String {
        let text = legible(text);
        if self.width(&text) <= room {
            return text;
        }
        let room = room - self.advance('…');
        let head = self.fitting(text.chars(), room * 0.6);
        let rest = room - self.width(&text[..head]);
        let tail = text.len() - self.fitting(text[head..].chars().rev(), rest);
        format!("{}…{}", text[..head].trim_end(), text[tail..].trim_start())
    }

    /// Whether the text can be wrapped into this many lines without a cut.
    pub fn fits(self, text: &str, room: f64, lines: usize) -> bool {
        let wrapped = self.wrap(text, room, lines + 1);
        wrapped.len() <= lines && wrapped.concat().matches('…').count() == text.matches('…').count()
    }

    /// At most `most` lines, broken between words where there are any; the last is cut to fit.
    pub fn wrap(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let text = legible(text);
        let mut rest = text.trim();
        let mut lines = Vec::new();
        while lines.len() + 1 < most && self.width(rest) > room {
            let end = self.fitting(rest.chars(), room);
            let breaks = rest[..end].rmatch_indices([' ', '-', '_', '/']);
            let is_in_equation =
                |at: usize| rest[..at].ends_with("= ") || rest[at..].starts_with('=');
            let after_word = breaks.map(|(at, _)| at + 1).find(|&at| !is_in_equation(at));
            let end = after_word.filter(|&at| at > end / 3).unwrap_or(end);
            if end == 0 {
                break;
            }
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines.push(self.fit(rest, room));
        lines
    }

    /// The bytes of as many of these characters as fit.
    fn fitting(self, chars: impl Iterator<Item = char>, mut room: f64) -> usize {
        let fits = |&c: &char| {
            room -= self.advance(c);
            room >= 0.0
        };
        chars.take_while(fits).map(char::len_utf8).sum()
    }

    fn advance(self, c: char) -> f64 {
        let ascii = (c as usize).checked_sub(32).and_then(|at| ASCII_ADVANCES.get(at));
        let ems = match (ascii, c, c.width()) {
            (Some(&advance), ..) => f64::from(advance) / 100.0,
            (_, '–' | '−' | '×' | '±', _) => 0.59,
            (_, '…' | '→' | '—', _) => 1.0,
            (_, '\u{1f000}'..='\u{1faff}' | '\u{2600}'..='\u{27bf}', _) => 1.3,
            (_, _, Some(0)) => 0.0,
            (_, _, Some(2)) => 1.02,
            _ => 0.72,
        };
        let weight = match self {
            Font::Title | Font::Bold => 1.1,
            _ => 1.02,
        };
        ems * weight * self.size()
    }
}

/// One line that XML can hold.
pub fn legible(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_label_keeps_both_ends() {
        assert_eq!(Font::Body.fit("short", 100.0), "short");
        assert_eq!(Font::Body.fit("a-very-long-model-name-70b", 110.0), "a-very-lo…e-70b");
        assert_eq!(Font::Body.fit("通义千问大模型七十二", 75.0), "通义…十二");
        assert_eq!(Font::Body.fit("anything", 0.0), "…");
    }

    #[test]
    fn lines_break_between_words() {
        let lines = Font::Body.wrap("one two three four", 70.0, 3);
        assert_eq!(lines, ["one two", "three four"]);
        assert_eq!(Font::Body.wrap("wide", 1.0, 3), ["…"]);
    }
}
