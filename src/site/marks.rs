//! What a reader must be told about a figure, wherever it appears.

use std::collections::BTreeSet;

use super::html::{Html, html};
use crate::engine::archive::Run;
use crate::engine::check::{Checked, CheckedFinding, Cited};
use crate::engine::figure::Figure;
use crate::engine::project::{Project, Scoring};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EvidenceMark {
    Draft,
    Illustrative,
    Withdrawn,
    Superseded,
    Rescored,
    AddedLater,
    Reversed,
    Repeated,
}

impl EvidenceMark {
    pub fn of_run(run: &Run) -> Vec<EvidenceMark> {
        let marks = [
            run.draft_of.as_ref().map(|_| EvidenceMark::Draft),
            run.record.illustrative.then_some(EvidenceMark::Illustrative),
            run.withdrawal().map(|_| EvidenceMark::Withdrawn),
            run.superseded_by.as_ref().map(|_| EvidenceMark::Superseded),
        ];
        marks.into_iter().flatten().collect()
    }

    pub fn of_scoring(project: &Project, scoring: &Scoring) -> Vec<EvidenceMark> {
        let run = project.store.get(&scoring.run);
        let mut marks = run.map(|run| EvidenceMark::of_run(run)).unwrap_or_default();
        if scoring.is_rescored {
            marks.push(EvidenceMark::Rescored);
        }
        marks
    }

    /// The marks of the runs that a finding rests on.
    pub fn of_evidence(project: &Project, finding: &CheckedFinding) -> Vec<EvidenceMark> {
        let marks = finding.runs.iter().map(|it| EvidenceMark::of_scoring(project, it));
        EvidenceMark::union(marks)
    }

    /// A finding takes only `Illustrative` from its runs. The other marks would read as if they
    /// were about the finding itself.
    pub fn of_finding(project: &Project, finding: &CheckedFinding) -> Vec<EvidenceMark> {
        let mut marks = EvidenceMark::of_evidence(project, finding);
        marks.retain(|mark| *mark == EvidenceMark::Illustrative);
        marks
    }

    /// The marks of a figure that rests on these runs.
    pub fn of_figure(project: &Project, runs: &[Scoring], figure: &Figure) -> Vec<EvidenceMark> {
        let of_runs = runs.iter().map(|it| EvidenceMark::of_scoring(project, it));
        // An empty cell of a pool has the rows of no run, and so the marks of none in particular.
        let has_no_rows = figure.n == 0 && figure.pooling.runs.is_empty();
        let mut marks =
            if has_no_rows { EvidenceMark::shared(of_runs) } else { EvidenceMark::union(of_runs) };
        if figure.basis.has_later_metric() && has_sealed_rules(project, runs) {
            marks.push(EvidenceMark::AddedLater);
        }
        if figure.pooling.repeats.is_some() {
            marks.push(EvidenceMark::Repeated);
        }
        marks
    }

    /// A cited figure is also reversed if it, or any figure that it is worked out from, is.
    pub fn of_cited(checked: &Checked, cited: &Cited) -> Vec<EvidenceMark> {
        let project = checked.project();
        let mut marks = EvidenceMark::of_figure(project, &cited.runs, &cited.figure);
        let inputs = project.config.measured_figures(&cited.address.target.name).into_iter();
        let inputs = inputs.filter_map(|name| Some(&**checked.figures.get(name)?));
        if inputs.chain([cited]).any(|it| !it.figure.reversals.is_empty()) {
            marks.push(EvidenceMark::Reversed);
        }
        marks
    }

    /// The marks that any of the lists has.
    pub fn union(lists: impl IntoIterator<Item = Vec<EvidenceMark>>) -> Vec<EvidenceMark> {
        let distinct: BTreeSet<EvidenceMark> = lists.into_iter().flatten().collect();
        distinct.into_iter().collect()
    }

    /// The marks that every one of the lists has.
    pub fn shared(lists: impl IntoIterator<Item = Vec<EvidenceMark>>) -> Vec<EvidenceMark> {
        let both = |mut ours: Vec<EvidenceMark>, theirs: Vec<EvidenceMark>| {
            ours.retain(|mark| theirs.contains(mark));
            ours
        };
        lists.into_iter().reduce(both).unwrap_or_default()
    }

    pub fn name(self) -> &'static str {
        match self {
            EvidenceMark::Draft => "draft",
            EvidenceMark::Illustrative => "illustrative",
            EvidenceMark::Withdrawn => "withdrawn",
            EvidenceMark::Superseded => "superseded",
            EvidenceMark::Rescored => "re-scored",
            EvidenceMark::AddedLater => "added later",
            EvidenceMark::Reversed => "reversed",
            EvidenceMark::Repeated => "repeated rows",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            EvidenceMark::Draft => "These rows are working files, and are not sealed.",
            EvidenceMark::Illustrative => "These rows are made up, and are evidence of nothing.",
            EvidenceMark::Withdrawn => "These rows have been taken down.",
            EvidenceMark::Superseded => "A later run replaces these rows.",
            EvidenceMark::Rescored => {
                "These rows are scored under other rules than those sealed with them."
            }
            EvidenceMark::AddedLater => {
                "This metric is not among the rules that were sealed with the rows."
            }
            EvidenceMark::Reversed => "This comparison points the other way on like-for-like rows.",
            EvidenceMark::Repeated => {
                "Several runs have the same items, so n overstates the evidence."
            }
        }
    }

    /// Shows each mark as a small label, with a space before it.
    pub fn tags<'a>(marks: impl IntoIterator<Item = &'a EvidenceMark>) -> Html {
        let tag = |mark: &EvidenceMark| html!(" <span class=\"mark\">{}</span>", mark.name());
        marks.into_iter().map(tag).collect()
    }

    /// Adds the marks to a title, in brackets, for text that is seen away from the site.
    pub fn label(title: &str, marks: &[EvidenceMark]) -> String {
        let names: Vec<_> = marks.iter().map(|mark| mark.name()).collect();
        if names.is_empty() { title.to_owned() } else { format!("{title} ({})", names.join(", ")) }
    }
}

/// Only where rules were sealed can a metric be known to have come after them.
pub fn has_sealed_rules(project: &Project, runs: &[Scoring]) -> bool {
    let mut runs = runs.iter().flat_map(|scoring| project.store.get(&scoring.run));
    runs.any(|run| run.record.methodology.is_some())
}
