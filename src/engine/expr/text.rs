//! The functions of text and lists.

use serde_json::value::RawValue;

use super::evaluate::{Evaluated, Expected, numeric};
use super::{Expr, Function, Scope};
use crate::engine::value::{Quantity, Value, date_in_format, day_of, text_key};

/// Nested `replace` or `||` could otherwise double a text until memory runs out.
const LONGEST_BUILT_TEXT: usize = 1 << 24;

pub(super) fn call<'a>(
    function: Function,
    arguments: &'a [Expr],
    scope: &'a dyn Scope,
) -> Evaluated<Value<'a>> {
    let mut values = [Value::Null, Value::Null, Value::Null];
    for (value, argument) in values.iter_mut().zip(arguments) {
        *value = argument.value(scope)?;
        if value.is_null() {
            return Ok(Value::Null);
        }
    }
    let [text, other, third] = values.each_ref().map(Value::to_text);
    let within_limit = |length: usize| {
        if length > LONGEST_BUILT_TEXT.max(text.len()) {
            return Err(arguments[0].mismatch(&values[0], Expected::ShortText));
        }
        Ok(())
    };
    let list = || matches!(values[0], Value::Nested(_)).then(|| elements(&text));
    Ok(match function {
        Function::Lower => Value::text(text.to_lowercase()),
        Function::Upper => Value::text(text.to_uppercase()),
        Function::Trim => Value::text(text.trim().to_owned()),
        Function::Length => {
            Value::Number(list().map_or_else(|| text.chars().count(), |list| list.len()) as f64)
        }
        Function::Contains => Value::Bool(match list() {
            Some(list) => list.iter().any(|element| text_key(element) == text_key(&other)),
            None => text.contains(&*other),
        }),
        Function::StartsWith => Value::Bool(text.starts_with(&*other)),
        Function::EndsWith => Value::Bool(text.ends_with(&*other)),
        Function::Like => Value::Bool(like(&text, &other)),
        Function::Ilike => Value::Bool(like(&text.to_lowercase(), &other.to_lowercase())),
        Function::SplitPart => {
            let position = values[2]
                .to_integer()
                .ok_or_else(|| arguments[2].mismatch(&values[2], Expected::WholeNumber))?;
            Value::text(split_part(&text, &other, position).unwrap_or_default().to_owned())
        }
        Function::Number | Function::Date if values[0].to_number() == Ok(None) => Value::Null,
        Function::Number => {
            let unit = (arguments.len() > 1).then_some(&*other);
            number(&values[0], unit).map_err(|needed| arguments[0].mismatch(&values[0], needed))?
        }
        Function::Date => {
            let date =
                if arguments.len() > 1 { date_in_format(&text, &other) } else { day_of(&text) };
            Value::text(date.ok_or_else(|| arguments[0].mismatch(&values[0], Expected::Date))?)
        }
        Function::Replace if other.is_empty() => Value::text(text.into_owned()),
        Function::Replace => {
            let matches = text.matches(&*other).count();
            let kept = text.len() - matches * other.len();
            within_limit(kept.saturating_add(matches.saturating_mul(third.len())))?;
            Value::text(text.replace(&*other, &third))
        }
        _ => {
            within_limit(text.len() + other.len())?;
            Value::text(format!("{text}{other}"))
        }
    })
}

fn number(value: &Value<'_>, unit: Option<&str>) -> Result<Value<'static>, Expected> {
    if let (Some(plain), None) = (numeric(value), unit) {
        return Ok(plain);
    }
    let text = value.to_text();
    let quantity = Quantity::parse(&text).ok_or(Expected::Quantity)?;
    match unit {
        Some(unit) => quantity.in_unit(unit).map(Value::float).ok_or(Expected::Convertible),
        None => Ok(Value::float(quantity.number)),
    }
}

/// A list's elements as text, or an object's keys.
fn elements(json: &str) -> Vec<String> {
    let unquoted =
        |raw: &RawValue| serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().to_owned());
    if let Ok(list) = serde_json::from_str::<Vec<&RawValue>>(json) {
        return list.into_iter().map(unquoted).collect();
    }
    let object = serde_json::from_str::<indexmap::IndexMap<String, &RawValue>>(json);
    object.unwrap_or_default().into_keys().collect()
}

/// Positions count from 1, or back from −1.
fn split_part<'a>(text: &'a str, separator: &str, position: i128) -> Option<&'a str> {
    let pieces: Vec<&str> = match separator {
        "" => text.split_inclusive(|_| true).collect(),
        _ => text.split(separator).collect(),
    };
    let index = if position < 0 { pieces.len() as i128 + position } else { position - 1 };
    pieces.get(usize::try_from(index).ok()?).copied()
}

/// Matches as SQL's `LIKE` does: `%` is any run of characters and `_` any one. After a mismatch it
/// is enough to let the latest `%` take one more character.
fn like(mut text: &str, mut pattern: &str) -> bool {
    let mut retry: Option<(std::str::Chars<'_>, &str)> = None;
    loop {
        let (mut letters, mut wanted) = (text.chars(), pattern.chars());
        match (letters.next(), wanted.next()) {
            (None, None) => return true,
            (_, Some('%')) => {
                pattern = wanted.as_str();
                retry = Some((text.chars(), pattern));
            }
            (Some(letter), Some(want)) if want == '_' || want == letter => {
                (text, pattern) = (letters.as_str(), wanted.as_str())
            }
            _ => {
                let Some((skipped, after_wildcard)) = &mut retry else {
                    return false;
                };
                if skipped.next().is_none() {
                    return false;
                }
                (text, pattern) = (skipped.as_str(), after_wildcard);
            }
        }
    }
}

/// Whether the pattern occurs or, given a group, what it captured (empty if nothing).
pub(super) fn search(
    value: &Value<'_>,
    pattern: &regex::Regex,
    group: Option<usize>,
) -> Value<'static> {
    let text = value.to_text();
    match group {
        _ if value.is_null() => Value::Null,
        None => Value::Bool(pattern.is_match(&text)),
        Some(group) => {
            let captured = pattern.captures(&text).and_then(|captures| captures.get(group));
            Value::text(captured.map_or("", |found| found.as_str()).to_owned())
        }
    }
}
