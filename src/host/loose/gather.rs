//! The files given to a command, sorted into row files and attachments.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use rayon::prelude::*;

use super::file::{InputFile, cannot_write};
use super::naming::{Found, Purpose, find};
use crate::engine::diagnostic::{Code, Problem, Result, Severity, did_you_mean};
use crate::engine::input::{self, Hints, ROW_EXTENSIONS, Reading, detect, extension};
use crate::engine::table::{Batch, Limits, Request, RowFiles};
use crate::host::{Caller, harness};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ReadOptions {
    pub hints: Hints,
    /// Files that match these globs hold rows, whatever their extension.
    pub rows: Vec<String>,
    /// Files that match these globs hold no rows, whatever their extension.
    pub attach: Vec<String>,
    /// If this is set, a harness's log is read as the plain document that it is.
    pub logs_as_written: bool,
}

#[derive(Debug)]
pub struct Inputs {
    pub files: Vec<InputFile>,
    pub warnings: Vec<Problem>,
    caller: Caller,
}

impl Inputs {
    pub fn gather(
        caller: &Caller,
        paths: &[PathBuf],
        options: &ReadOptions,
        limits: &Limits,
        purpose: Purpose,
    ) -> Result<Inputs> {
        let (found, skipped) = find(caller, paths, purpose)?;
        let roles = roles(&found, options, purpose)?;
        let open = |(found, role): (&Found, &Role)| {
            let mut file = InputFile::at(found.name.clone(), &found.place)?;
            file.is_named = *role == Role::NamedAttachment;
            Ok(file)
        };
        let mut inputs = Inputs {
            files: found.iter().zip(&roles).map(open).collect::<Result<_>>()?,
            warnings: skipped.iter().filter_map(|path| hidden_rows(path)).collect(),
            caller: caller.clone(),
        };
        let mut undetected: Vec<bool> = roles.iter().map(|role| *role == Role::Rows).collect();
        if options.hints.input.is_none() && !options.logs_as_written {
            inputs.convert_logs(&mut undetected, limits)?;
        }
        let empty_files = inputs.detect_readings(&undetected, options, limits)?;
        let row_files = inputs.row_files().count();
        match empty_files.first() {
            Some(empty) if empty_files.len() == row_files => return Err(empty.clone()),
            None if row_files == 0 => return Err(no_row_files()),
            _ => {}
        }
        let warning = |problem: Problem| problem.with_severity(Severity::Warning);
        inputs.warnings.extend(empty_files.into_iter().map(warning));
        if purpose == Purpose::Publish {
            let unusable: Vec<_> = inputs.row_files().flat_map(unusable_columns).collect();
            inputs.warnings.extend(unusable.into_iter().map(warning));
        }
        Ok(inputs)
    }

    pub(super) fn row_files(&self) -> impl Iterator<Item = (&InputFile, &Reading)> {
        (self.files.iter()).filter_map(|file| Some((file, file.reading.as_ref()?)))
    }

    /// Adds the rows of each harness log as a file; the log itself becomes an attachment.
    fn convert_logs(&mut self, undetected: &mut [bool], limits: &Limits) -> Result<()> {
        let candidates = self.files.iter().zip(&*undetected).filter(|(_, is)| **is);
        let candidates: Vec<_> = candidates
            .map(|(file, _)| harness::LogFile {
                name: file.name.clone(),
                path: file.path().to_owned(),
            })
            .collect();
        for log in harness::recognise(&candidates, limits)? {
            for (file, undetected) in self.files.iter().zip(&mut *undetected) {
                *undetected &= !log.consumed.contains(&file.name);
            }
            let name = log.rows_name();
            if self.files.iter().any(|file| file.name == name) {
                let message = format!("`{name}` is also the name for the rows of a log");
                return Err(Problem::cannot_run(message).help("rename the file, or leave it out"));
            }
            let rows = log.rows(limits)?;
            let write = |output: &mut dyn Write| output.write_all(&rows).map_err(cannot_write);
            let (mut file, ()) = InputFile::written(name, write)?;
            self.warnings.extend(log.warnings());
            file.reading =
                Some(Reading { harness: Some(log.harness().to_owned()), ..Reading::json_lines() });
            self.files.push(file);
        }
        Ok(())
    }

    /// Gives a problem for each file that turns out to be empty.
    fn detect_readings(
        &mut self,
        undetected: &[bool],
        options: &ReadOptions,
        limits: &Limits,
    ) -> Result<Vec<Problem>> {
        let outcomes: Vec<_> = (self.files.par_iter().zip(undetected))
            .map(|(file, is)| is.then(|| detect(&file.unsealed(), &options.hints, limits)))
            .collect();
        let mut empty_files = Vec::new();
        for (file, outcome) in self.files.iter_mut().zip(outcomes) {
            let Some(detected) = outcome.transpose()? else {
                continue;
            };
            file.reading = Some(detected.reading);
            self.warnings.extend(detected.warnings);
            empty_files.extend(detected.is_empty.then(|| {
                Problem::new(Code::BadRows, "the file is empty")
                    .in_file(&file.name)
                    .help("check that the program that wrote it ran to its end")
            }));
        }
        Ok(empty_files)
    }
}

