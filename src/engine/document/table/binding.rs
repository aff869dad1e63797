//! The address of each cell of a quoted table, in the table's own words. Only the rows can tell
//! which of their values those words stand for.

use super::axis::{Axes, Key, Lane};
use super::frame::{BodyRow, Frame};
use super::words::{HOLE, Label, comparable, spellings};
use super::{Cell, Table};
use crate::engine::diagnostic::{Code, Located, Result, counted};
use crate::engine::document::quote_spec::GIVEN;
use crate::engine::document::{Document, Quote, UncheckedReason};
use crate::engine::figure::Address;

pub struct TableBinding {
    pub table: Table,
    pub cells: Vec<BoundCell>,
    /// The other cells of the body that are not names, each with what its numbers count as.
    pub loose: Vec<(Cell, UncheckedReason)>,
    /// The cells whose words the quote matches, so that a number in one is no result.
    pub naming: Vec<Cell>,
}

#[derive(Debug, Clone)]
pub struct BoundCell {
    pub cell: Cell,
    /// The address before `keys` filter it.
    pub address: Address,
    pub keys: Vec<Key>,
    /// The headings of its column and then of its row, which may give its unit.
    pub headings: Vec<Label>,
    /// The row that it is in, or the column if the metrics run down the side.
    pub record: usize,
    /// The place in recount.toml of the entry for its column, or else for its row.
    pub field: usize,
    pub record_names: Vec<Label>,
    /// Whether that record may be no more than a title.
    pub is_in_bare_row: bool,
    /// The cells that have the same are set against each other for the best.
    pub contest: String,
    pub is_reported: bool,
}

/// A place in the frame.
struct Crossing<'a> {
    row: &'a BodyRow<'a>,
    at: (usize, usize),
    /// The lane that gives the metric, and the one that gives the keys.
    field: &'a Lane<'a>,
    record: &'a Lane<'a>,
}

impl Document {
    pub fn bind_table(&self, quote: &Quote, name: &Located<String>) -> Result<TableBinding> {
        let table = self.find_table(quote, name)?;
        let mut frame = Frame::of(self, table);
        let Axes { columns, rows } = Axes::of(&mut frame, quote)?;
        let (cells, loose, naming) = Default::default();
        let mut binding = TableBinding { table: table.clone(), cells, loose, naming };
        for (down, (row, of_row)) in frame.rows.iter().zip(&rows).enumerate() {
            if row.is_bare && quote.sections.is_some() {
                continue;
            }
            for (across, of_column) in columns.iter().enumerate().filter(|it| !it.1.is_naming) {
                let (field, record) = if quote.columns.is_empty() {
                    (of_row, of_column)
                } else {
                    (of_column, of_row)
                };
                let crossing = Crossing { row, at: (down, across), field, record };
                binding.add(quote, &crossing)?;
            }
        }
        let bound = columns.iter().filter(|lane| lane.entry.is_some());
        let labels = bound.flat_map(|lane| &lane.heading);
        let keys = binding.cells.iter().flat_map(|cell| &cell.keys).map(|key| &key.label);
        binding.naming = labels.chain(keys).map(|label| label.cell.clone()).collect();
        if binding.cells.iter().all(|cell| cell.is_in_bare_row) {
            let help =
                "the table needs rows under its headings, and the quote needs `keys` to name them";
            return Err(name.problem(Code::BadDocument, "this quote binds no cell").help(help));
        }
        Ok(binding)
    }
}

