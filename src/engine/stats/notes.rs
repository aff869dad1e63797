//! What a figure says beside its numbers. Code goes by the variant; only `Display` has the words,
//! which are a lower-case clause and are also the JSON form.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Method, Weakness};
use crate::engine::diagnostic::counted;
use crate::engine::number::grouped;

/// Why a figure has no value.
#[derive(Debug, Clone, PartialEq)]
pub enum Undefined {
    NoRows,
    TooLarge,
    /// The first thing cannot be worked out without the second.
    Needs(&'static str, &'static str),
    ClassAbsent,
    NoItemRatedTwice,
    FewAttempts {
        k: u32,
        items: usize,
        fewest: usize,
    },
    Arithmetic,
    ZeroBaseline,
    /// The group's name, and why the metric has no value there.
    InGroup(String, Box<Undefined>),
    InSubject(Box<Undefined>),
    InBaseline(Box<Undefined>),
    NamedArithmetic,
    Operand {
        name: String,
        reason: String,
    },
    Probe,
    /// No series stays above the other, which the text `none` claims.
    NoCrossover,
    CrossoverAtText(String),
    NoStepHasInterval,
    FirstPeriod,
    NoStandardError,
    RulesChanged,
    IsBaseline,
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Undefined::*;
        f.write_str(match self {
            NoRows => "no rows",
            TooLarge => "the result is too large to hold",
            Needs(what, needed) => return write!(f, "{what} needs {needed}"),
            ClassAbsent => "the class is neither true nor predicted in any row",
            NoItemRatedTwice => "no item has two ratings",
            FewAttempts { k, items, fewest } => {
                let items = counted(*items, "item");
                return write!(f, "fewer than {k} samples in {items} (the fewest is {fewest})");
            }
            Arithmetic => "division by zero, or other arithmetic with no result",
            ZeroBaseline => "division by zero: the baseline is 0",
            InGroup(name, reason) => return write!(f, "where {name}, {reason}"),
            InSubject(reason) => return write!(f, "in the subject, {reason}"),
            InBaseline(reason) => return write!(f, "in the baseline, {reason}"),
            NamedArithmetic => "division by zero, or arithmetic with no finite result",
            Operand { name, reason } => return write!(f, "`{name}` is undefined: {reason}"),
            Probe => "the class is a probe, with no fault to find",
            NoCrossover => "no crossover",
            CrossoverAtText(step) => {
                return write!(f, "the crossover is at `{step}`, which is not a number");
            }
            NoStepHasInterval => "the difference has no interval at any step",
            FirstPeriod => "the first period has none before it",
            NoStandardError => "the change has no standard error",
            RulesChanged => "the period before is scored under another methodology",
            IsBaseline => "this group is the baseline",
        })
    }
}

/// Why a figure that has a value has no interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NoInterval {
    OneUnit,
    NoVariation,
    MostlyWeightless,
    SplitItem,
    TooLarge,
    Exact,
    Misjudged,
    ExtremeQuantile,
    NoResamples,
    Tied,
    FewUnits { needed: usize, units: usize },
    FewRows { needed: usize, rows: usize },
    SmallStratum { needed: usize, units: usize },
    QuantileOutOfReach { q: f64, needed: usize, units: usize },
    ManyRatings { most: usize },
    OftenUndefined { undefined: usize, resamples: usize },
    NamedArithmetic,
    KindHasNone,
}

impl fmt::Display for NoInterval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use NoInterval::*;
        let reason = match *self {
            OneUnit => "fewer than two units",
            NoVariation => "no variation among the units",
            MostlyWeightless => {
                "most rows have no weight; leave them out with `FILTER (WHERE weight > 0)`"
            }
            SplitItem => "an item has rows in more than one unit",
            TooLarge => "the bounds are too large to hold",
            Exact => "counts, totals and extremes are exact for these rows",
            Misjudged => "resampling misjudges `min`, `max` and `DISTINCT`",
            ExtremeQuantile => "resampling misjudges the smallest and largest values",
            NoResamples => "no resamples were asked for",
            Tied => "no variation in nearly all resamples, as the values are so often tied",
            FewUnits { needed, units } => {
                &format!("a bootstrap needs at least {needed} units, and this has {units}")
            }
            FewRows { needed, rows } => {
                &format!("a spread needs at least {needed} rows for one, and this has {rows}")
            }
            SmallStratum { needed, units } => {
                &format!("each stratum needs at least {needed} units, and one has {units}")
            }
            QuantileOutOfReach { q, needed, units } => {
                let (needed, units) = (counted(needed, "unit"), grouped(units));
                &format!("the {q} quantile needs at least {needed}, and this has {units}")
            }
            ManyRatings { most } => &format!(
                "alpha at the ratio level resamples at most {} distinct ratings; round them",
                grouped(most)
            ),
            OftenUndefined { undefined, resamples } => {
                &format!("the figure is undefined in {}", of_resamples(undefined, resamples))
            }
            NamedArithmetic => {
                "arithmetic over named figures has none, and its n is the smallest of theirs"
            }
            KindHasNone => "this kind of figure has none",
        };
        write!(f, "no interval: {reason}")
    }
}

