//! What is to be read, collected before any of it is.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::evidence::Datasets;
use super::load::load_run;
use super::{Evidence, Project, Query, Scoring, latest};
use crate::engine::diagnostic::Result;
use crate::engine::figure::{Address, Dataset, Needs};
use crate::engine::methodology::MetricRule;

/// For each run, the columns that the project groups or filters its rows by.
pub type Groupings = HashMap<String, BTreeSet<String>>;

/// Whatever is faulty is passed over here; asking the [`Evidence`] for it gives the problem.
pub struct Plan {
    project: Arc<Project>,
    /// What is asked of each run, or of each pool of runs.
    needs: IndexMap<Vec<Scoring>, Vec<Needs>>,
    /// The runs of both arms of each comparison.
    compared: IndexSet<Vec<Scoring>>,
    groupings: Groupings,
    views: IndexSet<String>,
    figures: IndexSet<String>,
    suggests_units: bool,
}

impl Plan {
    pub fn new(project: &Arc<Project>) -> Plan {
        Plan {
            project: project.clone(),
            needs: IndexMap::new(),
            compared: IndexSet::new(),
            groupings: Groupings::default(),
            views: IndexSet::new(),
            figures: IndexSet::new(),
            suggests_units: false,
        }
    }

    /// Also reads id-like fields, so that a figure's notes can suggest a unit.
    pub fn suggest_units(&mut self) {
        self.suggests_units = true;
    }

    /// The columns that all that is planned so far groups or filters by.
    pub fn groupings(&self) -> Groupings {
        let mut groupings = Groupings::default();
        for (scoring, all) in self.needs_by_run() {
            let columns = groupings.entry(scoring.run.clone()).or_default();
            columns.extend(all.iter().flat_map(|needs| needs.columns.iter().cloned()));
            let Ok(rules) = self.project.rules(&scoring) else {
                continue;
            };
            let metrics: IndexSet<&str> =
                all.iter().flat_map(|needs| &needs.metrics).map(|name| name.as_str()).collect();
            for name in metrics {
                if let Ok(Some(MetricRule { condition: Some(condition), .. })) = rules.metric(name)
                {
                    columns.extend(condition.names().map(str::to_owned));
                }
            }
        }
        groupings
    }

    /// Every run that is planned so far, under each version that scores it.
    pub fn scorings(&self) -> IndexSet<Scoring> {
        self.needs.keys().flatten().map(Scoring::whole).collect()
    }

    /// Also reads these columns, and tries each comparison again within their values.
    pub fn look_for_reversals(&mut self, groupings: Groupings) {
        self.groupings = groupings;
    }

    pub fn address(&mut self, address: &Address) {
        if self.project.config.figures.contains_key(&address.target.name) {
            self.named_figure(&address.target.name);
        } else if let Ok(query) = self.project.query(address) {
            self.query(&query);
        }
    }

    pub fn named_figure(&mut self, name: &str) {
        let project = self.project.clone();
        for name in project.config.figure_order([name]).unwrap_or_default() {
            if self.figures.insert(name.to_owned())
                && let Some(figure) = project.config.figures.get(name)
                && let Ok(query) = project.named_query(name, figure)
            {
                self.query(&query);
            }
        }
    }

    pub fn view(&mut self, name: &str) {
        let project = self.project.clone();
        if self.views.insert(name.to_owned())
            && let Ok(runs) = project.view_runs(name)
        {
            project.config.views[name]
                .needs()
                .into_iter()
                .for_each(|needs| self.runs(&runs, needs));
        }
    }

    /// Asks something of one run, or of several pooled.
    pub fn runs(&mut self, runs: &[Scoring], needs: Needs) {
        let known = self.needs.entry(runs.to_vec()).or_default();
        if !known.contains(&needs) {
            known.push(needs);
        }
    }

