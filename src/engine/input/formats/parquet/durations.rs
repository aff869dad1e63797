//! Parquet has no type for durations. Arrow stores them as plain integers, and gives their unit
//! in a schema of its own among the file's metadata.
//!
//! That schema is a FlatBuffer, laid out by Arrow's `Message.fbs` and `Schema.fbs`. Only a few of
//! its slots are needed, which is why no crate reads it here.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::file::metadata::FileMetaData;

const MESSAGE_HEADER: usize = 2;
const SCHEMA_FIELDS: usize = 1;
const FIELD_TYPE_TAG: usize = 2;
const FIELD_TYPE: usize = 3;
const FIELD_CHILDREN: usize = 5;
const DURATION_UNIT: usize = 0;
const DURATION_TAG: u8 = 18;
/// Many fields may point at the same children, so the walk is bounded.
const MOST_FIELDS: usize = 1_000_000;

/// The stored columns that hold durations, each with the number of its steps in a second.
pub fn in_file(metadata: &FileMetaData) -> BTreeMap<String, u32> {
    let mut entries = metadata.key_value_metadata().into_iter().flatten();
    let encoded =
        entries.find(|entry| entry.key == "ARROW:schema").and_then(|it| it.value.as_ref());
    let message = encoded.and_then(|text| BASE64_STANDARD.decode(text).ok()).unwrap_or_default();
    let columns = metadata.schema_descr().columns();
    match steps_of_leaves(&message) {
        Some(leaves) if leaves.len() == columns.len() => (columns.iter().zip(leaves))
            .filter_map(|(column, steps)| Some((column.path().string(), steps?)))
            .collect(),
        _ => BTreeMap::new(),
    }
}

/// Gives an entry for each field without children, in the order in which Parquet stores them.
fn steps_of_leaves(message: &[u8]) -> Option<Vec<Option<u32>>> {
    // The message's length comes first, and since Arrow 0.15 a marker comes before that.
    let bytes = message.strip_prefix(&[0xff; 4]).unwrap_or(message).get(4..)?;
    let schema = Place { bytes, at: 0 }.follow()?.slot(MESSAGE_HEADER)?.follow()?;
    let (mut pending, mut leaves) = (schema.tables_in(SCHEMA_FIELDS), Vec::new());
    pending.reverse();
    while let Some(field) = pending.pop() {
        let children = field.tables_in(FIELD_CHILDREN);
        if children.is_empty() {
            leaves.push(steps_in_second(field));
        }
        pending.extend(children.into_iter().rev());
        if pending.len().max(leaves.len()) > MOST_FIELDS {
            return None;
        }
    }
    Some(leaves)
}

fn steps_in_second(field: Place) -> Option<u32> {
    if field.slot(FIELD_TYPE_TAG)?.read()? != [DURATION_TAG] {
        return None;
    }
    let unit = field.slot(FIELD_TYPE)?.follow()?.slot(DURATION_UNIT).and_then(Place::read);
    // The units are seconds, then each a thousandth of the last. The default is milliseconds.
    1000_u32.checked_pow(unit.map_or(1, u16::from_le_bytes).into())
}

#[derive(Clone, Copy)]
struct Place<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Place<'a> {
    fn read<const N: usize>(self) -> Option<[u8; N]> {
        self.bytes.get(self.at..)?.first_chunk().copied()
    }

    fn moved(self, distance: i64) -> Option<Place<'a>> {
        Some(Place { at: usize::try_from(self.at as i64 + distance).ok()?, ..self })
    }

    /// Goes where the offset that is stored here points, which is always further on.
    fn follow(self) -> Option<Place<'a>> {
        self.moved(std::num::NonZero::new(u32::from_le_bytes(self.read()?))?.get().into())
    }

    /// Finds a slot of the table that starts here, unless it was left at its default.
    fn slot(self, number: usize) -> Option<Place<'a>> {
        let layout = self.moved(-i64::from(i32::from_le_bytes(self.read()?)))?;
        let entry = 4 + 2 * number as i64;
        if entry >= u16::from_le_bytes(layout.read()?).into() {
            return None;
        }
        match u16::from_le_bytes(layout.moved(entry)?.read()?) {
            0 => None,
            offset => self.moved(offset.into()),
        }
    }

    /// The tables of the list in a slot.
    fn tables_in(self, number: usize) -> Vec<Place<'a>> {
        let Some(list) = self.slot(number).and_then(Place::follow) else {
            return Vec::new();
        };
        let length = list.read().map_or(0, u32::from_le_bytes);
        (1..=i64::from(length)).map_while(|entry| list.moved(4 * entry)?.follow()).collect()
    }
}
