//! A series: one name for a changing set of runs.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Config;
use crate::engine::archive::{Record, Reruns, Store, check_run_name};
use crate::engine::diagnostic::{Code, Located, OneOrMany, Result};
use crate::engine::figure::{RunChoice, Target};
use crate::engine::methodology::Pattern;

/// A name for a changing set of runs, which stands wherever a run does.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SeriesRule {
    /// The file or folder of working results, for `publish --series` and `--draft`.
    pub source: Option<Located<String>>,
    /// The flags of `publish` that its files need, such as ["--attach", "config.json"].
    pub flags: Option<Located<Vec<String>>>,
    /// Globs of its runs' names; NAME-* if absent.
    pub runs: Option<RunChoice>,
    /// For each value of these columns, the rows of its newest run. If absent, the newest run alone.
    #[serde(default)]
    pub latest: OneOrMany,
    /// The version to score every run under, and to publish under.
    pub methodology: Option<Located<String>>,
}

impl SeriesRule {
    pub(super) fn validate(&self) -> Result<()> {
        let Some(runs) = &self.runs else { return Ok(()) };
        if runs.is_empty() || runs.iter().any(|glob| glob.contains('@')) {
            let help = "write a glob, such as `runs = \"week-*\"`; a version goes in `methodology`";
            return Err(runs.problem(Code::BadConfig, "`runs` must name runs").help(help));
        }
        Ok(())
    }

    /// The globs that its runs' names match.
    pub fn globs(&self, name: &str) -> Vec<String> {
        self.runs.as_ref().map_or_else(|| vec![format!("{name}-*")], |runs| runs.to_vec())
    }
}

/// Which runs belong to each series.
#[derive(Debug, Default)]
pub struct Memberships(IndexMap<String, Membership>);

#[derive(Debug)]
struct Membership {
    patterns: Vec<Pattern>,
    /// By default `main` leaves the runs `main-small-*` to a series `main-small`.
    ceded_prefixes: Vec<String>,
    /// Every run that was ever in it, oldest first.
    runs: Vec<String>,
}

impl Membership {
    fn takes(&self, run: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.is_match(run))
            && !self.ceded_prefixes.iter().any(|prefix| run.starts_with(prefix))
    }
}

impl Memberships {
    pub fn of(config: &Config, store: &Store) -> Result<Memberships> {
        let mut all = IndexMap::new();
        for (name, rule) in &config.series {
            let parse = |glob: &String| Pattern::parse(glob).map_err(|problem| rule.cite(problem));
            let longer = config.series.keys().filter(|it| it.starts_with(&format!("{name}-")));
            let ceded = longer.filter(|_| rule.runs.is_none()).map(|it| format!("{it}-"));
            let mut membership = Membership {
                patterns: rule.globs(name).iter().map(parse).collect::<Result<_>>()?,
                ceded_prefixes: ceded.collect(),
                runs: Vec::new(),
            };
            let is_own_draft = |run| store.get(run).ok()?.draft_of.as_ref().map(|it| it == name);
            let named =
                store.names().filter(|run| is_own_draft(run).unwrap_or(membership.takes(run)));
            let mut runs = Vec::from_iter(store.with_corrections(named));
            // A damaged run has no known date. It comes last, so that its damage fails the figure.
            runs.sort_by_cached_key(|run| match store.get(run) {
                Ok(run) => {
                    let depth = store.corrected_by(&run.record).len();
                    (run.draft_of.is_some(), Some((run.place.clone(), depth)))
                }
                Err(_) => (true, None),
            });
            membership.runs = runs.into_iter().map(str::to_owned).collect();
            all.insert(name.clone(), membership);
        }
        Ok(Memberships(all))
    }

    /// Every run of a series, superseded and withdrawn ones too, oldest first.
    pub fn runs(&self, series: &str) -> &[String] {
        self.0.get(series).map_or(&[], |membership| &membership.runs)
    }

    /// The next number in the series' first glob, as `main-3` after `main-2`.
    pub fn next_name(&self, series: &str, config: &Config, store: &Store) -> Option<String> {
        let glob = config.series.get(series)?.globs(series).into_iter().next()?;
        let (before, after) = glob.split_once('*')?;
        let number_in = |run: &str| {
            let digits = run.strip_prefix(before)?.strip_suffix(after)?;
            let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
            Some((digits.parse::<u32>().ok().filter(|_| is_number)?, digits.len()))
        };
        let (last, width) = store.names().filter_map(number_in).max().unwrap_or((0, 1));
        let name = format!("{before}{:0width$}{after}", u64::from(last) + 1);
        (check_run_name(&name).is_ok() && self.0.get(series)?.takes(&name)).then_some(name)
    }

    /// The series that a run is in, or would be in once it is published.
    pub fn of_run<'a>(&'a self, record: &Record, store: &Store) -> Vec<&'a str> {
        let mut names = store.corrected_by(record);
        names.insert(&record.name);
        let has_it = |membership: &Membership| names.iter().any(|name| membership.takes(name));
        self.0.iter().filter(|(_, it)| has_it(it)).map(|(name, _)| name.as_str()).collect()
    }

    /// The runs whose rows replace those of their series, and are never pooled with them.
    pub fn reruns(&self, config: &Config) -> Reruns {
        let mut reruns = Reruns::new();
        for (name, membership) in &self.0 {
            reruns.extend(membership.runs.iter().map(|run| (run.clone(), name.clone())));
        }
        let of_views = config.views.values().map(|view| &view.run);
        let of_figures = config.figures.values().filter_map(|figure| figure.run.as_ref());
        for choice in of_views.chain(of_figures) {
            let globs = choice.iter().flat_map(|text| Pattern::parse(&Target::parse(text).name));
            let globs = Vec::from_iter(globs);
            let is_named = |run: &&String| globs.iter().any(|glob| glob.is_match(run));
            let pooled: Vec<String> = reruns.keys().filter(is_named).cloned().collect();
            if pooled.len() > 1 {
                pooled.iter().for_each(|run| _ = reruns.remove(run));
            }
        }
        reruns
    }
}
