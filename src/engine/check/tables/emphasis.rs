//! The bold and the underlining of a quoted table, checked like its numbers.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::QuotedTable;
use super::contest::{Contender, Due, dues, leader};
use crate::engine::check::{CheckedClaim, CheckedDocument, Context, Problems};
use crate::engine::diagnostic::{Code, Problem};
use crate::engine::document::table::{BoundCell, Emphasis, Habit, joined};
use crate::engine::document::{Document, Edit};
use crate::engine::project::{Query, RowQuery};
use crate::engine::stats::Contrast;
use crate::engine::view::{Bolding, could_be_zero};

/// The edits that `update` may make, by the place of the cell among the bound ones.
type Restyled = HashMap<usize, Vec<Edit>>;

struct Judge<'a> {
    table: &'a QuotedTable,
    context: &'a Context<'a>,
    document: &'a Document,
    claims: &'a [CheckedClaim],
    bold: Option<Habit<'a>>,
    underline: Option<Habit<'a>>,
    problems: &'a mut Problems,
    restyled: Restyled,
}

pub fn check(
    table: &QuotedTable,
    context: &Context<'_>,
    checked: &CheckedDocument,
    problems: &mut Problems,
) -> Restyled {
    let (quote, cells, document) = (&table.quote, &table.binding.cells, &checked.document);
    if quote.bold.is_none() && quote.underline.is_none() {
        return Restyled::default();
    }
    let mut contests: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (at, bound) in cells.iter().enumerate().filter(|(_, it)| !document.is_gap(&it.cell)) {
        contests.entry(&bound.contest).or_default().push(at);
    }
    let [bold, underline] = [Emphasis::Bold, Emphasis::Underline]
        .map(|emphasis| document.habit(cells.iter().map(|bound| &bound.cell), emphasis));
    let (claims, restyled) = (&checked.claims[..], Restyled::default());
    let mut judge = Judge { table, context, document, claims, bold, underline, problems, restyled };
    let figures = (0..cells.len()).filter_map(|at| judge.claim(at)?.cited.as_ref());
    if figures.map(|cited| cited.figure.nature.better.is_none()).reduce(|a, b| a && b) == Some(true)
    {
        judge.refuse_without_direction();
    }
    for members in contests.values().filter(|members| members.len() > 1) {
        judge.judge(members);
    }
    judge.restyled
}

