//! Comparisons whose sign comes from which rows each arm has, and not from how the arms did.
//!
//! Only values are worked out here, each from the observations that the comparison has already
//! read, so the cost is about one more pass over the arms for each column.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::averaging::Layout;
use super::sample::Sample;
use super::{Figure, Metric};
use crate::engine::diagnostic::{Code, Problem, counted};
use crate::engine::expr::Aggregate;
use crate::engine::number::grouped;
use crate::engine::stats::{self, Contrast};

/// A value of a column, or an overlap of units, that is smaller than this in an arm says little.
const FEWEST: usize = 3;
/// Two values this close, relatively, differ only by rounding.
const NOISE: f64 = 1e-12;

/// Like-for-like rows on which a comparison points the other way.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Reversal {
    /// The column within whose values it does so; `None` for the units that both arms have.
    pub column: Option<String>,
    /// Whether it is the mean over the strata that both arms have that does so, and not each one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_of_mean: bool,
    /// How many values of the column, or how many units, both arms have.
    pub shared: usize,
    /// The comparison's least and greatest value there; `None` where a ratio is undefined.
    pub least: Option<f64>,
    pub greatest: Option<f64>,
}

/// The subject and the baseline, each with its own definition of the metric.
pub(super) struct ComparedArms<'a> {
    pub arms: [(&'a Metric, &'a Sample<'a>); 2],
    pub contrast: Contrast,
}

/// Some rows of each arm, as ascending positions within it.
type Subset = [Vec<u32>; 2];

impl ComparedArms<'_> {
    /// Tells the figure of the comparison which units its arms share, and where it is reversed.
    pub fn examine(&self, figure: &mut Figure) {
        let shared = self.shared_units().filter(|(units, _)| 0 < *units && *units < figure.units);
        figure.shared_units = shared.as_ref().map(|(units, _)| *units);
        let (Some(subject), Some(baseline)) = (&figure.subject, &figure.baseline) else {
            return;
        };
        let overall = subject.value.zip(baseline.value).map_or(0.0, |(a, b)| direction([a, b]));
        let metric = self.arms[0].0;
        let counts_rows =
            metric.term.aggregates().iter().all(|call| call.aggregate == Aggregate::CountRows);
        if overall == 0.0 || figure.value.is_none() || counts_rows {
            return;
        }
        // A clear lead that is gone on the shared units misleads as much as one that turns.
        let level = self.contrast.apply(1.0, 1.0);
        let is_clear = figure.interval.is_some_and(|it| !(it.low..=it.high).contains(&level));
        let is_gone = |there: f64| there == -overall || (is_clear && there == 0.0);
        let smaller_arm = subject.units.min(baseline.units);
        if let Some((units, subset)) = shared
            && (units >= FEWEST || 2 * units >= smaller_arm)
        {
            let reversal = self.reversed_in(&[subset], is_gone);
            figure.reversals.extend(reversal.map(|found| Reversal { shared: units, ..found }));
        }
        figure.reversals.extend(self.reversed_in_shared_strata(is_gone));
        // Within one value of its own input or unit, a metric has little left to vary.
        let calls = metric.term.aggregates();
        let is_own = |column: &str| {
            let mut inputs = calls.iter().flat_map(|call| &call.inputs);
            metric.unit == [column]
                || metric.averaging.columns().any(|it| it == column)
                || inputs.any(|input| input.names().any(|name| name == column))
        };
        for column in metric.groupings.iter().filter(|column| !is_own(column)) {
            let reversal = self
                .strata(column)
                .and_then(|all| self.reversed_in(&all, |there| there == -overall));
            let named = |found| Reversal { column: Some(column.clone()), ..found };
            figure.reversals.extend(reversal.map(named));
        }
    }

    /// Tries the strata that both arms have, and then those that both have within each group.
    fn reversed_in_shared_strata(&self, is_gone: impl Fn(f64) -> bool) -> Option<Reversal> {
        let averaging = &self.arms[0].0.averaging;
        if averaging.strata.is_empty() {
            return None;
        }
        let columns = Vec::from_iter(averaging.columns().map(String::as_str));
        let strata = averaging.strata_keys();
        let mut choices = vec![strata.clone()];
        if self.layouts().iter().any(|layout| layout.is_ragged(averaging)) {
            choices.push(0..strata.end);
        }
        choices.into_iter().find_map(|keys| {
            let cells =
                Some(Layout::shared(self.layouts(), keys.clone())).filter(|it| !it.is_all)?;
            let found = self.reversed_in(&[cells.rows], &is_gone)?;
            let column = Some(columns[keys].join(", "));
            Some(Reversal { column, is_of_mean: true, shared: cells.values, ..found })
        })
    }

    fn layouts(&self) -> [&Layout; 2] {
        self.arms.map(|(_, sample)| &sample.layout)
    }

    /// How many units both arms have, and their rows.
    fn shared_units(&self) -> Option<(usize, Subset)> {
        let averaging = &self.arms[0].0.averaging;
        if !averaging.per.is_empty() {
            let groups = Layout::shared(self.layouts(), averaging.per_keys());
            return Some((groups.values, groups.rows));
        }
        let units = [self.arms[0].1.arm.units.as_ref()?, self.arms[1].1.arm.units.as_ref()?];
        let of_subject: HashSet<u32> = units[0].iter().copied().collect();
        let shared: HashSet<u32> =
            units[1].iter().copied().filter(|unit| of_subject.contains(unit)).collect();
        let rows_of = |units: &Vec<u32>| {
            (0..units.len() as u32).filter(|&row| shared.contains(&units[row as usize])).collect()
        };
        Some((shared.len(), units.map(rows_of)))
    }

    /// The rows of each value of the column that both arms have. There are none unless two or
    /// more values have a few rows in each arm, and those hold half of an arm. That passes over
    /// a column that defines the arms, and one that is nearly an id.
    fn strata(&self, column: &str) -> Option<Vec<Subset>> {
        let [ours, theirs] = self.arms.map(|(_, sample)| rows_by_key(sample, column));
        let mut theirs = theirs?;
        let strata: Vec<Subset> = (ours?.into_iter())
            .filter_map(|(key, ours)| Some([ours, theirs.remove(&key)?]))
            .collect();
        let sizeable: Vec<&Subset> =
            strata.iter().filter(|subset| subset.iter().all(|rows| rows.len() >= FEWEST)).collect();
        let holds_half = |arm: usize| {
            let rows: usize = sizeable.iter().map(|subset| subset[arm].len()).sum();
            2 * rows >= self.arms[arm].1.arm.len
        };
        (sizeable.len() >= 2 && (holds_half(0) || holds_half(1))).then_some(strata)
    }

    /// A reversal, if the direction of the comparison is reversed in every subset that has a value.
    fn reversed_in(
        &self,
        subsets: &[Subset],
        is_reversed: impl Fn(f64) -> bool,
    ) -> Option<Reversal> {
        let mut comparisons = Vec::new();
        for subset in subsets {
            let values = [0, 1].map(|arm| value_on(self.arms[arm], &subset[arm]));
            let [Some(subject), Some(baseline)] = values else {
                continue;
            };
            if !is_reversed(direction([subject, baseline])) {
                return None;
            }
            comparisons.push(self.contrast.apply(subject, baseline));
        }
        if comparisons.len() < subsets.len().min(2) {
            return None;
        }
        let finite = || comparisons.iter().copied().filter(|value| value.is_finite());
        Some(Reversal {
            column: None,
            is_of_mean: false,
            shared: comparisons.len(),
            least: finite().reduce(f64::min),
            greatest: finite().reduce(f64::max),
        })
    }
}

