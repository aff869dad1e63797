//! What a table asks of the files that hold its rows.

use indexmap::IndexMap;

use super::{Column, Footer, Limits};
use crate::engine::diagnostic::Result;
use crate::engine::value::FieldPath;

/// A set of row files: loose ones, or those of a sealed run.
pub trait RowFiles: Sync {
    /// The source names, with `/`, in the order in which their rows count as read.
    fn names(&self) -> Vec<String>;

    /// Reads these files, in parallel where it can. Batches come in the order of the names and,
    /// within a file, of its rows; every file gives at least one.
    fn read(&self, names: &[String], request: &Request) -> Result<Vec<Batch>>;

    /// The columns that make the unit when no rule names one, as in a harness log.
    fn default_unit(&self) -> Vec<String> {
        Vec::new()
    }
}

/// The fields to keep, and where the rows are.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Distinct paths; one may lead through another. They may start at `_key`, `_value` or
    /// `_index`, and a path at or below `explode` reads from the current element.
    pub fields: Vec<FieldPath>,
    /// An array of rows, or an object whose entries are rows. The name `.` is the whole document.
    pub at: Option<FieldPath>,
    /// Lists or objects that run in parallel; the row is repeated for each position in them.
    pub explode: Vec<Explode>,
    /// Whether to take a census of every field, wanted or not.
    pub survey: bool,
    pub limits: Limits,
}

/// A field whose elements each make a row.
#[derive(Debug, Clone)]
pub struct Explode {
    pub path: FieldPath,
    /// The elements are this many lists further in, one for each `[]` after the name.
    pub deeper: usize,
}

impl Explode {
    pub fn parse(written: &str) -> Explode {
        let name = written.trim_end_matches("[]");
        Explode { path: FieldPath::parse(name), deeper: (written.len() - name.len()) / 2 }
    }
}

impl std::fmt::Display for Explode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.path, "[]".repeat(self.deeper))
    }
}

/// Consecutive rows of one file.
#[derive(Debug, Default)]
pub struct Batch {
    pub file: String,
    /// For each row, the line of the source file on which it starts, from 1.
    pub lines: Vec<u32>,
    /// There is a column for each requested field, and each is as long as `lines`.
    pub columns: Vec<Column>,
    /// For each requested field, whether any row has it, even as null; in CSV, whether the header
    /// does.
    pub seen: Vec<bool>,
    /// Names of the fields met early in the file, to suggest in place of a mistyped one.
    pub field_names: Vec<String>,
    /// Rows that `explode` turned into none, since their list was empty or missing.
    pub unexploded: usize,
    /// The lines of the source that this batch spans, by which later ones are offset.
    pub line_count: u32,
    /// A hint at where the rows are, if the file was one JSON object and so gave a single row.
    pub advice: Option<String>,
    /// What a user of these fields should know of how they were read.
    pub note: Option<String>,
    /// The rows that look like summaries of the others, each with its position in the batch.
    pub footers: Vec<(usize, Footer)>,
    /// Every field by name, if the request was a survey.
    pub census: IndexMap<String, Tally>,
}

impl Batch {
    /// A batch with a column for each requested field, and no rows yet.
    pub fn empty(file: &str, request: &Request) -> Batch {
        Batch {
            file: file.to_owned(),
            columns: vec![Column::default(); request.fields.len()],
            seen: vec![false; request.fields.len()],
            ..Batch::default()
        }
    }
}

/// A summary of the values that one field holds.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// The rows in which it is not missing.
    pub present: usize,
    pub types: Vec<&'static str>,
    /// The field's first few distinct values.
    pub samples: Vec<String>,
}
