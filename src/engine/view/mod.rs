//! Tables of figures: what a view holds, how each kind is computed, and its text and CSV.

pub mod block;
mod builder;
mod cell_form;
mod csv;
mod edition;
mod keys;
mod kinds;
mod lookup;
mod model;
mod notes;
mod order;
pub mod plot;
mod read;
mod source;
mod spec;
mod wording;

pub use cell_form::{CellForm, Restate, Worded};
pub use csv::csv_cell;
pub use edition::Edition;
pub use kinds::{Kind, compute, could_be_zero};
pub use lookup::{BEST, BY_RANK};
pub use model::{Bolding, Cell, Entry, Form, Number, Remark, Table, View};
pub use notes::ViewNote;
pub use order::levelled;
pub use read::read_views;
pub use source::DRAFT_MARK;
pub use spec::Spec;
pub use wording::interval_words;

#[cfg(test)]
pub mod testing;
