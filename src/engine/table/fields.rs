//! Finding the fields of some files by the names that rules call them.

use indexmap::{IndexMap, IndexSet};

use super::{Batch, Limits, Request, RowFiles, request_for};
use crate::engine::diagnostic::Result;
use crate::engine::methodology::TableRule;
use crate::engine::value::FieldPath;

/// What some files hold under these names.
pub struct Fields<'a> {
    pub request: Request,
    pub batches: Vec<Batch>,
    /// For each name, the positions in the request of the paths that it may mean.
    pub paths: IndexMap<&'a str, Vec<usize>>,
    /// The names that were found only in another letter case.
    pub respelt: IndexSet<String>,
}

impl<'a> Fields<'a> {
    /// A name that no row has stands for the one field that differs from it only in letter case.
    pub fn read(
        files: &dyn RowFiles,
        file_names: &[String],
        rule: &TableRule,
        names: &IndexSet<&'a str>,
        limits: &Limits,
    ) -> Result<Fields<'a>> {
        let read_as = |respelt: &IndexMap<&str, String>| {
            let (mut requested, mut paths) = (IndexSet::new(), IndexMap::new());
            for &name in names {
                let own = spellings(respelt.get(name).map_or(name, String::as_str)).into_iter();
                paths.insert(name, own.map(|path| requested.insert_full(path).0).collect());
            }
            let request =
                Request { fields: Vec::from_iter(requested), ..request_for(rule, limits) };
            let respelt = respelt.keys().map(|name| (*name).to_owned()).collect();
            files.read(file_names, &request).map(|batches| Fields {
                request,
                batches,
                paths,
                respelt,
            })
        };
        let as_written = read_as(&IndexMap::new())?;
        let lacking =
            names.iter().filter(|name| !as_written.has(name) && may_be_respelt(rule, name));
        let respelt: IndexMap<&str, String> =
            lacking.filter_map(|&name| Some((name, as_written.in_another_case(name)?))).collect();
        if respelt.is_empty() { Ok(as_written) } else { read_as(&respelt) }
    }

    fn has(&self, name: &str) -> bool {
        self.batches.iter().any(|batch| self.paths[name].iter().any(|&at| batch.seen[at]))
    }

    fn in_another_case(&self, name: &str) -> Option<String> {
        let (known, lower) =
            (self.batches.iter().flat_map(|it| &it.field_names), name.to_lowercase());
        let fitting: IndexSet<&String> = known.filter(|it| it.to_lowercase() == lower).collect();
        fitting.first().filter(|_| fitting.len() == 1).map(|only| (*only).clone())
    }
}

/// A name that may be absent already has a meaning, and an exploded field has been sought as it is.
fn may_be_respelt(rule: &TableRule, name: &str) -> bool {
    !rule.is_optional(name) && !rule.exploded_fields().any(|exploded| exploded == name)
}

/// `a.b` may be a nested field or, as pandas and R write it, one name with a dot in it.
fn spellings(field: &str) -> IndexSet<FieldPath> {
    [FieldPath::parse(field), FieldPath::single(field)].into()
}
