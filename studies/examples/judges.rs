//! Model stacks whose answers are scored by the three judges that are not of their own family.

use serde_json::json;

use crate::example::{Example, Outcome};
use crate::random::Random;

/// A stack's name, its family, its mean score, and its price in dollars for a million tokens in and out.
type Stack = (&'static str, &'static str, f64, f64, f64);

const STACKS: [Stack; 6] = [
    ("alder-large", "alder", 8.0, 5.0, 25.0),
    ("alder-small", "alder", 6.3, 0.4, 2.0),
    ("birch-pro", "birch", 7.8, 1.5, 8.0),
    ("birch-mini", "birch", 5.0, 0.1, 0.5),
    ("cedar-agent", "cedar", 6.8, 3.0, 14.0),
    ("dogwood-open", "dogwood", 5.2, 0.6, 1.8),
];

/// Each judge's family, and the points that it adds to every score.
const JUDGES: [(&str, f64); 4] =
    [("alder", 0.3), ("birch", -0.2), ("cedar", 0.0), ("dogwood", -0.4)];

pub fn make() -> Outcome {
    let mut example = Example::start("judges")?;
    let mut random = Random::new(4);
    let difficulties: Vec<f64> = (0..25).map(|_| 1.2 * random.normal()).collect();
    let tasks = (0..difficulties.len())
        .map(|task| format!("task-{:02},{},{}", task + 1, 1 + task % 3, task == 6));
    let prices = STACKS
        .map(|(stack, family, _, input, output)| format!("{stack},{family},{input},{output}"));
    let with_lookups = |scores: Vec<String>| {
        [
            ("scores.jsonl".to_owned(), scores),
            (
                "tasks.csv".to_owned(),
                ["task,weight,retired".to_owned()].into_iter().chain(tasks.clone()).collect(),
            ),
            (
                "prices.csv".to_owned(),
                ["stack,family,input_price,output_price".to_owned()]
                    .into_iter()
                    .chain(prices.clone())
                    .collect(),
            ),
        ]
    };

    let mut rounds = [Vec::new(), Vec::new()];
    for stack @ (_, family, ..) in &STACKS {
        let round = usize::from(["birch", "dogwood"].contains(family));
        rounds[round].extend(score_week(stack, 1, 0.0, &difficulties, &mut random));
    }
    let [first, second] = rounds.map(with_lookups);
    example.publish("board-1", &first, &["--title", "The first three stacks"])?;
    example.publish("board-2", &second, &["--title", "Three more stacks"])?;
    let slump = |week| if week >= 6 { -1.3 } else { 0.0 };
    let weekly = (1..=8)
        .flat_map(|week| score_week(&STACKS[2], week, slump(week), &difficulties, &mut random))
        .collect();
    example.publish("weekly", &with_lookups(weekly), &["--title", "birch-pro, once a week"])?;
    example.finish()
}

fn score_week(
    &(stack, family, mean, ..): &Stack,
    week: u32,
    shift: f64,
    difficulties: &[f64],
    random: &mut Random,
) -> Vec<String> {
    let on_scale = |score: f64| score.round().clamp(1.0, 10.0) as u32;
    let mut rows = Vec::new();
    for (task, difficulty) in difficulties.iter().enumerate() {
        let quality = mean + shift - difficulty + 0.7 * random.normal();
        let tokens = json!({"input": (9000.0 * random.lognormal(0.4)) as u32, "output": (1500.0 * random.lognormal(0.4)) as u32});
        for (judge, bias) in JUDGES.into_iter().filter(|(judge, _)| *judge != family) {
            let score = on_scale(quality + bias + 0.6 * random.normal());
            let task = format!("task-{:02}", task + 1);
            rows.push(json!({"week": week, "stack": stack, "task": task, "judge": judge, "score": score, "reference": on_scale(quality), "tokens": tokens}).to_string());
        }
    }
    rows
}
