//! The text of a `data-fig` element, which a reader of the hosted site can recompute.

use std::sync::Arc;

use crate::engine::diagnostic::Result;
use crate::engine::figure::{Figure, Kind, Part};
use crate::engine::number::grouped;
use crate::engine::view::{Edition, Form, Number};

/// Fails unless the text is a true form of the figure: its value, or the small print beside it.
pub fn check_shown(text: &str, figure: &Figure, part: Part) -> Result<()> {
    let is_it = |printed: String| printed.split_whitespace().eq(text.split_whitespace());
    // The site may have been built by an earlier release.
    if Edition::ALL.iter().any(|edition| small_prints(&edition.shown(figure.clone())).any(is_it)) {
        return Ok(());
    }
    crate::engine::document::check_shown(text, figure, part)
}

fn small_prints(figure: &Figure) -> impl Iterator<Item = String> {
    let shared = Arc::new(figure.clone());
    let in_table = |form| {
        let number = Number {
            figure: shared.clone(),
            part: Part::Value,
            address: String::new(),
            form,
            remark: None,
            is_bold: false,
            worded: None,
        };
        number.detail()
    };
    let in_tables = [Form::Interval, Form::Full, Form::Counted, Form::Denominator].map(in_table);
    let (n, interval) = (brief_n(figure), figure.interval_text());
    let both = interval.as_ref().map(|interval| format!("{n}, {interval}"));
    (in_tables.into_iter().chain([Some(n), interval, both])).flatten()
}

/// Gives the n and the interval to print beside a number, unless its text states them already.
/// Each piece can be checked alone, and so can the two joined by a comma.
pub fn small_print(written: &str, figure: &Figure, part: Part) -> Vec<String> {
    // A leader's name is no number, and has no n.
    if figure.lead.is_some() && !written.is_empty() {
        return Vec::new();
    }
    let states = |signs: &[&str]| signs.iter().any(|sign| written.contains(sign));
    let is_its_own_n = figure.kind == Kind::Count && figure.value == Some(figure.n as f64);
    let states_n = is_its_own_n || states(&["n =", "n=", "/", " of ", " in ", " rows"]);
    if part == Part::Share {
        return Vec::from_iter(figure.share_text().filter(|_| !states_n));
    }
    let n = brief_n(figure);
    let is_plain_n = n.starts_with("n = ") && !n.contains(", ");
    let states_all = written.contains(&figure.n_text()) && figure.shared_units.is_none();
    let has_n = states_all || (states_n && is_plain_n);
    let has_interval = states(&["CI", "interval"]) || !matches!(part, Part::Value | Part::Abs);
    let mut pieces = Vec::new();
    if !has_n && !part.is_count() {
        pieces.push(n);
    }
    if !has_interval && let Some(interval) = figure.interval_text() {
        pieces.push(interval);
    }
    pieces
}

/// Excluded rows are counted together, to fit in a sentence; the number's card names them.
fn brief_n(figure: &Figure) -> String {
    let mut kept = figure.clone();
    let excluded: usize = kept.excluded.drain(..).map(|(_, rows)| rows).sum();
    let mut text = kept.n_text();
    if excluded > 0 {
        text += &format!(", {} excluded", grouped(excluded));
    }
    if let Some(shared) = figure.shared_units {
        text += &format!(", {} in both arms", grouped(shared));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::number::Style;
    use crate::engine::stats::{Estimate, Interval, Method};

    fn rate(n: usize) -> Figure {
        let interval = Interval { low: 0.2, high: 0.395, level: 0.95, method: Method::Wilson };
        Figure {
            estimate: Estimate {
                value: Some(0.2875),
                n,
                units: n,
                interval: Some(interval),
                ..Estimate::default()
            },
            kind: Kind::Rate,
            style: Style::percent(),
            ..Figure::default()
        }
    }

    #[test]
    fn the_small_print_adds_what_the_author_left_out() {
        let beside = |written, part| small_print(written, &rate(80), part);
        let (interval, summary) = ("95% CI 20.0–39.5%", rate(80).summary());
        assert_eq!(beside("29%", Part::Value), ["n = 80", interval]);
        assert_eq!(beside("23/80", Part::Value), [interval]);
        assert_eq!(beside("20%", Part::Low), ["n = 80"]);
        assert!(beside(&summary, Part::Value).is_empty());
        assert!(beside("80", Part::N).is_empty());
    }

    #[test]
    fn rows_left_out_are_told_even_beside_a_fraction() {
        let figure = Figure {
            missing: 2,
            excluded: [("a".to_owned(), 1), ("b".to_owned(), 3)].into(),
            ..rate(80)
        };
        let beside = small_print("23/80", &figure, Part::Value);
        assert_eq!(beside[0], "n = 80, 2 missing, 4 excluded");
    }

    #[test]
    fn small_print_holds_only_for_its_own_figure() {
        let beside = small_print("29%", &rate(80), Part::Value).join(", ");
        assert!(check_shown(&beside, &rate(80), Part::Value).is_ok());
        assert!(check_shown(&beside, &rate(81), Part::Value).is_err());
    }
}
