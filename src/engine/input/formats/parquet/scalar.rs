//! What a stored number or string of bytes stands for.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::data_type::Int96;
use parquet::schema::types::ColumnDescriptor;

use crate::engine::value::Value;

const SECOND: i128 = 1_000_000_000;
const DAY: i128 = 86_400 * SECOND;
/// The Julian day of 1970-01-01.
const JULIAN_EPOCH: i128 = 2_440_588;

/// A `tick` is the nanoseconds in one stored step.
#[derive(Clone, Copy)]
pub enum Meaning {
    Plain,
    Unsigned,
    Decimal {
        scale: usize,
    },
    Date,
    Time {
        tick: i128,
    },
    Timestamp {
        tick: i128,
        is_utc: bool,
    },
    /// So many stored steps make a second.
    Duration {
        steps: u32,
    },
    Uuid,
    Float16,
    Json,
}

impl Meaning {
    pub fn of(column: &ColumnDescriptor) -> Meaning {
        use ConvertedType as Old;
        let tick = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1_000,
            TimeUnit::NANOS => 1,
        };
        let timestamp = |unit, is_utc| Meaning::Timestamp { tick: tick(unit), is_utc };
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(it)), _) => timestamp(&it.unit, it.is_adjusted_to_u_t_c),
            (Some(LogicalType::Time(it)), _) => Meaning::Time { tick: tick(&it.unit) },
            (Some(LogicalType::Uuid), _) => Meaning::Uuid,
            (Some(LogicalType::Float16), _) => Meaning::Float16,
            (_, Old::TIMESTAMP_MILLIS) => timestamp(&TimeUnit::MILLIS, true),
            (_, Old::TIMESTAMP_MICROS) => timestamp(&TimeUnit::MICROS, true),
            (_, Old::TIME_MILLIS) => Meaning::Time { tick: 1_000_000 },
            (_, Old::TIME_MICROS) => Meaning::Time { tick: 1_000 },
            (_, Old::UINT_8 | Old::UINT_16 | Old::UINT_32 | Old::UINT_64) => Meaning::Unsigned,
            (_, Old::DECIMAL) => {
                Meaning::Decimal { scale: column.type_scale().clamp(0, u8::MAX.into()) as usize }
            }
            (_, Old::DATE) => Meaning::Date,
            (_, Old::JSON) => Meaning::Json,
            _ => Meaning::Plain,
        }
    }

    pub fn of_i32(self, stored: i32) -> Value<'static> {
        match self {
            Meaning::Unsigned => Value::integer(stored.cast_unsigned().into()),
            _ => self.of_i64(stored.into()),
        }
    }

    pub fn of_i64(self, stored: i64) -> Value<'static> {
        let wide = i128::from(stored);
        match self {
            Meaning::Unsigned => Value::integer(stored.cast_unsigned().into()),
            Meaning::Decimal { scale } => decimal(wide < 0, wide.unsigned_abs().to_string(), scale),
            Meaning::Duration { steps } => Value::float(stored as f64 / f64::from(steps)),
            Meaning::Date => moment(wide * DAY, |at| at.date().to_string()),
            Meaning::Time { tick } => moment(wide * tick, |at| at.time().to_string()),
            Meaning::Timestamp { tick, is_utc } => {
                let zone = if is_utc { "Z" } else { "" };
                moment(wide * tick, |at| format!("{at}{zone}"))
            }
            _ => Value::integer(wide),
        }
    }

    pub fn of_bytes(self, bytes: &[u8]) -> Value<'static> {
        match (self, bytes) {
            (Meaning::Decimal { scale }, _) if bytes.len() <= 64 => {
                let (is_negative, digits) = decimal_digits(bytes);
                decimal(is_negative, digits, scale)
            }
            (Meaning::Float16, &[low, high]) => float16(u16::from_le_bytes([low, high])),
            (Meaning::Uuid, _) if bytes.len() == 16 => {
                let groups = [0..4, 4..6, 6..8, 8..10, 10..16];
                Value::text(groups.map(|group| hex::encode(&bytes[group])).join("-"))
            }
            (Meaning::Json, _) => json(bytes).unwrap_or_else(|| Meaning::Plain.of_bytes(bytes)),
            _ => Value::text(match simdutf8::basic::from_utf8(bytes) {
                Ok(text) => text.to_owned(),
                Err(_) => format!("0x{}", hex::encode(bytes)),
            }),
        }
    }
}

/// The shortest decimal that the float stands for, so that a stored 0.7 is not below 0.7.
pub fn of_f32(stored: f32) -> Value<'static> {
    if stored.fract() == 0.0 {
        return Value::float(stored.into());
    }
    stored.to_string().parse().map_or(Value::Null, Value::stored)
}

/// The timestamps of Spark and Impala: nanoseconds of the day, then a Julian day.
pub fn of_int96(stored: &Int96) -> Value<'static> {
    let &[low, high, day] = stored.data() else {
        return Value::Null;
    };
    let nanoseconds = (i128::from(day) - JULIAN_EPOCH) * DAY + (i128::from(high) << 32);
    moment(nanoseconds + i128::from(low), |at| at.to_string())
}

