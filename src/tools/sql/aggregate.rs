//! Aggregates as SQL: first each one's inputs under the rule for missing values, then its value.

use indexmap::IndexSet;

use super::relation::Relation;
use super::script::{Script, all_of, quoted};
use super::typed::{Type, double};
use crate::engine::diagnostic::Result;
use crate::engine::expr::{Aggregate, AggregateCall, Formula, Role};
use crate::engine::methodology::Missing;
use crate::engine::stats::Statistic;
use crate::engine::value::Value;

/// The steps that work out the inputs of aggregates for each row.
pub struct Inputs<'a> {
    rows: Relation,
    /// The keys of the groups that are aggregated apart, if any.
    groups: &'a str,
    /// The items of each step: the inputs, tests across all their rows, and respelt classes.
    items: [Vec<String>; 3],
}

/// One aggregate's columns in those steps.
pub struct Input {
    aggregate: Aggregate,
    pub columns: Vec<String>,
    /// What a row must meet to count.
    conditions: Vec<String>,
    /// Whether a row would count but for a missing input.
    pub is_missing: String,
}

impl<'a> Inputs<'a> {
    pub fn new(rows: Relation, groups: &'a str) -> Inputs<'a> {
        Inputs { rows, groups, items: Default::default() }
    }

    /// The aggregates of a formula. A row that one of them leaves out as missing is left out of all.
    pub fn observe(
        &mut self,
        script: &mut Script,
        formula: &Formula,
        conditions: &[Formula],
        missing: Missing,
    ) -> Result<Vec<Input>> {
        let (mut inputs, mut scopes, mut for_all) = (Vec::new(), Vec::new(), Vec::new());
        for call in &formula.aggregates {
            let filters = conditions
                .iter()
                .chain(&call.filter)
                .map(|filter| self.rows.condition(script, filter));
            let filters = filters.collect::<Result<Vec<_>>>()?;
            let is_count = call.aggregate.is_count();
            let mut values = self.values(script, call)?;
            if missing == Missing::Zero && !is_count {
                values = self.with_zeros(&values, call, &filters);
            }
            let columns: Vec<String> = values
                .iter()
                .zip(["x", "y", "z"])
                .map(|(value, name)| self.add(name, value))
                .collect();
            let complete: Vec<String> =
                columns.iter().map(|column| format!("{column} IS NOT NULL")).collect();
            let chosen = (!filters.is_empty())
                .then(|| self.add("chosen", &format!("({}) IS TRUE", all_of(&filters))));
            if missing == Missing::Exclude && !is_count && formula.aggregates.len() > 1 {
                for_all.push(match &chosen {
                    Some(chosen) => format!("(NOT {chosen} OR {})", all_of(&complete)),
                    None => all_of(&complete),
                });
            }
            let is_incomplete = format!("NOT ({})", all_of(&complete));
            inputs.push(Input {
                is_missing: all_of(
                    &chosen.iter().cloned().chain([is_incomplete]).collect::<Vec<_>>(),
                ),
                aggregate: call.aggregate.clone(),
                columns,
                conditions: chosen.iter().cloned().chain(complete).collect(),
            });
            scopes.push(chosen);
        }
        for (input, chosen) in inputs.iter_mut().zip(scopes) {
            let all = input.conditions.iter().chain(&for_all).cloned();
            input.conditions = Vec::from_iter(all.collect::<IndexSet<_>>());
            let scope: Vec<String> = chosen.into_iter().chain(for_all.clone()).collect();
            self.respell_booleans(input, &all_of(&scope));
            input.keep_to_denominator();
        }
        Ok(inputs)
    }

    /// Adds the steps, and gives the name of the last.
    pub fn finish(mut self, script: &mut Script, name: &str) -> String {
        for items in self.items {
            self.rows.extend(script, name, items);
        }
        self.rows.step
    }

    /// Adds a column that holds the key of each of these, and gives their names.
    pub fn keys(&mut self, columns: &[String]) -> Result<Vec<String>> {
        let key = |column: &String| {
            let key = self.rows.column(column)?.label();
            Ok(self.add(&format!("{column}_key"), &key))
        };
        columns.iter().map(key).collect()
    }

    fn add(&mut self, name: &str, value: &str) -> String {
        let identifier = self.rows.names.fresh(name);
        self.items[0].push(format!("{value} AS {identifier}"));
        identifier
    }

    fn values(&self, script: &mut Script, call: &AggregateCall) -> Result<Vec<String>> {
        let value = |(input, role): (&Formula, &Role)| {
            let mut translate = |need| self.rows.translate(script, input, &[], need);
            Ok(match role {
                Role::Number => translate(Some(Type::Number))?.text,
                Role::Truth => translate(Some(Type::Truth))?.text,
                Role::Class | Role::Item => translate(None)?.unless_absent().label(),
            })
        };
        call.inputs.iter().zip(call.aggregate.roles()).map(value).collect()
    }

    fn window(&self) -> String {
        match self.groups {
            "" => "OVER ()".to_owned(),
            groups => format!("OVER (PARTITION BY {groups})"),
        }
    }

    /// Two inputs that only spell booleans differently, as 1 and `true` do, get one spelling.
    fn respell_booleans(&mut self, input: &mut Input, scope: &str) {
        let ([x, y], [Role::Class, Role::Class]) = (&input.columns[..], input.aggregate.roles())
        else {
            return;
        };
        let class = input.aggregate.class().unwrap_or("true");
        let (yes, no) = match Value::text(class).to_truth() {
            Ok(Some(true)) => (quoted(class), quoted("false")),
            Ok(Some(false)) => (quoted("true"), quoted(class)),
            _ => return,
        };
        let (used, window) = (input.is_used(), self.window());
        let [seen, kept] = [scope, &used].map(|rows| {
            [x, y].map(|column| format!("list(DISTINCT {column}) FILTER ({rows}) {window}"))
        });
        let applies = self.rows.names.fresh("are_booleans");
        let (seen, kept) = (seen.join(", "), kept.join(", "));
        self.items[1].push(format!(
            "are_booleans(list_concat({seen}),\n    list_intersect({kept})) AS {applies}"
        ));
        for (column, name) in input.columns.iter_mut().zip(["x_class", "y_class"]) {
            let respelt =
                format!("if({applies}, if(as_number({column}) = 1, {yes}, {no}), {column})");
            *column = self.rows.names.fresh(name);
            self.items[2].push(format!("{respelt} AS {column}"));
        }
    }

    /// A missing class is `false` among booleans, and otherwise `0`.
    fn with_zeros(
        &self,
        values: &[String],
        call: &AggregateCall,
        filters: &[String],
    ) -> Vec<String> {
        let inputs = || values.iter().zip(call.aggregate.roles());
        let classes = inputs().filter(|(_, role)| **role == Role::Class);
        let tests: Vec<_> =
            classes.map(|(value, _)| format!("{value} IN ('true', 'false')")).collect();
        let has_booleans =
            format!("bool_or({} AND ({})) {}", all_of(filters), tests.join(" OR "), self.window());
        let filled = |(value, role): (&String, &Role)| match role {
            Role::Number => format!("coalesce({value}, 0e0)"),
            Role::Truth => format!("coalesce({value}, false)"),
            Role::Class => format!("coalesce({value}, if({has_booleans}, 'false', '0'))"),
            Role::Item => value.clone(),
        };
        inputs().map(filled).collect()
    }
}

impl Input {
    fn keep_to_denominator(&mut self) {
        match self.aggregate {
            Aggregate::Precision(_) => self.conditions.push(self.is_class(1)),
            Aggregate::Recall(_) => self.conditions.push(self.is_class(0)),
            Aggregate::CountRows
            | Aggregate::CountPresent
            | Aggregate::F1(_)
            | Aggregate::Plain(_) => {}
        }
    }

