//! The cheapest way to read each aggregate off a resample. The choice never changes the draws.

use std::cell::OnceCell;

use super::draw::{Draw, Seating};

use crate::engine::stats::aggregate::{
    Frequencies, Moments, Point, Position, Reduction, Sample, Totals, Weighted,
};

/// A draw, with its counts worked out if and when an aggregate needs them.
pub struct Resample<'a> {
    draw: Draw<'a>,
    counts: OnceCell<Vec<u32>>,
}

impl Resample<'_> {
    pub fn new(draw: Draw<'_>) -> Resample<'_> {
        Resample { draw, counts: OnceCell::new() }
    }
}

pub enum Reader {
    Totals(Moments, Vec<Column>),
    /// A quantile of one value for each kind of unit, where the kinds are in order of that value.
    Ordered(Position, Vec<f64>),
    /// Each pair links a kind of unit to the place of one of its points in the table.
    Weighed(Frequencies, Vec<(u32, u32)>),
    /// The aggregate cannot be resampled, so no resample has a value for it.
    Refused,
}

/// One of an aggregate's totals.
pub enum Column {
    /// Every unit adds the same, so the total is known.
    Fixed(f64),
    /// The unit in each seat adds its own amount.
    BySeat(Vec<f64>),
}

impl Reader {
    /// `points` are those of one unit of each kind, in order of kind.
    pub fn new(sample: &Sample, points: &[(u32, Point)], seating: &Seating) -> Reader {
        let kinds = seating.kinds.last().map_or(0, |last| *last as usize + 1);
        let weighted = match sample.reduction {
            Reduction::Direct(_) => return Reader::Refused,
            Reduction::Weighted(weighted) => weighted,
            Reduction::Totals(moment) => {
                let moments = Moments::new(moment, sample);
                let column = |index| {
                    let mut by_kind = vec![0.0; kinds];
                    for (kind, point) in points {
                        by_kind[*kind as usize] += moments.terms(point.x(), point.y())[index];
                    }
                    Column::new(&by_kind, seating)
                };
                return Reader::Totals(moments, (0..moments.width()).map(column).collect());
            }
        };
        if let Weighted::Quantile(placement) = weighted
            && points.iter().map(|(kind, _)| *kind as usize).eq(0..kinds)
            && points.is_sorted_by_key(|(_, point)| *point)
        {
            let values = points.iter().map(|(_, point)| point.x()).collect();
            return Reader::Ordered(placement.among(seating.units() as usize), values);
        }
        let mut by_point = points.to_vec();
        by_point.sort_unstable_by_key(|(_, point)| *point);
        let runs = by_point.chunk_by(|a, b| a.1 == b.1);
        let table = Frequencies::new(weighted, sample, runs.clone().map(|run| run[0].1).collect());
        let links = (0..)
            .zip(runs)
            .flat_map(|(place, run)| run.iter().map(move |(kind, _)| (*kind, place)));
        Reader::Weighed(table, links.collect())
    }

    pub fn value(&self, resample: &Resample) -> Option<f64> {
        let draw = &resample.draw;
        match self {
            Reader::Totals(moments, columns) => {
                let mut totals = Totals::default();
                for (total, column) in totals.iter_mut().zip(columns) {
                    *total = match column {
                        Column::Fixed(total) => *total,
                        Column::BySeat(values) => draw.total(values),
                    };
                }
                moments.value(&totals).ok()
            }
            Reader::Ordered(at, values) => {
                let kinds = draw.kinds_at([at.below as u32, at.above as u32]);
                let [below, above] = kinds.map(|kind| values[kind as usize]);
                Some(at.between(below, above))
            }
            Reader::Weighed(table, links) => {
                let counts = resample.counts.get_or_init(|| draw.counts());
                let mut weights = vec![0.0; table.points.len()];
                for (kind, place) in links {
                    weights[*place as usize] += f64::from(counts[*kind as usize]);
                }
                table.value(&weights).ok()
            }
            Reader::Refused => None,
        }
    }
}

impl Column {
    fn new(by_kind: &[f64], seating: &Seating) -> Column {
        match by_kind {
            [first, rest @ ..] if rest.iter().all(|other| other == first) => {
                Column::Fixed(first * f64::from(seating.units()))
            }
            _ => {
                let kinds = seating.kinds.iter();
                Column::BySeat(kinds.map(|kind| by_kind[*kind as usize]).collect())
            }
        }
    }
}