impl<'a> Judge<'a> {
    fn cell(&self, at: usize) -> &'a BoundCell {
        &self.table.binding.cells[at]
    }

    fn claim(&self, at: usize) -> Option<&'a CheckedClaim> {
        self.claims[self.table.claims[at].clone()].first()
    }

    fn marks(&self, members: &[usize], emphasis: Emphasis) -> Vec<bool> {
        members
            .iter()
            .map(|&at| self.document.has_emphasis(&self.cell(at).cell, emphasis))
            .collect()
    }

    fn judge(&mut self, members: &[usize]) {
        let (quote, is_bold) = (&self.table.quote, self.marks(members, Emphasis::Bold));
        let claims = || members.iter().filter_map(|&at| self.claim(at));
        // A cell without a figure has its own error, and the order is unknown until that is mended.
        let Some(figures) = claims().map(|it| it.cited.as_ref()).collect::<Option<Vec<_>>>() else {
            return;
        };
        let Some(beside) = figures.first().map(|cited| &cited.figure) else { return };
        if figures.iter().any(|cited| cited.figure.value.is_none()) {
            return;
        }
        // Authors who mark the best value seldom mark its gain over a baseline too.
        if beside.baseline.is_some() && !is_bold.contains(&true) {
            return;
        }
        if claims().any(|claim| Contender::of(claim).is_none()) {
            if is_bold.contains(&true) {
                self.refuse_without_direction();
            }
            return;
        }
        let mut all = Vec::new();
        for &at in members {
            let reported = || {
                let bound = self.cell(at);
                let legend = self.document.legend(&bound.headings, None);
                let number = self.document.first_number(&bound.cell)?;
                Contender::reported(&self.document.claim_in(number, &legend, "").0.written?, beside)
            };
            let Some(contender) = self.claim(at).map_or_else(reported, Contender::of) else {
                let message = "this number cannot be set against the others in its column";
                let help = "write it in their unit, or take `bold` out of the quote";
                let problem = Problem::new(Code::BadDocument, message).help(help);
                let place = self.cell(at).cell.source.clone();
                return self.problems.push(problem.at(&self.document.source, place));
            };
            all.push(contender);
        }
        let mut best = dues(&all, |_| true, &is_bold);
        let top = leader(&all, |_| true).map(|at| members[at]);
        if let Some(bolding) = &quote.bold {
            if bolding.value == Bolding::Tied && self.add_ties(members, top, &mut best).is_none() {
                let message = "`tied` needs rows to compare behind every cell";
                let help = "address runs without `vs` and report no row, or use `bold = \"best\"`";
                return self.problems.push(bolding.problem(Code::BadConfig, message).help(help));
            }
            self.enforce(members, &best, Emphasis::Bold, top);
        }
        let caption = self.document.caption_of(&self.table.binding.table);
        if quote.underline.is_some() || caption.underlines_second() {
            let is_behind =
                |at: usize| best[at] == Due::MustNot || (best[at] == Due::May && !is_bold[at]);
            let second = dues(&all, is_behind, &self.marks(members, Emphasis::Underline));
            self.enforce(
                members,
                &second,
                Emphasis::Underline,
                leader(&all, is_behind).map(|at| members[at]),
            );
        }
    }

    /// Also demands bold of the cells whose difference from the best could be zero.
    fn add_ties(&self, members: &[usize], top: Option<usize>, dues: &mut [Due]) -> Option<()> {
        let query = |at: usize| match &self.claim(at)?.cited.as_ref()?.query {
            Query::Rows(query) if query.baseline.is_none() => Some(query),
            _ => None,
        };
        let baseline = Some((query(top?)?.subject.clone(), Contrast::Difference));
        for (&at, due) in members.iter().zip(dues).filter(|(_, due)| **due != Due::Must) {
            let gap = RowQuery { baseline: baseline.clone(), ..(**query(at)?).clone() };
            let gap = self.context.evidence.compute(&gap).ok()?;
            let is_uncertain = gap.subject.as_ref().is_some_and(|arm| arm.interval.is_some());
            if is_uncertain && could_be_zero(&gap) {
                *due = Due::Must;
            }
        }
        Some(())
    }

    fn enforce(&mut self, members: &[usize], dues: &[Due], emphasis: Emphasis, top: Option<usize>) {
        let (document, table) = (self.document, &self.table.binding.table);
        let (adjective, rank, habit) = match emphasis {
            Emphasis::Bold => ("bold", "best", self.bold.as_ref()),
            Emphasis::Underline => ("underlined", "second best", self.underline.as_ref()),
        };
        let mut faults = Vec::new();
        for ((&at, due), is_marked) in members.iter().zip(dues).zip(self.marks(members, emphasis)) {
            let bound = self.cell(at);
            let name = joined(&bound.headings);
            if is_marked && *due == Due::MustNot {
                let rival = top.map(|top| format!("; `{}` is", joined(&self.cell(top).headings)));
                let message = format!(
                    "`{name}` is {adjective}, but is not the {rank}{}",
                    rival.unwrap_or_default()
                );
                faults.push((at, message, document.remove_emphasis(&bound.cell, emphasis)));
            } else if !is_marked && *due == Due::Must {
                let level = if top == Some(at) { "" } else { "level with " };
                let message = format!("`{name}` is {level}the {rank}, but is not {adjective}");
                faults.push((
                    at,
                    message,
                    document.add_emphasis(table, &bound.cell, emphasis, habit),
                ));
            }
        }
        // Marks that moved in part, or beside a number that stays wrong, would mislead anew.
        let is_mended = |claim: &CheckedClaim| claim.ok || !claim.edits.is_empty();
        // So would a colour or a star that stayed behind.
        let is_decorated = |at: usize| document.is_decorated(&self.cell(at).cell);
        let loses_alone =
            |at: usize| is_decorated(at) && document.has_emphasis(&self.cell(at).cell, emphasis);
        let leaves_decoration = faults.iter().any(|(at, ..)| loses_alone(*at))
            && !members.iter().all(|&at| is_decorated(at));
        let may_move = self.table.quote.update
            && !leaves_decoration
            && faults.iter().all(|(_, _, edits)| edits.is_some())
            && members.iter().filter_map(|&at| self.claim(at)).all(is_mended);
        let help = if may_move {
            "`recount update` moves it"
        } else if self.table.quote.update {
            "move it yourself; `recount update` cannot do so safely here"
        } else {
            "move it, or give the quote `update = true`"
        };
        for (at, message, edits) in faults {
            let problem = Problem::new(Code::WrongNumber, message).help(help).note(
                "if the table marks the best of each row or section, say so with the quote's `best_in`",
            );
            self.problems.push(problem.at(&document.source, self.cell(at).cell.source.clone()));
            if may_move {
                self.restyled.entry(at).or_default().extend(edits.unwrap_or_default());
            }
        }
    }

    fn refuse_without_direction(&mut self) {
        let Some(table) = &self.table.quote.table else { return };
        let message = "nothing says which cell of this table is the best";
        let help = "give each metric whose cells may be bold `better = \"higher\"` or `\"lower\"`";
        self.problems.push(table.problem(Code::BadConfig, message).help(help));
    }
}
