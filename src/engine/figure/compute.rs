//! Figures: of one set of rows, of one against another, and derived from many.

use super::averaging::Pieces;
use super::reversal::ComparedArms;
use super::sample::{Codes, Sample, count_undecided};
use super::{Basis, Figure, Kind, Metric, Range, range};
use crate::engine::diagnostic::{Code, Problem, Result, counted};
use crate::engine::number::Style;
use crate::engine::stats::{
    self, Contrast, Estimate, FigureNote, GroupMeans, IntervalChoice, Shape, strata,
};
use crate::engine::table::Rows;

impl Metric {
    /// The figure on these rows of the metric's table, less those that its `where` leaves out.
    pub fn figure(&self, rows: &Rows<'_>) -> Result<Figure> {
        if !self.variants.is_empty() {
            return self.for_rows(rows)?.figure(rows);
        }
        let sample = self.sample(rows, &mut Codes::default())?;
        let mut figure = self.of_one_arm(self.estimate(&sample), &sample)?;
        figure.estimate.notes.extend(self.unit_hint(&[&sample]));
        Ok(figure)
    }

    pub fn compare(
        &self,
        subject: &Rows<'_>,
        baseline: &Rows<'_>,
        contrast: Contrast,
    ) -> Result<Figure> {
        self.compare_with(subject, self, baseline, contrast)
    }

    /// A comparison in which the baseline, being another run's, has its own definition of the metric.
    pub fn compare_with(
        &self,
        subject: &Rows<'_>,
        other: &Metric,
        baseline: &Rows<'_>,
        contrast: Contrast,
    ) -> Result<Figure> {
        if !self.variants.is_empty() || !other.variants.is_empty() {
            let (ours, theirs) = (self.for_rows(subject)?, other.for_rows(baseline)?);
            ours.require_same_version(theirs)?;
            return ours.compare_with(subject, theirs, baseline, contrast);
        }
        let is_one_table = std::ptr::eq(subject.table, baseline.table);
        let mut codes = if is_one_table { Codes::default() } else { Codes::across_tables() };
        let (ours, theirs) =
            (self.sample(subject, &mut codes)?, other.sample(baseline, &mut codes)?);
        if self.averaging != other.averaging {
            return Err(Problem::new(
                Code::BadAddress,
                "the two arms have different `per` or `strata`",
            )
            .help("score both runs under one methodology, with `RUN@VERSION`"));
        }
        if self.unit_in(subject.table) != other.unit_in(baseline.table)
            || ours.arm.units.is_some() != theirs.arm.units.is_some()
        {
            return Err(Problem::new(Code::BadAddress, "the two arms have different units")
                .help("score both runs under one methodology, with `RUN@VERSION`"));
        }
        let shared = ours
            .rows
            .used
            .iter()
            .filter(|row| is_one_table && theirs.rows.used.binary_search(row).is_ok());
        if let Some(&row) = shared.clone().next() {
            return Err(Problem::new(
                Code::BadAddress,
                format!("the subject and the baseline share {}", counted(shared.count(), "row")),
            )
            .note(format!("the first is at {}", subject.table.origin(row)))
            .help("narrow the subject so that no row is in both arms"));
        }
        let [difference, a, b] = self.with_shape(|our_shape| {
            other.with_shape(|their_shape| {
                let options = &self.options;
                match (&ours.pieces, &theirs.pieces) {
                    (Pieces::Groups(a), Pieces::Groups(b)) => {
                        GroupMeans::compare([a, b], contrast, options)
                    }
                    (Pieces::Strata(a), Pieces::Strata(b)) => {
                        strata::compare([(a, our_shape), (b, their_shape)], contrast, options)
                    }
                    _ => stats::compare(
                        [(&ours.arm, our_shape), (&theirs.arm, their_shape)],
                        contrast,
                        options,
                    ),
                }
            })
        });
        let arms = [(self, &ours), (other, &theirs)];
        let mut figure = Figure {
            range: range::of_contrast(contrast, arms),
            subject: Some(Box::new(self.of_one_arm(a, &ours)?)),
            baseline: Some(Box::new(other.of_one_arm(b, &theirs)?)),
            kind: Kind::Comparison(contrast),
            style: match contrast {
                Contrast::Difference => self.style.of_difference(),
                Contrast::Ratio => Style::fixed(2, "×"),
                Contrast::Change => Style {
                    signed: true,
                    is_bare_percent: self.style.is_bare_percent,
                    ..Style::percent()
                },
            },
            ..self.to_figure(difference, &[&ours, &theirs])
        };
        if contrast == Contrast::Difference {
            let Range { low, high } = self.limits(&ours).minus(other.limits(&theirs));
            figure.estimate.keep_within(low, high);
        }
        figure.estimate.notes.extend(self.unit_hint(&[&ours, &theirs]));
        ComparedArms { arms, contrast }.examine(&mut figure);
        Ok(figure)
    }

