//! Changes after which a check demands less than it did.

use toml::{Table, Value};

use super::revision::Earlier;
use super::{History, gates, quotes};
use crate::engine::check::CheckedDocument;
use crate::engine::diagnostic::{Code, Problem, counted};
use crate::engine::project::{CONFIG_FILE, Policy, Project};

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
        earlier.project.iter().flat_map(|old| runs_out_of_series(old, project)).collect(),
        quotes::lost(project, earlier, documents.iter().chain(quoted)),
        newly_accepted(&earlier.config, project),
        loosened(&earlier.config, &project.config.policy),
    ];
    found.extend(of_config.concat().into_iter().map(|what| (CONFIG_FILE.to_owned(), what)));
    found.extend(gates::weakened(project, config, earlier));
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
                } else if let Some(claim) = new.document.unbound_standing(old) {
                    let what =
                        format!("`{path}` still says `{}`, which is no longer a claim", claim.text);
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

/// The runs that a series would have by its earlier definition, and does not.
fn runs_out_of_series(old: &Project, new: &Project) -> Vec<String> {
    let mut found = Vec::new();
    for run in new.store.runs().filter(|run| run.is_current()) {
        let [then, now] = [old, new].map(|it| it.series.of_run(&run.record, &new.store));
        let left =
            then.iter().filter(|it| !now.contains(it) && new.config.series.contains_key(**it));
        found.extend(
            left.map(|it| format!("the series `{it}` no longer takes the run `{}`", run.name())),
        );
    }
    found
}

fn newly_accepted(old: &Table, new: &Project) -> Vec<String> {
    let is_new = |words: &&String| old.get("accepted").and_then(|it| it.get(words)).is_none();
    let added = new.config.accepted.keys().filter(is_new);
    added.map(|words| format!("the warning \"{words}\" has been accepted")).collect()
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
