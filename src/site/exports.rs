//! The site for programs: figures as JSON, badges, the feed, the sitemap and the search index.

use askama::Template;
use rayon::prelude::*;
use serde::Serialize;

use super::files::Files;
use super::marks::EvidenceMark;
use super::model::{FigureEntry, Site};
use super::pages::SearchEntry;
use super::{feed, pages, paths};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::figure::Figure;
use crate::engine::project::Scoring;
use crate::site::chart;

#[derive(Serialize)]
struct FiguresJson<'a> {
    format: u32,
    figures: Vec<FigureJson<'a>>,
}

#[derive(Serialize)]
struct FigureJson<'a> {
    address: &'a str,
    label: &'a str,
    text: String,
    page: &'a str,
    badge: Option<String>,
    runs: &'a [Scoring],
    marks: Vec<&'static str>,
    #[serde(flatten)]
    figure: &'a Figure,
}

#[derive(Template)]
#[template(path = "site/sitemap.xml")]
struct Sitemap {
    urls: Vec<String>,
}

pub fn add(site: &Site, pages: &[String], search: &[SearchEntry], files: &Files) -> Result<()> {
    let figures =
        FiguresJson { format: 1, figures: site.figures.values().map(figure_json).collect() };
    files.asset(paths::FIGURES_JSON, json(&figures)? + "\n")?;
    // The index is a script, since a page that is opened from disk may not fetch JSON.
    let index = format!("window.RECOUNT_INDEX = {};\n", json(&search)?);
    files.asset("assets/search-index.js", index)?;
    files.asset(paths::FEED, format!("{}\n", feed::of(site)))?;
    let listed = pages.iter().filter(|page| *page != paths::NOT_FOUND);
    let urls = listed.map(|page| site.url(page)).collect();
    files.asset(paths::SITEMAP, format!("{}\n", Sitemap { urls }))?;
    for former in site.kept.figures.iter().filter(|former| former.has_badge) {
        files.asset(&paths::badge(&former.address), pages::former::badge(site, former))?;
    }
    let once_cited = site.kept.badges.iter().filter_map(|address| site.figures.get(address));
    let cited: Vec<_> = site.cited().chain(once_cited).collect();
    cited.par_iter().try_for_each(|entry| {
        let badge = chart::badge(&EvidenceMark::label(&entry.name(), &entry.marks), entry.figure);
        files.asset(&paths::badge(&entry.address), badge)
    })
}

fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|error| Problem::cannot_run(format!("cannot write JSON: {error}")))
}

fn figure_json<'a>(entry: &'a FigureEntry) -> FigureJson<'a> {
    FigureJson {
        address: &entry.address,
        label: entry.label(),
        text: entry.figure.summary(),
        page: &entry.path,
        badge: entry.cited.map(|_| paths::badge(&entry.address)),
        runs: &entry.runs,
        marks: entry.marks.iter().map(|mark| mark.name()).collect(),
        figure: entry.figure,
    }
}
