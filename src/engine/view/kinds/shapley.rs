//! `shapley`: what each player adds to a metric.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::lattice::{Coalition, Lattice};
use crate::engine::diagnostic::{Code, Located, Problem, Result};
use crate::engine::figure::Metric;

use crate::engine::table::Rows;
use crate::engine::value::text_key;
use crate::engine::view::builder::{Line, ViewBuilder, group};
use crate::engine::view::keys::{RowFormula, Sort, Text, refuse};
use crate::engine::view::plot::{self, Glyph, Plot, Row, Tone};
use crate::engine::view::spec::{Inputs, ViewKind};
use crate::engine::view::wording::heading;
use crate::engine::view::{Form, View, ViewNote};

struct Game<'a> {
    coalitions: Vec<Coalition>,
    /// The rows of each coalition but a supplied empty one, which comes last.
    arms: Vec<Rows<'a>>,
    supplied: Option<f64>,
    separator: String,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct ShapleyKeys {
    /// A metric, by name or as an expression.
    metric: Text,
    /// Each row's players, as a list or as text.
    coalition: Located<RowFormula>,
    /// What parts the players in text; `+` if absent.
    separator: Option<Text>,
    /// The value of the empty coalition, if it was not run.
    empty: Option<Located<f64>>,
    sort: Option<Sort>,
}

impl ViewKind for ShapleyKeys {
    fn inputs(&self) -> Inputs<'_> {
        let formulas = vec![&self.coalition.value];
        Inputs { metrics: vec![self.metric.clone()], formulas, ..Inputs::default() }
    }

    fn validate(&self) -> Result<()> {
        if let Some(separator) = &self.separator
            && separator.is_empty()
        {
            let help = "give the text between two players, such as \"+\"";
            return refuse(separator, "`separator` is empty", help);
        }
        if let Some(empty) = &self.empty
            && !empty.is_finite()
        {
            let help = "give the metric's value with no player";
            return refuse(empty, "`empty` must be a finite number", help);
        }
        Ok(())
    }

    fn compute(&self, mut view: ViewBuilder<'_>) -> Result<View> {
        let metric = view.metric(&self.metric)?;
        let game = Game::read(self, &mut view, &metric)?;
        let lattice = Lattice::new(&game.coalitions)
            .map_err(|gap| self.coalition.cite(game.problem(Some(&gap))))?;
        if lattice.players.is_empty() {
            return Err(self.coalition.cite(game.problem(None)));
        }
        let measured: Vec<usize> =
            lattice.used().into_iter().filter(|&at| at < game.arms.len()).collect();
        let contributions = |of_arms: &[f64]| {
            let mut values = vec![game.supplied.unwrap_or(0.0); game.coalitions.len()];
            measured.iter().zip(of_arms).for_each(|(&at, value)| values[at] = *value);
            lattice.contributions(&values)
        };
        let arms: Vec<&Rows<'_>> = measured.iter().map(|&at| &game.arms[at]).collect();
        let mut figures = metric.derive(&arms, &contributions)?;
        for (player, figure) in lattice.players.keys().zip(&mut figures) {
            figure.basis.working = Some(game.working(player, &metric));
            for (measure, &at) in figure.basis.measures.iter_mut().zip(&measured) {
                measure.name = Some(game.name(&game.coalitions[at]));
            }
        }
        let entries: Vec<_> = (lattice.players.keys().zip(figures))
            .map(|(player, figure)| view.add("shapley", &group([("player", player)]), figure))
            .collect();
        let mut lines = Line::zip(&[entries]);
        view.spec.arrange(&mut lines, |line| &line.keys);
        view.sort(&self.sort, &mut lines, "shapley")?;
        view.tabulate(&lines, ["Shapley value", "n"], |view, line| {
            vec![view.cell(&line.entries[0], Form::Interval), view.n_cell(&line.entries[0])]
        });
        view.notes.extend(game.notes(&lattice, &metric)?);
        let row = |line: &Line| Row {
            label: line.label(),
            figure: line.entries[0].figure.clone(),
            tone: Tone::Plain,
        };
        let panel = plot::Rows {
            title: format!("Mean change in {} on joining", metric.label),
            glyph: Glyph::Bar,
            rows: lines.iter().map(row).collect(),
            strong_means: None,
        };
        let title = format!("{}: what each player contributes", heading(&metric));
        view.finish(title, Plot::Rows(vec![panel]))
    }
}

