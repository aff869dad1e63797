//! JSON and Parquet rows, kept as JSON so that DuckDB guesses no type.

use super::files::{FileGroup, ScanSql};
use super::script::{Script, all_of, cannot_say, quoted};
use super::typed::Type;
use crate::engine::diagnostic::Result;
use crate::engine::input::Format;
use crate::engine::table::Explode;
use crate::engine::value::{FieldPath, Step};

const ELEMENT: &str = "element";
const DOCUMENT: &str = "document.json";
/// DuckDB's own limit on one document, in bytes.
const DEFAULT_OBJECT_SIZE: u64 = 1 << 24;
const PARQUET_CAVEAT: &str =
    "DuckDB may write Parquet's dates, times, bytes and 32-bit floats differently";

/// The SQL for a row or for an exploded element, and for its place in what holds it.
struct JsonEntry {
    json: String,
    /// The entry's key as JSON, if an object holds it.
    key: String,
    /// The entry's index as JSON, if a list holds it.
    index: String,
}

impl JsonEntry {
    /// An entry of `json_each(holder) AS alias`.
    fn of(alias: &str, holder: &str) -> JsonEntry {
        let within = |kind: &str, value: String| {
            format!("if(json_type({holder}) = '{kind}', to_json({value}), NULL)")
        };
        JsonEntry {
            json: format!("{alias}.value"),
            key: within("OBJECT", format!("{alias}.key")),
            index: within("ARRAY", format!("{alias}.rowid")),
        }
    }
}

pub fn scan(source: &FileGroup, script: &mut Script) -> Result<ScanSql> {
    let exploded = &source.request.explode;
    if exploded.iter().any(|field| field.deeper != exploded[0].deeper) {
        return Err(cannot_say("its parallel lists are not equally deep"));
    }
    if let Some(nested) = source.reading.durations.keys().find(|path| path.contains('.')) {
        return Err(cannot_say(format!("the durations in `{nested}` are nested")));
    }
    let mut from = format!("FROM {} AS document", documents(source, script));
    let mut position = String::from("document.ordinality");
    let mut row =
        JsonEntry { json: DOCUMENT.to_owned(), key: "NULL".to_owned(), index: "NULL".to_owned() };
    if let Some(at) = &source.request.at {
        let is_whole = *at == FieldPath::single(".");
        let holder = descend(DOCUMENT, if is_whole { &[] } else { &at.0 });
        from += &format!(",\n  json_each({holder}) AS entry");
        row = JsonEntry::of("entry", &holder);
    } else if source.reading.format == Format::Json {
        let list =
            format!("if(json_type({DOCUMENT}) = 'ARRAY', {DOCUMENT}, json_array({DOCUMENT}))");
        from += &format!(",\n  json_each({list}) AS entry");
        row = JsonEntry { key: row.key, ..JsonEntry::of("entry", DOCUMENT) };
    }
    if row.json != DOCUMENT {
        position += ", entry.rowid";
    }
    let exploded = explode(&source.request.explode, &row, &mut from, &mut position);
    let value = |(number, path): (usize, &FieldPath)| {
        let json = field(path, &row, &exploded);
        let name = path.to_string();
        let value = match (source.reading.partition.get(&name), source.reading.durations.get(&name))
        {
            (Some(None), _) => Type::Null.of("NULL"),
            (Some(Some(text)), _) => Type::Text.of(quoted(text)),
            (_, Some(steps)) => Type::Number.of(format!("(present({json})::DOUBLE / {steps})")),
            _ => Type::Json.of(format!("present({json})")),
        };
        source.has(number).then_some(value)
    };
    let values = source.request.fields.iter().enumerate().map(value).collect();
    Ok(ScanSql { values, position, from })
}

