//! The numbers and units of siunitx.

use super::frame::Role;
use super::reader::Reader;
use super::token::{Kind, Token};
use crate::engine::document::Spelling;

impl<'a> Reader<'a> {
    /// Goes on to the argument after a number. `then` has a letter for each that is left.
    pub fn continue_number(&mut self, then: &'static str, command: &Token<'a>, closer: &Token<'a>) {
        if let Some(then) = then.strip_prefix('n') {
            self.show("–", closer);
            self.enter(Role::Number { then }, command);
        } else if then == "u" {
            self.queue.skip("o");
            if !self.queue.ahead().nth(1).is_some_and(|unit| ["percent", "%"].contains(&unit.text))
            {
                self.space(closer);
            }
            self.enter(Role::Unit, command);
        }
    }

    /// Reads the `(3)` of `74.0(3)`, which counts in the number's last digits and so is ± 0.3.
    pub fn uncertainty(&mut self, opening: &Token<'a>) -> bool {
        let ahead: Vec<_> = self.queue.ahead().take(2).cloned().collect();
        let [digits, closing] = &ahead[..] else { return false };
        let is_numeral = digits.text.bytes().all(|c| c.is_ascii_digit() || c == b'.');
        if !(self.follows_digit()
            && digits.kind == Kind::Word
            && is_numeral
            && closing.is_symbol(")"))
        {
            return false;
        }
        let whole = self.text().trim_end_matches(|c: char| c.is_ascii_digit());
        let decimals = if whole.ends_with('.') { self.text().len() - whole.len() } else { 0 };
        self.queue.next();
        self.queue.next();
        self.show(" ± ", opening);
        if digits.text.contains('.') || decimals == 0 {
            self.show(digits.text, digits);
        } else {
            let zeros = (decimals + 1).saturating_sub(digits.text.len());
            let mut spread = "0".repeat(zeros) + digits.text;
            spread.insert(spread.len() - decimals, '.');
            self.show_spelt(&spread, digits, Spelling::LastDigits);
        }
        true
    }
}
