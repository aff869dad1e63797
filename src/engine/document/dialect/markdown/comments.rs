//! View blocks, findings and ignored blocks: what recount's comments mark out.

use super::DocumentReader;
use super::outline::Heading;
use crate::engine::diagnostic::{Source, Span};
use crate::engine::document::dialect::directive::{Directive, directive};
use crate::engine::document::dialect::marks::FindingPlace;
use crate::engine::document::{UncheckedReason, with_line_feeds};

const OPENING: &str = "<!--";
const CLOSING: &str = "-->";

impl DocumentReader<'_> {
    pub(super) fn read_comments(&mut self) {
        // TOML does not take a lone carriage return for a line end either.
        let source = self.document.source.respelt(with_line_feeds(self.text()));
        let mut open_view = None;
        for span in self.outline.comments.iter().cloned() {
            let comment = &source.text()[span.clone()];
            if !comment.ends_with(CLOSING) {
                let message = "this comment is never closed, so it hides what follows";
                self.complain(span.start..span.start + OPENING.len(), message, "end it with `-->`");
                continue;
            }
            let body = comment.get(OPENING.len()..comment.len() - CLOSING.len()).unwrap_or("");
            let Some(directive) = directive(body) else {
                continue;
            };
            self.document.follow(&directive, span.clone(), &mut open_view);
            match directive {
                Directive::Finding(toml) => {
                    let end = span.end - CLOSING.len();
                    self.read_finding(&source, span, end - toml.len()..end);
                }
                Directive::Ignore => self.ignore_after(span),
                _ => {}
            }
        }
        self.document.complain_if_open(open_view);
    }

    fn read_finding(&mut self, source: &Source, comment: Span, toml: Span) {
        let headings = &self.outline.headings;
        let (above, below) = headings
            .split_at(headings.partition_point(|heading| heading.span.start < comment.start));
        let is_adjacent = |heading: &&Heading| {
            self.text()
                .get(heading.span.end..comment.start)
                .is_some_and(|between| between.trim().is_empty())
        };
        let Some(heading) = above.last().filter(is_adjacent) else {
            return self.document.refuse_finding_without_heading(comment);
        };
        let next = below.iter().find(|next| next.level <= heading.level);
        let section_end = next.map_or(self.text().len(), |next| next.span.start);
        let (title, heading) = (heading.plain.clone(), heading.span.clone());
        self.document
            .add_finding(source, FindingPlace { title, heading, comment, toml, section_end });
    }

    /// Excuses the rest of the comment's own block or, if it ends that, the next block.
    fn ignore_after(&mut self, comment: Span) {
        let (blocks, plain) = (&self.outline.blocks, &self.document.plain);
        let end = self.text().len();
        let next = blocks.get(blocks.partition_point(|block| block.start < comment.end));
        let next = next.cloned().unwrap_or(end..end);
        let rest = comment.end..next.start;
        let is_followed = !plain.text()[plain.plain_of(&rest)].trim().is_empty();
        self.excused.push((UncheckedReason::Ignored, if is_followed { rest } else { next }));
    }
}
