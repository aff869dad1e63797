//! Markers, whiskers and the keys that explain them.

use super::canvas::{Anchor, Canvas, Hue, Paint, Px};
use super::text::Font;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Circle,
    Square,
    Diamond,
    Triangle,
    /// A hollow circle.
    Ring,
    /// A patch of a band, for keys.
    Patch,
}

/// A colour never stands alone: each comes with a shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marker(pub Shape, pub Hue);

impl Marker {
    /// As many series as can be told apart in one frame.
    pub const SERIES: [Marker; 4] = [
        Marker(Shape::Circle, Hue::Blue),
        Marker(Shape::Square, Hue::Orange),
        Marker(Shape::Diamond, Hue::Green),
        Marker(Shape::Triangle, Hue::Pink),
    ];
    pub const PLAIN: Marker = Marker(Shape::Circle, Hue::Blue);
    pub const STRONG: Marker = Marker(Shape::Diamond, Hue::Blue);
    pub const CONTEXT: Marker = Marker(Shape::Ring, Hue::Grey);
}

impl Canvas {
    pub fn marker(&mut self, Marker(shape, hue): Marker, (x, y): (f64, f64)) {
        let (paint, (dx, dy), outline) = match shape {
            Shape::Circle => (Paint::Dot, (-4.0, 0.0), "a4 4 0 1 0 0-.1z"),
            Shape::Ring => (Paint::Ring, (-3.5, 0.0), "a3.5 3.5 0 1 0 0-.1z"),
            Shape::Square => (Paint::Dot, (-3.5, -3.5), "h7v7h-7z"),
            Shape::Diamond => (Paint::Dot, (0.0, -5.5), "l5.5 5.5-5.5 5.5-5.5-5.5z"),
            Shape::Triangle => (Paint::Dot, (0.0, -5.0), "l5 9h-10z"),
            Shape::Patch => (Paint::Pale, (-5.5, -5.5), "h11v11h-11z"),
        };
        // An arc that ends a hair from its start is a whole circle, on the side its flags choose.
        self.path(paint, hue, format_args!("M{} {}{outline}", Px(x + dx), Px(y + dy)));
    }

    /// A level interval with a cap at each end.
    pub fn whisker_across(&mut self, hue: Hue, (low, high): (f64, f64), y: f64) {
        let [low, top, high] = [low, y - 3.0, high].map(Px);
        self.path(Paint::Whisker, hue, format_args!("M{low} {top}v6m0-3H{high}m0-3v6"));
    }

    pub fn whisker_down(&mut self, hue: Hue, x: f64, (low, high): (f64, f64)) {
        let [left, low, high] = [x - 3.0, low, high].map(Px);
        self.path(Paint::Whisker, hue, format_args!("M{left} {low}h6m-3 0V{high}m-3 0h6"));
    }

    /// Markers with their meanings, flowing over as many lines as they need.
    pub fn key(&mut self, entries: &[(Marker, String)]) {
        const INDENT: f64 = 17.0;
        let font = Font::Small;
        let (mut x, mut height) = (0.0, 0.0);
        for (marker, meaning) in entries {
            let lines = font.wrap(meaning, self.width - INDENT, 8);
            let width = INDENT + font.widest(&lines);
            if x > 0.0 && (x + width > self.width || lines.len() > 1) {
                self.bottom += height;
                (x, height) = (0.0, 0.0);
            }
            let own_height = font.line_height() * lines.len() as f64 + 4.0;
            self.marker(*marker, (x + 6.5, self.bottom + 10.0));
            let at = (x + INDENT, self.bottom + own_height / 2.0);
            self.lines(font.anchored(Anchor::Start), at, &lines, meaning);
            x += width + 16.0;
            height = own_height.max(height);
        }
        self.bottom += height;
    }
}
