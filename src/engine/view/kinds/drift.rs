//! `drift`: each period against the one before.

use foldhash::HashMap;
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;

use super::cross::positions;
use super::curve::plotted;
use crate::engine::diagnostic::{Located, Result};
use crate::engine::figure::{Figure, Group, Kind, Metric, Target, key_label};
use crate::engine::stats::{Contrast, Undefined};
use crate::engine::table::Rows;
use crate::engine::value::{natural_order, text_key};
use crate::engine::view::builder::{Line, ViewBuilder, exact, exact_of, require_places};
use crate::engine::view::keys::{Text, refuse};
use crate::engine::view::notes::standard_errors;
use crate::engine::view::plot::{Control, Lines, Plot};
use crate::engine::view::spec::{Inputs, ViewKind};
use crate::engine::view::wording::{by_words, heading};
use crate::engine::view::{Cell, Form, View, ViewNote};

const DEFAULT_SIGMAS: f64 = 2.0;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct DriftKeys {
    /// A metric, by name or as an expression.
    metric: Text,
    /// The column of periods.
    period: Text,
    /// The column that tells the lines apart; each is followed by itself.
    series: Option<Text>,
    /// The standard errors of change that raise an alert; 2 if absent.
    sigmas: Option<Located<f64>>,
}

impl ViewKind for DriftKeys {
    fn inputs(&self) -> Inputs<'_> {
        Inputs {
            metrics: vec![self.metric.clone()],
            by: self.series.iter().chain([&self.period]).cloned().collect(),
            reserved: &["change", "alert"],
            ..Inputs::default()
        }
    }

    fn validate(&self) -> Result<()> {
        if let Some(sigmas) = &self.sigmas
            && !(sigmas.is_finite() && sigmas.value > 0.0)
        {
            let help = "2 is the default, and 3 gives fewer alerts";
            return refuse(sigmas, "`sigmas` must be above zero", help);
        }
        Ok(())
    }

    fn follows_runs_in_time(&self) -> bool {
        ["_run", "_date"].contains(&self.period.as_str())
    }

    fn compute(&self, mut view: ViewBuilder<'_>) -> Result<View> {
        let (metric, by) = (view.metric(&self.metric)?, view.spec.group_columns());
        let all = view.rows(&metric)?;
        let mut groups = view.groups(&all, &by)?;
        require_places(&mut groups, &self.period)?;
        let (mut lines, mut panels) = (Vec::new(), Vec::new());
        for periods in groups.chunk_by_mut(|(a, _), (b, _)| self.line_of(a) == self.line_of(b)) {
            if *self.period == "_run" && view.spec.order.is_none() {
                put_runs_in_order(&view, periods);
            }
            let own = self.follow(&mut view, &metric, periods)?;
            panels.push(self.chart(&metric, &own)?);
            lines.extend(own);
        }
        // A line of one period shows no change, and the table has its value.
        if panels.iter().any(|panel| panel.steps.len() > 1) {
            panels.retain(|panel| panel.steps.len() > 1);
        }
        view.tabulate(&lines, [&heading(&metric), "n", "Change", "Alert"], |view, line| {
            let [value, change, alert] = [0, 1, 2].map(|at| &line.entries[at]);
            let against = match change.figure.baseline {
                Some(_) => [view.cell(change, Form::Interval), view.cell(alert, Form::Bare)],
                None => [Cell::blank(), Cell::blank()],
            };
            [[view.cell(value, Form::Interval), view.n_cell(value)], against].concat()
        });
        view.notes.push(ViewNote::Alert { sigmas: self.sigmas() });
        view.finish(heading(&metric) + &by_words(&by), Plot::Lines(panels))
    }
}

impl DriftKeys {
    fn sigmas(&self) -> f64 {
        self.sigmas.as_deref().copied().unwrap_or(DEFAULT_SIGMAS)
    }

