//! Bold that nothing declares, in a table of claims. Readers take it for the best all the same.

use foldhash::HashSet;
use indexmap::IndexMap;

use super::QuotedTable;
use super::contest::{Contender, Due, dues};
use crate::engine::check::{CheckedClaim, CheckedDocument, Problems};
use crate::engine::diagnostic::{Code, Problem};
use crate::engine::document::table::{Cell, Emphasis};

struct Entrant<'a> {
    claim: &'a CheckedClaim,
    cell: &'a Cell,
    contender: Contender,
    is_bold: bool,
}

/// Warns of a column whose bold cells are none of them the best in it, nor the best in their row.
/// A table whose quote has `bold` is judged by that.
pub fn report(checked: &CheckedDocument, quoted: &[QuotedTable], problems: &mut Problems) {
    let document = &checked.document;
    let mut entrants = Vec::new();
    // Each contest is a table, whether it is a column, its place, and a metric.
    let mut contests: IndexMap<(usize, bool, usize, &str), Vec<usize>> = IndexMap::new();
    for claim in &checked.claims {
        if let Some((table, cell)) = document.cell_opened_by(&claim.claim)
            && let Some((contender, cited)) = Contender::of(claim).zip(claim.cited.as_ref())
            && !quoted
                .iter()
                .any(|it| it.quote.bold.is_some() && it.binding.table.source == table.source)
        {
            // Bold that takes in the row's name points to the author's own method.
            let first = table.rows[cell.rows.start].cells.first();
            let is_pointed_at = first.is_some_and(|it| document.has_emphasis(it, Emphasis::Bold));
            let is_bold = document.has_emphasis(cell, Emphasis::Bold) && !is_pointed_at;
            for (is_column, place) in [(true, cell.columns.start), (false, cell.rows.start)] {
                let key = (table.source.start, is_column, place, cited.figure.metric.as_str());
                contests.entry(key).or_default().push(entrants.len());
            }
            entrants.push(Entrant { claim, cell, contender, is_bold });
        }
    }
    contests.retain(|_, members| members.len() > 1);
    let mut winners = HashSet::default();
    for members in contests.values() {
        let all = Vec::from_iter(members.iter().map(|&at| entrants[at].contender));
        let dues = dues(&all, |_| true, &vec![false; all.len()]);
        winners.extend(members.iter().zip(dues).filter(|it| it.1 != Due::MustNot).map(|it| *it.0));
    }
    for members in contests.iter().filter(|(key, _)| key.1).map(|(_, members)| members) {
        let bold = Vec::from_iter(members.iter().filter(|&&at| entrants[at].is_bold));
        if let Some(&&first) = bold.first()
            && !bold.iter().any(|at| winners.contains(*at))
        {
            let Entrant { claim, cell, .. } = entrants[first];
            let message =
                format!("`{}` is bold, but another in its column is better", claim.claim.text);
            let help = "move the bold; in a table that a quote binds with `bold = \"best\"`, \
                        `recount update` does that";
            let problem = Problem::new(Code::WordingContradicts, message).help(help);
            problems.push(problem.at(&document.source, cell.source.clone()));
        }
    }
}
