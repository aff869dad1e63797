//! How often do the 95% intervals that recount prints hold the truth?
//!
//!     cargo bench --bench coverage -- [--run NAME] [--trials N] [--seed N] [--out DIR]
//!
//! Each trial draws a sample from a population whose true value is known, and `recount calc` gives
//! its interval. The study writes a row for each trial; the methodologies `coverage-v1` and `coverage-v2` score them.

mod designs;
mod hard_designs;
mod random;
mod trials;

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Arguments {
    /// Make only this run.
    #[arg(long, value_parser = ["coverage", "coverage-2"])]
    run: Option<String>,
    /// Trials of each design at each size, in place of the published number.
    #[arg(long)]
    trials: Option<usize>,
    /// Added to every seed, for other draws than the published ones.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The folder in which each run's rows get a folder.
    #[arg(long, default_value = "results")]
    out: PathBuf,
    /// Passed by `cargo bench`.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let runs = [
        Run { name: "coverage", studies: designs::studies(), seed: 0, records_notes: false },
        Run {
            name: "coverage-2",
            studies: hard_designs::studies(),
            seed: 1000,
            records_notes: true,
        },
    ];
    for run in runs {
        if arguments.run.as_ref().is_none_or(|name| name == run.name) {
            run.write(&arguments)?;
        }
    }
    Ok(())
}

struct Run {
    name: &'static str,
    studies: Vec<designs::Study>,
    /// Each design at each size takes the next seed after this one.
    seed: u64,
    /// Whether its rows say if each figure had a note on low coverage.
    records_notes: bool,
}

impl Run {
    fn write(&self, arguments: &Arguments) -> Result<()> {
        let folder = arguments.out.join(self.name);
        std::fs::create_dir_all(&folder)?;
        let mut seed = self.seed + arguments.seed;
        for study in &self.studies {
            let path = folder.join(format!("{}.jsonl", study.name));
            let mut file = BufWriter::new(File::create(&path)?);
            let count = arguments.trials.unwrap_or(study.trials);
            for design in &study.designs {
                for &size in study.sizes {
                    seed += 1;
                    for trial in trials::run(design, size, count, seed, self.records_notes)? {
                        writeln!(file, "{}", serde_json::to_string(&trial)?)?;
                    }
                }
            }
            file.flush()?;
            eprintln!("wrote {}", path.display());
        }
        Ok(())
    }
}
