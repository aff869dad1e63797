//! Whether the evidence supports each finding's status, and how strongly.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::cited::superseded;
use super::claims::too_few_rows;
use super::verdicts::put_to_test;
use super::{CheckedFinding, CheckedTest, Context, Problems};
use crate::engine::diagnostic::{Code, did_you_mean};
use crate::engine::document::{Document, Finding, Status};
use crate::engine::figure::Target;
use crate::engine::gate::{Test, Verdict};
use crate::engine::project::{Project, Reach, Scoring};
use crate::engine::stats::{FigureNote, Weakness};

/// Strength by congruence level, 0 to 3.
const STRENGTHS: [f64; 4] = [0.1, 0.6, 0.9, 1.0];

pub(super) fn check(
    context: &Context<'_>,
    documents: &[Document],
    problems: &mut Problems,
) -> Vec<CheckedFinding> {
    let mut findings = Vec::new();
    for document in documents {
        findings
            .extend(document.findings.iter().map(|it| check_one(context, document, it, problems)));
    }
    let mut by_id: HashMap<&str, &CheckedFinding> = HashMap::default();
    for checked in &findings {
        let id = &checked.finding.spec.id;
        // A document reports the ids that it repeats itself.
        if let Some(first) = by_id.insert(id, checked).filter(|first| first.file != checked.file) {
            let message =
                format!("the id `{}` is taken at {}:{}", id.value, first.written_in, first.line);
            problems
                .push(id.problem(Code::BadDocument, message).help("give each finding its own id"));
        }
    }
    for related in findings.iter().flat_map(|checked| &checked.finding.spec.related) {
        if !by_id.contains_key(related.as_str()) {
            let message = format!("there is no finding `{}`", related.value);
            let help = did_you_mean(related, "findings", by_id.keys());
            problems.push(related.problem(Code::BadDocument, message).help(help));
        }
    }
    findings
}

fn check_one(
    context: &Context<'_>,
    document: &Document,
    finding: &Finding,
    problems: &mut Problems,
) -> CheckedFinding {
    let (project, spec) = (context.project, &finding.spec);
    let status = spec.status.value;
    let tests: Vec<_> =
        spec.tests.iter().map(|test| run_test(context, test, status, problems)).collect();
    let runs = cited_runs(context, document, finding, &tests, problems);
    let strengths = runs.iter().map(|scoring| strength_of(project, finding, scoring));
    let strength = strengths.reduce(f64::min).unwrap_or(0.0);

    let min_strength = project.config.policy.min_strength;
    let lack = lack_of_support(project, finding, &tests).or_else(|| {
        (is_asserted(status) && strength < min_strength).then(|| Lack {
            what: format!(
                "its strength is {strength}, and the policy `min_strength` demands {min_strength}"
            ),
            help: "cite only runs that match what it is about, or mark it `preliminary`".to_owned(),
        })
    });
    if let Some(lack) = &lack {
        let (id, name) = (&spec.id.value, status.name());
        let message = format!("the finding `{id}` is not supported as {name}: {}", lack.what);
        let mut problem = spec.status.problem(Code::FindingUnsupported, message);
        for test in &tests {
            problem = problem.note(test.account());
        }
        problems.push(problem.help(&lack.help));
    } else if is_asserted(status) {
        let foregone = |test: &CheckedTest| test.warn_if_foregone(Code::FindingUnsupported);
        problems.extend(tests.iter().filter_map(foregone));
    }
    let tested = tests.iter().filter_map(|test| test.cited.as_ref()).flat_map(|it| &it.runs);
    let versions: IndexSet<String> = tested.filter_map(|it| it.methodology.clone()).collect();
    CheckedFinding {
        versions: versions.into_iter().collect(),
        file: document.path().to_owned(),
        written_in: document.source.name_at(finding.heading.start).unwrap_or_default().to_owned(),
        line: document.source.line_of(finding.heading.start),
        finding: finding.clone(),
        tests,
        runs,
        strength,
        ok: lack.is_none(),
    }
}

