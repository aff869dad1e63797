//! Cutting a source into parts and compressing them.

use std::io::{self, BufRead, BufReader, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::engine::archive::layout::PAYLOAD;
use crate::engine::archive::portable;

/// Keeps a part under git hosts' limits, and lets a large file be read in parallel.
pub const PART_BYTES: usize = 32 << 20;

/// How a source is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Verbatim,
    Gzip,
    /// Gzip, cut at line ends if it is large.
    GzipLines,
}

impl Storage {
    /// The path in the bag of the whole source, or of one of several parts.
    pub fn path(self, name: &str, part: Option<usize>) -> String {
        let name = portable(name);
        match (self, part) {
            (Storage::Verbatim, _) => format!("{PAYLOAD}/{name}"),
            (_, None) => format!("{PAYLOAD}/{name}.gz"),
            (_, Some(part)) => format!("{PAYLOAD}/{name}.{part:05}.gz"),
        }
    }
}

/// One gzip member with no name and no time in it, so that the same bytes always give the same.
pub fn gzip<W: Write>(into: W, is_throwaway: bool) -> GzEncoder<W> {
    GzEncoder::new(into, if is_throwaway { Compression::none() } else { Compression::default() })
}

/// Cuts a stream after the last line end that fits in `size`; a longer line is a piece by itself.
pub struct Pieces<R> {
    reader: BufReader<R>,
    size: usize,
    longest_line: u64,
    carried: Vec<u8>,
}

impl<R: Read> Pieces<R> {
    /// A line past `longest_line` is cut anywhere: the parser will refuse it in any case.
    pub fn new(reader: R, size: usize, longest_line: u64) -> Self {
        Pieces { reader: BufReader::new(reader), size, longest_line, carried: Vec::new() }
    }

    pub fn is_finished(&mut self) -> io::Result<bool> {
        Ok(self.carried.is_empty() && self.reader.fill_buf()?.is_empty())
    }

    pub fn next_piece(&mut self) -> io::Result<Vec<u8>> {
        let mut piece = std::mem::take(&mut self.carried);
        let room = self.size.saturating_sub(piece.len());
        self.reader.by_ref().take(room as u64).read_to_end(&mut piece)?;
        if self.reader.fill_buf()?.is_empty() {
            return Ok(piece);
        }
        match memchr::memrchr(b'\n', &piece) {
            Some(end) => self.carried = piece.split_off(end + 1),
            None => {
                self.reader.by_ref().take(self.longest_line).read_until(b'\n', &mut piece)?;
            }
        }
        Ok(piece)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> Vec<String> {
        let mut pieces = Pieces::new(text.as_bytes(), 6, 100);
        let mut all = Vec::new();
        while !pieces.is_finished().unwrap() {
            all.push(String::from_utf8(pieces.next_piece().unwrap()).unwrap());
        }
        all
    }

    #[test]
    fn pieces_end_at_line_ends_and_rejoin() {
        assert_eq!(cut("ab\ncde"), ["ab\ncde"]);
        assert_eq!(cut("ab\ncd\nef\n"), ["ab\ncd\n", "ef\n"]);
        assert_eq!(cut("ab\ncdefghijk\nl"), ["ab\n", "cdefghijk\n", "l"]);
    }
}
