//! What a condition's shape says of its author's intent.

use super::{Comparison, Expr, Field, Formula, Function, Node, Scope};
use crate::engine::diagnostic::Span;
use crate::engine::value::{UNITS, Value, instant};

/// A text that a formula tests something for being equal to.
pub struct ComparedText<'a> {
    pub subject: Formula,
    pub text: &'a str,
    pub span: Span,
}

/// A place in a formula whose result depends on what kind of values a column turns out to hold.
pub struct Use<'a> {
    pub subject: Formula,
    pub kind: UseKind<'a>,
    pub span: Span,
}

pub enum UseKind<'a> {
    /// It is tested for being equal to a value, or to another expression.
    Equated(Option<&'a Value<'static>>),
    /// It stands beside `<`, `>` or `BETWEEN`, with these values if any are written there.
    Ordered(Vec<&'a Value<'static>>),
    /// `number` takes off its unit without converting it.
    Stripped,
    /// An infinity with one of these signs would decide the result, but is missing here.
    Finite(&'static [f64]),
}

impl Formula {
    /// The comparisons and the calls of `number`, outside any aggregate.
    pub fn uses(&self) -> Vec<Use<'_>> {
        let mut found = Vec::new();
        for expr in self.root.descendants() {
            let mut uses = Vec::new();
            for (subject, other) in expr.equated() {
                uses.push((subject, UseKind::Equated(other.literal())));
            }
            let ordered = match &expr.node {
                Node::Compare(_, sides) if uses.is_empty() => &sides[..],
                Node::Between(parts) => &parts[..],
                _ => &[],
            };
            for subject in ordered {
                let bounds = ordered.iter().filter_map(Expr::literal).collect();
                uses.push((subject, UseKind::Ordered(bounds)));
                if matches!(subject.node, Node::Arithmetic(..) | Node::Negate(_) | Node::Call(..)) {
                    uses.push((subject, UseKind::Finite(&[-1.0, 1.0])));
                }
            }
            if let Node::Call(function @ (Function::Least | Function::Greatest), arguments) =
                &expr.node
            {
                let sign = if *function == Function::Least { &[-1.0] } else { &[1.0] };
                uses.extend(arguments.iter().map(|argument| (argument, UseKind::Finite(sign))));
            }
            if let Node::Call(Function::Number, arguments) = &expr.node
                && let [subject] = &arguments[..]
            {
                uses.push((subject, UseKind::Stripped));
            }
            found.extend(uses.into_iter().filter_map(|(subject, kind)| {
                Some(Use { subject: self.row_part(subject)?, kind, span: expr.span.clone() })
            }));
        }
        found
    }

    /// The texts beside `=` and `<>`, in `IN` and after `CASE x WHEN`, outside any aggregate.
    /// Texts that spell a number or a timestamp are left out.
    pub fn compared_texts(&self) -> Vec<ComparedText<'_>> {
        let mut found = Vec::new();
        for expr in self.root.descendants() {
            for (subject, choice) in expr.equated() {
                if let Some(Value::Text(text)) = choice.literal()
                    && text.trim().parse::<f64>().is_err()
                    && instant(text).is_none()
                    && let Some(subject) = self.row_part(subject)
                {
                    found.push(ComparedText { subject, text, span: choice.span.clone() });
                }
            }
        }
        found
    }

    /// The fields that the root reads, which in a part of a formula are not all of them.
    pub fn fields_read(&self) -> impl Iterator<Item = &Field> {
        self.root.descendants().into_iter().filter_map(|expr| match expr.node {
            Node::Field(slot) => Some(&self.fields[slot]),
            _ => None,
        })
    }

    /// The unit in which the formula's value is, if it is a call such as `number(t, 'ms')`.
    pub fn named_unit(&self) -> Option<&str> {
        let Node::Call(Function::Number, arguments) = &self.root.node else { return None };
        let Value::Text(unit) = arguments.get(1)?.literal()? else { return None };
        UNITS.iter().any(|(known, ..)| known == unit).then_some(unit)
    }

    /// Makes a part a formula of its own, if it reads a column and holds no aggregate.
    fn row_part(&self, part: &Expr) -> Option<Formula> {
        let nodes = || part.descendants().into_iter().map(|expr| &expr.node);
        if nodes().any(|node| matches!(node, Node::Aggregate(_)))
            || !nodes().any(|node| matches!(node, Node::Field(_)))
        {
            return None;
        }
        // The part's nodes refer to fields by position, so it keeps them all.
        let (written, fields) = (self.written.clone(), self.fields.clone());
        Some(Formula { written, root: part.clone(), fields, aggregates: Vec::new() })
    }
}

impl Expr {
    /// The pairs that this node tests for being equal, with the likely subject first.
    fn equated(&self) -> Vec<(&Expr, &Expr)> {
        match &self.node {
            Node::Compare(Comparison::Equal | Comparison::NotEqual, sides) => {
                vec![(&sides[0], &sides[1]), (&sides[1], &sides[0])]
            }
            Node::In(subject, choices) => choices.iter().map(|it| (&**subject, it)).collect(),
            Node::Case { subject: Some(subject), branches, .. } => {
                branches.iter().map(|[choice, _]| (&**subject, choice)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the condition holds for a row, or may be meant to although a missing value makes
    /// it null.
    ///
    /// `err = 'timeout'` picks rows by naming what they have, so it is not meant to hold where
    /// `err` is missing. `err <> 'timeout'` and `ms < 100` may well be.
    pub fn may_hold(&self, scope: &dyn Scope) -> bool {
        self.may_be(true, scope)
    }

    fn may_be(&self, wanted: bool, scope: &dyn Scope) -> bool {
        let of_term = |term: &Expr| term.may_be(wanted, scope);
        match (&self.node, wanted) {
            (Node::Not(inner), _) => inner.may_be(!wanted, scope),
            (Node::And(terms), true) | (Node::Or(terms), false) => terms.iter().all(of_term),
            (Node::And(terms), false) | (Node::Or(terms), true) => terms.iter().any(of_term),
            _ => match self.truth(scope) {
                Ok(Some(truth)) => truth == wanted,
                Ok(None) => self.truth_that_names_a_value() != Some(wanted),
                Err(_) => false,
            },
        }
    }

    /// Which result of this test, true or false, says that a row has a particular value.
    fn truth_that_names_a_value(&self) -> Option<bool> {
        use Function::{Contains, EndsWith, Ilike, Like, StartsWith};
        match &self.node {
            Node::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), sides) => {
                // `flag = false` is `NOT flag`, and an absent flag often means false.
                let is_false = *sides.iter().find_map(Expr::literal)? == Value::Bool(false);
                Some((*comparison == Comparison::Equal) != is_false)
            }
            Node::Field(_)
            | Node::In(..)
            | Node::Regex { .. }
            | Node::Call(Contains | StartsWith | EndsWith | Like | Ilike, _) => Some(true),
            _ => None,
        }
    }
}
