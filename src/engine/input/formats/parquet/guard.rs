//! A damaged file is a problem, even where the decoder answers it with a panic.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use crate::engine::diagnostic::{Code, Problem, Result, abbreviate};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Says whether a panic on this thread would be caught and reported as a problem.
pub fn is_panic_expected() -> bool {
    IS_GUARDED.get()
}

pub fn guarded<T>(name: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    let before = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(before);
    outcome
        .unwrap_or_else(|_| Err(damaged("its pages do not decode")))
        .map_err(|problem| problem.in_file(name))
}

pub fn damaged(cause: impl Display) -> Problem {
    let said = cause.to_string();
    let cause = abbreviate(said.trim_start_matches("Parquet error: "), 200);
    Problem::new(Code::BadRows, format!("cannot read this as Parquet: {cause}"))
        .help("copy or write the file again, unencrypted, with any compression but LZO")
}
