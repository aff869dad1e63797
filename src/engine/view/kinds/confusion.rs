//! `confusion`: predicted against true classes.

use std::collections::HashMap;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;

use super::cross::{keys_of, labels};
use crate::engine::diagnostic::Result;
use crate::engine::expr::Formula;
use crate::engine::figure::{Group, Metric};
use crate::engine::methodology::Missing;

use crate::engine::table::Rows;
use crate::engine::view::builder::{Line, ViewBuilder, exact_of, group};
use crate::engine::view::keys::{RowFormula, Sort};
use crate::engine::view::plot::{Grid, Plot, Tile};
use crate::engine::view::spec::{Inputs, ViewKind};

use crate::engine::view::{Form, View, ViewNote};

const SCORES: [(&str, &str); 3] = [("precision", "Precision"), ("recall", "Recall"), ("f1", "F1")];

/// The rows of each true and predicted class.
struct Matrix<'a> {
    cells: HashMap<[String; 2], Rows<'a>>,
    all: Rows<'a>,
    sides: [&'a Formula; 2],
    /// The class that a missing one counts as, if it counts.
    zero: Option<&'static str>,
}

impl<'a> Matrix<'a> {
    fn rows(&self, classes: [&String; 2]) -> Rows<'a> {
        let mut choice = self.all.choice.clone();
        for (side, class) in self.sides.into_iter().zip(classes) {
            let missing = (self.zero == Some(class)).then(String::new);
            choice = choice.with_value(side, [class.clone()].into_iter().chain(missing).collect());
        }
        let rows = self.cells.get(&classes.map(String::clone)).cloned();
        Rows { choice, ..rows.unwrap_or_else(|| self.all.table.none()) }
    }
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct ConfusionKeys {
    /// Each row's true class.
    truth: RowFormula,
    /// Each row's predicted class.
    prediction: RowFormula,
    sort: Option<Sort>,
}

impl ViewKind for ConfusionKeys {
    fn inputs(&self) -> Inputs<'_> {
        let classes = vec![&self.truth, &self.prediction];
        Inputs { formulas: classes.clone(), classes, ..Inputs::default() }
    }

    fn compute(&self, mut view: ViewBuilder<'_>) -> Result<View> {
        let sides = [&self.truth.0, &self.prediction.0];
        let (truth, prediction) = (self.truth.label(), self.prediction.label());
        let count = view.aggregate("count", "count")?;
        let all = view.rows(&count)?;
        let matrix = matrix(&view, &all, sides, count.term.missing)?;
        let true_classes: IndexSet<&String> = matrix.cells.keys().map(|[truth, _]| truth).collect();
        let classes: IndexSet<&String> = matrix.cells.keys().flatten().collect();
        view.check_size(true_classes.len().saturating_mul(classes.len()))?;
        let mut classes: Vec<Group> =
            classes.into_iter().map(|class| group([("class", class)])).collect();
        view.spec.arrange(&mut classes, |keys| keys);
        // Under the default rule this is what refuses a missing class, even if no row has both.
        let overall =
            view.aggregate("", &format!("kappa({}, {})", sides[0].text(), sides[1].text()))?;
        let overall = view.edition.shown(overall.without_interval().figure(&all)?);
        let mut lines = Vec::new();
        for keys in classes {
            lines.push(scores(&mut view, keys, &all, sides)?);
        }
        view.sort(&self.sort, &mut lines, "support")?;
        lines.sort_by_key(|line| !true_classes.contains(&line.keys[0]));
        let mut grid = tabulate_matrix(&mut view, &count, &matrix, &lines, true_classes.len())?;
        (grid.y_label, grid.x_label) = ("True".to_owned(), "Predicted".to_owned());
        view.tables[0].caption = Some(format!(
            "Rows are true classes ({truth}) and columns predicted ones ({prediction})"
        ));
        let header = SCORES.map(|(_, title)| title).into_iter().chain(["Support"]);
        let table = view.tabulate(&lines, header, |view, line| {
            let forms = [Form::Counted, Form::Counted, Form::Interval, Form::Bare];
            line.entries.iter().zip(forms).map(|(entry, form)| view.cell(entry, form)).collect()
        });
        table.caption = Some("By class".to_owned());
        view.notes.push(match overall.missing + overall.excluded.len() {
            0 => ViewNote::WholeMatrix(overall.n),
            _ => ViewNote::PartialMatrix {
                n: overall.n_text(),
                of: all.used.len() + all.dropped.len(),
            },
        });
        view.finish(format!("Confusion of {prediction} with {truth}"), Plot::Grid(grid))
    }
}