impl<'a> Game<'a> {
    fn read(keys: &ShapleyKeys, view: &mut ViewBuilder<'a>, metric: &Metric) -> Result<Game<'a>> {
        let separator = keys.separator.as_ref().map_or("+", |separator| separator);
        let all = view.rows(metric)?;
        let spellings = all.split_by(&keys.coalition)?;
        view.check_size(spellings.len())?;
        let mut alike: BTreeMap<Coalition, Vec<_>> = BTreeMap::new();
        for (spelling, rows) in &spellings {
            alike.entry(players(spelling, separator)).or_default().push((spelling, rows));
        }
        let rejoin = |(coalition, groups)| (coalition, all.rejoin(&keys.coalition, groups));
        let mut arms: BTreeMap<Coalition, Rows<'a>> = alike.into_iter().map(rejoin).collect();
        arms.retain(|_, rows| !rows.used.is_empty());
        let is_empty_measured = arms.contains_key(&Coalition::new());
        let supplied = if is_empty_measured { None } else { keys.empty.as_deref().copied() };
        let (mut coalitions, arms): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
        coalitions.extend(supplied.map(|_| Coalition::new()));
        Ok(Game { coalitions, arms, supplied, separator: separator.to_owned() })
    }

    fn name(&self, coalition: &Coalition) -> String {
        if coalition.is_empty() {
            "no player".to_owned()
        } else {
            Vec::from_iter(coalition.iter().cloned()).join(&self.separator)
        }
    }

    /// How a player's value follows from those of the coalitions.
    fn working(&self, player: &str, metric: &Metric) -> String {
        let given = self.supplied.map(|value| format!("; with no player it is given as {value}"));
        format!(
            "the change in `{}` when `{player}` joins, averaged over every order of joining in \
             which each coalition was measured{}",
            metric.name,
            given.unwrap_or_default()
        )
    }

    fn problem(&self, gap: Option<&Coalition>) -> Problem {
        const NO_ORDER: &str = "no order of joining is complete";
        let (message, help) = match gap {
            None => (
                "there is only one coalition".to_owned(),
                "a player's value needs rows with and without it",
            ),
            Some(gap) if gap.is_empty() => (
                format!("{NO_ORDER}: no row has the empty coalition"),
                "run it, or give its value with `empty = 0`",
            ),
            Some(gap) => (
                format!("{NO_ORDER}: no row has the coalition `{}`", self.name(gap)),
                "some chain of observed coalitions must lead from the smallest to the largest, a player at a time",
            ),
        };
        Problem::new(Code::BadRows, message).help(help)
    }

    fn notes(&self, lattice: &Lattice, metric: &Metric) -> Result<Vec<ViewNote>> {
        let end = |at: usize| -> Result<String> {
            let value = match self.arms.get(at) {
                Some(rows) => metric.without_interval().figure(rows)?.value_text(),
                None => format!(
                    "{} (given, not measured)",
                    metric.style.print(self.supplied.unwrap_or(0.0))
                ),
            };
            Ok(format!("{value} with {}", self.name(&self.coalitions[at])))
        };
        let used = lattice.used();
        let mut notes = vec![
            ViewNote::ShapleyEnds { from: end(lattice.smallest)?, to: end(lattice.largest)? },
            ViewNote::ShapleyOrders { orders: lattice.orders, coalitions: used.len() },
        ];
        let unused = (self.coalitions.iter().enumerate()).filter(|(at, _)| !used.contains(at));
        let unused: Vec<String> = unused.map(|(_, coalition)| self.name(coalition)).collect();
        if !unused.is_empty() {
            notes.push(ViewNote::UnusedCoalitions(unused));
        }
        Ok(notes)
    }
}

/// The players of a list, which arrives as JSON, or of text.
fn players(spelling: &str, separator: &str) -> Coalition {
    let pieces: Vec<String> = match serde_json::from_str::<Vec<serde_json::Value>>(spelling) {
        Ok(list) => list.into_iter().map(player).collect(),
        Err(_) => spelling.split(separator).map(str::to_owned).collect(),
    };
    let keys = pieces.iter().map(|piece| text_key(piece.trim()));
    keys.filter(|key| !key.is_empty()).map(str::to_owned).collect()
}

fn player(element: serde_json::Value) -> String {
    match element {
        serde_json::Value::String(text) => text,
        serde_json::Value::Null => String::new(),
        other => other.to_string(),
    }
}
