//! The catalogue of aggregates: what each is called, takes, gives and means.
//!
//! Every match here lists every statistic, so the compiler asks each question of a new one. Other
//! modules go by the answers, and name a statistic only to give it something of its own.

use super::aggregate::{ClassScore, Moment, Placement, Points, Reduction, Weighted, items, ranks};
use Signature::{Fixed, WithBins, WithFraction, WithLabels, WithLevel, WithWhole};
use Statistic::*;

/// An aggregate, as a function of its observations' `x` and `y`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Statistic {
    Count,
    Distinct,
    Sum,
    Min,
    Max,
    /// Precision and recall also arrive as rates, over their own denominators.
    Rate,
    /// Each row holds a number of successes and a number of trials.
    CountedRate,
    Mean,
    WeightedMean,
    Quantile(f64),
    NearestRank(f64),
    Stddev,
    StddevPop,
    Variance,
    VariancePop,
    Entropy,
    Geomean,
    Iqm,
    Pearson,
    Spearman,
    Kendall,
    F1,
    MacroPrecision(Labels),
    MacroRecall(Labels),
    MacroF1(Labels),
    WeightedF1,
    BalancedAccuracy,
    Mcc,
    Kappa,
    Auroc,
    AveragePrecision,
    /// The expected calibration error, over this many bins.
    Ece(u32),
    Ndcg(u32),
    Alpha(Measurement),
    PassAtK(u32),
    PassHatK(u32),
}

/// The classes that a macro average runs over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    True,
    /// Also those that are only predicted.
    All,
}

/// Krippendorff's levels of measurement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measurement {
    Nominal,
    Ordinal,
    Interval,
    Ratio,
}

/// How a call chooses its statistic: by its name alone, or with a constant as its last argument.
#[derive(Clone, Copy)]
pub enum Signature {
    Fixed(Statistic),
    WithFraction(fn(f64) -> Statistic),
    WithWhole(fn(u32) -> Statistic),
    WithLevel(fn(Measurement) -> Statistic),
    /// The constant may be left out.
    WithBins(fn(u32) -> Statistic),
    /// The constant may be left out.
    WithLabels(fn(Labels) -> Statistic),
}

/// What an input is read as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Number,
    /// A truth is 0 or 1.
    Truth,
    /// Classes are numbered in the sorted order of their labels, whatever the order of the rows.
    Class,
    /// An item's number is arbitrary, and good only for telling items apart.
    Item,
}

/// What sort of number a statistic gives. That settles its range, how it prints, whether it has an
/// interval, and what a sentence may call it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    Tally,
    Total,
    Extreme,
    Average,
    PositiveAverage,
    Percentile,
    Spread,
    /// It lies between 0 and 1, and prints as a percentage.
    Share,
    /// It lies between this least value and 1, and prints with three decimals.
    Score(f64),
}

impl Measure {
    /// Whether it describes the rows at hand, and estimates nothing beyond them.
    pub fn is_exact(self) -> bool {
        use Measure::*;
        match self {
            Tally | Total | Extreme => true,
            Average | PositiveAverage | Percentile | Spread | Share | Score(_) => false,
        }
    }
}

/// Another way in which authors commonly work a statistic out, which may explain a wrong number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Convention {
    NearestRank,
    Interpolated,
    Population,
    Sample,
    AllLabels,
    TrueLabels,
}

