//! A metric worked out for each group, such as each seed, and the plain mean of the results. The
//! groups are what was sampled, so their values are treated as the rows of an ordinary mean.

use indexmap::IndexSet;

use super::compare::contrasted;
use super::strata::{self, Cell};
use super::{
    Contrast, Estimate, FigureNote, Observations, ObservedArm, Options, Shape, Statistic,
    Undefined, bootstrap,
};

const PLAIN: Shape = Shape::Affine { scale: 1.0, shift: 0.0 };

/// The rows of one group, cut into their strata. Most groups have only one.
pub struct Group {
    pub keys: Vec<String>,
    pub cells: Vec<Cell>,
}

pub struct GroupMeans {
    keys: Vec<Vec<String>>,
    /// Each group's value, unless any of them has none.
    pub values: Result<Vec<f64>, Undefined>,
    n: usize,
    notes: Vec<FigureNote>,
}

impl GroupMeans {
    pub fn of(groups: &[Group], shape: Shape<'_>) -> GroupMeans {
        let (values, Estimate { n, notes, .. }) =
            strata::means(groups.iter().map(|group| &group.cells[..]), shape);
        let keys = groups.iter().map(|group| group.keys.clone()).collect();
        GroupMeans { keys, values, n, notes }
    }

    pub fn mean(&self) -> Option<f64> {
        super::value(&self.arm(None).aggregates[0]).ok()
    }

    pub fn estimate(&self, options: &Options) -> Estimate {
        self.with_rows(super::estimate(&self.arm(None), PLAIN, options))
    }

    /// The comparison, then the subject's and the baseline's own estimates. The arms are paired if
    /// they have the same groups.
    pub fn compare(arms: [&GroupMeans; 2], contrast: Contrast, options: &Options) -> [Estimate; 3] {
        let [subject, baseline] = arms;
        let (observed, units) = as_arms(&arms);
        let [mut estimate, ours, theirs] =
            super::compare([(&observed[0], PLAIN), (&observed[1], PLAIN)], contrast, options);
        if subject.values.is_err() || baseline.values.is_err() {
            let outcomes = arms.map(|arm| arm.values.clone().map(|_| 1.0));
            estimate.undefined = contrasted(outcomes.each_ref(), contrast).err();
        } else if subject.keys != baseline.keys && estimate.se.is_some() {
            estimate.note(FigureNote::UnpairedGroups);
        }
        let estimate = Estimate { n: subject.n + baseline.n, units, ..estimate };
        [estimate, subject.with_rows(ours), baseline.with_rows(theirs)]
    }

    /// As `stats::derive`, by resampling the groups.
    pub fn derive(
        arms: &[&GroupMeans],
        quantities: &bootstrap::Quantities,
        options: &Options,
    ) -> Vec<Estimate> {
        let (observed, units) = as_arms(arms);
        let n = arms.iter().map(|arm| arm.n).sum();
        let reason = arms.iter().find_map(|arm| arm.values.clone().err());
        let of_rows = |estimate: Estimate| {
            let undefined = reason.clone().or(estimate.undefined);
            Estimate { n, units, undefined, ..estimate }
        };
        super::derive(&observed, PLAIN, quantities, options).into_iter().map(of_rows).collect()
    }

    /// An arm with a row for each group. It is empty if any group has no value.
    fn arm(&self, units: Option<Vec<u32>>) -> ObservedArm {
        let x = self.values.clone().unwrap_or_default();
        let (len, rows) = (x.len(), (0..x.len() as u32).collect());
        let mean = Observations { statistic: Statistic::Mean, rows, x, y: Vec::new() };
        ObservedArm { len, units, aggregates: vec![mean] }
    }

    /// Tells an estimate from the groups' values about the rows behind them.
    fn with_rows(&self, mut estimate: Estimate) -> Estimate {
        if let Err(reason) = &self.values {
            estimate.undefined = Some(reason.clone());
        }
        estimate.notes.extend(self.notes.iter().cloned());
        Estimate { n: self.n, units: self.keys.len(), ..estimate }
    }
}

/// The arms, which share units only if all have the same groups, and the number of distinct groups.
fn as_arms(arms: &[&GroupMeans]) -> (Vec<ObservedArm>, usize) {
    let all: IndexSet<&Vec<String>> = arms.iter().flat_map(|arm| &arm.keys).collect();
    let is_paired = arms.iter().all(|arm| arm.keys.len() == all.len());
    let observed = |arm: &&GroupMeans| {
        let codes = arm.keys.iter().filter_map(|keys| all.get_index_of(keys));
        arm.arm(is_paired.then(|| codes.map(|code| code as u32).collect()))
    };
    (arms.iter().map(observed).collect(), all.len())
}
