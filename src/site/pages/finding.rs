//! What surrounds a finding's own words, and the list of all findings.

use askama::Template;

use crate::engine::check::{CheckedFinding, CheckedTest};
use crate::engine::diagnostic::{Span, counted};
use crate::engine::document::{Finding, Status, UncheckedReason, results_in};
use crate::engine::figure::Part;
use crate::engine::gate::Verdict;
use crate::engine::number::plain;
use crate::site::html::{Fill, Html, facts, html};
use crate::site::links::Links;
use crate::site::marks::EvidenceMark;
use crate::site::model::{FigureEntry, Site};
use crate::site::unchecked::with_unchecked;

#[derive(Template)]
#[template(path = "site/overview.html")]
struct Overview {
    groups: Vec<StatusGroup>,
}

struct StatusGroup {
    status: Html,
    meaning: &'static str,
    /// A link to each finding, and its evidence.
    findings: Vec<(Html, Html)>,
}

fn meaning(status: Status) -> &'static str {
    match status {
        Status::Established => "Every test holds over its whole interval.",
        Status::Null => "Measured, and no effect was found.",
        Status::Rejected => "The evidence lies outside what was predicted.",
        Status::Preliminary => "Suggested by the evidence, and not yet shown.",
        Status::Open => "Stated, and not yet settled.",
        Status::Retracted => "No longer claimed; kept for the record.",
    }
}

/// Shows a status as a word and a symbol, so that colour is never the only cue.
fn badge(status: Status) -> Html {
    let symbol = match status {
        Status::Established => "✓",
        Status::Null => "∅",
        Status::Rejected => "✕",
        Status::Preliminary => "◐",
        Status::Open => "○",
        Status::Retracted => "↺",
    };
    let name = status.name();
    html!(
        "<span class=\"status {0}\"><span aria-hidden=\"true\">{1}</span> {0}</span>",
        name,
        symbol
    )
}

/// Every finding, by status.
pub fn overview(links: &Links) -> Html {
    let status = |checked: &CheckedFinding| checked.finding.spec.status.value;
    let mut findings: Vec<_> = links.site.checked.findings.iter().collect();
    findings.sort_by_key(|checked| status(checked));
    let groups = findings.chunk_by(|a, b| status(a) == status(b)).map(|alike| StatusGroup {
        status: badge(status(alike[0])),
        meaning: meaning(status(alike[0])),
        findings: alike.iter().map(|it| overview_line(links, it)).collect(),
    });
    Html::trusted(Overview { groups: groups.collect() })
}

fn overview_line(links: &Links, checked: &CheckedFinding) -> (Html, Html) {
    let place = links.site.place_of(checked);
    let href = format!("{}#{}", links.href(&place.path), checked.finding.spec.id.value);
    let title = with_unchecked(&place.title, unchecked_in_title(links.site, checked), Fill::html);
    let link = html!("<a href=\"{}\">{}</a>", href, title);
    if checked.finding.spec.status.value == Status::Retracted {
        return (html!("<s>{}</s>", link), Html::default());
    }
    let mut evidence = Vec::new();
    if let [first, others @ ..] = &checked.tests[..] {
        let entry = links.site.entry(first.cited.as_ref());
        let label = entry.map(|entry| html!("{}: ", entry.name()));
        evidence.push(html!("{}{}", label.unwrap_or_default(), result(links, first)));
        if !others.is_empty() {
            evidence.push(counted(others.len(), "more test").html());
        }
    }
    if checked.shows_strength() {
        evidence.push(html!("strength {}", plain(checked.strength)));
    }
    evidence.retain(|it| !it.is_empty());
    (link, Html::join(evidence, " · "))
}

/// The places in a finding's title of the numbers that nothing checks.
pub fn unchecked_in_title(site: &Site, checked: &CheckedFinding) -> Vec<Span> {
    let Finding { title, heading, .. } = &checked.finding;
    let Some(document) = site.document(&checked.file).map(|it| it.checked) else {
        return Vec::new();
    };
    let first = document.numbers.partition_point(|it| it.span.start < heading.start);
    let numbers = document.numbers[first..].iter().take_while(|it| it.span.start < heading.end);
    let numbers = numbers.filter(|it| it.reason != UncheckedReason::Given);
    let texts: Vec<&str> = numbers.map(|it| it.text.as_str()).collect();
    let mut spans = results_in(title);
    spans.retain(|span| {
        let found = &title[span.clone()];
        texts.iter().any(|text| found.contains(text) || text.contains(found))
    });
    spans
}

/// A caveat or a reason.
fn note(text: &str) -> Html {
    with_unchecked(text, results_in(text), Html::phrase)
}

