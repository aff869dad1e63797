//! Conditions that cannot mean what they seem to, given the values that the rows have.

use std::collections::BTreeSet;

use super::{Column, Table};
use crate::engine::diagnostic::{Code, Problem, abbreviate};
use crate::engine::expr::Formula;
use crate::engine::value::{is_misspelling, text_key};

/// A part of a formula that gives a result on these rows, but hardly the one that was meant.
#[derive(Debug, Clone)]
pub struct Doubt {
    pub table: String,
    /// The expression that the text is compared with, which is usually a column's name.
    pub subject: Formula,
    /// The text that no row has. If there is none, then no other run can dispel the doubt.
    text: Option<String>,
    warning: Problem,
}

impl Doubt {
    pub fn warning(&self) -> Problem {
        self.warning.clone()
    }
}

fn misspelt(subject: &Formula, text: &str, near: &str) -> Problem {
    let [text, near] = [text, near].map(|text| abbreviate(text, 60));
    let message = format!("no row has `{}` = `{text}`, but some have `{near}`", subject.text());
    Problem::new(Code::AbsentValue, message).help(format!(
        "did you mean `{near}`? If both can occur, name both in the one expression, as with `IN`"
    ))
}

impl Table {
    /// The likely slips in a formula's comparisons, outside its aggregates.
    /// Excluded rows count, since an exclusion's own text occurs in no others.
    pub fn doubts(&self, formula: &Formula) -> Vec<Doubt> {
        let compared = formula.compared_texts();
        let named: Vec<&str> = compared.iter().map(|one| one.text).collect();
        let mut found = Vec::new();
        for one in formula.uses() {
            if let Some(warning) = self.doubt_use(&one, &named) {
                let (table, warning) = (self.name.clone(), formula.point(&one.span, warning));
                found.push(Doubt { table, subject: one.subject, text: None, warning });
            }
        }
        for one in &compared {
            let Some(keys) = self.keys_without(&one.subject, one.text) else {
                continue;
            };
            // Whoever names both spellings is allowing for either.
            let is_named = |key: &String| compared.iter().any(|other| other.text == key);
            let near: Vec<String> =
                keys.into_iter().filter(|key| is_misspelling(one.text, key)).collect();
            if let Some(first) = near.first()
                && !near.iter().any(is_named)
            {
                found.push(Doubt {
                    table: self.name.clone(),
                    subject: one.subject.clone(),
                    text: Some(one.text.to_owned()),
                    warning: formula.point(&one.span, misspelt(&one.subject, one.text, first)),
                });
            }
        }
        found
    }

    /// Whether some row gives the value whose absence was suspected elsewhere.
    pub fn has_value(&self, doubt: &Doubt) -> bool {
        let Some(text) = &doubt.text else { return false };
        self.bind(&doubt.subject).is_ok() && self.keys_without(&doubt.subject, text).is_none()
    }

    /// The keys that an expression takes, if it can be worked out and the text is none of them.
    fn keys_without(&self, subject: &Formula, text: &str) -> Option<BTreeSet<String>> {
        let (bound, wanted) = (self.bind(subject).ok()?, text_key(text));
        if let Some(Ok(Column::Coded { values, .. })) =
            subject.bare_name().map(|it| self.column(it))
        {
            let keys = || values.iter().map(|value| value.key());
            return keys().all(|key| key != wanted).then(|| keys().map(String::from).collect());
        }
        let mut keys = BTreeSet::new();
        for value in (0..self.len() as u32).filter_map(|row| bound.value(row).ok()) {
            let key = value.key();
            if key == wanted {
                return None;
            }
            if !keys.contains(&*key) {
                keys.insert(key.into_owned());
            }
        }
        Some(keys)
    }
}
