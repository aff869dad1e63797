//! Whether a statement is true of its figure and, if it is not, what to tell its author.

use super::bound::Bound;
use super::grammar::{Extent, Role};
use super::statement::{Miss, Statement, Words};
use super::subject::{Mirror, Refusal};
use super::unit::Dimension;
use super::wording::Orientation;
use crate::engine::diagnostic::{Code, Problem, Severity, listed};
use crate::engine::figure::{Kind, Part};
use crate::engine::stats::Contrast;

const SWAP_OR_REWORD: &str =
    "a claim is about its address's subject: change the words, or swap subject and baseline";
pub const ADD_BETTER: &str =
    "say which way is better, with `better = \"higher\"` or `\"lower\"` on the metric";

/// Why a statement does not pass.
pub struct Objection {
    pub problem: Problem,
    /// Whether its words are understood and only its numbers are wrong.
    pub is_stale: bool,
}

impl From<Problem> for Objection {
    fn from(problem: Problem) -> Objection {
        Objection { problem, is_stale: false }
    }
}

impl Statement<'_> {
    pub fn judge(&self, words: &Words) -> Result<(), Objection> {
        self.require_understood(words)?;
        self.require_sentence_read(words)?;
        self.require_contrast(words)?;
        self.require_direction(words)?;
        let misses = self.misses().map_err(|refusal| self.refuse(refusal))?;
        if !misses.is_empty() {
            return Err(self.object_to_numbers(&misses, words));
        }
        Ok(self.require_sentence_agrees(words)?)
    }

    fn require_understood(&self, words: &Words) -> Result<(), Problem> {
        let unread = &words.inside.unread;
        if unread.is_empty() {
            return Ok(());
        }
        let help = if words.inside.needs_better {
            ADD_BETTER
        } else {
            "keep to the number, its unit and the words that the manual lists under Claims, and put the rest outside the link"
        };
        let why = format!("recount does not understand {} here", listed(unread));
        Err(self.unread_words(&why, help, self.has_figures_size()))
    }

    /// It is a warning where the number is the figure's. Otherwise recount cannot tell whether it is wrong.
    pub fn unread_words(&self, why: &str, help: &str, is_right: bool) -> Problem {
        let problem = self.unread(why).help(help);
        if is_right { problem } else { self.with_figure(problem).with_severity(Severity::Error) }
    }

    fn require_contrast(&self, words: &Words) -> Result<(), Problem> {
        let Kind::Comparison(contrast) = self.subject.figure.kind else {
            return Ok(());
        };
        if let Some((word, said)) = &words.inside.contrast
            && !suits(*said, contrast)
        {
            return Err(self.unsuited(&mismatch(word, *said, contrast)));
        }
        let Some(value) = self.value().filter(|value| value.role == Role::Addressed) else {
            return Ok(());
        };
        let written = &value.quantity;
        let is_percent = written.measure.dimension() == Some(Dimension::Percent);
        let says_change = !written.sign.is_empty()
            || written.bound == Bound::Within
            || words
                .inside
                .orientation
                .as_ref()
                .is_some_and(|orientation| !orientation.is_equative);
        if contrast == Contrast::Ratio && is_percent && says_change && !self.subject.part.is_count()
        {
            return Err(
                self.unsuited("this reads as a change, but the figure is a ratio; use `as=change`")
            );
        }
        Ok(())
    }

    fn require_direction(&self, words: &Words) -> Result<(), Problem> {
        let all = words.inside.orientation.iter().chain(&words.outside);
        let Some((at, orientation)) =
            all.enumerate().find(|(_, orientation)| !self.agrees_with(orientation))
        else {
            return self.require_orientation(words);
        };
        let is_inside = at == 0 && words.inside.orientation.is_some();
        let is_bound_above = self.value().is_some_and(|value| value.quantity.bound.is_upper());
        let has_size = self.has_figures_size();
        let is_ratio = self.subject.is_ratio();
        // With `.abs`, a multiple or an upper bound, the sentence may be true of the other arm.
        if is_bound_above
            || (has_size && (!is_inside || is_ratio || self.subject.part == Part::Abs))
        {
            let is_error = !is_bound_above && !is_ratio && !self.holds();
            let severity = if is_error { Severity::Error } else { Severity::Warning };
            return Err(self.opposed(orientation).with_severity(severity));
        }
        let why = format!("`{}` gives the opposite direction; {SWAP_OR_REWORD}", orientation.word);
        Err(self.unsuited(&why))
    }

    /// "0.55× faster" has the figure's digits, but says that the subject is slower.
    fn require_orientation(&self, words: &Words) -> Result<(), Problem> {
        let Some(orientation) = words.orientation() else {
            return Ok(());
        };
        let is_point = self.value().is_some_and(|value| value.quantity.bound.is_point());
        if !self.subject.is_ratio() || !is_point || self.holds() || !self.mirrored().holds() {
            return Ok(());
        }
        let what = format!("with `{}` it is right only if the arms are swapped", orientation.word);
        Err(self.contradicts(
            &what,
            "write the multiple the other way up, or swap subject and baseline",
        ))
    }

    fn object_to_numbers(&self, misses: &[Miss<'_>], words: &Words) -> Objection {
        if let Some(problem) = self.doubt(misses, words) {
            return self.with_figure(problem).into();
        }
        let says = |miss: &Miss<'_>| {
            let truth = self.written.restated(&miss.piece.quantity, &miss.target);
            match miss.piece.role {
                Role::Addressed => format!("the rows give {truth}"),
                _ => format!("{} is {truth}", miss.target.name),
            }
        };
        let truth = misses.iter().map(says).collect::<Vec<_>>().join(" and ");
        let problem = self.written.wrong(self.subject.figure, self.subject.part, truth);
        Objection { problem, is_stale: true }
    }

    /// The problem, if the numbers miss their targets and the sentence may still be true.
    fn doubt(&self, misses: &[Miss<'_>], words: &Words) -> Option<Problem> {
        let refuse = |what: &str, help: &str| {
            Some(self.unread(what).help(help).with_severity(Severity::Error))
        };
        let is_fraction =
            self.pieces.iter().any(|piece| matches!(piece.role, Role::Numerator | Role::Quotient));
        if is_fraction && self.subject.counts_its_own_n() {
            let cure = "for a share of the rows, address a rate or the part `.share`".to_owned();
            return Some(self.refuse(Refusal::NoDenominator(cure)));
        }
        if let [Miss { piece: low, .. }, ..] = misses
            && matches!(low.role, Role::Low(Extent::Between) | Role::High(Extent::Between))
        {
            let what = "the two numbers are not the interval, and nothing says what else they are";
            return refuse(what, "label them `95% CI`, `range` or `IQR`, or claim each as a bound");
        }
        if let [Miss { piece, .. }] = misses
            && matches!(piece.role, Role::Named(Part::Min | Part::Max))
            && self.pieces.len() == 1
            && self.written.text[..piece.quantity.span.start].trim_end().ends_with(" of")
        {
            let what = "it is not the extreme of the rows, and may be meant as a bound";
            return refuse(
                what,
                "write `at least` or `at most` for a bound, or correct the number",
            );
        }
        if let [Miss { piece, .. }] = misses
            && let (Role::Sample, Some(noun)) = (&piece.role, &piece.quantity.measure.noun)
            && !words.names.has(noun)
            && !self.subject.knows_noun_of(&piece.quantity)
        {
            let what = format!(
                "recount does not know what `{noun}` are, and their number is not the figure's n"
            );
            return Some(
                self.unread(&what)
                    .help("correct the n, or make the column that names them the metric's `unit`"),
            );
        }
        None
    }

    fn refuse(&self, refusal: Refusal) -> Problem {
        match refusal {
            Refusal::Undefined(why) => self.written.undefined(&why),
            Refusal::Unsuited(why) => self.unsuited(&why),
            Refusal::NoDenominator(help) => {
                let message = format!(
                    "`{}` cannot be checked at this address, whose n is the count itself",
                    self.written.quoted()
                );
                Problem::new(Code::BadAddress, message).help(help)
            }
        }
    }

    fn unsuited(&self, why: &str) -> Problem {
        let (figure, part) = (self.subject.figure, self.subject.part);
        self.written
            .wrong(figure, part, format!("the rows give {}", figure.part_text(part)))
            .help(why)
    }

    fn unread(&self, why: &str) -> Problem {
        Problem::new(
            Code::UnreadWords,
            format!("`{}` is not checked: {why}", self.written.quoted()),
        )
    }

    fn opposed(&self, orientation: &Orientation) -> Problem {
        self.contradicts(&format!("`{}` points the other way", orientation.word), SWAP_OR_REWORD)
    }

    pub fn contradicts(&self, what: &str, help: &str) -> Problem {
        let is_size = self.subject.mirror != Mirror::None || !self.holds();
        let verdict = if is_size { "is the figure's size" } else { "is the figure" };
        let message = if self.has_figures_size() {
            format!("`{}` {verdict}, but {what}", self.written.quoted())
        } else {
            format!("`{}` is written, but {what}", self.written.quoted())
        };
        self.with_figure(Problem::new(Code::WordingContradicts, message).help(help))
    }

    fn with_figure(&self, problem: Problem) -> Problem {
        problem.note(super::about_figure(self.subject.figure, self.subject.part))
    }
}

/// A ratio is a relative measure too.
pub fn suits(said: Contrast, actual: Contrast) -> bool {
    said == actual || (said == Contrast::Change && actual == Contrast::Ratio)
}

pub fn mismatch(word: &str, said: Contrast, actual: Contrast) -> String {
    let address = match said {
        Contrast::Difference => "an address without `as`",
        Contrast::Ratio => "`as=ratio`",
        Contrast::Change => "`as=change`",
    };
    format!("`{word}` needs {address}, and this figure is a {}", actual.name())
}
