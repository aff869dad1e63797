//! The rows of several runs as one dataset.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Dataset;
use crate::engine::diagnostic::Result;
use crate::engine::table::{self, RunFacts, Share, Table, Tables, Taken, describe_key};

/// One run's rows, and which of them a pool takes.
pub struct Member<'a> {
    pub dataset: &'a Dataset,
    /// It is absent if the pool takes them all.
    pub taken: Option<Taken>,
}

impl Dataset {
    /// Puts the rows of at least one run together.
    pub fn pool(members: &[Member<'_>]) -> Dataset {
        let mut by_version: IndexMap<&Option<String>, Vec<&Member<'_>>> = IndexMap::new();
        for member in members {
            by_version.entry(&member.dataset.runs[0].methodology).or_default().push(member);
        }
        let mut versions: Vec<Dataset> = by_version.values().map(|it| under_one(it)).collect();
        if versions.len() == 1 {
            return versions.remove(0);
        }
        for (dataset, name) in versions.iter_mut().zip(by_version.keys()) {
            dataset.version = Some(name.as_deref().unwrap_or("none").to_owned());
        }
        let names = versions.iter().flat_map(|dataset| dataset.tables.keys());
        let tables = names.map(|name| (name.clone(), across_versions(&versions, name))).collect();
        let runs = members.iter().map(Member::facts).collect();
        let whole = versions[versions.len() - 1].with_rows(runs, tables);
        Dataset { versions, version: None, ..whole }
    }

    fn with_rows(&self, runs: Vec<RunFacts>, tables: Tables) -> Dataset {
        Dataset {
            runs,
            tables,
            rules: self.rules.clone(),
            limits: self.limits,
            groupings: self.groupings.clone(),
            versions: Vec::new(),
            version: None,
            wanted: self.wanted.clone(),
            default_unit: self.default_unit.clone(),
            suggests_units: self.suggests_units,
        }
    }
}

/// Pools runs that were all loaded under the same rules.
fn under_one(members: &[&Member<'_>]) -> Dataset {
    let first = members[0].dataset;
    let pooled = |name: &String| {
        let shares = members.iter().map(|member| member.share_of(name));
        let table = shares.collect::<Result<Vec<_>>>().map(|it| Arc::new(Table::pool(&it)));
        (name.clone(), table)
    };
    let mut tables = first.tables.keys().map(pooled).collect();
    table::roll_up_across_runs(&first.rules.methodology, &first.wanted, &mut tables);
    let runs = members.iter().map(|member| member.facts()).collect();
    let default_unit = members.iter().map(|member| &member.dataset.default_unit).max();
    let default_unit = default_unit.cloned().unwrap_or_default();
    Dataset { default_unit, ..first.with_rows(runs, tables) }
}

fn across_versions(versions: &[Dataset], name: &str) -> Result<Arc<Table>> {
    let mut shares = Vec::new();
    for dataset in versions {
        let asked = dataset.wanted.get(name);
        shares.push(Share { asked, ..Share::whole(dataset.table(name)?) });
    }
    Ok(Arc::new(Table::pool(&shares)))
}

impl Member<'_> {
    fn facts(&self) -> RunFacts {
        RunFacts { taken: self.taken.clone(), ..self.dataset.runs[0].clone() }
    }

    fn share_of(&self, name: &str) -> Result<Share<'_>> {
        let table = self.dataset.table(name)?;
        let Some(Taken { columns, newest, replaced }) = &self.taken else {
            return Ok(Share::whole(table));
        };
        if replaced.is_empty() && !columns.iter().all(|column| table.has_column(column)) {
            return Ok(Share::whole(table));
        }
        let grouping = table.grouping(columns).map_err(|problem| {
            problem
                .note("the series needs it for `latest`, to tell which rows a newer run replaces")
        })?;
        let mut rows = Vec::new();
        for id in 0..grouping.count() {
            let (keys, members) = (grouping.keys(id), grouping.members(id));
            if newest.contains(&keys) {
                rows.extend(members);
            } else if !replaced.contains(&keys) {
                let key = describe_key(columns, &keys);
                let message =
                    format!("the table `{name}` has {key}, and the table `rows` lacks it");
                let help =
                    "`latest` goes by the table `rows`; cite this table of a run by its name";
                return Err(table.problem_at(members[0], message).help(help));
            }
        }
        rows.sort();
        Ok(Share { rows: Some(rows), ..Share::whole(table) })
    }
}
