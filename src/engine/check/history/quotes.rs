//! Whether the quotes bind less than they did.
//!
//! The earlier quotes are put to today's text, so that it does not matter how the entries are cut:
//! one for a table may take the place of one for each of its rows.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::revision::Earlier;
use super::weakening::entries;
use crate::engine::check::CheckedDocument;
use crate::engine::diagnostic::{Source, Span, parse_toml};
use crate::engine::document::{Document, GIVEN, Quote, UncheckedReason};
use crate::engine::project::Project;

/// The quotes of an article that has gone bind nothing that a reader could still see.
pub fn lost<'a>(
    project: &Project,
    earlier: &Earlier<'_>,
    checked: impl Iterator<Item = &'a CheckedDocument> + Clone,
) -> Vec<String> {
    let read = |entry: &toml::Table| parse_toml::<Quote>(&Source::unnamed(entry.to_string())).ok();
    let old: Vec<Quote> = entries(&earlier.config, "quotes").filter_map(read).collect();
    let paths: IndexSet<&str> = old.iter().map(Quote::path).collect();
    let mut found = Vec::new();
    for path in paths.into_iter().filter(|path| project.root.exists(path)) {
        let [then, now] = [&old, &project.config.quotes]
            .map(|all| Vec::from_iter(all.iter().filter(|quote| quote.path() == path)));
        let readings = Vec::from_iter(checked.clone().filter(|it| it.path() == path));
        if readings.is_empty() || binds_less(&then, &now, &readings) {
            found.push(format!("fewer numbers of `{path}` are quoted"));
        } else if let Some(reading) = readings.last()
            && !marked(&then, &reading.document).is_subset(&marked(&now, &reading.document))
        {
            found.push(format!(
                "the bold or the underlining of a table in `{path}` is no longer checked"
            ));
        }
    }
    found
}

fn binds_less(then: &[&Quote], now: &[&Quote], readings: &[&CheckedDocument]) -> bool {
    let Some(document) = readings.last().map(|reading| &reading.document) else { return true };
    let claims = readings.iter().flat_map(|reading| &reading.claims);
    let starts: BTreeSet<usize> = claims.map(|checked| checked.claim.span.start).collect();
    let blocks = Vec::from_iter(readings.iter().flat_map(|it| &it.blocks).map(|it| &it.block.span));
    let is_bound = |span: &Span| {
        starts.range(span.start..=span.end).next().is_some()
            || blocks.iter().any(|block| block.contains(&span.start))
            || readings[0].claims.iter().any(|it| it.claim.span.contains(&span.start))
    };
    let mut has_vanished = false;
    for quote in then {
        match places(quote, document) {
            Some(places) if !places.iter().all(is_bound) => return true,
            Some(_) => {}
            None => has_vanished = true,
        }
    }
    // Where the words have changed too, only the count of the addresses is left to go by.
    let addresses = |quotes: &[&Quote]| -> usize {
        let written = quotes.iter().flat_map(|quote| {
            let of_table = quote.columns.values().chain(quote.rows.values()).map(|it| &it.value);
            quote.figures.iter().chain(of_table)
        });
        written.filter(|address| !address.is_empty() && *address != GIVEN).count()
    };
    let mut numbers = readings.iter().flat_map(|reading| &reading.numbers);
    has_vanished
        && addresses(now) < addresses(then)
        && numbers.any(|number| number.reason != UncheckedReason::Reported)
}

/// The places of the numbers that a quote binds, or `None` if it does not fit the document.
fn places(quote: &Quote, document: &Document) -> Option<Vec<Span>> {
    if let Some(text) = &quote.text {
        let (claims, _) = document.quote(text, &quote.figures);
        let fits = !claims.is_empty();
        let bound = claims.into_iter().filter(|claim| claim.address != GIVEN);
        return fits.then(|| bound.map(|claim| claim.span).collect());
    }
    let mut places = Vec::new();
    let checks_brackets = quote.brackets.as_ref().is_some_and(|part| !part.is_empty());
    for bound in document.bind_table(quote, quote.table.as_ref()?).ok()?.cells {
        if bound.is_reported || document.is_gap(&bound.cell) {
            continue;
        }
        let inner = document.statements(&bound.cell).bracketed.filter(|_| checks_brackets);
        places.extend(inner.map(|(_, inner)| document.claim_in(inner, "", "").0.span));
        places.push(bound.cell.source);
    }
    Some(places)
}

/// The start of each table whose bold these quotes check, and of each whose underlining.
fn marked(quotes: &[&Quote], document: &Document) -> BTreeSet<(usize, &'static str)> {
    let mut found = BTreeSet::new();
    for quote in quotes {
        let Some(Ok(table)) = quote.table.as_ref().map(|it| document.find_table(quote, it)) else {
            continue;
        };
        found.extend(quote.bold.iter().map(|_| (table.source.start, "bold")));
        found.extend(quote.underline.iter().map(|_| (table.source.start, "underline")));
    }
    found
}
