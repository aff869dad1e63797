//! A finding may be reworded, moved or retracted, but its tests are a promise.

use std::collections::BTreeMap;

use toml::Table;

use super::definition::{Definition, Side, first_run_of_line};
use super::revision::Earlier;
use super::{Change, History};
use crate::engine::check::{CheckedFinding, CheckedTest};
use crate::engine::diagnostic::{Code, Problem};
use crate::engine::document::{Finding, Status};
use crate::engine::figure::{Address, Target};
use crate::engine::methodology::Test;
use crate::engine::project::{CONFIG_FILE, Project};

const RESTATE: &str = "put it back; to change a finding, set `status = \"retracted\"` with a `reason`, and state a new one under a new id";
const REDEFINE: &str = "put the definition back, or keep the test under its old rules with `RUN@VERSION`; to test the new one, retract this finding with a `reason`, remove its tests, and state a new finding under a new id";

pub fn compare(
    project: &Project,
    config: &Table,
    earlier: &Earlier<'_>,
    findings: &[CheckedFinding],
    history: &mut History,
) {
    let base = earlier.name;
    let current: BTreeMap<_, _> =
        findings.iter().map(|it| (it.finding.spec.id.as_str(), it)).collect();
    let then =
        Side { config: &earlier.config, project: earlier.project.as_deref().ok(), lines: project };
    let now = Side { config, project: Some(project), lines: project };
    for (old_document, old) in earlier.findings() {
        let id = old.spec.id.as_str();
        let changed = |what: String| {
            Problem::new(Code::HistoryChanged, format!("the finding `{id}` {what} since `{base}`"))
        };
        let Some(checked) = current.get(id) else {
            let problem = changed("has vanished".into()).in_file(old_document.path());
            history.problems.push(problem.note(format!("it read: {}", old.title)).help(RESTATE));
            continue;
        };
        let new = &checked.finding;
        if let Some(what) = rewriting(project, old, new) {
            let problem = changed(what).at(&new.spec.id.source, new.comment.clone());
            history.problems.push(problem.help(RESTATE));
        }
        for test in &checked.tests {
            let Some(before) = old.spec.tests.iter().find(|it| is_same(project, it, &test.test))
            else {
                continue;
            };
            let statuses = [old, new].map(|finding| finding.spec.status.value);
            if let Some(table) = redefinition(&then, &now, before, test, statuses) {
                let problem = changed(format!("tests `[{table}]`, which has been redefined"));
                let (section, name) = table.split_once('.').unwrap_or_default();
                let is_configured =
                    |config: &Table| config.get(section).is_some_and(|it| it.get(name).is_some());
                let problem = match is_configured(config) || is_configured(&earlier.config) {
                    true => problem.in_file(CONFIG_FILE),
                    false => test.test.figure.cite(problem),
                };
                history.problems.push(problem.help(REDEFINE));
            } else if !has_same_address(before, &test.test) {
                let (from, to) = (before.figure.value.clone(), test.test.figure.value.clone());
                history.note(Change::TestMoved { finding: id.to_owned(), before: from, after: to });
            }
        }
        if old.spec.status != new.spec.status {
            let [before, after] = [old, new].map(|finding| finding.spec.status.name());
            history.note(Change::Status { finding: id.to_owned(), before, after });
            if new.spec.date == old.spec.date {
                let advice =
                    "give it `date = \"YYYY-MM-DD\"`, so that the feed dates its new status";
                history.notes.push(format!("the finding `{id}` has no new date; {advice}"));
            }
        }
    }
}

/// Every old test must remain. More may join them, unless one that holds could carry the status.
fn rewriting(project: &Project, old: &Finding, new: &Finding) -> Option<String> {
    let (old_tests, new_tests) = (&old.spec.tests, &new.spec.tests);
    let not_among = |tests: &[Test], others: &[Test]| {
        let lacking =
            tests.iter().find(|test| !others.iter().any(|other| is_same(project, test, other)));
        lacking.map(|test| test.figure.value.clone())
    };
    let added = not_among(new_tests, old_tests);
    let status = new.spec.status.value;
    match not_among(old_tests, new_tests) {
        Some(_) if status == Status::Retracted && added.is_none() => None,
        Some(figure) => Some(format!("has had its test of `{figure}` rewritten or removed")),
        None if old.spec.status.value == Status::Retracted => {
            added.map(|figure| format!("was retracted, and has gained a test of `{figure}`"))
        }
        None if matches!(status, Status::Null | Status::Rejected) && !old_tests.is_empty() => added
            .map(|figure| {
                format!("has gained a test of `{figure}` that could make it {}", status.name())
            }),
        None => None,
    }
}

/// Filters may be written in any order, and a test may follow a correction. Another version may be
/// named too, since what it defines is compared as well.
fn is_same(project: &Project, one: &Test, other: &Test) -> bool {
    let first_of_line =
        |it: &Target| Target { name: first_run_of_line(project, &it.name), methodology: None };
    let plain = |test: &Test| {
        let written = Address::parse(&test.figure).ok()?;
        let mut address = Address { part: written.part, ..written.canonical() };
        address.target = first_of_line(&address.target);
        if let Some(baseline) = &mut address.baseline {
            baseline.run = baseline.run.as_ref().map(first_of_line);
        }
        Some(address)
    };
    let respelled = Test { figure: other.figure.clone(), ..one.clone() };
    respelled == *other
        && (one.figure == other.figure || plain(one).is_some_and(|it| Some(it) == plain(other)))
}

fn has_same_address(one: &Test, other: &Test) -> bool {
    let address = |test: &Test| Address::parse(&test.figure).ok().map(|it| it.canonical());
    address(one) == address(other)
}

/// The first table, such as `metrics.acc`, by which the figure of a test now means something else.
fn redefinition(
    then: &Side<'_>,
    now: &Side<'_>,
    before: &Test,
    test: &CheckedTest,
    [was, is]: [Status; 2],
) -> Option<String> {
    let [old, new] = [before, &test.test].map(|test| Address::parse(&test.figure).ok());
    let mut promised = then.definitions(&old?, None);
    promised.retain(Definition::is_whole);
    let mut present = now.definitions(&new?, test.cited.as_ref().map(|it| &it.runs[..]));
    if is == Status::Retracted {
        // A figure that only a retracted finding reads may be removed.
        present.retain(Definition::is_whole);
    }
    // Otherwise a figure could be removed and defined anew while its finding is retracted.
    if promised.is_empty() && was == Status::Retracted {
        promised.push(Definition::default());
    }
    let differing = present.iter().find(|it| !promised.contains(it))?;
    promised.first()?.first_difference(differing).cloned()
}
