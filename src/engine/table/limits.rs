//! The sizes past which recount refuses rather than runs out of memory or time.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::engine::diagnostic::{Code, Problem, Result};
use crate::engine::number::grouped;

/// Raises the limits, in a local project only.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Bytes in one row.
    pub row_bytes: u64,
    /// Bytes in one JSON document.
    pub document_bytes: u64,
    /// Levels of nesting in JSON.
    pub json_depth: usize,
    /// Rows in one table.
    pub table_rows: u32,
    /// Groups in one view.
    pub view_groups: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            row_bytes: 64 << 20,
            document_bytes: 2 << 30,
            json_depth: 256,
            table_rows: 100_000_000,
            view_groups: 10_000,
        }
    }
}

impl Limits {
    #[inline]
    pub fn check_row_bytes(&self, length: usize) -> Result<()> {
        if length as u64 <= self.row_bytes {
            return Ok(());
        }
        Err(Limits::exceeded("a row", self.row_bytes, "bytes", "row_bytes"))
    }

    /// Blank lines compress to almost nothing, so without this a small file could take minutes.
    pub fn check_blank_bytes(&self, length: usize) -> Result<()> {
        self.check_row_bytes(length)
            .map_err(|problem| problem.note("consecutive blank lines count as one row"))
    }

    #[inline]
    pub fn check_table_rows(&self, count: usize) -> Result<()> {
        let limit = u64::from(self.table_rows);
        if count as u64 <= limit {
            return Ok(());
        }
        Err(Limits::exceeded("the table", limit, "rows", "table_rows"))
    }

    pub fn check_document_bytes(&self, length: u64) -> Result<()> {
        let limit = self.document_bytes;
        if length <= limit {
            return Ok(());
        }
        Err(Limits::exceeded("the document", limit, "bytes", "document_bytes"))
    }

    /// The most that a file of this size may grow to when it is inflated or written out as rows.
    /// Real files stay far below it, and one that is made to fill the memory soon passes it.
    pub fn plausible_bytes(&self, size: u64) -> u64 {
        size.saturating_mul(100).max(self.row_bytes).min(self.document_bytes)
    }

    /// Refuses a file that has grown past [`Limits::plausible_bytes`].
    pub fn inflated_past(limit: u64) -> Problem {
        Limits::exceeded("the file, once unpacked,", limit, "bytes", "row_bytes").note(
            "a file may grow to 100 times its size or to `row_bytes`, within `document_bytes`",
        )
    }

    /// Words the refusal of `what` (such as "a row"), which is past the limit that `key` raises.
    pub fn exceeded(what: &str, limit: u64, unit: &str, key: &str) -> Problem {
        let message = format!("{what} is past the limit of {} {unit}", grouped(limit));
        Problem::new(Code::BadRows, message)
            .help(format!("if that is intended, raise `{key}` under `[limits]` in recount.toml"))
    }
}
