//! What `check --base` lists, warns of and pins, and the merges that `update` mends.

use serde_json::json;

use super::*;
use crate::folder::assert_mentions;
use crate::history::{commit, git};

const BASE: [&str; 4] = ["check", "--strict", "--base", "HEAD"];
const GATE: &str = "[[gates]]\nname = 'whole'\nrequire = 'count = 20'\nby = 'model'\n";

fn committed(config: &str, text: &str) -> Folder {
    let folder = project(config, text);
    folder.seal("w1", &[("a", 18), ("b", 5)]);
    folder.run(0, &["update"]);
    commit(&folder);
    folder
}

#[test]
fn the_changes_are_the_runs_and_each_number_that_moved() {
    let folder = committed(
        &format!("{LIVE}{}", board("live")),
        &format!("[?](fig:w1/acc?model=a)\n\n{BLOCK}"),
    );
    assert_eq!(folder.json(0, &BASE)["changes"], json!([]));
    folder.seal("fix --supersedes w1 --reason slip", &[("a", 17), ("c", 5)]);
    folder.edit("FINDINGS.md", "fig:w1", "fig:fix");
    folder.run(0, &["update"]);
    let number = |address, before: Option<&str>, after: Option<&str>| json!({"kind": "number", "address": address, "before": before, "after": after});
    let [high, lower, low] = ["90.0% (n = 20)", "85.0% (n = 20)", "25.0% (n = 20)"].map(Some);
    let expected = json!([
        {"kind": "run-added", "run": "fix", "rows": 40, "date": "2026-09-21", "methodology": "v1", "illustrative": false},
        {"kind": "run-superseded", "run": "w1", "by": "fix", "reason": "slip"},
        number("fix/acc?model=a", high, lower),
        number("board/acc?model=a", high, lower),
        number("board/acc?model=c", None, low),
        number("board/acc?model=b", low, None),
    ]);
    assert_eq!(folder.json(0, &BASE)["changes"], expected);
    let summary = folder.run(0, &[&BASE[..], &["--format", "markdown"]].concat());
    assert!(summary.find("90.0%").unwrap() < summary.find("ok:").unwrap(), "{summary}");
}

#[test]
fn each_way_to_demand_less_is_warned_of() {
    let quote = "[[quotes]]\ndocument = 'a.txt'\ntext = 'Of {} rows'\nfigures = 'w1/count'\n";
    let policy = "[policy]\nmin_n = 20\nmin_strength = 0.5\nseparate = true\nunbound = 'deny'\n";
    let config = format!("documents = ['FINDINGS.md', 'README.md']\n{policy}{GATE}{quote}");
    let folder = project(&config, "It gets [90%](fig:w1/acc?model=a).\n");
    folder.write("methodology/v1.toml", format!("{RULES}{GATE}"));
    folder.write("README.md", "It gets [90%](fig:w1/acc?model=a).\n");
    folder.write("a.txt", "Of 20 rows");
    folder.seal("w1", &[("a", 18)]);
    commit(&folder);
    for (file, from, to) in [
        ("recount.toml", "'README.md'", "'!README.md'"),
        ("recount.toml", GATE, ""),
        ("recount.toml", "count = 20", "count > 0"),
        ("recount.toml", "by = 'model'", "by = 'model'\nseverity = 'warning'"),
        ("recount.toml", quote, ""),
        ("recount.toml", "min_n = 20", "min_n = 19"),
        ("recount.toml", "min_strength = 0.5", ""),
        ("recount.toml", "separate = true", ""),
        ("recount.toml", "'deny'", "'warn'"),
        ("recount.toml", "[policy]", "[policy]\nillustrative = true"),
        ("recount.toml", "[policy]", "[accepted]\n'a summary' = 'it is a model'\n[policy]"),
        ("README.md", "[90%](fig:w1/acc?model=a)", "[95%](fig:given)"),
        ("README.md", "[90%](fig:w1/acc?model=a)", "[95%](https://example.org)"),
    ] {
        folder.edit(file, from, to);
        folder.fails("checks-weakened", &BASE);
        folder.run(0, &["check", "--base", "HEAD"]);
        git(&folder, "checkout -q .");
    }
    for (from, to) in [("'whole'", "'complete'"), ("min_strength = 0.5", "min_strength = 0.9")] {
        folder.edit("recount.toml", from, to);
        folder.run(0, &BASE);
    }
    folder.write("methodology/v2.toml", format!("follows = 'v1'\n{RULES}"));
    folder.fails("checks-weakened", &BASE);
}

