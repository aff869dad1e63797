//! Delimited text, as spreadsheets, R and pandas save it.
//!
//! Records are split here and not by the `csv` crate, which drops the blank lines that are a
//! one-column file's missing values, and lets an unclosed quote swallow the rows after it.

mod decimal;
mod empty;
mod footer;
mod header;
mod headless;
mod layout;
mod marks;
mod preamble;
mod profile;
mod read;
mod records;
mod sample;
mod table;

pub use marks::{CellNumber, with_decimal_point};
pub use profile::detect;
pub use read::{quoted, read, rewrite};
