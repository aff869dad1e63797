//! The names that a run and its files may have, so that they come back the same from any system.

use unicode_normalization::UnicodeNormalization;

use super::digest::sha256_hex;
use crate::engine::diagnostic::{Problem, Result};

/// File managers leave these in any folder that they show. macOS also writes `._NAME` beside a
/// file on a disk that cannot hold the file's attributes.
pub const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

const FORBIDDEN_ON_WINDOWS: [char; 7] = ['<', '>', ':', '"', '|', '?', '*'];

/// File systems allow 255 bytes in a name, but Windows allows little more in a whole path.
const MOST_BYTES_IN_A_STEP: usize = 120;
const HASH_DIGITS: usize = 8;

/// Whether a file manager, and not the author, made the file at this path.
pub fn is_litter(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    LITTER.contains(&name) || name.starts_with("._")
}

/// The path under which a file is stored, so that git can check it out on any system. Accents are
/// composed, as git composes them on macOS.
pub fn portable(name: &str) -> String {
    let composed: String = name.nfc().collect();
    Vec::from_iter(composed.split('/').map(portable_step)).join("/")
}

/// A step that must change starts with a hash of what it was. That keeps `a:b` apart from `a?b`,
/// and leaves the extension where other tools look for it.
fn portable_step(step: &str) -> String {
    let is_portable = !step.contains(FORBIDDEN_ON_WINDOWS)
        && !step.ends_with('.')
        && !is_device(step)
        // Git refuses the short name by which Windows knows `.git`.
        && !step.eq_ignore_ascii_case("git~1")
        && !LITTER.iter().any(|litter| litter.eq_ignore_ascii_case(step))
        && step.len() <= MOST_BYTES_IN_A_STEP;
    if is_portable {
        return step.to_owned();
    }
    let plain = step.replace(FORBIDDEN_ON_WINDOWS, "_");
    let plain = plain.trim_end_matches(['.', ' ']);
    let excess = plain.len().saturating_sub(MOST_BYTES_IN_A_STEP - HASH_DIGITS - 1);
    let ending = &plain[plain.ceil_char_boundary(excess)..];
    format!("{}-{ending}", &sha256_hex(step.as_bytes())[..HASH_DIGITS])
}

/// Windows takes such a name for a device, whatever its extension.
fn is_device(name: &str) -> bool {
    let lower = name.to_lowercase();
    let stem = lower.split('.').next().unwrap_or_default().trim_end_matches(' ');
    match stem.strip_prefix("com").or(stem.strip_prefix("lpt")) {
        Some(port) => port.parse().is_ok_and(|c: char| c.is_ascii_digit() || "¹²³".contains(c)),
        None => ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem),
    }
}

/// What a file system that ignores case and Unicode form makes of a name.
pub fn folded(name: &str) -> String {
    name.nfc().collect::<String>().to_lowercase()
}

/// Why a file may not be sealed under this name, which checksum tools or hosts would mangle.
pub fn unportable(name: &str) -> Option<&'static str> {
    let any_step = |test: fn(&str) -> bool| name.split('/').any(test);
    if name.contains(|c: char| c == '%' || c == '\\' || c.is_control()) {
        Some("holds `%`, a backslash or a control character, on which checksum tools disagree")
    } else if any_step(|step| step.is_empty() || step.trim() != step) {
        Some("starts or ends with a space, which checksum tools drop")
    } else if any_step(|step| step.starts_with('.')) {
        Some("starts with a dot, and web hosts leave such files out")
    } else {
        None
    }
}

/// Refuses a name that cannot be a folder everywhere and the first step of an address.
pub fn check_run_name(name: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    let is_well_formed = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(is_allowed)
        && !name.ends_with('.')
        && name.len() <= 100;
    if !is_well_formed {
        return Err(Problem::cannot_run(format!("`{name}` cannot name a run")).help(
            "use up to 100 letters, digits, `-`, `_` and `.`, starting with a letter or digit",
        ));
    }
    if is_device(name) || name.eq_ignore_ascii_case("sha256sums") {
        return Err(Problem::cannot_run(format!(
            "`{name}` cannot name a run, since not every system can make a folder of that name here"
        ))
        .help("choose another name"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_portable() {
        for name in ["ladder", "2026-07-28_gpt-4.1", "combo"] {
            assert!(check_run_name(name).is_ok(), "{name}");
        }
        for name in ["", "../out", "a/b", ".a", "a.", "a@v1", "a b", "NUL", "com1.x", "SHA256SUMS"]
        {
            assert!(check_run_name(name).is_err(), "{name}");
        }
        assert_eq!(unportable("résultats/run 1.csv"), None);
        for name in ["50%.csv", "a /b", "a\nb", "a/.b"] {
            assert!(unportable(name).is_some(), "{name}");
        }
        assert_eq!(folded("É"), folded("e\u{301}"));
    }

    #[test]
    fn only_a_step_that_some_system_refuses_is_renamed() {
        for name in ["a/b.csv", "model=a,b/é 1.csv", "auxiliary.csv", "com10.csv", "x.aux"] {
            assert_eq!(portable(name), name);
        }
        assert_eq!(portable("e\u{301}/e\u{301}.csv"), "é/é.csv");
        for (step, ending) in [
            ("a:b", "a_b"),
            ("<q?>|\"*.csv", "_q_____.csv"),
            ("AUX.tar.gz", "AUX.tar.gz"),
            ("nul .txt", "nul .txt"),
            ("lpt²", "lpt²"),
            ("v1. .", "v1"),
            ("GIT~1", "GIT~1"),
            ("thumbs.db", "thumbs.db"),
        ] {
            let hash = &sha256_hex(step.as_bytes())[..8];
            assert_eq!(portable(&format!("x/{step}/y")), format!("x/{hash}-{ending}/y"));
        }
    }

    #[test]
    fn long_names_are_shortened_and_stay_apart() {
        let [one, other] = ["a", "b"].map(|it| portable(&format!("{it}{}.csv", "é".repeat(120))));
        assert!(one.len() <= MOST_BYTES_IN_A_STEP && one.ends_with("é.csv"), "{one}");
        assert_ne!(one, other);
    }
}
