//! A table that JSON holds column by column, or in another of pandas' forms, written out as rows.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};

use super::fault::{Fault, repeated_key};
use super::scan;
use super::text::{self, entries, is_container, member};
use crate::engine::diagnostic::{Code, Problem, Result, Severity, abbreviate, counted};
use crate::engine::input::window::Window;
use crate::engine::table::Limits;

const INDEX: &str = "_index";

/// Gives JSON Lines, with every digit kept, and any warning. `names` are for a bare list of lists.
pub fn as_lines(
    name: &str,
    json: &str,
    names: &[String],
    limits: &Limits,
) -> Result<(Vec<u8>, Option<Problem>)> {
    let start = scan::space(json.as_bytes(), 0);
    let explain = |fault: Fault| {
        Window::over(name, json, 1).locate(fault.problem(json, limits), fault.at.min(json.len()))
    };
    let end = scan::value(json.as_bytes(), start, limits.json_depth).map_err(explain)?;
    if !json[end..].trim().is_empty() {
        let help = "`--input columns` reads one JSON document; for JSON Lines, use `--explode A,B`";
        let problem = refusal("more follows the JSON document".into(), help);
        return Err(Window::over(name, json, 1).locate(problem, scan::space(json.as_bytes(), end)));
    }
    let (json, mut lines) = (&json[start..end], Lines { text: String::new(), limits });
    let written = if json.starts_with('[') {
        lines.of_records(names, None, json)
    } else if is_split(json) {
        let columns = entries(member(json, "columns").unwrap_or_default());
        let names: Vec<String> = columns.map(|(_, name)| joined_name(name)).collect();
        lines.of_records(&names, member(json, "index"), member(json, "data").unwrap_or_default())
    } else if let (Some(_), Some(data)) = (member(json, "schema"), member(json, "data")) {
        entries(data).try_for_each(|(_, row)| lines.push_object(row))
    } else {
        lines.of_columns(json)
    };
    written.map_err(|problem| problem.in_file(name))?;
    Ok((lines.text.into_bytes(), doubt_orientation(json).map(|it| it.in_file(name))))
}

/// pandas' `index` form is its `columns` form with rows and columns swapped.
fn doubt_orientation(object: &str) -> Option<Problem> {
    let is_numbered =
        |json| entries(json).all(|(key, _)| key.is_none_or(|it| it.parse::<u64>().is_ok()));
    if !object.starts_with('{') || !is_numbered(object) || is_numbered(entries(object).next()?.1) {
        return None;
    }
    let message = "the columns are numbered and the rows are named, so the two may be swapped";
    let help =
        "if pandas wrote it with `orient='index'`, pass `--at .` in place of `--input columns`";
    Some(refusal(message.into(), help).with_severity(Severity::Warning))
}

/// Whether this is pandas' `split` form.
pub fn is_split(object: &str) -> bool {
    let is_list = |key| member(object, key).is_some_and(|value| value.starts_with('['));
    let first_row = member(object, "data").and_then(|data| entries(data).next());
    is_list("columns") && is_list("data") && first_row.is_none_or(|(_, row)| row.starts_with('['))
}

/// pandas names a column of several levels by a list.
fn joined_name(json: &str) -> String {
    let plain = |json| text::value(json).to_text().into_owned();
    if !is_container(json) {
        return plain(json);
    }
    let parts = entries(json).map(|(_, part)| plain(part)).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(".")
}

fn refusal(message: String, help: &str) -> Problem {
    Problem::new(Code::BadRows, message).help(help)
}

struct Lines<'a> {
    text: String,
    limits: &'a Limits,
}

