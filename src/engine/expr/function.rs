//! The functions of single values.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::compare::numeric_order;
use super::evaluate::{Evaluated, Need};
use super::{Comparison, Expr, Scope, text};
use crate::engine::value::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Coalesce,
    Nullif,
    Least,
    Greatest,
    Abs,
    Round,
    Floor,
    Ceil,
    Sqrt,
    Ln,
    Log2,
    Log10,
    Exp,
    Pow,
    Lower,
    Upper,
    Trim,
    Length,
    Contains,
    StartsWith,
    EndsWith,
    SplitPart,
    Replace,
    Number,
    Date,
    Concat,
    Like,
    Ilike,
}

type Signature = (Function, &'static str, RangeInclusive<usize>);

const FUNCTIONS: [(&str, Signature); 25] = [
    ("coalesce", (Function::Coalesce, "x, ...", 1..=usize::MAX)),
    ("nullif", (Function::Nullif, "x, y", 2..=2)),
    ("least", (Function::Least, "x, ...", 1..=usize::MAX)),
    ("greatest", (Function::Greatest, "x, ...", 1..=usize::MAX)),
    ("abs", (Function::Abs, "x", 1..=1)),
    ("round", (Function::Round, "x[, decimals]", 1..=2)),
    ("floor", (Function::Floor, "x", 1..=1)),
    ("ceil", (Function::Ceil, "x", 1..=1)),
    ("sqrt", (Function::Sqrt, "x", 1..=1)),
    ("ln", (Function::Ln, "x", 1..=1)),
    ("log2", (Function::Log2, "x", 1..=1)),
    ("log10", (Function::Log10, "x", 1..=1)),
    ("exp", (Function::Exp, "x", 1..=1)),
    ("pow", (Function::Pow, "x, power", 2..=2)),
    ("lower", (Function::Lower, "text", 1..=1)),
    ("upper", (Function::Upper, "text", 1..=1)),
    ("trim", (Function::Trim, "text", 1..=1)),
    ("length", (Function::Length, "text or list", 1..=1)),
    ("contains", (Function::Contains, "text or list, part", 2..=2)),
    ("starts_with", (Function::StartsWith, "text, start", 2..=2)),
    ("ends_with", (Function::EndsWith, "text, end", 2..=2)),
    ("split_part", (Function::SplitPart, "text, separator, position", 3..=3)),
    ("replace", (Function::Replace, "text, old, new", 3..=3)),
    ("number", (Function::Number, "text[, unit]", 1..=2)),
    ("date", (Function::Date, "text[, format]", 1..=2)),
];

impl Function {
    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        FUNCTIONS.into_iter().map(|(name, _)| name)
    }

    pub(super) fn find(name: &str) -> Option<Signature> {
        FUNCTIONS.into_iter().find(|(known, _)| *known == name).map(|(_, signature)| signature)
    }

    /// The function's name in the language. Operators such as `LIKE` have none.
    pub fn name(self) -> Option<&'static str> {
        FUNCTIONS.into_iter().find(|(_, (function, ..))| *function == self).map(|(name, _)| name)
    }

    /// The parser has checked the number of arguments.
    pub(super) fn call<'a>(
        self,
        arguments: &'a [Expr],
        scope: &'a dyn Scope,
        need: Need,
    ) -> Evaluated<Value<'a>> {
        let math = |apply: fn(f64, f64) -> f64| -> Evaluated<Value<'a>> {
            let first = arguments[0].evaluate(scope, Need::Number)?;
            let second =
                arguments.get(1).map_or(Ok(Some(0.0)), |argument| argument.number(scope))?;
            let is_rounding = matches!(self, Function::Round | Function::Floor | Function::Ceil);
            // An integer that is too wide for a float keeps its digits where it can.
            Ok(match (&first, second) {
                (Value::Wide(integer), _) if self == Function::Abs => {
                    Value::Wide(integer.saturating_abs())
                }
                (Value::Wide(_), Some(0.0..)) if is_rounding => first,
                _ => match (first.to_number(), second) {
                    (Ok(Some(x)), Some(y)) => Value::float(apply(x, y)),
                    _ => Value::Null,
                },
            })
        };
        match self {
            Function::Coalesce => {
                for argument in arguments {
                    let value = argument.evaluate(scope, need)?;
                    if !value.is_absent() {
                        return Ok(value);
                    }
                }
                Ok(Value::Null)
            }
            Function::Nullif => {
                let value = arguments[0].value(scope)?;
                let same =
                    Comparison::Equal.holds((&arguments[0], &value), &arguments[1], scope)?;
                Ok(if same == Some(true) { Value::Null } else { value })
            }
            Function::Least => extreme(arguments, scope, Ordering::Less),
            Function::Greatest => extreme(arguments, scope, Ordering::Greater),
            Function::Abs => math(|x, _| x.abs()),
            Function::Round => math(round),
            Function::Floor => math(|x, _| x.floor()),
            Function::Ceil => math(|x, _| x.ceil()),
            Function::Sqrt => math(|x, _| x.sqrt()),
            Function::Ln => math(|x, _| libm::log(x)),
            Function::Log2 => math(|x, _| libm::log2(x)),
            Function::Log10 => math(|x, _| libm::log10(x)),
            Function::Exp => math(|x, _| libm::exp(x)),
            Function::Pow => math(libm::pow),
            _ => text::call(self, arguments, scope),
        }
    }
}

/// Finds the least or greatest argument. Missing ones are skipped, as in PostgreSQL and DuckDB.
fn extreme<'a>(
    arguments: &'a [Expr],
    scope: &'a dyn Scope,
    wanted: Ordering,
) -> Evaluated<Value<'a>> {
    let mut best = Value::Null;
    for argument in arguments {
        let value = argument.evaluate(scope, Need::Number)?;
        if best.is_null() || numeric_order(&value, &best) == Some(wanted) {
            best = value;
        }
    }
    Ok(best)
}

fn round(x: f64, decimals: f64) -> f64 {
    let scale = libm::pow(10.0, decimals.trunc().abs());
    let rounded =
        if decimals < 0.0 { (x / scale).round() * scale } else { (x * scale).round() / scale };
    if rounded.is_finite() { rounded } else { x }
}
