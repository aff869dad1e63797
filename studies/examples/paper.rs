//! Three orders in which to show a model its training problems, each trained with three seeds.

use crate::example::{Example, Outcome, chance};
use crate::random::Random;

/// Each task's log odds of a right answer.
const TASKS: [(&str, f64); 3] = [("arithmetic", 1.0), ("logic", 0.2), ("units", 0.6)];

/// What each order adds to those on short problems and on long ones, and the tokens of its answers.
const ORDERS: [(&str, [f64; 2], f64); 3] = [
    ("shuffled", [0.6, -0.8], 180.0),
    ("easy-first", [1.1, -0.7], 150.0),
    ("self-paced", [0.8, 0.1], 230.0),
];

pub fn make() -> Outcome {
    let mut example = Example::start("paper")?;
    let mut random = Random::new(5);
    let mut lines = vec!["method,task,seed,problem,length,correct,tokens".to_owned()];
    for (task, odds) in TASKS {
        let difficulties: Vec<f64> = (0..120).map(|_| 0.7 * random.normal()).collect();
        for (method, gains, tokens) in ORDERS {
            for seed in 1..=3 {
                let luck = 0.08 * random.normal();
                for (problem, difficulty) in difficulties.iter().enumerate() {
                    let (length, gain) = [("short", gains[0]), ("long", gains[1])][problem % 2];
                    let correct = random.coin(chance(odds + gain + luck - difficulty));
                    let tokens = (tokens * random.lognormal(0.3)).round();
                    lines.push(format!(
                        "{method},{task},{seed},{problem},{length},{correct},{tokens}"
                    ));
                }
            }
        }
    }
    let flags = ["--title", "Three orders, three tasks, three seeds", "--expect-rows", "3240"];
    example.publish("main-1", &[("answers.csv".to_owned(), lines)], &flags)?;
    example.finish()
}
