//! Looking at a row whose fields are not known beforehand.

use super::rows::VALUE;
use super::text::{self, entries, is_container};
use crate::engine::input::census::{Census, count, count_as};
use crate::engine::value::{FieldPath, Step, Value};

/// Below this depth, or with more members than this, an object is listed as one field.
const DEEPEST: usize = 6;
const WIDEST: usize = 200;

pub struct Row<'a> {
    pub json: &'a str,
    /// Each exploded field, with the element that stands in for it.
    pub exploded: Vec<(&'a FieldPath, &'a str)>,
}

impl Row<'_> {
    pub fn count_fields(&self, census: &mut Census) {
        if self.json.starts_with('{') {
            self.count_members(self.json, &mut FieldPath(Vec::new()), census);
        } else {
            self.count_value(self.json, &mut FieldPath::single(VALUE), census);
        }
    }

    fn count_members(&self, object: &str, path: &mut FieldPath, census: &mut Census) {
        for (key, value) in entries(object) {
            path.0.push(Step::Key(key.unwrap_or_default().into_owned()));
            self.count_value(value, path, census);
            path.0.pop();
        }
    }

    fn count_value(&self, json: &str, path: &mut FieldPath, census: &mut Census) {
        let exploded = self.exploded.iter().find(|(exploded, _)| *exploded == path);
        let json = exploded.map_or(json, |(_, element)| element);
        let is_listable = || (1..=WIDEST).contains(&entries(json).take(WIDEST + 1).count());
        if json.starts_with('{') && path.0.len() < DEEPEST && is_listable() {
            self.count_members(json, path, census);
        } else if is_container(json) {
            let kind = if json.starts_with('{') { "object" } else { "list" };
            count_as(census, &path.to_string(), kind, || text::compact(json));
        } else {
            let value: Value = text::value(json);
            count(census, &path.to_string(), &value);
        }
    }
}
