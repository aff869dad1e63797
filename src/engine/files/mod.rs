//! The seam between the engine and wherever a project is kept.

mod layered;
mod memory;
mod root;
mod system;

pub use memory::{FileTree, Memory};
pub use root::{Root, link_target, slashed};
pub use system::{FileKind, FileSystem, Stat};