/// Adds a join for each level of each exploded field, and gives each field's element.
fn explode<'a>(
    fields: &'a [Explode],
    row: &JsonEntry,
    from: &mut String,
    position: &mut String,
) -> Vec<(&'a FieldPath, JsonEntry)> {
    let (mut exploded, mut places) = (Vec::new(), Vec::new());
    for (number, field) in fields.iter().enumerate() {
        let mut holder = in_row(row, &field.path.0);
        let mut levels = Vec::new();
        for level in 0..=field.deeper {
            let alias = if number + level == 0 {
                ELEMENT.to_owned()
            } else {
                format!("{ELEMENT}_{number}_{level}")
            };
            *from += &format!(",\n  json_each(present({holder})) AS {alias}");
            let entry = JsonEntry::of(&alias, &holder);
            holder.clone_from(&entry.json);
            levels.push(format!("{alias}.rowid"));
            exploded.extend((level == field.deeper).then_some((&field.path, entry)));
        }
        places.push(levels.join(", "));
    }
    if let [first, others @ ..] = &places[..] {
        if fields[0].deeper > 0 {
            // `_index` runs on through all the inner lists of a row.
            let before =
                format!("row_number() OVER (PARTITION BY {position} ORDER BY {first}) - 1");
            exploded[0].1.index = format!("to_json({before})");
        }
        *position += &format!(", {first}");
        let pairings: Vec<String> =
            others.iter().map(|other| format!("[{other}] = [{first}]")).collect();
        if !pairings.is_empty() {
            *from += &format!("\nWHERE {}", all_of(&pairings));
        }
    }
    exploded
}

/// A table of `json`, `filename` and `ordinality`.
fn documents(source: &FileGroup, script: &mut Script) -> String {
    let arguments = source.arguments();
    let layout = match source.reading.format {
        Format::Parquet => {
            script.caveat(PARQUET_CAVEAT);
            return format!(
                "(SELECT to_json(stored) AS json, filename, row_number() OVER () AS ordinality\n  \
                 FROM read_parquet({arguments}, union_by_name = true) AS stored)"
            );
        }
        Format::Jsonl => "newline_delimited",
        _ => "unstructured",
    };
    let parts = source.files.iter().flat_map(|file| &file.parts);
    let size = match parts.map(|part| part.bytes).max() {
        Some(bytes) if bytes > DEFAULT_OBJECT_SIZE => format!(", maximum_object_size = {bytes}"),
        _ => String::new(),
    };
    format!("read_json_objects({arguments}, format = '{layout}'{size}) WITH ORDINALITY")
}

fn field(path: &FieldPath, row: &JsonEntry, exploded: &[(&FieldPath, JsonEntry)]) -> String {
    let own = in_row(row, &path.0);
    let Some((first, element)) = exploded.first() else {
        return built_in(path, own, &row.key, &row.index);
    };
    let alias = FieldPath::single("_value").0;
    let by_alias = if first.0.starts_with(&alias) { None } else { path.0.strip_prefix(&alias[..]) };
    let mut by_name =
        exploded.iter().filter_map(|(name, it)| Some((it, path.0.strip_prefix(&name.0[..])?)));
    if let Some((element, steps)) = by_name.next().or(by_alias.map(|steps| (element, steps))) {
        return descend(&element.json, steps);
    }
    if *path == FieldPath::single("_outer") {
        return format!("coalesce({own}, to_json({ELEMENT}.rowid))");
    }
    let (key, index) =
        (format!("{}, {}", row.key, element.key), format!("{}, {}", element.key, element.index));
    built_in(path, own, &key, &index)
}

/// A row's own `_key` or `_index` beats the built-in one.
fn built_in(path: &FieldPath, own: String, key: &str, index: &str) -> String {
    match path.to_string().as_str() {
        "_key" => format!("coalesce({own}, {key})"),
        "_index" => format!("coalesce({own}, {index})"),
        _ => own,
    }
}

/// A row that is no object is its own `_value`.
fn in_row(row: &JsonEntry, steps: &[Step]) -> String {
    let (json, own) = (&row.json, descend(&row.json, steps));
    match steps.strip_prefix(&FieldPath::single("_value").0[..]) {
        Some(rest) => format!("if(json_type({json}) = 'OBJECT', {own}, {})", descend(json, rest)),
        None => own,
    }
}

fn descend(json: &str, steps: &[Step]) -> String {
    let step = |step: &Step| match step {
        Step::Key(key) => format!(".\"{}\"", key.replace('\\', "\\\\").replace('"', "\\\"")),
        Step::Index(index) => format!("[{index}]"),
    };
    if steps.is_empty() {
        return json.to_owned();
    }
    let path: String = steps.iter().map(step).collect();
    format!("({json} -> {})", quoted(&format!("${path}")))
}
