//! JUnit XML: a test for each run, claim and finding, and for each problem that belongs to none.

use std::collections::HashMap;
use std::fmt::Write;

use super::explanation;
use crate::engine::check::Checked;
use crate::engine::diagnostic::{Code, Problem, printable};
use crate::engine::view::DRAFT_MARK;

struct Case<'a> {
    suite: &'static str,
    name: String,
    file: Option<&'a str>,
    line: Option<usize>,
    is_ok: bool,
    problems: Vec<&'a Problem>,
}

pub fn junit(checked: &Checked) -> String {
    let cases = cases(checked);
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    let mark = if checked.is_draft() { DRAFT_MARK } else { "" };
    let _ = writeln!(xml, "<testsuites name=\"recount{mark}\" {}>", tally(&cases));
    for suite in cases.chunk_by(|a, b| a.suite == b.suite) {
        let _ = writeln!(xml, "  <testsuite name=\"{}\" {}>", suite[0].suite, tally(suite));
        xml.extend(suite.iter().map(Case::xml));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>"
}

fn cases(checked: &Checked) -> Vec<Case<'_>> {
    let case = |suite, name, is_ok| Case {
        suite,
        name,
        file: None,
        line: None,
        is_ok,
        problems: Vec::new(),
    };
    let mut cases: Vec<_> =
        checked.runs.iter().map(|run| case("runs", run.name.clone(), run.ok)).collect();
    let mut starts = HashMap::new();
    for (source, checked) in checked.claims() {
        let (claim, file) = (&checked.claim, source.name_at(checked.claim.text_span.start));
        let line = source.line_of(claim.text_span.start);
        starts.insert((source.name(), claim.span.start), cases.len());
        starts.insert((source.name(), claim.text_span.start), cases.len());
        let name =
            format!("{}:{line} {} = {}", file.unwrap_or_default(), claim.address, claim.text);
        let is_ok = checked.ok || checked.is_unread;
        cases.push(Case { file, line: Some(line), ..case("claims", name, is_ok) });
    }
    let first_finding = cases.len();
    for finding in &checked.findings {
        let name = finding.finding.spec.id.value.clone();
        let (file, line) = (Some(finding.written_in.as_str()), Some(finding.line));
        cases.push(Case { file, line, ..case("findings", name, finding.ok) });
    }
    for problem in &checked.problems {
        let place = problem.place.as_ref().map(|(source, span)| (source.name(), span.start));
        let of_finding = |(file, start): (Option<&str>, usize)| {
            let mut findings = checked.findings.iter();
            let at = findings.rposition(|checked| {
                file == Some(&checked.file) && checked.finding.section.contains(&start)
            })?;
            (problem.code == Code::FindingUnsupported).then_some(first_finding + at)
        };
        let owner =
            place.and_then(|place| starts.get(&place).copied().or_else(|| of_finding(place)));
        if let Some(owner) = owner {
            cases[owner].problems.push(problem);
            continue;
        }
        let name = format!("{} {}", problem.code.name(), problem.location().unwrap_or_default());
        let (file, line) = (problem.file.as_deref(), problem.line);
        cases.push(Case { file, line, problems: vec![problem], ..case("problems", name, true) });
    }
    // Some viewers refuse a report with no test in it.
    if cases.is_empty() {
        cases.push(case("problems", "none".to_owned(), true));
    }
    cases
}

fn tally(cases: &[Case<'_>]) -> String {
    let failures = cases.iter().filter(|case| case.fails()).count();
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"0\"", cases.len())
}

impl Case<'_> {
    fn fails(&self) -> bool {
        !self.is_ok || self.problems.iter().any(|problem| problem.is_error())
    }

    fn xml(&self) -> String {
        let file = self.file.map(|file| format!(" file=\"{}\"", escape(file))).unwrap_or_default();
        let line = self.line.map(|line| format!(" line=\"{line}\"")).unwrap_or_default();
        let lines = self.problems.iter().flat_map(|problem| explanation(problem));
        let text = lines.map(|line| escape(&line)).collect::<Vec<_>>().join("\n");
        let body = match self.problems.iter().find(|problem| problem.is_error()) {
            Some(error) => format!(
                "<failure type=\"{}\" message=\"{}\">{text}</failure>",
                error.code.name(),
                escape(&error.message)
            ),
            None if self.fails() => {
                "<failure message=\"the cause is reported in another test\"/>".to_owned()
            }
            None if text.is_empty() => String::new(),
            None => format!("<system-out>warning: {text}</system-out>"),
        };
        format!(
            "    <testcase classname=\"recount.{}\" name=\"{}\"{file}{line}>{body}</testcase>\n",
            self.suite,
            escape(self.name.trim())
        )
    }
}

/// Escapes text for XML 1.0, which cannot hold control characters, U+FFFE or U+FFFF at all.
fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    html_escape::encode_double_quoted_attribute(&text).into_owned()
}
