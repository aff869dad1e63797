//! Curves and control charts.

use super::axis::{TICKS_HEIGHT, Ticks};
use super::canvas::{Anchor, Canvas, Hue, Paint};
use super::caption::{self, MOST_DRAWN, n_range};
use super::marks::{Marker, Shape};
use super::scale::{Extent, Scale, reach};
use super::series::{Frame, end_label_room, end_labels_fit};
use super::text::Font;
use crate::engine::figure::Figure;
use crate::engine::number::Style;
use crate::engine::view::plot::{Control, Lines, Series};

const ALERT: Marker = Marker(Shape::Diamond, Hue::Orange);
/// Up to this many numeric steps are their own ticks.
const FEW_STEPS: usize = 10;
/// A step's name may always be as wide as a date.
const DATE_WIDTH: f64 = 76.0;
const FACET_HEIGHT: f64 = 84.0;

pub fn describe(panels: &[Lines]) -> String {
    let describe = |panel: &Lines| {
        let course = |series: &Series| {
            let ends = [series.figures().next(), series.figures().last()];
            let [first, last] = ends.map(|end| end.map(Figure::value_text).unwrap_or_default());
            format!("{} from {first} to {last}", series.label)
        };
        let courses = caption::some_of(panel.series.iter().map(course));
        format!("{} along {}: {courses}.", panel.title, panel.x_label)
    };
    let described: Vec<String> = panels.iter().map(describe).collect();
    format!("A line chart. {}", described.join(" "))
}

pub fn draw(canvas: &mut Canvas, panels: &[Lines]) {
    let left = (panels.iter().map(|panel| y_scale(panel, 5).gutter())).fold(0.0, f64::max);
    let named = panels.iter().find(|panel| panel.has_end_labels(canvas));
    let right = canvas.width - named.map_or(2.0, |panel| end_label_room(&panel.series));
    for (position, panel) in panels.iter().enumerate() {
        canvas.bottom += if position == 0 { 0.0 } else { 12.0 };
        canvas.make_room(if position == 0 { 0.0 } else { 220.0 });
        canvas.heading(&panel.title);
        if panel.series.len() > Marker::SERIES.len() {
            draw_facets(canvas, panel, left);
        } else {
            let height = if position == 0 { 240.0 } else { 140.0 };
            draw_together(canvas, panel, (left, right), height);
        }
        canvas.axis_title(&panel.x_label, panel.is_log, (left, right));
        canvas.key(&panel.control.as_ref().map(control_key).unwrap_or_default());
    }
    let Some(first) = panels.first() else { return };
    let marks =
        if first.control.is_some() || first.steps.len() == 1 { "Whiskers" } else { "Bands" };
    canvas.caption(&[
        caption::uncertainty(marks, panels.iter().flat_map(Lines::figures)),
        format!("Each point has {}.", n_range(first.figures().filter(|it| it.value.is_some()))),
        caption::undefined(panels.iter().flat_map(Lines::figures)),
        caption::cut(first.series.len(), MOST_DRAWN, "series"),
    ]);
}

