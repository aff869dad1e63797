//! The addresses of a view's cells, written and resolved.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::{Entry, Kind, View};
use crate::engine::diagnostic::{Code, Problem, Result, did_you_mean, listed};
use crate::engine::figure::{Address, Figure, Group, Part, Target, group_label};
use crate::engine::value::text_key;

/// The column that stands for the leading group of a `table` or `bars` view.
pub const BEST: &str = "best";
/// The key that picks a group by its rank.
pub const BY_RANK: &str = "_rank";

impl Entry {
    pub fn address(&self, view: &str, part: Part) -> String {
        let filter = |(key, value): (&String, &String)| (key.clone(), vec![value.clone()]);
        let address = Address {
            target: Target::parse(view),
            metric: Some(self.column.clone()),
            part,
            filters: self.keys().iter().map(filter).collect(),
            baseline: None,
        };
        address.to_string()
    }
}

impl View {
    /// The names that may follow the view's in an address.
    pub fn columns(&self) -> IndexSet<&str> {
        let entries = self.entries.iter();
        entries.map(|entry| entry.column.as_str()).collect()
    }

    /// The figure of one cell. `filters` are decoded pairs of key and value, in any order.
    pub fn cell(&self, column: &str, filters: &[(String, String)]) -> Result<Figure> {
        let wanted = self.wanted(filters)?;
        let in_column = self.entries.iter().filter(|entry| entry.column == column);
        let is_board = matches!(self.kind, Kind::Table | Kind::Bars);
        if is_board && column == BEST && in_column.clone().next().is_none() {
            return self.lead(&wanted);
        }
        let rank = wanted.get(BY_RANK).filter(|_| wanted.len() == 1).and_then(|it| it.parse().ok());
        let is_wanted = |entry: &&Entry| {
            *entry.keys() == wanted || (rank.is_some() && entry.figure.rank == rank)
        };
        match in_column.clone().find(is_wanted) {
            Some(entry) => Ok(Figure::clone(&entry.figure)),
            None => Err(self.miss(in_column.collect(), column, &wanted)),
        }
    }

    /// The best figure in the main column, or in the one that the key `metric` names.
    fn lead(&self, wanted: &Group) -> Result<Figure> {
        let metric = wanted.get("metric");
        if wanted.len() > usize::from(metric.is_some()) {
            let help =
                "`best` is among all the view's groups; for fewer, add a view with a `where`";
            return Err(self.lacks(format!("`best` by {}", listed(wanted.keys())), help.to_owned()));
        }
        let found = self.leads.iter().find(|lead| metric.is_none_or(|it| *it == lead.column));
        found.map(|lead| Figure::clone(&lead.figure)).ok_or_else(|| {
            let what = metric.map_or("best group".to_owned(), |it| format!("best group by `{it}`"));
            let help = "it needs `by`, a metric with `better = \"higher\"` or `\"lower\"`, and all \
                        its groups under one methodology";
            self.lacks(what, help.to_owned())
        })
    }

    /// Why none of a column's entries has these keys.
    fn miss(&self, entries: Vec<&Entry>, column: &str, wanted: &Group) -> Problem {
        if entries.is_empty() {
            let help = did_you_mean(column, "columns", self.columns());
            return self.lacks(format!("column `{column}`"), help);
        }
        if let Some(rank) = wanted.get(BY_RANK) {
            let ranks: BTreeSet<usize> = entries.iter().filter_map(|it| it.figure.rank).collect();
            let help = match ranks.is_empty() {
                true => "a rank needs a metric with `better`, or a `sort`".to_owned(),
                false => format!(
                    "give `_rank` alone, as one of {}",
                    listed(ranks.iter().map(usize::to_string))
                ),
            };
            return self.lacks(format!("`{column}` at rank {rank}"), help);
        }
        let mut alike: Vec<&Group> = entries.iter().map(|entry| entry.keys()).collect();
        alike.retain(|keys| {
            keys.len() == wanted.len() && wanted.keys().all(|key| keys.contains_key(key))
        });
        if alike.is_empty() {
            return self.wrong_keys(&entries, column, wanted);
        }
        let mut help = String::new();
        for (key, value) in wanted {
            let others: IndexSet<&String> = alike.iter().filter_map(|keys| keys.get(key)).collect();
            alike.retain(|keys| keys.get(key) == Some(value));
            if alike.is_empty() {
                help = did_you_mean(value, &format!("values of `{key}`"), others);
                break;
            }
        }
        self.lacks(format!("`{column}` for {}", group_label(wanted)), help)
    }

    fn wanted(&self, filters: &[(String, String)]) -> Result<Group> {
        let mut wanted = Group::new();
        for (key, value) in filters {
            let value = text_key(value);
            let earlier = wanted.insert(key.clone(), value.to_owned());
            if earlier.is_some_and(|earlier| earlier != value) {
                return Err(self.lacks(
                    format!("cell for several values of `{key}`"),
                    "name one value, or address the run to pool several".to_owned(),
                ));
            }
        }
        Ok(wanted)
    }

    fn wrong_keys(&self, entries: &[&Entry], column: &str, wanted: &Group) -> Problem {
        let shapes: IndexSet<Vec<&String>> =
            (entries.iter().copied()).map(|entry| entry.keys().keys().collect()).collect();

        let forms = shapes.iter().map(|keys| {
            let pairs: Vec<_> = keys.iter().map(|key| format!("{key}=…")).collect();
            let mark = if keys.is_empty() { "" } else { "?" };
            format!("`{}/{column}{mark}{}`", self.name, pairs.join("&"))
        });
        let mut help = format!("write {}", forms.collect::<Vec<_>>().join(" or "));
        if !wanted.is_empty() {
            return self.lacks(format!("`{column}` by {}", listed(wanted.keys())), help);
        }
        if matches!(self.kind, Kind::Table | Kind::Bars) {
            help.push_str(", or give the view `total = true`");
        }
        self.lacks(format!("`{column}` over all its rows"), help)
    }

    fn lacks(&self, what: String, help: String) -> Problem {
        let message = format!("the view `{}` has no {what}", self.name);
        Problem::new(Code::BadAddress, message).help(help)
    }
}
