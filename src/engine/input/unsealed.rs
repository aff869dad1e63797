//! A file whose way of being read is not sealed yet, and what the user says about it.

use super::bytes::{Stream, decompress, read_failure};
use super::window::Window;
use super::{Encoding, InputFormat, Reading};
use crate::engine::diagnostic::Result;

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

    pub(super) fn text(&self, reading: &Reading) -> Result<Window<'a>> {
        let decoded = reading.encoding.decode(self.decompressed()?);
        Ok(Window::new(self.name, decoded.map_err(|error| read_failure(self.name, &error))?))
    }
}

/// What the user says about a file, which overrules what would be detected.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hints {
    pub input: Option<InputFormat>,
    pub delimiter: Option<char>,
    pub decimal: Option<char>,
    pub encoding: Option<Encoding>,
    /// Lines count from 1.
    pub header_line: Option<u32>,
}

/// The extension in lower case, looking past `.gz` and `.zst`.
pub fn extension(name: &str) -> String {
    let name = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase();
    let plain = (name.strip_suffix(".gz").or(name.strip_suffix(".zst"))).unwrap_or(&name);
    plain.rsplit_once('.').unwrap_or_default().1.to_owned()
}
