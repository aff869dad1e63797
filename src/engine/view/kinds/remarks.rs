//! Which groups of a `table` or `bars` view are marked as the best.

use std::collections::HashMap;

use super::standings::are_comparable;
use crate::engine::diagnostic::Result;
use crate::engine::figure::{Figure, Group, Metric};
use crate::engine::methodology::Better;
use crate::engine::stats::Contrast;
use crate::engine::table::Rows;
use crate::engine::view::builder::{ViewBuilder, label};
use crate::engine::view::order::levelled;
use crate::engine::view::wording::heading;
use crate::engine::view::{Edition, Entry, Remark, ViewNote};

/// Past this many level leaders, each is set against only this many other groups. Otherwise a
/// view of thousands of groups, half of them at 100%, would take millions of comparisons.
const MOST_EXAMINED: usize = 50;

/// The remark for each group that has one, by its keys.
pub type Remarks = HashMap<Vec<String>, Remark>;

struct Contender<'a> {
    /// The value, signed so that the least is the best.
    rank: f64,
    keys: &'a Group,
    rows: &'a Rows<'a>,
}

/// The best groups, and those whose difference from the best could be zero. That is judged by
/// the comparison's own interval, paired where it can be, and not by overlap.
///
/// A leader whose lead over any group is reversed on like-for-like rows is not the best. Nor is
/// the runner-up, whose value is the worse on the page.
pub fn remarks(
    view: &mut ViewBuilder<'_>,
    metric: &Metric,
    entries: &[Entry],
    groups: &[(Group, Rows<'_>)],
) -> Result<Remarks> {
    let mut remarks = Remarks::new();
    let Some(better) = metric.better else {
        return Ok(remarks);
    };
    let sign = if better == Better::Higher { -1.0 } else { 1.0 };
    let contenders: Vec<Contender<'_>> = (entries.iter().zip(groups))
        .filter_map(|(entry, (keys, rows))| {
            Some(Contender { rank: levelled(sign * entry.figure.value?), keys, rows })
        })
        .collect();
    if contenders.len() < 2 {
        return Ok(remarks);
    }
    if !are_comparable(entries.iter().map(|entry| &*entry.figure)) {
        if !view.notes.contains(&ViewNote::NotRanked) {
            view.notes.push(ViewNote::NotRanked);
        }
        return Ok(remarks);
    }
    let top = contenders.iter().map(|contender| contender.rank).fold(f64::INFINITY, f64::min);
    let (leaders, others): (Vec<_>, Vec<_>) = contenders.iter().partition(|it| it.rank == top);
    let best = unreversed(view, metric, leaders, &others)?;
    let Some(reference) = best.first() else {
        return Ok(remarks);
    };
    let keys_of = |contender: &Contender<'_>| contender.keys.values().cloned().collect();
    remarks.extend(best.iter().map(|leader| (keys_of(leader), Remark::Best)));

    let is_uncertain = entries.iter().any(|entry| entry.figure.interval.is_some());
    let values_only = metric.without_interval();
    let mut with_interval = metric.clone();
    with_interval.options.tests_ranks = false;
    let mut uneven = Vec::new();
    for other in others.iter().chain(&best[1..]) {
        let may_tie = is_uncertain && other.rank != top;
        let metric = if may_tie { &with_interval } else { &values_only };
        let gap = metric.compare(other.rows, reference.rows, Contrast::Difference)?;
        if may_tie && could_be_zero(&gap) {
            remarks.insert(keys_of(other), Remark::Tied);
        }
        if let Some(shared) = gap.shared_units_text() {
            uneven.push(format!("{} ({shared})", label(other.keys)));
        }
    }
    if !uneven.is_empty() && view.edition >= Edition::V0_2 {
        view.notes.push(ViewNote::NotFullyPaired {
            metric: heading(metric),
            best: label(reference.keys),
            others: uneven,
        });
    }
    Ok(remarks)
}

/// The leaders whose lead holds on like-for-like rows. The view says why any other is not marked.
fn unreversed<'c>(
    view: &mut ViewBuilder<'_>,
    metric: &Metric,
    leaders: Vec<&'c Contender<'c>>,
    others: &[&Contender<'_>],
) -> Result<Vec<&'c Contender<'c>>> {
    let values_only = metric.without_interval();
    let mut best = Vec::new();
    'leaders: for (position, leader) in leaders.into_iter().enumerate() {
        let rivals = if position < MOST_EXAMINED { others.len() } else { MOST_EXAMINED };
        for other in others.iter().take(rivals) {
            let lead = values_only.compare(leader.rows, other.rows, Contrast::Difference)?;
            let Some(reversal) = lead.reversals.first() else {
                continue;
            };
            let (name, rival) = (label(leader.keys), label(other.keys));
            let difference = format!("the difference of {name} from {rival}");
            let how = lead.reversal_text(reversal).replace('`', "");
            view.notes.push(ViewNote::NotMarkedBest {
                metric: heading(metric),
                leader: name,
                rival,
                how,
            });
            let of_metric = format!("{difference} in `{}`", metric.name);
            view.warnings.extend(lead.reversal_warnings(&of_metric));
            continue 'leaders;
        }
        best.push(leader);
    }
    Ok(best)
}

/// Where a difference has no interval, arms whose own intervals are apart still differ.
pub fn could_be_zero(difference: &Figure) -> bool {
    let arms = [&difference.subject, &difference.baseline].map(|arm| arm.as_ref()?.interval);
    match (difference.interval, arms) {
        (Some(gap), _) => gap.low <= 0.0 && 0.0 <= gap.high,
        (None, [Some(a), Some(b)]) => a.low <= b.high && b.low <= a.high,
        (None, _) => true,
    }
}
