//! Phrases that tables and charts share.

use std::collections::BTreeSet;

use crate::engine::figure::{Figure, Metric};
use crate::engine::number::{grouped, plain};

/// `95% intervals (wilson)`, with every level and method that the figures use.
pub fn interval_words<'a>(figures: impl IntoIterator<Item = &'a Figure>) -> Option<String> {
    let (mut levels, mut methods) = (BTreeSet::new(), BTreeSet::new());
    for interval in figures.into_iter().filter_map(|figure| figure.interval) {
        levels.insert(plain(interval.level * 100.0) + "%");
        methods.insert(interval.method.name());
    }
    let levels = Vec::from_iter(levels).join(" or ");
    let methods = Vec::from_iter(methods).join(", ");
    (!methods.is_empty()).then(|| format!("{levels} intervals ({methods})"))
}

/// A longer list than this is cut short.
pub const MOST_NAMED: usize = 6;

/// `a, b and c`, with the tail of a long list counted.
pub fn joined(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<String> = names.into_iter().collect();
    if names.len() > MOST_NAMED {
        let more = names.drain(MOST_NAMED - 1..).count();
        names.push(format!("{} more", grouped(more)));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}

/// An expression that was written over several lines.
pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// A metric's name as a heading. An expression, or a label that its author chose, stays as it is.
pub fn heading(metric: &Metric) -> String {
    if metric.label == metric.name.replace('_', " ") && !metric.label.contains('(') {
        capitalised(&metric.label)
    } else {
        one_line(&metric.label)
    }
}

/// ` by a and b`, or nothing.
pub fn by_words(columns: &[String]) -> String {
    if columns.is_empty() {
        String::new()
    } else {
        format!(" by {}", joined(columns.iter().cloned()))
    }
}

fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    let first = chars.next().into_iter().flat_map(char::to_uppercase);
    first.chain(chars).collect()
}
