//! `per` and `strata`: a sample cut into cells, on each of which the metric is worked out by itself.
//!
//! A cell has the rows of one group in one stratum. The rows are read once, and only the numbers
//! that were read are dealt out, so many cells cost little more than one.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::sample::Sample;
use super::{Averaged, Metric, group_label};
use crate::engine::diagnostic::{Result, listed};
use crate::engine::methodology::Averaging;
use crate::engine::stats::strata::{self, Cell};
use crate::engine::stats::{FigureNote, Group, GroupMeans, ObservedArm};
use crate::engine::table::Rows;
use crate::engine::value::natural_order_of_lists;

/// Which cell each row of a sample is in. It is empty for a metric that is not averaged.
#[derive(Default)]
pub(super) struct Layout {
    /// Each cell's keys under `per` and then under `strata`, in natural order.
    pub keys: Vec<Vec<String>>,
    /// The cell of each observed row.
    cell_of: Vec<u32>,
    /// How many cells were left out, as all their rows are missing or excluded.
    emptied: usize,
}

/// What the statistics take of a sample.
pub(super) enum Pieces {
    Whole,
    Strata(Vec<Cell>),
    Groups(GroupMeans),
}

/// The values of some columns that two samples both have.
pub(super) struct Shared {
    pub values: usize,
    /// Whether neither sample has any other.
    pub is_all: bool,
    /// The rows of each sample that have them.
    pub rows: [Vec<u32>; 2],
}

impl Metric {
    /// `observed` and `missing` are among the rows in use, and ascend. A row that counts as zero is
    /// not among the missing.
    pub(super) fn layout(
        &self,
        rows: &Rows<'_>,
        observed: &[u32],
        missing: &[u32],
    ) -> Result<Layout> {
        if self.averaging.is_none() {
            return Ok(Layout::default());
        }
        let (table, columns) = (rows.table, Vec::from_iter(self.averaging.columns().cloned()));
        let grouping = table.grouping(&columns).map_err(|problem| {
            problem.note("the metric is averaged over its values, by `per` or `strata`")
        })?;
        // A cell is kept unless each of its rows was left out as missing. A count skips those anyway.
        let mut is_kept: HashMap<u32, bool> = HashMap::default();
        let (only_counts, mut rest) = (self.only_counts(), observed.iter().peekable());
        for row in &rows.used {
            let is_observed = rest.next_if_eq(&row).is_some();
            *is_kept.entry(grouping.ids[*row as usize]).or_default() |=
                is_observed || only_counts || missing.binary_search(row).is_err();
        }
        if is_kept.keys().any(|&id| grouping.is_incomplete(id)) {
            let lacking =
                |&row: &u32| Some((row, grouping.missing_column(grouping.ids[row as usize])?));
            let (row, column) = rows.used.iter().find_map(lacking).unwrap_or_default();
            let message = format!(
                "`{}` is missing here, and the metric is averaged over it",
                columns[column]
            );
            return Err(table
                .problem_at(row, message)
                .help("exclude such rows, or fill the column in"));
        }
        let excluded = rows.dropped.iter().map(|&row| grouping.ids[row as usize]);
        for id in excluded.filter(|&id| !grouping.is_incomplete(id)) {
            is_kept.entry(id).or_insert(false);
        }
        let kept = is_kept.iter().filter(|(_, is_kept)| **is_kept);
        let mut cells: Vec<_> = kept.map(|(&id, _)| (grouping.keys(id), id)).collect();
        cells.sort_by(|a, b| natural_order_of_lists(&a.0, &b.0));
        let number: HashMap<u32, u32> = cells.iter().map(|(_, id)| *id).zip(0..).collect();
        Ok(Layout {
            cell_of: observed.iter().map(|&row| number[&grouping.ids[row as usize]]).collect(),
            emptied: is_kept.len() - cells.len(),
            keys: cells.into_iter().map(|(keys, _)| keys).collect(),
        })
    }

    pub(super) fn pieces(&self, arm: &ObservedArm, layout: &Layout) -> Pieces {
        if self.averaging.is_none() {
            return Pieces::Whole;
        }
        let groups = self.groups(arm, layout, layout.members().into_iter().enumerate());
        if self.averaging.per.is_empty() {
            return Pieces::Strata(groups.into_iter().flat_map(|group| group.cells).collect());
        }
        Pieces::Groups(self.with_shape(|shape| GroupMeans::of(&groups, shape)))
    }

    /// The averaged metric's value on some rows of a sample, in the cells that have any of them.
    pub(super) fn mean_on(&self, sample: &Sample<'_>, rows: &[u32]) -> Option<f64> {
        let mut members: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
        for &row in rows {
            members.entry(sample.layout.cell_of[row as usize] as usize).or_default().push(row);
        }
        let groups = self.groups(&sample.arm, &sample.layout, members.into_iter());
        self.with_shape(|shape| GroupMeans::of(&groups, shape)).mean()
    }

