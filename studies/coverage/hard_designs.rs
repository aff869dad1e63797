//! The populations of the run `coverage-2`: skewed values, uneven units, groups and strata.

use std::f64::consts::PI;

use libm::{asin, exp, log2};

use crate::designs::{
    Design, Method, PlainDraw, Row, Study, designs_with, from_urn, outcomes, pair, row, skewed_pair,
};
use crate::random::Random;

const ARMS: &[&str] = &["--where", "arm = 'a'", "--vs", "arm = 'b'"];
const UNIT: &[&str] = &["--unit", "unit"];
const NORMAL: PlainDraw = |random| vec![row('a', random.normal())];
const LOGNORMAL: PlainDraw = |random| vec![row('a', random.lognormal(1.0))];

pub fn studies() -> Vec<Study> {
    let study = |name, designs| Study { name, sizes: &[10, 30, 100], trials: 2000, designs };
    // The aims for this design are about a point below what was expected, which takes many trials.
    let skewed_mean = both_ways(&[])("skewed mean", "mean(x)", exp(0.5), LOGNORMAL);
    vec![
        Study { trials: 10_000, ..study("means", vec![skewed_mean]) },
        study("shapes", shapes()),
        study("uneven", uneven()),
        Study { sizes: &[3, 5, 10], ..study("per", per()) },
        study("strata", strata()),
        Study { trials: 1000, ..study("scores", scores()) },
    ]
}

/// Designs whose samples are given the default interval, and then the robust one.
fn both_ways(
    flags: &[&[&'static str]],
) -> impl Fn(&str, &'static str, f64, PlainDraw) -> Design + use<> {
    let robust = [&flags.concat()[..], &["--interval", "robust"]].concat();
    designs_with(vec![("default", Method::Calc(flags.concat())), ("robust", Method::Calc(robust))])
}

/// Designs for which `robust` is the default, a bootstrap. It draws fewer resamples, to save time.
fn resampled(
    flags: &[&[&'static str]],
) -> impl Fn(&str, &'static str, f64, PlainDraw) -> Design + use<> {
    let flags = [&flags.concat()[..], &["--resamples", "2000"]].concat();
    designs_with(vec![("default", Method::Calc(flags))])
}

fn shapes() -> Vec<Design> {
    let design = both_ways(&[]);
    let apart: PlainDraw =
        |random| vec![row('a', 3.0 * random.lognormal(1.0)), row('b', random.lognormal(1.0))];
    vec![
        design("normal mean", "mean(x)", 0.0, NORMAL),
        design("normal SD", "stddev(x)", 1.0, NORMAL),
        design("skewed SD", "stddev(x)", (exp(2.0) - exp(1.0)).sqrt(), LOGNORMAL),
        both_ways(&[ARMS, UNIT])("skewed pairs", "mean(x)", 0.5 * exp(0.625), skewed_pair),
        both_ways(&[ARMS])("skewed arms", "mean(x)", 2.0 * exp(0.5), apart),
        resampled(&[ARMS, &["--as", "ratio"]])(
            "skewed ratio",
            "mean(x)",
            exp(0.5 - 0.03125),
            |random| vec![row('a', random.lognormal(1.0)), row('b', random.lognormal(0.25))],
        ),
    ]
}

/// Half of the units have three rows or fewer, and one in a hundred has fifty or more.
fn uneven() -> Vec<Design> {
    fn size(random: &mut Random) -> usize {
        (2.5 * random.lognormal(1.3)).ceil().min(200.0) as usize
    }
    let design = both_ways(&[UNIT]);
    vec![
        design("uneven mean", "mean(x)", 0.0, |random| {
            let shared = random.normal();
            (0..size(random)).map(|_| row('a', shared + random.normal())).collect()
        }),
        design("uneven rate", "rate(x)", 0.7, |random| {
            let rows = size(random);
            from_urn(random, rows, 0.7, 0.3)
        }),
    ]
}

/// A unit is a seed, which has its own chance of success and 20 to 59 rows.
fn per() -> Vec<Design> {
    fn tries(random: &mut Random, arm: char, chance: f64) -> Vec<Row> {
        let rows = 20 + (40.0 * random.uniform()) as usize;
        (0..rows).map(|_| row(arm, random.coin(chance))).collect()
    }
    const PER: &[&str] = &["--per", "unit"];
    vec![
        both_ways(&[PER])("rate per seed", "rate(x)", 0.7, |random| {
            let chance = 0.7 + 0.07 * random.normal();
            tries(random, 'a', chance)
        }),
        both_ways(&[PER, ARMS])("difference per seed", "rate(x)", 0.1, |random| {
            let chance = 0.6 + 0.07 * random.normal();
            let arms = [('a', chance + 0.1), ('b', chance)].into_iter();
            arms.flat_map(|(arm, chance)| tries(random, arm, chance)).collect()
        }),
    ]
}

/// There are three tasks, and the size counts the rows of the smallest.
fn strata() -> Vec<Design> {
    /// The tasks have 1, 2 and 4 rows in each draw.
    fn of_tasks(mut draw: impl FnMut(f64) -> [f64; 2]) -> Vec<Row> {
        let of_task = |task: u8| {
            let [x, y] = draw(task.into());
            Row { arm: 'a', task, x, y }
        };
        [0, 1, 1, 2, 2, 2, 2].map(of_task).into()
    }
    const STRATA: &[&str] = &["--strata", "task"];
    let design = both_ways(&[STRATA]);
    let paired = both_ways(&[STRATA, ARMS, &["--unit", "unit,task"]]);
    vec![
        design("rate over strata", "rate(x)", 0.7, |random| {
            of_tasks(|task| [random.coin(0.5 + 0.2 * task), 0.0])
        }),
        design("mean over strata", "mean(x)", 1.0, |random| {
            of_tasks(|task| [task + (3.0 - task) * random.normal(), 0.0])
        }),
        paired("difference over strata", "rate(x)", 0.1, |random| {
            let of_task = |task: u8| {
                let rows = outcomes(random, [0.2 + 0.2 * f64::from(task), 0.2, 0.1]);
                rows.into_iter().map(move |row| Row { task, ..row })
            };
            (0..3).flat_map(of_task).collect()
        }),
        resampled(&[STRATA])("F1 over strata", "f1(x, y)", 0.8, |random| {
            of_tasks(|_| {
                let x = random.coin(0.5);
                [x, random.coin(0.2 + 0.6 * x)]
            })
        }),
    ]
}

fn scores() -> Vec<Design> {
    let design = resampled(&[]);
    let bits = -[0.4, 0.3, 0.2, 0.1].map(|share| share * log2(share)).iter().sum::<f64>();
    vec![
        design("weighted_mean", "weighted_mean(x, y)", 0.0, |random| {
            pair(random.normal(), random.lognormal(0.5))
        }),
        design("kendall", "kendall(x, y)", 2.0 / PI * asin(0.6), |random| {
            let x = random.normal();
            pair(x, 0.6 * x + 0.8 * random.normal())
        }),
        design("entropy", "entropy(x)", bits, |random| {
            let draw = random.uniform();
            pair([0.4, 0.7, 0.9].iter().filter(|edge| draw > **edge).count() as f64, 0.0)
        }),
        // A row's score is its chance of being true, so the precision above t is (1 + t) / 2.
        design("average_precision", "average_precision(x, y)", 5.0 / 6.0, |random| {
            let score = random.uniform();
            pair(random.coin(score), score)
        }),
        design("ece", "ece(x, y)", 0.1, |random| {
            let confidence = 0.5 + 0.5 * random.uniform();
            pair(random.coin(confidence - 0.1), confidence)
        }),
    ]
}
