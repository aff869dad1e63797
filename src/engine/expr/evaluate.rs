//! The value of an expression. The type that is needed is passed down, so that `NA` is missing in
//! `coalesce(x, 0) + 1` and a plain label in `x = 'NA'`.

use super::{Arithmetic, Comparison, Expr, Node, Property};
use crate::engine::diagnostic::{Span, abbreviate};
use crate::engine::value::Value;

/// The values of a formula's names and aggregates.
pub trait Scope {
    fn field(&self, slot: usize) -> Value<'_>;

    fn aggregate(&self, _slot: usize) -> Value<'_> {
        Value::Null
    }
}

/// The scope of a formula whose names and aggregates have all been worked out to numbers.
pub struct Operands<'a> {
    pub fields: &'a [f64],
    pub aggregates: &'a [f64],
}

impl Scope for Operands<'_> {
    fn field(&self, slot: usize) -> Value<'_> {
        Value::float(self.fields[slot])
    }

    fn aggregate(&self, slot: usize) -> Value<'_> {
        Value::float(self.aggregates[slot])
    }
}

/// A value that is not what its place needs.
#[derive(Debug)]
pub struct Mismatch {
    pub span: Span,
    pub value: String,
    pub needed: Expected,
}

/// The kind of value that a place in an expression needs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Expected {
    Number,
    WholeNumber,
    Truth,
    ShortText,
    Quantity,
    /// A quantity that converts to the unit that was asked for.
    Convertible,
    Date,
}

impl std::fmt::Display for Expected {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Expected::Number => "a number",
            Expected::WholeNumber => "a whole number",
            Expected::Truth => "true or false",
            Expected::ShortText => "a text that stays under 16 MiB when extended",
            Expected::Quantity => "one number with its unit",
            Expected::Convertible => "a number in a unit that converts to the one named",
            Expected::Date => "a date in the stated format, or else in ISO form,",
        })
    }
}

pub(super) type Evaluated<T> = Result<T, Box<Mismatch>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Anything,
    Number,
    Truth,
}

impl Expr {
    pub fn value<'a>(&'a self, scope: &'a dyn Scope) -> Evaluated<Value<'a>> {
        self.evaluate(scope, Need::Anything)
    }

    pub fn number(&self, scope: &dyn Scope) -> Evaluated<Option<f64>> {
        Ok(self.evaluate(scope, Need::Number)?.to_number().unwrap_or_default())
    }

    pub fn truth(&self, scope: &dyn Scope) -> Evaluated<Option<bool>> {
        Ok(self.evaluate(scope, Need::Truth)?.to_truth().unwrap_or_default())
    }

    pub(super) fn evaluate<'a>(&'a self, scope: &'a dyn Scope, need: Need) -> Evaluated<Value<'a>> {
        let value = match &self.node {
            Node::Literal(value) => value.borrowed(),
            Node::Field(slot) => scope.field(*slot),
            Node::Aggregate(slot) => scope.aggregate(*slot),
            Node::Negate(inner) => {
                let inner = inner.evaluate(scope, Need::Number)?;
                calculate(Arithmetic::Subtract, Value::Number(0.0), inner)
            }
            Node::Arithmetic(operator, sides) => {
                let left = sides[0].evaluate(scope, Need::Number)?;
                calculate(*operator, left, sides[1].evaluate(scope, Need::Number)?)
            }
            Node::Case { subject, branches, otherwise } => {
                match chosen_branch(subject.as_deref(), branches, scope)?.or(otherwise.as_deref()) {
                    Some(result) => result.evaluate(scope, need)?,
                    None => Value::Null,
                }
            }
            Node::Call(function, arguments) => function.call(arguments, scope, need)?,
            Node::Regex { text, pattern, group } => {
                super::text::search(&text.value(scope)?, pattern, *group)
            }
            _ => self.condition(scope)?.map_or(Value::Null, Value::Bool),
        };
        self.convert(value, need)
    }

