//! Counting what each field holds.

use indexmap::IndexMap;

use crate::engine::diagnostic::abbreviate;
use crate::engine::table::Tally;
use crate::engine::value::Value;

const SAMPLES: usize = 3;
const SAMPLE_LENGTH: usize = 40;
/// Rows keyed by id can have as many fields as there are rows.
const MOST_FIELDS: usize = 10_000;
/// Samples are sought among so many values, so that a constant field costs little.
const SAMPLED_VALUES: usize = 10_000;

pub type Census = IndexMap<String, Tally>;

pub fn count(census: &mut Census, name: &str, value: &Value) {
    let kind = match value {
        Value::Null | Value::Infinite { .. } => {
            tally(census, name);
            return;
        }
        Value::Bool(_) => "boolean",
        Value::Number(_) | Value::Wide(_) => "number",
        Value::Text(_) | Value::Nested(_) => "text",
    };
    count_as(census, name, kind, || value.to_text().into_owned());
}

/// Counts a cell, which is text, as what it spells.
pub fn count_cell(census: &mut Census, name: &str, cell: &Value) {
    let kind = match cell.to_number() {
        Ok(None) => {
            tally(census, name);
            return;
        }
        Ok(Some(_)) if cell.to_text().starts_with(char::is_alphabetic) => "boolean",
        Ok(Some(_)) => "number",
        Err(_) => "text",
    };
    count_as(census, name, kind, || cell.to_text().into_owned());
}

pub fn count_as(census: &mut Census, name: &str, kind: &'static str, sample: impl Fn() -> String) {
    let Some(tally) = tally(census, name) else {
        return;
    };
    tally.present += 1;
    add_new(&mut tally.types, kind);
    if tally.samples.len() < SAMPLES && tally.present <= SAMPLED_VALUES {
        add_new(&mut tally.samples, abbreviate(&sample(), SAMPLE_LENGTH).into_owned());
    }
}

pub fn merge(census: &mut Census, later: Census) {
    for (name, more) in later {
        if let Some(tally) = tally(census, &name) {
            tally.present += more.present;
            more.types.into_iter().for_each(|kind| add_new(&mut tally.types, kind));
            more.samples.into_iter().for_each(|sample| add_new(&mut tally.samples, sample));
            tally.samples.truncate(SAMPLES);
        }
    }
}

/// Gives the field's tally, and begins one unless there are too many fields already.
pub fn tally<'c>(census: &'c mut Census, name: &str) -> Option<&'c mut Tally> {
    match census.get_index_of(name) {
        Some(index) => Some(&mut census[index]),
        None => (census.len() < MOST_FIELDS).then(|| census.entry(name.to_owned()).or_default()),
    }
}

fn add_new<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
