//! What the words inside a claim say of its figure, and which of them are not understood.

use foldhash::HashSet;

use super::bound::Bound;
use super::grammar::{Extent, Piece, Role};
use super::lexicon::{self, Direction, Label, Meaning, Sense, Summary, Term, WordClass};
use super::scan::Scanned;
use super::unit::Dimension;
use crate::engine::figure::{Figure, Kind, Part};
use crate::engine::methodology::{Better, Spread};
use crate::engine::stats::{Contrast, Measure, Statistic};

/// A term of a claim, with its place among the numbers.
#[derive(Debug, Clone)]
pub struct PlacedTerm {
    pub term: Term,
    /// How many numbers come before it.
    gap: usize,
    /// Whether it is in the clause that leads to a number, and in no earlier number's.
    leads_number: bool,
    /// Whether it is in the same clause as the first number.
    is_of_value: bool,
}

pub fn place_terms(scanned: &Scanned<'_>) -> Vec<PlacedTerm> {
    let mut placed = Vec::new();
    for gap in 0..=scanned.numbers.len() {
        let (clause, lead) = (scanned.clause_terms(gap), scanned.lead_terms(gap));
        let precedes_number = gap < scanned.numbers.len();
        for mut term in scanned.terms(gap) {
            let is_trailing = gap > 0 && clause.contains(&term);
            let leads_number =
                gap == 0 || (precedes_number && !is_trailing && lead.contains(&term));
            // The clause of the value runs on through a spread, as in "46 ± 7 points lower".
            let is_of_value = gap == 0
                || (is_trailing && (1..gap).all(|at| scanned.clause(at) == scanned.gap(at)));
            // The "min" of "tokens/min" is part of the unit.
            if scanned.text[..term.span.start].ends_with('/') {
                term.meaning = None;
            }
            placed.push(PlacedTerm { term, gap, leads_number, is_of_value });
        }
    }
    placed
}

/// A word of direction, settled for one metric.
#[derive(Debug, Clone)]
pub struct Orientation {
    pub word: String,
    pub is_up: bool,
    /// Whether it only orients a multiple, which may then be below 1.
    pub is_equative: bool,
}

impl Orientation {
    /// `None` if the word depends on a `better` that the metric lacks.
    pub fn of(word: &str, direction: Direction, figure: &Figure) -> Option<Orientation> {
        let is_up = match direction.sense {
            Sense::Up => true,
            Sense::Down => false,
            Sense::Better => figure.nature.better? == Better::Higher,
            Sense::Worse => figure.nature.better? == Better::Lower,
        };
        let is_equative = matches!(direction.class, WordClass::Equative | WordClass::FactorNoun)
            && figure.kind == Kind::Comparison(Contrast::Ratio);
        Some(Orientation { word: word.to_owned(), is_up, is_equative })
    }
}

/// The words that a figure goes by.
pub struct Names {
    /// The metric's, the units', and those of the groups that both arms are in.
    common: HashSet<String>,
    /// The label that a named comparison was given, which may itself claim a direction.
    own_label: HashSet<String>,
    subject: HashSet<String>,
    baseline: HashSet<String>,
}

impl Names {
    pub fn of(figure: &Figure) -> Names {
        let stems = |texts: &mut dyn Iterator<Item = &String>| -> HashSet<String> {
            texts.flat_map(|text| lexicon::words(text)).map(|word| stem(&word)).collect()
        };
        let plain = figure.subject.as_deref().unwrap_or(figure);
        let of_metric = [&plain.label, &plain.metric, &plain.style.suffix].into_iter();
        let mut common = stems(&mut of_metric.chain(&figure.unit_label).chain(plain.group.keys()));
        let mut subject = stems(&mut plain.group.values());
        let mut baseline = stems(&mut figure.baseline.iter().flat_map(|arm| arm.group.values()));
        if figure.baseline.is_none() {
            common.extend(subject.drain());
        }
        common.extend(subject.intersection(&baseline).cloned());
        subject.retain(|name| !common.contains(name));
        baseline.retain(|name| !common.contains(name));
        if figure.baseline.is_some() && !subject.contains("baseline") {
            baseline.insert("baseline".to_owned());
        }
        Names { common, own_label: stems(&mut std::iter::once(&figure.label)), subject, baseline }
    }

    /// Whether every word of the phrase is one of the metric's own.
    pub fn has(&self, phrase: &str) -> bool {
        phrase.split(' ').all(|word| self.common.contains(&stem(word)))
    }

    /// Whether the metric is itself named after this kind of spread, as `mean(std)` is.
    pub fn has_spread(&self, spread: Spread) -> bool {
        let label = Some(Meaning::Label(Label::Spread(spread)));
        self.common.iter().any(|name| lexicon::meaning(name) == label)
    }

