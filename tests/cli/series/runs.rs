//! Which runs a series means, and how they are published.

use super::*;
use crate::folder::assert_mentions;

#[test]
fn runs_are_numbered_and_repeating_the_command_seals_nothing() {
    let folder = project("[series.main]\nsource = 'results'\n[series.main-small]\n", "");
    assert_mentions(&folder.run(2, &["publish", "--series", "main"]), &["no files in `results`"]);
    assert_mentions(&folder.run(2, &["explain", "main/acc"]), &["has no run yet"]);
    for right in 1..=10 {
        folder.write("results/rows.csv", scores(&[("a", right)]));
        folder.run(0, &["publish", "--series", "main"]);
    }
    let again = folder.json(0, &["publish", "--series", "main"]);
    assert_eq!([&again["name"], &again["state"]], ["main-10", "unchanged"]);
    folder.seal("main-small-1", &[("a", 20)]);
    assert_eq!(folder.k_of_n("main/acc"), [10, 20]);
    assert_eq!(folder.figure("main/acc?vs=main-1")["value"], 0.45);
    let misnamed = folder.run(2, &["publish", "--series", "main", "--name", "other"]);
    assert_mentions(&misnamed, &["would not be in the series"]);
    assert_mentions(
        &folder.run(2, &["publish", "rows.csv", "--name", "main"]),
        &["name of a series"],
    );
}

#[test]
fn dates_come_before_names_and_a_correction_keeps_its_place() {
    let folder = project("[series.live]\nruns = 'w*'\n", "");
    folder.seal("w1 --date 2026-03-01", &[("a", 1)]);
    assert_mentions(
        &folder.seal("w2 --date 2026-02-01", &[("a", 2)]),
        &["`w1` of 2026-03-01 stays"],
    );
    folder.seal("mended --supersedes w2 --reason slip", &[("a", 3)]);
    assert_eq!(folder.k_of_n("live/acc"), [1, 20]);
    folder.run(0, &["withdraw", "w1", "--reason", "private"]);
    assert_eq!(folder.k_of_n("live/acc?_date=2026-02-01"), [3, 20]);
    for date in ["2026-2-1", "2026-02-30", "01/02/2026", "20260201"] {
        folder.run(2, &["publish", "rows.csv", "--name", "w9", "--date", date]);
    }
}

#[test]
fn a_model_whose_newest_rows_are_all_excluded_does_not_fall_back() {
    let folder = project(LIVE, "");
    folder.edit("methodology/v1.toml", "[metrics", "exclude.void = \"_kind = 'void'\"\n[metrics");
    folder.seal("w1 --kind fine", &[("a", 19), ("b", 5)]);
    folder.seal("w2 --kind void", &[("a", 2)]);
    let figure = folder.figure("live/acc?model=a");
    assert_eq!([&figure["n"], &figure["excluded"]["void"]], [0, 20]);
    assert_eq!(folder.k_of_n("live/acc"), [5, 20]);
}

#[test]
fn rival_corrections_fail_until_one_run_supersedes_both() {
    let [folder, branch] = [(); 2].map(|()| project(&board("w*"), ""));
    for (side, name, right) in [(&folder, "ours", 10), (&branch, "theirs", 18)] {
        side.seal("w1", &[("a", 2)]);
        side.seal(&format!("{name} --supersedes w1 --reason regraded"), &[("a", right)]);
    }
    std::fs::rename(branch.path("published/theirs"), folder.path("published/theirs")).unwrap();
    let index = "published/SHA256SUMS";
    folder.write(index, folder.read(index) + &branch.read(index));
    assert_mentions(
        &folder.fails("bad-archive", &["check"])[0].to_string(),
        &["rival corrections"],
    );
    folder.seal("settled --supersedes ours --supersedes theirs --reason agreed", &[("a", 14)]);
    folder.run(0, &["check", "--strict"]);
    assert_eq!(folder.k_of_n("board/acc?model=a"), [14, 20]);
    assert_mentions(&folder.read("published/settled/run.json"), &["\"format\": 2"]);
    assert_mentions(&folder.read("published/ours/run.json"), &["\"format\": 1"]);
}

