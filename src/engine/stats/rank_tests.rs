//! Wilcoxon's signed-rank test and Mann–Whitney's, two-sided, as scipy's defaults give them.

use super::distribution::normal_tail;
use super::side::Side;
use super::{Statistic, exact_sum};

/// Up to this many pairs Wilcoxon's test is exact, if no difference is zero or tied in size.
const MOST_EXACT_PAIRS: usize = 50;
/// Up to this many pairs it is exact in any case.
const MOST_EXACT_TIED_PAIRS: usize = 13;
/// Mann–Whitney's test is exact if nothing is tied and an arm has no more values than this.
const MOST_EXACT_ARM: usize = 8;

/// The p-value, if both metrics are a centre of their rows. A unit stands for the mean of its rows.
/// Paired arms are tested on the units that both have.
pub fn p_value(sides: [&Side; 2], is_paired: bool) -> Option<f64> {
    let [(_, ours), (_, theirs)] = [sides[0].lone()?, sides[1].lone()?];
    if ours != theirs {
        return None;
    }
    let [a, b] = [by_unit(sides[0], is_paired)?, by_unit(sides[1], is_paired)?];
    if !is_paired {
        return mann_whitney([a, b].map(|arm| arm.into_iter().map(|(_, value)| value).collect()));
    }
    let mut others = b.iter().peekable();
    let difference = |(unit, value): &(u32, f64)| {
        while others.next_if(|(other, _)| other < unit).is_some() {}
        others.next_if(|(other, _)| other == unit).map(|(_, other)| value - other)
    };
    wilcoxon(&a.iter().filter_map(difference).collect::<Vec<_>>())
}

/// Each unit's code and mean. If the arms are paired, the codes ascend.
fn by_unit(side: &Side, is_paired: bool) -> Option<Vec<(u32, f64)>> {
    use Statistic::{Geomean, Iqm, Mean, Ndcg, PassAtK, PassHatK, Rate};
    let (sample, _) = side.lone()?;
    let is_centre = sample.statistic.is_median()
        || matches!(
            sample.statistic,
            Mean | Rate | Geomean | Iqm | Ndcg(_) | PassAtK(_) | PassHatK(_)
        );
    if !is_centre || sample.has_split_item || side.value.is_err() {
        return None;
    }
    let mut points: Vec<_> = side.units_of(&sample.rows).zip(sample.x.iter().copied()).collect();
    let has_repeats = side.units < points.len();
    if is_paired || has_repeats {
        points.sort_unstable_by_key(|(unit, _)| *unit);
    }
    if !has_repeats {
        return Some(points);
    }
    let mean = |rows: &[(u32, f64)]| {
        (rows[0].0, exact_sum(rows.iter().map(|(_, x)| *x)) / rows.len() as f64)
    };
    Some(points.chunk_by(|a, b| a.0 == b.0).map(mean).collect())
}

/// Values that are equal, and so share a rank.
struct Tie {
    rank: f64,
    size: f64,
    /// How many of them are marked.
    marked: f64,
}

fn ties(values: impl Iterator<Item = (f64, bool)>) -> Vec<Tie> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut passed = 0.0;
    let tie = |equal: &[(f64, bool)]| {
        let size = equal.len() as f64;
        let marked = equal.iter().filter(|(_, is_marked)| *is_marked).count() as f64;
        passed += size;
        Tie { rank: passed - (size - 1.0) / 2.0, size, marked }
    };
    values.chunk_by(|a, b| a.0 == b.0).map(tie).collect()
}

/// The sum of the marked values' ranks, and the sum of t³ − t over ties of size t.
fn sums(ties: &[Tie]) -> (f64, f64) {
    let ranks = ties.iter().map(|tie| tie.rank * tie.marked).sum();
    (ranks, ties.iter().map(|tie| tie.size * (tie.size * tie.size - 1.0)).sum())
}

/// Differences of zero are dropped, and the normal approximation has no continuity correction.
pub fn wilcoxon(differences: &[f64]) -> Option<f64> {
    let nonzero = differences.iter().filter(|difference| **difference != 0.0);
    let n = nonzero.clone().count() as f64;
    if n == 0.0 {
        return (!differences.is_empty()).then_some(1.0);
    }
    let ties = ties(nonzero.map(|difference| (difference.abs(), *difference > 0.0)));
    let (positive, tied) = sums(&ties);
    let total = n * (n + 1.0) / 2.0;
    let smaller = positive.min(total - positive);
    let is_plain = ties.len() == differences.len();
    let most_exact = if is_plain { MOST_EXACT_PAIRS } else { MOST_EXACT_TIED_PAIRS };
    if differences.len() > most_exact {
        let variance = (total * (2.0 * n + 1.0) - tied / 4.0) / 12.0;
        return Some(2.0 * normal_tail((total / 2.0 - smaller) / variance.sqrt()));
    }
    // Each rank is as likely to have either sign. Doubled, tied ranks are whole numbers too.
    let mut chances = vec![0.0; (2.0 * smaller) as usize + 1];
    chances[0] = 1.0;
    for tie in &ties {
        for _ in 0..tie.size as usize {
            for sum in (0..chances.len()).rev() {
                let without = sum.checked_sub((2.0 * tie.rank) as usize);
                chances[sum] = (chances[sum] + without.map_or(0.0, |rest| chances[rest])) / 2.0;
            }
        }
    }
    Some((2.0 * chances.iter().sum::<f64>()).min(1.0))
}

/// The normal approximation has a continuity correction.
pub fn mann_whitney([a, b]: [Vec<f64>; 2]) -> Option<f64> {
    let (few, many) = (a.len().min(b.len()), a.len().max(b.len()));
    if few == 0 {
        return None;
    }
    let ties = ties(a.iter().map(|x| (*x, true)).chain(b.iter().map(|x| (*x, false))));
    let (ranks, tied) = sums(&ties);
    let (size, pairs, n) = (a.len() as f64, few as f64 * many as f64, (few + many) as f64);
    let wins = ranks - size * (size + 1.0) / 2.0;
    let smaller = wins.min(pairs - wins);
    let tail = if ties.len() == 1 {
        1.0
    } else if tied == 0.0 && few <= MOST_EXACT_ARM {
        chance_of_at_most(smaller as usize, few, many)
    } else {
        let variance = pairs / 12.0 * (n + 1.0 - tied / (n * (n - 1.0)));
        normal_tail((pairs / 2.0 - smaller - 0.5) / variance.sqrt())
    };
    Some((2.0 * tail).min(1.0))
}

/// The chance that one arm wins no more than this many pairs. The orders with each number of wins
/// are counted by the coefficients of Π (1 − q^(many + i)) / (1 − q^i), for i up to `few`.
fn chance_of_at_most(wins: usize, few: usize, many: usize) -> f64 {
    let mut counts = vec![0.0; wins + 1];
    counts[0] = 1.0;
    let mut orders = 1.0;
    for i in 1..=few {
        for at in (many + i..=wins).rev() {
            counts[at] -= counts[at - many - i];
        }
        for at in i..=wins {
            counts[at] += counts[at - i];
        }
        orders *= (many + i) as f64 / i as f64;
    }
    exact_sum(counts) / orders
}
