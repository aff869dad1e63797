//! A paper's files as one text, and the preamble and the body of that text.
//!
//! Each file is put right after the command that names it, between two seams. A seam is a comment
//! that no file can hold. One that says why a file is absent is reported only if it is live.

use super::queue::Queue;
use super::reader::Reader;
use super::token::{Kind, SEAM, Token, spelt, tokens};
use crate::engine::diagnostic::{Result, Source, SourceBuilder};
use crate::engine::document::with_line_feeds;
use crate::engine::files::link_target;

const DEEPEST: usize = 15;
const MOST_FILES: usize = 2000;
const MOST_BYTES: usize = 64 << 20;

/// Files that come with TeX and hold no text.
const DISTRIBUTED: [&str; 5] = ["glyphtounicode", "insbox", "epsf", "xy", "pdfcolor"];

const PACKAGE: &str = "package";
const END: &str = "end";
/// Opens a seam that says why a file was not read.
const FAULT: &str = "!";

pub type ReadFile<'a> = &'a dyn Fn(&str) -> Result<Option<Source>>;

/// The main file with all that it inputs.
pub fn join(main: Source, read: ReadFile<'_>) -> Source {
    let name = main.name().unwrap_or_default().to_owned();
    let mut joiner = Joiner { read, text: SourceBuilder::default(), open: Vec::new(), files: 0 };
    joiner.add(&main);
    if joiner.files == 0 { main } else { joiner.text.finish(&name) }
}

struct Joiner<'a> {
    read: ReadFile<'a>,
    text: SourceBuilder,
    /// The files that are being added, from the main one down.
    open: Vec<String>,
    files: usize,
}

impl Joiner<'_> {
    fn add(&mut self, file: &Source) {
        self.open.push(file.name().unwrap_or_default().to_owned());
        let text = with_line_feeds(file.text());
        let mut queue = Queue::new(tokens(&text));
        let (mut done, mut end) = (0, text.len());
        if self.open.len() > 1 && text.starts_with('\u{feff}') {
            done = '\u{feff}'.len_utf8();
        }
        while let Some(token) = queue.next() {
            let line_start = || text[..token.span.start].trim_end_matches([' ', '\t']);
            if token.is_command("endinput") && line_start().ends_with('\n') {
                end = token.span.start;
                break;
            }
            let Some((names, after)) = named_files(&token, &mut queue) else { continue };
            for name in names {
                let found = self.find(&name, token.text);
                if matches!(found, Ok(None)) {
                    continue;
                }
                self.files += 1;
                self.text.copy(file, done..after);
                done = after;
                match found {
                    Ok(found) => self.splice(found.as_ref(), token.text == "usepackage"),
                    Err(why) => self.seam(&format!("{FAULT}{}", why.replace(['\n', '\r'], " "))),
                }
            }
        }
        self.text.copy(file, done..end);
        self.open.pop();
    }

    fn splice(&mut self, file: Option<&Source>, is_package: bool) {
        let Some(file) = file else { return };
        self.seam(if is_package { PACKAGE } else { "" });
        if is_package {
            self.text.copy(file, 0..file.text().len());
        } else {
            self.add(file);
        }
        if !file.text().ends_with('\n') {
            self.text.insert("\n");
        }
        self.seam(END);
    }

    fn seam(&mut self, note: &str) {
        self.text.insert(&format!("{SEAM}{note}\n"));
    }

    /// LaTeX looks in the folder where it is run, which is the main file's or else the project's.
    fn find(&self, name: &str, command: &str) -> std::result::Result<Option<Source>, String> {
        let is_optional = matches!(command, "usepackage" | "InputIfFileExists")
            || DISTRIBUTED.contains(&name.trim_end_matches(".tex"));
        let extensions: &[&str] = if command == "usepackage" { &[".sty"] } else { &[".tex", ""] };
        let (main, current) = (&self.open[0], &self.open[self.open.len() - 1]);
        let bases = if command == "subimport" { [current, main, ""] } else { [main, "", current] };
        let mut why = format!("there is no file `{name}` to input");
        for (base, extension) in
            bases.iter().flat_map(|base| extensions.iter().map(move |it| (base, it)))
        {
            let path = link_target(base, &format!("{name}{extension}"));
            let Some(path) = path.filter(|_| !name.starts_with('/')) else {
                if *base == main {
                    why = format!("`{name}` lies outside the project, so it is not read");
                }
                continue;
            };
            match (self.read)(&path) {
                Ok(None) => {}
                Ok(Some(_)) if self.open.contains(&path) => {
                    return Err(format!("`{path}` inputs itself"));
                }
                Ok(Some(_)) if self.is_full() => {
                    return Err(format!("`{path}` is one input too many"));
                }
                Ok(Some(file)) => return Ok(Some(file)),
                Err(_) if is_optional => {}
                Err(problem) => return Err(format!("`{path}` is not read: {}", problem.message)),
            }
        }
        if is_optional { Ok(None) } else { Err(why) }
    }

    fn is_full(&self) -> bool {
        self.open.len() > DEEPEST || self.files > MOST_FILES || self.text.length() > MOST_BYTES
    }
}

