//! The sentences under a view's tables.

use std::fmt;

use indexmap::{IndexMap, IndexSet};

use super::builder::label;
use super::wording::{joined, one_line, sentence};
use super::{Bolding, Cell, Edition, Entry, Form, Number, Remark, interval_words};
use crate::engine::diagnostic::counted;
use crate::engine::expr::Formula;
use crate::engine::figure::{Figure, Kind, Metric};
use crate::engine::number::{Style, grouped, plain};
use crate::engine::stats::{FigureNote, Undefined, exact_sum};
use crate::engine::table::Rows;

/// A note under a view's tables. Code goes by the variant; only `Display` has the words, which are
/// whole sentences. The text that a variant holds is names, and numbers in their figure's style.
#[derive(Debug, Clone, PartialEq)]
pub enum ViewNote {
    Source(String),
    Brackets(String),
    TieMark,
    Absent { reason: String, places: Vec<String> },
    Caveat { note: String, places: Vec<String> },
    NoRowLeft,
    Undecided { rows: usize, conditions: Vec<String> },
    Reversal { column: String, group: String, how: String },
    MoreReversals(usize),
    OfPooledFigure(FigureNote),
    NotFullyPaired { metric: String, best: String, others: Vec<String> },
    NotMarkedBest { metric: String, leader: String, rival: String, how: String },
    SharedN { metric: String, n: String },
    StepsPassedOver { x: String, steps: Vec<String> },
    BaselineFollows { baseline: String, columns: Vec<String> },
    HolmAdjusted(usize),
    WholeMatrix(usize),
    PartialMatrix { n: String, of: usize },
    NoExclusions,
    ScoringRule(String),
    HitRule { name: String, rule: String },
    AccuracyTerms,
    RunHash { run: String, seeds: Vec<String>, hash: String },
    MethodologySeed(u64),
    Frontier { x: String, y: String },
    ShapleyEnds { from: String, to: String },
    ShapleyOrders { orders: f64, coalitions: usize },
    UnusedCoalitions(Vec<String>),
    Alert { sigmas: f64 },
    RepeatedRows,
    Top { shown: usize, all: usize },
    NotRanked,
    Bold(Bolding),
    CellTerms(String),
    CellSizes { usual: String, others: Vec<String> },
    Average { across: String },
}

impl ViewNote {
    /// Whether it explains how the tables are written, and so belongs with them.
    pub fn is_notation(&self) -> bool {
        matches!(
            self,
            ViewNote::Brackets(_) | ViewNote::TieMark | ViewNote::Bold(_) | ViewNote::CellTerms(_)
        )
    }
}

