//! A problem as the terminal shows it.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Problem, Severity, printable};

impl Problem {
    /// Lays the problem out as rustc would, with colour codes if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(printable(&self.message)).id(self.code.name());
        let mut group = Group::with_title(title);
        if let Some((source, span)) = &self.place {
            let (source, span) = source.locate(span);
            let lines = source.lines_around(&span);
            let text = &source.text()[lines.clone()];
            let inside = |at: usize| text.floor_char_boundary(at.saturating_sub(lines.start));
            let mark = AnnotationKind::Primary
                .span(inside(span.start)..inside(span.end))
                .label(self.label.as_deref().map(printable));
            group = group.element(
                Snippet::source(text)
                    .line_start(source.line_of(span.start))
                    .line_numbering(source.name().is_some())
                    .path(source.name().map(printable))
                    .annotation(mark),
            );
        } else if let Some(location) = self.location() {
            group = group.element(Origin::path(printable(&location).into_owned()));
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(printable(note)));
        let help = self.help.iter().map(|help| Level::HELP.message(printable(help)));
        let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.elements(notes.chain(help))])
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::diagnostic::{Code, Problem, Source};

    #[test]
    fn the_span_is_underlined_and_escape_codes_are_defused() {
        let source = Source::file("a.md", "one\r\nsé \u{1b}[2J 31%\r\n");
        let text = Problem::new(Code::WrongNumber, "bad \u{1b}[2J")
            .at(&source, 14..17)
            .help("fix it")
            .render(false);
        assert!(
            text.contains("a.md:2:9") && text.contains("^^^") && text.contains("help: fix it"),
            "{text}"
        );
        assert!(!text.contains('\u{1b}'), "{text}");
    }
}
