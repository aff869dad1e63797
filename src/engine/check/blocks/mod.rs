//! Whether a view block is current, and whether `update` may rewrite it.

mod authored;
mod rows;
mod stale;
#[cfg(test)]
mod tests;
mod wording;

use super::cited::superseded;
use super::ledger::Ledger;
use super::{CheckedBlock, Context, Problems};
use crate::engine::diagnostic::{Code, Problem, Result, Source};
use crate::engine::document::{Document, Notation, Status, ViewBlock};
use crate::engine::project::LEDGER;
use crate::engine::view::{Cell, DRAFT_MARK, Edition, View};
use authored::{Authored, AuthoredPart};
use stale::Stale;

pub(super) fn check(
    context: &Context<'_>,
    document: &Document,
    block: &ViewBlock,
    ledger: &Ledger<'_>,
    problems: &mut Problems,
) -> CheckedBlock {
    let source = &document.source;
    let mut checked =
        CheckedBlock { block: block.clone(), replacement: None, ok: false, numbers: 0 };
    let Some(notation) = document.dialect.notation else { return checked };
    // A block that shows no view shows the ledger.
    let mut view = None;
    if block.name != LEDGER {
        match find_view(context, document, block, problems) {
            Ok(found) => (view, checked.numbers) = (Some(found), numbers_in(found)),
            Err(problem) => {
                problems.met_at(source, block.opening.clone(), problem);
                return checked;
            }
        }
    }
    // What should be there is written and read back, so that both sides are as a reader sees them.
    let fresh =
        notation.write_block(&view.map_or_else(|| ledger.block(Edition::NEWEST), View::block));
    let expected_in = |edition| {
        if edition == Edition::NEWEST {
            return Some(notation.read_block(&fresh));
        }
        let older = match view {
            Some(_) => context.evidence.compute_view(&block.name, edition).ok()?.block(),
            None => ledger.block(edition),
        };
        Some(notation.read_block(&notation.write_block(&older)))
    };
    let text = &source.text()[block.content.clone()];
    let written = notation.read_block(text);
    let Some(stale) = stale::in_every_edition(&written, expected_in) else {
        return CheckedBlock { ok: true, ..checked };
    };
    // Sealing a draft makes no number in its table wrong. `update` then drops the mark.
    let sealed = || notation.read_block(&text.replace(DRAFT_MARK, ""));
    if text.contains(DRAFT_MARK) && stale::in_every_edition(&sealed(), expected_in).is_none() {
        return CheckedBlock { ok: true, replacement: Some(fresh), ..checked };
    }
    let authored = match view {
        Some(_) => authored::in_view(&notation.read_block(&fresh), &written),
        None => authored::in_ledger(&written),
    };
    problems.push(if let Some(authored) = authored {
        kept_problem(source, notation, block, authored)
    } else if view.is_none() && !ledger.is_known {
        let help = "mend the runs and the findings' tests first; `recount update` then rewrites it";
        stale_problem(source, block, stale).help(help)
    } else {
        checked.replacement = Some(fresh);
        stale_problem(source, block, stale).help("`recount update` rewrites it")
    });
    checked
}

/// Finds a block's view, and warns if it rests on a superseded run.
fn find_view<'a>(
    context: &Context<'a>,
    document: &Document,
    block: &ViewBlock,
    problems: &mut Problems,
) -> Result<&'a View> {
    let runs = context.evidence.runs_behind_view(&block.name)?;
    let view = context.evidence.view(&block.name)?;
    if document.status_at(block.span.start) != Some(Status::Retracted) {
        let warnings = superseded(context.project, &runs);
        problems.extend(warnings.map(|it| it.at(&document.source, block.opening.clone())));
    }
    Ok(view)
}

fn stale_problem(source: &Source, block: &ViewBlock, stale: Stale) -> Problem {
    let start = block.content.start;
    let span = match stale.span {
        Some(span) if !span.is_empty() => start + span.start..start + span.end,
        _ => block.opening.clone(),
    };
    let message = format!("the view `{}` is stale: {}", block.name, stale.message);
    Problem::new(Code::StaleView, message).at(source, span)
}

/// The problem with a stale block that `update` leaves alone, since the author has written in it.
fn kept_problem(
    source: &Source,
    notation: &dyn Notation,
    block: &ViewBlock,
    authored: Authored,
) -> Problem {
    let (what, cure): (&str, &str) = match authored.what {
        AuthoredPart::Title => (
            "a title that is not the view's",
            "to keep it, make it the view's `title` in recount.toml; otherwise delete this line",
        ),
        AuthoredPart::Table => {
            ("a table that recount may not have written", "move it out of the block, or delete it")
        }
        AuthoredPart::Row => (
            "a row with something that recount may not have written",
            "move what you added out of the block, or delete the table",
        ),
        AuthoredPart::Text => (
            "text that recount may not have written",
            &format!(
                "move it out of the block or delete it; if the block should end sooner, move `{}` up",
                notation.block_end()
            ),
        ),
    };
    let start = block.content.start + authored.span.start;
    let message = format!("the view `{}` is stale, and its block holds {what}", block.name);
    Problem::new(Code::StaleView, message)
        .at(source, source.lines_around(&(start..start)))
        .note("`recount update` leaves the whole block as it is while this is in it, so that nothing is lost")
        .help(cure)
}

fn numbers_in(view: &View) -> usize {
    let cells = view.tables.iter().flat_map(|table| &table.rows).flatten().chain(&view.headline);
    cells.filter(|cell| matches!(cell, Cell::Number(_))).count()
}
