use super::{METRIC, project, refuses, rerun};
use crate::folder::{Folder, assert_mentions};

const VIEW: &str =
    "[views.t]\nkind = 'table'\nrun = 'main'\nmetrics = 'acc'\nby = 'model'\nacross = 'split'\n";

/// The block as `update` writes it, without its padding.
fn block(folder: &Folder, keys: &str) -> String {
    folder.write("recount.toml", format!("{METRIC}{VIEW}{keys}"));
    folder.write("FINDINGS.md", "<!-- recount:view t -->\n<!-- /recount -->\n");
    folder.run(0, &["update"]);
    Vec::from_iter(folder.read("FINDINGS.md").split_whitespace()).join(" ")
}

#[test]
fn a_view_has_a_column_for_each_value_and_their_mean() {
    let folder = project("");
    let text = block(&folder, "average = true\ncell = '0.00% ± SD'\nbold = 'best'");
    assert_mentions(
        &text,
        &[
            "| model | dev | test | Average |",
            "| alder | **74.20% ± 2.00%** | 64.70% ± 2.00% | **69.45% ± 2.00%** |",
            "| cedar | 61.80% ± 2.00% | – | – |",
            "Each cell has n = 3.",
        ],
    );
    assert_mentions(&folder.run(0, &["explain", "t/average?model=birch"]), &["0.647"]);
    folder.run(0, &["build"]);
    assert_mentions(&folder.read("site/public/views/t.html"), &["<strong><a", "74.20% ± 2.00% SD"]);
    rerun(&folder, 0.819);
    folder.run(0, &["update"]);
    assert_mentions(&folder.read("FINDINGS.md"), &["**81.90% ± 2.00%**"]);
}

#[test]
fn a_cell_takes_any_written_form() {
    let folder = project("");
    for (example, cell) in [
        ("0.000 (SE)", "0.742 (0.012)"),
        ("0.00 [CI]", r"0.74 \[0.69–0.79\]"),
        ("0% (n = 80)", "74% (n = 3)"),
    ] {
        assert_mentions(&block(&folder, &format!("cell = '{example}'")), &[cell]);
    }
    folder.write("recount.toml", format!("{METRIC}{VIEW}cell = 'bold'"));
    refuses(&folder, "bad-config", "cannot be written as `bold`");
}

#[test]
fn bold_is_checked_like_a_number() {
    let folder = project("");
    block(&folder, "cell = '0.0%'\nbold = 'best'");
    let fresh = folder.read("FINDINGS.md");
    for (from, to, words) in
        [("**74.2%**", "74.2%", "should be bold"), ("54.1%", "**54.1%**", "should not be bold")]
    {
        folder.write("FINDINGS.md", fresh.replace(from, to));
        refuses(&folder, "stale-view", words);
        folder.run(0, &["update"]);
        assert_eq!(folder.read("FINDINGS.md"), fresh);
    }
}

#[test]
fn tied_also_marks_what_cannot_be_told_from_the_best() {
    let folder = project("");
    folder.write("rows.csv", super::rows(0.541).replace("birch,dev,2,0.5610", "birch,dev,2,0.9"));
    folder.run(0, &["publish", "--series", "main", "rows.csv"]);
    let text = block(&folder, "cell = '0.0%'\nbold = 'tied'");
    assert_mentions(&text, &["| birch | **65.4%** |", "| alder | **74.2%** | 64.7% |"]);
    let keys = format!("{}bold = 'tied'\nupdate = true", super::COLUMNS);
    super::rebind(&folder, "t.md", super::TABLE, &keys);
    folder.write("FINDINGS.md", "# Findings\n");
    folder.run(0, &["update"]);
    assert_mentions(&folder.read("t.md"), &["**65.4**", "**74.2**", " 61.8 "]);
}
