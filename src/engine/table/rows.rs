//! Some of a table's rows.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::{Choice, Criterion, Interner, Table};
use crate::engine::diagnostic::{Code, Problem, Result, listed, nearest};
use crate::engine::expr::Formula;
use crate::engine::value::{natural_order, natural_order_of_lists, text_key};

/// Maps columns to the values that they may have. A row must match in every column.
pub type Filters = IndexMap<String, Vec<String>>;

/// Rows that match some conditions, with the excluded rows that match too. Each list ascends.
#[derive(Debug, Clone)]
pub struct Rows<'a> {
    pub table: &'a Table,
    pub used: Vec<u32>,
    pub dropped: Vec<u32>,
    /// Rows that a condition left out only because a value that it reads is missing.
    pub undecided: Vec<u32>,
    /// How they were chosen. Whatever changes the lists must keep this true.
    pub choice: Choice,
}

impl Table {
    pub fn all(&self) -> Rows<'_> {
        self.rows((0..self.len() as u32).collect())
    }

    pub fn none(&self) -> Rows<'_> {
        Rows { choice: Choice::default().and(Criterion::Never), ..self.rows(Vec::new()) }
    }

    pub(super) fn rows(&self, rows: Vec<u32>) -> Rows<'_> {
        let (dropped, used) = if self.is_dropped.is_empty() {
            (Vec::new(), rows)
        } else {
            rows.into_iter().partition(|&row| self.is_dropped(row))
        };
        Rows { table: self, used, dropped, undecided: Vec::new(), choice: Choice::default() }
    }

    /// The rows whose keys match. A value that occurs nowhere in its column is an error.
    pub fn select(&self, filters: &Filters) -> Result<Rows<'_>> {
        let keys = |values: &[String]| values.iter().map(|it| text_key(it).to_owned()).collect();
        let filters: Filters =
            filters.iter().map(|(column, values)| (column.clone(), keys(values))).collect();
        let mut rows = self.with_keys(&filters)?;
        if rows.is_nothing() || filters.values().any(|keys| keys.len() != 1) {
            for (column, keys) in BTreeMap::from_iter(&filters) {
                self.require_values(column, keys)?;
            }
        }
        for (column, keys) in filters {
            rows.choice = rows.choice.and(Criterion::Column(column, keys));
        }
        Ok(rows)
    }

    /// The rows that have, in each column, one of its keys. The caller records the choice.
    pub(super) fn with_keys(&self, filters: &Filters) -> Result<Rows<'_>> {
        if filters.is_empty() {
            return Ok(self.all());
        }
        let sorted = BTreeMap::from_iter(filters);
        let grouping =
            self.grouping(&sorted.keys().map(|&column| column.clone()).collect::<Vec<_>>())?;
        let is_one_group = sorted.values().all(|values| values.len() == 1);
        let ids: Vec<u32> = if is_one_group {
            let keys: Vec<_> = sorted.values().map(|values| values[0].to_owned()).collect();
            Vec::from_iter(grouping.find(&keys))
        } else {
            let matches = |&id: &u32| {
                let keys = grouping.keys(id);
                keys.iter().zip(sorted.values()).all(|(key, values)| values.contains(key))
            };
            (0..grouping.count()).filter(matches).collect()
        };
        let mut rows = ids.iter().map(|&id| grouping.members(id)).collect::<Vec<_>>().concat();
        if ids.len() > 1 {
            rows.sort();
        }
        Ok(self.rows(rows))
    }

    fn require_values(&self, column: &str, values: &[String]) -> Result<()> {
        let grouping = self.grouping(&[column.to_owned()])?;
        let Some(absent) =
            values.iter().find(|&value| grouping.find(std::slice::from_ref(value)).is_none())
        else {
            return Ok(());
        };
        let keys = (0..grouping.count().min(100_000)).flat_map(|id| grouping.keys(id));
        let help =
            format!("the nearest values are {}", listed(nearest(absent, keys).iter().take(6)));
        Err(Problem::new(Code::BadAddress, format!("no row has `{column}` = `{absent}`"))
            .help(help))
    }
}

impl<'a> Rows<'a> {
    /// Whether no row matches, not even an excluded one.
    pub fn is_nothing(&self) -> bool {
        self.used.is_empty() && self.dropped.is_empty()
    }

