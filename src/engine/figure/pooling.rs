//! What pooling means for one figure: which runs it rests on, and whether it counts a row twice.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::sample::Sample;
use super::{Figure, Metric};
use crate::engine::diagnostic::{Code, Problem, counted};
use crate::engine::table::describe_key;

/// It is empty for a figure on a single run.
#[derive(Debug, Clone, Default)]
pub struct Pooling {
    /// The runs that have any of its rows, used or left out.
    pub runs: IndexSet<String>,
    /// The version that scores it, if the pool has several.
    pub version: Option<String>,
    pub repeats: Option<Repeats>,
}

/// Rows that have the key, or the roll-up's group, of a row from another run.
#[derive(Debug, Clone)]
pub struct Repeats {
    pub rows: usize,
    /// The first such key, and the two runs that have it.
    key: String,
    runs: [String; 2],
    is_of_roll_up: bool,
}

impl Pooling {
    /// For a figure that is worked out from these.
    pub fn of_inputs<'a>(inputs: impl IntoIterator<Item = &'a Figure>) -> Pooling {
        let mut all = Pooling::default();
        for Figure { pooling, .. } in inputs {
            all.runs.extend(pooling.runs.iter().cloned());
            all.repeats = all.repeats.or_else(|| pooling.repeats.clone());
        }
        all
    }
}

impl Metric {
    pub(super) fn pooling(&self, samples: &[&Sample<'_>]) -> Pooling {
        let mut pooling = Pooling::default();
        if samples.len() == 1 {
            pooling.version.clone_from(&self.version);
        }
        for sample in samples.iter().filter(|sample| sample.rows.table.is_pooled) {
            let rows = &sample.rows;
            for some in [&rows.used, &rows.dropped, &rows.undecided] {
                pooling.runs.extend(rows.table.runs_of(some).into_iter().map(str::to_owned));
            }
            pooling.repeats = pooling.repeats.or_else(|| self.repeats_in(sample));
        }
        pooling
    }

    /// Within a run no two rows in use share their identity, so any two that do are of two runs.
    /// The groups under `per` are worked out apart, so each may have the same keys.
    fn repeats_in(&self, sample: &Sample<'_>) -> Option<Repeats> {
        let table = sample.rows.table;
        if self.identity.is_empty() || self.takes_runs_as_replicates() {
            return None;
        }
        let grouping = table.grouping(&self.identity).ok()?;
        if grouping.count() as usize == table.len() {
            return None;
        }
        let group_at = |at| sample.layout.keys_at(at).get(self.averaging.per_keys());
        let declared_units = if self.has_default_unit { None } else { sample.arm.units.as_ref() };
        let (mut first_with, mut repeats) = (HashMap::default(), None);
        for (at, &row) in sample.observed.iter().enumerate() {
            let id = grouping.ids[row as usize];
            let first = *first_with.entry((id, group_at(at))).or_insert(at);
            if first == at || declared_units.is_some_and(|units| units[first] == units[at]) {
                continue;
            }
            let found = repeats.get_or_insert_with(|| Repeats {
                rows: 0,
                key: describe_key(&self.identity, &grouping.keys(id)),
                runs: [sample.observed[first], row].map(|row| table.origin(row).run.to_owned()),
                is_of_roll_up: table.is_rollup,
            });
            found.rows += 1;
        }
        repeats
    }

    /// The interval then comes from how the runs differ, so each may well have the same keys.
    fn takes_runs_as_replicates(&self) -> bool {
        self.unit == ["_run"]
    }
}

impl Repeats {
    /// A warning without a place. `name` says which figure or view counts them.
    pub fn warning(&self, name: &str) -> Problem {
        let ([first, second], key) = (&self.runs, &self.key);
        let (what, help) = if self.is_of_roll_up {
            (
                "whose group is split between runs",
                "to group the rows of all the runs together, set `across_runs = true` on the \
                 roll-up in a new methodology; for the newest rows alone, cite a series",
            )
        } else {
            (
                "whose key another run has too",
                "for the newest rows alone, cite a series with `latest`; to keep the runs apart, \
                 group by `_run`, which may be a drift's `period`; for a mean over runs, set `per = \"_run\"`; if they are repeats of the same items, name those as the `unit`",
            )
        };
        let message = format!("{name} counts {} {what}", counted(self.rows, "row"));
        Problem::new(Code::RepeatedRows, message)
            .note(format!("both `{first}` and `{second}` have {key}"))
            .help(help)
    }
}
