//! Reading `\newcommand`, `\def` and their kin.

use std::rc::Rc;

use super::columns::type_name;
use super::frame::Role;
use super::macros::Macro;
use super::queue::Queue;
use super::reader::Reader;
use super::symbols::{symbol, unit};
use super::token::{Kind, Token, spelt};
use super::vocabulary::{self, Meaning, is_structural, meaning};

/// Stands for a quote's hole in a template.
const HOLE: &str = "\u{fffc}";

impl<'a> Reader<'a> {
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
            "newcolumntype" => {
                let name = type_name(&self.queue.name());
                self.queue.skip("o");
                let body = self.queue.argument();
                self.store(name, Macro { body, ..Macro::default() }, token);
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
    pub fn built_name(&mut self) -> String {
        let is_inside = |it: &Token| !it.is_command("endcsname") && it.kind != Kind::Paragraph;
        let tokens = Vec::from_iter(std::iter::from_fn(|| self.queue.next_if(is_inside)));
        self.queue.next();
        self.macros.spelt_out(&tokens)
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
        let mut letters = Queue::new(self.queue.argument());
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
        // If two branches of a condition define it, recount cannot tell which one holds.
        let is_opaque =
            head.is_opaque || (self.conditionals.is_in_doubt() && self.macros.has(&name));
        let is_constant = head.parameters.is_empty() && self.is_number(&body);
        self.store(name.clone(), Macro { body, is_opaque, ..head }, command);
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
