//! Whether a block still says what it should.

use std::slice::from_ref;

use crate::engine::diagnostic::{Span, abbreviate};
use crate::engine::view::Edition;
use crate::engine::view::block::{Block, Piece, Prose, Row};

/// The first thing that is wrong in a block.
#[derive(Debug, Clone, PartialEq)]
pub struct Stale {
    /// It is a clause in lower case.
    pub message: String,
    /// Its place in the written block, or `None` if something is missing at the end.
    pub span: Option<Span>,
}

/// What is wrong with a block, unless it is right in some edition. `expected_in` gives the block
/// that should be there; it is asked for an earlier edition only if the later ones do not fit.
pub fn in_every_edition(
    written: &Block,
    expected_in: impl Fn(Edition) -> Option<Block>,
) -> Option<Stale> {
    let reach = |stale: &Stale| stale.span.as_ref().map_or(usize::MAX, |span| span.start);
    let mut furthest: Option<Stale> = None;
    for expected in Edition::ALL.into_iter().filter_map(expected_in) {
        let stale = staleness(&expected, written)?;
        if written.pieces.is_empty() {
            return Some(stale);
        }
        // The edition that fits the longest is the block's own, so its complaint is the real one.
        if furthest.as_ref().is_none_or(|known| reach(known) < reach(&stale)) {
            furthest = Some(stale);
        }
    }
    furthest
}

/// The first difference between the block that should be there and the block that is.
fn staleness(expected: &Block, written: &Block) -> Option<Stale> {
    let (wanted, found) = (lines(expected), lines(written));
    if found.is_empty() {
        return Some(Stale { message: "the block is empty".to_owned(), span: None });
    }
    let agreed = wanted.iter().zip(&found).take_while(|(right, line)| line.says(right)).count();
    let is_among = |line: &Line, all: &[Line]| all[agreed..].iter().any(|other| other.says(line));
    let message = match (wanted.get(agreed), found.get(agreed)) {
        (None, None) => return misplaced_bold(expected, written),
        (Some(right), None) => format!("{} is missing", right.name()),
        (None, Some(line)) => format!("{} does not belong", line.name()),
        (Some(right), Some(line)) => match (is_among(line, &wanted), is_among(right, &found)) {
            (true, true) => format!("{} is out of order", line.name()),
            (true, false) => format!("{} is missing", right.name()),
            (false, true) => format!("{} does not belong", line.name()),
            (false, false) => return Some(line.difference(right)),
        },
    };
    Some(Stale { message, span: found.get(agreed).map(|line| line.span.clone()) })
}

/// Where a view sets no bold, its author is free to. The two blocks have the same text.
fn misplaced_bold(expected: &Block, written: &Block) -> Option<Stale> {
    let pairs = expected.grids().zip(written.grids());
    for (grid, found) in
        pairs.filter(|(grid, _)| grid.rows.iter().any(|it| it.bold.contains(&true)))
    {
        for (right, row) in grid.rows.iter().zip(&found.rows) {
            let mut figures =
                (0..row.cells.len()).filter(|&at| grid.is_numeric.get(at) == Some(&true));
            if let Some(at) = figures.find(|&at| right.is_bold(at) != row.is_bold(at)) {
                let should = if right.is_bold(at) { "should" } else { "should not" };
                let (heading, name) = (&grid.header.cells[at], abbreviate(&row.cells[0], 60));
                let message = format!("`{heading}` in the row `{name}` {should} be bold");
                return Some(Stale { message, span: row.cell_spans.get(at).cloned() });
            }
        }
    }
    None
}

#[derive(Clone, Copy, PartialEq)]
enum LineKind {
    Header,
    Row,
    Prose,
}

/// A row of a table, or a paragraph as a row of one cell.
struct Line<'a> {
    kind: LineKind,
    cells: &'a [String],
    cell_spans: &'a [Span],
    span: &'a Span,
    headings: &'a [String],
}

fn lines(block: &Block) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for piece in &block.pieces {
        match piece {
            Piece::Prose(Prose { text, span, .. }) => {
                let (cells, cell_spans) = (from_ref(text), from_ref(span));
                lines.push(Line { kind: LineKind::Prose, cells, cell_spans, span, headings: &[] });
            }
            Piece::Table(grid) => {
                let rows = grid.rows.iter().map(|row| (LineKind::Row, row));
                for (kind, row) in [(LineKind::Header, &grid.header)].into_iter().chain(rows) {
                    let (Row { cells, cell_spans, span, .. }, headings) = (row, &grid.header.cells);
                    lines.push(Line { kind, cells, cell_spans, span, headings });
                }
            }
        }
    }
    lines
}

