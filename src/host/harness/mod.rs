//! The logs of evaluation harnesses, recognised by content and read as one long table.
//!
//! Each harness has a file that parses its log into plain data. The same data gives the rows and,
//! in `audit`, the recomputed figures.

pub mod bench;
mod file;
pub mod helm;
pub mod inspect;
pub mod lm_eval;
pub mod promptfoo;
mod row;
mod sniff;
mod zipped;

use std::path::Path;

use rayon::prelude::*;

use crate::engine::diagnostic::{Code, Problem, Result, Severity};
use crate::engine::table::Limits;
use crate::host::Caller;
pub use file::LogFile;
use row::Rows;
pub use row::{key_of, spelled_number};
use sniff::LogPart;

/// One run of a harness.
pub struct Log {
    /// The name of its main file.
    pub file: String,
    /// The names of all its files, none of which is a table of rows.
    pub consumed: Vec<String>,
    pub content: Content,
}

pub enum Content {
    Inspect(Box<inspect::Run>),
    LmEval(Box<lm_eval::Run>),
    Promptfoo(promptfoo::Run),
    Helm(helm::Run),
    Bench(bench::Run),
}

impl Log {
    /// The harness's name, as it is sealed.
    pub fn harness(&self) -> &'static str {
        match &self.content {
            Content::Inspect(_) => "inspect",
            Content::LmEval(_) => "lm-eval",
            Content::Promptfoo(_) => "promptfoo",
            Content::Helm(_) => "helm",
            Content::Bench(run) => run.tool.name(),
        }
    }

    /// The name under which the rows are read and sealed.
    pub fn rows_name(&self) -> String {
        format!("{}.rows.jsonl", self.file)
    }

    /// The long table as JSON Lines. A log without scored samples is refused.
    pub fn rows(&self, limits: &Limits) -> Result<Vec<u8>> {
        let mut rows = Rows::new(limits);
        let (written, cure) = match &self.content {
            Content::Inspect(run) => (run.write(&mut rows), inspect::NO_SAMPLES),
            Content::LmEval(run) => (run.write(&mut rows), lm_eval::NO_SAMPLES),
            Content::Promptfoo(run) => (run.write(&mut rows), "run the evaluation again"),
            Content::Helm(run) => (run.write(&mut rows), helm::NO_SAMPLES),
            Content::Bench(run) => (run.write(&mut rows), run.cure()),
        };
        written.map_err(|problem| problem.in_file(&self.file))?;
        let bytes = rows.into_bytes();
        if bytes.is_empty() {
            let message = format!("this {} log holds no scored samples", self.harness());
            return Err(Problem::new(Code::BadRows, message)
                .in_file(&self.file)
                .help(format!("{cure}; `--input json` reads it as plain JSON")));
        }
        Ok(bytes)
    }

    /// What a reader of the rows should know, since the rows alone do not show it.
    pub fn warnings(&self) -> Vec<Problem> {
        let warn = |message| {
            Problem::new(Code::BadRows, message)
                .with_severity(Severity::Warning)
                .in_file(&self.file)
        };
        let messages = match &self.content {
            Content::Inspect(run) => run.warnings(),
            Content::LmEval(run) => run.warnings(),
            Content::Promptfoo(run) => run.warnings(),
            Content::Helm(_) => Vec::new(),
            Content::Bench(run) => {
                let with_help = |(message, help)| warn(message).help(help);
                return run.warnings().into_iter().map(with_help).collect();
            }
        };
        messages.into_iter().map(warn).collect()
    }
}

/// The logs among these files, in the order of their names. Only the start of any other is read.
pub fn recognise(files: &[LogFile], limits: &Limits) -> Result<Vec<Log>> {
    let shapes: Vec<_> = files.par_iter().map(sniff::shape).collect();
    let shaped = |shape: LogPart| -> Vec<&LogFile> {
        let matching = files.iter().zip(&shapes).filter(|pair| *pair.1 == shape);
        matching.map(|pair| pair.0).collect()
    };
    let others = shaped(LogPart::Other);
    let mut logs = Vec::new();
    for file in shaped(LogPart::InspectZip) {
        logs.push(inspect::log(file, zipped::read(file, limits)?, &others)?);
    }
    for file in shaped(LogPart::InspectJson) {
        logs.push(inspect::log(file, file.parse_with(inspect::parse, limits)?, &others)?);
    }
    for file in shaped(LogPart::Promptfoo) {
        logs.push(promptfoo::log(file, limits)?);
    }
    logs.extend(lm_eval::logs(
        &shaped(LogPart::LmEvalResults),
        &shaped(LogPart::LmEvalSamples),
        limits,
    )?);
    logs.extend(helm::logs(
        &shaped(LogPart::HelmStats),
        &shaped(LogPart::HelmInstances),
        &others,
        limits,
    )?);
    logs.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(logs)
}

/// The logs in a folder, or the one that a file is part of.
pub fn logs_at(caller: &Caller, path: &Path, limits: &Limits) -> Result<Vec<Log>> {
    let metadata =
        caller.resolve(path).metadata().map_err(|error| Problem::io("read", path, &error))?;
    if metadata.is_dir() {
        return recognise(&files_under(caller, path, usize::MAX)?, limits);
    }
    let named = LogFile::at(caller, path);
    let family: &[LogPart] = match sniff::shape(&named) {
        LogPart::LmEvalResults | LogPart::LmEvalSamples => {
            &[LogPart::LmEvalResults, LogPart::LmEvalSamples]
        }
        LogPart::HelmStats | LogPart::HelmInstances => {
            &[LogPart::HelmStats, LogPart::HelmInstances, LogPart::Other]
        }
        _ => return recognise(&[named], limits),
    };
    let folder = path.parent().filter(|parent| *parent != Path::new(""));
    let mut siblings = files_under(caller, folder.unwrap_or(Path::new(".")), 1)?;
    siblings.retain(|file| family.contains(&sniff::shape(file)));
    let mut logs = recognise(&siblings, limits)?;
    logs.retain(|log| log.consumed.contains(&named.name));
    Ok(logs)
}

/// The results of benchmarking tools in a folder, or in a file.
pub fn benchmarks_at(caller: &Caller, path: &Path, limits: &Limits) -> Result<Vec<Log>> {
    let files = if caller.resolve(path).is_dir() {
        files_under(caller, path, usize::MAX)?
    } else {
        vec![LogFile::at(caller, path)]
    };
    let results = files.iter().filter(|file| sniff::shape(file) == LogPart::Bench);
    results.map(|file| bench::log(file, limits)).collect()
}

fn files_under(caller: &Caller, folder: &Path, depth: usize) -> Result<Vec<LogFile>> {
    let place = caller.resolve(folder);
    let walk = walkdir::WalkDir::new(&place).max_depth(depth);
    let mut files = Vec::new();
    for entry in walk.sort_by_file_name() {
        let entry = entry.map_err(|error| Problem::io("read", folder, &error.into()))?;
        if entry.path().is_file() {
            let inside = entry.path().strip_prefix(&place).unwrap_or(entry.path());
            files.push(LogFile::at(caller, &folder.join(inside)));
        }
    }
    Ok(files)
}
