//! Sealed runs and `verify`.

use std::fs;

use serde_json::json;
use sha2::{Digest, Sha256, Sha512};

use crate::folder::{Folder, assert_mentions, ladder_rows};

pub const PART: &str = "published/ladder/data/rows.jsonl.gz";
pub const INDEX: &str = "published/SHA256SUMS";

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

/// Redoes every hash above the files of `ladder`, as a forger would.
pub fn reseal(folder: &Folder) {
    for (list, base) in [
        ("published/ladder/manifest-sha256.txt", "published/ladder"),
        ("published/ladder/tagmanifest-sha256.txt", "published/ladder"),
        (INDEX, "published"),
    ] {
        let redo = |line: &str| {
            let path = &line[66..];
            format!("{}  {path}\n", sha256(bytes(folder, &format!("{base}/{path}"))))
        };
        folder.write(list, folder.read(list).lines().map(redo).collect::<String>());
    }
}

#[test]
fn the_run_hash_is_that_of_the_tag_manifest_and_is_reproducible() {
    let folder = Folder::ladder("");
    let hash = sha256(bytes(&folder, "published/ladder/tagmanifest-sha256.txt"));
    assert_eq!(folder.read(INDEX), format!("{hash}  ladder/tagmanifest-sha256.txt\n"));
    assert_eq!(Folder::ladder("").read(INDEX), folder.read(INDEX));
    for target in [".", "ladder", "published", "published/ladder"] {
        let report = folder.json(0, &["verify", target, "--expect", &hash]);
        assert_eq!(report["runs"][0]["hash"], hash, "{target}");
        folder.fails("hash-mismatch", &["verify", target, "--expect", &sha256("")]);
    }
    folder.run(2, &["verify", "ladder", "--expect", &hash[..12]]);
    assert_mentions(&folder.run(2, &["verify", "lader"]), &["did you mean `ladder`"]);
}

#[test]
fn each_changed_or_missing_file_is_named_once() {
    let folder = Folder::ladder("");
    for file in [
        "bagit.txt",
        "bag-info.txt",
        "manifest-sha256.txt",
        "tagmanifest-sha256.txt",
        "run.json",
        "methodology.toml",
        "data/rows.jsonl.gz",
    ] {
        let path = format!("published/ladder/{file}");
        let original = bytes(&folder, &path);
        let only_problem = |code: &str| {
            let problems = &folder.json(1, &["verify"])["problems"];
            assert_eq!(problems.as_array().unwrap().len(), 1, "{problems}");
            assert_eq!((&problems[0]["code"], &problems[0]["file"]), (&json!(code), &json!(path)));
        };
        folder.write(&path, &original[..original.len() - 2]);
        only_problem("hash-mismatch");
        fs::remove_file(folder.path(&path)).unwrap();
        only_problem("missing-file");
        folder.write(&path, original);
    }
    folder.run(0, &["verify"]);
}

#[test]
fn additions_are_named_but_a_killed_publish_is_no_problem() {
    let folder = Folder::ladder("");
    folder.write("published/.staging/bag/data/half.gz", "x");
    folder.write("published/README.md", "x");
    folder.run(0, &["verify"]);
    let extras =
        ["published/ladder/data/deep/.x", "published/ladder/notes.txt", "published/rows.csv"];
    extras.iter().for_each(|extra| folder.write(extra, "x"));
    let problems = folder.fails("unlisted-file", &["verify"]);
    assert!(problems.iter().map(|problem| &problem["file"]).eq(extras.iter()), "{problems:?}");
    folder.write(INDEX, "");
    assert_eq!(folder.fails("unlisted-run", &["verify"])[0]["file"], "published/ladder");
    folder.fails("unlisted-run", &["verify", "ladder"]);
}

#[test]
fn converted_line_endings_and_lfs_pointers_come_with_their_cure() {
    let folder = Folder::ladder("");
    let record = "published/ladder/run.json";
    folder.write(record, folder.read(record).replace('\n', "\r\n"));
    folder.write(PART, "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n");
    assert_mentions(
        &folder.run(1, &["verify"]),
        &["line endings", "-text", "Git LFS pointer", "git lfs pull"],
    );
}

