//! Tables that one quote binds as a whole, and views that are laid out like them.

mod binding;
mod bold;
mod legends;
mod quotes;
mod suggest;
mod views;

use serde_json::Value;

use crate::folder::{Folder, assert_mentions};

const METRIC: &str = "[series.main]\n[metrics.acc]\nvalue = 'mean(acc)'\nper = 'seed'\nspread = 'sd'\nbetter = 'higher'\n";
const COLUMNS: &str = "keys = { Model = 'model' }\ncolumns = { 'Dev (%)' = 'main/acc?split=dev', 'Test (%)' = 'main/acc?split=test' }\n";
const TABLE: &str = "## Scores\n
| Model |  Dev (%) | Test (%) |
| ----- | -------: | -------: |
| Alder | **74.2** |     64.7 |
| Birch |     54.1 | **75.3** |
| Cedar |     61.8 |        – |
";

/// Illustrative: each cell has three seeds, at its mean and 0.02 on either side, so its SD is 0.02.
fn rows(birch_dev: f64) -> String {
    let means = [
        ("alder,dev", 0.742),
        ("alder,test", 0.647),
        ("birch,dev", birch_dev),
        ("birch,test", 0.753),
        ("cedar,dev", 0.618),
    ];
    let mut text = String::from("model,split,seed,acc\n");
    for (keys, mean) in means {
        for (seed, offset) in [-0.02, 0.0, 0.02].into_iter().enumerate() {
            text += &format!("{keys},{seed},{:.4}\n", mean + offset);
        }
    }
    text
}

fn project(config: &str) -> Folder {
    let folder = Folder::new();
    folder.write("recount.toml", format!("{METRIC}{config}"));
    folder.write("FINDINGS.md", "# Findings\n");
    rerun(&folder, 0.541);
    folder
}

fn rerun(folder: &Folder, birch_dev: f64) {
    folder.write("rows.csv", rows(birch_dev));
    folder.run(0, &["publish", "--series", "main", "rows.csv"]);
}

/// A project in which one quote, with these further keys, binds the table `Scores` of a file.
fn bound(file: &str, text: &str, keys: &str) -> Folder {
    let folder = project("");
    rebind(&folder, file, text, keys);
    folder
}

fn rebind(folder: &Folder, file: &str, text: &str, keys: &str) {
    let quote = format!("[[quotes]]\ndocument = '{file}'\ntable = 'Scores'\n{keys}");
    folder.write("recount.toml", format!("{METRIC}{quote}"));
    folder.write(file, text);
}

/// Asserts that a strict check passes with so many claims.
#[track_caller]
fn holds(folder: &Folder, claims: usize) -> Value {
    let report = folder.json(0, &["check", "--strict"]);
    assert_eq!(report["claims"].as_array().unwrap().len(), claims, "{report:#}");
    report
}

#[track_caller]
fn refuses(folder: &Folder, code: &str, words: &str) {
    assert_mentions(&Value::from(folder.fails(code, &["check", "--strict"])).to_string(), &[words]);
}
