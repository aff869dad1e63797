//! What a reader must be told about a figure, wherever it appears.

use std::collections::BTreeSet;

use super::html::{Html, html};
use crate::engine::archive::Run;
use crate::engine::check::CheckedFinding;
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

    /// A finding takes only `Illustrative` from its runs. The other marks would read as if they
    /// were about the finding itself.
    pub fn of_finding(project: &Project, finding: &CheckedFinding) -> Vec<EvidenceMark> {
        let mut marks = finding.runs.iter().flat_map(|it| EvidenceMark::of_scoring(project, it));
        Vec::from_iter(marks.find(|mark| *mark == EvidenceMark::Illustrative))
    }

    /// The marks of a figure that rests on these runs.
    pub fn of_figure(project: &Project, runs: &[Scoring], figure: &Figure) -> Vec<EvidenceMark> {
        let metric = figure.metric.as_str();
        let is_added_later = project.config.metrics.contains_key(metric)
            && (runs.iter().flat_map(|scoring| project.rules(scoring)))
                .any(|rules| rules.is_added_later(metric));
        let mut marks: BTreeSet<EvidenceMark> =
            runs.iter().flat_map(|it| EvidenceMark::of_scoring(project, it)).collect();
        if is_added_later {
            marks.insert(EvidenceMark::AddedLater);
        }
        if figure.pooling.repeats.is_some() {
            marks.insert(EvidenceMark::Repeated);
        }
        marks.into_iter().collect()
    }

    pub fn union<'a>(lists: impl IntoIterator<Item = &'a Vec<EvidenceMark>>) -> Vec<EvidenceMark> {
        let distinct: BTreeSet<EvidenceMark> = lists.into_iter().flatten().copied().collect();
        distinct.into_iter().collect()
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
            EvidenceMark::AddedLater => "This metric was defined after the rows were sealed.",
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
