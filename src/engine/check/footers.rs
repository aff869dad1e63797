//! Figures and views that count a spreadsheet's row of totals as one more row.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Cited, Problems};
use crate::engine::diagnostic::{Located, Problem, Result};
use crate::engine::figure::{Metric, Selection};
use crate::engine::project::{Evidence, Query};
use crate::engine::table::{FooterRow, Rows, Table};

/// Warns once of each such row, naming the first figure or view that counts it.
pub(super) fn check(
    evidence: &Evidence,
    figures: &IndexMap<String, Arc<Cited>>,
    problems: &mut Problems,
) {
    let mut search = FooterSearch { evidence, warnings: IndexMap::new() };
    for cited in figures.values() {
        let Query::Rows(query) = &cited.query else { continue };
        for arm in query.arms() {
            if let Ok((dataset, metric)) = evidence.metric(query, arm)
                && dataset.table(&metric.table).is_ok_and(|table| !table.footers.is_empty())
                && let Ok(rows) = dataset.rows_for(&metric, &arm.selection)
            {
                search.look_at(&metric, &rows, &format!("`{}`", cited.address));
            }
        }
    }
    for name in evidence.project.config.views.keys() {
        // A view that cannot be worked out is reported for that.
        let _ = search.look_at_view(name);
    }
    problems.extend(search.warnings.into_values());
}

struct FooterSearch<'a> {
    evidence: &'a Evidence,
    /// There is at most one for each run and file.
    warnings: IndexMap<(String, String), Problem>,
}

impl FooterSearch<'_> {
    fn look_at_view(&mut self, name: &str) -> Result<()> {
        let (evidence, project) = (self.evidence, &self.evidence.project);
        let spec = &project.config.views[name];
        let dataset = evidence.dataset(&project.view_runs(name)?)?;
        let conditions = spec.condition.iter().cloned().collect();
        let selection = Selection { conditions, ..Selection::default() };
        // The last needs are of the rows that the view shows; any others only count the eligible.
        let Some(mut needs) = spec.needs().pop() else { return Ok(()) };
        if needs.metrics.is_empty() {
            needs.metrics.push(Located::unnamed("count"));
        }
        for written in &needs.metrics {
            let metric = dataset.metric(written, needs.table.as_deref())?;
            if !dataset.table(&metric.table)?.footers.is_empty() {
                let rows = dataset.rows_for(&metric, &selection)?;
                self.look_at(&metric, &rows, &format!("the view `{name}`"));
            }
        }
        Ok(())
    }

    /// A metric may pass over a row by a condition of its own or for a missing value, so the test
    /// is whether the figure is the same without the row.
    fn look_at(&mut self, metric: &Metric, rows: &Rows<'_>, user: &str) {
        let footers = &rows.table.footers;
        let is_open = |footer: &&FooterRow| {
            // A superseded run cannot be mended, and whatever still cites it is warned of that.
            let run = self.evidence.project.store.get(&footer.run);
            rows.used.binary_search(&footer.row).is_ok()
                && run.is_ok_and(|run| run.superseded_by.is_none())
                && !self.warnings.contains_key(&(footer.run.clone(), footer.file.clone()))
        };
        let suspects: Vec<&FooterRow> = footers.iter().filter(is_open).collect();
        if suspects.is_empty() {
            return;
        }
        let metric = metric.without_interval();
        let measure_without = |left_out: &[u32]| {
            let mut rest = rows.clone();
            rest.used.retain(|row| !left_out.contains(row));
            metric.figure(&rest).map_or((0, None), |figure| (figure.n, figure.value))
        };
        let whole = measure_without(&[]);
        // A figure of nothing but totals is about them on purpose, and counts nothing twice.
        let all: Vec<u32> = footers.iter().map(|footer| footer.row).collect();
        let has_other_rows = measure_without(&all).0 > 0;
        for footer in suspects {
            let place = (footer.run.clone(), footer.file.clone());
            if !self.warnings.contains_key(&place)
                && (has_other_rows || footer.is_merged)
                && measure_without(&[footer.row]) != whole
            {
                let warning = warning(footer, user, rows.table);
                self.warnings.insert(place, warning);
            }
        }
    }
}

fn warning(place: &FooterRow, user: &str, table: &Table) -> Problem {
    let (run, test) = (&place.run, table.summaries_beside(place));
    let in_toml = |condition: String| toml::Value::String(condition).to_string();
    let leave_out = if table.is_rollup {
        format!(
            "add `exclude.summary = {}` to its table in a new methodology, and cite `{run}@VERSION`",
            in_toml(test)
        )
    } else {
        format!(
            "add `where = {}` to the view, named figure or metric in recount.toml",
            in_toml(format!("({test}) IS NOT TRUE"))
        )
    };
    let republish = format!("`recount publish FILES --name NEW --supersedes {run} --reason TEXT`");
    let counted_as = format!("a row of the run `{run}`");
    let warning = place.footer.warning(&counted_as).in_file(&place.file);
    warning
        .note(format!("{user} counts it"))
        .help(format!("if it is one, {leave_out}, or remove the row and {republish}"))
}
