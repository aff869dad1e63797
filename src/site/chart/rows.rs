//! A figure a row, as a bar or a dot with whiskers.

use super::Chart;
use super::axis::{TICKS_HEIGHT, level_scale};
use super::canvas::{Anchor, Canvas, Hue, Paint};
use super::caption::{self, MOST_DRAWN};
use super::marks::{Marker, Shape};
use super::scale::{Extent, Scale, reach};
use super::text::Font;
use crate::engine::figure::Figure;
use crate::engine::number::grouped;
use crate::engine::view::plot::{Glyph, Rows, Tone};

const GAP: f64 = 12.0;
const ROW_HEIGHT: f64 = 26.0;
/// A panel up to this height is kept in one piece.
const TALLEST_PANEL: f64 = 780.0;
/// With more rows than this, the ticks are labelled above them too.
const LONG_PANEL: usize = 14;
/// A label that needs more lines than this beside its row goes above it.
const MOST_LINES: usize = 3;

#[derive(Default)]
pub struct Panel<'a> {
    pub title: &'a str,
    pub glyph: Glyph,
    pub items: Vec<Item<'a>>,
    pub strong_means: Option<&'a str>,
    /// The names of before and after, if the items have both.
    pub sides: Option<[&'a str; 2]>,
}

pub struct Item<'a> {
    pub label: &'a str,
    pub figure: &'a Figure,
    pub before: Option<&'a Figure>,
    pub tone: Tone,
}

impl<'a> From<&'a Rows> for Panel<'a> {
    fn from(rows: &'a Rows) -> Panel<'a> {
        let items = rows.rows.iter().map(|row| Item {
            label: &row.label,
            figure: &row.figure,
            before: None,
            tone: row.tone,
        });
        Panel {
            title: &rows.title,
            glyph: rows.glyph,
            items: items.collect(),
            strong_means: rows.strong_means.as_deref(),
            sides: None,
        }
    }
}

impl<'a> Panel<'a> {
    fn drawn(&self) -> impl Iterator<Item = &Item<'a>> {
        self.items.iter().take(MOST_DRAWN)
    }

    fn figures(&self) -> impl Iterator<Item = &Figure> {
        (self.drawn()).flat_map(|item| item.before.into_iter().chain([item.figure]))
    }

    /// Readers compare the panels of one metric by where their marks stand.
    fn shares_axis(&self, other: &Panel<'_>) -> bool {
        fn quantity<'p>(panel: &'p Panel<'_>) -> Option<(&'p str, &'p str, Glyph)> {
            let mut figures = panel.figures();
            let figure = figures.find(|figure| !figure.basis.measures.is_empty())?;
            Some((&figure.basis.measures[0].metric, &figure.style.suffix, panel.glyph))
        }
        quantity(self).is_some_and(|own| quantity(other) == Some(own))
    }

    fn has_strong(&self) -> bool {
        self.drawn().any(|item| item.tone == Tone::Strong)
    }

    fn key(&self) -> Vec<(Marker, String)> {
        let sides = self.sides.into_iter().flatten();
        let strong = if self.has_strong() { self.strong_means } else { None };
        ([Marker::CONTEXT, Marker::PLAIN].into_iter().zip(sides))
            .chain(strong.map(|meaning| (Marker::STRONG, meaning)))
            .map(|(marker, meaning)| (marker, meaning.to_owned()))
            .collect()
    }
}

impl Item<'_> {
    fn value(&self) -> String {
        match self.before {
            Some(before) => format!("{} → {}", before.value_text(), self.figure.value_text()),
            None => self.figure.value_text(),
        }
    }

    fn n(&self) -> String {
        match self.before.filter(|before| before.n != self.figure.n) {
            Some(before) => format!("n = {} → {}", grouped(before.n), grouped(self.figure.n)),
            None => caption::n_range([self.figure]),
        }
    }
}

pub fn chart(title: &str, source: &str, panels: &[Panel<'_>]) -> Chart {
    let describe = |panel: &Panel<'_>| {
        let clauses = panel.items.iter().map(|item| format!("{} {}", item.label, item.value()));
        format!("{} {}.", panel.title, caption::some_of(clauses))
    };
    let described: Vec<String> = panels.iter().take(4).map(describe).collect();
    let description = format!("Values with intervals. {}", described.join(" "));
    Chart::new(title, source, &description, |canvas| draw(canvas, panels))
}

