//! Inspect AI's figures: epochs are reduced first, and unscored samples leave n.

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::arithmetic::{self, is_before};
use super::inspect_epochs::Reducer;
use super::model::{Audit, BOOTSTRAP, CUSTOM_CODE, Coverage, NO_SAMPLES, Outcome, Recomputed};
use crate::engine::diagnostic::counted;
use crate::engine::stats::Statistic;
use crate::host::harness::inspect::{Aggregate, Metric, Run, Sample, scorer_name, to_number};
use crate::host::harness::key_of;

const REDUCER_OPTIONS: &str = "its reducer seems to have options, which the log does not record";

/// Each scored id with its reduced score, and the number of ids that came out unscored.
struct Reduced<'a> {
    scores: Vec<(&'a Sample, f64)>,
    unscored: usize,
}

pub fn audit(run: &Run, audit: &mut Audit) {
    counts(run, audit);
    for aggregate in &run.results.scores {
        let source = ScoreSource::of(run, aggregate);
        let scope = match &aggregate.reducer {
            Some(reducer) => format!("{} ({reducer})", source.name()),
            None => source.name(),
        };
        coverage(run, source, audit);
        let checks =
            |threshold| checks(run, aggregate, &scope, reduce(run, aggregate, source, threshold));
        let mut found = checks(1.0);
        let are_sound = |found: &Audit| found.tally(Outcome::Differs) == 0;
        if !are_sound(&found)
            && (needs_converter(run, aggregate, source)
                || other_thresholds(run, aggregate, source)
                    .into_iter()
                    .any(|it| are_sound(&checks(it))))
        {
            found.checks.iter_mut().for_each(|check| check.put_down_to(REDUCER_OPTIONS));
        }
        audit.checks.extend(found.checks);
    }
}

/// Sets one aggregate's counts and figures against these scores.
fn checks(
    run: &Run,
    aggregate: &Aggregate,
    scope: &str,
    reduced: Result<Reduced<'_>, &'static str>,
) -> Audit {
    let mut audit = Audit::default();
    let reduced = reduced.as_ref().map_err(|reason| *reason);
    let scored = reduced.map(|reduced| reduced.scores.len());
    let unscored = reduced.map(|reduced| reduced.unscored);
    audit.count(scope, "scored_samples", aggregate.scored_samples, scored);
    audit.count(scope, "unscored_samples", aggregate.unscored_samples, unscored);
    for (key, metric) in &aggregate.metrics {
        let name = match metric.params.get("cluster").and_then(Json::as_str) {
            Some(cluster) => format!("{} by {cluster}", metric.name),
            None => key.clone(),
        };
        let again = reduced.and_then(|reduced| recompute(run, metric, &reduced.scores));
        audit.figure(scope, &name, &metric.value, again);
    }
    audit
}

/// Whether the task chose a reducer, and has scores that only a converter of its own could read.
fn needs_converter(run: &Run, aggregate: &Aggregate, source: ScoreSource<'_>) -> bool {
    let is_chosen = aggregate.reducer.is_some() || run.eval.config.epochs_reducer.is_some();
    let mut values = run.samples.iter().filter_map(|sample| source.value(sample));
    is_chosen && values.any(|value| value.is_string() && to_number(value).is_none())
}

/// The thresholds that would sort the scores into right and wrong in some other way than 1 does.
fn other_thresholds(run: &Run, aggregate: &Aggregate, source: ScoreSource<'_>) -> Vec<f64> {
    /// Trying each of very many scores would take long, so the round ones stand for them.
    const MOST: usize = 200;
    if !aggregate.reducer.as_deref().and_then(Reducer::named).is_some_and(Reducer::has_threshold) {
        return Vec::new();
    }
    let mut scores: Vec<f64> =
        run.samples.iter().filter_map(|it| to_number(source.value(it)?)).collect();
    if scores.len() > MOST {
        scores.iter_mut().for_each(|score| *score = (*score * 100.0).floor() / 100.0);
    }
    scores.sort_by(f64::total_cmp);
    scores.dedup();
    // Nobody chooses a threshold that every score passes.
    scores.into_iter().skip(1).take(MOST).collect()
}

fn is_infinite(value: &Json) -> bool {
    value == "Infinity" || value == "-Infinity"
}

fn version(run: &Run) -> Option<&str> {
    run.eval.packages.get("inspect_ai").map(String::as_str)
}