impl TableBinding {
    fn add(&mut self, quote: &Quote, crossing: &Crossing<'_>) -> Result<()> {
        let Crossing { row, at: (down, across), field, record } = *crossing;
        // A row that stops short has empty cells at its end.
        let last = row.cells.iter().flatten().next_back();
        let absent = last.map(|last| Cell {
            source: last.source.end..last.source.end,
            plain: last.plain.end..last.plain.end,
            ..(*last).clone()
        });
        let Some(cell) = row.cells[across].cloned().or(absent) else { return Ok(()) };
        let entries = [field, record].map(|lane| Some(lane.entry.as_ref()?.0.as_str()));
        let mut names = record.heading.iter().chain(&field.heading);
        let is_reported = names.any(|label| is_listed(&quote.reported, &label.words));
        let is_two_way = !quote.columns.is_empty() && !quote.rows.is_empty();
        let lacks_record = entries[1].is_none() && record.keys.is_empty() && is_two_way;
        if entries.contains(&Some(GIVEN)) {
            self.loose.push((cell, UncheckedReason::Given));
            return Ok(());
        }
        let is_bound = entries[0].is_some() && !entries.contains(&Some("")) && !lacks_record;
        if is_reported || !is_bound {
            let reason =
                if is_reported { UncheckedReason::Reported } else { UncheckedReason::Unbound };
            self.loose.push((cell.clone(), reason));
        }
        if !is_bound {
            return Ok(());
        }
        let (address, mut keys) = crossed(field, record)?;
        if record.entry.is_none() {
            keys.extend(record.keys.iter().cloned());
        }
        if let Some((column, title)) = quote.sections.as_ref().zip(row.title.clone()) {
            keys.push(Key { column: column.value.clone(), label: title });
        }
        self.cells.push(BoundCell {
            contest: contest(quote, crossing, &address),
            headings: field.heading.iter().chain(&record.heading).cloned().collect(),
            record: if quote.columns.is_empty() { across } else { down },
            field: field.entry.as_ref().map_or(0, |(entry, _)| entry.span.start),
            record_names: record.heading.clone(),
            is_in_bare_row: row.is_bare,
            cell,
            address,
            keys,
            is_reported,
        });
        Ok(())
    }
}

fn is_listed(names: &[String], words: &str) -> bool {
    !names.is_empty()
        && spellings(words)
            .map(comparable)
            .any(|it| names.iter().any(|name| comparable(name) == it))
}

/// The address where two entries cross. Each may add filters, and the record's metric replaces the
/// field's. Also gives the keys that stand in their holes.
fn crossed(field: &Lane<'_>, record: &Lane<'_>) -> Result<(Address, Vec<Key>)> {
    let entries = Vec::from_iter(field.entry.iter().chain(&record.entry));
    let whole = entries.iter().map(|(entry, _)| entry).rfind(|entry| !entry.starts_with('?'));
    let Some(whole) = whole else {
        let help = "start the address of the column or of the row with `RUN/METRIC`";
        return Err(entries[0].0.problem(Code::BadAddress, "these are filters alone").help(help));
    };
    let path = whole.split('?').next().unwrap_or_default();
    let queries = entries.iter().filter_map(|(entry, _)| Some(entry.split_once('?')?.1));
    let text = format!("{path}?{}", Vec::from_iter(queries).join("&"));
    let mut address = Address::parse(&text).map_err(|problem| whole.cite(problem))?;
    let mut keys = Vec::new();
    address.filters.clear();
    for (entry, labels) in entries {
        let query = entry.split_once('?').map_or("", |(_, query)| query);
        let own = Address::parse(&format!("{path}?{query}")).map_err(|it| entry.cite(it))?;
        let (holes, filters): (Vec<_>, Vec<_>) =
            own.filters.into_iter().partition(|(_, values)| *values == [HOLE]);
        if holes.len() != labels.len() || entry.matches(HOLE).count() != labels.len() {
            let message = format!(
                "the heading has {}, and this address must have a filter for each",
                counted(labels.len(), "hole")
            );
            let help =
                "write each as a filter's whole value, as in `\"{}\" = \"main/acc?model={}\"`";
            return Err(entry.problem(Code::BadConfig, message).help(help));
        }
        address.filters.extend(filters);
        let key =
            |((column, _), label): ((String, _), &Label)| Key { column, label: label.clone() };
        keys.extend(holes.into_iter().zip(labels).map(key));
    }
    Ok((address, keys))
}

/// Cells compete if they are of one metric and lie in one scope.
fn contest(quote: &Quote, crossing: &Crossing<'_>, address: &Address) -> String {
    let Crossing { row, at: (down, across), record, .. } = *crossing;
    let is_sideways = quote.columns.is_empty();
    let usual = match quote.sections {
        _ if is_sideways => "row",
        Some(_) => "section",
        None => "column",
    };
    let scope = match quote.best_in.as_ref().map_or(usual, |scope| scope.as_str()) {
        "row" => format!("row {down}"),
        // A row with an entry of its own among keyed ones is a summary of them.
        _ if record.entry.is_some() && !record.keys.is_empty() => format!("cell {down} {across}"),
        "column" => format!("column {across}"),
        "section" => format!("column {across} {}", row.section),
        heading => {
            let key = quote.keys.get_index_of(heading).and_then(|at| record.keys.get(at));
            let field = if is_sideways { down } else { across };
            format!("key {field} {}", key.map_or("", |key| &key.label.words))
        }
    };
    let metric = address.metric.as_ref().unwrap_or(&address.target.name);
    format!("{scope} {metric} {}", address.part.name())
}
