//! What a quote says of each column of its table, and of each row.

use super::find::{closest, misfit};
use super::frame::Frame;
use super::words::{HOLE, Label, fit, in_holes};
use crate::engine::diagnostic::{Code, Located, Result, counted};
use crate::engine::document::Quote;
use crate::engine::document::quote_spec::Headings;

/// Words of the table that stand for a value in a column of the rows.
#[derive(Debug, Clone)]
pub struct Key {
    pub column: String,
    pub label: Label,
}

/// A column or a row.
#[derive(Clone, Default)]
pub struct Lane<'a> {
    pub heading: Vec<Label>,
    /// Its entry in `columns` or `rows`, with the headings that stand in the entry's holes.
    pub entry: Option<(&'a Located<String>, Vec<Label>)>,
    /// It goes by its keys unless it has an entry. They are in the order of `keys`.
    pub keys: Vec<Key>,
    /// Whether it is a column of names, and not of numbers.
    pub is_naming: bool,
}

pub struct Axes<'a> {
    pub columns: Vec<Lane<'a>>,
    pub rows: Vec<Lane<'a>>,
}

impl<'a> Axes<'a> {
    pub fn of(frame: &mut Frame<'_>, quote: &'a Quote) -> Result<Axes<'a>> {
        let headings = Vec::from_iter((0..frame.width).map(|column| frame.heading(column)));
        let is_sideways = quote.columns.is_empty();
        let mut naming = Vec::new();
        if is_sideways || quote.keys.is_empty() {
            let is_bound =
                |at: &usize| quote.columns.keys().any(|it| fit(it, &headings[*at]).is_some());
            naming.extend((0..frame.naming_columns()).filter(|at| !is_bound(at)));
        } else {
            for (name, column) in &quote.keys {
                match closest(name, &headings)[..] {
                    [only] => naming.push(only),
                    ref found => return Err(misfit(name, column, "column", &headings, found)),
                }
            }
        }
        frame.repeat_names(&naming);
        let lane = |heading| Lane { heading, ..Lane::default() };
        let mut columns: Vec<Lane<'a>> = headings.into_iter().map(lane).collect();
        naming.iter().for_each(|&at| columns[at].is_naming = true);
        let mut rows = Vec::new();
        for row in &frame.rows {
            let cells =
                (0..frame.width).filter(|&at| columns[at].is_naming).map(|at| row.cells[at]);
            let title = row.title.iter().filter(|_| !row.is_bare).cloned();
            let mut lane = lane(title.chain(frame.labels(cells)).collect());
            if !is_sideways {
                lane.keys = keys_in(frame, quote, naming.iter().map(|&at| row.cells[at]));
            }
            rows.push(lane);
        }
        if is_sideways {
            let lines = key_lines(frame, quote, naming.len())?;
            for (at, column) in columns.iter_mut().enumerate() {
                column.keys = keys_in(frame, quote, lines.iter().map(|&line| frame.head[line][at]));
            }
        }
        assign(&quote.columns, &mut columns, "column", false)?;
        assign(&quote.rows, &mut rows, "row", quote.sections.is_some())?;
        Ok(Axes { columns, rows })
    }
}

fn keys_in<'c>(
    frame: &Frame<'_>,
    quote: &Quote,
    cells: impl Iterator<Item = Option<&'c super::Cell>>,
) -> Vec<Key> {
    // A row that stops short has no cell there, and so an empty name at the table's start.
    let start = frame.table.source.start;
    let absent = super::Cell { source: start..start, plain: 0..0, columns: 0..0, rows: 0..0 };
    let key = |(column, cell): (&Located<String>, Option<&super::Cell>)| Key {
        column: column.value.clone(),
        label: frame.label(cell.unwrap_or(&absent)),
    };
    quote.keys.values().zip(cells).map(key).collect()
}

/// In a table whose metrics run down the side, each key is a line of the head. It is named by its
/// first cell, but that is often empty, so a key for every line takes them in order.
fn key_lines(frame: &Frame<'_>, quote: &Quote, naming: usize) -> Result<Vec<usize>> {
    let corners = frame.head.iter().map(|line| frame.labels(line[..naming].iter().copied()));
    let corners: Vec<Vec<Label>> = corners.collect();
    let mut lines = Vec::new();
    for (name, column) in &quote.keys {
        match closest(name, &corners)[..] {
            [only] => lines.push(only),
            _ if quote.keys.len() == corners.len() => return Ok((0..corners.len()).collect()),
            ref found => {
                let help = format!(
                    "the head has {}; give a key for each, from the top down",
                    counted(corners.len(), "line")
                );
                return Err(misfit(name, column, "heading line", &corners, found).help(help));
            }
        }
    }
    Ok(lines)
}

/// Gives each lane its entry. One that names it outright comes before one with holes.
fn assign<'a>(
    entries: &'a Headings,
    lanes: &mut [Lane<'a>],
    noun: &str,
    may_recur: bool,
) -> Result<()> {
    let open = Vec::from_iter(lanes.iter_mut().filter(|lane| !lane.is_naming));
    let (headings, mut open): (Vec<_>, Vec<_>) =
        open.into_iter().map(|lane| (lane.heading.clone(), lane)).unzip();
    let (patterns, names): (Vec<_>, Vec<_>) = entries.iter().partition(|it| it.0.contains(HOLE));
    for (name, entry) in names {
        let found = closest(name, &headings);
        if found.is_empty() || (found.len() > 1 && !may_recur) {
            return Err(misfit(name, entry, noun, &headings, &found));
        }
        for at in found {
            if open[at].entry.replace((entry, Vec::new())).is_some() {
                let message = format!("the {noun} `{name}` has an address already");
                return Err(entry.problem(Code::BadConfig, message).help("name it only once"));
            }
        }
    }
    for (name, entry) in patterns {
        let mut is_used = false;
        for lane in open.iter_mut().filter(|lane| lane.entry.is_none()) {
            lane.entry = in_holes(name, &lane.heading).map(|labels| (entry, labels));
            is_used |= lane.entry.is_some();
        }
        if !is_used {
            return Err(misfit(name, entry, noun, &headings, &[]));
        }
    }
    Ok(())
}
