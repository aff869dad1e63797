//! The two-sided test that a correlation is zero, as scipy's defaults give it.

use super::Statistic;
use super::aggregate::Sample;
use super::aggregate::ranks::{Ranking, concordance};
use super::distribution::{normal_tail, t_tail};
use super::side::Side;
use super::units::tally;

/// Up to this many rows without ties, Kendall's test is exact.
const MOST_EXACT: f64 = 33.0;

/// The p-value, if the metric is a correlation of three or more independent rows.
pub fn p_value(side: &Side) -> Option<f64> {
    let (sample, [_, shift]) = side.lone()?;
    let (r, n) = (*sample.value.as_ref().ok()?, side.n() as f64);
    if shift != 0.0 || n < 3.0 || side.units < side.n() {
        return None;
    }
    match sample.statistic {
        Statistic::Pearson | Statistic::Spearman if r.abs() == 1.0 => Some(0.0),
        Statistic::Pearson | Statistic::Spearman => {
            Some(2.0 * t_tail(r * ((n - 2.0) / ((1.0 - r) * (1.0 + r))).sqrt(), n - 2.0))
        }
        Statistic::Kendall => Some(kendall(sample, n)),
        _ => None,
    }
}

fn kendall(sample: &Sample, n: f64) -> f64 {
    let points = tally(sample.points());
    let weights: Vec<f64> = points.iter().map(|(_, count)| f64::from(*count)).collect();
    let (xs, ys): (Vec<_>, Vec<_>) = points.iter().map(|(at, _)| (at.x(), at.y())).unzip();
    let rankings = [Ranking::of(&xs), Ranking::of(&ys)];
    let lead = concordance(&rankings, &weights).abs();
    let pairs = n * (n - 1.0);
    let inversions = (pairs / 2.0 - lead) / 2.0;
    let has_ties = rankings.iter().any(|ranking| ranking.distinct.len() < n as usize);
    if !has_ties && (n <= MOST_EXACT || inversions <= 1.0) {
        return (2.0 * chance_of_at_most(inversions as usize, n as usize)).min(1.0);
    }
    // These are the three sums over ties in the variance of Kendall (1970), equation 4.5.
    let [x, y] = rankings.map(|ranking| {
        let mut sums = [0.0; 3];
        for tie in ranking.counts(&weights) {
            sums[0] += tie * (tie - 1.0);
            sums[1] += tie * (tie - 1.0) * (tie - 2.0);
            sums[2] += tie * (tie - 1.0) * (2.0 * tie + 5.0);
        }
        sums
    });
    let variance = (pairs * (2.0 * n + 5.0) - x[2] - y[2]) / 18.0
        + x[0] * y[0] / (2.0 * pairs)
        + x[1] * y[1] / (9.0 * pairs * (n - 2.0));
    2.0 * normal_tail(lead / variance.sqrt())
}

/// The chance that a random order of `n` things has no more than this many pairs out of order.
fn chance_of_at_most(inversions: usize, n: usize) -> f64 {
    let mut chances = vec![0.0; inversions + 1];
    chances[0] = 1.0;
    for size in 2..=n {
        // The newest thing is as likely to be ahead of any number of the earlier ones.
        for total in (0..=inversions).rev() {
            let reachable = &chances[(total + 1).saturating_sub(size)..=total];
            chances[total] = reachable.iter().sum::<f64>() / size as f64;
        }
    }
    chances.iter().sum()
}
