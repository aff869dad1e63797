//! The tokens that are still to be read, and the arguments among them.

use super::token::{Kind, Token, spelt};

/// Macros may make a text this many times longer, beside a fixed allowance for short texts.
const MOST_GROWTH: usize = 16;
const ALLOWANCE: usize = 200_000;

pub struct Queue<'a> {
    /// The next token is the last.
    waiting: Vec<Token<'a>>,
    /// How many more tokens may be put back. This bounds both time and memory.
    budget: usize,
    /// The first token that the budget had no room for.
    pub overflow: Option<Token<'a>>,
}

impl<'a> Queue<'a> {
    pub fn new(mut tokens: Vec<Token<'a>>) -> Queue<'a> {
        tokens.reverse();
        Queue { budget: ALLOWANCE + tokens.len() * MOST_GROWTH, waiting: tokens, overflow: None }
    }

    pub fn next(&mut self) -> Option<Token<'a>> {
        self.waiting.pop()
    }

    pub fn pass_over(&mut self, tokens: usize) {
        self.waiting.truncate(self.waiting.len().saturating_sub(tokens));
    }

    pub fn next_if(&mut self, is_wanted: impl Fn(&Token<'a>) -> bool) -> Option<Token<'a>> {
        self.waiting.pop_if(|token| is_wanted(token))
    }

    /// The tokens in the order in which they will be read.
    pub fn ahead(&self) -> impl Iterator<Item = &Token<'a>> {
        self.waiting.iter().rev()
    }

    pub fn peek(&self) -> Option<&Token<'a>> {
        self.waiting.last()
    }

    /// The next token that is not a space.
    pub fn peek_past_spaces(&self) -> Option<&Token<'a>> {
        const FURTHEST: usize = 32;
        self.ahead().take(FURTHEST).find(|token| !matches!(token.kind, Kind::Space | Kind::Comment))
    }

    pub fn has_room_for(&self, tokens: usize) -> bool {
        tokens <= self.budget
    }

    pub fn put_back(&mut self, tokens: Vec<Token<'a>>) {
        if self.has_room_for(tokens.len()) {
            self.budget -= tokens.len();
            self.waiting.extend(tokens.into_iter().rev());
        } else if let Some(first) = tokens.into_iter().next() {
            self.give_up(first);
        }
    }

    pub fn give_up(&mut self, at: Token<'a>) {
        self.overflow.get_or_insert(at);
        self.budget = 0;
        self.clear();
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    pub fn skip_spaces(&mut self) {
        while self.next_if(|token| matches!(token.kind, Kind::Space | Kind::Comment)).is_some() {}
    }

    /// Takes the next token, and the spaces before it, if it is this symbol.
    pub fn symbol(&mut self, symbol: &str) -> Option<Token<'a>> {
        if !self.peek_past_spaces()?.is_symbol(symbol) {
            return None;
        }
        self.skip_spaces();
        self.next()
    }

    /// Takes a group with its braces, or else one character or command. A group that is never
    /// closed is left where it is, for the reader to report.
    pub fn braced_argument(&mut self) -> Vec<Token<'a>> {
        self.skip_spaces();
        let Some(mut first) = self.next_if(|it| !matches!(it.kind, Kind::Close | Kind::Paragraph))
        else {
            return Vec::new();
        };
        if first.kind == Kind::Open {
            return self.enclosed(first, |token| token.kind == Kind::Close).unwrap_or_default();
        }
        let length = first.text.ceil_char_boundary(1);
        if first.kind == Kind::Word && length < first.text.len() {
            let mut rest = first.clone();
            (first.text, rest.text) = first.text.split_at(length);
            rest.written_at += length;
            if !first.is_from_macro() {
                (first.span.end, rest.span.start) = (rest.written_at, rest.written_at);
            }
            self.waiting.push(rest);
        }
        vec![first]
    }

    pub fn argument(&mut self) -> Vec<Token<'a>> {
        let tokens = self.braced_argument();
        if tokens.len() > 1 { inside(tokens) } else { tokens }
    }

    /// An argument that is a name or a number.
    pub fn name(&mut self) -> String {
        spelt(&self.argument())
    }

    /// Takes an argument between two symbols, if one is next.
    pub fn delimited(&mut self, opening: &str, closing: &str) -> Option<Vec<Token<'a>>> {
        let first = self.symbol(opening)?;
        self.enclosed(first, |token| token.is_symbol(closing)).map(inside)
    }

    pub fn optional(&mut self) -> Option<Vec<Token<'a>>> {
        self.delimited("[", "]")
    }

    /// Passes over arguments, by a letter for each: `s` for a star, `o` for one in brackets, `p`
    /// for one in parentheses, `m` for one that must be there, and `l` for a length.
    pub fn skip(&mut self, signature: &str) {
        for letter in signature.chars() {
            match letter {
                's' => drop(self.next_if(|token| token.is_symbol("*"))),
                'o' => drop(self.optional()),
                'p' => drop(self.delimited("(", ")")),
                'l' => self.skip_length(),
                _ => drop(self.braced_argument()),
            }
        }
    }

    /// Passes over ` = -0.5em`, and any `plus` or `minus` after it.
    pub fn skip_length(&mut self) {
        loop {
            self.symbol("=");
            self.symbol("-");
            if !self.peek_past_spaces().is_some_and(Token::starts_with_digit) {
                return;
            }
            self.skip_spaces();
            self.next();
            for words in [UNITS, &["plus", "minus"]] {
                if self.peek_past_spaces().is_some_and(|token| words.contains(&token.text)) {
                    self.skip_spaces();
                    self.next();
                } else if words != UNITS {
                    return;
                }
            }
        }
    }

    /// Takes tokens up to the first that closes `first` outside any group.
    fn enclosed(
        &mut self,
        first: Token<'a>,
        closes: impl Fn(&Token<'a>) -> bool,
    ) -> Option<Vec<Token<'a>>> {
        let is_optional = first.kind != Kind::Open;
        let (mut taken, mut depth) = (vec![first], 0);
        while let Some(token) = self.next() {
            let (kind, is_last) = (token.kind, depth == 0 && closes(&token));
            taken.push(token);
            match kind {
                _ if is_last => return Some(taken),
                Kind::Open => depth += 1,
                Kind::Close if depth > 0 => depth -= 1,
                Kind::Close => break,
                Kind::Paragraph if is_optional && depth == 0 => break,
                _ => {}
            }
        }
        self.put_back(taken);
        None
    }
}

const UNITS: &[&str] = &["pt", "em", "ex", "cm", "mm", "in", "bp", "pc", "sp", "mu", "px"];

/// Whether a text is one of TeX's lengths, such as `-0.5em` or `0.48\linewidth`.
pub fn is_length(text: &str) -> bool {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || "+-. ".contains(c));
    unit.len() < text.len()
        && (UNITS.contains(&unit) || unit.strip_prefix('\\').is_some_and(is_register))
}

/// Whether a command's name is that of a length, so that a number before it is a factor.
pub fn is_register(name: &str) -> bool {
    ["width", "height", "skip", "sep", "hsize", "parindent"].iter().any(|end| name.ends_with(end))
}

fn inside(mut tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    tokens.pop();
    tokens.remove(0);
    tokens
}