impl Line<'_> {
    fn says(&self, other: &Line<'_>) -> bool {
        self.kind == other.kind && self.cells == other.cells
    }

    fn name(&self) -> String {
        let first = abbreviate(self.cells.first().map_or("", String::as_str), 60);
        match self.kind {
            LineKind::Header => format!("the table headed `{first}`"),
            LineKind::Row => format!("the row `{first}`"),
            LineKind::Prose => format!("the text `{first}`"),
        }
    }

    fn difference(&self, right: &Line<'_>) -> Stale {
        if self.kind != right.kind || self.cells.len() != right.cells.len() {
            let message =
                format!("this should read `{}`", abbreviate(&right.cells.join(" | "), 200));
            return Stale { message, span: Some(self.span.clone()) };
        }
        let column =
            self.cells.iter().zip(right.cells).take_while(|(it, right)| it == right).count();
        let place = match (self.kind, right.headings.get(column)) {
            (LineKind::Row, Some(heading)) => format!("`{heading}` in {}", right.name()),
            (LineKind::Header, _) => "a heading".to_owned(),
            _ => "the text".to_owned(),
        };
        let [text, wanted] = [self.cells, right.cells].map(|cells| abbreviate(&cells[column], 200));
        let message = format!("{place} reads `{text}` but should be `{wanted}`");
        Stale { message, span: self.cell_spans.get(column).cloned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::document::Notation;
    use crate::engine::document::markdown::Markdown;

    const BLOCK: &str = "**Board**\n\n| arm | rate |\n| --- | --: |\n| a\\* | 28.8% |\n| b | 75.0% |\n\n- Two rows are missing.\n";

    fn staleness_of(written: &str) -> Option<Stale> {
        staleness(&Markdown.read_block(BLOCK), &Markdown.read_block(written))
    }

    fn fault(from: &str, to: &str) -> String {
        let stale = staleness_of(&BLOCK.replace(from, to));
        stale.map(|stale| stale.message).unwrap_or_default()
    }

    #[test]
    fn a_formatter_leaves_a_block_fresh() {
        let relaid = "\r\n__Board__\r\n\r\narm  |  rate\r\n:-:|---\r\na*|28.8%\r\nb    |   **75.0%**\r\n\r\n* Two rows\r\n  are missing.\r\n\r\n";
        assert_eq!(staleness_of(relaid), None);
    }

    #[test]
    fn the_wrong_cell_is_named_and_pointed_at() {
        let written = BLOCK.replace("75.0", "85.0");
        let stale = staleness_of(&written).unwrap();
        assert_eq!(stale.message, "`rate` in the row `b` reads `85.0%` but should be `75.0%`");
        assert_eq!(&written[stale.span.unwrap()], "85.0%");
    }

    #[test]
    fn a_block_deep_in_a_list_is_read_in_place() {
        let indented: String = BLOCK.lines().map(|line| format!("    {line}\r\n")).collect();
        assert_eq!(staleness_of(&indented), None);
        let written = indented.replace("75.0", "85.0");
        assert_eq!(&written[staleness_of(&written).unwrap().span.unwrap()], "85.0%");
    }

    #[test]
    fn whatever_is_missing_extra_or_moved_is_stale() {
        let (a, b) = ("| a\\* | 28.8% |\n", "| b | 75.0% |\n");
        assert_eq!(fault(BLOCK, "\n"), "the block is empty");
        assert_eq!(fault(a, ""), "the row `a*` is missing");
        assert_eq!(fault(b, &format!("{b}| c | 1 |\n")), "the row `c` does not belong");
        assert_eq!(fault(&[a, b].concat(), &[b, a].concat()), "the row `b` is out of order");
        assert_eq!(fault("75.0% |", "75.0% | 99% |"), "this should read `b | 75.0%`");
        assert_eq!(fault("ing.\n", "ing.\n\n99%\n"), "the text `99%` does not belong");
        assert!(fault("Two", "Ten").starts_with("the text reads `Ten rows"));
        assert!(fault("rate", "cost").starts_with("a heading reads `cost`"));
        for disguise in ["~~75.0%~~", "[75.0%](x)", "<s>75.0%</s>", ""] {
            assert!(fault("75.0%", disguise).starts_with("`rate` in the row `b`"), "{disguise}");
        }
    }
}
