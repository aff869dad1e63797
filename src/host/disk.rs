//! A project in a folder.

use std::ffi::OsString;
use std::fs::{File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use crate::engine::archive::layout::{INDEX, PUBLISHED};
use crate::engine::archive::{Demands, Store, Verification, verify_bag};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::files::{FileKind, FileSystem, Root, Stat};
use crate::engine::project::{CONFIG_FILE, Project};

pub struct Disk {
    /// This path is absolute and holds no link.
    folder: PathBuf,
    /// A temporary folder lasts as long as anything can read it.
    _scratch: Option<TempDir>,
}

impl Disk {
    pub fn root(folder: &Path) -> Result<Root> {
        Ok(Root::new(Disk { folder: real(folder)?, _scratch: None }))
    }

    pub fn temporary(scratch: TempDir) -> Result<Disk> {
        Ok(Disk { folder: real(scratch.path())?, _scratch: Some(scratch) })
    }
}

impl FileSystem for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(Box::new(File::open(self.folder.join(path))?))
    }

    fn stat(&self, path: &Path) -> io::Result<Stat> {
        let place = self.folder.join(path);
        place.symlink_metadata()?;
        let Ok(real) = place.canonicalize() else {
            return Ok(Stat::new(FileKind::Link, 0, None));
        };
        let metadata = real.metadata()?;
        let real_path = real.strip_prefix(&self.folder).ok().map(Path::to_owned);
        Ok(Stat::new(kind_of(metadata.file_type()), metadata.len(), real_path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let mut entries = Vec::new();
        for entry in self.folder.join(folder).read_dir()? {
            let entry = entry?;
            entries.push((entry.file_name(), kind_of(entry.file_type()?)));
        }
        Ok(entries)
    }
}

fn kind_of(file_type: FileType) -> FileKind {
    if file_type.is_file() {
        FileKind::File
    } else if file_type.is_dir() {
        FileKind::Folder
    } else if file_type.is_symlink() {
        FileKind::Link
    } else {
        FileKind::Other
    }
}

fn real(folder: &Path) -> Result<PathBuf> {
    let named = if folder == "" { Path::new(".") } else { folder };
    named.canonicalize().map_err(|error| Problem::io("open", folder, &error))
}

/// Gives the place at which to write a file of the project, unless [`Root::confine`] refuses it.
pub fn confined(root: &Path, relative: &str) -> Result<PathBuf> {
    Disk::root(root)?.confine(relative)?;
    Ok(root.join(relative))
}

/// Opens the project in a folder. If there is none, the problem points to any that lies above it.
pub fn open_project(folder: &Path) -> Result<Arc<Project>> {
    let root = Disk::root(folder)?;
    if Project::is_in(&root) {
        return Project::open_or_empty(&root).map(Arc::new);
    }
    let real = real(folder)?;
    let help = match real.ancestors().find(|folder| folder.join(CONFIG_FILE).exists()) {
        Some(above) => format!("there is one above it: add `-C {}`", above.display()),
        None => "start one with `recount init`, or use `recount calc` on loose files".to_owned(),
    };
    Err(Problem::cannot_run(format!("there is no project in `{}`", real.display())).help(help))
}

/// Verifies what a folder holds: a project, its `published`, a run, or anyone's BagIt bag.
pub fn verify_folder(folder: &Path, demands: &Demands) -> Result<Verification> {
    let real = real(folder)?;
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let is_published = |path: &Path| path.ends_with(PUBLISHED) && path.join(INDEX).exists();
    let above = |steps| real.ancestors().nth(steps).unwrap_or(&real);
    if is_published(above(1)) {
        return store_in(&Disk::root(above(2))?)?.verify_one(&name, demands);
    }
    if is_published(&real) {
        return store_in(&Disk::root(above(1))?)?.verify_all(demands);
    }
    let root = Disk::root(&real)?;
    if let Some(verification) = verify_bag(&root, &name, demands)? {
        return Ok(verification);
    }
    if root.exists(PUBLISHED) || root.exists(CONFIG_FILE) {
        return store_in(&root)?.verify_all(demands);
    }
    Err(Problem::cannot_run(format!("`{}` holds neither a project nor a bag", folder.display()))
        .help("name a run, a project's folder or a bag's folder; `recount publish` makes the first run"))
}

/// The configuration says which runs are reruns of others, but archives verify without it.
fn store_in(root: &Root) -> Result<Arc<Store>> {
    let configured = Project::open_or_empty(root).map(|project| project.store);
    configured.or_else(|_| Store::open(root).map(Arc::new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_inside_whether_or_not_it_exists() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        assert_eq!(confined(root, "a/b.md").unwrap(), root.join("a/b.md"));
        assert!(Disk::root(root).unwrap().read("a/b.md").unwrap().is_none());
        for outside in ["../a", "a/../../b", "/a"] {
            assert!(confined(root, outside).is_err(), "{outside}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_only_within_the_project() {
        use std::os::unix::fs::symlink;
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("project");
        std::fs::create_dir_all(root.join(".git")).unwrap();
        std::fs::write(root.join("a"), "a").unwrap();
        symlink("a", root.join("near")).unwrap();
        symlink("..", root.join("up")).unwrap();
        symlink("../absent", root.join("dangling")).unwrap();
        symlink(".git", root.join("history")).unwrap();
        assert_eq!(Disk::root(&root).unwrap().read("near").unwrap().unwrap(), b"a");
        for outside in ["up", "up/new/file", "dangling", "history/config"] {
            assert!(confined(&root, outside).is_err(), "{outside}");
        }
    }
}