impl Lines<'_> {
    fn of_records(&mut self, names: &[String], index: Option<&str>, data: &str) -> Result<()> {
        if !entries(data).all(|(_, row)| row.starts_with('[')) {
            return Err(refusal("this list holds rows, not columns".into(), "leave out `--input`"));
        }
        if let Some(name) = first_repeat(names.iter().map(String::as_str)) {
            return Err(repeated_key(name));
        }
        let mut labels = entries(index.unwrap_or_default()).map(|(_, label)| (INDEX, label));
        for (number, (_, row)) in entries(data).enumerate() {
            let values: Vec<&str> = entries(row).map(|(_, value)| value).collect();
            if values.len() != names.len() {
                let (values, names) =
                    (counted(values.len(), "value"), counted(names.len(), "name"));
                let message = format!("row {} has {values}, for {names} of columns", number + 1);
                let help = "mend the row; if the file names no columns, give them with `--columns`";
                return Err(refusal(message, help));
            }
            self.push(
                labels.next().into_iter().chain(names.iter().map(String::as_str).zip(values)),
            )?;
        }
        Ok(())
    }

    /// A member that is a single value holds for every row.
    fn of_columns(&mut self, object: &str) -> Result<()> {
        let members: Vec<(Cow<str>, &str)> =
            entries(object).map(|(name, value)| (name.unwrap_or_default(), value)).collect();
        if let Some(name) = first_repeat(members.iter().map(|(name, _)| &**name)) {
            return Err(repeated_key(name));
        }
        let members: Vec<(&str, &str)> = members.iter().map(|(name, it)| (&**name, *it)).collect();
        let has = |opener| members.iter().any(|(_, value)| value.starts_with(opener));
        if has('[') {
            self.of_lists(&members)
        } else if has('{') {
            self.of_labelled(&members)
        } else {
            let help = "leave out `--input`, and pass `--at .` if each entry is a row";
            Err(refusal("this JSON holds no list or object to be a column".into(), help))
        }
    }

    fn of_lists(&mut self, members: &[(&str, &str)]) -> Result<()> {
        let (lists, shared): (Vec<_>, Vec<_>) =
            members.iter().copied().partition(|(_, value)| value.starts_with('['));
        let values = |list| entries(list).map(|(_, value)| value).collect::<Vec<_>>();
        let lists: Vec<_> = lists.into_iter().map(|(name, list)| (name, values(list))).collect();
        let (first, length) = (lists[0].0, lists[0].1.len());
        if let Some((other, values)) = lists.iter().find(|(_, values)| values.len() != length) {
            let [first, other] = [first, other].map(|name| abbreviate(name, 60));
            let (length, theirs) = (counted(length, "value"), values.len());
            let help = "leave out `--input`, and name the lists that belong together \
                        with `--explode A,B`";
            return Err(refusal(
                format!("`{first}` has {length}, but `{other}` has {theirs}"),
                help,
            ));
        }
        for row in 0..length {
            let own = lists.iter().map(|(name, values)| (*name, values[row]));
            self.push(own.chain(shared.iter().copied()))?;
        }
        Ok(())
    }

    /// Values are matched by the labels of their rows, and not by their positions.
    fn of_labelled(&mut self, members: &[(&str, &str)]) -> Result<()> {
        let (columns, shared): (Vec<_>, Vec<_>) =
            members.iter().copied().partition(|(_, value)| is_container(value));
        let mut rows: IndexMap<Cow<str>, Vec<(&str, &str)>> = IndexMap::new();
        for (name, column) in columns {
            for (label, value) in entries(column) {
                let label = label.unwrap_or_default();
                let row = rows.entry(label.clone()).or_default();
                if row.last().is_some_and(|(last, _)| *last == name) {
                    return Err(repeated_key(&label));
                }
                row.push((name, value));
            }
        }
        for (label, row) in rows {
            let label = serde_json::Value::from(label).to_string();
            self.push([(INDEX, &*label)].into_iter().chain(row).chain(shared.iter().copied()))?;
        }
        Ok(())
    }

    fn push<'v>(&mut self, members: impl Iterator<Item = (&'v str, &'v str)>) -> Result<()> {
        let member = |(name, value)| format!("{}:{value}", serde_json::Value::from(name));
        self.push_object(&format!("{{{}}}", members.map(member).collect::<Vec<_>>().join(",")))
    }

    fn push_object(&mut self, object: &str) -> Result<()> {
        // JSON allows a line break only between its tokens.
        self.text.extend(object.split(['\r', '\n']));
        self.text.push('\n');
        self.limits.check_document_bytes(self.text.len() as u64)
    }
}

fn first_repeat<'n>(mut names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let mut seen = IndexSet::new();
    names.find(|name| !seen.insert(*name))
}
