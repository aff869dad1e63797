//! The edits that bring stale claims and view blocks up to date.

use indexmap::IndexMap;
use serde::Serialize;

use super::{CellMend, Checked, CheckedBlock, CheckedDocument, Options, check};
use crate::engine::diagnostic::{Code, Problem, Result, Source, Span, conflict_sides};
use crate::engine::document::{Claim, Document, Edit};
use crate::engine::files::{Memory, Root};
use crate::engine::project::Project;

/// The ledger repeats the findings' headings, so a claim in a heading takes a second pass.
pub const MOST_PASSES: usize = 2;

/// One file before and after.
pub struct Revision {
    pub before: Source,
    pub after: Source,
    /// These turn `before` into `after`.
    pub edits: Vec<Edit>,
    pub changes: Vec<Change>,
    /// The places in `before` that were put right.
    mended: Vec<Span>,
}

/// A claim or a view block that was rewritten.
#[derive(Serialize)]
pub struct Change {
    pub file: String,
    /// The line is that of the new text.
    pub line: usize,
    #[serde(flatten)]
    pub what: What,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum What {
    Claim {
        address: String,
        before: String,
        after: String,
        /// The sentence as it now reads. Its words may no longer fit its number.
        sentence: String,
        /// Whether it is a table's cell whose bold or underlining came or went.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        restyled: bool,
    },
    View {
        name: String,
    },
}

/// A claim or block with the edits that mend it, all of which lie inside its span.
struct Mend<'a> {
    span: Span,
    edits: Vec<Edit>,
    mended: Mended<'a>,
}

