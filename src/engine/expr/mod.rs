//! The expression language: SQL's expressions, parsed with spans and evaluated a row at a time.

mod aggregate;
mod compare;
mod condition;
mod evaluate;
mod formula;
mod function;
mod lexer;
mod parser;
mod text;
mod tree;

pub use crate::engine::stats::Role;
pub use aggregate::{Aggregate, AggregateCall};
pub use condition::{Use, UseKind};
pub use evaluate::{Expected, Mismatch, Operands, Scope};
pub use formula::{Field, Formula};
pub use function::Function;
pub use tree::{Arithmetic, Comparison, Expr, Node, Property};

/// A stack that holds the deepest expression allowed, even in an unoptimised build.
pub const STACK_BYTES: usize = 16 << 20;

#[cfg(test)]
mod tests;
