//! The same rows under two names, as when one model's results are filed under another's.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::layout::{PUBLISHED, RECORD};
use super::record::Record;
use crate::engine::diagnostic::{Code, Problem};

/// The series of each run that may carry a file over from another run of that series.
pub type Reruns = BTreeMap<String, String>;

/// A warning for each row file that repeats an earlier one. Empty files and lookup tables may, and
/// so may a file that a rerun left as it was.
pub fn duplicates<'a>(
    records: impl IntoIterator<Item = &'a Record>,
    reruns: &Reruns,
) -> Vec<Problem> {
    let mut first_seen = BTreeMap::new();
    let mut warnings = Vec::new();
    for record in records {
        for source in record.row_files().filter(|source| source.rows != Some(0) && !source.lookup) {
            let (run, file) = match first_seen.entry(&source.sha256) {
                Entry::Occupied(first) => *first.get(),
                Entry::Vacant(place) => {
                    place.insert((&record.name, &source.name));
                    continue;
                }
            };
            let series = reruns.get(&record.name);
            if *file == source.name && series.is_some() && series == reruns.get(run) {
                continue;
            }
            let message = format!(
                "`{}` in the run `{}` has the same content as `{file}` in the run `{run}`",
                source.name, record.name
            );
            warnings.push(
                Problem::new(Code::DuplicateContent, message)
                    .in_file(format!("{PUBLISHED}/{}/{RECORD}", record.name))
                    .help("if one is a misnamed copy, publish the right file with `--supersedes`; to score the same rows under other rules, cite `RUN@VERSION`"),
            );
        }
    }
    warnings
}
