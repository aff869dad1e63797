//! Views of rows written inline, for the tests of this layer and of charts.

use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::read::read_view;
use super::{Edition, View, compute};
use crate::engine::diagnostic::{Result, Source};
use crate::engine::figure::Dataset;
use crate::engine::methodology::{Methodology, Rules};
use crate::engine::table::testing::InlineFiles;
use crate::engine::table::{Limits, RunFacts};

/// The view `v` of the run `r`. `keys` are all but `run`; `rows` are CSV without quoting.
pub fn view(methodology: &str, keys: &str, rows: &str) -> Result<View> {
    let source = Source::file("recount.toml", format!("run = 'r'\n{keys}"));
    let table = DeValue::Table(DeTable::parse(source.text()).unwrap().into_inner());
    let spec = read_view(&source, &toml::Spanned::new(0..0, table))?;
    spec.validate()?;
    let rules = Arc::new(Rules::of(Methodology::parse(&Source::file("v1.toml", methodology))?));
    let facts = RunFacts { name: "r".to_owned(), ..RunFacts::default() };
    let files = InlineFiles(&[("rows.csv", rows)]);
    let dataset = Dataset::load(rules, &spec.needs(), &files, facts, Limits::default(), false);
    compute("v", &spec, &dataset, Edition::NEWEST, |_, _| None)
}
