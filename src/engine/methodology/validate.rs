//! The faults in rules that can be found without any rows.

use foldhash::HashMap;
use serde::Deserialize;

use super::metric::check_unit;
use super::{Methodology, Pattern, TableRule};
use crate::engine::diagnostic::{Code, Located, OneOrMany, Problem, Result, Source, parse_toml};
use crate::engine::expr::Formula;

/// Refuses a file from a later release before its unknown keys can be blamed on a typo.
pub fn check_format(source: &Source) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<Located<u32>>,
    }
    if let Some(format) = parse_toml::<Versioned>(source)?.format
        && format.value != 1
    {
        let message =
            format!("this file has format {}, and this recount reads format 1", format.value);
        return Err(format.problem(Code::BadConfig, message).help("install a newer recount"));
    }
    Ok(())
}

pub(super) fn check_globs(globs: &Located<OneOrMany>) -> Result<()> {
    for glob in globs.iter() {
        Pattern::parse(glob).map_err(|problem| globs.cite(problem))?;
    }
    Ok(())
}

/// Refuses a name that could not stand in an address.
pub fn check_name(what: &str, name: &str, allows_dots: bool) -> Result<()> {
    let fits = |c: char| c.is_alphanumeric() || c == '_' || c == '-' || (allows_dots && c == '.');
    if !name.is_empty() && name.chars().all(fits) && !name.starts_with(['.', '-']) {
        return Ok(());
    }
    Err(Problem::new(Code::BadConfig, format!("`{name}` cannot be the name of a {what}"))
        .help("use letters, digits, `_` and `-`, since the name stands in addresses"))
}

/// Everything that `roots` lead to, each after all that it depends on; or a circle among them.
/// It keeps its own stack, so no chain is too long.
pub fn dependency_order<'a>(
    roots: impl IntoIterator<Item = &'a str>,
    depends_on: impl Fn(&'a str) -> Vec<&'a str>,
) -> Result<Vec<&'a str>, Vec<&'a str>> {
    let mut is_done: HashMap<&str, bool> = HashMap::default();
    let mut order = Vec::new();
    let mut path = Vec::new();
    let mut pending = vec![roots.into_iter().collect::<Vec<_>>().into_iter()];
    while let Some(siblings) = pending.last_mut() {
        let Some(name) = siblings.next() else {
            pending.pop();
            if let Some(finished) = path.pop() {
                is_done.insert(finished, true);
                order.push(finished);
            }
            continue;
        };
        match is_done.get(name) {
            Some(true) => {}
            Some(false) => {
                let circle = path.into_iter().skip_while(|step| *step != name);
                return Err(circle.chain([name]).collect());
            }
            None => {
                is_done.insert(name, false);
                path.push(name);
                pending.push(depends_on(name).into_iter());
            }
        }
    }
    Ok(order)
}

impl Methodology {
    pub(super) fn validate(&self) -> Result<()> {
        if let Some(version) = &self.version {
            check_name("version", version, true).map_err(|problem| version.cite(problem))?;
        }
        self.statistics.validate()?;
        for table in self.tables.values() {
            table.sources().try_for_each(|source| self.table_name(Some(source)).map(drop))?;
            table.validate()?;
        }
        self.table_order(self.tables.keys().map(String::as_str))?;
        for table in self.tables.values().filter(|table| table.from.is_none()) {
            if let Some(joined) = table.sources().find(|source| self.spans_runs(source)) {
                let message = format!("only a roll-up can join `{}`, which spans runs", **joined);
                let help = "make this table a roll-up, or remove `across_runs`";
                return Err(joined.problem(Code::BadConfig, message).help(help));
            }
        }
        for (name, metric) in &self.metrics {
            check_name("metric", name, false).map_err(|problem| metric.cite(problem))?;
            if metric.formula.is_none() || name == "count" {
                let message =
                    format!("the metric `{name}` needs a `value` and a name other than `count`");
                let help = "write it as `value = \"rate(correct)\"`; `count` is built in";
                return Err(metric.problem(Code::BadConfig, message).help(help));
            }
            self.table_name(metric.table.as_ref())?;
            metric.validate()?;
        }
        for gate in &self.gates {
            if let Some(test) = gate.tests.first() {
                let message = "a methodology's gate cannot test an address";
                let help = "use `require`, or move the gate to recount.toml";
                return Err(test.figure.problem(Code::BadConfig, message).help(help));
            }
            self.table_name(gate.table.as_ref())?;
            gate.validate()?;
        }
        Ok(())
    }

