//! A table's first step: its fields, read from the published files with their types stated.

use indexmap::{IndexMap, IndexSet};

use super::relation::Relation;
use super::script::{Script, cannot_say, quoted};
use super::table::RunTables;
use super::typed::{Sql, Type};
use super::{csv, json};
use crate::engine::archive::{Run, SourceFile};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::input::{Format, Reading};
use crate::engine::methodology::TableRule;
use crate::engine::table::{Batch, Fields, ROW, Request, RowFiles, files_of};

/// The column that orders rows as recount reads them. No expression can name it.
pub const POSITION: &str = "\0position";

/// Files that one call of a DuckDB `read_` function can read together.
pub struct FileGroup<'a> {
    pub run: &'a Run,
    pub files: Vec<&'a SourceFile>,
    pub reading: &'a Reading,
    /// The rows that recount's own reader found in the files.
    pub batches: Vec<&'a Batch>,
    pub request: &'a Request,
}

/// The pieces of a `SELECT` that reads a group of files.
pub struct ScanSql {
    /// There is a value for each requested field, or `None` where the files lack it.
    pub values: Vec<Option<Sql>>,
    /// The expressions that order the rows, separated by commas.
    pub position: String,
    /// `FROM` and what follows. It has a column `filename`.
    pub from: String,
}

impl RunTables<'_> {
    /// Reads those of `fields` that the files or their names supply.
    pub(super) fn read(
        &self,
        script: &mut Script,
        table: &str,
        rule: &TableRule,
        fields: &IndexSet<String>,
    ) -> Result<Relation> {
        let taken = files_of(self.methodology, rule, &self.run.names())?;
        let is_named = |field: &&String| {
            *field == "_file" || taken.values().flatten().any(|(name, _)| name == *field)
        };
        let (named, stored): (Vec<_>, Vec<_>) = fields.iter().partition(is_named);
        let stored = stored.into_iter().filter(|field| *field != "_line").chain(rule.unpivoted());
        let stored: IndexSet<&str> = stored.map(String::as_str).collect();
        // Whether any row has a field decides if a joined table supplies it, so they are read.
        let names: Vec<String> = taken.keys().cloned().collect();
        let Fields { request, batches, paths, respelt } =
            Fields::read(self.run, &names, rule, &stored, self.limits)?;
        let sources = sources(self.run, &batches, &request);
        let numbers_rows = paths.get(ROW).is_some_and(|at| !sources.iter().any(|it| it.has(at[0])));
        let mut parts = Vec::new();
        for (number, source) in sources.iter().enumerate() {
            let scan = source.scan(script)?;
            let mut values = IndexMap::new();
            for (field, places) in &paths {
                let found = places.iter().filter_map(|&at| scan.values[at].clone());
                let coalesce =
                    |a: Sql, b: Sql| a.kind.of(format!("coalesce({}, {})", a.text, b.text));
                if let Some(value) = found.reduce(coalesce) {
                    values.insert((*field).to_owned(), value);
                }
            }
            if numbers_rows {
                let file = source.by_file(|file| Some(file.name.clone())).text;
                let row = format!(
                    "(row_number() OVER (PARTITION BY {file} ORDER BY {}))::DOUBLE",
                    scan.position
                );
                values.insert(ROW.to_owned(), Type::Number.of(row));
            }
            for field in &named {
                let of_file = |file: &SourceFile| {
                    if *field == "_file" {
                        return Some(file.name.clone());
                    }
                    let (_, value) =
                        taken.get(&file.name)?.iter().find(|(name, _)| name == *field)?;
                    Some(value.clone())
                };
                values.insert((*field).clone(), source.by_file(of_file));
            }
            if rule.duplicates.is_some() {
                let position = Type::Number.of(format!("[{number}, {}]", scan.position));
                values.insert(POSITION.to_owned(), position);
            }
            parts.push((values, scan.from));
        }
        let mut rows = Relation::union(script, &format!("{table}_read"), &parts);
        if !rule.unpivoted().is_empty() {
            rows = unpivot(script, &format!("{table}_unpivoted"), &rows, rule.unpivoted())?;
        }
        Ok(Relation { respelt, ..rows })
    }
}

