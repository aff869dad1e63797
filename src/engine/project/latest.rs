//! Which rows of a series are each group's newest.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::load::load_run;
use super::{Project, Scoring};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::figure::{Dataset, Member, Needs};
use crate::engine::methodology::DEFAULT_TABLE;
use crate::engine::table::Taken;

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

/// An old run need not suit the series' present rules if nothing is taken from it, so its own
/// rules may say which groups it has.
fn groups_of(
    project: &Project,
    scoring: &Scoring,
    dataset: &Dataset,
    columns: &[String],
) -> Result<Groups> {
    let read = |dataset: &Dataset| {
        let grouping = dataset.table(DEFAULT_TABLE)?.grouping(columns)?;
        Ok::<_, Problem>((0..grouping.count()).map(|id| grouping.keys(id)).collect())
    };
    read(dataset).or_else(|problem| {
        if !scoring.is_rescored {
            return Err(problem);
        }
        let sealed = project.under_own_rules(&scoring.run)?;
        read(&load_run(project, &sealed, &[needs(columns)], false)?).map_err(|_| problem)
    })
}
