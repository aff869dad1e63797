//! Figures and fields as tables, for the commands that print them.

use indexmap::IndexSet;
use serde::Serialize;

use super::{Format, Output};
use crate::engine::diagnostic::{abbreviate, counted};
use crate::engine::document::markdown::{Align, markdown_cell, markdown_table};
use crate::engine::figure::{Figure, Kind, Part, group_label, key_label};
use crate::engine::input::Survey;
use crate::engine::number::grouped;
use crate::engine::view::csv_cell;

/// A figure in JSON, with the words for it, so that no other program needs rules for printing one.
#[derive(Serialize)]
pub struct Worded<'a> {
    #[serde(flatten)]
    figure: &'a Figure,
    text: Words,
}

#[derive(Serialize)]
struct Words {
    value: String,
    n: String,
    interval: Option<String>,
    notes: Vec<String>,
}

impl Worded<'_> {
    pub fn new(figure: &Figure) -> Worded<'_> {
        let notes = figure.notes.iter().map(ToString::to_string);
        let notes = notes.chain(figure.shared_units_text()).chain(figure.reversal_notes());
        let text = Words {
            value: figure.value_text(),
            n: figure.n_text(),
            interval: figure.interval_text(),
            notes: notes.collect(),
        };
        Worded { figure, text }
    }
}

/// Prints a row for each figure, as text, Markdown or CSV, and then the figures' notes.
pub fn print(figures: &[Figure], by: &[String], output: &Output) {
    let by: &[String] = &Vec::from_iter(IndexSet::<String>::from_iter(by.iter().cloned()));
    match output.format {
        Format::Csv => output.print(csv(figures, by)),
        Format::Markdown => output.print(markdown(figures, by)),
        _ => {
            let (header, rows) = cells(figures, by);
            output.titled_table(header, rows);
        }
    }
    if figures.is_empty() {
        output.log("note: no row matches, so there is no group");
    }
    notes(figures).iter().for_each(|note| output.log(format!("note: {note}")));
}

fn markdown(figures: &[Figure], by: &[String]) -> String {
    let (titles, rows) = cells(figures, by);
    let align = |at| if at > by.len() { Align::Right } else { Align::Left };
    let header = titles.iter().enumerate().map(|(at, title)| (markdown_cell(title), align(at)));
    let rows = rows.iter().map(|row| row.iter().map(|cell| markdown_cell(cell)).collect());
    markdown_table(&header.collect::<Vec<_>>(), &rows.collect::<Vec<_>>())
}

fn cells(figures: &[Figure], by: &[String]) -> (Vec<String>, Vec<Vec<String>>) {
    let level = match figures.iter().find_map(Figure::level_text) {
        Some(level) => format!("{level} CI"),
        None => "interval".to_owned(),
    };
    type Shown = fn(&Figure) -> Option<String>;
    let columns: [(&str, Shown); 12] = [
        ("metric", |figure| Some(figure.metric.clone())),
        ("subject", |figure| figure.subject.as_deref().map(Figure::value_text)),
        ("baseline", |figure| figure.baseline.as_deref().map(Figure::value_text)),
        ("value", |figure| Some(figure.value_text())),
        ("sd", |figure| {
            let sd = figure.part(Part::Sd).ok().filter(|_| figure.nature.is_over_sampled_groups);
            sd.map(|_| figure.part_text(Part::Sd))
        }),
        ("k", |figure| if figure.kind == Kind::Rate { figure.k.map(grouped) } else { None }),
        ("n", |figure| Some(figure.n_text().trim_start_matches("n = ").to_owned())),
        (&level, Figure::range_text),
        ("method", |figure| figure.interval.map(|interval| interval.method.name().to_owned())),
        ("p", |figure| figure.p.map(|_| figure.part_text(Part::P))),
        ("p_rank", |figure| figure.p_rank.map(|_| figure.part_text(Part::PRank))),
        ("detectable", |figure| figure.mde.map(|_| figure.part_text(Part::Mde))),
    ];
    let filled: Vec<_> = columns
        .iter()
        .filter(|(_, shown)| figures.iter().any(|figure| shown(figure).is_some()))
        .collect();
    let header = by.iter().cloned().chain(filled.iter().map(|(title, _)| (*title).to_owned()));
    let row = |figure: &Figure| {
        let keys = figure.group.values().map(|key| key_label(key).to_owned());
        keys.chain(filled.iter().map(|(_, shown)| shown(figure).unwrap_or_default())).collect()
    };
    (header.collect(), figures.iter().map(row).collect())
}

