//! The expected calibration error: how far confidence is from accuracy, within bins of confidence.

use super::ranks::Ranking;

pub struct Calibration {
    /// Each point's bin, among those that are in use.
    bins: Ranking,
    /// Each point's outcome, less its confidence.
    gaps: Vec<f64>,
}

impl Calibration {
    pub fn new(bins: u32, correct: &[f64], confidence: &[f64]) -> Calibration {
        let of_points: Vec<f64> = confidence.iter().map(|at| bin(*at, bins.into())).collect();
        Calibration {
            bins: Ranking::of(&of_points),
            gaps: correct.iter().zip(confidence).map(|(correct, at)| correct - at).collect(),
        }
    }

    pub fn error(&self, weights: &[f64], n: f64) -> f64 {
        let mut totals = vec![0.0; self.bins.distinct.len()];
        for ((bin, gap), weight) in self.bins.places.iter().zip(&self.gaps).zip(weights) {
            totals[*bin] += weight * gap;
        }
        totals.into_iter().map(f64::abs).sum::<f64>() / n
    }
}

/// Bins count from 1 and are closed on the right. The confidence is compared with the nearest edge,
/// since a product such as 0.07 × 100 is rounded past it.
fn bin(confidence: f64, bins: f64) -> f64 {
    let edge = (confidence * bins).round();
    if confidence <= edge / bins { edge.max(1.0) } else { edge + 1.0 }
}
