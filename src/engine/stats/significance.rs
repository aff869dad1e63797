//! Exact p-values, and their adjustment for many comparisons.

use std::ops::RangeInclusive;

/// Fisher's two-sided test of two independent rates, each given as `[k, n]`.
pub fn fisher(a: [usize; 2], b: [usize; 2]) -> f64 {
    let ([ka, na], [kb, nb]) = (a.min(b), a.max(b));
    let hits = ka + kb;
    let mode = (hits as u128 + 1) * (na as u128 + 1) / (na as u128 + nb as u128 + 2);
    let rise = |k: usize| {
        (hits - k) as f64 * (na - k) as f64 / ((k + 1) as f64 * (nb + k + 1 - hits) as f64)
    };
    let support = hits.saturating_sub(nb)..=hits.min(na);
    as_rare_as(ka, support, mode as usize, rise)
}

/// McNemar's exact test, from the counts of the two kinds of discordant pair.
pub fn mcnemar(only_a: usize, only_b: usize) -> f64 {
    let n = only_a + only_b;
    let rise = |k: usize| (n - k) as f64 / (k + 1) as f64;
    as_rare_as(only_a.min(only_b), 0..=n, n / 2, rise)
}

/// The chance of an outcome no likelier than the observed one. `rise(k)` is P(k + 1) / P(k), so
/// weights relative to the mode need no factorials.
fn as_rare_as(
    observed: usize,
    support: RangeInclusive<usize>,
    mode: usize,
    rise: impl Fn(usize) -> f64,
) -> f64 {
    let walk = |weight: &mut f64, (k, factor): (usize, f64)| {
        *weight *= factor;
        (*weight > f64::MIN_POSITIVE).then_some((k, *weight))
    };
    let up = (mode..*support.end()).map(|k| (k + 1, rise(k)));
    let down = (*support.start()..mode).rev().map(|k| (k, 1.0 / rise(k)));
    let mut weights = vec![(mode, 1.0)];
    weights.extend(up.scan(1.0, walk).chain(down.scan(1.0, walk)));
    let seen = weights.iter().find(|(k, _)| *k == observed);
    // The margin keeps rounding from splitting outcomes that are equally likely.
    let limit = seen.map_or(0.0, |(_, weight)| weight * (1.0 + 1e-9));
    let all = weights.iter().map(|(_, weight)| *weight);
    let rare = all.clone().filter(|weight| *weight <= limit);
    super::exact_sum(rare) / super::exact_sum(all)
}

/// Holm's step-down adjustment, in the order given.
pub fn holm(p: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p.len()).collect();
    order.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    let mut adjusted = vec![0.0; p.len()];
    let mut floor = 0.0_f64;
    for (rank, index) in order.into_iter().enumerate() {
        floor = floor.max(p[index] * (p.len() - rank) as f64).min(1.0);
        adjusted[index] = floor;
    }
    adjusted
}
