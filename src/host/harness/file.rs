//! Reading one file of a log as JSON.

use std::io::{BufRead, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::engine::diagnostic::{Code, Problem, Result, abbreviate};
use crate::engine::input::{Stream, read_failure, strict_json, text_of};
use crate::engine::table::Limits;
use crate::host::Caller;

/// A file that may be part of a log.
#[derive(Debug, Clone)]
pub struct LogFile {
    /// A run would know the file by this name, which has `/` between its steps.
    pub name: String,
    pub path: PathBuf,
}

impl LogFile {
    /// Names the file by its path as the user would type it.
    pub(super) fn at(caller: &Caller, typed: &Path) -> LogFile {
        let steps: PathBuf = typed.components().filter(|step| *step != Component::CurDir).collect();
        LogFile {
            name: steps.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            path: caller.resolve(typed),
        }
    }

    pub(super) fn text(&self) -> Result<Stream<'static>> {
        let text = std::fs::File::open(&self.path).and_then(text_of);
        text.map_err(|error| read_failure(&self.path.display().to_string(), &error))
    }

    pub(super) fn folder(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// The last step of the name, less `.gz` or `.zst`.
    pub(super) fn base_name(&self) -> &str {
        let last = self.name.rsplit('/').next().unwrap_or_default();
        let plain = [".gz", ".zst"].iter().find_map(|end| last.strip_suffix(end));
        plain.unwrap_or(last)
    }

    /// The base name, less its extension.
    pub(super) fn stem(&self) -> &str {
        let name = self.base_name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// Those of the files that lie beside this one and have one of these names.
    pub(super) fn beside<'a>(&self, files: &[&'a LogFile], names: &[&str]) -> Vec<&'a LogFile> {
        let is_wanted =
            |file: &&LogFile| file.folder() == self.folder() && names.contains(&file.base_name());
        files.iter().copied().filter(is_wanted).collect()
    }

    /// The whole file as one document.
    pub(super) fn parse<T: DeserializeOwned>(&self, limits: &Limits) -> Result<T> {
        self.parse_with(parse, limits)
    }

    pub(super) fn parse_with<T>(
        &self,
        parse: fn(&[u8]) -> serde_json::Result<T>,
        limits: &Limits,
    ) -> Result<T> {
        let bytes = self.whole(self.text()?, limits)?;
        parse(&bytes).map_err(|error| self.malformed(&error).on_line(error.line().max(1)))
    }

    /// The records of JSON Lines, or of one array.
    pub(super) fn records<T: DeserializeOwned>(&self, limits: &Limits) -> Result<Vec<T>> {
        let mut reader = BufReader::new(self.text()?);
        let (mut records, mut line) = (Vec::new(), Vec::new());
        for number in 1.. {
            line.clear();
            let mut bounded = (&mut reader).take(limits.row_bytes.saturating_add(1));
            let length = (bounded.read_until(b'\n', &mut line))
                .map_err(|error| read_failure(&self.name, &error))?;
            let place = |problem: Problem| problem.in_file(&self.name).on_line(number);
            match line.trim_ascii_start().first() {
                _ if length == 0 => break,
                Some(b'[') if records.is_empty() => return self.parse(limits),
                _ if length as u64 > limits.row_bytes => {
                    let limit = limits.row_bytes;
                    return Err(place(Limits::exceeded("a row", limit, "bytes", "row_bytes")));
                }
                None => {}
                Some(_) => records.push(parse(&line).map_err(|e| place(self.malformed(&e)))?),
            }
        }
        Ok(records)
    }

    pub(super) fn whole(&self, reader: impl Read, limits: &Limits) -> Result<Vec<u8>> {
        let limit = limits.document_bytes;
        let mut bytes = Vec::new();
        (reader.take(limit.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|error| read_failure(&self.name, &error))?;
        if bytes.len() as u64 > limit {
            return Err(
                Limits::exceeded("the log", limit, "bytes", "document_bytes").in_file(&self.name)
            );
        }
        Ok(bytes)
    }

    pub(super) fn malformed(&self, error: &serde_json::Error) -> Problem {
        let said = error.to_string();
        let cause = said.rsplit_once(" at line ").map_or(&*said, |cut| cut.0);
        if error.is_eof() {
            self.refusal("the log is cut short").help("copy it again, or let the evaluation finish")
        } else {
            self.refusal(format!("the log is malformed: {}", abbreviate(cause, 200))).help(
                "if it is no harness log, `--input json` or `--input jsonl` reads it as it is",
            )
        }
    }

    pub(super) fn refusal(&self, message: impl Into<String>) -> Problem {
        Problem::new(Code::BadRows, message).in_file(&self.name)
    }
}

/// Parses JSON as Python writes it.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(&strict_json(bytes))
}

/// For `deserialize_with`: null is the same as an absent field.
pub(super) fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de> + Default,
{
    <Option<T> as serde::Deserialize>::deserialize(deserializer).map(Option::unwrap_or_default)
}
