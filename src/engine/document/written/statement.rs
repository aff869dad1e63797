//! A claim read for one figure: what each number stands for, and which way its words point.

use super::Written;
use super::bound::Bound;
use super::grammar::{Extent, Piece, Role};
use super::lexicon::{Term, TestKind, WordClass};
use super::outside::{Governor, Grip};
use super::subject::{Mirror, Refusal, Subject};
use super::target::Target;
use super::unit::{Dimension, Unit};
use super::wording::{Names, Orientation, Wording};
use crate::engine::figure::{Figure, Kind, Part};
use crate::engine::methodology::Spread;
use crate::engine::stats::{Contrast, Statistic};

#[derive(Clone)]
pub struct Statement<'a> {
    pub written: &'a Written,
    pub pieces: Vec<Piece>,
    pub subject: Subject<'a>,
}

/// A number that is not its target.
pub struct Miss<'a> {
    pub piece: &'a Piece,
    pub target: Target,
}

/// Everything that the words in and around a claim say of its figure.
pub struct Words {
    pub names: Names,
    pub inside: Wording,
    /// The directions that govern the claim from outside.
    pub outside: Vec<Orientation>,
    /// A word outside that would be a direction if the metric had a `better`.
    pub unsettled: Option<Governor>,
}

impl Words {
    /// The direction that gives the number its sign.
    pub fn orientation(&self) -> Option<&Orientation> {
        self.inside.orientation.as_ref().or(self.outside.first())
    }
}

impl<'a> Statement<'a> {
    pub fn read(
        written: &'a Written,
        figure: &'a Figure,
        part: Part,
        slack: f64,
    ) -> (Statement<'a>, Words) {
        let names = Names::of(figure);
        let subject = Subject { figure, part, slack, mirror: Mirror::None };
        let mut statement = Statement { written, pieces: written.pieces().to_vec(), subject };
        statement.settle_first_role(&names);
        statement.settle_spreads();
        statement.settle_test();
        let inside = Wording::read(&written.terms, &statement.pieces, figure, part, &names);
        let mut words = Words { names, inside, outside: Vec::new(), unsettled: None };
        statement.read_governors(&mut words);
        if words.orientation().is_some_and(|orientation| statement.needs_mirror(orientation)) {
            statement = statement.mirrored();
        }
        statement.borrow_legend();
        (statement, words)
    }

    /// A text with no plain value may start with a label that only names the figure itself.
    fn settle_first_role(&mut self, names: &Names) {
        let Subject { figure, part, .. } = self.subject;
        let is_alone = self.pieces.len() == 1;
        let has_value = self.pieces.iter().any(|piece| piece.role == Role::Addressed);
        let is_plain = |word: &str| figure.dispersion.is_none() || names.has(word);
        if has_value || self.pieces.is_empty() {
            return;
        }
        let first = &mut self.pieces[0];
        // In `[n = 57](fig:run/metric.units)` and `[max 82](fig:run/slowest)` the label names the figure.
        let is_addressed = match first.role {
            Role::Named(Part::N) => is_alone && part.is_count(),
            Role::Named(Part::Min) => is_plain("min") || names.has("minimum"),
            Role::Named(Part::Max) => is_plain("max") || names.has("maximum"),
            Role::Spread(Some(Spread::Sd)) if part == Part::SdPop => {
                first.role = Role::Spread(Some(Spread::SdPop));
                false
            }
            Role::Spread(Some(spread @ (Spread::Sd | Spread::SdPop))) => {
                let is_computed = matches!(
                    figure.nature.statistic,
                    None | Some(Statistic::Stddev | Statistic::StddevPop)
                );
                part == Part::Value && (is_computed || names.has_spread(spread))
            }
            Role::Spread(Some(Spread::Se)) => part == Part::Value && names.has_spread(Spread::Se),
            Role::QuartileGap => figure.dispersion.is_none(),
            // In `[± 11](fig:run/latency.sd)` the address says which spread it is.
            Role::Spread(None) => matches!(part, Part::Sd | Part::SdPop | Part::Se),
            _ => false,
        };
        if is_addressed {
            first.role = Role::Addressed;
        }
    }

