//! What a paper says of a mean over seeds: its counts, its spreads and its tests.

use crate::folder::{Folder, assert_mentions};

const METRICS: &str = "[metrics]
acc = { value = 'rate(ok)', per = 'seed', percent = true, spread = 'sd' }
bare = { value = 'rate(ok)', per = 'seed' }
macro = { value = 'rate(ok)', strata = 'task' }
pooled = { value = 'rate(ok)' }
right = { value = 'count_if(ok)', per = 'seed' }
steady = { value = 'mean(0.996 + seed / 5000)', per = 'seed', percent = true, spread = 'sd' }
";

/// Illustrative: `a` has a mean of 75%, an SD of 11.2 and an SE of 5.0, and leads `b` in each of five
/// seeds, so Wilcoxon's p is 2/32.
fn project() -> Folder {
    let mut rows = "m,seed,task,ok\n".to_owned();
    for (model, counts) in [("a", [12, 14, 15, 16, 18]), ("b", [9, 10, 12, 12, 13])] {
        for (seed, right) in counts.into_iter().enumerate() {
            for at in 0..20 {
                let task = ["x", "x", "x", "y", "z"][at / 4];
                rows += &format!("{model},{seed},{task},{}\n", (at * 7 + seed) % 20 < right);
            }
        }
    }
    Folder::of_rows(&rows, METRICS)
}

fn write(folder: &Folder, text: &str) -> String {
    let text = text.replace("(@", "(fig:r/").replace("?a", "?m=a").replace("&b", "&vs.m=b");
    folder.write("FINDINGS.md", &text);
    text
}

fn established(test: &str) -> String {
    format!(
        "## F\n<!-- recount:finding\nid = 'f'\nstatus = 'established'\ntests = [{{ {test} }}]\n-->\n"
    )
}

#[test]
fn true_statements_pass() {
    let folder = project();
    for text in [
        "[75.0 ± 11.2 (n = 5 seeds)](@acc?a)",
        "[75.0 ± 11.2 (n = 5)](@acc?a)",
        "[75.0 ± 11.2](@acc?a) (mean ± SD, n = 5)",
        "[77.2% over 3 tasks](@macro?a)",
        "[75.0 (11.2)](@acc?a)",
        "[99.6 ± 0.0](@steady?a)",
        "[Wilcoxon p = 0.0625](@acc.p_rank?a&b)",
        "[+19.0 points (Wilcoxon p = 0.0625)](@acc?a&b)",
        "A t-test gives [p < 0.001](@acc.p?a&b) and the signed-rank test [p = 0.0625](@acc.p_rank?a&b).",
        "Mean and standard deviation over five seeds: [75.0% ± 11.2](@bare?a).",
        "| Model | SD |\n|---|---|\n| a | [75.0%](@bare?a) |",
        "Accuracy rose by [33.9](@acc?a&b&as=change).",
    ] {
        write(&folder, text);
        folder.run(0, &["check", "--strict"]);
    }
}

#[test]
fn false_statements_fail() {
    let folder = project();
    for text in [
        "Wilcoxon [p < 0.001](@acc.p?a&b)",
        "[p = 0.0625](@acc.p_rank?a&b) (Mann–Whitney)",
        "[t-test p = 0.0625](@acc.p_rank?a&b)",
        "Mean and standard deviation over five seeds: [75.0% ± 5.0](@bare?a).",
        "Mean and standard error over five seeds: [75.0 ± 11.2](@acc?a).",
        "| Model | Accuracy (SD) |\n|---|---|\n| a | [75.0% ± 5.0](@bare?a) |",
        "| Mean | SD |\n|---|---|\n| [75.0](@acc?a) | [5.0](@acc.se?a) |",
        "Accuracy (mean ± 2 SD) is [75.0 ± 11.2](@acc?a).",
        "[75.0 ± 11.2 variance](@acc?a)",
        "[75.0 (5.0)](@acc?a)",
        "The range over seeds is [61.1–88.9](@acc?a).",
        "[75.0 ± 11.2](@acc?a) (mean ± SD, n = 10)",
        "[75.0 (n = 100 seeds)](@acc?a)",
        "[77.2% over 100 tasks](@macro?a)",
        "[total 15](@right?a)",
        "Accuracy rose by [0.34](@acc?a&b&as=change).",
    ] {
        write(&folder, text);
        folder.run(1, &["check", "--strict"]);
    }
}

#[test]
fn update_leaves_an_unknown_count_and_a_verdict_of_significance() {
    let folder = project();
    for text in [
        "[75.0% (5 seeds)](@pooled?a)",
        "[70.0 (3 tasks, 5 seeds)](@acc?a)",
        "It is no gain ([p > 0.05](@acc.p?a&b)).",
        "It is a gain ([p < 0.05](@acc.p_rank?a&b)).",
        "It is significant ([p = 0.03](@acc.p_rank?a&b)).",
    ] {
        let text = write(&folder, text);
        assert_mentions(&folder.run(1, &["update"]), &["leaves it"]);
        assert_eq!(folder.read("FINDINGS.md"), text);
    }
    write(
        &folder,
        "[70.0 (n = 4 seeds)](@acc?a), [p = 0.03](@acc.p_rank?a&b), [p = 0](@acc.p?a&b)",
    );
    folder.run(0, &["update"]);
    assert_mentions(&folder.read("FINDINGS.md"), &["75.0 (n = 5 seeds)", "p = 0.06", "p = 0.00"]);
}

#[test]
fn a_stratum_that_some_seeds_lack_cannot_turn_a_comparison() {
    let mut rows = "m,seed,t,x\na,1,hard,281\n".to_owned();
    for seed in 1..6 {
        rows +=
            &format!("a,{seed},easy,88{seed}\nb,{seed},easy,90{seed}\nb,{seed},hard,30{seed}\n");
    }
    let folder =
        Folder::of_rows(&rows, "[metrics.x]\nvalue = 'mean(x)'\nper = 'seed'\nstrata = 't'\n");
    write(&folder, "[+220](@x?a&b)");
    let problems = folder.fails("reversal", &["check", "--strict"]);
    assert_mentions(&problems[0]["message"].to_string(), &["−20", "6 values of `seed, t`"]);
}

#[test]
fn rows_that_are_no_evidence_establish_nothing() {
    let big = String::from_iter((0..200).map(|at| format!("big,{}\n", at % 2)));
    let rule = "[metrics.m]\nvalue = 'rate(ok)'\nstrata = 't'\n";
    for (flat_rows, exit) in [(2, 1), (100, 0)] {
        let folder =
            Folder::of_rows(&format!("t,ok\n{big}{}", "small,1\n".repeat(flat_rows)), rule);
        write(&folder, &established("figure = 'r/m', above = 0.7"));
        folder.run(exit, &["check"]);
    }
    let rows = String::from_iter((1..=100).map(|at| format!("{at},{}\n", u8::from(at < 3))));
    let folder =
        Folder::of_rows(&format!("x,w\n{rows}"), "[metrics.m]\nvalue = 'weighted_mean(x, w)'\n");
    write(&folder, &established("figure = 'r/m', below = 3"));
    assert_mentions(&folder.run(1, &["check"]), &["most rows have no weight"]);
}
