//! Aggregates of a confusion matrix.

use super::Outcome;
use super::ranks::Ranking;

use crate::engine::stats::{FigureNote, Labels, Undefined, exact_sum};

/// The first three are plain means over classes.
#[derive(Clone, Copy)]
pub enum ClassScore {
    Precision(Labels),
    Recall(Labels),
    F1(Labels),
    WeightedF1,
    BalancedAccuracy,
    Kappa,
    Mcc,
}

/// The cells of the matrix that occur, as pairs of a true and a predicted class.
pub struct Confusion {
    score: ClassScore,
    cells: Vec<(usize, usize)>,
    classes: usize,
}

#[derive(Clone, Copy, Default)]
struct Class {
    actual: f64,
    predicted: f64,
    right: f64,
}

/// Counts are whole, so a divisor below 1 is 0, and the class then scores 0.
impl Class {
    fn precision(&self) -> f64 {
        self.right / self.predicted.max(1.0)
    }

    fn recall(&self) -> f64 {
        self.right / self.actual.max(1.0)
    }

    fn f1(&self) -> f64 {
        2.0 * self.right / (self.actual + self.predicted).max(1.0)
    }
}

/// Shannon's entropy in bits, from the count of each class.
pub fn entropy(_classes: &[f64], weights: &[f64], n: f64) -> f64 {
    let shares = weights.iter().filter(|weight| **weight > 0.0).map(|weight| weight / n);
    exact_sum(shares.map(|share| -share * libm::log2(share)))
}

impl Confusion {
    pub fn new(score: ClassScore, truth: &[f64], prediction: &[f64]) -> Confusion {
        let labels = Ranking::of(&[truth, prediction].concat());
        let (rows, columns) = labels.places.split_at(truth.len());
        Confusion {
            score,
            cells: rows.iter().copied().zip(columns.iter().copied()).collect(),
            classes: labels.distinct.len(),
        }
    }

    pub fn value(&self, weights: &[f64], n: f64) -> Outcome {
        let classes = self.margins(weights);
        let total = |term: fn(&Class) -> f64| classes.iter().map(term).sum::<f64>();
        let average = |labels: Labels, score: fn(&Class) -> f64| {
            let counted = classes.iter().filter(|class| {
                class.actual > 0.0 || (labels == Labels::All && class.predicted > 0.0)
            });
            Ok(exact_sum(counted.clone().map(score)) / counted.count() as f64)
        };
        let chance = total(|class| class.actual * class.predicted);
        let excess = n * total(|class| class.right) - chance;
        match self.score {
            ClassScore::Precision(labels) => average(labels, Class::precision),
            ClassScore::Recall(labels) => average(labels, Class::recall),
            ClassScore::F1(labels) => average(labels, Class::f1),
            ClassScore::BalancedAccuracy => average(Labels::True, Class::recall),
            ClassScore::WeightedF1 => {
                Ok(exact_sum(classes.iter().map(|class| class.actual * class.f1())) / n)
            }
            ClassScore::Kappa if chance == n * n => {
                Err(Undefined::Needs("kappa", "variation in the labels"))
            }
            ClassScore::Kappa => Ok(excess / (n * n - chance)),
            ClassScore::Mcc => {
                let spread = (n * n - total(|class| class.actual * class.actual))
                    * (n * n - total(|class| class.predicted * class.predicted));
                if spread == 0.0 {
                    return Err(Undefined::Needs(
                        "Matthews' correlation",
                        "variation in both inputs",
                    ));
                }
                Ok(excess / spread.sqrt())
            }
        }
    }

    pub fn notes(&self, weights: &[f64]) -> Vec<FigureNote> {
        use ClassScore::*;
        let leaves_some_out = match self.score {
            Precision(labels) | Recall(labels) | F1(labels) => labels == Labels::True,
            WeightedF1 | BalancedAccuracy => false,
            Kappa | Mcc => return Vec::new(),
        };
        let classes = self.margins(weights);
        let missed = classes.iter().filter(|class| class.predicted == 0.0).count();
        let invented = classes.iter().filter(|class| class.actual == 0.0).count();
        let mut notes = Vec::new();
        if missed > 0 {
            notes.push(FigureNote::NeverPredicted(missed));
        }
        if invented > 0 && leaves_some_out {
            notes.push(FigureNote::OnlyPredicted(invented));
        }
        notes
    }

    fn margins(&self, weights: &[f64]) -> Vec<Class> {
        let mut classes = vec![Class::default(); self.classes];
        for (&(truth, prediction), weight) in self.cells.iter().zip(weights) {
            classes[truth].actual += weight;
            classes[prediction].predicted += weight;
            if truth == prediction {
                classes[truth].right += weight;
            }
        }
        classes
    }
}
