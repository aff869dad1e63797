//! Cutting LaTeX into tokens. What TeX reads character by character, such as `\verb`, is one token.

use crate::engine::diagnostic::Span;

/// Opens the comments that join a paper's files. No file may hold this character.
pub const SEAM: &str = "%\0";

/// Environments whose content is not LaTeX, and is not text that could state a result.
#[rustfmt::skip]
const VERBATIM: &[&str] = &[
    "comment", "verbatim", "verbatim*", "Verbatim", "BVerbatim", "spverbatim", "lstlisting",
    "minted", "tcblisting", "filecontents", "filecontents*", "luacode", "pycode", "CCSXML",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A run of letters, digits and full stops.
    Word,
    /// Any other single character.
    Symbol,
    Space,
    /// A blank line.
    Paragraph,
    /// Its text is the name, without the backslash.
    Command,
    Open,
    Close,
    /// `#1` and its kin.
    Parameter,
    /// Its text is what follows the `%`.
    Comment,
    /// The start or the end of another file. Its text is what follows [`SEAM`].
    Seam,
    /// The text of `\verb` or `\url`.
    Code,
    /// A whole verbatim environment.
    Verbatim,
    /// The start of a verbatim environment that never ends.
    Unclosed,
}

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Where it takes effect. For a token of a macro's body, that is where the macro is used.
    pub span: Span,
    /// Where it is written.
    pub written_at: usize,
    /// How many macros it came through.
    pub depth: u8,
}

impl Token<'_> {
    pub fn is_from_macro(&self) -> bool {
        self.depth > 0
    }

    pub fn is_symbol(&self, symbol: &str) -> bool {
        self.kind == Kind::Symbol && self.text == symbol
    }

    pub fn is_command(&self, name: &str) -> bool {
        self.kind == Kind::Command && self.text == name
    }

    pub fn starts_with_digit(&self) -> bool {
        self.kind == Kind::Word && self.text.trim_start_matches('.').starts_with(char::is_numeric)
    }
}

/// The tokens as a name or an address reads, in which `\%` is `%`.
pub fn spelt(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    for token in tokens {
        match token.kind {
            Kind::Comment | Kind::Seam => {}
            Kind::Space | Kind::Paragraph => text.push(' '),
            Kind::Command if token.text.starts_with(char::is_alphabetic) => {
                text.extend(["\\", token.text]);
            }
            _ => text += token.text,
        }
    }
    text.trim().to_owned()
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let at = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let mut lexer = Lexer { text, at, tokens: Vec::new(), address_depth: None };
    while let Some(c) = text[lexer.at..].chars().next() {
        lexer.read(c);
    }
    lexer.tokens
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token<'a>>,
    /// Inside an address, where `%` opens no comment, this counts the open braces.
    address_depth: Option<usize>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, kind: Kind, text: &'a str, length: usize) {
        let span = self.at..self.at + length;
        self.tokens.push(Token { kind, text, span, written_at: self.at, depth: 0 });
        self.at += length;
    }

    fn take(&mut self, kind: Kind, length: usize) {
        self.push(kind, &self.rest()[..length], length);
    }

    fn read(&mut self, c: char) {
        let rest = self.rest();
        let is_in_word = |c: char| c.is_alphanumeric() || c == '.';
        match c {
            '\\' => self.command(),
            '%' if self.address_depth.is_none() || rest.starts_with(SEAM) => self.comment(),
            '{' => {
                self.address_depth = self.address_depth.map(|depth| depth + 1);
                self.take(Kind::Open, 1);
            }
            '}' => {
                self.address_depth = self.address_depth.map(|it| it - 1).filter(|it| *it > 0);
                self.take(Kind::Close, 1);
            }
            '#' if rest[1..].starts_with(|c: char| c.is_ascii_digit() || c == '#') => {
                self.take(Kind::Parameter, 2);
            }
            _ if c.is_ascii_whitespace() => self.white_space(),
            _ if is_in_word(c) => {
                self.take(Kind::Word, rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()));
            }
            _ => self.take(Kind::Symbol, c.len_utf8()),
        }
    }

    fn white_space(&mut self) {
        let rest = self.rest();
        let length = rest.len() - rest.trim_ascii_start().len();
        let line_ends = rest[..length].matches('\n').count();
        if line_ends > 0 {
            self.address_depth = None;
        }
        self.take(if line_ends > 1 { Kind::Paragraph } else { Kind::Space }, length);
    }

    /// A comment takes its line end and the next line's indentation with it.
    fn comment(&mut self) {
        let rest = self.rest();
        let line = rest.split('\n').next().unwrap_or(rest).trim_end_matches('\r');
        if let Some(note) = line.strip_prefix(SEAM) {
            return self.push(Kind::Seam, note, rest.len().min(line.len() + 1));
        }
        self.push(Kind::Comment, &line[1..], line.len());
        let rest = self.rest();
        let length = rest.len() - rest.trim_ascii_start().len();
        if rest[..length].matches('\n').count() > 1 {
            self.take(Kind::Paragraph, length);
        } else {
            self.at += length;
        }
    }

    fn command(&mut self) {
        let named = &self.rest()[1..];
        let letters = named.bytes().take_while(|c| c.is_ascii_alphabetic() || *c == b'@').count();
        let letters = if named.starts_with("@ ") { 1 } else { letters };
        let (name, after) = named.split_at(named.ceil_char_boundary(letters.max(1)));
        let is_read = match name {
            "begin" => self.verbatim(after),
            "verb" | "lstinline" | "url" | "path" | "nolinkurl" => self.code(name, after),
            _ => false,
        };
        if is_read {
            return;
        }
        if matches!(name, "recount" | "href") && after.starts_with('{') {
            self.address_depth = Some(0);
        }
        self.push(Kind::Command, name, 1 + name.len());
    }

    fn verbatim(&mut self, after: &str) -> bool {
        let Some(named) = after.trim_start_matches(' ').strip_prefix('{') else { return false };
        let is_named =
            |name: &&&str| named.strip_prefix(**name).is_some_and(|it| it.starts_with('}'));
        let Some(name) = VERBATIM.iter().find(is_named) else { return false };
        // A definition's body may open one that another macro closes.
        if named[name.len() + 1..].starts_with('}') {
            return false;
        }
        let closing = format!("\\end{{{name}}}");
        match self.rest().find(&closing) {
            Some(end) => self.take(Kind::Verbatim, end + closing.len()),
            None => self.push(Kind::Unclosed, name, self.rest().len()),
        }
        true
    }

    fn code(&mut self, name: &str, after: &'a str) -> bool {
        /// Inline code is never this long, and the bound keeps the search for its end short.
        const LONGEST: usize = 2000;
        let after = after.strip_prefix('*').unwrap_or(after);
        let takes_any_delimiter = matches!(name, "verb" | "lstinline");
        let closing = match after.chars().next() {
            Some('{') if name != "verb" => '}',
            Some(c) if takes_any_delimiter && c.is_ascii_punctuation() && c != '[' => c,
            _ => return false,
        };
        let inner = &after[1..after.floor_char_boundary(LONGEST)];
        let Some(end) = inner.find([closing, '\n']).filter(|&end| !inner[end..].starts_with('\n'))
        else {
            return false;
        };
        self.push(Kind::Code, &inner[..end], self.rest().len() - after.len() + end + 2);
        true
    }
}
