//! The page and the badge of a figure that is no longer cited, which say what became of it.

use super::{Page, Section, commands, provenance};
use crate::engine::archive::Run;
use crate::engine::figure::Part;
use crate::site::chart;
use crate::site::former::FormerFigure;
use crate::site::html::{Fill, Html, Table, facts, html};
use crate::site::links::Links;
use crate::site::marks::EvidenceMark;
use crate::site::model::Site;
use crate::site::paths;
use crate::site::shown::small_print;

fn runs<'a>(site: &'a Site, former: &'a FormerFigure) -> impl Iterator<Item = &'a Run> {
    former.runs.iter().filter_map(|name| Some(&**site.project.store.get(name).ok()?))
}

/// What became of it, in a word or three.
fn fate(site: &Site, former: &FormerFigure) -> &'static str {
    if runs(site, former).any(|run| run.withdrawal().is_some()) {
        "withdrawn"
    } else if runs(site, former).any(|run| run.superseded_by.is_some()) {
        "superseded"
    } else {
        "no longer cited"
    }
}

/// What became of one of its runs, if anything did.
fn notice(links: &Links, run: &Run) -> Html {
    let name = links.run(run.name());
    let withdrawn = run.withdrawal().map(|notice| {
        html!(
            "<p class=\"notice\"><strong>Withdrawn on {}.</strong> The rows of {} are gone for good. \
             The reason given: {}</p>\n",
            notice.day(),
            name,
            notice.reason
        )
    });
    let superseded = run.superseded_by.as_ref().map(|next| {
        html!(
            "<p class=\"notice\"><strong>Superseded.</strong> {} replaces {}: {}</p>\n",
            links.run(&next.run),
            name,
            next.reason
        )
    });
    withdrawn.into_iter().chain(superseded).collect()
}

pub fn page(site: &Site, former: &FormerFigure) -> Page {
    let (address, path) = (&former.address, paths::figure(&former.address));
    let links = Links::from(site, &path);
    let today = match &former.today {
        Some((figure, runs)) => html!(
            "<h2>What its address gives today</h2>\n<p class=\"value\"><b data-fig=\"{0}\">{1}</b>{2}\
             {3}</p>\n{4}<h2>Check it yourself</h2>\n{5}",
            address,
            figure.value_text(),
            detail(address, &small_print("", figure, Part::Value)),
            links.tags(&EvidenceMark::of_figure(site.project, runs, figure)),
            provenance::runs(&links, runs),
            commands::of_figure(&links, address, false)
        ),
        None => Html::trusted("<p>It cannot be worked out from what this project now holds.</p>"),
    };
    let rested_on = Html::join(runs(site, former).map(|run| links.marked_run(run)), ", ");
    let content = html!(
        "<article data-figure=\"{0}\">\n<p class=\"eyebrow\">{1}</p>\n<h1>{2}</h1>\n{3}\
         <p class=\"notice\"><strong>No longer cited.</strong> This site once showed this figure, and \
         none of its documents or views does now. {4} are what it stands by.</p>\n{5}\n{6}\n</article>",
        address,
        links.to(paths::FIGURES, "Former figure"),
        Html::code(address),
        runs(site, former).map(|run| notice(&links, run)).collect::<Html>(),
        links.to(paths::LEDGER, "Its findings"),
        facts([("Rested on", Some(rested_on))]),
        today
    );
    Page {
        path,
        section: Section::Figures,
        title: format!("{address} ({})", fate(site, former)),
        description: format!("This figure is {}.", fate(site, former)),
        content,
        figure: Some(address.clone()),
        scripts: commands::scripts(site),
        ..Page::default()
    }
}

fn detail(address: &str, pieces: &[String]) -> Html {
    if pieces.is_empty() {
        return Html::default();
    }
    html!(" <span data-fig=\"{}\">{}</span>", address, pieces.join(", "))
}

/// It shows no value, since whoever embeds it would seem to have that number vouched for still.
pub fn badge(site: &Site, former: &FormerFigure) -> String {
    chart::fate_badge(&former.address, fate(site, former))
}

/// The former figures that rested on a run.
pub fn of_run(links: &Links, run: &Run) -> Html {
    let figures = links.site.kept.figures.iter().filter(|former| former.runs.contains(run.name()));
    let row = |former: &FormerFigure| {
        let link = links.to(&paths::figure(&former.address), &former.address);
        vec![link, fate(links.site, former).html()]
    };
    Table::of(&["Figure", "What became of it"], figures.map(row))
}
