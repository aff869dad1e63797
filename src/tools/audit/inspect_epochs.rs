//! How Inspect reduces the epochs of one sample to one score.

use serde_json::Value as Json;

use super::arithmetic::{self, is_before};
use crate::engine::stats::Statistic;
use crate::host::harness::inspect::to_number;

#[derive(Debug, Clone, Copy)]
pub enum Reducer {
    Statistic(Statistic),
    Mode,
    Majority,
    AtLeast(usize),
}

/// Inspect counts a score that it cannot convert as 0.
fn number(value: &Json) -> f64 {
    to_number(value).unwrap_or(0.0)
}

impl Reducer {
    pub fn named(name: &str) -> Option<Reducer> {
        let with_k = |prefix| name.strip_prefix(prefix)?.parse::<u32>().ok().filter(|&k| k > 0);
        match name {
            "mode" => Some(Reducer::Mode),
            "majority" => Some(Reducer::Majority),
            "mean" => Some(Reducer::Statistic(Statistic::Mean)),
            "median" => Some(Reducer::Statistic(Statistic::Quantile(0.5))),
            "max" => Some(Reducer::Statistic(Statistic::Max)),
            "min" => Some(Reducer::Statistic(Statistic::Min)),
            _ if let Some(k) = with_k("pass_at_") => {
                Some(Reducer::Statistic(Statistic::PassAtK(k)))
            }
            _ if let Some(k) = with_k("pass_k_") => {
                Some(Reducer::Statistic(Statistic::PassHatK(k)))
            }
            _ => with_k("at_least_").map(|k| Reducer::AtLeast(k as usize)),
        }
    }

    /// Whether it takes a threshold, from which a score is correct.
    pub fn has_threshold(self) -> bool {
        use Statistic::{PassAtK, PassHatK};
        matches!(self, Reducer::AtLeast(_) | Reducer::Statistic(PassAtK(_) | PassHatK(_)))
    }

    /// The sample's score, or none if it is unscored. Null stands for an unscored epoch.
    pub fn reduce(self, epochs: &[&Json], threshold: f64, version: Option<&str>) -> Option<f64> {
        let scored: Vec<&Json> = epochs.iter().copied().filter(|v| !v.is_null()).collect();
        let numbers: Vec<f64> = scored.iter().copied().map(number).collect();
        let correct: Vec<f64> = numbers.iter().map(|&x| f64::from(x >= threshold)).collect();
        let (commonest, votes) = commonest(&scored)?;
        let reduced = match self {
            // A dictionary or a list stays one when reduced, so it is scored but counts as 0.
            _ if commonest.is_object() || commonest.is_array() => 0.0,
            Reducer::Mode => number(commonest),
            Reducer::Majority if votes * 2 > epochs.len() => number(commonest),
            Reducer::Majority => f64::NAN,
            Reducer::AtLeast(k) => f64::from(correct.iter().sum::<f64>() >= k as f64),
            Reducer::Statistic(Statistic::PassAtK(k))
                if scored.len() < k as usize && is_before(version, [0, 3, 221]) =>
            {
                1.0
            }
            Reducer::Statistic(pass @ (Statistic::PassAtK(_) | Statistic::PassHatK(_))) => {
                arithmetic::of_pairs(pass, &correct, &vec![0.0; correct.len()])
            }
            Reducer::Statistic(Statistic::Mean)
                if scored.len() < epochs.len() && is_before(version, [0, 3, 123]) =>
            {
                f64::NAN
            }
            Reducer::Statistic(statistic) => arithmetic::of(statistic, &numbers),
        };
        reduced.is_finite().then_some(reduced)
    }
}

/// The commonest raw value and its count; the first seen wins a tie. In Python, `1 == 1.0 == True`.
fn commonest<'a>(values: &[&'a Json]) -> Option<(&'a Json, usize)> {
    let identity = |value: &Json| match value {
        Json::Bool(_) | Json::Number(_) => number(value).to_string(),
        other => other.to_string(),
    };
    let mut votes = indexmap::IndexMap::new();
    for &value in values {
        votes.entry(identity(value)).or_insert((value, 0)).1 += 1;
    }
    votes.into_values().rev().max_by_key(|(_, count)| *count)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reduce(name: &str, epochs: Json, version: &str) -> Option<f64> {
        let epochs: Vec<_> = epochs.as_array().unwrap().iter().collect();
        let reduced = Reducer::named(name).unwrap().reduce(&epochs, 1.0, Some(version));
        reduced.map(|x| (x * 1e9).round() / 1e9)
    }

    #[test]
    fn each_reducer_follows_inspect() {
        let epochs = json!(["P", "C", null, "I", "C"]);
        for (name, expected) in [
            ("mean", Some(0.625)),
            ("median", Some(0.75)),
            ("mode", Some(1.0)),
            ("majority", None),
            ("min", Some(0.0)),
            ("at_least_3", Some(0.0)),
            ("pass_at_2", Some(0.833333333)),
            ("pass_k_2", Some(0.166666667)),
            ("pass_at_5", None),
        ] {
            assert_eq!(reduce(name, epochs.clone(), "0.3.298"), expected, "{name}");
        }
        assert_eq!(reduce("mode", json!(["P", "C"]), "0.3.298"), Some(0.5));
        assert_eq!(reduce("max", json!([null]), "0.3.298"), None);
    }

    #[test]
    fn an_older_log_gets_its_own_arithmetic() {
        assert_eq!(reduce("pass_at_2", json!(["I"]), "0.3.220"), Some(1.0));
        assert_eq!(reduce("mean", json!(["C", null]), "0.3.120.dev1"), None);
    }
}