impl Lines {
    fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.series.iter().take(MOST_DRAWN).flat_map(Series::figures)
    }

    fn has_end_labels(&self, canvas: &Canvas) -> bool {
        (2..=Marker::SERIES.len()).contains(&self.series.len())
            && !canvas.is_narrow()
            && end_labels_fit(&self.series)
    }

    /// The pixel of each step, and the ticks, inside a frame from `from` to `to`.
    fn x_axis(&self, canvas: &mut Canvas, (from, to): (f64, f64)) -> (Vec<f64>, Ticks) {
        let Some(positions) = &self.positions else {
            let each = (to - from) / self.steps.len() as f64;
            let xs: Vec<f64> =
                (0..self.steps.len()).map(|at| from + each * (at as f64 + 0.5)).collect();
            // Many steps are thinned out, and so each that is named has more room.
            let share = if self.steps.len() <= FEW_STEPS { each - 6.0 } else { 200.0 };
            let room = share.max(DATE_WIDTH).min(to - from);
            let names = canvas.shortened(Font::Quiet, &self.steps, (room, 1));
            return (xs.clone(), xs.into_iter().zip(names).collect());
        };
        let values = Extent::of(positions.iter().copied());
        let steps = if to - from > 300.0 { 6 } else { 3 };
        let scale =
            Scale::tight(values, self.is_log, steps, &Style::default()).onto(from + 8.0, to - 8.0);
        let xs: Vec<f64> = positions.iter().map(|&position| scale.at(position)).collect();
        if positions.len() > FEW_STEPS {
            return (xs, scale.placed_ticks());
        }
        (xs.clone(), xs.into_iter().zip(self.steps.clone()).collect())
    }
}

fn y_scale(panel: &Lines, steps: usize) -> Scale {
    let limits = panel.control.iter().flat_map(|control| &control.limits);
    let values = (panel.figures().flat_map(reach))
        .chain(limits.flat_map(|&(_, low, high)| [low, high]))
        .chain(panel.has_zero.then_some(0.0));
    let style = panel.figures().next().map(|figure| figure.style.clone());
    Scale::linear(Extent::of(values), steps, &style.unwrap_or_default())
}

fn draw_together(canvas: &mut Canvas, panel: &Lines, xs: (f64, f64), height: f64) {
    if panel.series.len() > 1 && !panel.has_end_labels(canvas) {
        let names = panel.series.iter().map(|series| series.label.clone());
        canvas.key(&Marker::SERIES.into_iter().zip(names).collect::<Vec<_>>());
    }
    let headroom = if panel.rule.is_some() || panel.control.is_some() { 22.0 } else { 10.0 };
    let (top, base) = (canvas.bottom + headroom, canvas.bottom + headroom + height);
    let (places, ticks) = panel.x_axis(canvas, xs);
    let y = y_scale(panel, if height > 200.0 { 5 } else { 4 }).onto(base, top);
    canvas.level_gridlines(&y, xs);
    canvas.side_labels(&y, xs.0);
    canvas.base_axis(&ticks, xs, (0.0, canvas.width), base);
    let frame = Frame { xs: places, y };
    for (series, marker) in panel.series.iter().zip(Marker::SERIES) {
        let marker = if panel.has_zero { Marker(Shape::Circle, Hue::Ink) } else { marker };
        match panel.control {
            Some(_) => frame.draw_whiskers(canvas, series, marker.1),
            None => frame.draw_band(canvas, series, marker.1),
        }
        frame.draw_line(canvas, series, marker);
    }
    if panel.has_end_labels(canvas) {
        frame.draw_end_labels(canvas, &panel.series, xs.1);
    }
    if let Some((step, name)) = &panel.rule {
        canvas.down(Paint::Rule, Hue::Ink, frame.x(*step), (top - 4.0, base));
        annotate(canvas, (frame.x(*step), top - 13.0), name, xs);
    }
    canvas.bottom = base + TICKS_HEIGHT + 2.0;
    if let (Some(control), Some(series)) = (&panel.control, panel.series.first()) {
        draw_control(canvas, control, series, &frame, xs);
    }
}

/// Text centred on a point, as far as the frame allows. Gives its right edge.
fn annotate(canvas: &mut Canvas, (x, y): (f64, f64), text: &str, (from, to): (f64, f64)) -> f64 {
    let half = Font::Small.width(text).min(to - from) / 2.0;
    let x = x.min(to - half).max(from + half);
    canvas.text(Font::Small.anchored(Anchor::Middle), (x, y), text, to - from);
    x + half
}

