//! The elements that `explode` makes rows of.

use std::borrow::Cow;
use std::collections::HashSet;

use super::fault::repeated_key;
use super::text;
use crate::engine::diagnostic::{Code, Problem, Result, abbreviate, counted};
use crate::engine::table::Explode;

pub struct Element<'a> {
    pub json: &'a str,
    /// Its name, if an object holds it.
    pub key: Option<Cow<'a, str>>,
    /// The position in the field's own list of the element, or of the list that holds it.
    pub outer: usize,
}

/// The elements of a field, which are none if it is missing.
pub fn elements<'a>(field: &Explode, json: &'a str) -> Result<Vec<Element<'a>>> {
    let mut found = entries_of(field, json, "name a field that holds a list")?;
    for _ in 0..field.deeper {
        let mut inner = Vec::new();
        for Element { json, outer, .. } in found {
            let own = entries_of(field, json, "leave out a `[]`, since this list holds no lists")?;
            inner.extend(own.into_iter().map(|element| Element { outer, ..element }));
        }
        found = inner;
    }
    Ok(found)
}

fn entries_of<'a>(field: &Explode, json: &'a str, help: &str) -> Result<Vec<Element<'a>>> {
    if !text::is_container(json) && !text::value(json).is_null() {
        let found = abbreviate(json, 40);
        let message = format!("cannot explode `{field}`: it is `{found}`, not a list or an object");
        return Err(Problem::new(Code::BadRows, message).help(help));
    }
    let (mut keys, mut found) = (HashSet::new(), Vec::new());
    for (outer, (key, json)) in text::entries(json).enumerate() {
        if let Some(key) = key.clone().and_then(|key| keys.replace(key)) {
            return Err(repeated_key(&key));
        }
        found.push(Element { json, key, outer });
    }
    Ok(found)
}

/// Refuses lists whose elements cannot be paired by position, since a value would go to another row.
pub fn require_parallel(fields: &[Explode], lists: &[Vec<Element>]) -> Result<()> {
    let (first, ours) = (&fields[0], &lists[0]);
    for (other, theirs) in fields.iter().zip(lists).skip(1) {
        let is_paired = |(a, b): (&Element, &Element)| a.key == b.key && a.outer == b.outer;
        let message = if ours.len() != theirs.len() {
            let count = counted(ours.len(), "element");
            format!("`{first}` has {count} here, but `{other}` has {}", theirs.len())
        } else if !ours.iter().zip(theirs).all(is_paired) {
            format!("`{first}` and `{other}` differ here in their keys or their inner lists")
        } else {
            continue;
        };
        let help = "lists that are exploded together are paired by position; \
                    give one that runs otherwise a table of its own";
        return Err(Problem::new(Code::BadRows, message).help(help));
    }
    Ok(())
}
