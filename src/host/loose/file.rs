//! One file given to `calc` or `publish`.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::engine::diagnostic::{Problem, Result};
use crate::engine::input::{
    Reading, Stream, Unsealed, decompress, read_failure, read_in_parallel, read_stream,
};
use crate::engine::table::{Batch, Request};
use crate::host::Progress;

#[derive(Debug)]
pub struct InputFile {
    /// The name has `/` between its steps, and keeps any `.gz` or `.zst`.
    pub name: String,
    /// An attachment has no reading.
    pub reading: Option<Reading>,
    /// Whether the user asked for this very file as an attachment, by its path or with `--attach`.
    pub is_named: bool,
    /// The name of the file from which these rows were written out.
    pub made_from: Option<String>,
    place: Place,
    size: u64,
}

#[derive(Debug)]
enum Place {
    Given(PathBuf),
    /// Bytes that came through a pipe or were made here. The file goes when this does.
    Scratch(TempPath),
}

impl InputFile {
    /// A pipe can be read only once, so it is copied. The path `-` is standard input.
    pub(super) fn at(name: String, path: &Path) -> Result<InputFile> {
        let unreadable = |error| Problem::io("read", path, &error);
        let mut pipe: Box<dyn Read> = if path == "-" {
            Box::new(std::io::stdin())
        } else {
            let file = File::open(path).map_err(unreadable)?;
            let metadata = file.metadata().map_err(unreadable)?;
            if metadata.is_file() {
                return Ok(InputFile {
                    name,
                    reading: None,
                    is_named: false,
                    made_from: None,
                    place: Place::Given(path.to_owned()),
                    size: metadata.len(),
                });
            }
            Box::new(file)
        };
        let copy = |output: &mut dyn Write| std::io::copy(&mut pipe, output).map_err(unreadable);
        InputFile::written(name, copy).map(|(file, _)| file)
    }

    /// Lets `write` fill a scratch file, and gives that file with what `write` returned.
    pub(super) fn written<T>(
        name: String,
        write: impl FnOnce(&mut dyn Write) -> Result<T>,
    ) -> Result<(InputFile, T)> {
        let (file, path) = tempfile::NamedTempFile::new().map_err(cannot_write)?.into_parts();
        let mut output = BufWriter::new(&file);
        let outcome = write(&mut output)?;
        output.flush().map_err(cannot_write)?;
        let written = InputFile {
            name,
            reading: None,
            is_named: false,
            made_from: None,
            place: Place::Scratch(path),
            size: file.metadata().map_err(cannot_write)?.len(),
        };
        Ok((written, outcome))
    }

    /// Gives the size on disk, before any inflating.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// A row file's uncompressed bytes, or an attachment's bytes as they are.
    pub fn open(&self) -> Result<Stream<'_>> {
        match self.reading {
            Some(_) => self.unsealed().decompressed(),
            None => Ok(Box::new(self.open_raw()?)),
        }
    }

    /// Where the bytes are, as they are on disk.
    pub fn path(&self) -> &Path {
        match &self.place {
            Place::Given(path) => path,
            Place::Scratch(path) => path,
        }
    }

    pub fn unsealed(&self) -> Unsealed<'_> {
        Unsealed { name: &self.name, open: Box::new(|| Ok(Box::new(self.open_raw()?))) }
    }

    pub(super) fn read(
        &self,
        reading: &Reading,
        request: &Request,
        progress: &Progress,
    ) -> Result<Vec<Batch>> {
        const WORTH_SHARING: u64 = 1 << 20;
        let failure = |error| read_failure(&self.name, &error);
        let mut bytes = decompress(progress.watch(self.open_raw()?)).map_err(failure)?;
        if self.size > WORTH_SHARING {
            return read_in_parallel(&self.name, bytes, reading, request);
        }
        Ok(vec![read_stream(&self.name, &mut bytes, reading, request)?])
    }

    fn open_raw(&self) -> Result<File> {
        File::open(self.path()).map_err(|error| Problem::io("read", self.path(), &error))
    }
}

pub fn cannot_write(error: std::io::Error) -> Problem {
    Problem::io("write a scratch file in", &std::env::temp_dir(), &error)
}
