//! Writing Markdown in which any text stays text.

use unicode_width::UnicodeWidthStr;

use crate::engine::diagnostic::printable;
use crate::engine::view::block::{Block, Grid, Piece, Prose, Role, Row};

/// A cell wider than this does not widen the rest of its column.
const WIDEST_PADDING: usize = 48;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// Markdown that shows `text` as it is, on one line: no markup, link, comment or cell border.
pub fn markdown_cell(text: &str) -> String {
    let text = printable(text.trim());
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            // GitHub finds addresses after it has removed escapes; only a word joiner stops it.
            '@' if is_mail_address(before, after) => escaped.push_str("@&#8288;"),
            _ if is_markup(c, before, after) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn is_markup(c: char, before: &str, after: &str) -> bool {
    match c {
        '\\' | '`' | '*' | '[' | ']' | '|' | '~' => true,
        '_' => {
            !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
        }
        '&' => !after.starts_with(' '),
        '$' => !after.starts_with(|next: char| next.is_ascii_digit()),
        // Beside links, `fig:` and `recount:` would pass for a claim or a comment gone wrong.
        ':' => {
            after.starts_with("//")
                || ["fig", "recount"].iter().any(|word| ends_with_word(before, word))
        }
        '.' => ends_with_word(before, "www"),
        _ => false,
    }
}

fn ends_with_word(text: &str, word: &str) -> bool {
    let end = text.get(text.len().saturating_sub(word.len())..);
    end.is_some_and(|end| end.eq_ignore_ascii_case(word))
}

fn is_mail_address(before: &str, after: &str) -> bool {
    let mut host = (after.chars()).take_while(|&c| c.is_alphanumeric() || "-_.".contains(c));
    before.ends_with(|c: char| !c.is_whitespace()) && host.any(|c| c == '.')
}

/// Markdown that shows `text` as it is, inside a link.
pub fn link_text(text: &str) -> String {
    let mut markdown = String::new();
    let mut previous = ' ';
    for c in text.chars() {
        if "\\`*[]<>|&~".contains(c) || (c == '_' && !previous.is_alphanumeric()) {
            markdown.push('\\');
        }
        markdown.push(c);
        previous = c;
    }
    markdown
}

/// A line of prose. Unlike a cell, it could start a heading or a list.
fn paragraph(text: &str) -> String {
    let mut line = markdown_cell(text);
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &line[digits..];
    let starts_block = match digits {
        0 => rest.starts_with(['#', '-', '+', '=']),
        _ => rest.starts_with(". ") || rest.starts_with(") "),
    };
    if starts_block {
        line.insert(digits, '\\');
    }
    line
}

/// A padded table that ends in a newline. Headings and cells are Markdown already: pass any text
/// through [`markdown_cell`].
pub fn markdown_table(header: &[(String, Align)], rows: &[Vec<String>]) -> String {
    let titles: Vec<String> = header.iter().map(|(title, _)| title.clone()).collect();
    let width_of = |column: usize| {
        let cells = rows.iter().chain([&titles]).filter_map(|row| row.get(column));
        let widths = cells.map(|cell| cell.width());
        widths.filter(|&width| width <= WIDEST_PADDING).fold(3, usize::max)
    };
    let columns: Vec<(usize, Align)> = (header.iter().enumerate())
        .map(|(column, (_, align))| (width_of(column), *align))
        .collect();
    let rule: Vec<String> = (columns.iter())
        .map(|&(width, align)| match align {
            Align::Left => "-".repeat(width),
            Align::Right => format!("{}:", "-".repeat(width - 1)),
        })
        .collect();
    let lines = [&titles, &rule].into_iter().chain(rows);
    lines.map(|cells| line(cells, &columns)).collect()
}

fn line(cells: &[String], columns: &[(usize, Align)]) -> String {
    let mut line = String::from("|");
    for (position, &(width, align)) in columns.iter().enumerate() {
        let cell = cells.get(position).map_or("", String::as_str);
        let padding = " ".repeat(width.saturating_sub(cell.width()));
        line.push_str(&match align {
            Align::Left => format!(" {cell}{padding} |"),
            Align::Right => format!(" {padding}{cell} |"),
        });
    }
    line + "\n"
}

fn table(grid: &Grid) -> String {
    let escaped = |row: &Row| {
        let cell = |(column, text): (usize, &String)| {
            let stars = if row.is_bold(column) { "**" } else { "" };
            format!("{stars}{}{stars}", markdown_cell(text))
        };
        Vec::from_iter(row.cells.iter().enumerate().map(cell))
    };
    let align = |&is_numeric: &bool| if is_numeric { Align::Right } else { Align::Left };
    let header = escaped(&grid.header).into_iter().zip(grid.is_numeric.iter().map(align));
    markdown_table(&Vec::from_iter(header), &Vec::from_iter(grid.rows.iter().map(escaped)))
}

pub fn block(block: &Block) -> String {
    let (mut markdown, mut follows_note) = (String::new(), false);
    for piece in &block.pieces {
        // A blank line parts the pieces, except that the notes make up one list.
        let is_note = matches!(piece, Piece::Prose(Prose { role: Role::Note, .. }));
        if !(markdown.is_empty() || (is_note && follows_note)) {
            markdown.push('\n');
        }
        follows_note = is_note;
        markdown += &match piece {
            Piece::Table(grid) => table(grid),
            Piece::Prose(Prose { role, text, .. }) => match role {
                Role::Title => format!("**{}**\n", markdown_cell(text)),
                Role::Sentence => format!("{}\n", paragraph(text)),
                Role::Caption => format!("_{}_\n", markdown_cell(text)),
                Role::Note => format!("- {}\n", paragraph(text)),
            },
        };
    }
    markdown
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    /// The text of each cell, or `None` if anything but text is inside the table.
    fn shown(markdown: &str) -> Option<Vec<String>> {
        let mut cells: Vec<String> = Vec::new();
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        for event in Parser::new_ext(markdown, options) {
            match event {
                Event::Start(Tag::TableCell) => cells.push(String::new()),
                Event::Text(text) => cells.last_mut()?.push_str(&text),
                Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow) => {}
                Event::End(TagEnd::Table | TagEnd::TableHead | TagEnd::TableRow) => {}
                Event::End(TagEnd::TableCell) => {}
                _ => return None,
            }
        }
        Some(cells)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(0),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_label_is_shown_as_it_is(label in r"[a1é_ \\`*\[\]()<>|~&#;!:/$-]{1,12}") {
            let header = ["a", "b"].map(|title| (title.to_owned(), Align::Left));
            let table = markdown_table(&header, &[vec![markdown_cell(&label), "end".into()]]);
            let expected = ["a", "b", &printable(label.trim()), "end"].map(String::from);
            prop_assert_eq!(shown(&table), Some(expected.to_vec()));
        }
    }

    #[test]
    fn a_label_cannot_close_the_block_or_become_a_link() {
        let cases = [
            ("a\n<!-- /recount -->", r"a\\n&lt;!-- /recount --&gt;"),
            ("https://www.example.org", r"https\://www\.example.org"),
            ("[1](fig:r/count)", r"\[1\](fig\:r/count)"),
            ("me@example.org", "me@&#8288;example.org"),
            ("recall@10 of silent_error, $0.08", "recall@10 of silent_error, $0.08"),
        ];
        for (label, escaped) in cases {
            assert_eq!(markdown_cell(label), escaped);
        }
        assert_eq!(paragraph("# 1"), r"\# 1");
        assert_eq!(paragraph("12. a"), r"12\. a");
    }

    #[test]
    fn columns_line_up_by_their_width_on_screen() {
        let header = [("model".into(), Align::Left), ("n".into(), Align::Right)];
        assert_eq!(
            markdown_table(&header, &[vec!["通义".into(), "80".into()]]),
            "| model |   n |\n| ----- | --: |\n| 通义  |  80 |\n"
        );
    }
}
