//! Finding the table, the columns and the rows that a quote names.

use super::Table;
use super::frame::Frame;
use super::words::{HOLE, Label, comparable, fit, joined};
use crate::engine::diagnostic::{Code, Located, Problem, Result, Span, abbreviate, listed};
use crate::engine::document::plain::BLOCK_END;
use crate::engine::document::{Document, Quote};

impl Document {
    pub fn tables(&self) -> &[Table] {
        self.plain.tables()
    }

    /// The one table that a quote means. Of several that its words fit, that is the one with all
    /// its headings.
    pub fn find_table(&self, quote: &Quote, name: &Located<String>) -> Result<&Table> {
        let mut found = self.tables_named(name);
        let fitting: Vec<&Table> = match found.len() {
            0 | 1 => Vec::new(),
            _ => found.iter().copied().filter(|table| self.has_headings(table, quote)).collect(),
        };
        if !fitting.is_empty() {
            found = fitting;
        }
        let (words, path) = (abbreviate(name, 80), self.path());
        match found[..] {
            [only] => Ok(only),
            [] => {
                let names = self.tables().iter().filter_map(|table| self.names_of(table).next());
                let names: Vec<String> = names.map(|it| abbreviate(&it, 50).into_owned()).collect();
                let help = if names.is_empty() {
                    "give the table a label, an id, a caption or a heading above it".to_owned()
                } else {
                    format!("its tables are {}", listed(names))
                };
                let message = format!("`{path}` has no table `{words}`");
                Err(name.problem(Code::BadDocument, message).help(help))
            }
            _ => {
                let lines = found.iter().map(|it| self.source.line_of(it.source.start).to_string());
                let message = format!("`{words}` fits {} tables of `{path}`", found.len());
                let problem = name.problem(Code::BadDocument, message);
                Err(problem
                    .note(format!("they start on lines {}", Vec::from_iter(lines).join(", ")))
                    .help("name it by a label, an id, or words that only its own caption has"))
            }
        }
    }

    /// The tables that fit a name most closely.
    pub fn tables_named(&self, name: &str) -> Vec<&Table> {
        let wanted = comparable(name);
        let distance = |table: &Table| {
            let titles = || {
                let spans = table.caption.iter().chain(&table.heading);
                spans.map(|span| comparable(&self.plain.text()[span.clone()]))
            };
            let beside = || self.blocks_beside(table).map(|span| self.plain.words(&span));
            if table.labels.iter().any(|label| label == name) {
                Some(0)
            } else if wanted.is_empty() {
                None
            } else if titles().any(|title| title.contains(&wanted)) {
                Some(if titles().any(|title| title == wanted) { 1 } else { 2 })
            } else {
                beside().iter().position(|it| comparable(it).contains(&wanted)).map(|at| 3 + at)
            }
        };
        let fitting = self.tables().iter().filter_map(|table| Some((distance(table)?, table)));
        let fitting: Vec<(usize, &Table)> = fitting.collect();
        let least = fitting.iter().map(|(distance, _)| *distance).min();
        fitting.into_iter().filter(|it| Some(it.0) == least).map(|(_, table)| table).collect()
    }

    /// What a quote could call a table, the most lasting first.
    pub fn names_of(&self, table: &Table) -> impl Iterator<Item = String> {
        let spans = table.caption.iter().chain(&table.heading).cloned();
        let words = spans.chain(self.blocks_beside(table)).map(|span| self.plain.words(&span));
        table.labels.iter().cloned().chain(words).filter(|name| !name.is_empty())
    }

    /// The paragraphs above and below a table, either of which is its caption in Markdown.
    fn blocks_beside(&self, table: &Table) -> [Span; 2] {
        let (text, Span { start, end }) = (self.plain.text(), table.plain.clone());
        let above = text[..start].trim_end();
        let below = text[end..].split(BLOCK_END).next().unwrap_or_default();
        [above.rfind(BLOCK_END).map_or(0, |at| at + 1)..above.len(), end..end + below.len()]
    }

    fn has_headings(&self, table: &Table, quote: &Quote) -> bool {
        let frame = Frame::of(self, table);
        let columns = Vec::from_iter((0..frame.width).map(|column| frame.heading(column)));
        let naming = frame.naming_columns();
        let rows = frame.rows.iter().map(|row| frame.labels(row.cells[..naming].iter().copied()));
        let are_among = |names: Vec<&String>, all: &[Vec<Label>]| {
            names.iter().all(|name| name.contains(HOLE) || !closest(name, all).is_empty())
        };
        are_among(quote.columns.keys().collect(), &columns)
            && are_among(quote.rows.keys().collect(), &Vec::from_iter(rows))
    }
}

/// The places of the headings that fit a name most closely.
pub fn closest(name: &str, headings: &[Vec<Label>]) -> Vec<usize> {
    let fits: Vec<Option<usize>> = headings.iter().map(|heading| fit(name, heading)).collect();
    let Some(least) = fits.iter().flatten().min() else { return Vec::new() };
    (0..fits.len()).filter(|&at| fits[at] == Some(*least)).collect()
}

/// The error for a name that fits no heading or several. `noun` is "column" or "row".
pub fn misfit(
    name: &str,
    entry: &Located<String>,
    noun: &str,
    headings: &[Vec<Label>],
    found: &[usize],
) -> Problem {
    if found.is_empty() {
        let all = listed(headings.iter().map(|heading| joined(heading)));
        let problem = entry.problem(Code::BadDocument, format!("the table has no {noun} `{name}`"));
        return problem.help(format!("its {noun}s are {all}"));
    }
    let message = format!("`{name}` fits {} {noun}s of the table", found.len());
    let alike = listed(found.iter().map(|&at| joined(&headings[at])));
    entry.problem(Code::BadDocument, message).note(format!("they are {alike}")).help(format!(
        "name it by all its lines, joined with ` / `, or give each {noun} a heading of its own"
    ))
}
