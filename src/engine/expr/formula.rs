//! A parsed expression that knows where it was written.

use std::borrow::Cow;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer};

use super::{AggregateCall, Expr, Function, Node, Scope, lexer, parser};
use crate::engine::diagnostic::{Code, Located, Problem, Result, Span, raise_in_toml};
use crate::engine::value::{FieldPath, Value, instant};

#[derive(Debug, Clone)]
pub struct Formula {
    pub(super) written: Arc<Located<String>>,
    pub root: Expr,
    /// The names outside any aggregate: columns in a row expression, metrics in a metric.
    pub fields: Vec<Field>,
    pub aggregates: Vec<AggregateCall>,
}

/// A name in a formula, with its first use.
#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub span: Span,
    /// Whether `IS NULL` is asked of it.
    pub is_null_tested: bool,
}

impl Formula {
    pub fn parse(written: Located<String>) -> Result<Formula> {
        let written = Arc::new(written);
        parser::parse(written.clone()).map_err(|error| {
            let span = in_source(&written, error.span);
            Problem::new(Code::BadExpression, error.message)
                .help(error.help)
                .at(&written.source, span)
        })
    }

    /// An expression from the command line or from the program itself.
    pub fn unnamed(text: &str) -> Result<Formula> {
        Formula::parse(Located::unnamed(text))
    }

    /// A column's name, quoted so that it can stand in an expression.
    pub fn quote_name(column: &str) -> String {
        use crate::engine::value::Step;
        let steps = FieldPath::parse(column).0.into_iter().map(|step| match step {
            Step::Key(key) => format!(".\"{}\"", key.replace('"', "\"\"")),
            Step::Index(index) => format!("[{index}]"),
        });
        steps.collect::<String>().split_off(1)
    }

    pub fn text(&self) -> &str {
        self.text_at(&self.root.span)
    }

    pub fn text_at(&self, span: &Span) -> &str {
        &self.written[span.clone()]
    }

    /// The names outside any aggregate.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.name.as_str())
    }

    /// Whether it uses a function or a column that readers of archive format 1 do not know, or a
    /// timestamp, which they compare as text.
    pub fn needs_format_2(&self) -> bool {
        use Function::{Date, Log2, Log10, Number};
        let is_new = |expr: &Expr| match &expr.node {
            Node::Call(function, _) => matches!(function, Date | Log2 | Log10 | Number),
            Node::Literal(Value::Text(text)) => text.contains(':') && instant(text).is_some(),
            _ => false,
        };
        let mut inner = self.aggregates.iter().flat_map(|it| it.inputs.iter().chain(&it.filter));
        self.root.descendants().into_iter().any(is_new)
            || self.names().any(|name| name == "_row")
            || inner.any(Formula::needs_format_2)
    }

    /// The name that the formula consists of, if it is only a name.
    pub fn bare_name(&self) -> Option<&str> {
        match self.root.node {
            Node::Field(slot) => Some(&self.fields[slot].name),
            _ => None,
        }
    }

    /// Whether the name follows `=`, where people more often mean a text and forget the quotes.
    pub fn follows_equals(&self, field: &Field) -> bool {
        self.written[..field.span.start].trim_end().ends_with('=')
    }

    /// Makes one of the formula's aggregates a formula of its own.
    pub fn aggregate_alone(&self, call: &AggregateCall) -> Formula {
        let root = Expr { node: Node::Aggregate(0), span: call.span.clone() };
        let aggregates = vec![call.clone()];
        Formula { written: self.written.clone(), root, fields: Vec::new(), aggregates }
    }

    /// The value, if it depends on no name or aggregate.
    pub fn constant(&self) -> Option<Value<'static>> {
        struct Nothing;
        impl Scope for Nothing {
            fn field(&self, _: usize) -> Value<'_> {
                Value::Null
            }
        }
        let value = self.root.value(&Nothing).ok()?.into_owned();
        (self.fields.is_empty() && self.aggregates.is_empty() && !value.is_null()).then_some(value)
    }

    /// Points a problem at a part of the formula.
    pub fn point(&self, span: &Span, problem: Problem) -> Problem {
        problem.at(&self.written.source, in_source(&self.written, span.clone()))
    }

    pub fn problem(&self, code: Code, message: impl Into<String>) -> Problem {
        self.point(&self.root.span, Problem::new(code, message))
    }

    /// Refuses an aggregate where a value for each row is needed.
    pub fn require_row_level(&self) -> Result<()> {
        let Some(call) = self.aggregates.first() else {
            return Ok(());
        };
        let message = "an aggregate cannot stand where one row is looked at";
        let problem = Problem::new(Code::BadExpression, message)
            .help("aggregates belong in a metric, a gate's `require` or a roll-up's column");
        Err(self.point(&call.span, problem))
    }

    /// Formulas are compared by their tokens, so that spacing makes no difference.
    fn spelling(&self) -> Vec<lexer::Token> {
        let tokens = lexer::tokens(self.text()).unwrap_or_default();
        tokens.into_iter().map(|(token, _)| token).collect()
    }
}

/// Turns a span of the formula into a span of its file. Where escapes have shifted the bytes, it
/// gives the whole formula's span.
fn in_source(written: &Located<String>, span: Span) -> Span {
    let raw = &written.source.text()[written.span.clone()];
    let Some(offset) = raw.rfind(written.as_str()) else { return written.span.clone() };
    let start = written.span.start + offset;
    start + span.start..start + span.end
}

impl PartialEq for Formula {
    fn eq(&self, other: &Formula) -> bool {
        self.spelling() == other.spelling()
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Formula::parse(Located::deserialize(deserializer)?).map_err(raise_in_toml)
    }
}

impl JsonSchema for Formula {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Formula".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