fn draw(canvas: &mut Canvas, panels: &[Panel<'_>]) {
    let columns = Columns::new(canvas.width, panels);
    for (position, panel) in panels.iter().enumerate() {
        canvas.bottom += if position == 0 { 0.0 } else { 14.0 };
        canvas.make_room(ROW_HEIGHT * panel.items.len() as f64 + 50.0);
        canvas.heading(panel.title);
        let alike = panels.iter().filter(|it| std::ptr::eq(*it, panel) || it.shares_axis(panel));
        let zero = (panel.glyph != Glyph::Dot).then_some(0.0);
        let values = Extent::of(alike.flat_map(Panel::figures).flat_map(reach).chain(zero));
        draw_panel(canvas, panel, values, &columns);
        let key = panel.key();
        if panels.get(position + 1).is_none_or(|next| next.key() != key) {
            canvas.key(&key);
        }
    }
    let most = panels.iter().map(|panel| panel.items.len()).max();
    canvas.caption(&[
        caption::uncertainty("Whiskers", panels.iter().flat_map(Panel::figures)),
        caption::cut(most.unwrap_or(0), MOST_DRAWN, "rows"),
    ]);
}

/// The layout that all panels share, so that they line up.
struct Columns {
    /// Whether the words go over each mark, for want of room beside it.
    is_stacked: bool,
    label_room: f64,
    plot: (f64, f64),
    /// Where the values end, and their room.
    value: (f64, f64),
    n_room: f64,
}

impl Columns {
    fn new(width: f64, panels: &[Panel<'_>]) -> Columns {
        let items = || panels.iter().flat_map(Panel::drawn);
        let labels = Font::Body.widest(items().map(|item| item.label));
        let value_room = Font::Bold.widest(items().map(Item::value)).min(width - 30.0);
        let n_room = Font::Quiet.widest(items().map(Item::n)).min(width - value_room - 22.0);
        let is_flagged = |panel: &Panel<'_>| panel.glyph == Glyph::Bar && panel.has_strong();
        let flag = if panels.iter().any(is_flagged) { 14.0 } else { 0.0 };
        let value_end = width - n_room - 8.0;
        let numbers_start = value_end - value_room - flag - GAP;
        let beside = labels.min(width * 0.3);
        let plot_start = if labels > 0.0 { beside + GAP } else { 7.0 };
        // A signed axis needs room for ticks on both sides of zero.
        let is_signed = panels.iter().any(|panel| panel.glyph == Glyph::Difference);
        let least = if is_signed { 200.0 } else { 130.0 };
        let is_cramped = numbers_start - plot_start < least;
        let lines = if beside < 150.0 { 1 } else { MOST_LINES };
        let is_stacked =
            is_cramped || !items().all(|item| Font::Body.fits(item.label, beside + 0.01, lines));
        Columns {
            is_stacked,
            label_room: if is_stacked { numbers_start } else { beside + 0.01 },
            plot: if is_stacked { (6.0, width - 6.0) } else { (plot_start, numbers_start) },
            value: (value_end, value_room),
            n_room,
        }
    }
}

fn draw_panel(canvas: &mut Canvas, panel: &Panel<'_>, values: Extent, columns: &Columns) {
    let style = panel.items.first().map(|item| item.figure.style.clone());
    let scale = level_scale(values, &style.unwrap_or_default(), columns.plot);
    let (ticks, bounds) = (scale.placed_ticks(), (0.0, canvas.width));
    if panel.items.len() > LONG_PANEL {
        canvas.tick_labels(&ticks, bounds, canvas.bottom - 4.0);
        canvas.bottom += TICKS_HEIGHT - 2.0;
    }
    let (start, mut top) = (canvas.bottom, canvas.bottom);
    let end_axis = |canvas: &mut Canvas, top: f64| {
        if !columns.is_stacked {
            canvas.upright_gridlines(&scale, (top, canvas.bottom));
        }
        canvas.tick_labels(&ticks, bounds, canvas.bottom - 1.0);
        canvas.bottom += TICKS_HEIGHT + 2.0;
    };
    let labels = panel.drawn().map(|item| item.label);
    let labels = canvas.shortened(Font::Body, labels, (canvas.width, 2 * MOST_LINES));
    for (position, (item, label)) in panel.drawn().zip(&labels).enumerate() {
        let item = &Item { label, ..*item };
        // Each sheet has the axis, and the last is not left with a row or two.
        let expected = (canvas.bottom - start) / position.max(1) as f64 * labels.len() as f64;
        if canvas.is_full() && expected > TALLEST_PANEL && labels.len() - position > 2 {
            end_axis(canvas, top);
            canvas.break_if_full();
            top = canvas.bottom;
        }
        let height = if item.before.is_some() { ROW_HEIGHT + 6.0 } else { ROW_HEIGHT };
        let y = draw_words(canvas, panel, item, columns, height);
        draw_marks(canvas, panel, item, &scale, y);
        if columns.is_stacked {
            canvas.upright_gridlines(&scale, (y - height / 2.0 + 3.0, y + height / 2.0 - 3.0));
        }
    }
    end_axis(canvas, top);
}

/// Sets a row's label, value and n. Gives the height at which its marks go.
fn draw_words(
    canvas: &mut Canvas,
    panel: &Panel<'_>,
    item: &Item<'_>,
    columns: &Columns,
    strip: f64,
) -> f64 {
    let mut lines = Font::Body.wrap(item.label, columns.label_room, MOST_LINES);
    let most = if columns.label_room < 130.0 { 1 } else { MOST_LINES };
    if columns.is_stacked && !Font::Body.fits(item.label, columns.label_room, most) {
        canvas.paragraph(Font::Body, item.label);
        lines.clear();
    }
    let words = Font::Body.line_height() * lines.len().max(1) as f64;
    let height =
        if columns.is_stacked { words } else { strip.max(words + 4.0 * lines.len() as f64) };
    let y = canvas.bottom + height / 2.0;
    let (anchor, x) =
        if columns.is_stacked { (Anchor::Start, 0.0) } else { (Anchor::End, columns.label_room) };
    canvas.lines(Font::Body.anchored(anchor), (x, y), &lines, item.label);
    let (end, room) = columns.value;
    let font = if item.figure.value.is_some() { Font::Bold } else { Font::Quiet };
    canvas.text(font.anchored(Anchor::End), (end, y), &item.value(), room);
    canvas.text(Font::Quiet.anchored(Anchor::Start), (end + 8.0, y), &item.n(), columns.n_room);
    if item.tone == Tone::Strong && panel.glyph == Glyph::Bar {
        canvas.marker(Marker::STRONG, (end - room - 8.0, y));
    }
    canvas.bottom += height;
    if !columns.is_stacked {
        return y;
    }
    canvas.bottom += strip + 5.0;
    canvas.bottom - strip / 2.0 - 7.0
}

fn draw_marks(canvas: &mut Canvas, panel: &Panel<'_>, item: &Item<'_>, scale: &Scale, y: f64) {
    let is_outshone = item.tone == Tone::Plain && panel.strong_means.is_some();
    let hue = if item.tone == Tone::Muted { Hue::Grey } else { Hue::Blue };
    if let Some(before) = item.before {
        draw_dot(canvas, before, Marker::CONTEXT, scale, y - 5.5);
        draw_dot(canvas, item.figure, Marker::PLAIN, scale, y + 5.5);
    } else if panel.glyph != Glyph::Bar {
        let shape = match item.tone {
            Tone::Strong => Shape::Diamond,
            _ if is_outshone => Shape::Ring,
            _ => Shape::Circle,
        };
        draw_dot(canvas, item.figure, Marker(shape, hue), scale, y);
    } else if let Some(value) = item.figure.value {
        let is_pale = is_outshone || item.tone == Tone::Muted;
        let paint = if is_pale { Paint::Pale } else { Paint::Bar };
        canvas.rectangle(paint, hue, (scale.at(0.0), scale.at(value)), (y - 8.0, y + 8.0));
        if let Some(ends) = scale.interval(item.figure) {
            canvas.whisker_across(Hue::Ink, ends, y);
        }
    }
}

fn draw_dot(canvas: &mut Canvas, figure: &Figure, marker: Marker, scale: &Scale, y: f64) {
    if let Some(ends) = scale.interval(figure) {
        canvas.whisker_across(marker.1, ends, y);
    }
    if let Some(value) = figure.value {
        canvas.marker(marker, (scale.at(value), y));
    }
}