    /// Keeps the rows for which the condition is true. A faulty value in an excluded row is no
    /// error.
    pub fn matching(&self, condition: &Formula) -> Result<Rows<'a>> {
        let bound = self.table.bind(condition)?;
        let dropped =
            self.dropped.iter().copied().filter(|&row| matches!(bound.truth(row), Ok(Some(true))));
        let (used, mut undecided) = bound.sift(&self.used)?;
        undecided.extend(&self.undecided);
        undecided.retain(|&row| bound.may_hold(row));
        undecided.sort();
        let choice = self.choice.and(Criterion::Holds(Arc::new(condition.clone())));
        Ok(Rows { table: self.table, used, dropped: dropped.collect(), undecided, choice })
    }

    /// The groups of these columns' keys, in natural order. A group may hold only excluded rows,
    /// but undecided rows alone make none.
    pub fn split(&self, columns: &[String]) -> Result<Vec<(Vec<String>, Rows<'a>)>> {
        if columns.is_empty() {
            return Ok(vec![(Vec::new(), self.clone())]);
        }
        let grouping = self.table.grouping(columns)?;
        let groups = self.gather(|row| Ok(Some(grouping.ids[row as usize])))?;
        let keyed = |(id, rows)| {
            let keys = grouping.keys(id);
            let choice = self.choice.with_keys(columns.iter().zip(&keys));
            (keys, Rows { choice, ..rows })
        };
        let mut groups: Vec<_> = groups.into_iter().map(keyed).collect();
        groups.sort_by(|(a, _), (b, _)| natural_order_of_lists(a, b));
        Ok(groups)
    }

    /// The groups of an expression's keys, in natural order.
    pub fn split_by(&self, formula: &Formula) -> Result<Vec<(String, Rows<'a>)>> {
        let bound = self.table.bind(formula)?;
        let mut keys = Interner::default();
        let groups = self.gather(|row| match bound.value(row) {
            Err(_) if self.table.is_dropped(row) => Ok(None),
            value => Ok(Some(keys.code(&value?.key()))),
        })?;
        let formula = Arc::new(formula.clone());
        let keyed = |(id, rows)| {
            let key = keys.key(id).to_owned();
            let choice = self.choice.and(Criterion::of_value(&formula, vec![key.clone()]));
            (key, Rows { choice, ..rows })
        };
        let mut groups: Vec<_> = groups.into_iter().map(keyed).collect();
        groups.sort_by(|(a, _), (b, _)| natural_order(a, b));
        Ok(groups)
    }

    fn gather(
        &self,
        mut group_of: impl FnMut(u32) -> Result<Option<u32>>,
    ) -> Result<HashMap<u32, Rows<'a>>> {
        let mut groups = HashMap::default();
        for (rows, is_used) in [(&self.used, true), (&self.dropped, false)] {
            for &row in rows {
                let Some(id) = group_of(row)? else { continue };
                let group = groups.entry(id).or_insert_with(|| self.table.rows(Vec::new()));
                if is_used { &mut group.used } else { &mut group.dropped }.push(row);
            }
        }
        for &row in &self.undecided {
            // A faulty value in a row that is left out anyway is no error.
            if let Ok(Some(id)) = group_of(row)
                && let Some(group) = groups.get_mut(&id)
            {
                group.undecided.push(row);
            }
        }
        Ok(groups)
    }

    /// Puts some of the groups that `split_by` gave for this expression together again.
    pub fn rejoin<'g>(
        &self,
        formula: &Formula,
        groups: impl IntoIterator<Item = (&'g String, &'g Rows<'g>)>,
    ) -> Rows<'a> {
        let (mut joined, mut keys) = (self.table.rows(Vec::new()), Vec::new());
        for (key, rows) in groups {
            keys.push(key.clone());
            joined.add(rows);
        }
        if keys.is_empty() {
            return self.table.none();
        }
        Rows { choice: self.choice.with_value(formula, keys), ..joined }.sorted()
    }

    /// Joins two sets of rows that have none in common. The caller records the choice.
    pub fn union(mut self, other: &Rows<'_>) -> Rows<'a> {
        self.add(other);
        self.sorted()
    }

    fn add(&mut self, other: &Rows<'_>) {
        self.used.extend(&other.used);
        self.dropped.extend(&other.dropped);
        self.undecided.extend(&other.undecided);
    }

    fn sorted(mut self) -> Rows<'a> {
        for rows in [&mut self.used, &mut self.dropped, &mut self.undecided] {
            rows.sort();
        }
        self
    }

    /// These rows with the excluded ones put back.
    pub fn with_excluded(&self) -> Rows<'a> {
        let mut used = [&self.used[..], &self.dropped[..]].concat();
        used.sort();
        Rows { used, dropped: Vec::new(), ..self.clone() }
    }

    /// How many rows were left out, by reason.
    pub fn excluded(&self) -> IndexMap<String, usize> {
        let mut excluded = IndexMap::new();
        // A roll-up's row that is in use may still have lost some of its source rows.
        let charged =
            self.dropped.iter().chain(if self.table.is_rollup { &self.used[..] } else { &[] });
        let span = charged.clone().min().zip(charged.clone().max());
        let Some((&first, &last)) = span else { return excluded };
        for left_out in &self.table.left_out {
            // A pooled table has entries for each run, and most are about other runs' rows.
            let next = left_out.counts.partition_point(|&(row, _)| row < first);
            if left_out.counts.get(next).is_none_or(|&(row, _)| row > last) {
                continue;
            }
            let total: usize = charged.clone().filter_map(|&row| left_out.count_at(row)).sum();
            if total > 0 {
                *excluded.entry(left_out.reason.clone()).or_default() += total;
            }
        }
        excluded
    }
}
