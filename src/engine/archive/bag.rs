//! One run's folder, checked link by link: run hash, tag manifest, tag files, payload.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::damage;
use super::digest::{Hashing, sha256_hex};
use super::layout::*;
use super::manifest::{self, Manifest};
use super::names::is_litter;
use super::record::{Withdrawal, from_json};
use super::signature;
use crate::engine::diagnostic::{Code, Problem, Result, Source, counted};
use crate::engine::files::Root;

pub struct Bag {
    pub root: Root,
    /// The bag's path from `root`, by which its files are named in problems.
    pub folder: String,
    pub hash: String,
    /// The content of each tag file that matches its hash, the signature and the notice.
    pub tags: BTreeMap<String, Vec<u8>>,
    pub payload: BTreeMap<String, PayloadFile>,
    pub withdrawal: Option<Withdrawal>,
    /// What was found without reading the payload.
    pub problems: Vec<Problem>,
}

pub struct PayloadFile {
    pub sha256: String,
    /// The first whole reading sets this, so that verifying need not read the file again.
    verdict: OnceLock<Result<()>>,
}

impl Bag {
    /// Checks all but the payload's content against `hash`, which `listed_in` gives.
    pub fn open(root: &Root, folder: &str, hash: &str, listed_in: &str) -> Bag {
        let mut bag = Bag {
            root: root.clone(),
            folder: folder.to_owned(),
            hash: hash.to_owned(),
            tags: BTreeMap::new(),
            payload: BTreeMap::new(),
            withdrawal: None,
            problems: Vec::new(),
        };
        if let Err(problem) = bag.load(listed_in) {
            bag.problems.push(problem);
        }
        bag
    }

    /// Takes the run hash from the bag itself, for one that no index lists.
    pub fn open_unlisted(root: &Root, folder: &str) -> Bag {
        let own = root.read(Path::new(folder).join(TAG_MANIFEST)).ok().flatten();
        Bag::open(root, folder, &sha256_hex(&own.unwrap_or_default()), "the archive format")
    }

    /// A file of the bag by its path from the root.
    pub fn path_of(&self, file: &str) -> String {
        match self.folder.as_str() {
            "" => file.to_owned(),
            folder => format!("{folder}/{file}"),
        }
    }

    /// Fails where a broken link leaves nothing to check the rest against.
    fn load(&mut self, listed_in: &str) -> Result<()> {
        self.load_tag(TAG_MANIFEST, &self.hash.clone(), listed_in)?;
        let tags = self.manifest(TAG_MANIFEST)?;
        let tag_manifest = self.path_of(TAG_MANIFEST);
        for required in [DECLARATION, BAG_INFO, MANIFEST, RECORD] {
            if !tags.contains_key(required) {
                return Err(damage::malformed(
                    &tag_manifest,
                    format!("does not list `{required}`"),
                ));
            }
        }
        for (file, hash) in &tags {
            let loaded = self.load_tag(file, hash, &tag_manifest);
            self.problems.extend(loaded.err());
        }
        let additions = [self.load_signature(), self.load_notice()];
        self.problems.extend(additions.into_iter().filter_map(Result::err));
        if self.tags.contains_key(MANIFEST) {
            self.load_payload_list()?;
            let present = self
                .root
                .files_under(&self.folder)
                .map_err(|problem| damage::unreadable(&self.folder, problem))?;
            self.compare_listing(&tags, &self.as_listed(present));
        }
        Ok(())
    }

    fn read(&self, file: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path_of(file);
        self.root.read(&path).map_err(|problem| damage::unreadable(&path, problem))
    }

    fn load_tag(&mut self, file: &str, expected: &str, listed_in: &str) -> Result<()> {
        let path = self.path_of(file);
        let content = self.read(file)?.ok_or_else(|| damage::missing(&path, listed_in))?;
        let found = sha256_hex(&content);
        if found != expected {
            return Err(damage::mismatch(&self.root, &path, listed_in, expected, &found));
        }
        self.tags.insert(file.to_owned(), content);
        Ok(())
    }

    /// A verified tag file as text.
    pub fn source(&self, file: &str) -> Option<Source> {
        let text = String::from_utf8_lossy(self.tags.get(file)?);
        Some(Source::file(self.path_of(file), text))
    }

    fn manifest(&self, file: &str) -> Result<Manifest> {
        self.source(file).map_or(Ok(Manifest::new()), |source| manifest::parse(&source, 64))
    }

    fn load_payload_list(&mut self) -> Result<()> {
        for (path, sha256) in self.manifest(MANIFEST)? {
            if !is_payload(&path) {
                let cause = format!("lists `{path}`, which is not under `{PAYLOAD}/`");
                return Err(damage::malformed(&self.path_of(MANIFEST), cause));
            }
            let verdict = OnceLock::new();
            self.payload.insert(path, PayloadFile { sha256, verdict });
        }
        Ok(())
    }