#[test]
fn a_test_is_pinned_by_its_figure_and_by_nothing_else_in_the_view() {
    let config = format!("{LIVE}{}[metrics.other]\nvalue = 'mean(qid)'\n", board("live"));
    let folder =
        committed(&config, &finding("established", "figure = 'board/acc?model=a', above = 0.5"));
    folder.write(
        "methodology/v2.toml",
        format!("follows = 'v1'\n{RULES}[metrics.more]\nvalue = 'count(*)'\n"),
    );
    folder.write(
        "methodology/v3.toml",
        RULES.replace("[metrics", "exclude.hard = 'qid > 17'\n[metrics"),
    );
    commit(&folder);
    for (from, to, is_lawful) in [
        ("['acc']", "['other', 'acc']", true),
        ("sort = 'acc'", "top = 1\ntotal = true\ntitle = 'T'", true),
        ("mean(qid)", "max(qid)", true),
        ("latest", "methodology = 'v2'\nlatest", true),
        ("latest", "methodology = 'v3'\nlatest", false),
        ("sort = 'acc'", "where = 'qid < 18'", false),
        ("'w*'", "'w1'", false),
    ] {
        folder.edit("recount.toml", from, to);
        if is_lawful {
            folder.run(0, &BASE);
        } else {
            folder.fails("history-changed", &BASE);
        }
        git(&folder, "checkout -q .");
    }
}

#[test]
fn rules_that_are_not_sealed_yet_are_pinned_too() {
    for address in ["w2/acc", "main/acc", "w2@v1/acc"] {
        let test = format!("figure = '{address}', above = 0.5");
        let folder = project("[series.main]\nruns = 'w*'\n", &finding("open", &test));
        commit(&folder);
        folder.edit("methodology/v1.toml", "better", "label = 'Accuracy'\nbetter");
        folder.run(0, &BASE);
        folder.edit("methodology/v1.toml", "[metrics", "exclude.hard = 'qid > 7'\n[metrics");
        folder.fails("history-changed", &BASE);
        folder.seal("w2", &[("a", 8)]);
        folder.write("FINDINGS.md", finding("established", &test));
        folder.fails("history-changed", &BASE);
    }
}

#[test]
fn a_retraction_is_no_way_to_redefine_a_figure() {
    let figure =
        |condition| format!("[figures.g]\nrun = 'w1'\nmetric = 'acc'\nwhere = '{condition}'\n");
    let folder = committed(&figure("qid < 20"), &finding("open", "figure = 'g', above = 0.6"));
    folder.edit("FINDINGS.md", "'open'", "'retracted'");
    folder.write("recount.toml", figure("qid < 5"));
    folder.fails("history-changed", &BASE);
    folder.write("recount.toml", "");
    folder.run(0, &BASE);
    commit(&folder);
    folder.write("recount.toml", figure("qid < 5"));
    folder.fails("history-changed", &BASE);
}

#[test]
fn a_test_may_follow_a_correction_but_not_move_to_another_run() {
    let folder = committed("", &finding("established", "figure = 'w1/acc?model=a', above = 0.5"));
    folder.seal("w2", &[("a", 20)]);
    folder.seal("fix --supersedes w1 --reason slip", &[("a", 19)]);
    folder.edit("FINDINGS.md", "w1/", "fix/");
    assert_mentions(&folder.run(0, &BASE), &["now tests `fix/acc?model=a`"]);
    folder.edit("FINDINGS.md", "fix/", "w2/");
    folder.fails("history-changed", &BASE);
}

