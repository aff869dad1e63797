//! Where each group of a `table` or `bars` view stands: its rank, and who leads.

use std::sync::Arc;

use super::remarks::Remarks;
use crate::engine::figure::{Figure, Group, Lead, Pooling};
use crate::engine::view::builder::label;
use crate::engine::view::order::levelled;
use crate::engine::view::{Entry, Remark};

/// Values under different rules are not on one scale, so they have no order.
pub fn are_comparable<'a>(figures: impl IntoIterator<Item = &'a Figure>) -> bool {
    let valued = figures.into_iter().filter(|figure| figure.value.is_some());
    let mut versions = valued.map(|figure| &figure.pooling.version);
    versions.next().is_none_or(|first| versions.all(|other| other == first))
}

/// Equal values share the better rank, and the next rank is skipped: 1, 2, 2, 4.
pub fn rank(figures: &mut [Figure], is_ascending: bool) {
    let signed = |value: f64| levelled(if is_ascending { value } else { -value });
    let mut values: Vec<f64> = figures.iter().filter_map(|it| it.value).map(signed).collect();
    values.sort_by(f64::total_cmp);
    for figure in figures {
        let better = |value| values.partition_point(|&other| other < signed(value));
        figure.rank = figure.value.map(|value| better(value) + 1);
    }
}

/// The best figure of a column, with the groups that have it. It rests on every group's rows.
pub fn lead(entries: &[Entry], remarks: &Remarks) -> Option<Entry> {
    let first = entries.iter().find(|entry| entry.figure.rank == Some(1))?;
    let labels = |is_wanted: &dyn Fn(&Entry) -> bool| -> Vec<String> {
        entries.iter().filter(|it| is_wanted(it)).map(|it| label(it.keys())).collect()
    };
    let remark = |entry: &Entry| remarks.get(&Vec::from_iter(entry.keys().values().cloned()));
    let is_alone = labels(&|entry| entry.figure.rank.is_some()).len() == 1;
    let lead = Lead {
        leaders: labels(&|it| {
            remark(it) == Some(&Remark::Best) || (is_alone && it.figure.rank.is_some())
        }),
        close: labels(&|it| remark(it) == Some(&Remark::Tied)),
        groups: labels(&|_| true),
    };
    let figure = Figure {
        lead: Some(lead),
        group: Group::new(),
        pooling: Pooling::of_inputs(entries.iter().map(|entry| &*entry.figure)),
        ..Figure::clone(&first.figure)
    };
    Some(Entry { column: first.column.clone(), figure: Arc::new(figure) })
}
