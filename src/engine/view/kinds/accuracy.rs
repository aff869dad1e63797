//! `accuracy`: how well injected faults were found, by class and by confidence.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::census::{self, Eligible, eligible_metrics};
use crate::engine::diagnostic::{Located, Result, abbreviate, listed};
use crate::engine::expr::Formula;
use crate::engine::figure::{Group, Metric, Needs, Part};
use crate::engine::methodology::check_name;
use crate::engine::stats::Undefined;
use crate::engine::table::Rows;
use crate::engine::view::builder::{Line, ViewBuilder, exact, group, label};
use crate::engine::view::keys::{RowFormula, Sort, placed, require_distinct};
use crate::engine::view::notes::class_mix;
use crate::engine::view::plot::{self, Glyph, Plot, Row, Tone};
use crate::engine::view::spec::{Inputs, ViewKind};
use crate::engine::view::wording::sentence;
use crate::engine::view::{Cell, Entry, Form, View};

const OUTCOMES: [&str; 5] = ["TP", "FP", "FN", "NA", "clean"];

const LEVELS: [&str; 3] = ["high", "medium", "low"];

/// Each column's name, heading and aggregate, in which `{}` is the outcome.
const COUNTS: [(&str, &str, &str); 7] = [
    ("injected", "Injected", "count(*)"),
    ("scored", "Scored", "count_if({} <> 'NA')"),
    ("tp", "TP", "count_if({} = 'TP')"),
    ("fp", "FP", "count_if({} = 'FP')"),
    ("fn", "FN", "count_if({} = 'FN')"),
    ("na", "NA", "count_if({} = 'NA')"),
    ("clean", "Clean", "count_if({} = 'clean')"),
];
const RATES: [(&str, &str, &str); 3] = [
    ("precision", "Precision", "rate({} = 'TP') FILTER (WHERE {} IN ('TP', 'FP'))"),
    ("recall", "Recall", "rate({} = 'TP')"),
    ("fpr", "False-positive rate", "rate({} = 'FP') FILTER (WHERE {} <> 'NA')"),
];

type Groups<'a> = Vec<(Group, Rows<'a>)>;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct AccuracyKeys {
    /// The class of the injected fault or probe.
    class: RowFormula,
    /// `TP`, `FP`, `FN`, `NA` or `clean` for each row.
    outcome: RowFormula,
    /// The level of confidence reported for each row.
    confidence: Option<RowFormula>,
    eligible: Option<Located<Eligible>>,
    /// Named conditions under which a case counts as right though it is no TP.
    hits: Option<Located<IndexMap<String, Formula>>>,
    sort: Option<Sort>,
}

impl AccuracyKeys {
    fn hits(&self) -> impl Iterator<Item = (&String, &Formula)> {
        self.hits.iter().flat_map(|hits| &hits.value)
    }
}

impl ViewKind for AccuracyKeys {
    fn inputs(&self) -> Inputs<'_> {
        Inputs {
            formulas: [&self.class, &self.outcome].into_iter().chain(&self.confidence).collect(),
            classes: [&self.class].into_iter().chain(&self.confidence).collect(),
            ..Inputs::default()
        }
    }

    fn validate(&self) -> Result<()> {
        let Some(hits) = &self.hits else { return Ok(()) };
        let mut reserved = vec!["eligible", "accuracy", "excluded"];
        reserved.extend(COUNTS.into_iter().chain(RATES).map(|(name, ..)| name));
        for (name, hit) in hits.iter() {
            check_name("hit", name, false).map_err(|problem| hits.cite(problem))?;
            require_distinct(&[placed(hits, name)], &reserved)?;
            hit.require_row_level()?;
        }
        Ok(())
    }

    fn needs(&self, mut own: Needs) -> Vec<Needs> {
        own.formulas.extend(self.hits().map(|(_, hit)| hit.clone()));
        let Some(eligible) = &self.eligible else { return vec![own] };
        let metrics = eligible_metrics(eligible).into_values().collect();
        vec![Needs { metrics, ..own.clone() }, own]
    }

    fn compute(&self, mut view: ViewBuilder<'_>) -> Result<View> {
        let (class, outcome) = (&self.class, &self.outcome);
        let count = view.aggregate("count", "count")?;
        let all = view.rows(&count)?;
        // Binding the hits here shows a fault where it was written, not in a built expression.
        self.hits().try_for_each(|(_, hit)| all.table.bind(hit).map(drop))?;
        let (mut targets, mut probes) = (Groups::new(), Groups::new());
        for class in view.groups_by(&all, "class", class)? {
            let classes = if is_target(&class, outcome)? { &mut targets } else { &mut probes };
            classes.push(class);
        }
        let term = outcome
            .bare_name()
            .map_or_else(|| format!("({})", outcome.text()), |_| outcome.text().to_owned());
        let ways = ways_to_be_right(self, &view, &term)?;
        let mut lines = class_lines(&mut view, &targets, &probes, &term)?;
        if let Some(eligible) = &self.eligible {
            census::add_eligible(&mut view, eligible, &mut lines, class)?;
        }
        view.sort(&self.sort, &mut lines, "recall")?;
        tabulate_classes(&mut view, &lines, self.eligible.is_some());

        let cases = all.rejoin(class, targets.iter().map(|(keys, rows)| (&keys[0], rows)));
        let overall = overall(&mut view, &ways, &cases, &targets, &probes)?;
        let mut panels = vec![
            panel("Recall", &lines, "recall", overall.first()),
            panel("False-positive rate", &lines, "fpr", None),
        ];
        if let Some(confidence) = &self.confidence {
            let levels = by_confidence(&mut view, confidence, &ways, &cases)?;
            panels.push(panel("Accuracy by confidence", &levels, "accuracy", None));
        }
        panels.retain(|panel| !panel.rows.is_empty());
        census::exclusions(&mut view, &all)?;
        census::provenance(&mut view, &all, outcome, self.hits())?;
        view.finish("Accuracy on injected faults".to_owned(), Plot::Rows(panels))
    }
}