    /// Whether the metric is itself named as a change, as `mean(time_saved)` may be.
    pub fn has_change(&self) -> bool {
        let is_change = |name: &String| {
            name == "diff"
                || matches!(lexicon::meaning(name), Some(Meaning::Direction(_) | Meaning::Neutral))
        };
        self.common.iter().any(is_change)
    }

    /// Whether these words name the subject of a comparison, and not its baseline.
    pub fn is_subject(&self, words: &[String]) -> bool {
        let names = |arm: &HashSet<String>| words.iter().any(|word| arm.contains(&stem(word)));
        names(&self.subject) && !names(&self.baseline)
    }
}

fn stem(word: &str) -> String {
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word).to_owned()
}

#[derive(Debug, Default)]
pub struct Wording {
    pub orientation: Option<Orientation>,
    /// The word that says how the arms are compared, and how.
    pub contrast: Option<(String, Contrast)>,
    pub unread: Vec<String>,
    /// Whether an unread word would be understood if the metric had a `better`.
    pub needs_better: bool,
}

impl Wording {
    pub fn read(
        terms: &[PlacedTerm],
        pieces: &[Piece],
        figure: &Figure,
        part: Part,
        names: &Names,
    ) -> Wording {
        let mut reader = TermReader {
            pieces,
            figure,
            part,
            names,
            is_against: false,
            wording: Wording::default(),
        };
        for placed in terms {
            if !reader.understands(placed) {
                reader.wording.unread.push(placed.term.text.clone());
            }
        }
        reader.wording
    }
}

struct TermReader<'a> {
    pieces: &'a [Piece],
    figure: &'a Figure,
    part: Part,
    names: &'a Names,
    /// Whether a word such as "than" has passed, so that a name is now the baseline's.
    is_against: bool,
    wording: Wording,
}

