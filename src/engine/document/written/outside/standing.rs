//! The words around a rank or the name of a leader.

use super::{CONJUNCTIONS, first_clause, last_clause, terms_of};
use crate::engine::document::written::lexicon::Term;
use crate::engine::document::written::setting::Setting;

/// In the clause of a rank or a leader, these deny it or count from the other end.
#[rustfmt::skip]
const CONTRARY: &[&str] = &[
    "not", "never", "worst", "weakest", "poorest", "bottom", "loses", "lost", "trails",
    "lags", "runner",
];

#[derive(Debug, Clone, Default)]
pub struct AroundStanding {
    /// A word of its clause with which it would say something else.
    pub contrary: Option<String>,
    /// A word of direction anywhere in its sentence.
    pub direction: Option<String>,
}

impl AroundStanding {
    pub fn read(setting: &Setting<'_>) -> AroundStanding {
        let (text, link, own) = (setting.text, &setting.link, setting.own_words());
        let before = terms_of(last_clause(&text[own.start.min(link.start)..link.start]));
        let after = terms_of(first_clause(&text[link.end..own.end.max(link.end)]));
        let is_joint = |term: &Term| term.is_among(CONJUNCTIONS);
        let before = before.rsplit(is_joint).next().unwrap_or_default();
        let after = after.split(is_joint).next().unwrap_or_default();
        let mut sentence = terms_of(&text[setting.sentence()]).into_iter();
        AroundStanding {
            contrary: [before, after].into_iter().find_map(contrary_in),
            direction: sentence.find(|term| term.direction().is_some()).map(|term| term.text),
        }
    }
}

fn contrary_in(terms: &[Term]) -> Option<String> {
    terms.iter().enumerate().find_map(|(at, term)| {
        let (previous, next) = (terms[..at].last().map(|it| &*it.text), terms.get(at + 1));
        match term.text.as_str() {
            "t" => previous?.ends_with('n').then(|| "n't".to_owned()),
            "longer" => (previous? == "no").then(|| "no longer".to_owned()),
            // "Last week" says nothing of a place.
            "last" => next
                .is_none_or(|it| it.is_among(&["place", "of", "in", "on"]))
                .then(|| term.text.clone()),
            _ => term.is_among(CONTRARY).then(|| term.text.clone()),
        }
    })
}
