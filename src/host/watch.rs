//! Waiting for a project's files to change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use walkdir::WalkDir;

use crate::engine::diagnostic::{Problem, Result};

/// An editor's save and a `git switch` are each many events.
const QUIET: Duration = Duration::from_millis(80);
const MOST_DELAY: Duration = Duration::from_secs(2);
/// Large or busy folders, which are watched only where the site takes a file from them.
const PASSED_OVER: [&str; 4] = ["results", "site/public", "target", "node_modules"];

pub struct FolderWatch {
    root: PathBuf,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    sources: BTreeSet<PathBuf>,
    /// Files and folders that are watched even where they would be passed over.
    wanted: Vec<String>,
}

impl FolderWatch {
    pub fn start(root: &Path, wanted: Vec<String>) -> Result<FolderWatch> {
        let root = root.canonicalize().map_err(|error| Problem::io("open", root, &error))?;
        let (sender, events) = channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watch = FolderWatch {
            root,
            watcher: RecommendedWatcher::new(sender, config).map_err(cannot_watch)?,
            events,
            sources: BTreeSet::new(),
            wanted,
        };
        watch.add_folders()?;
        Ok(watch)
    }

    /// Returns once something has changed since the last call, and has stopped changing.
    pub fn wait<'a>(&mut self, sources: impl Iterator<Item = &'a str>) -> Result<()> {
        self.sources.extend(sources.map(|source| self.root.join(source)));
        self.add_folders()?;
        while !self.matters(&self.events.recv().map_err(cannot_watch)?) {}
        let first = Instant::now();
        while first.elapsed() < MOST_DELAY && self.events.recv_timeout(QUIET).is_ok() {}
        self.add_folders()
    }

    /// Watches folder by folder, since a recursive watch could not leave any out.
    fn add_folders(&mut self) -> Result<()> {
        let walk = WalkDir::new(&self.root).into_iter();
        let walk =
            walk.filter_entry(|entry| entry.file_type().is_dir() && self.is_ours(entry.path()));
        let mut folders: BTreeSet<_> = walk.flatten().map(|entry| entry.into_path()).collect();
        folders.extend(self.sources.iter().filter_map(|source| Some(source.parent()?.to_owned())));
        for folder in folders {
            let watched = self.watcher.watch(&folder, RecursiveMode::NonRecursive);
            // A folder that has just gone, or cannot be read, holds nothing for the site.
            if let Err(error) = watched
                && folder.read_dir().is_ok()
            {
                return Err(cannot_watch(error));
            }
        }
        Ok(())
    }

    /// After an error, or an event that names no file, anything may have changed.
    fn matters(&self, event: &notify::Result<Event>) -> bool {
        let matters = |path: &PathBuf| self.is_ours(path) || self.sources.contains(path);
        let paths = event.as_ref().map_or(&[][..], |event| &event.paths);
        paths.is_empty() || paths.iter().any(matters)
    }

    fn is_ours(&self, path: &Path) -> bool {
        let path = path.strip_prefix(&self.root).unwrap_or(path);
        let is_hidden = path.iter().any(|step| step.as_encoded_bytes().starts_with(b"."));
        let mut wanted = self.wanted.iter().map(|it| Path::new(it.trim_start_matches("./")));
        let is_wanted = wanted.any(|wanted| path.starts_with(wanted) || wanted.starts_with(path));
        !is_hidden && (is_wanted || !PASSED_OVER.iter().any(|folder| path.starts_with(folder)))
    }
}

fn cannot_watch(error: impl std::fmt::Display) -> Problem {
    Problem::cannot_run(format!("cannot watch the project for changes: {error}")).help(
        "raise the system's limit on watched files, or run `recount build` and open the result",
    )
}
