//! The `key` step.

use super::Table;
use crate::engine::diagnostic::Result;
use crate::engine::methodology::Duplicates;

impl Table {
    pub(super) fn keep_unique(&mut self, key: &[String], rule: Duplicates) -> Result<()> {
        let grouping = self.grouping(key)?;
        let mut kept: Vec<Option<u32>> = vec![None; grouping.count() as usize];
        let mut duplicates = Vec::new();
        for row in self.all().used {
            let id = grouping.ids[row as usize];
            match (kept[id as usize], rule) {
                (None, _) => {
                    if let Some(column) = grouping.missing_column(id) {
                        let message = format!("the key column `{}` is missing here", key[column]);
                        let help = "every row needs its key; mend the row or choose other key columns, or \
                             pass `--empty-rows skip` if all its cells are empty";
                        return Err(self.problem_at(row, message).help(self.help_at(row, help)));
                    }
                    kept[id as usize] = Some(row);
                }
                (Some(_), Duplicates::First) => duplicates.push(row),
                (Some(earlier), Duplicates::Last) => {
                    duplicates.push(earlier);
                    kept[id as usize] = Some(row);
                }
                (Some(first), Duplicates::Error) => {
                    let message =
                        format!("duplicate key {}", describe_key(key, &grouping.keys(id)));
                    let note = format!("the first row with it is at {}", self.origin(first));
                    let help = "add the column that tells them apart to the key, or keep one with \
                                `duplicates = \"first\"` or `\"last\"` \
                                (with `calc`, `--duplicates`)";
                    return Err(self.problem_at(row, message).note(note).help(help));
                }
            }
        }
        duplicates.sort();
        self.drop_rows("duplicate", duplicates);
        Ok(())
    }
}

pub fn describe_key(columns: &[String], keys: &[String]) -> String {
    let pairs = columns.iter().zip(keys).map(|(column, key)| format!("`{column}` = `{key}`"));
    pairs.collect::<Vec<_>>().join(", ")
}
