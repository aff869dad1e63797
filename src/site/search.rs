//! What the search page can find, beside the pages themselves.

use serde::Serialize;

use super::marks::EvidenceMark;
use super::model::Site;
use super::paths;
use crate::engine::document::FindingSpec;
use crate::engine::view::{Cell, Table, View};

#[derive(Serialize)]
pub struct SearchEntry {
    pub kind: &'static str,
    pub title: String,
    /// The link starts at the site's root.
    pub href: String,
    pub text: String,
}

/// The words that a finding has beside its section's own, after a space.
pub fn words_of_finding(spec: &FindingSpec) -> String {
    let notes = spec.caveats.iter().chain(&spec.falsifier).chain(&spec.reason).cloned();
    let names = spec.tags.iter().chain([&spec.id.value]).map(|name| format!("#{name}"));
    notes.chain(names).map(|words| format!(" {words}")).collect()
}

/// An entry for each row of each view.
pub fn rows_of_views(site: &Site) -> Vec<SearchEntry> {
    let mut entries = Vec::new();
    for shown in site.views.values() {
        let view = shown.view;
        let page = paths::encoded(&paths::view(&view.name, "html"));
        for (table_at, table) in view.tables.iter().enumerate() {
            for (row_at, row) in table.rows.iter().enumerate() {
                // `site.js` unfolds and shows the row that this fragment names.
                let href = format!("{page}#row:{}.{}", table_at + 1, row_at + 1);
                let mut entry = row_entry(view, table, row, href);
                let figures = row.iter().filter_map(Cell::figure);
                let marks = EvidenceMark::union(figures.map(|it| shown.marks_of(site.project, it)));
                entry.title = EvidenceMark::label(&entry.title, &marks);
                entries.push(entry);
            }
        }
    }
    entries
}

fn row_entry(view: &View, table: &Table, row: &[Cell], href: String) -> SearchEntry {
    let labels = row.iter().take(table.labels).map(Cell::plain);
    let title = table.caption.iter().cloned().chain(labels).chain([view.title.clone()]);
    let cells = table.header.iter().zip(row).skip(table.labels);
    let cells = cells.map(|(heading, cell)| format!("{heading} {}", cell.plain()));
    SearchEntry {
        kind: "Row",
        title: title.filter(|words| !words.trim().is_empty()).collect::<Vec<_>>().join(" · "),
        href,
        text: cells.collect::<Vec<_>>().join("; "),
    }
}
