//! What kind of text a file holds, by its name, and whether anything in it asks to be checked.

use super::dialect::{ALL, USUAL, latex};
use super::{Dialect, notebook};
use crate::engine::diagnostic::{Code, Problem, Result, Source};
use crate::engine::files::Root;

/// People write prose in these, so they are searched for claims even if none can be read there.
#[rustfmt::skip]
const OTHER_MARKUP: &[&str] = &[
    "rnw", "typ", "html", "htm", "xhtml", "rst", "adoc", "asciidoc", "org",
    "textile", "wiki", "mediawiki", "rdoc", "pod",
];

const NOTEBOOK: &str = "ipynb";

/// A kind of file that people write prose in. Data and source code are none of them.
#[derive(Debug, Clone, Copy)]
pub enum TextKind {
    /// Its extension tells a dialect that has a notation for claims.
    Document(&'static Dialect),
    /// A name such as `README`, which says nothing of the kind.
    Unnamed,
    /// `notes.txt`, or a template such as `README.md.in`. Either may be in the usual dialect.
    Plain,
    Notebook,
    /// A markup that has no notation for claims.
    OtherMarkup,
}

/// Where a file holds its first claim, view block or finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FirstBinding {
    /// Lines count from 1.
    pub line: usize,
}

impl TextKind {
    pub fn of(path: &str) -> Option<TextKind> {
        let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
        let Some((stem, extension)) = name.rsplit_once('.') else {
            return Some(TextKind::Unnamed);
        };
        if extension == NOTEBOOK {
            return Some(TextKind::Notebook);
        }
        for dialect in ALL {
            if let Some(notation) = dialect.notation
                && (dialect.extensions.contains(&extension)
                    || notation.rare_extensions().contains(&extension))
            {
                return Some(TextKind::Document(dialect));
            }
        }
        let is_of_usual = stem.rsplit_once('.').is_some_and(|(_, it)| it == USUAL.extensions[0]);
        match extension {
            "txt" | "text" => Some(TextKind::Plain),
            "in" | "j2" | "jinja" | "tmpl" | "tpl" if is_of_usual => Some(TextKind::Plain),
            _ => OTHER_MARKUP.contains(&extension).then_some(TextKind::OtherMarkup),
        }
    }

    /// Whether a file of this kind, with this text, can be one of a project's `documents`.
    pub fn can_be_document(self, text: &str) -> bool {
        match self {
            TextKind::Document(_) | TextKind::Unnamed | TextKind::Notebook => true,
            TextKind::Plain => self.first_binding(text).is_some(),
            TextKind::OtherMarkup => false,
        }
    }

    /// The error for a file that is listed among the `documents` and cannot be one.
    pub fn refusal(path: &str) -> Problem {
        let (allowed, quoted) = (Dialect::names_with_notation(), Dialect::names_without_notation());
        let message = format!("`{path}` is not {allowed}, so it cannot be one of the `documents`");
        Problem::new(Code::BadDocument, message).help(format!(
            "take it out of `documents`, and bind its numbers with `[[quotes]]`, which read \
             {quoted}; if it is {}, end its name in `.{}`",
            USUAL.name, USUAL.extensions[0]
        ))
    }

    pub fn first_binding(self, text: &str) -> Option<FirstBinding> {
        let found = self.first_binding_of_own(text);
        // A claim that is written as in Markdown is no less unchecked in another dialect.
        match self {
            TextKind::Document(dialect) if found.is_none() && !std::ptr::eq(dialect, USUAL) => {
                TextKind::OtherMarkup.first_binding_of_own(text)
            }
            _ => found,
        }
    }

    fn first_binding_of_own(self, text: &str) -> Option<FirstBinding> {
        let dialect = if let TextKind::Document(dialect) = self { dialect } else { USUAL };
        let notation = dialect.notation?;
        // Nearly every file stops here, unparsed.
        if !notation.may_hold_binding(text) {
            return None;
        }
        let line = match self {
            TextKind::Document(_) | TextKind::Unnamed | TextKind::Plain => {
                notation.first_binding(text)?
            }
            TextKind::OtherMarkup => {
                // In another markup, an indented line is not an example of code.
                let lines: Vec<&str> = text.lines().map(str::trim_start).collect();
                notation.first_binding(&lines.join("\n"))?
            }
            TextKind::Notebook => {
                let file = Source::unnamed(text);
                let cells = notebook::markdown_of(&file, false).unwrap_or(file);
                let lines = cells.text().split_inclusive('\n');
                let above = lines.take(notation.first_binding(cells.text())? - 1);
                cells.line_of(above.map(str::len).sum())
            }
        };
        Some(FirstBinding { line })
    }
}

/// The text of the document that a file holds: a paper with the files that it inputs, a notebook's
/// Markdown cells, or else the file itself. A quote may also bind what a notebook printed.
pub fn whole_text(file: Source, root: &Root, is_quoted: bool) -> Result<Source> {
    match file.name().and_then(TextKind::of) {
        Some(TextKind::Notebook) => notebook::markdown_of(&file, is_quoted),
        Some(TextKind::Document(dialect)) if std::ptr::eq(dialect, &latex::DIALECT) => {
            Ok(latex::join(file, &|path| {
                if root.is_folder(path) { Ok(None) } else { root.source(path) }
            }))
        }
        _ => Ok(file),
    }
}
