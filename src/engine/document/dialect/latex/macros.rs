//! A paper's own commands and environments.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::frame::Role;
use super::reader::Reader;
use super::symbols::{symbol, unit};
use super::token::{Kind, Token, spelt};
use super::vocabulary::{self, Meaning, is_structural, meaning};
use crate::engine::document::FeatureKind;

/// No macro that ends calls this many others, each from within the last.
const DEEPEST: u8 = 40;
/// Stands for a quote's hole in a template.
const HOLE: &str = "\u{fffc}";

#[derive(Default)]
pub struct Macro<'a> {
    /// For each argument, its default if it is optional.
    parameters: Vec<Option<Vec<Token<'a>>>>,
    body: Vec<Token<'a>>,
    /// Whether it takes its arguments in a way that recount does not follow.
    is_opaque: bool,
    /// The built-in command that `\let` made it a name for, whatever that has come to mean since.
    alias: Option<&'a str>,
}

/// An environment's two halves are kept under the names `begin NAME` and `end NAME`.
#[derive(Default)]
pub struct Macros<'a> {
    defined: HashMap<String, Rc<Macro<'a>>>,
    /// The environments that are comments.
    excluded: HashSet<String>,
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

    /// Reads a definition, if the command makes one.
    pub fn define(&mut self, token: &Token<'a>) -> bool {
        match token.text {
            "newcommand"
            | "renewcommand"
            | "providecommand"
            | "DeclareRobustCommand"
            | "newrobustcmd"
            | "renewrobustcmd"
            | "DeclareMathOperator"
            | "DeclareSIUnit"
            | "pgfmathsetmacro" => {
                self.queue.skip("so");
                let name = self.defined_name();
                let parameters = self.counted_parameters();
                self.read_body(token, name, Macro { parameters, ..Macro::default() });
            }
            "NewDocumentCommand" | "RenewDocumentCommand" | "DeclareDocumentCommand" => {
                let name = self.defined_name();
                let head = self.listed_parameters();
                self.read_body(token, name, head);
            }
            "def" | "gdef" | "edef" | "xdef" => {
                let name = self.defined_name();
                let head = self.patterned_parameters();
                self.read_body(token, name, head);
            }
            "let" => self.alias(token),
            "newenvironment" | "renewenvironment" => {
                self.queue.skip("s");
                let name = self.queue.name();
                let parameters = self.counted_parameters();
                let (start, end) = (self.queue.argument(), self.queue.argument());
                if vocabulary::environment(&name).1.is_none() && !is_internal(&start) {
                    let start = Macro { parameters, body: start, ..Macro::default() };
                    self.store(format!("begin {name}"), start, token);
                    self.store(
                        format!("end {name}"),
                        Macro { body: end, ..Macro::default() },
                        token,
                    );
                }
            }
            "excludecomment" => drop(self.macros.excluded.insert(self.queue.name())),
            "global" => self.defines_globally = true,
            _ => return false,
        }
        true
    }

    fn defined_name(&mut self) -> String {
        let name = self.queue.name();
        if name != "\\csname" {
            return name.trim_start_matches('\\').to_owned();
        }
        self.built_name()
    }

    /// The name between `\csname`, which has been read, and `\endcsname`.
    fn built_name(&mut self) -> String {
        let is_inside = |it: &Token| !it.is_command("endcsname") && it.kind != Kind::Paragraph;
        let tokens = Vec::from_iter(std::iter::from_fn(|| self.queue.next_if(is_inside)));
        self.queue.next();
        self.macros.spelt_out(&tokens)
    }

    pub fn call_by_name(&mut self, token: &Token<'a>) {
        let name = self.built_name();
        match self.macros.defined.get(&name).cloned() {
            Some(defined) => self.substitute(&defined, token),
            None => self.note_unknown(token),
        }
    }

    /// Reads `[2][default]`.
    fn counted_parameters(&mut self) -> Vec<Option<Vec<Token<'a>>>> {
        let count = self.queue.optional().and_then(|count| spelt(&count).parse().ok());
        let mut parameters = vec![None; count.unwrap_or(0_usize).min(9)];
        if let Some(first) = parameters.first_mut() {
            *first = self.queue.optional();
        }
        parameters
    }

    /// Reads `{m O{default} o}`.
    fn listed_parameters(&mut self) -> Macro<'a> {
        let mut letters = super::queue::Queue::new(self.queue.argument());
        let mut head = Macro::default();
        while letters.peek().is_some() && !head.is_opaque {
            match letters.name().as_str() {
                "m" => head.parameters.push(None),
                "O" => head.parameters.push(Some(letters.argument())),
                "o" => head.parameters.push(Some(Vec::new())),
                "+" => {}
                "" if letters.peek().is_none() => {}
                _ => head = Macro { is_opaque: true, ..Macro::default() },
            }
        }
        head
    }

    /// Reads the `#1#2` of `\def`.
    fn patterned_parameters(&mut self) -> Macro<'a> {
        self.queue.skip_spaces();
        let is_pattern =
            |it: &Token| !matches!(it.kind, Kind::Open | Kind::Close | Kind::Paragraph);
        let pattern = Vec::from_iter(std::iter::from_fn(|| self.queue.next_if(is_pattern)));
        if pattern.iter().all(|token| token.kind == Kind::Parameter) {
            return Macro { parameters: vec![None; pattern.len().min(9)], ..Macro::default() };
        }
        Macro { is_opaque: true, ..Macro::default() }
    }

    fn read_body(&mut self, command: &Token<'a>, name: String, head: Macro<'a>) {
        let braced = self.queue.braced_argument();
        let inside = if braced.len() > 1 { &braced[1..braced.len() - 1] } else { &braced };
        let mut body = Vec::from_iter(inside.iter().filter(|it| it.kind != Kind::Comment).cloned());
        let is_built_in = meaning(&name).is_some() || symbol(&name).is_some();
        let is_spare = command.text == "providecommand" && (is_built_in || self.macros.has(&name));
        // A venue's style file redefines LaTeX's own commands in ways that change no number.
        let is_styling = (is_built_in && (self.is_in_package || is_internal(&body)))
            || (self.is_in_package && is_internal(&body));
        if is_structural(&name) || is_spare || is_styling {
            return;
        }
        if matches!(command.text, "edef" | "xdef") {
            body =
                body.into_iter().flat_map(|token| self.once_expanded(token)).take(1000).collect();
        }
        let is_constant = head.parameters.is_empty() && self.is_number(&body);
        self.store(name.clone(), Macro { body, ..head }, command);
        let Some(last) = braced.last().filter(|_| !command.is_from_macro()) else { return };
        self.found.definitions.push(command.span.start..last.span.end.max(command.span.end));
        // A number is also read where it is defined, so that a claim or a quote can bind it there.
        let is_in_cell = self.is_inside(|role| *role == Role::Cell);
        if is_constant && braced.len() > 1 && !is_in_cell && !self.is_in_package {
            self.end_block();
            self.open(Role::Definition, command, braced.first().cloned());
            self.show(&format!("\\{name} is "), command);
            self.queue.put_back(braced[1..].to_vec());
        }
    }

    fn once_expanded(&self, token: Token<'a>) -> Vec<Token<'a>> {
        match self.macros.defined.get(token.text).filter(|it| it.parameters.is_empty()) {
            Some(defined) if token.kind == Kind::Command => defined.body.clone(),
            _ => vec![token],
        }
    }

    /// Whether a macro's body is a claim, or a number with at most a unit.
    fn is_number(&self, body: &[Token<'a>]) -> bool {
        let commands = || body.iter().filter(|it| it.kind == Kind::Command).map(|it| it.text);
        if commands().any(|name| name == "recount") {
            return !commands().any(|name| matches!(name, "begin" | "end"));
        }
        let words = body.iter().filter(|it| it.kind == Kind::Word && !it.starts_with_digit());
        let is_inline = |name| {
            symbol(name).or(unit(name)).is_some()
                || matches!(meaning(name), Some(Meaning::Text("" | "o", _) | Meaning::Silent("")))
                    && !is_structural(name)
        };
        body.iter().any(|it| it.starts_with_digit() || it.text == HOLE)
            && words.count() <= 1
            && commands().all(is_inline)
    }

    fn alias(&mut self, command: &Token<'a>) {
        let name = self.defined_name();
        self.queue.symbol("=");
        let target = self.queue.argument();
        let [target] = &target[..] else { return };
        if is_structural(&name) {
            return;
        }
        if let Some(defined) = self.macros.defined.get(target.text).cloned() {
            return self.store(name, defined, command);
        }
        let alias = (target.kind == Kind::Command).then_some(target.text);
        // `\let\x\relax` only makes room for a new definition.
        if !(alias == Some("relax") && meaning(&name).is_some()) {
            self.store(
                name,
                Macro { body: vec![target.clone()], alias, ..Macro::default() },
                command,
            );
        }
    }

    fn store(&mut self, name: String, defined: impl Into<Rc<Macro<'a>>>, command: &Token<'a>) {
        let is_global =
            std::mem::take(&mut self.defines_globally) | matches!(command.text, "gdef" | "xdef");
        let earlier = self.macros.set(name.clone(), Some(defined.into()));
        // The argument of an unknown command, such as `\AtBeginDocument`, need not be a group.
        let scope = self.frames.iter_mut().rfind(|frame| frame.role != Role::Unknown);
        if let Some(frame) = scope.filter(|_| !is_global) {
            frame.shadowed.push((name, earlier));
        }
    }
}

/// Whether a body uses LaTeX's inner commands, which recount does not follow.
fn is_internal(body: &[Token<'_>]) -> bool {
    body.iter().any(|it| it.kind == Kind::Command && it.text.len() > 1 && it.text.contains('@'))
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
