//! Whether one label is likely a slip for another, or just its sibling.

/// Longer texts are prose, in which a near match means nothing.
const LONGEST: usize = 100;

/// Tools spell each outcome of a test in several of these ways.
const OUTCOMES: [&[&str]; 4] = [
    &["pass", "passed", "success", "succeeded", "successful"],
    &["fail", "failed", "failure", "failures"],
    &["skip", "skipped", "ignored", "disabled"],
    &["error", "errors", "errored"],
];

/// Whether the two differ only in case and separators, by a slip within one word, or as two words
/// for one outcome of a test.
///
/// Labels that differ in a number (`v2`, `v3`), a short word (`model_a`, `model_b`), a further
/// word (`gpt-4`, `gpt-4o`) or a prefix (`valid`, `invalid`) are members of a family.
pub fn is_misspelling(written: &str, present: &str) -> bool {
    if written.len().max(present.len()) > LONGEST {
        return false;
    }
    let (ours, theirs) = (words(written), words(present));
    let numbers = |words: &[String]| -> Vec<String> {
        words.iter().filter(|word| word.starts_with(char::is_numeric)).cloned().collect()
    };
    if ours.is_empty() || numbers(&ours) != numbers(&theirs) {
        return false;
    }
    let (our_word, their_word) = (ours.concat(), theirs.concat());
    let has_both = |words: &&[&str]| words.contains(&&*our_word) && words.contains(&&*their_word);
    if our_word == their_word || OUTCOMES.iter().any(has_both) {
        return true;
    }
    let differing: Vec<_> = ours.iter().zip(&theirs).filter(|(a, b)| a != b).collect();
    match differing[..] {
        [(a, b)] if ours.len() == theirs.len() => is_slip(a, b),
        _ => false,
    }
}

fn is_slip(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let letters = long.chars().count();
    if letters < 4 || long.strip_prefix('a') == Some(short) {
        return false;
    }
    if matches!(long.strip_prefix(short), Some("ed" | "ing")) {
        return true;
    }
    // A word's start is seldom mistyped, and often tells opposites apart: `included`, `excluded`.
    let starts_alike = a.chars().next() == b.chars().next();
    match strsim::damerau_levenshtein(a, b) {
        1 => starts_alike || letters >= 6,
        2 => a.chars().take(3).eq(b.chars().take(3)) && letters >= 8,
        _ => false,
    }
}

/// The runs of letters, of digits and of other signs, in lower case. `modelA` is two words.
fn words(label: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous: Option<char> = None;
    for c in label.chars() {
        if c.is_whitespace() || "_-–./".contains(c) {
            previous = None;
            continue;
        }
        let continues = previous.is_some_and(|before| {
            (before.is_numeric(), before.is_alphabetic()) == (c.is_numeric(), c.is_alphabetic())
                && !(before.is_lowercase() && c.is_uppercase())
        });
        match words.last_mut() {
            Some(word) if continues => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
        previous = Some(c);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
        list.split(',').map(|pair| pair.trim().split_once('|').unwrap())
    }

    #[test]
    fn a_slip_is_near() {
        let slips = "timout|timeout, Timeout|timeout, time out|timeout, timeuot|timeout, eazy|easy,
            imeout|timeout, timeouts|timeout, fail|failed, failure|failed, success|passed, skip|skipped,
             fp|FP, r9|R9, gpt4|gpt-4, hrad|hard,
            rate-limit|rate_limit, rate_limt|rate_limit, retreivel|retrieval, claud-3|claude-3";
        for (written, present) in pairs(slips) {
            assert!(is_misspelling(written, present), "{written} beside {present}");
        }
    }

    #[test]
    fn a_sibling_is_not() {
        let siblings = "v3|v2, R9|R8, R10|R1, v1.1|v11, model_a|model_b, modelA|modelB, TP|FP,
            gpt-4o|gpt-4, llama-70b|llama-7b, invalid|valid, incorrect|correct, async|sync, C++|C,
            excluded|included, decoder|encoder, female|male, fast|last, http_429|http_500, |a,
            crash|timeout, error|failed, 2026-01-02|2026-01-03, asymmetric|symmetric, overflow|underflow";
        for (written, present) in pairs(siblings) {
            assert!(!is_misspelling(written, present), "{written} beside {present}");
        }
    }
}
