//! Where each benchmarking tool keeps its samples and its summaries.

use indexmap::IndexMap;
use serde_json::{Map, Value as Json};

use super::{Benchmark, Sample};
use crate::engine::diagnostic::abbreviate;
use crate::engine::input::BenchTool;
use crate::host::harness::{key_of, spelled_number};

/// The cause, if the document is not as the tool writes it.
type Parsed<T> = Result<T, String>;

pub fn benchmarks(tool: BenchTool, document: &Json) -> Parsed<Vec<Benchmark>> {
    match tool {
        BenchTool::Hyperfine => {
            let metric = document["primary_metric"].as_str().unwrap_or("time_wall_clock");
            each(&document["results"], |result| hyperfine(result, metric))
        }
        BenchTool::Google => google(list(&document["benchmarks"])?),
        BenchTool::Pytest => {
            let results = list(&document["benchmarks"])?;
            let full_name = |result: &Json| text(result, "fullname");
            told_apart(results, results.iter().map(pytest).collect::<Parsed<_>>()?, full_name)
        }
        BenchTool::Jmh => told_apart(list(document)?, each(document, jmh)?, jmh_full_name),
    }
}

/// Gives a longer name to the benchmarks that share one, so that grouping by it cannot mix them.
fn told_apart(
    results: &[Json],
    mut benchmarks: Vec<Benchmark>,
    full_name: impl Fn(&Json) -> Parsed<String>,
) -> Parsed<Vec<Benchmark>> {
    let mut uses: IndexMap<String, usize> = IndexMap::new();
    benchmarks.iter().for_each(|it| *uses.entry(it.name.clone()).or_default() += 1);
    for (benchmark, result) in benchmarks.iter_mut().zip(results) {
        if uses[&benchmark.name] > 1 {
            benchmark.name = full_name(result)?;
        }
    }
    Ok(benchmarks)
}

fn hyperfine(result: &Json, metric: &str) -> Parsed<Benchmark> {
    let statistics = ["count", "mean", "stddev", "median", "min", "max"];
    let mut benchmark = Benchmark {
        name: text(result, "name").or_else(|_| text(result, "command"))?,
        unit: "s".to_owned(),
        params: result["parameters"].clone(),
        reported: picked(result, &statistics),
        ..Benchmark::default()
    };
    let failure = |code: Option<&Json>| {
        code.filter(|code| **code != 0).map(|code| format!("exit code {code}"))
    };
    for (at, time) in list(&result["times"])?.iter().enumerate() {
        let memory = result["memory_usage_byte"].get(at).cloned();
        let extra = Map::from_iter(memory.map(|bytes| ("memory_usage_byte".to_owned(), bytes)));
        let error = failure(result["exit_codes"].get(at));
        benchmark.samples.push(Sample { error, extra, ..sample(time)? });
    }
    // From version 2, each run has several measurements, and each value is an object.
    let unwrapped = |object: &Json| -> Map<String, Json> {
        let members = object.as_object().into_iter().flatten();
        members.map(|(name, it)| (name.clone(), it.get("value").unwrap_or(it).clone())).collect()
    };
    for run in list(&result["measurements"])? {
        let (error, extra) = (failure(run.get("exit_code")), unwrapped(run));
        benchmark.samples.push(Sample { error, extra, ..sample(&run[metric]["value"])? });
    }
    if let Some(first) = result["measurements"].get(0) {
        benchmark.unit = match first[metric]["unit"].as_str() {
            Some("second") => "s",
            Some("byte") => "B",
            other => other.unwrap_or(metric),
        }
        .to_owned();
        benchmark.params = result.get("parameters").map(unwrapped).into();
        benchmark.reported = picked(&result["summary"][metric], &statistics);
    }
    Ok(benchmark)
}

