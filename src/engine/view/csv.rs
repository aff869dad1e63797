//! A view as one long table for spreadsheets and data frames.

use std::borrow::Cow;

use indexmap::IndexSet;

use super::{Entry, View};
use crate::engine::figure::{Figure, Part};

const PARTS: [Part; 9] = [
    Part::Value,
    Part::N,
    Part::K,
    Part::Units,
    Part::Missing,
    Part::Se,
    Part::Low,
    Part::High,
    Part::P,
];
const LAST_FIELDS: [&str; 8] =
    ["excluded", "level", "interval", "undefined", "address", "undecided", "where", "marks"];

/// One field, quoted if need be. Text that a spreadsheet would run gets a leading apostrophe.
pub fn csv_cell(text: &str) -> Cow<'_, str> {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    let is_live = text.starts_with(['\t', '\r'])
        || (text.trim_start()).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let inert: Cow<'_, str> =
        if is_live && !is_number { format!("'{text}").into() } else { text.into() };
    // Some locales split at `;`, which would put what follows it at the start of a cell.
    if inert.contains([',', ';', '"', '\t', '\n', '\r']) {
        format!("\"{}\"", inert.replace('"', "\"\"")).into()
    } else {
        inert
    }
}

impl View {
    /// A record for each addressable figure, with unrounded numbers. `marks` says what a reader
    /// must know of a figure, such as that its run is superseded.
    pub fn csv(&self, marks: impl Fn(&Figure) -> String) -> String {
        let keys: IndexSet<&String> =
            (self.entries.iter()).flat_map(|entry| entry.keys().keys()).collect();
        let fields: Vec<&str> =
            (["column"].into_iter()).chain(PARTS.map(Part::name)).chain(LAST_FIELDS).collect();
        let key_title = |key: &&String| {
            if fields.contains(&key.as_str()) { format!("group.{key}") } else { key.to_string() }
        };
        let titles = fields.iter().map(|field| field.to_string());
        let mut csv = record(keys.iter().map(key_title).chain(titles));
        for entry in &self.entries {
            let values = keys.iter().map(|key| entry.keys().get(*key).cloned());
            let fields = self.fields(entry).chain([marks(&entry.figure)]);
            csv += &record(values.map(Option::unwrap_or_default).chain(fields));
        }
        csv
    }

    fn fields(&self, entry: &Entry) -> impl Iterator<Item = String> {
        let figure = &entry.figure;
        let number = |part| figure.part(part).ok().map(|number| (number + 0.0).to_string());
        let last = [
            Some(figure.excluded.values().sum::<usize>().to_string()),
            figure.interval.map(|interval| interval.level.to_string()),
            figure.interval.map(|interval| interval.method.name().to_owned()),
            figure.undefined_text(),
            Some(entry.address(&self.name, Part::Value)),
            Some(figure.undecided.to_string()),
            self.condition.clone(),
        ];
        ([Some(entry.column.clone())].into_iter())
            .chain(PARTS.map(number))
            .chain(last)
            .map(Option::unwrap_or_default)
    }
}

fn record(fields: impl Iterator<Item = String>) -> String {
    let cells: Vec<String> = fields.map(|field| csv_cell(&field).into_owned()).collect();
    cells.join(",") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::view::testing::view;

    #[test]
    fn a_record_holds_a_whole_figure() {
        let keys = "kind = 'table'\nmetrics = 'sum(x)'\nby = 'value'";
        let csv = view("", keys, "value,x\n=1,-2.5").unwrap().csv(|_| "draft".to_owned());
        let expected = [
            "group.value,column,value,n,k,units,missing,se,low,high,p,excluded,level,interval,undefined,address,undecided,where,marks",
            "'=1,sum(x),-2.5,1,,1,0,,,,,0,,,,v/sum%28x%29?value=%3D1,0,,draft",
        ];
        assert_eq!(csv.lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn formulas_are_made_inert_and_numbers_are_left_alone() {
        let cases = [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("-a,\"b\"", "\"'-a,\"\"b\"\"\""),
            ("a;=1", "\"a;=1\""),
            ("-0.25", "-0.25"),
            ("-inf", "'-inf"),
        ];
        for (text, cell) in cases {
            assert_eq!(csv_cell(text), cell);
        }
    }
}
