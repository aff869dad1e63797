//! A paper's own commands and environments, and what they expand to.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::frame::Role;
use super::reader::Reader;
use super::token::{Kind, Token, spelt};
use super::vocabulary::{Meaning, meaning};
use crate::engine::document::FeatureKind;

/// No macro that ends calls this many others, each from within the last.
const DEEPEST: u8 = 40;

#[derive(Default)]
pub struct Macro<'a> {
    /// For each argument, its default if it is optional.
    pub parameters: Vec<Option<Vec<Token<'a>>>>,
    pub body: Vec<Token<'a>>,
    /// Whether it takes its arguments in a way that recount does not follow.
    pub is_opaque: bool,
    /// The built-in command that `\let` made it a name for, whatever that has come to mean since.
    pub alias: Option<&'a str>,
}

/// An environment's two halves are kept under the names `begin NAME` and `end NAME`.
#[derive(Default)]
pub struct Macros<'a> {
    pub defined: HashMap<String, Rc<Macro<'a>>>,
    /// The environments that are comments.
    pub excluded: HashSet<String>,
}

impl<'a> Macros<'a> {
    pub fn set(&mut self, name: String, meaning: Option<Rc<Macro<'a>>>) -> Option<Rc<Macro<'a>>> {
        match meaning {
            Some(meaning) => self.defined.insert(name, meaning),
            None => self.defined.remove(&name),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn has_environment(&self, name: &str) -> bool {
        self.has(&format!("begin {name}"))
    }

    pub fn is_excluded(&self, environment: &str) -> bool {
        self.excluded.contains(environment)
    }

    /// The built-in command that a name stands for.
    pub fn resolved(&self, name: &'a str) -> &'a str {
        self.defined.get(name).and_then(|it| it.alias).unwrap_or(name)
    }

    /// An address or a path, with each macro that is a piece of it written out.
    pub fn spelt_out(&self, tokens: &[Token<'a>]) -> String {
        let mut pieces = Vec::new();
        let mut follows_macro = false;
        for token in tokens {
            let defined = self.defined.get(token.text).filter(|_| token.kind == Kind::Command);
            match defined {
                Some(defined) => pieces.extend(defined.body.iter().take(100).cloned()),
                None if follows_macro && token.kind == Kind::Space => {}
                None if matches!(token.kind, Kind::Open | Kind::Close) => {}
                None => pieces.push(token.clone()),
            }
            follows_macro = defined.is_some();
        }
        spelt(&pieces)
    }
}

impl<'a> Reader<'a> {
    /// Puts a macro's body in its place, if the command is one of the paper's.
    pub fn expand(&mut self, token: &mut Token<'a>) -> bool {
        let Some(defined) = self.macros.defined.get(token.text).cloned() else { return false };
        if let Some(name) = defined.alias {
            token.text = name;
            return false;
        }
        self.substitute(&defined, token);
        true
    }

    pub fn expand_environment(&mut self, name: &str, token: &Token<'a>, is_start: bool) -> bool {
        let name = format!("{} {name}", if is_start { "begin" } else { "end" });
        let Some(defined) = self.macros.defined.get(&name).cloned() else { return false };
        self.substitute(&defined, token);
        true
    }

    pub fn call_by_name(&mut self, token: &Token<'a>) {
        let name = self.built_name();
        match self.macros.defined.get(&name).cloned() {
            Some(defined) => self.substitute(&defined, token),
            None => self.note_unknown(token),
        }
    }

    fn substitute(&mut self, defined: &Macro<'a>, used: &Token<'a>) {
        if used.depth >= DEEPEST {
            // A loop that a condition ends is common, and recount reads both of its branches.
            if self.conditionals.is_in_doubt() || self.is_muted() {
                return self.note_unknown(used);
            }
            let message = format!("`\\{}` calls itself without end, so it is not read", used.text);
            return self.complain(&used.span, message, "define it without itself");
        }
        if defined.is_opaque {
            self.note_unknown(used);
        }
        let here = |token: &Token<'a>| Token {
            span: used.span.clone(),
            depth: used.depth + 1,
            ..token.clone()
        };
        let mut arguments = Vec::new();
        let mut markup = vec![used.span.clone()];
        for default in &defined.parameters {
            if let Some(default) = default {
                let given = self.queue.optional();
                arguments.push(given.unwrap_or_else(|| default.iter().map(here).collect()));
                continue;
            }
            let mut argument = self.queue.braced_argument();
            if let [open, .., close] = &argument[..] {
                markup = vec![used.span.start..open.span.end, close.span.clone()];
                argument = argument[1..argument.len() - 1].to_vec();
            }
            arguments.push(argument);
        }
        if !used.is_from_macro()
            && arguments.len() + 1 == markup.len()
            && only_styles(&defined.body)
        {
            self.wrappers.insert(used.span.start, markup);
        }
        let mut tokens = Vec::new();
        for token in &defined.body {
            let number = token.text.strip_prefix('#').and_then(|it| it.parse::<usize>().ok());
            match number.and_then(|number| arguments.get(number.checked_sub(1)?)) {
                Some(argument) if token.kind == Kind::Parameter => {
                    tokens.extend_from_slice(argument)
                }
                _ => tokens.push(here(token)),
            }
            if !self.queue.has_room_for(tokens.len()) {
                return self.queue.give_up(used.clone());
            }
        }
        self.queue.put_back(tokens);
    }
}

/// Whether a macro does nothing but style its text, so that the text can stand without it.
fn only_styles(body: &[Token<'_>]) -> bool {
    let has_colour = body.iter().any(|it| it.kind == Kind::Command && it.text.ends_with("color"));
    body.iter().all(|token| match token.kind {
        Kind::Command => {
            token.text.ends_with("color")
                || matches!(
                    meaning(token.text),
                    Some(
                        Meaning::Bold
                            | Meaning::Text(
                                _,
                                Role::Bold { .. } | Role::Feature(FeatureKind::Underline)
                            )
                    )
                )
        }
        Kind::Word | Kind::Symbol => has_colour && token.text != "$",
        _ => true,
    })
}
