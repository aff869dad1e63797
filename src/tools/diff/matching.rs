//! Pairs each row of one table with its counterpart in the other.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

use super::scoring::Pair;
use crate::engine::diagnostic::listed;
use crate::engine::table::{Column, Table};

/// A row before and after; one of the two may not exist.
pub type Match = [Option<u32>; 2];

pub enum RowIdentity {
    /// Both sides hold the same stored rows, so a row is known by its file and line.
    Place,
    /// Columns that name a row: a key, or what a roll-up groups by.
    Key(Vec<String>),
    /// Columns that several rows may share, or none at all.
    Loose(Vec<String>),
}

impl RowIdentity {
    /// Gives `None` if the two sides cut their rows differently, so that no row has a counterpart.
    pub fn of(pair: &Pair<'_>, tables: [&Table; 2], by: &[String]) -> Option<RowIdentity> {
        let [Some(old), Some(new)] = pair.sides().map(|side| side.table_rule(&tables[0].name))
        else {
            return None;
        };
        let is_shared = |columns: &&[String]| {
            !columns.is_empty() && columns.iter().all(|name| in_both(tables, name))
        };
        if old.from.is_some() || new.from.is_some() {
            let sorted = |rule: &[String]| std::collections::BTreeSet::from_iter(rule.to_vec());
            let is_alike = old.from.is_some() == new.from.is_some()
                && sorted(&old.group_by) == sorted(&new.group_by);
            return is_alike.then(|| RowIdentity::Key(new.group_by.to_vec()));
        }
        if pair.has_same_rows() {
            return old.cuts_rows_like(new).then_some(RowIdentity::Place);
        }
        let key = [new.key_columns(), old.key_columns()].into_iter().find(is_shared);
        Some(match key {
            Some(key) => RowIdentity::Key(key.to_vec()),
            None => RowIdentity::Loose(naming_columns(pair, tables, by)),
        })
    }

    /// How the rows were matched, where that limits what the transitions show.
    pub fn caveat(&self, table: &str) -> Option<String> {
        let RowIdentity::Loose(columns) = self else {
            return None;
        };
        let within = if columns.is_empty() {
            String::new()
        } else {
            format!(" within each {}", listed(columns))
        };
        Some(format!("the table `{table}` has no `key`, so only net changes{within} are seen"))
    }

    /// Pairs the rows. Of those that share a key, rows that `likeness` finds equal pair first, and
    /// the rest pair in order.
    pub fn matches(
        &self,
        tables: [&Table; 2],
        likeness: impl Fn(usize, u32) -> Vec<String>,
    ) -> Vec<Match> {
        let mut left = tables.map(|table| (0..table.len() as u32).collect::<Vec<_>>());
        let mut matches = Vec::new();
        match self {
            RowIdentity::Place => {
                let is_same = |&row: &u32| tables[0].origin(row) == tables[1].origin(row);
                if left[0].len() == left[1].len() && left[0].iter().all(is_same) {
                    return left[0].iter().map(|&row| [Some(row); 2]).collect();
                }
                pair_up(&mut left, &mut matches, |side, row| tables[side].origin(row));
            }
            RowIdentity::Key(names) | RowIdentity::Loose(names) => {
                let columns = tables.map(|table| -> Vec<&Column> {
                    names.iter().flat_map(|name| table.column(name)).collect()
                });
                let key = |side: usize, row: u32| -> Vec<String> {
                    let keys = columns[side].iter().map(|it| it.get(row as usize).key().into());
                    keys.collect()
                };
                pair_up(&mut left, &mut matches, |side, row| (key(side, row), likeness(side, row)));
                pair_up(&mut left, &mut matches, key);
            }
        }
        matches.extend(left[0].iter().map(|&row| [Some(row), None]));
        matches.extend(left[1].iter().map(|&row| [None, Some(row)]));
        matches.sort_by_key(|&[before, after]| (after, before));
        matches
    }
}

fn in_both(tables: [&Table; 2], column: &str) -> bool {
    tables.iter().all(|table| table.column(column).is_ok())
}

/// The columns by which a reader would know a row: its key, its unit and `by`.
pub fn naming_columns(pair: &Pair<'_>, tables: [&Table; 2], by: &[String]) -> Vec<String> {
    let mut columns = indexmap::IndexSet::new();
    for side in [pair.after, pair.before] {
        if let Some(rule) = side.table_rule(&tables[0].name) {
            columns.extend(rule.key_columns().iter().chain(rule.group_by.iter()).cloned());
        }
        let names = side.metric_names().into_iter();
        let metrics = names.filter_map(|name| side.metric(name)?.ok());
        columns.extend(metrics.filter(|it| it.table == tables[0].name).flat_map(|it| it.unit));
    }
    columns.extend(by.iter().cloned());
    columns.into_iter().filter(|it| in_both(tables, it)).collect()
}

/// Pairs rows of equal key in their order, leaving the rest in `left`.
fn pair_up<K: Hash + Eq>(
    left: &mut [Vec<u32>; 2],
    matches: &mut Vec<Match>,
    key: impl Fn(usize, u32) -> K,
) {
    let mut waiting: HashMap<K, VecDeque<u32>> = HashMap::default();
    for &row in &left[0] {
        waiting.entry(key(0, row)).or_default().push_back(row);
    }
    left[1].retain(|&row| {
        let partner = waiting.get_mut(&key(1, row)).and_then(VecDeque::pop_front);
        if let Some(partner) = partner {
            matches.push([Some(partner), Some(row)]);
        }
        partner.is_none()
    });
    left[0] = waiting.into_values().flatten().collect();
    left[0].sort();
}