/// Something that a reader of a figure should know. Numbers that are held as text were printed in
/// their figure's own style.
#[derive(Debug, Clone, PartialEq)]
pub enum FigureNote {
    NoInterval(NoInterval),
    UnsuitedChoice {
        asked: Method,
        used: Method,
    },
    UndefinedResamples {
        undefined: usize,
        resamples: usize,
    },
    LowCoverage(Weakness),
    NeverPredicted(usize),
    OnlyPredicted(usize),
    /// How many groups or strata have the note.
    InGroups(usize, Box<FigureNote>),
    EmptyGroups {
        groups: usize,
        columns: String,
    },
    UnevenStrata,
    UnsharedStrata,
    UnpairedGroups,
    RatedOnce(usize),
    NoSharedUnit,
    UnsharedUnits {
        subject: usize,
        baseline: usize,
    },
    NothingToExplode(usize),
    SpelledMissing {
        column: String,
        marker: String,
    },
    RepeatedId(&'static str),
    DifferentMethodologies,
    RepeatedRows(usize),
    HolmAdjusted {
        comparisons: usize,
        alone: String,
    },
    ClassMix {
        largest: String,
        share: String,
        metric: String,
        groups: usize,
        mean: String,
    },
}

impl FigureNote {
    /// What a reader of a table must be told of it, without the advice for the author.
    pub fn caveat(&self) -> Option<String> {
        use FigureNote::*;
        match self {
            LowCoverage(weakness) => Some(weakness.in_words()),
            OnlyPredicted(_) => {
                Some("the average leaves out classes that are only predicted".to_owned())
            }
            InGroups(_, note) => note.caveat(),
            EmptyGroups { .. } | UnevenStrata | UnsharedStrata | UnpairedGroups => {
                Some(self.to_string().replace('`', ""))
            }
            _ => None,
        }
    }
}

impl fmt::Display for FigureNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use FigureNote::*;
        f.write_str(&match self {
            NoInterval(reason) => reason.to_string(),
            UnsuitedChoice { asked, used } => {
                let (asked, used) = (asked.name(), used.name());
                format!("`{asked}` does not suit this figure, so its interval is `{used}`")
            }
            UndefinedResamples { undefined, resamples } => {
                format!("{} left out as undefined", of_resamples(*undefined, *resamples))
            }
            NeverPredicted(1) => "1 class is never predicted and scores 0".to_owned(),
            NeverPredicted(n) => format!("{} classes are never predicted and score 0", grouped(*n)),
            OnlyPredicted(n) => {
                let classes = match n {
                    1 => "1 class that is".to_owned(),
                    _ => format!("{} classes that are", grouped(*n)),
                };
                format!(
                    "the average leaves out {classes} only predicted; a last argument `'all'` \
                     counts every label, as scikit-learn does"
                )
            }
            LowCoverage(weakness) => match weakness.cure() {
                Some(cure) => format!("{}; {cure}", weakness.in_words()),
                None => weakness.in_words(),
            },
            InGroups(groups, note) => format!("in {}, {note}", counted(*groups, "group")),
            EmptyGroups { groups, columns } => format!(
                "the mean leaves out {} by {columns} in which every row is missing or excluded",
                counted(*groups, "group")
            ),
            UnevenStrata => "the groups do not all have the same strata".to_owned(),
            UnsharedStrata => "the arms do not have the same strata".to_owned(),
            UnpairedGroups => {
                "the arms do not have the same groups, so they are compared as independent"
                    .to_owned()
            }
            RatedOnce(items) => format!("{} with one rating left out", counted(*items, "item")),
            NoSharedUnit => {
                "the arms share no unit, so they are compared as independent".to_owned()
            }
            UnsharedUnits { subject, baseline } => format!(
                "{} in one arm only ({} in the subject, {} in the baseline)",
                counted(subject + baseline, "unit"),
                grouped(*subject),
                grouped(*baseline)
            ),
            NothingToExplode(rows) => {
                format!("the table leaves out {} with nothing to explode", counted(*rows, "row"))
            }
            SpelledMissing { column, marker } => format!(
                "`{column}` holds the text `{marker}`, which counts as present here; \
                 `nullif({column}, '{marker}')` makes it missing"
            ),
            RepeatedId(name) => format!(
                "`{name}` repeats; if rows that share it are not independent, make it the unit \
                 (`unit = \"{name}\"`, or `--unit {name}`)"
            ),
            DifferentMethodologies => String::from(
                "the two runs are scored under different methodologies, so part of the \
                 difference may come from the rules",
            ),
            RepeatedRows(rows) => {
                format!("it counts {} that another pooled run has too", counted(*rows, "row"))
            }
            HolmAdjusted { comparisons, alone } => {
                let comparisons = counted(*comparisons, "comparison");
                format!("p is adjusted by Holm’s method for {comparisons}; alone it is {alone}")
            }
            ClassMix { largest, share, metric, groups, mean } => format!(
                "class mix: {largest} holds {share} of the rows behind the pooled {metric}; the \
                 unweighted mean of the {} is {mean}",
                counted(*groups, "group")
            ),
        })
    }
}

fn of_resamples(some: usize, all: usize) -> String {
    format!("{} of {}", grouped(some), counted(all, "resample"))
}

impl Serialize for Undefined {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for FigureNote {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
