//! Recognising recount's comments, and the near misses that were meant to be.

use strsim::damerau_levenshtein;

use crate::engine::diagnostic::did_you_mean;

const NAMES: [&str; 3] = ["view", "finding", "ignore"];

#[derive(Debug, PartialEq)]
pub enum Directive<'a> {
    View(&'a str),
    End,
    /// It holds the finding's TOML.
    Finding(&'a str),
    Ignore,
    /// It holds advice on what to write.
    Malformed(String),
}

/// What a comment's body asks of recount, if it is addressed to it at all.
pub fn directive(body: &str) -> Option<Directive<'_>> {
    let body = body.trim_start();
    if body.trim_end() == "/recount" {
        return Some(Directive::End);
    }
    let Some(rest) = body.strip_prefix("recount:") else {
        return is_near_miss(body).then(|| Directive::Malformed(forms()));
    };
    let (name, argument) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
    Some(match name {
        "view" if argument.split_whitespace().count() == 1 => Directive::View(argument.trim()),
        "view" => Directive::Malformed("name one view, as in `recount:view board`".to_owned()),
        "finding" => Directive::Finding(argument),
        "ignore" => Directive::Ignore,
        "" => Directive::Malformed(forms()),
        _ => Directive::Malformed(did_you_mean(name, "comments", NAMES)),
    })
}

fn forms() -> String {
    "write `recount:view NAME`, `/recount`, `recount:finding` or `recount:ignore`, in lower case and \
     with no space at the colon"
        .to_owned()
}

/// `Recount:view`, `recount view`, `recuont:finding` and `/ recount` are; "recount checks this" is not.
fn is_near_miss(body: &str) -> bool {
    let opening: String = body.chars().take(60).flat_map(char::to_lowercase).collect();
    let mut words = opening.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
    let distance = damerau_levenshtein(first, "recount");
    let has_colon = opening
        .split_once(first)
        .is_some_and(|(_, rest)| rest.trim_start().starts_with([':', '：']));
    let names_directive = NAMES.iter().any(|name| damerau_levenshtein(second, name) <= 1);
    let is_run_together = first.strip_prefix("recount").is_some_and(|rest| NAMES.contains(&rest));
    let is_closing = opening.starts_with(['/', '\\']) || (first == "end" && second == "recount");
    let is_bare_finding = first == "finding"
        && body.lines().any(|line| line.trim_start().starts_with("status") && line.contains('='));
    is_run_together
        || is_bare_finding
        || (distance <= 1 && (has_colon || second.is_empty()))
        || (distance <= 2 && names_directive)
        || (is_closing && (distance <= 2 || second == "recount"))
}
