//! Finding the delimiter and the header from the start of a file.

use std::cmp::Reverse;

use super::header::{self, Header};
use super::headless::{doubt_hash, doubt_header, doubt_row};
use super::preamble::{header_among, header_under_notes};
use super::sample::{SampledRecord, sample};
use crate::engine::diagnostic::{Code, Problem, Result, Severity};
use crate::engine::input::{Delimiter, Hints, InputFormat, Reading, extension};

/// Of two that fit equally the earlier wins: a comma is the likeliest to be part of a cell.
const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];

/// The start of the file as one delimiter splits it.
struct Candidate {
    delimiter: Delimiter,
    records: Vec<SampledRecord>,
    /// In a file without a header, this is the first row.
    header: usize,
}

/// Fills in where the cells and the names of the columns are, and gives the warnings about that.
pub fn find(name: &str, start: &str, hints: &Hints, reading: &mut Reading) -> Result<Vec<Problem>> {
    // The header line 0 says that there is none, and so settles any doubt about the first row.
    let is_headless = hints.header_line == Some(0);
    if is_headless && hints.columns.is_empty() {
        let problem = Problem::cannot_run("`--header-line 0` leaves the columns without names");
        return Err(problem.help("name them with `--columns A,B`"));
    }
    let hints = &Hints { header_line: hints.header_line.filter(|line| *line > 0), ..hints.clone() };
    let declared = declared_delimiter(start);
    let first_line = hints.header_line.unwrap_or(1 + u32::from(declared.is_some()));
    let mut chosen = choose(name, start, hints, declared, first_line);
    match chosen.delimiter {
        Delimiter::Char(delimiter) => reading.delimiter = Some(delimiter),
        Delimiter::Whitespace => reading.whitespace = true,
    }
    let mut doubts = Vec::new();
    if !hints.columns.is_empty() {
        let doubt = chosen.take_names(hints, first_line, reading);
        if !is_headless {
            doubts.extend(doubt);
        }
    } else if chosen.records.is_empty() {
        reading.header_line = Some(first_line);
    } else {
        if hints.header_line.is_none() {
            doubts.extend(chosen.pass_notes());
        }
        let is_given = hints.header_line.is_some() || !doubts.is_empty();
        doubts.extend(chosen.find_names(name, hints, is_given, reading));
    }
    if hints.delimiter.is_none()
        && chosen.width() == 1
        && reading.columns.len() < 2
        && let Some(doubt) = doubt_spaces(start, first_line)
    {
        // Advice on a header of one column would be wrong once the cells are parted.
        doubts = vec![doubt];
    }
    let line = chosen.records.get(chosen.header).map_or(first_line, |record| record.line);
    let placed = doubts.into_iter().map(|doubt| doubt.in_file(name).on_line(line as usize));
    placed.map(|doubt| if doubt.is_error() { Err(doubt) } else { Ok(doubt) }).collect()
}

fn choose(
    name: &str,
    start: &str,
    hints: &Hints,
    declared: Option<char>,
    first_line: u32,
) -> Candidate {
    let candidate = |delimiter| {
        let records = sample(start, delimiter, first_line);
        let header = if hints.header_line.is_some() {
            0
        } else if hints.columns.is_empty() {
            header_among(&records)
        } else {
            let is_comment = |record: &&SampledRecord| {
                record.cells[0].starts_with("# ")
                    || (record.cells[0] == "#" && delimiter == Delimiter::Whitespace)
            };
            records.iter().take_while(is_comment).count()
        };
        Candidate { delimiter, records, header }
    };
    let tabs = (hints.input == Some(InputFormat::Tsv)).then_some('\t');
    if let Some(delimiter) = hints.delimiter.or(tabs.or(declared).map(Delimiter::Char)) {
        return candidate(delimiter);
    }
    let usual = Delimiter::Char(if extension(name) == "tsv" { '\t' } else { ',' });
    if hints.columns.len() == 1 {
        return candidate(usual);
    }
    if is_quoted_and_spaced(start) {
        return Candidate { header: 0, ..candidate(Delimiter::Whitespace) };
    }
    let fitting = DELIMITERS.map(Delimiter::Char).map(candidate).into_iter();
    match fitting.filter(Candidate::is_table).min_by_key(|it| Reverse(it.merit())) {
        Some(best) => best,
        None if hints.columns.is_empty() => {
            Candidate { header: 0, ..candidate(usual) }.below_title()
        }
        None => candidate(usual),
    }
}

