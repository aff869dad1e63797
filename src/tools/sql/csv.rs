//! Delimited text, read as the run recorded it, with every cell a VARCHAR.

use super::files::{FileGroup, ScanSql};
use super::script::{Script, cannot_say, quoted};
use super::typed::Type;
use crate::engine::diagnostic::{Result, printable};
use crate::engine::input::Reading;
use crate::engine::value::{QUANTITY_PATTERN, Value};

const PADDING_CAVEAT: &str =
    "recount trims only cells without quotes, which DuckDB cannot tell from the others";

const BLANK_CAVEAT: &str =
    "rows of empty cells count here, and DuckDB may take a line of spaces for one";

pub fn scan(source: &FileGroup, script: &mut Script) -> Result<ScanSql> {
    let reading = source.reading;
    let encoding = match String::from(reading.encoding).as_str() {
        "utf-8" => "utf-8",
        "utf-16le" => "utf-16",
        // DuckDB refuses the bytes in which these two differ.
        "windows-1252" => "latin-1",
        _ => return Err(source.unreadable_encoding()),
    };
    let mut rows = read_csv(source, encoding);
    if reading.whitespace {
        rows = split_at_spaces(&rows, numbered_columns(source).map_or(0, <[String]>::len));
    }
    if is_one_column(source) {
        // Empty lines at the end of the file do not count as rows.
        let count: usize = source.batches.iter().map(|batch| batch.lines.len()).sum();
        rows += &format!("\n  LIMIT {count}");
    } else if reading.empty_rows {
        script.caveat(BLANK_CAVEAT);
    } else {
        rows += "\n  WHERE trimmed(concat(*COLUMNS(* EXCLUDE filename))) <> ''";
    }
    let value = |field| {
        let cell = source.has(field).then(|| cell(source, field, script)).transpose()?;
        Ok(cell.map(|cell| Type::Text.of(cell)))
    };
    Ok(ScanSql {
        values: (0..source.request.fields.len()).map(value).collect::<Result<_>>()?,
        position: "sheet.\" position\"".to_owned(),
        from: format!("FROM (SELECT *, row_number() OVER () AS \" position\" {rows}) AS sheet"),
    })
}

/// Reads the cells or, where spaces part them, whole lines.
fn read_csv(source: &FileGroup, encoding: &str) -> String {
    let reading = source.reading;
    let header_line = reading.header_line.unwrap_or(1);
    let delimiter = quoted(&reading.delimiter.unwrap_or(',').to_string());
    let quotes = "quote = '\"', escape = '\"'";
    let layout = if reading.whitespace {
        let skip = reading.first_line.map_or(header_line, |line| line.saturating_sub(1));
        format!(
            "header = false, skip = {skip}, delim = '\\x1f', quote = '', escape = '', \
             auto_detect = false,\n  columns = {{'line': 'VARCHAR'}}"
        )
    } else if reading.columns.is_empty() {
        let skip = header_line.saturating_sub(1);
        format!("header = true, skip = {skip}, delim = {delimiter}, {quotes}, all_varchar = true")
    } else {
        let skip = reading.first_line.unwrap_or(1).saturating_sub(1);
        let columns: Vec<_> =
            (0..reading.columns.len()).map(|at| format!("'c{at}': 'VARCHAR'")).collect();
        format!(
            "header = false, skip = {skip}, delim = {delimiter}, {quotes}, auto_detect = false,\n  \
             columns = {{{}}}",
            columns.join(", ")
        )
    };
    format!(
        "FROM read_csv({}, encoding = '{encoding}',\n  {layout}, comment = '',\n  \
         null_padding = true, parallel = false)",
        source.arguments()
    )
}

