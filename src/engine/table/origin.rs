//! Where each row came from.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Origin<'a> {
    /// The run's name, which is empty for loose files.
    pub run: &'a str,
    pub file: &'a str,
    pub line: u32,
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Debug, Default)]
pub struct Origins {
    stretches: Vec<Stretch>,
    lines: Vec<u32>,
}

/// Consecutive rows from one file.
#[derive(Debug)]
struct Stretch {
    first_row: u32,
    run: String,
    file: String,
}

impl Origins {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn extend(&mut self, run: &str, file: &str, lines: impl IntoIterator<Item = u32>) {
        if self.stretches.last().is_none_or(|last| last.run != run || last.file != file) {
            self.stretches.push(Stretch {
                first_row: self.len() as u32,
                run: run.to_owned(),
                file: file.to_owned(),
            });
        }
        self.lines.extend(lines);
    }

    pub fn push(&mut self, origin: Origin<'_>) {
        self.extend(origin.run, origin.file, [origin.line]);
    }

    pub fn get(&self, row: u32) -> Origin<'_> {
        let stretch =
            &self.stretches[self.stretches.partition_point(|stretch| stretch.first_row <= row) - 1];
        Origin { run: &stretch.run, file: &stretch.file, line: self.lines[row as usize] }
    }

    /// The run of each stretch that holds any of these ascending rows.
    pub fn runs_of(&self, mut rows: &[u32]) -> Vec<&str> {
        let mut runs = Vec::new();
        while let Some(&row) = rows.first() {
            let next = self.stretches.partition_point(|stretch| stretch.first_row <= row);
            runs.push(self.stretches[next - 1].run.as_str());
            let end = self.stretches.get(next).map_or(u32::MAX, |stretch| stretch.first_row);
            rows = &rows[rows.partition_point(|&row| row < end)..];
        }
        runs
    }

    pub fn first_run(&self) -> &str {
        self.stretches.first().map_or("", |stretch| &stretch.run)
    }
}
