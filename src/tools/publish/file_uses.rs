//! Which of a methodology's tables takes which file.

use std::collections::BTreeMap;

use crate::engine::diagnostic::Result;
use crate::engine::methodology::{DEFAULT_TABLE, Methodology};
use crate::engine::table::{files_of, require_all_taken};
use crate::engine::value::FieldPath;

/// How each row file is used.
pub struct FileUses(BTreeMap<String, Use>);

struct Use {
    at: Option<FieldPath>,
    is_lookup: bool,
    is_by_default: bool,
}

impl FileUses {
    /// Refuses a row file that no table takes.
    pub fn new(methodology: &Methodology, names: &[String]) -> Result<FileUses> {
        require_all_taken(methodology, names)?;
        let joins = || methodology.tables.values().flat_map(|rule| &rule.join);
        let mut uses = BTreeMap::new();
        for (table, rule) in &methodology.tables {
            let is_lookup =
                table != DEFAULT_TABLE && joins().any(|join| join.table.value == *table);
            let is_by_default = !rule.reads_files();
            for file in files_of(methodology, rule, names)?.into_keys() {
                let at = rule.at.as_deref().map(FieldPath::parse);
                uses.entry(file).or_insert(Use { at, is_lookup, is_by_default }).is_lookup &=
                    is_lookup;
            }
        }
        Ok(FileUses(uses))
    }

    /// Where the rows are in the file, by the first table that takes it.
    pub fn at(&self, file: &str) -> Option<FieldPath> {
        self.0.get(file)?.at.clone()
    }

    /// Whether the file is read as it stands, by a table that does not name its files.
    pub fn is_by_default(&self, file: &str) -> bool {
        self.0.get(file).is_some_and(|usage| usage.is_by_default)
    }

    /// Whether every table that takes the file is one that another joins.
    pub fn is_lookup(&self, file: &str) -> bool {
        self.0.get(file).is_some_and(|usage| usage.is_lookup)
    }
}
