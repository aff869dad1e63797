//! A metric's arithmetic, with the metrics that it names written out.

use crate::engine::diagnostic::{Code, Problem, Result, did_you_mean};
use crate::engine::expr::{AggregateCall, Arithmetic, Expr, Formula, Node, Scope};
use crate::engine::methodology::{MetricRule, Missing, Rules};
use crate::engine::value::Value;

/// Metrics that each name another twice would otherwise expand without bound.
const MOST_TERMS: usize = 1000;
const DEEPEST: usize = 16;

#[derive(Debug, Clone)]
pub struct Term {
    pub formula: Formula,
    /// The `where` of this term's metric and of those that lead to it, except the outermost.
    pub conditions: Vec<Formula>,
    pub missing: Missing,
    /// A term for each name in the formula.
    pub named: Vec<Term>,
    /// Where the formula's aggregates start among those of the whole metric.
    pub(super) first_aggregate: usize,
}

/// Writes out a formula's names, collecting the rules of the metrics that it meets.
pub(super) struct Expansion<'a> {
    rules: &'a Rules,
    path: Vec<String>,
    terms: usize,
    aggregates: usize,
    pub met: Vec<MetricRule>,
}

impl<'a> Expansion<'a> {
    pub fn new(rules: &'a Rules) -> Expansion<'a> {
        Expansion { rules, path: Vec::new(), terms: 0, aggregates: 0, met: Vec::new() }
    }

    /// `missing` is the rule of this term's metric or of one that leads to it, and `default` that of
    /// the file in which the term is written.
    pub fn term(
        &mut self,
        formula: &Formula,
        conditions: Vec<Formula>,
        missing: Option<Missing>,
        default: Missing,
    ) -> Result<Term> {
        let first_aggregate = self.aggregates;
        self.aggregates += formula.aggregates.len();
        self.terms += 1;
        let mut named = Vec::new();
        for field in &formula.fields {
            let refuse = |message: String, help: String| {
                formula.point(&field.span, Problem::new(Code::BadExpression, message).help(help))
            };
            let name = &field.name;
            if self.path.contains(name) {
                let circle = self.path.join(" → ");
                return Err(refuse(
                    format!("a metric is defined by itself: {circle} → {name}"),
                    "a column goes inside an aggregate, as in `mean(x)`".to_owned(),
                ));
            }
            if self.terms > MOST_TERMS || self.path.len() >= DEEPEST {
                let message = format!(
                    "this metric is built from others past the limit of {DEEPEST} levels or {MOST_TERMS} uses"
                );
                return Err(refuse(message, "write it with fewer metrics".to_owned()));
            }
            let rule = self.rules.metric(name)?;
            let inner = match rule.as_ref().and_then(|rule| rule.formula.clone()) {
                Some(inner) => inner,
                None if name == "count" => Formula::unnamed("count(*)")?,
                None => {
                    let help = did_you_mean(name, "metrics", self.rules.metric_names());
                    let note = format!(
                        "outside an aggregate a name is a metric; a column goes inside one, as in `mean({name})` or `rate({name})`"
                    );
                    return Err(refuse(format!("there is no metric `{name}`"), help).note(note));
                }
            };
            let own = rule.clone().unwrap_or_default();
            let inner_default = match &rule {
                Some(_) => {
                    self.rules.defaults(self.rules.is_sealed(name)).missing.unwrap_or_default()
                }
                None => default,
            };
            self.met.extend(rule);
            self.path.push(name.clone());
            named.push(self.term(
                &inner,
                conditions.iter().cloned().chain(own.condition).collect(),
                own.missing.or(missing),
                inner_default,
            )?);
            self.path.pop();
        }
        let missing = missing.unwrap_or(default);
        Ok(Term { formula: formula.clone(), conditions, missing, named, first_aggregate })
    }
}

impl Term {
    /// This term and all below it, in the order of their aggregates.
    pub fn all(&self) -> Vec<&Term> {
        std::iter::once(self).chain(self.named.iter().flat_map(Term::all)).collect()
    }

    pub fn aggregates(&self) -> Vec<&AggregateCall> {
        self.all().into_iter().flat_map(|term| &term.formula.aggregates).collect()
    }

    /// The value, given those of all the metric's aggregates.
    pub(super) fn value(&self, aggregates: &[Option<f64>]) -> Option<f64> {
        self.formula.root.number(&Values { term: self, aggregates }).ok()?
    }

    /// `(scale, shift)`, if the term is `scale * aggregate + shift` of a lone aggregate.
    pub(super) fn affine(&self) -> Option<(f64, f64)> {
        self.linear(&self.formula.root)
            .filter(|(scale, _)| *scale != 0.0 && self.aggregates().len() == 1)
    }

    /// Whether it is a sum of its aggregates, each times a constant.
    pub(super) fn is_linear(&self) -> bool {
        self.linear(&self.formula.root).is_some()
    }

    fn linear(&self, expr: &Expr) -> Option<(f64, f64)> {
        match &expr.node {
            Node::Literal(value) => Some((0.0, value.to_number().ok()??)),
            Node::Aggregate(_) => Some((1.0, 0.0)),
            Node::Field(slot) => self.named[*slot].linear(&self.named[*slot].formula.root),
            Node::Negate(inner) => self.linear(inner).map(|(scale, shift)| (-scale, -shift)),
            Node::Arithmetic(operator, sides) => {
                match (operator, self.linear(&sides[0])?, self.linear(&sides[1])?) {
                    (Arithmetic::Add, (a, b), (c, d)) => Some((a + c, b + d)),
                    (Arithmetic::Subtract, (a, b), (c, d)) => Some((a - c, b - d)),
                    (Arithmetic::Multiply, (a, b), (0.0, by))
                    | (Arithmetic::Multiply, (0.0, by), (a, b)) => Some((a * by, b * by)),
                    (Arithmetic::Divide, (a, b), (0.0, by)) if by != 0.0 => Some((a / by, b / by)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

struct Values<'a> {
    term: &'a Term,
    aggregates: &'a [Option<f64>],
}

impl Scope for Values<'_> {
    fn field(&self, slot: usize) -> Value<'_> {
        self.term.named[slot].value(self.aggregates).map_or(Value::Null, Value::float)
    }

    fn aggregate(&self, slot: usize) -> Value<'_> {
        self.aggregates[self.term.first_aggregate + slot].map_or(Value::Null, Value::float)
    }
}
