//! A quoted table's caption and the arrows in its headings, held against its cells.

use indexmap::IndexMap;

use super::QuotedTable;
use crate::engine::check::{CheckedDocument, Problems};
use crate::engine::diagnostic::{Code, Problem, Span};
use crate::engine::document::table::BoundCell;
use crate::engine::figure::{Figure, Part};
use crate::engine::methodology::Better;

pub fn check(table: &QuotedTable, checked: &CheckedDocument, problems: &mut Problems) {
    let document = &checked.document;
    let caption = document.caption_of(&table.binding.table);
    // Words that are true of any cell may have been meant for that one alone.
    let mut doubted: IndexMap<&str, Option<String>> = IndexMap::new();
    let mut arrows = IndexMap::new();
    for (bound, own) in table.binding.cells.iter().zip(&table.claims) {
        let Some(claim) = checked.claims[own.clone()].first() else { continue };
        let Some((cited, written)) = claim.cited.as_ref().zip(claim.claim.written.as_ref()) else {
            continue;
        };
        if claim.part != Part::Value || cited.figure.baseline.is_some() {
            continue;
        }
        for answer in caption.answers(written, &cited.figure) {
            let instead = doubted.entry(answer.words).or_insert(answer.instead.clone());
            instead.take_if(|_| answer.instead.is_none());
        }
        arrows.extend(wrong_arrow(bound, &cited.figure));
    }
    let place =
        table.binding.table.caption.as_ref().and_then(|it| document.plain().source_of_text(it));
    for (words, instead) in doubted {
        let Some((instead, place)) = instead.zip(place.clone()) else { continue };
        let message = format!("the caption says `{words}` of the cells, but {instead}");
        let help = "correct the caption or the metric; a heading such as `Time (ms)` or \
                    `Score (± SD)` settles it for its own column";
        let problem = Problem::new(Code::WordingContradicts, message).help(help);
        problems.push(problem.at(&document.source, place));
    }
    for (place, message) in arrows {
        let problem = Problem::new(Code::WordingContradicts, message);
        problems
            .push(problem.help("turn the arrow, or change `better`").at(&document.source, place));
    }
}

fn wrong_arrow(bound: &BoundCell, figure: &Figure) -> Option<(Span, String)> {
    let (wrong, better) = match figure.nature.better? {
        Better::Higher => ('↓', "higher"),
        Better::Lower => ('↑', "lower"),
    };
    let label = bound.headings.iter().find(|label| label.words.contains(wrong))?;
    let message = format!("`{}` points the wrong way, since {better} is better", label.words);
    Some((label.cell.source.clone(), message))
}
