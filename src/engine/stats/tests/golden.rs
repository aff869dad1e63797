//! Published bounds must never move. If one of these fails, the change is wrong, not the test: a
//! different way of drawing needs a new method name.

use super::*;

#[test]
fn bootstrap_bounds_are_pinned() {
    use Statistic::*;
    let options = asking(IntervalChoice::Bootstrap);
    let seeded = Options { seed: 7, ..options };
    let (wide, bits, grades) = (scattered(2500, 9973), scattered(3000, 2), scattered(3000, 5));
    let alone = |arm: &ObservedArm| ends(&estimate(arm, LONE, &options));
    let ratio = |a: &ObservedArm, b: &ObservedArm| {
        ends(&compare([(a, LONE), (b, LONE)], Contrast::Ratio, &options)[0])
    };
    let by_fives = |arm| in_units(arm, (0..100).map(|row| row / 5));
    let items: Vec<f64> = (0..100).map(|row| f64::from(row / 5)).collect();
    let [a, b] = [&wide[..100], &wide[100..200]].map(|x| arm(Mean, x, &[]));
    let rare: Vec<f64> = wide.iter().map(|x| (x - 9950.0).max(0.0)).collect();
    let found = [
        alone(&arm(Mean, &wide, &[])),
        ends(&estimate(&arm(Mean, &wide, &[]), LONE, &seeded)),
        alone(&arm(Mean, &rare, &[])),
        alone(&arm(Quantile(0.9), &wide, &[])),
        alone(&by_fives(arm(Quantile(0.5), &wide[..100], &[]))),
        alone(&arm(Geomean, &wide[..100], &[])),
        alone(&arm(Spearman, &wide[..100], &grades[..100])),
        alone(&arm(F1, &bits[..2000], &bits[1000..])),
        alone(&arm(MacroF1(Labels::True), &grades[..2900], &grades[100..])),
        alone(&by_fives(arm(Alpha(Measurement::Ordinal), &grades[..100], &items))),
        ratio(&a, &b),
        ratio(&by_fives(a), &by_fives(b)),
    ];
    let pinned = [
        [4854.355883202531, 5094.516051347683],
        [4848.9954998750745, 5063.924037209869],
        [0.004, 0.052513646911776915],
        [8823.56570644428, 9102.1],
        [3642.480855462448, 6294.0],
        [3339.036963648955, 4709.455636169331],
        [-0.20500422322989081, 0.1861788321542431],
        [0.4663796125294805, 0.5142330360667048],
        [0.1781821361626381, 0.20651826153985042],
        [-0.12029978468246207, 0.10306643238172229],
        [0.8691317466408014, 1.1871304808243706],
        [0.8463788957769703, 1.2194133190639143],
    ];
    assert_eq!(found, pinned);
}

#[test]
fn the_count_of_threads_changes_nothing() {
    let sample = arm(Statistic::Stddev, &scattered(60, 1000), &[]);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| estimate(&sample, LONE, &quick()))
    };
    assert!(on(1).interval.is_some());
    assert_eq!(on(1), on(3));
}
