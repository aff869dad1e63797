//! The rows of a small JSON table, kept to be searched for summaries.

use indexmap::IndexSet;

use super::text;
use crate::engine::input::formats::summaries::{Excerpt, Label, Row, SMALL_TABLE};
use crate::engine::table::Footer;

#[derive(Default)]
pub struct SmallTable {
    /// Each row's line and JSON. There are none once the table has proved large.
    rows: Vec<(u32, String)>,
    bytes: usize,
}

impl SmallTable {
    #[inline]
    pub fn add(&mut self, json: &str, line: u32) {
        self.bytes = self.bytes.saturating_add(json.len());
        if self.bytes <= SMALL_TABLE {
            self.rows.push((line, json.to_owned()));
        } else {
            self.rows.clear();
        }
    }

    pub fn summaries(&self) -> Vec<(usize, Footer)> {
        /// Rows that each have their own keys would make a table of mostly empty cells.
        const MOST_COLUMNS: usize = 200;
        let members = |json| {
            let scalars = text::entries(json).filter(|(_, value)| !text::is_container(value));
            scalars.filter_map(|(name, value)| Some((name?, value)))
        };
        let all = || self.rows.iter().flat_map(|(_, json)| members(json));
        let is_label =
            |json: &str| json.starts_with('"') && Label::of(&text::string(json), &[]).is_some();
        if self.rows.len() < 3 || !all().any(|(_, value)| is_label(value)) {
            return Vec::new();
        }
        let mut names: IndexSet<String> = all().map(|(name, _)| name.into_owned()).collect();
        names.truncate(MOST_COLUMNS);
        let mut rows = Vec::new();
        for (position, (line, json)) in self.rows.iter().enumerate() {
            let mut cells = vec![String::new(); names.len()];
            for (name, value) in members(json) {
                if let Some(column) = names.get_index_of(&*name) {
                    cells[column] = text::value(value).to_text().into_owned();
                }
            }
            rows.push(Row { position, line: *line, cells });
        }
        Excerpt { names: &Vec::from_iter(names), rows: &rows, decimal: '.' }.summaries()
    }
}
