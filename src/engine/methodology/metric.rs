//! Metrics and the statistical settings that they may carry.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::engine::diagnostic::{Code, Located, OneOrMany, Problem, Result};
use crate::engine::expr::Formula;
use crate::engine::number::Style;
use crate::engine::stats::{IntervalChoice, Options};

/// What a missing input to a metric means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Missing {
    /// Stop, naming the row.
    #[default]
    Error,
    /// Leave the row out of n, and count it.
    Exclude,
    /// Count it as zero or false, staying in n.
    Zero,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Better {
    Higher,
    Lower,
}

/// What a `±` stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Spread {
    /// The sample standard deviation.
    Sd,
    /// The population standard deviation.
    SdPop,
    /// The standard error.
    Se,
    /// Half the width of the interval.
    Ci,
}

impl Spread {
    pub fn name(self) -> &'static str {
        match self {
            Spread::Sd => "standard deviation (SD)",
            Spread::SdPop => "population SD",
            Spread::Se => "standard error (SE)",
            Spread::Ci => "half-width of the interval (CI)",
        }
    }
}

/// What was sampled independently: the column or columns that rows of one unit share, or `false`
/// for the row itself.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`unit` is a column's name, a list of names, or false")]
pub enum Unit {
    Columns(OneOrMany),
    Row(bool),
}

impl Unit {
    pub fn columns(&self) -> &[String] {
        match self {
            Unit::Columns(columns) => columns,
            Unit::Row(_) => &[],
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub unit: Option<Located<Unit>>,
    /// What the units are called, in the plural, such as "questions".
    pub unit_label: Option<String>,
    pub missing: Option<Missing>,
    pub interval: Option<IntervalChoice>,
    /// The intervals' two-sided level; 0.95 if absent.
    pub level: Option<Located<f64>>,
    /// Bootstrap resamples; 10,000 if absent.
    pub resamples: Option<Located<u32>>,
    /// The bootstrap's seed; 0 if absent.
    pub seed: Option<u64>,
    /// Only the flags of `calc` give every metric a `per` and `strata`.
    #[serde(skip)]
    pub averaging: Averaging,
}

/// The columns over whose values a metric is averaged.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Averaging {
    /// Their values are a sample, as seeds are.
    pub per: Vec<String>,
    /// Their values are fixed, as the tasks of a benchmark are.
    pub strata: Vec<String>,
}

impl Averaging {
    pub fn is_none(&self) -> bool {
        self.per.is_empty() && self.strata.is_empty()
    }

    pub fn columns(&self) -> impl Iterator<Item = &String> {
        self.per.iter().chain(&self.strata)
    }

    /// A column that is named twice, if there is one.
    pub fn repeated(&self) -> Option<&String> {
        self.columns().find(|column| self.columns().filter(|other| other == column).count() > 1)
    }
}

impl Settings {
    /// These settings, with those that they leave out taken from `below`.
    pub(super) fn over(&self, below: &Settings) -> Settings {
        let (ours, below) = (self.clone(), below.clone());
        let label_below = if ours.unit.is_none() { below.unit_label } else { None };
        Settings {
            unit: ours.unit.or(below.unit),
            unit_label: ours.unit_label.or(label_below),
            missing: ours.missing.or(below.missing),
            interval: ours.interval.or(below.interval),
            level: ours.level.or(below.level),
            resamples: ours.resamples.or(below.resamples),
            seed: ours.seed.or(below.seed),
            averaging: below.averaging,
        }
    }

    pub fn options(&self) -> Options {
        let default = Options::default();
        Options {
            level: self.level.as_deref().copied().unwrap_or(default.level),
            interval: self.interval,
            resamples: self.resamples.as_deref().copied().unwrap_or(default.resamples),
            seed: self.seed.unwrap_or(default.seed),
            ..default
        }
    }

