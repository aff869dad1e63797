//! The settings at the top of a file, some of which state results, as a model card's do.

use crate::engine::document::plain::{BLOCK_END, Plain};
use crate::engine::document::prose::is_measurement;

/// The keys under which results are stated. The others hold settings, versions and licences.
#[rustfmt::skip]
const SHOWN: &[&str] = &[
    "model-index", "model_index", "metrics", "results", "eval_results", "evaluation", "abstract",
];

/// Where the Markdown starts, after any byte-order mark and front matter.
pub fn body_start(text: &str) -> usize {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    text.len() - body.len() + length(body).unwrap_or(0)
}

/// Front matter opens with a key, which tells it from text between two horizontal rules.
fn length(text: &str) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next()?;
    let assigns = match opening.trim_end() {
        "---" => ':',
        "+++" => '=',
        _ => return None,
    };
    let (key, _) = lines.clone().find(|line| !line.starts_with('#'))?.split_once(assigns)?;
    if !key.trim().chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
        return None;
    }
    let mut length = opening.len();
    lines.find(|line| {
        length += line.len();
        line.trim_end() == opening.trim_end()
    })?;
    Some(length)
}

/// Adds each line under a key that is shown, as a block of its own.
pub fn read(front_matter: &str, plain: &mut Plain) {
    let (mut start, mut is_shown) = (0, false);
    for line in front_matter.split_inclusive('\n') {
        if line.starts_with(char::is_alphabetic) {
            let key = line.split([':', '=']).next().unwrap_or("").trim();
            is_shown = SHOWN.contains(&key) || key.split(['_', '-']).any(is_measurement);
        }
        let is_live = !line.trim_start().starts_with('#') && !["---", "+++"].contains(&line.trim());
        if is_shown && is_live {
            let value = if line.contains(['"', '\'']) {
                line
            } else {
                line.split(" #").next().unwrap_or(line)
            };
            plain.copy(value.trim_end(), start);
            plain.end(BLOCK_END, start);
        }
        start += line.len();
    }
}
