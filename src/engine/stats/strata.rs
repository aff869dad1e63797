//! The plain mean of a metric over strata that are fixed, so that only their rows were sampled.

use indexmap::IndexMap;

use super::aggregate::{Outcome, finite};
use super::compare::{contrasted, derive_from, detectable, distinct_units};
use super::distribution::t_tail;
use super::estimate::student;
use super::sampling::{Addend, Error, Sampling};
use super::side::{Average, Side};
use super::{
    Contrast, Estimate, FigureNote, IntervalChoice, Method, NoInterval, ObservedArm, Options,
    Shape, Undefined, bootstrap, caution, exact_sum, robust,
};

/// Some of an arm's rows, on which the metric is worked out by itself.
pub struct Cell {
    /// What a reader would call it, such as `task = maths`.
    pub name: String,
    pub arm: ObservedArm,
}

struct Strata<'a> {
    sides: Vec<Side<'a>>,
    value: Outcome,
}

impl<'a> Strata<'a> {
    fn new(cells: &'a [Cell], shape: Shape<'a>) -> Strata<'a> {
        let sides: Vec<_> = cells.iter().map(|cell| Side::new(&cell.arm, shape)).collect();
        let values = sides.iter().zip(cells).map(|(side, cell)| {
            side.value.clone().map_err(|why| Undefined::InGroup(cell.name.clone(), why.into()))
        });
        let value = match values.collect::<Result<Vec<_>, _>>() {
            Ok(values) if values.is_empty() => Err(Undefined::NoRows),
            Ok(values) => finite(exact_sum(values) / cells.len() as f64),
            Err(why) => Err(why),
        };
        Strata { sides, value }
    }

    fn sides(&self) -> Vec<&Side<'a>> {
        self.sides.iter().collect()
    }

    fn estimate(&self, options: &Options) -> Estimate {
        if let [only] = &self.sides[..] {
            return Estimate { k: None, p: None, ..super::estimate::estimate_side(only, options) };
        }
        let n = self.sides.iter().map(Side::n).sum();
        let mut estimate = Estimate::of(self.value.clone(), n, distinct_units(&self.sides()));
        estimate.notes = notes_of(&self.sides);
        if !by_formula(&mut estimate, &[(1.0, self)], options) {
            let only = std::slice::from_mut(&mut estimate);
            bootstrap::attach(only, &[&self.sides()], &<[f64]>::to_vec, options);
        }
        estimate
    }
}

/// Each note that any cell has, with how many have it.
fn notes_of(sides: &[Side]) -> Vec<FigureNote> {
    let mut counts: IndexMap<String, (&FigureNote, usize)> = IndexMap::new();
    for note in sides.iter().flat_map(|side| &side.samples).flat_map(|sample| &sample.notes) {
        counts.entry(note.to_string()).or_insert((note, 0)).1 += 1;
    }
    let notes = counts.into_values();
    notes.map(|(note, groups)| FigureNote::InGroups(groups, note.clone().into())).collect()
}

/// The mean of each group's cells, and an estimate that has only the n and the notes of them all.
pub fn means<'a>(
    groups: impl Iterator<Item = &'a [Cell]>,
    shape: Shape<'a>,
) -> (Result<Vec<f64>, Undefined>, Estimate) {
    let (mut values, mut sides) = (Vec::new(), Vec::new());
    for cells in groups {
        let strata = Strata::new(cells, shape);
        values.push(strata.value);
        sides.extend(strata.sides);
    }
    let n = sides.iter().map(Side::n).sum();
    (values.into_iter().collect(), Estimate { n, notes: notes_of(&sides), ..Estimate::default() })
}

pub fn estimate(cells: &[Cell], shape: Shape<'_>, options: &Options) -> Estimate {
    Strata::new(cells, shape).estimate(options)
}