/// Each name, with its arguments as an error shows them. `expr` itself binds `count`, `precision`,
/// `recall` and `f1`, whose inputs are rearranged before they reach a statistic. A name stands twice
/// if it has two forms.
pub const SIGNATURES: &[(&str, &str, Signature)] = &[
    ("count_if", "condition", Fixed(Count)),
    ("sum", "x", Fixed(Sum)),
    ("min", "x", Fixed(Min)),
    ("max", "x", Fixed(Max)),
    ("rate", "condition", Fixed(Rate)),
    ("rate", "successes, trials", Fixed(CountedRate)),
    ("weighted_mean", "x, weight", Fixed(WeightedMean)),
    ("mean", "x", Fixed(Mean)),
    ("avg", "x", Fixed(Mean)),
    ("median", "x", Fixed(Quantile(0.5))),
    ("quantile", "x, a number from 0 to 1", WithFraction(Quantile)),
    ("quantile_disc", "x, a number from 0 to 1", WithFraction(NearestRank)),
    ("stddev", "x", Fixed(Stddev)),
    ("stddev_pop", "x", Fixed(StddevPop)),
    ("variance", "x", Fixed(Variance)),
    ("variance_pop", "x", Fixed(VariancePop)),
    ("entropy", "x", Fixed(Entropy)),
    ("geomean", "x", Fixed(Geomean)),
    ("iqm", "x", Fixed(Iqm)),
    ("pearson", "x, y", Fixed(Pearson)),
    ("spearman", "x, y", Fixed(Spearman)),
    ("kendall", "x, y", Fixed(Kendall)),
    ("macro_precision", "truth, prediction[, 'all']", WithLabels(MacroPrecision)),
    ("macro_recall", "truth, prediction[, 'all']", WithLabels(MacroRecall)),
    ("macro_f1", "truth, prediction[, 'all']", WithLabels(MacroF1)),
    ("weighted_f1", "truth, prediction", Fixed(WeightedF1)),
    ("balanced_accuracy", "truth, prediction", Fixed(BalancedAccuracy)),
    ("mcc", "truth, prediction", Fixed(Mcc)),
    ("kappa", "a, b", Fixed(Kappa)),
    ("auroc", "truth, score", Fixed(Auroc)),
    ("average_precision", "truth, score", Fixed(AveragePrecision)),
    ("ece", "correct, confidence[, a whole number of bins]", WithBins(Ece)),
    ("ndcg", "gain, score, query, a whole number k", WithWhole(Ndcg)),
    ("alpha", "value, item, 'nominal' | 'ordinal' | 'interval' | 'ratio'", WithLevel(Alpha)),
    ("pass_at_k", "condition, item, a whole number k", WithWhole(PassAtK)),
    ("pass_hat_k", "condition, item, a whole number k", WithWhole(PassHatK)),
];

