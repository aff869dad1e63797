//! A summary for a job's page or a pull request.

use crate::engine::check::{Change, Checked};
use crate::engine::diagnostic::{Problem, abbreviate, counted};
use crate::engine::document::markdown::{Align, markdown_cell, markdown_table};
use crate::engine::view::DRAFT_MARK;

/// Each of five lists stays under this, since GitHub drops a summary of over 1 MiB whole.
const MOST_BYTES: usize = 180_000;
/// A table's padding adds at most this many bytes to one row.
const PADDING: usize = 400;
const LONGEST_CELL: usize = 500;

pub fn markdown(checked: &Checked) -> String {
    let problems = checked.problems.iter().filter(|problem| problem.is_error());
    let problems = problems.chain(checked.problems.iter().filter(|problem| !problem.is_error()));
    let findings = checked.findings.iter().map(|checked| {
        let (finding, verdict) = (&checked.finding, if checked.ok { "yes" } else { "no" });
        let cells = [&finding.title, finding.spec.status.name(), verdict, &checked.evidence()];
        cells.map(cell).to_vec()
    });
    let problem_titles = ["Problem", "Where", "What is wrong", "Next step"];
    let verdict = if checked.is_ok() { "passed" } else { "failed" };
    let sections = [
        format!("## recount {verdict}{}\n", if checked.is_draft() { DRAFT_MARK } else { "" }),
        changes(checked.changes.as_deref().unwrap_or_default()),
        format!("- {}\n- {}\n", checked.verdict_sentence(), checked.counts().sentence()),
        table("problem", &problem_titles, problems.map(problem_row)),
        table("finding", &["Finding", "Status", "Supported", "Evidence"], findings),
        table("note", &["Note"], checked.notes_beside_changes().map(|note| vec![prose(note)])),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn changes(changes: &[Change]) -> String {
    let (mut events, mut numbers) = (Vec::new(), Vec::new());
    for change in changes {
        match change {
            Change::Number { address, before, after } => {
                let sides = [before, after].map(|side| cell(side.as_deref().unwrap_or("–")));
                numbers.push([&[prose(&format!("`{address}`"))], &sides[..]].concat());
            }
            other => events.push(vec![prose(&other.to_string())]),
        }
    }
    let tables = [
        table("change", &["Change"], events.into_iter()),
        table("number", &["Number", "Before", "After"], numbers.into_iter()),
    ];
    tables.into_iter().filter(|table| !table.is_empty()).collect::<Vec<_>>().join("\n")
}

fn cell(text: &str) -> String {
    markdown_cell(&abbreviate(text, LONGEST_CELL))
}

/// Escapes a message for a cell, keeping its backticked parts as code where that is safe.
fn prose(text: &str) -> String {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    if !is_balanced
        || text.len() > LONGEST_CELL
        || text.contains(['|', '\\'])
        || text.contains("``")
        || text.contains(char::is_control)
    {
        return cell(text);
    }
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        0 => piece.replace(piece.trim(), &markdown_cell(piece)),
        _ => crate::engine::diagnostic::printable(piece).into_owned(),
    };
    text.split('`').enumerate().map(piece).collect::<Vec<_>>().join("`")
}

fn problem_row(problem: &Problem) -> Vec<String> {
    let level = if problem.is_error() { "error" } else { "warning" };
    let said = [&problem.message].into_iter().chain(problem.notes.iter().take(3));
    vec![
        format!("{level} `{}`", problem.code.name()),
        cell(&problem.location().unwrap_or_default()),
        said.map(|line| prose(line)).collect::<Vec<_>>().join("<br>"),
        prose(problem.help.as_deref().unwrap_or_default()),
    ]
}

/// Lays out as many rows as fit, and counts the rest. Without rows there is no table.
fn table(noun: &str, titles: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = rows.collect();
    let mut bytes = 0;
    let fitting = rows.iter().take_while(|row| {
        bytes += row.iter().map(String::len).sum::<usize>() + PADDING;
        bytes <= MOST_BYTES
    });
    let (shown, rest) = rows.split_at(fitting.count());
    let header: Vec<_> = titles.iter().map(|title| (title.to_string(), Align::Left)).collect();
    if rows.is_empty() {
        return String::new();
    }
    let mut text = markdown_table(&header, shown);
    if !rest.is_empty() {
        text += &format!("\nAnd {}.\n", counted(rest.len(), &format!("more {noun}")));
    }
    text
}
