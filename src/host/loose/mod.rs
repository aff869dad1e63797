//! Finding the loose files that `calc` and `publish` are given, and reading them as rows.

mod file;
mod gather;
mod naming;
mod roles;
mod select;
#[cfg(test)]
mod tests;

pub use file::InputFile;
pub use gather::{Inputs, ReadOptions};
pub use naming::Purpose;
