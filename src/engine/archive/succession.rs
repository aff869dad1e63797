//! Which runs correct which, and the place in time that this gives each.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::index::Index;
use super::layout::{PUBLISHED, RECORD};
use super::record::{Record, Supersedes, day_of};
use super::run::{Run, Successor};
use crate::engine::diagnostic::{Code, Problem, listed};
use crate::engine::methodology::dependency_order;
use crate::engine::value::natural_order;

/// Where a run stands in time. A correction has the place of the run that it supersedes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Place {
    pub date: String,
    pub name: String,
}

impl Place {
    pub fn of(record: &Record) -> Place {
        Place { date: record.date.clone(), name: record.name.clone() }
    }

    pub fn day(&self) -> &str {
        day_of(&self.date)
    }
}

impl Ord for Place {
    fn cmp(&self, other: &Place) -> Ordering {
        self.date.cmp(&other.date).then_with(|| natural_order(&self.name, &other.name))
    }
}

impl PartialOrd for Place {
    fn partial_cmp(&self, other: &Place) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Marks superseded runs, and gives each correction its place. A link names the hash of the older
/// run, which in turn covers that run's own links, so every link of a cycle cannot hold at once.
pub(super) fn link(runs: &mut BTreeMap<String, Run>, index: &Index) -> Vec<Problem> {
    let mut by_date: Vec<(Place, Vec<Supersedes>)> = (runs.values())
        .map(|run| (run.place.clone(), run.record.links().cloned().collect()))
        .collect();
    by_date.sort_by(|a, b| a.0.cmp(&b.0));
    let mut problems = Vec::new();
    let mut corrects: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (Place { name, .. }, links) in by_date {
        for link in links {
            if let Some(problem) = broken(&name, &link, index) {
                problems.push(problem);
            } else if let Some(old) = runs.get_mut(&link.run) {
                old.corrections.push(name.clone());
                let successor = Successor { run: name.clone(), reason: link.reason };
                old.superseded_by.get_or_insert(successor);
                corrects.entry(name.clone()).or_default().push(link.run);
            }
        }
    }
    let older = |name: &str| corrects.get(name).into_iter().flatten().map(String::as_str).collect();
    let oldest_first =
        dependency_order(corrects.keys().map(String::as_str), older).unwrap_or_default();
    for &name in &oldest_first {
        let place = older(name).iter().map(|old| runs[*old].place.clone()).max();
        if let Some((run, place)) = runs.get_mut(name).zip(place) {
            run.place = place;
        }
    }
    problems.extend(rivals(runs, &oldest_first));
    problems
}

fn broken(name: &str, link: &Supersedes, index: &Index) -> Option<Problem> {
    let old = &link.run;
    let fault = match index.hashes.get(old) {
        None => "which is not published here",
        Some(hash) if *hash != link.hash => "but a different run has that name",
        Some(_) => return None,
    };
    let message = format!("the run `{name}` supersedes `{old}`, {fault}");
    let help = format!(
        "a superseded run stays published: restore `{PUBLISHED}/{old}` and its line in `{}`",
        Index::path()
    );
    let problem = Problem::new(Code::BadArchive, message)
        .in_file(format!("{PUBLISHED}/{name}/{RECORD}"))
        .note(format!("the superseded run has the hash {}", link.hash));
    Some(problem.help(help))
}

/// A problem for each run that two current runs correct, as a merge of two branches may leave it.
fn rivals(runs: &BTreeMap<String, Run>, oldest_first: &[&str]) -> Vec<Problem> {
    let mut current_in_line: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut problems = Vec::new();
    for &name in oldest_first.iter().rev() {
        let run = &runs[name];
        let of_each: Vec<_> =
            run.corrections.iter().map(|next| &current_in_line[next.as_str()]).collect();
        let mut current: BTreeSet<&str> = of_each.iter().copied().flatten().copied().collect();
        if of_each.iter().all(|own| own.len() < current.len()) && current.len() > 1 {
            let flags: Vec<_> = current.iter().map(|run| format!("--supersedes {run}")).collect();
            let message = format!("the run `{name}` has rival corrections: {}", listed(&current));
            let problem = Problem::new(Code::BadArchive, message)
                .in_file(format!("{PUBLISHED}/{name}/{RECORD}"))
                .help(format!("publish the right rows with `{} --reason TEXT`", flags.join(" ")));
            problems.push(problem);
        }
        if run.is_current() {
            current.insert(name);
        }
        current_in_line.insert(name, current);
    }
    problems
}
