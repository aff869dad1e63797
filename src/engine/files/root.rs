//! Reading a project's files without leaving the project.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::layered::Layered;
use super::{FileKind, FileSystem, Stat};
use crate::engine::diagnostic::{Code, Problem, Result, Source};

/// What is read whole is text that people write or a list of files, and never rows.
const MOST_BYTES_READ_WHOLE: u64 = 256 << 20;

/// The root folder of a project or a bag. Every path that its files name is read through this.
#[derive(Clone)]
pub struct Root(Arc<dyn FileSystem>);

impl Root {
    pub fn new(files: impl FileSystem + 'static) -> Root {
        Root(Arc::new(files))
    }

    /// The same project, with these files in place of its own or beside them.
    pub fn under(&self, files: impl FileSystem + 'static) -> Root {
        Root::new(Layered { upper: Arc::new(files), lower: self.0.clone() })
    }

    /// Says what is at a path, if anything is. A path that leads out of the root or into `.git`,
    /// or to something other than a regular file or a folder, is refused even if it does not exist.
    pub fn confine(&self, path: impl AsRef<Path>) -> Result<Option<Stat>> {
        let path = path.as_ref();
        let refuse = |cause: &str| {
            Err(Problem::new(Code::BadConfig, format!("`{}` {cause}", path.display()))
                .help("copy the file into the project, and name it by a relative path"))
        };
        if !path.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir)) {
            return refuse("leads outside the project");
        }
        let existing = path.ancestors().find_map(|above| Some((above, self.0.stat(above).ok()?)));
        let Some((nearest, stat)) = existing else {
            return Ok(None);
        };
        if stat.kind == FileKind::Link {
            return refuse("is a link that leads nowhere");
        }
        let Some(real_path) = &stat.real_path else {
            return refuse("is a link that leads outside the project");
        };
        if real_path.iter().any(|step| step.eq_ignore_ascii_case(".git")) {
            return refuse("leads into git's own files");
        }
        if stat.kind == FileKind::Other {
            return refuse("is not a regular file");
        }
        Ok((nearest == path).then_some(stat))
    }

    /// Says what kind of thing a path leads to. Since that reveals no content, it may lie outside.
    pub fn kind_of(&self, path: impl AsRef<Path>) -> Option<FileKind> {
        Some(self.0.stat(path.as_ref()).ok()?.kind)
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.kind_of(path).is_some_and(|kind| kind != FileKind::Link)
    }

    pub fn is_folder(&self, path: impl AsRef<Path>) -> bool {
        self.kind_of(path) == Some(FileKind::Folder)
    }

    /// Gives the path with its accents in the Unicode form that the file has here. Git on macOS
    /// composes the accents of the names that it commits, so a listed name may be in another form.
    pub fn spelling_of(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        if let Some(text) = path.to_str()
            && !text.is_ascii()
            && self.kind_of(path).is_none()
        {
            let forms: [String; 2] = [text.nfc().collect(), text.nfd().collect()];
            if let Some(found) = forms.into_iter().find(|form| self.exists(form)) {
                return found.into();
            }
        }
        path.to_owned()
    }

    /// Gives the size of a regular file of the project, or `None` if the path leads to no such file.
    pub fn size_of(&self, path: impl AsRef<Path>) -> Option<u64> {
        let stat = self.confine(self.spelling_of(path)).ok()??;
        (stat.kind == FileKind::File).then_some(stat.bytes)
    }

    /// Opens a file, or gives `None` if there is no such file.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Option<Box<dyn Read + Send + '_>>> {
        let path = &self.spelling_of(path);
        self.confine(path)?;
        match self.0.open(path) {
            Ok(file) => Ok(Some(file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(unreadable(path, error)),
        }
    }

    /// Opens what [`Root::list`] showed to be a regular file, which needs no second look.
    pub fn open_listed(&self, path: &Path) -> io::Result<Box<dyn Read + Send + '_>> {
        self.0.open(path)
    }

    /// Reads a whole file, or gives `None` if there is no such file.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Option<Vec<u8>>> {
        let path = path.as_ref();
        let Some(file) = self.open(path)? else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        let read = file.take(MOST_BYTES_READ_WHOLE + 1).read_to_end(&mut bytes);
        if read.map_err(|error| unreadable(path, error))? as u64 > MOST_BYTES_READ_WHOLE {
            return Err(Problem::cannot_run(format!(
                "`{}` is past the limit of 256 MiB for a file that holds no rows",
                path.display()
            ))
            .help("check that it is the right file"));
        }
        Ok(Some(bytes))
    }

    /// Reads a whole file as text, or gives `None` if there is no such file.
    pub fn source(&self, path: &str) -> Result<Option<Source>> {
        self.read(path)?.map(|bytes| Source::decode(path, bytes)).transpose()
    }

    /// Gives the path and kind of each thing in a confined folder, in the order of their names.
    pub fn list(&self, folder: impl AsRef<Path>) -> io::Result<Vec<(PathBuf, FileKind)>> {
        let mut entries = self.0.list(folder.as_ref())?;
        entries.sort_by(|(one, _), (other, _)| one.cmp(other));
        Ok(entries.into_iter().map(|(name, kind)| (folder.as_ref().join(name), kind)).collect())
    }

    /// Lists all but the folders under a folder, which may be absent. Whatever `is_wanted` rejects
    /// is left out with all that is in it, and links are listed but never entered.
    pub fn walk(
        &self,
        folder: &Path,
        is_wanted: &dyn Fn(&Path, FileKind) -> bool,
    ) -> Result<Vec<(PathBuf, FileKind)>> {
        self.confine(folder)?;
        let mut waiting = Vec::new();
        if self.is_folder(folder) {
            waiting.push((folder.to_owned(), FileKind::Folder));
        }
        let mut found = Vec::new();
        while let Some((path, kind)) = waiting.pop() {
            if kind == FileKind::Folder {
                let entries = self.list(&path).map_err(|error| unreadable(&path, error))?;
                waiting.extend(
                    entries.into_iter().filter(|(path, kind)| is_wanted(path, *kind)).rev(),
                );
            } else {
                found.push((path, kind));
            }
        }
        Ok(found)
    }

    /// Names all that [`Root::walk`] finds, by paths from that folder.
    pub fn files_under(&self, folder: &str) -> Result<BTreeSet<String>> {
        let found = self.walk(Path::new(folder), &|_, _| true)?;
        Ok(found
            .iter()
            .map(|(path, _)| slashed(path.strip_prefix(folder).unwrap_or(path)))
            .collect())
    }
}

impl std::fmt::Debug for Root {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Root").finish_non_exhaustive()
    }
}

/// A file system that knows the cause and the cure sends its own problem inside the error.
fn unreadable(path: &Path, error: io::Error) -> Problem {
    error.downcast().unwrap_or_else(|error| Problem::io("read", path, &error))
}

/// Writes a relative path with `/` between its steps. Bytes that are not UTF-8 are replaced.
pub fn slashed(path: &Path) -> String {
    let steps: Vec<_> = path.iter().map(|step| step.to_string_lossy()).collect();
    steps.join("/")
}

/// The path from the root that a document's link means; `None` if it climbs out of the project.
pub fn link_target(document: &str, link: &str) -> Option<String> {
    let mut steps: Vec<&str> =
        if link.starts_with('/') { Vec::new() } else { document.split('/').collect() };
    steps.pop();
    for step in link.split('/').filter(|step| !step.is_empty() && *step != ".") {
        if step == ".." { _ = steps.pop()? } else { steps.push(step) }
    }
    Some(steps.join("/"))
}
