//! The claims, gates and findings that hold on one side only.

use std::collections::BTreeSet;
use std::mem::discriminant;

use indexmap::{IndexMap, IndexSet};

use super::model::{Diff, Flip, SideResult};
use super::question::Question;
use crate::engine::check::{self, Checked, CheckedClaim, CheckedFinding, CheckedTest};
use crate::engine::diagnostic::Result;
use crate::engine::figure::{Address, Part};
use crate::engine::project::{Project, Scoring};

/// The project as it is with each side standing in for the runs that are compared.
pub struct BothChecks<'a> {
    project: &'a Project,
    sides: [Checked; 2],
}

impl<'a> BothChecks<'a> {
    pub fn of(project: &'a Project, question: &Question<'_>) -> Result<BothChecks<'a>> {
        let sides = [0, 1].map(|side| project.supposing(question.stand_ins(side)));
        let options = check::Options { skip_alternatives: true, ..Default::default() };
        let sides = check::check_both(sides, &options)?;
        Ok(BothChecks { project, sides })
    }

    /// The runs behind every claim, test, named figure and view.
    pub fn cited_runs(&self) -> BTreeSet<String> {
        let (checked, config) = (&self.sides[0], &self.project.config);
        let claimed = checked.claims().map(|(_, checked)| &checked.claim.address);
        let tests = checked.findings.iter().flat_map(|it| &it.finding.spec.tests);
        let tests = tests.chain(config.gates.iter().flat_map(|gate| &gate.tests));
        let addresses = claimed.chain(tests.map(|test| &test.figure.value));
        let of_addresses = addresses.chain(config.figures.keys()).flat_map(|it| self.runs_at(it));
        let of_views = config.views.keys().flat_map(|name| self.project.view_runs(name));
        of_addresses.chain(of_views.flatten()).map(|it| it.run).collect()
    }

    fn runs_at(&self, address: &str) -> Vec<Scoring> {
        let query = Address::parse(address).and_then(|it| self.project.query(&it));
        let runs = query.and_then(|query| self.project.runs_of(&query));
        runs.unwrap_or_default()
    }

    pub fn add_flips(&self, question: &Question<'_>, diff: &mut Diff) {
        // A figure that compares the two runs means nothing while one of them stands in for both.
        // A series that takes the latest rows of both is with or without the newer.
        let spans_both = |runs: Vec<Scoring>| {
            let whole = runs.into_iter().filter(|it| it.latest_of.is_none());
            let runs = Vec::from_iter(whole.map(|it| it.run));
            let mut pairs = question.pairs.iter();
            pairs.any(|[a, b]| a.run != b.run && runs.contains(&a.run) && runs.contains(&b.run))
        };
        let [before, after] = &self.sides;
        for (old, new) in before.findings.iter().zip(&after.findings) {
            let mut tests = new.finding.spec.tests.iter();
            if !tests.any(|test| spans_both(self.runs_at(&test.figure)))
                && let Some(flip) = finding_flip(old, new)
            {
                diff.findings.push(flip);
            }
        }
        for ((source, old), (_, new)) in before.claims().zip(after.claims()) {
            if old.ok != new.ok && !spans_both(self.runs_at(&new.claim.address)) {
                diff.claims.push(Flip {
                    name: new.claim.text.clone(),
                    about: new.claim.address.clone(),
                    file: source.name_at(new.claim.span.start).map(str::to_owned),
                    line: Some(source.line_of(new.claim.span.start)),
                    before: Some(claim_result(old)),
                    after: Some(claim_result(new)),
                });
            }
        }
        let is_of_both = |view: &str| spans_both(self.project.view_runs(view).unwrap_or_default());
        let blocks = self.block_flips().into_iter();
        diff.claims.extend(blocks.filter(|flip| !is_of_both(&flip.about)));
        diff.gates = self.gate_flips(question);
    }

    /// Finds the view tables that are current on one side only. They count as claims.
    fn block_flips(&self) -> Vec<Flip> {
        let mut flips = Vec::new();
        for (old, new) in self.sides[0].documents.iter().zip(&self.sides[1].documents) {
            let blocks = old.blocks.iter().zip(&new.blocks);
            for (before, after) in blocks.filter(|(before, after)| before.ok != after.ok) {
                let side_result = |ok| {
                    let detail = if ok { "" } else { "the table is stale" }.to_owned();
                    Some(SideResult { ok, detail })
                };
                flips.push(Flip {
                    name: "view".to_owned(),
                    about: after.block.name.clone(),
                    file: new.document.source.name_at(after.block.span.start).map(str::to_owned),
                    line: Some(new.document.source.line_of(after.block.span.start)),
                    before: side_result(before.ok),
                    after: side_result(after.ok),
                });
            }
        }
        flips
    }

    /// A gate that one side lacks is listed if it fails on the other.
    fn gate_flips(&self, question: &Question<'_>) -> Vec<Flip> {
        let mut gates: IndexMap<(&str, &str), [Option<SideResult>; 2]> = IndexMap::new();
        for (side, checked) in self.sides.iter().enumerate() {
            for gate in &checked.gates {
                let mut pairs = question.pairs.iter();
                let run = match &gate.run {
                    None => "",
                    Some(run) => match pairs.find(|pair| pair[side].run == *run) {
                        Some([_, after]) => &after.run,
                        None => continue,
                    },
                };
                let failures: IndexSet<_> = gate.problems.iter().map(|it| &*it.message).collect();
                let detail =
                    if gate.ok { gate.demand.clone() } else { Vec::from_iter(failures).join("; ") };
                let known = &mut gates.entry((&gate.name, run)).or_default()[side];
                if known.as_ref().is_none_or(|known| known.ok) {
                    *known = Some(SideResult { ok: gate.ok, detail });
                }
            }
        }
        let passes = |side: &Option<SideResult>| side.as_ref().is_none_or(|it| it.ok);
        gates.retain(|_, [before, after]| passes(before) != passes(after));
        let flip = |((name, run), [before, after]): ((&str, &str), [_; 2])| Flip {
            name: name.to_owned(),
            about: run.to_owned(),
            file: None,
            line: None,
            before,
            after,
        };
        gates.into_iter().map(flip).collect()
    }
}

/// A finding flips if any test comes out differently, even if its status demands nothing of them.
fn finding_flip(old: &CheckedFinding, new: &CheckedFinding) -> Option<Flip> {
    let differs =
        |(a, b): (&CheckedTest, &CheckedTest)| discriminant(&a.verdict) != discriminant(&b.verdict);
    let side_result = |side: &CheckedFinding| {
        let accounts: Vec<_> = side.tests.iter().map(CheckedTest::account).collect();
        Some(SideResult { ok: side.ok, detail: accounts.join("; ").replace('`', "") })
    };
    let has_changed = old.ok != new.ok || old.tests.iter().zip(&new.tests).any(differs);
    has_changed.then(|| Flip {
        name: new.finding.spec.id.value.clone(),
        about: new.finding.spec.status.name().to_owned(),
        file: Some(new.written_in.clone()),
        line: Some(new.line),
        before: side_result(old),
        after: side_result(new),
    })
}

fn claim_result(claim: &CheckedClaim) -> SideResult {
    let detail = match (&claim.cited, claim.part) {
        (None, _) => "there is no such figure".to_owned(),
        (Some(cited), Part::Value) => cited.figure.summary(),
        (Some(cited), part) => cited.figure.part_text(part),
    };
    SideResult { ok: claim.ok, detail }
}
