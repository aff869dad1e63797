//! Calls of aggregates: how their arguments choose a statistic, and what they mean in words.

use super::Formula;
use crate::engine::diagnostic::Span;
use crate::engine::stats::{Labels, Measure, Measurement, Role, SIGNATURES, Signature, Statistic};
use crate::engine::value::Value;

/// One aggregate in a formula, with its constant arguments folded into `aggregate`.
#[derive(Debug, Clone)]
pub struct AggregateCall {
    pub aggregate: Aggregate,
    /// One for each of the aggregate's roles.
    pub inputs: Vec<Formula>,
    pub filter: Option<Formula>,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Aggregate {
    CountRows,
    CountPresent,
    /// With the key of the positive class; without one the inputs are booleans.
    Precision(Option<String>),
    Recall(Option<String>),
    F1(Option<String>),
    /// An aggregate whose inputs go to the statistic as they are.
    Plain(Statistic),
}

const DEFAULT_BINS: u32 = 10;

const LEVELS: [(&str, Measurement); 4] = [
    ("nominal", Measurement::Nominal),
    ("ordinal", Measurement::Ordinal),
    ("interval", Measurement::Interval),
    ("ratio", Measurement::Ratio),
];

impl Aggregate {
    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        SIGNATURES.iter().map(|(name, ..)| *name).chain(["count", "precision", "recall", "f1"])
    }

    /// Splits the arguments into constants and inputs, or gives the usage that they miss.
    pub(super) fn bind(
        name: &str,
        distinct: bool,
        mut arguments: Vec<Formula>,
    ) -> Result<(Aggregate, Vec<Formula>), String> {
        let last = arguments.last().and_then(Formula::constant);
        // A choice is an aggregate, and the number of constants that went to choose it.
        let of_class = |aggregate: fn(Option<String>) -> Aggregate| {
            let choice = match &last {
                _ if arguments.len() == 2 => Some((aggregate(None), 0)),
                Some(Value::Bool(true)) => Some((aggregate(None), 1)),
                Some(class) => Some((aggregate(Some(class.key().into_owned())), 1)),
                None => None,
            };
            ("truth, prediction[, 'class']", choice)
        };
        let count = |aggregate| ("* | x | DISTINCT x", Some((aggregate, 0)));
        let (usage, choice) = match name {
            "count" if distinct => count(Aggregate::Plain(Statistic::Distinct)),
            "count" if arguments.is_empty() => count(Aggregate::CountRows),
            "count" => count(Aggregate::CountPresent),
            "precision" => of_class(Aggregate::Precision),
            "recall" => of_class(Aggregate::Recall),
            "f1" => of_class(Aggregate::F1),
            _ => {
                let mut forms = SIGNATURES.iter().filter(|(known, ..)| *known == name);
                ("", forms.find_map(|(.., form)| choose(*form, arguments.len(), last.as_ref())))
            }
        };
        if let Some((aggregate, constants)) = choice
            && aggregate.roles().len() + constants == arguments.len()
            && (!distinct || name == "count")
        {
            arguments.truncate(aggregate.roles().len());
            return Ok((aggregate, arguments));
        }
        let listed =
            SIGNATURES.iter().filter(|(known, ..)| *known == name).map(|(_, usage, _)| *usage);
        let usages = listed.chain(Some(usage)).filter(|usage| !usage.is_empty());
        Err(usages.map(|usage| format!("{name}({usage})")).collect::<Vec<_>>().join("` or `"))
    }

    pub fn statistic(&self) -> Statistic {
        match self {
            Aggregate::CountRows | Aggregate::CountPresent => Statistic::Count,
            Aggregate::Precision(_) | Aggregate::Recall(_) => Statistic::Rate,
            Aggregate::F1(_) => Statistic::F1,
            Aggregate::Plain(statistic) => *statistic,
        }
    }

    /// The key of the positive class, if one was named.
    pub fn class(&self) -> Option<&str> {
        match self {
            Aggregate::Precision(class) | Aggregate::Recall(class) | Aggregate::F1(class) => {
                class.as_deref()
            }
            Aggregate::CountRows | Aggregate::CountPresent | Aggregate::Plain(_) => None,
        }
    }

