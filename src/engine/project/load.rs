//! From one sealed run to its rows in memory.

use super::{Project, Scoring};
use crate::engine::archive::Record;
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::figure::{Dataset, Needs};
use crate::engine::table::RunFacts;

/// Reads what is needed of one run, which gives no rows if it fails any hash.
pub fn load_run(
    project: &Project,
    scoring: &Scoring,
    needs: &[Needs],
    suggests_units: bool,
) -> Result<Dataset> {
    let run = project.store.get(&scoring.run)?;
    run.ensure_readable()?;
    let facts = RunFacts {
        methodology: scoring.methodology.clone(),
        is_rescored: scoring.is_rescored,
        ..project.facts_of(&run.record)
    };
    let (rules, limits) = (project.rules(scoring)?, project.config.limits);
    let dataset = Dataset::load(rules, needs, &**run, facts, limits, suggests_units);
    match run.finish_verifying().into_iter().find(Problem::is_error) {
        Some(damage) => Err(damage),
        None => Ok(dataset),
    }
}

impl Project {
    /// What a run's record adds to its rows. The run need not be published yet.
    pub fn facts_of(&self, record: &Record) -> RunFacts {
        let run = self.store.get(&record.name).ok();
        let mut aliases = self.series.of_run(record, &self.store);
        aliases.extend(self.store.corrected_by(record));
        let place = self.store.place_of(record);
        RunFacts {
            hash: run.map_or("", |run| run.hash()).to_owned(),
            is_draft: run.is_some_and(|run| run.draft_of.is_some()),
            date: Some(place.day().to_owned()),
            place: place.name,
            aliases: aliases.into_iter().map(str::to_owned).collect(),
            ..record.facts()
        }
    }
}
