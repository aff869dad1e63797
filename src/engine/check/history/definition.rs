//! Everything in the configuration and the rules that decides one figure's value.
//!
//! It goes by the names that occur in each key, so that it can read a recount.toml of any age.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};

use crate::engine::figure::{Address, Target};
use crate::engine::methodology::DEFAULT_TABLE;
use crate::engine::project::{Project, Scoring, Version};

/// Keys that change how a figure is shown, or which others stand beside it, and never its value.
/// A `methodology` counts by what it defines, and a table's `columns` one by one.
const INERT: [&str; 19] = [
    "label",
    "title",
    "description",
    "display",
    "unit_label",
    "better",
    "percent",
    "spread",
    "sort",
    "top",
    "total",
    "scale",
    "metrics",
    "kind",
    "order",
    "source",
    "flags",
    "methodology",
    "columns",
];

/// One revision of the project.
pub struct Side<'a> {
    pub config: &'a Table,
    /// It is absent if that revision cannot be opened as a project.
    pub project: Option<&'a Project>,
    /// Today's project, which knows every correction.
    pub lines: &'a Project,
}

/// The keys of each table that matters, such as `metrics.acc`.
#[derive(Default, PartialEq)]
pub struct Definition {
    tables: BTreeMap<String, BTreeMap<String, String>>,
    is_whole: bool,
}

impl Definition {
    /// Whether the figure or metric at its root is defined at all.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub fn first_difference<'a>(&'a self, other: &'a Definition) -> Option<&'a String> {
        let mut names = self.tables.keys().chain(other.tables.keys());
        names.find(|name| self.tables.get(*name) != other.tables.get(*name))
    }
}