/// What `read` would give if the files had every field.
pub fn supposed(rule: &TableRule, fields: &IndexSet<String>) -> Result<Relation> {
    let depth = |field: &String| field.len() - field.trim_end_matches("[]").len();
    if rule.exploded().windows(2).any(|pair| depth(&pair[0]) != depth(&pair[1])) {
        return Err(cannot_say("its parallel lists are not equally deep"));
    }
    let mut rows = Relation::default();
    for field in fields.iter().map(String::as_str).chain([POSITION]).filter(|it| *it != "_line") {
        rows.define(field, Type::Json.of("NULL"));
    }
    Ok(rows)
}

/// Whether the run's record shows nothing that DuckDB could fail to read.
pub fn is_surely_readable(run: &Run) -> bool {
    let mut readings = run.record.row_files().filter_map(|file| file.read.as_ref());
    readings.all(|it| it.encoding.is_utf8() && !it.durations.keys().any(|path| path.contains('.')))
}

fn unpivot(script: &mut Script, step: &str, rows: &Relation, names: &[String]) -> Result<Relation> {
    let mut parts = Vec::new();
    for (number, name) in names.iter().enumerate() {
        let mut values = rows.columns.clone();
        values.insert("_key".to_owned(), Type::Text.of(quoted(name)));
        values.insert("_value".to_owned(), rows.column(name)?.clone());
        if let Some(position) = values.get_mut(POSITION) {
            position.text = format!("list_append({}, {number})", position.text);
        }
        parts.push((values, format!("FROM {}", rows.step)));
    }
    Ok(Relation::union(script, step, &parts))
}

/// The files of these batches, with neighbours that are read alike put together.
fn sources<'a>(run: &'a Run, batches: &'a [Batch], request: &'a Request) -> Vec<FileGroup<'a>> {
    let by_name: IndexMap<_, _> = run.record.row_files().map(|file| (&file.name, file)).collect();
    let of_file = |batches: &'a [Batch]| {
        let file = *by_name.get(&batches[0].file)?;
        let reading = file.read.as_ref()?;
        Some(FileGroup {
            run,
            files: vec![file],
            reading,
            batches: batches.iter().collect(),
            request,
        })
    };
    let mut sources: Vec<FileGroup> = Vec::new();
    for source in batches.chunk_by(|a, b| a.file == b.file).filter_map(of_file) {
        match sources.last_mut() {
            Some(last)
                if last.reading == source.reading
                    && (source.reading.format != Format::Csv || csv::can_share(last, &source)) =>
            {
                last.files.extend(source.files);
                last.batches.extend(source.batches);
            }
            _ => sources.push(source),
        }
    }
    sources
}

impl FileGroup<'_> {
    fn scan(&self, script: &mut Script) -> Result<ScanSql> {
        match self.reading.format {
            Format::Csv => csv::scan(self, script),
            _ if !self.reading.encoding.is_utf8() => Err(self.unreadable_encoding()),
            Format::Jsonl | Format::Json | Format::Parquet => json::scan(self, script),
        }
    }

    pub fn unreadable_encoding(&self) -> Problem {
        let encoding = String::from(self.reading.encoding);
        cannot_say(format!("DuckDB does not read `{}` in {encoding}", self.files[0].name))
    }

    pub fn has(&self, field: usize) -> bool {
        self.batches.iter().any(|batch| batch.seen[field])
    }

    /// The first arguments of a `read_` function.
    pub fn arguments(&self) -> String {
        // DuckDB takes every path for a glob, and `a=b/` for a column.
        let literally = |c: char| {
            if matches!(c, '[' | '*' | '?') { format!("[{c}]") } else { c.into() }
        };
        let paths = self.files.iter().flat_map(|file| self.paths(file));
        let paths: Vec<_> =
            paths.map(|path| quoted(&path.chars().map(literally).collect::<String>())).collect();
        format!("[{}],\n  filename = true, hive_partitioning = false", paths.join(",\n  "))
    }

    fn paths(&self, file: &SourceFile) -> Vec<String> {
        let parts = file.parts.iter();
        parts.map(|part| self.run.place_of(&part.path)).collect()
    }

    /// A text that depends on the file that a row is in.
    fn by_file(&self, text_of: impl Fn(&SourceFile) -> Option<String>) -> Sql {
        let literal = |file| text_of(file).map_or("NULL::VARCHAR".to_owned(), |text| quoted(&text));
        if let [only] = self.files[..] {
            return Type::Text.of(literal(only));
        }
        let mut text = String::from("(CASE replace(filename, '\\', '/')");
        for file in &self.files {
            for path in self.paths(file) {
                text += &format!("\n    WHEN {} THEN {}", quoted(&path), literal(file));
            }
        }
        Type::Text.of(text + " END)")
    }
}
