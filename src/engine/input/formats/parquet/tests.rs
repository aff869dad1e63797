use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::data_type::{ByteArrayType, Int64Type};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::*;
use crate::engine::table::Explode;

const SCHEMA: &str = "message rows {
    required int64 id;
    optional group cost { optional int64 usd (DECIMAL(12, 2)); }
    optional group tries (LIST) { repeated group list { optional int64 element; } }
    optional group votes (MAP) { repeated group key_value { required int64 key; optional int64 value; } }
}";

/// Illustrative: three rows, as values, definition levels and repetition levels.
fn file() -> Vec<u8> {
    let leaves: [(&[i64], &[i16], &[i16]); 5] = [
        (&[9_007_199_254_740_993, 2, 3], &[], &[]),
        (&[125], &[2, 1, 0], &[]),
        (&[7, 8], &[3, 2, 3, 1, 0], &[0, 1, 1, 0, 0]),
        (&[4, 5], &[0, 2, 2, 1], &[0, 0, 1, 0]),
        (&[40], &[0, 3, 2, 1], &[0, 0, 1, 0]),
    ];
    let schema = Arc::new(parse_message_type(SCHEMA).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Default::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    for (values, definition, repetition) in leaves {
        let levels = |levels: &'static [i16]| Some(levels).filter(|levels| !levels.is_empty());
        let mut column = group.next_column().unwrap().unwrap();
        (column.typed::<Int64Type>())
            .write_batch(values, levels(definition), levels(repetition))
            .unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    writer.into_inner().unwrap()
}

fn plain() -> Reading {
    Reading::new(Format::Parquet, Encoding::default())
}

fn keys(fields: &[&str], explode: Option<&str>) -> Vec<Vec<String>> {
    let request = Request {
        fields: fields.iter().map(|name| FieldPath::parse(name)).collect(),
        explode: Vec::from_iter(explode.map(Explode::parse)),
        ..Request::default()
    };
    let batch = read("a.parquet", file(), &plain(), &request).unwrap();
    let keys =
        |column: &Column| (0..column.len()).map(|row| column.get(row).key().into()).collect();
    batch.columns.iter().map(keys).collect()
}

#[test]
fn nulls_lists_and_maps_are_put_together() {
    let lines = json_lines("a.parquet", file(), &plain(), &Limits::default()).unwrap();
    let expected = [
        r#"{"id":9007199254740993,"cost":{"usd":1.25},"tries":[7,null,8],"votes":null}"#,
        r#"{"id":2,"cost":{"usd":null},"tries":[],"votes":{"4":40,"5":null}}"#,
        r#"{"id":3,"cost":null,"tries":null,"votes":{}}"#,
    ];
    assert_eq!(String::from_utf8(lines).unwrap(), expected.join("\n") + "\n");
}

#[test]
fn plain_columns_read_the_same_beside_a_list() {
    let plain = [["9007199254740993", "2", "3"], ["1.25", "", ""]];
    assert_eq!(keys(&["id", "cost.usd"], None), plain);
    let beside = keys(&["id", "cost.usd", "tries[2]"], None);
    assert_eq!(beside, [plain[0], plain[1], ["8", "", ""]]);
    assert_eq!(keys(&["tries"], Some("tries")), [["7", "", "8"]]);
}

#[test]
fn no_damage_panics_and_every_cut_is_refused() {
    let whole = file();
    for at in 0..whole.len() {
        let cut = read("a.parquet", whole[..at].to_vec(), &plain(), &Request::default());
        assert_eq!(cut.unwrap_err().file.as_deref(), Some("a.parquet"));
        let mut flipped = whole.clone();
        flipped[at] ^= 0x55;
        if let Ok(lines) = json_lines("a.parquet", flipped, &plain(), &Limits::default()) {
            assert_eq!(memchr::memchr_iter(b'\n', &lines).count(), 3, "byte {at}");
        }
    }
}

/// pyarrow's schema for one column `took` of durations in microseconds.
const ARROW_SCHEMA: &str = "/////3gAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAUAAAAEAAUAAgABgAHAAwAAAAQABAAAAAAAAESEAAAABwAAAAEAAAAAAAAAAQAAAB0b29rAAAGAAgABgAGAAAAAAACAAAAAAA=";

fn file_of_durations(arrow_schema: &str) -> Vec<u8> {
    let schema = Arc::new(parse_message_type("message rows { required int64 took; }").unwrap());
    let entry = KeyValue::new("ARROW:schema".to_owned(), arrow_schema.to_owned());
    let properties = WriterProperties::builder()
        .set_compression(Compression::BROTLI(Default::default()))
        .set_key_value_metadata(Some(vec![entry]));
    let mut writer =
        SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties.build())).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<Int64Type>().write_batch(&[1_500_000], None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn durations_are_seconds_unless_the_run_recorded_otherwise() {
    let (file, limits) = (file_of_durations(ARROW_SCHEMA), Limits::default());
    let (reading, _) = detect("model=a%2Fb/took=1/0.parquet", file.clone(), &limits).unwrap();
    assert!(reading.brotli && reading.needs_format_2());
    assert_eq!(reading.partition, [("model".to_owned(), Some("a/b".to_owned()))].into());
    let lines = |reading| json_lines("a.parquet", file.clone(), reading, &limits).unwrap();
    assert_eq!(lines(&reading), b"{\"took\":1.5}\n");
    assert_eq!(lines(&plain()), b"{\"took\":1500000}\n");
}

#[test]
fn a_damaged_arrow_schema_leaves_the_file_readable() {
    let whole = BASE64_STANDARD.decode(ARROW_SCHEMA).unwrap();
    for (at, flip) in (0..whole.len()).flat_map(|at| [(at, 0x01), (at, 0xff)]) {
        let mut damaged = whole.clone();
        damaged[at] ^= flip;
        let file = file_of_durations(&BASE64_STANDARD.encode(damaged));
        assert!(detect("a.parquet", file, &Limits::default()).is_ok(), "byte {at}");
    }
}

#[test]
fn a_summary_is_found_by_a_column_that_is_not_asked_for() {
    let schema = "message rows { required int64 x; required binary model (UTF8); }";
    let schema = Arc::new(parse_message_type(schema).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Default::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<Int64Type>().write_batch(&[3, 9, 12], None, None).unwrap();
    column.close().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    let labels = ["a", "b", "Total"].map(Into::into);
    column.typed::<ByteArrayType>().write_batch(&labels, None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    let request = Request { fields: vec![FieldPath::parse("x")], ..Request::default() };
    let batch = read("a.parquet", writer.into_inner().unwrap(), &plain(), &request).unwrap();
    let [(2, footer)] = &batch.footers[..] else { panic!("{:?}", batch.footers) };
    assert_eq!((footer.column.as_deref(), &*footer.label), (Some("model"), "Total"));
}
