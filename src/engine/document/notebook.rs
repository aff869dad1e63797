//! A Jupyter notebook's Markdown cells as one text, which knows where the JSON holds each piece.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::engine::diagnostic::{Code, Encoding, Problem, Result, Source, SourceBuilder};

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
    #[serde(borrow, default)]
    outputs: Vec<Output<'a>>,
}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(borrow)]
    data: Option<Data<'a>>,
}

#[derive(Deserialize)]
struct Data<'a> {
    #[serde(borrow, rename = "text/plain")]
    plain: Option<&'a RawValue>,
}

/// No output is likely to hold a fence this long.
const FENCE: &str =
    "~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~\n";

/// With `with_outputs`, what the code printed follows as blocks of code, for quotes to bind.
pub fn markdown_of(file: &Source, with_outputs: bool) -> Result<Source> {
    let name = file.name().unwrap_or_default();
    let refuse = |error: serde_json::Error| {
        Problem::new(Code::BadDocument, format!("`{name}` is not a notebook: {error}"))
            .in_file(name)
            .help("save it again from Jupyter, in format 4")
    };
    let json = file.text().trim_start_matches('\u{feff}');
    let notebook: Notebook = serde_json::from_str(json).map_err(refuse)?;
    let mut text = SourceBuilder::default();
    for cell in notebook.cells.iter().filter(|cell| cell.cell_type == "markdown") {
        if let Some(lines) = cell.source {
            add(&mut text, file, lines, true).map_err(refuse)?;
            text.insert("\n\n");
        }
    }
    let outputs = notebook.cells.iter().flat_map(|cell| &cell.outputs);
    let printed = outputs.filter_map(|output| output.text.or_else(|| output.data.as_ref()?.plain));
    if with_outputs {
        for lines in printed {
            text.insert(FENCE);
            add(&mut text, file, lines, false).map_err(refuse)?;
            text.insert(&format!("\n{FENCE}\n"));
        }
    }
    Ok(text.finish(name))
}

/// Adds one string, or a list of them, as a passage.
fn add(
    text: &mut SourceBuilder,
    file: &Source,
    lines: &RawValue,
    is_editable: bool,
) -> serde_json::Result<()> {
    let is_list = lines.get().starts_with('[');
    let strings: Vec<&RawValue> =
        if is_list { serde_json::from_str(lines.get())? } else { vec![lines] };
    let inside = |string: &RawValue| string.get().as_ptr().addr() - file.text().as_ptr().addr() + 1;
    let Some(first) = strings.first() else { return Ok(()) };
    let lead = &file.text()[..inside(first) - 1];
    let indent = &lead[lead.trim_end().len()..];
    let between_lines = if is_list { format!("\",{indent}\"") } else { String::new() };
    let encoding = if is_editable { Encoding::Json { between_lines } } else { Encoding::Fixed };
    text.begin(file, inside(first), encoding);
    for string in strings {
        let decoded: String = serde_json::from_str(string.get())?;
        let mut at = inside(string);
        text.extend("", at);
        for c in decoded.chars() {
            at += match file.text().as_bytes()[at..] {
                [b'\\', b'u', ..] => c.len_utf16() * "\\u0000".len(),
                [b'\\', ..] => 2,
                _ => c.len_utf8(),
            };
            text.extend(c.encode_utf8(&mut [0; 4]), at);
        }
    }
    Ok(())
}
