//! The structure of a document's plain text, from which it can be shown without its markup.

use crate::engine::diagnostic::Span;

/// Tables and bold are recorded in the plain text itself.
#[derive(Debug, Clone)]
pub struct Feature {
    pub kind: FeatureKind,
    pub plain: Span,
    /// For a reference, the key that it names.
    pub note: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FeatureKind {
    Title,
    /// The levels start at 2, under the title.
    Heading(usize),
    Caption,
    Paragraph,
    /// It may hold several blocks.
    Abstract,
    /// An empty span at the start of an item of a list.
    Item,
    /// A macro's number where it is defined, which readers do not see there.
    Definition,
    Emphasis,
    Underline,
    Code,
    Note,
    Subscript,
    Superscript,
    /// An empty span where a citation or a cross-reference stands.
    Reference,
}

impl FeatureKind {
    /// Whether it is a block of its own.
    pub fn is_block(self) -> bool {
        use FeatureKind::*;
        matches!(self, Title | Heading(_) | Caption | Paragraph | Definition)
    }
}
