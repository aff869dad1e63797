//! The places that state or test a figure, and still stand by it.

use super::{CheckedDocument, CheckedFinding, Cited, Context};
use crate::engine::diagnostic::{Source, Span};
use crate::engine::document::Status;
use crate::engine::figure::Part;

/// A place that states or tests a figure.
pub(super) struct Reference<'a> {
    pub cited: &'a Cited,
    pub part: Part,
    pub source: &'a Source,
    pub span: Span,
}

/// Every claim, quote and test, except those of retracted findings.
pub(super) fn all<'a>(
    context: &Context<'a>,
    documents: impl Iterator<Item = &'a CheckedDocument>,
    findings: &'a [CheckedFinding],
) -> Vec<Reference<'a>> {
    let mut found = Vec::new();
    for CheckedDocument { document, claims, .. } in documents {
        for checked in claims {
            let span = checked.claim.span.clone();
            if let Some(cited) = &checked.cited
                && document.status_at(span.start) != Some(Status::Retracted)
            {
                found.push(Reference { cited, part: checked.part, source: &document.source, span });
            }
        }
    }
    let specs = findings.iter().map(|checked| &checked.finding.spec);
    let of_findings =
        specs.filter(|spec| spec.status.value != Status::Retracted).flat_map(|spec| &spec.tests);
    let of_gates = context.project.config.gates.iter().flat_map(|gate| &gate.tests);
    let citations = context.citations;
    let tested = of_findings.chain(of_gates).filter_map(|test| {
        let (cited, part) = citations.get(&test.figure).ok()?;
        Some(Reference { cited, part, source: &test.figure.source, span: test.figure.span.clone() })
    });
    found.extend(tested);
    found
}