/// Missing classes follow the same rule as in `precision` and `recall`.
fn matrix<'a>(
    view: &ViewBuilder<'_>,
    all: &Rows<'a>,
    [truth, prediction]: [&'a Formula; 2],
    missing: Missing,
) -> Result<Matrix<'a>> {
    let mut cells = Vec::new();
    for (true_key, rows) in all.split_by(truth)? {
        let split =
            rows.split_by(prediction)?.into_iter().filter(|(_, rows)| !rows.used.is_empty());
        cells.extend(split.map(|(predicted, rows)| ([true_key.clone(), predicted], rows)));
        view.check_size(cells.len())?;
    }
    let are_booleans =
        cells.iter().flat_map(|(keys, _)| keys).any(|key| key == "true" || key == "false");
    let zero = if are_booleans { "false" } else { "0" };
    let mut merged: HashMap<[String; 2], Rows<'a>> = HashMap::new();
    for (keys, rows) in cells {
        if missing == Missing::Zero || keys.iter().all(|key| !key.is_empty()) {
            let keys = keys.map(|key| if key.is_empty() { zero.to_owned() } else { key });
            let both = merged.remove(&keys).map(|earlier| earlier.union(&rows));
            merged.insert(keys, both.unwrap_or(rows));
        }
    }
    let zero = (missing == Missing::Zero).then_some(zero);
    Ok(Matrix { cells: merged, all: all.clone(), sides: [truth, prediction], zero })
}

fn scores(
    view: &mut ViewBuilder<'_>,
    keys: Group,
    all: &Rows<'_>,
    [truth, prediction]: [&Formula; 2],
) -> Result<Line> {
    let class = keys[0].replace('\'', "''");
    let mut entries = Vec::new();
    for (name, title) in SCORES {
        let expression = format!("{name}({}, {}, '{class}')", truth.text(), prediction.text());
        let figure = view.aggregate(title, &expression)?.figure(all)?;

        entries.push(view.add(name, &keys, figure));
    }
    let recall = &entries[1].figure;
    let working = "the number of rows that truly are of the class, which is the n of its recall";
    let support = exact_of("support", Ok(recall.n as f64), recall, working);
    entries.push(view.add("support", &keys, support));
    Ok(Line { keys, entries })
}

/// The first `true_classes` of the classes are the rows.
fn tabulate_matrix(
    view: &mut ViewBuilder<'_>,
    count: &Metric,
    matrix: &Matrix<'_>,
    classes: &[Line],
    true_classes: usize,
) -> Result<Grid> {
    let keys = keys_of(classes);
    let (mut lines, mut tiles) = (Vec::new(), Vec::new());
    for (row, &truth) in keys.iter().take(true_classes).enumerate() {
        let mut entries = Vec::new();
        for (column, &predicted) in keys.iter().enumerate() {
            let figure = count.figure(&matrix.rows([truth, predicted]))?;
            let entry =
                view.add("count", &group([("truth", truth), ("prediction", predicted)]), figure);
            tiles.push(Tile { column, row, figure: entry.figure.clone() });
            entries.push(entry);
        }
        lines.push(Line { keys: group([("True ↓, predicted →", truth)]), entries });
    }
    let columns = labels(&keys);
    view.tabulate(&lines, columns.iter().map(String::as_str), |view, line| {
        line.entries.iter().map(|entry| view.cell(entry, Form::Bare)).collect()
    });
    Ok(Grid {
        title: "Rows".to_owned(),
        rows: columns[..true_classes].to_vec(),
        columns,
        tiles,
        is_confusion: true,
        ..Grid::default()
    })
}
