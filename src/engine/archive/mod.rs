//! Reading sealed runs: BagIt bags under `published/`, and the hashes that tie them together.
//!
//! Invariant: no byte is used before it is known to match a hash that leads back to the index.
//! Tag files are checked when a [`Store`] is opened, and rows in the pass that parses them.

mod bag;
mod damage;
mod digest;
mod duplicates;
mod foreign;
mod index;
pub mod layout;
pub mod manifest;
mod names;
mod record;
pub mod rows;
mod run;
pub mod signature;
mod signers;
mod store;
mod succession;
mod verification;
mod verify;

pub use digest::{Hashing, sha256_hex};
pub use duplicates::{Reruns, duplicates};
pub use index::Index;
pub use names::{LITTER, check_run_name, folded, portable, unportable};
pub use record::{ReadingWarning, Record, Rewrite, SourceFile, StoredPart, Supersedes, Withdrawal};
pub use run::{Run, StoredFile};
pub use signers::Signers;
pub use store::Store;
pub use verification::{Demands, RunStatus, Verification};
pub use verify::verify_bag;
