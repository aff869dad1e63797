//! The flags that say how to read files, where detection is not enough.

use super::choices::one_of;
use crate::engine::input::{Delimiter, EmptyRows, Encoding, Hints, InputFormat};
use crate::host::loose::ReadOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct ReadFlags {
    /// Read the row files in this format, and do not look for harness logs.
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<InputFormat>())]
    input: Option<InputFormat>,
    /// The character between cells, `tab`, or `whitespace` for any run of spaces and tabs.
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<Delimiter>,
    /// The decimal mark in cells, `.` or `,`. The other one then separates thousands.
    #[arg(long, value_name = "MARK", value_parser = decimal_mark)]
    decimal: Option<char>,
    /// The encoding of files that have no byte-order mark, such as `windows-1252` or `shift_jis`.
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// The line that holds the names of the columns, from 1; with `--columns`, 0 confirms that there is none.
    #[arg(long, value_name = "N")]
    header_line: Option<u32>,
    /// The names of the columns, for files without a header. With `--header-line` they replace it.
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,
    /// Whether a record whose cells are all empty is a row.
    #[arg(long, value_name = "RULE", value_parser = one_of::<EmptyRows>())]
    empty_rows: Option<EmptyRows>,
    /// The sheet of a workbook to read; repeat it for several.
    #[arg(long, value_name = "NAME")]
    sheet: Vec<String>,
    /// Files that hold rows, whatever their extension.
    #[arg(long, value_name = "GLOB")]
    rows: Vec<String>,
    /// Files that hold no rows, whatever their extension.
    #[arg(long, value_name = "GLOB")]
    attach: Vec<String>,
}

impl ReadFlags {
    pub fn options(&self) -> ReadOptions {
        let ReadFlags { input, delimiter, decimal, encoding, header_line, empty_rows, .. } = *self;
        let columns = self.columns.iter().map(|name| name.trim().to_owned()).collect();
        let sheets = self.sheet.clone();
        ReadOptions {
            hints: Hints {
                input,
                delimiter,
                decimal,
                encoding,
                header_line,
                columns,
                empty_rows,
                sheets,
            },
            rows: self.rows.clone(),
            attach: self.attach.clone(),
            logs_as_written: false,
        }
    }
}

fn delimiter(text: &str) -> Result<Delimiter, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(Delimiter::Char('\t')),
        b"whitespace" => Ok(Delimiter::Whitespace),
        [byte] if !b"\"\r\n".contains(byte) => Ok(Delimiter::Char(char::from(*byte))),
        _ => Err("give one ASCII character other than a quote, `tab` or `whitespace`"),
    }
}

fn decimal_mark(text: &str) -> Result<char, &'static str> {
    match text {
        "." => Ok('.'),
        "," => Ok(','),
        _ => Err("give `.` or `,`"),
    }
}
