//! Which rows of a series are each group's newest.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::load::load_run;
use super::{Project, Scoring};
use crate::engine::archive::Record;
use crate::engine::diagnostic::{Code, Problem, Result, Severity, listed};
use crate::engine::figure::{Dataset, Member, Needs};
use crate::engine::methodology::{DEFAULT_TABLE, Methodology};
use crate::engine::table::{RowFiles, Taken};

type Groups = BTreeSet<Vec<String>>;

/// What a run must give to show which groups it has.
pub fn needs(columns: &[String]) -> Needs {
    Needs { table: Some(DEFAULT_TABLE.to_owned()), columns: columns.to_vec(), ..Needs::default() }
}

/// The part of each run in a pool. A run whose every group has newer rows takes no part.
///
/// A group belongs to the newest run that has any row of it, even an excluded one, so that a
/// failed rerun never brings an older result back.
pub fn members<'a>(
    project: &Project,
    runs: &[Scoring],
    dataset_of: impl Fn(&Scoring) -> Result<&'a Dataset>,
) -> Result<Vec<Member<'a>>> {
    let mut seen: HashMap<&str, Groups> = HashMap::default();
    let mut members = Vec::new();
    for scoring in runs.iter().rev() {
        let dataset = dataset_of(scoring)?;
        let Some(series) = &scoring.latest_of else {
            members.push(Member { dataset, taken: None });
            continue;
        };
        let rule = &project.config.series[series];
        let groups = groups_of(project, scoring, dataset, &rule.latest).map_err(|problem| {
            let note = format!("the series `{series}` reads `latest` from every one of its runs");
            if problem.file.is_some() { problem.note(note) } else { rule.cite(problem).note(note) }
        })?;
        let seen = seen.entry(series).or_default();
        let (replaced, newest): (Groups, Groups) =
            groups.into_iter().partition(|group| seen.contains(group));
        seen.extend(newest.iter().cloned());
        if !newest.is_empty() || members.is_empty() {
            let taken = Taken { columns: rule.latest.to_vec(), newest, replaced };
            members.push(Member { dataset, taken: Some(taken) });
        }
    }
    members.reverse();
    Ok(members)
}

impl Project {
    /// A warning for each run that a new correction supersedes, if it lacks some of that run's groups.
    pub fn groups_left_out(
        &self,
        record: &Record,
        methodology: &Methodology,
        files: &dyn RowFiles,
    ) -> Vec<Problem> {
        let mut warnings = Vec::new();
        for series in self.series.of_run(record, &self.store) {
            let columns = &self.config.series[series].latest[..];
            for link in record.links().filter(|_| !columns.is_empty()) {
                let (needs, rules) = ([needs(columns)], self.rules_with(Some(methodology)));
                let (facts, limits) = (self.facts_of(record), self.config.limits);
                let new =
                    groups_in(&Dataset::load(rules, &needs, files, facts, limits, false), columns);
                let old = self
                    .under_own_rules(&link.run)
                    .and_then(|it| load_run(self, &it, &needs, false));
                let (Ok(new), Ok(old)) = (new, old.and_then(|old| groups_in(&old, columns))) else {
                    continue;
                };
                let lost = Vec::from_iter(old.difference(&new).map(|keys| keys.join(", ")));
                if lost.is_empty() {
                    continue;
                }
                let message = format!(
                    "`{}` has rows for {}, and its correction has none, so they leave the series `{series}`",
                    link.run,
                    listed(lost)
                );
                let help = format!(
                    "a correction replaces the whole run; if that is a slip, publish all its rows with `--supersedes {}`",
                    record.name
                );
                warnings.push(
                    Problem::new(Code::BadRows, message)
                        .with_severity(Severity::Warning)
                        .help(help),
                );
            }
        }
        warnings
    }
}

fn groups_in(dataset: &Dataset, columns: &[String]) -> Result<Groups> {
    let grouping = dataset.table(DEFAULT_TABLE)?.grouping(columns)?;
    Ok((0..grouping.count()).map(|id| grouping.keys(id)).collect())
}

/// An old run need not suit the series' present rules if nothing is taken from it, so its own
/// rules may say which groups it has.
fn groups_of(
    project: &Project,
    scoring: &Scoring,
    dataset: &Dataset,
    columns: &[String],
) -> Result<Groups> {
    groups_in(dataset, columns).or_else(|problem| {
        if !scoring.is_rescored {
            return Err(problem);
        }
        let sealed = project.under_own_rules(&scoring.run)?;
        groups_in(&load_run(project, &sealed, &[needs(columns)], false)?, columns)
            .map_err(|_| problem)
    })
}
