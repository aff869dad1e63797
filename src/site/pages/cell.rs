//! The rows behind a view's cell.

use super::figure::SAMPLE_ROWS;
use crate::engine::diagnostic::Located;
use crate::engine::figure::Selection;
use crate::engine::project::Derivation;
use crate::engine::view::Kind;
use crate::site::model::{FigureEntry, Site};

/// Traces a cell that is simply a metric on the rows of its group, and gives `None` for any other.
/// To be sure which it is, it computes that metric and compares it with the cell.
pub fn derivation(site: &Site, entry: &FigureEntry) -> Option<Derivation> {
    let (view, figure) = (entry.view?, entry.figure);
    let is_worked_out =
        matches!(view.kind, Kind::Histogram | Kind::Confusion | Kind::Accuracy | Kind::Shapley);
    if is_worked_out || figure.baseline.is_some() || figure.lead.is_some() {
        return None;
    }
    let spec = site.project.config.views.get(&view.name)?;
    let mut dataset = site.checked.evidence.dataset(&site.views.get(&*view.name)?.pool).ok()?;
    if let Some(version) = &figure.pooling.version {
        dataset = dataset.under_version(version)?;
    }
    let written = Located::unnamed(&*figure.metric);
    let table = spec.table.as_ref().map(|name| name.as_str());
    let metric = dataset.metric(&written, table).ok()?;
    let keys = figure.group.iter();
    let selection = Selection {
        filters: keys.map(|(column, key)| (column.clone(), vec![key.clone()])).collect(),
        conditions: Vec::from_iter(spec.condition.clone()),
    };
    let rows = dataset.rows_for(&metric, &selection).ok()?;
    let derivation = Derivation {
        formula: metric.term.formula.text().to_owned(),
        in_words: metric.in_words(),
        description: metric.description.clone(),
        is_added_later: metric.is_added_later,
        runs: Vec::new(),
        arms: vec![dataset.trace(&metric, &selection, SAMPLE_ROWS).ok()?],
    };
    let again = metric.without_interval().figure(&rows).ok()?;
    ((again.value, again.n) == (figure.value, figure.n)).then_some(derivation)
}
