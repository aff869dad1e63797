//! Trials of one design at one size, with intervals from the real program.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::designs::{Design, Method};
use crate::random::Random;

const Z_95: f64 = 1.959_963_984_540_054;

#[derive(Serialize)]
pub struct Trial<'a> {
    design: &'a str,
    size: usize,
    truth: f64,
    trial: usize,
    intervals: Vec<Answer>,
}

/// The bounds are null where recount prints no interval.
#[derive(Serialize)]
struct Answer {
    method: &'static str,
    low: Option<f64>,
    high: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    noted: Option<bool>,
}

#[derive(Deserialize)]
struct Printed {
    figures: Vec<Figure>,
}

#[derive(Deserialize)]
struct Figure {
    value: Option<f64>,
    n: f64,
    interval: Option<Interval>,
    notes: Vec<String>,
}

#[derive(Deserialize)]
struct Interval {
    low: f64,
    high: f64,
}

pub fn run(
    design: &Design,
    size: usize,
    count: usize,
    seed: u64,
    records_notes: bool,
) -> Result<Vec<Trial<'_>>> {
    let folder = tempfile::tempdir()?;
    let samples = folder.path().join("samples.csv");
    write_samples(&samples, design, size, count, Random::new(seed))?;
    let blank = |trial| Trial {
        design: &design.name,
        size,
        truth: rounded(design.truth),
        trial,
        intervals: Vec::new(),
    };
    let mut trials: Vec<Trial> = (0..count).map(blank).collect();
    for (name, method) in &design.methods {
        let figures = figures(&samples, design.metric, method)?;
        if figures.len() != count {
            return Err(format!("{count} trials gave {} figures", figures.len()).into());
        }
        for (trial, figure) in trials.iter_mut().zip(figures) {
            let is_noted = figure.notes.iter().any(|note| note.contains("cover less than 90%"));
            let interval = match method {
                Method::Calc(_) => figure.interval,
                Method::Normal => normal_interval(figure),
            };
            trial.intervals.push(Answer {
                method: name,
                low: interval.as_ref().map(|interval| rounded(interval.low)),
                high: interval.as_ref().map(|interval| rounded(interval.high)),
                noted: records_notes.then_some(is_noted),
            });
        }
    }
    Ok(trials)
}

fn write_samples(
    path: &Path,
    design: &Design,
    size: usize,
    count: usize,
    mut random: Random,
) -> Result<()> {
    let mut file = BufWriter::new(std::fs::File::create(path)?);
    writeln!(file, "trial,unit,arm,task,x,y")?;
    for trial in 0..count {
        for unit in 0..size {
            for row in (design.draw_unit)(&mut random) {
                writeln!(file, "{trial},{unit},{},{},{},{}", row.arm, row.task, row.x, row.y)?;
            }
        }
    }
    Ok(file.flush()?)
}

/// One for each trial, in order.
fn figures(samples: &Path, metric: &str, method: &Method) -> Result<Vec<Figure>> {
    let flags = match method {
        Method::Calc(flags) => &flags[..],
        Method::Normal => &[],
    };
    let output = Command::new(env!("CARGO_BIN_EXE_recount"))
        .arg("calc")
        .arg(samples)
        .args(["-m", metric, "--by", "trial", "--format", "json"])
        .args(flags)
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let printed: Printed = serde_json::from_slice(&output.stdout)?;
    Ok(printed.figures)
}

fn normal_interval(figure: Figure) -> Option<Interval> {
    let rate = figure.value?;
    let half = Z_95 * (rate * (1.0 - rate) / figure.n).sqrt();
    Some(Interval { low: rate - half, high: rate + half })
}

/// Four decimals keep the archive small.
fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}