impl fmt::Display for ViewNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ViewNote::*;
        let list = |names: &[String]| joined(names.iter().cloned());
        f.write_str(&match self {
            Source(source) => source.clone(),
            Brackets(intervals) => format!("Brackets hold {intervals}."),
            TieMark => format!(
                "“{}” marks a value whose difference from the best could be zero.",
                Remark::Tied
            ),
            Absent { reason, places } => {
                sentence(&format!("{} ({})", reason.replace('`', ""), list(places)))
            }
            Caveat { note, places } => format!("Caveat: {note} ({}).", list(places)),
            Bold(Bolding::Best) => "Bold marks the best value in each column.".to_owned(),
            Bold(Bolding::Tied) => "Bold marks the best value in each column, and any whose \
                                    difference from it could be zero."
                .to_owned(),
            CellTerms(terms) => format!("Each cell is the value {terms}."),
            CellSizes { usual, others } if others.is_empty() => format!("Each cell has {usual}."),
            CellSizes { usual, others } => {
                format!("Each cell has {usual}, except {}.", list(others))
            }
            Average { across } => {
                format!("The average is the plain mean over the values of {across}.")
            }
            NoRowLeft => "No row is left to show.".to_owned(),
            Undecided { rows, conditions } => format!(
                "Left out as undecided: {} in which {} meets a missing value.",
                counted(*rows, "row"),
                list(conditions)
            ),
            Reversal { column, group, how } => {
                format!("Reversal: the {column} for {group} is {how}.")
            }
            MoreReversals(more) => format!("There are {}.", counted(*more, "more reversal")),
            OfPooledFigure(note) => sentence(&note.to_string()),
            NotFullyPaired { metric, best, others } => {
                format!("For {metric}, {best} is not fully paired with {}.", list(others))
            }
            NotMarkedBest { metric, leader, rival, how } => format!(
                "For {metric}, {leader} is not marked best: its difference from {rival} is {how}."
            ),
            SharedN { metric, n } => format!("Each value of {metric} has {n}."),
            StepsPassedOver { x, steps } => format!(
                "The crossover passes over {x} = {}, where a series has no rows.",
                list(steps)
            ),
            BaselineFollows { baseline, columns } => format!(
                "Each row is set against the rows of {baseline} with the same {}.",
                columns.join(" and ")
            ),
            HolmAdjusted(0) => {
                "These comparisons have no p-values, so Holm’s method adjusts nothing.".to_owned()
            }
            HolmAdjusted(comparisons) => format!(
                "Each p is adjusted by Holm’s method for {}; the intervals are not.",
                counted(*comparisons, "comparison")
            ),
            WholeMatrix(rows) => format!("The matrix holds all {}.", counted(*rows, "row")),
            PartialMatrix { n, of } => format!("The matrix has {n} of {}.", grouped(*of)),
            NoExclusions => "No row was excluded.".to_owned(),
            ScoringRule(rule) => format!("Scoring rule: each outcome is given by {rule}."),
            HitRule { name, rule } => format!("The hit {name} is given by {rule}."),
            AccuracyTerms => String::from(
                "Scored is injected less NA. Precision is TP/(TP + FP); recall is TP/injected, so \
                 NA is a miss; the false-positive rate is FP/scored. A class with no TP or FN is \
                 a probe.",
            ),
            RunHash { run, seeds, hash } => {
                let seeds: String = seeds.iter().map(|seed| format!("{seed} and ")).collect();
                format!("The run {run} has {seeds}the hash {hash}.")
            }
            MethodologySeed(seed) => format!("The methodology’s seed is {seed}."),
            Frontier { x, y } => format!(
                "Frontier is 1 where no other row is at least as good on {x} and {y}, and better \
                 on one. It goes by the values, not their intervals."
            ),
            ShapleyEnds { from, to } => {
                format!("The values add up to the change from {from} to {to}.")
            }
            ShapleyOrders { orders, coalitions } => {
                let orders = match *orders {
                    1.0 => "the one order".to_owned(),
                    ..1e15 => format!("the {} orders", grouped(*orders)),
                    _ => "all the orders".to_owned(),
                };
                let coalitions = counted(*coalitions, "coalition");
                format!("Each is a mean over {orders} of joining that {coalitions} allow.")
            }
            UnusedCoalitions(unused) => format!(
                "No complete order passes through {}, so those rows are not used.",
                list(unused)
            ),
            Alert { sigmas } => format!(
                "Alert is 1 where the change from the period before exceeds {}.",
                standard_errors(*sigmas)
            ),
            RepeatedRows => String::from(
                "Some rows here repeat those of another run, so n overstates the evidence.",
            ),
            Top { shown, all } => {
                format!("Shown are the first {} of {}.", grouped(*shown), counted(*all, "group"))
            }
            NotRanked => String::from(
                "No group is marked best, since they are scored under different methodologies.",
            ),
        })
    }
}

/// `2 standard errors`.
pub fn standard_errors(sigmas: f64) -> String {
    format!("{} standard error{}", plain(sigmas), if sigmas == 1.0 { "" } else { "s" })
}

