//! A figure's value in each run of its series.

use crate::engine::figure::{Address, Figure, group_label};
use crate::engine::project::Attempt;
use crate::engine::view::BY_RANK;
use crate::site::html::{Fill, Html, Table, html};
use crate::site::links::Links;
use crate::site::marks::EvidenceMark;
use crate::site::model::{FigureEntry, MOST_ATTEMPTS};
use crate::site::paths;

/// A table with the newest run first, unless there is no run but the figure's own.
pub fn table(links: &Links, entry: &FigureEntry) -> Option<Html> {
    let project = links.site.project;
    let attempts = links.site.attempts.get(&entry.address)?;
    let is_own = |run: &str| matches!(&entry.runs[..], [only] if only.run == run);
    // Another group may have had this rank in another run.
    let is_by_rank =
        Address::parse(&entry.address).is_ok_and(|address| address.filters.contains_key(BY_RANK));
    let holder = |figure: &Figure| match &figure.lead {
        Some(lead) => lead.names(),
        None => is_by_rank.then(|| group_label(&figure.group)),
    };
    let row = |Attempt { run, version, figure }: &Attempt| {
        let run = project.store.get(run).ok()?;
        let own = if is_own(run.name()) { " <small>shown above</small>" } else { "" };
        let tags = links.tags(&EvidenceMark::of_run(run));
        let value = match figure {
            Some(figure) => match holder(figure) {
                Some(holder) => html!("{}: {}", holder, figure.value_text()),
                None => figure.value_text().html(),
            },
            None => "–".html(),
        };
        let interval = figure.as_ref().and_then(|figure| figure.range_text());
        Some(vec![
            html!("{}{}{}", links.run(run.name()), tags, Html::trusted(own)),
            run.place.day().html(),
            version.as_deref().map_or("–".html(), |version| links.methodology(version)),
            value,
            interval.unwrap_or_default().html(),
            figure.as_ref().map(|figure| figure.n_text()).unwrap_or_default().html(),
        ])
    };
    if attempts.iter().all(|attempt| is_own(&attempt.run)) {
        return None;
    }
    let table = Table::of(
        &["Run", "Date", "Rules", "#Value", "#Interval", "#Rows"],
        attempts.iter().rev().filter_map(row),
    );
    let is_long = |series: &String| {
        let runs = project.series.runs(series);
        runs.len() > MOST_ATTEMPTS && runs.contains(&attempts[0].run)
    };
    if !project.config.series.keys().any(is_long) {
        return Some(table);
    }
    let (most, all) = (MOST_ATTEMPTS.to_string(), links.to(paths::RUNS, "more runs"));
    Some(html!(
        "{}<p class=\"note\">These are from the series' newest {}. It has {}.</p>",
        table,
        most,
        all
    ))
}
