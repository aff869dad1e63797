//! Whether a written unit suits a figure, and the factor between the two.

use super::unit::{Dimension, Measure};
use crate::engine::figure::{Figure, Kind, Part};
use crate::engine::stats::Contrast;

/// What the figure's number is multiplied by to be in the written measure, or why it cannot be.
pub fn scale(written: &Measure, figure: &Figure, part: Part) -> Result<f64, String> {
    let declared = Measure::of_style(&figure.part_style(part));
    let factor = match written.unit {
        _ if part.is_count() => count_factor(written)?,
        None if is_bare_percent(written, figure, part) => 100.0,
        None => noun_factor(written, &declared)?,
        Some(unit) if declared.dimension() == Some(unit.dimension) => {
            let size = declared.unit.map_or(1.0, |declared| declared.size) / unit.size;
            size * if figure.part_style(part).is_hundredths() { 100.0 } else { 1.0 }
        }
        Some(unit) if unit.dimension == Dimension::PercentagePoints => {
            foreign_factor(unit.dimension, &declared, figure, part)? / unit.size
        }
        Some(unit) => foreign_factor(unit.dimension, &declared, figure, part)?,
    };
    if written.is_glued && written.noun != declared.noun {
        return Err(format!(
            "`{}` is not a unit of this figure",
            written.noun.as_deref().unwrap_or("")
        ));
    }
    if let (Some(written), Some(declared)) = (&written.per, &declared.per)
        && written != declared
    {
        return Err(format!("the metric is per `{declared}`, not per `{written}`"));
    }
    Ok(factor * declared.magnitude.unwrap_or(1.0) / written.magnitude.unwrap_or(1.0))
}

/// Whether the number has no unit, and its metric's `percent` makes it a percentage.
pub fn is_bare_percent(written: &Measure, figure: &Figure, part: Part) -> bool {
    written.unit.is_none() && figure.part_style(part).is_bare_percent
}

/// The factor for a proportion that no metric's `display` describes.
pub fn proportion_scale(written: &Measure, figure: &Figure) -> f64 {
    let is_percent = written.dimension() == Some(Dimension::Percent);
    if is_percent || is_bare_percent(written, figure, Part::Value) { 100.0 } else { 1.0 }
}

/// `80 days` and `80 times` may count rows; `80%` and `$80` cannot.
fn count_factor(written: &Measure) -> Result<f64, String> {
    match written.dimension() {
        None | Some(Dimension::Time | Dimension::Times | Dimension::Points) => Ok(1.0),
        Some(_) => Err("this is a number of rows or units".to_owned()),
    }
}

fn noun_factor(written: &Measure, declared: &Measure) -> Result<f64, String> {
    let stem = |word: &str| word.trim_end_matches('s').to_lowercase();
    let is_physical =
        matches!(declared.dimension(), None | Some(Dimension::Time | Dimension::Bytes));
    match (&written.noun, declared.name()) {
        (Some(noun), Some(unit)) if is_physical && stem(noun) != stem(unit) => {
            Err(displayed_in(unit))
        }
        _ => Ok(1.0),
    }
}

/// The factor for a unit of another kind than the one displayed, if any is.
fn foreign_factor(
    written: Dimension,
    declared: &Measure,
    figure: &Figure,
    part: Part,
) -> Result<f64, String> {
    use Dimension::{Percent, PercentagePoints, Points, Times};
    let kind =
        if matches!(part, Part::P | Part::PRank | Part::Share) { Kind::Rate } else { figure.kind };
    let is_spread = matches!(part, Part::Se | Part::Mde | Part::Sd | Part::SdPop);
    let is_hundredths = figure.part_style(part).is_hundredths();
    let is_open = declared.name().is_none();
    let refuse = |why: &str| Err(why.to_owned());
    match (written, kind) {
        (Percent, Kind::Comparison(Contrast::Ratio)) => Ok(100.0),
        (Times, Kind::Comparison(Contrast::Ratio)) => Ok(1.0),
        (_, Kind::Comparison(Contrast::Ratio)) => {
            refuse("this figure is a ratio, written as `2.1×`")
        }
        (Percent, Kind::Comparison(Contrast::Change)) => Ok(100.0),
        (PercentagePoints | Points, Kind::Rate) => Ok(100.0),
        (PercentagePoints | Points, Kind::Comparison(Contrast::Change)) if is_spread => Ok(100.0),
        (_, Kind::Comparison(Contrast::Change)) => {
            refuse("this figure is a relative change, written as `+12%`")
        }
        (Times, Kind::Comparison(Contrast::Difference)) => {
            refuse("this figure is a difference; add `as=ratio` to the address for a multiple")
        }
        (Percent, Kind::Comparison(Contrast::Difference)) if is_hundredths => Ok(100.0),
        (Percent, Kind::Comparison(Contrast::Difference)) if !is_on_unit_scale(figure) => {
            refuse("this figure is a difference; add `as=change` to the address for a percentage")
        }
        (Percent | PercentagePoints, Kind::Count) if is_open => {
            refuse("this figure is a count; for a share of the rows, address a rate")
        }
        _ if !is_open && !is_hundredths => Err(displayed_in(declared.name().unwrap_or(""))),
        (Percent, _) if is_open || kind == Kind::Rate => Ok(100.0),
        (_, Kind::Rate) => refuse("this figure is a proportion, written as `28.8%` or `0.288`"),
        (PercentagePoints, _) => Ok(100.0),
        (Points, _) if is_hundredths || is_on_unit_scale(figure) => Ok(100.0),
        _ if is_open => Ok(1.0),
        _ => Err(displayed_in(declared.name().unwrap_or(""))),
    }
}

/// Whether `points` means hundredths, as it does for scores from 0 to 1 and not for scores out of 10.
fn is_on_unit_scale(figure: &Figure) -> bool {
    let is_small = |figure: &Figure| {
        figure.kind != Kind::Count && figure.value.is_some_and(|value| value.abs() <= 1.0)
    };
    match (&figure.subject, &figure.baseline) {
        (Some(subject), Some(baseline)) => is_small(subject) && is_small(baseline),
        _ => is_small(figure),
    }
}

fn displayed_in(unit: &str) -> String {
    format!("the metric's `display` is in `{unit}`")
}