/// What the brackets hold, and why any value or interval is absent.
pub fn about_cells<'a>(cells: impl Iterator<Item = &'a Cell>) -> Vec<ViewNote> {
    let numbers: Vec<&Number> = cells
        .filter_map(|cell| match cell {
            Cell::Number(number) => Some(number),
            Cell::Text(_) => None,
        })
        .collect();
    let has_brackets =
        |number: &Number| matches!(number.form, Form::Interval | Form::Full | Form::Counted);
    let mut absences: IndexMap<String, IndexSet<String>> = IndexMap::new();
    for number in &numbers {
        let figure = &number.figure;
        let reason = match (&figure.undefined, figure.noted_no_interval()) {
            (Some(Undefined::NoCrossover), _) => continue,
            (Some(reason), _) => format!("undefined: {reason}"),
            (None, Some(reason)) if has_brackets(number) => reason.to_string(),
            (None, _) => continue,
        };
        absences.entry(reason).or_default().insert(place(figure));
    }
    let explain = |(reason, places): (String, IndexSet<String>)| ViewNote::Absent {
        reason,
        places: Vec::from_iter(places),
    };
    let bracketed = numbers.iter().filter(|number| has_brackets(number));
    let words = interval_words(bracketed.map(|number| &*number.figure));
    let brackets = words.map(ViewNote::Brackets);
    brackets.into_iter().chain(absences.into_iter().map(explain)).collect()
}

/// The figures' own notes that bear on how far a cell can be trusted, each with the cells it is of.
pub fn about_caveats(entries: &[Entry]) -> Vec<ViewNote> {
    let mut caveats: IndexMap<String, IndexSet<String>> = IndexMap::new();
    for Entry { figure, .. } in entries {
        for note in figure.notes.iter().filter_map(FigureNote::caveat) {
            caveats.entry(note).or_default().insert(place(figure));
        }
    }
    let caveats = caveats.into_iter();
    caveats
        .map(|(note, places)| ViewNote::Caveat { note, places: Vec::from_iter(places) })
        .collect()
}

fn place(figure: &Figure) -> String {
    if figure.group.is_empty() {
        return figure.label.clone();
    }
    format!("{} for {}", figure.label, label(&figure.group))
}

/// How many rows the conditions left undecided. Those of a group with no other row are in no cell.
pub fn about_undecided(rows: &Rows<'_>, conditions: &[Formula]) -> Option<ViewNote> {
    if rows.undecided.is_empty() {
        return None;
    }
    let conditions = conditions.iter().map(|condition| one_line(condition.text())).collect();
    Some(ViewNote::Undecided { rows: rows.undecided.len(), conditions })
}

/// A sentence for each of the first few comparisons that point the other way on like-for-like rows.
pub fn about_reversals(entries: &[Entry]) -> Vec<ViewNote> {
    const MOST: usize = 5;
    let mut notes = Vec::new();
    for Entry { column, figure } in entries {
        for reversal in &figure.reversals {
            let how = figure.reversal_text(reversal).replace('`', "");
            let (column, group) = (column.clone(), label(&figure.group));
            notes.push(ViewNote::Reversal { column, group, how });
        }
    }
    if notes.len() > MOST {
        let more = notes.drain(MOST - 1..).count();
        notes.push(ViewNote::MoreReversals(more));
    }
    notes
}

/// A warning if one of the groups that make up a pooled figure outweighs the rest.
pub fn class_mix(
    edition: Edition,
    metric: &Metric,
    pooled: &Figure,
    groups: &[Entry],
) -> Option<FigureNote> {
    // A total is no weighted mean, and a mean over these very groups gives each the same weight.
    let is_averaged = |column: &String| metric.averaging.columns().any(|it| it == column);
    if (metric.is_total() && edition >= Edition::V0_2Alpha2)
        || groups.first()?.keys().keys().all(is_averaged)
    {
        return None;
    }
    let values: Vec<f64> = groups.iter().filter_map(|entry| entry.figure.value).collect();
    let largest = groups.iter().max_by_key(|entry| entry.figure.n)?;
    if pooled.kind == Kind::Count || values.len() < 2 || largest.figure.n * 2 <= pooled.n {
        return None;
    }
    let share = Style::percent().print(largest.figure.n as f64 / pooled.n as f64);
    let mean = exact_sum(values.iter().copied()) / values.len() as f64;
    Some(FigureNote::ClassMix {
        largest: label(largest.keys()),
        share,
        metric: pooled.label.clone(),
        groups: values.len(),
        mean: pooled.style.print(mean),
    })
}
