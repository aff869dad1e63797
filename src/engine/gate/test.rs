//! Tests on a figure's whole interval.

use serde::Serialize;

use super::Test;
use super::foregone::foregone;
use crate::engine::figure::{Figure, Kind, Part};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase", tag = "result", content = "reason")]
pub enum Verdict {
    /// The whole interval is where the test says.
    Holds,
    /// The whole interval is outside it.
    Contradicted,
    /// The interval is partly inside.
    Inconclusive(String),
    /// The figure can decide nothing.
    Unusable(String),
    /// It holds, as it would whatever the rows were.
    CannotFail(String),
    /// It does not hold, and no rows could make it.
    CannotHold(String),
    /// Its run is not published yet.
    Pending,
}

/// Puts a test to a figure. With `separate`, a comparison's arms must not overlap, even if the test
/// itself does not ask for that.
pub fn judge(test: &Test, figure: &Figure, part: Part, separate: bool) -> Verdict {
    match (judge_interval(test, figure, part, separate), foregone(test, figure, part)) {
        (Verdict::Holds, Some(verdict @ Verdict::CannotFail(_))) => verdict,
        (
            Verdict::Contradicted | Verdict::Inconclusive(_),
            Some(verdict @ Verdict::CannotHold(_)),
        ) => verdict,
        (verdict, _) => verdict,
    }
}

fn judge_interval(test: &Test, figure: &Figure, part: Part, separate: bool) -> Verdict {
    let (low, high) = match extent(figure, part) {
        Ok(extent) => extent,
        Err(reason) => return Verdict::Unusable(reason),
    };
    // For each demand, this says whether the interval is wholly inside it, and wholly outside it.
    let demands = [
        test.above.map(|bound| (low > bound, high <= bound)),
        test.below.map(|bound| (high < bound, low >= bound)),
        test.within.map(|[from, to]| (from <= low && high <= to, high < from || low > to)),
        test.spans.map(|point| (low..=high).contains(&point)).map(|spans| (spans, !spans)),
    ];
    if demands.iter().flatten().any(|&(_, outside)| outside) {
        return Verdict::Contradicted;
    }
    if !demands.iter().flatten().all(|&(inside, _)| inside) {
        return Verdict::Inconclusive("the interval crosses the bound".to_owned());
    }
    match arms_are_apart(figure) {
        Some(false) if test.separate || separate => {
            Verdict::Inconclusive("the two arms' intervals are not apart".to_owned())
        }
        None if test.separate => Verdict::Unusable(
            "`separate` is about a comparison, and this figure has no baseline".to_owned(),
        ),
        _ => Verdict::Holds,
    }
}

/// Whether a comparison's arms have intervals that do not overlap; `None` if it is no comparison.
pub fn arms_are_apart(figure: &Figure) -> Option<bool> {
    let arms = (
        extent(figure.subject.as_ref()?, Part::Value),
        extent(figure.baseline.as_ref()?, Part::Value),
    );
    Some(matches!(arms, (Ok(a), Ok(b)) if a.1 < b.0 || b.1 < a.0))
}

/// The lowest and highest value that the evidence leaves open. Only a count is a single point.
fn extent(figure: &Figure, part: Part) -> Result<(f64, f64), String> {
    let number = figure.part(part)?;
    let interval = figure.interval.map(|interval| (interval.low, interval.high));
    match part {
        Part::Rank => {
            Err("a rank has no interval; test the difference between two groups".to_owned())
        }
        _ if part.is_count() => Ok((number, number)),
        Part::Value | Part::Abs if figure.kind == Kind::Count => Ok((number, number)),
        Part::Value => interval.ok_or_else(|| figure.no_interval_reason()),
        Part::Abs => {
            let (low, high) = interval.ok_or_else(|| figure.no_interval_reason())?;
            Ok((low.max(-high).max(0.0), high.max(-low)))
        }
        _ => Err(format!(
            "a test is about the whole interval, so it cannot be of `.{}`",
            part.name()
        )),
    }
}

/// The test's demands in words, with each bound as `print` gives it.
pub fn describe(test: &Test, print: impl Fn(f64) -> String) -> String {
    let demands = [
        test.above.map(|bound| format!("above {}", print(bound))),
        test.below.map(|bound| format!("below {}", print(bound))),
        test.within.map(|[from, to]| format!("within {} to {}", print(from), print(to))),
        test.spans.map(|point| format!("spans {}", print(point))),
        test.separate.then(|| "arms apart".to_owned()),
    ];
    demands.into_iter().flatten().collect::<Vec<_>>().join(" and ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::diagnostic::{Source, parse_toml};
    use crate::engine::stats::{Estimate, Interval, Method};

    fn spanning(low: f64, high: f64) -> Figure {
        let interval = Some(Interval { low, high, level: 0.95, method: Method::T });
        Figure {
            estimate: Estimate { value: Some((low + high) / 2.0), interval, ..Estimate::default() },
            ..Figure::default()
        }
    }

    fn verdict(demand: &str, figure: &Figure, part: Part) -> char {
        let test = parse_toml(&Source::unnamed(format!("figure = 'x'\n{demand}"))).unwrap();
        format!("{:?}", judge(&test, figure, part, false)).remove(0)
    }

    #[test]
    fn a_test_is_about_the_whole_interval() {
        let cases = [
            ("above = -2", 'H'),
            ("above = 0", 'I'),
            ("above = 3", 'C'),
            ("below = 3", 'I'),
            ("below = -1", 'C'),
            ("within = [-1, 3]", 'H'),
            ("within = [0, 9]", 'I'),
            ("within = [4, 9]", 'C'),
            ("spans = 0", 'H'),
            ("spans = 4", 'C'),
            ("above = -2\nbelow = 2", 'I'),
            ("separate = true", 'U'),
        ];
        for (demand, expected) in cases {
            assert_eq!(verdict(demand, &spanning(-1.0, 3.0), Part::Value), expected, "{demand}");
        }
    }

    #[test]
    fn a_part_is_no_way_around_the_interval() {
        assert_eq!(verdict("above = 0", &spanning(-1.0, 3.0), Part::Abs), 'I');
        assert_eq!(verdict("above = 0", &spanning(-1.0, 3.0), Part::High), 'U');
        let mut bare = spanning(1.0, 3.0);
        bare.estimate.interval = None;
        assert_eq!(verdict("above = 0", &bare, Part::Value), 'U');
        assert_eq!(verdict("above = 0", &Figure { kind: Kind::Count, ..bare }, Part::Value), 'H');
    }

    #[test]
    fn separate_needs_a_gap_between_the_arms() {
        let against = |low| Figure {
            subject: Some(spanning(low, 9.0).into()),
            baseline: Some(spanning(0.0, 2.0).into()),
            ..spanning(1.0, 3.0)
        };
        assert_eq!(verdict("above = 0\nseparate = true", &against(1.5), Part::Value), 'I');
        assert_eq!(verdict("above = 0\nseparate = true", &against(2.5), Part::Value), 'H');
    }
}