impl TermReader<'_> {
    fn understands(&mut self, placed: &PlacedTerm) -> bool {
        let term = &placed.term;
        let is_comparison = self.contrast().is_some() && !self.part.is_count();
        let is_free = !is_comparison && !placed.leads_number;
        let is_name = self.names.has(&term.text);
        // What follows a multiple is what it multiplies, as in "2.6× the baseline".
        self.is_against |= placed.gap > 0 && self.contrast() == Some(Contrast::Ratio);
        if is_name && is_free {
            return true;
        }
        let has_role =
            |wanted: &dyn Fn(&Role) -> bool| self.pieces.iter().any(|piece| wanted(&piece.role));
        match term.meaning {
            None if term.text == "variance"
                && has_role(&|role| matches!(role, Role::Spread(_))) =>
            {
                is_name
            }
            None => is_free || is_name || self.is_arm_or_label(term) || self.is_size_noun(placed),
            Some(Meaning::Neutral) => true,
            Some(Meaning::Test(_)) => {
                is_free
                    || is_name
                    || self.is_arm_or_label(term)
                    || matches!(self.part, Part::P | Part::PRank)
                    || has_role(&|role| matches!(role, Role::Named(Part::P | Part::PRank)))
            }
            Some(Meaning::Filler) => !self.makes_share_of(placed),
            Some(Meaning::Emphasis) => {
                self.pieces.get(placed.gap).is_none_or(|next| next.quantity.bound.is_point())
            }
            Some(Meaning::Direction(direction)) => {
                let is_noun = matches!(direction.class, WordClass::Noun | WordClass::FactorNoun);
                (is_name && (is_noun || !is_comparison)) || self.take_direction(placed, direction)
            }
            Some(Meaning::Contrast(_)) if is_name || is_free => true,
            Some(Meaning::Contrast(contrast)) => {
                is_comparison
                    && self.wording.contrast.replace((term.text.clone(), contrast)).is_none()
            }
            Some(Meaning::Summary(summary)) => {
                let counts_rows = placed.gap > 0 && self.pieces[placed.gap - 1].role.is_count();
                is_name || self.suits(summary) || (summary == Summary::Total && counts_rows)
            }
            Some(Meaning::Label(label)) => {
                is_name
                    || has_role(&|role| role.label() == Some(label))
                    || self.is_own_spread(label)
            }
            Some(Meaning::Against) => {
                self.is_against = true;
                let counts_rows =
                    self.pieces.get(placed.gap).is_some_and(|next| next.role.is_count());
                is_comparison || counts_rows || (is_free && term.text == "as")
            }
            Some(Meaning::Joint) => {
                let is_range = |role: &Role| matches!(role, Role::Low(_));
                let next = self.pieces.get(placed.gap).map(|next| next.quantity.bound);
                is_free
                    || has_role(&is_range)
                    || (term.text == "to" && next == Some(Bound::Within))
                    || (term.text == "and" && placed.gap > 0)
            }
            Some(Meaning::EachArm) => {
                is_free || has_role(&|role| matches!(role, Role::EachArm)) || self.part.is_count()
            }
            Some(Meaning::Bound | Meaning::Negation) => false,
        }
    }

    fn contrast(&self) -> Option<Contrast> {
        match self.figure.kind {
            Kind::Comparison(contrast) => Some(contrast),
            Kind::Count | Kind::Rate | Kind::Number => None,
        }
    }

    /// A claim is about the subject, so the baseline is named only after a word such as "than".
    fn is_arm_or_label(&self, term: &Term) -> bool {
        let (word, names) = (stem(&term.text), self.names);
        let (here, other) = if self.is_against {
            (&names.baseline, &names.subject)
        } else {
            (&names.subject, &names.baseline)
        };
        here.contains(&word) || (names.own_label.contains(&word) && !other.contains(&word))
    }

    /// The word that says what an n counts, as in "over 80 questions".
    fn is_size_noun(&self, placed: &PlacedTerm) -> bool {
        let previous = placed.gap.checked_sub(1).and_then(|at| self.pieces.get(at));
        previous.is_some_and(|piece| {
            let noun = piece.quantity.measure.noun.as_deref();
            piece.role.is_count()
                && noun.is_some_and(|noun| noun.to_lowercase() == placed.term.text)
        })
    }

    /// "46% of the baseline" is a ratio, whatever the figure is.
    fn makes_share_of(&self, placed: &PlacedTerm) -> bool {
        let is_percent =
            |piece: &Piece| piece.quantity.measure.dimension() == Some(Dimension::Percent);
        matches!(self.contrast(), Some(Contrast::Difference | Contrast::Change))
            && self.part == Part::Value
            && placed.term.text == "of"
            && placed.gap == 1
            && self.pieces.first().is_some_and(is_percent)
            && self.wording.orientation.is_none()
            && !self.pieces.get(1).is_some_and(|next| next.role == Role::Size)
    }

    fn take_direction(&mut self, placed: &PlacedTerm, direction: Direction) -> bool {
        let suits_contrast = match self.contrast() {
            None => false,
            Some(Contrast::Ratio) => self.figure.value.is_some_and(|ratio| ratio > 0.0),
            Some(_) => direction.class != WordClass::Equative,
        };
        let has_value = self
            .pieces
            .first()
            .is_some_and(|first| matches!(first.role, Role::Addressed | Role::Low(_)));
        let is_of_value =
            placed.is_of_value && has_value && matches!(self.part, Part::Value | Part::Abs);
        if !suits_contrast || !is_of_value || self.wording.orientation.is_some() {
            return false;
        }
        self.is_against |= matches!(direction.class, WordClass::RivalVerb | WordClass::Preposition);
        self.wording.orientation = Orientation::of(&placed.term.text, direction, self.figure);
        self.wording.needs_better |= self.wording.orientation.is_none();
        self.wording.orientation.is_some()
    }

    fn suits(&self, summary: Summary) -> bool {
        let named = match summary {
            Summary::Least => Some(Part::Min),
            Summary::Greatest => Some(Part::Max),
            Summary::Mean | Summary::Median | Summary::Percentile | Summary::Total => None,
        };
        let is_detail = named.is_some_and(|part| {
            self.part == part
                || self.pieces.iter().any(|piece| {
                    piece.role == Role::Named(part) || piece.role == Role::Low(Extent::Range)
                })
        });
        is_detail
            || (summary == Summary::Total && self.part.is_count())
            || describes(summary, self.figure)
    }

    /// Whether the figure is itself the spread that the label names.
    fn is_own_spread(&self, label: Label) -> bool {
        match label {
            Label::Spread(Spread::Ci) => matches!(self.part, Part::Low | Part::High),
            Label::Spread(Spread::Sd)
                if self.figure.nature.statistic == Some(Statistic::Stddev) =>
            {
                true
            }
            Label::Spread(Spread::Sd | Spread::SdPop)
                if self.figure.nature.statistic == Some(Statistic::StddevPop) =>
            {
                true
            }
            Label::Spread(spread) => self.names.has_spread(spread),
            Label::Range | Label::Quartiles => false,
        }
    }
}

/// Whether the figure can fairly be called this. Of a formula of several aggregates little is known.
pub fn describes(summary: Summary, figure: &Figure) -> bool {
    use Measure::{Average, Extreme, Percentile, PositiveAverage, Spread, Tally, Total};
    use Statistic::{Max, Min};
    let statistic = figure.nature.statistic;
    let measure = statistic.map(Statistic::measure);
    match summary {
        Summary::Mean if figure.nature.is_mean_of_groups => true,
        Summary::Mean => !matches!(measure, Some(Tally | Total | Extreme | Percentile | Spread)),
        Summary::Total if figure.nature.is_mean_of_groups => false,
        Summary::Total => {
            !matches!(measure, Some(Average | PositiveAverage | Extreme | Percentile))
        }
        Summary::Median => statistic.is_some_and(Statistic::is_median),
        Summary::Percentile => measure == Some(Percentile),
        Summary::Least => statistic == Some(Min),
        Summary::Greatest => statistic == Some(Max),
    }
}
