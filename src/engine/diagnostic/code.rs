//! The stable names of the kinds of problem.

use serde::{Serialize, Serializer};

/// The kind of a problem. Scripts match on these, so a name never changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Code {
    HashMismatch,
    MissingFile,
    UnlistedFile,
    UnlistedRun,
    BadArchive,
    BadSignature,
    WrongNumber,
    BadAddress,
    UndefinedFigure,
    BadRows,
    BadDocument,
    StaleView,
    GateFailed,
    FindingUnsupported,
    MethodologyChanged,
    HistoryChanged,
    ChecksWeakened,
    RepeatedRows,
    UnboundNumber,
    SupersededRun,
    DuplicateContent,
    SimilarKeys,
    LargeFile,
    ActiveContent,
    UnreadWords,
    WordingContradicts,
    Reversal,
    AbsentValue,
    DoubtfulOrder,
    BadConfig,
    BadExpression,
    CannotRun,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Code::HashMismatch => "hash-mismatch",
            Code::MissingFile => "missing-file",
            Code::UnlistedFile => "unlisted-file",
            Code::UnlistedRun => "unlisted-run",
            Code::BadArchive => "bad-archive",
            Code::BadSignature => "bad-signature",
            Code::WrongNumber => "wrong-number",
            Code::BadAddress => "bad-address",
            Code::UndefinedFigure => "undefined-figure",
            Code::BadRows => "bad-rows",
            Code::BadDocument => "bad-document",
            Code::StaleView => "stale-view",
            Code::GateFailed => "gate-failed",
            Code::FindingUnsupported => "finding-unsupported",
            Code::MethodologyChanged => "methodology-changed",
            Code::HistoryChanged => "history-changed",
            Code::ChecksWeakened => "checks-weakened",
            Code::RepeatedRows => "repeated-rows",
            Code::UnboundNumber => "unbound-number",
            Code::SupersededRun => "superseded-run",
            Code::DuplicateContent => "duplicate-content",
            Code::SimilarKeys => "similar-keys",
            Code::LargeFile => "large-file",
            Code::ActiveContent => "active-content",
            Code::UnreadWords => "unread-words",
            Code::WordingContradicts => "wording-contradicts",
            Code::Reversal => "reversal",
            Code::AbsentValue => "absent-value",
            Code::DoubtfulOrder => "doubtful-order",
            Code::BadConfig => "bad-config",
            Code::BadExpression => "bad-expression",
            Code::CannotRun => "cannot-run",
        }
    }

    /// Whether it says that an archive is not what its hashes promise.
    pub fn is_damage(self) -> bool {
        matches!(
            self,
            Code::HashMismatch
                | Code::MissingFile
                | Code::UnlistedFile
                | Code::UnlistedRun
                | Code::BadArchive
                | Code::BadSignature
        )
    }

    pub fn default_severity(self) -> Severity {
        match self {
            Code::UnboundNumber
            | Code::ChecksWeakened
            | Code::RepeatedRows
            | Code::SupersededRun
            | Code::DuplicateContent
            | Code::SimilarKeys
            | Code::LargeFile
            | Code::ActiveContent
            | Code::UnreadWords
            | Code::WordingContradicts
            | Code::Reversal
            | Code::DoubtfulOrder
            | Code::AbsentValue => Severity::Warning,
            _ => Severity::Error,
        }
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Whether a problem fails the command. `--strict` makes every warning an error.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[default]
    Error,
    Warning,
}
