//! Infinities that a calculation turns into missing values, where they would have decided a result.

use super::{Column, Table};
use crate::engine::diagnostic::{Code, Problem};
use crate::engine::expr::Formula;
use crate::engine::value::Value;

impl Table {
    /// A warning, which still lacks its place, if an infinity of one of these signs goes into
    /// `subject` in some row and no number comes out.
    pub(super) fn lost_infinity(&self, subject: &Formula, signs: &[f64]) -> Option<Problem> {
        let is_infinite = |value: &Value| {
            value.is_absent() && value.to_extent().is_some_and(|it| signs.contains(&it.signum()))
        };
        let bound = self.bind(subject).ok()?;
        // Whoever asks whether it is null has allowed for it.
        for field in subject.fields_read().filter(|field| !field.is_null_tested) {
            let column = self.column(&field.name).ok()?;
            if matches!(column, Column::Coded { values, .. } if !values.iter().any(is_infinite)) {
                continue;
            }
            let is_lost = |&row: &u32| {
                is_infinite(&column.get(row as usize))
                    && !self.is_dropped(row)
                    && bound.number(row).is_ok_and(|number| number.is_none())
            };
            if let Some(row) = (0..self.len() as u32).find(is_lost) {
                let is_negative = column.get(row as usize).to_extent() < Some(0.0);
                return Some(warning(subject.text_at(&field.span), is_negative));
            }
        }
        None
    }
}

fn warning(name: &str, is_negative: bool) -> Problem {
    let (test, sign) = if is_negative { ("<", "-") } else { (">", "") };
    let message =
        format!("`{name}` is infinite in some row, and a calculation takes that for missing");
    Problem::new(Code::BadRows, message).help(format!(
        "compare `{name}` as it stands, or put the value that the infinity stands for in place of \
         1e9 in `CASE WHEN {name} {test} {sign}1e308 THEN {sign}1e9 ELSE {name} END`"
    ))
}
