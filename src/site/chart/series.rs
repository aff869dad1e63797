//! One line of a chart: its band, its markers and the label at its end.

use super::canvas::{Anchor, Canvas, Hue, Paint};
use super::caption::n_range;
use super::marks::Marker;
use super::scale::Scale;
use super::text::Font;
use crate::engine::figure::Figure;
use crate::engine::view::plot::Series;

/// Markers closer than this would hide the line.
const MARKER_ROOM: f64 = 11.0;
const LABEL_INDENT: f64 = 36.0;
const WIDEST_END_LABEL: f64 = 150.0;
const END_LABEL_LINES: usize = 2;

/// Where the points of a panel go.
pub struct Frame {
    /// The pixel of each step.
    pub xs: Vec<f64>,
    pub y: Scale,
}

impl Series {
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.points.iter().map(|(_, figure)| &**figure)
    }
}

impl Frame {
    pub fn x(&self, step: usize) -> f64 {
        self.xs.get(step).copied().unwrap_or_default()
    }

    /// The pixels from one step to the next, on average.
    pub fn spacing(&self) -> f64 {
        match self.xs.as_slice() {
            [first, .., last] => (last - first) / (self.xs.len() - 1) as f64,
            _ => f64::INFINITY,
        }
    }

    pub fn point(&self, step: usize, figure: &Figure) -> Option<(f64, f64)> {
        Some((self.x(step), self.y.at(figure.value?)))
    }

    /// The line, broken at undefined points, which must not pass for interpolated ones.
    pub fn draw_line(&self, canvas: &mut Canvas, series: &Series, marker: Marker) {
        for run in series.points.split(|(_, figure)| figure.value.is_none()) {
            let points = || run.iter().filter_map(|(step, figure)| self.point(*step, figure));
            canvas.trace(Paint::Line, marker.1, points());
            if self.spacing() >= MARKER_ROOM || run.len() == 1 {
                points().for_each(|point| canvas.marker(marker, point));
            }
        }
    }

    /// A band along the points that have intervals; one that stands alone gets a whisker.
    pub fn draw_band(&self, canvas: &mut Canvas, series: &Series, hue: Hue) {
        for run in series.points.split(|(_, figure)| figure.interval.is_none()) {
            let spans: Vec<(f64, (f64, f64))> = (run.iter())
                .filter_map(|(step, figure)| Some((self.x(*step), self.y.interval(figure)?)))
                .collect();
            if let [(x, ends)] = spans[..] {
                canvas.whisker_down(hue, x, ends);
            } else {
                let lows = spans.iter().map(|&(x, (low, _))| (x, low));
                let highs = spans.iter().rev().map(|&(x, (_, high))| (x, high));
                canvas.trace(Paint::Band, hue, lows.chain(highs));
            }
        }
    }

    pub fn draw_whiskers(&self, canvas: &mut Canvas, series: &Series, hue: Hue) {
        for (step, figure) in &series.points {
            match self.y.interval(figure) {
                Some(ends) if self.spacing() < MARKER_ROOM => {
                    canvas.down(Paint::Hair, hue, self.x(*step), ends)
                }
                Some(ends) => canvas.whisker_down(hue, self.x(*step), ends),
                None => {}
            }
        }
    }

    /// Names each line where it ends, to the right of `left`.
    pub fn draw_end_labels(&self, canvas: &mut Canvas, all: &[Series], left: f64) {
        let room = canvas.width - left - LABEL_INDENT;
        let (floor, ceiling) = self.y.range;
        let mut labels: Vec<_> = (all.iter().zip(Marker::SERIES))
            .map(|(series, marker)| {
                let last = series.figures().filter_map(|figure| figure.value).last();
                let y = last.map_or(floor, |value| self.y.at(value));
                (y, Font::Body.wrap(&series.label, room + 0.01, END_LABEL_LINES), series, marker)
            })
            .collect();
        labels.sort_by(|a, b| a.0.total_cmp(&b.0));
        let line = Font::Body.line_height();
        let wishes: Vec<(f64, f64)> = (labels.iter())
            .map(|(y, lines, ..)| (y - line / 2.0, line * (lines.len() + 1) as f64 + 2.0))
            .collect();
        let tops = dodged(&wishes, (ceiling - line / 2.0, floor + 4.0));
        for (top, (_, lines, series, marker)) in tops.into_iter().zip(&labels) {
            let (x, height) = (left + LABEL_INDENT, line * lines.len() as f64);
            let middle = top + line / 2.0;
            canvas.across(Paint::Line, marker.1, (left + 12.0, left + 30.0), middle);
            canvas.marker(*marker, (left + 21.0, middle));
            let pen = Font::Body.anchored(Anchor::Start);
            canvas.lines(pen, (x, top + height / 2.0), lines, &series.label);
            let below = (x, top + height + 6.0);
            canvas.text(
                Font::Quiet.anchored(Anchor::Start),
                below,
                &n_range(series.figures()),
                room,
            );
        }
    }
}

/// The room that labels at the ends of these lines need.
pub fn end_label_room(all: &[Series]) -> f64 {
    let names = Font::Body.widest(all.iter().map(|series| &series.label));
    let sizes = Font::Quiet.widest(all.iter().map(|series| n_range(series.figures())));
    names.min(WIDEST_END_LABEL).max(sizes) + LABEL_INDENT
}

/// Whether these lines can be named in full where they end. If not, a key names them.
pub fn end_labels_fit(all: &[Series]) -> bool {
    all.iter().all(|series| Font::Body.fits(&series.label, WIDEST_END_LABEL, END_LABEL_LINES))
}

/// Tops for boxes, given in order as their wished top and height, that keep them apart.
fn dodged(wishes: &[(f64, f64)], (ceiling, mut floor): (f64, f64)) -> Vec<f64> {
    let mut next = ceiling;
    let push_down = |&(top, height): &(f64, f64)| {
        let top = top.max(next);
        next = top + height;
        top
    };
    let mut tops: Vec<f64> = wishes.iter().map(push_down).collect();
    for (top, (_, height)) in tops.iter_mut().zip(wishes).rev() {
        *top = top.min(floor - height);
        floor = *top;
    }
    tops
}