#[cfg(unix)]
#[test]
fn a_document_behind_a_link_keeps_its_promises() {
    let folder = project("", "");
    folder.write(".notes/real.md", finding("open", "figure = 'w1/acc', above = 0.5"));
    std::fs::remove_file(folder.path("FINDINGS.md")).unwrap();
    std::os::unix::fs::symlink(".notes/real.md", folder.path("FINDINGS.md")).unwrap();
    commit(&folder);
    folder.edit(".notes/real.md", "0.5", "0.1");
    folder.fails("history-changed", &BASE);
}

#[test]
fn update_mends_the_merge_of_two_branches_that_each_publish() {
    let text =
        format!("[?](fig:board/best) leads.\n\n{BLOCK}\nThere are [?](fig:live/count) rows.\n");
    let folder = committed(&format!("{LIVE}{}", board("live")), &text);
    // GitHub's merges take no notice of `merge=union`.
    folder.write(".git/info/attributes", "published/SHA256SUMS merge=text\n");
    for (branch, rows) in [("one", &[("c", 19)][..]), ("two", &[("d", 20), ("e", 1)])] {
        git(&folder, &format!("checkout -q -b {branch}"));
        folder.seal(&format!("w-{branch}"), rows);
        folder.run(0, &["update"]);
        std::fs::remove_file(folder.path("rows.csv")).unwrap();
        commit(&folder);
        git(&folder, "checkout -q -");
    }
    git(&folder, "merge -q one");
    let merge = ["-c", "user.name=test", "-c", "user.email=test@example.org", "merge", "two"];
    std::process::Command::new("git").args(merge).current_dir(folder.root()).output().unwrap();
    assert_mentions(&folder.read("FINDINGS.md"), &["<<<<<<<"]);
    assert_mentions(&folder.run(1, &["check"]), &["holds a merge conflict"]);
    folder.run(0, &["update"]);
    folder.run(0, &["check", "--strict", "--base", "one"]);
    let text = folder.read("FINDINGS.md");
    assert_mentions(&text, &["[d](fig:board/best)", "| c ", "| e ", "[100]"]);
    assert!(!text.contains("======="), "{text}");
}

#[test]
fn a_conflict_in_the_authors_words_is_left_to_them() {
    let sides =
        "<<<<<<< HEAD\nOurs: [40](fig:w1/count)\n=======\nTheirs: [40](fig:w1/count)\n>>>>>>> b\n";
    let folder = committed("", "");
    folder.write("FINDINGS.md", sides);
    folder.run(0, &["update"]);
    assert_eq!(folder.read("FINDINGS.md"), sides);
}

#[test]
fn a_gate_is_weakened_through_its_metric_or_its_version() {
    let gate = "[[gates]]\nname = 'enough'\nrequire = 'answered >= 20'\nby = 'model'\n";
    let config = format!("{LIVE}methodology = 'v2'\n[metrics.answered]\nvalue = 'count'\n{gate}");
    let folder = project(&config, "It gets [90%](fig:live/acc?model=a).\n");
    folder.write("methodology/v2.toml", format!("follows = 'v1'\n{RULES}{GATE}"));
    folder.seal("w1", &[("a", 18)]);
    commit(&folder);
    for (from, to, said) in [
        ("'count'", "'count * 4'", "reads `answered`, which has been redefined"),
        ("'v2'", "'v1'", "the gate `whole` has been dropped in `v1`"),
    ] {
        folder.edit("recount.toml", from, to);
        assert_mentions(&folder.run(1, &BASE), &[said]);
        git(&folder, "checkout -q .");
    }
}

#[test]
fn a_series_cannot_quietly_lose_a_run_nor_a_leader_its_claim() {
    let text = "[a](fig:board/best) leads. It is a small board.\n";
    let folder = committed(&format!("{LIVE}{}", board("live")), text);
    folder.seal("w2", &[("a", 1)]);
    folder.edit("recount.toml", "'w*'", "'w1'");
    assert_mentions(&folder.run(1, &BASE), &["no longer takes the run `w2`"]);
    folder.edit("recount.toml", "'w1'", "'w*'");
    folder.edit("FINDINGS.md", "[a](fig:board/best)", "a");
    assert_mentions(&folder.run(1, &BASE), &["still says `a`, which is no longer a claim"]);
    folder.edit("FINDINGS.md", "a leads. ", "");
    folder.run(0, &BASE);
}
