//! Which of the files given hold rows.

use globset::{GlobBuilder, GlobMatcher};

use super::ReadOptions;
use super::naming::{Found, Purpose};
use crate::engine::diagnostic::{Problem, Result, did_you_mean};
use crate::engine::input::{Hints, ROW_EXTENSIONS, extension};

#[derive(PartialEq)]
pub enum Role {
    Rows,
    Attachment,
    NamedAttachment,
    /// It was given by its path, and is an attachment unless its content says otherwise.
    Given,
}

/// `--attach` beats `--rows`, which beats the extension.
pub fn roles(found: &[Found], options: &ReadOptions, purpose: Purpose) -> Result<Vec<Role>> {
    let rows = matchers("--rows", &options.rows, found)?;
    let attached = matchers("--attach", &options.attach, found)?;
    let Hints { input, delimiter, header_line, columns, .. } = &options.hints;
    // Whoever says how to read the only file means it to be read.
    let is_described = found.len() == 1
        && (input.is_some() || delimiter.is_some() || header_line.is_some() || !columns.is_empty());
    let role = |file: &Found| {
        let is_among = |globs: &[GlobMatcher]| globs.iter().any(|glob| matches(glob, file));
        let holds_rows = is_among(&rows)
            || ROW_EXTENSIONS.contains(&extension(&file.name).as_str())
            || (file.is_given && (purpose == Purpose::Calc || is_described || file.typed == *"-"));
        match (is_among(&attached), holds_rows, file.is_given) {
            (false, true, _) => Role::Rows,
            (false, false, false) => Role::Attachment,
            (false, false, true) => Role::Given,
            (true, ..) => Role::NamedAttachment,
        }
    };
    Ok(found.iter().map(role).collect())
}

fn matchers(flag: &str, patterns: &[String], found: &[Found]) -> Result<Vec<GlobMatcher>> {
    let matcher = |pattern: &String| {
        let glob = GlobBuilder::new(pattern).literal_separator(true).build();
        let glob = glob.map_err(|error| {
            Problem::cannot_run(format!("`{flag} {pattern}` is not a glob: {}", error.kind()))
                .help("write a pattern such as `*.log` or `raw/**`")
        })?;
        let matcher = glob.compile_matcher();
        if found.iter().any(|file| matches(&matcher, file)) {
            return Ok(matcher);
        }
        let names = found.iter().map(|file| &file.name);
        Err(Problem::cannot_run(format!("`{flag} {pattern}` matches no file"))
            .help(did_you_mean(pattern, "files", names)))
    };
    patterns.iter().map(matcher).collect()
}

/// A pattern may give the file's name in the run, its path as typed, or its last part alone.
fn matches(glob: &GlobMatcher, file: &Found) -> bool {
    glob.is_match(&file.name)
        || glob.is_match(&file.typed)
        || (file.typed.file_name()).is_some_and(|last| glob.is_match(last))
}
