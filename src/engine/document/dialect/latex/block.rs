//! A view as a booktabs table, and reading one back as its readers see it.

use unicode_width::UnicodeWidthStr;

use super::reader::Reader;
use super::symbols::{escape, symbol};
use super::token::{Kind, Token, tokens};
use super::vocabulary::rule;
use crate::engine::diagnostic::Span;
use crate::engine::document::plain::{BLOCK_END, Plain};
use crate::engine::document::table::{Cell, Table};
use crate::engine::document::{Spelling, with_line_feeds};
use crate::engine::view::block::{Block, Grid, Piece, Prose, Role, Row};

/// The commands of recount.sty that set a view's prose.
const PROSE: [(Role, &str); 4] = [
    (Role::Title, "recounttitle"),
    (Role::Sentence, "recounttext"),
    (Role::Caption, "recountcaption"),
    (Role::Note, "recountnote"),
];

/// A cell wider than this does not widen the rest of its column.
const WIDEST_PADDING: usize = 48;

pub fn write(block: &Block) -> String {
    let mut latex = String::new();
    for piece in &block.pieces {
        match piece {
            Piece::Table(grid) => latex += &tabular(grid),
            Piece::Prose(Prose { role, text, .. }) => {
                let command = PROSE.iter().find(|(known, _)| known == role).map_or("", |it| it.1);
                latex += &format!("\\{command}{{{}}}\n", escape(text.trim(), Spelling::Text));
            }
        }
    }
    latex
}

fn tabular(grid: &Grid) -> String {
    let cells = |row: &Row| {
        let cell = |(at, text): (usize, &String)| {
            let text = escape(text.trim(), Spelling::Text);
            if row.bold.get(at) == Some(&true) { format!("\\textbf{{{text}}}") } else { text }
        };
        Vec::from_iter(row.cells.iter().enumerate().map(cell))
    };
    let rows = Vec::from_iter([&grid.header].into_iter().chain(&grid.rows).map(cells));
    let width_of = |column: usize| {
        let widths = rows.iter().filter_map(|row| Some(row.get(column)?.width()));
        widths.filter(|&width| width <= WIDEST_PADDING).max().unwrap_or(0)
    };
    let widths = Vec::from_iter((0..grid.is_numeric.len()).map(width_of));
    let columns: String = grid.is_numeric.iter().map(|&it| if it { 'r' } else { 'l' }).collect();
    let mut latex = format!("\\begin{{tabular}}{{{columns}}}\n\\toprule\n");
    for (at, row) in rows.iter().enumerate() {
        let padded =
            row.iter().zip(&widths).zip(&grid.is_numeric).map(|((cell, width), &is_numeric)| {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                if is_numeric { padding + cell } else { format!("{cell}{padding}") }
            });
        latex += &Vec::from_iter(padded).join(" & ");
        latex += if at == 0 { " \\\\\n\\midrule\n" } else { " \\\\\n" };
    }
    latex + "\\bottomrule\n\\end{tabular}\n"
}

pub fn read(text: &str) -> Block {
    let text = &with_line_feeds(text);
    let mut reader = Reader::new(text);
    // The paper's macros are not known here, and one of them could show anything.
    reader.shows_unknown = true;
    let found = reader.run();
    let plain = &found.plain;
    let mut pieces = Vec::new();
    let (mut tables, mut paragraphs) =
        (plain.tables().iter().peekable(), found.paragraphs.iter().peekable());
    let (mut start, mut table_end) = (0, 0);
    for line in plain.text().split(BLOCK_END) {
        let span = start..start + line.len();
        start = span.end + 1;
        while let Some(table) = tables.next_if(|table| table.plain.start <= span.start) {
            pieces.push(Piece::Table(grid(plain, table, text)));
            table_end = table_end.max(table.plain.end);
        }
        let command =
            std::iter::from_fn(|| paragraphs.next_if(|(_, it)| it.start <= span.end)).last();
        if span.start >= table_end && !line.trim().is_empty() {
            let role = PROSE.iter().find(|(_, name)| command.is_some_and(|(it, _)| it == name));
            pieces.push(Piece::Prose(Prose {
                role: role.map_or(Role::Sentence, |(role, _)| *role),
                text: plain.words(&span),
                span: plain.source_of_text(&span).unwrap_or_default(),
            }));
        }
    }
    Block { pieces, foreign: first_foreign(&tokens(text)) }
}

fn grid(plain: &Plain, table: &Table, source: &str) -> Grid {
    let width = table.rows.first().map_or(0, |row| row.cells.len());
    let mut rows = table.rows.iter().map(|row| {
        let place = |cell: &Cell| plain.source_of_text(&cell.plain).unwrap_or(cell.source.clone());
        let cell_spans: Vec<Span> = row.cells.iter().map(place).collect();
        let ends = cell_spans.first().zip(cell_spans.last());
        Row {
            cells: row.cells.iter().map(|cell| plain.words(&cell.plain)).collect(),
            bold: row.cells.iter().map(|cell| !plain.bold_in(&cell.plain).is_empty()).collect(),
            span: ends.map_or(table.source.clone(), |(first, last)| first.start..last.end),
            is_ragged: row.cells.len() != width,
            cell_spans,
        }
    });
    let preamble = source[table.source.clone()].split(['{', '}']).nth(3).unwrap_or("");
    let mut is_numeric: Vec<bool> =
        preamble.chars().filter(char::is_ascii_alphabetic).map(|c| c == 'r').collect();
    is_numeric.resize(width, false);
    Grid { header: rows.next().unwrap_or_default(), rows: rows.collect(), is_numeric }
}

/// Where the first comment or command stands that recount does not write.
fn first_foreign(tokens: &[Token<'_>]) -> Option<usize> {
    let is_foreign = |(at, token): &(usize, &Token)| match token.kind {
        Kind::Command if matches!(token.text, "begin" | "end") => {
            tokens.get(at + 2).is_none_or(|name| name.text != "tabular")
        }
        Kind::Command => {
            !(matches!(token.text, "\\" | "textbf")
                || PROSE.iter().any(|(_, name)| *name == token.text)
                || symbol(token.text).or(rule(token.text)).is_some())
        }
        Kind::Comment => !token.text.trim().is_empty(),
        Kind::Code | Kind::Verbatim | Kind::Unclosed | Kind::Seam => true,
        _ => false,
    };
    tokens.iter().enumerate().find(is_foreign).map(|(_, token)| token.span.start)
}
