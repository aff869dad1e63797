//! Every field of some files, for someone who does not know them yet.

use serde::Serialize;

use super::census::{Census, merge};
use crate::engine::diagnostic::Result;
use crate::engine::table::{Request, RowFiles};

#[derive(Debug, Serialize)]
pub struct Survey {
    pub rows: usize,
    /// The fields come in the order in which they were first met.
    pub fields: Vec<FieldSummary>,
    /// Where the rows probably are, or else something to know of how they were read.
    pub advice: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct FieldSummary {
    pub name: String,
    /// Each is one of `number`, `boolean`, `text`, `list` and `object`.
    pub types: Vec<&'static str>,
    pub missing: usize,
    pub samples: Vec<String>,
}

/// Reads the named files in the `shape` that a request gives; its fields are ignored.
pub fn survey(files: &dyn RowFiles, names: &[String], shape: &Request) -> Result<Survey> {
    let request = Request { fields: Vec::new(), survey: true, ..shape.clone() };
    let (mut rows, mut census, mut advice) = (0, Census::default(), None);
    for batch in files.read(names, &request)? {
        rows += batch.lines.len();
        merge(&mut census, batch.census);
        let summary =
            batch.footers.first().map(|(_, footer)| footer.warning("a row").message.clone());
        advice = advice.or(batch.advice).or(summary).or(batch.note);
    }
    let fields = census.into_iter().map(|(name, tally)| FieldSummary {
        name,
        types: tally.types,
        missing: rows.saturating_sub(tally.present),
        samples: tally.samples,
    });
    Ok(Survey { rows, fields: fields.collect(), advice })
}
