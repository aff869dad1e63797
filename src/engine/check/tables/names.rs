//! The values in the rows that a table's words stand for.

use foldhash::HashMap;
use indexmap::IndexSet;

use crate::engine::diagnostic::{Code, Problem, Result, listed, nearest};
use crate::engine::document::table::{BoundCell, Key, comparable, spellings};
use crate::engine::document::{Document, Quote};
use crate::engine::expr::Formula;
use crate::engine::figure::Address;
use crate::engine::project::{Evidence, Query};
use crate::engine::value::text_key;

const CURES: &str = "give its value in the quote's `names`, or list it in `reported` if its \
                     numbers are someone else's";

pub struct Resolved {
    pub address: Address,
    pub has_rows: bool,
    /// Whether it would set the baseline against itself, which gives no number.
    pub is_baseline: bool,
    /// The complaint about a key that no row has, which a dash may well have.
    pub unknown: Option<Problem>,
    /// What is wrong whatever the cell says.
    pub fault: Option<Problem>,
}

/// The values of a column, by their comparable spelling.
type Values = HashMap<String, Vec<String>>;

pub struct Names<'a> {
    evidence: &'a Evidence,
    quote: &'a Quote,
    /// The quote's `names`, by their comparable spelling.
    given: HashMap<String, &'a str>,
    /// By the start of an address and a column.
    values: HashMap<(String, String), Result<Values>>,
}

impl<'a> Names<'a> {
    pub fn new(evidence: &'a Evidence, quote: &'a Quote) -> Names<'a> {
        let given = quote.names.iter().map(|(words, value)| (comparable(words), value.as_str()));
        Names { evidence, quote, given: given.collect(), values: HashMap::default() }
    }

    pub fn resolve(&mut self, bound: &BoundCell, document: &Document) -> Resolved {
        let address = bound.address.clone();
        let mut found =
            Resolved { address, has_rows: false, is_baseline: false, unknown: None, fault: None };
        for key in &bound.keys {
            let at_key = |it: Problem| it.at(&document.source, key.label.cell.source.clone());
            let value = match self.value_of(key, &bound.address) {
                Ok(Ok(value)) => value,
                Ok(Err(unknown)) => {
                    found.unknown.get_or_insert(at_key(unknown));
                    key.label.words.clone()
                }
                Err(fault) => {
                    found.fault = Some(self.placed(fault));
                    key.label.words.clone()
                }
            };
            let earlier = found.address.filters.insert(key.column.clone(), vec![value]);
            if earlier.is_some() {
                let message = format!("a cell is filtered by `{}` twice", key.column);
                let problem = Problem::new(Code::BadConfig, message);
                found.fault =
                    Some(self.placed(problem.help("take it out of the address or of `keys`")));
            }
        }
        if found.unknown.is_none() && found.fault.is_none() {
            let query = self.evidence.project.query(&found.address);
            let is_baseline = query.as_ref().is_ok_and(has_one_arm_twice);
            match query.and_then(|query| self.has_rows(&bound.address, query)) {
                Ok(has_rows) => (found.has_rows, found.is_baseline) = (has_rows, is_baseline),
                Err(fault) => found.fault = Some(self.placed(fault)),
            }
        }
        if found.fault.is_none() && !found.has_rows && !document.is_gap(&bound.cell) {
            found.fault = found.unknown.take();
        }
        found
    }

    fn placed(&self, problem: Problem) -> Problem {
        match &self.quote.table {
            Some(table) if problem.file.is_none() => table.cite(problem),
            _ => problem,
        }
    }

    /// The inner error says that no value fits.
    fn value_of(&mut self, key: &Key, address: &Address) -> Result<Result<String>> {
        let Key { column, label } = key;
        let start = format!("{}/{:?}", address.target, address.metric);
        let values = self.values.entry((start, column.clone()));
        let values = values.or_insert_with(|| values_of(self.evidence, address, column));
        let values = values.as_ref().map_err(Problem::clone)?;
        let mut sought = label.words.as_str();
        for words in spellings(&label.words) {
            let given = self.given.get(&comparable(words));
            sought = given.copied().unwrap_or(words);
            let alike = values.get(&lookup_key(sought)).map_or(&[][..], Vec::as_slice);
            match (alike.iter().find(|it| *it == text_key(sought)), alike) {
                (Some(value), _) | (None, [value]) => return Ok(Ok(value.clone())),
                (None, []) if given.is_some() => break,
                (None, []) => {}
                (None, _) => {
                    let message = format!("`{sought}` could be any of {}", listed(alike));
                    let help = "say which in the quote's `names`";
                    return Err(Problem::new(Code::BadAddress, message).help(help));
                }
            }
        }
        let mut all: Vec<&String> = values.values().flatten().collect();
        all.sort();
        let near = listed(nearest(sought, all).iter().take(6));
        let problem = Problem::new(Code::BadAddress, format!("no row has `{column}` = `{sought}`"));
        Ok(Err(problem.note(format!("the nearest values are {near}")).help(CURES)))
    }

    /// A value that the quote itself spells must occur, or a slip in it would let every dash hold.
    fn has_rows(&self, unkeyed: &Address, query: Query) -> Result<bool> {
        match query {
            Query::Rows(query) => {
                let (dataset, metric) = self.evidence.metric(&query, &query.subject)?;
                let table = dataset.table(&metric.table)?;
                table.select(&unkeyed.filters)?;
                Ok(!dataset.rows(Some(&metric.table), &query.subject.selection)?.is_nothing())
            }
            Query::Cell { view, column, keys } => {
                let view = self.evidence.view(&view)?;
                let has_shape = |keys_there: &crate::engine::figure::Group| {
                    keys_there.len() == keys.len()
                        && keys.iter().all(|it| keys_there.contains_key(&it.0))
                };
                match view.cell(&column, &keys) {
                    Ok(figure) => Ok(figure.n > 0 || figure.value.is_some()),
                    Err(_)
                        if view
                            .entries
                            .iter()
                            .any(|it| it.column == column && has_shape(it.keys())) =>
                    {
                        Ok(false)
                    }
                    Err(problem) => Err(problem),
                }
            }
            Query::Arithmetic { .. } => Ok(true),
        }
    }
}