    fn condition(&self, scope: &dyn Scope) -> Evaluated<Option<bool>> {
        Ok(match &self.node {
            Node::Not(inner) => inner.truth(scope)?.map(|truth| !truth),
            Node::And(terms) => decide(false, terms.iter().map(|term| term.truth(scope)))?,
            Node::Or(terms) => decide(true, terms.iter().map(|term| term.truth(scope)))?,
            Node::Compare(comparison, sides) => {
                comparison.holds((&sides[0], &sides[0].value(scope)?), &sides[1], scope)?
            }
            Node::Between(parts) => {
                let value = parts[0].value(scope)?;
                let ends =
                    [(Comparison::GreaterOrEqual, &parts[1]), (Comparison::LessOrEqual, &parts[2])];
                let holds =
                    |(test, end): (Comparison, _)| test.holds((&parts[0], &value), end, scope);
                decide(false, ends.into_iter().map(holds))?
            }
            Node::In(subject, choices) => {
                let value = subject.value(scope)?;
                let equals = |choice| Comparison::Equal.holds((subject, &value), choice, scope);
                decide(true, choices.iter().map(equals))?
            }
            Node::Is(inner, Property::Null) => Some(inner.value(scope)?.is_absent()),
            Node::Is(inner, property) => {
                Some(inner.truth(scope)? == Some(*property == Property::True))
            }
            _ => self.truth(scope)?,
        })
    }

    pub(super) fn convert<'a>(&self, value: Value<'a>, need: Need) -> Evaluated<Value<'a>> {
        match (need, &value) {
            (Need::Anything, _) | (_, Value::Null) | (Need::Truth, Value::Bool(_)) => Ok(value),
            (Need::Number, _) => {
                numeric(&value).ok_or_else(|| self.mismatch(&value, Expected::Number))
            }
            (Need::Truth, _) => match value.to_truth() {
                Ok(truth) => Ok(truth.map_or(Value::Null, Value::Bool)),
                Err(_) => Err(self.mismatch(&value, Expected::Truth)),
            },
        }
    }

    pub(super) fn mismatch(&self, value: &Value<'_>, needed: Expected) -> Box<Mismatch> {
        let value = abbreviate(&value.to_text(), 60).into_owned();
        Box::new(Mismatch { span: self.span.clone(), value, needed })
    }
}

/// Reads the value as `Null`, `Number` or `Wide`. It gives `None` if the value spells no number.
pub(super) fn numeric(value: &Value<'_>) -> Option<Value<'static>> {
    Some(match value.to_number().ok()? {
        None => Value::Null,
        Some(number) if number.abs() < 9e15 => Value::Number(number),
        Some(number) => value.to_integer().map_or(Value::Number(number), Value::integer),
    })
}

/// Combines terms as SQL does: one false term decides an `AND`, and one true term an `OR`.
fn decide(
    decisive: bool,
    terms: impl Iterator<Item = Evaluated<Option<bool>>>,
) -> Evaluated<Option<bool>> {
    let mut result = Some(!decisive);
    for term in terms {
        match term? {
            Some(truth) if truth == decisive => return Ok(Some(decisive)),
            Some(_) => {}
            None => result = None,
        }
    }
    Ok(result)
}

fn chosen_branch<'a>(
    subject: Option<&Expr>,
    branches: &'a [[Expr; 2]],
    scope: &dyn Scope,
) -> Evaluated<Option<&'a Expr>> {
    let value = subject.map(|subject| subject.value(scope)).transpose()?;
    for [condition, result] in branches {
        let holds = match subject.zip(value.as_ref()) {
            Some(subject) => Comparison::Equal.holds(subject, condition, scope)?,
            None => condition.truth(scope)?,
        };
        if holds == Some(true) {
            return Ok(Some(result));
        }
    }
    Ok(None)
}

fn calculate(operator: Arithmetic, left: Value<'_>, right: Value<'_>) -> Value<'static> {
    let (Ok(Some(a)), Ok(Some(b))) = (left.to_number(), right.to_number()) else {
        return Value::Null;
    };
    type Exact = fn(i128, i128) -> Option<i128>;
    let (approximate, exact): (f64, Exact) = match operator {
        Arithmetic::Add => (a + b, i128::checked_add),
        Arithmetic::Subtract => (a - b, i128::checked_sub),
        Arithmetic::Multiply => (a * b, i128::checked_mul),
        Arithmetic::Remainder => (a % b, i128::checked_rem),
        Arithmetic::Divide => (a / b, |_, _| None),
    };
    if a.abs().max(b.abs()).max(approximate.abs()) < 9e15 {
        return Value::float(approximate);
    }
    // At this size a float may have lost digits, so integers are worked out exactly.
    let integers = left.to_integer().zip(right.to_integer());
    integers.and_then(|(a, b)| exact(a, b)).map_or(Value::float(approximate), Value::integer)
}
