//! The edits that move bold and underlining, and keep a table's source aligned.

use unicode_width::UnicodeWidthStr;

use super::{Bold, BoldRequest, Cell, Emphasis, Table};
use crate::engine::diagnostic::Span;
use crate::engine::document::{Document, Edit};

/// How a table's author marks a cell.
pub struct Habit<'a> {
    like: &'a Bold,
    covers_whole: bool,
}

/// How the source of a column is padded to one width.
#[derive(Clone, Copy)]
pub struct Padding {
    is_on_left: bool,
}

impl Document {
    /// The stretches of this emphasis that cover a cell's first number.
    fn emphasis_on(&self, cell: &Cell, emphasis: Emphasis) -> impl Iterator<Item = &Bold> {
        let text = self.cell_text(cell);
        let digit = text.find(|c: char| c.is_ascii_digit() || c == '?').unwrap_or(0);
        let (at, all) = (cell.plain.start + digit, self.plain.emphasis_in(&cell.plain, emphasis));
        all.iter().filter(move |run| run.plain.contains(&at))
    }

    pub fn has_emphasis(&self, cell: &Cell, emphasis: Emphasis) -> bool {
        self.emphasis_on(cell, emphasis).next().is_some()
    }

    /// The habit that the first of these cells with the emphasis shows.
    pub fn habit<'a>(
        &'a self,
        mut cells: impl Iterator<Item = &'a Cell>,
        emphasis: Emphasis,
    ) -> Option<Habit<'a>> {
        cells.find_map(|cell| {
            let like = self.emphasis_on(cell, emphasis).find(|run| !run.markup.is_empty())?;
            let runs = self.plain.emphasis_in(&cell.plain, emphasis);
            let rest = &self.plain.text()[runs.last()?.plain.end..cell.plain.end];
            Some(Habit { like, covers_whole: !rest.contains(|c: char| c.is_ascii_digit()) })
        })
    }

    /// `None` if the markup does not let it be done safely.
    pub fn add_emphasis(
        &self,
        table: &Table,
        cell: &Cell,
        emphasis: Emphasis,
        habit: Option<&Habit<'_>>,
    ) -> Option<Vec<Edit>> {
        let mut words = self.statements(cell).whole;
        if habit.is_some_and(|habit| !habit.covers_whole) {
            words = self.first_number(cell)?;
        }
        let (source, like) = (self.source.text(), habit.map(|habit| habit.like));
        let text = self.plain.source_of_text(&words)?;
        let is_maths_column = table.maths_columns.get(cell.columns.start) == Some(&true);
        let request =
            BoldRequest { source, cell: cell.source.clone(), text, like, is_maths_column };
        match emphasis {
            Emphasis::Bold => (table.markup.add_bold)(&request),
            // An underline goes where bold would, in the markup of the one that it is like.
            Emphasis::Underline => {
                let mut edits = (table.markup.add_bold)(&BoldRequest { like: None, ..request })?;
                let markup = &like?.markup;
                if edits.len() != markup.len() {
                    return None;
                }
                for (edit, piece) in edits.iter_mut().zip(markup) {
                    edit.text = source[piece.clone()].to_owned();
                }
                Some(edits)
            }
        }
    }

    /// `None` if some of it is set from outside the cell, or by markup that does more.
    pub fn remove_emphasis(&self, cell: &Cell, emphasis: Emphasis) -> Option<Vec<Edit>> {
        let is_inside = |it: &Span| cell.source.start <= it.start && it.end <= cell.source.end;
        let mut edits = Vec::new();
        for run in self.plain.emphasis_in(&cell.plain, emphasis) {
            if run.markup.is_empty() || !run.markup.iter().all(is_inside) {
                return None;
            }
            let delete = |span: &Span| Edit { span: span.clone(), text: String::new() };
            edits.extend(run.markup.iter().map(delete));
        }
        Some(edits)
    }

    /// Whether a cell has a colour or a star, either of which may say what its bold says.
    pub fn is_decorated(&self, cell: &Cell) -> bool {
        self.source.text()[cell.source.clone()].contains("color")
            || self.cell_text(cell).contains(['*', '∗', '⋆', '★'])
    }

    /// For each column, its padding, if its author pads it.
    pub fn paddings(&self, table: &Table) -> Vec<Option<Padding>> {
        let mut paddings = vec![None; table.width()];
        for cell in table.cells().filter(|cell| cell.columns.len() == 1 && !cell.plain.is_empty()) {
            let text = &self.source.text()[cell.source.clone()];
            let is_padded = text.starts_with("  ") || text.ends_with("  ");
            // The body comes last, so its side prevails over that of the headings.
            if is_padded && !text.contains('\n') {
                paddings[cell.columns.start] = Some(Padding { is_on_left: !text.ends_with("  ") });
            }
        }
        paddings
    }

    /// The edit to a cell's padding that keeps its width after these edits, as far as it can.
    pub fn repad(&self, cell: &Cell, padding: Padding, edits: &[Edit]) -> Option<Edit> {
        let (source, Span { start, end }) = (self.source.text(), cell.source.clone());
        let added: usize = edits.iter().map(|edit| edit.text.width()).sum();
        let removed: usize = edits.iter().map(|edit| source[edit.span.clone()].width()).sum();
        let text = Some(&source[start..end]).filter(|text| !text.contains('\n'))?;
        let span = if padding.is_on_left {
            start..end - text.trim_start_matches(' ').len()
        } else {
            start + text.trim_end_matches(' ').len()..end
        };
        let width = (span.len() + removed).saturating_sub(added).max(span.len().min(1));
        (width != span.len()).then(|| Edit { span, text: " ".repeat(width) })
    }
}

/// Puts two pieces of markup around the text of a request. If other markup opens or closes inside
/// that text, they go around the whole cell, so that everything stays nested.
pub fn wrap(request: &BoldRequest<'_>, usual: [&str; 2]) -> Option<Vec<Edit>> {
    let BoldRequest { source, cell, text, like, .. } = request;
    let [mut opening, mut closing] = match like.map(|bold| &bold.markup[..]) {
        Some([opening, closing]) => [opening, closing].map(|span| &source[span.clone()]),
        _ => usual,
    };
    let insert = |at: usize, text: &str| Edit { span: at..at, text: text.to_owned() };
    let content = &source[cell.clone()];
    let mut span = text.clone();
    let is_in_formula = source[..span.start].ends_with('$') && source[span.end..].starts_with('$');
    // LaTeX's bold works only in a formula, and no other bold works there.
    if is_in_formula && usual[0] == "**" && !source[span.clone()].contains('$') {
        return Some(vec![insert(span.start, "\\mathbf{"), insert(span.end, "}")]);
    } else if opening.starts_with('\\') {
        [opening, closing] = usual;
    }
    if source[span.clone()].contains(['<', '*', '_', ']']) || content.contains(['`', '$']) {
        span = cell.end - content.trim_start().len()..cell.start + content.trim_end().len();
    }
    Some(vec![insert(span.start, opening), insert(span.end, closing)])
}
