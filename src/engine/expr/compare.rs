//! Comparing values that each keep their own type.

use std::cmp::Ordering;

use super::evaluate::{Evaluated, Expected, numeric};
use super::{Comparison, Expr, Scope};
use crate::engine::value::{Value, instant};

/// An expression with its value, so that a mismatch can point at it.
type ExprValue<'a> = (&'a Expr, &'a Value<'a>);

impl Comparison {
    pub(super) fn holds(
        self,
        left: ExprValue<'_>,
        right: &Expr,
        scope: &dyn Scope,
    ) -> Evaluated<Option<bool>> {
        let right = (right, &right.value(scope)?);
        let accepts: fn(Ordering) -> bool = match self {
            Comparison::Equal => return equal(left, right),
            Comparison::NotEqual => return Ok(equal(left, right)?.map(|same| !same)),
            Comparison::Less => Ordering::is_lt,
            Comparison::LessOrEqual => Ordering::is_le,
            Comparison::Greater => Ordering::is_gt,
            Comparison::GreaterOrEqual => Ordering::is_ge,
        };
        Ok(order(left, right)?.map(accepts))
    }
}

fn equal(left: ExprValue<'_>, right: ExprValue<'_>) -> Evaluated<Option<bool>> {
    use Value::{Bool, Nested, Text};
    match (left.1, right.1) {
        (a, b) if a.is_null() || b.is_null() => Ok(None),
        (Text(a), Text(b)) if let Some(order) = order_in_time(a, b) => Ok(Some(order.is_eq())),
        (Text(_) | Nested(_), Text(_) | Nested(_)) => Ok(Some(left.1.key() == right.1.key())),
        (Bool(truth), Text(_)) => {
            let (expr, text) = right;
            let other = text.to_truth().map_err(|_| expr.mismatch(text, Expected::Truth))?;
            Ok(other.map(|other| other == *truth))
        }
        (Text(_), Bool(_)) => equal(right, left),
        // An answer of "I don't know" is simply not 42.
        (a, b) => match (numeric(a), numeric(b)) {
            (Some(a), Some(b)) => Ok(numeric_order(&a, &b).map(Ordering::is_eq)),
            _ => Ok(Some(false)),
        },
    }
}

fn order(left: ExprValue<'_>, right: ExprValue<'_>) -> Evaluated<Option<Ordering>> {
    let with_infinities = || left.1.to_extent()?.partial_cmp(&right.1.to_extent()?);
    if left.1.is_null() || right.1.is_null() {
        return Ok(with_infinities());
    }
    let numbers = (numeric(left.1), numeric(right.1));
    if let (Some(a), Some(b)) = &numbers {
        return Ok(numeric_order(a, b).or_else(with_infinities));
    }
    // "timeout" against "5" is a fault in the rows, unless the rule itself wrote a text.
    let is_alphabetical =
        numbers == (None, None) || left.0.literal().or(right.0.literal()).is_some();
    match (left.1, right.1) {
        (Value::Text(a), Value::Text(b)) if is_alphabetical => {
            Ok(Some(order_in_time(a, b).unwrap_or_else(|| a.cmp(b))))
        }
        _ => {
            let (expr, value) = if numbers.0.is_none() { left } else { right };
            Err(expr.mismatch(value, Expected::Number))
        }
    }
}

fn order_in_time(a: &str, b: &str) -> Option<Ordering> {
    Some(instant(a)?.cmp(&instant(b)?))
}

/// The order of two values that `numeric` gave; `None` if one is missing.
pub(super) fn numeric_order(a: &Value<'_>, b: &Value<'_>) -> Option<Ordering> {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.partial_cmp(b),
        _ => match a.to_integer().zip(b.to_integer()) {
            Some((a, b)) => Some(a.cmp(&b)),
            None => a.to_number().ok()??.partial_cmp(&b.to_number().ok()??),
        },
    }
}
