//! What a change does: to the runs, to the findings, and to each number.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::revision::Earlier;
use crate::engine::check::Cited;
use crate::engine::diagnostic::counted;
use crate::engine::figure::{Address, Figure, Part, Target};
use crate::engine::project::{Evidence, Plan, Project};
use crate::engine::view::{Cell, View};

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Change {
    RunAdded {
        run: String,
        rows: usize,
        date: String,
        methodology: Option<String>,
        illustrative: bool,
    },
    RunSuperseded {
        run: String,
        by: String,
        reason: String,
    },
    RunWithdrawn {
        run: String,
        reason: String,
    },
    Status {
        finding: String,
        before: &'static str,
        after: &'static str,
    },
    TestMoved {
        finding: String,
        before: String,
        after: String,
    },
    /// A side is absent where a table gains or loses the cell.
    Number {
        address: String,
        before: Option<String>,
        after: Option<String>,
    },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Change::RunAdded { run, rows, date, methodology, illustrative } => {
                let rows = counted(*rows, if *illustrative { "illustrative row" } else { "row" });
                write!(f, "the run `{run}` is added: {rows}, dated {date}")?;
                methodology.iter().try_for_each(|version| write!(f, ", under {version}"))
            }
            Change::RunSuperseded { run, by, reason } => {
                write!(f, "the run `{run}` is superseded by `{by}`: {reason}")
            }
            Change::RunWithdrawn { run, reason } => {
                write!(f, "the run `{run}` has been withdrawn: {reason}")
            }
            Change::Status { finding, before, after } => {
                write!(f, "the finding `{finding}` was {before}, and is now {after}")
            }
            Change::TestMoved { finding, before, after } => {
                write!(f, "the finding `{finding}` now tests `{after}`, in place of `{before}`")
            }
            Change::Number { address, before, after } => {
                let [before, after] = [before, after].map(|it| it.as_deref().unwrap_or("absent"));
                write!(f, "`{address}`: {before} → {after}")
            }
        }
    }
}

/// The new runs, and the runs that they supersede.
pub fn of_runs(project: &Project, earlier: &Earlier<'_>) -> Vec<Change> {
    let mut changes = Vec::new();
    for run in project.store.runs().filter(|run| !earlier.index.hashes.contains_key(run.name())) {
        let record = &run.record;
        changes.push(Change::RunAdded {
            run: record.name.clone(),
            rows: record.rows(),
            date: record.day().to_owned(),
            methodology: record.methodology.clone(),
            illustrative: record.illustrative,
        });
        changes.extend(record.links().map(|link| Change::RunSuperseded {
            run: link.run.clone(),
            by: record.name.clone(),
            reason: link.reason.clone(),
        }));
        changes.extend(run.withdrawal().map(|notice| Change::RunWithdrawn {
            run: record.name.clone(),
            reason: notice.reason.clone(),
        }));
    }
    changes
}

/// Works out the cited figures and the views at the earlier revision too, and lists what moved.
pub fn of_numbers<'a>(
    now: &Evidence,
    old: &Arc<Project>,
    cited: impl Iterator<Item = (&'a Cited, Part)>,
) -> Vec<Change> {
    let mut plan = Plan::new(old);
    let mut figures = IndexMap::new();
    for (Cited { address, figure, .. }, part) in cited {
        let address = Address { part, ..address.clone() };
        let earlier = before_corrections(&address, &now.project, old);
        plan.address(&earlier);
        figures.insert(address.to_string(), (earlier, figure));
    }
    let views = now.project.config.views.keys().filter(|it| old.config.views.contains_key(*it));
    views.clone().for_each(|name| plan.view(name));
    let then = plan.load();

    let mut numbers: IndexMap<String, [Option<String>; 2]> = IndexMap::new();
    for (address, (earlier, figure)) in figures {
        if let Ok(before) = then.figure(&earlier) {
            numbers.insert(address, [&before, figure].map(|it| Some(text(it, earlier.part))));
        }
    }
    for name in views {
        let Ok(after) = now.view(name) else { continue };
        for (side, view) in [(1, Some(after)), (0, then.view(name).ok())] {
            for (address, text) in view.into_iter().flat_map(|view| cells(view)) {
                numbers.entry(address).or_default()[side] = Some(text);
            }
        }
    }
    let moved = numbers.into_iter().filter(|(_, [before, after])| before != after);
    moved.map(|(address, [before, after])| Change::Number { address, before, after }).collect()
}

/// A claim that now cites a new correction is set against the run that it corrects.
fn before_corrections(address: &Address, now: &Project, old: &Project) -> Address {
    let step_back = |target: &mut Target| {
        while old.store.hash_of(&target.name).is_none()
            && let Ok(run) = now.store.get(&target.name)
            && let Some(link) = &run.record.supersedes
            && now.store.hash_of(&link.run) == Some(&link.hash)
        {
            target.name.clone_from(&link.run);
        }
    };
    let mut address = address.clone();
    step_back(&mut address.target);
    address.baseline.iter_mut().filter_map(|it| it.run.as_mut()).for_each(step_back);
    address
}

/// A cell of n is left out, since each value is given with its own.
fn cells(view: &View) -> impl Iterator<Item = (String, String)> {
    let cells = view.tables.iter().flat_map(|table| &table.rows).flatten().chain(&view.headline);
    cells.filter_map(|cell| match cell {
        Cell::Number(it) if it.part != Part::N => {
            Some((it.address.clone(), text(&it.figure, it.part)))
        }
        _ => None,
    })
}

fn text(figure: &Figure, part: Part) -> String {
    match (part, &figure.lead) {
        (Part::Value, Some(lead)) => lead.names().unwrap_or_else(|| "none".to_owned()),
        (Part::Value, None) => format!("{} ({})", figure.value_text(), figure.n_text()),
        _ => figure.part_text(part),
    }
}
