//! The flags of `calc` that say how files become the rows of a table.

use indexmap::IndexSet;

use super::flag;
use crate::cli::choices::one_of;
use crate::engine::diagnostic::{Code, OneOrMany, Problem, Result};
use crate::engine::methodology::{Duplicates, TableRule};

#[derive(clap::Args)]
pub struct ShapeFlags {
    /// Where the rows are in a JSON document; `.` is its root
    #[arg(long, value_name = "PATH", help_heading = "Shape")]
    at: Option<String>,
    /// Repeat each row for every element of this field, or of these parallel lists; `a[]` goes
    /// into a list of lists
    #[arg(long, value_name = "FIELD", help_heading = "Shape")]
    explode: Vec<String>,
    /// Repeat each row for each of these columns, with its name in `_key` and its value in `_value`
    #[arg(long, value_name = "COL", help_heading = "Shape")]
    unpivot: Vec<String>,
    /// Columns that together must be unique
    #[arg(long, value_name = "COL", value_delimiter = ',', help_heading = "Shape")]
    key: Vec<String>,
    /// Which of the rows that share a key to keep
    #[arg(long, value_name = "RULE", help_heading = "Shape", value_parser = one_of::<Duplicates>())]
    duplicates: Option<Duplicates>,
}

impl ShapeFlags {
    pub fn lay_over(&self, table: &mut TableRule) -> Result<()> {
        table.at = self.at.clone().or(table.at.take());
        if !self.explode.is_empty() {
            table.explode = Some(flag("--explode", names_in(&self.explode)));
        }
        if !self.unpivot.is_empty() {
            table.unpivot = Some(flag("--unpivot", names_in(&self.unpivot)));
        }
        if !self.key.is_empty() {
            table.key = Some(flag("--key", OneOrMany(self.key.clone())));
        }
        if let Some(rule) = self.duplicates {
            table.duplicates = Some(flag("--duplicates", rule));
        }
        if table.duplicates.is_some() && table.key.is_none() {
            return Err(Problem::new(Code::BadConfig, "`--duplicates` needs `--key`")
                .help("name the columns that identify a row"));
        }
        Ok(())
    }
}

/// The distinct names between the commas. A name in double quotes may hold a comma itself.
fn names_in(lists: &[String]) -> OneOrMany {
    let mut is_quoted = false;
    let mut is_separator = |c: char| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    };
    let mut names = IndexSet::new();
    for list in lists {
        names.extend(list.split(&mut is_separator).map(|name| name.trim().to_owned()));
    }
    OneOrMany(Vec::from_iter(names))
}
