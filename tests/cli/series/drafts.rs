//! `--draft`.

use super::*;
use crate::folder::assert_mentions;
use crate::publishing::snapshot;

fn drafting() -> Folder {
    let config = format!("[series.main]\nsource = 'results'\n{}", board("main"));
    let folder = project(&config, &format!("It gets [?](fig:main/acc?model=a).\n\n{BLOCK}"));
    folder.write("results/rows.csv", scores(&[("a", 5)]));
    folder
}

#[test]
fn a_draft_seals_nothing_says_so_and_passes_only_as_a_draft() {
    let folder = drafting();
    assert_mentions(&folder.run(0, &["update", "--draft"]), &["draft: updated 1 claim"]);
    assert_mentions(&folder.read("FINDINGS.md"), &["[25.0% (n = 20)]", "main-1 (draft)"]);
    let before = snapshot(folder.root());
    for format in ["text", "markdown", "github", "junit"] {
        assert_mentions(&folder.run(0, &["check", "--draft", "--format", format]), &["draft"]);
    }
    assert_eq!(folder.json(0, &["check", "--draft"])["draft"], true);
    assert_eq!(folder.json(0, &["explain", "main/acc", "--draft"])["draft"], true);
    assert_eq!(snapshot(folder.root()), before);
    assert_mentions(&folder.run(1, &["check"]), &["`results` is not sealed yet"]);
    folder.run(1, &["build"]);
    folder.run(2, &["build", "--draft"]);

    folder.run(0, &["publish", "--series", "main"]);
    folder.run(0, &["check", "--strict"]);
    folder.run(0, &["update"]);
    assert!(!folder.read("FINDINGS.md").contains("draft"));
    assert_eq!(folder.json(0, &["check", "--draft"])["draft"], false);
}

#[test]
fn numbers_from_a_draft_fail_against_the_sealed_run() {
    let folder = drafting();
    folder.run(0, &["publish", "--series", "main"]);
    folder.write("results/rows.csv", scores(&[("a", 15)]));
    assert_mentions(&folder.run(0, &["update"]), &["`results` differs from `main-1`"]);
    folder.run(0, &["update", "--draft"]);
    folder.fails("wrong-number", &["check"]);
    folder.fails("stale-view", &["check"]);
}

#[test]
fn a_draft_is_read_under_the_working_rules_and_sealed_runs_under_their_own() {
    let folder = drafting();
    folder.run(0, &["publish", "--series", "main"]);
    folder.edit("methodology/v1.toml", "rate(ok)", "rate(NOT ok)");
    let k = |address| folder.json(0, &["explain", address, "--draft"])["figure"]["k"].take();
    assert_eq!([k("main/acc"), k("main-1/acc")], [15, 5]);
    folder.run(0, &["update", "--draft"]);
    assert_mentions(&folder.run(0, &["check", "--draft", "--strict"]), &["before publishing"]);
    folder.fails("methodology-changed", &["check"]);
    folder.run(2, &["publish", "--series", "main"]);
}

#[test]
fn a_draft_faces_the_gates() {
    let folder = drafting();
    folder.write(
        "methodology/v1.toml",
        format!("{RULES}[[gates]]\nname = 'all'\nrequire = 'count = 21'\n"),
    );
    folder.fails("gate-failed", &["check", "--draft"]);
}

#[test]
fn a_source_must_exist_and_stay_inside_the_project() {
    let folder = project("", "");
    assert_mentions(&folder.run(2, &["check", "--draft"]), &["needs a series with a `source`"]);
    folder.write("recount.toml", "[series.main]\nsource = '../elsewhere'\n");
    assert_mentions(&folder.run(2, &["check", "--draft"]), &["leads outside the project"]);
    folder.run(0, &["check", "--strict"]);
}

#[test]
fn a_new_project_starts_with_a_series_that_git_ignores() {
    let folder = Folder::new();
    folder.run(0, &["init"]);
    assert!(!folder.run(0, &["check", "--strict"]).contains("note"));
    folder.write("results/rows.csv", scores(&[("a", 5)]));
    folder.write("FINDINGS.md", "There are [20](fig:main/count) rows.\n");
    folder.run(0, &["check", "--draft", "--strict"]);
    crate::history::commit(&folder);
    crate::history::git(&folder, "check-ignore -q results/rows.csv");
}
