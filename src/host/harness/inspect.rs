//! Inspect AI: a header, and a sample for each id and epoch.

use std::collections::{BTreeSet, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::file::or_default;
use super::row::{Row, Rows, key_of, spelled_number};
use super::{Content, Log, LogFile};
use crate::engine::diagnostic::{Result, abbreviate, counted};
use crate::engine::input::strict_json_with_infinities;
use crate::engine::value::natural_order;

pub(super) const NO_SAMPLES: &str = "run it with a scorer and without `--no-log-samples`";
pub(super) const UNFINISHED: &str =
    "finish it with `inspect eval-retry`, and leave the unfinished log out";

/// Indexes that Inspect writes beside its logs.
const LISTINGS: [&str; 3] = ["logs.json", "listing.json", "eval-set.json"];

#[derive(Deserialize)]
pub struct Run {
    #[serde(default)]
    status: String,
    #[serde(default)]
    invalidated: bool,
    pub eval: Eval,
    #[serde(default, deserialize_with = "or_default")]
    pub results: Results,
    /// Ordered by id, then epoch.
    #[serde(default, deserialize_with = "or_default")]
    pub samples: Vec<Sample>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Eval {
    pub task: String,
    model: Option<String>,
    pub dataset: Dataset,
    pub config: Config,
    pub packages: IndexMap<String, String>,
    /// The scorers with their metrics, and the task's own metrics, by their registered names.
    pub scorers: Json,
    pub metrics: Json,
}

#[derive(Default, Deserialize)]
pub struct Dataset {
    pub sample_ids: Option<Vec<Json>>,
}

#[derive(Default, Deserialize)]
pub struct Config {
    pub epochs: Option<u64>,
    pub epochs_reducer: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Results {
    pub total_samples: Option<u64>,
    pub completed_samples: Option<u64>,
    /// Set if the run was drained before its end.
    pub logged_samples: Option<u64>,
    pub early_stopping: Json,
    pub scores: Vec<Aggregate>,
}

/// The metrics of one scorer, or of one key of its scores, under one reducer.
#[derive(Deserialize)]
pub struct Aggregate {
    pub name: String,
    pub scorer: Option<String>,
    pub reducer: Option<String>,
    pub scored_samples: Option<u64>,
    pub unscored_samples: Option<u64>,
    #[serde(default)]
    pub metrics: IndexMap<String, Metric>,
}

#[derive(Deserialize)]
pub struct Metric {
    pub name: String,
    /// Set where one metric gave several values.
    pub group: Option<String>,
    #[serde(default)]
    pub value: Json,
    #[serde(default, alias = "options", deserialize_with = "or_default")]
    pub params: Map<String, Json>,
}

#[derive(Default, Deserialize)]
pub struct Sample {
    pub id: Json,
    pub epoch: u64,
    #[serde(default, deserialize_with = "or_default")]
    pub scores: IndexMap<String, Score>,
    #[serde(default)]
    pub metadata: Json,
    pub error: Option<Failure>,
}

#[derive(Deserialize)]
pub struct Score {
    /// Null where Inspect wrote NaN, its mark for an unscored sample.
    #[serde(default)]
    pub value: Json,
    #[serde(default)]
    reason: Json,
}

impl Score {
    /// Whether someone took it out, so that Inspect reduces as if its epoch had not run.
    pub fn is_excluded(&self) -> bool {
        self.value.is_null() && self.reason == "excluded"
    }
}

#[derive(Deserialize)]
pub struct Failure {
    #[serde(default)]
    message: String,
}

/// Inspect tells an infinite score from NaN, so an infinity is kept, as text.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(&strict_json_with_infinities(bytes))
}

pub(super) fn log(file: &LogFile, mut run: Run, others: &[&LogFile]) -> Result<Log> {
    if run.status != "success" {
        let status = abbreviate(&run.status, 40);
        let message = format!("this Inspect run did not finish: its status is `{status}`");
        return Err(file.refusal(message).help(UNFINISHED));
    }
    run.samples
        .sort_by(|a, b| natural_order(&key_of(&a.id), &key_of(&b.id)).then(a.epoch.cmp(&b.epoch)));
    let files = [file].into_iter().chain(file.beside(others, &LISTINGS));
    Ok(Log {
        file: file.name.clone(),
        consumed: files.map(|file| file.name.clone()).collect(),
        content: Content::Inspect(Box::new(run)),
    })
}

/// A score as a number, by Inspect's default rules. What Inspect would count as 0 with a warning
/// is no number.
pub fn to_number(value: &Json) -> Option<f64> {
    let text = value.as_str().unwrap_or_default();
    match (text, text.to_lowercase().as_str()) {
        ("C", _) | (_, "yes" | "true") => Some(1.0),
        ("P", _) => Some(0.5),
        ("I" | "N", _) | (_, "no" | "false") => Some(0.0),
        _ => spelled_number(value),
    }
}

/// What the `scorer` column calls a scorer, or one key of its scores.
pub fn scorer_name(scorer: &str, key: Option<&str>) -> String {
    key.map_or_else(|| scorer.to_owned(), |key| format!("{scorer}/{key}"))
}

impl Run {
    fn epochs(&self) -> u64 {
        self.eval.config.epochs.unwrap_or(1)
    }

    /// The ids times the epochs that the run set out to do, if it says.
    pub fn planned(&self) -> Option<u64> {
        let ids = self.eval.dataset.sample_ids.as_ref()?;
        Some(self.epochs().saturating_mul(ids.len() as u64))
    }

    /// How many of the planned samples the log holds, each counted once.
    pub fn planned_and_logged(&self) -> usize {
        let ids = self.eval.dataset.sample_ids.iter().flatten();
        let ids: HashSet<_> = ids.map(key_of).collect();
        let is_planned =
            |(id, epoch): &(_, u64)| ids.contains(id) && (1..=self.epochs()).contains(epoch);
        self.logged().into_iter().filter(is_planned).count()
    }

    fn logged(&self) -> HashSet<(std::borrow::Cow<'_, str>, u64)> {
        let samples = self.samples.iter();
        samples.map(|one| (key_of(&one.id), one.epoch)).collect()
    }

    /// Each scorer, with the key for a score that is a dictionary.
    fn scorers(&self) -> BTreeSet<(&str, Option<&str>)> {
        let mut found = BTreeSet::new();
        let declared = self.eval.scorers.as_array().into_iter().flatten();
        let mut names: IndexSet<_> = declared.filter_map(|one| one["name"].as_str()).collect();
        for (name, score) in self.samples.iter().flat_map(|sample| &sample.scores) {
            names.insert(name.as_str());
            match &score.value {
                Json::Object(parts) => {
                    found.extend(parts.keys().map(|key| (name.as_str(), Some(key.as_str()))));
                }
                Json::Null => {}
                _ => drop(found.insert((name.as_str(), None))),
            }
        }
        for name in names {
            if !found.iter().any(|(known, _)| *known == name) {
                found.insert((name, None));
            }
        }
        found
    }

    /// A planned sample that the log lacks gets rows too, so that it cannot leave n unseen.
    pub(super) fn write(&self, rows: &mut Rows) -> Result<()> {
        if self.samples.is_empty() {
            return Ok(());
        }
        rows.expect(self.planned().unwrap_or(0))?;
        let scorers = self.scorers();
        for sample in &self.samples {
            self.write_sample(sample, &scorers, rows)?;
        }
        let logged = self.logged();
        for id in self.eval.dataset.sample_ids.iter().flatten() {
            for epoch in (1..=self.epochs()).filter(|&at| !logged.contains(&(key_of(id), at))) {
                let message = "planned, but not in the log".to_owned();
                let absent = Sample {
                    id: id.clone(),
                    epoch,
                    error: Some(Failure { message }),
                    ..Sample::default()
                };
                self.write_sample(&absent, &scorers, rows)?;
            }
        }
        Ok(())
    }

    fn write_sample(
        &self,
        sample: &Sample,
        scorers: &BTreeSet<(&str, Option<&str>)>,
        rows: &mut Rows,
    ) -> Result<()> {
        scorers.iter().try_for_each(|&(name, key)| {
            let whole = sample.scores.get(name).map_or(&Json::Null, |s| &s.value);
            let value = key.map_or(whole, |key| &whole[key]);
            rows.push(&Row {
                task: &self.eval.task,
                model: self.eval.model.as_deref(),
                id: &sample.id,
                epoch: sample.epoch,
                scorer: &scorer_name(name, key),
                variant: None,
                score: to_number(value),
                value,
                error: sample.error.as_ref().map(|error| error.message.as_str()),
                metadata: &sample.metadata,
            })
        })
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let repeated = self.samples.len() - self.logged().len();
        let repeats = (repeated > 0).then(|| {
            let samples = counted(repeated, "sample");
            format!("the log repeats the id and epoch of {samples}")
        });
        let invalid = (self.invalidated).then(|| "the log marks samples as invalidated".to_owned());
        repeats.into_iter().chain(invalid).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scores_convert_as_in_inspect_but_junk_is_not_zero() {
        let values = json!(["C", "P", "N", true, "YES", "False", "0.25", 3, "c", "nan", [1]]);
        let numbers: Vec<_> = values.as_array().unwrap().iter().map(to_number).collect();
        let expected = [1.0, 0.5, 0.0, 1.0, 1.0, 0.0, 0.25, 3.0].map(Some);
        assert_eq!(numbers, [&expected[..], &[None; 3]].concat());
    }
}
