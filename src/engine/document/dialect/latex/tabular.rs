//! Tables: their rows, cells and rules.

use super::bold::add_bold;
use super::columns::{Column, columns};
use super::frame::Role;
use super::reader::Reader;
use super::token::Token;
use super::vocabulary::rule;
use crate::engine::document::Spelling;
use crate::engine::document::plain::CELL_END;
use crate::engine::document::table::TableMarkup;

static TABULAR: TableMarkup = TableMarkup { writes_covered_cells: true, add_bold };

/// A rule under more rows than this does not end the headings.
const MOST_HEAD_ROWS: usize = 4;

#[derive(Default)]
pub struct Tabulars {
    open: Vec<Tabular>,
}

#[derive(Default)]
struct Tabular {
    /// How many frames are open outside its cells.
    depth: usize,
    columns: Vec<Column>,
    column: usize,
    /// Where the next row starts in the source, until something is shown in it.
    next_row: Option<usize>,
    rows: usize,
    /// Where its second row starts in the plain text.
    second_row: usize,
    /// Whether every row so far has had a cell that spans, and whether the present one has.
    all_rows_span: bool,
    row_spans: bool,
    has_head: bool,
}

impl<'a> Reader<'a> {
    pub fn begin_tabular(&mut self, token: &Token<'a>) {
        let braced = self.queue.braced_argument();
        let columns = columns(&braced, &self.macros);
        // A table of one column inside a cell only breaks that cell into lines.
        if self.is_muted() || (columns.len() == 1 && self.is_inside(|role| *role == Role::Cell)) {
            return;
        }
        self.begin_row();
        self.found.plain.open_table(&TABULAR, token.span.start.max(self.shown_up_to));
        if let Some(table) = self.found.plain.current_table() {
            table.maths_columns = columns.iter().map(|column| column.is_maths).collect();
        }
        if columns.iter().any(|column| column.adds_text) {
            let message =
                "a column of this table adds text to its cells, which recount does not read";
            self.warn(&token.span, message, "put a unit in the column's heading, or in each cell");
        }
        let next_row = Some(braced.last().unwrap_or(token).span.end);
        let depth = self.frames.len();
        let tabular =
            Tabular { depth, columns, next_row, all_rows_span: true, ..Tabular::default() };
        self.tabulars.open.push(tabular);
        self.open_cell_frame(token);
    }

    /// Ends the table of the environment that was just closed, if it has one.
    pub fn end_tabular(&mut self, closer: &Token<'a>) {
        let depth = self.frames.len();
        if self.tabulars.open.pop_if(|tabular| tabular.depth > depth).is_some() {
            self.found.plain.close_cell(closer.span.start.max(self.shown_up_to));
            self.shown_up_to = self.shown_up_to.max(closer.span.end);
            self.found.plain.close_table(self.shown_up_to);
        }
    }

    fn open_cell_frame(&mut self, token: &Token<'a>) {
        self.open(Role::Cell, token, None);
        if let (Some(frame), Some(tabular)) = (self.frames.last_mut(), self.tabulars.open.last()) {
            let column = tabular.columns.get(tabular.column).copied().unwrap_or_default();
            frame.spelling = column.spelling();
            if column.is_bold {
                self.begin_bold(Vec::new());
            }
        }
    }

    pub fn is_in_row(&self) -> bool {
        self.tabulars.open.last().is_some_and(|tabular| tabular.next_row.is_none())
    }

    /// Opens the row that was announced, since rules and a long table's caption make none.
    pub fn begin_row(&mut self) {
        let Some(tabular) = self.tabulars.open.last_mut() else { return };
        let inner = self.frames.get(tabular.depth..).unwrap_or_default();
        let is_caption = |role: &Role| matches!(role, Role::Feature(kind) if kind.is_block());
        if let Some(at) = tabular.next_row.take_if(|_| !inner.iter().any(|it| is_caption(&it.role)))
        {
            self.shown_up_to = self.shown_up_to.max(at);
            self.found.plain.open_cell(self.shown_up_to);
        }
    }

    /// Closes the cell's frame, if the token stands in a cell and not in a group inside one.
    fn leave_cell(&mut self, token: &Token<'a>) -> bool {
        let innermost =
            self.frames.iter().rfind(|it| !matches!(it.role, Role::Formula(_) | Role::Scope));
        innermost.is_some_and(|frame| frame.role == Role::Cell)
            && self.close(token, |frame| frame.role == Role::Cell)
    }

    pub fn next_cell(&mut self, token: &Token<'a>) {
        if self.leave_cell(token) {
            self.begin_row();
            self.found.plain.close_cell(token.span.start.max(self.shown_up_to));
            self.shown_up_to = self.shown_up_to.max(token.span.end);
            self.found.plain.open_cell(self.shown_up_to);
            if let Some(tabular) = self.tabulars.open.last_mut() {
                tabular.column += 1;
            }
            self.open_cell_frame(token);
        } else if self.spelling() == Spelling::Text && !self.is_in_row() && !self.is_muted() {
            self.found.plain.end(CELL_END, self.shown_up_to);
        } else {
            self.space(token);
        }
    }