fn csv(figures: &[Figure], by: &[String]) -> String {
    use Part::*;
    const PARTS: [Part; 10] = [Value, N, K, Units, Missing, Se, Low, High, P, Mde];
    let mut header: Vec<_> = by.iter().map(|column| csv_cell(column).to_string()).collect();
    header.push("metric".to_owned());
    header.extend(PARTS.map(|part| part.name().to_owned()));
    header.extend(
        ["excluded", "level", "method", "undefined", "undecided", "sd", "p_rank"]
            .map(str::to_owned),
    );
    let row = |figure: &Figure| {
        let names =
            figure.group.values().chain([&figure.metric]).map(|text| csv_cell(text).to_string());
        let numbers = PARTS
            .map(|part| figure.part(part).map(|number| number.to_string()).unwrap_or_default());
        let rest = [
            Some(figure.excluded.values().sum::<usize>().to_string()),
            figure.interval.map(|interval| interval.level.to_string()),
            figure.interval.map(|interval| interval.method.name().to_owned()),
            figure.undefined_text().map(|reason| csv_cell(&reason).to_string()),
            Some(figure.undecided.to_string()),
            figure.part(Sd).ok().map(|sd| sd.to_string()),
            figure.p_rank.map(|p| p.to_string()),
        ];
        let cells = names.chain(numbers).chain(rest.map(Option::unwrap_or_default));
        cells.collect::<Vec<_>>().join(",")
    };
    let mut lines = vec![header.join(",")];
    lines.extend(figures.iter().map(row));
    lines.join("\n")
}

/// Lists each note once, naming the first figure that it is about unless it is about them all.
fn notes(figures: &[Figure]) -> Vec<String> {
    const MOST: usize = 8;
    let of = |figure: &Figure| {
        let undefined = figure.undefined.as_ref().map(|reason| format!("undefined: {reason}"));
        undefined
            .into_iter()
            .chain(figure.notes.iter().map(ToString::to_string))
            .collect::<Vec<_>>()
    };
    let distinct: IndexSet<String> = figures.iter().flat_map(of).collect();
    let placed = |note: &String| {
        let about: Vec<_> = figures.iter().filter(|figure| of(figure).contains(note)).collect();
        let group = if about[0].group.is_empty() {
            String::new()
        } else {
            format!(" for {}", group_label(&about[0].group))
        };
        match about.len() {
            all if all == figures.len() => note.clone(),
            1 => format!("{}{group}: {note}", about[0].metric),
            many => format!("{}{group} and {} more: {note}", about[0].metric, many - 1),
        }
    };
    let mut notes: Vec<_> = distinct.iter().take(MOST).map(placed).collect();
    if distinct.len() > MOST {
        notes.push(format!("`--format json` has {} more notes", distinct.len() - MOST));
    }
    notes
}

pub fn print_fields(survey: &Survey, output: &Output) {
    output.status(counted(survey.rows, "row"));
    let rows = survey.fields.iter().map(|field| {
        let samples: Vec<_> = field.samples.iter().map(|sample| abbreviate(sample, 24)).collect();
        vec![field.name.clone(), field.types.join(", "), grouped(field.missing), samples.join(", ")]
    });
    output.titled_table(["field", "type", "missing", "values"], rows);
    if let Some(advice) = &survey.advice {
        output.log(format!("note: {advice}"));
    }
}
