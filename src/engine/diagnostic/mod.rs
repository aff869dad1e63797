//! Problems, with the place they concern and the next step.

mod code;
mod conflict;
mod located;
mod passage;
mod problem;
mod render;
mod source;
mod wording;

pub use code::{Code, Severity};
pub use conflict::{conflict_sides, is_conflict_marker};
pub use located::{
    Located, OneOrMany, parse_toml, parse_toml_span, parse_toml_value, raise_in_toml,
};
pub use passage::{Encoding, Passage, SourceBuilder};
pub use problem::{Problem, Result};
pub use source::{Source, Span};
pub use wording::{abbreviate, counted, did_you_mean, listed, nearest, printable, shell_word};
