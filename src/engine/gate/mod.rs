//! Conditions on figures: a gate's `require`, and the tests of gates and findings.

mod foregone;
mod require;
mod test;

pub use crate::engine::methodology::Test;
pub use foregone::likely_slip;
pub use require::{GateOutcome, applies, enforce, enforce_in_groups, needs};
pub use test::{Verdict, arms_are_apart, describe, judge};
