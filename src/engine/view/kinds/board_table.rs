//! The table of a `table` or `bars` view.

use indexmap::IndexMap;

use super::board::Column;
use crate::engine::diagnostic::Result;
use crate::engine::figure::Part;
use crate::engine::view::builder::{Line, ViewBuilder, label};
use crate::engine::view::{
    Bolding, Cell, CellForm, Entry, Form, Number, Remark, Restate, ViewNote,
};

pub struct Layout<'a> {
    pub cell: Option<&'a CellForm>,
    pub bold: Option<Bolding>,
    /// The column that is set out across the table. A cell without rows is then a dash.
    pub across: Option<&'a String>,
}

impl Layout<'_> {
    /// n gets a column of its own if all the metrics of each row have the same.
    pub fn tabulate(
        &self,
        view: &mut ViewBuilder<'_>,
        columns: &[Column],
        lines: &[Line],
    ) -> Result<()> {
        let sampled = columns.iter().position(|column| !column.is_count).unwrap_or(0);
        let shares_n = self.cell.is_none()
            && lines.iter().all(|line| {
                let n = line.entries[sampled].figure.n_text();
                let mut pairs = line.entries.iter().zip(columns);
                pairs.all(|(entry, column)| column.is_count || entry.figure.n_text() == n)
            });
        let restate = view.restate;
        let header = columns.iter().map(|column| column.heading.as_str());
        let table = view.tabulate(lines, header.chain(shares_n.then_some("n")), |view, line| {
            let n = &line.entries[sampled];
            let cell = |(entry, column)| self.cell(view, entry, column, shares_n.then_some(n));
            let cells = line.entries.iter().zip(columns).map(cell);
            cells.chain(shares_n.then(|| view.n_cell(n))).collect()
        });
        let mut notes = Vec::from_iter(self.bold.map(ViewNote::Bold));
        if let Some(form) = self.cell {
            let numbers = table.rows.iter_mut().flatten().filter_map(|cell| match cell {
                Cell::Number(number) if number.form == Form::Bare => Some(number),
                _ => None,
            });
            notes.splice(0..0, self.word(form, restate, numbers.collect())?);
        } else if columns.iter().any(Column::has_ties) {
            notes.push(ViewNote::TieMark);
        }
        view.notes.extend(notes);
        Ok(())
    }

    /// `n` is the entry whose n has a column of its own.
    fn cell(
        &self,
        view: &ViewBuilder<'_>,
        entry: &Entry,
        column: &Column,
        n: Option<&Entry>,
    ) -> Cell {
        let figure = &entry.figure;
        if self.across.is_some()
            && figure.value.is_none()
            && figure.n == 0
            && figure.left_out_texts().next().is_none()
        {
            return Cell::blank();
        }
        let left_out = |entry: &Entry| (entry.figure.missing, entry.figure.undecided);
        let form = match (column.is_count, n) {
            (true, Some(n)) if left_out(entry) == left_out(n) => Form::Bare,
            (true, _) => Form::Denominator,
            (false, _) if self.cell.is_some() && figure.value.is_some() => Form::Bare,
            (false, Some(_)) => Form::Interval,
            (false, None) => Form::Full,
        };
        let remark = column.remark(entry);
        let is_bold = match self.bold {
            Some(Bolding::Best) => remark == Some(Remark::Best),
            Some(Bolding::Tied) => remark.is_some(),
            None => false,
        };
        let remark = remark.filter(|_| self.cell.is_none());
        Cell::Number(Number { remark, is_bold, ..view.number(entry, Part::Value, form) })
    }

    /// Puts the numbers into the form of the view's `cell`, and gives the notes that say what that
    /// form leaves out: the name of the spread, and each cell's n.
    fn word(
        &self,
        form: &CellForm,
        restate: Restate,
        mut numbers: Vec<&mut Number>,
    ) -> Result<Vec<ViewNote>> {
        let mut sizes: IndexMap<String, Vec<String>> = IndexMap::new();
        let mut has_spread = false;
        for number in &mut numbers {
            let (figure, mut worded) = (&number.figure, form.word(&number.figure, restate)?);
            has_spread |= worded.shown != worded.statement;
            worded.shown.extend(figure.pooling.version.iter().map(|it| format!(" (under {it})")));
            // An average has the rows of the cells beside it.
            if self.across.is_none_or(|across| figure.group.contains_key(across)) {
                sizes.entry(figure.n_text()).or_default().push(label(&figure.group));
            }
            number.worded = Some(worded);
        }
        let Some(first) = numbers.first() else { return Ok(Vec::new()) };
        if form.names_spread() && !has_spread {
            return Err(form.misfit(&first.figure));
        }
        let level = numbers.iter().find_map(|number| number.figure.level_text());
        let mut notes = Vec::from_iter(form.terms(level).map(ViewNote::CellTerms));
        sizes.sort_by(|_, ours, _, theirs| theirs.len().cmp(&ours.len()));
        let mut sizes = sizes.into_iter();
        if let Some((usual, _)) = sizes.next() {
            let others = sizes.map(|(size, groups)| format!("{} ({size})", groups.join("; ")));
            notes.push(ViewNote::CellSizes { usual, others: others.collect() });
        }
        Ok(notes)
    }
}
