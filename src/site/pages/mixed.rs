//! Labels within a view whose figures do not all have the same marks.
//!
//! A mark that is true of every figure stands by the title. Any other stands on the widest thing
//! that it is wholly true of: a column or a panel, a row or a line, or else the one cell.

use crate::engine::figure::Figure;
use crate::engine::project::Project;
use crate::engine::view::plot::{Grid, Lines, Plot, Rows};
use crate::engine::view::{self, Cell, View, ViewNote};
use crate::site::html::{Html, html};
use crate::site::links::Links;
use crate::site::marks::EvidenceMark;
use crate::site::model::ViewEntry;

/// The view's marks as small labels.
pub fn tags(links: &Links, entry: &ViewEntry) -> Html {
    let partly = entry.partly.iter().filter(|mark| !links.tags(&[**mark]).is_empty());
    let partly = partly.map(|mark| html!(" <span class=\"mark\">partly {}</span>", mark.name()));
    html!("{}{}", links.tags(&entry.marks), partly.collect::<Html>())
}

/// The view's title with its marks, for text that is seen away from the site.
pub fn title(entry: &ViewEntry) -> String {
    let partly = entry.partly.iter().map(|mark| format!("partly {}", mark.name()));
    let names: Vec<String> = entry.marks.iter().map(|it| it.name().into()).chain(partly).collect();
    let title = &entry.view.title;
    if names.is_empty() { title.clone() } else { format!("{title} ({})", names.join(", ")) }
}

/// The marks that go with each part of a table.
pub struct TableMarks {
    pub columns: Vec<Vec<EvidenceMark>>,
    /// The first cell of a row bears the marks of the whole row.
    pub cells: Vec<Vec<Vec<EvidenceMark>>>,
}

pub struct Labeller<'a> {
    pub project: &'a Project,
    pub entry: &'a ViewEntry<'a>,
}

impl Labeller<'_> {
    /// The marks that all these figures have, less those that the title or `said` tell already.
    fn unsaid<'f>(
        &self,
        figures: impl IntoIterator<Item = &'f Figure>,
        said: &[EvidenceMark],
    ) -> Vec<EvidenceMark> {
        if self.entry.partly.is_empty() {
            return Vec::new();
        }
        let lists = figures.into_iter().map(|figure| self.entry.marks_of(self.project, figure));
        let mut marks = EvidenceMark::shared(lists);
        marks.retain(|mark| self.entry.partly.contains(mark) && !said.contains(mark));
        marks
    }

    /// Adds those marks to a label, and gives them.
    fn mark<'f>(
        &self,
        label: &mut String,
        figures: impl IntoIterator<Item = &'f Figure>,
        said: &[EvidenceMark],
    ) -> Vec<EvidenceMark> {
        let marks = self.unsaid(figures, said);
        *label = EvidenceMark::label(label, &marks);
        marks
    }

    pub fn cell(&self, cell: &Cell) -> Vec<EvidenceMark> {
        self.unsaid(cell.figure(), &[])
    }

    pub fn table(&self, table: &view::Table) -> TableMarks {
        let of_column =
            |at: usize| self.unsaid(table.rows.iter().filter_map(|row| row.get(at)?.figure()), &[]);
        let columns: Vec<_> = (0..table.header.len()).map(of_column).collect();
        let of_row = |row: &Vec<Cell>| {
            let figures = row.iter().filter_map(Cell::figure);
            let whole = if table.labels > 0 { self.unsaid(figures, &[]) } else { Vec::new() };
            let of_cell = |(cell, column): (&Cell, &Vec<EvidenceMark>)| {
                self.unsaid(cell.figure(), &[&whole[..], column].concat())
            };
            let mut cells: Vec<_> = row.iter().zip(&columns).map(of_cell).collect();
            if let Some(first) = cells.first_mut() {
                first.extend(whole);
            }
            cells
        };
        TableMarks { cells: table.rows.iter().map(of_row).collect(), columns }
    }

    /// The view with its marks written into the title and the labels of its chart.
    pub fn for_chart(&self) -> View {
        let mut view = View { title: title(self.entry), ..self.entry.view.clone() };
        // These say what is drawn, and a chart's file has no other notes.
        for note in &view.notes {
            if matches!(note, ViewNote::Top { .. } | ViewNote::Average { .. }) {
                view.source += &format!(" {note}");
            }
        }
        match &mut view.plot {
            _ if self.entry.partly.is_empty() => {}
            Plot::Rows(panels) => panels.iter_mut().for_each(|panel| self.rows(panel)),
            Plot::Lines(panels) => panels.iter_mut().for_each(|panel| self.lines(panel)),
            Plot::Grid(grid) => self.grid(grid),
            Plot::Histogram(plot) => {
                for group in &mut plot.groups {
                    self.mark(&mut group.label, [&*group.median], &[]);
                }
            }
            Plot::Scatter(plot) => {
                let of_x = self.mark(&mut plot.x_label, plot.points.iter().map(|it| &*it.x), &[]);
                let of_y = self.mark(&mut plot.y_label, plot.points.iter().map(|it| &*it.y), &[]);
                for point in &mut plot.points {
                    let own = [self.unsaid([&*point.x], &of_x), self.unsaid([&*point.y], &of_y)];
                    point.label = EvidenceMark::label(&point.label, &EvidenceMark::union(own));
                }
            }
        }
        view
    }

    fn rows(&self, panel: &mut Rows) {
        let said = self.mark(&mut panel.title, panel.rows.iter().map(|row| &*row.figure), &[]);
        for row in &mut panel.rows {
            self.mark(&mut row.label, [&*row.figure], &said);
        }
    }

    fn lines(&self, panel: &mut Lines) {
        let points = panel.series.iter().flat_map(|series| &series.points);
        let said = self.mark(&mut panel.title, points.map(|(_, figure)| &**figure), &[]);
        let mut at_steps = vec![Vec::new(); panel.steps.len()];
        for series in &mut panel.series {
            self.mark(&mut series.label, series.points.iter().map(|(_, it)| &**it), &said);
            series.points.iter().for_each(|(step, figure)| at_steps[*step].push(figure.clone()));
        }
        for (step, figures) in panel.steps.iter_mut().zip(at_steps) {
            self.mark(step, figures.iter().map(|figure| &**figure), &said);
        }
    }

    fn grid(&self, grid: &mut Grid) {
        let mut in_rows = vec![Vec::new(); grid.rows.len()];
        let mut in_columns = vec![Vec::new(); grid.columns.len()];
        for tile in &grid.tiles {
            in_rows[tile.row].push(&*tile.figure);
            in_columns[tile.column].push(&*tile.figure);
        }
        let labels = grid.rows.iter_mut().chain(&mut grid.columns);
        for (label, figures) in labels.zip(in_rows.into_iter().chain(in_columns)) {
            self.mark(label, figures, &[]);
        }
    }
}
