//! Working out how a file is to be read. Content decides; the name only breaks ties.

use super::bytes::{Stream, read_failure, read_more};
use super::encoding::Encoding;
use super::formats::{binary_format, detect_csv, detect_parquet, text_format};
use super::{Format, Hints, InputFormat, Reading, Unsealed};
use crate::engine::diagnostic::{Code, Problem, Result};
use crate::engine::table::Limits;

const SAMPLE: usize = 1 << 20;

pub struct Detected {
    pub reading: Reading,
    pub warnings: Vec<Problem>,
    pub is_empty: bool,
}

pub fn detect(file: &Unsealed, hints: &Hints, limits: &Limits) -> Result<Detected> {
    let mut source = file.decompressed()?;
    let start = sample(file.name, &mut source)?;
    let plain = |format, encoding, is_empty| Detected {
        reading: Reading::new(format, encoding),
        warnings: Vec::new(),
        is_empty,
    };
    let stated_format = hints.input.map(InputFormat::format);
    if stated_format.or_else(|| binary_format(&start)) == Some(Format::Parquet) {
        let (reading, warnings) = detect_parquet(file, limits)?;
        return Ok(Detected { reading, warnings, is_empty: false });
    }
    let stated = Encoding::evident(&start).or(hints.encoding);
    let mut encoding = stated.unwrap_or_else(|| Encoding::likely(&start));
    let mut decoded = Vec::new();
    (encoding.decode(&start[..]))
        .and_then(|text| read_more(text, usize::MAX, &mut decoded))
        .map_err(|error| read_failure(file.name, &error))?;
    let text = String::from_utf8_lossy(&decoded);
    refuse_foreign(&start, &text).map_err(|problem| problem.in_file(file.name))?;
    if text.trim().is_empty() && start.len() < SAMPLE {
        return Ok(plain(Format::Jsonl, encoding, true));
    }
    let format = stated_format.unwrap_or_else(|| text_format(file.name, &text));
    if format != Format::Csv {
        return Ok(plain(format, encoding, false));
    }
    if stated.is_none() && start.is_ascii() {
        encoding = later_encoding(file.name, &mut source)?;
    }
    let (reading, warnings) = detect_csv(file, &text, encoding, hints, limits)?;
    Ok(Detected { reading, warnings, is_empty: false })
}

/// The next bytes. Damage after some have been read is left to the reader, which knows its line.
fn sample(name: &str, source: &mut Stream) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match read_more(source, SAMPLE, &mut bytes) {
        Err(error) if !bytes.contains(&b'\n') => Err(read_failure(name, &error)),
        _ => Ok(bytes),
    }
}

/// A spreadsheet's first accent may come anywhere, so the search goes on while there are lines.
fn later_encoding(name: &str, source: &mut Stream) -> Result<Encoding> {
    loop {
        let bytes = sample(name, source).unwrap_or_default();
        if !bytes.is_ascii() || memchr::memchr2(b'\n', b'\r', &bytes).is_none() {
            return Ok(Encoding::likely(&bytes));
        }
    }
}

/// Files that would otherwise pass for a table of one odd column.
fn refuse_foreign(bytes: &[u8], text: &str) -> Result<()> {
    let opening = text.trim_start().chars().take(48).collect::<String>().to_lowercase();
    let opens_with = |words: &[&str]| words.iter().any(|word| opening.starts_with(word));
    let (what, help) = match bytes {
        _ if opens_with(&["version https://git-lfs"]) => {
            ("a Git LFS pointer, not the data", "fetch the data with `git lfs pull`")
        }
        _ if opens_with(&["/annex/objects/"]) => {
            ("a git-annex pointer, not the data", "fetch the data with `git annex get`")
        }
        _ if opens_with(&["<!doctype", "<html", "<?xml"]) => (
            "HTML, or XML other than a JUnit report",
            "if it was downloaded, fetch the raw file and not the page that shows it",
        ),
        [b'P', b'K', 3, 4, ..] => (
            "a zip archive, or a workbook that is not read as `.xlsx`",
            "unpack the archive, or save the workbook as `.xlsx` and give no `--input`",
        ),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => (
            "an `.xls` workbook, or one that has a password",
            "save it as `.xlsx` without a password, or save the sheet as CSV",
        ),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => ("in UTF-32", "save it as UTF-8"),
        [0xfd, b'7', b'z', ..] | [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] => {
            ("compressed with xz or bzip2", "unpack it, or compress it with gzip or zstd")
        }
        _ if opening.contains('\0') => (
            "not text or Parquet",
            "rows are read from JSON Lines, JSON, CSV, TSV and Parquet; `--attach` names files that hold none",
        ),
        _ => return Ok(()),
    };
    Err(Problem::new(Code::BadRows, format!("the file is {what}")).help(help))
}
