//! All the runs of a project.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::bag::Bag;
use super::damage;
use super::duplicates::Reruns;
use super::index::Index;
use super::layout::{INDEX, PUBLISHED, RECORD};
use super::names::is_litter;
use super::record::Record;
use super::run::Run;
use super::succession::{Place, link};
use crate::engine::diagnostic::{Code, Problem, Result, did_you_mean};
use crate::engine::files::Root;

/// `published/`, with everything checked but the content of the payload.
pub struct Store {
    root: Root,
    pub(super) index: Index,
    runs: BTreeMap<String, Arc<Run>>,
    /// Listed runs whose record cannot be trusted.
    pub(super) damaged: BTreeMap<String, Bag>,
    /// Problems that belong to no one listed run.
    pub(super) problems: Vec<Problem>,
    pub reruns: Reruns,
}

impl Store {
    /// A project that has published nothing has an empty store. Damage is no `Err`: it is
    /// reported by [`Store::verify`], and by any attempt to read the run.
    pub fn open(root: &Root) -> Result<Store> {
        let index = Index::read(root);
        let open = |(name, hash): (&String, &String)| {
            let bag = Bag::open(root, &format!("{PUBLISHED}/{name}"), hash, &Index::path());
            (name.clone(), Run::from_bag(bag))
        };
        let (mut runs, mut damaged) = (BTreeMap::new(), BTreeMap::new());
        for (name, opened) in index.hashes.par_iter().map(open).collect::<Vec<_>>() {
            match opened.and_then(|run| named(run, &name)) {
                Ok(run) => _ = runs.insert(name, run),
                Err(bag) => _ = damaged.insert(name, *bag),
            }
        }
        let too_new = |problem: &&Problem| problem.code == Code::CannotRun;
        if let Some(problem) = damaged.values().flat_map(|bag| &bag.problems).find(too_new) {
            return Err(problem.clone());
        }
        let mut problems = index.problems.clone();
        problems.extend(strays(root, &index));
        problems.extend(link(&mut runs, &index));
        Ok(Store {
            root: root.clone(),
            index,
            runs: runs.into_iter().map(|(name, run)| (name, Arc::new(run))).collect(),
            damaged,
            problems,
            reruns: Reruns::new(),
        })
    }

    /// The runs whose records can be trusted, by name.
    pub fn runs(&self) -> impl Iterator<Item = &Arc<Run>> {
        self.runs.values()
    }

    /// The name of every listed run, damaged or not.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.index.hashes.keys().map(String::as_str)
    }

    /// Fails with the damage if the run's record has any, and with `bad-address` if there is no such run.
    pub fn get(&self, name: &str) -> Result<&Arc<Run>> {
        self.runs.get(name).ok_or_else(|| {
            let damage = self.damaged.get(name).and_then(|bag| bag.problems.first());
            damage.cloned().unwrap_or_else(|| {
                Problem::new(Code::BadAddress, format!("there is no run `{name}`"))
                    .help(did_you_mean(name, "runs", self.names()))
            })
        })
    }

    /// Marks a listed run as the working files of a series. The store must be newly opened.
    pub fn mark_as_draft(&mut self, name: &str, series: &str) {
        if let Some(run) = self.runs.get_mut(name).and_then(Arc::get_mut) {
            run.draft_of = Some(series.to_owned());
        }
    }

    /// These runs, with their corrections and the corrections of those.
    pub fn with_corrections<'a>(
        &'a self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> BTreeSet<&'a str> {
        self.reached(names, |run| run.corrections.iter().map(String::as_str).collect())
    }

    /// The runs that a run supersedes, directly or through others. It need not be published yet.
    pub fn corrected_by<'a>(&'a self, record: &'a Record) -> BTreeSet<&'a str> {
        let older = |record: &'a Record| record.links().map(|link| link.run.as_str());
        self.reached(older(record), |run| older(&run.record).collect())
    }

    /// The place that a run has, or would have once it is published.
    pub fn place_of(&self, record: &Record) -> Place {
        let corrected = record.links().filter_map(|link| self.runs.get(&link.run));
        corrected.map(|run| run.place.clone()).max().unwrap_or_else(|| Place::of(record))
    }

    fn reached<'a>(
        &'a self,
        start: impl IntoIterator<Item = &'a str>,
        next: impl Fn(&'a Run) -> Vec<&'a str>,
    ) -> BTreeSet<&'a str> {
        let (mut waiting, mut found) = (Vec::from_iter(start), BTreeSet::new());
        while let Some(name) = waiting.pop() {
            if found.insert(name)
                && let Some(run) = self.runs.get(name)
            {
                waiting.extend(next(run));
            }
        }
        found
    }

    /// The listed hash of a run.
    pub fn hash_of(&self, name: &str) -> Option<&str> {
        self.index.hashes.get(name).map(String::as_str)
    }

    /// Refuses to let a writer build on an index that cannot be read.
    pub fn ensure_sound_index(&self) -> Result<()> {
        match self.index.problems.first() {
            Some(problem) => Err(problem.clone()),
            None => Ok(()),
        }
    }

    /// A bag that is in place but not in the index, as a publish that was cut short leaves it.
    pub fn unlisted(&self, name: &str) -> Option<Run> {
        let bag = Bag::open_unlisted(&self.root, &format!("{PUBLISHED}/{name}"));
        Run::from_bag(bag).ok()
    }
}

/// Renaming a run would let it stand in for another, under its own signature.
fn named(run: Run, name: &str) -> Result<Run, Box<Bag>> {
    if run.name() == name {
        return Ok(run);
    }
    let cause = format!("belongs to the run `{}`, not `{name}`", run.name());
    let mut bag = run.bag;
    let problem = damage::malformed(&bag.path_of(RECORD), cause);
    bag.problems
        .push(problem.help("a run cannot be renamed: publish its rows again under the new name"));
    Err(Box::new(bag))
}

/// Reports what lies in `published/` without being listed. Hidden files and a README are allowed.
fn strays(root: &Root, index: &Index) -> Vec<Problem> {
    let Ok(Ok(entries)) = root.confine(PUBLISHED).map(|_| root.list(PUBLISHED)) else {
        return Vec::new();
    };
    let mut problems = Vec::new();
    for (entry, _) in entries {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        let path = format!("{PUBLISHED}/{name}");
        if name.starts_with('.') || is_litter(&name) || index.hashes.contains_key(&*name) {
            continue;
        }
        if root.is_folder(&entry) {
            let message = format!("`{path}` is not listed in `{}`", Index::path());
            problems.push(Problem::new(Code::UnlistedRun, message).in_file(path).help(
                "if a publish was cut short, repeat it; otherwise restore the list from git, or move the folder away",
            ));
        } else if name != INDEX && !name.starts_with("README") {
            problems.push(damage::unlisted(&path));
        }
    }
    problems
}
