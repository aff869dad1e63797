//! `recount diff`.

use serde_json::{Value, json};

use crate::folder::{Folder, R1, V1, assert_mentions, ladder_rows};

const SAME_ROWS: [&str; 3] = ["diff", "ladder@v1", "ladder@v2"];
const EXCLUDING: &str = "[tables.rows]\nexclude.errored = 'error'\n";

/// Writes v2: the rules of v1 with another formula for accuracy, and more.
fn write_v2(folder: &Folder, accuracy: &str, more: &str) {
    let rules = V1.replace("\"v1\"", "'v2'\nfollows = 'v1'");
    folder.write("methodology/v2.toml", rules.replace("rate(correct)", accuracy) + more);
}

fn publish(folder: &Folder, name: &str, version: &str, rows: impl IntoIterator<Item = Value>) {
    let path = format!("results/{name}");
    folder.write_rows(&format!("{path}/rows.jsonl"), rows);
    folder.run(0, &["publish", &path, "--name", name, "--methodology", version]);
}

/// In reverse order, with q70 right under every configuration.
fn regraded() -> impl Iterator<Item = Value> {
    ladder_rows().into_iter().rev().map(|mut row| {
        row["correct"] = (row["correct"] == true || row["qid"] == "q70").into();
        row
    })
}

fn each(list: &Value, fields: &[&str]) -> Value {
    let picked = |entry: &Value| Value::from_iter(fields.iter().map(|&it| entry[it].clone()));
    list.as_array().unwrap().iter().map(picked).collect()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-12, "{found} is not {expected}");
}

#[test]
fn an_exclusion_shows_its_rule_its_n_and_its_rows() {
    let folder = Folder::ladder("");
    write_v2(&folder, "rate(correct)", EXCLUDING);
    let report = folder.json(0, &[&SAME_ROWS[..], &["--by", "config"]].concat());
    let rules = json!([["tables.rows.exclude.errored", "added"]]);
    assert_eq!(each(&report["rules"], &["path", "change"]), rules);
    let first = &report["figures"][0];
    assert_eq!(
        json!([first["group"], first["before"]["n"], first["after"]["n"]]),
        json!([{"config": "R0"}, 80, 78])
    );
    assert_near(&first["from_method"], 23.0 / 78.0 - 23.0 / 80.0);
    assert_near(&first["from_data"], 0.0);
    let rows = json!([["exclusion", "used", "excluded as errored", 6]]);
    assert_eq!(each(&report["rows"], &["kind", "from", "to", "count"]), rows);
    let sample = &report["rows"][0]["samples"][0];
    assert_eq!(sample["line"], 79);
    assert_eq!(sample["values"], json!({"qid": "q78", "config": "R0", "error": "true"}));
    assert_eq!(each(&report["claims"], &["name"]), json!([["28.8%"], ["75%"]]));
}

#[test]
fn method_and_data_add_up_and_row_order_does_not_matter() {
    let folder = Folder::ladder("");
    write_v2(&folder, "rate(correct)", EXCLUDING);
    publish(&folder, "again", "v2", regraded());
    let report = folder.json(0, &["diff", "ladder", "again", "--by", "config"]);
    let first = &report["figures"][0];
    assert_near(&first["change"], 24.0 / 78.0 - 23.0 / 80.0);
    assert_near(&first["from_data"], (1.0 / 80.0 + 1.0 / 78.0) / 2.0);
    assert_near(&first["from_method"], 23.5 / 78.0 - 23.5 / 80.0);
    let rows = json!([[null, "excluded as errored", 6], ["accuracy", "true", 3]]);
    assert_eq!(each(&report["rows"], &["name", "to", "count"]), rows);
    assert_eq!(report["claims"].as_array().unwrap().len(), 2);
}

#[test]
fn one_command_names_the_finding_that_falls_and_the_rows_that_did_it() {
    let gate = "[[gates]]\nname = 'floor'\nrequire = 'accuracy >= 0.5'\n";
    let view =
        "[views.board]\nkind = 'table'\nrun = 'ladder'\nmetrics = ['accuracy']\nby = ['config']\n";
    let folder = Folder::ladder(&format!("{gate}{view}"));
    let finding = |id, status, figure, above| {
        format!(
            "## {id}\n<!-- recount:finding\nid = '{id}'\nstatus = '{status}'\ntests = [{{ figure = '{figure}', above = {above} }}]\n-->\n\n"
        )
    };
    let ledger = [
        finding("falls", "established", "board/accuracy?config=R1", 0.5),
        finding("hunch", "preliminary", &R1[4..], 0.5),
        finding("stands", "established", &R1[4..], 0.1),
        finding("pinned", "established", "ladder@v1/accuracy?config=R1", 0.5),
    ];
    folder.write("FINDINGS.md", ledger.concat());
    let column = "[tables.rows]\ncolumns.verdict = \"correct AND length(qid) = 3 AND qid NOT LIKE 'q1%' AND qid NOT LIKE 'q2%'\"\n";
    write_v2(&folder, "rate(verdict)", column);
    let report = folder.json(0, &["diff", "v1", "v2"]);
    assert_eq!(each(&report["findings"], &["name"]), json!([["falls"], ["hunch"]]));
    assert_eq!(report["findings"][0]["after"]["ok"], false);
    assert_eq!(each(&report["gates"], &["name", "about"]), json!([["floor", "ladder"]]));
    let rows = json!([["metric", "true", "false", 23 + 30 + 28]]);
    assert_eq!(each(&report["rows"], &["kind", "from", "to", "count"]), rows);
}

