//! Stale cells whose numbers happen to be another reading of their figures.
//!
//! `update` leaves a number that could be another quantity, such as an SE under a label that says
//! SD. Among a table's many numbers some always could. The cells of one entry in `columns` hold one
//! quantity, though, so only a resemblance that most of them share is a reason to leave them.

use foldhash::HashMap;

use super::QuotedTable;
use crate::engine::check::{CheckedClaim, CheckedDocument, Problems};
use crate::engine::document::Edit;
use crate::engine::figure::Part;

#[derive(Default)]
struct Tally {
    claims: usize,
    /// The places of the claims that were left for a resemblance, each with its edits.
    left: Vec<(usize, Vec<Edit>)>,
}

pub fn release(table: &QuotedTable, checked: &mut CheckedDocument, problems: &mut Problems) {
    let mut fields: HashMap<(usize, Part), Tally> = HashMap::default();
    for (bound, own) in table.binding.cells.iter().zip(&table.claims) {
        for at in own.clone().filter(|&at| !checked.claims[at].claim.is_gap) {
            let claim = &checked.claims[at];
            let tally = fields.entry((bound.field, claim.part)).or_default();
            tally.claims += 1;
            tally.left.extend(withheld(claim).map(|edits| (at, edits)));
        }
    }
    for tally in fields.into_values().filter(|tally| 2 * tally.left.len() <= tally.claims) {
        for (at, edits) in tally.left {
            let claim = &mut checked.claims[at];
            let help =
                "the rest of its column shows that to be chance; `recount update` rewrites it";
            problems.advise(&checked.document.source, &claim.claim.text_span, help);
            claim.edits = edits;
        }
    }
}

fn withheld(checked: &CheckedClaim) -> Option<Vec<Edit>> {
    if checked.ok || !checked.edits.is_empty() || !checked.claim.may_update {
        return None;
    }
    checked.claim.edits_despite_resemblance(&checked.cited.as_ref()?.figure, checked.part)
}
