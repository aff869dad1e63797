//! The figures behind wrong numbers, worked out again under other definitions.
//!
//! This reads more columns and older runs, so it is a second pass, made only when a number is wrong.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::Cited;
use super::cited::Citations;
use crate::engine::diagnostic::Code;
use crate::engine::document::Claim;
use crate::engine::figure::{Alternative, Definition, Needs};
use crate::engine::input::likely_columns;
use crate::engine::project::{Evidence, Plan, Project, Query, QueryArm, RowQuery, Scoring};

/// Older values are sought through at most this many corrections, and as many versions.
const MOST_STEPS_BACK: usize = 3;

/// The other readings of each figure, by its canonical address.
#[derive(Default)]
pub(super) struct Alternatives(HashMap<String, Vec<Alternative>>);

impl Alternatives {
    pub fn of_wrong_claims<'a>(
        project: &Arc<Project>,
        citations: &Citations,
        claims: impl Iterator<Item = &'a Claim>,
    ) -> Alternatives {
        let mut wrong: IndexMap<String, (&Cited, &RowQuery)> = IndexMap::new();
        for claim in claims {
            if let (Ok((cited, part)), Some(written)) =
                (citations.get(&claim.address), &claim.written)
                && let Query::Rows(query) = &cited.query
                && !written.is_blank()
                && written.check(&cited.figure, part).is_err_and(|it| it.code == Code::WrongNumber)
            {
                wrong.insert(cited.address.to_string(), (cited, query));
            }
        }
        let evidence = plan(project, wrong.values().map(|(_, query)| *query)).load();
        let find = |(address, (cited, query)): (String, (&Cited, &RowQuery))| {
            let mut found = older_figures(&evidence, query);
            found.extend(under_other_definitions(&evidence, cited, query).unwrap_or_default());
            (address, found)
        };
        Alternatives(Vec::from_iter(wrong).into_par_iter().map(find).collect())
    }

    pub fn get(&self, cited: &Cited) -> &[Alternative] {
        self.0.get(&cited.address.to_string()).map_or(&[], Vec::as_slice)
    }
}

fn plan<'a>(project: &Arc<Project>, queries: impl Iterator<Item = &'a RowQuery>) -> Plan {
    let mut plan = Plan::new(project);
    let mut labels: HashMap<Scoring, Vec<String>> = HashMap::default();
    for query in queries {
        let older = older_queries(project, query).into_iter().map(|(_, older)| older);
        for query in older.chain([query.clone()]) {
            plan.query(&Query::Rows(Box::new(query)));
        }
        for arm in query.arms() {
            let first = &arm.runs[0];
            let columns =
                labels.entry(first.clone()).or_insert_with(|| label_columns(project, first));
            let metrics = vec![query.metric.clone()];
            plan.runs(&arm.runs, Needs { metrics, columns: columns.clone(), ..Needs::default() });
        }
    }
    plan
}

fn label_columns(project: &Project, scoring: &Scoring) -> Vec<String> {
    match (project.store.get(&scoring.run), project.rules(scoring)) {
        (Ok(run), Ok(rules)) => likely_columns(&**run, &rules.methodology, &project.config.limits),
        _ => Vec::new(),
    }
}

fn under_other_definitions(
    evidence: &Evidence,
    cited: &Cited,
    query: &RowQuery,
) -> Option<Vec<Alternative>> {
    let mut arms = Vec::new();
    for arm in query.arms() {
        let (dataset, metric) = evidence.scored_metric(query, arm).ok()?;
        arms.push((dataset.rows_for(&metric, &arm.selection).ok()?, metric));
    }
    let arms: Vec<_> = arms.iter().map(|(rows, metric)| (metric, rows)).collect();
    Some(Alternative::of_rows(&cited.figure, &arms))
}

fn older_figures(evidence: &Evidence, query: &RowQuery) -> Vec<Alternative> {
    let older = older_queries(&evidence.project, query).into_iter();
    older
        .filter_map(|(definition, query)| {
            Some(Alternative { definition, figure: evidence.compute(&query).ok()? })
        })
        .collect()
}

/// The same question, put to the runs that its runs corrected and under the rules before its own.
fn older_queries(project: &Project, query: &RowQuery) -> Vec<(Definition, RowQuery)> {
    let mut found = Vec::new();
    for step_back in [corrected_run, earlier_rules] {
        let mut query = query.clone();
        for _ in 0..MOST_STEPS_BACK {
            let mut changed = None;
            let baseline = query.baseline.as_mut().map(|(arm, _)| arm);
            for QueryArm { runs, .. } in std::iter::once(&mut query.subject).chain(baseline) {
                for scoring in runs {
                    if let Some((older, definition)) = step_back(project, scoring) {
                        *scoring = older;
                        changed.get_or_insert(definition);
                    }
                }
            }
            let Some(definition) = changed else { break };
            found.push((definition, query.clone()));
        }
    }
    found
}

fn corrected_run(project: &Project, scoring: &Scoring) -> Option<(Scoring, Definition)> {
    let link = project.store.get(&scoring.run).ok()?.record.supersedes.as_ref()?;
    let older =
        project.under(&link.run, project.store.get(&link.run).ok()?.record.methodology.as_ref());
    let older = Scoring { latest_of: scoring.latest_of.clone(), ..older };
    Some((older, Definition::SupersededRun(link.run.clone())))
}

fn earlier_rules(project: &Project, scoring: &Scoring) -> Option<(Scoring, Definition)> {
    let version = project.methodologies.get(scoring.methodology.as_ref()?).ok()?;
    let sealed = project.store.get(&scoring.run).ok()?.record.methodology.clone();
    let follows = version.methodology.follows.as_ref().map(|name| name.value.clone());
    let earlier = follows.or(if scoring.is_rescored { sealed } else { None })?;
    let older = project.under(&scoring.run, Some(&earlier));
    let older = Scoring { latest_of: scoring.latest_of.clone(), ..older };
    Some((older, Definition::EarlierMethodology(earlier)))
}
