//! What a reader should know of the comparisons and pools that the project states or tests.

use indexmap::IndexMap;

use super::Problems;
use super::references::Reference;
use crate::engine::diagnostic::{counted, listed};
use crate::engine::project::Query;

/// Past these, the comparisons whose arms share only some units are counted.
const MOST_NOTES: usize = 10;

/// Warns of repeated rows and reversals, and gives the notes on close leads and on arms that share
/// only some of their units.
pub(super) fn check(references: &[Reference<'_>], problems: &mut Problems) -> Vec<String> {
    let mut unpaired: IndexMap<String, String> = IndexMap::new();
    let mut notes = Vec::new();
    for Reference { cited, part, source, span } in references {
        let figure = &cited.figure;
        let name = || format!("`{}`", cited.address);
        let place = || {
            format!(
                "{}:{}",
                source.name_at(span.start).unwrap_or_default(),
                source.line_of(span.start)
            )
        };
        // A view warns of its own cells.
        if let Some(repeats) = &figure.pooling.repeats
            && !matches!(cited.query, Query::Cell { .. })
        {
            problems.push(repeats.warning(&name()).at(source, span.clone()));
        }
        // How many rows a comparison has says nothing of its direction.
        if part.is_count() {
            continue;
        }
        if let Some(lead) = figure.lead.as_ref().filter(|lead| !lead.close.is_empty()) {
            notes.push(format!("{}: the lead over {} could be zero", place(), listed(&lead.close)));
        }
        if !figure.reversals.is_empty() {
            let warnings = figure.reversal_warnings(&name()).into_iter();
            problems.extend(warnings.map(|warning| warning.at(source, span.clone())));
        }
        if let Some(shared) = figure.shared_units_text() {
            let note =
                format!("{}: the arms of {} are not fully paired: {shared}", place(), name());
            unpaired.entry(name()).or_insert(note);
        }
    }
    let more = unpaired.len().saturating_sub(MOST_NOTES);
    notes.extend(unpaired.into_values().take(MOST_NOTES));
    if more > 0 {
        notes.push(format!("nor are the arms of {}", counted(more, "other comparison")));
    }
    notes
}