/// Whether the class has a fault to find. Refuses outcomes that cannot be.
fn is_target((keys, rows): &(Group, Rows<'_>), outcome: &Formula) -> Result<bool> {
    let split = rows.split_by(outcome)?;
    let firsts: Vec<(&str, u32)> = (split.iter())
        .filter_map(|(key, rows)| Some((key.as_str(), *rows.used.first()?)))
        .collect();
    if let Some(&(key, row)) = firsts.iter().find(|(key, _)| !OUTCOMES.contains(key)) {
        let message = match key {
            "" => "the outcome is missing here".to_owned(),
            _ => format!("`{}` is not an outcome", abbreviate(key, 60)),
        };
        let help =
            format!("make `outcome` give one of {}, with `CASE` if need be", listed(OUTCOMES));
        return Err(rows.table.problem_at(row, message).help(help));
    }
    let is_target = firsts.iter().any(|(key, _)| ["TP", "FN"].contains(key));
    match firsts.iter().find(|(key, _)| is_target && *key == "clean") {
        None => Ok(is_target),
        Some(&(_, row)) => {
            let message = format!(
                "the outcome is `clean`, but `{}` is a target class, with TP or FN rows",
                label(keys)
            );
            Err(rows
                .table
                .problem_at(row, message)
                .help("a fault that went unnoticed is `FN`; give probes a class of their own"))
        }
    }
}

/// Gives the metric of `accuracy` and then of each hit, each with its column's name.
fn ways_to_be_right(
    keys: &AccuracyKeys,
    view: &ViewBuilder<'_>,
    outcome: &str,
) -> Result<Vec<(String, Metric)>> {
    let strict = ("accuracy", format!("rate({outcome} = 'TP')"));
    let loose = keys
        .hits()
        .map(|(name, hit)| (name.as_str(), format!("rate({outcome} = 'TP' OR ({}))", hit.text())));
    let way = |(name, expression): (&str, String)| {
        Ok((name.to_owned(), view.aggregate(name, &expression)?))
    };
    [strict].into_iter().chain(loose).map(way).collect()
}

fn class_lines(
    view: &mut ViewBuilder<'_>,
    targets: &Groups<'_>,
    probes: &Groups<'_>,
    outcome: &str,
) -> Result<Vec<Line>> {
    let classes = [&targets[..], &probes[..]].concat();
    let mut columns = Vec::new();
    for (name, title, aggregate) in COUNTS.into_iter().chain(RATES) {
        let metric = view.aggregate(title, &aggregate.replace("{}", outcome))?;
        columns.push(match name {
            "precision" | "recall" => {
                [view.add_each(name, &metric, targets)?, add_probes(view, name, probes)].concat()
            }
            _ => view.add_each(name, &metric, &classes)?,
        });
    }
    let mut lines = Line::zip(&columns);
    if view.spec.order.is_some() {
        view.spec.arrange(&mut lines, |line| &line.keys);
    }
    Ok(lines)
}

fn add_probes(view: &mut ViewBuilder<'_>, column: &str, probes: &Groups<'_>) -> Vec<Entry> {
    let add = |(keys, _): &(Group, Rows<'_>)| {
        view.add(column, keys, exact(column, Err(Undefined::Probe), 0))
    };
    probes.iter().map(add).collect()
}

fn is_of_probe(entry: &Entry) -> bool {
    entry.figure.undefined == Some(Undefined::Probe)
}

fn tabulate_classes(view: &mut ViewBuilder<'_>, lines: &[Line], has_eligible: bool) {
    let eligible = has_eligible.then_some(("eligible", "Eligible", ""));
    let counts: Vec<_> = eligible.into_iter().chain(COUNTS).collect();
    for (caption, columns) in [("Cases by class", &counts[..]), ("Rates by class", &RATES[..])] {
        let table =
            view.tabulate(lines, columns.iter().map(|(_, title, _)| *title), |view, line| {
                let cell = |&(name, ..): &(&str, &str, &str)| {
                    let form = match name {
                        "injected" => Form::Denominator,
                        "precision" | "recall" | "fpr" => Form::Counted,
                        _ => Form::Bare,
                    };
                    let entry = line.get(name).filter(|entry| !is_of_probe(entry));
                    entry.map_or_else(Cell::blank, |entry| view.cell(entry, form))
                };
                columns.iter().map(cell).collect()
            });
        table.caption = Some(caption.to_owned());
    }
}

/// The headline, and a table of the ways to be right if there are several.
fn overall(
    view: &mut ViewBuilder<'_>,
    ways: &[(String, Metric)],
    cases: &Rows<'_>,
    targets: &Groups<'_>,
    probes: &Groups<'_>,
) -> Result<Vec<Entry>> {
    let (mut by_class, mut totals) = (Vec::new(), Vec::new());
    for (name, metric) in ways {
        let entries = view.add_each(name, metric, targets)?;
        add_probes(view, name, probes);
        let mut pooled = metric.figure(cases)?;
        let mix = class_mix(view.edition, metric, &pooled, &entries);
        if totals.is_empty() {
            view.headline.extend(
                mix.iter().map(|mix| Cell::Text(format!(" {}", sentence(&mix.to_string())))),
            );
        }
        pooled.estimate.notes.extend(mix);
        totals.push(view.add(name, &Group::new(), pooled));
        by_class.push(entries);
    }
    let opening = [
        view.cell(&totals[0], Form::Fraction),
        Cell::text(" target cases are true positives: an accuracy of "),
        view.cell(&totals[0], Form::Interval),
        Cell::text("."),
    ];
    view.headline.splice(0..0, opening);
    if ways.len() > 1 {
        let mut lines = Line::zip(&by_class);
        lines.push(Line { keys: group([("class", "All targets")]), entries: totals.clone() });
        let header = ["TP"]
            .into_iter()
            .map(str::to_owned)
            .chain(ways[1..].iter().map(|(name, _)| format!("TP or {name}")));
        let header: Vec<String> = header.collect();
        let table = view.tabulate(&lines, header.iter().map(String::as_str), |view, line| {
            line.entries.iter().map(|entry| view.cell(entry, Form::Counted)).collect()
        });
        table.caption = Some("Looser ways to be right".to_owned());
    }
    Ok(totals)
}

fn by_confidence<'a>(
    view: &mut ViewBuilder<'a>,
    confidence: &Formula,
    ways: &[(String, Metric)],
    cases: &Rows<'a>,
) -> Result<Vec<Line>> {
    let mut levels = view.groups_by(cases, "confidence", confidence)?;
    if view.spec.order.is_none() {
        let rank = |key: &String| LEVELS.iter().position(|level| key.eq_ignore_ascii_case(level));
        levels.sort_by_key(|(keys, _)| rank(&keys[0]).unwrap_or(LEVELS.len()));
    }
    let columns = ways.iter().map(|(name, metric)| view.add_each(name, metric, &levels));
    let lines = Line::zip(&columns.collect::<Result<Vec<_>>>()?);

    let table = view.tabulate(&lines, ["Correct", "Total", "Accuracy", "Share"], |view, line| {
        let entry = &line.entries[0];
        vec![
            view.part(entry, Part::K, Form::Bare),
            view.n_cell(entry),
            view.cell(entry, Form::Interval),
            view.part(entry, Part::Share, Form::Bare),
        ]
    });
    table.caption = Some("Target cases by confidence".to_owned());
    Ok(lines)
}

fn panel(title: &str, lines: &[Line], column: &str, total: Option<&Entry>) -> plot::Rows {
    let row =
        |label: String, entry: &Entry, tone| Row { label, figure: entry.figure.clone(), tone };
    let shown =
        lines.iter().filter_map(|line| line.get(column)).filter(|entry| !is_of_probe(entry));
    let mut rows: Vec<Row> =
        shown.map(|entry| row(label(entry.keys()), entry, Tone::Plain)).collect();
    if let Some(total) = total
        && rows.len() > 1
    {
        rows.push(row("All targets".to_owned(), total, Tone::Muted));
    }
    plot::Rows { title: title.to_owned(), glyph: Glyph::Dot, rows, strong_means: None }
}