#[test]
fn a_run_cannot_be_renamed_or_hide_a_part() {
    let folder = Folder::ladder("");
    let manifest = "published/ladder/manifest-sha256.txt";
    folder.write("published/ladder/data/more.gz", "x");
    folder.write(manifest, folder.read(manifest) + &sha256("x") + "  data/more.gz\n");
    reseal(&folder);
    assert_mentions(&folder.run(1, &["verify"]), &["does not account for `data/more.gz`"]);

    let folder = Folder::ladder("");
    fs::rename(folder.path("published/ladder"), folder.path("published/other")).unwrap();
    folder.write(INDEX, folder.read(INDEX).replace("ladder", "other"));
    folder.fails("bad-archive", &["verify"]);
}

#[test]
fn a_newer_format_is_refused() {
    let folder = Folder::ladder("");
    folder.write("published/ladder/run.json", r#"{"format": 3}"#);
    reseal(&folder);
    assert_mentions(&folder.run(2, &["verify"]), &["format 3", "newer recount"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_is_not_followed() {
    let (folder, elsewhere) = (Folder::ladder(""), Folder::new());
    fs::rename(folder.path(PART), elsewhere.path("rows")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path("rows"), folder.path(PART)).unwrap();
    assert_eq!(folder.fails("bad-archive", &["verify"])[0]["file"], PART);
}

#[test]
fn a_bag_copied_out_of_its_project_verifies_alone() {
    let folder = Folder::ladder("");
    fs::rename(folder.path("published/ladder"), folder.path("download")).unwrap();
    assert_eq!(folder.json(0, &["verify", "download"])["runs"][0]["name"], "ladder");
    fs::remove_file(folder.path("download/tagmanifest-sha256.txt")).unwrap();
    folder.fails("missing-file", &["verify", "download"]);
}

#[test]
fn the_same_rows_under_another_name_are_a_warning_until_one_is_superseded() {
    let folder = Folder::ladder("");
    folder.write_rows("copy.jsonl", ladder_rows());
    assert_mentions(
        &folder.run(0, &["publish", "copy.jsonl", "--name", "copy"]),
        &["same content"],
    );
    assert_eq!(folder.json(0, &["verify"])["problems"][0]["code"], "duplicate-content");
    folder.write_rows("copy.jsonl", ladder_rows().into_iter().skip(1));
    folder.run(
        0,
        &["publish", "copy.jsonl", "--name", "right", "--supersedes", "copy", "--reason", "a copy"],
    );
    assert_eq!(folder.json(0, &["verify"])["problems"], json!([]));
}

fn foreign(version: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "bag/bagit.txt",
        format!("BagIt-Version: {version}\r\nTag-File-Character-Encoding: UTF-8\r\n"),
    );
    folder.write("bag/bag-info.txt", "Payload-Oxum: 3.1\n");
    folder.write("bag/data/50%.txt", "one");
    folder.write(
        "bag/manifest-sha512.txt",
        format!("{} data/50%25.txt\n", hex::encode_upper(Sha512::digest("one"))),
    );
    folder
}

#[test]
fn other_peoples_bags_are_validated() {
    for version in ["0.97", "1.0"] {
        let folder = foreign(version);
        folder.run(0, &["verify", "bag"]);
        folder.fails("hash-mismatch", &["verify", "bag", "--expect", &sha256("")]);
        folder.write("bag/bag-info.txt", "Payload-Oxum: 4.1\n");
        folder.fails("bad-archive", &["verify", "bag"]);
        folder.write("bag/data/50%.txt", "two");
        assert_eq!(folder.fails("hash-mismatch", &["verify", "bag"])[0]["file"], "data/50%.txt");
        folder.write("bag/data/extra", "");
        folder.fails("unlisted-file", &["verify", "bag"]);
    }
}

#[test]
fn a_bag_that_cannot_be_checked_is_never_a_pass() {
    foreign("2.0").run(2, &["verify", "bag"]);
    let folder = foreign("1.0");
    fs::rename(folder.path("bag/manifest-sha512.txt"), folder.path("bag/manifest-md5.txt"))
        .unwrap();
    assert_mentions(&folder.run(2, &["verify", "bag"]), &["manifest-md5.txt"]);
    folder.write("bag/manifest-sha256.txt", format!("{}  ../secret\n", sha256("")));
    folder.fails("bad-archive", &["verify", "bag"]);
    Folder::new().run(2, &["verify"]);
}
