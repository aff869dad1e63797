//! JUnit's XML, as pytest, Surefire, Gradle, CTest and most other test runners write it.

use indexmap::IndexMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde::Serialize;
use serde_json::Value as Json;

use super::warning;
use crate::engine::diagnostic::{Code, Problem, Result, abbreviate, counted};
use crate::engine::table::Limits;

type Attributes = IndexMap<String, String>;

#[derive(Serialize)]
struct Case {
    suite: Option<String>,
    class: Option<String>,
    name: Option<String>,
    outcome: Outcome,
    seconds: Json,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    properties: Attributes,
}

/// Of several that one test reports, the last here holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Passed,
    Skipped,
    Error,
    Failed,
}

/// A suite that has been opened, with what the report had counted by then.
struct Suite {
    attributes: Attributes,
    cases_before: usize,
    faults_before: usize,
}

/// Whether the first element of this text is that of a report.
pub fn is_report(start: &str) -> bool {
    let mut reader = Reader::from_str(start);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => return is_suite(&tag),
            Ok(Event::Text(text)) if text.trim().is_empty() => {}
            Ok(Event::Decl(_) | Event::Comment(_) | Event::PI(_) | Event::DocType(_)) => {}
            _ => return false,
        }
    }
}

fn is_suite(tag: &BytesStart) -> bool {
    matches!(tag.local_name().as_ref(), "testsuites" | "testsuite")
}

/// Gives a line of JSON for each test case, up to `most` bytes, and warnings about the report.
pub fn as_lines(file: &str, xml: &str, most: u64) -> Result<(Vec<u8>, Vec<Problem>)> {
    let refusal = |message: String, offset: u64| {
        let before = &xml.as_bytes()[..xml.len().min(offset as usize)];
        let line = 1 + memchr::memchr_iter(b'\n', before).count();
        Problem::new(Code::BadRows, message).in_file(file).on_line(line)
    };
    if !is_report(xml) {
        let message = "the file is no JUnit report: it does not start with `<testsuite>`".into();
        return Err(refusal(message, 0).help("leave out `--input`"));
    }
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut report = Report { file, ..Report::default() };
    loop {
        let step = match reader.read_event() {
            Ok(Event::Start(tag)) => report.open(&tag),
            Ok(Event::End(_)) => report.close(),
            Ok(Event::Eof) if report.depth == 0 => return Ok((report.lines, report.warnings)),
            Ok(Event::Eof) => Err("it is cut short".to_owned()),
            Ok(_) => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        if let Err(cause) = step {
            let message = format!("the JUnit report is malformed: {}", abbreviate(&cause, 200));
            let help = "copy it again, or let the tests finish";
            return Err(refusal(message, reader.buffer_position()).help(help));
        }
        if report.lines.len() as u64 > most {
            return Err(Limits::inflated_past(most).in_file(file));
        }
    }
}

#[derive(Default)]
struct Report<'a> {
    file: &'a str,
    depth: usize,
    /// Each open suite and the open case come with the depth at which they were opened.
    suites: Vec<(usize, Suite)>,
    case: Option<(usize, Case)>,
    cases: usize,
    faults: usize,
    lines: Vec<u8>,
    warnings: Vec<Problem>,
}

impl Report<'_> {
    fn open(&mut self, tag: &BytesStart) -> Result<(), String> {
        self.depth += 1;
        let name = tag.local_name();
        match (name.as_ref(), &mut self.case) {
            ("testcase", Some(_)) => return Err("one test case stands inside another".into()),
            ("testcase", None) => self.case = Some((self.depth, self.case(attributes(tag)?))),
            ("failure", Some((_, case))) => case.outcome = Outcome::Failed,
            ("error", Some((_, case))) => case.outcome = case.outcome.max(Outcome::Error),
            ("skipped", Some((_, case))) => case.outcome = case.outcome.max(Outcome::Skipped),
            ("property", Some((_, case))) => {
                let mut property = attributes(tag)?;
                case.properties
                    .extend(property.swap_remove("name").zip(property.swap_remove("value")));
            }
            (_, None) if is_suite(tag) => {
                let (cases_before, faults_before) = (self.cases, self.faults);
                let suite = Suite { attributes: attributes(tag)?, cases_before, faults_before };
                self.suites.push((self.depth, suite));
            }
            _ => {}
        }
        Ok(())
    }

    fn case(&self, mut attributes: Attributes) -> Case {
        let mut take = |name: &str| attributes.swap_remove(name);
        // Google Test, CTest and Ginkgo may give the outcome in an attribute alone.
        let outcome = match take("status").unwrap_or_default().to_lowercase().as_str() {
            "fail" | "failed" | "failure" => Outcome::Failed,
            "error" => Outcome::Error,
            "notrun" | "disabled" | "skipped" | "pending" => Outcome::Skipped,
            _ => Outcome::Passed,
        };
        Case {
            suite: self.suites.last().and_then(|(_, suite)| suite.attributes.get("name").cloned()),
            class: take("classname"),
            name: take("name"),
            outcome,
            seconds: take("time").map_or(Json::Null, seconds),
            properties: Attributes::new(),
        }
    }

    fn close(&mut self) -> Result<(), String> {
        let depth = self.depth;
        if let Some((_, case)) = self.case.take_if(|(opened_at, _)| *opened_at == depth) {
            self.cases += 1;
            self.faults += usize::from(case.outcome >= Outcome::Error);
            serde_json::to_writer(&mut self.lines, &case).map_err(|error| error.to_string())?;
            self.lines.push(b'\n');
        } else if let Some((_, suite)) = self.suites.pop_if(|(opened_at, _)| *opened_at == depth)
            && self.warnings.is_empty()
        {
            self.warnings.extend(self.doubt(&suite));
        }
        self.depth = depth.saturating_sub(1);
        Ok(())
    }

    /// Warns if a suite counts tests or failures for which it has no test case.
    fn doubt(&self, suite: &Suite) -> Option<Problem> {
        let stated = |name: &str| suite.attributes.get(name).and_then(|it| it.parse().ok());
        let [tests, failures, errors]: [usize; 3] =
            ["tests", "failures", "errors"].map(|name| stated(name).unwrap_or(0));
        let cases = self.cases - suite.cases_before;
        let lack = if tests > cases {
            format!("counts {}, but lists {cases}", counted(tests, "test"))
        } else if failures.max(errors) > 0 && self.faults == suite.faults_before {
            "counts failures or errors, but none of its test cases has one".to_owned()
        } else {
            return None;
        };
        let name = abbreviate(suite.attributes.get("name").map_or("", String::as_str), 60);
        let help = "only the listed test cases are rows; see whether the run ended early";
        Some(warning(self.file, format!("the suite `{name}` {lack}"), help))
    }
}

/// An entity that the document declares for itself is refused, and never expanded.
fn attributes(tag: &BytesStart) -> Result<Attributes, String> {
    let mut all = Attributes::new();
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|error| error.to_string())?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        let value = value.map_err(|error| error.to_string())?;
        all.insert(attribute.key.as_ref().to_owned(), value.into_owned());
    }
    Ok(all)
}

/// Surefire writes `1,234.5`, and some runners `0,5`. What could be either stays text, so that it
/// is refused where it is used.
fn seconds(time: String) -> Json {
    let plain = match time.split_once(',') {
        Some((_, rest)) if rest.contains('.') => time.replace(',', ""),
        Some((whole, rest)) if whole == "0" || rest.len() != 3 => time.replace(',', "."),
        _ => time.clone(),
    };
    plain.trim().parse::<f64>().map_or_else(|_| time.into(), Json::from)
}
