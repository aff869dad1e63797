//! `init`, the worked examples, and the frozen project of each released format.

use std::collections::BTreeSet;
use std::path::Path;

use crate::folder::{Folder, assert_mentions};

const EXAMPLES: [&str; 5] = ["grounding", "guardrails", "judges", "localization", "paper"];

#[test]
fn a_new_project_checks_and_builds_and_nothing_is_overwritten() {
    let folder = Folder::new();
    folder.write("new/FINDINGS.md", "# Mine\n");
    assert_eq!(folder.json(0, &["init", "new", "--github"])["kept"][0], "FINDINGS.md");
    assert_eq!(folder.read("new/FINDINGS.md"), "# Mine\n");
    assert!(folder.path("new/.github/workflows/recount-pages.yml").is_file());
    folder.run(0, &["init"]);
    folder.run(0, &["check", "--strict"]);
    folder.run(0, &["build"]);
    assert_mentions(&folder.run(2, &["init", "--example", "judges"]), &["in the example's way"]);
    assert!(!folder.path("methodology").exists());
    assert_mentions(&folder.run(2, &["init", "--example", "judge"]), &["did you mean `judges`?"]);
}

#[test]
fn each_example_is_written_whole_and_builds() {
    for name in EXAMPLES {
        let folder = Folder::new();
        folder.run(0, &["init", "--example", name]);
        let report = folder.json(0, &["check", "--strict"]);
        assert!(report["numbers"]["checked"].as_u64().unwrap() > 20, "{name}");
        assert!(
            folder.json(0, &["list"])["runs"]
                .as_array()
                .unwrap()
                .iter()
                .all(|run| run["illustrative"] == true)
        );
        folder.run(0, &["build"]);
    }
}

#[test]
fn together_they_use_every_kind_of_view() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let configs = EXAMPLES
        .map(|name| std::fs::read_to_string(examples.join(name).join("recount.toml")).unwrap())
        .concat();
    let kinds: BTreeSet<_> =
        configs.lines().filter_map(|line| line.strip_prefix("kind = ")).collect();
    assert_eq!(kinds.len(), 11, "{kinds:?}");
}

#[test]
fn the_frozen_project_of_format_2_gives_the_same_figures() {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/format-2");
    let report = Folder::new().json(0, &["check", frozen.to_str().unwrap(), "--strict"]);
    assert_eq!(report["claims"].as_array().unwrap().len(), 13);
}

#[test]
fn the_frozen_project_of_format_1_gives_the_same_figures() {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/format-1");
    let (folder, frozen) = (Folder::new(), frozen.to_str().unwrap());
    let report = folder.json(0, &["check", frozen, "--strict"]);
    assert_eq!(report["claims"].as_array().unwrap().len(), 36);
    assert_eq!(report["runs"][1]["superseded_by"]["run"], "trial");
    let hash = "af285b62ce98bad2a5f025641f14e088f63691a28909438433c4694caf66414e";
    folder.run(
        0,
        &["-C", frozen, "verify", "trial", "--expect", hash, "--signers", "allowed_signers"],
    );
    folder.run(0, &["-C", frozen, "list", "old"]);
}
