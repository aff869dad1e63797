//! Changes after which a check demands less than it did.

use toml::{Table, Value};

use super::definition::plain;
use super::revision::Earlier;
use super::{History, quotes};
use crate::engine::check::CheckedDocument;
use crate::engine::diagnostic::{Code, Problem, counted};
use crate::engine::project::{CONFIG_FILE, Policy, Project, Version};

pub fn compare(
    project: &Project,
    config: &Table,
    earlier: &Earlier<'_>,
    documents: &[CheckedDocument],
    quoted: &[CheckedDocument],
    history: &mut History,
) {
    let mut found = of_documents(project, earlier, documents, &mut history.notes);
    let of_config = [
        lost_gates(&earlier.config, config),
        quotes::lost(project, earlier, documents.iter().chain(quoted)),
        loosened(&earlier.config, &project.config.policy),
    ];
    found.extend(of_config.concat().into_iter().map(|what| (CONFIG_FILE.to_owned(), what)));
    found.extend(earlier.project.iter().flat_map(|old| of_versions(old, project)));
    history.problems.extend(found.into_iter().map(|(file, what)| {
        Problem::new(Code::ChecksWeakened, format!("since `{}`, {what}", earlier.name))
            .in_file(file)
            .help("put it back, or have a reviewer agree to it; the warning ends once it is merged")
    }));
}

/// Gives the file and the fault of each.
fn of_documents(
    project: &Project,
    earlier: &Earlier<'_>,
    documents: &[CheckedDocument],
    notes: &mut Vec<String>,
) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for old in &earlier.documents {
        let path = old.path();
        let bindings = old.claims.len() + old.views.len();
        match documents.iter().find(|it| it.path() == path) {
            Some(new) => {
                let lost = bindings.saturating_sub(new.claims.len() + new.blocks.len());
                let loose = new.document.numbers.len().saturating_sub(old.numbers.len());
                if lost > 0 && loose > 0 {
                    let loose = counted(loose, "more number");
                    let what = format!("`{path}` has fewer claims, and {loose} that no row backs");
                    found.push((path.to_owned(), what));
                }
            }
            None if project.root.exists(path) => {
                found.push((CONFIG_FILE.to_owned(), format!("`{path}` is no longer checked")));
            }
            None => {
                let is_new = |it: &&CheckedDocument| {
                    earlier.documents.iter().all(|old| old.path() != it.path())
                };
                let gained: usize = documents
                    .iter()
                    .filter(is_new)
                    .map(|it| it.claims.len() + it.blocks.len())
                    .sum();
                if gained < bindings {
                    found.push((
                        CONFIG_FILE.to_owned(),
                        format!("the checked document `{path}` is gone"),
                    ));
                } else {
                    notes.push(format!("the document `{path}` is gone, or has another name"));
                }
            }
        }
    }
    found
}

pub fn entries<'a>(file: &'a Table, key: &str) -> impl Iterator<Item = &'a Table> + Clone {
    file.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_table)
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

/// Sets each version against its earlier self, or a new one against the version that it follows.
fn of_versions(old: &Project, new: &Project) -> Vec<(String, String)> {
    let table = |version: &Version| version.source.text().parse::<Table>().unwrap_or_default();
    let mut found = Vec::new();
    for version in new.methodologies.all() {
        let follows = version.methodology.follows.as_deref();
        let mut names = [&version.name].into_iter().chain(follows);
        let Some(before) = names.find_map(|name| old.methodologies.get(name).ok()) else {
            continue;
        };
        let lost = lost_gates(&table(before), &table(version)).into_iter();
        let file = version.source.name().unwrap_or_default();
        found.extend(lost.map(|what| (file.to_owned(), format!("{what} in `{}`", version.name))));
    }
    found
}

fn loosened(old: &Table, new: &Policy) -> Vec<String> {
    let old = old.get("policy").cloned().and_then(|policy| policy.try_into::<Policy>().ok());
    let old = old.unwrap_or_default();
    let is_looser = [
        ("min_n", new.min_n < old.min_n),
        ("min_strength", new.min_strength < old.min_strength),
        ("separate", old.separate && !new.separate),
        ("unbound", new.unbound < old.unbound),
        ("illustrative", new.illustrative && !old.illustrative),
    ];
    let looser = is_looser.into_iter().filter(|(_, is_looser)| *is_looser);
    looser.map(|(key, _)| format!("the policy `{key}` has been loosened")).collect()
}