/// A moment outside the years ±9999 keeps its identity, as a count.
fn moment(nanoseconds: i128, write: impl Fn(DateTime) -> String) -> Value<'static> {
    let at = i64::try_from(nanoseconds / SECOND).ok().and_then(|whole| {
        let since = SignedDuration::new(whole, (nanoseconds % SECOND) as i32);
        date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since).ok()
    });
    Value::text(at.map_or_else(|| format!("{nanoseconds} ns from 1970"), write))
}

/// A number where that loses no digit, and otherwise text that spells it.
fn decimal(is_negative: bool, digits: String, scale: usize) -> Value<'static> {
    let padded = format!("{digits:0>width$}", width = scale + 1);
    let (whole, fraction) = padded.split_at(padded.len() - scale);
    let sign = if is_negative { "-" } else { "" };
    let text = format!("{sign}{whole}.{fraction}");
    let text = text.trim_end_matches('0').trim_end_matches('.');
    match (text.parse(), text.parse::<f64>()) {
        (Ok(integer), _) => Value::integer(integer),
        (_, Ok(number)) if number.to_string() == text => Value::float(number),
        _ => Value::text(text.to_owned()),
    }
}

/// The sign and digits of a big-endian two's complement integer.
fn decimal_digits(bytes: &[u8]) -> (bool, String) {
    let is_negative = bytes.first().is_some_and(|byte| byte & 0x80 != 0);
    // Least significant first. A negative number's size is its complement plus one.
    let mut digits = vec![0];
    let mut scale_and_add = |factor: u32, mut carry: u32| {
        for digit in &mut digits {
            carry += *digit * factor;
            (*digit, carry) = (carry % 10, carry / 10);
        }
        while carry > 0 {
            digits.push(carry % 10);
            carry /= 10;
        }
    };
    for &byte in bytes {
        scale_and_add(256, u32::from(if is_negative { !byte } else { byte }));
    }
    scale_and_add(1, is_negative.into());
    let text = digits.iter().rev().filter_map(|&d| char::from_digit(d, 10));
    (is_negative, text.collect())
}

fn float16(bits: u16) -> Value<'static> {
    let fraction = f64::from(bits & 0x3ff);
    let size = match i32::from(bits >> 10 & 0x1f) {
        0x1f if fraction == 0.0 => f64::INFINITY,
        0x1f => return Value::Null,
        0 => libm::ldexp(fraction, -24),
        exponent => libm::ldexp(1024.0 + fraction, exponent - 25),
    };
    Value::stored(if bits >> 15 == 1 { -size } else { size })
}

fn json(bytes: &[u8]) -> Option<Value<'static>> {
    use serde_json::Value as Json;
    let parsed = serde_json::from_slice(&crate::engine::input::strict_json(bytes));
    Some(match parsed.ok()? {
        Json::Null => Value::Null,
        Json::Bool(truth) => Value::Bool(truth),
        Json::Number(number) => match number.as_i128() {
            Some(integer) => Value::integer(integer),
            None => Value::float(number.as_f64()?),
        },
        Json::String(text) => Value::text(text),
        nested => Value::Nested(nested.to_string().into()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_lose_no_digit() {
        let read =
            |integer: i128, scale| Meaning::Decimal { scale }.of_bytes(&integer.to_be_bytes());
        assert_eq!(read(-5, 2), Value::Number(-0.05));
        assert_eq!(read(-25600, 2), Value::Number(-256.0));
        assert_eq!(read(0, 3), Value::Number(0.0));
        assert_eq!(read(1000, 0), Value::Number(1000.0));
        assert_eq!(read(i128::MIN, 0), Value::Wide(i128::MIN));
        let long = read(1_234_567_890_123_456_789_012, 2);
        assert_eq!(long, Value::text("12345678901234567890.12"));
    }

    #[test]
    fn moments_are_written_as_in_iso_8601() {
        assert_eq!(Meaning::Date.of_i32(-1), Value::text("1969-12-31"));
        let utc = Meaning::Timestamp { tick: 1, is_utc: true };
        assert_eq!(utc.of_i64(-1), Value::text("1969-12-31T23:59:59.999999999Z"));
        let time = Meaning::Time { tick: 1_000_000 };
        assert_eq!(time.of_i32(3_723_500), Value::text("01:02:03.5"));
    }

    #[test]
    fn narrow_numbers_keep_their_meaning() {
        assert_eq!(Meaning::Unsigned.of_i64(-1).key(), u64::MAX.to_string());
        assert_eq!(Meaning::Unsigned.of_i32(-1).key(), u32::MAX.to_string());
        assert_eq!(of_f32(0.7), Value::Number(0.7));
        assert_eq!(float16(0xc100), Value::Number(-2.5));
    }
}
