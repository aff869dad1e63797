//! What a version of the rules changed since the one that it follows.

use std::collections::BTreeSet;

use askama::Template;

use crate::site::chart;
use crate::site::html::{Fill, Html, Table, html};
use crate::site::links::Links;
use crate::site::model::Site;
use crate::tools::diff::{self, Diff, DiffSection};

#[derive(Template)]
#[template(path = "site/changes.html")]
struct Changes {
    summary: String,
    runs: Html,
    rules: Html,
    chart: Option<Html>,
    figures: Html,
    /// Findings, claims and gates, each under its title.
    flips: Vec<(&'static str, Html)>,
    /// Rows that changed in one way, and samples of them.
    transitions: Vec<(String, Vec<String>)>,
    notes: Vec<Html>,
}

/// Rules that cannot be compared are no reason to withhold the site.
pub fn between(links: &Links, from: &str, to: &str) -> Html {
    let project = links.site.checked.project();
    let options =
        diff::Options { runs: Some(runs_in_line(links.site, from)), ..Default::default() };
    let diff = match diff::between(project, from, to, &options) {
        Ok(diff) => diff,
        Err(why) => {
            return html!("<p>The two cannot be compared: {}.</p>", Html::phrase(&why.message));
        }
    };
    let mut names: Vec<&str> = diff.figures.iter().map(|it| it.run.as_str()).collect();
    names.dedup();
    let runs = names.into_iter().flat_map(|name| project.store.get(name));
    let runs = runs.map(|run| links.marked_run(run));
    let flips = diff.flip_sections().into_iter().filter(|it| !it.rows.is_empty());
    let transitions = diff.rows.iter().map(|it| (diff.transition_text(it), it.sample_lines()));
    Html::trusted(Changes {
        summary: diff.summary(),
        runs: Html::join(runs, ", "),
        rules: table(diff.rules_section(), |column, text| match column {
            _ if text.is_empty() => "–".html(),
            1 => text.html(),
            _ => Html::code(text),
        }),
        chart: before_and_after(&diff),
        figures: table(diff.figures_section(), |column, text| match column {
            0..=2 => with_small_print(text),
            _ => text.replace(' ', "\u{a0}").html(),
        }),
        flips: flips.map(|it| (it.title, table(it, |_, text| with_small_print(text)))).collect(),
        transitions: transitions.collect(),
        notes: diff.all_notes().iter().map(|it| Html::phrase(it)).collect(),
    })
}

/// The runs that are sealed or cited under a version that shares an ancestor with this one.
/// Any other run was never meant to be scored by these rules.
fn runs_in_line(site: &Site, version: &str) -> BTreeSet<String> {
    let versions = &site.project.methodologies;
    let count = versions.all().len();
    let ancestry = |name: &str| {
        let line = std::iter::successors(versions.get(name).ok(), |version| {
            versions.get(version.methodology.follows.as_deref()?).ok()
        });
        // Versions may follow each other in a circle, which the check reports.
        line.take(count).map(|version| &version.name).collect::<BTreeSet<_>>()
    };
    let line = ancestry(version);
    let sealed = site.project.store.runs().map(|run| (run.name(), &run.record.methodology));
    let scorings = site.cited().map(|it| &it.runs).chain(site.views.values().map(|it| &it.runs));
    let cited = scorings.flat_map(|runs| runs.iter()).map(|it| (it.run.as_str(), &it.methodology));
    let scored: BTreeSet<_> = sealed.chain(cited).collect();
    let is_related = |name: &String| !ancestry(name).is_disjoint(&line);
    let related = scored.into_iter().filter(|(_, name)| name.as_ref().is_some_and(is_related));
    related.map(|(run, _)| run.to_owned()).collect()
}

fn table(section: DiffSection, cell: impl Fn(usize, &str) -> Html) -> Html {
    let row = |row: &Vec<String>| row.iter().enumerate().map(|(at, text)| cell(at, text)).collect();
    Table::titled(section.header, section.rows.iter().map(row))
}

/// Sets a closing remark in brackets under what it is about.
fn with_small_print(text: &str) -> Html {
    match text.strip_suffix(')').and_then(|text| text.rsplit_once(" (")) {
        Some((main, remark)) => html!("{} <small>{}</small>", Html::phrase(main), remark),
        None => Html::phrase(text),
    }
}

/// Draws the figures that moved. The number of rows is left to the table.
fn before_and_after(diff: &Diff) -> Option<Html> {
    let moved = diff.figures.iter().filter(|it| !it.is_unchanged() && it.metric != "count");
    let pairs: Vec<_> = moved
        .filter_map(|it| Some((it.run.clone(), it.before.as_ref()?, it.after.as_ref()?)))
        .collect();
    if pairs.is_empty() {
        return None;
    }
    let title = format!("Figures under {} and under {}", diff.before, diff.after);
    Some(Html::trusted(chart::before_after(&title, [&diff.before, &diff.after], &pairs).inline()))
}
