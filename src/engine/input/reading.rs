//! How a file is read. A run seals this, so a better guess in a later release moves no number.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::encoding::Encoding;
use super::formats::Format;

/// These columns tell the samples of a harness's log apart.
const UNIT_OF_LOGS: [&str; 2] = ["task", "id"];

/// An unknown key is refused, since to ignore it would be to read the file in another way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    pub format: Format,
    #[serde(default)]
    pub encoding: Encoding,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<char>,
    /// Lines count from 1, and what stands above this one is not read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub header_line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decimal: Option<char>,
    /// Each character that separates thousands.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub thousands: String,
    /// The columns to which `decimal` and `thousands` apply; the others are read as written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub number_columns: Vec<String>,
    /// Columns such as `1,234` in a file that does not show which mark is which. Using one is an error.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ambiguous_columns: Vec<String>,
    /// The harness from whose log these rows were made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harness: Option<String>,
    /// Whether runs of spaces and tabs part the cells, in place of a `delimiter`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub whitespace: bool,
    /// The names of the columns, where no one line of the file gives them all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// The line on which the rows start, if there are `columns`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_line: Option<u32>,
    /// Whether a record whose cells are all empty is a row.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub empty_rows: bool,
    /// The columns in which `decimal` applies to numbers that have a unit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quantity_columns: Vec<String>,
    /// Parquet's columns of durations, each with the number of its stored steps in a second.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub durations: BTreeMap<String, u32>,
    /// The columns that a partitioned Parquet file has in its path alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub partition: BTreeMap<String, Option<String>>,
    /// Whether a Parquet file is compressed with Brotli, which not every reader can undo.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub brotli: bool,
}

impl Reading {
    pub fn new(format: Format, encoding: Encoding) -> Reading {
        Reading {
            format,
            encoding,
            delimiter: None,
            header_line: None,
            decimal: None,
            thousands: String::new(),
            number_columns: Vec::new(),
            ambiguous_columns: Vec::new(),
            harness: None,
            whitespace: false,
            columns: Vec::new(),
            first_line: None,
            empty_rows: false,
            quantity_columns: Vec::new(),
            durations: BTreeMap::new(),
            partition: BTreeMap::new(),
            brotli: false,
        }
    }

    pub fn json_lines() -> Reading {
        Reading::new(Format::Jsonl, Encoding::default())
    }

    /// Whether it says anything that a reader of format 1 would not know.
    pub fn needs_format_2(&self) -> bool {
        self.whitespace
            || self.empty_rows
            || self.brotli
            || !self.columns.is_empty()
            || !self.quantity_columns.is_empty()
            || !self.durations.is_empty()
            || !self.partition.is_empty()
    }

    /// Whether the bytes may be cut after any line feed, and the pieces read apart.
    pub fn is_splittable(&self) -> bool {
        self.format == Format::Jsonl && self.encoding.is_utf8()
    }

    pub fn is_text(&self) -> bool {
        self.format.is_text()
    }
}

/// Gives the columns that make the unit when no rule names one. Only rows from logs have any.
pub fn default_unit<'a>(readings: impl Iterator<Item = &'a Reading>) -> Vec<String> {
    let mut readings = readings.peekable();
    if readings.peek().is_some() && readings.all(|reading| reading.harness.is_some()) {
        return UNIT_OF_LOGS.map(str::to_owned).into();
    }
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sealed_form_is_stable() {
        let sealed = r#"{"format":"csv","encoding":"windows-1252","delimiter":";","header_line":3,"decimal":",","thousands":".","number_columns":["x"],"ambiguous_columns":["y"],"harness":"helm"}"#;
        let reading: Reading = serde_json::from_str(sealed).unwrap();
        assert_eq!(serde_json::to_string(&reading).unwrap(), sealed);
        assert_eq!(
            serde_json::to_string(&Reading::json_lines()).unwrap(),
            r#"{"format":"jsonl","encoding":"utf-8"}"#
        );
        assert!(serde_json::from_str::<Reading>(r#"{"format":"csv","quote":"'"}"#).is_err());
    }
}
