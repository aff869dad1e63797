//! Words, ligatures, and the characters that open maths and scripts.

use super::frame::Role;
use super::queue::is_register;
use super::reader::{Reader, joined};
use super::token::{Kind, Token};
use super::vocabulary::meaning;
use crate::engine::document::{FeatureKind, Spelling};

impl<'a> Reader<'a> {
    pub fn word(&mut self, token: &Token<'a>) {
        let is_factor = token.starts_with_digit()
            && self.queue.peek().is_some_and(|next| {
                next.kind == Kind::Command && is_register(next.text) && meaning(next.text).is_none()
            });
        if !is_factor {
            self.show(token.text, token);
        }
    }

    pub fn group(&mut self, brace: Token<'a>) {
        // `1{,}151` is how maths keeps a comma from adding space.
        let mut ahead = self.queue.ahead();
        if let (Some(mark), Some(close)) = (ahead.next(), ahead.next())
            && mark.is_symbol(",")
            && close.kind == Kind::Close
            && self.follows_digit()
        {
            let whole = joined(&brace, close);
            drop(ahead);
            self.queue.next();
            self.queue.next();
            return self.show(",", &whole);
        }
        drop(ahead);
        self.open(Role::Group, &brace, Some(brace.clone()));
    }

    pub fn symbol(&mut self, mut token: Token<'a>) {
        let spelling = self.spelling();
        let mut is_followed_by = |token: &mut Token<'a>, symbol: &str| {
            let Some(next) = self.queue.next_if(|next| next.is_symbol(symbol)) else {
                return false;
            };
            *token = joined(token, &next);
            true
        };
        let is_text = matches!(spelling, Spelling::Text | Spelling::Digits);
        let text = token.text;
        let shown = match text {
            "~" => " ",
            "-" if is_text && is_followed_by(&mut token, "-") => {
                if is_followed_by(&mut token, "-") { "—" } else { "–" }
            }
            "+" if spelling == Spelling::Digits && is_followed_by(&mut token, "-") => "±",
            "`" if is_followed_by(&mut token, "`") => "“",
            "'" if is_text && is_followed_by(&mut token, "'") => "”",
            "$" => return self.dollar(token),
            "&" => return self.next_cell(&token),
            "_" | "^" if !is_text => return self.script(&token, token.text == "^"),
            "(" if spelling == Spelling::Digits && self.uncertainty(&token) => return,
            text => text,
        };
        self.show(shown, &token);
    }

    fn dollar(&mut self, token: Token<'a>) {
        let role = self.frames.last().map(|frame| frame.role.clone());
        if role == Some(Role::Formula("$")) {
            return self.close_innermost(&token, true);
        }
        let is_display = self.queue.next_if(|next| next.is_symbol("$")).is_some();
        if role == Some(Role::Formula("$$")) {
            return self.close_innermost(&token, true);
        }
        self.open(Role::Formula(if is_display { "$$" } else { "$" }), &token, None);
    }

    /// Keeps a script apart from what it stands on: `2^{10}` is not 210, nor `74.0_{3}` 74.03.
    pub fn script(&mut self, token: &Token<'a>, is_raised: bool) {
        let is_inside =
            |it: &&Token| !matches!(it.kind, Kind::Open | Kind::Space) && it.text != "$";
        let first = self.queue.ahead().take(4).find(is_inside);
        let is_digit = first.is_some_and(Token::starts_with_digit);
        let is_signed = first.is_some_and(|it| it.is_symbol("-") || it.is_symbol("+"));
        let is_spread = first.is_some_and(|it| it.is_command("pm") || it.is_symbol("±"));
        let is_spaced = self.queue.ahead().take(4).any(|it| it.kind == Kind::Space);
        let is_in_maths = token.kind == Kind::Symbol;
        let follows_letter = self.text().ends_with(|c: char| c.is_ascii_alphabetic());
        let joint = match is_raised {
            true if (is_digit || is_signed) && (is_in_maths || self.text().ends_with("10")) => "^",
            _ if is_spread && !is_spaced => "",
            _ if self.follows_digit() => " ",
            false if is_in_maths && !(is_digit && follows_letter) => "_",
            _ => "",
        };
        self.show(joint, token);
        let kind = if is_raised { FeatureKind::Superscript } else { FeatureKind::Subscript };
        self.enter(Role::Feature(kind), token);
    }
}
