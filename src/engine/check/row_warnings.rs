//! What `publish` said of how a run's files were read, and the warnings that an author has accepted.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Cited, Problems};
use crate::engine::diagnostic::{Code, Problem, Severity};
use crate::engine::project::{CONFIG_FILE, Project, Query};

/// Repeats the sealed warnings of each current run that a figure or a view uses.
pub(super) fn repeat(
    project: &Project,
    figures: &IndexMap<String, Arc<Cited>>,
    problems: &mut Problems,
) {
    let mut used = IndexSet::new();
    for cited in figures.values() {
        if let Query::Rows(query) = &cited.query {
            for arm in query.arms() {
                used.extend(arm.runs.iter().map(|scoring| scoring.run.clone()));
            }
        }
    }
    let of_views = project.config.views.keys().flat_map(|name| project.view_runs(name));
    used.extend(of_views.flatten().map(|scoring| scoring.run));
    for run in used.iter().flat_map(|name| project.store.get(name)).filter(|run| run.is_current()) {
        let name = run.name();
        for sealed in &run.record.warnings {
            let message = format!("{}, in the run `{name}`", sealed.message);
            let mut warning = Problem::new(Code::BadRows, message).in_file(&sealed.file);
            if let Some(line) = sealed.line {
                warning = warning.on_line(line);
            }
            if let Some(help) = &sealed.help {
                warning = warning.help(help);
            }
            problems.push(warning.with_severity(Severity::Warning).note(format!(
                "other flags or files take a new run: `recount publish FILES --name NEW --supersedes {name} --reason TEXT`"
            )));
        }
    }
}

/// Makes a note of each warning about rows that `[accepted]` answers, and tells the others how.
pub(super) fn accept(
    project: &Project,
    problems: Vec<Problem>,
    notes: &mut Vec<String>,
) -> Vec<Problem> {
    let mut left = Vec::new();
    for problem in problems {
        if problem.is_error() || !matches!(problem.code, Code::BadRows | Code::DoubtfulOrder) {
            left.push(problem);
            continue;
        }
        let mut accepted = project.config.accepted.iter();
        match accepted.find(|(words, _)| problem.message.contains(*words)) {
            Some((_, reason)) => notes.push(format!("{problem}; accepted: {}", reason.value)),
            None => {
                let words = serde_json::Value::from(problem.message.as_str());
                left.push(problem.note(format!(
                    "once the figures are right, say why under `[accepted]` in {CONFIG_FILE}: {words} = \"REASON\""
                )));
            }
        }
    }
    left
}
