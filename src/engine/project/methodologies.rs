//! The versions of a project's rules: those in `methodology/`, and those sealed in its runs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::engine::archive::{Run, Store};
use crate::engine::diagnostic::{Code, Problem, Result, Source, did_you_mean, listed};
use crate::engine::files::Root;
use crate::engine::methodology::{Methodology, check_name, dependency_order};
use crate::engine::value::natural_order;

const FOLDER: &str = "methodology";
/// It ends the name under which a draft reads a sealed version whose file was edited.
pub const DRAFT_SUFFIX: &str = "-draft";

#[derive(Debug)]
pub struct Version {
    pub name: String,
    pub source: Source,
    pub methodology: Methodology,
}

#[derive(Debug, Default)]
pub struct Methodologies {
    files: BTreeMap<String, Arc<Version>>,
    /// The sealed copies are kept by the names of their runs.
    sealed: BTreeMap<String, Result<Arc<Version>>>,
    /// The first sealed copy of each version, or else its file.
    by_name: BTreeMap<String, Arc<Version>>,
}

impl Methodologies {
    pub(super) fn read(root: &Root, store: &Store) -> Result<Methodologies> {
        let mut all = Methodologies::default();
        for file in file_names(root)? {
            let Some(source) = root.source(&format!("{FOLDER}/{file}"))? else {
                continue;
            };
            let methodology = Methodology::parse(&source)?;
            let name = methodology.version().unwrap_or(file.trim_end_matches(".toml")).to_owned();
            check_name("version", &name, true)
                .map_err(|problem| problem.in_file(format!("{FOLDER}/{file}")))?;
            if let Some(other) =
                all.files.insert(name.clone(), Arc::new(Version { name, source, methodology }))
            {
                let message = format!(
                    "`{}` is the version `{}` too",
                    other.source.name().unwrap_or_default(),
                    other.name
                );
                return Err(Problem::new(Code::BadConfig, message)
                    .in_file(format!("{FOLDER}/{file}"))
                    .help("give each file its own `version`"));
            }
        }
        for run in store.runs() {
            if let Some((name, source)) = run.record.methodology.clone().zip(run.methodology()) {
                let version = Methodology::parse(&source)
                    .map(|methodology| Arc::new(Version { name, source, methodology }));
                all.sealed.insert(run.name().to_owned(), version);
            }
        }
        for version in all.sealed.values().flatten().chain(all.files.values()) {
            all.by_name.entry(version.name.clone()).or_insert_with(|| version.clone());
        }
        Ok(all)
    }

    /// The rules sealed in a run, if it has any.
    pub fn of_run(&self, run: &Run) -> Result<Option<&Arc<Version>>> {
        if run.record.methodology.is_some() && !self.sealed.contains_key(run.name()) {
            // The sealed copy failed its hash.
            run.ensure_readable()?;
        }
        self.sealed
            .get(run.name())
            .map(|version| version.as_ref().map_err(Problem::clone))
            .transpose()
    }

    /// A version by name. Once it is sealed, the sealed copy is the version.
    pub fn get(&self, name: &str) -> Result<&Arc<Version>> {
        self.by_name.get(name).ok_or_else(|| {
            let known = self.all().into_iter().map(|version| version.name.as_str());
            Problem::new(Code::BadAddress, format!("there is no methodology `{name}`"))
                .help(did_you_mean(name, "versions in `methodology/`", known))
        })
    }

    /// Every version, in natural order.
    pub fn all(&self) -> Vec<&Arc<Version>> {
        let mut versions: Vec<_> = self.by_name.values().collect();
        versions.sort_by(|a, b| natural_order(&a.name, &b.name));
        versions
    }

    /// The files in `methodology/`.
    pub fn files(&self) -> impl Iterator<Item = &Source> {
        self.files.values().map(|version| &version.source)
    }

    /// The versions that follow this one, directly or through others, in natural order.
    pub fn later_than(&self, name: &str) -> Vec<&Arc<Version>> {
        let mut later = self.all();
        later.retain(|version| {
            let line = std::iter::successors(Some(*version), |it| self.followed_by(it));
            // A circle is reported elsewhere, and must only not hang this.
            version.name != name && line.take(self.by_name.len()).any(|it| it.name == name)
        });
        later
    }

