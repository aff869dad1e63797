//! `\iffalse` and a paper's own switches. Of any other condition, both branches are read.

use std::collections::HashMap;

use super::reader::Reader;
use super::token::{Kind, Token};
use crate::engine::document::Spelling;

#[derive(Default)]
pub struct Conditionals {
    /// The switches of `\newif` and `\newtoggle`. One that was set in doubt is `None`.
    switches: HashMap<String, Option<bool>>,
    /// For each open condition, whether recount knows that its branch is the one taken.
    open: Vec<bool>,
    in_doubt: usize,
}

impl Conditionals {
    pub fn is_in_doubt(&self) -> bool {
        self.in_doubt > 0
    }

    fn set(&mut self, name: &str, value: bool) {
        self.switches.insert(name.to_owned(), (!self.is_in_doubt()).then_some(value));
    }

    fn begin(&mut self, is_known: bool) {
        self.open.push(is_known);
        self.in_doubt += usize::from(!is_known);
    }

    fn end(&mut self) {
        self.in_doubt -= usize::from(self.open.pop() == Some(false));
    }
}

impl<'a> Reader<'a> {
    /// Carries out a command, if it is about a condition.
    pub fn condition(&mut self, token: &Token<'a>) -> bool {
        match token.text {
            "newif" => {
                let name = self.queue.name();
                self.conditionals.set(name.trim_start_matches("\\if"), false);
            }
            "newtoggle" | "toggletrue" | "togglefalse" | "newbool" | "booltrue" | "boolfalse" => {
                let name = self.queue.name();
                self.conditionals.set(&name, token.text.ends_with("true"));
            }
            "iftoggle" | "ifbool" => {
                let value = self.conditionals.switches.get(&self.queue.name()).copied().flatten();
                let Some(value) = value else { return self.read_both_branches(token) };
                let (yes, no) = (self.queue.argument(), self.queue.argument());
                self.queue.put_back(if value { yes } else { no });
            }
            "ifthenelse" => {
                self.queue.skip("m");
                return self.read_both_branches(token);
            }
            "else" if self.conditionals.open.last() == Some(&true) => {
                self.skip_branch(token, false);
                self.conditionals.end();
            }
            "else" | "or" => self.space(token),
            "fi" => self.conditionals.end(),
            _ if self.opens_condition(token) => self.branch(token),
            name => {
                let (switch, value) = match name.strip_suffix("true") {
                    Some(switch) => (switch, true),
                    None => (name.strip_suffix("false").unwrap_or(""), false),
                };
                if !self.conditionals.switches.contains_key(switch) {
                    return false;
                }
                self.conditionals.set(switch, value);
            }
        }
        true
    }

    fn read_both_branches(&mut self, token: &Token<'a>) -> bool {
        self.note_unknown(token);
        self.continue_unknown(token, None);
        true
    }

    /// Those that take their branches as arguments have no `\fi`.
    fn opens_condition(&self, token: &Token<'a>) -> bool {
        let name = self.macros.resolved(token.text);
        let Some(switch) = name.strip_prefix("if") else { return false };
        let has_argument = self.queue.peek().is_some_and(|next| next.kind == Kind::Open);
        matches!(switch, "true" | "false")
            || self.conditionals.switches.contains_key(switch)
            || !(has_argument || matches!(switch, "f" | "thenelse") || self.macros.has(name))
    }

    fn branch(&mut self, token: &Token<'a>) {
        let value = match &token.text["if".len()..] {
            "true" => Some(true),
            "false" => Some(false),
            "mmode" => Some(self.spelling() != Spelling::Text),
            "" if self.queue.peek_past_spaces().is_some_and(|next| next.text == "0") => Some(false),
            "num" | "dim" => {
                self.skip_comparison();
                None
            }
            "defined" => {
                self.macros.has(self.queue.name().trim_start_matches('\\')).then_some(true)
            }
            "x" => {
                self.queue.skip("mm");
                None
            }
            switch => self.conditionals.switches.get(switch).copied().flatten(),
        };
        if value.is_none() {
            self.note_unknown(token);
        }
        if value != Some(false) || self.skip_branch(token, true) {
            self.conditionals.begin(value.is_some());
        }
    }

    /// Passes over `#1 pt > 50 pt`, whose numbers are not shown.
    fn skip_comparison(&mut self) {
        const LONGEST: usize = 12;
        let is_relation = |it: &Token| it.kind == Kind::Symbol && "<=>".contains(it.text);
        let before = self.queue.ahead().take(LONGEST).position(is_relation);
        if let Some(before) = before {
            self.queue.pass_over(before + 1);
            self.queue.skip_length();
        }
    }

    /// Passes over dead text, and says whether an `\else` ended it.
    fn skip_branch(&mut self, opener: &Token<'a>, stops_at_else: bool) -> bool {
        let mut depth = 0;
        while let Some(token) = self.queue.next() {
            if token.kind != Kind::Command {
                continue;
            }
            match token.text {
                "fi" if depth == 0 => return false,
                "fi" => depth -= 1,
                "else" if depth == 0 && stops_at_else => return true,
                "newif" => self.queue.skip("m"),
                _ if self.opens_condition(&token) => depth += 1,
                _ => {}
            }
        }
        let message = "this condition is never closed, so it hides what follows";
        self.complain(&opener.span, message, "close it with `\\fi`");
        false
    }
}
