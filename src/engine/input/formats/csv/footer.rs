//! The rows in which a spreadsheet or a tool sums up the others. They are pointed out and never
//! dropped, since nothing tells them for certain from results that have the same labels.

use super::table::CsvTable;
use crate::engine::table::{Footer, Sign};

const LABELS: [&str; 16] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "totaal",
    "average",
    "avg",
    "mean",
    "overall",
    "aggregated",
    "aggregate",
    "macro avg",
    "micro avg",
    "weighted avg",
];

/// These mark a summary only beside one of the labels above.
const COMPANIONS: [&str; 10] =
    ["std", "sd", "stdev", "stddev", "median", "min", "max", "count", "accuracy", "samples avg"];

/// Google Benchmark ends the names of its summaries in these.
const BENCHMARK_ENDINGS: [&str; 6] = ["_mean", "_median", "_stddev", "_cv", "_BigO", "_RMS"];

const EARLY_ROWS: usize = 100;

/// Watches a file's rows go by, to say at the end which of them sum up the others.
pub struct FooterSearch {
    is_of_benchmarks: bool,
    /// Whether the rows may be a measure, a query and a value, as trec_eval prints them.
    may_be_of_queries: bool,
    /// The column in which Locust marks its totals, if the rows are from it.
    locust_names: Option<usize>,
    /// The rows that a tool marks as its own summaries, with their positions.
    marked: Vec<(usize, Footer)>,
    /// The latest rows, as long as each has had a label, with their positions.
    found: Vec<(usize, Footer)>,
    /// The notes among those rows.
    notes: Vec<(usize, Footer)>,
    /// Where results start with a sentence, one with nothing beside it is a result too.
    has_sentences: bool,
    /// A label that rows further up have too is a value like any other.
    is_label_common: bool,
}

impl FooterSearch {
    pub fn new(table: &CsvTable) -> FooterSearch {
        let names = &table.names;
        FooterSearch {
            is_of_benchmarks: names.iter().take(4).eq([
                "name",
                "iterations",
                "real_time",
                "cpu_time",
            ]),
            may_be_of_queries: names.len() == 3 && table.has_no_header(),
            locust_names: names.windows(2).position(|it| it == ["Type", "Name"]).map(|at| at + 1),
            marked: Vec::new(),
            found: Vec::new(),
            notes: Vec::new(),
            has_sentences: false,
            is_label_common: false,
        }
    }

    /// `position` counts the file's rows from 0.
    pub fn see_row(&mut self, table: &CsvTable, position: usize) {
        let of_cell = |column: usize, sign| Footer {
            label: table.record.cell(column).into_owned(),
            column: Some(table.names[column].clone()),
            line: table.record.line(),
            sign,
        };
        if self.is_of_benchmarks {
            let name = table.record.cell(0);
            if BENCHMARK_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
                self.marked.push((position, of_cell(0, Sign::Ending(&BENCHMARK_ENDINGS))));
            }
        } else if self.may_be_of_queries && table.record.cell(1) == "all" {
            self.marked.push((position, of_cell(1, Sign::Mark)));
        } else if let Some(column) = self.locust_names
            && table.record.cell(column) == "Aggregated"
        {
            self.marked.push((position, of_cell(column, Sign::Mark)));
        } else if let Some(footer) = as_footer(table) {
            self.found.push((position, footer));
        } else if let Some(note) = as_note(table) {
            self.notes.extend((!self.has_sentences).then_some((position, note)));
        } else if !table.record.is_empty() {
            self.has_sentences |= position < EARLY_ROWS && is_sentence(&table.record.cell(0));
            self.is_label_common |= self.found.iter().any(|(_, it)| is_among(&LABELS, &it.label));
            self.found.clear();
            self.notes.clear();
        }
    }

    pub fn finish(self) -> Vec<(usize, Footer)> {
        let mut labelled = self.found;
        let mut labels = std::collections::HashSet::new();
        let is_sure = |footer: &Footer| !is_among(&COMPANIONS, &footer.label);
        if self.is_label_common
            || !labelled.iter().any(|(_, footer)| is_sure(footer))
            || !labelled.iter().all(|(_, footer)| labels.insert(footer.label.clone()))
        {
            labelled.clear();
        }
        if let [above @ .., _] = &mut labelled[..] {
            above.iter_mut().for_each(|(_, footer)| footer.sign = Sign::Mark);
        }
        [self.marked, labelled, self.notes].concat()
    }
}

pub fn is_summary_label(label: &str) -> bool {
    is_among(&LABELS, label)
}

fn is_among(labels: &[&str], label: &str) -> bool {
    let word = label.trim_end_matches(':');
    labels.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// The sheet's current row, if its label is that of a summary. The label is the first cell that is
/// not empty, after any unnamed column that numbers the rows.
pub fn as_footer(table: &CsvTable) -> Option<Footer> {
    let is_row_number = |name: &str, cell: &str| name.is_empty() && cell.parse::<u64>().is_ok();
    let mut cells = table.names.iter().zip(table.record.cells());
    let (name, label) =
        cells.find(|(name, cell)| !cell.is_empty() && !is_row_number(name, cell))?;
    // pandas calls both margins of a pivot table `All`.
    let is_margin = label == "All" && table.names.last().is_some_and(|name| name == "All");
    if !is_margin && !is_among(&LABELS, &label) && !is_among(&COMPANIONS, &label) {
        return None;
    }
    Some(Footer {
        label: label.into_owned(),
        column: (!name.is_empty()).then(|| name.clone()),
        line: table.record.line(),
        sign: Sign::LastRow,
    })
}

/// The current row, if it is a sentence with nothing beside it, as a note under a table is.
pub fn as_note(table: &CsvTable) -> Option<Footer> {
    let label = table.record.cell(0);
    let is_alone = !table.is_one_column && table.record.cells().skip(1).all(|cell| cell.is_empty());
    if !is_alone || !is_sentence(&label) {
        return None;
    }
    Some(Footer {
        label: label.into_owned(),
        column: table.names.first().filter(|name| !name.is_empty()).cloned(),
        line: table.record.line(),
        sign: Sign::Note,
    })
}

fn is_sentence(cell: &str) -> bool {
    cell.contains(": ") || cell.split(' ').nth(2).is_some()
}
