//! What must hold for any rows.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use Statistic::*;

const STATISTICS: [Statistic; 33] = [
    Count,
    Sum,
    Rate,
    Mean,
    Quantile(0.5),
    Stddev,
    Variance,
    Geomean,
    Iqm,
    Pearson,
    Spearman,
    F1,
    MacroPrecision(Labels::True),
    MacroF1(Labels::All),
    WeightedF1,
    CountedRate,
    WeightedMean,
    NearestRank(0.5),
    StddevPop,
    VariancePop,
    Entropy,
    Kendall,
    AveragePrecision,
    Ece(10),
    BalancedAccuracy,
    Mcc,
    Kappa,
    Auroc,
    Alpha(Measurement::Nominal),
    Alpha(Measurement::Ordinal),
    Alpha(Measurement::Ratio),
    PassAtK(1),
    PassHatK(1),
];

#[derive(Debug, Clone, Copy)]
struct Row {
    unit: u32,
    x: f64,
    y: f64,
}

fn rows() -> impl Strategy<Value = Vec<Row>> {
    let row = (0..14_u32, 0.01..9.0, 0.01..9.0).prop_map(|(unit, x, y)| Row { unit, x, y });
    prop::collection::vec(row, 20..40)
}

fn arm_of(statistic: Statistic, rows: &[Row], has_units: bool) -> ObservedArm {
    let (bit, class) = (|v: f64| f64::from(v > 4.0), |v: f64| (v / 3.0).floor());
    let inputs = rows.iter().map(|&Row { unit, x, y }| match statistic {
        Count | Rate | F1 => (bit(x), bit(y)),
        Auroc | AveragePrecision | Ece(_) => (bit(x), y / 9.0),
        CountedRate => (class(x), 2.0 + class(y)),
        MacroPrecision(_) | MacroF1(_) | WeightedF1 | Entropy | BalancedAccuracy | Mcc | Kappa => {
            (class(x), class(y))
        }
        Alpha(_) => (class(x), f64::from(unit)),
        PassAtK(_) | PassHatK(_) => (bit(x), f64::from(unit)),
        _ => (x, y),
    });
    let (x, y): (Vec<_>, Vec<_>) = inputs.unzip();
    let takes_one = statistic.roles().len() == 1;
    ObservedArm {
        units: has_units.then(|| rows.iter().map(|row| row.unit).collect()),
        ..arm(statistic, &x, if takes_one { &[] } else { &y })
    }
}

fn width(estimate: &Estimate) -> f64 {
    let [low, high] = ends(estimate);
    high - low
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn row_order_and_unit_codes_change_no_bit(
        (before, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle())),
        has_units: bool,
    ) {
        let recode = |row: &Row| Row { unit: 4_000_000 - 1001 * row.unit, ..*row };
        let after: Vec<Row> = shuffled.iter().map(recode).collect();
        for statistic in STATISTICS {
            let of = |rows: &[Row]| estimate(&arm_of(statistic, rows, has_units), LONE, &quick());
            prop_assert_eq!(of(&before), of(&after), "{:?}", statistic);
        }
    }

    #[test]
    fn swapping_the_arms_mirrors_a_difference(a in rows(), b in rows(), has_units: bool) {
        for statistic in [Rate, Mean, Quantile(0.5), Kappa] {
            let [a, b] = [&a, &b].map(|rows| arm_of(statistic, rows, has_units));
            let [[forth, ..], [back, ..]] = [[&a, &b], [&b, &a]]
                .map(|arms| compare(arms.map(|arm| (arm, LONE)), Contrast::Difference, &quick()));
            prop_assert_eq!(forth.value, back.value.map(|value| -value));
            prop_assert_eq!((forth.p, forth.p_rank), (back.p, back.p_rank));
            assert_near(ends(&forth)[0], -ends(&back)[1], 1e-10);
            assert_near(ends(&forth)[1], -ends(&back)[0], 1e-10);
        }
    }

    #[test]
    fn copying_rows_inside_their_units_narrows_nothing(mut rows in rows(), is_plain: bool) {
        if is_plain {
            rows.iter_mut().zip(0..).for_each(|(row, unit)| row.unit = unit);
        }
        for statistic in [Rate, Mean, Geomean, Pearson, F1, Kappa, PassAtK(1)] {
            let of = |rows: &[Row]| estimate(&arm_of(statistic, rows, true), LONE, &quick());
            let (once, copied) = (of(&rows), of(&rows.repeat(4)));
            // A rate's effective size is capped at its rows, and copies lift that cap.
            let is_capped = statistic == Rate && !is_plain && {
                let (rate, se) = (once.value.unwrap(), once.se.unwrap());
                rate * (1.0 - rate) / (se * se) > once.n as f64
            };
            // Copies may reorder the units, which changes the draws but not their distribution.
            let slack = if matches!(statistic, Rate | Mean | PassAtK(_)) { 1e-9 } else { 0.3 };
            prop_assert!(is_capped || width(&copied) >= (1.0 - slack) * width(&once), "{:?}", statistic);
        }
    }

    #[test]
    fn naming_each_row_as_its_own_unit_changes_nothing(mut rows in rows()) {
        rows.iter_mut().zip(0..).for_each(|(row, unit)| row.unit = unit);
        for statistic in [Rate, Mean, Quantile(0.5), Spearman] {
            let of = |has_units| estimate(&arm_of(statistic, &rows, has_units), LONE, &quick());
            prop_assert_eq!(of(true), of(false));
        }
    }
}
