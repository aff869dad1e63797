//! The `[[quotes]]` entry for a whole table. Its names must be values in the rows, and one address
//! must give a whole column, which is far stronger evidence than the match of one number.

mod entry;
mod fields;
mod keys;

use super::Searched;
use crate::engine::diagnostic::{Located, Source, Span};
use crate::engine::document::table::{Sketch, Table};
use crate::engine::document::{Document, Quote};
use crate::engine::figure::Dataset;
use crate::engine::project::{CONFIG_FILE, Config};
use entry::Reading;

/// A table is named by so many words of its caption, and so many such phrases are tried.
const WORDS_IN_NAME: usize = 6;
const MOST_PHRASES: usize = 40;

pub struct TableSuggestion {
    pub span: Span,
    /// The text to add to recount.toml.
    pub entry: String,
    pub quote: Quote,
    /// How many cells it binds, and how many of those hold.
    pub cells: usize,
    pub matching: usize,
}

/// `is_ours` says that `update` may rewrite the document.
pub fn suggest(
    searched: &Searched,
    document: &Document,
    table: &Table,
    is_ours: bool,
) -> Option<TableSuggestion> {
    let name = name_of(document, table)?;
    let mut found = Vec::new();
    for sketch in document.sketches(table) {
        for (run, pool) in &searched.runs {
            let Ok(dataset) = searched.evidence.dataset(pool) else { continue };
            found.extend(entries(&sketch, run, dataset, |it| {
                it.entry(document.path(), &name, is_ours)
            }));
        }
    }
    found.sort_by_key(|(hits, entry)| (std::cmp::Reverse(*hits), entry.matches('=').count()));
    found.into_iter().find_map(|(matching, entry)| {
        let quote = Config::parse(&Source::file(CONFIG_FILE, entry.clone())).ok()?.quotes.pop()?;
        let cells = document.bind_table(&quote, quote.table.as_ref()?).ok()?.cells;
        let cells = cells.iter().filter(|bound| !document.is_gap(&bound.cell)).count();
        Some(TableSuggestion { span: table.source.clone(), entry, quote, cells, matching })
    })
}

/// An entry for each of the run's tables of rows that fits, with the count of the cells that hold.
fn entries(
    sketch: &Sketch,
    run: &str,
    dataset: &Dataset,
    write: impl Fn(&Reading<'_>) -> String,
) -> Vec<(usize, String)> {
    let metrics = dataset.rules.metric_names().into_iter();
    let metrics = metrics.filter_map(|name| dataset.metric(&Located::unnamed(name), None).ok());
    let mut metrics = Vec::from_iter(metrics.map(|metric| metric.with_spread_alone()));
    metrics.sort_by(|a, b| a.table.cmp(&b.table));
    let mut found = Vec::new();
    for metrics in metrics.chunk_by(|a, b| a.table == b.table) {
        let Ok(rows) = dataset.table(&metrics[0].table) else { continue };
        let keys = keys::guess(&sketch.names, rows);
        let is_keyed = |record: usize| keys.iter().all(|key| key.values[record].is_some());
        let keyed = Vec::from_iter((0..sketch.records.len()).map(is_keyed));
        // Only a row can be left out of a binding by its name.
        if keys.is_empty() || (sketch.is_sideways && keyed.contains(&false)) {
            continue;
        }
        let (mut all, mut tried) = (Vec::new(), 0);
        for metric in metrics {
            let (found, among) = fields::candidates(run, metric, rows, &keys, &sketch.fields);
            all.extend(found);
            tried += among;
        }
        let fields = sketch
            .fields
            .iter()
            .filter_map(|it| Some((it, fields::best(it, &keyed, &all, tried)?)));
        let reading = Reading { sketch, keys: &keys, keyed: &keyed, fields: fields.collect() };
        if !reading.fields.is_empty() {
            found.push((reading.hits(), write(&reading)));
        }
    }
    found
}

/// A label if it has one, or else a few words that find it and no other table.
fn name_of(document: &Document, table: &Table) -> Option<String> {
    let finds_it = |name: &String| matches!(document.tables_named(name)[..], [only] if only.source == table.source);
    document.names_of(table).find_map(|name| {
        let words: Vec<&str> = name.split(' ').collect();
        let phrases = words.windows(WORDS_IN_NAME.min(words.len())).map(|phrase| phrase.join(" "));
        phrases.take(MOST_PHRASES).chain([name.clone()]).find(finds_it)
    })
}
