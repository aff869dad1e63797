//! The verdict on a project, one of its runs, or a lone bag.

use std::path::Path;

use rayon::prelude::*;

use super::bag::Bag;
use super::duplicates::duplicates;
use super::foreign;
use super::index::Index;
use super::layout::{AGENT, BAG_INFO, DECLARATION, MANIFEST, PUBLISHED, RECORD};
use super::run::Run;
use super::store::Store;
use super::verification::{Demands, Verification};
use crate::engine::diagnostic::{Code, Problem, Result};
use crate::engine::files::Root;

impl Store {
    /// Hashes whatever has not been read, and gives every run's status and every problem.
    pub fn verify(&self) -> Verification {
        self.verify_each(&Demands::default())
    }

    /// Holds every run to the demands. A hash can be demanded only of a lone run.
    pub fn verify_all(&self, demands: &Demands) -> Result<Verification> {
        let count = self.names().count();
        if demands.hash.is_some() && count != 1 {
            return Err(Problem::cannot_run(format!(
                "`--expect` is about one run, and this project has {count}"
            ))
            .help("name the run: `recount verify RUN --expect HASH`"));
        }
        let mut verification = self.verify_each(demands);
        if count == 0 && demands.signers.is_some() {
            verification.problems.push(
                Problem::new(Code::BadSignature, "there is no run here, so nothing is signed")
                    .help("check that this is the right project, and that `published` is in it"),
            );
        }
        Ok(verification)
    }

    fn verify_each(&self, demands: &Demands) -> Verification {
        let names: Vec<_> = self.names().collect();
        let each: Vec<_> =
            names.par_iter().filter_map(|name| self.verify_run(name, demands).ok()).collect();
        let mut all = Verification::default();
        for one in each {
            all.runs.extend(one.runs);
            all.problems.extend(one.problems);
        }
        all.problems.extend(self.shared_problems());
        all
    }

    /// What is wrong with the index, or between runs.
    fn shared_problems(&self) -> Vec<Problem> {
        let current = self.runs().filter(|run| run.is_current());
        [self.problems.clone(), duplicates(current.map(|run| &run.record), &self.reruns)].concat()
    }

    /// Fails only if no such run is listed.
    pub fn verify_run(&self, name: &str, demands: &Demands) -> Result<Verification> {
        if let Some(bag) = self.damaged.get(name) {
            return Ok(Verification::of_bag(name, bag, None, demands));
        }
        let run = self.get(name)?;
        Ok(Verification::of_bag(name, &run.bag, run.superseded_by.clone(), demands))
    }

    /// One run, with what is wrong with the index or with the run's place in it.
    pub fn verify_one(&self, name: &str, demands: &Demands) -> Result<Verification> {
        let folder = Path::new(PUBLISHED).join(name);
        let concerns_it = |problem: &Problem| {
            let file = problem.file.as_deref().unwrap_or_default();
            file == Index::path() || Path::new(file).starts_with(&folder)
        };
        let around: Vec<_> = self.shared_problems().into_iter().filter(concerns_it).collect();
        let mut verification = match self.verify_run(name, demands) {
            Err(_) if around.iter().any(|problem| problem.code == Code::UnlistedRun) => {
                Verification::default()
            }
            other => other?,
        };
        verification.problems.extend(around);
        Ok(verification)
    }
}

/// Verifies a bag that stands by itself, whoever made it. Gives `None` if the folder is no bag.
pub fn verify_bag(root: &Root, name: &str, demands: &Demands) -> Result<Option<Verification>> {
    if is_sealed_by_recount(root) {
        return verify_lone_run(root, name, demands).map(Some);
    }
    if [DECLARATION, MANIFEST, "manifest-sha512.txt"].iter().any(|file| root.exists(file)) {
        return foreign::verify(root, name, demands).map(Some);
    }
    Ok(None)
}

/// Either mark suffices, so that damage to one file cannot lower the bar to a plain bag's.
fn is_sealed_by_recount(root: &Root) -> bool {
    let holds = |file: &str, words: &str| {
        let content = root.read(file).ok().flatten().unwrap_or_default();
        String::from_utf8_lossy(&content).contains(words)
    };
    holds(BAG_INFO, AGENT) || holds(RECORD, "\"illustrative\":")
}

fn verify_lone_run(root: &Root, name: &str, demands: &Demands) -> Result<Verification> {
    match Run::from_bag(Bag::open_unlisted(root, "")) {
        Ok(run) => Ok(Verification::of_bag(run.name(), &run.bag, None, demands)),
        Err(bag) => match bag.problems.iter().find(|problem| problem.code == Code::CannotRun) {
            Some(too_new) => Err(too_new.clone()),
            None => Ok(Verification::of_bag(name, &bag, None, demands)),
        },
    }
}
