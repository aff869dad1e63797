//! Whatever a page says is true: its accounts, its labels, its commands, and what it says of a
//! figure that is gone. All rows here are illustrative.

mod accounts;
mod citations;
#[cfg(target_os = "linux")]
mod commands;
mod labels;
mod scope;

use regex::Regex;
use serde_json::Value;

use crate::folder::Folder;

impl Folder {
    /// Runs a line of words, which must succeed.
    #[track_caller]
    fn does(&self, line: &str) -> String {
        let words = shlex::split(line).unwrap();
        self.run(0, &Vec::from_iter(words.iter().map(String::as_str)))
    }

    /// Seals these CSV rows as a run, with more flags for `publish`.
    #[track_caller]
    fn seal_csv(&self, name: &str, rows: &str, flags: &str) {
        self.write("rows.csv", rows);
        self.does(&format!("publish rows.csv --name {name} {flags}"));
    }

    fn site_file(&self, path: &str) -> String {
        self.read(&format!("site/public/{path}"))
    }

    fn site_figures(&self) -> Vec<Value> {
        let listed: Value = serde_json::from_str(&self.site_file("figures.json")).unwrap();
        listed["figures"].as_array().unwrap().clone()
    }

    #[track_caller]
    fn site_figure(&self, address: &str) -> Value {
        self.site_figures().into_iter().find(|it| it["address"] == address).expect(address)
    }

    #[track_caller]
    fn page_of(&self, address: &str) -> String {
        self.site_file(self.site_figure(address)["page"].as_str().unwrap())
    }
}

/// The first group of each match.
fn found(pattern: &Regex, text: &str) -> Vec<String> {
    pattern.captures_iter(text).map(|it| it[1].to_owned()).collect()
}

fn unescaped(html: &str) -> String {
    html_escape::decode_html_entities(html).into_owned()
}

/// What stands between the first `start` and the next `end`, or nothing.
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let rest = text.split_once(start).map_or("", |(_, rest)| rest);
    rest.split_once(end).map_or(rest, |(inside, _)| inside)
}