    fn next_row(&mut self, token: &Token<'a>) {
        self.queue.skip("s");
        if self.queue.peek().is_some_and(|next| next.is_symbol("[")) {
            self.queue.skip("o");
        }
        if !self.leave_cell(token) {
            let is_in_argument =
                self.frames.last().is_some_and(|it| it.brace.is_some() && it.role != Role::Group);
            return if is_in_argument { self.space(token) } else { self.end_block() };
        }
        self.found.plain.close_row(token.span.start.max(self.shown_up_to));
        self.shown_up_to = self.shown_up_to.max(token.span.start);
        let here = self.text().len();
        if let Some(tabular) = self.tabulars.open.last_mut() {
            if tabular.next_row.replace(token.span.end).is_none() {
                tabular.rows += 1;
                tabular.all_rows_span &= std::mem::take(&mut tabular.row_spans);
            }
            if tabular.rows <= 1 {
                tabular.second_row = here;
            }
            tabular.column = 0;
        }
        self.open_cell_frame(token);
    }

    /// Carries out a command, if it is one of those that lay out a table.
    pub fn table_command(&mut self, token: &Token<'a>) -> bool {
        match token.text {
            "\\" | "tabularnewline" | "cr" => self.next_row(token),
            "multicolumn" => {
                let columns = self.queue.name().parse().unwrap_or(1);
                self.queue.skip("m");
                self.span_cell(Some(columns), None);
                // Its own column type takes the place of the table's.
                if let Some(frame) = self.frames.last_mut().filter(|it| it.role == Role::Cell) {
                    frame.bold.clear();
                }
                self.enter(Role::Text, token);
            }
            "multirow" | "multirowcell" => {
                self.queue.skip("o");
                let rows = self.queue.name().parse::<f64>().map_or(1, |rows| rows as isize);
                self.queue.skip(if token.text == "multirow" { "omo" } else { "oo" });
                self.span_cell(None, Some(rows));
                self.enter(Role::Text, token);
            }
            "label" => {
                let label = self.queue.name();
                self.add_label(label);
            }
            // What follows, up to `\endhead`, only repeats the headings on later pages.
            "endfirsthead" => {
                let mut ahead =
                    self.queue.ahead().take(1000).take_while(|it| !it.is_command("end"));
                let length = ahead.position(|it| it.is_command("endhead")).unwrap_or(0);
                drop(ahead);
                self.queue.pass_over(length);
            }
            "endhead" | "endfoot" | "endlastfoot" => {}
            name => {
                let Some(signature) = rule(name) else { return false };
                self.queue.skip(signature);
                self.add_rule(name);
            }
        }
        true
    }

    fn span_cell(&mut self, columns: Option<usize>, rows: Option<isize>) {
        self.begin_row();
        let is_own_cell = self
            .frames
            .iter()
            .rev()
            .take_while(|it| it.role != Role::Cell)
            .all(|it| it.brace.is_some());
        if let Some(extent) = self.found.plain.cell_extent().filter(|_| is_own_cell)
            && let Some(tabular) = self.tabulars.open.last_mut()
        {
            extent.columns = columns.unwrap_or(extent.columns);
            extent.rows = rows.unwrap_or(extent.rows);
            tabular.column += columns.unwrap_or(1).clamp(1, 1000) - 1;
            tabular.row_spans |= extent.columns > 1 || extent.rows > 1;
        }
    }

    /// The first rule under a row ends the headings, unless results stand above it. An `\hline`
    /// under headings that span may be followed by more of them.
    fn add_rule(&mut self, name: &str) {
        self.found.plain.add_rule();
        let is_last = self.queue.peek_past_spaces().is_some_and(|next| next.is_command("end"));
        let Some(tabular) = self.tabulars.open.last_mut() else { return };
        if tabular.has_head || tabular.rows == 0 {
            return;
        }
        tabular.has_head =
            name != "hline" || !tabular.all_rows_span || tabular.rows > MOST_HEAD_ROWS;
        let later_rows = &self.found.plain.text()[tabular.second_row..];
        let is_result =
            |cell: &str| cell.trim_start().starts_with(char::is_numeric) && cell.contains('.');
        // A row of results has a name, and a row of headings such as `& 0.1 & 0.5` has none.
        let has_results = || {
            !later_rows.starts_with(CELL_END) && later_rows.split(CELL_END).skip(1).any(is_result)
        };
        if tabular.rows <= MOST_HEAD_ROWS && !is_last && !has_results() {
            self.found.plain.end_head();
        }
    }
}
