//! Slips that would leave a board, or a sentence about it, false.

use super::{LIVE, RULES, board, finding, project, scores};
use crate::folder::{Folder, assert_mentions};

fn three_models(text: &str) -> Folder {
    let folder = project(&format!("{LIVE}source = 'results'\n{}", board("live")), text);
    folder.seal("w1 --date 2026-01-05", &[("ash", 18), ("box", 12), ("elm", 6)]);
    folder
}

#[test]
fn a_comparison_lies_within_one_version() {
    let folder = three_models("");
    let lenient = RULES.replace("rate(ok)", "rate(ok = 1 OR qid > 7)");
    folder.write("methodology/v2.toml", format!("follows = 'v1'\n{lenient}"));
    folder.seal("w2", &[("elm", 6)]);
    folder.write(
        "FINDINGS.md",
        finding("established", "figure = 'live/acc?model=elm&vs.model=box', above = 0"),
    );
    assert_mentions(&folder.run(1, &["check"]), &["different methodologies"]);
    let value = folder.figure("live@v1/acc?model=elm&vs.model=box")["value"].as_f64().unwrap();
    assert!((value + 0.3).abs() < 1e-12);
}

#[test]
fn a_diff_of_two_runs_is_the_board_without_the_newer_and_with_it() {
    let folder = three_models("[90%](fig:live/acc?model=ash) and [60%](fig:live/acc?model=box)\n");
    folder.seal("w2", &[("ash", 2)]);
    for newer in ["w2", "live"] {
        let claims = folder.json(0, &["diff", "w1", newer])["claims"].take();
        assert_eq!(claims.as_array().map(Vec::len), Some(1), "{claims}");
        assert_eq!(claims[0]["name"], "90%");
    }
}

#[test]
fn update_leaves_what_a_new_leader_would_make_false() {
    for text in [
        "[ash](fig:board/best) leads. It scores [90%](fig:live/acc?model=ash).\n",
        "ash ([1](fig:board/acc.rank?model=ash)) ranks above elm ([3](fig:board/acc.rank?model=elm)).\n",
        "ash, [first](fig:board/acc.rank?model=ash), beats elm, [third](fig:board/acc.rank?model=elm).\n",
        "The leader, ash, scores [90%](fig:board/acc?_rank=1).\n",
    ] {
        let folder = three_models(text);
        folder.run(0, &["check", "--strict"]);
        folder.seal("w2", &[("elm", 19)]);
        assert_mentions(&folder.run(1, &["update"]), &["leaves it"]);
        assert_eq!(folder.read("FINDINGS.md"), text);
    }
}

#[test]
fn the_words_around_a_rank_or_a_leader_are_heeded() {
    let folder = three_models("");
    for (exit, text) in [
        (1, "ash is not [first](fig:board/acc.rank?model=ash)."),
        (1, "[ash](fig:board/best) isn't the leader."),
        (1, "[ash](fig:board/best) is the worst."),
        (1, "[ash](fig:board/best) comes last."),
        (1, "box is the [2nd](fig:board/acc.rank?model=box) worst."),
        (0, "[ash](fig:board/best) leads, and elm is the worst."),
        (0, "[ash](fig:board/best) leads as of last week, not elm."),
    ] {
        folder.write("FINDINGS.md", text);
        folder.run(exit, &["check", "--strict"]);
    }
}

#[test]
fn a_correction_says_which_groups_it_lacks() {
    let said = three_models("").seal("fix --supersedes w1 --reason slip", &[("box", 11)]);
    assert_mentions(&said, &["`w1` has rows for `ash`", "`elm`", "its correction has none"]);
}

#[test]
fn corrected_rows_never_pass_a_rerun() {
    let folder = three_models("");
    folder.seal("w2 --date 2026-01-12", &[("ash", 2)]);
    folder.seal("w3 --date 2026-01-19", &[("elm", 3)]);
    folder.write("results/rows.csv", scores(&[("ash", 18), ("box", 11), ("elm", 6)]));
    let correct = ["publish", "--series", "live", "--reason", "slip", "--supersedes", "w1"];
    let said = folder.run(2, &[&correct[..], &["--supersedes", "w3"]].concat());
    assert_mentions(&said, &["`w2` lies between"]);
    folder.run(0, &correct);
    assert_mentions(&folder.run(2, &correct[..3]), &["already sealed, as the correction `w4`"]);
    let draft = folder.json(0, &["explain", "live/acc?model=ash", "--draft"]);
    assert_eq!(draft["figure"]["k"], 2);
}

#[test]
fn a_date_in_the_future_is_pointed_out() {
    assert_mentions(
        &three_models("").seal("w2 --date 2962-01-12", &[("ash", 2)]),
        &["still to come"],
    );
}
