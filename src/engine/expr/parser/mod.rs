//! Builds a tree from tokens by recursive descent, with a function for each level of precedence.

mod operand;
mod unknown;

use std::sync::Arc;

use super::lexer::{SyntaxError, Token, tokens};
use super::{
    AggregateCall, Arithmetic, Comparison, Expr, Field, Formula, Function, Node, Property,
};
use crate::engine::diagnostic::{Located, Span};
use crate::engine::value::Value;

/// The limit keeps parsing and evaluation, which both recurse, inside `STACK_BYTES`.
const DEEPEST: usize = 128;

type Parsed<T = Expr> = Result<T, SyntaxError>;

pub fn parse(written: Arc<Located<String>>) -> Parsed<Formula> {
    let mut parser = Parser {
        tokens: tokens(&written)?,
        position: 0,
        depth: 0,
        fields: Vec::new(),
        aggregates: Vec::new(),
        written,
    };
    let formula = parser.formula()?;
    match parser.peek() {
        Token::End => Ok(formula),
        _ => Err(parser.unexpected("an operator or the end")),
    }
}

struct Parser {
    written: Arc<Located<String>>,
    tokens: Vec<(Token, Span)>,
    position: usize,
    depth: usize,
    fields: Vec<Field>,
    aggregates: Vec<AggregateCall>,
}

impl Parser {
    /// An expression with its own fields and aggregates: the whole text, or an aggregate's input.
    fn formula(&mut self) -> Parsed<Formula> {
        let outer = (std::mem::take(&mut self.fields), std::mem::take(&mut self.aggregates));
        let root = self.expression()?;
        Ok(Formula {
            written: self.written.clone(),
            root,
            fields: std::mem::replace(&mut self.fields, outer.0),
            aggregates: std::mem::replace(&mut self.aggregates, outer.1),
        })
    }

    fn expression(&mut self) -> Parsed {
        self.nested(|parser| {
            parser
                .joined("OR", Node::Or, |parser| parser.joined("AND", Node::And, Parser::negation))
        })
    }

    fn joined(
        &mut self,
        keyword: &str,
        join: fn(Vec<Expr>) -> Node,
        term: fn(&mut Parser) -> Parsed,
    ) -> Parsed {
        let start = self.start();
        let first = term(self)?;
        if !self.is(keyword) {
            return Ok(first);
        }
        let mut terms = vec![first];
        while self.take(keyword) {
            terms.push(term(self)?);
        }
        Ok(self.finish(start, join(terms)))
    }

    fn negation(&mut self) -> Parsed {
        let start = self.start();
        if self.take("NOT") {
            let inner = self.nested(Parser::negation)?;
            return Ok(self.finish(start, Node::Not(Box::new(inner))));
        }
        let value = self.comparison()?;
        if !self.take("IS") {
            return Ok(value);
        }
        let negated = self.take("NOT");
        let properties =
            [("NULL", Property::Null), ("TRUE", Property::True), ("FALSE", Property::False)];
        let Some(property) = self.take_one(&properties) else {
            return Err(self.unexpected("`NULL`, `TRUE` or `FALSE`"));
        };
        if let (Node::Field(slot), Property::Null) = (&value.node, property) {
            self.fields[*slot].is_null_tested = true;
        }
        Ok(self.finish_negated(start, Node::Is(Box::new(value), property), negated))
    }

    fn comparison(&mut self) -> Parsed {
        use Comparison::*;
        const OPERATORS: [(&str, Comparison); 8] = [
            ("=", Equal),
            ("==", Equal),
            ("<>", NotEqual),
            ("!=", NotEqual),
            ("<", Less),
            ("<=", LessOrEqual),
            (">", Greater),
            (">=", GreaterOrEqual),
        ];
        let start = self.start();
        let left = self.terms(0)?;
        let Some(operator) = self.take_one(&OPERATORS) else {
            return self.predicate(start, left);
        };
        let right = self.terms(0)?;
        if let Some(Value::Null) = right.literal() {
            let message = "a comparison with NULL is never true";
            return Err(SyntaxError::new(right.span, message, "write `IS NULL` or `IS NOT NULL`"));
        }
        Ok(self.finish(start, Node::Compare(operator, Box::new([left, right]))))
    }