fn google(results: &[Json]) -> Parsed<Vec<Benchmark>> {
    const OWN: [&str; 5] = ["name", "run_name", "run_type", "real_time", "time_unit"];
    const AGGREGATES: [&str; 6] = ["mean", "median", "stddev", "cv", "BigO", "RMS"];
    let mut benchmarks: IndexMap<String, Benchmark> = IndexMap::new();
    for result in results {
        let name = text(result, "name")?;
        let by_ending = name.rsplit_once('_').filter(|(_, ending)| AGGREGATES.contains(ending));
        // Before version 1.5, only its name showed that a result was a summary.
        let aggregate = match result["run_type"].as_str() {
            Some("aggregate") => {
                result["aggregate_name"].as_str().or(by_ending.map(|it| it.1)).or(Some(""))
            }
            Some(_) => None,
            None => by_ending.map(|(_, ending)| ending),
        };
        if matches!(aggregate, Some("BigO" | "RMS")) {
            continue;
        }
        let stem = by_ending.filter(|_| aggregate.is_some()).map_or(&*name, |(stem, _)| stem);
        let name = result["run_name"].as_str().unwrap_or(stem).to_owned();
        let benchmark =
            benchmarks.entry(name.clone()).or_insert(Benchmark { name, ..Benchmark::default() });
        if let Some(aggregate) = aggregate {
            benchmark.reported.push((aggregate.to_owned(), result["real_time"].clone()));
            continue;
        }
        let unit = result["time_unit"].as_str().unwrap_or("ns");
        if !benchmark.samples.is_empty() && benchmark.unit != unit {
            return Err(format!("`{}` has samples in two units", benchmark.name));
        }
        benchmark.unit = unit.to_owned();
        benchmark.is_rounded = result["run_type"].is_null() && result["real_time"].is_u64();
        let mut extra = result.as_object().cloned().unwrap_or_default();
        extra.retain(|key, _| !OWN.contains(&key.as_str()));
        // A run that failed or was skipped is logged with a time of 0.
        benchmark.samples.push(if result["error_occurred"] == true || result["skipped"] == true {
            let message = text(result, "error_message").or_else(|_| text(result, "skip_message"));
            Sample { error: Some(message.unwrap_or_default()), extra, ..Sample::default() }
        } else {
            Sample { extra, ..sample(&result["real_time"])? }
        });
    }
    Ok(benchmarks.into_values().collect())
}

fn pytest(result: &Json) -> Parsed<Benchmark> {
    let stats = &result["stats"];
    Ok(Benchmark {
        name: text(result, "name")?,
        unit: "s".to_owned(),
        params: result["params"].clone(),
        samples: each(&stats["data"], sample)?,
        reported: picked(
            stats,
            &["rounds", "mean", "stddev", "median", "min", "max", "total", "ops"],
        ),
        ..Benchmark::default()
    })
}

fn jmh(result: &Json) -> Parsed<Benchmark> {
    let metric = &result["primaryMetric"];
    let mut samples = Vec::new();
    let of_fork = |fork: usize| Map::from_iter([("fork".to_owned(), fork.into())]);
    for (fork, iterations) in (1..).zip(list(&metric["rawData"])?) {
        for value in list(iterations)? {
            samples.push(Sample { extra: of_fork(fork), ..sample(value)? });
        }
    }
    for (fork, iterations) in (1..).zip(list(&metric["rawDataHistogram"])?) {
        for bin in each(iterations, list)?.into_iter().flatten() {
            let count = bin[1].as_u64().ok_or("a bin of a histogram has no count")?;
            if let Some(further_copies) = count.checked_sub(1) {
                samples.push(Sample { further_copies, extra: of_fork(fork), ..sample(&bin[0])? });
            }
        }
    }
    let mut reported = picked(metric, &["score", "scoreError"]);
    for (percentile, name) in [("0.0", "min"), ("50.0", "median"), ("100.0", "max")] {
        reported
            .extend(metric["scorePercentiles"].get(percentile).map(|it| (name.into(), it.clone())));
    }
    Ok(Benchmark {
        name: text(result, "benchmark")?,
        unit: text(metric, "scoreUnit").unwrap_or_default(),
        params: result["params"].clone(),
        samples,
        reported,
        ..Benchmark::default()
    })
}

/// Such as `parse/avgt/size=10`.
fn jmh_full_name(result: &Json) -> Parsed<String> {
    let mut parts = vec![text(result, "benchmark")?];
    parts.extend(text(result, "mode"));
    parts.extend(result["threads"].as_u64().filter(|&n| n > 1).map(|n| format!("threads={n}")));
    let params = result["params"].as_object().into_iter().flatten();
    parts.extend(params.map(|(name, value)| format!("{name}={}", key_of(value))));
    Ok(parts.join("/"))
}

/// A list that is absent is empty.
fn list(json: &Json) -> Parsed<&[Json]> {
    match json {
        Json::Null => Ok(&[]),
        Json::Array(items) => Ok(items),
        other => {
            Err(format!("`{}` stands where a list should", abbreviate(&other.to_string(), 40)))
        }
    }
}

fn each<'j, T>(json: &'j Json, parse: impl Fn(&'j Json) -> Parsed<T>) -> Parsed<Vec<T>> {
    list(json)?.iter().map(parse).collect()
}

fn text(object: &Json, key: &str) -> Parsed<String> {
    object[key].as_str().map(str::to_owned).ok_or_else(|| format!("a result has no `{key}`"))
}

/// Null, which stands for NaN too, is a missing value.
fn sample(value: &Json) -> Parsed<Sample> {
    match spelled_number(value) {
        None if !value.is_null() && value != "NaN" => {
            Err(format!("the sample `{}` is no number", abbreviate(&value.to_string(), 40)))
        }
        value => Ok(Sample { value, ..Sample::default() }),
    }
}

fn picked(object: &Json, keys: &[&str]) -> Vec<(String, Json)> {
    keys.iter().filter_map(|key| Some(((*key).to_owned(), object.get(key)?.clone()))).collect()
}
