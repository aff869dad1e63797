//! Ranks, leaders, drift, and boards that span versions.

use super::*;
use crate::folder::assert_mentions;

fn leaderboard(text: &str) -> Folder {
    let folder = project(&format!("{LIVE}{}", board("live")), text);
    folder.seal("w1", &[("a", 4), ("b", 18), ("c", 10), ("d", 10), ("e", 1)]);
    folder
}

#[test]
fn equal_values_share_a_rank_and_top_keeps_them() {
    let folder = leaderboard(BLOCK);
    let rank = |model| folder.figure(&format!("board/acc?model={model}"))["rank"].take();
    assert_eq!(["a", "b", "c", "d"].map(rank), [4, 1, 2, 2]);
    folder.edit("recount.toml", "sort = 'acc'", "top = 2");
    folder.run(0, &["update"]);
    let text = folder.read("FINDINGS.md");
    assert_mentions(&text, &["| b ", "| c ", "| d ", "the first 3 of 5 groups"]);
    assert!(!text.contains("| a "));
    assert_eq!(rank("e"), 5);
    folder.edit("recount.toml", "top = 2", "top = 1");
    folder.run(0, &["update"]);
}

#[test]
fn a_rank_goes_by_better_whichever_way_the_view_is_sorted() {
    let folder = leaderboard("[1st](fig:board/acc.rank?model=b) and [b](fig:board/best)\n");
    folder.edit("recount.toml", "sort = 'acc'", "sort = 'acc asc'");
    folder.run(0, &["check", "--strict"]);
}

#[test]
fn update_follows_the_leader_but_never_gives_it_another_groups_number() {
    let safe = "[b](fig:board/best) leads with [90%](fig:board/acc?_rank=1).\n\n";
    let fixed = "[b](fig:board/best) leads with [90%](fig:live/acc?model=b).\n";
    let folder = leaderboard(&format!("{safe}{fixed}"));
    folder.run(0, &["check", "--strict"]);
    folder.seal("w2", &[("a", 20)]);
    assert_mentions(&folder.run(1, &["update"]), &["also has a figure of `b`"]);
    let new = "[a](fig:board/best) leads with [100%](fig:board/acc?_rank=1).\n\n";
    assert_eq!(folder.read("FINDINGS.md"), format!("{new}{fixed}"));
}

#[test]
fn false_statements_of_standing_fail() {
    let folder = leaderboard("");
    for claim in [
        "[a](fig:board/best)",
        "[b and c](fig:board/best)",
        "[not b](fig:board/best)",
        "[~~b~~](fig:board/best)",
        "[90%](fig:board/best)",
        "[b](fig:board/best?model=a)",
        "[b](fig:live/best)",
        "[1](fig:board/acc.rank?model=c)",
        "[3rd](fig:board/acc.rank?model=d)",
        "[2nd worst](fig:board/acc.rank?model=d)",
        "[1](fig:live/acc.rank?model=b)",
        "[50%](fig:board/acc?_rank=3)",
    ] {
        folder.write("FINDINGS.md", claim);
        assert_eq!(folder.json(1, &["check"])["claims"][0]["ok"], false, "{claim}");
    }
}

#[test]
fn a_close_lead_is_noted_and_the_policy_may_forbid_it() {
    let folder = leaderboard("[b](fig:board/best) leads.\n");
    folder.seal("w2", &[("a", 17)]);
    assert_mentions(&folder.run(0, &["check", "--strict"]), &["the lead over `a` could be zero"]);
    folder.write("recount.toml", folder.read("recount.toml") + "[policy]\nseparate = true\n");
    folder.fails("gate-failed", &["check"]);
}

#[test]
fn a_metric_that_is_named_best_stays_a_number() {
    let folder = leaderboard("[1](fig:live/best)\n");
    folder
        .write("recount.toml", folder.read("recount.toml") + "[metrics.best]\nvalue = 'max(ok)'\n");
    folder.run(0, &["check", "--strict"]);
    folder.write("FINDINGS.md", "[b](fig:live/best)\n");
    folder.fails("bad-document", &["check"]);
}

#[test]
fn a_long_list_of_runs_never_hides_an_illustrative_one() {
    let folder = project(&board("w*"), BLOCK);
    (1..=6).for_each(|week| _ = folder.seal(&format!("w{week}"), &[(&format!("m{week}"), week)]));
    folder.seal("w7 --illustrative", &[("made-up", 20)]);
    folder.run(0, &["update"]);
    assert_mentions(&folder.read("FINDINGS.md"), &["w7 (illustrative)"]);
    folder.edit("FINDINGS.md", "w7 (illustrative), w1, w2, w3, w4", "w1, w2, w3, w4, w5");
    folder.fails("stale-view", &["check"]);
}

