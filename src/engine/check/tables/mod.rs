//! Tables that a quote binds as a whole: a claim for each cell, and their bold.

mod coincidence;
mod contest;
mod emphasis;
mod legends;
mod names;
pub(super) mod stray_bold;

use foldhash::{HashMap, HashSet};

use super::{CellMend, CheckedDocument, Context, Problems};
use crate::engine::diagnostic::{Code, Problem};
use crate::engine::document::table::{BoundCell, TableBinding, joined};
use crate::engine::document::{Claim, Document, Edit, Quote};
use crate::engine::figure::{Address, Part};
use crate::engine::project::{Evidence, Plan};
use names::Names;

pub(super) struct QuotedTable {
    quote: Quote,
    binding: TableBinding,
    /// For each bound cell, the places of its claims among its document's.
    claims: Vec<std::ops::Range<usize>>,
}

impl QuotedTable {
    pub fn new(quote: &Quote, binding: TableBinding) -> QuotedTable {
        QuotedTable { quote: quote.clone(), binding, claims: Vec::new() }
    }

    pub fn plan(&self, plan: &mut Plan) {
        for bound in &self.binding.cells {
            let mut address = bound.address.clone();
            address.filters.extend(bound.keys.iter().map(|key| (key.column.clone(), Vec::new())));
            plan.address(&address);
        }
    }

    /// Adds the claims of its cells to its document, now that the rows can say what its words mean.
    pub fn add_claims(
        &mut self,
        evidence: &Evidence,
        document: &mut Document,
        problems: &mut Problems,
    ) {
        let cells = &self.binding.cells;
        let mut names = Names::new(evidence, &self.quote);
        let found = Vec::from_iter(cells.iter().map(|bound| names.resolve(bound, document)));
        let with_rows = cells.iter().zip(&found).filter(|(_, found)| found.has_rows);
        let records: HashSet<usize> = with_rows.map(|(bound, _)| bound.record).collect();
        let mut seen = HashMap::default();
        for (bound, found) in cells.iter().zip(found) {
            let start = document.claims.len();
            let is_title = bound.is_in_bare_row && !found.has_rows;
            let fault = match found.fault {
                Some(fault) => Some(fault),
                None if !records.contains(&bound.record) => {
                    found.unknown.or_else(|| Some(names::no_data(bound, document)))
                }
                None if found.has_rows => repeat(&mut seen, bound, &found.address, document),
                None if document.is_gap(&bound.cell) => None,
                None => found.unknown,
            };
            if !bound.is_reported && !is_title {
                let (mut claims, faults) = self.claims_of(bound, &found.address, document);
                for claim in &mut claims {
                    claim.may_update = self.quote.update;
                    claim.is_void = fault.is_some();
                    claim.lacks_rows = !found.has_rows || found.is_baseline;
                }
                problems.extend(if fault.is_some() { Vec::from_iter(fault) } else { faults });
                document.claims.extend(claims);
            }
            self.claims.push(start..document.claims.len());
        }
    }

    fn claims_of(
        &self,
        bound: &BoundCell,
        address: &Address,
        document: &Document,
    ) -> (Vec<Claim>, Vec<Problem>) {
        if document.is_gap(&bound.cell) {
            return (vec![document.gap_claim(&bound.cell, &address.to_string())], Vec::new());
        }
        let statements = document.statements(&bound.cell);
        let mut parts = vec![(statements.whole, address.part)];
        if let Some((part, (value, inner))) =
            self.quote.brackets.as_ref().zip(statements.bracketed.clone())
        {
            parts = vec![(value, address.part)];
            parts.extend(Part::parse(part).map(|part| (inner, part)));
        }
        let legend = document.legend(&bound.headings, self.binding.table.caption.as_ref());
        let (mut claims, mut problems) = (Vec::new(), Vec::new());
        for (span, part) in parts {
            let legend = if part.is_count() { "" } else { &legend };
            let address = Address { part, ..address.clone() }.to_string();
            let (claim, problem) = document.claim_in(span, legend, &address);
            claims.push(claim);
            problems.extend(problem.map(|problem| match statements.bracketed {
                Some(_) => problem.help(
                    "say in the quote what the brackets hold, as in `brackets = \"sd\"`; \
                     `brackets = \"\"` leaves them unchecked",
                ),
                None => problem.help(
                    "a cell holds one figure, with at most its spread or its interval; give \
                     anything else a column of its own, or bind this column to `\"\"`",
                ),
            }));
        }
        (claims, problems)
    }

    /// Judges its bold, and gathers each cell's edits into one mend.
    pub fn finish(
        &self,
        context: &Context<'_>,
        checked: &mut CheckedDocument,
        problems: &mut Problems,
    ) {
        coincidence::release(self, checked, problems);
        legends::check(self, checked, problems);
        let mut restyled = emphasis::check(self, context, checked, problems);
        let CheckedDocument { document, claims, cells, .. } = checked;
        let paddings = document.paddings(&self.binding.table);
        for (at, (bound, own)) in self.binding.cells.iter().zip(&self.claims).enumerate() {
            let mut edits: Vec<Edit> = restyled.remove(&at).unwrap_or_default();
            let is_restyled = !edits.is_empty();
            for claim in &mut claims[own.clone()] {
                edits.append(&mut claim.edits);
            }
            if edits.is_empty() {
                continue;
            }
            let padding = paddings[bound.cell.columns.start];
            if let Some(pad) = padding.and_then(|it| document.repad(&bound.cell, it, &edits)) {
                // Of two insertions at one place the first stays first, and padding is outermost.
                let is_left = pad.span.start == bound.cell.source.start;
                edits.insert(if is_left { 0 } else { edits.len() }, pad);
            }
            edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
            let span = bound.cell.source.clone();
            let first = claims[own.clone()].first();
            let address = first.map(|it| it.claim.address.clone()).unwrap_or_default();
            let text = document.cell_text(&bound.cell).to_owned();
            cells.push(CellMend { span, edits, text, address, is_restyled });
        }
    }
}

/// Two cells with one address must read alike. If they do not, the quote misses what tells them
/// apart, and `update` would give one the other's number.
fn repeat<'a>(
    seen: &mut HashMap<String, &'a BoundCell>,
    bound: &'a BoundCell,
    address: &Address,
    document: &Document,
) -> Option<Problem> {
    if bound.is_reported {
        return None;
    }
    let key = format!("{} {}", address.canonical(), address.part.name());
    let first = *seen.entry(key).or_insert(bound);
    let text = |bound: &BoundCell| document.cell_text(&bound.cell);
    if first.record == bound.record || text(first) == text(bound) {
        return None;
    }
    let message = format!(
        "the cells at `{}` and `{}` differ, but both have the address `{address}`",
        joined(&first.headings),
        joined(&bound.headings)
    );
    let help = "tell them apart with `keys`, `sections` or `names`, or list one in `reported`";
    Some(
        Problem::new(Code::BadDocument, message)
            .at(&document.source, bound.cell.source.clone())
            .help(help),
    )
}
