//! Which of some cells are the best, and which the second best.

use crate::engine::check::CheckedClaim;
use crate::engine::document::Written;
use crate::engine::figure::{Figure, Part};
use crate::engine::methodology::Better;
use crate::engine::view::levelled;

#[derive(Debug, Clone, Copy)]
pub struct Contender {
    /// The value, signed so that the greatest is the best.
    score: f64,
    /// The size of the last digit that the cell shows.
    step: f64,
    /// Whether the score is only what the cell says, since there are no rows to work it out from.
    is_rounded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Due {
    Must,
    /// It reads the same as one that must, so authors mark it or not.
    May,
    MustNot,
}

impl Contender {
    /// `None` unless the claim is of a value whose metric says which way is better.
    pub fn of(checked: &CheckedClaim) -> Option<Contender> {
        let figure = &checked.cited.as_ref()?.figure;
        let value = figure.value.filter(|_| checked.part == Part::Value)?;
        let shown = checked.claim.written.as_ref().and_then(|written| written.size_for(figure));
        let step = shown.map_or(0.0, |(_, step)| step);
        Some(Contender { score: levelled(sign(figure)? * value), step, is_rounded: false })
    }

    /// A number that is someone else's, read on the scale of a figure beside it.
    pub fn reported(written: &Written, beside: &Figure) -> Option<Contender> {
        let (size, step) = written.size_for(beside)?;
        Some(Contender { score: levelled(sign(beside)? * size), step, is_rounded: true })
    }

    fn reads_like(&self, other: &Contender) -> bool {
        let step = self.step.max(other.step);
        let shown = |score: f64| levelled(score / step).round();
        self.score == other.score || (step > 0.0 && shown(self.score) == shown(other.score))
    }
}

fn sign(figure: &Figure) -> Option<f64> {
    Some(if figure.nature.better? == Better::Higher { 1.0 } else { -1.0 })
}

/// The place of the contender with the best score among those for which `is_in` holds.
pub fn leader(all: &[Contender], is_in: impl Fn(usize) -> bool) -> Option<usize> {
    (0..all.len()).filter(|&at| is_in(at)).max_by(|&a, &b| all[a].score.total_cmp(&all[b].score))
}

/// For each contender, whether it is to be marked as the best of those for which `is_in` holds.
/// Equal values must all be marked. Against a rounded one nothing tells, so one mark is enough.
pub fn dues(all: &[Contender], is_in: impl Fn(usize) -> bool, is_marked: &[bool]) -> Vec<Due> {
    let Some(top) = leader(all, &is_in).map(|at| all[at]) else {
        return vec![Due::MustNot; all.len()];
    };
    let is_level = |at: usize| is_in(at) && all[at].reads_like(&top);
    let level = || (0..all.len()).filter(|&at| is_level(at));
    let is_settled = level().any(|at| all[at].is_rounded) && level().any(|at| is_marked[at]);
    let due = |at: usize| {
        if !is_level(at) {
            Due::MustNot
        } else if all[at].score == top.score && !is_settled {
            Due::Must
        } else {
            Due::May
        }
    };
    (0..all.len()).map(due).collect()
}
