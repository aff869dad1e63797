//! Inspect's `.eval` container: a zip of JSON entries, which is never extracted to disk.

use std::io::{BufReader, Cursor, Read, Seek};

use serde::de::DeserializeOwned;
use zip::ZipArchive;

use super::LogFile;
use super::inspect::{Run, parse};
use crate::engine::diagnostic::{Problem, Result, abbreviate};
use crate::engine::table::Limits;

/// Transcripts repeat themselves, but inflate to far less than this many times their size.
const PLAUSIBLE_RATIO: u64 = 1000;

pub fn read(file: &LogFile, limits: &Limits) -> Result<Run> {
    let unreadable = |error| Problem::io("read", &file.path, &error);
    if !file.name.ends_with(file.base_name()) {
        let bytes = file.whole(file.text()?, limits)?;
        let size = file.path.metadata().map_err(unreadable)?.len();
        return Container::open(file, Cursor::new(bytes), size, limits)?.run();
    }
    let opened = std::fs::File::open(&file.path).map_err(unreadable)?;
    let size = opened.metadata().map_err(unreadable)?.len();
    Container::open(file, BufReader::new(opened), size, limits)?.run()
}

struct Container<'a, R> {
    file: &'a LogFile,
    /// It keeps the last of the entries that share a name, as Inspect does.
    zip: ZipArchive<R>,
    entry_limit: u64,
    total_limit: u64,
    inflated: u64,
}

impl<'a, R: Read + Seek> Container<'a, R> {
    fn open(file: &'a LogFile, reader: R, size: u64, limits: &Limits) -> Result<Self> {
        let plausible = size.saturating_mul(PLAUSIBLE_RATIO).max(limits.row_bytes);
        Ok(Container {
            file,
            zip: ZipArchive::new(reader).map_err(|error| damaged(file, &error))?,
            entry_limit: plausible.min(limits.document_bytes),
            total_limit: plausible.max(limits.row_bytes.saturating_mul(4)),
            inflated: 0,
        })
    }

    fn run(mut self) -> Result<Run> {
        let names: Result<Vec<String>, _> =
            (self.zip.file_names()).map(|name| name.map(String::from)).collect();
        let names = names.map_err(|error| damaged(self.file, &error))?;
        let Some(header) = names.iter().position(|name| name == "header.json") else {
            let message = "the log has no `header.json`, so its run did not finish";
            return Err(self.file.refusal(message).help(super::inspect::UNFINISHED));
        };
        let mut run: Run = self.entry(header, "header.json")?;
        for (index, name) in names.iter().enumerate() {
            if name.starts_with("samples/") && name.ends_with(".json") {
                run.samples.push(self.entry(index, name)?);
            }
        }
        Ok(run)
    }

    fn entry<T: DeserializeOwned>(&mut self, index: usize, name: &str) -> Result<T> {
        let file = self.file;
        let inside = |problem: Problem| {
            (problem.in_file(&file.name)).note(format!("in its entry `{}`", abbreviate(name, 100)))
        };
        let entry = (self.zip.by_index(index)).map_err(|error| inside(damaged(file, &error)))?;
        let size = entry.size();
        self.inflated = self.inflated.saturating_add(size);
        for (what, size, limit) in [
            ("an inflated entry", size, self.entry_limit),
            ("the inflated log", self.inflated, self.total_limit),
        ] {
            if size > limit {
                return Err(inside(Limits::exceeded(what, limit, "bytes", "row_bytes")));
            }
        }
        let mut bytes = Vec::new();
        (entry.take(size.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|error| inside(damaged(file, &error)))?;
        if bytes.len() as u64 != size {
            return Err(inside(damaged(file, &"an entry is not of its recorded size")));
        }
        parse(&bytes).map_err(|error| inside(file.malformed(&error)))
    }
}

fn damaged(file: &LogFile, cause: &dyn std::fmt::Display) -> Problem {
    file.refusal(format!("this is no whole Inspect log: {cause}"))
        .help("copy it again, or let the evaluation finish")
}
