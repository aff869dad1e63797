//! Aggregates over items: each item's rows become one point, which no longer names the item.

use super::{Outcome, Sample};
use crate::engine::stats::{FigureNote, Undefined, exact_sum};

use crate::engine::stats::units::Numbering;

#[derive(Clone, Default)]
struct Item {
    rows: Vec<u32>,
    values: Vec<f64>,
    /// The second of three inputs.
    scores: Vec<f64>,
}

/// An item's score, from its numbers of attempts and of passes, and from k.
type Chance = fn(usize, usize, u32) -> f64;

/// What one point of a sample stands for.
#[derive(Clone, Copy)]
pub enum Points {
    Rows,
    /// A point is a query's nDCG over its first k rows.
    Rankings(u32),
    /// A point is an item's chance of passing in k attempts.
    Attempts(u32, Chance),
    /// A point is the set of ratings that an item received.
    Ratings,
}

impl Points {
    /// Makes the sample's observations into points. The error says why the value is undefined.
    pub fn gather(self, sample: &mut Sample, units: Option<&[u32]>) -> Result<(), Undefined> {
        match self {
            Points::Rows => Ok(()),
            Points::Rankings(k) => {
                score_rankings(sample, units, k);
                Ok(())
            }
            Points::Attempts(k, chance) => score_attempts(sample, units, k, chance),
            Points::Ratings => collect_ratings(sample, units),
        }
    }
}

pub fn distinct(items: &[f64]) -> Outcome {
    Ok(Numbering::of(items.iter().map(|item| *item as u32)).count as f64)
}

pub fn any_passes(n: usize, passes: usize, k: u32) -> f64 {
    1.0 - all_pass(n, n - passes, k)
}

/// The chance that `k` of `n` attempts, taken without replacement, are all passes.
pub fn all_pass(n: usize, passes: usize, k: u32) -> f64 {
    let factor = |taken: usize| passes.saturating_sub(taken) as f64 / (n - taken) as f64;
    (0..k as usize).map(factor).product()
}

fn score_attempts(
    sample: &mut Sample,
    units: Option<&[u32]>,
    k: u32,
    chance: Chance,
) -> Result<(), Undefined> {
    let items = items_of(sample);
    let sizes = items.iter().map(|item| item.rows.len());
    let short = sizes.clone().filter(|size| *size < k as usize);
    if let Some(fewest) = short.clone().min() {
        return Err(Undefined::FewAttempts { k, items: short.count(), fewest });
    }
    let passes = |item: &Item| item.values.iter().filter(|x| **x != 0.0).count();
    let scores = items.iter().map(|item| chance(item.rows.len(), passes(item), k));
    sample.x = scores.collect();
    place(sample, &items, units);
    Ok(())
}

fn score_rankings(sample: &mut Sample, units: Option<&[u32]>, k: u32) {
    let queries = items_of(sample);
    let normalised = |query: &Item| {
        let ideal = discounted_gain(&query.values, &query.values, k);
        if ideal == 0.0 { 0.0 } else { discounted_gain(&query.values, &query.scores, k) / ideal }
    };
    sample.x = queries.iter().map(normalised).collect();
    place(sample, &queries, units);
}

/// The DCG of the k rows that score highest. Rows that tie share their mean gain, so the order in
/// which they were written cannot matter.
fn discounted_gain(gains: &[f64], scores: &[f64], k: u32) -> f64 {
    let mut rows: Vec<(f64, f64)> =
        scores.iter().map(|score| score + 0.0).zip(gains.iter().copied()).collect();
    rows.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut discounts = (0..k).map(|rank| 1.0 / libm::log2(f64::from(rank) + 2.0));
    let of_tie = |tie: &[(f64, f64)]| {
        let gain = exact_sum(tie.iter().map(|(_, gain)| *gain)) / tie.len() as f64;
        gain * discounts.by_ref().take(tie.len()).sum::<f64>()
    };
    rows.chunk_by(|a, b| a.0 == b.0).take(k as usize).map(of_tie).sum()
}

fn collect_ratings(sample: &mut Sample, units: Option<&[u32]>) -> Result<(), Undefined> {
    let (mut items, lone): (Vec<_>, Vec<_>) =
        items_of(sample).into_iter().partition(|item| item.rows.len() > 1);
    if !lone.is_empty() {
        if items.is_empty() {
            return Err(Undefined::NoItemRatedTwice);
        }
        sample.notes.push(FigureNote::RatedOnce(lone.len()));
        sample.used = items.iter().flat_map(|item| &item.rows).copied().collect();
    }
    for item in &mut items {
        item.values.sort_unstable_by(f64::total_cmp);
    }
    items.sort_unstable_by(|a, b| {
        let order = a.values.partial_cmp(&b.values);
        order.unwrap_or(std::cmp::Ordering::Equal)
    });
    place(sample, &items, units);
    let mut sets = Vec::with_capacity(items.len());
    for item in items {
        if sample.ratings.last() != Some(&item.values) {
            sample.ratings.push(item.values);
        }
        sets.push((sample.ratings.len() - 1) as f64);
    }
    sample.x = sets.into();
    Ok(())
}

fn items_of(sample: &Sample) -> Vec<Item> {
    let (scores, names) = sample.y.split_at(sample.y.len() - sample.x.len());
    let numbering = Numbering::of(names.iter().map(|item| *item as u32));
    let mut items = vec![Item::default(); numbering.count];
    for ((number, row), value) in numbering.numbers.iter().zip(&*sample.rows).zip(&*sample.x) {
        let item = &mut items[*number as usize];
        item.rows.push(*row);
        item.values.push(value + 0.0);
    }
    for (number, score) in numbering.numbers.iter().zip(scores) {
        items[*number as usize].scores.push(*score);
    }
    items
}

/// Puts each item in the unit of its rows.
fn place(sample: &mut Sample, items: &[Item], units: Option<&[u32]>) {
    let unit = |row: u32| units.map_or(row, |units| units[row as usize]);
    let is_split = |item: &Item| item.rows.iter().any(|row| unit(*row) != unit(item.rows[0]));
    sample.has_split_item = items.iter().any(is_split);
    sample.rows = items.iter().map(|item| item.rows[0]).collect();
    sample.y = &[];
}
