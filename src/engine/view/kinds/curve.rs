//! `curve`: a metric along x, and the step from which one series stays above another.

use std::collections::HashMap;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;

use super::cross::{keys_of, labels, place, positions};
use crate::engine::diagnostic::{Code, Located, Result, did_you_mean};
use crate::engine::figure::{Basis, Figure, Group, Metric, Pooling, Range, group_label, key_label};
use crate::engine::stats::{Contrast, Undefined};
use crate::engine::table::Rows;
use crate::engine::view::builder::{Line, ViewBuilder, exact, group, label, require_places};
use crate::engine::view::keys::{Label, Scale, Sort, Text, is_log, refuse};
use crate::engine::view::plot::{Lines, Plot, Series};
use crate::engine::view::spec::{Inputs, ViewKind};
use crate::engine::view::wording::{by_words, heading};
use crate::engine::view::{Cell, Entry, Form, View, ViewNote};

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct CurveKeys {
    /// A metric, by name or as an expression.
    metric: Text,
    /// The column that runs across.
    x: Text,
    /// The column that tells the lines apart.
    series: Option<Text>,
    scale: Scale,
    /// Two series, the second to be subtracted from the first.
    compare: Option<Located<Vec<Label>>>,
    sort: Option<Sort>,
}

impl ViewKind for CurveKeys {
    fn inputs(&self) -> Inputs<'_> {
        Inputs {
            metrics: vec![self.metric.clone()],
            by: [&self.x].into_iter().chain(&self.series).cloned().collect(),
            reserved: &["difference", "crossover"],
            ..Inputs::default()
        }
    }

    fn validate(&self) -> Result<()> {
        let Some(compare) = &self.compare else { return Ok(()) };
        if !matches!(&compare[..], [a, b] if a.key() != b.key()) {
            let help = "write `compare = [\"A\", \"B\"]` for A minus B";
            return refuse(compare, "`compare` takes two different series", help);
        }
        if self.series.is_none() {
            let help = "name the column that tells the lines apart";
            return refuse(compare, "`compare` needs `series`", help);
        }
        Ok(())
    }

    fn compute(&self, mut view: ViewBuilder<'_>) -> Result<View> {
        let (metric, name) = (view.metric(&self.metric)?, &self.metric);
        let (x, by) = (&self.x, view.spec.group_columns());
        let all = view.rows(&metric)?;
        let mut groups = view.groups(&all, &by)?;
        require_places(&mut groups, x)?;
        let entries = view.add_each(name, &metric, &groups)?;
        let along = view.lines_of(&entries, Some(x));
        let mut series = view.lines_of(&entries, by.get(1).map(String::as_str));
        view.sort(&self.sort, &mut series, name)?;
        view.cross_tabulate(&along, &series, &heading(&metric));
        let steps = keys_of(&along);
        let curves = Lines {
            title: heading(&metric),
            x_label: x.value.clone(),
            steps: labels(&steps),
            positions: positions(&steps, &self.scale)?,
            is_log: is_log(&self.scale),
            series: series
                .iter()
                .map(|line| plotted(line.label(), &line.entries, x, &steps))
                .collect(),
            ..Lines::default()
        };
        let mut panels = vec![curves];
        if let Some(compare) = &self.compare {
            let pair = chosen(compare, &keys_of(&series))?;
            let differences =
                differences(&mut view, &metric, (&all, &groups), (&by, &steps), &pair)?;
            let [a, b] = pair.each_ref().map(|key| key_label(key));
            let title = format!("{a} − {b}");
            tabulate(&mut view, &differences, &title);
            let crossing = crossover(&mut view, &differences, [a, b], x);
            panels.push(Lines {
                series: vec![plotted(title.clone(), &differences, x, &steps)],
                title: format!("Difference: {title}"),
                has_zero: true,
                rule: crossing.and_then(|entry| {
                    Some((
                        place(entry, x, &steps)?,
                        format!("Above zero from {}", label(entry.keys())),
                    ))
                }),
                ..panels[0].clone()
            });
        }
        view.finish(heading(&metric) + &by_words(&by), Plot::Lines(panels))
    }
}

pub(super) fn plotted(
    label: String,
    entries: &[Entry],
    x: &str,
    steps: &IndexSet<&String>,
) -> Series {
    let point = |entry: &Entry| Some((place(entry, x, steps)?, entry.figure.clone()));
    Series { label, points: entries.iter().filter_map(point).collect() }
}

fn chosen(compare: &Located<Vec<Label>>, series: &IndexSet<&String>) -> Result<[String; 2]> {
    let pair = [0, 1].map(|at| compare.get(at).map(Label::key).unwrap_or_default());
    match pair.iter().find(|key| !series.contains(key)) {
        Some(absent) => Err(compare
            .problem(Code::BadAddress, format!("there is no series `{absent}` to compare"))
            .help(did_you_mean(absent, "series", series))),
        None => Ok(pair),
    }
}