/// The scores that an aggregate sums up: a scorer's own, or one key of them.
#[derive(Clone, Copy)]
struct ScoreSource<'a> {
    scorer: &'a str,
    key: Option<&'a str>,
}

impl<'a> ScoreSource<'a> {
    /// Works out which scores the aggregate is of. A key may have the same name as its scorer; then
    /// the first aggregate of that name is of the whole score, if any metric is declared for it.
    fn of(run: &Run, aggregate: &'a Aggregate) -> ScoreSource<'a> {
        let (name, reducer) = (&aggregate.name, &aggregate.reducer);
        let scorer = aggregate.scorer.as_ref().unwrap_or(name);
        let mut scores = run.samples.iter().filter_map(|one| one.scores.get(scorer));
        let mut declared = run.eval.scorers.as_array().into_iter().flatten();
        let own = declared.find(|spec| spec["name"] == **scorer).map(|spec| &spec["metrics"]);
        let metrics = Some(&run.eval.metrics).filter(|it| !it.is_null()).or(own);
        let mut listed = metrics.and_then(Json::as_array).into_iter().flatten();
        let first = run.results.scores.iter().find(|other| {
            (&other.scorer, &other.name, &other.reducer) == (&aggregate.scorer, name, reducer)
        });
        let is_whole = listed.any(|metric| metric["name"].is_string())
            && first.is_some_and(|first| std::ptr::eq(first, aggregate));
        let is_key = scorer != name || (!is_whole && scores.any(|it| it.value.get(name).is_some()));
        ScoreSource { scorer, key: is_key.then_some(name) }
    }

    /// The name that these scores have in the `scorer` column.
    fn name(self) -> String {
        scorer_name(self.scorer, self.key)
    }

    /// The sample's score, if it was given one; null if that is unscored.
    fn value(self, sample: &Sample) -> Option<&Json> {
        let whole = &sample.scores.get(self.scorer)?.value;
        Some(self.key.map_or(whole, |key| &whole[key]))
    }
}

fn counts(run: &Run, audit: &mut Audit) {
    let (task, results) = (&run.eval.task, &run.results);
    let if_logged = |count| if run.samples.is_empty() { Err(NO_SAMPLES) } else { Ok(count) };
    let is_cut_short = !results.early_stopping.is_null() || results.logged_samples.is_some();
    let if_all_ran = |count| {
        if is_cut_short {
            return Err("the run was stopped early, so not every planned sample ran");
        }
        if_logged(count)
    };
    // Before 0.3.252, Inspect counted a sample as completed if it had a score.
    let scores_tell = is_before(version(run), [0, 3, 252]) && !results.scores.is_empty();
    let is_complete = |sample: &&Sample| {
        if scores_tell { !sample.scores.is_empty() } else { sample.error.is_none() }
    };
    let (logged, complete) = (run.samples.len(), run.samples.iter().filter(is_complete).count());
    let planned = if_all_ran(run.planned_and_logged());
    audit.count(task, "sample_ids × epochs", run.planned(), planned);
    audit.count(task, "total_samples", results.total_samples, if_all_ran(logged));
    audit.count(task, "completed_samples", results.completed_samples, if_logged(complete));
}

fn coverage(run: &Run, source: ScoreSource<'_>, audit: &mut Audit) {
    let scope = source.name();
    if audit.samples.iter().any(|known| known.scope == scope) {
        return;
    }
    let values = run.samples.iter().filter_map(|one| source.value(one));
    let values: Vec<_> = values.filter(|value| !value.is_null()).collect();
    let is_junk = |it: &Json| !it.is_object() && !is_infinite(it) && to_number(it).is_none();
    let junk = values.iter().filter(|it| is_junk(it)).count();
    let planned = run.planned().or(run.results.total_samples);
    let left_out = planned.unwrap_or(0).saturating_sub(values.len() as u64) as usize;
    if junk > 0 {
        let scores = counted(junk, "score");
        let note = format!(
            "`{scope}` gave {scores} that Inspect cannot convert and counts as 0, unless the task has a converter"
        );
        audit.notes.push(note);
    }
    if left_out > 0 && !run.samples.is_empty() {
        let samples = counted(left_out, "planned sample");
        audit.notes.push(format!("the figures of `{scope}` leave out {samples} with no score"));
    }
    let (logged, scored) = (run.samples.len(), values.len());
    audit.samples.push(Coverage { scope, planned, logged, scored });
}

fn reduce<'a>(
    run: &'a Run,
    aggregate: &Aggregate,
    source: ScoreSource<'_>,
    threshold: f64,
) -> Result<Reduced<'a>, &'static str> {
    if run.samples.is_empty() {
        return Err(NO_SAMPLES);
    }
    let reducer = aggregate.reducer.as_deref().unwrap_or("mean");
    let reducer = Reducer::named(reducer).ok_or(CUSTOM_CODE)?;
    // A figure that names no reducer takes the mean of the epochs. It is unreduced only if reducing
    // is off, or if the scorer's other figures name theirs.
    let is_named = |other: &Aggregate| other.scorer == aggregate.scorer && other.reducer.is_some();
    let is_unreduced = aggregate.reducer.is_none()
        && (run.eval.config.epochs_reducer.as_deref() == Some(&[])
            || run.results.scores.iter().any(is_named));
    let given = |sample| Some((sample, source.value(sample)?));
    let given: Vec<(&Sample, &Json)> = run.samples.iter().filter_map(given).collect();
    if given.iter().any(|(_, value)| is_infinite(value)) {
        return Err("a score is infinite");
    }
    let is_excluded = |sample: &Sample| sample.scores[source.scorer].is_excluded();
    let mut reduced = Reduced { scores: Vec::new(), unscored: 0 };
    for epochs in given.chunk_by(|a, b| !is_unreduced && key_of(&a.0.id) == key_of(&b.0.id)) {
        let mut kept = epochs.iter().filter(|(sample, _)| !is_excluded(sample));
        let values: Vec<_> = kept.clone().map(|(_, value)| *value).collect();
        match kept.next().zip(reducer.reduce(&values, threshold, version(run))) {
            Some(((first, _), score)) => reduced.scores.push((first, score)),
            None => reduced.unscored += 1,
        }
    }
    Ok(reduced)
}