#[test]
fn what_cannot_be_compared_is_said_so() {
    let folder = Folder::ladder("");
    write_v2(&folder, "rate(judged)", "[metrics.errors]\nvalue = 'rate(error)'\n");
    let judged = regraded().map(|mut row| {
        row["judged"] = true.into();
        row
    });
    publish(&folder, "again", "v2", judged);
    let figures = &folder.json(0, &["diff", "ladder", "again"])["figures"];
    assert_near(&figures[0]["change"], 1.0 - 144.0 / 240.0);
    assert_eq!(figures[0]["from_method"], Value::Null);
    assert_mentions(figures[0]["note"].as_str().unwrap(), &["v2 cannot apply to ladder", "judged"]);
    assert_eq!(
        json!([figures[1]["before"], figures[1]["note"]]),
        json!([null, "not a metric of ladder@v1"])
    );
    let said = folder.run(1, &[&SAME_ROWS[..], &["--fail-over", "9"]].concat());
    assert_mentions(&said, &["cannot apply", "1 figure (`accuracy`)"]);
}

#[test]
fn fail_over_is_in_the_units_of_the_metric() {
    let folder = Folder::ladder("");
    write_v2(&folder, "rate(correct OR error)", "");
    for (most, exit) in [("0.024", 1), ("0.025", 0), ("-1", 2), ("nan", 2)] {
        folder.run(exit, &[&SAME_ROWS[..], &[&format!("--fail-over={most}")]].concat());
    }
    write_v2(&folder, "rate(correct)", EXCLUDING);
    folder.run(0, &[&SAME_ROWS[..], &["--fail-over", "0.1"]].concat());
}

#[test]
fn keyed_rows_that_come_go_or_move_are_counted() {
    let folder = Folder::ladder("");
    let rules = "version = 'k'\n[tables.rows]\nkey = 'id'\ncolumns.cost = 'tokens * 2'\n[metrics.spend]\nvalue = 'sum(cost)'\n";
    folder.write("methodology/k.toml", rules);
    publish(&folder, "old", "k", (0..20).map(|id| json!({"id": id, "tokens": id})));
    publish(&folder, "new", "k", (1..22).map(|id| json!({"id": id, "tokens": id + 1})));
    let rows =
        json!([["absent", "used", 2], ["used", "absent", 1], ["a value", "a higher value", 19]]);
    let report = folder.json(0, &["diff", "old", "new"]);
    assert_eq!(each(&report["rows"], &["from", "to", "count"]), rows);
    assert_near(&report["figures"][0]["from_method"], 0.0);
}

#[test]
fn row_text_stays_text() {
    let folder = Folder::ladder("");
    write_v2(&folder, "rate(correct)", EXCLUDING);
    let label = "<img src=x> | [a](b)\n::error::\u{1b}[31m";
    let rows = [true, false].map(|error| json!({"qid": label, "correct": true, "error": error}));
    publish(&folder, "odd", "v1", rows);
    let arguments = ["diff", "odd", "odd@v2", "--by", "qid", "--format"];
    let [text, markdown] =
        ["text", "markdown"].map(|it| folder.run(0, &[&arguments[..], &[it]].concat()));
    assert_mentions(&markdown, &["&lt;img src=x&gt; \\| \\[a\\](b)"]);
    assert!(!markdown.contains("<img"), "{markdown}");
    assert!(!text.contains("\n::") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn a_slip_or_a_damaged_run_gives_no_figures() {
    let folder = Folder::ladder("");
    write_v2(&folder, "rate(correct)", EXCLUDING);
    for (arguments, advice) in [
        (&["diff", "lader", "ladder"][..], "did you mean `ladder`"),
        (&["diff", "ladder", "ladder@v3"], "v3"),
        (&["diff", "ladder", "v2"], "ladder@v2"),
        (&["diff", "v1", "v2", "--by", "confg"], "did you mean `config`"),
    ] {
        assert_mentions(&folder.run(2, arguments), &[advice]);
    }
    folder.write("published/ladder/data/rows.jsonl.gz", "other bytes");
    folder.fails("hash-mismatch", &SAME_ROWS);
}

#[test]
fn a_long_markdown_table_keeps_the_figures_that_moved() {
    let folder = Folder::ladder("");
    write_v2(&folder, "rate(correct OR error)", "");
    let command = ["diff", "v1", "v2", "--by", "qid", "--format", "markdown"];
    assert_eq!(folder.run(0, &command).matches(", qid = ").count(), 2);
    let said = folder.run(0, &[&command[..], &["--all"]].concat());
    assert_mentions(&said, &["2 of 160 figures", "accuracy, qid = q79", "110 rows more"]);
}

#[test]
fn a_comparison_of_the_two_runs_is_no_flip() {
    let folder = Folder::ladder("");
    publish(&folder, "again", "v1", regraded());
    let claims = "[1.25 pp](fig:again/accuracy?vs=ladder) [61.25%](fig:again/accuracy)";
    folder.write("FINDINGS.md", claims);
    let flips = &folder.json(0, &["diff", "ladder", "again"])["claims"];
    assert_eq!(each(flips, &["name"]), json!([["61.25%"]]));
    assert_eq!(flips[0]["after"]["ok"], true);
}

#[test]
fn an_adopted_rescoring_moves_and_an_uncited_run_is_left_out() {
    let folder = Folder::ladder("");
    publish(&folder, "uncited", "v1", regraded());
    write_v2(&folder, "rate(correct OR error)", "");
    folder.write("FINDINGS.md", "[62.5%](fig:ladder@v2/accuracy)");
    let report = folder.json(0, &["diff", "v2", "v1"]);
    assert_eq!(each(&report["figures"], &["run"]), json!([["ladder"], ["ladder"]]));
    assert_eq!(each(&report["claims"], &["name"]), json!([["62.5%"]]));
}