    fn followed_by(&self, version: &Version) -> Option<&Arc<Version>> {
        self.by_name.get(version.methodology.follows.as_ref()?.as_str())
    }

    /// The version for a new run, as its file now has it: the one named, or else the newest in the
    /// line of `follows`.
    pub fn choose(&self, name: Option<&str>) -> Result<Option<&Arc<Version>>> {
        let mut newest = self.all();
        newest.retain(|version| self.later_than(&version.name).is_empty());
        let name = match (name, &newest[..]) {
            (Some(name), _) => name
                .strip_prefix("methodology/")
                .and_then(|file| file.strip_suffix(".toml"))
                .unwrap_or(name),
            (None, _) if self.by_name.is_empty() => return Ok(None),
            (None, [only]) => &only.name,
            (None, _) => {
                let names = listed(self.all().iter().map(|version| &version.name));
                return Err(Problem::cannot_run("this project has several methodologies")
                    .note("the newest is the default if each has `follows`, naming the one before")
                    .help(format!("name one with `--methodology`, or on the series: {names}")));
            }
        };
        self.files.get(name).map_or_else(|| self.get(name), Ok).map(Some)
    }

    /// Versions that differ from their sealed copies, and `follows` that lead nowhere or in a circle.
    pub fn problems(&self) -> Vec<Problem> {
        let unreadable = self.sealed.values().filter_map(|version| version.as_ref().err().cloned());
        let changed =
            self.files.values().chain(self.all()).filter_map(|version| self.change_in(version));
        let follows = |name: &str| {
            self.get(name).ok().and_then(|version| version.methodology.follows.as_ref())
        };
        let astray = self.files.keys().filter_map(|name| {
            let link = follows(name)?;
            let order = dependency_order([name.as_str()], |name| {
                follows(name).into_iter().map(|link| link.as_str()).collect()
            });
            let circle = order.err().map(|circle| {
                Problem::new(
                    Code::BadConfig,
                    format!("versions follow each other in a circle: {}", circle.join(" → ")),
                )
                .help("remove `follows` from the first")
            });
            circle
                .or(self.get(link).err())
                .map(|problem| link.cite(problem.with_code(Code::BadConfig)))
        });
        unreadable.chain(changed).chain(astray).collect()
    }

    /// The problem, if a run has sealed other rules under this version's name.
    pub fn change_in(&self, version: &Version) -> Option<Problem> {
        let mut copies =
            self.sealed.iter().filter_map(|(run, sealed)| Some((run, sealed.as_ref().ok()?)));
        let (run, sealed) = copies.find(|(_, sealed)| {
            sealed.name == version.name && !sealed.methodology.means_the_same(&version.methodology)
        })?;
        let problem = Problem::new(
            Code::MethodologyChanged,
            format!(
                "the methodology `{}` has changed since it was sealed in `{run}`",
                version.name
            ),
        )
        .note(format!("the sealed copy is {}", sealed.source.name().unwrap_or_default()))
        .help(format!(
            "restore it, and put the change in a new version that `follows = \"{}\"`",
            version.name
        ));
        Some(
            problem
                .at(&version.source, first_difference(version.source.text(), sealed.source.text())),
        )
    }
}

fn file_names(root: &Root) -> Result<Vec<String>> {
    root.confine(FOLDER)?;
    if !root.is_folder(FOLDER) {
        return Ok(Vec::new());
    }
    let entries =
        root.list(FOLDER).map_err(|error| Problem::io("read", Path::new(FOLDER), &error))?;
    let names = entries.iter().filter_map(|(path, _)| path.file_name()?.to_str());
    let names = names.filter(|name| name.ends_with(".toml") && !name.starts_with('.'));
    Ok(names.map(str::to_owned).collect())
}

/// The first line of `text`, comments aside, that the sealed text lacks; else the first line.
fn first_difference(text: &str, sealed: &str) -> crate::engine::diagnostic::Span {
    let known: Vec<&str> = sealed.lines().map(str::trim).collect();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        if !content.is_empty() && !content.starts_with('#') && !known.contains(&content) {
            return start..start + line.trim_end().len();
        }
        start += line.len();
    }
    0..0
}