#[test]
fn a_board_may_span_versions_but_no_figure_may() {
    let folder = leaderboard(BLOCK);
    folder.write(
        "methodology/v2.toml",
        format!("follows = 'v1'\n{}", RULES.replace("(ok)", "(NOT ok)")),
    );
    folder.seal("w2", &[("a", 1)]);
    folder.run(0, &["update"]);
    let text = folder.read("FINDINGS.md");
    assert_mentions(
        &text,
        &["95.0% (76.4–99.1%, under v2)", "under v1)", "No group is marked best"],
    );
    assert_eq!(
        [folder.k_of_n("live/acc?model=a"), folder.k_of_n("live/acc?model=b")],
        [[19, 20], [18, 20]]
    );
    for address in ["live/acc", "live/acc?model=a&vs.model=b", "board/best"] {
        folder.run(2, &["explain", address]);
    }
    folder.edit("recount.toml", "latest", "methodology = 'v2'\nlatest");
    folder.run(0, &["update"]);
    assert_mentions(&folder.read("FINDINGS.md"), &["under methodology v2 (1 run re-scored)"]);
    assert_eq!(folder.k_of_n("live/acc?model=b"), [2, 20]);
}

#[test]
fn a_gate_that_is_added_or_adopted_spares_only_rows_that_were_replaced() {
    let gate = "[[gates]]\nname = 'not hopeless'\nrequire = 'count_if(ok) > 1'\nby = 'model'\n";
    for is_adopted in [false, true] {
        let folder = leaderboard("");
        if is_adopted {
            folder.write("methodology/v2.toml", format!("follows = 'v1'\n{RULES}{gate}"));
            folder.edit("recount.toml", "latest", "methodology = 'v2'\nlatest");
        } else {
            folder.write("recount.toml", folder.read("recount.toml") + gate);
        }
        assert_mentions(&folder.fails("gate-failed", &["check"])[0].to_string(), &["model = e"]);
        folder.seal("w2", &[("e", 2)]);
        folder.run(0, &["check", "--strict"]);
    }
}

#[test]
fn drift_follows_each_line_through_the_series_in_time() {
    for (period, second) in [("_date", "2026-01-12"), ("_run", "w1")] {
        let drift = "kind = 'drift'\nrun = 'live'\nmetric = 'acc'\nseries = 'model'";
        let folder = project(&format!("{LIVE}[views.d]\n{drift}\nperiod = '{period}'\n"), "");
        folder.seal("w9 --date 2026-01-05", &[("a", 18), ("b", 3)]);
        folder.seal("w1 --date 2026-01-12", &[("a", 6), ("b", 4)]);
        folder.seal("fix --supersedes w9 --reason slip", &[("a", 19), ("b", 3)]);
        let value = |cell: &str| {
            folder.figure(&format!("d/{cell}&{period}={second}"))["value"].as_f64().unwrap()
        };
        assert!((value("change?model=a") + 0.65).abs() < 1e-12);
        assert_eq!([value("alert?model=a"), value("alert?model=b")], [1.0, 0.0]);
    }
}

#[test]
fn a_finding_names_its_version_and_a_later_one_that_it_would_fail() {
    let text = finding("established", "figure = 'w1/acc?model=b', above = 0.5");
    let folder = leaderboard(&format!("<!-- recount:view ledger -->\n<!-- /recount -->\n{text}"));
    folder.write("methodology/v2.toml", format!("follows = 'v1'\n{RULES}"));
    folder.run(0, &["update"]);
    assert_mentions(&folder.read("FINDINGS.md"), &[", under v1"]);
    assert!(!folder.run(0, &["check", "--strict"]).contains("would fail"));
    folder.edit("methodology/v2.toml", "(ok)", "(NOT ok)");
    assert_mentions(
        &folder.run(0, &["check", "--strict"]),
        &["established under v1, and would fail under v2"],
    );
}

#[test]
fn rounding_parts_no_tie() {
    let config = format!("{}[metrics.acc]\nvalue = 'mean(x)'\nbetter = 'higher'\n", board("r"));
    let folder = Folder::of_rows("model,x\na,0.1\na,0.2\nb,0.15\nb,0.15\nc,0\n", &config);
    folder
        .write("FINDINGS.md", "[a and b](fig:board/best) are [1st](fig:board/acc.rank?model=b).\n");
    folder.run(0, &["check", "--strict"]);
}