    pub fn query(&mut self, query: &Query) {
        match query {
            Query::Rows(rows) => {
                rows.arms().for_each(|arm| self.runs(&arm.runs, rows.needs(arm)));
                if let Some((baseline, _)) = &rows.baseline {
                    self.compared.insert([&rows.subject.runs[..], &baseline.runs].concat());
                }
            }
            Query::Cell { view, .. } => self.view(view),
            Query::Arithmetic { name } => self.named_figure(name),
        }
    }

    /// Reads the planned runs, hashing as it parses. A run that fails any hash gives no rows.
    pub fn load(self) -> Evidence {
        Evidence::new(self.project.clone(), self.datasets(), self.views, self.figures)
    }

    /// Loads the plans for two variants of one project, and reads what both need only once.
    pub fn load_with(mut self, other: Plan) -> [Evidence; 2] {
        for (runs, all) in other.needs {
            all.into_iter().for_each(|needs| self.runs(&runs, needs));
        }
        self.compared.extend(other.compared);
        for (run, columns) in other.groupings {
            self.groupings.entry(run).or_default().extend(columns);
        }
        let datasets = self.datasets();
        [
            Evidence::new(self.project, datasets.clone(), self.views, self.figures),
            Evidence::new(other.project, datasets, other.views, other.figures),
        ]
    }

    fn datasets(&self) -> Datasets {
        let groupings = self.shared_groupings();
        let load = |(scoring, needs): (Scoring, Vec<Needs>)| {
            let columns = groupings.get(&scoring.run).into_iter().flatten().map(|&it| it.clone());
            let dataset = self.read(&scoring, needs, columns.collect());
            (vec![scoring], dataset)
        };
        let mut datasets: HashMap<Vec<Scoring>, Result<Dataset>> =
            Vec::from_iter(self.needs_by_run()).into_par_iter().map(load).collect();
        for runs in self.needs.keys() {
            if datasets.contains_key(runs) {
                continue;
            }
            let dataset_of =
                |scoring: &Scoring| datasets[&vec![scoring.whole()]].as_ref().map_err(Clone::clone);
            let members = latest::members(&self.project, runs, dataset_of);
            let pooled = members.map(|members| Dataset::pool(&members));
            datasets.insert(runs.clone(), pooled);
        }
        Arc::new(datasets)
    }

    /// All that is asked of each run, by itself or in any pool.
    fn needs_by_run(&self) -> IndexMap<Scoring, Vec<Needs>> {
        let mut by_run: IndexMap<Scoring, Vec<Needs>> = IndexMap::new();
        for (runs, asked) in &self.needs {
            for scoring in runs {
                let all = by_run.entry(scoring.whole()).or_default();
                let Some(series) = &scoring.latest_of else {
                    all.extend(asked.iter().cloned());
                    continue;
                };
                let columns = &self.project.config.series[series].latest;
                for mut needs in asked.iter().cloned() {
                    needs.columns.extend(columns.iter().cloned());
                    all.push(needs);
                }
                all.push(latest::needs(columns));
            }
        }
        by_run
    }

    /// A column is of use only if the runs that a run is pooled or compared with have it too.
    fn shared_groupings(&self) -> HashMap<&String, BTreeSet<&String>> {
        let mut shared: HashMap<&String, BTreeSet<&String>> = HashMap::default();
        for together in self.needs.keys().chain(&self.compared) {
            let columns: BTreeSet<&String> =
                together.iter().filter_map(|it| self.groupings.get(&it.run)).flatten().collect();
            for scoring in together {
                shared.entry(&scoring.run).or_default().extend(&columns);
            }
        }
        shared
    }

    fn read(
        &self,
        scoring: &Scoring,
        mut needs: Vec<Needs>,
        groupings: Vec<String>,
    ) -> Result<Dataset> {
        needs.iter_mut().for_each(|needs| needs.columns.extend(groupings.iter().cloned()));
        let mut dataset = load_run(&self.project, scoring, &needs, self.suggests_units)?;
        dataset.groupings = groupings;
        Ok(dataset)
    }
}