/// Makes columns of the words and the quoted texts in each line.
fn split_at_spaces(lines: &str, width: usize) -> String {
    let cell = |at: usize| {
        format!(
            r#"if(cells[{0}] ^@ '"', replace(cells[{0}][2:-2], '""', '"'), cells[{0}]) AS c{at}"#,
            at + 1
        )
    };
    let cells: Vec<String> = (0..width).map(cell).collect();
    let pattern = r#"'"(?:[^"\\]|\\.|"")*"|[^ \t]+'"#;
    format!(
        "FROM (SELECT filename, {}\n  FROM (SELECT filename, regexp_extract_all(line, {pattern}) AS cells\n  {lines}))",
        cells.join(",\n    ")
    )
}

/// The names of the columns by their positions, unless DuckDB takes them from the header.
fn numbered_columns<'a>(source: &FileGroup<'a>) -> Option<&'a [String]> {
    match &source.reading.columns[..] {
        [] if source.reading.whitespace => Some(header(source)),
        [] => None,
        columns => Some(columns),
    }
}

/// Whether one `read_csv` call can read both groups, given that their readings are the same.
pub fn can_share(a: &FileGroup, b: &FileGroup) -> bool {
    header(a) == header(b) && !is_one_column(a)
}

fn header<'a>(source: &FileGroup<'a>) -> &'a [String] {
    &source.batches[0].field_names
}

/// In a file of one column, a blank line is a missing value and cannot be skipped.
fn is_one_column(source: &FileGroup) -> bool {
    header(source).len() == 1
}

fn cell(source: &FileGroup, field: usize, script: &mut Script) -> Result<String> {
    let name = source.request.fields[field].to_string();
    let namesakes = header(source).iter().filter(|other| other.eq_ignore_ascii_case(&name));
    if namesakes.count() > 1 || printable(&name) != name {
        return Err(cannot_say(format!("DuckDB cannot pick out the column `{name}` by its name")));
    }
    let raw = match numbered_columns(source).and_then(|all| all.iter().position(|it| *it == name)) {
        Some(position) => format!("sheet.c{position}"),
        None => format!("sheet.\"{}\"", name.replace('"', "\"\"")),
    };
    let is_padded = |value: Value| value.to_text().trim() != value.to_text();
    let mut columns = source.batches.iter().map(|batch| &batch.columns[field]);
    let text = if columns.any(|column| (0..column.len()).any(|row| is_padded(column.get(row)))) {
        script.caveat(PADDING_CAVEAT);
        raw
    } else {
        format!("nullif(trimmed({raw}), '')")
    };
    let is_rewritten = source.reading.number_columns.contains(&name);
    let text = if is_rewritten { plain_number(&text, source.reading) } else { text };
    let has_units = source.reading.quantity_columns.contains(&name);
    Ok(if has_units { plain_quantity(&text, source.reading) } else { text })
}

/// The cell with a decimal point alone, if it is a number with a unit.
fn plain_quantity(cell: &str, reading: &Reading) -> String {
    let usual = if reading.decimal == Some(',') {
        format!("translate({cell}, ',.', '.,')")
    } else {
        cell.to_owned()
    };
    format!(
        "[if(regexp_full_match(regexp_extract(v, {0}, 2) || regexp_extract(v, {0}, 6), '[^.,]+'),\n    \
         replace(v, ',', ''), {cell}) FOR v IN [{usual}]][1]",
        quoted(QUANTITY_PATTERN)
    )
}

/// The cell without thousands separators and with a decimal point, if it is a number.
fn plain_number(cell: &str, reading: &Reading) -> String {
    let code = |mark: char| format!("\\x{{{:x}}}", u32::from(mark));
    let decimal = reading.decimal.unwrap_or('.');
    let grouped = |mark| format!("|[1-9]\\d?\\d?({0}\\d\\d\\d?)*{0}\\d\\d\\d", code(mark));
    let wholes: String = reading.thousands.chars().map(grouped).collect();
    let pattern = format!("[-+−]?(\\d*{wholes})({}\\d+)?([eE][-+]?\\d+)?", code(decimal));
    let marks = format!("−{decimal}{}", reading.thousands);
    format!(
        "if(regexp_full_match({cell}, {}), ltrim(translate({cell}, {}, '-.'), '+'), {cell})",
        quoted(&pattern),
        quoted(&marks)
    )
}