fn draw_control(
    canvas: &mut Canvas,
    control: &Control,
    series: &Series,
    frame: &Frame,
    xs: (f64, f64),
) {
    let half = (frame.spacing() * 0.36).min(16.0);
    for &(step, low, high) in &control.limits {
        let (x, ys) = (frame.x(step), (frame.y.at(high), frame.y.at(low)));
        let edges = ((x - half).max(xs.0), (x + half).min(xs.1));
        canvas.rectangle(Paint::Shade(26), Hue::Grey, edges, ys);
    }
    let (top, mut taken) = (frame.y.range.1, f64::NEG_INFINITY);
    for (step, change) in &control.alerts {
        let found = series.points.iter().find(|(at, _)| at == step);
        let Some((x, y)) = found.and_then(|(_, figure)| frame.point(*step, figure)) else {
            continue;
        };
        canvas.marker(ALERT, (x, y));
        let half = Font::Small.width(change) / 2.0;
        if x.min(xs.1 - half) - half > taken + 6.0 {
            canvas.down(Paint::Rule, Hue::Orange, x, (top - 4.0, y));
            taken = annotate(canvas, (x, top - 13.0), change, xs);
        }
    }
}

fn control_key(control: &Control) -> Vec<(Marker, String)> {
    let patch = Marker(Shape::Patch, Hue::Grey);
    let limits = (!control.limits.is_empty()).then(|| (patch, control.limits_mean.clone()));
    let alert = (!control.alerts.is_empty()).then(|| (ALERT, "Alert".to_owned()));
    alert.into_iter().chain(limits).collect()
}

/// Gives each line a small frame, on the same scales, where there are too many for one.
fn draw_facets(canvas: &mut Canvas, panel: &Lines, left: f64) {
    const GAP: f64 = 16.0;
    const TITLE_LINES: usize = 3;
    let across = if canvas.is_narrow() { 2 } else { 3 };
    let width = (canvas.width - left + GAP) / across as f64 - GAP;
    let scale = y_scale(panel, 2);
    let drawn = &panel.series[..panel.series.len().min(MOST_DRAWN)];
    let names = drawn.iter().map(|series| &series.label);
    let names = canvas.shortened(Font::Body, names, (width, TITLE_LINES));
    for (row, names) in drawn.chunks(across).zip(names.chunks(across)) {
        let titles: Vec<_> =
            names.iter().map(|it| Font::Body.wrap(it, width, TITLE_LINES)).collect();
        let height_of = |lines: &Vec<String>| Font::Body.line_height() * lines.len() as f64;
        canvas.make_room(FACET_HEIGHT);
        let top = canvas.bottom + 10.0 + titles.iter().map(height_of).fold(0.0, f64::max);
        let y = scale.clone().onto(top + FACET_HEIGHT, top);
        canvas.side_labels(&y, left);
        for (position, series) in row.iter().enumerate() {
            let from = left + (width + GAP) * position as f64;
            let xs = (from, from + width);
            let (places, ticks) = panel.x_axis(canvas, xs);
            let at = (from, top - 5.0 - height_of(&titles[position]) / 2.0);
            canvas.lines(Font::Body.anchored(Anchor::Start), at, &titles[position], &series.label);
            canvas.level_gridlines(&y, xs);
            let ends: Ticks = ticks.iter().step_by(ticks.len().max(2) - 1).cloned().collect();
            canvas.base_axis(&ends, xs, xs, top + FACET_HEIGHT);
            let frame = Frame { xs: places, y: y.clone() };
            frame.draw_band(canvas, series, Hue::Blue);
            frame.draw_line(canvas, series, Marker::PLAIN);
            if series.figures().all(|figure| figure.value.is_none()) {
                let pen = Font::Quiet.anchored(Anchor::Middle).with_halo();
                canvas.text(
                    pen,
                    (from + width / 2.0, top + FACET_HEIGHT / 2.0),
                    "undefined",
                    width,
                );
            }
        }
        canvas.bottom = top + FACET_HEIGHT + TICKS_HEIGHT + 6.0;
    }
}