/// Opens the finding's section, with its status and tags above the heading.
pub fn start(links: &Links, checked: &CheckedFinding) -> Html {
    let spec = &checked.finding.spec;
    let marks = links.tags(&EvidenceMark::of_finding(links.site.project, checked));
    let tags = spec.tags.iter().map(|tag| html!(" <span class=\"tag\">{}</span>", tag));
    html!(
        "<section class=\"finding {}\" id=\"{}\">\n<p class=\"standing\">{}{}{}</p>\n",
        spec.status.name(),
        spec.id,
        badge(spec.status.value),
        marks,
        tags.collect::<Html>()
    )
}

/// Says why a finding was retracted. This goes under the heading, before the retracted words.
pub fn retraction(checked: &CheckedFinding) -> Html {
    let spec = &checked.finding.spec;
    let Some(reason) = &spec.reason else { return Html::default() };
    if spec.status.value != Status::Retracted {
        return Html::default();
    }
    html!("<p class=\"notice\"><strong>Retracted.</strong> {}</p>\n", note(reason))
}

/// Lists the evidence after the finding's words, and closes its section.
pub fn end(links: &Links, checked: &CheckedFinding) -> Html {
    let (site, spec) = (links.site, &checked.finding.spec);
    let tests = checked.tests.iter().map(|test| test_line(links, test));
    let caveats = spec.caveats.iter().map(|it| html!("<p>{}</p>", note(it)));
    let related = spec.related.iter().filter_map(|id| {
        let other = site.checked.findings.iter().find(|it| it.finding.spec.id == *id)?;
        Some(links.reference(&site.place_of(other)))
    });
    let weakest = || html!("{} of 1, the weakest link among its runs", plain(checked.strength));
    let evidence = facts([
        (if checked.tests.len() == 1 { "Test" } else { "Tests" }, Some(tests.collect())),
        ("Could detect", Some(detectable(links, checked))),
        ("Falsified if", spec.falsifier.as_deref().map(Html::phrase)),
        ("Caveats", Some(caveats.collect())),
        ("Strength", checked.shows_strength().then(weakest)),
        ("Rests on", Some(links.scorings(&checked.runs))),
        ("Related", Some(Html::join(related, "; "))),
    ]);
    html!("{}</section>\n", evidence)
}

/// States the smallest effect that a null finding's tests would have detected.
fn detectable(links: &Links, checked: &CheckedFinding) -> Html {
    if checked.finding.spec.status.value != Status::Null {
        return Html::default();
    }
    let entries = checked.tests.iter().filter_map(|test| links.site.entry(test.cited.as_ref()));
    let mut entries: Vec<_> = entries.collect();
    entries.dedup_by_key(|entry| &entry.address);
    let sentence = |entry: &FigureEntry| match entry.figure.mde {
        Some(_) => html!(
            "<p>An effect of {} or more, with 80% power. A smaller one may exist.</p>",
            links.figure(entry, Part::Mde)
        ),
        None => html!("<p>Nothing inside the interval of {} is ruled out.</p>", entry.name()),
    };
    entries.into_iter().map(sentence).collect()
}

fn result(links: &Links, test: &CheckedTest) -> Html {
    match (links.site.entry(test.cited.as_ref()), &test.verdict) {
        (Some(entry), _) => links.figure(entry, test.part),
        (None, Verdict::Pending) => "Its run is not published yet.".html(),
        (None, _) => Html::default(),
    }
}

fn test_line(links: &Links, test: &CheckedTest) -> Html {
    let (class, word, why) = match &test.verdict {
        Verdict::Holds => ("pass", "✓ Holds", None),
        Verdict::Contradicted => ("fail", "✕ Contradicted", None),
        Verdict::Inconclusive(why) => ("undecided", "~ Inconclusive", Some(why)),
        Verdict::Unusable(why) | Verdict::CannotFail(why) | Verdict::CannotHold(why) => {
            ("undecided", "– No evidence", Some(why))
        }
        Verdict::Pending => ("undecided", "○ Pending", None),
    };
    let name = match links.site.entry(test.cited.as_ref()) {
        Some(entry) if test.part == Part::Value => entry.name().html(),
        Some(entry) => html!("{} of {}", Html::code(test.part.name()), entry.name()),
        None => Html::code(&test.test.figure),
    };
    let why = why.map(|why| html!(" ({})", Html::phrase(why)));
    html!(
        "<p class=\"test\">{}: <em>{}</em><br><b class=\"{}\">{}</b>{} {}</p>",
        name,
        test.demand(),
        class,
        word,
        why.unwrap_or_default(),
        result(links, test)
    )
}
