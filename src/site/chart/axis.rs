//! Gridlines and tick labels that neither collide nor clip.

use super::canvas::{Anchor, Canvas, Hue, Paint};
use super::scale::{Extent, Scale};
use super::text::Font;
use crate::engine::number::Style;

/// The height of a line of tick labels.
pub const TICKS_HEIGHT: f64 = 22.0;
const LABEL_GAP: f64 = 10.0;

/// Labels at their pixels, from left to right.
pub type Ticks = Vec<(f64, String)>;

/// A level scale with as many ticks as have room for their labels.
pub fn level_scale(values: Extent, style: &Style, (from, to): (f64, f64)) -> Scale {
    let with = |steps| Scale::linear(values, steps, style).onto(from, to);
    let has_room = |scale: &Scale| {
        let each = Font::Quiet.widest(scale.tick_labels()) + 2.0 * LABEL_GAP;
        each * (scale.ticks.len() as f64 - 1.0) <= to - from
    };
    (2..=5).rev().map(with).find(has_room).unwrap_or_else(|| with(1))
}

impl Scale {
    pub fn placed_ticks(&self) -> Ticks {
        let place = |(tick, label): &(f64, String)| (self.at(*tick), label.clone());
        self.ticks.iter().map(place).collect()
    }

    /// The room that an upright axis needs for its labels.
    pub fn gutter(&self) -> f64 {
        Font::Quiet.widest(self.tick_labels()) + 8.0
    }
}

impl Canvas {
    /// A gridline down from each tick; zero's is heavier.
    pub fn upright_gridlines(&mut self, scale: &Scale, ys: (f64, f64)) {
        for &(tick, _) in &scale.ticks {
            self.down(gridline(tick), Hue::Ink, scale.at(tick), ys);
        }
    }

    pub fn level_gridlines(&mut self, scale: &Scale, xs: (f64, f64)) {
        for &(tick, _) in &scale.ticks {
            self.across(gridline(tick), Hue::Ink, xs, scale.at(tick));
        }
    }

    /// The labels of an upright axis, ending short of `x`.
    pub fn side_labels(&mut self, scale: &Scale, x: f64) {
        for (y, label) in scale.placed_ticks() {
            self.text(Font::Quiet.anchored(Anchor::End), (x - 7.0, y), &label, x - 7.0);
        }
    }

    /// As many labels as fit between `bounds`, in a line whose top is `y`. Gives their pixels.
    pub fn tick_labels(&mut self, ticks: &[(f64, String)], bounds: (f64, f64), y: f64) -> Vec<f64> {
        let room = bounds.1 - bounds.0;
        let place = |(x, label): &(f64, String)| {
            let half = Font::Quiet.width(label).min(room) / 2.0;
            let middle = x.min(bounds.1 - half).max(bounds.0 + half);
            (middle - half, middle + half)
        };
        let boxes: Vec<(f64, f64)> = ticks.iter().map(place).collect();
        let pen = Font::Quiet.anchored(Anchor::Middle);
        let draw = |at: usize| {
            let middle = (boxes[at].0 + boxes[at].1) / 2.0;
            self.text(pen, (middle, y + 13.0), &ticks[at].1, room);
            ticks[at].0
        };
        thinned(ticks, &boxes).into_iter().map(draw).collect()
    }

    /// A base line with tick marks and their labels.
    pub fn base_axis(
        &mut self,
        ticks: &[(f64, String)],
        xs: (f64, f64),
        bounds: (f64, f64),
        y: f64,
    ) {
        self.across(Paint::Axis, Hue::Ink, xs, y);
        for x in self.tick_labels(ticks, bounds, y + 2.0) {
            self.down(Paint::Axis, Hue::Ink, x, (y, y + 4.0));
        }
    }

    /// The name of a level axis, centred under it, below everything so far.
    pub fn axis_title(&mut self, title: &str, is_log: bool, (from, to): (f64, f64)) {
        let title = format!("{title}{}", if is_log { ", log scale" } else { "" });
        let lines = Font::Small.wrap(&title, to - from, 6);
        let height = Font::Small.line_height() * lines.len() as f64 + 4.0;
        let at = ((from + to) / 2.0, self.bottom + height / 2.0);
        self.lines(Font::Small.anchored(Anchor::Middle), at, &lines, &title);
        self.bottom += height;
    }
}

fn gridline(tick: f64) -> Paint {
    if tick == 0.0 { Paint::Axis } else { Paint::Grid }
}

/// Evenly spaced ticks keep an even beat; of others, each is kept that clears the one before.
fn thinned(ticks: &[(f64, String)], boxes: &[(f64, f64)]) -> Vec<usize> {
    let clears = |before: usize, at: usize| boxes[before].1 + LABEL_GAP / 2.0 <= boxes[at].0;
    let gaps = Extent::of(ticks.windows(2).map(|pair| pair[1].0 - pair[0].0));
    if gaps.high - gaps.low < 0.5 {
        let suits = |&stride: &usize| {
            let mut kept = (stride..boxes.len()).step_by(stride);
            kept.all(|at| clears(at - stride, at))
        };
        let stride = (1..=boxes.len()).find(suits).unwrap_or(1);
        return (0..boxes.len()).step_by(stride).collect();
    }
    let mut kept: Vec<usize> = Vec::new();
    for at in 0..boxes.len() {
        if kept.last().is_none_or(|&before| clears(before, at)) {
            kept.push(at);
        }
    }
    kept
}
