//! Points with intervals on two axes, and the frontier among them.

use super::axis::{TICKS_HEIGHT, level_scale};
use super::canvas::{Anchor, Canvas, Hue, Paint};
use super::caption::{self, n_range};
use super::marks::Marker;
use super::scale::{Extent, Scale, reach};
use super::text::Font;
use crate::engine::view::plot::{Point, Scatter};

/// With more points than this, only the frontier is named.
const FEW_POINTS: usize = 16;
const MOST_TIPS: usize = 80;

pub fn describe(plot: &Scatter) -> String {
    let frontier = plot.points.iter().filter(|point| point.on_frontier);
    let named = caption::some_of(frontier.map(Point::words));
    format!(
        "A scatter plot of {} against {}. On the frontier: {named}.",
        plot.y_label, plot.x_label
    )
}

pub fn draw(canvas: &mut Canvas, plot: &Scatter) {
    canvas.heading(&plot.y_label);
    let (x, y) = scales(canvas, plot);
    canvas.level_gridlines(&y, x.range);
    canvas.side_labels(&y, x.range.0);
    canvas.base_axis(&x.placed_ticks(), x.range, (0.0, canvas.width), y.range.0);
    let mut placed: Vec<(&Point, (f64, f64))> = (plot.points.iter())
        .filter_map(|point| Some((point, (x.at(point.x.value?), y.at(point.y.value?)))))
        .collect();
    for &(point, at) in &placed {
        draw_point(canvas, point, at, &x, &y);
        if placed.len() <= MOST_TIPS && !canvas.is_narrow() {
            canvas.tip(at, &point.words());
        }
    }
    placed.sort_by(|(a, at), (b, to)| {
        (b.on_frontier.cmp(&a.on_frontier)).then(at.0.total_cmp(&to.0))
    });
    let on_frontier = placed.iter().filter(|(point, _)| point.on_frontier);
    let stairs = staircase(on_frontier.map(|(_, at)| *at), plot.right_is_better);
    canvas.trace(Paint::Trail, Hue::Blue, stairs);
    let field = Area { xs: (x.range.0 + 2.0, canvas.width), ys: (canvas.bottom, y.range.0) };
    let unnamed = placed.len() - draw_names(canvas, &placed, field, plot.right_is_better);
    canvas.bottom = y.range.0 + TICKS_HEIGHT + 2.0;
    canvas.axis_title(&plot.x_label, plot.is_log, x.range);
    canvas.key(&[
        (Marker::STRONG, "On the frontier".to_owned()),
        (Marker::CONTEXT, "Dominated".to_owned()),
    ]);
    let figures = || plot.points.iter().flat_map(|point| [&*point.x, &*point.y]);
    let rest = if unnamed > 0 { "The table names every point." } else { "" };
    canvas.caption(&[
        caption::uncertainty("Whiskers", figures()),
        format!("Each point has {}.", n_range(placed.iter().flat_map(|(it, _)| [&*it.x, &*it.y]))),
        rest.to_owned(),
        caption::undefined(figures()),
    ]);
}

impl Point {
    fn words(&self) -> String {
        format!("{} ({}, {})", self.label, self.x.value_text(), self.y.value_text())
    }
}

fn scales(canvas: &Canvas, plot: &Scatter) -> (Scale, Scale) {
    let styles = plot.points.first().map(|point| (point.x.style.clone(), point.y.style.clone()));
    let (x_style, y_style) = styles.unwrap_or_default();
    let top = canvas.bottom + 18.0;
    let height = if canvas.is_narrow() { 280.0 } else { 320.0 };
    let ys = Extent::of(plot.points.iter().flat_map(|point| reach(&point.y)));
    let y = Scale::linear(ys, 5, &y_style).onto(top + height, top);
    let range = (y.gutter(), canvas.width - 8.0);
    let xs = plot.points.iter().flat_map(|point| reach(&point.x));
    if !plot.is_log {
        return (level_scale(Extent::of(xs), &x_style, range), y);
    }
    let xs = Extent::of(xs.filter(|&x| x > 0.0));
    let padded = Extent::of([xs.low / 1.25, xs.high * 1.25]);
    (Scale::tight(padded, true, 6, &x_style).onto(range.0, range.1), y)
}