    /// What the figure is the plain mean of: each group or, without `per`, each stratum.
    pub(super) fn averaged_values(&self, sample: &Sample<'_>) -> Vec<Averaged> {
        let cells = sample.layout.members().into_iter().enumerate();
        let value = |name: String, cells: &[Cell]| {
            let (values, rows) = self.with_shape(|shape| strata::means([cells].into_iter(), shape));
            let value = values.ok().map(|values| values[0]);
            let text =
                value.map_or_else(|| "undefined".to_owned(), |value| self.style.print(value));
            Averaged { name, value, text, n: rows.n }
        };
        let mut values = Vec::new();
        for group in self.groups(&sample.arm, &sample.layout, cells) {
            if self.averaging.per.is_empty() {
                values.extend(group.cells.chunks(1).map(|one| value(one[0].name.clone(), one)));
            } else {
                values.push(value(self.name_of(&group.keys), &group.cells));
            }
        }
        values
    }

    /// Deals the arm's observations out to these cells, which ascend and each list their rows.
    fn groups(
        &self,
        arm: &ObservedArm,
        layout: &Layout,
        members: impl Iterator<Item = (usize, Vec<u32>)>,
    ) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for (number, rows) in members {
            let keys = &layout.keys[number];
            let cell = Cell { name: self.name_of(keys), arm: arm.narrowed(&rows) };
            let keys = &keys[self.averaging.per_keys()];
            match groups.last_mut() {
                Some(group) if group.keys == keys => group.cells.push(cell),
                _ => groups.push(Group { keys: keys.to_vec(), cells: vec![cell] }),
            }
        }
        groups
    }

    fn name_of(&self, keys: &[String]) -> String {
        group_label(&self.averaging.columns().cloned().zip(keys.iter().cloned()).collect())
    }

    /// Notes on cells that the samples lack.
    pub(super) fn averaging_notes(&self, samples: &[&Sample<'_>]) -> Vec<FigureNote> {
        let mut notes = Vec::new();
        let groups = samples.iter().map(|sample| sample.layout.emptied).sum();
        if groups > 0 {
            notes.push(FigureNote::EmptyGroups {
                groups,
                columns: listed(self.averaging.columns()),
            });
        }
        if self.averaging.strata.is_empty() {
            return notes;
        }
        let strata: Vec<_> =
            samples.iter().map(|it| it.layout.values(self.averaging.strata_keys())).collect();
        if samples.iter().any(|sample| sample.layout.is_ragged(&self.averaging)) {
            notes.push(FigureNote::UnevenStrata);
        }
        if strata.iter().any(|these| *these != strata[0]) {
            notes.push(FigureNote::UnsharedStrata);
        }
        notes
    }
}

impl Averaging {
    /// Where the keys under `per` are among a cell's.
    pub(super) fn per_keys(&self) -> Range<usize> {
        0..self.per.len()
    }

    pub(super) fn strata_keys(&self) -> Range<usize> {
        self.per.len()..self.per.len() + self.strata.len()
    }
}

impl Layout {
    /// The rows of each cell.
    fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.keys.len()];
        for (row, cell) in (0..).zip(&self.cell_of) {
            members[*cell as usize].push(row);
        }
        members
    }

    /// The keys of the cell that an observed row is in.
    pub fn keys_at(&self, row: usize) -> &[String] {
        self.cell_of.get(row).map_or(&[], |cell| &self.keys[*cell as usize])
    }

    /// The distinct values of these of the cells' keys.
    fn values(&self, keys: Range<usize>) -> HashSet<&[String]> {
        self.keys.iter().map(|all| &all[keys.clone()]).collect()
    }

    pub fn count_strata(&self, averaging: &Averaging) -> usize {
        self.values(averaging.strata_keys()).len()
    }

    /// Whether some group lacks a stratum that another has.
    pub fn is_ragged(&self, averaging: &Averaging) -> bool {
        self.values(averaging.per_keys()).len() * self.count_strata(averaging) != self.keys.len()
    }

    pub fn shared(layouts: [&Layout; 2], keys: Range<usize>) -> Shared {
        let [ours, theirs] = layouts.map(|layout| layout.values(keys.clone()));
        let both: HashSet<&[String]> = ours.intersection(&theirs).copied().collect();
        let rows_of = |layout: &Layout| {
            let is_shared: Vec<bool> =
                layout.keys.iter().map(|all| both.contains(&all[keys.clone()])).collect();
            let rows = (0..).zip(&layout.cell_of);
            rows.filter(|(_, cell)| is_shared[**cell as usize]).map(|(row, _)| row).collect()
        };
        Shared { values: both.len(), is_all: ours == theirs, rows: layouts.map(rows_of) }
    }
}
