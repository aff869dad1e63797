//! The long table: a row for each sample and score.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value as Json;

use crate::engine::diagnostic::{Problem, Result};
use crate::engine::table::Limits;

#[derive(Serialize)]
pub struct Row<'a> {
    pub task: &'a str,
    pub model: Option<&'a str>,
    pub id: &'a Json,
    /// Epochs count from 1.
    pub epoch: u64,
    pub scorer: &'a str,
    pub variant: Option<&'a str>,
    pub score: Option<f64>,
    /// The score as the harness logged it.
    pub value: &'a Json,
    pub error: Option<&'a str>,
    pub metadata: &'a Json,
}

/// JSON Lines in the making. A small log can plan many samples, so their size is bounded.
pub struct Rows {
    bytes: Vec<u8>,
    limits: Limits,
}

impl Rows {
    pub fn new(limits: &Limits) -> Rows {
        Rows { bytes: Vec::new(), limits: *limits }
    }

    /// Refuses at once a table that is known to be too long.
    pub fn expect(&self, rows: u64) -> Result<()> {
        let limit = u64::from(self.limits.table_rows);
        if rows > limit {
            return Err(Limits::exceeded("the log", limit, "rows", "table_rows"));
        }
        Ok(())
    }

    pub fn push(&mut self, row: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.bytes, row)
            .map_err(|error| Problem::cannot_run(format!("cannot write a row: {error}")))?;
        self.bytes.push(b'\n');
        let limit = self.limits.document_bytes;
        if self.bytes.len() as u64 > limit {
            let what = "the log's table";
            return Err(Limits::exceeded(what, limit, "bytes", "document_bytes"));
        }
        Ok(())
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

/// A number, a boolean, or text that spells a finite number, as some harnesses store them.
pub fn spelled_number(value: &Json) -> Option<f64> {
    match value {
        Json::Bool(truth) => Some(f64::from(*truth)),
        Json::String(text) => text.trim().parse().ok().filter(|x: &f64| x.is_finite()),
        other => other.as_f64(),
    }
}

/// A value's identity as text: a string itself, and anything else as JSON with sorted keys.
pub fn key_of(value: &Json) -> Cow<'_, str> {
    match value {
        Json::String(text) => text.into(),
        other => {
            let mut sorted = other.clone();
            sorted.sort_all_objects();
            sorted.to_string().into()
        }
    }
}
