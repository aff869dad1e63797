//! What `publish` doubts about a file, `check` repeats until it is answered. All rows are illustrative.

use crate::folder::{Folder, advised, assert_mentions};

const HEADLESS: &str = "alpha,0.5\nbeta,0.7\ngamma,0.9\n";
const REPORT: &str = r#"<testsuites><testsuite name="ok" tests="1"><testcase name="a"/></testsuite>
<testsuite name="private" tests="0" errors="1"/></testsuites>"#;

fn published(file: &str, content: &str, flags: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write(file, content);
    folder.run(0, &[&["publish", file, "--name", "r"], flags].concat());
    folder
}

#[test]
fn the_warning_is_repeated_while_the_run_is_cited_and_current() {
    let folder = published("a.csv", HEADLESS, &[]);
    folder.write("FINDINGS.md", "# Nothing yet\n");
    folder.run(0, &["check", "--strict"]);
    folder.write("FINDINGS.md", "There are [2](fig:r/count) models.\n");
    let said = folder.run(1, &["check", "--strict"]);
    assert_mentions(&said, &["is taken for the header", "a.csv:1"]);
    let advice = advised(&said, "--columns");
    let again = format!("publish a.csv --name s --supersedes r --reason headless {advice}");
    folder.run(0, &Vec::from_iter(again.split(' ')));
    folder.write("FINDINGS.md", "There are [3](fig:s/count) models.\n");
    folder.run(0, &["check", "--strict"]);
}

#[test]
fn an_accepted_warning_becomes_a_note_and_an_error_stays() {
    let folder = published("a.xml", REPORT, &[]);
    folder.write("FINDINGS.md", "We ran [1](fig:r/count) test.\n");
    let said = folder.run(1, &["check", "--strict"]);
    let entry = said.split_once("in recount.toml: ").unwrap().1.lines().next().unwrap();
    folder.write("recount.toml", format!("[accepted]\n{entry}\n"));
    assert_mentions(&folder.run(0, &["check", "--strict"]), &["accepted: REASON"]);

    folder.write("recount.toml", "[accepted]\n'' = 'all is well'\n");
    assert_mentions(&folder.run(2, &["check"]), &["several words"]);
    folder
        .write("recount.toml", "[metrics.m]\nvalue = 'sum(name)'\n[accepted]\n'a number' = 'no'\n");
    folder.write("FINDINGS.md", "[1](fig:r/m)\n");
    assert_mentions(&folder.run(1, &["check"]), &["error[bad-rows]"]);
}

#[test]
fn a_sealed_warning_quotes_nothing_when_fields_are_left_out() {
    let folder = published("a.xml", REPORT, &["--drop", "suite"]);
    let record = folder.read("published/r/run.json");
    assert!(record.contains("counts failures") && !record.contains("private"), "{record}");
}

#[test]
fn a_publish_that_fails_still_tells_how_the_file_was_read() {
    let folder = Folder::new();
    folder.write("a.csv", HEADLESS);
    let said = folder.run(2, &["publish", "a.csv", "--name", "r", "--keep", "score"]);
    assert_mentions(&said, &["is taken for the header", "--columns"]);
}

#[test]
fn a_lone_text_file_is_published_once_it_is_described() {
    let folder = published("a.txt", "m x\na 1\n", &["--delimiter", "whitespace"]);
    assert_mentions(&folder.run(2, &["publish", "a.txt", "--name", "s"]), &["`--rows a.txt`"]);
}

#[test]
fn the_advice_on_benchmarks_in_several_units_converts_them() {
    let run = |name: &str, time: u32, unit: &str| {
        format!(
            r#"{{"name": "{name}", "run_type": "iteration", "iterations": 1, "real_time": {time}, "cpu_time": 1, "time_unit": "{unit}"}}"#
        )
    };
    let folder = Folder::new();
    let runs = [run("a", 500, "us"), run("b", 2, "ms")].join(",");
    folder.write("a.json", format!(r#"{{"context": {{"num_cpus": 2}}, "benchmarks": [{runs}]}}"#));
    let (_, said) = folder.calc("a.json --input bench -m 'sum(value)'");
    let line = format!("a.json --input bench -m \"sum({})\"", advised(&said, "number("));
    assert_eq!(folder.calc(&line).0, [2.5]);
}
