//! Reading a stranger's `site.json`.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::origin::Origin;
use crate::engine::archive::layout::PUBLISHED;
use crate::engine::diagnostic::{Problem, Result, abbreviate};
use crate::engine::number::grouped;
use crate::host::http::past_limit;
use crate::site::{MANIFEST, Manifest};

const FORMAT: u64 = 1;
pub const MOST_FILES: usize = 100_000;
const MOST_GIB_IN_INPUTS: u64 = 8;
/// Real projects are shallower, and deep folders are slow to make and to remove.
const MOST_STEPS: usize = 32;

pub fn fetch(website: &Origin) -> Result<Manifest> {
    let no_site = |cause: String| {
        Problem::cannot_run(format!("there is no recount site at `{}`: {cause}", website.name()))
            .help("give the address of the site's front page, or the folder of a whole copy of it")
    };
    let json = website.read(MANIFEST, 0)?;
    let json = json.ok_or_else(|| no_site(format!("it has no `{MANIFEST}`")))?;
    #[derive(Deserialize)]
    struct Head {
        format: u64,
    }
    let unreadable = |error| no_site(format!("`{MANIFEST}` cannot be read: {error}"));
    let Head { format } = serde_json::from_slice(&json).map_err(unreadable)?;
    if format != FORMAT {
        return Err(Problem::cannot_run(format!(
            "`{MANIFEST}` has format {format}, and this recount reads format {FORMAT}"
        ))
        .help("install a newer recount"));
    }
    let manifest: Manifest = serde_json::from_slice(&json).map_err(unreadable)?;
    if manifest.inputs.is_empty() {
        return Err(no_site(format!("`{MANIFEST}` lists nothing to check")));
    }
    check_size(&manifest)?;
    check_paths(&manifest)?;
    Ok(manifest)
}

fn check_size(manifest: &Manifest) -> Result<()> {
    if manifest.files().count() + manifest.link_targets.len() > MOST_FILES {
        return Err(too_many_files());
    }
    if input_bytes(manifest) > MOST_GIB_IN_INPUTS << 30 {
        return Err(past_limit(format!(
            "the site is past the limit of {MOST_GIB_IN_INPUTS} GiB for all inputs"
        )));
    }
    Ok(())
}

pub fn too_many_files() -> Problem {
    let most = grouped(MOST_FILES);
    past_limit(format!("the site is past the limit of {most} files"))
}

pub fn input_bytes(manifest: &Manifest) -> u64 {
    let sizes = manifest.inputs.iter().map(|input| input.file.bytes);
    sizes.fold(0, u64::saturating_add)
}

fn check_paths(manifest: &Manifest) -> Result<()> {
    let refuse = |path: &str, cause: &str| {
        let path = abbreviate(path, 200);
        Err(Problem::cannot_run(format!("`{MANIFEST}` lists `{path}`, which {cause}"))
            .help("recount did not write this list; tell the site's publisher"))
    };
    let served = manifest.files().map(|file| file.path.as_str());
    let sources = manifest.inputs.iter().map(|input| input.source.as_str());
    let targets = manifest.link_targets.iter().map(|path| climb(path).1);
    let mut paths = (served.chain(sources)).chain(targets.filter(|rest| !rest.is_empty()));
    if let Some(path) = paths.find(|path| !is_plain(path)) {
        return refuse(path, "is not a plain path inside the site");
    }
    let mut seen = BTreeSet::new();
    for input in &manifest.inputs {
        if !seen.insert(&input.source) {
            return refuse(&input.source, "it has listed already");
        }
        // Otherwise readers would download other rows than those that were checked.
        if input.source.split('/').next() == Some(PUBLISHED) && input.source != input.file.path {
            return refuse(&input.source, "is served from another place");
        }
    }
    Ok(())
}

/// How many folders a link's target climbs above the project, and its path from there.
pub fn climb(mut path: &str) -> (usize, &str) {
    let mut levels = 0;
    while levels < MOST_STEPS
        && let ("..", rest) = path.split_once('/').unwrap_or((path, ""))
    {
        (levels, path) = (levels + 1, rest);
    }
    (levels, path)
}

fn is_plain(path: &str) -> bool {
    let is_odd = |c: char| c == '\\' || c.is_control() || (cfg!(windows) && c == ':');
    let is_step = |step: &str| !step.trim_matches(['.', ' ']).is_empty() && !step.contains(is_odd);
    path.split('/').count() <= MOST_STEPS && path.split('/').all(is_step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_paths_are_taken() {
        assert!(is_plain("published/a/data/é 1.csv.gz") && is_plain(".nojekyll"));
        for path in ["", "/a", "a//b", "../a", "a/..", "a/./b", "a\\b", "a/.. /b", "a\n"] {
            assert!(!is_plain(path), "{path}");
        }
    }

    #[test]
    fn a_link_target_climbs_only_at_its_start_and_not_for_ever() {
        assert_eq!(climb("../../a/b"), (2, "a/b"));
        assert_eq!(climb(".."), (1, ""));
        assert!(!is_plain(climb("a/../../b").1));
        assert!(!is_plain(climb(&("../".repeat(40) + "a")).1));
    }
}