/// The first series less the second, at each step.
fn differences(
    view: &mut ViewBuilder<'_>,
    metric: &Metric,
    (all, groups): (&Rows<'_>, &[(Group, Rows<'_>)]),
    (by, steps): (&[String], &IndexSet<&String>),
    pair: &[String; 2],
) -> Result<Vec<Entry>> {
    let arms: HashMap<Vec<&String>, &Rows<'_>> =
        groups.iter().map(|(keys, rows)| (keys.values().collect(), rows)).collect();
    let mut entries = Vec::new();
    for &step in steps {
        let [a, b] = pair.each_ref().map(|series| match arms.get(&vec![step, series]) {
            Some(&rows) => rows.clone(),
            None => all.empty_group(by.iter().zip([step, series])),
        });
        let difference = metric.compare(&a, &b, Contrast::Difference)?;
        entries.push(view.add("difference", &group([(&by[0], step)]), difference));
    }
    Ok(entries)
}

/// The differences go beside the curves if those have a row for each step, or else below them.
fn tabulate(view: &mut ViewBuilder<'_>, differences: &[Entry], title: &str) {
    let cells: Vec<Cell> =
        differences.iter().map(|entry| view.cell(entry, Form::Interval)).collect();
    if let Some(table) = view.tables.last_mut().filter(|table| table.labels == 1) {
        table.header.push(title.to_owned());
        table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    } else {
        let lines = Line::zip(&[differences.to_vec()]);
        let table = view
            .tabulate(&lines, [title], |view, line| vec![view.cell(&line.entries[0], Form::Full)]);
        table.caption = Some("The difference".to_owned());
    }
}

/// Adds `crossover` and the headline. Steps at which a series was not measured are passed over;
/// any other difference that is not wholly above zero ends the stretch.
fn crossover<'e>(
    view: &mut ViewBuilder<'_>,
    differences: &'e [Entry],
    [a, b]: [&str; 2],
    x: &str,
) -> Option<&'e Entry> {
    let has_both_arms = |entry: &&Entry| {
        let mut arms = [&entry.figure.subject, &entry.figure.baseline].into_iter().flatten();
        arms.all(|arm| arm.n > 0)
    };
    let (compared, passed): (Vec<&Entry>, Vec<&Entry>) =
        differences.iter().partition(has_both_arms);
    if !passed.is_empty() {
        let steps = passed.iter().map(|entry| label(entry.keys())).collect();
        view.notes.push(ViewNote::StepsPassedOver { x: x.to_owned(), steps });
    }
    let is_above =
        |entry: &&&Entry| entry.figure.interval.is_some_and(|interval| interval.low > 0.0);
    let first = compared.iter().rev().take_while(is_above).last().copied();
    let step = first.map(|entry| label(entry.keys()));
    let can_tell = compared.iter().any(|entry| entry.figure.interval.is_some());
    let n = compared.iter().map(|entry| entry.figure.n).sum();
    let working = format!(
        "the first `{x}` from which the interval of every difference, {a} minus {b}, lies above zero"
    );
    let named = compared.iter().map(|entry| (group_label(entry.keys()), &entry.figure.basis));
    let runs = Pooling::of_inputs(compared.iter().map(|entry| &*entry.figure)).runs;
    let figure = Figure {
        basis: Basis::of_inputs(working, named),
        pooling: Pooling { runs, ..Pooling::default() },
        ..crossover_figure(step.as_deref(), can_tell, n)
    };
    let entry = view.add("crossover", &Group::new(), figure);
    let cell = match step {
        Some(step) if entry.figure.value.is_none() => Cell::Text(step),
        _ => view.cell(&entry, Form::Bare),
    };
    let lead = format!("Crossover, the first {x} from which {a} stays above {b}: ");
    view.headline = vec![Cell::Text(lead), cell, Cell::text(".")];
    first
}

fn crossover_figure(step: Option<&str>, can_tell: bool, n: usize) -> Figure {
    let value = match step {
        Some(step) => (step.parse().ok().filter(|number: &f64| number.is_finite()))
            .ok_or_else(|| Undefined::CrossoverAtText(step.to_owned())),
        None if can_tell => Err(Undefined::NoCrossover),
        None => Err(Undefined::NoStepHasInterval),
    };
    let digits = value.as_ref().map(f64::to_string).unwrap_or_default();
    let mut figure = Figure { range: Range::ANY, ..exact("crossover", value, n) };
    figure.style.decimals =
        Some(digits.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(12)));
    figure
}
