//! Text that runs from right to left.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

static LETTER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[\p{Arabic}\p{Hebrew}\p{Syriac}\p{Thaana}\p{Nko}\p{Adlam}]"));

/// Whether a document's blocks must each find their own direction, as they do on GitHub.
pub fn is_mixed(text: &str, language: Option<&str>) -> bool {
    language.is_some_and(is_right_to_left) || LETTER.is_match(text)
}

/// Reads a language tag such as `ar` or `az-Arab`, in which a script overrides the language's own.
pub fn is_right_to_left(language: &str) -> bool {
    const LANGUAGES: [&str; 11] =
        ["ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "ug", "ur", "yi"];
    const SCRIPTS: [&str; 6] = ["adlm", "arab", "hebr", "nkoo", "syrc", "thaa"];
    let tag = language.to_lowercase();
    let mut parts = tag.split(['-', '_']);
    let language = parts.next().unwrap_or_default();
    match parts.next().filter(|part| part.len() == 4) {
        Some(script) => SCRIPTS.contains(&script),
        None => LANGUAGES.contains(&language),
    }
}