/// 1 if the subject is the greater, −1 if the baseline is, and 0 if they are level.
fn direction([subject, baseline]: [f64; 2]) -> f64 {
    let difference = subject - baseline;
    if difference.abs() <= NOISE * subject.abs().max(baseline.abs()) {
        0.0
    } else {
        difference.signum()
    }
}

/// An arm's rows under each key of a column, unless the table lacks the column.
fn rows_by_key(sample: &Sample<'_>, column: &str) -> Option<HashMap<Vec<String>, Vec<u32>>> {
    let table = sample.rows.table;
    if !table.has_column(column) {
        return None;
    }
    let grouping = table.grouping(&[column.to_owned()]).ok()?;
    let mut by_id: HashMap<u32, Vec<u32>> = HashMap::default();
    for (position, &row) in sample.observed.iter().enumerate() {
        by_id.entry(grouping.ids[row as usize]).or_default().push(position as u32);
    }
    if by_id.values().filter(|rows| rows.len() >= FEWEST).count() < 2 {
        return None;
    }
    Some(by_id.into_iter().map(|(id, rows)| (grouping.keys(id), rows)).collect())
}

/// The metric's value on some rows of its arm.
fn value_on((metric, sample): (&Metric, &Sample<'_>), rows: &[u32]) -> Option<f64> {
    if !metric.averaging.is_none() {
        return metric.mean_on(sample, rows);
    }
    let narrowed = sample.arm.narrowed(rows);
    let values = narrowed.aggregates.iter().map(|observations| stats::value(observations).ok());
    metric.term.value(&values.collect::<Vec<_>>())
}

impl Figure {
    /// `6 of 12 tasks shared`, if the arms have some of their units in common but not all.
    pub fn shared_units_text(&self) -> Option<String> {
        let shared = grouped(self.shared_units?);
        Some(format!("{shared} of {} {} shared", grouped(self.units), self.unit_noun()))
    }

    /// What the units are called, in the plural.
    pub fn unit_noun(&self) -> &str {
        self.unit_label.as_deref().unwrap_or("units")
    }

    /// `+4.6 pp over all rows, but −6.4 pp to −4.3 pp within each of the 2 values of `tier` …`.
    pub fn reversal_text(&self, reversal: &Reversal) -> String {
        let there = match reversal.least.zip(reversal.greatest) {
            Some((least, greatest)) => {
                let mut ends = [least, greatest].map(|end| self.style.print(end)).to_vec();
                ends.dedup();
                ends.join(" to ")
            }
            None => "the other way round".to_owned(),
        };
        let shared = grouped(reversal.shared);
        let rows = match &reversal.column {
            Some(column) if reversal.is_of_mean => {
                format!("on the {} of `{column}`", counted(reversal.shared, "value"))
            }
            Some(column) => format!("within each of the {shared} values of `{column}`"),
            None if reversal.shared == 1 => format!("on the one of the {}", self.unit_noun()),
            None => format!("on the {shared} {}", self.unit_noun()),
        };
        format!("{} over all rows, but {there} {rows} that both arms have", self.value_text())
    }

    /// A clause for each reversal, to stand among the figure's notes.
    pub fn reversal_notes(&self) -> impl Iterator<Item = String> {
        let note = |reversal| format!("reversal: it is {}", self.reversal_text(reversal));
        self.reversals.iter().map(note)
    }

    /// A warning, without a place, for each reversal. `name` says which comparison this is.
    pub fn reversal_warnings(&self, name: &str) -> Vec<Problem> {
        let warning = |reversal: &Reversal| {
            let help = match &reversal.column {
                Some(column) if reversal.is_of_mean => format!(
                    "run both arms on every `{column}`, or compare them only on those that they share"
                ),
                Some(column) => format!(
                    "the arms hold different mixes of `{column}`; compare them within each of its values"
                ),
                None => format!(
                    "run both arms on the same {}, or compare them only on those that they share",
                    self.unit_noun()
                ),
            };
            let message = format!("{name} is {}", self.reversal_text(reversal));
            Problem::new(Code::Reversal, message).help(help)
        };
        self.reversals.iter().map(warning).collect()
    }
}
