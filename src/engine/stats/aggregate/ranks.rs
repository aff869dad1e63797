//! Aggregates of order: extremes, quantiles, the interquartile mean, rank correlations, AUROC
//! and average precision.

use super::moments::correlation;
use super::{Outcome, Undefined};
use crate::engine::stats::exact_sum;

pub fn least(values: &[f64]) -> Outcome {
    values.iter().copied().reduce(f64::min).ok_or(Undefined::NoRows)
}

pub fn greatest(values: &[f64]) -> Outcome {
    values.iter().copied().reduce(f64::max).ok_or(Undefined::NoRows)
}

/// Which quantile is wanted, and by which rule.
#[derive(Clone, Copy)]
pub enum Placement {
    /// Hyndman and Fan's type 7.
    Interpolated(f64),
    /// The least value that this share of the values does not exceed; their type 1.
    Nearest(f64),
}

impl Placement {
    pub fn share(self) -> f64 {
        let (Placement::Interpolated(q) | Placement::Nearest(q)) = self;
        q
    }

    pub fn among(self, count: usize) -> Position {
        match self {
            Placement::Interpolated(q) => Position::of(q, count),
            Placement::Nearest(q) => {
                // The margin keeps a product such as 0.07 × 100 from being rounded past 7.
                let rank = (q * count as f64 * (1.0 - 1e-14)).ceil() as usize;
                let place = rank.saturating_sub(1);
                Position { below: place, above: place, fraction: 0.0 }
            }
        }
    }
}

/// Where a quantile lies among sorted values, which are counted from 0.
#[derive(Clone, Copy)]
pub struct Position {
    pub below: usize,
    pub above: usize,
    fraction: f64,
}

impl Position {
    fn of(q: f64, count: usize) -> Position {
        let place = count.saturating_sub(1) as f64 * q.clamp(0.0, 1.0);
        Position { below: place as usize, above: place.ceil() as usize, fraction: place.fract() }
    }

    pub fn between(self, below: f64, above: f64) -> f64 {
        below + (above - below) * self.fraction
    }
}

/// The quantile by linear interpolation (Hyndman and Fan's type 7); `None` of no values.
pub fn quantile_of_sorted(sorted: &[f64], q: f64) -> Option<f64> {
    let at = Position::of(q, sorted.len());
    Some(at.between(*sorted.get(at.below)?, *sorted.get(at.above)?))
}

/// Finds a quantile of one or more values in any order, without sorting them all.
pub fn quantile_by_selection(values: &mut [f64], placement: Placement) -> f64 {
    let at = placement.among(values.len());
    let (_, below, larger) = values.select_nth_unstable_by(at.below, f64::total_cmp);
    let above = larger.iter().copied().reduce(f64::min);
    at.between(*below, above.unwrap_or(*below))
}

pub fn weighted_quantile(sorted: &[f64], weights: &[f64], n: f64, placement: Placement) -> f64 {
    let at = placement.among(n as usize);
    let (mut passed, mut below) = (0, 0.0);
    for (value, weight) in sorted.iter().zip(weights) {
        if passed <= at.below as i64 {
            below = *value;
        }
        passed += *weight as i64;
        if passed > at.above as i64 {
            return at.between(below, *value);
        }
    }
    below
}

pub fn interquartile_mean(sorted: &[f64], weights: &[f64], n: f64) -> f64 {
    let cut = (n / 4.0).floor();
    let mut passed = 0.0_f64;
    let kept = sorted.iter().zip(weights).filter_map(|(value, weight)| {
        let start = passed.max(cut);
        passed += weight;
        let inside = passed.min(n - cut) - start;
        (inside > 0.0).then_some(inside * value)
    });
    exact_sum(kept) / (n - 2.0 * cut)
}

/// Values replaced by their places among the distinct ones.
pub struct Ranking {
    pub places: Vec<usize>,
    /// The distinct values ascend.
    pub distinct: Vec<f64>,
}

impl Ranking {
    pub fn of(values: &[f64]) -> Ranking {
        let mut distinct = values.to_vec();
        distinct.sort_unstable_by(f64::total_cmp);
        distinct.dedup();
        let place = |value: &f64| distinct.partition_point(|other| other < value);
        Ranking { places: values.iter().map(place).collect(), distinct }
    }

    /// The mean rank of each distinct value, less the mean of all ranks.
    fn centred_ranks(&self, weights: &[f64], n: f64) -> Vec<f64> {
        centred_ranks(self.counts(weights), n)
    }

