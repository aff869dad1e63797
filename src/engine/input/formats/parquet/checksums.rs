//! The checksums that some writers give each page.
//!
//! The decoder can test them only for every file or for none, and a sealed file must be read as it
//! was recorded. So they are tested here, once, before a file is sealed.

use parquet::file::metadata::ColumnChunkMetaData;

/// Whether a page of this column chunk fails its checksum. Other damage is left to the decoder.
pub fn has_damaged_page(file: &[u8], chunk: &ColumnChunkMetaData) -> bool {
    let (start, length) = chunk.byte_range();
    let pages = file.get(start as usize..).and_then(|rest| rest.get(..length as usize));
    pages.is_some_and(fails_checksum)
}

fn fails_checksum(pages: &[u8]) -> bool {
    let mut pages = Thrift(pages);
    while let Some([.., Some(size), checksum]) = pages.leading_integers(0) {
        let Some(page) = pages.take(size as u64) else { break };
        let mut actual = flate2::Crc::new();
        actual.update(page);
        if checksum.is_some_and(|stated| stated as u32 != actual.sum()) {
            return true;
        }
    }
    false
}

/// Bytes in Thrift's compact protocol, of which only the types in a page's header are known.
struct Thrift<'a>(&'a [u8]);

impl<'a> Thrift<'a> {
    /// Passes a struct, and gives those of its fields 1 to 4 that are integers. In a page's header
    /// the last two are the size of the page and its checksum.
    fn leading_integers(&mut self, depth: usize) -> Option<[Option<i64>; 4]> {
        const DEEPEST: usize = 4;
        let (mut integers, mut id) = ([None; 4], 0_i64);
        loop {
            let head = self.take(1)?[0];
            if head == 0 {
                return Some(integers);
            }
            let step = i64::from(head >> 4);
            id = if step == 0 { self.signed()? } else { id.checked_add(step)? };
            match head & 0xf {
                // A boolean has its value in its type.
                1 | 2 => {}
                4..=6 => {
                    let integer = self.signed()?;
                    if (1..=4).contains(&id) {
                        integers[id as usize - 1] = Some(integer);
                    }
                }
                8 => {
                    let length = self.unsigned()?;
                    self.take(length)?;
                }
                12 if depth < DEEPEST => {
                    self.leading_integers(depth + 1)?;
                }
                _ => return None,
            }
        }
    }

    fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).ok()?)
    }

    fn unsigned(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.take(1)?[0];
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn signed(&mut self) -> Option<i64> {
        self.unsigned().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_changed_page_fails() {
        // The checksum is 0xcbf43926, which is the standard check value of CRC-32 for these digits.
        let header =
            b"\x15\x00\x15\x12\x15\x12\x15\xb3\x9b\xde\xc0\x06\x1c\x15\x02\x18\x01x\x11\x00\x00";
        let page = |content: &[u8]| [header, content].concat();
        assert!(!fails_checksum(&page(b"123456789").repeat(2)));
        assert!(fails_checksum(&[page(b"123456789"), page(b"123456780")].concat()));
        assert!(!fails_checksum(b"\x15\x00\x15\x02\x15\x02\x00x"));
    }
}