enum Mended<'a> {
    Claim(&'a Claim),
    Cell(&'a CellMend),
    View(&'a str),
}

impl Checked {
    /// The documents that need changing. A figure whose archive failed is absent, and so changes nothing.
    pub fn revisions(&self) -> Vec<Revision> {
        let mut by_path: IndexMap<&str, Vec<&CheckedDocument>> = IndexMap::new();
        for document in self.documents_and_quotes() {
            by_path.entry(document.path()).or_default().push(document);
        }
        by_path.values().flat_map(|readings| revise(readings)).collect()
    }
}

impl Revision {
    pub fn path(&self) -> &str {
        self.before.name().unwrap_or_default()
    }

    pub fn cures(&self, problem: &Problem) -> bool {
        let is_inside = |span: &Span| {
            let next = self.mended.partition_point(|mended| mended.end <= span.start);
            self.mended.get(next).is_some_and(|mended| mended.contains(&span.start))
        };
        let is_here = |(source, span): &(Source, Span)| {
            let (file, span) = source.locate(span);
            file.name() == self.before.name() && is_inside(&span)
        };
        matches!(problem.code, Code::WrongNumber | Code::StaleView | Code::UndefinedFigure)
            && problem.place.as_ref().is_some_and(is_here)
    }
}

/// The documents with a merge conflict whose two sides are the same once each is brought up to
/// date, and that text.
pub fn merged(project: &Project) -> Result<Vec<(Source, String)>> {
    let with_sides = |source: Source| Some((conflict_sides(source.text())?, source));
    let sources = project.documents()?.sources;
    let files: IndexMap<_, _> =
        sources.iter().flat_map(Source::files).map(|it| (it.name(), it)).collect();
    let conflicts: Vec<_> = files.into_values().cloned().filter_map(with_sides).collect();
    if conflicts.is_empty() {
        return Ok(Vec::new());
    }
    let settled = |side: usize| {
        let mut texts = Memory::new();
        for (sides, source) in &conflicts {
            texts.insert(source.name().unwrap_or_default(), sides[side].as_str());
        }
        for _ in 0..MOST_PASSES {
            for revision in
                check(&project.with_documents(texts.clone()), &Options::default())?.revisions()
            {
                texts.insert(revision.path(), revision.after.text());
            }
        }
        Ok::<_, Problem>(Root::new(texts))
    };
    let (ours, theirs) = (settled(0)?, settled(1)?);
    let mut merged = Vec::new();
    for (_, source) in conflicts {
        let path = source.name().unwrap_or_default();
        if let Some((ours, theirs)) = ours.source(path)?.zip(theirs.source(path)?)
            && ours.text() == theirs.text()
        {
            merged.push((source, ours.text().to_owned()));
        }
    }
    Ok(merged)
}

/// A file that is both a document and quoted has two readings, whose edits are made together.
fn revise(readings: &[&CheckedDocument]) -> Vec<Revision> {
    let Some(document) = readings.last() else { return Vec::new() };
    let before = &document.document.source;
    let mut mends: Vec<_> = readings.iter().flat_map(|reading| mends_of(reading)).collect();
    mends.sort_by_key(|mend| mend.span.start);
    // Edits must not overlap, so of two that would, the second waits for the next pass.
    mends.dedup_by(|next, kept| next.span.start < kept.span.end);
    let edits: Vec<_> = mends.iter().flat_map(|mend| mend.edits.clone()).collect();
    if edits.is_empty() {
        return Vec::new();
    }
    let after = Source::file(document.path(), Edit::apply(before.text(), &edits));
    let changes = describe(&mends, &document.document.dialect.parse_prose(after));
    let mut by_file: IndexMap<Option<&str>, Vec<(Span, What)>> = IndexMap::new();
    for (mend, what) in mends.iter().zip(changes) {
        let (file, span) = before.locate(&mend.span);
        by_file.entry(file.name()).or_default().push((span, what));
    }
    let revisions = Edit::by_file(before, edits).into_iter().filter_map(|(file, edits)| {
        let mended = by_file.swap_remove(&file.name())?;
        revise_file(file, edits, mended)
    });
    revisions.collect()
}

fn revise_file(
    before: &Source,
    edits: Vec<Edit>,
    mut mended: Vec<(Span, What)>,
) -> Option<Revision> {
    // A file that a paper inputs twice is mended once.
    mended.sort_by_key(|(span, _)| span.start);
    mended.dedup_by_key(|(span, _)| span.start);
    let file = before.name().unwrap_or_default();
    let after = Source::file(file, Edit::apply(before.text(), &edits));
    let (mut earlier, mut added, mut removed) = (edits.iter().peekable(), 0, 0);
    let (mut spans, mut changes) = (Vec::new(), Vec::new());
    for (span, what) in mended {
        while let Some(edit) = earlier.next_if(|edit| edit.span.start < span.start) {
            (added, removed) = (added + edit.text.len(), removed + edit.span.len());
        }
        let line = after.line_of((span.start + added).saturating_sub(removed));
        changes.push(Change { file: file.to_owned(), line, what });
        spans.push(span);
    }
    let before = before.clone();
    (after.text() != before.text()).then_some(Revision {
        before,
        after,
        edits,
        changes,
        mended: spans,
    })
}

fn mends_of(document: &CheckedDocument) -> impl Iterator<Item = Mend<'_>> {
    let blocks = document.blocks.iter().filter_map(|it| refresh(&document.document, it));
    let stale = document.claims.iter().filter(|checked| !checked.edits.is_empty());
    let claims = stale.map(|checked| Mend {
        span: checked.claim.extent.clone(),
        edits: checked.edits.clone(),
        mended: Mended::Claim(&checked.claim),
    });
    let cells = document.cells.iter().map(|cell| Mend {
        span: cell.span.clone(),
        edits: cell.edits.clone(),
        mended: Mended::Cell(cell),
    });
    blocks.chain(claims).chain(cells)
}

/// A block's new content takes the indentation and the line end of its opening marker.
fn refresh<'a>(document: &Document, checked: &'a CheckedBlock) -> Option<Mend<'a>> {
    let (source, block) = (&document.source, &checked.block);
    let text = source.text();
    let line = source.lines_around(&block.opening);
    let indent = text[line.start..block.opening.start].trim_start_matches('\u{feff}');
    let line_end = &text[line.end..block.content.start];
    let padding = document.dialect.notation?.pads_blocks().then_some("");
    let content = checked.replacement.as_ref()?.trim().lines();
    let lines = padding.into_iter().chain(content).chain(padding);
    let laid_out =
        |line: &str| format!("{}{line}{line_end}", if line.is_empty() { "" } else { indent });
    let edit = Edit { span: block.content.clone(), text: lines.map(laid_out).collect() };
    Some(Mend { span: block.span.clone(), edits: vec![edit], mended: Mended::View(&block.name) })
}

fn describe(mends: &[Mend<'_>], after: &Document) -> Vec<What> {
    let (mut added, mut removed) = (0, 0);
    let change = |mend: &Mend<'_>| {
        let start = mend.span.start + added - removed;
        added += mend.edits.iter().map(|edit| edit.text.len()).sum::<usize>();
        removed += mend.edits.iter().map(|edit| edit.span.len()).sum::<usize>();
        let of_claim = |address: &str, before: &str, is_restyled: bool| {
            let excerpt = after.excerpt(&(start..mend.span.end + added - removed));
            What::Claim {
                address: address.to_owned(),
                before: before.to_owned(),
                sentence: excerpt.sentence(),
                after: excerpt.text.trim().to_owned(),
                restyled: is_restyled,
            }
        };
        match mend.mended {
            Mended::View(name) => What::View { name: name.to_owned() },
            Mended::Claim(claim) => of_claim(&claim.address, claim.statement(), false),
            Mended::Cell(cell) => of_claim(&cell.address, &cell.text, cell.is_restyled),
        }
    };
    mends.iter().map(change).collect()
}
