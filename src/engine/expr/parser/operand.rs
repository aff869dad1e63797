//! Literals, fields, calls and `CASE`.

use super::{Parsed, Parser, unknown};
use crate::engine::diagnostic::Span;
use crate::engine::expr::lexer::{NO_CASTS, SyntaxError, Token};
use crate::engine::expr::{Aggregate, AggregateCall, Expr, Field, Function, Node};
use crate::engine::value::{FieldPath, Step, Value};

const RESERVED: [&str; 12] =
    ["AND", "OR", "NOT", "IN", "IS", "BETWEEN", "LIKE", "ILIKE", "WHEN", "THEN", "ELSE", "END"];

impl Parser {
    pub(super) fn operand(&mut self) -> Parsed {
        let start = self.start();
        if self.take("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(self.finish(start, inner.node));
        }
        if RESERVED.iter().any(|word| self.is(word)) {
            let help = "a column with the name of a keyword goes in \"double quotes\"".to_owned();
            return Err(SyntaxError { help, ..self.unexpected("a value") });
        }
        let token = self.peek().clone();
        if matches!(token, Token::Symbol(_) | Token::End) {
            return Err(self.unexpected("a value"));
        }
        self.position += 1;
        let node = match token {
            Token::Number(value) => Node::Literal(value),
            Token::Text(text) => Node::Literal(Value::text(text)),
            Token::Word(word) => self.word(start, word)?,
            Token::Name(name) => self.field(start, name)?,
            Token::Symbol(_) | Token::End => Node::Literal(Value::Null),
        };
        Ok(self.finish(start, node))
    }

    fn word(&mut self, start: usize, word: String) -> Parsed<Node> {
        match word.to_ascii_lowercase().as_str() {
            "null" => Ok(Node::Literal(Value::Null)),
            "true" => Ok(Node::Literal(Value::Bool(true))),
            "false" => Ok(Node::Literal(Value::Bool(false))),
            "case" => self.case(),
            name if self.is("(") => self.call(self.since(start), name),
            _ => self.field(start, word),
        }
    }

    fn field(&mut self, start: usize, first: String) -> Parsed<Node> {
        let mut steps = vec![Step::Key(first)];
        while let Some(indexed) = self.take_one(&[(".", false), ("[", true)]) {
            steps.push(match (self.peek(), indexed) {
                (Token::Word(key) | Token::Name(key), false) | (Token::Text(key), true) => {
                    Step::Key(key.clone())
                }
                (Token::Number(Value::Number(index)), true) if index.fract() == 0.0 => {
                    Step::Index(*index as usize)
                }
                _ if indexed => return Err(self.unexpected("an index from 0")),
                _ => return Err(self.unexpected("a field's name")),
            });
            self.position += 1;
            if indexed {
                self.expect("]")?;
            }
        }
        let name = FieldPath(steps).column_name();
        let slot = self.fields.iter().position(|field| field.name == name).unwrap_or_else(|| {
            let span = self.since(start);
            self.fields.push(Field { name, span, is_null_tested: false });
            self.fields.len() - 1
        });
        Ok(Node::Field(slot))
    }

    fn case(&mut self) -> Parsed<Node> {
        let subject = if self.is("WHEN") { None } else { Some(Box::new(self.expression()?)) };
        self.expect("WHEN")?;
        let mut branches = Vec::new();
        while branches.is_empty() || self.take("WHEN") {
            let condition = self.expression()?;
            self.expect("THEN")?;
            branches.push([condition, self.expression()?]);
        }
        let otherwise = if self.take("ELSE") { Some(Box::new(self.expression()?)) } else { None };
        self.expect("END")?;
        Ok(Node::Case { subject, branches, otherwise })
    }

    fn call(&mut self, name_span: Span, name: &str) -> Parsed<Node> {
        self.position += 1;
        if Aggregate::names().any(|known| known == name) {
            return self.aggregate(name_span.start, name);
        }
        let Some((function, usage, arity)) = Function::find(name) else {
            if REGEX_FUNCTIONS.contains(&name) {
                let arguments = self.list(Parser::expression)?;
                return regex(name == "regexp_extract", arguments, self.since(name_span.start));
            }
            let known = Aggregate::names().chain(Function::names()).chain(REGEX_FUNCTIONS);
            let help = if name.ends_with("cast") {
                NO_CASTS.to_owned()
            } else {
                unknown::help(name, known)
            };
            return Err(SyntaxError::new(name_span, format!("unknown function `{name}`"), help));
        };
        let arguments = self.list(Parser::expression)?;
        if !arity.contains(&arguments.len()) {
            return Err(wrong_arguments(self.since(name_span.start), &format!("{name}({usage})")));
        }
        Ok(Node::Call(function, arguments))
    }

    fn aggregate(&mut self, start: usize, name: &str) -> Parsed<Node> {
        let distinct = self.take("DISTINCT");
        let arguments = if self.take("*") || self.is(")") {
            self.expect(")")?;
            Vec::new()
        } else {
            self.list(Parser::formula)?
        };
        let (aggregate, inputs) = Aggregate::bind(name, distinct, arguments)
            .map_err(|usage| wrong_arguments(self.since(start), &usage))?;
        let mut filter = None;
        if self.take("FILTER") {
            self.expect("(")?;
            self.expect("WHERE")?;
            filter = Some(self.formula()?);
            self.expect(")")?;
        }
        if let Some(inner) = inputs.iter().chain(&filter).find_map(|input| input.aggregates.first())
        {
            let message = "an aggregate cannot stand inside another";
            let help = "compute the inner one in a roll-up table (`from`, `group_by`), \
                        then aggregate its column";
            return Err(SyntaxError::new(inner.span.clone(), message, help));
        }
        self.aggregates.push(AggregateCall { aggregate, inputs, filter, span: self.since(start) });
        Ok(Node::Aggregate(self.aggregates.len() - 1))
    }
}

const REGEX_FUNCTIONS: [&str; 2] = ["regexp_matches", "regexp_extract"];

fn regex(extracts: bool, arguments: Vec<Expr>, span: Span) -> Parsed<Node> {
    let usage = if extracts {
        "regexp_extract(text, 'pattern'[, group])"
    } else {
        "regexp_matches(text, 'pattern')"
    };
    let (text, pattern, group) = match (&arguments[..], extracts) {
        ([text, pattern], _) => (text, pattern, Some(0)),
        ([text, pattern, group], true) => {
            (text, pattern, group.literal().and_then(Value::to_integer))
        }
        _ => return Err(wrong_arguments(span, usage)),
    };
    let Some(Value::Text(source)) = pattern.literal() else {
        return Err(wrong_arguments(span, usage));
    };
    let compiled =
        regex::RegexBuilder::new(source).size_limit(1 << 21).build().map_err(|error| {
            let cause = error.to_string();
            let help =
                cause.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned();
            SyntaxError::new(pattern.span.clone(), "this is not a valid regular expression", help)
        })?;
    let group = group.and_then(|group| usize::try_from(group).ok());
    let Some(group) = group.filter(|&group| group < compiled.captures_len()) else {
        let help = "groups count from 1; 0 is the whole match";
        return Err(SyntaxError::new(span, "the pattern has no such group", help));
    };
    let text = Box::new(text.clone());
    Ok(Node::Regex { text, pattern: compiled, group: extracts.then_some(group) })
}

fn wrong_arguments(span: Span, usage: &str) -> SyntaxError {
    let help = format!("it is written `{usage}`");
    SyntaxError::new(span, "these arguments do not fit the function", help)
}
