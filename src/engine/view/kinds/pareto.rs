//! `pareto`: the groups that no other beats on both of two metrics.

use schemars::JsonSchema;
use serde::Deserialize;

use super::cross::check_log;
use crate::engine::diagnostic::{Code, Located, Result};
use crate::engine::figure::{Basis, Metric};
use crate::engine::methodology::Better;
use crate::engine::stats::Undefined;
use crate::engine::view::builder::{Line, ViewBuilder, exact_of};
use crate::engine::view::keys::{Names, Scale, Sort, Text, each_placed, is_log, require_groups};
use crate::engine::view::plot::{Plot, Point, Scatter};
use crate::engine::view::spec::{Inputs, ViewKind};
use crate::engine::view::wording::{by_words, heading};
use crate::engine::view::{Form, View, ViewNote};

/// Values that are equal on paper can differ by this much once they are floats.
const NOISE: f64 = 1e-12;

const FRONTIER: &str = "1 if no other group of the view is as good in both metrics and better in one, \
                        and otherwise 0";

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct ParetoKeys {
    /// The metric that runs across.
    x: Text,
    /// The metric that runs up.
    y: Text,
    /// The columns to group by.
    by: Names,
    scale: Scale,
    sort: Option<Sort>,
}

impl ViewKind for ParetoKeys {
    fn inputs(&self) -> Inputs<'_> {
        Inputs {
            metrics: vec![self.x.clone(), self.y.clone()],
            by: each_placed(&self.by),
            reserved: &["frontier"],
            ..Inputs::default()
        }
    }

    fn validate(&self) -> Result<()> {
        require_groups(&self.by)
    }

    fn compute(&self, mut view: ViewBuilder<'_>) -> Result<View> {
        let names = [&self.x, &self.y];
        let (x, y) = (view.metric(names[0])?, view.metric(names[1])?);
        let ways = [better(names[0], &x)?, better(names[1], &y)?];
        let rows = [view.rows(&x)?, view.rows(&y)?];
        let groups = view.shared_groups(&rows, &self.by)?;
        let xs = view.add_each(names[0], &x, &groups[0])?;
        let ys = view.add_each(names[1], &y, &groups[1])?;
        check_log(&self.scale, xs.iter().filter_map(|entry| entry.figure.value))?;
        let mut lines = Line::zip(&[xs, ys]);
        let gains: Vec<Option<[f64; 2]>> = lines.iter().map(|line| gains(line, ways)).collect();
        for (line, own) in lines.iter_mut().zip(&gains) {
            let stands = own
                .map(|own| f64::from(!gains.iter().flatten().any(|other| dominates(*other, own))));
            let stands = stands.ok_or(Undefined::Needs("a point", "both of its values"));
            let mut figure = exact_of("frontier", stands, &line.entries[0].figure, FRONTIER);
            let both = line.entries.iter().map(|it| (it.column.clone(), &it.figure.basis));
            figure.basis = Basis::of_inputs(FRONTIER, both);
            line.entries.push(view.add("frontier", &line.keys, figure));
        }
        view.sort(&self.sort, &mut lines, names[1])?;
        tabulate(&mut view, &lines, [&heading(&x), &heading(&y)]);
        let [x_label, y_label] = [(&x, ways[0]), (&y, ways[1])].map(|(metric, way)| {
            let way = if way == Better::Higher { "higher" } else { "lower" };
            format!("{} ({way} is better)", heading(metric))
        });
        view.notes.push(ViewNote::Frontier { x: x_label.clone(), y: y_label.clone() });
        let point = |line: &Line| Point {
            label: line.label(),
            x: line.entries[0].figure.clone(),
            y: line.entries[1].figure.clone(),
            on_frontier: line.entries[2].figure.value == Some(1.0),
        };
        let plot = Scatter {
            x_label,
            y_label,
            is_log: is_log(&self.scale),
            right_is_better: ways[0] == Better::Higher,
            points: lines.iter().map(point).collect(),
        };
        let title = format!("{} against {}{}", heading(&y), x.label, by_words(&self.by));
        view.finish(title, Plot::Scatter(plot))
    }
}

fn better(written: &Located<String>, metric: &Metric) -> Result<Better> {
    metric.better.ok_or_else(|| {
        let message = format!("`{}` does not say which way is better", metric.name);
        written.problem(Code::BadConfig, message).help(
            "name a metric that has `better = \"higher\"` or `\"lower\"`; a new one in recount.toml can take a sealed one as its `value`",
        )
    })
}

/// A point's values, signed so that more is better.
fn gains(line: &Line, ways: [Better; 2]) -> Option<[f64; 2]> {
    let gain = |at: usize| {
        let sign = if ways[at] == Better::Higher { 1.0 } else { -1.0 };
        Some(sign * line.entries[at].figure.value?)
    };
    Some([gain(0)?, gain(1)?])
}

fn dominates(a: [f64; 2], b: [f64; 2]) -> bool {
    let beats = |a: f64, b: f64| a - b > NOISE * a.abs().max(b.abs());
    !beats(b[0], a[0]) && !beats(b[1], a[1]) && (beats(a[0], b[0]) || beats(a[1], b[1]))
}

fn tabulate(view: &mut ViewBuilder<'_>, lines: &[Line], titles: [&str; 2]) {
    let shares_n =
        lines.iter().all(|line| line.entries[0].figure.n_text() == line.entries[1].figure.n_text());
    let form = if shares_n { Form::Interval } else { Form::Full };
    let header = titles.into_iter().chain(shares_n.then_some("n")).chain(["Frontier"]);
    view.tabulate(lines, header, |view, line| {
        let mut cells = vec![view.cell(&line.entries[0], form), view.cell(&line.entries[1], form)];
        cells.extend(shares_n.then(|| view.n_cell(&line.entries[0])));
        cells.push(view.cell(&line.entries[2], Form::Bare));
        cells
    });
}