impl RowFiles for Inputs {
    fn names(&self) -> Vec<String> {
        self.row_files().map(|(file, _)| file.name.clone()).collect()
    }

    fn read(&self, names: &[String], request: &Request) -> Result<Vec<Batch>> {
        let by_name: HashMap<_, _> = self.row_files().map(|found| (&found.0.name, found)).collect();
        let files: Vec<_> = names.iter().filter_map(|name| by_name.get(name)).collect();
        let progress =
            self.caller.progress("reading", files.iter().map(|(file, _)| file.size()).sum());
        // Every file is read, so that which problem is reported does not depend on the threads.
        let outcomes: Vec<_> = files
            .par_iter()
            .map(|(file, reading)| file.read(reading, request, &progress))
            .collect();
        let batches: Vec<_> = outcomes.into_iter().collect::<Result<_>>()?;
        Ok(batches.into_iter().flatten().collect())
    }

    fn default_unit(&self) -> Vec<String> {
        input::default_unit(self.row_files().map(|(_, reading)| reading))
    }
}

#[derive(PartialEq)]
enum Role {
    Rows,
    Attachment,
    NamedAttachment,
}

/// `--attach` beats `--rows`, which beats the extension.
fn roles(found: &[Found], options: &ReadOptions, purpose: Purpose) -> Result<Vec<Role>> {
    let rows = matchers("--rows", &options.rows, found)?;
    let attached = matchers("--attach", &options.attach, found)?;
    let role = |file: &Found| {
        let is_among = |globs: &[GlobMatcher]| globs.iter().any(|glob| matches(glob, file));
        let holds_rows = is_among(&rows)
            || ROW_EXTENSIONS.contains(&extension(&file.name).as_str())
            || (file.is_given && (purpose == Purpose::Calc || file.typed == *"-"));
        match (is_among(&attached), holds_rows, file.is_given) {
            (false, true, _) => Role::Rows,
            (false, false, false) => Role::Attachment,
            _ => Role::NamedAttachment,
        }
    };
    Ok(found.iter().map(role).collect())
}

fn matchers(flag: &str, patterns: &[String], found: &[Found]) -> Result<Vec<GlobMatcher>> {
    let matcher = |pattern: &String| {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let glob = glob.map_err(|error| {
            Problem::cannot_run(format!("`{flag} {pattern}` is not a glob: {}", error.kind()))
                .help("write a pattern such as `*.log` or `raw/**`")
        })?;
        let matcher = glob.compile_matcher();
        if found.iter().any(|file| matches(&matcher, file)) {
            return Ok(matcher);
        }
        let names = found.iter().map(|file| &file.name);
        Err(Problem::cannot_run(format!("`{flag} {pattern}` matches no file"))
            .help(did_you_mean(pattern, "files", names)))
    };
    patterns.iter().map(matcher).collect()
}

/// A pattern may give the file's name in the run, its path as typed, or its last part alone.
fn matches(glob: &GlobMatcher, file: &Found) -> bool {
    glob.is_match(&file.name)
        || glob.is_match(&file.typed)
        || (file.typed.file_name()).is_some_and(|last| glob.is_match(last))
}

/// A warning if a skipped file is named like a row file, and is not a program's note on another file.
fn hidden_rows(path: &Path) -> Option<Problem> {
    let name = path.file_name()?.to_str()?;
    let is_note = name.starts_with("._") || name.starts_with("~$");
    (!is_note && ROW_EXTENSIONS.contains(&extension(name).as_str())).then(|| {
        let message = format!("`{}` is hidden, so it is not read", path.display());
        Problem::new(Code::BadRows, message)
            .with_severity(Severity::Warning)
            .help("if its rows should count, rename it or give it by its own path")
    })
}

fn no_row_files() -> Problem {
    Problem::cannot_run("none of the files holds rows").help(format!(
        "row files end in .{}; name any others with `--rows GLOB`",
        ROW_EXTENSIONS.join(", .")
    ))
}

fn unusable_columns((file, reading): (&InputFile, &Reading)) -> Vec<Problem> {
    let problem = |column| {
        let message = format!(
            "column `{column}` has ambiguous numbers such as `1,234`, so no figure can use it once it is sealed"
        );
        Problem::new(Code::BadRows, message)
            .in_file(&file.name)
            .help("name the decimal mark with `--decimal .` or `--decimal ,`")
    };
    reading.ambiguous_columns.iter().map(problem).collect()
}
