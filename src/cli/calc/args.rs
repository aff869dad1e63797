//! The flags of `calc`, and the rules that they amount to.

use std::path::PathBuf;

use super::flag;
use super::shape::ShapeFlags;
use crate::cli::choices::one_of;
use crate::cli::read_flags::ReadFlags;
use crate::engine::diagnostic::{OneOrMany, Problem, Result, Source};
use crate::engine::methodology::{Averaging, DEFAULT_TABLE, Methodology, Missing, Unit};
use crate::engine::stats::{Contrast, IntervalChoice};
use crate::host::Caller;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  recount calc results.csv
  recount calc results.csv -m 'rate(correct)' --by model
  recount calc results.csv -m 'macro_f1(truth, guess)' --per seed
  recount calc results.csv -m 'mean(score)' --unit qid --where \"arm = 'new'\" --vs \"arm = 'old'\"")]
pub struct Args {
    /// Files or folders of rows, or a sealed run's folder
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// An expression such as 'rate(correct)', or a metric's name; without any, the fields are listed
    #[arg(short, long = "metric", value_name = "EXPR", allow_hyphen_values = true)]
    pub metrics: Vec<String>,
    /// The rows to use; with --vs, the subject's
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub conditions: Vec<String>,
    /// A figure for each group of these columns
    #[arg(long, value_name = "COL", value_delimiter = ',')]
    pub by: Vec<String>,
    /// The baseline's rows, to compare with
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub vs: Option<String>,
    /// How to compare with the baseline
    #[arg(long = "as", value_name = "KIND", requires = "vs", value_parser = one_of::<Contrast>())]
    pub contrast: Option<Contrast>,
    /// Exit 1 unless the one figure matches this, written as in a claim
    #[arg(long, value_name = "NUMBER", allow_hyphen_values = true, requires = "metrics")]
    pub expect: Option<String>,
    /// Take tables, exclusions and metrics from this file
    #[arg(long, value_name = "FILE")]
    pub methodology: Option<PathBuf>,
    /// The methodology's table that expressions read
    #[arg(long, value_name = "NAME")]
    pub table: Option<String>,

    /// Rows that share this column are not independent; comparisons pair on it
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = "Statistics")]
    unit: Vec<String>,
    /// Work the metric out for each value of this column, such as a seed, and take the mean
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = "Statistics")]
    per: Vec<String>,
    /// Give equal weight to each value of this column, such as a task; the values are fixed
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = "Statistics")]
    strata: Vec<String>,
    /// What a missing input means
    #[arg(long, value_name = "RULE", help_heading = "Statistics", value_parser = one_of::<Missing>())]
    missing: Option<Missing>,
    /// An interval other than the aggregate's own
    #[arg(long, value_name = "METHOD", help_heading = "Statistics", value_parser = one_of::<IntervalChoice>())]
    interval: Option<IntervalChoice>,
    /// The interval's level [default: 0.95]
    #[arg(long, help_heading = "Statistics")]
    level: Option<f64>,
    /// Bootstrap resamples [default: 10000]
    #[arg(long, value_name = "N", help_heading = "Statistics")]
    resamples: Option<u32>,
    /// The bootstrap's seed [default: 0]
    #[arg(long, value_name = "N", help_heading = "Statistics")]
    seed: Option<u64>,

    #[command(flatten)]
    shape: ShapeFlags,
    #[command(flatten)]
    pub read: ReadFlags,
}

impl Args {
    /// The methodology file, or else the sealed one, with the flags laid over it. A flag beats every key.
    pub fn rules(&self, caller: &Caller, sealed: Option<Methodology>) -> Result<Methodology> {
        let mut methodology = match &self.methodology {
            Some(path) => {
                let bytes = std::fs::read(caller.resolve(path))
                    .map_err(|error| Problem::io("read", path, &error))?;
                Methodology::parse(&Source::decode(path.display().to_string(), bytes)?)?
            }
            None => sealed.unwrap_or_else(Methodology::none),
        };
        self.set_statistics(&mut methodology)?;
        let table = methodology.tables.entry(DEFAULT_TABLE.to_owned()).or_default();
        self.shape.lay_over(table)?;
        Ok(methodology)
    }

    fn set_statistics(&self, methodology: &mut Methodology) -> Result<()> {
        let unit = (!self.unit.is_empty())
            .then(|| flag("--unit", Unit::Columns(OneOrMany(self.unit.clone()))));
        for metric in methodology.metrics.values_mut().map(|metric| &mut metric.value) {
            metric.unit = unit.clone().or(metric.unit.take());
            metric.missing = self.missing.or(metric.missing);
            metric.interval = self.interval.or(metric.interval);
            metric.per.take_if(|_| !self.per.is_empty());
            metric.strata.take_if(|_| !self.strata.is_empty());
        }
        for table in methodology.tables.values_mut() {
            table.unit = unit.clone().or(table.unit.take());
        }
        let settings = &mut methodology.statistics;
        settings.missing = self.missing.or(settings.missing);
        settings.interval = self.interval.or(settings.interval);
        settings.seed = self.seed.or(settings.seed);
        settings.averaging = Averaging { per: self.per.clone(), strata: self.strata.clone() };
        if let Some(column) = settings.averaging.repeated() {
            let message = format!("`{column}` is named twice in `--per` and `--strata`");
            let help =
                "`--per` is for values that were sampled, and `--strata` for those that are fixed";
            return Err(Problem::cannot_run(message).help(help));
        }
        if let Some(level) = self.level {
            settings.level = Some(flag("--level", level));
        }
        if let Some(count) = self.resamples {
            settings.resamples = Some(flag("--resamples", count));
        }
        settings.validate()
    }
}
