//! The rows that a plan asked for, and the figures that come from them.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::{NamedFigure, Project, Query, QueryArm, RowQuery, Scoring};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::document::Written;
use crate::engine::expr::{Formula, Operands};
use crate::engine::figure::{Address, Basis, Dataset, Figure, Metric, Part, Pooling, Selection};
use crate::engine::methodology::parse_display;
use crate::engine::stats::{Estimate, FigureNote, NoInterval, Undefined};
use crate::engine::table::Taken;
use crate::engine::view::{self, Edition, View};

/// The rows of each run, and of each pool of runs.
pub(super) type Datasets = Arc<HashMap<Vec<Scoring>, Result<Dataset>>>;

pub struct Evidence {
    pub project: Arc<Project>,
    datasets: Datasets,
    views: IndexMap<String, Result<Arc<View>>>,
    named: HashMap<String, Result<Figure>>,
    /// The groups that each run gives to a series with `latest`. A run that gives none is absent.
    taken: HashMap<Scoring, Taken>,
}

fn unplanned() -> Problem {
    Problem::cannot_run("this figure was not planned for; this is a fault in recount")
}

impl Evidence {
    /// `figures` come after those that they are worked out from.
    pub(super) fn new(
        project: Arc<Project>,
        datasets: Datasets,
        views: IndexSet<String>,
        figures: IndexSet<String>,
    ) -> Evidence {
        let mut taken = HashMap::default();
        for (runs, dataset) in datasets.iter() {
            let facts = dataset.iter().flat_map(|dataset| &dataset.runs);
            let parts: HashMap<_, _> =
                facts.filter_map(|it| Some((&it.name, it.taken.as_ref()?))).collect();
            taken.extend(
                runs.iter().filter_map(|it| Some((it.clone(), (*parts.get(&it.run)?).clone()))),
            );
        }
        let (views_so_far, named) = Default::default();
        let mut evidence = Evidence { project, datasets, views: views_so_far, named, taken };
        let computed: Vec<_> = Vec::from_iter(views)
            .into_par_iter()
            .map(|name| (name.clone(), evidence.compute_view(&name, Edition::NEWEST)))
            .collect();
        evidence.views.extend(computed);
        for name in figures {
            let figure = evidence.compute_named(&name);
            evidence.named.insert(name, figure);
        }
        evidence
    }

    pub fn dataset(&self, runs: &[Scoring]) -> Result<&Dataset> {
        self.datasets.get(runs).ok_or_else(unplanned)?.as_ref().map_err(Problem::clone)
    }

    /// The groups that a run gives to its series, if `latest` picks them.
    pub fn taken(&self, scoring: &Scoring) -> Option<&Taken> {
        self.taken.get(scoring)
    }

    /// The runs whose rows a planned view shows.
    pub fn runs_behind_view(&self, name: &str) -> Result<Vec<Scoring>> {
        let mut runs = self.project.view_runs(name)?;
        runs.retain(|scoring| self.takes_part(scoring));
        Ok(runs)
    }

    /// The runs that a figure rests on. Of a pool, those are the ones that have any of its rows.
    pub fn runs_behind(&self, query: &Query, figure: &Figure) -> Result<Vec<Scoring>> {
        let mut runs = IndexSet::new();
        for mut pool in self.project.pools_of(query)? {
            let has_rows = |scoring: &Scoring| figure.pooling.runs.contains(&scoring.run);
            if pool.iter().any(has_rows) {
                pool.retain(has_rows);
            }
            runs.extend(pool.into_iter().filter(|it| self.takes_part(it)));
        }
        Ok(runs.into_iter().collect())
    }

    fn takes_part(&self, scoring: &Scoring) -> bool {
        scoring.latest_of.is_none() || self.taken.contains_key(scoring)
    }

    pub fn view(&self, name: &str) -> Result<&Arc<View>> {
        self.views.get(name).ok_or_else(unplanned)?.as_ref().map_err(Problem::clone)
    }

    /// The figure at a planned address. It has a `share` only if the address asks for that part.
    pub fn figure(&self, address: &Address) -> Result<Figure> {
        let query = self.project.query(address)?;
        let mut figure = match (&query, self.named.get(&address.target.name)) {
            (_, Some(named)) => named.clone()?,
            (Query::Rows(rows), None) => self.compute(rows)?,
            (Query::Cell { view, column, keys }, None) => self.view(view)?.cell(column, keys)?,
            (Query::Arithmetic { .. }, None) => return Err(unplanned()),
        };
        if let (Part::Share, Query::Rows(rows)) = (address.part, &query) {
            figure.share = self.share(&figure, rows)?;
        }
        Ok(figure)
    }

    /// An arm's dataset, and the metric as that dataset defines it.
    pub fn metric(&self, query: &RowQuery, arm: &QueryArm) -> Result<(&Dataset, Metric)> {
        let dataset = self.dataset(&arm.runs)?;
        Ok((dataset, dataset.metric(&query.metric, None)?))
    }

    /// The same, under the one version that scores the arm's rows where its runs have several.
    pub fn scored_metric(&self, query: &RowQuery, arm: &QueryArm) -> Result<(&Dataset, Metric)> {
        let dataset = self.dataset(&arm.runs)?.version_with(&query.metric, &arm.selection)?;
        Ok((dataset, dataset.metric(&query.metric, None)?))
    }

