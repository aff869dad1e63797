//! Saying where the rows are in JSON that is not a plain list of them.

use super::text::{entries, is_container, member};
use crate::engine::diagnostic::shell_word;
use crate::engine::number::grouped;
use crate::engine::value::{FieldPath, Step};

/// A benchmarking tool whose JSON `--input bench` reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BenchTool {
    Hyperfine,
    Google,
    Pytest,
    Jmh,
}

impl BenchTool {
    pub fn name(self) -> &'static str {
        match self {
            BenchTool::Hyperfine => "hyperfine",
            BenchTool::Google => "google-benchmark",
            BenchTool::Pytest => "pytest-benchmark",
            BenchTool::Jmh => "jmh",
        }
    }

    /// Tells the tool by the keys of its first result.
    pub fn of(json: &str) -> Option<BenchTool> {
        let json = json.trim_start();
        let has = |list: Option<&str>, keys: [&str; 2]| {
            let first = list.and_then(|list| entries(list).next());
            first.is_some_and(|(_, first)| keys.iter().all(|key| member(first, key).is_some()))
        };
        if json.starts_with('[') {
            return has(Some(json), ["benchmark", "primaryMetric"]).then_some(BenchTool::Jmh);
        }
        let (results, benchmarks) = (member(json, "results"), member(json, "benchmarks"));
        if has(results, ["command", "mean"]) || has(results, ["command", "measurements"]) {
            Some(BenchTool::Hyperfine)
        } else if has(benchmarks, ["name", "stats"]) {
            Some(BenchTool::Pytest)
        } else if has(benchmarks, ["name", "real_time"]) {
            Some(BenchTool::Google)
        } else {
            None
        }
    }

    pub(super) fn advice(self, file: &str) -> String {
        format!("`{file}` is from {}; `--input bench` gives a row for each sample", self.name())
    }
}

/// For a file that is a single object, the option that would find rows with the `wanted` fields.
pub fn for_lone_object(file: &str, object: &str, wanted: &[FieldPath]) -> Option<String> {
    let by_column = "to read its columns as a table, pass `--input columns`";
    let expects_entries = wanted.iter().any(|it| matches!(&*it.to_string(), "_key" | "_value"));
    let own_entries =
        || expects_entries.then(|| Holder::new(object, FieldPath(Vec::new()), wanted));
    let holder = likely_rows(object, &mut Vec::new(), wanted).or_else(own_entries);
    let how = match holder {
        _ if is_by_column(object, wanted) && !expects_entries => by_column.to_owned(),
        Some(Holder { rank, path }) => {
            let at = if path.0.is_empty() { ".".to_owned() } else { path.to_string() };
            let mut how = format!(
                "to read the {} entries of `{at}` as rows, pass `--at {}`, or set `at = {at:?}` \
                 in the table",
                grouped(rank.length),
                shell_word(&at)
            );
            if path.0.is_empty() && !rank.has_wanted_field && has_even_columns(object) {
                how += "; if they are columns, pass `--input columns`";
            }
            how
        }
        None => return BenchTool::of(object).map(|tool| tool.advice(file)),
    };
    let lone = format!("`{file}` is one JSON object, so it is one row; {how}");
    Some(match BenchTool::of(object) {
        Some(tool) => format!("{}. Without it, {lone}", tool.advice(file)),
        None => lone,
    })
}

/// For a file whose rows are lists, unless the `wanted` fields show that this is known.
pub fn for_list_of_lists(file: &str, wanted: &[FieldPath]) -> Option<String> {
    let is_named = |field: &FieldPath| !field.to_string().starts_with('_');
    wanted.iter().any(is_named).then(|| {
        format!("the rows of `{file}` are lists; to name their values, pass `--input columns --columns A,B`")
    })
}

/// Whether the object is surely a table stored column by column.
fn is_by_column(object: &str, wanted: &[FieldPath]) -> bool {
    if super::columns::is_split(object) {
        return true;
    }
    let Some((_, first)) = entries(object).next().filter(|_| has_even_columns(object)) else {
        return false;
    };
    let is_of_scalars = entries(first).all(|(_, value)| !is_container(value));
    let is_numbered = entries(first).all(|(key, _)| key.is_none_or(|it| it.parse::<u64>().is_ok()));
    let is_wanted = wanted.iter().any(|field| member(object, &field.to_string()).is_some());
    is_of_scalars && (is_numbered || is_wanted)
}

/// Whether all members are lists of one length, or objects with the same keys.
fn has_even_columns(object: &str) -> bool {
    let Some((_, first)) = entries(object).next() else {
        return false;
    };
    let keys = |column| entries(column).map(|(key, _)| key);
    keys(first).next().is_some() && entries(object).all(|(_, column)| keys(column).eq(keys(first)))
}

/// A list or an object whose entries may be the rows.
struct Holder {
    rank: Rank,
    path: FieldPath,
}

/// The earlier fields count for more: a processor's flags are many, but they are not results.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_wanted_field: bool,
    is_list_of_records: bool,
    has_no_bare_texts: bool,
    is_outside_context: bool,
    length: usize,
}

impl Holder {
    fn new(json: &str, path: FieldPath, wanted: &[FieldPath]) -> Holder {
        const CONTEXT: [&str; 6] = ["context", "machine_info", "schema", "config", "env", "meta"];
        let first = entries(json).next().map_or("", |(_, first)| first);
        let has_field = |field: &FieldPath| match &field.0[0] {
            Step::Key(key) => member(first, key).is_some(),
            Step::Index(_) => false,
        };
        let is_outside_context =
            !matches!(path.0.first(), Some(Step::Key(key)) if CONTEXT.contains(&key.as_str()));
        let rank = Rank {
            has_wanted_field: is_outside_context && wanted.iter().any(has_field),
            is_list_of_records: is_outside_context
                && json.starts_with('[')
                && first.starts_with('{'),
            has_no_bare_texts: !first.starts_with('"'),
            is_outside_context,
            length: entries(json).count(),
        };
        Holder { rank, path }
    }
}

fn likely_rows(json: &str, path: &mut Vec<Step>, wanted: &[FieldPath]) -> Option<Holder> {
    /// So many scalars are more likely results by id than the fields of a row.
    const MANY: usize = 30;
    let (mut length, mut containers, mut inner) = (0, 0, Vec::new());
    for (key, value) in entries(json) {
        length += 1;
        containers += usize::from(is_container(value));
        if let Some(key) = key
            && path.len() < 3
            && is_container(value)
        {
            path.push(Step::Key(key.into_owned()));
            inner.extend(likely_rows(value, path, wanted));
            path.pop();
        }
    }
    let is_uniform = containers == length || (containers == 0 && length >= MANY);
    let mut own = Holder::new(json, FieldPath(path.clone()), wanted);
    let is_list = json.starts_with('[');
    let holds_rows = (length > 1 && (is_uniform || is_list))
        || (own.rank.is_list_of_records && own.rank.has_wanted_field);
    // Entries that each hold a list of records are rows themselves, to be exploded.
    if !is_list && inner.len() == length && inner.iter().all(|it| it.rank.is_list_of_records) {
        own.rank.is_list_of_records = true;
    }
    inner.into_iter().chain(holds_rows.then_some(own)).max_by_key(|holder| holder.rank)
}
