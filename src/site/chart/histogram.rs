//! Distributions, one under another on the same bins.

use super::axis::TICKS_HEIGHT;
use super::canvas::{Anchor, Canvas, Hue, Paint};
use super::caption::{self, MOST_DRAWN, n_range};
use super::marks::{Marker, Shape};
use super::scale::{Extent, Scale};
use super::text::Font;
use crate::engine::number::Style;
use crate::engine::view::plot::{Distribution, Histogram};

const MEDIAN: Marker = Marker(Shape::Circle, Hue::Ink);
/// The axis is repeated after this many groups, so that one is always in sight.
const GROUPS_AN_AXIS: usize = 8;

pub fn describe(plot: &Histogram) -> String {
    let median = |group: &Distribution| format!("{} {}", group.label, group.median.value_text());
    let medians = caption::some_of(plot.groups.iter().map(median));
    format!("A histogram of {}. Medians: {medians}.", plot.x_label)
}

pub fn draw(canvas: &mut Canvas, plot: &Histogram) {
    let groups = &plot.groups[..plot.groups.len().min(MOST_DRAWN)];
    let (height, steps) = match groups.len() {
        1 => (170.0, 4),
        2..=6 => (64.0, 2),
        _ => (36.0, 1),
    };
    let tallest = Extent::of(groups.iter().flat_map(Distribution::shares).chain([0.0]));
    let y = Scale::linear(tallest, steps, &Style::percent());
    let xs = (y.gutter(), canvas.width - 2.0);
    let style = groups.first().map(|group| group.median.style.clone()).unwrap_or_default();
    let ticks = if canvas.is_narrow() { 4 } else { 7 };
    let values = Extent::of(plot.edges.iter().copied());
    let x = Scale::tight(values, plot.is_log, ticks, &style).onto(xs.0, xs.1);
    for batch in groups.chunks(GROUPS_AN_AXIS) {
        canvas.make_room((height + 52.0) * batch.len() as f64);
        for group in batch {
            draw_words(canvas, group);
            let y = y.clone().onto(canvas.bottom + height, canvas.bottom);
            draw_group(canvas, group, &plot.edges, &x, &y);
        }
        canvas.base_axis(&x.placed_ticks(), xs, (0.0, canvas.width), canvas.bottom);
        canvas.bottom += TICKS_HEIGHT + 2.0;
    }
    canvas.axis_title(&plot.x_label, plot.is_log, xs);
    canvas.key(&[
        (MEDIAN, "Median".to_owned()),
        (Marker(Shape::Patch, Hue::Grey), "Middle half".to_owned()),
    ]);
    canvas.caption(&[
        "Bars show the share of rows.".to_owned(),
        caption::uncertainty("Whiskers", groups.iter().map(|group| &*group.median)),
        caption::cut(plot.groups.len(), MOST_DRAWN, "groups"),
    ]);
}

impl Distribution {
    fn shares(&self) -> impl Iterator<Item = f64> {
        let total = self.counts.iter().sum::<usize>().max(1) as f64;
        self.counts.iter().map(move |&count| count as f64 / total)
    }
}

fn draw_words(canvas: &mut Canvas, group: &Distribution) {
    let summary = format!("median {}, {}", group.median.value_text(), n_range([&*group.median]));
    let taken = Font::Quiet.width(&summary).min(canvas.width - 1.0);
    let room = canvas.width - taken - 12.0;
    if Font::Bold.fits(&group.label, room, 1) {
        canvas.text(
            Font::Bold.anchored(Anchor::Start),
            (0.0, canvas.bottom + 12.0),
            &group.label,
            room,
        );
    } else {
        canvas.bottom += 3.0;
        canvas.paragraph(Font::Bold, &group.label);
    }
    let y = canvas.bottom + 12.0;
    canvas.text(Font::Quiet.anchored(Anchor::End), (canvas.width, y), &summary, taken + 1.0);
    canvas.bottom += 30.0;
}

fn draw_group(canvas: &mut Canvas, group: &Distribution, edges: &[f64], x: &Scale, y: &Scale) {
    let base = y.range.0;
    canvas.level_gridlines(y, x.range);
    canvas.side_labels(y, x.range.0);
    for (bin, share) in edges.windows(2).zip(group.shares()).filter(|(_, share)| *share > 0.0) {
        let xs = (x.at(bin[0]) + 0.5, x.at(bin[1]) - 0.5);
        // A lone outlier must stay visible.
        canvas.rectangle(Paint::Bar, Hue::Blue, xs, (y.at(share).min(base - 1.5), base));
    }
    let middle = base + 11.0;
    if let Some((lower, upper)) = group.quartiles {
        canvas.rectangle(
            Paint::Pale,
            Hue::Grey,
            (x.at(lower), x.at(upper)),
            (middle - 5.0, middle + 5.0),
        );
    }
    if let Some(ends) = x.interval(&group.median) {
        canvas.whisker_across(Hue::Ink, ends, middle);
    }
    if let Some(median) = group.median.value {
        canvas.marker(MEDIAN, (x.at(median), middle));
    }
    canvas.bottom = base + 22.0;
}
