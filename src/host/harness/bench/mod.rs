//! The JSON of benchmarking tools: a row for each raw sample, and none for the tool's summaries.

mod tools;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::row::Rows;
use super::{Content, Log, LogFile};
use crate::engine::diagnostic::{Result, counted, listed};
use crate::engine::input::BenchTool;
use crate::engine::table::Limits;

const USUAL_ROW_BYTES: u64 = 128;

pub struct Run {
    pub tool: BenchTool,
    pub benchmarks: Vec<Benchmark>,
}

/// One command or function under one setting of its parameters.
#[derive(Default)]
pub struct Benchmark {
    pub name: String,
    pub unit: String,
    params: Json,
    pub samples: Vec<Sample>,
    /// What the tool says of the samples, by the name of each statistic.
    pub reported: Vec<(String, Json)>,
    /// Whether the tool rounded every value to a whole number.
    pub is_rounded: bool,
}

#[derive(Default)]
pub struct Sample {
    pub value: Option<f64>,
    /// A histogram gives a value once for all the samples that had it.
    pub further_copies: u64,
    error: Option<String>,
    /// What else the tool measured.
    extra: Map<String, Json>,
}

#[derive(Serialize)]
struct Row<'a> {
    benchmark: &'a str,
    sample: u64,
    value: Option<f64>,
    unit: &'a str,
    error: Option<&'a str>,
    #[serde(skip_serializing_if = "Json::is_null")]
    params: &'a Json,
    #[serde(skip_serializing_if = "Map::is_empty")]
    extra: &'a Map<String, Json>,
}

pub fn log(file: &LogFile, limits: &Limits) -> Result<Log> {
    let size = file.path.metadata().map_or(0, |metadata| metadata.len());
    let document: Json =
        file.parse(&Limits { document_bytes: limits.plausible_bytes(size), ..*limits })?;
    let Some(tool) = BenchTool::of(&document.to_string()) else {
        let message =
            "this is not the JSON of hyperfine, Google Benchmark, pytest-benchmark or JMH";
        let help =
            "leave out `--input`; if it lies among such files, pass `--attach` with its name";
        return Err(file.refusal(message).help(help));
    };
    let benchmarks = tools::benchmarks(tool, &document).map_err(|cause| {
        file.refusal(format!("this file from {} is malformed: {cause}", tool.name()))
            .help("write it again; without `--input` it is read as plain JSON")
    })?;
    let run = Run { tool, benchmarks };
    // JMH's histograms can stand for far more samples than the file has bytes.
    let samples = run.benchmarks.iter().map(Benchmark::len).fold(0, u64::saturating_add);
    let as_rows = limits.check_document_bytes(samples.saturating_mul(USUAL_ROW_BYTES));
    as_rows.map_err(|problem| problem.in_file(&file.name).note("that is its size as rows"))?;
    Ok(Log {
        file: file.name.clone(),
        consumed: vec![file.name.clone()],
        content: Content::Bench(run),
    })
}

impl Benchmark {
    /// The number of its samples.
    pub fn len(&self) -> u64 {
        let counts = self.samples.iter().map(|sample| sample.further_copies.saturating_add(1));
        counts.fold(0, u64::saturating_add)
    }
}

impl Run {
    /// How to get the samples that a file lacks.
    pub(super) fn cure(&self) -> &'static str {
        match self.tool {
            BenchTool::Google => "run it without `--benchmark_report_aggregates_only`",
            BenchTool::Pytest => "run it with `--benchmark-json` or `--benchmark-save-data`",
            BenchTool::Hyperfine | BenchTool::Jmh => "run it again, and keep the raw samples",
        }
    }

    pub(super) fn write(&self, rows: &mut Rows) -> Result<()> {
        for Benchmark { name, unit, params, samples, .. } in &self.benchmarks {
            let copies = samples.iter().flat_map(|it| (0..=it.further_copies).map(move |_| it));
            for (sample, Sample { value, error, extra, .. }) in (1..).zip(copies) {
                let (value, error) = (*value, error.as_deref());
                rows.push(&Row { benchmark: name, sample, value, unit, error, params, extra })?;
            }
        }
        Ok(())
    }

    /// Gives each message with its help.
    pub(super) fn warnings(&self) -> Vec<(String, &'static str)> {
        let (sampled, bare): (Vec<_>, Vec<_>) =
            self.benchmarks.iter().partition(|benchmark| !benchmark.samples.is_empty());
        let mut warnings = Vec::new();
        if !bare.is_empty() {
            let names = listed(bare.iter().map(|benchmark| &benchmark.name));
            warnings.push((
                format!("there are no raw samples, and so no rows, for {names}"),
                self.cure(),
            ));
        }
        let units: IndexSet<&String> = sampled.iter().map(|benchmark| &benchmark.unit).collect();
        if units.len() > 1 {
            let message =
                format!("`value` is in several units, which `unit` tells apart: {}", listed(units));
            let help = "keep each figure to one unit, or convert times with \
                        `number(value || replace(unit, '/op', ''), 'ms')`";
            warnings.push((message, help));
        }
        let samples = sampled.iter().flat_map(|benchmark| &benchmark.samples);
        let failed = samples.filter(|sample| sample.error.is_some()).count();
        if failed > 0 {
            let message = format!("{} failed, as `error` shows", counted(failed, "sample"));
            warnings.push((message, "leave such samples out with the condition `error IS NULL`"));
        }
        warnings
    }
}
