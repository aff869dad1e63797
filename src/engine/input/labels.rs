//! The columns by which an author is likely to have split the rows.

use indexmap::IndexSet;

use super::{FieldSummary, survey};
use crate::engine::methodology::Methodology;
use crate::engine::table::{Limits, RowFiles, files_of, request_for};

const MOST_FIELDS: usize = 64;

/// The columns worth reading: those that the rules make, and fields whose values look like labels.
pub fn likely_columns(
    run: &dyn RowFiles,
    methodology: &Methodology,
    limits: &Limits,
) -> Vec<String> {
    let mut columns = IndexSet::new();
    for rule in methodology.tables.values() {
        columns.extend(rule.columns.keys().chain(rule.group_by.iter()).cloned());
        columns.extend(rule.unpivoted().first().map(|_| "_key".to_owned()));
        // What fails here fails again, and is reported, when the rows are read.
        let files = files_of(methodology, rule, &run.names()).unwrap_or_default();
        columns.extend(files.values().flatten().map(|(column, _)| column.clone()));
        let names: Vec<_> = files.into_keys().collect();
        let surveyed = survey(run, &names, &request_for(rule, limits));
        let fields =
            surveyed.into_iter().flat_map(|survey| survey.fields).filter(looks_like_labels);
        columns.extend(fields.map(|field| field.name).take(MOST_FIELDS));
    }
    columns.into_iter().collect()
}

fn looks_like_labels(field: &FieldSummary) -> bool {
    let is_measurement =
        |sample: &str| sample.contains('.') && sample.len() > 5 && sample.parse::<f64>().is_ok();
    let is_label = |sample: &String| {
        !sample.ends_with('…') && !sample.starts_with(['[', '{']) && !is_measurement(sample)
    };
    !field.samples.is_empty() && field.samples.iter().all(is_label)
}