impl Side<'_> {
    /// The figure's definition under each version that scores it, or that would score its run.
    pub fn definitions(&self, address: &Address, runs: Option<&[Scoring]>) -> Vec<Definition> {
        let rules_of = |version: Option<&Version>| {
            let text = version.map_or("", |it| it.source.text()).trim_start_matches('\u{feff}');
            text.parse().unwrap_or_default()
        };
        let versions = self.project.map_or(vec![None], |it| self.versions(it, address, runs));
        versions.into_iter().map(|version| self.define(address, &rules_of(version)).0).collect()
    }

    fn versions<'p>(
        &self,
        project: &'p Project,
        address: &Address,
        runs: Option<&[Scoring]>,
    ) -> Vec<Option<&'p Version>> {
        let published = || project.query(address).and_then(|query| project.runs_of(&query)).ok();
        let all = &project.methodologies;
        if let Some(runs) = runs.map(<[_]>::to_vec).or_else(published) {
            let names: BTreeSet<_> = runs.into_iter().map(|scoring| scoring.methodology).collect();
            return names.into_iter().map(|name| Some(&**all.get(&name?).ok()?)).collect();
        }
        let named = self.define(address, &Table::new()).1;
        let mut versions: Vec<_> =
            named.iter().filter_map(|name| all.choose(Some(name)).ok()).collect();
        if versions.is_empty() {
            versions = all
                .choose(None)
                .map_or_else(|_| all.all().into_iter().map(Some).collect(), |it| vec![it]);
        }
        versions.into_iter().map(|version| version.map(|it| &**it)).collect()
    }

    /// Follows every name from the address on. Also gives the versions that are named on the way.
    fn define(&self, address: &Address, rules: &Table) -> (Definition, BTreeSet<String>) {
        let baseline = address.baseline.iter();
        let targets = baseline.clone().filter_map(|it| it.run.as_ref()).chain([&address.target]);
        let mut versions: BTreeSet<String> =
            targets.clone().flat_map(|it| it.methodology.clone()).collect();
        let filters = address.filters.keys().chain(baseline.flat_map(|it| it.filters.keys()));
        let start = targets.map(|target| &target.name).chain(&address.metric).chain(filters);
        let mut waiting: Vec<&str> =
            start.flat_map(|name| words(name).chain([name.as_str()])).collect();
        waiting.push(DEFAULT_TABLE);
        let (mut definition, mut seen) = (Definition::default(), BTreeSet::new());
        let (mut has_later_metric, mut metrics) = (false, Vec::new());
        while let Some(name) = waiting.pop() {
            if !seen.insert(name) {
                continue;
            }
            let sealed = entry(rules, "metrics", name);
            let later = entry(self.config, "metrics", name).filter(|_| sealed.is_none());
            has_later_metric |= later.is_some();
            let configured =
                ["figures", "views", "series"].map(|it| (it, entry(self.config, it, name)));
            let ruled = [("metrics", sealed.or(later)), ("tables", entry(rules, "tables", name))];
            for (section, keys) in configured.into_iter().chain(ruled) {
                let Some(keys) = keys else { continue };
                versions.extend(keys.get("methodology").and_then(Value::as_str).map(str::to_owned));
                metrics.extend(keys.get("metric").and_then(Value::as_str));
                let runs = keys.get("run").into_iter().flat_map(texts);
                versions.extend(runs.filter_map(|run| Target::parse(run).methodology));
                let keys = Vec::from_iter(keys.iter().filter(|(key, _)| matters(key, keys)));
                waiting.extend(keys.iter().flat_map(|(_, value)| texts(value)).flat_map(words));
                self.enter(&mut definition, format!("{section}.{name}"), keys);
            }
            for (table, keys) in rules.get("tables").and_then(Value::as_table).into_iter().flatten()
            {
                let column = keys
                    .get("columns")
                    .and_then(Value::as_table)
                    .and_then(|it| it.get_key_value(name));
                waiting.extend(
                    column.into_iter().flat_map(|(_, formula)| texts(formula)).flat_map(words),
                );
                self.enter(&mut definition, format!("tables.{table}.columns.{name}"), column);
            }
        }
        if metrics.is_empty() {
            metrics.extend(address.metric.as_deref());
        }
        // An expression takes the defaults of recount.toml, as a later metric does.
        has_later_metric |= metrics.iter().any(|name| entry(rules, "metrics", name).is_none());
        for file in [rules].into_iter().chain(has_later_metric.then_some(self.config)) {
            let settings = file.get("statistics").and_then(Value::as_table);
            self.enter(&mut definition, "statistics".to_owned(), settings.into_iter().flatten());
        }
        let has = |section: &str, name: &str| {
            definition.tables.contains_key(&format!("{section}.{name}"))
        };
        let name = &address.target.name;
        definition.is_whole = has("figures", name)
            || has("views", name)
            || address.metric.as_ref().is_some_and(|it| it == "count" || has("metrics", it));
        (definition, versions)
    }

    fn enter<'v>(
        &self,
        definition: &mut Definition,
        name: String,
        keys: impl IntoIterator<Item = (&'v String, &'v Value)>,
    ) {
        for (key, value) in keys {
            let text = if key == "run" {
                let lines = texts(value)
                    .into_iter()
                    .map(|it| first_run_of_line(self.lines, &Target::parse(it).name));
                Vec::from_iter(lines).join(" ")
            } else {
                plain(value)
            };
            definition.tables.entry(name.clone()).or_default().insert(key.clone(), text);
        }
    }
}

fn entry<'a>(file: &'a Table, section: &str, name: &str) -> Option<&'a Table> {
    file.get(section)?.get(name)?.as_table()
}

/// Along a line, the order says which step comes before which.
fn matters(key: &str, keys: &Table) -> bool {
    let has_steps = matches!(keys.get("kind").and_then(Value::as_str), Some("drift" | "curve"));
    !INERT.contains(&key) || (key == "order" && has_steps)
}

/// A value without the differences that mean nothing: line breaks, and a list around one item.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => {
            Vec::from_iter(text.lines().map(str::trim)).join(" ").trim().to_owned()
        }
        Value::Array(items) => Vec::from_iter(items.iter().map(plain)).join("\n"),
        Value::Table(keys) => {
            let keys: BTreeMap<_, _> =
                keys.iter().map(|(key, value)| (key, plain(value))).collect();
            format!("{keys:?}")
        }
        Value::Float(number) => number.to_string(),
        other => other.to_string(),
    }
}

/// The run whose place a correction has; any other name stands for itself.
pub fn first_run_of_line(project: &Project, name: &str) -> String {
    project.store.get(name).map_or(name, |run| &run.place.name).to_owned()
}

pub fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Table(entries) => entries.values().flat_map(texts).collect(),
        other => Vec::from_iter(other.as_str()),
    }
}

/// A hyphen may be part of a name or a minus sign, so both readings are given.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
    names.flat_map(|name| name.split('-').chain([name]))
}
