//! The summaries that benchmarking tools give of their own samples.

use serde_json::Value as Json;

use super::arithmetic::{self, mean};
use super::model::{Audit, CUSTOM_CODE, Coverage, NO_SAMPLES, Recomputed};
use crate::engine::input::BenchTool;
use crate::engine::stats::Statistic;
use crate::host::harness::bench::{Benchmark, Run};

/// JMH's `scoreError` is half the width of an interval at this level.
const JMH_LEVEL: f64 = 0.999;

pub fn audit(run: &Run, audit: &mut Audit) {
    for benchmark in &run.benchmarks {
        let copies =
            benchmark.samples.iter().flat_map(|it| (0..=it.further_copies).map(|_| it.value));
        let values: Vec<f64> = copies.flatten().collect();
        let (scope, logged) = (benchmark.name.clone(), benchmark.len() as usize);
        for (name, reported) in &benchmark.reported {
            if matches!(name.as_str(), "count" | "rounds") {
                let count = if logged == 0 { Err(NO_SAMPLES) } else { Ok(logged) };
                audit.count(&scope, name, reported.clone(), count);
            } else {
                check(run.tool, benchmark, (name, reported), &values, audit);
            }
        }
        audit.samples.push(Coverage { scope, planned: None, logged, scored: values.len() });
    }
}

fn check(
    tool: BenchTool,
    benchmark: &Benchmark,
    (name, reported): (&str, &Json),
    values: &[f64],
    audit: &mut Audit,
) {
    let again = recompute(tool, name, values);
    // Google Benchmark subtracts two large squares to get a variance, which loses this much of it.
    let lost_in = |scale: f64| {
        let lost_variance = 8.0 * f64::EPSILON * values.len() as f64 * scale * scale;
        lost_variance / again.unwrap_or_default().abs().max(lost_variance.sqrt())
    };
    let slack = match (tool, name) {
        (_, "mean" | "median" | "stddev") if benchmark.is_rounded => 1.5,
        // JMH finds its quantile of t only to about six digits.
        (BenchTool::Jmh, "scoreError") => 1e-6 * again.unwrap_or_default(),
        (BenchTool::Google, "stddev") => lost_in(mean(values)),
        (BenchTool::Google, "cv") => lost_in(1.0),
        _ => 0.0,
    };
    audit.figure_within(&benchmark.name, name, reported, again, slack);
}

fn recompute(tool: BenchTool, name: &str, values: &[f64]) -> Recomputed {
    if values.is_empty() {
        return Err(NO_SAMPLES);
    }
    let stddev = if values.len() < 2 { 0.0 } else { arithmetic::of(Statistic::Stddev, values) };
    Ok(match (tool, name) {
        (_, "mean") | (BenchTool::Jmh, "score") => mean(values),
        (_, "median") => arithmetic::of(Statistic::Quantile(0.5), values),
        (_, "min") => arithmetic::of(Statistic::Min, values),
        (_, "max") => arithmetic::of(Statistic::Max, values),
        (_, "stddev") => stddev,
        (_, "cv") if stddev == 0.0 => 0.0,
        (_, "cv") => stddev / mean(values),
        (BenchTool::Pytest, "total") => arithmetic::sum(values.iter().copied()),
        (BenchTool::Pytest, "ops") => 1.0 / mean(values),
        (BenchTool::Jmh, "scoreError") => arithmetic::half_width(values, JMH_LEVEL),
        _ => return Err(CUSTOM_CODE),
    })
}
