//! Supersession, withdrawal, signatures and `check --base`.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::archives::{INDEX, PART, reseal};
use crate::folder::{Folder, assert_mentions, ladder_rows};
use crate::publishing::snapshot;

const TAG_MANIFEST: &str = "published/ladder/tagmanifest-sha256.txt";
const SIGNATURE: &str = "published/ladder/tagmanifest-sha256.txt.sig";
const NOTICE: &str = "published/ladder/withdrawn.json";
const REPUBLISH: [&str; 4] = ["publish", "results/ladder", "--name", "ladder"];

#[track_caller]
fn tool(folder: &Folder, program: &str, arguments: &[&str], input: Stdio) {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder.root()).stdin(input);
    let said = command
        .env("GIT_CONFIG_GLOBAL", folder.path("no-config"))
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .output()
        .unwrap();
    assert!(
        said.status.success(),
        "{program} {arguments:?}: {}",
        String::from_utf8_lossy(&said.stderr)
    );
}

#[track_caller]
pub fn git(folder: &Folder, words: &str) {
    let words = format!("-c user.name=test -c user.email=test@example.org {words}");
    tool(folder, "git", &Vec::from_iter(words.split(' ')), Stdio::null());
}

pub fn commit(folder: &Folder) {
    ["init -q", "add -A", "commit -qm test --allow-empty"]
        .iter()
        .for_each(|words| git(folder, words));
}

fn make_key(folder: &Folder, kind: &str, passphrase: &str) {
    let mut arguments = vec!["-q", "-N", passphrase, "-f", "key", "-t"];
    arguments.extend(kind.split(' '));
    tool(folder, "ssh-keygen", &arguments, Stdio::null());
    folder.write("signers", format!("me {}", folder.read("key.pub")));
}

fn forge(folder: &Folder) {
    let record = "published/ladder/run.json";
    folder.write(record, folder.read(record).replace("\"title\": null", "\"title\": \"forged\""));
    reseal(folder);
}

#[test]
fn a_superseded_run_stays_and_cannot_be_removed_or_swapped() {
    let folder = Folder::ladder("");
    folder.write_rows("fixed.jsonl", ladder_rows().into_iter().skip(1));
    let supersede = |name| {
        [
            "publish",
            "fixed.jsonl",
            "--name",
            name,
            "--supersedes",
            "ladder",
            "--reason",
            "q0 leaked",
        ]
    };
    folder.run(0, &supersede("fixed"));
    folder.run(0, &supersede("fixed"));
    assert_mentions(&folder.run(2, &supersede("third")), &["--supersedes fixed"]);
    assert_eq!(
        folder.json(0, &["verify", "ladder"])["runs"][0]["superseded_by"],
        json!({"run": "fixed", "reason": "q0 leaked"})
    );
    forge(&folder);
    assert_mentions(&folder.run(1, &["verify"]), &["a different run has that name"]);
    fs::remove_dir_all(folder.path("published/ladder")).unwrap();
    folder.write(INDEX, folder.read(INDEX).lines().nth(1).unwrap());
    assert_mentions(&folder.run(1, &["verify"]), &["not published here"]);
}

#[test]
fn a_withdrawal_is_public_final_and_fails_the_claims() {
    let folder = Folder::ladder("");
    let (index, part) = (folder.read(INDEX), fs::read(folder.path(PART)).unwrap());
    let withdraw = ["withdraw", "ladder", "--reason", "personal data"];
    folder.run(2, &["withdraw", "ladder", "--reason", " "]);
    folder.run(0, &withdraw);
    assert!(!folder.path("published/ladder/data").exists() && folder.read(INDEX) == index);
    assert_mentions(&folder.run(0, &["verify", "--quiet"]), &["withdrawn", "personal data"]);
    assert_mentions(&folder.run(1, &["check"]), &["withdrawn", "FINDINGS.md:3"]);
    folder.write("FINDINGS.md", "# Findings\n");
    assert_mentions(&folder.run(0, &["check", "--strict"]), &["withdrawn", "personal data"]);
    assert_mentions(&folder.run(2, &REPUBLISH), &["withdrawn"]);

    let finished = snapshot(folder.root());
    folder.write(PART, part);
    assert_mentions(&folder.run(1, &["verify"]), &["still holds 1 file"]);
    folder.run(0, &withdraw);
    assert_eq!(snapshot(folder.root()), finished);
}

#[test]
fn a_notice_excuses_nothing_but_its_own_runs_payload() {
    let folder = Folder::ladder("");
    folder.run(0, &["withdraw", "ladder", "--reason", "personal data"]);
    folder.run(0, &["publish", "results", "--name", "other"]);
    fs::remove_dir_all(folder.path("published/other/data")).unwrap();
    folder.write("published/other/withdrawn.json", folder.read(NOTICE));
    folder.fails("missing-file", &["verify", "other"]);
    folder.write("published/ladder/methodology.toml", "");
    folder.fails("hash-mismatch", &["verify", "ladder"]);
}

#[test]
fn signatures_pass_both_ways_with_ssh_keygen() {
    for kind in ["ed25519", "ecdsa", "ecdsa -b 384", "ecdsa -b 521", "rsa"] {
        let folder = Folder::ladder("");
        make_key(&folder, kind, "");
        let verify = ["verify", "--signers", "signers"];
        folder.fails("bad-signature", &verify);
        folder.run(0, &[&REPUBLISH[..], &["--sign", "key"]].concat());
        let check = ["-Y", "verify", "-f", "signers", "-I", "me", "-n", "recount", "-s", SIGNATURE];
        tool(
            &folder,
            "ssh-keygen",
            &check,
            fs::File::open(folder.path(TAG_MANIFEST)).unwrap().into(),
        );

        for (namespace, exit) in [("git", 1), ("recount", 0)] {
            fs::remove_file(folder.path(SIGNATURE)).unwrap();
            tool(
                &folder,
                "ssh-keygen",
                &["-Y", "sign", "-f", "key", "-n", namespace, TAG_MANIFEST],
                Stdio::null(),
            );
            folder.run(exit, &verify);
        }
        assert_eq!(folder.json(0, &verify)["runs"][0]["signed_by"], "me");
        folder.write("expired", format!("me valid-before=\"20200101\" {}", folder.read("key.pub")));
        folder.fails("bad-signature", &["verify", "--signers", "expired"]);
        forge(&folder);
        folder.fails("bad-signature", &["verify"]);
    }
}

