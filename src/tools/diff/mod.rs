//! What changes between two sets of rules, two runs, or both: figures, verdicts and rows.

mod figures;
mod flips;
mod matching;
mod model;
mod question;
mod rows;
mod rules;
mod scoring;
mod watch;
mod wording;

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::engine::diagnostic::{Code, Problem, Result};
use crate::engine::project::{Evidence, Plan, Project, Scoring, Version};
use flips::BothChecks;
pub use model::Diff;
use question::Question;
use scoring::{Pair, ScoredRun};
pub use wording::DiffSection;

#[derive(Debug, Clone)]
pub struct Options {
    /// The columns whose groups each get a figure.
    pub by: Vec<String>,
    /// Rows to show for each transition.
    pub samples: usize,
    /// If two versions are compared, only on these runs.
    pub runs: Option<BTreeSet<String>>,
}

impl Default for Options {
    fn default() -> Options {
        Options { by: Vec::new(), samples: 3, runs: None }
    }
}

/// Compares two runs, each perhaps with `@VERSION`, or two versions on every run that is cited.
pub fn between(
    project: &Arc<Project>,
    before: &str,
    after: &str,
    options: &Options,
) -> Result<Diff> {
    let mut question = Question::parse(project, [before, after])?;
    if let Some(runs) = &options.runs {
        question.pairs.retain(|[before, _]| runs.contains(&before.run));
    }
    let checks = BothChecks::of(project, &question)?;
    question.narrow_to(&checks.cited_runs());
    let [old, new] = question.versions.map(|it| it.map_or("", |it| it.source.text()));
    let [before, after] = question.labels.clone();
    let mut diff = Diff {
        before,
        after,
        why: reasons(project, &question),
        rules: rules::changes(old, new),
        notes: notes(project, &question),
        ..Diff::default()
    };
    let mut unknown_columns = Vec::new();
    for scorings in &question.pairs {
        let crossed =
            if diff.rules.is_empty() { None } else { question::crossed(project, scorings) };
        let evidence = load(project, scorings, crossed.as_ref(), &options.by)?;
        let side = |scoring| -> Result<ScoredRun<'_>> {
            let dataset = evidence.dataset(std::slice::from_ref(scoring))?;
            Ok(ScoredRun { scoring, dataset })
        };
        let pair = Pair {
            before: side(&scorings[0])?,
            after: side(&scorings[1])?,
            crossed: match &crossed {
                Some([first, second]) => Some([side(first)?, side(second)?]),
                None => None,
            },
        };
        unknown_columns.push(unknown_column(&pair, &options.by));
        diff.figures.extend(figures::changes(&pair, &options.by));
        rows::add_transitions(&pair, &options.by, options.samples, &mut diff);
    }
    // A column of `--by` is refused only if every pair of runs lacks one.
    if unknown_columns.iter().all(Option::is_some)
        && let Some(Some(problem)) = unknown_columns.first()
    {
        return Err(problem.clone());
    }
    checks.add_flips(&question, &mut diff);
    Ok(diff)
}

/// Loads a single pair, so that only its rows are in memory at a time.
fn load(
    project: &Arc<Project>,
    scorings: &[Scoring; 2],
    crossed: Option<&[Scoring; 2]>,
    by: &[String],
) -> Result<Evidence> {
    let rules = [project.rules(&scorings[0])?, project.rules(&scorings[1])?];
    let mut plan = Plan::new(project);
    for scoring in scorings.iter().chain(crossed.into_iter().flatten()) {
        for needs in scoring::needs(&*project.rules(scoring)?, &rules, by) {
            plan.runs(std::slice::from_ref(scoring), needs);
        }
    }
    Ok(plan.load())
}

/// The problem with a column of `by` that no table has.
fn unknown_column(pair: &Pair<'_>, by: &[String]) -> Option<Problem> {
    let tables = pair.sides().into_iter().flat_map(|ScoredRun { dataset, .. }| {
        let names = dataset.rules.methodology.tables.keys();
        names.flat_map(|name| dataset.table(name))
    });
    let tables: Vec<_> = tables.collect();
    let is_unknown = |name: &&String| tables.iter().all(|table| !table.has_column(name));
    tables.first()?.column(by.iter().find(is_unknown)?).err()
}

fn reasons(project: &Project, question: &Question<'_>) -> Vec<String> {
    let [old, new] = question.versions;
    let is_other = |new: &&Version| old.is_none_or(|old| old.name != new.name);
    let of_rules = new.filter(is_other).and_then(|it| it.methodology.why.clone());
    let of_runs = question.pairs.iter().filter_map(|[before, after]| {
        let mut links = project.store.get(&after.run).ok()?.record.links();
        links.find(|link| link.run == before.run).map(|link| link.reason.clone())
    });
    of_rules.into_iter().chain(of_runs).collect()
}

fn notes(project: &Project, question: &Question<'_>) -> Vec<String> {
    let problems = project.methodologies.problems().into_iter();
    let edited = problems.filter(|problem| problem.code == Code::MethodologyChanged);
    let advice = "the sealed copy counts, so put the change in a new version";
    let mut notes: IndexSet<_> =
        edited.map(|problem| format!("{}; {advice}", problem.message)).collect();
    if question.pairs.is_empty() {
        notes.insert("there is no run to score".to_owned());
    }
    notes.into_iter().collect()
}