    pub fn validate(&self) -> Result<()> {
        if let Some(level) = &self.level
            && !(0.5..=0.999999).contains(&level.value)
        {
            let problem =
                level.problem(Code::BadConfig, "the level must be at least 0.5 and below 1");
            return Err(problem.help("write it as a fraction, such as 0.95"));
        }
        if let Some(resamples) = &self.resamples
            && !(100..=1_000_000).contains(&resamples.value)
        {
            let problem =
                resamples.problem(Code::BadConfig, "resamples must be from 100 to 1,000,000");
            return Err(problem.help("the default is 10000"));
        }
        check_unit(self.unit.as_ref())
    }
}

pub(super) fn check_unit(unit: Option<&Located<Unit>>) -> Result<()> {
    if let Some(unit) = unit
        && unit.value == Unit::Row(true)
    {
        let help = "name the column that the rows of one unit share, or write `false` for the row";
        return Err(unit.problem(Code::BadConfig, "`unit = true` names no column").help(help));
    }
    Ok(())
}

/// A named expression over rows.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MetricRule {
    /// Arithmetic over aggregates and other metrics' names.
    #[serde(rename = "value")]
    pub formula: Option<Formula>,
    /// Its name for readers.
    pub label: Option<String>,
    pub description: Option<String>,
    /// The table that it reads; `rows` if absent.
    pub table: Option<Located<String>>,
    /// The rows that it is about.
    #[serde(rename = "where")]
    pub condition: Option<Formula>,
    pub unit: Option<Located<Unit>>,
    /// What the units are called, in the plural.
    pub unit_label: Option<String>,
    /// Works the metric out for each value of these columns, such as a seed, and takes the mean.
    pub per: Option<Located<OneOrMany>>,
    /// Gives each value of these columns, such as a task, equal weight. They are fixed, not sampled.
    pub strata: Option<Located<OneOrMany>>,
    pub missing: Option<Missing>,
    pub interval: Option<IntervalChoice>,
    /// The least and the greatest value that it can have. Its interval is kept inside them.
    pub bounds: Option<Located<[f64; 2]>>,
    /// Whether a bare number in a claim is a percentage, so that `74.0` holds for 0.74.
    pub percent: Option<Located<bool>>,
    pub better: Option<Better>,
    /// What a bare `±` in a claim stands for.
    pub spread: Option<Spread>,
    /// How it is printed, as an example: "0.0%", "$0.00", "0 ms".
    pub display: Option<Located<String>>,
}

impl MetricRule {
    pub fn style(&self) -> Result<Option<Style>> {
        let style = self.display.as_ref().map(parse_display).transpose()?;
        let Some(percent) = self.percent.as_ref().filter(|percent| percent.value) else {
            return Ok(style);
        };
        match style.unwrap_or_else(Style::percent).with_bare_percent() {
            Some(style) => Ok(Some(style)),
            None => Err(percent
                .problem(Code::BadConfig, "`percent` does not suit a `display` in another unit")
                .help("write `display` as \"0.0%\" or \"0.0\", or drop `percent`")),
        }
    }

    pub fn averaging(&self) -> Averaging {
        let [per, strata] = [&self.per, &self.strata]
            .map(|columns| columns.as_ref().map_or_else(Vec::new, |columns| columns.to_vec()));
        Averaging { per, strata }
    }

    pub fn validate(&self) -> Result<()> {
        self.style()?;
        if let Some(condition) = &self.condition {
            condition.require_row_level()?;
        }
        if let Some(bounds) = &self.bounds
            && bounds[0].partial_cmp(&bounds[1]) != Some(Ordering::Less)
        {
            let problem =
                bounds.problem(Code::BadConfig, "the first bound must be below the second");
            return Err(problem.help("write them as in `[0, 1]` or `[0, inf]`"));
        }
        if let Some(column) = self.averaging().repeated()
            && let Some(place) = self.strata.as_ref().or(self.per.as_ref())
        {
            let message = format!("`{column}` is named twice in `per` and `strata`");
            let help =
                "`per` is for values that were sampled, and `strata` for those that are fixed";
            return Err(place.problem(Code::BadConfig, message).help(help));
        }
        check_unit(self.unit.as_ref())
    }

    /// This sealed metric with a later entry's wording. The entry may also say which way is better,
    /// if the sealed one does not, but may change no figure.
    pub(super) fn reworded(&self, name: &str, later: &Located<MetricRule>) -> Result<MetricRule> {
        let meaning = |rule: &MetricRule| MetricRule {
            label: None,
            description: None,
            display: None,
            better: None,
            spread: None,
            percent: None,
            ..rule.clone()
        };
        let turns_better = self.better.zip(later.better).is_some_and(|(sealed, now)| sealed != now);
        if turns_better || ![MetricRule::default(), meaning(self)].contains(&meaning(later)) {
            let message = format!("`{name}` is a sealed metric, and this entry redefines it");
            let help = "give the new metric a new name; of a sealed one only `label`, \
                        `description`, `display`, `percent` and `spread` can change, \
                        and `better` can be added";
            return Err(later.problem(Code::MethodologyChanged, message).help(help));
        }
        Ok(MetricRule {
            label: later.label.clone().or_else(|| self.label.clone()),
            description: later.description.clone().or_else(|| self.description.clone()),
            display: later.display.clone().or_else(|| self.display.clone()),
            better: self.better.or(later.better),
            spread: later.spread.or(self.spread),
            percent: later.percent.clone().or_else(|| self.percent.clone()),
            ..self.clone()
        })
    }
}

pub fn parse_display(display: &Located<String>) -> Result<Style, Problem> {
    Style::parse(display).ok_or_else(|| {
        display.problem(Code::BadConfig, "`display` must be an example of a number").help(
            "write it as it should look: \"0.0%\", \"0.000\", \"$0.00\", \"0 ms\" or \"0.0×\"",
        )
    })
}
