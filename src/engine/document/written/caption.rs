//! What a table's caption says of its cells.
//!
//! A caption may speak of only some columns, so each cell gives its own answer to each topic.

use std::sync::LazyLock;

use regex::Regex;

use super::Written;
use super::grammar::Role;
use super::lexicon::Summary;
use super::unit::{Measure, Unit};
use super::wording::describes;
use crate::engine::figure::Figure;
use crate::engine::methodology::Spread;
use crate::engine::stats::Statistic;

static SPREAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:(standard deviations?|std(?:\. ?dev)?\b)|(standard errors?|s\.?e\.?m\b)|confidence intervals?)",
    )
});
static COUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:over|across|of|from|with) (\d+|two|three|four|five|ten) (?:(?:random|different|independent) )?(\w+)",
    )
});
static UNIT: LazyLock<Regex> = LazyLock::new(|| pattern(r" in \w+| \(\w+\)"));
static SUMMARY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:(medians?)|means?|averaged?)\b"));
static SECOND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:second|2nd|runner)[^.;]{0,40}underlin|underlin[^.;]{0,40}(?:second|2nd|runner)",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a valid constant")
}

pub struct Caption<'a>(pub &'a str);

/// Some words of a caption, and what a cell is instead if they are not true of it.
pub struct Answer<'a> {
    pub words: &'a str,
    pub instead: Option<String>,
}

impl<'a> Caption<'a> {
    pub fn underlines_second(&self) -> bool {
        SECOND.is_match(self.0)
    }

    /// An answer for each topic that bears on this cell.
    pub fn answers(&self, written: &Written, figure: &Figure) -> Vec<Answer<'a>> {
        let answers = [self.spread(written, figure), self.summary(figure)].into_iter().flatten();
        answers.chain(self.counts(figure)).chain(self.units(written, figure)).collect()
    }

    /// A label in the cell or its heading comes before the caption's.
    fn spread(&self, written: &Written, figure: &Figure) -> Option<Answer<'a>> {
        let has_spread = written.pieces().iter().any(|it| matches!(it.role, Role::Spread(None)));
        let is_open = has_spread && written.outside.legend.spread.is_none();
        let own = figure.nature.spread.filter(|_| is_open)?;
        let fits = |found: &regex::Captures| match own {
            Spread::Sd | Spread::SdPop => found.get(1).is_some(),
            Spread::Se => found.get(2).is_some(),
            Spread::Ci => found.get(1).or(found.get(2)).is_none(),
        };
        let is_named = SPREAD.captures_iter(self.0).any(|found| fits(&found));
        let instead = (!is_named).then(|| format!("their spread is the {}", own.name()));
        Some(Answer { words: SPREAD.find(self.0)?.as_str(), instead })
    }

    fn summary(&self, figure: &Figure) -> Option<Answer<'a>> {
        let is_mean =
            matches!(figure.nature.statistic, Some(Statistic::Mean | Statistic::WeightedMean));
        let is_median = describes(Summary::Median, figure) && !describes(Summary::Mean, figure);
        let fits = |found: regex::Captures| found.get(1).is_some() == is_median;
        let own = if is_median { "they are medians" } else { "they are means" };
        let instead = (!SUMMARY.captures_iter(self.0).any(fits)).then(|| own.to_owned());
        let words = SUMMARY.find(self.0).filter(|_| is_mean != is_median)?.as_str();
        Some(Answer { words, instead })
    }

    fn counts(&self, figure: &Figure) -> Vec<Answer<'a>> {
        let answer = |found: regex::Captures<'a>| {
            let noun =
                figure.unit_label.as_ref().filter(|it| it.eq_ignore_ascii_case(&found[2]))?;
            let spelt = [("two", 2), ("three", 3), ("four", 4), ("five", 5), ("ten", 10)];
            let spelt = spelt.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(&found[1]));
            let count = spelt.map(|(_, count)| count).or(found[1].parse().ok())?;
            let instead =
                (count != figure.units).then(|| format!("they have {} {noun}", figure.units));
            Some(Answer { words: found.get(0)?.as_str(), instead })
        };
        COUNT.captures_iter(self.0).filter_map(answer).collect()
    }

    /// A bare number is read in its metric's unit, unless its heading gives one.
    fn units(&self, written: &Written, figure: &Figure) -> Option<Answer<'a>> {
        let is_bare = written.pieces().iter().all(|piece| piece.quantity.measure.unit.is_none());
        let declared = Measure::of_style(&figure.style);
        let is_open = is_bare && written.outside.legend.unit.is_none() && declared.is_physical();
        let own = declared.unit.filter(|_| is_open)?;
        let named = UNIT.find_iter(self.0).map(|found| found.as_str());
        let named = named.filter_map(|words| Some((words, Measure::of_heading(words)?)));
        let named: Vec<(&str, Unit)> =
            named.filter(|(_, it)| it.dimension == own.dimension).collect();
        let is_named = named.iter().any(|(_, unit)| unit.size == own.size);
        let instead = (!is_named).then(|| format!("they are in `{}`", own.name));
        Some(Answer { words: named.first()?.0.trim(), instead })
    }
}
