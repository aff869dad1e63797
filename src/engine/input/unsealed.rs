//! A file whose way of being read is not sealed yet, and what the user says about it.

use std::io::Read;

use schemars::JsonSchema;
use serde::Deserialize;

use super::bytes::{Stream, decompress, read_failure};
use super::window::Window;
use super::{Encoding, InputFormat, Reading};
use crate::engine::diagnostic::Result;
use crate::engine::table::Limits;

/// A file that can be read from its start as often as need be.
pub struct Unsealed<'a> {
    pub name: &'a str,
    /// Opens its bytes as they are stored, which may be compressed.
    pub open: Box<dyn Fn() -> Result<Stream<'a>> + 'a>,
}

impl<'a> Unsealed<'a> {
    pub fn decompressed(&self) -> Result<Stream<'a>> {
        decompress((self.open)()?).map_err(|error| read_failure(self.name, &error))
    }

    /// The whole file as text, of which there may be no more than `most` bytes.
    pub fn whole_text(&self, encoding: Option<Encoding>, most: u64) -> Result<String> {
        let failed = |error| read_failure(self.name, &error);
        let mut bytes = Vec::new();
        self.decompressed()?
            .take(most.saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(failed)?;
        if bytes.len() as u64 > most {
            return Err(Limits::inflated_past(most).in_file(self.name));
        }
        let encoding = Encoding::evident(&bytes).or(encoding);
        let encoding = encoding.unwrap_or_else(|| Encoding::likely(&bytes));
        let mut text = Window::new(self.name, encoding.decode(&bytes[..]).map_err(failed)?);
        while !text.is_complete() {
            text.refill()?;
        }
        Ok(text.rest().to_owned())
    }

    pub(super) fn text(&self, reading: &Reading) -> Result<Window<'a>> {
        let decoded = reading.encoding.decode(self.decompressed()?);
        Ok(Window::new(self.name, decoded.map_err(|error| read_failure(self.name, &error))?))
    }
}

/// What the user says about a file, which overrules what would be detected.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hints {
    pub input: Option<InputFormat>,
    pub delimiter: Option<Delimiter>,
    pub decimal: Option<char>,
    pub encoding: Option<Encoding>,
    /// Lines count from 1, and 0 says that there is no header.
    pub header_line: Option<u32>,
    /// The names of the columns. Unless there is a `header_line`, the file has no header.
    pub columns: Vec<String>,
    pub empty_rows: Option<EmptyRows>,
    /// The sheets of a workbook to read.
    pub sheets: Vec<String>,
}

/// What stands between the cells of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delimiter {
    /// An ASCII character.
    Char(char),
    /// Any run of spaces and tabs.
    Whitespace,
}

/// What a record such as `,,` is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EmptyRows {
    /// A row whose values are all missing.
    Keep,
    /// A gap in the layout.
    Skip,
}

/// The extension in lower case, looking past `.gz` and `.zst`.
pub fn extension(name: &str) -> String {
    let name = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
    let plain = (name.strip_suffix(".gz").or(name.strip_suffix(".zst"))).unwrap_or(&name);
    plain.rsplit_once('.').unwrap_or_default().1.to_owned()
}
