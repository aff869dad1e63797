//! Text that stands for a day or an instant.

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// The time in UTC of a timestamp in ISO form. One that names no offset is taken to be in UTC, and
/// a day alone is its first instant.
#[inline]
pub fn instant(text: &str) -> Option<DateTime> {
    match text.as_bytes() {
        [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, ..] => parse_iso(text),
        _ => None,
    }
}

fn parse_iso(text: &str) -> Option<DateTime> {
    // Git and some databases put a space before the offset.
    let text = text.strip_suffix(" UTC").unwrap_or(text).replace(" +", "+").replace(" -", "-");
    let pieces = Pieces::parse(&text).ok().filter(|it| it.time_zone_annotation().is_none())?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    in_utc(local, pieces.to_numeric_offset())
}

fn in_utc(local: DateTime, offset: Option<Offset>) -> Option<DateTime> {
    local.checked_sub(offset.unwrap_or(Offset::UTC).duration_since(Offset::UTC)).ok()
}

/// The day in UTC of a timestamp in ISO form.
pub fn day_of(text: &str) -> Option<String> {
    instant(text.trim()).map(|at| at.date().to_string())
}

/// Reads text by a `strptime` format, and gives it in ISO form, with a time if the format has one.
/// As in Python, a missing day or month is the first, and a missing year is 1900.
pub fn date_in_format(text: &str, format: &str) -> Option<String> {
    let parsed = strtime::parse(format, text.trim()).ok()?;
    if let Some(timestamp) = parsed.timestamp() {
        return Some(Offset::UTC.to_datetime(timestamp).to_string());
    }
    let day = match parsed.to_date() {
        Ok(day) => day,
        // All is given, so it is no day at all, or not that day of the week.
        Err(_) if parsed.year().and(parsed.day()).is_some() => return None,
        // Weeks and days of the year must not be passed over.
        Err(_) if parsed.month().is_none() && format != "%Y" => return None,
        Err(_) => {
            let (month, day) = (parsed.month().unwrap_or(1), parsed.day().unwrap_or(1));
            Date::new(parsed.year().unwrap_or(1900), month, day).ok()?
        }
    };
    // `%Y` would take `25` for the year 25.
    if day.year() < 1000 {
        return None;
    }
    if parsed.hour().is_none() {
        return Some(day.to_string());
    }
    Some(in_utc(day.to_datetime(parsed.to_time().ok()?), parsed.offset())?.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_an_instant_is_that_instant() {
        for text in [
            "2026-01-02T04:30:00Z",
            "2026-01-02 04:30",
            "2026-01-02T06:30:00+02:00",
            "2026-01-01 23:30:00 -0500",
            "2026-01-02 04:30:00.000 UTC",
        ] {
            assert_eq!(instant(text).unwrap().to_string(), "2026-01-02T04:30:00", "{text}");
        }
        for text in ["2026-02-30", "2026-01-02-a", "2026-01-02 run", "20260102", "01/02/2026"] {
            assert_eq!(instant(text), None, "{text}");
        }
    }

    #[test]
    fn a_format_reads_only_the_dates_that_fit_it() {
        let cases = [
            ("1/2/2026", "%m/%d/%Y", Some("2026-01-02")),
            ("02.01.26", "%d.%m.%y", Some("2026-01-02")),
            ("Mar 2026", "%b %Y", Some("2026-03-01")),
            ("1/2/2026 3:04 PM", "%m/%d/%Y %I:%M %p", Some("2026-01-02T15:04:00")),
            ("13/01/2026", "%m/%d/%Y", None),
            ("02/30/2026", "%m/%d/%Y", None),
            ("1/2/26", "%m/%d/%Y", None),
            ("1/2/2026 x", "%m/%d/%Y", None),
            ("2026 07", "%Y %U", None),
        ];
        for (text, format, iso) in cases {
            assert_eq!(date_in_format(text, format).as_deref(), iso, "{text}");
        }
    }
}
