//! Pure functions on numbers: values, standard errors, intervals and p-values.
//!
//! Every result is the same for any order of rows, numbering of units, count of threads and
//! platform. So sums are exact or taken in a canonical order, and `ln`, `exp` and their kin come
//! from `libm`, never from the platform.

mod aggregate;
mod bootstrap;
mod caution;
mod compare;
mod correlation;
mod difference;
mod dispersion;
mod distribution;
mod estimate;
mod groups;
mod model;
mod notes;
mod proportion;
mod rank_tests;
mod robust;
mod sampling;
mod side;
mod significance;
mod statistic;
pub mod strata;
mod sum;
mod units;

pub use aggregate::{quantile_of_sorted, value};
pub use caution::Weakness;
pub use compare::{compare, derive};
pub use dispersion::Dispersion;
pub use estimate::estimate;
pub use groups::{Group, GroupMeans};
pub use model::*;
pub use notes::{FigureNote, NoInterval, Undefined};
pub use significance::holm;
pub use statistic::{
    Convention, Labels, Measure, Measurement, Role, SIGNATURES, Signature, Statistic,
};
pub use sum::exact_sum;

#[cfg(test)]
mod tests;