    /// The counts skip missing values without complaint.
    pub fn is_count(&self) -> bool {
        self.statistic().measure() == Measure::Tally
    }

    pub fn roles(&self) -> &'static [Role] {
        use Role::{Class, Item, Truth};
        match self {
            Aggregate::CountRows => &[],
            Aggregate::CountPresent => &[Item],
            Aggregate::Precision(class) | Aggregate::Recall(class) | Aggregate::F1(class) => {
                if class.is_some() {
                    &[Class, Class]
                } else {
                    &[Truth, Truth]
                }
            }
            Aggregate::Plain(statistic) => statistic.roles(),
        }
    }
}

/// The aggregate that a signature gives, if this many arguments with this last one fit it, and how
/// many constants it takes.
fn choose(
    signature: Signature,
    count: usize,
    last: Option<&Value<'_>>,
) -> Option<(Aggregate, usize)> {
    let whole = || u32::try_from(last?.to_integer()?).ok().filter(|&k| k > 0);
    let (statistic, constants) = match signature {
        Signature::Fixed(statistic) => (statistic, 0),
        Signature::WithFraction(with) => {
            (with(last?.to_number().ok()?.filter(|q| (0.0..=1.0).contains(q))?), 1)
        }
        Signature::WithBins(with) if count == 2 => (with(DEFAULT_BINS), 0),
        Signature::WithWhole(with) | Signature::WithBins(with) => (with(whole()?), 1),
        Signature::WithLabels(with) if count == 2 => (with(Labels::True), 0),
        Signature::WithLabels(with) if last?.key() == "all" => (with(Labels::All), 1),
        Signature::WithLabels(_) => return None,
        Signature::WithLevel(with) => {
            let key = last?.key();
            (with(LEVELS.iter().find(|(level, _)| *level == key)?.1), 1)
        }
    };
    let fits = statistic.roles().len() + constants == count;
    fits.then_some((Aggregate::Plain(statistic), constants))
}

impl AggregateCall {
    /// The aggregate as a phrase, with expressions in backticks.
    pub fn in_words(&self) -> String {
        let input = |at: usize| {
            self.inputs.get(at).map(|input| format!("`{}`", input.text())).unwrap_or_default()
        };
        let (x, y) = (input(0), input(1));
        let of_class = |score: &str, class: &Option<String>| match class {
            Some(class) => format!("the {score} of {y} against {x} for the class `{class}`"),
            None => format!("the {score} of {y} against {x}"),
        };
        let among = |class: &Option<String>, side: &str| match class {
            Some(class) => format!(", over the rows whose {side} class is `{class}`"),
            None => format!(", over the rows whose {side} class is positive"),
        };
        let phrase = match &self.aggregate {
            Aggregate::CountRows => "the number of rows".to_owned(),
            Aggregate::CountPresent => format!("the number of rows that have {x}"),
            Aggregate::Precision(class) => {
                of_class("precision", class) + &among(class, "predicted")
            }
            Aggregate::Recall(class) => of_class("recall", class) + &among(class, "true"),
            Aggregate::F1(class) => of_class("F1 score", class),
            Aggregate::Plain(statistic) => statistic.in_words([&x, &y, &input(2)]),
        };
        match &self.filter {
            Some(filter) => format!("{phrase}, among rows where `{}`", filter.text()),
            None => phrase,
        }
    }

    /// The columns that it asks only to be present, where `NA` is a label like any other.
    pub fn columns_tested_for_presence(&self) -> impl Iterator<Item = &str> {
        let is_counted = matches!(
            self.aggregate,
            Aggregate::CountPresent | Aggregate::Plain(Statistic::Distinct)
        );
        let counted: &[Formula] = if is_counted { &self.inputs } else { &[] };
        let counted = counted.iter().filter_map(Formula::bare_name);
        let fields = self.inputs.iter().chain(&self.filter).flat_map(|formula| &formula.fields);
        counted.chain(fields.filter(|field| field.is_null_tested).map(|field| field.name.as_str()))
    }

    /// The columns that it reads.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().chain(&self.filter).flat_map(Formula::names)
    }
}