    /// Whether a row counts towards this aggregate.
    pub fn is_used(&self) -> String {
        all_of(&self.conditions)
    }

    /// Whether the truth (0) or the prediction (1) is the positive class.
    fn is_class(&self, input: usize) -> String {
        match self.aggregate.class() {
            Some(class) => format!("({} = {})", self.columns[input], quoted(class)),
            None => self.columns[input].clone(),
        }
    }

    /// A call of an aggregate, on the rows that count.
    fn over(&self, call: String) -> String {
        match self.conditions[..] {
            [] => call,
            _ => format!("{call} FILTER ({})", self.is_used()),
        }
    }

    /// The number of trials, for a rate of rows that are counts.
    pub fn trials(&self) -> String {
        format!("coalesce({}, 0)::BIGINT", self.over(format!("fsum({})", self.columns[1])))
    }

    /// A DOUBLE, NULL where undefined; `None` for an aggregate that SQL cannot say briefly.
    pub fn value(&self) -> Option<String> {
        use Statistic::*;
        let over = |call: String| self.over(call);
        let [x, y] = [0, 1].map(|at| self.columns.get(at).map_or("", String::as_str));
        let of_x = |function: &str| over(format!("{function}({x})"));
        let count = |condition: &str| over(format!("count(if({condition}, 1, NULL))"));
        let n = over("count(*)".to_owned());
        let value = match (&self.aggregate, self.aggregate.statistic()) {
            (Aggregate::CountRows | Aggregate::CountPresent, _) => n,
            (Aggregate::Precision(_), _) => format!("{} / {n}", count(&self.is_class(0))),
            (Aggregate::Recall(_), _) => format!("{} / {n}", count(&self.is_class(1))),
            (_, F1) => {
                let (truth, prediction) = (self.is_class(0), self.is_class(1));
                let both = count(&format!("{truth} AND {prediction}"));
                format!("2 * {both} / ({} + {})", count(&truth), count(&prediction))
            }
            (_, Count) => count(x),
            (_, Distinct) => over(format!("count(DISTINCT {x})")),
            (_, Sum) => of_x("fsum"),
            (_, Min) => of_x("min"),
            (_, Max) => of_x("max"),
            (_, Rate) => format!("{} / {n}", count(x)),
            (_, Mean) => format!("{} / {n}", of_x("fsum")),
            (_, Quantile(q)) => over(format!("quantile_cont({x}, {})", double(q))),
            (_, NearestRank(q)) => {
                let rank = format!("greatest(1, ceil({} * {n} * (1 - 1e-14)))::BIGINT", double(q));
                format!("list_sort({})[{rank}]", of_x("list"))
            }
            (_, CountedRate) => {
                let fits = over(format!(
                    "bool_and({x} BETWEEN 0 AND {y} AND {x} % 1 = 0 AND {y} % 1 = 0)"
                ));
                format!("if({fits}, {} / {}, NULL)", of_x("fsum"), over(format!("fsum({y})")))
            }
            (_, WeightedMean) => {
                let [total, weight] = [format!("fsum({x} * {y})"), format!("fsum({y})")].map(over);
                format!("if({} >= 0, {total} / {weight}, NULL)", over(format!("min({y})")))
            }
            (_, Entropy) => format!("if({n} > 0, {}, NULL)", of_x("entropy")),
            (_, StddevPop) => of_x("stddev_pop"),
            (_, VariancePop) => of_x("var_pop"),
            (_, Stddev) => of_x("stddev_samp"),
            (_, Variance) => of_x("var_samp"),
            (_, Geomean) => {
                let logarithm = over(format!("favg(ln(if({x} > 0, {x}, NULL)))"));
                format!("if({} > 0, exp({logarithm}), NULL)", of_x("min"))
            }
            (_, Iqm) => format!("middle_mean({})", of_x("list")),
            (_, Pearson) => over(format!("corr({})", self.columns.join(", "))),
            (_, Spearman | Kendall | Auroc | AveragePrecision | Ece(_) | Ndcg(_))
            | (_, Alpha(_) | PassAtK(_) | PassHatK(_) | BalancedAccuracy | Mcc | Kappa)
            | (_, MacroPrecision(_) | MacroRecall(_) | MacroF1(_) | WeightedF1) => {
                return None;
            }
        };
        Some(format!("finite({value})"))
    }
}