#[test]
fn a_key_with_a_passphrase_gets_the_command_to_use() {
    let folder = Folder::ladder("");
    make_key(&folder, "ed25519", "a passphrase");
    let said = folder.run(2, &["publish", "results", "--name", "r", "--sign", "key"]);
    assert_mentions(
        &said,
        &["ssh-keygen -Y sign -f key -n recount published/r/tagmanifest-sha256.txt"],
    );
    assert!(!folder.path("published/r").exists());
}

const BASE: [&str; 3] = ["check", "--base", "HEAD"];

#[test]
fn the_base_catches_a_forged_or_removed_run_in_a_subfolder() {
    let (inner, outer) = (Folder::ladder(""), Folder::new());
    let copy = || {
        for file in snapshot(inner.root()).keys() {
            outer.write(
                &format!("a study/{}", file.display()),
                fs::read(inner.root().join(file)).unwrap(),
            );
        }
    };
    let check = [&["-C", "a study"], &BASE[..]].concat();
    copy();
    commit(&outer);
    outer.run(0, &check);
    forge(&inner);
    copy();
    outer.run(0, &check[..3]);
    assert_eq!(outer.fails("history-changed", &check)[0]["file"], TAG_MANIFEST);
    fs::remove_dir_all(outer.path("a study/published")).unwrap();
    outer.fails("history-changed", &check);
}

#[test]
fn a_withdrawal_passes_the_base_and_is_reported_but_its_notice_is_then_fixed() {
    let folder = Folder::ladder("");
    commit(&folder);
    folder.write("FINDINGS.md", "# Findings\n");
    folder.run(0, &["withdraw", "ladder", "--reason", "personal data"]);
    assert_mentions(&folder.run(0, &BASE), &["has been withdrawn"]);
    commit(&folder);
    folder.write(NOTICE, folder.read(NOTICE).replace("personal data", "routine"));
    assert_eq!(folder.fails("history-changed", &BASE)[0]["file"], NOTICE);
}

#[test]
fn a_finding_may_be_reworded_moved_or_retracted_but_not_rewritten() {
    const GAIN: &str = "[figures.gain]\nrun = 'ladder'\nmetric = 'accuracy'\nsubject = \"config = 'R1'\"\nbaseline = \"config = 'R0'\"\n";
    let finding = |title: &str, rest: &str| {
        format!("# Findings\n\n## {title}\n<!-- recount:finding\nid = 'a'\n{rest}\n-->\n")
    };
    let stated = "status = 'established'\ntests = [{ figure = 'gain', above = 0.2 }]";
    let folder = Folder::ladder(GAIN);
    folder.write("FINDINGS.md", finding("It helps", stated));
    commit(&folder);
    for lawful in [
        finding("It helps a lot", &stated.replace("0.2", "0.20")),
        finding("It helps", &stated.replace("}]", "}, { figure = 'gain', below = 0.9 }]")),
        finding("It helps", &stated.replace("'established'", "'retracted'\nreason = 'a leak'")),
    ] {
        folder.write("FINDINGS.md", lawful);
        folder.run(0, &BASE);
    }
    for unlawful in [
        "# Findings\n".to_owned(),
        finding("It helps", &stated.replace("0.2", "0.1")),
        finding("It helps", "status = 'open'"),
    ] {
        folder.write("FINDINGS.md", unlawful);
        folder.fails("history-changed", &BASE);
    }
    folder.write("FINDINGS.md", finding("It helps", stated));
    folder.write("recount.toml", GAIN.replace("R1", "R2"));
    assert_eq!(folder.fails("history-changed", &BASE)[0]["file"], "recount.toml");
    folder.write("recount.toml", format!("documents = ['other.md']\n{GAIN}"));
    folder.write("other.md", "# Other\n");
    folder.fails("history-changed", &BASE);
    folder.write("other.md", finding("It helps", stated));
    folder.run(0, &BASE);
}

#[test]
fn a_base_that_cannot_be_read_is_never_a_pass() {
    let folder = Folder::ladder("");
    commit(&folder);
    commit(&folder);
    for base in ["--base=no-such-ref", "--base=--all", "--base=", "--base=HEAD:FINDINGS.md"] {
        folder.run(2, &["check", base]);
    }
    git(&folder, "clone -q --no-local --depth 1 . shallow");
    assert_mentions(
        &folder.run(2, &["-C", "shallow", "check", "--base", "HEAD~1"]),
        &["shallow", "fetch-depth: 0"],
    );
}

#[test]
fn a_project_takes_its_history_along_when_it_moves() {
    let folder = Folder::ladder("");
    commit(&folder);
    std::fs::create_dir(folder.path("paper")).unwrap();
    git(&folder, "mv published methodology recount.toml FINDINGS.md paper");
    let check = ["-C", "paper", "check", "--base", "HEAD"];
    assert_mentions(&folder.run(0, &check), &["which has 1 run"]);
    std::fs::remove_dir_all(folder.path("paper/published")).unwrap();
    folder.write("paper/FINDINGS.md", "");
    folder.fails("history-changed", &check);
}
