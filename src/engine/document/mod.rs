//! Claims, blocks and findings in text, with spans. Only `dialect` knows any markup, and nothing
//! here touches a file.

mod claim;
mod dialect;
mod excerpt;
mod finding;
mod kind;
mod model;
mod plain;
mod prose;
mod quote;
mod standing;
#[cfg(test)]
mod tests;
mod unchecked;
mod written;

pub use claim::{Claim, Edit};
pub use dialect::{Dialect, Notation, markdown};
pub use excerpt::Excerpt;
pub use finding::{Finding, FindingSpec, Status, results_in};
pub use kind::TextKind;
pub use model::{Document, LocalLink, ViewBlock};
pub use plain::with_line_feeds;
pub use standing::groups_named;
pub use unchecked::{UncheckedNumber, UncheckedReason};
pub use written::{Review, Written, check_shown};