    /// The total weight of each distinct value.
    pub fn counts(&self, weights: &[f64]) -> Vec<f64> {
        let mut counts = vec![0.0; self.distinct.len()];
        for (place, weight) in self.places.iter().zip(weights) {
            counts[*place] += weight;
        }
        counts
    }
}

/// Turns the counts of ascending values, `n` in all, into mean ranks about zero.
pub fn centred_ranks(mut counts: Vec<f64>, n: f64) -> Vec<f64> {
    let mut passed = -n / 2.0;
    for slot in &mut counts {
        let count = std::mem::replace(slot, passed + *slot / 2.0);
        passed += count;
    }
    counts
}

pub fn spearman([xs, ys]: &[Ranking; 2], weights: &[f64], n: f64) -> Outcome {
    let (x_ranks, y_ranks) = (xs.centred_ranks(weights, n), ys.centred_ranks(weights, n));
    let (mut xx, mut yy, mut xy) = (0.0, 0.0, 0.0);
    for ((x, y), weight) in xs.places.iter().zip(&ys.places).zip(weights) {
        let (x, y) = (x_ranks[*x], y_ranks[*y]);
        xx += weight * x * x;
        yy += weight * y * y;
        xy += weight * x * y;
    }
    correlation(&[n, 0.0, xx, 0.0, yy, xy])
}

/// Kendall's tau-b. The points ascend by `x`.
pub fn kendall(rankings: &[Ranking; 2], weights: &[f64], n: f64) -> Outcome {
    let untied = |ranking: &Ranking| {
        ranking.counts(weights).iter().map(|count| count * (n - count) / 2.0).sum::<f64>()
    };
    let pairs = untied(&rankings[0]) * untied(&rankings[1]);
    if pairs == 0.0 {
        return Err(Undefined::Needs("a correlation", "variation in both inputs"));
    }
    Ok((concordance(rankings, weights) / pairs.sqrt()).clamp(-1.0, 1.0))
}

/// The pairs that both rankings order alike, less those that they order oppositely. The points
/// ascend by `x`.
pub fn concordance([xs, ys]: &[Ranking; 2], weights: &[f64]) -> f64 {
    // This Fenwick tree holds the weight at each `y` of the points with a smaller `x`.
    let mut tree = vec![0.0; ys.distinct.len() + 1];
    let weight_below = |tree: &[f64], mut place: usize| {
        let mut total = 0.0;
        while place > 0 {
            total += tree[place];
            place &= place - 1;
        }
        total
    };
    let (mut start, mut passed, mut lead) = (0, 0.0, 0.0);
    for tie in xs.places.chunk_by(|a, b| a == b) {
        let points = (start..start + tie.len()).filter(|at| weights[*at] > 0.0);
        start += tie.len();
        for at in points.clone() {
            let above = passed - weight_below(&tree, ys.places[at] + 1);
            lead += weights[at] * (weight_below(&tree, ys.places[at]) - above);
        }
        for at in points {
            passed += weights[at];
            let mut node = ys.places[at] + 1;
            while node < tree.len() {
                tree[node] += weights[at];
                node += 1 << node.trailing_zeros();
            }
        }
    }
    lead
}

/// The mean, over the true rows, of the precision among the rows that score at least as high.
pub fn average_precision([truths, scores]: &[Ranking; 2], weights: &[f64], _: f64) -> Outcome {
    let if_true = |(place, weight): (&usize, &f64)| truths.distinct[*place] * weight;
    let of_true: Vec<f64> = truths.places.iter().zip(weights).map(if_true).collect();
    let (mut found, mut seen, mut total) = (0.0, 0.0, 0.0);
    for (hits, rows) in scores.counts(&of_true).into_iter().zip(scores.counts(weights)).rev() {
        found += hits;
        seen += rows;
        if hits > 0.0 {
            total += hits * found / seen;
        }
    }
    if found == 0.0 {
        return Err(Undefined::Needs("average precision", "a true row"));
    }
    Ok(total / found)
}

/// The Mann–Whitney statistic as a share of all pairs of a positive and a negative.
pub fn auroc([truths, scores]: &[Ranking; 2], weights: &[f64], n: f64) -> Outcome {
    let ranks = scores.centred_ranks(weights, n);
    let first = truths.places.partition_point(|place| truths.distinct[*place] == 0.0);
    let (mut positives, mut lead) = (0.0, 0.0);
    for (place, weight) in scores.places.iter().zip(weights).skip(first) {
        positives += weight;
        lead += weight * ranks[*place];
    }
    let pairs = positives * (n - positives);
    if pairs == 0.0 {
        return Err(Undefined::Needs("AUROC", "both true and false rows"));
    }
    Ok((pairs / 2.0 + lead) / pairs)
}
