//! Expressions as SQL, following the evaluator's rules for values that keep their own types.

use super::script::{Script, cannot_say, quoted};
use super::typed::{Sql, Type};
use crate::engine::diagnostic::Result;
use crate::engine::expr::{Arithmetic, Comparison, Expr, Function, Node, Property};
use crate::engine::value::{Value, instant, text_key};

/// Some forms repeat an operand, so nesting them can double the text at each level.
const LONGEST: usize = 200_000;

/// Translates one formula, given the SQL for its names and aggregates.
pub struct Translator<'a> {
    pub script: &'a mut Script,
    pub fields: &'a [Sql],
    pub aggregates: &'a [Sql],
}

impl Translator<'_> {
    pub fn value(&mut self, expr: &Expr) -> Result<Sql> {
        self.translate(expr, None)
    }

    pub fn as_type(&mut self, expr: &Expr, kind: Type) -> Result<String> {
        let need = kind.is_numeric().then_some(kind);
        Ok(self.translate(expr, need)?.to(kind))
    }

    pub(super) fn each(&mut self, exprs: &[Expr], kind: Type) -> Result<Vec<String>> {
        exprs.iter().map(|expr| self.as_type(expr, kind)).collect()
    }

    /// `need` passes through `CASE` and `coalesce`, where it decides what is missing.
    fn translate(&mut self, expr: &Expr, need: Option<Type>) -> Result<Sql> {
        let sql = match &expr.node {
            Node::Literal(value) => Sql::literal(value)?,
            Node::Field(slot) => self.fields[*slot].clone(),
            Node::Aggregate(slot) => self.aggregates[*slot].clone(),
            Node::Negate(inner) => {
                Type::Number.of(format!("(0 - {})", self.as_type(inner, Type::Number)?))
            }
            Node::Arithmetic(..) => Type::Number.of(format!("finite{}", self.arithmetic(expr)?)),
            Node::Case { subject, branches, otherwise } => {
                self.case(subject.as_deref(), branches, otherwise.as_deref(), need)?
            }
            Node::Call(Function::Coalesce, arguments) => {
                let (choices, kind) = self.alike(arguments.iter(), need)?;
                let choices =
                    choices.into_iter().map(|choice| kind.of(choice).unless_absent().text);
                kind.of(format!("coalesce({})", choices.collect::<Vec<_>>().join(", ")))
            }
            Node::Call(function, arguments) => self.call(*function, arguments)?,
            Node::Regex { text, pattern, group } => self.search(text, pattern.as_str(), *group)?,
            Node::Not(inner) => truth(format!("NOT {}", self.as_type(inner, Type::Truth)?)),
            Node::And(terms) => truth(self.each(terms, Type::Truth)?.join(" AND ")),
            Node::Or(terms) => truth(self.each(terms, Type::Truth)?.join(" OR ")),
            Node::Compare(comparison, sides) => {
                Type::Truth.of(self.compare(&sides[0], *comparison, &sides[1])?)
            }
            Node::Between(parts) => {
                let above = self.compare(&parts[0], Comparison::GreaterOrEqual, &parts[1])?;
                let below = self.compare(&parts[0], Comparison::LessOrEqual, &parts[2])?;
                truth(format!("{above} AND {below}"))
            }
            Node::In(subject, choices) => self.among(subject, choices)?,
            Node::Is(inner, Property::Null) => {
                truth(format!("{} IS NULL", self.value(inner)?.unless_absent().text))
            }
            Node::Is(inner, property) => {
                let wanted = if *property == Property::True { "TRUE" } else { "FALSE" };
                truth(format!("{} IS {wanted}", self.as_type(inner, Type::Truth)?))
            }
        };
        if sql.text.len() > LONGEST {
            return Err(cannot_say("an expression is too long to write out"));
        }
        Ok(sql)
    }

    /// Writes arithmetic in brackets, leaving `finite` to the caller. An infinity or NaN lasts
    /// through every operation unless it is the divisor, so only divisors are checked here.
    fn arithmetic(&mut self, expr: &Expr) -> Result<String> {
        let Node::Arithmetic(operator, sides) = &expr.node else {
            return self.as_type(expr, Type::Number);
        };
        let (symbol, right) = match operator {
            Arithmetic::Add => ('+', self.arithmetic(&sides[1])?),
            Arithmetic::Subtract => ('-', self.arithmetic(&sides[1])?),
            Arithmetic::Multiply => ('*', self.arithmetic(&sides[1])?),
            Arithmetic::Divide => ('/', self.as_type(&sides[1], Type::Number)?),
            Arithmetic::Remainder => ('%', self.as_type(&sides[1], Type::Number)?),
        };
        Ok(format!("({} {symbol} {right})", self.arithmetic(&sides[0])?))
    }

    /// The alternatives of `CASE` or `coalesce`, brought to one type.
    fn alike<'e>(
        &mut self,
        exprs: impl Iterator<Item = &'e Expr>,
        need: Option<Type>,
    ) -> Result<(Vec<String>, Type)> {
        let values = exprs.map(|expr| self.translate(expr, need)).collect::<Result<Vec<_>>>()?;
        let kind = need.unwrap_or_else(|| Type::common(values.iter().map(|value| value.kind)));
        Ok((values.iter().map(|value| value.to(kind)).collect(), kind))
    }

    fn case(
        &mut self,
        subject: Option<&Expr>,
        branches: &[[Expr; 2]],
        otherwise: Option<&Expr>,
        need: Option<Type>,
    ) -> Result<Sql> {
        let results = branches.iter().map(|[_, result]| result).chain(otherwise);
        let (results, kind) = self.alike(results, need)?;
        let mut text = String::from("(CASE");
        for ([condition, _], result) in branches.iter().zip(&results) {
            let condition = match subject {
                Some(subject) => self.equal(subject, condition)?,
                None => self.as_type(condition, Type::Truth)?,
            };
            text += &format!(" WHEN {condition} THEN {result}");
        }
        if let Some(result) = results.get(branches.len()) {
            text += &format!(" ELSE {result}");
        }
        Ok(kind.of(text + " END)"))
    }

    fn among(&mut self, subject: &Expr, choices: &[Expr]) -> Result<Sql> {
        if let Some(words) = choices.iter().map(word).collect::<Option<Vec<_>>>() {
            return Ok(truth(format!("{} IN ({})", self.value(subject)?.key(), words.join(", "))));
        }
        let tests = choices.iter().map(|choice| self.equal(subject, choice));
        Ok(truth(tests.collect::<Result<Vec<_>>>()?.join(" OR ")))
    }

    fn compare(&mut self, left: &Expr, comparison: Comparison, right: &Expr) -> Result<String> {
        let symbol = match comparison {
            Comparison::Equal => return self.equal(left, right),
            Comparison::NotEqual => return Ok(format!("(NOT {})", self.equal(left, right)?)),
            Comparison::Less => "<",
            Comparison::LessOrEqual => "<=",
            Comparison::Greater => ">",
            Comparison::GreaterOrEqual => ">=",
        };
        let (a, b) = (self.value(left)?, self.value(right)?);
        Ok(if a.kind.is_numeric() || b.kind.is_numeric() {
            format!("({} {symbol} {})", a.to_extent(), b.to_extent())
        } else {
            format!("(ordering({}, {}) {symbol} 0)", a.to_ordered_text(), b.to_ordered_text())
        })
    }

    pub(super) fn equal(&mut self, left: &Expr, right: &Expr) -> Result<String> {
        let (a, b) = (self.value(left)?, self.value(right)?);
        if let Some(word) = word(right) {
            return Ok(format!("({} = {word})", a.key()));
        }
        let with_number = |any: &Sql, number: &Sql| {
            format!("equals_number({}, {})", any.to(Type::Text), number.to(Type::Number))
        };
        Ok(match (a.kind.is_numeric(), b.kind.is_numeric()) {
            (true, true) => format!("({} = {})", a.to(Type::Number), b.to(Type::Number)),
            (false, true) => with_number(&a, &b),
            (true, false) => with_number(&b, &a),
            _ if a.kind == Type::Text && b.kind == Type::Text => {
                format!("same_text({}, {})", a.text, b.text)
            }
            _ => format!("same({}, {})", a.to(Type::Json), b.to(Type::Json)),
        })
    }
}

fn truth(condition: String) -> Sql {
    Type::Truth.of(format!("({condition})"))
}

/// A literal text that spells no number or timestamp, which only the same text can equal.
fn word(expr: &Expr) -> Option<String> {
    match expr.literal()? {
        value @ Value::Text(text) if value.to_number().is_err() && instant(text).is_none() => {
            Some(quoted(text_key(text)))
        }
        _ => None,
    }
}