    fn load_signature(&mut self) -> Result<()> {
        if let Some(content) = self.read(SIGNATURE)? {
            let checked = signature::check_intact(&content, &self.tags[TAG_MANIFEST]);
            self.tags.insert(SIGNATURE.to_owned(), content);
            checked.map_err(|problem| problem.in_file(self.path_of(SIGNATURE)))?;
        }
        Ok(())
    }

    fn load_notice(&mut self) -> Result<()> {
        let Some(content) = self.read(NOTICE)? else {
            return Ok(());
        };
        let path = self.path_of(NOTICE);
        let notice: Withdrawal = from_json(&path, &content)?;
        if notice.hash != self.hash {
            return Err(damage::malformed(&path, "is the notice of another run"));
        }
        if notice.reason.trim().is_empty() {
            return Err(damage::malformed(&path, "gives no reason"));
        }
        self.tags.insert(NOTICE.to_owned(), content);
        self.withdrawal = Some(notice);
        Ok(())
    }

    /// Gives each file the name in the manifest, if only the Unicode form of its own differs.
    fn as_listed(&self, present: BTreeSet<String>) -> BTreeSet<String> {
        let composed = |name: &str| String::from_iter(name.nfc());
        let absent = self.payload.keys().filter(|file| !present.contains(*file));
        let mut absent = BTreeMap::from_iter(absent.map(|file| (composed(file), file.clone())));
        let listed_name = |file: String| absent.remove(&composed(&file)).unwrap_or(file);
        present.into_iter().map(listed_name).collect()
    }

    fn compare_listing(&mut self, tags: &Manifest, present: &BTreeSet<String>) {
        for file in present {
            let is_known = tags.contains_key(file)
                || self.payload.contains_key(file)
                || [TAG_MANIFEST, SIGNATURE, NOTICE].contains(&file.as_str())
                || *file == unfinished(SIGNATURE)
                || *file == unfinished(NOTICE)
                || is_litter(file);
            if !is_known {
                self.problems.push(damage::unlisted(&self.path_of(file)));
            }
        }
        let (here, gone): (Vec<_>, Vec<_>) =
            self.payload.keys().partition(|file| present.contains(*file));
        if self.withdrawal.is_none() {
            for file in gone {
                self.problems.push(damage::missing(&self.path_of(file), &self.path_of(MANIFEST)));
            }
        } else if !here.is_empty() {
            let cause =
                format!("withdraws the run, which still holds {}", counted(here.len(), "file"));
            self.problems.push(
                damage::malformed(&self.path_of(NOTICE), cause)
                    .help("repeat `recount withdraw` to finish taking the rows down"),
            );
        }
    }

    /// Lets `consume` read a payload file as it is hashed. If the hash is wrong, whatever
    /// `consume` made of the bytes is dropped, errors included.
    pub fn stream<T>(
        &self,
        file: &str,
        consume: impl FnOnce(&mut (dyn Read + Send)) -> Result<T>,
    ) -> Result<T> {
        let (path, manifest) = (self.path_of(file), self.path_of(MANIFEST));
        let entry = self.payload.get(file).ok_or_else(|| damage::unlisted(&path))?;
        let unreadable = |problem| damage::unreadable(&path, problem);
        let failed = |error| unreadable(Problem::io("read", Path::new(&path), &error));
        let read = || {
            let stored = self.root.open(&path).map_err(unreadable)?;
            let stored = stored.ok_or_else(|| damage::missing(&path, &manifest))?;
            let mut bytes: Hashing<_> = Hashing::new(stored);
            let made = consume(&mut bytes);
            let found = bytes.finish().map_err(failed)?;
            if found != entry.sha256 {
                return Err(damage::mismatch(&self.root, &path, &manifest, &entry.sha256, &found));
            }
            Ok(made)
        };
        let outcome = read();
        entry.verdict.get_or_init(|| outcome.as_ref().map(|_| ()).map_err(Problem::clone));
        outcome?
    }

    /// Hashes the payload files that nobody has read, and gives every problem of the bag.
    pub fn verify(&self) -> Vec<Problem> {
        let mut problems = self.problems.clone();
        if self.withdrawal.is_some() {
            return problems;
        }
        let verdict = |(file, entry): (&String, &PayloadFile)| match entry.verdict.get() {
            Some(known) => known.clone().err(),
            None => self.stream(file, |_| Ok(())).err(),
        };
        let failures: Vec<Problem> = self.payload.par_iter().filter_map(verdict).collect();
        let is_new = |problem: &Problem| {
            problem.code != Code::MissingFile
                || self.problems.iter().all(|known| known.file != problem.file)
        };
        problems.extend(failures.into_iter().filter(is_new));
        problems
    }
}