    /// Whether the table, or one that it is built from, is a roll-up across runs.
    pub fn spans_runs(&self, table: &str) -> bool {
        let chain = self.table_order([table]).unwrap_or_default();
        chain.iter().any(|name| self.tables.get(*name).is_some_and(|rule| rule.across_runs))
    }

    /// These tables and those that they are built from, sources first.
    pub fn table_order<'a>(
        &'a self,
        tables: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<&'a str>> {
        let sources = |name: &str| self.tables.get(name).into_iter().flat_map(TableRule::sources);
        let source_names = |name| sources(name).map(|source| source.as_str()).collect();
        dependency_order(tables, source_names).map_err(|circle| {
            let message = format!("a table is built from itself: {}", circle.join(" → "));
            let problem = match sources(circle[0]).last() {
                Some(source) => source.problem(Code::BadConfig, message),
                None => Problem::new(Code::BadConfig, message),
            };
            problem.help("change `from` or `join` so that the chain ends at files")
        })
    }
}

impl TableRule {
    /// These names and the derived columns that they need, inputs first.
    pub fn column_order<'a>(
        &'a self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<&'a str>> {
        let inputs = |name| self.columns.get(name).into_iter().flat_map(Formula::names).collect();
        dependency_order(names, inputs).map_err(|circle| {
            let message = format!("a column is defined by itself: {}", circle.join(" → "));
            let help = "a column hides the field of the same name, so give it a new one";
            self.columns[circle[0]].problem(Code::BadExpression, message).help(help)
        })
    }

    fn validate(&self) -> Result<()> {
        let refuse = |place: &Located<String>, message: &str, help: &str| {
            Err(place.problem(Code::BadConfig, message).help(help))
        };
        if let Some(files) = &self.files {
            check_globs(files)?;
        }
        if let Some(from) = &self.from {
            if self.group_by.is_empty() {
                let help = "list the columns that make one of its rows";
                return refuse(from, "a roll-up needs `group_by`", help);
            }
            if self.reads_files() {
                let help = "move `files`, `at`, `explode` and `unpivot` to its source table";
                return refuse(from, "a roll-up reads no files", help);
            }
        } else if !self.group_by.is_empty() || self.missing.is_some() || self.across_runs {
            let message = "a table has `group_by`, `missing` or `across_runs` but no `from`";
            let help = "these keys belong to a roll-up: \
                        name the table that it is made from, as `from = \"rows\"`";
            return Err(Problem::new(Code::BadConfig, message).help(help));
        } else {
            self.columns.values().try_for_each(Formula::require_row_level)?;
        }
        let mut seen = foldhash::HashSet::default();
        if let Some(unpivot) = &self.unpivot
            && let Some(name) = unpivot.iter().find(|name| !seen.insert(*name))
        {
            let problem =
                unpivot.problem(Code::BadConfig, format!("`unpivot` names `{name}` twice"));
            return Err(problem.help("name it once, or its values would count twice"));
        }
        if let Some(duplicates) = &self.duplicates
            && self.key_columns().is_empty()
        {
            let problem = duplicates.problem(Code::BadConfig, "`duplicates` needs a `key`");
            return Err(problem.help("list the columns that identify a row"));
        }
        if let Some(join) = self.join.iter().find(|join| join.on.is_empty()) {
            let help = "list the shared columns in `on`";
            return refuse(&join.table, "this join matches on nothing", help);
        }
        self.exclude.values().try_for_each(Formula::require_row_level)?;
        self.column_order(self.columns.keys().map(String::as_str))?;
        check_unit(self.unit.as_ref())
    }
}
