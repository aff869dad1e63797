//! What a draft would give if it were sealed: its fields, its figures and the gates that it fails.

use serde::Serialize;

use super::draft::Draft;
use super::order::Order;
use super::trial::try_rules;
use crate::engine::diagnostic::{Code, Problem, Result, counted};
use crate::engine::figure::Figure;
use crate::engine::input::{Survey, survey};
use crate::engine::methodology::{DEFAULT_TABLE, Methodology};
use crate::engine::number::grouped;
use crate::engine::project::Project;
use crate::engine::table::{RowFiles, files_of, request_for};

/// What a run gives. Only a dry run spends time on the fields and the intervals.
#[derive(Serialize)]
pub struct Preview {
    pub tables: Vec<TableFields>,
    /// Each metric on all of its rows.
    pub figures: Vec<Figure>,
}

#[derive(Serialize)]
pub struct TableFields {
    pub name: String,
    #[serde(flatten)]
    pub survey: Survey,
}

pub struct Rehearsal<'a> {
    pub project: &'a Project,
    pub methodology: &'a Methodology,
    pub draft: &'a Draft,
}

impl Rehearsal<'_> {
    /// Gives the preview, with the failed gates and the warnings.
    pub fn run(&self, order: &Order) -> Result<(Preview, Vec<Problem>)> {
        if let Some(expected) = order.expect_rows {
            self.require_rows(expected)?;
        }
        let facts = self.project.facts_of(&self.draft.record);
        let tried = try_rules(self.project, self.methodology, self.draft, facts, order.dry_run)?;
        let preview = Preview {
            tables: if order.dry_run { self.fields()? } else { Vec::new() },
            figures: tried.figures,
        };
        let of_gates = tried.gates.into_iter().flat_map(|gate| gate.problems);
        let of_gates = of_gates.map(|problem| match problem.code {
            Code::GateFailed => {
                problem.help("mend the measurement; `--dry-run` tries the gates without sealing")
            }
            _ => problem,
        });
        Ok((preview, of_gates.chain(tried.warnings).collect()))
    }

    /// Counts what the default table reads, so that a lookup file does not make up for lost rows.
    fn require_rows(&self, expected: usize) -> Result<()> {
        let mut rule = self.methodology.table(DEFAULT_TABLE)?;
        while let Some(source) = &rule.from {
            rule = self.methodology.table(source)?;
        }
        let names =
            Vec::from_iter(files_of(self.methodology, rule, &self.draft.names())?.into_keys());
        let batches = self.draft.read(&names, &request_for(rule, &self.project.config.limits))?;
        let found: usize = batches.iter().map(|batch| batch.lines.len()).sum();
        if found == expected {
            return Ok(());
        }
        let advice = batches.into_iter().find_map(|batch| batch.advice);
        let message = format!(
            "`--expect-rows` is {}, but there are {} in {}",
            grouped(expected),
            grouped(found),
            counted(names.len(), "file")
        );
        Err(Problem::new(Code::BadRows, message).help(advice.unwrap_or_else(|| {
            "check that the experiment ran to its end; `--dry-run` lists each file's rows".into()
        })))
    }

    fn fields(&self) -> Result<Vec<TableFields>> {
        let mut tables = Vec::new();
        for (name, rule) in &self.methodology.tables {
            let files =
                Vec::from_iter(files_of(self.methodology, rule, &self.draft.names())?.into_keys());
            if !files.is_empty() {
                let survey =
                    survey(self.draft, &files, &request_for(rule, &self.project.config.limits))?;
                tables.push(TableFields { name: name.clone(), survey });
            }
        }
        Ok(tables)
    }
}
