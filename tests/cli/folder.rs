//! A scratch folder in which a test runs recount.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

pub const R0: &str = "fig:ladder/accuracy?config=R0";
pub const R1: &str = "fig:ladder/accuracy?config=R1";
pub const V1: &str = "version = \"v1\"\n[statistics]\nunit = \"qid\"\n[metrics.accuracy]\nvalue = \"rate(correct)\"\n";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// A project with the run `ladder` and two true claims. `config` is added to recount.toml.
    pub fn ladder(config: &str) -> Folder {
        let folder = Folder::new();
        folder.write("recount.toml", format!("title = \"Ladder\"\n{config}"));
        folder.write("methodology/v1.toml", V1);
        folder.write_rows("results/ladder/rows.jsonl", ladder_rows());
        folder.run(0, &["publish", "results/ladder", "--name", "ladder", "--methodology", "v1"]);
        folder.write(
            "FINDINGS.md",
            format!("# Findings\n\nAccuracy rises from [28.8%]({R0}) to [75%]({R1}).\n"),
        );
        folder
    }

    /// A project whose run `r` holds these illustrative CSV rows.
    pub fn of_rows(rows: &str, config: &str) -> Folder {
        let folder = Folder::new();
        folder.write("rows.csv", rows);
        folder.run(0, &["publish", "rows.csv", "--name", "r"]);
        folder.write("recount.toml", config);
        folder.write("FINDINGS.md", "# Findings\n");
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    /// Replaces the file, even a read-only one.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _ = std::fs::remove_file(&path);
        std::fs::write(path, content).unwrap();
    }

    pub fn write_rows(&self, name: &str, rows: impl IntoIterator<Item = Value>) {
        self.write(name, rows.into_iter().map(|row| format!("{row}\n")).collect::<String>());
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_recount"));
        command.args(arguments).current_dir(self.root());
        command
            .env("NO_COLOR", "1")
            .env("SOURCE_DATE_EPOCH", "1790000000")
            .env_remove("GITHUB_ACTIONS");
        command
    }

    /// Asserts the exit code; gives standard output, then standard error.
    #[track_caller]
    pub fn run(&self, exit: i32, arguments: &[&str]) -> String {
        self.streams(exit, arguments).concat()
    }

    #[track_caller]
    pub fn json(&self, exit: i32, arguments: &[&str]) -> Value {
        let [stdout, _] = self.streams(exit, &[arguments, &["--format", "json"]].concat());
        serde_json::from_str(&stdout).unwrap()
    }

    /// Runs `calc` with the words of this line, and gives each figure's value and any warnings.
    #[track_caller]
    pub fn calc(&self, line: &str) -> (Vec<f64>, String) {
        let words = shlex::split(&format!("calc {line} --format json")).unwrap();
        let [stdout, stderr] = self.streams(0, &Vec::from_iter(words.iter().map(String::as_str)));
        let report: Value = serde_json::from_str(&stdout).unwrap();
        let figures = report["figures"].as_array().unwrap().iter();
        (figures.map(|figure| figure["value"].as_f64().unwrap()).collect(), stderr)
    }

    /// Asserts that `calc` gives these values, and warns of nothing.
    #[track_caller]
    pub fn gives(&self, line: &str, expected: &[f64]) {
        let (values, said) = self.calc(line);
        assert!(!said.contains("warning"), "{said}");
        assert_eq!(values, expected, "{line}");
    }

    /// Asserts that `calc` refuses the words of this line, and gives what it says.
    #[track_caller]
    pub fn refusal(&self, line: &str) -> String {
        let words = shlex::split(&format!("calc {line}")).unwrap();
        self.run(2, &Vec::from_iter(words.iter().map(String::as_str)))
    }

    /// Asserts that the command exits 1 with this code of problem, and gives those problems.
    #[track_caller]
    pub fn fails(&self, code: &str, arguments: &[&str]) -> Vec<Value> {
        let report = self.json(1, arguments);
        let problems = report["problems"].as_array().unwrap();
        let found: Vec<_> =
            problems.iter().filter(|problem| problem["code"] == code).cloned().collect();
        assert!(!found.is_empty(), "expected {code}, got {problems:#?}");
        found
    }

    #[track_caller]
    fn streams(&self, exit: i32, arguments: &[&str]) -> [String; 2] {
        let said = self.command(arguments).output().unwrap();
        let streams = [said.stdout, said.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(said.status.code(), Some(exit), "recount {arguments:?}\n{}", streams.concat());
        streams
    }
}

/// Illustrative: 80 questions under R0, R1 and R2, with 23, 60 and 61 correct. The last two always error.
pub fn ladder_rows() -> Vec<Value> {
    let configs = [("R0", 0..23), ("R1", 0..60), ("R2", 2..63)];
    let rows = configs.into_iter().flat_map(|(config, right)| {
        (0..80).map(move |q| json!({"qid": format!("q{q}"), "config": config, "correct": right.contains(&q), "error": q >= 78}))
    });
    rows.collect()
}

#[track_caller]
pub fn assert_mentions(said: &str, words: &[&str]) {
    for word in words {
        assert!(said.contains(word), "expected {word:?} in:\n{said}");
    }
}

/// The first code in a message's help that starts with these words.
#[track_caller]
pub fn advised<'a>(said: &'a str, start: &str) -> &'a str {
    let help = said.split_once("help:").map_or("", |(_, help)| help);
    let found = help.split('`').skip(1).step_by(2).find(|code| code.starts_with(start));
    found.unwrap_or_else(|| panic!("expected advice that starts with {start:?} in:\n{said}"))
}
