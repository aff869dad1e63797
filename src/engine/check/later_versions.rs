//! Settled findings that a later version of the rules would not bear out.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::cited::{Addresses, Citations};
use super::findings::{is_asserted, lack_of_support, run_test};
use super::{Alternatives, CheckedFinding, CheckedTest, Context, Problems};
use crate::engine::figure::Address;
use crate::engine::project::{Plan, Project};

pub(super) fn notes(project: &Project, findings: &[CheckedFinding]) -> Vec<String> {
    let mut behind: IndexMap<&String, Vec<&CheckedFinding>> = IndexMap::new();
    for checked in findings.iter().filter(|it| it.ok && is_asserted(it.finding.spec.status.value)) {
        let later = checked.versions.iter().flat_map(|it| project.methodologies.later_than(it));
        for version in later {
            behind.entry(&version.name).or_default().push(checked);
        }
    }
    let notes =
        behind.into_iter().flat_map(|(version, findings)| under(project, version, &findings));
    notes.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

/// Puts the findings' tests again, with every run that they rest on scored under this version.
fn under(project: &Project, version: &String, findings: &[&CheckedFinding]) -> Vec<String> {
    let tests = || findings.iter().flat_map(|checked| &checked.tests);
    let mut stand_ins = BTreeMap::new();
    for cited in tests().filter_map(|test| test.cited.as_ref()) {
        for scoring in project.runs_of(&cited.query).unwrap_or_default() {
            let named = scoring.methodology.iter().map(|name| format!("{}@{name}", scoring.run));
            let names = named.chain([scoring.run.clone()]);
            stand_ins.extend(names.map(|name| (name, project.under(&scoring.run, Some(version)))));
        }
    }
    let project = &project.supposing(stand_ins);
    let written = tests().map(|checked| &checked.test.figure.value);
    let addresses: Addresses = written.map(|text| (text.clone(), Address::parse(text))).collect();
    let mut plan = Plan::new(project);
    addresses.values().flatten().for_each(|address| plan.address(address));
    let evidence = &plan.load();
    let citations = &Citations::resolve(evidence, addresses);
    let context = Context { project, evidence, citations, alternatives: &Alternatives::default() };
    let note = |checked: &&CheckedFinding| {
        let spec = &checked.finding.spec;
        let retest = |test| run_test(&context, test, spec.status.value, &mut Problems::default());
        let tests: Vec<CheckedTest> = spec.tests.iter().map(retest).collect();
        lack_of_support(project, &checked.finding, &tests)?;
        let accounts: Vec<String> = tests.iter().map(CheckedTest::account).collect();
        Some(format!(
            "{}:{}: the finding `{}` is {} under {}, and would fail under {version}: {}",
            checked.written_in,
            checked.line,
            spec.id.value,
            spec.status.name(),
            checked.versions.join(" and "),
            accounts.join("; ")
        ))
    };
    findings.iter().filter_map(note).collect()
}