#[deny(clippy::wildcard_enum_match_arm)]
impl Statistic {
    /// What each input is. Where one of them is the truth, it is the first.
    pub fn roles(self) -> &'static [Role] {
        use Role::{Class, Item, Number, Truth};
        match self {
            Count | Rate => &[Truth],
            Distinct => &[Item],
            Entropy => &[Class],
            Sum | Min | Max | Mean | Quantile(_) | NearestRank(_) | Geomean | Iqm => &[Number],
            Stddev | StddevPop | Variance | VariancePop => &[Number],
            CountedRate | WeightedMean | Pearson | Spearman | Kendall => &[Number, Number],
            F1 => &[Truth, Truth],
            MacroPrecision(_) | MacroRecall(_) | MacroF1(_) | WeightedF1 => &[Class, Class],
            BalancedAccuracy | Mcc | Kappa => &[Class, Class],
            Auroc | AveragePrecision | Ece(_) => &[Truth, Number],
            Ndcg(_) => &[Number, Number, Item],
            Alpha(Measurement::Nominal) => &[Class, Item],
            Alpha(_) => &[Number, Item],
            PassAtK(_) | PassHatK(_) => &[Truth, Item],
        }
    }

    /// How its observations become points, and how those become its value.
    pub(super) fn algorithm(self) -> (Points, Reduction) {
        let direct = |function| (Points::Rows, Reduction::Direct(function));
        let totals = |moment| (Points::Rows, Reduction::Totals(moment));
        let weighted = |weighted| (Points::Rows, Reduction::Weighted(weighted));
        let attempts = |k, chance| (Points::Attempts(k, chance), Reduction::Totals(Moment::Mean));
        match self {
            Count => totals(Moment::Count),
            Distinct => direct(items::distinct),
            Sum => totals(Moment::Sum),
            Min => direct(ranks::least),
            Max => direct(ranks::greatest),
            Rate | Mean => totals(Moment::Mean),
            CountedRate => totals(Moment::Quotient),
            WeightedMean => totals(Moment::WeightedMean),
            Quantile(q) => weighted(Weighted::Quantile(Placement::Interpolated(q))),
            NearestRank(q) => weighted(Weighted::Quantile(Placement::Nearest(q))),
            Stddev => totals(Moment::Stddev),
            StddevPop => totals(Moment::StddevPop),
            Variance => totals(Moment::Variance),
            VariancePop => totals(Moment::VariancePop),
            Entropy => weighted(Weighted::Values(super::aggregate::entropy)),
            Kendall => weighted(Weighted::Ranks(ranks::kendall)),
            Geomean => totals(Moment::Geomean),
            Iqm => weighted(Weighted::Values(ranks::interquartile_mean)),
            Pearson => totals(Moment::Pearson),
            Spearman => weighted(Weighted::Ranks(ranks::spearman)),
            F1 => totals(Moment::F1),
            MacroPrecision(labels) => weighted(Weighted::Classes(ClassScore::Precision(labels))),
            MacroRecall(labels) => weighted(Weighted::Classes(ClassScore::Recall(labels))),
            MacroF1(labels) => weighted(Weighted::Classes(ClassScore::F1(labels))),
            WeightedF1 => weighted(Weighted::Classes(ClassScore::WeightedF1)),
            BalancedAccuracy => weighted(Weighted::Classes(ClassScore::BalancedAccuracy)),
            Mcc => weighted(Weighted::Classes(ClassScore::Mcc)),
            Kappa => weighted(Weighted::Classes(ClassScore::Kappa)),
            Auroc => weighted(Weighted::Ranks(ranks::auroc)),
            AveragePrecision => weighted(Weighted::Ranks(ranks::average_precision)),
            Ece(bins) => weighted(Weighted::Calibration(bins)),
            Ndcg(k) => (Points::Rankings(k), Reduction::Totals(Moment::Mean)),
            Alpha(level) => (Points::Ratings, Reduction::Weighted(Weighted::Alpha(level))),
            PassAtK(k) => attempts(k, items::any_passes),
            PassHatK(k) => attempts(k, items::all_pass),
        }
    }

    pub fn measure(self) -> Measure {
        match self {
            Count | Distinct => Measure::Tally,
            Sum => Measure::Total,
            Min | Max => Measure::Extreme,
            Mean | WeightedMean | Iqm => Measure::Average,
            Geomean => Measure::PositiveAverage,
            Quantile(_) | NearestRank(_) => Measure::Percentile,
            Stddev | StddevPop | Variance | VariancePop | Entropy => Measure::Spread,
            Rate | CountedRate | PassAtK(_) | PassHatK(_) => Measure::Share,
            F1 | MacroPrecision(_) | MacroRecall(_) | MacroF1(_) | WeightedF1
            | BalancedAccuracy | Auroc | AveragePrecision | Ece(_) | Ndcg(_) => Measure::Score(0.0),
            Pearson | Spearman | Kendall | Mcc | Kappa => Measure::Score(-1.0),
            Alpha(_) => Measure::Score(f64::NEG_INFINITY),
        }
    }

    /// Whether readers of archive format 1 lack it.
    pub fn needs_format_2(self) -> bool {
        match self {
            Count | Distinct | Sum | Min | Max | Rate | Mean | Quantile(_) | Stddev | Variance
            | Geomean | Iqm | Pearson | Spearman | F1 | BalancedAccuracy | Mcc | Kappa | Auroc
            | Alpha(_) | PassAtK(_) | PassHatK(_) => false,
            MacroPrecision(labels) | MacroRecall(labels) | MacroF1(labels) => labels == Labels::All,
            CountedRate | WeightedMean | NearestRank(_) | StddevPop | VariancePop | Entropy
            | Kendall | WeightedF1 | AveragePrecision | Ece(_) | Ndcg(_) => true,
        }
    }

    /// Whether it is k of n.
    pub fn is_rate(self) -> bool {
        matches!(self, Rate | CountedRate)
    }

    pub fn is_median(self) -> bool {
        matches!(self, Quantile(0.5) | NearestRank(0.5))
    }

    /// Whether it is a standard deviation or a variance.
    pub fn is_scatter(self) -> bool {
        matches!(self, Stddev | StddevPop | Variance | VariancePop)
    }

    /// The statistic that the same words mean to other authors.
    pub fn other_convention(self) -> Option<(Convention, Statistic)> {
        let other = |labels, with: fn(Labels) -> Statistic| match labels {
            Labels::True => (Convention::AllLabels, with(Labels::All)),
            Labels::All => (Convention::TrueLabels, with(Labels::True)),
        };
        Some(match self {
            Quantile(q) => (Convention::NearestRank, NearestRank(q)),
            NearestRank(q) => (Convention::Interpolated, Quantile(q)),
            Stddev => (Convention::Population, StddevPop),
            StddevPop => (Convention::Sample, Stddev),
            Variance => (Convention::Population, VariancePop),
            VariancePop => (Convention::Sample, Variance),
            MacroPrecision(labels) => other(labels, MacroPrecision),
            MacroRecall(labels) => other(labels, MacroRecall),
            MacroF1(labels) => other(labels, MacroF1),
            Count | Distinct | Sum | Min | Max | Rate | CountedRate | Mean | WeightedMean
            | Entropy | Geomean | Iqm | Pearson | Spearman | Kendall | F1 | WeightedF1
            | BalancedAccuracy | Mcc | Kappa | Auroc | AveragePrecision | Ece(_) | Ndcg(_)
            | Alpha(_) | PassAtK(_) | PassHatK(_) => return None,
        })
    }

    /// The statistic as a phrase about inputs with these names.
    pub fn in_words(self, [x, y, z]: [&str; 3]) -> String {
        let averaged = |score: &str, labels| match labels {
            Labels::True => format!("the {score}, averaged over classes, of {y} against {x}"),
            Labels::All => {
                format!("the {score}, averaged over the classes of both, of {y} against {x}")
            }
        };
        let scored = |score: &str| format!("the {score} of {y} against {x}");
        let tried = |tries| format!("the chance that {x} holds in {tries}, averaged over {y}");
        match self {
            Count => format!("the number of rows in which {x} holds"),
            Distinct => format!("the number of different values of {x}"),
            Sum => format!("the sum of {x}"),
            Min => format!("the smallest {x}"),
            Max => format!("the largest {x}"),
            Rate => format!("the share of rows in which {x} holds"),
            CountedRate => format!("the sum of {x} as a share of the sum of {y}"),
            WeightedMean => format!("the mean of {x}, weighted by {y}"),
            Mean => format!("the mean of {x}"),
            Quantile(0.5) => format!("the median of {x}"),
            Quantile(q) => format!("the {q} quantile of {x}"),
            NearestRank(q) => format!("the {q} quantile of {x}, by nearest rank"),
            StddevPop => format!("the population standard deviation of {x}"),
            VariancePop => format!("the population variance of {x}"),
            Entropy => format!("the entropy of {x}, in bits"),
            Stddev => format!("the standard deviation of {x}"),
            Variance => format!("the variance of {x}"),
            Geomean => format!("the geometric mean of {x}"),
            Iqm => format!("the mean of the middle half of {x}"),
            Pearson => format!("Pearson's correlation of {x} and {y}"),
            Spearman => format!("Spearman's rank correlation of {x} and {y}"),
            F1 => scored("F1 score"),
            Kendall => format!("Kendall's rank correlation (tau-b) of {x} and {y}"),
            MacroPrecision(labels) => averaged("precision", labels),
            MacroRecall(labels) => averaged("recall", labels),
            MacroF1(labels) => averaged("F1 score", labels),
            WeightedF1 => scored("F1 score, averaged over classes by their true size,"),
            AveragePrecision => scored("average precision"),
            Ece(bins) => scored(&format!("expected calibration error, in {bins} bins,")),
            Ndcg(k) => format!("nDCG at {k} of {x} when ranked by {y}, averaged over {z}"),
            BalancedAccuracy => scored("balanced accuracy"),
            Mcc => scored("Matthews correlation"),
            Kappa => format!("Cohen's kappa between {x} and {y}"),
            Auroc => scored("area under the ROC curve"),
            Alpha(level) => {
                let level = format!("{level:?}").to_lowercase();
                format!("Krippendorff's alpha ({level}) of {x} within each {y}")
            }
            PassAtK(k) => tried(format!("at least one of {k} tries")),
            PassHatK(k) => tried(format!("all of {k} tries")),
        }
    }
}
