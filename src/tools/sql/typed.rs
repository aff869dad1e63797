//! A piece of SQL with its type, and recount's conversions between types.

use super::script::{cannot_say, quoted};
use crate::engine::diagnostic::Result;
use crate::engine::value::Value;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Type {
    Null,
    Truth,
    Number,
    Text,
    /// Any of the others, differing from row to row.
    Json,
}

/// A typed expression, whose `text` can stand as an operand without more brackets.
#[derive(Debug, Clone)]
pub struct Sql {
    pub text: String,
    pub kind: Type,
}

impl Type {
    pub fn of(self, text: impl Into<String>) -> Sql {
        Sql { text: text.into(), kind: self }
    }

    /// The type that holds values of all these without loss.
    pub fn common(kinds: impl IntoIterator<Item = Type>) -> Type {
        kinds.into_iter().fold(Type::Null, |a, b| match (a, b) {
            (Type::Null, only) | (only, Type::Null) => only,
            _ if a == b => a,
            _ => Type::Json,
        })
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Type::Truth | Type::Number)
    }
}

impl Sql {
    /// The value, but null where it is text that spells NaN or an infinity.
    pub fn unless_absent(self) -> Sql {
        match self.kind {
            Type::Text => self.kind.of(format!("unless_nan({}, '')", self.text)),
            Type::Json => self.kind.of(format!("unless_nan({}, '\"?')::JSON", self.text)),
            _ => self,
        }
    }

    pub fn literal(value: &Value) -> Result<Sql> {
        Ok(match value {
            Value::Null | Value::Infinite { .. } => Type::Null.of("NULL"),
            Value::Bool(truth) => Type::Truth.of(truth.to_string()),
            Value::Number(number) => Type::Number.of(double(*number)),
            Value::Text(text) | Value::Nested(text) => Type::Text.of(quoted(text)),
            Value::Wide(integer) => {
                let why = format!("{integer} is too large for a DOUBLE to hold exactly");
                return Err(cannot_say(why));
            }
        })
    }

    /// The value as another type. It never fails on a value that recount would refuse, since
    /// DuckDB may well evaluate rows that a later step leaves out.
    pub fn to(&self, kind: Type) -> String {
        let text = &self.text;
        match (self.kind, kind) {
            (from, to) if from == to => text.clone(),
            (_, Type::Null) => text.clone(),
            (Type::Null, Type::Truth) => "NULL::BOOLEAN".to_owned(),
            (Type::Null, Type::Json) => "NULL::JSON".to_owned(),
            (Type::Null | Type::Truth, Type::Number) => format!("{text}::DOUBLE"),
            (Type::Null | Type::Truth, Type::Text) => format!("{text}::VARCHAR"),
            (_, Type::Truth) => format!("({} = 1)", self.to(Type::Number)),
            (Type::Json, Type::Number) => format!("as_number({text} ->> '$')"),
            (_, Type::Number) => format!("as_number({text})"),
            (Type::Number, Type::Text) => format!("number_text({text})"),
            (_, Type::Text) => format!("as_text({text})"),
            (_, Type::Json) => format!("to_json({text})"),
        }
    }

    /// The value as text for `<` and `>`, in which an infinity is not missing.
    pub fn to_ordered_text(&self) -> String {
        match self.kind {
            Type::Json => format!("({} ->> '$')", self.text),
            _ => self.to(Type::Text),
        }
    }

    /// The value as a number for `<` and `>`, which may be infinite.
    pub fn to_extent(&self) -> String {
        match self.kind {
            Type::Text | Type::Json => format!("as_extent({})", self.to_ordered_text()),
            _ => self.to(Type::Number),
        }
    }

    pub fn key(&self) -> String {
        match self.kind {
            Type::Text | Type::Json => format!("as_key({})", self.to(Type::Text)),
            _ => self.to(Type::Text),
        }
    }

    /// The value's key as a group, class or item. An empty text is missing.
    pub fn label(&self) -> String {
        format!("nullif({}, '')", self.key())
    }
}

/// Writes a number with an exponent, without which DuckDB would read an INTEGER or a DECIMAL.
pub fn double(number: f64) -> String {
    let plain = number.to_string();
    let text = if plain.len() <= 20 { plain + "e0" } else { format!("{number:e}") };
    if number.is_sign_negative() { format!("({text})") } else { text }
}