/// Whether the status says that the question is settled.
pub(super) fn is_asserted(status: Status) -> bool {
    matches!(status, Status::Established | Status::Null | Status::Rejected)
}

pub(super) fn run_test(
    context: &Context<'_>,
    test: &Test,
    status: Status,
    problems: &mut Problems,
) -> CheckedTest {
    let separate = context.project.config.policy.separate
        && !matches!(status, Status::Null | Status::Rejected);
    let (mut checked, fault) = put_to_test(context, test, separate);
    if status == Status::Open && context.citations.awaits_run(context.project, &test.figure) {
        checked.verdict = Verdict::Pending;
    } else if status != Status::Retracted {
        if let Some(problem) = fault {
            problems.met_at(&test.figure.source, test.figure.span.clone(), problem);
        }
        let old = checked.cited.iter().flat_map(|cited| superseded(context.project, &cited.runs));
        problems.extend(old.map(|problem| test.figure.cite(problem)));
    }
    checked
}

fn cited_runs(
    context: &Context<'_>,
    document: &Document,
    finding: &Finding,
    tests: &[CheckedTest],
    problems: &mut Problems,
) -> Vec<Scoring> {
    let project = context.project;
    let claims = document.claims.iter().filter(|claim| finding.section.contains(&claim.span.start));
    let claimed = claims.filter_map(|claim| Some(context.citations.get(&claim.address).ok()?.0));
    let figures = tests.iter().filter_map(|test| test.cited.as_ref()).chain(claimed);
    let mut runs: IndexSet<Scoring> = figures.flat_map(|cited| cited.runs.clone()).collect();
    let blocks = document.views.iter().filter(|block| finding.section.contains(&block.span.start));
    runs.extend(
        blocks.filter_map(|block| context.evidence.runs_behind_view(&block.name).ok()).flatten(),
    );
    for (name, level) in &finding.spec.congruence {
        match project.scorings(&Target { name: name.clone(), methodology: None }, Reach::Newest) {
            Ok(declared) if !runs.iter().any(|it| declared.iter().any(|own| own.run == it.run)) => {
                runs.extend(declared)
            }
            Err(problem) if finding.spec.status.value != Status::Open => {
                problems.met_at(&level.source, level.span.clone(), problem)
            }
            _ => {}
        }
    }
    runs.into_iter().collect()
}

fn strength_of(project: &Project, finding: &Finding, scoring: &Scoring) -> f64 {
    let run = project.store.get(&scoring.run).ok();
    let aliases = run.map(|run| project.facts_of(&run.record).aliases).unwrap_or_default();
    let mut names = std::iter::once(&scoring.run).chain(&aliases);
    let declared = names.find_map(|name| finding.spec.congruence.get(name));
    let level = declared.map_or(3, |level| usize::from(level.value));
    if why_no_evidence(project, scoring).is_some() {
        0.0
    } else {
        STRENGTHS.get(level).copied().unwrap_or(0.0)
    }
}

fn why_no_evidence(project: &Project, scoring: &Scoring) -> Option<String> {
    let run = project.store.get(&scoring.run).ok()?;
    let is_stand_in = project.stand_ins.values().any(|stand_in| *stand_in == scoring.whole());
    let flaw = if run.withdrawal().is_some() {
        "withdrawn"
    } else if run.superseded_by.is_some() && !is_stand_in {
        "superseded"
    } else if run.record.illustrative && !project.config.policy.illustrative {
        "illustrative"
    } else {
        return None;
    };
    Some(format!("the run `{}` is {flaw}", scoring.run))
}

/// Why the evidence does not support a status, and what to do about it.
pub(super) struct Lack {
    pub what: String,
    help: String,
}

