//! The rows in which a table sums up its others, in any format. They are pointed out and never
//! dropped, since nothing tells them for certain from results that have the same labels.

mod label;
mod totals;

use std::collections::{HashMap, HashSet};

use crate::engine::table::{Footer, Sign};
pub use label::Label;
use totals::{Amount, Totals, amount};

/// A table of up to this many bytes is searched whole. People add summaries to tables that they
/// read, and adding up every column of a large file would slow each reading of it.
pub const SMALL_TABLE: usize = 64 << 10;

pub struct Row {
    /// Its position among the file's rows, from 0.
    pub position: usize,
    pub line: u32,
    pub cells: Vec<String>,
}

/// All the rows of a table, or else only its last ones.
pub struct Excerpt<'a> {
    /// A column without a name has an empty one here.
    pub names: &'a [String],
    pub rows: &'a [Row],
    pub decimal: char,
}

/// A row that has the label of a summary.
struct Suspect<'a> {
    /// Its position in the excerpt.
    at: usize,
    column: usize,
    text: &'a str,
    label: Label,
    /// Whether it holds a sum or a mean of the rows above, if there is anything to compare.
    adds_up: Option<bool>,
}

impl Excerpt<'_> {
    /// Gives each summary with its position in the file.
    pub fn summaries(&self) -> Vec<(usize, Footer)> {
        let (suspects, whole) = self.suspects();
        let of = |outcome| suspects.iter().filter(move |it| it.adds_up == Some(outcome));
        let refuted: HashSet<&str> = of(false).map(|it| it.text).collect();
        let proven: HashSet<&str> = of(true).map(|it| it.text).collect();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        suspects.iter().for_each(|it| *uses.entry(it.text).or_default() += 1);
        // A label that some row has without adding up is a value like any other.
        let is_proven = |it: &Suspect| proven.contains(it.text) && !refuted.contains(it.text);
        let is_named = |it: &Suspect| {
            let is_plain =
                it.label == Label::Summary || (it.label == Label::Method && it.adds_up.is_none());
            is_plain && uses[it.text] == 1 && self.leads_its_row(it)
        };

        let mut found = Vec::new();
        for block in suspects.chunk_by(|a, b| a.at + 1 == b.at) {
            let is_last = block.last().is_some_and(|last| last.at + 1 == self.rows.len());
            let has_spread = block.iter().any(|it| label::is_spread(it.text));
            let is_sure = |it: &Suspect| {
                is_proven(it)
                    || (is_last && (is_named(it) || (has_spread && it.label == Label::Method)))
            };
            if block.iter().any(is_sure) {
                let is_companion =
                    |it: &Suspect| matches!(it.label, Label::Companion | Label::Method);
                let members = block.iter().filter(|it| is_sure(it) || is_companion(it));
                found.extend(members.map(|it| self.footer(it.at, Some(it.column))));
            }
        }
        found.extend(self.unlabelled_total(&whole));
        found
    }

    /// Also gives the totals of the plain rows above the last.
    fn suspects(&self) -> (Vec<Suspect<'_>>, Totals) {
        let (mut whole, mut group) = (Totals::default(), Totals::default());
        let (mut suspects, mut is_group_closed) = (Vec::new(), false);
        for (at, row) in self.rows.iter().enumerate() {
            let amounts = self.amounts(row);
            if let Some((column, label)) = self.label_of(row) {
                let adds_up = match label {
                    Label::Companion => None,
                    _ => group
                        .are_summed_in(&amounts)
                        .max(whole.are_summed_in(&amounts).filter(|it| *it)),
                };
                suspects.push(Suspect { at, column, text: &row.cells[column], label, adds_up });
                if adds_up != Some(false) || label == Label::Summary {
                    is_group_closed |= label != Label::Companion;
                    continue;
                }
            }
            if std::mem::take(&mut is_group_closed) {
                group = Totals::default();
            }
            if at + 1 < self.rows.len() {
                whole.add(&amounts);
                group.add(&amounts);
            }
        }
        (suspects, whole)
    }

    fn amounts(&self, row: &Row) -> Vec<Option<Amount>> {
        // A column without a name only numbers the rows.
        let cells = self.names.iter().zip(&row.cells);
        cells.map(|(name, cell)| amount(cell, self.decimal).filter(|_| !name.is_empty())).collect()
    }

    fn label_of(&self, row: &Row) -> Option<(usize, Label)> {
        let labelled =
            |(column, cell): (usize, &String)| Some((column, Label::of(cell, self.names)?));
        let labels = row.cells.iter().enumerate().filter_map(labelled);
        // Further into a row, `50%` or `max` is an ordinary value.
        labels
            .filter(|&(column, label)| label != Label::Companion || self.is_first_word(row, column))
            .min_by_key(|&(_, label)| label)
    }

    fn is_first_word(&self, row: &Row, column: usize) -> bool {
        let is_number = |cell: &String| amount(cell, self.decimal).is_some();
        row.cells[..column].iter().all(|cell| cell.is_empty() || is_number(cell))
            && (column == 0
                || !is_number(&row.cells[column])
                || self.names[column].starts_with('_'))
    }

    /// pandas writes the labels of rows first in text, and last in Parquet.
    fn leads_its_row(&self, suspect: &Suspect) -> bool {
        let row = &self.rows[suspect.at];
        let mut before = self.names.iter().zip(&row.cells).take(suspect.column);
        suspect.text == label::MARGIN
            || self.names[suspect.column].starts_with("__index_level_")
            || before.all(|(name, cell)| name.is_empty() || cell.is_empty())
    }

    /// The last row, if it alone lacks a first cell, and holds nothing but numbers that add up.
    fn unlabelled_total(&self, whole: &Totals) -> Option<(usize, Footer)> {
        let (last, above) = self.rows.split_last()?;
        let amounts = self.amounts(last);
        let is_bare =
            |(cell, amount): (&String, &Option<Amount>)| cell.is_empty() || amount.is_some();
        let is_total = last.cells.first()?.is_empty()
            && above.iter().all(|row| !row.cells[0].is_empty())
            && last.cells.iter().zip(&amounts).all(is_bare)
            && whole.are_summed_in(&amounts)?;
        is_total.then(|| self.footer(above.len(), None))
    }

    fn footer(&self, at: usize, column: Option<usize>) -> (usize, Footer) {
        let row = &self.rows[at];
        let footer = Footer {
            label: column.map_or(String::new(), |column| row.cells[column].clone()),
            column: column.map(|column| self.names[column].clone()).filter(|name| !name.is_empty()),
            line: row.line,
            sign: if at + 1 == self.rows.len() { Sign::LastRow } else { Sign::Label },
        };
        (row.position, footer)
    }
}
