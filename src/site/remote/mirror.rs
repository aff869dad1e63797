//! A site's project, rebuilt in a temporary folder from the inputs that the site lists.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::listing;
use super::origin::Origin;
use super::served::is_for_the_host;
use crate::engine::archive::{Hashing, Store};
use crate::engine::diagnostic::{Code, Problem, Result};
use crate::engine::files::Root;
use crate::engine::project::Project;
use crate::host::disk::{Disk, confined};
use crate::host::http::fetch_each;
use crate::host::{Caller, Progress};
use crate::site::manifest::Input;
use crate::site::paths::STATIC;
use crate::site::{MANIFEST, Manifest};

/// An input is read this far past its listed size, so that a small edit is reported as what it is.
const SLACK: u64 = 16 << 10;

/// The folder is removed when this is dropped.
pub struct Mirror {
    pub(super) website: Origin,
    pub(super) manifest: Manifest,
    pub(super) root: Root,
    /// The inputs that are absent, or are not what the site lists.
    pub(super) damage: Vec<Problem>,
    _folder: TempDir,
}

impl Mirror {
    pub(super) fn download(website: Origin, caller: &Caller) -> Result<Mirror> {
        let manifest = listing::fetch(&website)?;
        let folder = TempDir::with_prefix("recount-")
            .map_err(|error| Problem::io("write in", &std::env::temp_dir(), &error))?;
        // The project lies deep enough that what it links to above itself is still in the folder.
        let climbs = manifest.link_targets.iter();
        let depth = climbs.map(|path| listing::climb(path).0).max().unwrap_or(0);
        let mut root = folder.path().to_owned();
        root.extend(std::iter::repeat_n("project", depth));
        make_folder(&root)?;
        let progress = caller.progress("downloading", listing::input_bytes(&manifest));
        let damage = fetch_each(&manifest.inputs, |input| save(&website, input, &root, &progress))?;
        for target in &manifest.link_targets {
            let (levels, path) = listing::climb(target);
            let place = confined(root.ancestors().nth(levels).unwrap_or(&root), path)?;
            if !place.exists() {
                make_folder(&place)?;
            }
        }
        Ok(Mirror {
            website,
            manifest,
            root: Disk::root(&root)?,
            damage: damage.into_iter().flatten().collect(),
            _folder: folder,
        })
    }

    /// On disk a run's file may have its accents in another form than its manifest gives. On a site
    /// that is another address, so readers would download a file that was never checked.
    pub(super) fn unserved_files(&self, store: &Store) -> Vec<Problem> {
        let served = BTreeSet::from_iter(self.manifest.inputs.iter().map(|input| &input.file.path));
        let mut problems = Vec::new();
        for run in store.runs() {
            for file in run.files() {
                let path = format!("{}/{}", run.folder(), file.path);
                if file.bytes.is_some() && !served.contains(&path) {
                    problems.push(not_served(&path));
                }
            }
        }
        problems
    }

    pub fn project(&self) -> Result<Arc<Project>> {
        let project = Project::open_or_empty(&self.root)?;
        Ok(Arc::new(project.with_default_limits()))
    }
}

fn save(
    website: &Origin,
    input: &Input,
    root: &Path,
    progress: &Progress,
) -> Result<Option<Problem>> {
    let listed = &input.file;
    if input.source.starts_with(STATIC) && is_for_the_host(&listed.path) {
        return Ok(None);
    }
    let place = root.join(&input.source);
    make_folder(place.parent().unwrap_or(root))?;
    let unwritable = |error| Problem::io("write", &place, &error);
    let file = File::create_new(&place).map_err(unwritable)?;
    let receive = |body: &mut dyn Read| {
        // An earlier try may have left part of the file.
        file.set_len(0)?;
        (&file).rewind()?;
        let mut body: Hashing<_> = Hashing::new(progress.watch(body.take(listed.bytes + SLACK)));
        io::copy(&mut body, &mut &file)?;
        body.finish()
    };
    let Some(hash) = website.download(&listed.path, listed.bytes, receive)? else {
        drop(file);
        fs::remove_file(&place).map_err(unwritable)?;
        return Ok(Some(not_served(&listed.path)));
    };
    Ok((hash != listed.sha256).then(|| not_as_listed(&listed.path)))
}

fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| Problem::io("make", path, &error))
}

pub fn not_served(path: &str) -> Problem {
    Problem::new(Code::MissingFile, format!("the host does not serve `{path}`"))
        .in_file(path)
        .help("the site's publisher must upload all that `recount build` writes")
}

pub fn not_as_listed(path: &str) -> Problem {
    let message = format!("`{path}` is not the file that `{MANIFEST}` lists");
    Problem::new(Code::HashMismatch, message).in_file(path).help(
        "try again if the site is being replaced; otherwise the file was edited after the build, \
         or the host rewrites what it serves",
    )
}
