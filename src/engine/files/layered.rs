//! Some files laid over a project, as a draft is.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::{FileKind, FileSystem, Stat};

/// A file of `upper` hides the file of `lower` at the same path. Folders hold the files of both.
pub(super) struct Layered {
    pub upper: Arc<dyn FileSystem>,
    pub lower: Arc<dyn FileSystem>,
}

impl FileSystem for Layered {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send + '_>> {
        self.upper.open(path).or_else(|_| self.lower.open(path))
    }

    fn stat(&self, path: &Path) -> io::Result<Stat> {
        match (self.upper.stat(path), self.lower.stat(path)) {
            (Ok(upper), _) if upper.kind == FileKind::File => Ok(upper),
            (Ok(upper), Err(_)) => Ok(upper),
            (_, lower) => lower,
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let Ok(mut entries) = self.upper.list(folder) else {
            return self.lower.list(folder);
        };
        let mut below = self.lower.list(folder).unwrap_or_default();
        below.retain(|(name, _)| entries.iter().all(|(above, _)| above != name));
        entries.extend(below);
        Ok(entries)
    }
}
