//! `run.json` and `withdrawn.json`. Both are promised: a field may be added, never changed.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::damage;
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::input::{self, Reading};
use crate::engine::methodology::Methodology;
use crate::engine::table::RunFacts;

/// The newest format. A file carries the oldest format whose readers read it rightly.
const NEWEST_FORMAT: u64 = 2;

/// What a run says about itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub title: Option<String>,
    pub kind: Option<String>,
    /// The time is in UTC, and is written as `2026-07-28T09:30:00Z`.
    pub date: String,
    /// Whether the date was given with `--date`, and so is not when the run was sealed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub backdated: bool,
    /// The version of the sealed methodology.
    pub methodology: Option<String>,
    pub supersedes: Option<Supersedes>,
    /// The further runs that it supersedes, as when it settles two corrections of one run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_supersedes: Vec<Supersedes>,
    pub illustrative: bool,
    pub meta: BTreeMap<String, String>,
    pub sources: Vec<SourceFile>,
    /// What was doubtful in how the files were read. It moves no figure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<ReadingWarning>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadingWarning {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Supersedes {
    pub run: String,
    pub hash: String,
    pub reason: String,
}

/// A file that was given to `publish`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    /// This is the hash of the file as it was given, after inflating if it holds rows.
    pub sha256: String,
    /// An attachment has neither this nor `read`.
    pub rows: Option<usize>,
    pub read: Option<Reading>,
    /// Where in the document the rows were counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Only joins read it, so other runs may well hold the same file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lookup: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rewritten: Option<Rewrite>,
    /// The attachment, such as a workbook, from which these rows were written out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_from: Option<String>,
    pub parts: Vec<StoredPart>,
}

/// The fields that were chosen when the stored rows are not the source's own bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rewrite {
    Keep(Vec<String>),
    Drop(Vec<String>),
}

/// A payload file. A source's parts, inflated if its rows are text, concatenate to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredPart {
    /// The path starts at the bag's folder. Only the source's `name` means anything to the rules.
    pub path: String,
    /// The size before compression.
    pub bytes: u64,
}

/// The public notice that stands in place of a run's payload.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Withdrawal {
    /// The run hash, so that a notice cannot be moved to another run.
    pub hash: String,
    pub date: String,
    pub reason: String,
}

impl Record {
    /// The date without its time.
    pub fn day(&self) -> &str {
        day_of(&self.date)
    }

    /// The text of `run.json`, for a run that is sealed with these rules.
    pub fn to_json(&self, methodology: Option<&Methodology>) -> Result<Vec<u8>> {
        to_json(self, if self.needs_format_2(methodology) { 2 } else { 1 })
    }

    /// Whether a reader of format 1 would misread the run, or take it for a damaged one.
    fn needs_format_2(&self, methodology: Option<&Methodology>) -> bool {
        let mut readings = self.sources.iter().filter_map(|source| source.read.as_ref());
        readings.any(Reading::needs_format_2)
            || !self.also_supersedes.is_empty()
            || methodology.is_some_and(Methodology::needs_format_2)
    }

    /// What it says of its rows, taken apart from any project.
    pub fn facts(&self) -> RunFacts {
        RunFacts {
            name: self.name.clone(),
            illustrative: self.illustrative,
            date: Some(self.day().to_owned()),
            kind: self.kind.clone(),
            meta: self.meta.clone().into_iter().collect(),
            methodology: self.methodology.clone(),
            ..RunFacts::default()
        }
    }

    /// Whether the two say the same, apart from their dates, warnings and stored parts' paths.
    /// Earlier releases stored a file under its own name even where that was not portable.
    pub fn is_repeat_of(&self, other: &Record) -> bool {
        let essence = |record: &Record| {
            let mut record = Record { date: String::new(), warnings: Vec::new(), ..record.clone() };
            for part in record.sources.iter_mut().flat_map(|source| &mut source.parts) {
                part.path.clear();
            }
            record
        };
        essence(self) == essence(other)
    }

    /// A link to each run that it supersedes.
    pub fn links(&self) -> impl Iterator<Item = &Supersedes> {
        self.supersedes.iter().chain(&self.also_supersedes)
    }

    pub fn row_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.sources.iter().filter(|source| source.read.is_some())
    }

    /// Gives the columns that make the unit when no rule names one.
    pub fn default_unit(&self) -> Vec<String> {
        input::default_unit(self.sources.iter().filter_map(|source| source.read.as_ref()))
    }

    pub fn rows(&self) -> usize {
        let counts = self.sources.iter().filter_map(|source| source.rows);
        counts.fold(0, usize::saturating_add)
    }
}

impl SourceFile {
    /// The size before compression.
    pub fn bytes(&self) -> u64 {
        let sizes = self.parts.iter().map(|part| part.bytes);
        sizes.fold(0, u64::saturating_add)
    }
}

impl Withdrawal {
    pub fn day(&self) -> &str {
        day_of(&self.date)
    }

    pub fn to_json(&self) -> Result<Vec<u8>> {
        to_json(self, 1)
    }
}

pub(super) fn day_of(date: &str) -> &str {
    date.split('T').next().unwrap_or(date)
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    format: u64,
    #[serde(flatten)]
    body: &'a T,
}

fn to_json(body: &impl Serialize, format: u64) -> Result<Vec<u8>> {
    let mut json = serde_json::to_vec_pretty(&Versioned { format, body })
        .map_err(|error| Problem::cannot_run(format!("cannot write JSON: {error}")))?;
    json.push(b'\n');
    Ok(json)
}

/// A newer format is `cannot-run`, since the file may be perfectly sound.
pub(super) fn from_json<T: DeserializeOwned>(file: &str, json: &[u8]) -> Result<T> {
    #[derive(Deserialize)]
    struct Head {
        format: Option<u64>,
    }
    let invalid = |error| damage::malformed(file, format!("cannot be read: {error}"));
    let head: Head = serde_json::from_slice(json).map_err(invalid)?;
    match head.format.unwrap_or(1) {
        1..=NEWEST_FORMAT => serde_json::from_slice(json).map_err(invalid),
        0 => Err(damage::malformed(file, "has format 0, which never existed")),
        newer => Err(Problem::cannot_run(format!(
            "`{file}` has format {newer}, and this recount reads up to format {NEWEST_FORMAT}"
        ))
        .in_file(file)
        .help("install a newer recount")),
    }
}
