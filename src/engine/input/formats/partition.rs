//! Columns that stand in a file's path, as in `model=a/part-0.parquet`.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use crate::engine::input::census::count;
use crate::engine::input::{Chooser, Reading};
use crate::engine::table::{Batch, Column, Request};
use crate::engine::value::Value;

/// Hive, Spark and Arrow write this for a missing value.
const MISSING: &str = "__HIVE_DEFAULT_PARTITION__";

type Partition = BTreeMap<String, Option<String>>;

/// The folders of the form `column=value` that lead to a file.
pub fn of_path(name: &str) -> Partition {
    let folders = name.rsplit_once('/').unwrap_or_default().0;
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let pairs = folders.split('/').filter_map(|folder| folder.split_once('='));
    let named = pairs.filter(|(column, _)| !column.is_empty());
    named
        .map(|(column, value)| (decoded(column), (value != MISSING).then(|| decoded(value))))
        .collect()
}

pub fn add_columns(batch: &mut Batch, reading: &Reading, request: &Request) {
    let rows = batch.lines.len();
    for (name, value) in &reading.partition {
        let value = value.as_deref().map_or(Value::Null, Value::text);
        if let Some(at) = request.fields.iter().position(|field| field.to_string() == *name) {
            batch.columns[at] = Column::repeated(value.clone(), rows);
            batch.seen[at] = true;
        }
        if request.survey {
            (0..rows).for_each(|_| count(&mut batch.census, name, &value));
        }
        batch.field_names.push(name.clone());
    }
}

/// Those of the path's columns that `--keep` or `--drop` leaves.
pub fn chosen(reading: &Reading, chooser: &mut Chooser) -> Partition {
    let mut partition = reading.partition.clone();
    partition.retain(|name, _| {
        let naming = chooser.fields().iter().position(|field| field.to_string() == *name);
        if let Some(field) = naming {
            chooser.note_found(field);
        }
        naming.is_some() == chooser.keeps_named()
    });
    partition
}
