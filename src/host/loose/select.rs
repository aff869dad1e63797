//! `--keep` and `--drop`: row files written again with only some of their fields.

use super::{InputFile, Inputs};
use crate::engine::archive::ReadingWarning;
use crate::engine::diagnostic::{Problem, Result, did_you_mean};
use crate::engine::input::{Chooser, FieldChoice, rewrite, survey};
use crate::engine::table::{Limits, Request, RowFiles};
use crate::engine::value::FieldPath;

impl Inputs {
    /// The warnings about how the files were read. If only some fields are sealed, a message loses
    /// what it quotes, which may come from the others.
    pub fn warnings_to_seal(&self, has_chosen_fields: bool) -> Vec<ReadingWarning> {
        let seal = |warning: &Problem| {
            let mut message = warning.message.clone();
            if has_chosen_fields && let Some((before, rest)) = warning.message.split_once('`') {
                message = format!("{before}…{}", rest.rsplit('`').next().unwrap_or_default());
            }
            let (file, help) = (warning.file.clone()?, warning.help.clone());
            Some(ReadingWarning { file, line: warning.line, message, help })
        };
        self.of_reading.iter().filter_map(seal).collect()
    }

    /// The row files as they are to be sealed, under their own names. `at` says where the rows of a
    /// file are. A field that no file has is refused, since a mistyped `--drop` would publish it.
    pub fn select(
        &self,
        choice: &FieldChoice,
        at: &dyn Fn(&str) -> Option<FieldPath>,
        limits: &Limits,
    ) -> Result<Vec<InputFile>> {
        let mut chooser = Chooser::new(choice);
        let mut files = Vec::new();
        for (file, reading) in self.row_files() {
            let at = at(&file.name);
            let (mut rewritten, reading) = InputFile::written(file.name.clone(), |output| {
                rewrite(&file.unsealed(), reading, at.as_ref(), &mut chooser, limits, output)
            })?;
            rewritten.reading = Some(reading);
            files.push(rewritten);
        }
        match chooser.first_unmet() {
            None => Ok(files),
            Some(field) => Err(self.unknown_field(field, at, limits)),
        }
    }

    fn unknown_field(
        &self,
        field: &FieldPath,
        at: &dyn Fn(&str) -> Option<FieldPath>,
        limits: &Limits,
    ) -> Problem {
        let fields_of = |name: String| {
            let shape = Request { at: at(&name), limits: *limits, ..Request::default() };
            survey(self, &[name], &shape).map_or(Vec::new(), |survey| survey.fields)
        };
        let known = self.names().into_iter().flat_map(fields_of);
        let known: indexmap::IndexSet<String> = known.map(|field| field.name).collect();
        Problem::cannot_run(format!("no row has the field `{field}` to keep or drop"))
            .help(did_you_mean(&field.to_string(), "fields", known))
    }
}