/// Whether the first line is like `"a" "b"`, as R's `write.table` starts.
fn is_quoted_and_spaced(start: &str) -> bool {
    let line = start.lines().next().unwrap_or_default();
    let inside = line.strip_prefix('"').and_then(|line| line.strip_suffix('"')).unwrap_or_default();
    inside.contains("\" \"") && inside.split("\" \"").all(|name| !name.contains('"'))
}

/// Warns of a file that is read as one column, although spaces part it into several.
fn doubt_spaces(start: &str, first_line: u32) -> Option<Problem> {
    let records = sample(start, Delimiter::Whitespace, first_line);
    let width = records.get(1)?.cells.len();
    let is_row = |record: &SampledRecord| record.cells.len() == width && record.has_number();
    if width == 1 || records[0].cells.len().abs_diff(width) > 1 || !records[1..].iter().all(is_row)
    {
        return None;
    }
    let message = format!("the file is read as one column, but spaces part each line into {width}");
    let problem = Problem::new(Code::BadRows, message).with_severity(Severity::Warning);
    Some(problem.help("pass `--delimiter whitespace`, or `--delimiter ,` if it is one column"))
}

/// Reads the line, such as `sep=;`, with which Excel names the delimiter.
fn declared_delimiter(start: &str) -> Option<char> {
    let line = start.split(['\r', '\n']).next()?.trim_matches(['"', ' ']);
    match line.strip_prefix("sep=")?.as_bytes() {
        [byte] => Some(char::from(*byte)),
        _ => None,
    }
}

impl Candidate {
    fn width(&self) -> usize {
        self.records.get(self.header).map_or(0, |header| header.cells.len())
    }

    fn rows(&self) -> &[SampledRecord] {
        self.records.get(self.header + 1..).unwrap_or_default()
    }

    /// The share of the rows that are as wide as the header, in tenths.
    fn fit(&self) -> usize {
        let fitting = self.rows().iter().filter(|row| row.cells.len() == self.width());
        (10 * fitting.count()).checked_div(self.rows().len()).unwrap_or(10)
    }

    fn is_table(&self) -> bool {
        self.width() > 1 && (self.header == 0 || self.fit() >= 5)
    }

    /// A header's own line is the best evidence: under `id;x`, the rows `a;1,5` also split evenly
    /// at the comma, but only by taking the header for a title.
    fn merit(&self) -> (bool, Reverse<u32>, usize, usize) {
        let line = self.records.get(self.header).map_or(0, |header| header.line);
        (self.fit() >= 5, Reverse(line), self.fit(), self.width())
    }

    /// In one column, nothing is wider than a title; one is known by the blank line under it and
    /// by the name that then stands over the numbers.
    fn below_title(mut self) -> Candidate {
        if let [_, name, rows @ ..] = &self.records[..]
            && name.follows_blank
            && crate::engine::value::Value::text(&*name.cells[0]).to_number().is_err()
            && !rows.is_empty()
            && rows.iter().all(SampledRecord::is_all_numbers)
        {
            self.header = 1;
        }
        self
    }

    /// Moves the header under any scattered notes, and warns of that.
    fn pass_notes(&mut self) -> Option<Problem> {
        let first_line = self.records[self.header].line;
        self.header += header_under_notes(&self.records[self.header..])?;
        let line = self.records[self.header].line;
        let message =
            format!("line {line} is taken for the header, and the lines above it for notes");
        Some(Problem::new(Code::BadRows, message).with_severity(Severity::Warning).help(format!(
            "confirm it with `--header-line {line}`; if the header starts on line {first_line}, \
             add `--columns` with a name for each column"
        )))
    }