    fn predicate(&mut self, start: usize, value: Expr) -> Parsed {
        let negated = self.take("NOT");
        let node = if self.take("IN") {
            self.expect("(")?;
            Node::In(Box::new(value), self.list(Parser::expression)?)
        } else if self.take("BETWEEN") {
            let low = self.terms(0)?;
            self.expect("AND")?;
            Node::Between(Box::new([value, low, self.terms(0)?]))
        } else if let Some(like) =
            self.take_one(&[("LIKE", Function::Like), ("ILIKE", Function::Ilike)])
        {
            Node::Call(like, vec![value, self.terms(0)?])
        } else if negated {
            return Err(self.unexpected("`IN`, `BETWEEN`, `LIKE` or `ILIKE`"));
        } else {
            return Ok(value);
        };
        Ok(self.finish_negated(start, node, negated))
    }

    /// Parses operands joined by the binary operators that bind at least as tightly as `level`.
    fn terms(&mut self, level: usize) -> Parsed {
        use Arithmetic::*;
        const OPERATORS: [(&str, usize, Option<Arithmetic>); 6] = [
            ("||", 0, None),
            ("+", 1, Some(Add)),
            ("-", 1, Some(Subtract)),
            ("*", 2, Some(Multiply)),
            ("/", 2, Some(Divide)),
            ("%", 2, Some(Remainder)),
        ];
        let (start, depth) = (self.start(), self.depth);
        let mut left = self.signed()?;
        while let Some(&(_, binding, operator)) =
            OPERATORS.iter().find(|(symbol, binding, _)| *binding >= level && self.is(symbol))
        {
            self.position += 1;
            self.descend()?;
            let right = self.terms(binding + 1)?;
            let node = match operator {
                Some(operator) => Node::Arithmetic(operator, Box::new([left, right])),
                None => Node::Call(Function::Concat, vec![left, right]),
            };
            left = self.finish(start, node);
        }
        self.depth = depth;
        Ok(left)
    }

    fn signed(&mut self) -> Parsed {
        let start = self.start();
        let Some(negative) = self.take_one(&[("-", true), ("+", false)]) else {
            return self.operand();
        };
        let inner = self.nested(Parser::signed)?;
        Ok(if negative { self.finish(start, Node::Negate(Box::new(inner))) } else { inner })
    }

    /// Parses items up to a closing bracket. The opening one has already been taken.
    fn list<T>(&mut self, item: fn(&mut Parser) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        self.expect(")")?;
        Ok(items)
    }

    fn nested(&mut self, inner: fn(&mut Parser) -> Parsed) -> Parsed {
        self.descend()?;
        let parsed = inner(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= DEEPEST {
            return Ok(());
        }
        let message = format!("this expression nests past the limit of {DEEPEST} levels");
        let help = "move parts of it into named columns or metrics";
        Err(SyntaxError::new(self.span(), message, help))
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.position].0
    }

    fn span(&self) -> Span {
        self.tokens[self.position].1.clone()
    }

    fn start(&self) -> usize {
        self.span().start
    }

    /// Whether this keyword or symbol comes next.
    fn is(&self, wanted: &str) -> bool {
        match self.peek() {
            Token::Word(word) => word.eq_ignore_ascii_case(wanted),
            Token::Symbol(symbol) => *symbol == wanted,
            _ => false,
        }
    }

    fn take(&mut self, wanted: &str) -> bool {
        let found = self.is(wanted);
        self.position += usize::from(found);
        found
    }

    fn take_one<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(wanted, _)| self.take(wanted)).map(|(_, meaning)| *meaning)
    }

    fn expect(&mut self, wanted: &str) -> Parsed<()> {
        if self.take(wanted) { Ok(()) } else { Err(self.unexpected(&format!("`{wanted}`"))) }
    }

    fn unexpected(&self, expected: &str) -> SyntaxError {
        let (found, help) = match self.peek() {
            Token::End => ("the end".to_owned(), "finish the expression"),
            _ => (
                format!("`{}`", &self.written[self.span()]),
                "expressions are SQL's: text goes in 'single quotes', \
                 and a name with spaces in \"double quotes\"",
            ),
        };
        SyntaxError::new(self.span(), format!("expected {expected}, found {found}"), help)
    }

    /// The span from `start` to the end of the last token taken.
    fn since(&self, start: usize) -> Span {
        start..self.tokens[self.position - 1].1.end
    }

    fn finish(&self, start: usize, node: Node) -> Expr {
        Expr { node, span: self.since(start) }
    }

    fn finish_negated(&self, start: usize, node: Node, negated: bool) -> Expr {
        let plain = self.finish(start, node);
        if negated { self.finish(start, Node::Not(Box::new(plain))) } else { plain }
    }
}
