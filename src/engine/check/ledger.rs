//! The built-in view that lists the findings.

use super::CheckedFinding;
use crate::engine::archive::RunStatus;
use crate::engine::diagnostic::counted;
use crate::engine::figure::Part;
use crate::engine::gate::Verdict;
use crate::engine::project::Project;
use crate::engine::view::Edition;
use crate::engine::view::block::{Block, Grid, Piece, Row};

/// The last column is there only if some finding shows its strength.
pub(super) const HEADINGS: [&str; 4] = ["Finding", "Status", "Evidence", "Strength"];

pub(super) struct Ledger<'a> {
    findings: &'a [CheckedFinding],
    /// Whether all that it rests on could be worked out, without which it must not be written.
    pub is_known: bool,
    /// Whether the project has several versions of its rules, so that each finding names its own.
    names_versions: bool,
}

impl<'a> Ledger<'a> {
    pub fn of(findings: &'a [CheckedFinding], runs: &[RunStatus], project: &Project) -> Ledger<'a> {
        let mut tests = findings.iter().flat_map(|finding| &finding.tests);
        let is_known = runs.iter().all(|run| run.ok)
            && tests.all(|test| test.cited.is_some() || test.verdict == Verdict::Pending);
        Ledger { findings, is_known, names_versions: project.methodologies.all().len() > 1 }
    }

    pub fn block(&self, edition: Edition) -> Block {
        let width = if self.findings.iter().any(CheckedFinding::shows_strength) { 4 } else { 3 };
        let row = |checked: &CheckedFinding| {
            let mut evidence = checked.evidence_in(edition);
            if self.names_versions && edition >= Edition::V0_2Alpha2 && !checked.versions.is_empty()
            {
                evidence += &format!(", under {}", checked.versions.join(" and "));
            }
            let cells = [
                &checked.finding.title,
                checked.finding.spec.status.name(),
                &evidence,
                &checked.strength.to_string(),
            ];
            Row::of(cells.into_iter().take(width))
        };
        let grid = Grid {
            header: Row::of(HEADINGS.into_iter().take(width)),
            rows: self.findings.iter().map(row).collect(),
            is_numeric: vec![false; width],
        };
        Block { pieces: vec![Piece::Table(grid)], foreign: None }
    }
}

impl CheckedFinding {
    /// Whether readers are shown its strength: a full one that nobody declared tells them nothing,
    /// nor does the zero of a finding that cites no run yet.
    pub fn shows_strength(&self) -> bool {
        (self.strength < 1.0 && !self.runs.is_empty()) || !self.finding.spec.congruence.is_empty()
    }

    /// The figure of its first test, in a few words.
    pub fn evidence(&self) -> String {
        self.evidence_in(Edition::NEWEST)
    }

    fn evidence_in(&self, edition: Edition) -> String {
        let Some(first) = self.tests.first() else {
            return "no test".to_owned();
        };
        let figure = match (&first.cited, first.part) {
            _ if first.verdict == Verdict::Pending => "pending".to_owned(),
            (None, _) => "none".to_owned(),
            (Some(cited), Part::Value) => {
                let figure = edition.shown(cited.figure.clone());
                match figure.shared_units_text() {
                    Some(shared) => format!("{}, {shared}", figure.summary()),
                    None => figure.summary(),
                }
            }
            (Some(cited), part) => format!("{} = {}", part.name(), cited.figure.part_text(part)),
        };
        match self.tests.len() - 1 {
            0 => figure,
            more => {
                format!("{figure} and {}", counted(more, "more test"))
            }
        }
    }
}