/// The files that a command reads, and where the command ends.
fn named_files<'a>(command: &Token<'a>, queue: &mut Queue<'a>) -> Option<(Vec<String>, usize)> {
    let count = match command.text {
        _ if command.kind != Kind::Command => return None,
        "input" | "include" | "subfile" | "InputIfFileExists" | "expandableinput" | "@@input" => 1,
        "import" | "subimport" | "inputfrom" => 2,
        "usepackage" => {
            queue.skip("o");
            1
        }
        _ => return None,
    };
    let mut steps = Vec::new();
    let mut end = command.span.end;
    for _ in 0..count {
        queue.skip_spaces();
        let mut argument = Vec::new();
        if queue.peek()?.kind == Kind::Open {
            argument = queue.braced_argument();
        }
        while argument.last().is_none_or(|last| last.kind != Kind::Close)
            && let Some(next) = queue.next_if(|it| matches!(it.kind, Kind::Word | Kind::Symbol))
        {
            argument.push(next);
        }
        end = argument.last()?.span.end;
        steps.push(spelt(&argument).trim_matches(['{', '}', '"', ' ']).to_owned());
    }
    let name = steps.join("/");
    if command.text != "usepackage" {
        return Some((vec![name], end));
    }
    let packages = name.split(',').map(str::trim).filter(|name| !name.ends_with("recount"));
    Some((packages.map(str::to_owned).collect(), end))
}

impl<'a> Reader<'a> {
    /// Passes over the name of a file, if the command reads one. The file's text comes next.
    pub fn file_command(&mut self, token: &Token<'a>) -> bool {
        if token.text == "include" {
            self.end_block();
        }
        let is_read = named_files(token, &mut self.queue).is_some();
        self.last_input = token.span.clone();
        is_read
    }

    pub fn seam(&mut self, token: &Token<'a>) {
        if let Some(why) = token.text.strip_prefix(FAULT) {
            let help = if why.contains(['\\', '#']) {
                "write the file's name out, since recount runs no macro to find a file"
            } else {
                "correct the name, which starts at the main file's folder, or remove the command"
            };
            let place = self.last_input.clone();
            // A preamble may input a file that comes with TeX.
            if self.is_muted() {
                self.warn(&place, why, help)
            } else {
                self.complain(&place, why, help)
            }
        } else if token.text == PACKAGE {
            self.read_package();
        }
    }

    /// Of a package in the project, only the plain definitions are read.
    fn read_package(&mut self) {
        let mut depth = 0_usize;
        self.is_in_package = true;
        while let Some(token) = self.queue.next().filter(|token| token.kind != Kind::Seam) {
            match token.kind {
                Kind::Open => depth += 1,
                Kind::Close => depth = depth.saturating_sub(1),
                Kind::Command if depth == 0 && token.text != "let" => drop(self.define(&token)),
                _ => {}
            }
        }
        self.is_in_package = false;
    }

    pub fn begin_preamble(&mut self) {
        self.mute_all(true);
    }

    pub fn begin_document(&mut self) {
        self.documents += 1;
        self.mute_all(false);
    }

    pub fn end_document(&mut self) {
        self.documents = self.documents.saturating_sub(1);
        if self.documents == 0 && !self.conditionals.is_in_doubt() {
            self.queue.clear();
        }
    }

    fn mute_all(&mut self, is_muted: bool) {
        self.is_in_preamble = is_muted;
        self.frames.iter_mut().for_each(|frame| frame.is_muted = is_muted);
    }
}