    fn settle_spreads(&mut self) {
        let declared = self.subject.figure.nature.spread;
        let outside = self.written.outside.legend.spread;
        for piece in &mut self.pieces {
            if let Role::Spread(spread) = &mut piece.role {
                *spread = match spread.or(outside) {
                    // Where the metric says that its SD is the population's, so is a claim's.
                    Some(Spread::Sd) if declared == Some(Spread::SdPop) => declared,
                    labelled => labelled.or(declared),
                };
            }
        }
    }

    /// The tests that the claim names or, if it names none, the words next to it.
    pub fn named_tests(&self) -> Vec<&'a Term> {
        let inside = self.written.terms.iter().map(|placed| &placed.term);
        let inside = Vec::from_iter(inside.filter(|term| term.test().is_some()));
        if inside.is_empty() { Vec::from_iter(&self.written.outside.tests) } else { inside }
    }

    /// In `+19 points (Wilcoxon p = 0.06)` the words say which p it is.
    fn settle_test(&mut self) {
        let mut tests = self.written.terms.iter().filter_map(|placed| placed.term.test());
        if self.subject.part == Part::P || !tests.any(|kind| kind != TestKind::Values) {
            return;
        }
        for piece in self.pieces.iter_mut().filter(|piece| piece.role == Role::Named(Part::P)) {
            piece.role = Role::Named(Part::PRank);
        }
    }

    fn read_governors(&self, words: &mut Words) {
        let Subject { figure, part, .. } = self.subject;
        let is_signed = match figure.kind {
            Kind::Comparison(Contrast::Ratio) => figure.value.is_some_and(|ratio| ratio > 0.0),
            Kind::Comparison(_) => true,
            Kind::Count | Kind::Rate | Kind::Number => false,
        };
        if !is_signed || !matches!(part, Part::Value | Part::Abs) || self.value().is_none() {
            return;
        }
        for governor in &self.written.outside.governors.known {
            let class = governor.direction.class;
            let is_name = matches!(class, WordClass::Noun | WordClass::FactorNoun)
                && words.names.has(&governor.word);
            let is_size = self.value().is_some_and(|value| value.quantity.bound == Bound::Within);
            let is_overruled = governor.grip == Grip::Loose && (is_size || !self.is_unsigned());
            if is_name
                || is_overruled
                || (class == WordClass::Equative
                    && figure.kind != Kind::Comparison(Contrast::Ratio))
            {
                continue;
            }
            match Orientation::of(&governor.word, governor.direction, figure) {
                Some(mut orientation) => {
                    // In "the old model is 46 points lower than the new" the sentence is about the baseline.
                    orientation.is_up ^= words.names.is_subject(&governor.rival);
                    words.outside.push(orientation);
                }
                None => words.unsettled = Some(governor.clone()),
            }
        }
        // In "cuts cost by 20% more than the other" only the first word is the direction.
        words.outside.truncate(1);
    }

    /// The piece that states the figure's value, or the low end of a range that stands for it.
    pub fn value(&self) -> Option<&Piece> {
        self.pieces.first().filter(|first| matches!(first.role, Role::Addressed | Role::Low(_)))
    }

    /// Whether the subject lies on the side of the baseline that the word says, or level with it.
    pub fn agrees_with(&self, orientation: &Orientation) -> bool {
        let figure = self.subject.figure;
        let arms = figure.subject.as_ref().zip(figure.baseline.as_ref());
        let gap = arms.and_then(|(subject, baseline)| Some(subject.value? - baseline.value?));
        let gap = gap.unwrap_or(figure.value.unwrap_or(0.0) - self.subject.neutral());
        // "Up to 8× as fast" would otherwise be met by any slowdown.
        let is_capped = self.value().is_some_and(|value| {
            value.quantity.bound.is_upper()
                && value.quantity.numeral.size > 1.0
                && value.quantity.measure.dimension() != Some(Dimension::Percent)
        });
        (orientation.is_equative && !is_capped) || gap == 0.0 || orientation.is_up == (gap > 0.0)
    }

    /// In "46 points lower" and "2× lower" the word carries the sign, and the number only the size.
    fn needs_mirror(&self, orientation: &Orientation) -> bool {
        let is_unsigned = self.is_unsigned();
        let is_below =
            self.subject.figure.value.is_some_and(|value| value < self.subject.neutral());
        let is_size = if orientation.is_equative {
            !orientation.is_up
        } else {
            is_below && self.agrees_with(orientation)
        };
        is_unsigned && is_size && (self.subject.part == Part::Value || self.subject.is_ratio())
    }

    /// The same statement about the figure with its arms swapped.
    pub fn mirrored(&self) -> Statement<'a> {
        let with =
            |mirror| Statement { subject: Subject { mirror, ..self.subject }, ..self.clone() };
        if self.subject.mirror != Mirror::None {
            return with(Mirror::None);
        }
        // Beside "fell 46 points", authors give the interval of the fall or of the difference.
        let (value, whole) = (with(Mirror::Value), with(Mirror::Whole));
        if value.distance_of_ends() < whole.distance_of_ends() { value } else { whole }
    }

    fn distance_of_ends(&self) -> f64 {
        let ends =
            self.pieces.iter().filter(|piece| matches!(piece.role, Role::Low(_) | Role::High(_)));
        ends.filter_map(|piece| Some(self.subject.target(piece).ok()?.distance(&piece.quantity)))
            .sum()
    }

    /// The same statement with its first number as a bound.
    pub fn bounded(&self, bound: Bound) -> Statement<'a> {
        let mut bounded = self.clone();
        if let Some(first) = bounded.pieces.first_mut() {
            first.quantity.bound = bound;
        }
        bounded
    }

    /// The same statement with this unit on each number of the figure's scale that has none.
    pub fn in_unit(&self, unit: Unit) -> Statement<'a> {
        let mut measured = self.clone();
        for piece in &mut measured.pieces {
            let measure = &mut piece.quantity.measure;
            let is_on_scale = piece.role == Role::Addressed || piece.role.is_on_scale();
            if is_on_scale && measure.is_bare() && measure.noun.is_none() {
                measure.unit = Some(unit);
            }
        }
        measured
    }

    /// The same statement with this label on a range that has none.
    pub fn with_extent(&self, labelled: Extent) -> Statement<'a> {
        let mut statement = self.clone();
        for piece in &mut statement.pieces {
            if let Role::Low(extent) | Role::High(extent) = &mut piece.role
                && matches!(extent, Extent::Unlabelled | Extent::Between)
            {
                *extent = labelled;
            }
        }
        statement
    }

    /// A bare number takes a unit or a label from the text around it, if that fits it better.
    fn borrow_legend(&mut self) {
        let legend = &self.written.outside.legend;
        if let Some((unit, _)) = legend.unit {
            self.prefer(self.in_unit(unit));
        }
        if let Some(extent) = legend.extent {
            self.prefer(self.with_extent(extent));
        }
    }

    fn prefer(&mut self, other: Statement<'a>) {
        let distance = |statement: &Statement<'_>| {
            let first = statement.pieces.first()?;
            Some(statement.subject.target(first).ok()?.distance(&first.quantity))
        };
        if distance(&other).zip(distance(self)).is_some_and(|(theirs, ours)| theirs < ours) {
            *self = other;
        }
    }

    pub fn misses(&self) -> Result<Vec<Miss<'_>>, Refusal> {
        let mut misses = Vec::new();
        for piece in &self.pieces {
            let target = self.subject.target(piece)?;
            if !target.is_met_by(&piece.quantity) {
                misses.push(Miss { piece, target });
            }
        }
        Ok(misses)
    }

    /// Whether it would hold but for a sign, or for which way up a multiple is.
    pub fn has_figures_size(&self) -> bool {
        let is_point = self.pieces.iter().all(|piece| piece.quantity.bound.is_point());
        let is_below =
            self.subject.figure.value.is_some_and(|value| value < self.subject.neutral());
        // Any upper bound would hold of a negated size.
        self.holds() || ((is_point || is_below) && self.mirrored().holds())
    }

    /// Whether the value is written without a sign.
    pub fn is_unsigned(&self) -> bool {
        self.value().is_some_and(|value| value.quantity.sign.is_empty())
    }

    /// Whether the first number is said to be the figure, and not a bound on it.
    pub fn is_point(&self) -> bool {
        self.pieces.first().is_some_and(|first| first.quantity.bound.is_point())
    }

    pub fn holds(&self) -> bool {
        self.misses().is_ok_and(|misses| misses.is_empty())
    }
}
