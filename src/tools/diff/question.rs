//! What the two arguments of a diff name.

use std::collections::{BTreeMap, BTreeSet};

use super::scoring::label;
use crate::engine::diagnostic::{Code, Problem, Result, did_you_mean};
use crate::engine::figure::Target;
use crate::engine::project::{Project, Scoring, Version};

/// The two sides that a diff compares, as its arguments name them.
pub struct Question<'a> {
    pub labels: [String; 2],
    /// A version is absent for a run without rules.
    pub versions: [Option<&'a Version>; 2],
    /// Each run as it is scored before and after.
    pub pairs: Vec<[Scoring; 2]>,
}

enum Argument<'a> {
    Run(Scoring),
    Version(&'a Version),
}

impl<'a> Question<'a> {
    pub fn parse(project: &'a Project, texts: [&str; 2]) -> Result<Question<'a>> {
        let mut arguments = [argument(project, texts[0])?, argument(project, texts[1])?];
        // Beside a plain version, a name that is both is the version too.
        if arguments.iter().any(|it| matches!(it, Argument::Version(_)))
            && let [Ok(old), Ok(new)] = texts.map(|text| project.methodologies.get(text))
        {
            arguments = [Argument::Version(old), Argument::Version(new)];
        }
        match arguments {
            [Argument::Run(before), Argument::Run(after)] => Ok(Question {
                labels: [label(&before), label(&after)],
                versions: [version_of(project, &before)?, version_of(project, &after)?],
                pairs: vec![[before, after]],
            }),
            [Argument::Version(old), Argument::Version(new)] => {
                // A damaged run stays in, so that its damage is reported if it is cited.
                let is_there = |name: &&str| {
                    !project.store.get(name).is_ok_and(|run| run.withdrawal().is_some())
                };
                let both = |run| [old, new].map(|it| project.under(run, Some(&it.name)));
                Ok(Question {
                    labels: [old.name.clone(), new.name.clone()],
                    versions: [Some(old), Some(new)],
                    pairs: project.store.names().filter(is_there).map(both).collect(),
                })
            }
            [Argument::Run(scoring), Argument::Version(version)]
            | [Argument::Version(version), Argument::Run(scoring)] => {
                let (run, version) = (&scoring.run, &version.name);
                let message = format!("`{run}` is a run, but `{version}` is a methodology");
                Err(Problem::new(Code::BadAddress, message)
                    .help(format!("write `{run}@{version}` for that run under those rules")))
            }
        }
    }

    /// Keeps the pairs of these runs, unless that would leave none.
    pub fn narrow_to(&mut self, runs: &BTreeSet<String>) {
        let is_cited = |pair: &[Scoring; 2]| runs.contains(&pair[0].run);
        if self.pairs.iter().any(is_cited) {
            self.pairs.retain(is_cited);
        }
    }

    /// Maps the names that addresses may use to the scoring that stands in for them on one side.
    /// They are both runs' plain names, and a re-scoring that the project may have adopted. An
    /// address that names the sealed version, as `RUN@VERSION`, is about the past and keeps its
    /// meaning.
    pub fn stand_ins(&self, side: usize) -> BTreeMap<String, Scoring> {
        let of_pair = |pair: &[Scoring; 2]| {
            let names = [pair[0].run.clone(), pair[1].run.clone(), pair[0].to_string()];
            names.map(|name| (name, pair[side].clone()))
        };
        self.pairs.iter().flat_map(of_pair).collect()
    }
}

fn argument<'a>(project: &'a Project, text: &str) -> Result<Argument<'a>> {
    if text.contains('@')
        || project.store.hash_of(text).is_some()
        || project.config.series.contains_key(text)
    {
        return project.scoring(&Target::parse(text)).map(Argument::Run);
    }
    let version = project.methodologies.get(text).map_err(|_| {
        let versions = project.methodologies.all().into_iter();
        let known = project.store.names().chain(versions.map(|it| &*it.name));
        Problem::new(Code::BadAddress, format!("there is no run or methodology `{text}`"))
            .help(did_you_mean(text, "runs and methodologies", known))
    });
    Ok(Argument::Version(version?))
}

fn version_of<'a>(project: &'a Project, scoring: &Scoring) -> Result<Option<&'a Version>> {
    let version = match &scoring.methodology {
        Some(name) if scoring.is_rescored => Some(project.methodologies.get(name)?),
        _ => project.methodologies.of_run(project.store.get(&scoring.run)?)?,
    };
    Ok(version.map(|version| &**version))
}

/// Scores each run under the other's rules, if there are two runs.
pub fn crossed(project: &Project, [before, after]: &[Scoring; 2]) -> Option<[Scoring; 2]> {
    let cross = |[rows, rules]: [&Scoring; 2]| project.under(&rows.run, rules.methodology.as_ref());
    (before.run != after.run).then(|| [[before, after], [after, before]].map(cross))
}
