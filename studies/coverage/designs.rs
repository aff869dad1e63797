//! The populations of the run `coverage`, each with the true value of its metric.

use libm::exp;

use crate::random::Random;

/// Designs that are each tried at the same counts of units.
pub struct Study {
    pub name: &'static str,
    pub sizes: &'static [usize],
    /// Trials of each design at each size.
    pub trials: usize,
    pub designs: Vec<Design>,
}

pub struct Design {
    pub name: String,
    pub metric: &'static str,
    pub truth: f64,
    /// The ways in which each sample is given an interval, by name.
    pub methods: Vec<(&'static str, Method)>,
    pub draw_unit: Box<DrawUnit>,
}

type DrawUnit = dyn Fn(&mut Random) -> Vec<Row>;
pub type PlainDraw = fn(&mut Random) -> Vec<Row>;

#[derive(Clone)]
pub enum Method {
    /// What `recount calc` prints with these flags.
    Calc(Vec<&'static str>),
    /// The textbook interval for a rate: p ± 1.96 √(p (1 − p) / n).
    Normal,
}

pub struct Row {
    pub arm: char,
    pub task: u8,
    pub x: f64,
    pub y: f64,
}

pub fn row(arm: char, x: f64) -> Row {
    Row { arm, task: 0, x, y: 0.0 }
}

pub fn pair(x: f64, y: f64) -> Vec<Row> {
    vec![Row { y, ..row('a', x) }]
}

/// Makes designs that share their methods, from a name, a metric, its truth and a way to draw a unit.
pub fn designs_with(
    methods: Vec<(&'static str, Method)>,
) -> impl Fn(&str, &'static str, f64, PlainDraw) -> Design {
    move |name, metric, truth, draw_unit| Design {
        name: name.to_owned(),
        metric,
        truth,
        methods: methods.clone(),
        draw_unit: Box::new(draw_unit),
    }
}

pub fn studies() -> Vec<Study> {
    let study = |name, sizes, designs| Study { name, sizes, trials: 1000, designs };
    vec![
        study("rates", &[10, 20, 50, 100, 200], rates()),
        study("clustered", &[10, 20, 60], clustered()),
        study("paired", &[10, 30, 100], paired()),
        study("bootstrap", &[10, 30, 100], bootstrap()),
    ]
}

fn rates() -> Vec<Design> {
    let design = |truth| Design {
        name: "independent rows".to_owned(),
        metric: "rate(x)",
        truth,
        methods: vec![("wilson", Method::Calc(vec![])), ("normal", Method::Normal)],
        draw_unit: Box::new(move |random| vec![row('a', random.coin(truth))]),
    };
    [0.02, 0.1, 0.3, 0.5, 0.8, 0.95].map(design).into()
}

/// A unit's rows from Pólya's urn, so that any two of them have the given correlation.
pub fn from_urn(random: &mut Random, rows: usize, rate: f64, correlation: f64) -> Vec<Row> {
    let mut balls = 1.0 / correlation - 1.0;
    let mut ones = rate * balls;
    let next = |_| {
        let x = random.coin(ones / balls);
        (ones, balls) = (ones + x, balls + 1.0);
        row('a', x)
    };
    (0..rows).map(next).collect()
}

fn clustered() -> Vec<Design> {
    let design = |truth: f64, correlation: f64| Design {
        name: format!("correlation {correlation}"),
        metric: "rate(x)",
        truth,
        methods: vec![
            ("wilson-clustered", Method::Calc(vec!["--unit", "unit"])),
            ("wilson", Method::Calc(vec![])),
        ],
        draw_unit: Box::new(move |random| from_urn(random, 5, truth, correlation)),
    };
    let at = |correlation| [0.05, 0.5, 0.9].map(|truth| design(truth, correlation));
    [0.1, 0.6].into_iter().flat_map(at).collect()
}

fn paired() -> Vec<Design> {
    let design = designs_with(vec![
        (
            "paired",
            Method::Calc(vec!["--where", "arm = 'a'", "--vs", "arm = 'b'", "--unit", "unit"]),
        ),
        ("unpaired", Method::Calc(vec!["--where", "arm = 'a'", "--vs", "arm = 'b'"])),
    ]);
    vec![
        design("rates", "rate(x)", 0.1, |random| outcomes(random, [0.6, 0.15, 0.05])),
        design("rates near 100%", "rate(x)", 0.04, |random| outcomes(random, [0.9, 0.06, 0.02])),
        design("rates with repeats", "rate(x)", 2.0 / 3.0 - 0.5, |random| {
            let ease = random.uniform();
            let tries = [('a', ease.sqrt()), ('b', ease)].repeat(3).into_iter();
            tries.map(|(arm, chance)| row(arm, random.coin(chance))).collect()
        }),
        design("normal means", "mean(x)", 0.3, |random| {
            let shared = random.normal();
            let arms = [('a', 0.3), ('b', 0.0)];
            arms.map(|(arm, lift)| row(arm, shared + lift + 0.5 * random.normal())).into()
        }),
        design("skewed means", "mean(x)", 0.5 * exp(0.625), skewed_pair),
    ]
}

/// The arms' means are 1.5 and 1 times exp(0.625): a lognormal's is exp(σ²/2), and σ² is 1 + 0.25.
pub fn skewed_pair(random: &mut Random) -> Vec<Row> {
    let shared = random.lognormal(1.0);
    let arms = [('a', 1.5), ('b', 1.0)];
    arms.map(|(arm, scale)| row(arm, scale * shared * random.lognormal(0.5))).into()
}

/// One row in each arm, given the chances that both succeed, that only `a` does, and only `b`.
pub fn outcomes(random: &mut Random, [both, only_a, only_b]: [f64; 3]) -> Vec<Row> {
    let draw = random.uniform();
    let a = draw < only_a + both;
    let b = (only_a..only_a + both + only_b).contains(&draw);
    vec![row('a', f64::from(a)), row('b', f64::from(b))]
}

fn bootstrap() -> Vec<Design> {
    let design = designs_with(vec![("bootstrap", Method::Calc(vec!["--interval", "bootstrap"]))]);
    let normal: PlainDraw = |random| vec![row('a', random.normal())];
    let skewed: PlainDraw = |random| vec![row('a', random.lognormal(1.0))];
    let skewed_deviation = (exp(2.0) - exp(1.0)).sqrt();
    vec![
        design("median, skewed", "median(x)", 1.0, skewed),
        design("mean, skewed", "mean(x)", exp(0.5), skewed),
        design("stddev, normal", "stddev(x)", 1.0, normal),
        design("stddev, skewed", "stddev(x)", skewed_deviation, skewed),
        design("pearson", "pearson(x, y)", 0.6, |random| {
            let x = random.normal();
            pair(x, 0.6 * x + 0.8 * random.normal())
        }),
        // Per row: 0.32 true positives, 0.08 false negatives and 0.12 false positives.
        design("f1", "f1(x, y)", 0.64 / 0.84, |random| {
            let x = random.coin(0.4);
            pair(x, random.coin(0.2 + 0.6 * x))
        }),
        design("ratio of sums", "sum(x) / sum(y)", 2.0 * exp(0.125), |random| {
            let y = random.lognormal(0.5);
            pair(2.0 * y * random.lognormal(0.5), y)
        }),
    ]
}
