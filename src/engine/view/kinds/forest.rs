//! `forest`: each group against a baseline.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::engine::diagnostic::{Code, Located, Result, did_you_mean};
use crate::engine::expr::{Formula, Node};
use crate::engine::figure::{Figure, Group, Metric, Needs, Part, key_label};
use crate::engine::stats::{Contrast, FigureNote, Undefined, holm};
use crate::engine::table::{Criterion, Rows};
use crate::engine::view::builder::{Line, ViewBuilder, exact};
use crate::engine::view::keys::{Label, Names, Sort, Text, each_placed, placed, require_groups};
use crate::engine::view::plot::{self, Glyph, Plot, Row, Tone};
use crate::engine::view::spec::{Inputs, ViewKind};
use crate::engine::view::wording::{by_words, heading, one_line};
use crate::engine::view::{Cell, Form, View, ViewNote};

struct Baseline<'a> {
    name: String,
    rows: Rows<'a>,
    /// It has none if it is a value of the first `by` column.
    condition: Option<Arc<Formula>>,
    /// The `by` columns that it leaves open, in which it follows each group, as `vs.` does.
    inherited: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct ForestKeys {
    /// A metric, by name or as an expression.
    metric: Text,
    /// The columns to group by.
    by: Names,
    /// A value of the first `by` column, or a condition on rows.
    baseline: Located<Label>,
    adjust: Option<Adjustment>,
    sort: Option<Sort>,
}

/// A correction of p-values for the number of comparisons.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Adjustment {
    Holm,
}

impl ViewKind for ForestKeys {
    fn inputs(&self) -> Inputs<'_> {
        Inputs {
            metrics: vec![self.metric.clone()],
            by: each_placed(&self.by),
            reserved: &["difference", "baseline"],
            ..Inputs::default()
        }
    }

    fn validate(&self) -> Result<()> {
        require_groups(&self.by)
    }

    fn needs(&self, own: Needs) -> Vec<Needs> {
        vec![own.with_conditions(&baseline_condition(&self.baseline))]
    }

    fn compute(&self, mut view: ViewBuilder<'_>) -> Result<View> {
        let (metric, name) = (view.metric(&self.metric)?, &self.metric);
        let all = view.rows(&metric)?;
        let baseline = baseline(&self.baseline, &self.by, &all)?;
        let groups = view.groups(&all, &self.by)?;
        let mut differences = differences(&metric, &groups, &baseline)?;
        let is_adjusted = self.adjust.is_some();
        if is_adjusted {
            view.notes.push(adjust(&mut differences));
        }
        let is_within_groups = baseline.inherited == self.by[..];
        let mut lines = Vec::new();
        for ((keys, rows), difference) in groups.into_iter().zip(differences) {
            let own = match difference.subject.as_deref() {
                Some(subject) => subject.clone(),
                None => metric.figure(&rows)?,
            };
            let against = if is_within_groups { difference.baseline.clone() } else { None };
            let mut entries =
                vec![view.add(name, &keys, own), view.add("difference", &keys, difference)];
            entries.extend(against.map(|figure| view.add("baseline", &keys, *figure)));
            lines.push(Line { keys, entries });
        }
        view.sort(&self.sort, &mut lines, "difference")?;
        tabulate(
            &mut view,
            &lines,
            &heading(&metric),
            &baseline.name,
            is_within_groups,
            is_adjusted,
        );
        if !baseline.inherited.is_empty() {
            let (baseline, columns) = (baseline.name.clone(), baseline.inherited.clone());
            view.notes.push(ViewNote::BaselineFollows { baseline, columns });
        }
        let panel = panel(&lines, &baseline.name, is_adjusted);
        let title =
            format!("{}{}, against {}", heading(&metric), by_words(&self.by), baseline.name);
        view.finish(title, Plot::Rows(vec![panel]))
    }
}

/// The `baseline` as a condition, if it can be read as one.
fn baseline_condition(baseline: &Located<Label>) -> Option<Formula> {
    let formula = Formula::parse(placed(baseline, &baseline.key())).ok()?;
    let is_a_value = matches!(
        formula.root.node,
        Node::Literal(_) | Node::Field(_) | Node::Negate(_) | Node::Arithmetic(..)
    );
    (!is_a_value).then_some(formula)
}

fn baseline<'a>(written: &Located<Label>, by: &[String], all: &Rows<'a>) -> Result<Baseline<'a>> {
    let key = written.key();
    let (first, others) = by.split_at(by.len().min(1));
    let values = all.split(first)?;
    if let Some((_, rows)) = values.iter().find(|(keys, _)| keys.contains(&key)) {
        return Ok(Baseline {
            name: key_label(&key).to_owned(),
            rows: rows.clone(),
            condition: None,
            inherited: others.to_vec(),
        });
    }
    if let Some(condition) = baseline_condition(written) {
        let rows = all.matching(&condition)?;
        let is_open = |column: &&String| condition.names().all(|name| name != *column);
        if !rows.is_nothing() {
            return Ok(Baseline {
                name: one_line(condition.text()),
                rows,
                inherited: by.iter().filter(is_open).cloned().collect(),
                condition: Some(Arc::new(condition)),
            });
        }
    }
    let plural = format!("values of `{}`", first.concat());
    let help = did_you_mean(&key, &plural, values.iter().flat_map(|(keys, _)| keys));
    Err(written
        .problem(Code::BadAddress, format!("no row belongs to the baseline `{key}`"))
        .help(help))
}

