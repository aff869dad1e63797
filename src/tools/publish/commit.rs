//! The last step: a draft becomes a listed run, or turns out to be one already.

use std::path::Path;

use serde::Serialize;

use super::draft::Draft;
use super::git_rules::prepare_folder;
use super::signing::SigningKey;
use crate::engine::archive::layout::{PUBLISHED, TAG_MANIFEST};
use crate::engine::archive::{Index, Run, folded};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::methodology::Methodology;
use crate::engine::project::{Project, Version};
use crate::host::disk::Disk;
use crate::host::durable::replace_file;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Sealed,
    /// This very run was published before.
    Unchanged,
    DryRun,
    GateFailed,
}

/// The caller holds the lock.
pub struct Commit<'a> {
    pub root: &'a Path,
    pub project: &'a Project,
    pub draft: &'a Draft,
    pub version: Option<&'a Version>,
    pub key: Option<SigningKey>,
}

/// A run of this very name may yet prove to be the same run, which only its rows can show.
pub fn check_name_is_free(name: &str, project: &Project) -> Result<()> {
    if project.config.has_name(name) {
        return Err(Problem::cannot_run(format!(
            "`{name}` is the name of a series, a view or a named figure"
        ))
        .help(
            "runs, series, views and named figures share one namespace; choose another `--name`",
        ));
    }
    let mut runs = project.store.names();
    match runs.find(|&other| other != name && folded(other) == folded(name)) {
        Some(other) => {
            Err(taken(other)
                .note(format!("`{name}` and `{other}` are one name on Windows or macOS")))
        }
        None => Ok(()),
    }
}

impl Commit<'_> {
    /// Gives the run hash, unless this is a dry run, which stops before the first write.
    pub fn finish(&self, is_dry: bool) -> Result<(State, Option<String>)> {
        let (root, name) = (self.root, &self.draft.record.name);
        let listed = self.project.store.hash_of(name);
        let is_in_place = root.join(PUBLISHED).join(name).symlink_metadata().is_ok();
        let hash = if is_in_place {
            self.adopt(if is_dry { None } else { self.key.as_ref() })?
        } else {
            self.draft.seal(self.version, self.key.as_ref())?
        };
        if listed.is_some_and(|listed| listed != hash) {
            return Err(taken(name)
                .note(format!("`{}` lists it, though its folder is missing", Index::path())));
        }
        if is_dry {
            return Ok((State::DryRun, None));
        }
        prepare_folder(root)?;
        if !is_in_place {
            self.draft.install()?;
        }
        if listed.is_none() {
            append_to_index(root, name, &hash)?;
        }
        let is_repeat = is_in_place && listed.is_some();
        Ok((if is_repeat { State::Unchanged } else { State::Sealed }, Some(hash)))
    }

    /// Takes the bag that is in place for the draft, if it is the same run, and gives its hash.
    fn adopt(&self, key: Option<&SigningKey>) -> Result<String> {
        let (store, name) = (&self.project.store, &self.draft.record.name);
        let unlisted;
        let run = if store.hash_of(name).is_some() {
            Some(&**store.get(name)?).filter(|run| self.is_same(run)).ok_or_else(|| taken(name))?
        } else {
            unlisted = store.unlisted(name).filter(|run| self.is_same(run));
            unlisted.as_ref().ok_or_else(|| in_the_way(name))?
        };
        if run.withdrawal().is_some() {
            return Err(Problem::cannot_run(format!(
                "the run `{name}` was withdrawn, which is for good"
            ))
            .help("to publish these rows after all, choose a new `--name`"));
        }
        if let Some(damage) = run.finish_verifying().into_iter().next() {
            return Err(damage);
        }
        if let Some(key) = key {
            key.add_to(run, self.root)?;
        }
        Ok(run.hash().to_owned())
    }

    fn is_same(&self, run: &Run) -> bool {
        let has_same_rules = self.version.zip(run.methodology()).is_none_or(|(version, sealed)| {
            Methodology::parse(&sealed)
                .is_ok_and(|sealed| sealed.means_the_same(&version.methodology))
        });
        let has_same_day = !run.record.backdated || run.record.date == self.draft.record.date;
        self.draft.record.is_repeat_of(&run.record) && has_same_day && has_same_rules
    }
}

/// Adds a line to the index, and keeps the others as they are.
pub fn append_to_index(root: &Path, name: &str, hash: &str) -> Result<()> {
    let mut bytes = Disk::root(root)?.read(Index::path())?.unwrap_or_default();
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
    }
    bytes.extend(format!("{hash}  {name}/{TAG_MANIFEST}\n").bytes());
    replace_file(&root.join(Index::path()), &bytes)
}

fn taken(name: &str) -> Problem {
    Problem::cannot_run(format!("a different run is already published as `{name}`")).help(format!(
        "a run never changes: choose a new `--name`, adding `--supersedes {name} --reason TEXT` if this one corrects it"
    ))
    .note(format!(
        "a run that was never committed can be discarded: delete `{PUBLISHED}/{name}` and its line in `{}`",
        Index::path()
    ))
}

fn in_the_way(name: &str) -> Problem {
    Problem::cannot_run(format!("`{PUBLISHED}/{name}` exists, is not listed, and is not this run"))
        .help("if another publish was cut short, repeat that one; otherwise move it away, or choose a new `--name`")
}