    /// Quantities worked out from the metric's value on each of many arms of one table, with
    /// intervals from one bootstrap.
    pub fn derive(
        &self,
        arms: &[&Rows<'_>],
        quantities: &(dyn Fn(&[f64]) -> Vec<f64> + Sync),
    ) -> Result<Vec<Figure>> {
        let mut codes = Codes::default();
        let samples =
            arms.iter().map(|rows| self.sample(rows, &mut codes)).collect::<Result<Vec<_>>>()?;
        let (mut whole, mut in_strata, mut in_groups) = (Vec::new(), Vec::new(), Vec::new());
        for sample in &samples {
            match &sample.pieces {
                Pieces::Whole => whole.push(sample.arm.clone()),
                Pieces::Strata(cells) => in_strata.push(&cells[..]),
                Pieces::Groups(groups) => in_groups.push(groups),
            }
        }
        let estimates = self.with_shape(|shape| {
            if !in_groups.is_empty() {
                GroupMeans::derive(&in_groups, quantities, &self.options)
            } else if !in_strata.is_empty() {
                strata::derive(&in_strata, shape, quantities, &self.options)
            } else {
                stats::derive(&whole, shape, quantities, &self.options)
            }
        });
        let samples: Vec<_> = samples.iter().collect();
        let range = self.range(&samples);
        let to_figure = |estimate| Figure {
            kind: Kind::Number,
            range: range.minus(range),
            style: self.style.of_difference(),
            ..self.to_figure(estimate, &samples)
        };
        Ok(estimates.into_iter().map(to_figure).collect())
    }

    /// As `without_interval`, but its figures still say how their rows are spread.
    pub fn with_spread_alone(&self) -> Metric {
        Metric { is_value_only: false, ..self.without_interval() }
    }

    /// The same metric without resampling, for when only values are wanted.
    pub fn without_interval(&self) -> Metric {
        let options = stats::Options {
            interval: Some(IntervalChoice::None),
            tests_ranks: false,
            ..self.options
        };
        let variants = self.variants_without_interval();
        Metric { options, suggests_unit: false, is_value_only: true, variants, ..self.clone() }
    }

    pub(super) fn estimate(&self, sample: &Sample<'_>) -> Estimate {
        self.with_shape(|shape| match &sample.pieces {
            Pieces::Whole => stats::estimate(&sample.arm, shape, &self.options),
            Pieces::Strata(cells) => strata::estimate(cells, shape, &self.options),
            Pieces::Groups(groups) => groups.estimate(&self.options),
        })
    }

    fn of_one_arm(&self, mut estimate: Estimate, sample: &Sample<'_>) -> Result<Figure> {
        self.require_within_bounds(estimate.value)?;
        let Range { low, high } = self.limits(sample);
        estimate.keep_within(low, high);
        Ok(Figure { range: self.range(&[sample]), ..self.to_figure(estimate, &[sample]) })
    }

    pub(super) fn with_shape<T>(&self, work: impl FnOnce(Shape<'_>) -> T) -> T {
        match self.term.affine() {
            Some((scale, shift)) => work(Shape::Affine { scale, shift }),
            None => work(Shape::General(&|aggregates| self.term.value(aggregates))),
        }
    }

    /// Adds what the metric and the samples know to an estimate: names, style and rows left out.
    fn to_figure(&self, mut estimate: Estimate, samples: &[&Sample<'_>]) -> Figure {
        if !matches!(self.kind, Kind::Rate | Kind::Count) {
            (estimate.k, estimate.pairs) = (None, None);
        }
        estimate.notes.extend(self.averaging_notes(samples));
        let mut excluded = indexmap::IndexMap::new();
        for (reason, count) in samples.iter().flat_map(|sample| sample.rows.excluded()) {
            *excluded.entry(reason).or_default() += count;
        }
        if let Some(table) =
            samples.first().map(|sample| sample.rows.table).filter(|table| table.unexploded > 0)
        {
            estimate.notes.push(FigureNote::NothingToExplode(table.unexploded));
        }
        estimate.notes.extend(
            samples.first().and_then(|sample| self.spelled_missing_note(sample.rows.table)),
        );
        let groups_noun = self.groups_noun(estimate.units);
        let pooling = self.pooling(samples);
        estimate.notes.extend(pooling.repeats.as_ref().map(|it| FigureNote::RepeatedRows(it.rows)));
        Figure {
            metric: self.name.clone(),
            pooling,
            basis: Basis {
                measures: samples.iter().map(|sample| sample.measure.clone()).collect(),
                working: None,
            },
            estimate,
            missing: samples.iter().map(|sample| sample.missing).sum(),
            excluded,
            undecided: count_undecided(samples),
            dispersion: match samples {
                [only] => self.dispersion(only),
                _ => None,
            },
            kind: self.kind,
            nature: self.nature(samples),
            style: self.style.clone(),
            label: self.label.clone(),
            unit_label: groups_noun.or_else(|| samples.first()?.unit_label.clone()),
            strata: samples.first().and_then(|sample| self.counted_strata(sample)),
            ..Figure::default()
        }
    }
}
