//! A label goes with the figures that it is true of, and with no others.

use super::between;
use crate::folder::{Folder, assert_mentions};

const FINDING: &str = "## New is 99.9% reliable
<!-- recount:finding
id = 'new'
status = 'preliminary'
date = 2020-01-01
tests = [{ figure = 'old/acc?arm=a&vs.arm=b&as=ratio', above = 0.1 }]
caveats = 'Only 12.5% were read, with `p = 0.5`.'
-->
";

/// The runs `old`, which `new` supersedes, and `toy`, which is illustrative.
fn three_runs(config: &str) -> Folder {
    let folder = Folder::new();
    folder.write("recount.toml", format!("metrics.acc.value = 'rate(ok)'\n{config}"));
    folder.seal_csv("old", "arm,ok\na,1\na,0\nb,1\n", "--date 2021-01-01");
    folder.seal_csv("new", "arm,ok\na,1\na,1\nb,0\n", "--supersedes old --reason regraded");
    folder.seal_csv("toy", "arm,ok\na,0\na,1\n", "--illustrative");
    folder
}

#[test]
fn each_row_of_a_mixed_view_has_its_own_label_in_every_output() {
    let runs = "run = ['old', 'new', 'toy']";
    let folder = three_runs(&format!(
        "[views]\nall = {{ kind = 'table', {runs}, metrics = 'acc', by = '_run' }}\n\
         grid = {{ kind = 'heatmap', {runs}, metric = 'acc', x = '_run', y = 'arm' }}\n"
    ));
    folder.does("build");
    let current = folder.page_of("all/acc?_run=new");
    assert!(!current.contains("class=\"notice\"") && !current.contains("class=\"mark\""));
    assert_mentions(&folder.page_of("all/acc?_run=toy"), &["These rows are made up"]);

    let (page, csv) = (folder.site_file("views/all.html"), folder.site_file("views/all.csv"));
    for (run, mark) in [("new", ""), ("old", "superseded"), ("toy", "illustrative")] {
        let row = between(&page, &format!("<th scope=\"row\">{run}"), "</tr>");
        assert!(row.contains("data-fig"));
        assert_eq!(between(row, "<span class=\"mark\">", "<"), mark);
        let record = csv.lines().find(|line| line.starts_with(run)).unwrap();
        assert_eq!(record.rsplit(',').next(), Some(mark));
    }
    assert_mentions(&page, &["Partly superseded", "Partly illustrative"]);
    let chart = folder.site_file("views/all.svg");
    assert_mentions(&chart, &["old (superseded)", "toy (illustrative)", "partly superseded"]);
    assert!(!chart.contains("new ("));
    assert_mentions(&folder.site_file("views/grid.html"), &["_run = old (superseded)"]);
}

#[test]
fn the_feed_tells_of_superseded_evidence_under_a_new_date() {
    let folder = three_runs("");
    folder.write("FINDINGS.md", FINDING);
    folder.does("build");
    let feed = folder.site_file("feed.xml");
    let entry = |title| feed.split("<entry>").find(|it| it.contains(title)).unwrap();
    let day = between(entry("Run: new"), "<updated>", "</updated>");
    assert_mentions(entry("[preliminary]"), &["evidence superseded", "99.9% is unchecked", day]);
    assert_mentions(entry("Run: old"), &["(superseded)", "regraded", day]);
}

#[test]
fn the_overview_says_what_is_compared_and_marks_what_is_unchecked() {
    let folder = three_runs("");
    folder.write("FINDINGS.md", FINDING);
    assert_eq!(folder.json(0, &["build"])["numbers"]["unchecked"], 2);
    let ledger = folder.site_file("index.html");
    let overview = between(&ledger, "<dl class=\"overview\">", "</dl>");
    assert_mentions(overview, &["rows\">99.9%</span>", "arm = a against arm = b"]);
    assert_mentions(&ledger, &["rows\">12.5%</span>", "<code>p = 0.5</code>"]);
    assert_mentions(&folder.site_file("documents.html"), &["99.9%", "12.5%"]);
}

#[test]
fn a_metric_is_added_later_only_where_rules_were_sealed() {
    let folder = three_runs("figures.a = { run = 'new', metric = 'acc' }");
    folder.write("FINDINGS.md", "It gets [2/3](fig:a).\n");
    folder.does("build");
    assert!(!folder.site_file("index.html").contains("added later"));
    assert_eq!(folder.page_of("a").matches("No rules were sealed").count(), 1);
}

#[test]
fn arithmetic_has_the_labels_of_its_operands() {
    let folder = Folder::ladder(
        "metrics.errors.value = 'sum(error)'\n[figures]\na = { run = 'ladder', metric = 'errors' }\n\
         b = { run = 'toy', metric = 'count' }\nboth = { value = 'a / b' }\n",
    );
    folder.seal_csv("toy", "qid,correct\n1,1\n2,0\n", "--illustrative");
    folder.does("build");
    let both = folder.site_figure("both");
    assert_eq!(both["marks"], serde_json::json!(["illustrative", "added later"]));
    let badge = folder.site_file(both["badge"].as_str().unwrap());
    assert_mentions(&badge, &[">both (illustrative, added later)</text>"]);
}
