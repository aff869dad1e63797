//! Days, as flags and keys give them.

/// Whether the text is a date, written as YYYY-MM-DD.
pub fn is_day(text: &str) -> bool {
    text.len() == 10 && text.parse::<jiff::civil::Date>().is_ok_and(|day| day.to_string() == text)
}