fn differences(
    metric: &Metric,
    groups: &[(Group, Rows<'_>)],
    baseline: &Baseline<'_>,
) -> Result<Vec<Figure>> {
    let arms: HashMap<Vec<String>, Rows<'_>> =
        baseline.rows.split(&baseline.inherited)?.into_iter().collect();
    let is_baseline = |row: &u32| {
        [&baseline.rows.used, &baseline.rows.dropped].iter().any(|it| it.binary_search(row).is_ok())
    };
    let difference = |(keys, rows): &(Group, Rows<'_>)| {
        let members = || rows.used.iter().chain(&rows.dropped);
        if members().all(is_baseline) {
            return Ok(exact("difference", Err(Undefined::IsBaseline), 0));
        }
        let mut subject = rows.clone();
        if let Some(condition) = &baseline.condition
            && members().any(is_baseline)
        {
            subject = subject.meeting(&Criterion::Fails(condition.clone()))?;
        }
        let shared: Vec<String> =
            baseline.inherited.iter().filter_map(|column| keys.get(column).cloned()).collect();
        let none = baseline.rows.empty_group(baseline.inherited.iter().zip(&shared));
        metric.compare(&subject, arms.get(&shared).unwrap_or(&none), Contrast::Difference)
    };
    groups.iter().map(difference).collect()
}

/// Replaces each p by Holm's, and says so.
fn adjust(differences: &mut [Figure]) -> ViewNote {
    let raw: Vec<f64> = differences.iter().filter_map(|figure| figure.p).collect();
    let comparisons = raw.len();
    let tested = differences.iter_mut().filter(|figure| figure.p.is_some());
    for (figure, adjusted) in tested.zip(holm(&raw)) {
        let alone = figure.part_text(Part::P);
        figure.estimate.notes.push(FigureNote::HolmAdjusted { comparisons, alone });
        figure.estimate.p = Some(adjusted);
    }
    ViewNote::HolmAdjusted(comparisons)
}

fn tabulate(
    view: &mut ViewBuilder<'_>,
    lines: &[Line],
    metric: &str,
    baseline: &str,
    is_within_groups: bool,
    is_adjusted: bool,
) {
    let has_p = lines.iter().any(|line| line.entries[1].figure.p.is_some());
    let (own, second) = if is_within_groups { ("Other rows", baseline) } else { (metric, "n") };
    let p = if is_adjusted { "p (Holm)" } else { "p" };
    let header = [own, second, "Difference"].into_iter().chain(has_p.then_some(p));
    view.tabulate(lines, header, |view, line| {
        let (own, difference) = (&line.entries[0], &line.entries[1]);
        let mut cells = match (is_within_groups, line.entries.get(2)) {
            (false, _) => vec![view.cell(own, Form::Interval), view.n_cell(own)],
            (true, Some(against)) => {
                vec![view.cell(own, Form::Full), view.cell(against, Form::Full)]
            }
            (true, None) => vec![Cell::blank(), view.cell(own, Form::Full)],
        };
        cells.push(match difference.figure.subject {
            Some(_) => view.cell(difference, Form::Interval),
            None => Cell::text("baseline"),
        });
        cells.extend(has_p.then(|| match difference.figure.p {
            Some(_) => view.part(difference, Part::P, Form::Bare),
            None => Cell::blank(),
        }));
        cells
    });
}

fn panel(lines: &[Line], baseline: &str, is_adjusted: bool) -> plot::Rows {
    let compared = || lines.iter().filter(|line| line.entries[1].figure.subject.is_some());
    let by_p = is_adjusted && compared().any(|line| line.entries[1].figure.p.is_some());
    let row = |line: &Line| {
        let figure = line.entries[1].figure.clone();
        let is_clear = figure.interval.is_some_and(|interval| {
            if by_p {
                figure.p.is_some_and(|p| p < 1.0 - interval.level)
            } else {
                interval.low > 0.0 || interval.high < 0.0
            }
        });
        Row { label: line.label(), figure, tone: if is_clear { Tone::Strong } else { Tone::Plain } }
    };
    let meaning = if by_p {
        "Differs from zero after Holm’s adjustment"
    } else {
        "The interval leaves out zero"
    };
    plot::Rows {
        title: format!("Difference from {baseline}"),
        glyph: Glyph::Difference,
        rows: compared().map(row).collect(),
        strong_means: Some(meaning.to_owned()),
    }
}