    fn line_of<'k>(&self, keys: &'k Group) -> Option<&'k String> {
        keys.get(self.series.as_ref()?.as_str())
    }

    /// The value, the change and the alert of each period of one line.
    fn follow(
        &self,
        view: &mut ViewBuilder<'_>,
        metric: &Metric,
        periods: &[(Group, Rows<'_>)],
    ) -> Result<Vec<Line>> {
        let values = view.add_each(&self.metric, metric, periods)?;
        let (mut changes, mut alerts) = (Vec::new(), Vec::new());
        for (at, (keys, rows)) in periods.iter().enumerate() {
            let change = match at.checked_sub(1) {
                // A change of rules is no drift in what is measured.
                Some(before) if metric.is_across_versions(rows, &periods[before].1)? => {
                    exact("change", Err(Undefined::RulesChanged), 0)
                }
                Some(before) => metric.compare(rows, &periods[before].1, Contrast::Difference)?,
                None => exact("change", Err(Undefined::FirstPeriod), 0),
            };
            alerts.push(view.add("alert", keys, alert(&change, self.sigmas())));
            changes.push(view.add("change", keys, change));
        }
        Ok(Line::zip(&[values, changes, alerts]))
    }

    fn chart(&self, metric: &Metric, lines: &[Line]) -> Result<Lines> {
        let period = self.period.as_str();
        let steps: IndexSet<&String> = lines.iter().map(|line| &line.keys[period]).collect();
        let step_label = |line: &Line| {
            let keys = Group::from([(period.to_owned(), line.keys[period].clone())]);
            Line { keys, entries: line.entries.clone() }.label()
        };
        let values: Vec<_> = lines.iter().map(|line| line.entries[0].clone()).collect();
        let limits = format!("Within {} of the period before", standard_errors(self.sigmas()));
        Ok(Lines {
            title: match lines.first().and_then(|line| self.line_of(&line.keys)) {
                Some(key) => format!("{}: {}", heading(metric), key_label(key)),
                None => heading(metric),
            },
            x_label: period.to_owned(),
            steps: lines.iter().map(step_label).collect(),
            positions: positions(&steps, &None)?,
            series: vec![plotted(String::new(), &values, period, &steps)],
            control: Some(control(lines, self.sigmas(), limits)),
            ..Lines::default()
        })
    }
}

/// A series gives its runs in the order of time. Other runs go by name, and a correction by the name
/// of the run that it corrects.
fn put_runs_in_order(view: &ViewBuilder<'_>, periods: &mut [(Group, Rows<'_>)]) {
    let mut runs = Vec::from_iter(&view.dataset.runs);
    let mut named = view.spec.run.iter().map(|text| Target::parse(text).name);
    if !named.all(|name| runs.iter().all(|run| run.aliases.contains(&name))) {
        runs.sort_by(|a, b| natural_order(&a.place, &b.place));
    }
    let places: HashMap<&str, usize> =
        runs.iter().map(|run| text_key(&run.name)).zip(0..).collect();
    periods.sort_by_key(|(keys, _)| places.get(keys["_run"].as_str()));
}

fn alert(change: &Figure, sigmas: f64) -> Figure {
    let raised = match (change.value, change.se) {
        (Some(change), Some(se)) => Ok(f64::from(change.abs() > sigmas * se)),
        _ => Err(change.undefined.clone().unwrap_or(Undefined::NoStandardError)),
    };
    let working = format!(
        "1 if the subject, which is this period, differs from the baseline, which is the one before, \
         by more than {}, and otherwise 0",
        standard_errors(sigmas)
    );
    exact_of("alert", raised, change, &working)
}

fn control(lines: &[Line], sigmas: f64, limits_mean: String) -> Control {
    let mut control = Control { limits_mean, ..Control::default() };
    for (step, line) in lines.iter().enumerate() {
        let (change, alert) = (&line.entries[1].figure, &line.entries[2].figure);
        let before = change.baseline.as_ref().and_then(|before| before.value);
        if let Some((before, se)) = before.zip(change.se).filter(|_| alert.value.is_some()) {
            let is_rate = line.entries[0].figure.kind == Kind::Rate;
            let possible = |limit: f64| {
                if is_rate { limit.clamp(0.0, 1.0) } else { limit }
            };
            control.limits.push((
                step,
                possible(before - sigmas * se),
                possible(before + sigmas * se),
            ));
        }
        if alert.value == Some(1.0) {
            control.alerts.push((step, change.value_text()));
        }
    }
    control
}