fn recompute(run: &Run, metric: &Metric, scores: &[(&Sample, f64)]) -> Recomputed {
    let name = metric.name.trim_start_matches("inspect_ai/");
    if name.starts_with("bootstrap_std") {
        return Err(BOOTSTRAP);
    }
    // Inspect registers its own metrics as `inspect_ai/NAME`; a bare name is the task's own code.
    let declared = [&run.eval.scorers, &run.eval.metrics];
    let is_custom = declared.iter().any(|specs| declares_metric(specs, name));
    let has_options = metric.params.iter().any(|(key, set)| key != "cluster" && !set.is_null());
    if is_custom || has_options || metric.group.is_some() {
        return Err(CUSTOM_CODE);
    }
    let values: Vec<f64> = scores.iter().map(|(_, score)| *score).collect();
    match (name, metric.params.get("cluster").and_then(Json::as_str)) {
        ("accuracy" | "mean", _) if values.is_empty() => Ok(0.0),
        ("accuracy" | "mean", _) => Ok(arithmetic::mean(&values)),
        ("stderr" | "std" | "var", _) if values.len() < 2 => Ok(0.0),
        ("stderr", None) => Ok(arithmetic::standard_error(&values)),
        ("stderr", Some(key)) => {
            let mut known = IndexSet::new();
            let clusters = scores.iter().map(|(sample, _)| &sample.metadata[key]);
            let codes = clusters.map(|cluster| known.insert_full(cluster).0 as u32);
            Ok(arithmetic::clustered_standard_error(&values, codes.collect()))
        }
        ("std", _) => Ok(arithmetic::of(Statistic::Stddev, &values)),
        ("var", _) => Ok(arithmetic::of(Statistic::Variance, &values)),
        _ => Err(CUSTOM_CODE),
    }
}

/// Metrics are declared in lists and dictionaries of any depth. A scorer is not one of its metrics.
fn declares_metric(specs: &Json, name: &str) -> bool {
    match specs {
        Json::Array(items) => items.iter().any(|item| declares_metric(item, name)),
        Json::Object(spec) => match (spec.get("metrics"), spec.get("name")) {
            (Some(metrics), _) => declares_metric(metrics, name),
            (None, Some(Json::String(declared))) => declared == name,
            _ => spec.values().any(|inner| declares_metric(inner, name)),
        },
        _ => false,
    }
}
