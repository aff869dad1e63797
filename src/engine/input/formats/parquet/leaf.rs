//! One stored column, decoded a chunk of rows at a time.

use std::collections::BTreeMap;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::RowGroupReader;

use super::guard::damaged;
use super::scalar::Meaning;
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::value::Value;

/// A column stores an *entry* for each value, null and empty list. Its definition level says how
/// much of its path exists, and its repetition level which list it continues.
pub struct Leaf {
    reader: ColumnReader,
    meaning: Meaning,
    /// The definition level of an entry that has a value.
    defined: i16,
    levels: Levels,
    values: std::vec::IntoIter<Value<'static>>,
    next: usize,
}

/// Each list is empty where the column can have only level 0.
#[derive(Default)]
struct Levels {
    definition: Vec<i16>,
    repetition: Vec<i16>,
    rows: usize,
}

impl Levels {
    fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        convert: impl Fn(&T::T) -> Value<'static>,
    ) -> Result<Vec<Value<'static>>> {
        let mut stored = Vec::new();
        let (definition, repetition) = (&mut self.definition, &mut self.repetition);
        (self.rows, _, _) = reader
            .read_records(rows, Some(definition), Some(repetition), &mut stored)
            .map_err(damaged)?;
        Ok(stored.iter().map(convert).collect())
    }
}

impl Leaf {
    pub fn open(
        group: &dyn RowGroupReader,
        index: usize,
        durations: &BTreeMap<String, u32>,
    ) -> Result<Leaf> {
        let column = group.metadata().schema_descr().column(index);
        Ok(Leaf {
            reader: group.get_column_reader(index).map_err(damaged)?,
            meaning: match durations.get(&column.path().string()) {
                Some(&steps) => Meaning::Duration { steps },
                None => Meaning::of(&column),
            },
            defined: column.max_def_level(),
            levels: Levels::default(),
            values: Vec::new().into_iter(),
            next: 0,
        })
    }

    pub fn load(&mut self, rows: usize) -> Result<()> {
        if self.decode(rows)? != rows {
            return Err(uneven());
        }
        Ok(())
    }

    pub fn expect_end(&mut self) -> Result<()> {
        if self.decode(1)? != 0 {
            return Err(uneven());
        }
        Ok(())
    }

    /// Gives the number of rows that there were.
    fn decode(&mut self, rows: usize) -> Result<usize> {
        use ColumnReader::*;
        let (mut levels, meaning) = (Levels::default(), self.meaning);
        let values = match &mut self.reader {
            BoolColumnReader(from) => levels.read(from, rows, |&truth| Value::Bool(truth)),
            Int32ColumnReader(from) => levels.read(from, rows, |&int| meaning.of_i32(int)),
            Int64ColumnReader(from) => levels.read(from, rows, |&int| meaning.of_i64(int)),
            Int96ColumnReader(from) => levels.read(from, rows, super::scalar::of_int96),
            FloatColumnReader(from) => levels.read(from, rows, |&x| super::scalar::of_f32(x)),
            DoubleColumnReader(from) => levels.read(from, rows, |&x| Value::stored(x)),
            ByteArrayColumnReader(from) => levels.read(from, rows, |b| meaning.of_bytes(b.data())),
            FixedLenByteArrayColumnReader(from) => {
                levels.read(from, rows, |bytes| meaning.of_bytes(bytes.data()))
            }
        }?;
        (self.levels, self.values, self.next) = (levels, values.into_iter(), 0);
        Ok(self.levels.rows)
    }

    /// The next entry's definition level.
    pub fn definition(&self) -> i16 {
        self.levels.definition.get(self.next).copied().unwrap_or(0)
    }

    /// The next entry's repetition level; 0 starts a row.
    pub fn repetition(&self) -> i16 {
        self.levels.repetition.get(self.next).copied().unwrap_or(0)
    }

    /// Moves past the next entry, and gives its value.
    pub fn take(&mut self) -> Result<Value<'static>> {
        let level = self.definition();
        self.next += 1;
        match level.cmp(&self.defined) {
            std::cmp::Ordering::Less => Ok(Value::Null),
            std::cmp::Ordering::Equal => self.values.next().ok_or_else(uneven),
            std::cmp::Ordering::Greater => Err(damaged("a value lies deeper than its column")),
        }
    }
}

fn uneven() -> Problem {
    damaged("a column has more or fewer values than there are rows")
}
