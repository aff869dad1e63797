//! Files that are written out as plain rows before they are read or sealed.
//!
//! A run holds the original beside those rows, so a reader of the run needs none of these parsers.

mod junit;
mod sheet;
mod workbook;

use std::io::Read;

use super::harness::{self, LogFile};
use super::loose::InputFile;
use crate::engine::diagnostic::{Code, Problem, Result, Severity};
use crate::engine::input::{Hints, InputFormat, Reading, columns_as_lines, extension, text_of};
use crate::engine::table::Limits;

/// The rows of a file, or of one sheet of it.
pub struct Converted {
    pub name: String,
    pub bytes: Vec<u8>,
    pub reading: Reading,
    pub warnings: Vec<Problem>,
}

/// Recognises a workbook by its name, and a JUnit report by its first element.
pub fn recognise(file: &InputFile) -> Option<InputFormat> {
    const HEAD_BYTES: u64 = 16 << 10;
    if matches!(extension(&file.name).as_str(), "xlsx" | "xlsm") {
        return Some(InputFormat::Xlsx);
    }
    let mut head = Vec::new();
    // Whoever reads the file next reports why it cannot be read.
    let text = std::fs::File::open(file.path()).and_then(text_of).ok()?;
    let _ = text.take(HEAD_BYTES).read_to_end(&mut head);
    if head.starts_with(b"PK\x03\x04") && workbook::is_workbook(file) {
        return Some(InputFormat::Xlsx);
    }
    junit::is_report(&String::from_utf8_lossy(&head)).then_some(InputFormat::Junit)
}

/// Gives nothing for a format whose files are read as they are.
pub fn convert(
    file: &InputFile,
    format: InputFormat,
    hints: &Hints,
    limits: &Limits,
) -> Result<Vec<Converted>> {
    let most = limits.plausible_bytes(file.size());
    let text = || file.unsealed().whole_text(hints.encoding, most);
    let (bytes, warnings) = match format {
        InputFormat::Xlsx => return workbook::convert(file, hints, limits),
        InputFormat::Junit => junit::as_lines(&file.name, &text()?, most)?,
        InputFormat::Columns => {
            let limits = Limits { document_bytes: most, ..*limits };
            let (bytes, warning) = columns_as_lines(&file.name, &text()?, &hints.columns, &limits)?;
            (bytes, Vec::from_iter(warning))
        }
        InputFormat::Bench => {
            let file = LogFile { name: file.name.clone(), path: file.path().to_owned() };
            let log = harness::bench::log(&file, limits)?;
            (log.rows(limits)?, log.warnings())
        }
        _ => return Ok(Vec::new()),
    };
    if bytes.is_empty() {
        let problem = Problem::new(Code::BadRows, "the file holds no rows").in_file(&file.name);
        return Err(problem.help("check that the program that wrote it ran to its end"));
    }
    let name = format!("{}.rows.jsonl", file.name);
    Ok(vec![Converted { name, bytes, reading: Reading::json_lines(), warnings }])
}

fn warning(file: &str, message: String, help: &str) -> Problem {
    Problem::new(Code::BadRows, message).with_severity(Severity::Warning).in_file(file).help(help)
}