fn has_one_arm_twice(query: &Query) -> bool {
    let Query::Rows(query) = query else { return false };
    let Some((baseline, _)) = &query.baseline else { return false };
    let (ours, theirs) = (&query.subject.selection, &baseline.selection);
    baseline.runs == query.subject.runs
        && ours.filters == theirs.filters
        && ours.conditions.iter().map(Formula::text).eq(theirs.conditions.iter().map(Formula::text))
}

/// `0.10` is the value `0.1`, unless the column has both.
fn lookup_key(text: &str) -> String {
    let spelt = comparable(text);
    spelt.parse::<f64>().ok().filter(|it| it.is_finite()).map_or(spelt, |number| number.to_string())
}

fn values_of(evidence: &Evidence, address: &Address, column: &str) -> Result<Values> {
    let mut all = IndexSet::new();
    match evidence.project.query(address)? {
        Query::Rows(query) => {
            let (dataset, metric) = evidence.metric(&query, &query.subject)?;
            let grouping = dataset.table(&metric.table)?.grouping(&[column.to_owned()])?;
            all.extend((0..grouping.count()).flat_map(|id| grouping.keys(id)));
        }
        Query::Cell { view, .. } => {
            let entries = evidence.view(&view)?.entries.iter();
            all.extend(entries.filter_map(|entry| entry.keys().get(column).cloned()));
        }
        Query::Arithmetic { name } => {
            let message = format!("`{name}` is a named figure, which `keys` cannot filter");
            return Err(Problem::new(Code::BadAddress, message).help("address a run or a view"));
        }
    }
    let mut values = Values::default();
    for value in all {
        values.entry(lookup_key(&value)).or_default().push(value);
    }
    Ok(values)
}

/// The error for a row of the table in which no cell has any rows behind it.
pub fn no_data(bound: &BoundCell, document: &Document) -> Problem {
    let names = Vec::from_iter(bound.record_names.iter().map(|label| label.words.as_str()));
    let place = bound.record_names.last().map_or(&bound.cell, |label| &label.cell);
    let message = format!("no rows match `{}`", names.join(" / "));
    Problem::new(Code::BadAddress, message).at(&document.source, place.source.clone()).help(CURES)
}
