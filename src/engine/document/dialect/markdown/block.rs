//! Reading a view block as its readers see it. Padding, alignment, italics, wrapping, escapes and
//! line ends leave no trace in its text.

use std::mem::take;

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};

use crate::engine::diagnostic::Span;
use crate::engine::view::block::{Block, Grid, Piece, Prose, Role, Row};

pub fn read(text: &str) -> Block {
    let markdown = &unindented(text);
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut reader = BlockReader { markdown, ..BlockReader::default() };
    for (_, definition) in parser.reference_definitions().iter() {
        reader.note_foreign(definition.span.start);
    }
    let mut read_up_to = 0;
    for (event, span) in parser.into_offset_iter() {
        reader.note_unread(read_up_to..span.start);
        read_up_to = read_up_to.max(span.end);
        if is_foreign(&event) {
            reader.note_foreign(span.start);
        }
        reader.read(event, span);
    }
    reader.note_unread(read_up_to..markdown.len());
    reader.end_prose();
    reader.block
}

/// A block inside a list is indented, which on its own would make it code. Each line's share of
/// that indentation moves to the end of the line above, so that every word keeps its offset.
fn unindented(text: &str) -> String {
    let text = text.replace("\r\n", " \n").replace('\r', "\n");
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent = text.lines().find(|line| !line.trim().is_empty()).map_or(0, indent_of);
    let mut flush = String::with_capacity(text.len());
    for (position, line) in text.split('\n').enumerate() {
        let moved = indent_of(line).min(indent);
        if position == 0 {
            flush += &"\n".repeat(moved);
        } else {
            flush += &" ".repeat(moved);
            flush.push('\n');
        }
        flush += &line[moved..];
    }
    flush
}

fn is_foreign(event: &Event<'_>) -> bool {
    !matches!(
        event,
        Event::Text(_)
            | Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::Paragraph | Tag::List(_) | Tag::Item | Tag::Emphasis | Tag::Strong)
            | Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow | Tag::TableCell)
            | Event::End(_)
    )
}

#[derive(Default)]
struct BlockReader<'a> {
    markdown: &'a str,
    block: Block,
    grid: Grid,
    row: Row,
    /// The text so far of the present cell or paragraph, and its place.
    text: String,
    text_span: Option<Span>,
    role: Role,
    /// Whether the present cell has any bold.
    has_bold: bool,
}

impl BlockReader<'_> {
    fn read(&mut self, event: Event<'_>, span: Span) {
        let is_opening = self.text_span.is_none();
        self.has_bold |= matches!(event, Event::Start(Tag::Strong));
        match event {
            Event::Text(text) | Event::Code(text) => self.add(&text, span),
            Event::SoftBreak | Event::HardBreak => self.add(" ", span),
            // These three change what a cell says, so they count as part of its text.
            Event::Html(html) | Event::InlineHtml(html) => self.add(&html, span),
            Event::Start(Tag::Strikethrough) => self.add("~~", span),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.add(&format!("({dest_url}) "), span);
            }
            Event::Start(Tag::Strong) if is_opening => self.role = Role::Title,
            Event::Start(Tag::Emphasis) if is_opening && self.role == Role::Sentence => {
                self.role = Role::Caption;
            }
            Event::Start(Tag::Item) => self.role = Role::Note,
            Event::Start(Tag::Emphasis | Tag::Strong)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough)
            | Event::End(TagEnd::Link | TagEnd::Image) => {}
            Event::Start(Tag::Table(alignments)) => {
                self.end_prose();
                self.grid.is_numeric =
                    alignments.iter().map(|&it| it == Alignment::Right).collect();
            }
            Event::End(TagEnd::TableCell) => {
                let (text, span) = self.take_text().unwrap_or((String::new(), span));
                self.row.bold.push(take(&mut self.has_bold));
                self.row.cells.push(text);
                self.row.cell_spans.push(span);
            }
            Event::End(TagEnd::TableHead) => self.grid.header = self.take_row(span),
            Event::End(TagEnd::TableRow) => {
                let row = self.take_row(span);
                self.grid.rows.push(row);
            }
            Event::End(TagEnd::Table) => self.block.pieces.push(Piece::Table(take(&mut self.grid))),
            _ => self.end_prose(),
        }
    }

    fn note_foreign(&mut self, start: usize) {
        self.block.foreign = Some(self.block.foreign.map_or(start, |first| first.min(start)));
    }

    /// The parser says nothing of some text, such as a link's definition that repeats a label.
    fn note_unread(&mut self, gap: Span) {
        let unread = self.markdown.get(gap.clone()).unwrap_or_default();
        if let Some(at) = unread.find(|c: char| !c.is_whitespace()) {
            self.note_foreign(gap.start + at);
        }
    }

    fn add(&mut self, text: &str, span: Span) {
        self.text.push_str(text);
        self.text_span.get_or_insert(span.clone()).end = span.end;
    }

    fn take_text(&mut self) -> Option<(String, Span)> {
        let span = self.text_span.take()?;
        self.role = Role::Sentence;
        Some((Vec::from_iter(take(&mut self.text).split_whitespace()).join(" "), span))
    }

    fn end_prose(&mut self) {
        self.has_bold = false;
        let role = self.role;
        if let Some((text, span)) = self.take_text() {
            self.block.pieces.push(Piece::Prose(Prose { role, text, span }));
        }
    }

    /// The parser takes a line of prose under a table for a row, and drops the cells past the
    /// header's last, though a reader of the source sees them.
    fn take_row(&mut self, span: Span) -> Row {
        let mut row = take(&mut self.row);
        let line = self.markdown[span.clone()].trim_end();
        row.span = span.start..span.start + line.len();
        let line = line.trim_start().replace("\\|", "");
        let inside = line.strip_prefix('|').unwrap_or(&line);
        let written = inside.strip_suffix('|').unwrap_or(inside).split('|').count();
        row.is_ragged = !line.contains('|') || written != row.cells.len();

        let rest = row.cell_spans.last().map_or(span.end, |last| last.end)..span.end;
        let dropped = self.markdown.get(rest.clone()).and_then(|rest| rest.split_once('|'));
        if let Some((_, dropped)) = dropped
            && !dropped.trim().is_empty()
        {
            row.cells.push(dropped.trim().to_owned());
            row.cell_spans.push(rest);
            row.is_ragged = true;
        }
        row
    }
}