fn draw_point(canvas: &mut Canvas, point: &Point, at: (f64, f64), x: &Scale, y: &Scale) {
    let marker = if point.on_frontier { Marker::STRONG } else { Marker::CONTEXT };
    if let Some(ends) = x.interval(&point.x) {
        canvas.across(Paint::Hair, marker.1, ends, at.1);
    }
    if let Some(ends) = y.interval(&point.y) {
        canvas.down(Paint::Hair, marker.1, at.0, ends);
    }
    canvas.marker(marker, at);
}

/// The edge of the dominated region. A slope would suggest settings that nobody ran.
fn staircase(points: impl Iterator<Item = (f64, f64)>, right_is_better: bool) -> Vec<(f64, f64)> {
    let mut stairs: Vec<(f64, f64)> = Vec::new();
    for (x, y) in points {
        if let Some(&(last_x, last_y)) = stairs.last() {
            stairs.push(if right_is_better { (last_x, y) } else { (x, last_y) });
        }
        stairs.push((x, y));
    }
    stairs
}

#[derive(Clone, Copy)]
struct Area {
    xs: (f64, f64),
    ys: (f64, f64),
}

impl Area {
    fn around((x, y): (f64, f64), width: f64, height: f64) -> Area {
        Area { xs: (x - width / 2.0, x + width / 2.0), ys: (y - height / 2.0, y + height / 2.0) }
    }

    fn meets(&self, other: &Area) -> bool {
        let overlap = |a: (f64, f64), b: (f64, f64)| a.0 < b.1 && b.0 < a.1;
        overlap(self.xs, other.xs) && overlap(self.ys, other.ys)
    }

    fn holds(&self, other: &Area) -> bool {
        let within = |a: (f64, f64), b: (f64, f64)| a.0 <= b.0 && b.1 <= a.1;
        within(self.xs, other.xs) && within(self.ys, other.ys)
    }

    fn nearest(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (x.clamp(self.xs.0, self.xs.1), y.clamp(self.ys.0, self.ys.1))
    }
}

/// Names as many points as there is room for, in the order given. Gives their number.
fn draw_names(
    canvas: &mut Canvas,
    placed: &[(&Point, (f64, f64))],
    field: Area,
    right_first: bool,
) -> usize {
    let room = if canvas.is_narrow() { 130.0 } else { 190.0 };
    let mut taken: Vec<Area> = placed.iter().map(|(_, at)| Area::around(*at, 11.0, 11.0)).collect();
    let deserving =
        placed.iter().filter(|(point, _)| point.on_frontier || placed.len() <= FEW_POINTS);
    let deserving: Vec<_> = deserving.take(caption::MOST_DRAWN).collect();
    let names = deserving.iter().map(|(point, _)| &point.label);
    let names = canvas.shortened(Font::Small, names, (room, 1));
    for (&(point, at), name) in deserving.into_iter().zip(&names) {
        let width = Font::Small.width(name) + 4.0;
        let is_free =
            |area: &Area| field.holds(area) && !taken.iter().any(|other| other.meets(area));
        let Some(area) = places_around(at, width, right_first).find(is_free) else {
            continue;
        };
        let edge = area.nearest(at);
        if (edge.0 - at.0).abs().max((edge.1 - at.1).abs()) > 10.0 {
            canvas.trace(Paint::Hair, Hue::Ink, [at, edge]);
        }
        let font = if point.on_frontier { Font::Small } else { Font::Quiet };
        let start = (area.xs.0 + 2.0, (area.ys.0 + area.ys.1) / 2.0);
        canvas.text(font.anchored(Anchor::Start).with_halo(), start, name, room);
        taken.push(area);
    }
    taken.len() - placed.len()
}

/// A label tries the corners first, clear of the point's whiskers, and then moves further out.
fn places_around((x, y): (f64, f64), width: f64, right_first: bool) -> impl Iterator<Item = Area> {
    const HEIGHT: f64 = 16.0;
    const SIDES: [(f64, f64); 8] = [
        (1.0, -0.7),
        (-1.0, -0.7),
        (1.0, 0.7),
        (-1.0, 0.7),
        (1.0, 0.0),
        (-1.0, 0.0),
        (0.0, -1.0),
        (0.0, 1.0),
    ];
    [6.0, 20.0, 38.0].into_iter().flat_map(move |gap| {
        SIDES.map(|(dx, dy)| {
            let dx = if right_first { dx } else { -dx };
            let middle = (x + dx * (gap + width / 2.0), y + dy * (gap + HEIGHT / 2.0));
            Area::around(middle, width, HEIGHT)
        })
    })
}
