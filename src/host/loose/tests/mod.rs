//! Each format is tested on some bytes under a name, read as a command would read them.

mod csv;
mod json;

use super::{Inputs, Purpose, ReadOptions};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::input::FieldChoice;
use crate::engine::table::{Batch, Explode, Request, RowFiles};
use crate::engine::value::FieldPath;
use crate::host::Caller;

pub struct Sample {
    folder: tempfile::TempDir,
    pub options: ReadOptions,
    pub request: Request,
}

impl Sample {
    pub fn new(name: &str, bytes: impl AsRef<[u8]>) -> Sample {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        Sample { folder, options: ReadOptions::default(), request: Request::default() }
    }

    pub fn at(mut self, path: &str) -> Sample {
        self.request.at = Some(FieldPath::parse(path));
        self
    }

    pub fn explode(mut self, path: &str) -> Sample {
        self.request.explode = path.split(',').map(Explode::parse).collect();
        self
    }

    pub fn inputs(&self) -> Result<Inputs> {
        let paths = [self.folder.path().to_owned()];
        Inputs::gather(
            &Caller::default(),
            &paths,
            &self.options,
            &self.request.limits,
            Purpose::Calc,
        )
    }

    /// `fields` are separated by spaces.
    pub fn batches(&self, fields: &str) -> Result<Vec<Batch>> {
        self.read(&self.inputs()?, fields)
    }

    /// The rows separated by spaces, each as its line and its values: `2:a|1.5 3:b|`.
    #[track_caller]
    pub fn rows(&self, fields: &str) -> String {
        shown(self.batches(fields).unwrap())
    }

    /// The rewritten file, and its rows.
    #[track_caller]
    pub fn selected(&self, choice: &FieldChoice, fields: &str) -> (String, String) {
        let (mut inputs, at) = (self.inputs().unwrap(), |_: &str| self.request.at.clone());
        inputs.files = inputs.select(choice, &at, &self.request.limits).unwrap();
        let text = std::io::read_to_string(inputs.files[0].open().unwrap()).unwrap();
        (text, shown(self.read(&inputs, fields).unwrap()))
    }

    /// Asserts that reading is refused on a line, with these words in the message, notes or help.
    #[track_caller]
    pub fn is_refused(&self, fields: &str, line: impl Into<Option<usize>>, words: &str) {
        let problem: Problem = self.batches(fields).map(shown).unwrap_err();
        let said = format!("{problem} {:?} {:?}", problem.notes, problem.help);
        assert!(said.contains(words), "expected {words:?} in {said}");
        assert!(problem.file.is_some(), "{said}");
        assert_eq!(problem.line, line.into(), "{said}");
    }

    fn read(&self, inputs: &Inputs, fields: &str) -> Result<Vec<Batch>> {
        let request = Request { fields: paths(fields), ..self.request.clone() };
        inputs.read(&inputs.names(), &request)
    }
}

pub fn paths(fields: &str) -> Vec<FieldPath> {
    fields.split_whitespace().map(FieldPath::parse).collect()
}

fn shown(batches: Vec<Batch>) -> String {
    let mut rows = Vec::new();
    for batch in batches {
        for (row, line) in batch.lines.iter().enumerate() {
            let values = batch.columns.iter().map(|column| column.get(row).to_text().into_owned());
            rows.push(format!("{line}:{}", values.collect::<Vec<_>>().join("|")));
        }
    }
    rows.join(" ")
}