    pub fn compute(&self, query: &RowQuery) -> Result<Figure> {
        let rows_of = |arm: &QueryArm| {
            let (dataset, metric) = self.metric(query, arm)?;
            Ok::<_, Problem>((dataset.rows_for(&metric, &arm.selection)?, metric))
        };
        let grouped = |figure: &mut Figure, arm: &QueryArm| {
            figure.group = arm
                .selection
                .filters
                .iter()
                .map(|(column, values)| (column.clone(), values.join(", ")))
                .collect();
        };
        let (rows, metric) = rows_of(&query.subject)?;
        let mut figure = match &query.baseline {
            None => metric.figure(&rows)?,
            Some((baseline, contrast)) => {
                let (their_rows, theirs) = rows_of(baseline)?;
                let mut figure = metric.compare_with(&rows, &theirs, &their_rows, *contrast)?;
                if let Some(of_subject) = &mut figure.subject {
                    grouped(of_subject, &query.subject);
                }
                if let Some(of_baseline) = &mut figure.baseline {
                    grouped(of_baseline, baseline);
                }
                // Where one arm's runs have several versions, its rows say which it is under.
                let version = |arm: &QueryArm, figure: &Option<Box<Figure>>| {
                    let of_rows = figure.as_ref().and_then(|it| it.pooling.version.clone());
                    let newest = self.dataset(&arm.runs).ok().and_then(|it| it.runs.last());
                    of_rows.or_else(|| newest?.methodology.clone())
                };
                if version(&query.subject, &figure.subject) != version(baseline, &figure.baseline) {
                    figure.estimate.notes.push(FigureNote::DifferentMethodologies);
                }
                figure
            }
        };
        grouped(&mut figure, &query.subject);
        Ok(figure)
    }

    fn share(&self, figure: &Figure, query: &RowQuery) -> Result<Option<f64>> {
        let mut total = 0;
        let arms = query
            .arms()
            .filter(|arm| std::ptr::eq(*arm, &query.subject) || arm.runs != query.subject.runs);
        for arm in arms {
            let (dataset, metric) = self.metric(query, arm)?;
            total += metric
                .without_interval()
                .figure(&dataset.rows_for(&metric, &Selection::default())?)?
                .n;
        }
        Ok((total > 0).then(|| figure.n as f64 / total as f64))
    }

    /// A planned view, worked out afresh in an edition's words.
    pub fn compute_view(&self, name: &str, edition: Edition) -> Result<Arc<View>> {
        let dataset = self.dataset(&self.project.view_runs(name)?)?;
        let spec = &self.project.config.views[name];
        let placed = |problem: Problem| {
            if problem.file.is_some() { problem } else { spec.cite(problem) }
        };
        view::compute(name, spec, dataset, edition, Written::restate).map(Arc::new).map_err(placed)
    }

    fn compute_named(&self, name: &str) -> Result<Figure> {
        let named = self.project.config.figures.get(name).ok_or_else(unplanned)?;
        let mut figure = match (self.project.named_query(name, named)?, &named.arithmetic) {
            (Query::Rows(query), _) => {
                let figure = self.compute(&query)?;
                Figure { share: self.share(&figure, &query).unwrap_or_default(), ..figure }
            }
            (_, formula) => self.calculate(name, named, formula.as_ref().ok_or_else(unplanned)?)?,
        };
        figure.label = named.label.clone().unwrap_or(figure.label);
        if let Some(display) = &named.display {
            let style = parse_display(display)?;
            let bare = style.clone().with_bare_percent().filter(|_| figure.style.is_bare_percent);
            figure.style = bare.unwrap_or(style);
        }
        Ok(figure)
    }

    /// Arithmetic over named figures. Their rows may overlap, so its n is the smallest of theirs.
    fn calculate(&self, name: &str, named: &NamedFigure, formula: &Formula) -> Result<Figure> {
        let mut inputs: IndexMap<&str, &Figure> = IndexMap::new();
        let mut numbers = Vec::new();
        for (input, part) in named.operands() {
            let figure =
                self.named.get(input).ok_or_else(unplanned)?.as_ref().map_err(Problem::clone)?;
            inputs.insert(input, figure);
            numbers.push(
                figure
                    .part(part)
                    .map_err(|reason| Undefined::Operand { name: input.to_owned(), reason }),
            );
        }
        let value = numbers.into_iter().collect::<Result<Vec<_>, _>>().and_then(|numbers| {
            formula
                .root
                .number(&Operands { fields: &numbers, aggregates: &[] })
                .ok()
                .flatten()
                .ok_or(Undefined::NamedArithmetic)
        });
        let smallest = inputs.values().min_by_key(|figure| figure.n).ok_or_else(unplanned)?;
        let estimate = Estimate {
            notes: vec![FigureNote::NoInterval(NoInterval::NamedArithmetic)],
            ..Estimate::of(value, smallest.n, smallest.units)
        };
        let measured = self.project.config.measured_figures(name).into_iter();
        let measured = measured.filter_map(|name| {
            Some((name.to_owned(), &self.named.get(name)?.as_ref().ok()?.basis))
        });
        Ok(Figure {
            basis: Basis::of_inputs("arithmetic over other named figures", measured),
            metric: formula.text().to_owned(),
            label: name.replace('_', " "),
            missing: smallest.missing,
            undecided: smallest.undecided,
            pooling: Pooling::of_inputs(inputs.values().copied()),
            estimate,
            ..Figure::default()
        })
    }
}
