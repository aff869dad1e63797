//! Figures of more than one arm: comparisons, and quantities derived from many.

use super::aggregate::{Outcome, finite};
use super::difference::{self, Overlap};
use super::distribution::z_critical;
use super::estimate::estimate_side;
use super::sampling::Sampling;
use super::side::{Average, Side};
use super::units::Numbering;
use super::{
    Contrast, Estimate, FigureNote, Interval, IntervalChoice, ObservedArm, Options, Shape,
    Undefined, bootstrap, caution, rank_tests,
};

/// The normal quantile for 80% power.
const Z_POWER: f64 = 0.8416;

/// The comparison, then the subject's and the baseline's own estimates. Each arm has its own shape,
/// since two runs may define a metric differently.
pub fn compare(
    arms: [(&ObservedArm, Shape<'_>); 2],
    contrast: Contrast,
    options: &Options,
) -> [Estimate; 3] {
    let [subject, baseline] = arms.map(|(arm, shape)| Side::new(arm, shape));
    let sides = [&subject, &baseline];
    let overlap = Overlap::of(sides);
    let n = subject.n() + baseline.n();
    let mut estimate =
        Estimate::of(contrasted(sides.map(|side| &side.value), contrast), n, overlap.units());
    estimate.notes.extend(pairing_note(sides, overlap));
    let averages = subject.average().zip(baseline.average());
    estimate.pairs = averages.as_ref().and_then(|(a, b)| difference::pairs([a, b], overlap));
    let by_formula = contrast == Contrast::Difference
        && options.interval != Some(IntervalChoice::Bootstrap)
        && estimate.value.is_some();
    if let Some((a, b)) = &averages
        && by_formula
        && a.scale == b.scale
    {
        difference::attach(&mut estimate, [a, b], overlap, options);
    } else {
        let quantity = |arms: &[f64]| vec![contrast.apply(arms[0], arms[1])];
        bootstrap::attach(
            std::slice::from_mut(&mut estimate),
            &[&[&subject], &[&baseline]],
            &quantity,
            options,
        );
        if let Some((a, b)) = &averages
            && estimate.interval.is_some()
            && let Some(sampling) = sampling_of([a, b], contrast, overlap)
        {
            caution::of_mean(&mut estimate, &sampling, false, options);
        }
    }
    estimate.mde = estimate.interval.map(detectable);
    if options.tests_ranks && estimate.value.is_some() {
        estimate.p_rank = rank_tests::p_value(sides, overlap.shared > 0);
        estimate.has_paired_ranks = overlap.shared > 0;
    }
    let [subject, baseline] = sides.map(|side| estimate_side(side, options));
    [estimate, subject, baseline]
}

/// How a comparison of two averages varies. A ratio is judged by its logarithm, in which the skews
/// of the arms may cancel.
fn sampling_of([a, b]: [&Average; 2], contrast: Contrast, overlap: Overlap) -> Option<Sampling> {
    let factor = |arm: &Average| match contrast {
        Contrast::Difference => arm.scale,
        Contrast::Ratio | Contrast::Change => arm.scale / (arm.scale * arm.mean + arm.shift),
    };
    let addends = [(factor(a), a), (-factor(b), b)];
    let is_finite = addends.iter().all(|(factor, _)| factor.is_finite());
    if is_finite { Sampling::of_arms(addends, overlap.shared > 0) } else { None }
}

/// The smallest difference that a comparison with this interval would detect four times in five.
pub(super) fn detectable(interval: Interval) -> f64 {
    let z = z_critical(interval.level);
    (z + Z_POWER) * (interval.high - interval.low) / (2.0 * z)
}

/// Several quantities derived from the metric's value on many arms (Shapley values), with intervals
/// from one bootstrap that draws shared units together.
pub fn derive(
    arms: &[ObservedArm],
    shape: Shape<'_>,
    quantities: &bootstrap::Quantities,
    options: &Options,
) -> Vec<Estimate> {
    let sides: Vec<_> = arms.iter().map(|arm| Side::new(arm, shape)).collect();
    let sides: Vec<_> = sides.iter().collect();
    let values: Vec<_> = sides.iter().map(|side| side.value.clone()).collect();
    derive_from(&sides.chunks(1).collect::<Vec<_>>(), &values, quantities, options)
}

/// Each arm is given as its strata, and has one of the values.
pub(super) fn derive_from(
    arms: &[&[&Side]],
    values: &[Outcome],
    quantities: &bootstrap::Quantities,
    options: &Options,
) -> Vec<Estimate> {
    let sides = arms.concat();
    let (n, units) = (sides.iter().map(|side| side.n()).sum(), distinct_units(&sides));
    let undefined = values.iter().find_map(|value| value.as_ref().err());
    let values: Vec<_> = values.iter().map(|value| *value.as_ref().unwrap_or(&f64::NAN)).collect();
    let estimate = |value| {
        let value = undefined.cloned().map_or_else(|| finite(value), Err);
        Estimate::of(value, n, units)
    };
    let mut estimates: Vec<_> = quantities(&values).into_iter().map(estimate).collect();
    bootstrap::attach(&mut estimates, arms, quantities, options);
    estimates
}

pub(super) fn distinct_units(sides: &[&Side]) -> usize {
    if sides.iter().all(|side| side.has_units()) {
        Numbering::of(sides.iter().flat_map(|side| side.used_units())).count
    } else {
        sides.iter().map(|side| side.sampled_units()).sum()
    }
}

pub(super) fn contrasted([subject, baseline]: [&Outcome; 2], contrast: Contrast) -> Outcome {
    let subject = subject.clone().map_err(|why| Undefined::InSubject(why.into()))?;
    let baseline = baseline.clone().map_err(|why| Undefined::InBaseline(why.into()))?;
    if contrast != Contrast::Difference && baseline == 0.0 {
        return Err(Undefined::ZeroBaseline);
    }
    finite(contrast.apply(subject, baseline))
}

fn pairing_note(sides: [&Side; 2], overlap: Overlap) -> Option<FigureNote> {
    let [subject, baseline] = overlap.only;
    if !sides.iter().all(|side| side.has_units() && side.units > 0) || subject + baseline == 0 {
        None
    } else if overlap.shared == 0 {
        Some(FigureNote::NoSharedUnit)
    } else {
        Some(FigureNote::UnsharedUnits { subject, baseline })
    }
}