/// The comparison, then the subject's and the baseline's own estimates.
pub fn compare(
    arms: [(&[Cell], Shape<'_>); 2],
    contrast: Contrast,
    options: &Options,
) -> [Estimate; 3] {
    if let [([ours], our_shape), ([theirs], their_shape)] = arms {
        let arms = [(&ours.arm, our_shape), (&theirs.arm, their_shape)];
        return super::compare(arms, contrast, options).map(|it| Estimate { k: None, ..it });
    }
    let [subject, baseline] = arms.map(|(cells, shape)| Strata::new(cells, shape));
    let [ours, theirs] = [&subject, &baseline].map(|arm| arm.estimate(options));
    let value = contrasted([&subject.value, &baseline.value], contrast);
    let units = distinct_units(&[subject.sides(), baseline.sides()].concat());
    let mut estimate = Estimate::of(value, ours.n + theirs.n, units);
    let is_difference = contrast == Contrast::Difference;
    if !(is_difference && by_formula(&mut estimate, &[(1.0, &subject), (-1.0, &baseline)], options))
    {
        let quantity = |arms: &[f64]| vec![contrast.apply(arms[0], arms[1])];
        let only = std::slice::from_mut(&mut estimate);
        bootstrap::attach(only, &[&subject.sides(), &baseline.sides()], &quantity, options);
    }
    estimate.mde = estimate.interval.map(detectable);
    [estimate, ours, theirs]
}

/// As `stats::derive`, for arms that are cut into strata.
pub fn derive(
    arms: &[&[Cell]],
    shape: Shape<'_>,
    quantities: &bootstrap::Quantities,
    options: &Options,
) -> Vec<Estimate> {
    let arms: Vec<_> = arms.iter().map(|cells| Strata::new(cells, shape)).collect();
    let values: Vec<_> = arms.iter().map(|arm| arm.value.clone()).collect();
    let sides: Vec<_> = arms.iter().map(Strata::sides).collect();
    derive_from(&sides.iter().map(Vec::as_slice).collect::<Vec<_>>(), &values, quantities, options)
}

/// Gives one arm, or the difference of two, its error and interval, if every stratum is an average.
/// Tells whether it did.
fn by_formula(estimate: &mut Estimate, arms: &[(f64, &Strata)], options: &Options) -> bool {
    let sides: Vec<&Side> = arms.iter().flat_map(|(_, arm)| &arm.sides).collect();
    let averages: Option<Vec<Average>> = sides.iter().map(|side| side.average()).collect();
    let (Some(averages), Some(value)) = (averages, estimate.value) else { return false };
    if options.interval == Some(IntervalChoice::Bootstrap) {
        return false;
    }
    let weights = arms.iter().flat_map(|(sign, arm)| {
        std::iter::repeat_n(sign / arm.sides.len() as f64, arm.sides.len())
    });
    let addends: Vec<Addend> =
        weights.zip(&averages).map(|(weight, average)| (weight * average.scale, average)).collect();
    let blocks = bootstrap::linked(&sides, (0..sides.len()).collect());
    let of_block = |block: &Vec<usize>| match block[..] {
        [only] => Sampling::of_one(addends[only]),
        _ => Sampling::of_linked(&block.iter().map(|&at| addends[at]).collect::<Vec<_>>()),
    };
    let is_wanted = options.interval != Some(IntervalChoice::None);
    let Some(parts) = blocks.iter().map(of_block).collect::<Option<Vec<_>>>() else {
        if averages.iter().any(|average| average.sample.has_split_item) {
            estimate.lack_interval(NoInterval::SplitItem);
        } else if is_wanted {
            estimate.lack_interval(NoInterval::SmallStratum { needed: 2, units: 1 });
        }
        return true;
    };
    let sampling = Sampling::of_independent(&parts);
    let Error { se, freedom } = sampling.error;
    estimate.se = Some(se);
    if arms.len() == 2 && se > 0.0 {
        estimate.p = Some(2.0 * t_tail(value / se, freedom)).filter(|p| p.is_finite());
    }
    let has_cure = !averages.iter().any(Average::is_rate);
    let bounds = match options.interval {
        Some(IntervalChoice::None) => return true,
        Some(IntervalChoice::Robust) if has_cure => {
            robust::t_skew(value, sampling.error, &sampling, options.level, None)
        }
        _ => student(value, Some(se), freedom, options.level, None).map(|it| (it, Method::Welch)),
    };
    estimate.bound(bounds, [1.0, 0.0], options);
    caution::of_strata(estimate, &addends, se);
    caution::of_mean(estimate, &sampling, has_cure, options);
    true
}