    /// Takes the names that the user gave, in place of a header or for want of one.
    fn take_names(&self, hints: &Hints, first_line: u32, reading: &mut Reading) -> Option<Problem> {
        reading.columns.clone_from(&hints.columns);
        reading.header_line = hints.header_line;
        let first = self.records.get(self.header);
        if hints.header_line.is_some() {
            reading.first_line = Some(first.map_or(first_line + 1, SampledRecord::next_line));
            return None;
        }
        let comments = self.records[..self.header].last();
        reading.first_line = Some(comments.map_or(first_line, SampledRecord::next_line));
        doubt_row(first?, self.rows(), &hints.columns)
    }

    /// Takes the names from the file, and gives any reason to doubt them. There are records.
    /// A header whose line `is_given` has no further lines, unless its names repeat.
    fn find_names(
        &self,
        file: &str,
        hints: &Hints,
        is_given: bool,
        reading: &mut Reading,
    ) -> Option<Problem> {
        // The top of several levels can look like a title.
        let mut tops = self.header.saturating_sub(1)..=self.header;
        let line = &self.records[self.header];
        let is_whole = is_given && header::are_distinct(&line.cells);
        let levels = if is_whole {
            None
        } else {
            tops.find_map(|top| Some((top, header::of_levels(&self.records[top..])?)))
        };
        let is_ruled = self.delimiter == Delimiter::Char('|')
            && self.rows().first().is_some_and(header::is_rule);
        let own = || Header { names: line.cells.clone(), length: 1 + usize::from(is_ruled) };
        let (top, Header { mut names, length }) = levels.unwrap_or_else(|| (self.header, own()));
        let (first, rows) = (&self.records[top], &self.records[top + length..]);
        reading.header_line = Some(hints.header_line.unwrap_or(first.line));

        let are_quoted = first.starts_with_quote && rows.iter().all(|row| row.starts_with_quote);
        // Without quotes, a cell too many after a comma is more likely a decimal comma.
        let has_row_names = header::has_row_names(first, rows)
            && (are_quoted || self.delimiter != Delimiter::Char(','));
        if has_row_names {
            names.insert(0, String::new());
        }
        // NumPy and gnuplot write the header as a comment.
        let is_comment = names[0] == "#"
            && self.delimiter == Delimiter::Whitespace
            && rows.first().is_some_and(|row| row.cells.len() + 1 == names.len());
        if is_comment {
            names.remove(0);
        }
        if header::name_index(&mut names, rows) || has_row_names || is_comment || length > 1 {
            reading.columns = names;
            reading.first_line = Some(self.records[top + length - 1].next_line());
        }
        if hints.header_line.is_some() || is_comment || length > 1 {
            return None;
        }
        if has_row_names {
            return (!are_quoted).then(|| unsure_row_names(first.line));
        }
        let plain_text = !matches!(extension(file).as_str(), "csv" | "tsv");
        if self.delimiter == Delimiter::Whitespace && first.cells[0] == "#" {
            return doubt_hash(first, rows);
        }
        unnamed_column(first, rows).or_else(|| doubt_header(first, rows, plain_text))
    }
}

fn unsure_row_names(line: u32) -> Problem {
    let message = "the rows have a cell more than the header, so their first is taken for a label";
    Problem::new(Code::BadRows, message).with_severity(Severity::Warning).help(format!(
        "if so, as in a table from R, confirm it with `--header-line {line}`; \
         if not, add `--columns` with a name for every cell"
    ))
}

fn unnamed_column(header: &SampledRecord, rows: &[SampledRecord]) -> Option<Problem> {
    let has_values = |column: usize| {
        rows.iter().filter_map(|row| row.cells.get(column)).any(|cell| !cell.is_empty())
    };
    let mut after_index = header.cells.iter().enumerate().skip_while(|(_, name)| name.is_empty());
    let (column, _) = after_index.find(|(column, name)| name.is_empty() && has_values(*column))?;
    let message = format!("column {} has values, but no name in the header", column + 1);
    Some(Problem::new(Code::BadRows, message).help(format!(
        "if this line is the header, `--header-line {}` leaves that column unread; if the file \
         has no header, name its columns with `--columns`",
        header.line
    )))
}
