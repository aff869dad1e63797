//! A figure under the other definitions that authors commonly use.

use std::fmt;

use super::sample::Codes;
use super::{Figure, Kind, Metric};
use crate::engine::methodology::Averaging;
use crate::engine::stats::{Convention, Estimate, Measure, Statistic, exact_sum};
use crate::engine::table::Rows;

/// A column with more values than this names items, and nobody averages over its groups.
const MOST_GROUPS: u32 = 200;

#[derive(Debug, Clone, PartialEq)]
pub enum Definition {
    Convention(Convention),
    MeanOfGroups(String),
    Pooled,
    ExcludedKept,
    MissingAsZero,
    SupersededRun(String),
    EarlierMethodology(String),
}

impl Definition {
    /// Whether it gives the same quantity at an earlier time.
    pub fn is_older(&self) -> bool {
        matches!(self, Definition::SupersededRun(_) | Definition::EarlierMethodology(_))
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Definition::Convention(convention) => f.write_str(match convention {
                Convention::NearestRank => "the nearest-rank quantile, without interpolation",
                Convention::Interpolated => "the interpolated quantile, not the nearest rank",
                Convention::Population => {
                    "the population form, which divides by n and not by n − 1"
                }
                Convention::Sample => "the sample form, which divides by n − 1 and not by n",
                Convention::AllLabels => {
                    "the macro average over all labels, with those that are only predicted"
                }
                Convention::TrueLabels => {
                    "the macro average without the labels that are only predicted"
                }
            }),
            Definition::Pooled => {
                f.write_str("the figure on all the rows together, not the mean of the groups")
            }
            Definition::MeanOfGroups(column) => {
                write!(f, "the mean of the groups by `{column}`, not the pooled mean")
            }
            Definition::ExcludedKept => f.write_str("the figure with the excluded rows kept"),
            Definition::MissingAsZero => {
                f.write_str("the figure with missing values counted as zero")
            }
            Definition::SupersededRun(run) => write!(f, "the figure in the superseded run `{run}`"),
            Definition::EarlierMethodology(version) => {
                write!(f, "the figure under the earlier methodology `{version}`")
            }
        }
    }
}

/// A figure under another definition has a value and an n, but may have no interval.
#[derive(Debug, Clone)]
pub struct Alternative {
    pub definition: Definition,
    pub figure: Figure,
}

impl Alternative {
    /// The figure under each definition that suits its metric. `arms` has the metric and the rows of
    /// the subject and, for a comparison, of the baseline.
    pub fn of_rows(figure: &Figure, arms: &[(&Metric, &Rows<'_>)]) -> Vec<Alternative> {
        use Definition::{ExcludedKept, MeanOfGroups, MissingAsZero, Pooled};
        let other = figure.nature.statistic.and_then(Statistic::other_convention);
        let columns = arms.first().map(|(metric, rows)| metric.grouping_columns(rows));
        let definitions = other
            .map(|(convention, _)| Definition::Convention(convention))
            .into_iter()
            .chain([Pooled, ExcludedKept, MissingAsZero])
            .chain(columns.into_iter().flatten().map(MeanOfGroups));
        let alternative = |definition: Definition| {
            let under = |(metric, rows): &(&Metric, &Rows<'_>)| {
                metric.without_interval().estimate_under(&definition, rows)
            };
            let estimates = arms.iter().map(under).collect::<Option<Vec<_>>>()?;
            let estimate = match (figure.kind, &estimates[..]) {
                (Kind::Comparison(contrast), [subject, baseline]) => Estimate {
                    value: Some(contrast.apply(subject.value?, baseline.value?)),
                    n: subject.n + baseline.n,
                    ..Estimate::default()
                },
                _ => estimates.into_iter().next()?,
            };
            Some(Alternative {
                definition,
                figure: Figure { estimate, dispersion: None, ..figure.clone() },
            })
        };
        definitions.filter_map(alternative).collect()
    }
}

impl Metric {
    /// The loaded columns that split the rows into a few groups.
    fn grouping_columns(&self, rows: &Rows<'_>) -> Vec<String> {
        let inputs: Vec<&str> =
            self.term.aggregates().into_iter().flat_map(|call| call.columns()).collect();
        let columns =
            rows.table.column_names().filter(|name| !inputs.contains(name)).map(str::to_owned);
        let has_few_keys = |column: &String| {
            let grouping = rows.table.grouping(std::slice::from_ref(column));
            grouping.is_ok_and(|grouping| (2..=MOST_GROUPS).contains(&grouping.count()))
        };
        columns.filter(has_few_keys).collect()
    }

    fn estimate_under(&self, definition: &Definition, rows: &Rows<'_>) -> Option<Estimate> {
        let figure = |rows: &Rows<'_>| self.figure(rows).ok();
        match definition {
            Definition::ExcludedKept => figure(&rows.with_excluded()).map(|figure| figure.estimate),
            Definition::MeanOfGroups(column) => {
                let measure = self.lone_statistic().map(Statistic::measure);
                if self.kind == Kind::Count
                    || !self.averaging.is_none()
                    || measure == Some(Measure::Total)
                {
                    return None;
                }
                let groups = rows.split(std::slice::from_ref(column)).ok()?;
                let values: Vec<f64> =
                    groups.iter().filter_map(|(_, rows)| figure(rows)?.value).collect();
                let value = exact_sum(values.iter().copied()) / values.len() as f64;
                Some(Estimate { value: Some(value), n: rows.used.len(), ..Estimate::default() })
            }
            Definition::Pooled if !self.averaging.is_none() => {
                let pooled = Metric { averaging: Averaging::default(), ..self.clone() };
                pooled.figure(rows).ok().map(|figure| figure.estimate)
            }
            Definition::Convention(convention) => {
                let (own, statistic) = self.lone_statistic()?.other_convention()?;
                let mut sample = self.sample(rows, &mut Codes::default()).ok()?;
                sample.arm.aggregates[0].statistic = statistic;
                sample.pieces = self.pieces(&sample.arm, &sample.layout);
                (own == *convention).then(|| self.estimate(&sample))
            }
            Definition::MissingAsZero => self.with_missing_as_zero(rows),
            Definition::Pooled
            | Definition::SupersededRun(_)
            | Definition::EarlierMethodology(_) => None,
        }
    }

    fn with_missing_as_zero(&self, rows: &Rows<'_>) -> Option<Estimate> {
        let is_mean = matches!(self.lone_statistic()?, Statistic::Mean | Statistic::Rate);
        if !is_mean || !self.averaging.is_none() {
            return None;
        }
        let sample = self.sample(rows, &mut Codes::default()).ok()?;
        let observed = &sample.arm.aggregates[0].x;
        let (total, n) = (exact_sum(observed.iter().copied()), observed.len() + sample.missing);
        let (scale, shift) = self.term.affine().filter(|_| !observed.is_empty())?;
        Some(Estimate {
            value: Some(scale * total / n as f64 + shift),
            n,
            k: (self.kind == Kind::Rate).then_some(total as usize),
            units: n,
            ..Estimate::default()
        })
    }
}
