//! The files given to a command, sorted into row files and attachments.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::file::{InputFile, cannot_write};
use super::naming::{Found, Purpose, find};
use super::roles::{Role, roles};
use crate::engine::diagnostic::{Code, Problem, Result, Severity, shell_word};
use crate::engine::input::{self, Hints, InputFormat, ROW_EXTENSIONS, Reading, detect, extension};
use crate::engine::table::{Batch, Limits, Request, RowFiles};
use crate::host::convert::{self, Converted};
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
    /// Those of the warnings that say how a file was read, which a run keeps.
    pub(super) of_reading: Vec<Problem>,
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
            file.is_named = matches!(role, Role::Given | Role::NamedAttachment);
            Ok(file)
        };
        let mut inputs = Inputs {
            files: found.iter().zip(&roles).map(open).collect::<Result<_>>()?,
            warnings: skipped.iter().filter_map(|path| hidden_rows(path)).collect(),
            of_reading: Vec::new(),
            caller: caller.clone(),
        };
        let mut undetected: Vec<bool> = roles.iter().map(|role| *role == Role::Rows).collect();
        inputs.convert_files(&found, &roles, &mut undetected, &options.hints, limits)?;
        if options.hints.input.is_none() && !options.logs_as_written {
            inputs.convert_logs(&mut undetected, limits)?;
        }
        let empty_files = inputs.detect_readings(&undetected, options, limits)?;
        let row_files = inputs.row_files().count();
        match empty_files.first() {
            Some(empty) if empty_files.len() == row_files => return Err(empty.clone()),
            None if row_files == 0 => return Err(no_row_files(&found)),
            _ => {}
        }
        let warning = |problem: Problem| problem.with_severity(Severity::Warning);
        inputs.warnings.extend(empty_files.into_iter().map(warning));
        inputs.of_reading =
            inputs.warnings.iter().filter(|it| it.file.is_some()).cloned().collect();
        if purpose == Purpose::Publish {
            let unusable: Vec<_> = inputs.row_files().flat_map(unusable_columns).collect();
            inputs.warnings.extend(unusable.into_iter().map(warning));
        }
        Ok(inputs)
    }

    pub(super) fn row_files(&self) -> impl Iterator<Item = (&InputFile, &Reading)> {
        (self.files.iter()).filter_map(|file| Some((file, file.reading.as_ref()?)))
    }

    /// Adds the rows of each workbook, report or the like as a file, and makes it an attachment.
    fn convert_files(
        &mut self,
        found: &[Found],
        roles: &[Role],
        undetected: &mut [bool],
        hints: &Hints,
        limits: &Limits,
    ) -> Result<()> {
        let mut has_workbook = false;
        for (at, (found, role)) in found.iter().zip(roles).enumerate() {
            let file = &self.files[at];
            let format = match role {
                Role::Rows => hints.input.or_else(|| convert::recognise(file)),
                Role::Given => convert::recognise(file),
                // In a folder such a file holds rows only if the user asks for its format.
                Role::Attachment
                    if matches!(hints.input, Some(InputFormat::Xlsx | InputFormat::Junit)) =>
                {
                    convert::recognise(file).filter(|format| hints.input == Some(*format))
                }
                Role::Attachment | Role::NamedAttachment => None,
            };
            let Some(format) = format else { continue };
            has_workbook |= format == InputFormat::Xlsx;
            for converted in convert::convert(file, format, hints, limits)? {
                (undetected[at], self.files[at].is_named) = (false, false);
                self.add_rows(converted)?.made_from = Some(found.name.clone());
            }
        }
        if !hints.sheets.is_empty() && !has_workbook {
            let problem = Problem::cannot_run("`--sheet` is given, but no workbook is read");
            return Err(
                problem.help("give the workbook by its path, or name it with `--rows GLOB`")
            );
        }
        Ok(())
    }

    fn add_rows(&mut self, converted: Converted) -> Result<&mut InputFile> {
        let Converted { name, bytes, reading, warnings } = converted;
        if self.files.iter().any(|file| file.name == name) {
            let message = format!("`{name}` is also the name for the rows of another file");
            return Err(Problem::cannot_run(message).help("rename the file, or leave it out"));
        }
        let write = |output: &mut dyn Write| output.write_all(&bytes).map_err(cannot_write);
        let (mut file, ()) = InputFile::written(name, write)?;
        file.reading = Some(reading);
        self.warnings.extend(warnings);
        Ok(self.files.push_mut(file))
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
            let harness = Some(log.harness().to_owned());
            self.add_rows(Converted {
                name: log.rows_name(),
                bytes: log.rows(limits)?,
                reading: Reading { harness, ..Reading::json_lines() },
                warnings: log.warnings(),
            })?;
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

fn no_row_files(found: &[Found]) -> Problem {
    let example = match found {
        [only] => shell_word(&only.name),
        _ => "GLOB".into(),
    };
    Problem::cannot_run("none of the files holds rows").help(format!(
        "row files end in .{}; name any others, such as workbooks and JUnit reports, with `--rows {example}`",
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
