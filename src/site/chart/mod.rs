//! Charts as SVG, laid out here so that they need no script.
//!
//! Each kind of plot is a function that draws down a [`Canvas`] of a given width. A page gets two
//! drawings, one for desks and one for phones, since text that is merely scaled down is unreadable.

mod axis;
mod badge;
mod canvas;
mod caption;
mod grid;
mod histogram;
mod lines;
mod marks;
mod names;
mod rows;
mod scale;
mod scatter;
mod series;
mod svg;
#[cfg(test)]
mod tests;
mod text;

use indexmap::IndexMap;

pub use badge::{badge, fate_badge};
pub use svg::{Chart, STYLESHEET};

use crate::engine::figure::{Figure, Kind};
use crate::engine::stats::Contrast;
use crate::engine::view::View;
use crate::engine::view::plot::{Glyph, Plot, Tone};
use rows::{Item, Panel};

pub fn draw(view: &View) -> Chart {
    let (title, source) = (&view.title, &view.source);
    match &view.plot {
        Plot::Rows(panels) => {
            let panels: Vec<Panel> = panels.iter().map(Panel::from).collect();
            rows::chart(title, source, &panels)
        }
        Plot::Lines(panels) => Chart::new(title, source, &lines::describe(panels), |canvas| {
            lines::draw(canvas, panels);
        }),
        Plot::Grid(plot) => Chart::new(title, source, &grid::describe(plot), |canvas| {
            grid::draw(canvas, plot);
        }),
        Plot::Histogram(plot) => Chart::new(title, source, &histogram::describe(plot), |canvas| {
            histogram::draw(canvas, plot);
        }),
        Plot::Scatter(plot) => Chart::new(title, source, &scatter::describe(plot), |canvas| {
            scatter::draw(canvas, plot);
        }),
    }
}

/// Labelled figures under two sets of rules, which `sides` names. Each metric gets its own axis.
pub fn before_after(title: &str, sides: [&str; 2], pairs: &[(String, &Figure, &Figure)]) -> Chart {
    let mut panels: IndexMap<&str, Panel> = IndexMap::new();
    for (label, before, after) in pairs {
        let panel = panels
            .entry(&after.metric)
            .or_insert_with(|| Panel { sides: Some(sides), ..panel_for(after) });
        panel.items.push(Item { before: Some(before), ..item(label, after) });
    }
    rows::chart(title, "", &panels.into_values().collect::<Vec<_>>())
}

/// One figure's interval, under those of its arms if it is a comparison.
pub fn interval(figure: &Figure) -> Option<Chart> {
    figure.interval?;
    let mut panels = Vec::new();
    let mut label = "";
    if let (Some(subject), Some(baseline)) = (&figure.subject, &figure.baseline) {
        panels.push(Panel {
            items: vec![item("Subject", subject), item("Baseline", baseline)],
            title: "",
            ..panel_for(subject)
        });
        label = match figure.kind {
            Kind::Comparison(Contrast::Ratio) => "Ratio",
            Kind::Comparison(Contrast::Change) => "Change",
            _ => "Difference",
        };
    }
    panels.push(Panel { items: vec![item(label, figure)], title: "", ..panel_for(figure) });
    let title = format!("{}: {}", name_of(figure), figure.summary());
    Some(rows::chart(&title, "", &panels))
}

fn item<'a>(label: &'a str, figure: &'a Figure) -> Item<'a> {
    Item { label, figure, before: None, tone: Tone::Plain }
}

fn panel_for(figure: &Figure) -> Panel<'_> {
    let glyph = match figure.kind {
        Kind::Comparison(Contrast::Difference | Contrast::Change) => Glyph::Difference,
        _ => Glyph::Dot,
    };
    Panel { title: name_of(figure), glyph, ..Panel::default() }
}

fn name_of(figure: &Figure) -> &str {
    if figure.label.is_empty() { &figure.metric } else { &figure.label }
}
