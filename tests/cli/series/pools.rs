//! Runs that are counted together.

use super::*;
use crate::folder::assert_mentions;

const POOLED: &str = "[figures.all]\nrun = 'w*'\nmetric = 'acc'\n";

#[test]
fn a_key_in_two_runs_is_warned_of_and_supports_no_finding() {
    let folder = project(POOLED, "[50%](fig:all)\n");
    folder.seal("w1", &[("a", 4)]);
    folder.seal("w2", &[("b", 16)]);
    folder.run(0, &["check", "--strict"]);
    folder.seal("w3", &[("a", 10)]);
    assert_mentions(
        &folder.fails("repeated-rows", &["check", "--strict"])[0].to_string(),
        &["20 rows", "`w1` and `w3`"],
    );
    folder.write("FINDINGS.md", finding("established", "figure = 'all', above = 0.2"));
    folder.fails("finding-unsupported", &["check"]);
}

#[test]
fn repeats_inside_a_declared_unit_are_fine() {
    let folder = project(POOLED, "[50%](fig:all)\n");
    folder.write("methodology/v1.toml", format!("{RULES}unit = 'qid'\n"));
    folder.seal("w1", &[("a", 4)]);
    folder.seal("w2", &[("a", 16)]);
    folder.run(0, &["check", "--strict"]);
    assert_eq!(folder.figure("all")["units"], 20);
}

#[test]
fn a_roll_up_is_warned_of_when_split_and_may_group_across_runs() {
    let rules = "[tables.panel]\nfrom = 'rows'\ngroup_by = 'qid'\ncolumns.score = 'median(score)'\n\
                 [metrics.acc]\ntable = 'panel'\nvalue = 'mean(score)'\n";
    let folder = project(POOLED, "[6](fig:all)\n");
    folder.write("methodology/v1.toml", rules);
    for (judge, score) in [("a", 9), ("b", 9), ("c", 0)] {
        folder
            .write("rows.csv", format!("qid,judge,score\n1,{judge},{score}\n2,{judge},{score}\n"));
        folder.run(0, &["publish", "rows.csv", "--name", &format!("w{judge}")]);
    }
    folder.fails("repeated-rows", &["check", "--strict"]);
    folder.write("methodology/v2.toml", rules.replace("group_by", "across_runs = true\ngroup_by"));
    folder.write("recount.toml", format!("{POOLED}methodology = 'v2'\n"));
    folder.write("FINDINGS.md", "[9 (n = 2)](fig:all)\n");
    folder.run(0, &["check", "--strict"]);
    folder.run(0, &["publish", "rows.csv", "--name", "other", "--methodology", "v2"]);
    assert_mentions(&folder.read("published/other/run.json"), &["\"format\": 2"]);
}

#[test]
fn a_figure_rests_only_on_the_runs_that_have_its_rows() {
    let test =
        |model| finding("established", &format!("figure = 'live/acc?model={model}', above = 0.5"));
    let folder = project(LIVE, &test("a"));
    folder.seal("w1", &[("a", 19)]);
    folder.seal("w2 --illustrative", &[("b", 20)]);
    folder.run(0, &["check", "--strict"]);
    folder.write("FINDINGS.md", test("b"));
    folder.fails("finding-unsupported", &["check"]);
}