pub(super) fn lack_of_support(
    project: &Project,
    finding: &Finding,
    tests: &[CheckedTest],
) -> Option<Lack> {
    let lack = |what: &str, help: &str| Some(Lack { what: what.to_owned(), help: help.to_owned() });
    let status = finding.spec.status.value;
    if status == Status::Retracted
        && finding.spec.reason.as_ref().is_none_or(|reason| reason.trim().is_empty())
    {
        return lack(
            "it gives no `reason`",
            "add `reason = \"...\"`, which the site shows beside it",
        );
    }
    if !is_asserted(status) {
        return None;
    }
    if tests.is_empty() {
        return lack(
            "it has no test",
            "add `tests = [{ figure = \"ADDRESS\", above = 0 }]`, or mark it `preliminary`",
        );
    }
    if tests.iter().any(|test| matches!(test.verdict, Verdict::Unusable(_))) {
        return lack(
            "a test's figure can decide nothing",
            "test a figure that has an interval, or a count; or mark it `preliminary`",
        );
    }
    for cited in tests.iter().filter_map(|test| test.cited.as_ref()) {
        if let Some(flaw) = cited.runs.iter().find_map(|scoring| why_no_evidence(project, scoring))
        {
            return lack(&flaw, "test a current run of real rows, or mark it `preliminary`");
        }
        if cited.figure.pooling.repeats.is_some() {
            let help = "test a figure that counts each row once, such as one on a series";
            return lack("a test's figure counts rows that its runs repeat", help);
        }
        let flat = FigureNote::LowCoverage(Weakness::FlatStratum { is_decisive: true });
        if cited.figure.notes.contains(&flat) {
            let what = "a test's interval leaves out a small stratum that shows no variation";
            return lack(what, "collect more rows in that stratum, or mark it `preliminary`");
        }
        if let Some(shortfall) = too_few_rows(&project.config.policy, &cited.figure) {
            return lack(&shortfall, "collect more rows, or mark it `preliminary`");
        }
    }
    let shortfall = lack_of_verdicts(status, tests)?;
    let foregone = tests.iter().find_map(|test| Some((&test.verdict, test.likely_slip()?)));
    Some(match foregone {
        Some((Verdict::CannotFail(_), help)) => Lack {
            what: format!("{}; a test that cannot fail does not count", shortfall.what),
            help,
        },
        Some((_, help)) => {
            Lack { what: format!("{}; a test can never hold", shortfall.what), help }
        }
        None => shortfall,
    })
}

/// What the tests' verdicts lack for the status. One that cannot fail counts neither way.
fn lack_of_verdicts(status: Status, tests: &[CheckedTest]) -> Option<Lack> {
    let lack = |what: &str, help: &str| Some(Lack { what: what.to_owned(), help: help.to_owned() });
    let holds = |test: &CheckedTest| test.verdict == Verdict::Holds;
    let fails =
        |test: &CheckedTest| !matches!(test.verdict, Verdict::Holds | Verdict::CannotFail(_));
    let is_contradicted = tests.iter().any(|test| test.verdict == Verdict::Contradicted);
    let is_null = |test: &CheckedTest| test.test.spans.is_some() || test.test.within.is_some();
    match status {
        Status::Established if is_contradicted => lack(
            "a test is contradicted",
            "the evidence now points the other way: mark it `rejected` or `retracted`, and reword it",
        ),
        Status::Established if tests.iter().any(fails) => lack(
            "a test does not hold",
            "mark it `preliminary`, or `null` with a `spans` test, and reword it",
        ),
        Status::Established if !tests.iter().any(holds) => {
            lack("no test bears it out", "add a test that the rows could fail")
        }
        Status::Null if !tests.iter().any(|test| is_null(test) && holds(test)) => lack(
            "no `spans` or `within` test holds",
            "a null needs an interval that spans no effect, or lies within a margin",
        ),
        Status::Null if tests.iter().any(|test| is_null(test) && fails(test)) => lack(
            "a `spans` or `within` test does not hold",
            "a null needs all of them to hold; state the effect that was found as a finding of its own",
        ),
        Status::Rejected if !is_contradicted => lack(
            "no test's whole interval lies outside it",
            "state the test as the hypothesis was; an interval that spans the bound is a `null`",
        ),
        _ => None,
    }
}
