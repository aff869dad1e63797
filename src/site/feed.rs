//! The Atom feed: findings, runs and drift alerts, each under its own date.

use askama::Template;

use super::html::{Fill, Html};
use super::marks::EvidenceMark;
use super::model::{Site, ViewEntry};
use super::pages::finding::unchecked_in_title;
use super::paths;
use crate::engine::archive::{Run, sha256_hex};
use crate::engine::check::CheckedFinding;
use crate::engine::diagnostic::counted;
use crate::engine::document::Status;
use crate::engine::figure::{Address, Part, group_label};
use crate::engine::value::is_day;
use crate::engine::view::{Entry, Kind};

/// Atom demands a date even of a project that has published nothing.
const NO_DATE: &str = "1970-01-01T00:00:00Z";

#[derive(Template)]
#[template(path = "site/feed.xml")]
pub struct Feed {
    id: String,
    title: Html,
    authors: Vec<Html>,
    home: String,
    url: String,
    updated: Html,
    entries: Vec<FeedEntry>,
}

struct FeedEntry {
    id: String,
    title: Html,
    url: String,
    updated: Html,
    summary: Html,
}

pub fn of(site: &Site) -> Feed {
    let (project, title) = (site.project, site.project.title());
    let id = site
        .base_url
        .clone()
        .unwrap_or_else(|| format!("urn:recount:{}:", sha256_hex(title.as_bytes())));
    let newest = project.store.runs().map(|run| &*run.record.date).max();
    let newest = newest.unwrap_or(NO_DATE);
    let findings = site.checked.findings.iter().map(|it| finding_entry(site, it, &id, newest));
    let runs = project.store.runs().map(|run| run_entry(site, run));
    let drifts = site.views.values().filter(|entry| entry.view.kind == Kind::Drift);
    let alerts = drifts.flat_map(|entry| alerts(site, entry, &id));
    let mut entries: Vec<_> = findings.chain(runs).chain(alerts).collect();
    entries.sort_by(|a, b| b.updated.as_str().cmp(a.updated.as_str()));
    let authors = match &project.config.authors[..] {
        [] => vec![title.html()],
        authors => authors.iter().map(|author| author.html()).collect(),
    };
    Feed {
        id: id + "feed",
        title: title.html(),
        authors,
        home: site.url(paths::LEDGER),
        url: site.url(paths::FEED),
        updated: entries.first().map_or(newest.html(), |entry| entry.updated.clone()),
        entries,
    }
}

/// The status is part of the id, so that subscribers hear of a retraction.
fn finding_entry(site: &Site, checked: &CheckedFinding, feed: &str, newest: &str) -> FeedEntry {
    let (spec, place) = (&checked.finding.spec, site.place_of(checked));
    let (id, status) = (paths::encoded(&spec.id), spec.status.name());
    let of_evidence = |mark: EvidenceMark| match mark {
        EvidenceMark::Illustrative => mark.name().to_owned(),
        _ => format!("evidence {}", mark.name()),
    };
    let marks = EvidenceMark::of_evidence(site.project, checked);
    let mut labels: Vec<String> = marks.into_iter().map(of_evidence).collect();
    let unchecked = unchecked_in_title(site, checked).into_iter();
    labels.extend(unchecked.map(|span| format!("{} is unchecked", &place.title[span])));
    let mut title = format!("{} [{status}]", place.title);
    if !labels.is_empty() {
        title += &format!(" ({})", labels.join(", "));
    }
    FeedEntry {
        id: format!("{feed}finding/{id}/{status}"),
        title: title.html(),
        url: format!("{}#{id}", site.url(&place.path)),
        updated: date_of_status(site, checked).as_deref().unwrap_or(newest).html(),
        summary: spec.reason.clone().unwrap_or(checked.evidence()).html(),
    }
}

fn run_entry(site: &Site, run: &Run) -> FeedEntry {
    let (record, notice) = (&run.record, run.withdrawal());
    let title = format!("Run: {}", record.title.as_ref().unwrap_or(&record.name));
    let mut sealed = format!("{} sealed as {}.", counted(record.rows(), "row"), record.name);
    if let Some(next) = &run.superseded_by {
        sealed += &format!(" Superseded by {}: {}", next.run, next.reason);
    }
    FeedEntry {
        id: format!("urn:sha256:{}", run.hash()),
        title: EvidenceMark::label(&title, &EvidenceMark::of_run(run)).html(),
        url: site.url(&paths::run(run.name())),
        updated: last_event(site, run).html(),
        summary: notice.map_or(&sealed, |notice| &notice.reason).html(),
    }
}

fn midnight(day: &str) -> String {
    format!("{day}T00:00:00Z")
}

/// When a run was sealed, superseded or withdrawn, whichever came last.
fn last_event<'a>(site: &'a Site, run: &'a Run) -> &'a String {
    let successor = run.superseded_by.iter().flat_map(|it| site.project.store.get(&it.run));
    let later = successor.map(|next| &next.record.date).chain(run.withdrawal().map(|it| &it.date));
    later.fold(&run.record.date, Ord::max)
}

/// The date that its author gave, unless its evidence was superseded or withdrawn after that.
/// Without one, it is the date of the last thing to happen to its evidence.
fn date_of_status(site: &Site, checked: &CheckedFinding) -> Option<String> {
    let (spec, store) = (&checked.finding.spec, &site.project.store);
    let mut names = Vec::from_iter(checked.runs.iter().map(|scoring| scoring.run.as_str()));
    if spec.status.value == Status::Retracted && spec.date.is_none() {
        names = store.with_corrections(names).into_iter().collect();
    }
    let runs = names.into_iter().flat_map(|name| store.get(name));
    let runs = runs.filter(|run| spec.date.is_none() || !run.is_current());
    runs.map(|run| last_event(site, run).clone()).chain(spec.date.as_deref().map(midnight)).max()
}

fn alerts(site: &Site, ViewEntry { view, runs, .. }: &ViewEntry, feed: &str) -> Vec<FeedEntry> {
    let column = |name: &'static str| view.entries.iter().filter(move |it| it.column == name);
    let entry = |(_, change): (&Entry, &Entry)| {
        let address = change.address(&view.name, Part::Value);
        let shown = site.figures.get(&Address::parse(&address).ok()?.canonical().to_string())?;
        let (now, before) = (change.figure.subject.as_ref()?, change.figure.baseline.as_ref()?);
        let is_of_period =
            |run: &&String| now.pooling.runs.is_empty() || now.pooling.runs.contains(*run);
        let of_period = runs.iter().map(|it| &it.run).filter(is_of_period);
        let measured =
            of_period.flat_map(|run| site.project.store.get(run)).map(|run| &run.place.date);
        let period = change.keys().values().next_back()?;
        let updated = if is_day(period) { midnight(period) } else { measured.max()?.clone() };
        let (what, by) = (&now.label, change.figure.value_text());
        let title = format!("Alert: {what} moved by {by} at {}", group_label(change.keys()));
        Some(FeedEntry {
            id: format!("{feed}alert/{}", paths::encoded(&address)),
            title: EvidenceMark::label(&title, &shown.marks).html(),
            url: site.url(&shown.path),
            updated: updated.html(),
            summary: format!("From {} to {}.", before.summary(), now.summary()).html(),
        })
    };
    let periods = column("alert").zip(column("change"));
    periods.filter(|(alert, _)| alert.figure.value == Some(1.0)).filter_map(entry).collect()
}
