//! What a command takes from whoever started it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::{self, Disk};
use super::progress::Progress;
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::project::{self, Project};
use crate::engine::table::Limits;

/// The folder that a command works in, and whether it shows progress. Both are passed along, so
/// that `-C` and `--quiet` change nothing for the rest of the process.
#[derive(Debug, Clone, Default)]
pub struct Caller {
    /// Without one, the process's working folder serves.
    folder: Option<PathBuf>,
    wants_progress: bool,
}

impl Caller {
    pub fn new(folder: Option<PathBuf>, wants_progress: bool) -> Result<Caller> {
        if let Some(folder) = &folder {
            // Only a folder that may be entered has a `.` inside it.
            let entered = folder.metadata().and_then(|_| folder.join(".").metadata());
            entered.map_err(|error| Problem::io("enter", folder, &error))?;
        }
        Ok(Caller { folder, wants_progress })
    }

    /// The same caller, at work in another folder.
    pub fn within(&self, folder: &str) -> Caller {
        Caller { folder: Some(self.resolve(folder)), ..self.clone() }
    }

    pub fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new("."))
    }

    /// Gives the place that a path means when it is typed in this folder.
    pub fn resolve(&self, typed: impl AsRef<Path>) -> PathBuf {
        self.folder.as_deref().unwrap_or(Path::new("")).join(typed)
    }

    pub fn project(&self) -> Result<Arc<Project>> {
        disk::open_project(self.folder())
    }

    /// Gives the limits that a project in this folder sets, for a command that needs no project.
    pub fn limits(&self) -> Result<Limits> {
        project::read_limits(&Disk::root(self.folder())?)
    }

    pub fn progress(&self, label: &'static str, total_bytes: u64) -> Progress {
        Progress::new(label, total_bytes, self.wants_progress)
    }
}
