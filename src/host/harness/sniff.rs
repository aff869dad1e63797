//! Telling a log by the keys at the start of a file.

use std::collections::BTreeSet;
use std::io::Read;

use super::LogFile;

const HEAD_BYTES: u64 = 256 << 10;
const DEEPEST_KEY: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogPart {
    InspectZip,
    InspectJson,
    LmEvalResults,
    LmEvalSamples,
    Promptfoo,
    HelmInstances,
    HelmStats,
    /// The results of a benchmarking tool, which become rows only when the user asks.
    Bench,
    Other,
}

/// A file that cannot be read is no log; whoever reads it next reports why.
pub fn shape(file: &LogFile) -> LogPart {
    let name = file.base_name().to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, end)| end);
    if !["eval", "json", "jsonl", "ndjson"].contains(&extension) {
        return LogPart::Other;
    }
    let mut head = Vec::new();
    if let Ok(reader) = file.text() {
        let _ = reader.take(HEAD_BYTES).read_to_end(&mut head);
    }
    match shape_of_json(&head, &name) {
        LogPart::Other if extension == "eval" => LogPart::InspectZip,
        shape => shape,
    }
}

fn shape_of_json(head: &[u8], name: &str) -> LogPart {
    let paths = key_paths(head);
    let has =
        |dotted: &str| paths.contains(&dotted.split('.').map(str::as_bytes).collect::<Vec<_>>());
    let all = |wanted: &[&str]| wanted.iter().all(|path| has(path));
    let any = |wanted: &[&str]| wanted.iter().any(|path| has(path));
    let is_array = head.trim_ascii_start().starts_with(b"[");
    // lm-eval names a figure `metric,filter`.
    let has_filtered_metric = paths.iter().any(|path| match path[..] {
        [b"results", _, key] => key.contains(&b','),
        _ => false,
    });
    let has_alias = (paths.iter()).any(|path| matches!(path[..], [b"results", _, b"alias"]));
    // One long document or prompt can push the telling keys out of the head.
    let starts_a_sample = all(&["doc_id", "doc"]) && name.starts_with("samples_");

    if all(&["doc_id", "filtered_resps"]) || (starts_a_sample && is_full(head) && is_open(head)) {
        LogPart::LmEvalSamples
    } else if is_array && all(&["instance_id", "train_trial_index", "stats"]) {
        LogPart::HelmInstances
    } else if is_array && all(&["name.name", "count", "sum", "sum_squared"]) {
        LogPart::HelmStats
    } else if all(&["benchmark", "primaryMetric"])
        || (has("results.command") && any(&["results.mean", "results.measurements"]))
        || (has("benchmarks.name") && any(&["benchmarks.stats", "benchmarks.real_time"]))
    {
        LogPart::Bench
    } else if is_array {
        LogPart::Other
    } else if has("eval.task") && (has("eval.run_id") || all(&["status", "eval.model"])) {
        LogPart::InspectJson
    } else if has_filtered_metric && (has_alias || any(&["configs", "n-shot", "n-samples"])) {
        LogPart::LmEvalResults
    } else if all(&["version", "results.prompt.raw"])
        || (has("results.version")
            && (any(&["results.prompts.raw", "results.results.prompt.raw"])
                || all(&["results.results.promptIdx", "results.results.success"])))
    {
        LogPart::Promptfoo
    } else {
        LogPart::Other
    }
}

fn is_full(head: &[u8]) -> bool {
    head.len() as u64 == HEAD_BYTES
}

fn is_open(head: &[u8]) -> bool {
    memchr::memchr(b'\n', head).is_none()
}

/// The paths of the keys in the first JSON value, which may be cut short. Arrays add no step.
fn key_paths(mut text: &[u8]) -> BTreeSet<Vec<&[u8]>> {
    let mut paths = BTreeSet::new();
    // For each open array or object, the key that is being read.
    let mut open: Vec<Option<&[u8]>> = Vec::new();
    let mut last_string: &[u8] = &[];
    while let Some((&byte, rest)) = text.split_first() {
        text = rest;
        match byte {
            b'{' | b'[' => open.push(None),
            b'}' | b']' => drop(open.pop()),
            b'"' => (last_string, text) = split_string(text),
            b':' if open.len() <= 2 * DEEPEST_KEY => {
                if let Some(key) = open.last_mut() {
                    *key = Some(last_string);
                }
                paths.insert(open.iter().flatten().copied().collect());
            }
            _ => {}
        }
        if open.is_empty() && !byte.is_ascii_whitespace() {
            break;
        }
    }
    paths
}

/// The rest of a string, and what follows its closing quote.
fn split_string(text: &[u8]) -> (&[u8], &[u8]) {
    let mut at = 0;
    while let Some(found) = (text.get(at..)).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        at += found;
        if text[at] == b'"' {
            return (&text[..at], &text[at + 1..]);
        }
        at += 2;
    }
    (text, &[])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(text: &str) -> LogPart {
        shape_of_json(text.as_bytes(), "a.json")
    }

    #[test]
    fn a_log_is_told_from_its_start_alone() {
        let cut = r#"{"status": "success", "eval": {"task": "t", "model": "m", "x": [NaN, "cu"#;
        assert_eq!(shape(cut), LogPart::InspectJson);
        let results = r#"{"results": {"a.b": {"alias": "a", "acc,none": 0.5"#;
        assert_eq!(shape(results), LogPart::LmEvalResults);
    }

    #[test]
    fn ordinary_results_are_no_log() {
        for text in [
            r#"{"version": 1, "results": [{"prompt": "hi", "success": true}], "stats": {}}"#,
            r#"{"doc_id": 1, "doc": "x", "note": "\"filtered_resps\": 1"}"#,
            "{\"a\": 1}\n{\"doc_id\": 1, \"filtered_resps\": []}",
            r#"{"status": "ok", "trace": {"eval": {"task": "t", "model": "m"}}}"#,
            r#"[{"instance_id": "a", "resolved": true}]"#,
            "}]:\"\\",
            "",
        ] {
            assert_eq!(shape(text), LogPart::Other, "{text}");
        }
    }
}
