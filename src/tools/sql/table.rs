//! A methodology's table as steps of the query: read or roll up, key, join, columns, exclude.

use indexmap::{IndexMap, IndexSet};

use super::aggregate::Inputs;
use super::files::{self, POSITION};
use super::relation::Relation;
use super::script::{Script, all_of, cannot_say, quoted, select};
use super::typed::{Sql, Type};
use crate::engine::archive::Run;
use crate::engine::diagnostic::Result;
use crate::engine::expr::Formula;
use crate::engine::methodology::{Duplicates, Join, Methodology, TableRule};
use crate::engine::table::{Limits, TablePlan, Wanted};

/// For each column of a roll-up, its aggregates.
type Aggregates<'a> = IndexMap<&'a str, Vec<Sql>>;

/// The tables of one run under one methodology.
pub struct RunTables<'a> {
    pub run: &'a Run,
    pub methodology: &'a Methodology,
    pub limits: &'a Limits,
    /// A trial reads no file, and takes every field to be there.
    pub is_trial: bool,
}

impl RunTables<'_> {
    /// The rows that are not excluded, with those of the wanted columns that the table has.
    pub fn build(&self, script: &mut Script, name: &str, wanted: &[&str]) -> Result<Relation> {
        let rule = self.methodology.table(name)?;
        let columns = wanted.iter().map(|column| (*column).to_owned()).collect();
        let TablePlan { fields, derived, .. } =
            TablePlan::new(name, rule, &mut Wanted::from([(name.to_owned(), columns)]));
        let (mut rows, aggregates) = match &rule.from {
            Some(from) => self.roll_up(script, name, rule, from, &derived)?,
            None if self.is_trial => (files::supposed(rule, &fields)?, Aggregates::new()),
            None => (self.read(script, name, rule, &fields)?, Aggregates::new()),
        };
        self.add_run_columns(&mut rows, &fields);
        keep_unique(script, &mut rows, name, rule)?;
        for join in &rule.join {
            self.join(script, &mut rows, name, join, &fields)?;
        }
        for field in &fields {
            if rule.is_optional(field) && !rows.has_exactly(field) {
                rows.columns.insert(field.clone(), Type::Null.of("NULL"));
            }
        }
        for (column, formula) in derived {
            let aggregates = aggregates.get(column).map_or(&[][..], Vec::as_slice);
            let value = rows.translate(script, formula, aggregates, None)?;
            let item = rows.define(column, value);
            rows.extend(script, &format!("{name}_with_{column}"), vec![item]);
        }
        for (reason, condition) in &rule.exclude {
            let clause = format!("WHERE {} IS NOT TRUE", rows.condition(script, condition)?);
            rows.narrow(script, &format!("{name}_without_{reason}"), &clause);
        }
        Ok(rows)
    }

    fn add_run_columns(&self, rows: &mut Relation, fields: &IndexSet<String>) {
        let record = &self.run.record;
        for field in fields {
            let value = match field.as_str() {
                "_run" => Some(record.name.as_str()),
                "_date" => Some(self.run.place.day()),
                "_kind" => record.kind.as_deref(),
                _ => match field.strip_prefix("_meta.").and_then(|key| record.meta.get(key)) {
                    Some(value) => Some(value.as_str()),
                    None => continue,
                },
            };
            let value = value.map_or(Type::Null.of("NULL"), |text| Type::Text.of(quoted(text)));
            rows.columns.insert(field.clone(), value);
        }
    }

    fn join(
        &self,
        script: &mut Script,
        rows: &mut Relation,
        name: &str,
        join: &Join,
        fields: &IndexSet<String>,
    ) -> Result<()> {
        let prefix = format!("{}.", join.table.value);
        let lacking = fields.iter().filter(|field| !rows.has_exactly(field));
        let lacking: Vec<(&str, &str)> = lacking
            .map(|field| (field.as_str(), field.strip_prefix(&prefix).unwrap_or(field)))
            .collect();
        let wanted =
            lacking.iter().map(|(_, theirs)| *theirs).chain(join.on.iter().map(String::as_str));
        let mut other = self.build(script, &join.table, &wanted.collect::<Vec<_>>())?;
        let mut matches = Vec::new();
        for column in join.on.iter() {
            let (ours, theirs) =
                (within("ours", rows.column(column)?), within("theirs", other.column(column)?));
            matches.push(format!("{} = {}", ours.label(), theirs.label()));
        }
        // A constant must come through the join too, to be missing where there is no match.
        let constants =
            other.columns.clone().into_iter().filter(|(_, value)| !is_identifier(value));
        let constants = constants.map(|(column, value)| other.define(&column, value)).collect();
        other.extend(script, &join.table, constants);
        let mut items = vec!["ours.*".to_owned()];
        for (ours, theirs) in lacking {
            let is_exact = other.has_exactly(theirs);
            if let Some(value) = other.columns.get(theirs)
                && (is_exact || !rows.columns.contains_key(ours))
            {
                rows.respelt.swap_remove(ours);
                rows.respelt.extend((!is_exact).then(|| ours.to_owned()));
                items.push(rows.define(ours, within("theirs", value)));
            }
        }
        let (ours, theirs, on) = (&rows.step, &other.step, all_of(&matches));
        let from = format!("FROM {ours} AS ours LEFT JOIN {theirs} AS theirs\n  ON {on}");
        rows.step = script.step(&format!("{name}_with_{}", join.table.value), select(items, &from));
        Ok(())
    }

    fn roll_up<'a>(
        &self,
        script: &mut Script,
        name: &str,
        rule: &TableRule,
        from: &str,
        derived: &[(&'a str, &Formula)],
    ) -> Result<(Relation, Aggregates<'a>)> {
        let calls = derived.iter().flat_map(|(_, formula)| &formula.aggregates);
        let wanted =
            calls.flat_map(|call| call.columns()).chain(rule.group_by.iter().map(String::as_str));
        let source = self.build(script, from, &wanted.collect::<Vec<_>>())?;
        let (mut rows, mut items) = (Relation::default(), Vec::new());
        for column in rule.group_by.iter() {
            let value = source.column(column)?;
            items.push(rows.define(column, value.kind.of(format!("first({})", value.text))));
        }
        let groups = source.labels(&rule.group_by)?;
        let missing = rule.missing.or(self.methodology.statistics.missing).unwrap_or_default();
        let mut inputs = Inputs::new(source, &groups);
        let mut aggregates = Aggregates::new();
        for (column, formula) in derived {
            for input in inputs.observe(script, formula, &[], missing)? {
                let Some(value) = input.value() else {
                    let why =
                        format!("the roll-up's column `{column}` uses an aggregate that SQL lacks");
                    return Err(cannot_say(why));
                };
                let identifier = rows.names.fresh(&format!("for_{column}"));
                items.push(format!("{value} AS {identifier}"));
                aggregates.entry(*column).or_default().push(Type::Number.of(identifier));
            }
        }
        let from = inputs.finish(script, &format!("{name}_inputs"));
        items.push(format!("count(*) AS {}", rows.names.fresh("size")));
        let grouping = if groups.is_empty() {
            "HAVING count(*) > 0".to_owned()
        } else {
            format!("GROUP BY {groups}")
        };
        rows.step = script
            .step(&format!("{name}_groups"), select(items, &format!("FROM {from}\n{grouping}")));
        Ok((rows, aggregates))
    }
}

fn keep_unique(
    script: &mut Script,
    rows: &mut Relation,
    name: &str,
    rule: &TableRule,
) -> Result<()> {
    let direction = match rule.duplicates.as_deref() {
        Some(Duplicates::First) => "ASC",
        Some(Duplicates::Last) => "DESC",
        _ => return Ok(()),
    };
    let Some(position) = rows.columns.get(POSITION) else {
        return Err(cannot_say("in SQL, the groups of a roll-up have no first or last"));
    };
    let clause = format!(
        "QUALIFY row_number() OVER (PARTITION BY {} ORDER BY {} {direction}) = 1",
        rows.labels(rule.key_columns())?,
        position.text
    );
    rows.narrow(script, &format!("{name}_unique"), &clause);
    Ok(())
}

fn is_identifier(value: &Sql) -> bool {
    value.text.starts_with('"')
}

/// A column of one side of a join.
fn within(side: &str, value: &Sql) -> Sql {
    if is_identifier(value) {
        value.kind.of(format!("{side}.{}", value.text))
    } else {
        value.clone()
    }
}
