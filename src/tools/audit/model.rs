//! What an audit finds. It serialises as the published JSON form.

use serde::Serialize;
use serde_json::Value as Json;

use crate::host::harness::spelled_number;

/// Harnesses add in another order, so the last digits may differ.
const RELATIVE_TOLERANCE: f64 = 1e-9;
const ABSOLUTE_TOLERANCE: f64 = 1e-12;

pub const NO_SAMPLES: &str = "the log holds no samples for it";
pub const CUSTOM_CODE: &str = "it rests on code that is not in the log";
pub const BOOTSTRAP: &str = "it comes from the harness's own bootstrap draws";

/// A value worked out from the samples, or why that cannot be done. NaN is undefined.
pub type Recomputed = Result<f64, &'static str>;

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub file: String,
    pub harness: &'static str,
    pub samples: Vec<Coverage>,
    pub checks: Vec<Check>,
    pub notes: Vec<String>,
}

/// How many samples stand behind the figures of one scope.
#[derive(Debug, Serialize)]
pub struct Coverage {
    pub scope: String,
    /// This is absent if the log does not say.
    pub planned: Option<u64>,
    pub logged: usize,
    pub scored: usize,
}

#[derive(Debug, Serialize)]
pub struct Check {
    /// The task, scorer, prompt or split that it concerns.
    pub scope: String,
    pub name: String,
    pub kind: CheckKind,
    pub reported: Json,
    pub recomputed: Json,
    pub outcome: Outcome,
    /// The note says why the value is not recomputable, or by which rule it was recomputed.
    pub note: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckKind {
    Figure,
    Count,
    Hash,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Agrees,
    Differs,
    NotRecomputable,
}

pub fn is_close(a: f64, b: f64) -> bool {
    let allowed = RELATIVE_TOLERANCE * a.abs().min(b.abs()) + ABSOLUTE_TOLERANCE;
    (a - b).abs() <= allowed
}

impl Check {
    /// Withdraws a figure's difference, for a reason why the two could not have agreed.
    pub(super) fn put_down_to(&mut self, reason: &'static str) {
        if self.kind == CheckKind::Figure && self.outcome == Outcome::Differs {
            (self.outcome, self.note) = (Outcome::NotRecomputable, Some(reason));
            self.recomputed = Json::Null;
        }
    }
}

impl Audit {
    pub fn tally(&self, outcome: Outcome) -> usize {
        self.checks.iter().filter(|check| check.outcome == outcome).count()
    }

    /// Whether some figure could be set against the samples, or some count if it has no figures.
    pub fn is_tested(&self) -> bool {
        let is_figure = |check: &Check| check.kind == CheckKind::Figure;
        let has_figures = self.checks.iter().any(is_figure);
        let mut telling = self.checks.iter().filter(|check| is_figure(check) || !has_figures);
        telling.any(|check| check.outcome != Outcome::NotRecomputable)
    }

    /// Checks a figure. Where the log has NaN or `N/A`, it claims nothing.
    pub(super) fn figure(&mut self, scope: &str, name: &str, reported: &Json, again: Recomputed) {
        self.figure_within(scope, name, reported, again, 0.0);
    }

    /// Checks a figure that the harness's own arithmetic may have put off by `slack`.
    pub(super) fn figure_within(
        &mut self,
        scope: &str,
        name: &str,
        reported: &Json,
        again: Recomputed,
        slack: f64,
    ) {
        let claimed = spelled_number(reported);
        let again = claimed.ok_or("the log gives no number").and(again);
        let agrees = matches!((claimed, again), (Some(a), Ok(b)) if is_close(a, b) || (a - b).abs() <= slack);
        let again = again.map(Json::from);
        self.push(CheckKind::Figure, [scope, name], reported.clone(), again, agrees);
    }

    /// Checks a count, if the log reports it.
    pub(super) fn count(
        &mut self,
        scope: &str,
        name: &str,
        reported: impl Into<Json>,
        again: Result<usize, &'static str>,
    ) {
        let reported = reported.into();
        if !reported.is_null() {
            let agrees = again.is_ok_and(|count| spelled_number(&reported) == Some(count as f64));
            let again = again.map(Json::from);
            self.push(CheckKind::Count, [scope, name], reported, again, agrees);
        }
    }

    pub(super) fn hash(
        &mut self,
        scope: &str,
        name: &str,
        reported: &str,
        again: Result<String, &'static str>,
    ) {
        let agrees = again.as_deref() == Ok(reported);
        let again = again.map(Json::from);
        self.push(CheckKind::Hash, [scope, name], reported.into(), again, agrees);
    }

    /// Says by which rule the last check was recomputed.
    pub(super) fn by_rule(&mut self, rule: &'static str) {
        if let Some(check) = self.checks.last_mut() {
            check.note.get_or_insert(rule);
        }
    }

    fn push(
        &mut self,
        kind: CheckKind,
        [scope, name]: [&str; 2],
        reported: Json,
        again: Result<Json, &'static str>,
        agrees: bool,
    ) {
        self.checks.push(Check {
            scope: scope.to_owned(),
            name: name.to_owned(),
            kind,
            reported,
            outcome: match again {
                Err(_) => Outcome::NotRecomputable,
                Ok(_) if agrees => Outcome::Agrees,
                Ok(_) => Outcome::Differs,
            },
            note: again.as_ref().err().copied(),
            recomputed: again.unwrap_or_default(),
        });
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_number_that_matches_agrees() {
        let outcome = |reported: Json, again| {
            let mut audit = Audit::default();
            audit.figure("task", "mean", &reported, again);
            audit.checks[0].outcome
        };
        assert_eq!(outcome(json!(0.3), Ok(0.1 + 0.2)), Outcome::Agrees);
        assert_eq!(outcome(json!(0.3), Ok(0.300001)), Outcome::Differs);
        assert_eq!(outcome(json!("0.4"), Ok(0.3)), Outcome::Differs);
        assert_eq!(outcome(json!(0), Ok(f64::NAN)), Outcome::Differs);
        assert_eq!(outcome(json!(1e308), Ok(f64::INFINITY)), Outcome::Differs);
        assert_eq!(outcome(json!("N/A"), Ok(0.0)), Outcome::NotRecomputable);
        assert_eq!(outcome(json!(0), Err(BOOTSTRAP)), Outcome::NotRecomputable);
    }
}
