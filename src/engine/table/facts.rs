//! What is known of a run beside its rows.

use std::collections::BTreeSet;

use indexmap::IndexMap;

/// What a run adds to each of its rows, and what readers are told of it. All are empty for loose
/// files.
#[derive(Debug, Clone, Default)]
pub struct RunFacts {
    pub name: String,
    pub hash: String,
    pub illustrative: bool,
    pub is_draft: bool,
    /// The day of its place in time, which for a correction is that of the corrected run.
    pub date: Option<String>,
    /// The name of the run whose place in time it has.
    pub place: String,
    pub kind: Option<String>,
    pub meta: IndexMap<String, String>,
    /// Its series and the runs that it corrects, since whatever names those means this run too.
    pub aliases: Vec<String>,
    /// The version that scores it.
    pub methodology: Option<String>,
    pub is_rescored: bool,
    /// Its part in a pool, if a series picks rows from it by `latest`.
    pub taken: Option<Taken>,
}

/// The groups of one run, parted by whether a newer run of its series has them too.
#[derive(Debug, Clone, Default)]
pub struct Taken {
    pub columns: Vec<String>,
    pub newest: BTreeSet<Vec<String>>,
    pub replaced: BTreeSet<Vec<String>>,
}
