//! Where a site is read from: its host, or a folder that holds a copy of it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use url::Url;

use super::address::{is_url, site_root};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::files::Root;
use crate::engine::project::CONFIG_FILE;
use crate::host::Caller;
use crate::host::disk::Disk;
use crate::host::http::Website;
use crate::site::manifest::GENERATOR;
use crate::site::{MANIFEST, paths};

pub enum Origin {
    Host(Website),
    Folder(PathBuf, Root),
}

/// Whether the folder holds a built site. One that has lost its list is a site still, so that its
/// archives alone cannot pass for a project with nothing to check.
pub fn is_site(folder: &Path) -> bool {
    let has = |path: &str| folder.join(path).is_file();
    if !has(CONFIG_FILE) && has(paths::LEDGER) && (has(MANIFEST) || has(paths::FIGURES)) {
        return true;
    }
    let list = Disk::root(folder).and_then(|root| root.read(MANIFEST)).ok().flatten();
    let list = list.and_then(|json| serde_json::from_slice::<serde_json::Value>(&json).ok());
    list.is_some_and(|list| list["generator"] == GENERATOR)
}

impl Origin {
    /// The site at a URL, or in a folder.
    pub fn at(caller: &Caller, target: &str) -> Result<Origin> {
        if is_url(target) {
            return Ok(Origin::Host(Website::new(site_root(target)?)?));
        }
        let folder = caller.resolve(target);
        let root = Disk::root(&folder)?;
        Ok(Origin::Folder(folder, root))
    }

    /// The URL or the folder, for messages.
    pub fn name(&self) -> String {
        match self {
            Origin::Host(website) => website.root.to_string(),
            Origin::Folder(folder, _) => folder.display().to_string(),
        }
    }

    /// A page or another file that holds no rows; `None` if there is none.
    pub fn read(&self, path: &str, listed_bytes: u64) -> Result<Option<Vec<u8>>> {
        match self {
            Origin::Host(website) => website.read(path, listed_bytes),
            Origin::Folder(_, root) => root.read(path),
        }
    }

    /// Lets `receive` read a file, and gives `None` if there is none. `receive` must bound what it
    /// reads, and may be called afresh.
    pub fn download<T>(
        &self,
        path: &str,
        listed_bytes: u64,
        receive: impl Fn(&mut dyn Read) -> io::Result<T>,
    ) -> Result<Option<T>> {
        match self {
            Origin::Host(website) => website.download(path, listed_bytes, receive),
            Origin::Folder(folder, root) => {
                let received = root.open(path)?.map(|mut file| receive(&mut file)).transpose();
                received.map_err(|error| Problem::io("copy", &folder.join(path), &error))
            }
        }
    }

    /// The site's path that a page's link leads to, if it stays inside the site.
    pub fn path_of_link(&self, page: &str, link: &str) -> Option<String> {
        match self {
            Origin::Host(website) => website.path_of_link(page, link),
            Origin::Folder(..) => {
                // Any root serves, since only the way from the page to its target matters.
                let root = Url::parse("file:///site/").ok()?;
                let url = root.join(&paths::encoded(page)).ok()?.join(link).ok()?;
                let path =
                    url.path().strip_prefix(root.path()).filter(|_| url.scheme() == "file")?;
                let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
                (!path.split(['/', '\\']).any(|step| step == "..")).then(|| path.into_owned())
            }
        }
    }
}
