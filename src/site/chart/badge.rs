//! A figure small enough for the top of a README.

use askama::Template;

use super::caption::n_range;
use super::text::{Font, legible};
use crate::engine::figure::Figure;

const FONT_SIZE: f64 = 12.0;
const PADDING: f64 = 12.0;
const BLUE: &str = "#0072b2";
const GREY: &str = "#6b7280";

#[derive(Template)]
#[template(path = "chart/badge.svg")]
struct Badge {
    name: String,
    label: String,
    value: String,
    n: String,
    colour: &'static str,
    left: f64,
    right: f64,
}

/// A standalone SVG with the figure's value and n. The label is never cut, since any part of it may
/// be what tells this figure from another, or a mark.
pub fn badge(label: &str, figure: &Figure) -> String {
    let colour = if figure.value.is_some() { BLUE } else { GREY };
    let n = format!("({})", n_range([figure]));
    draw(label, [&figure.value_text(), &n], &figure.summary(), colour)
}

/// The badge of a figure that the site no longer stands by.
pub fn fate_badge(label: &str, fate: &str) -> String {
    draw(label, [fate, ""], fate, GREY)
}

fn draw(label: &str, [value, n]: [&str; 2], summary: &str, colour: &'static str) -> String {
    let width = |font: Font, text: &str| font.width(text) * FONT_SIZE / font.size();
    let (shown, value) = (legible(label), legible(value));
    let badge = Badge {
        name: legible(&format!("{label}: {summary}")),
        left: (width(Font::Body, &shown) + PADDING).ceil(),
        right: (width(Font::Bold, &value) + width(Font::Body, n) + PADDING + 3.0).ceil(),
        colour,
        label: shown,
        value,
        n: n.to_owned(),
    };
    format!("{badge}\n")
}
