//! The `join` step: a lookup, which never adds or removes a row.

use indexmap::IndexSet;

use super::Table;
use super::unique::describe_key;
use crate::engine::diagnostic::Result;
use crate::engine::methodology::Join;

const LACKING: &str = "add the row that is lacking, or set `optional = true` on the join";

/// The joined table's name for a field, which may be written `TABLE.field`.
pub(super) fn their_name<'a>(table: &str, field: &'a str) -> &'a str {
    field.strip_prefix(table).and_then(|rest| rest.strip_prefix('.')).unwrap_or(field)
}

impl Table {
    /// Adds those of `fields` that this table lacks and the other has.
    pub(super) fn join(
        &mut self,
        join: &Join,
        other: &Table,
        fields: &IndexSet<String>,
    ) -> Result<()> {
        let matches = self.look_up(join, other)?;
        for field in fields {
            let name = their_name(&other.name, field);
            let is_exact = !other.respelt.contains(name);
            if (!self.has_column(field) || (is_exact && self.respelt.contains(field)))
                && let Some(column) = other.columns.get(name)
            {
                self.respelt.swap_remove(field);
                self.respelt.extend((!is_exact).then(|| field.clone()));
                let taken = column.as_ref().map(|column| column.take(matches.iter().copied()));
                self.columns.insert(field.clone(), taken.map_err(Clone::clone));
            }
        }
        self.known_names.extend(other.known_names.iter().cloned());
        Ok(())
    }

    /// Finds the other table's row for each of ours.
    fn look_up(&self, join: &Join, other: &Table) -> Result<Vec<Option<u32>>> {
        let (ours, theirs) = (self.grouping(&join.on)?, other.grouping(&join.on)?);
        let for_group = |id: u32| {
            let keys = ours.keys(id);
            // A missing key matches nothing, not even another missing key.
            let candidates = match theirs.find(&keys) {
                Some(found) if ours.missing_column(id).is_none() => theirs.members(found),
                _ => &[],
            };
            let mut candidates = candidates.iter().copied().filter(|&row| !other.is_dropped(row));
            let found = (candidates.next(), candidates.next());
            let Some(&row) = ours.members(id).iter().find(|&&row| !self.is_dropped(row)) else {
                return Ok(found.0);
            };
            let (key, table) = (describe_key(&join.on, &keys), &other.name);
            match found {
                (Some(first), Some(second)) => {
                    let (first, second) = (other.origin(first), other.origin(second));
                    let message = format!("{key} matches more than one row of `{table}`");
                    let help = format!(
                        "add a column to `on`, or give `{table}` a `key` with a `duplicates` rule"
                    );
                    let note = format!("it matches {first} and {second}");
                    Err(self.problem_at(row, message).note(note).help(help))
                }
                (None, _) if !join.optional => Err(self
                    .problem_at(row, format!("{key} matches no row of `{table}`"))
                    .help(self.help_at(row, LACKING))),
                (found, _) => Ok(found),
            }
        };
        let by_group = (0..ours.count()).map(for_group).collect::<Result<Vec<_>>>()?;
        Ok(ours.ids.iter().map(|&id| by_group[id as usize]).collect())
    }
}
