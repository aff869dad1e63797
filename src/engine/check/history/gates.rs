//! Changes after which the gates demand less than they did.

use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};
use toml::{Table, Value};

use super::definition::{plain, texts, words};
use super::revision::Earlier;
use super::weakening::entries;
use crate::engine::figure::Target;
use crate::engine::project::{CONFIG_FILE, Project, Reach, Scoring, Version};

/// Gives the file and the fault of each.
pub fn weakened(new: &Project, config: &Table, earlier: &Earlier<'_>) -> Vec<(String, String)> {
    let mut found = IndexSet::new();
    let mut add = |file: &str, faults: Vec<String>, place: &str| {
        found.extend(faults.into_iter().map(|what| (file.to_owned(), format!("{what}{place}"))));
    };
    add(CONFIG_FILE, lost_gates(&earlier.config, config), "");
    add(CONFIG_FILE, redefined(&earlier.config, config), "");
    if let Ok(old) = &earlier.project {
        let table = |version: &Version| version.source.text().parse::<Table>().unwrap_or_default();
        for (before, after) in successions(old, new) {
            let (file, place) =
                (after.source.name().unwrap_or_default(), format!(" in `{}`", after.name));
            let (before, after) = (table(before), table(after));
            add(file, [lost_gates(&before, &after), redefined(&before, &after)].concat(), &place);
        }
    }
    Vec::from_iter(found)
}

/// Each version with one whose place it takes: its earlier self, the version that a new one
/// follows, or the version that scored a series or a view that now has rows under this one.
fn successions<'a>(old: &'a Project, new: &'a Project) -> Vec<(&'a Version, &'a Version)> {
    let mut names = IndexSet::new();
    for version in new.methodologies.all() {
        let mut earlier = [&version.name].into_iter().chain(version.methodology.follows.as_deref());
        let before = earlier.find(|name| old.methodologies.get(name).is_ok());
        names.extend(before.map(|before| (before.clone(), version.name.clone())));
    }
    let (then, now) = (pools(old), pools(new));
    for (name, scorings) in &now {
        let Some(earlier) = then.get(name) else { continue };
        let known: HashSet<_> = earlier.iter().map(|it| (&it.run, &it.methodology)).collect();
        let before = earlier.last().and_then(|newest| newest.methodology.as_ref());
        for scoring in scorings.iter().filter(|it| !known.contains(&(&it.run, &it.methodology))) {
            names.extend(before.cloned().zip(scoring.methodology.clone()));
        }
    }
    let versions = |(before, after): &(String, String)| {
        Some((&**old.methodologies.get(before).ok()?, &**new.methodologies.get(after).ok()?))
    };
    names.iter().filter_map(versions).collect()
}

/// The runs of each series and view.
fn pools(project: &Project) -> IndexMap<&String, Vec<Scoring>> {
    let of_series = project.config.series.keys().map(|name| {
        (name, project.scorings(&Target::parse(name), Reach::Newest).unwrap_or_default())
    });
    let views = project.config.views.keys();
    of_series.chain(views.map(|name| (name, project.view_runs(name).unwrap_or_default()))).collect()
}

/// A gate may be renamed, gain tests or come to apply to all runs. Whether another condition is a
/// stricter one cannot be told.
fn lost_gates(old: &Table, new: &Table) -> Vec<String> {
    let keeps = |new: &Table, old: &Table| {
        let value = |gate: &Table, key: &str| gate.get(key).map(plain);
        let tests = |gate| entries(gate, "tests").map(|it| plain(&Value::Table(it.clone())));
        old.keys().chain(new.keys()).all(|key| match key.as_str() {
            "name" => true,
            "tests" => tests(old).all(|test| tests(new).any(|other| other == test)),
            "runs" | "kinds" if !new.contains_key(key) => true,
            _ => value(old, key) == value(new, key),
        })
    };
    let lost =
        entries(old, "gates").filter(|old| !entries(new, "gates").any(|new| keeps(new, old)));
    let describe = |gate: &Table| {
        let has_namesake = entries(new, "gates").any(|new| new.get("name") == gate.get("name"));
        let name = gate.get("name").map(plain).unwrap_or_default();
        format!("the gate `{name}` has been {}", if has_namesake { "changed" } else { "dropped" })
    };
    lost.map(describe).collect()
}

/// The gates that read a metric or a named figure that the same file now works out otherwise.
fn redefined(old: &Table, new: &Table) -> Vec<String> {
    let mut found = Vec::new();
    for gate in entries(old, "gates") {
        let read = ["require", "tests"].into_iter().filter_map(|key| gate.get(key));
        let mut waiting = Vec::from_iter(read.flat_map(texts).flat_map(words));
        let mut seen = HashSet::default();
        while let Some(name) = waiting.pop() {
            let [before, after] = [old, new].map(|file| formula_of(file, name));
            if !seen.insert(name) || before.is_empty() {
                continue;
            }
            if before != after {
                let gate = gate.get("name").map(plain).unwrap_or_default();
                found.push(format!("the gate `{gate}` reads `{name}`, which has been redefined"));
            }
            waiting.extend(before.into_iter().flatten().flat_map(texts).flat_map(words));
        }
    }
    found
}

/// The keys that decide the value of a metric or a named figure. There are none for another name.
fn formula_of<'a>(file: &'a Table, name: &str) -> Vec<Option<&'a Value>> {
    let keys = [
        "value", "where", "table", "missing", "per", "strata", "metric", "subject", "baseline",
        "as",
    ];
    let sections = ["metrics", "figures"].into_iter().filter_map(|it| file.get(it)?.get(name));
    sections.flat_map(|entry| keys.map(|key| entry.get(key))).collect()
}
