//! A project's files at one git revision.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::engine::archive::Index;
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::files::{FileKind, FileSystem, FileTree, Root, Stat};

const LINK_MODE: &str = "120000";
const NO_FETCH: &str = "`--base` fetches nothing, so it needs a clone made without `--filter`";

pub struct GitTree {
    contents: Mutex<Batch>,
    sizes: Mutex<Batch>,
    /// Each file is known by the name of its object.
    blobs: FileTree<String>,
}

impl GitTree {
    /// The project may be any folder of its repository.
    pub fn root(root: &Path, name: &str) -> Result<Root> {
        if name.is_empty() || name.starts_with('-') {
            return Err(Problem::cannot_run(format!("`{name}` is not a git revision"))
                .help("give a branch, tag or commit, such as `origin/main`"));
        }
        let is_shallow = git(root, &["rev-parse", "--is-shallow-repository"])
            .map_err(|problem| {
                problem.help("`--base` needs git, and a project that is in a git repository")
            })?
            .starts_with(b"true");
        let commit =
            git(root, &["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")])
                .map_err(|_| unknown(name, is_shallow))?;
        let listing = listing(root, String::from_utf8_lossy(&commit).trim())?;
        let mut tree = GitTree {
            blobs: FileTree::default(),
            contents: Mutex::new(Batch::start(root, "--batch")?),
            sizes: Mutex::new(Batch::start(root, "--batch-check")?),
        };
        let listing = String::from_utf8_lossy(&listing);
        let entries = listing.split('\0').filter_map(|line| {
            let (head, path) = line.split_once('\t')?;
            let (mode, blob) = head.split_once(" blob ")?;
            Some((Path::new(path), blob, mode == LINK_MODE))
        });
        let (links, files): (Vec<_>, Vec<_>) = entries.partition(|(_, _, is_link)| *is_link);
        files.iter().for_each(|(path, blob, _)| tree.blobs.insert(path, (*blob).to_owned()));
        // A link shows what it leads to, as it does on disk, so that it can hide no document.
        for (link, blob, _) in links {
            let target = tree.content(blob).map_err(|error| Problem::io("read", link, &error))?;
            let Some(target) = beside(link, &String::from_utf8_lossy(&target)) else { continue };
            for (path, blob, _) in &files {
                if let Ok(rest) = path.strip_prefix(&target) {
                    tree.blobs.insert(&link.join(rest), (*blob).to_owned());
                }
            }
        }
        Ok(Root::new(tree))
    }

    fn content(&self, blob: &str) -> io::Result<Vec<u8>> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner).content(blob)
    }
}

impl FileSystem for GitTree {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(Box::new(Cursor::new(self.content(self.blobs.file(path)?)?)))
    }

    fn stat(&self, path: &Path) -> io::Result<Stat> {
        self.blobs
            .stat(path, |blob| self.sizes.lock().unwrap_or_else(PoisonError::into_inner).size(blob))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.blobs.list(folder)
    }
}

/// The project's files at a commit. If it had no runs in this folder, and runs have gone from
/// another since, then it has moved from there, and its history must move with it.
fn listing(root: &Path, commit: &str) -> Result<Vec<u8>> {
    let index = Index::path();
    let here = git(root, &["ls-tree", "-r", "-z", commit])?;
    if String::from_utf8_lossy(&here).contains(&format!("\t{index}\0")) {
        return Ok(here);
    }
    let way_up = git(root, &["rev-parse", "--show-cdup"])?;
    let top = root.join(String::from_utf8_lossy(&way_up).trim());
    let all = git(root, &["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit])?;
    let all = String::from_utf8_lossy(&all);
    let gone = all
        .split('\0')
        .filter(|path| Path::new(path).ends_with(&index) && !top.join(path).exists());
    match Vec::from_iter(gone.filter_map(|path| path.strip_suffix(&index)))[..] {
        [] => Ok(here),
        [folder] => {
            git(root, &["ls-tree", "-r", "-z", "--full-tree", &format!("{commit}:{folder}")])
        }
        _ => Err(Problem::cannot_run(
            "several projects have left their folders, so this one's history is unknown",
        )
        .help("move or remove one project in each change")),
    }
}

/// Where a link's text leads, unless that is outside the project.
fn beside(link: &Path, text: &str) -> Option<PathBuf> {
    let mut place = link.parent()?.to_owned();
    for step in Path::new(text).components() {
        match step {
            Component::Normal(name) => place.push(name),
            Component::CurDir => {}
            Component::ParentDir if place.pop() => {}
            _ => return None,
        }
    }
    Some(place)
}

/// One `git cat-file` that answers every question, since a process for each file would be slow.
struct Batch {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Batch {
    fn start(root: &Path, flag: &str) -> Result<Batch> {
        let mut command = command(root, &["cat-file", flag]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().map_err(cannot_start)?;
        let answers =
            process.stdout.take().ok_or_else(|| cannot_start(io::ErrorKind::BrokenPipe.into()))?;
        Ok(Batch { process, answers: BufReader::new(answers) })
    }

    /// The answer starts with a line of the object's name, its type and its size.
    fn size(&mut self, blob: &str) -> io::Result<u64> {
        let questions = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{blob}\n").as_bytes())?;
        let mut head = String::new();
        self.answers.read_line(&mut head)?;
        let size = head.split_whitespace().nth(2).and_then(|size| size.parse().ok());
        size.ok_or_else(|| {
            let problem = Problem::cannot_run(format!("this clone lacks the object {blob}"));
            io::Error::other(problem.help(NO_FETCH))
        })
    }

    fn content(&mut self, blob: &str) -> io::Result<Vec<u8>> {
        let (size, mut content) = (self.size(blob)?, Vec::new());
        self.answers.by_ref().take(size).read_to_end(&mut content)?;
        self.answers.read_exact(&mut [0]).map(|()| content)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        let _ = self.process.wait();
    }
}

fn unknown(name: &str, is_shallow: bool) -> Problem {
    if is_shallow {
        Problem::cannot_run(format!("this clone is shallow, and does not have `{name}`"))
            .help("run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`")
    } else {
        Problem::cannot_run(format!("git knows no commit `{name}`"))
            .help("check the name, or fetch it; a remote branch is written `origin/main`")
    }
}

/// Only commands that run no hook or filter are used. Fetching is off, since a repository's own
/// configuration could name a program to fetch with.
pub(super) fn command(root: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command
        .args(["--no-replace-objects", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"])
        .args(arguments)
        .current_dir(root.join("."))
        .env("GIT_NO_LAZY_FETCH", "1");
    command
}

fn cannot_start(error: io::Error) -> Problem {
    Problem::cannot_run(format!("cannot run git: {error}"))
}

fn git(root: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = command(root, arguments).stdin(Stdio::null()).output().map_err(cannot_start)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Problem::cannot_run(format!("git failed: {}", said.lines().next().unwrap_or_default()))
        .help(NO_FETCH))
}
