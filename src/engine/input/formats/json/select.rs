//! Writing JSON again with only some of its fields. Numbers keep the digits they were written with.

use std::io::Write;

use super::document::{DocumentStream, steps_to_rows};
use super::text::{compact, entries, is_container};
use crate::engine::diagnostic::Result;
use crate::engine::input::choice::{Chooser, cannot_write};
use crate::engine::input::window::Window;
use crate::engine::table::Limits;
use crate::engine::value::{FieldPath, Step};

/// The part of a chosen field's path that is still to be matched.
#[derive(Clone, Copy)]
struct Trail<'a> {
    field: usize,
    steps: &'a [Step],
}

/// Writes each document on a line of its own. Fields are named from the top of a document or,
/// given `at`, from its rows; a path goes through a list to each element, and `*` is any key.
pub fn rewrite(
    window: Window,
    at: Option<&FieldPath>,
    chooser: &mut Chooser,
    limits: &Limits,
    output: &mut dyn Write,
) -> Result<()> {
    let paths = spellings(chooser.fields(), at);
    let trails: Vec<Trail> =
        paths.iter().map(|(field, steps)| Trail { field: *field, steps }).collect();
    let limits = Limits { row_bytes: limits.document_bytes, ..*limits };
    let mut documents = DocumentStream::new(window, &limits);
    let mut line = String::new();
    while documents.next_document()?.is_some() {
        let length = documents.scan_value()?;
        line.clear();
        write_chosen(&documents.window.rest()[..length], &trails, chooser, &mut line);
        writeln!(output, "{line}").map_err(cannot_write)?;
        documents.window.advance(length);
    }
    Ok(())
}

/// Every path that a field's name can mean, with the field's number.
fn spellings(fields: &[FieldPath], at: Option<&FieldPath>) -> Vec<(usize, Vec<Step>)> {
    let to_rows = at.map(|at| [steps_to_rows(at), &[Step::Key("*".into())]].concat());
    let mut paths = Vec::new();
    for (number, field) in fields.iter().enumerate() {
        for steps in [field.0.clone(), FieldPath::single(field.to_string()).0] {
            paths.extend(to_rows.iter().map(|start| (number, [&start[..], &steps].concat())));
            paths.push((number, steps));
        }
    }
    paths
}

fn write_chosen(json: &str, trails: &[Trail], chooser: &mut Chooser, output: &mut String) {
    let is_list = json.starts_with('[');
    output.push(if is_list { '[' } else { '{' });
    let empty = output.len();
    for (index, (key, value)) in entries(json).enumerate() {
        let onward: Vec<Trail> =
            trails.iter().filter_map(|trail| trail.follow(key.as_deref(), index)).collect();
        let arrived = onward.iter().filter(|trail| trail.steps.is_empty());
        let is_named = arrived.clone().next().is_some();
        arrived.for_each(|trail| chooser.note_found(trail.field));
        let goes_on = is_container(value) && onward.iter().any(|trail| !trail.steps.is_empty());
        let is_whole = is_named == chooser.keeps_named();
        let is_partial = !is_named && goes_on;
        if is_named && goes_on {
            // Only to learn whether the fields named inside this one exist.
            write_chosen(value, &onward, chooser, &mut String::new());
        }
        if !(is_partial || is_whole || is_list) {
            continue;
        }
        if output.len() > empty {
            output.push(',');
        }
        if let Some(key) = key {
            output.push_str(&serde_json::Value::from(key).to_string());
            output.push(':');
        }
        match (is_partial, is_whole) {
            (true, _) => write_chosen(value, &onward, chooser, output),
            (false, true) if value.ends_with("Infinity") => output.push_str(value),
            (false, true) => output.push_str(&compact(value)),
            // The other elements keep their positions.
            (false, false) => output.push_str("null"),
        }
    }
    output.push(if is_list { ']' } else { '}' });
}

impl<'a> Trail<'a> {
    fn follow(self, key: Option<&str>, index: usize) -> Option<Trail<'a>> {
        let (step, rest) = self.steps.split_first()?;
        let steps = match (step, key) {
            (Step::Key(wanted), _) if wanted == "*" => rest,
            (Step::Key(wanted), Some(key)) if wanted == key => rest,
            (Step::Index(wanted), None) if *wanted == index => rest,
            (Step::Key(_), None) => self.steps,
            _ => return None,
        };
        Some(Trail { steps, ..self })
    }
}
