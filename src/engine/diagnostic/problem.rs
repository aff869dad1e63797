//! The one error type.

use std::fmt;
use std::ops::Deref;
use std::path::Path;

use serde::Serialize;

use super::{Code, Severity, Source, Span};

pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// Something wrong, where it is, and what to do about it.
///
/// In a report it is a fault in the evidence or the claims (exit 1); returned as `Err` from a
/// command, it means that the command could not run (exit 2).
#[derive(Debug, Clone, Serialize)]
#[serde(transparent)]
pub struct Problem(Box<Details>);

#[derive(Debug, Clone, Serialize)]
pub struct Details {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    #[serde(skip)]
    pub place: Option<(Source, Span)>,
    #[serde(skip)]
    pub label: Option<String>,
}

impl Problem {
    /// The message gives the cause: lower case, no full stop, users' words in backticks.
    pub fn new(code: Code, message: impl Into<String>) -> Problem {
        Problem(Box::new(Details {
            code,
            severity: code.default_severity(),
            message: message.into(),
            file: None,
            line: None,
            notes: Vec::new(),
            help: None,
            place: None,
            label: None,
        }))
    }

    pub fn cannot_run(message: impl Into<String>) -> Problem {
        Problem::new(Code::CannotRun, message)
    }

    /// Words a failed file operation. `action` is a verb, such as "read".
    pub fn io(action: &str, path: &Path, error: &std::io::Error) -> Problem {
        use std::io::ErrorKind;
        let help = match error.kind() {
            ErrorKind::NotFound => "check the path",
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => "check its permissions",
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "free some space, then repeat the command"
            }
            _ => "mend the cause, then repeat the command",
        };
        Problem::cannot_run(format!("cannot {action} `{}`: {error}", path.display())).help(help)
    }

    /// Points at a span, which the text form shows underlined.
    pub fn at(mut self, source: &Source, span: Span) -> Problem {
        self.0.file = source.name_at(span.start).map(str::to_owned);
        self.0.line = source.name().map(|_| source.line_of(span.start));
        self.0.place = Some((source.clone(), span));
        self
    }

    /// Moves the problem to the place that led to it, keeping its own place in a note.
    pub fn cited_at(mut self, source: &Source, span: Span) -> Problem {
        if let Some(location) = self.location() {
            self = self.note(format!("the cause is at {location}"));
        }
        self.at(source, span)
    }

    pub fn in_file(mut self, file: impl Into<String>) -> Problem {
        self.0.file = Some(file.into());
        self
    }

    pub fn on_line(mut self, line: usize) -> Problem {
        self.0.line = Some(line);
        self
    }

    /// Sets the few words that stand beside the underlined span.
    pub fn label(mut self, label: impl Into<String>) -> Problem {
        self.0.label = Some(label.into());
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Problem {
        self.0.notes.push(note.into());
        self
    }

    /// Says what the user should do next.
    pub fn help(mut self, help: impl Into<String>) -> Problem {
        self.0.help = Some(help.into());
        self
    }

    pub fn with_code(mut self, code: Code) -> Problem {
        self.0.code = code;
        self
    }

    pub fn with_severity(mut self, severity: Severity) -> Problem {
        self.0.severity = severity;
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// `file:line`, or as much of it as is known.
    pub fn location(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.line.map_or_else(|| file.clone(), |line| format!("{file}:{line}")))
    }
}

impl Deref for Problem {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location() {
            Some(location) => write!(f, "{location}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Problem {}