#[test]
fn the_newest_version_in_the_line_is_the_default() {
    let folder = project("[series.old]\nmethodology = 'v1'\n", "");
    folder.write("methodology/v2.toml", RULES);
    folder.write("rows.csv", scores(&[("a", 1)]));
    assert_mentions(
        &folder.run(2, &["publish", "rows.csv", "--name", "r"]),
        &["several methodologies"],
    );
    folder.write("methodology/v2.toml", format!("follows = 'v1'\n{RULES}"));
    assert_mentions(&folder.seal("r", &[("a", 1)]), &["methodology v2"]);
    assert_mentions(
        &folder.run(0, &["publish", "rows.csv", "--series", "old"]),
        &["methodology v1"],
    );
}

#[test]
fn a_series_carries_the_flags_that_its_files_need() {
    let flags = "flags = ['--attach', 'config.json', '--drop', 'secret']";
    let folder = project(&format!("[series.main]\nsource = 'results'\n{flags}\n"), "");
    folder.write("results/rows.csv", "model,qid,ok,secret,note\na,1,1,hunter2,x\n");
    folder.write("results/config.json", "{\"seed\": 1}");
    let record =
        folder.json(0, &["publish", "--series", "main", "--drop", "note"])["record"].take();
    assert_eq!(record["sources"][0]["read"], Value::Null);
    assert_eq!(record["sources"][1]["rewritten"]["drop"], serde_json::json!(["note", "secret"]));
    assert!(!folder.run(0, &["check"]).contains("differs"));
    folder.edit("recount.toml", "--attach", "--atach");
    assert_mentions(
        &folder.run(2, &["publish", "--series", "main"]),
        &["recount.toml:3", "--atach"],
    );
}

#[test]
fn a_file_that_a_rerun_left_alone_is_no_duplicate_unless_the_runs_are_pooled() {
    let folder = project("[series.main]\nsource = 'results'\n", "");
    folder.write("results/a.csv", scores(&[("a", 1)]));
    for right in [2, 3] {
        folder.write("results/b.csv", scores(&[("b", right)]));
        assert!(!folder.run(0, &["publish", "--series", "main"]).contains("duplicate"));
    }
    folder.run(0, &["check", "--strict"]);
    folder.write("recount.toml", folder.read("recount.toml") + &board("main-*"));
    folder.fails("duplicate-content", &["check", "--strict"]);
}

#[test]
fn suggest_proposes_the_series_and_not_its_run() {
    let folder = project("[series.main]\n", "Model a has an acc of 35.0%.\n");
    folder.seal("main-1", &[("a", 7), ("b", 9)]);
    assert_mentions(&folder.run(0, &["find", "35.0%"]), &["main/acc?model=a"]);
}

#[test]
fn calc_reads_a_sealed_run_under_its_sealed_rules() {
    let folder = project("", "");
    folder.seal("w1", &[("a", 5)]);
    let figures =
        folder.json(0, &["calc", "published/w1", "-m", "acc", "--by", "_run"])["figures"].take();
    assert_eq!([&figures[0]["k"], &figures[0]["n"]], [5, 20]);
    for paths in [&["published"][..], &["published/w1", "rows.csv"]] {
        assert_mentions(
            &folder.run(2, &[&["calc", "-m", "count(*)"], paths].concat()),
            &["is sealed"],
        );
    }
    folder.write("published/w1/data/rows.csv.gz", "changed");
    assert_mentions(&folder.run(2, &["calc", "published/w1", "-m", "acc"]), &["hash-mismatch"]);
}

#[test]
fn working_files_that_a_correction_replaced_are_not_sealed_again_unawares() {
    let folder = project("[series.main]\nsource = 'results'\n", "");
    folder.write("results/rows.csv", scores(&[("a", 19)]));
    folder.run(0, &["publish", "--series", "main"]);
    folder.seal("fix --supersedes main-1 --reason slip", &[("a", 9)]);
    assert_mentions(&folder.run(0, &["check"]), &["holds the older rows of `main-1`"]);
    assert_mentions(
        &folder.run(0, &["publish", "--series", "main"]),
        &["`main-1`, which is superseded"],
    );
}
