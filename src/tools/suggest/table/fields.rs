//! The metric and the filters that give the numbers of a table's column.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;

use super::keys::{KeyGuess, letters};
use crate::engine::document::table::{Field, SketchedNumber};
use crate::engine::figure::{Address, Figure, Metric, Part, Target};
use crate::engine::table::Table;
use crate::tools::suggest::{groupings, rank};

/// Columns that have more sets of values than this do not head the columns of a table.
const MOST_FILTERS: u32 = 60;
/// The search of one metric ends once it has read so many rows.
const MOST_ROWS: usize = 20_000_000;

/// A metric under some filters, for each record of the table that has rows.
pub struct Candidate {
    pub address: Address,
    label: String,
    pub figures: HashMap<usize, Figure>,
    /// The other values of the columns that it filters.
    rivals: Vec<String>,
}

/// The metric under no filter but the keys, and under each value of one or two more columns.
pub fn candidates(run: &str, metric: &Metric, table: &Table, keys: &[KeyGuess]) -> Vec<Candidate> {
    let mut records: HashMap<Vec<String>, Vec<usize>> = HashMap::new();
    for record in 0..keys.first().map_or(0, |key| key.values.len()) {
        if let Some(values) = keys.iter().map(|key| key.values[record].clone()).collect() {
            records.entry(values).or_default().push(record);
        }
    }
    let calls = metric.term.aggregates();
    let inputs = calls.iter().flat_map(|call| call.columns());
    let taken: HashSet<&str> = inputs.chain(keys.iter().map(|key| key.column.as_str())).collect();
    let mut extras = groupings::of_table(table, &BTreeSet::new());
    extras.retain(|extra| extra.len() <= 2 && extra.iter().all(|it| !taken.contains(it.as_str())));
    let mut found = Vec::new();
    for extra in extras.iter().take(1 + MOST_ROWS / table.len().max(1)) {
        let columns = Vec::from_iter(keys.iter().map(|key| &key.column).chain(extra).cloned());
        if !extra.is_empty()
            && !table.grouping(extra).is_ok_and(|grouping| grouping.count() <= MOST_FILTERS)
        {
            continue;
        }
        let mut by_filters: IndexMap<Vec<String>, HashMap<usize, Figure>> = IndexMap::new();
        for (values, rows) in table.all().split(&columns).unwrap_or_default() {
            let (of_keys, filters) = values.split_at(keys.len());
            if let Some(records) = records.get(of_keys)
                && let Ok(figure) = metric.figure(&rows)
            {
                let figures = by_filters.entry(filters.to_vec()).or_default();
                figures.extend(records.iter().map(|&record| (record, figure.clone())));
            }
        }
        let all: BTreeSet<String> = by_filters.keys().flatten().cloned().collect();
        for (values, figures) in by_filters {
            let rivals = all.iter().filter(|it| !values.contains(it)).cloned().collect();
            let address = Address {
                target: Target { name: run.to_owned(), methodology: None },
                metric: Some(metric.name.clone()),
                part: Part::Value,
                filters: extra.iter().cloned().zip(values.into_iter().map(|it| vec![it])).collect(),
                baseline: None,
            };
            found.push(Candidate { address, label: metric.label.clone(), figures, rivals });
        }
    }
    found
}

impl Candidate {
    /// The numbers of a field that it gives, each with its figure.
    pub fn hits<'a>(
        &'a self,
        field: &'a Field,
    ) -> impl Iterator<Item = (&'a SketchedNumber, &'a Figure)> {
        let paired =
            field.numbers.iter().filter_map(|it| Some((it, self.figures.get(&it.record)?)));
        paired.filter(|(number, figure)| {
            number.written.could_hold(figure) && number.written.check(figure, Part::Value).is_ok()
        })
    }

    /// How many of its filters and its metric the heading names. `None` if that names another value.
    fn named(&self, heading: &str) -> Option<usize> {
        let names =
            |value: &String| rank::has_phrase(heading, value) || letters(heading) == letters(value);
        let values = self.address.filters.values().flatten();
        let filters = values.filter(|value| names(value)).count();
        let is_word = |value: &&String| value.contains(char::is_alphabetic);
        if filters < self.address.filters.len() && self.rivals.iter().filter(is_word).any(names) {
            return None;
        }
        let metric = self.address.metric.iter().chain([&self.label]).map(|name| letters(name));
        let has_metric =
            metric.into_iter().any(|name| name.len() > 1 && letters(heading).contains(&name));
        Some(filters + usize::from(has_metric))
    }
}

/// The one candidate that gives the field's numbers, if chance is no likely cause of that. A few
/// of them may be wrong, which is for `check` to say.
pub fn best<'a>(field: &Field, keyed: &[bool], all: &'a [Candidate]) -> Option<&'a Candidate> {
    let cells = field.numbers.iter().filter(|number| keyed[number.record]).count();
    let mut fitting = Vec::new();
    for candidate in all {
        let hits: Vec<&str> =
            candidate.hits(field).map(|(number, _)| number.text.as_str()).collect();
        if hits.len() < 2 || 3 * hits.len() < 2 * cells {
            continue;
        }
        let Some(named) = candidate.named(&field.heading) else { continue };
        // Each digit after a number's first makes a chance match about ten times rarer.
        let distinct: HashSet<&str> = hits.iter().copied().collect();
        let digits: usize =
            distinct.iter().map(|it| rank::significant_digits(it).saturating_sub(1)).sum();
        let filters = candidate.address.filters.len();
        let needed = if named >= filters.max(1) { 2.0 } else { 2.0 + (all.len() as f64).log10() };
        if digits as f64 >= needed {
            fitting.push(((hits.len(), named, usize::MAX - filters), candidate));
        }
    }
    fitting.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
    match fitting[..] {
        [(first, _), (second, _), ..] if first == second => None,
        _ => fitting.first().map(|(_, candidate)| *candidate),
    }
}
