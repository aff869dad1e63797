//! A figure, and the way from it back to its rows.

use askama::Template;

use super::{Page, Section, attempts, cell, provenance};
use crate::engine::diagnostic::{Result, abbreviate, shell_word};
use crate::engine::figure::{Figure, Kind, Part, Trace};
use crate::engine::number::grouped;
use crate::engine::project::{Derivation, Query};
use crate::engine::stats::Method;
use crate::site::chart;
use crate::site::html::{Fill, Html, Table, facts, html};
use crate::site::links::{Links, part_address};
use crate::site::marks::EvidenceMark;
use crate::site::model::{FigureEntry, Site};
use crate::site::paths;
use crate::site::shown::small_print;

pub const SAMPLE_ROWS: usize = 5;
const LISTED_GROUPS: usize = 30;
const LONGEST_VALUE: usize = 120;

#[derive(Template)]
#[template(path = "site/figure.html")]
struct FigurePage<'a> {
    entry: &'a FigureEntry<'a>,
    up: Html,
    scope: String,
    description: Option<&'a str>,
    notices: Html,
    small_print: String,
    chart: Option<Html>,
    numbers: Html,
    notes: Vec<Html>,
    attempts: Option<Html>,
    definition: Html,
    arms: Vec<ArmTrace>,
    runs: Html,
    files: Html,
    cited_by: Vec<Html>,
    commands: String,
    citation: String,
    /// The image's address, and Markdown that shows it.
    badge: Option<(String, String)>,
}

struct ArmTrace {
    name: Option<&'static str>,
    /// Each step has its count of rows, that count in per cent of the largest, and its description.
    funnel: Vec<(String, usize, Html)>,
    /// The groups or strata whose mean it is, and how many more there are.
    averaged: Option<(Html, usize)>,
    sample: Html,
    unlisted: usize,
}

pub fn page(site: &Site, entry: &FigureEntry) -> Result<Page> {
    let links = Links::from(site, &entry.path);
    let (figure, name) = (entry.figure, entry.name());
    let derivation = match (entry.view, entry.cited) {
        (None, Some(cited)) => Some(site.checked.evidence.derivation(&cited.address, SAMPLE_ROWS)?),
        _ => cell::derivation(site, entry),
    };
    let traces = derivation.as_ref().map_or(&[][..], |it| &it.arms);
    let is_used = |run: &str, file: &str| {
        let mut used = traces.iter().flat_map(|trace| &trace.files);
        traces.is_empty() || used.any(|it| it.run == run && it.file == file)
    };
    let names = if traces.len() == 2 { [Some("Subject"), Some("Baseline")] } else { [None; 2] };
    let stated = EvidenceMark::label(&format!("{name}: {}", figure.summary()), &entry.marks);
    let notes = figure
        .undefined_text()
        .into_iter()
        .chain(figure.notes.iter().map(ToString::to_string))
        .chain(figure.reversal_notes());
    let content = Html::trusted(FigurePage {
        entry,
        up: links.to(paths::FIGURES, "Figure"),
        scope: entry.scope(),
        description: derivation.as_ref().and_then(|it| it.description.as_deref()),
        notices: provenance::notices(&entry.marks),
        small_print: small_print("", figure, Part::Value).join(", "),
        chart: chart::interval(figure).map(|chart| Html::trusted(chart.inline())),
        numbers: numbers(entry),
        notes: notes.map(|note| provenance::sentence(&note)).collect(),
        attempts: attempts::table(&links, entry),
        definition: definition(&links, entry, derivation.as_ref()),
        arms: traces.iter().zip(names).map(arm).collect(),
        runs: provenance::runs(&links, &entry.runs),
        files: provenance::files(&links, &entry.runs, is_used),
        cited_by: provenance::references(&links, &entry.cited_by),
        commands: commands(site, entry),
        citation: provenance::citation(site, &stated, &entry.runs, &entry.path),
        badge: entry.cited.map(|_| {
            let image = links.href(&paths::badge(&entry.address));
            (image, provenance::badge_snippet(site, &entry.address))
        }),
    });
    let page = Page {
        path: entry.path.clone(),
        section: Section::Figures,
        title: name,
        description: EvidenceMark::label(&figure.summary(), &entry.marks),
        content,
        figure: Some(entry.address.clone()),
        ..Page::default()
    };
    Ok(if entry.cited.is_some() { page.searchable("Figure", &entry.address) } else { page })
}

fn method_name(method: Method) -> &'static str {
    match method {
        Method::Wilson => "Wilson score",
        Method::WilsonClustered => "Wilson score, allowing for rows that share a unit",
        Method::Exact => "Clopper–Pearson",
        Method::T => "Student's t",
        Method::TSkew => "Student's t, widened for skew by Hall's method",
        Method::Bonett => "Bonett, allowing for the tails",
        Method::Welch => "Welch's t",
        Method::Newcombe => "Newcombe, for independent arms",
        Method::NewcombePaired => "Newcombe, for paired arms",
        Method::Bootstrap => "seeded percentile bootstrap",
    }
}

fn numbers(entry: &FigureEntry) -> Html {
    let figure = entry.figure;
    let shown = |part, text: String| {
        html!("<span data-fig=\"{}\">{}</span>", part_address(entry, part), text)
    };
    let part = |part| figure.part(part).ok().map(|_| shown(part, figure.part_text(part)));
    let fraction = if figure.kind == Kind::Rate { part(Part::K).zip(part(Part::N)) } else { None };
    let interval = figure.interval.zip(figure.interval_text()).map(|(interval, text)| {
        html!("{} ({})", shown(Part::Value, text), method_name(interval.method))
    });
    let pairs = figure.pairs.map(|_| {
        let cells = [
            (Part::Both, "both"),
            (Part::OnlySubject, "only the subject"),
            (Part::OnlyBaseline, "only the baseline"),
            (Part::Neither, "neither"),
        ];
        let counts =
            cells.map(|(cell, words)| html!("{} {}", part(cell).unwrap_or_default(), words));
        Html::join(counts, ", ")
    });
    let spread = match [Part::Sd, Part::Min, Part::Max].map(part) {
        [Some(sd), Some(least), Some(most)] if figure.nature.is_over_sampled_groups => {
            Some(html!("SD {}, from {} to {}", sd, least, most))
        }
        _ => None,
    };
    let arm = |arm: &Option<Box<Figure>>| arm.as_ref().map(|arm| arm.summary().html());
    facts([
        ("Unrounded", figure.value.map(|value| value.to_string().html())),
        ("Count", fraction.map(|(k, n)| html!("{} of {}", k, n))),
        ("Rows used", Some(shown(Part::Value, figure.n_text()))),
        ("Interval", interval),
        ("Standard error", part(Part::Se)),
        ("Spread of the groups", spread),
        ("Subject", arm(&figure.subject)),
        ("Baseline", arm(&figure.baseline)),
        ("Pairs", pairs),
        ("Rank", part(Part::Rank)),
        ("p-value", part(Part::P)),
        ("p-value on ranks", part(Part::PRank)),
        ("Could detect", part(Part::Mde).map(|it| html!("{}, with 80% power", it))),
    ])
}

fn definition(links: &Links, entry: &FigureEntry, derivation: Option<&Derivation>) -> Html {
    let site = links.site;
    let arms = derivation.iter().flat_map(|it| it.arms.first());
    let columns = (arms.flat_map(|trace| &trace.definitions))
        .map(|(name, formula)| html!("<p><code>{} = {}</code></p>", name, formula));
    let named = entry.cited.and_then(|it| site.project.config.figures.get(&it.address.target.name));
    let operands =
        named.into_iter().flat_map(|named| named.operands()).filter_map(|(name, part)| {
            let input = site.figures.get(name)?;
            Some(html!("<p>{}: {}</p>", Html::code(name), links.figure(input, part)))
        });
    let formula = derivation.map_or(&entry.figure.metric, |it| &it.formula);
    let view = entry.view.map(|view| links.to(&paths::view(&view.name, "html"), &view.title));
    let formula_title = if derivation.is_some() { "As written" } else { "Worked out from" };
    facts([
        ("In words", derivation.map(|it| provenance::sentence(&it.in_words))),
        ("A cell of", view),
        (formula_title, Some(Html::code(formula))),
        ("Where", Some(columns.chain(operands).collect())),
        ("Address", Some(Html::code(&entry.address))),
    ])
}

fn arm((trace, name): (&Trace, Option<&'static str>)) -> ArmTrace {
    let most = trace.funnel.iter().map(|stage| stage.rows).max().unwrap_or(0).max(1);
    let funnel = trace.funnel.iter().map(|stage| {
        let share = (stage.rows * 100).div_ceil(most);
        (grouped(stage.rows), share, Html::phrase(&stage.step))
    });
    let rows = trace.rows.iter().map(|row| {
        let place = format!("{}:{}", row.file, row.line).html();
        let values = row.values.iter().map(|it| abbreviate(it, LONGEST_VALUE).html());
        [place].into_iter().chain(values).collect()
    });
    let titles = ["File and line".to_owned()].into_iter().chain(trace.columns.clone());
    let used = trace.funnel.last().map_or(0, |stage| stage.rows);
    let groups = trace.averaged.iter().take(LISTED_GROUPS);
    let groups = groups.map(|it| vec![it.name.html(), it.text.html(), grouped(it.n).html()]);
    let groups = Table::of(&["The plain mean of", "Value", "n"], groups);
    let more = trace.averaged.len().saturating_sub(LISTED_GROUPS);
    ArmTrace {
        name,
        averaged: (!trace.averaged.is_empty()).then_some((groups, more)),
        funnel: funnel.collect(),
        sample: Table::titled(titles, rows),
        unlisted: used.saturating_sub(trace.rows.len()),
    }
}

fn commands(site: &Site, entry: &FigureEntry) -> String {
    let target =
        if site.base_url.is_some() { site.url(&entry.path) } else { entry.address.clone() };
    let mut lines =
        vec![format!("recount explain {}", shell_word(&target)), provenance::check_command(site)];
    if matches!(entry.cited.map(|cited| &cited.query), Some(Query::Rows(_))) {
        lines.push(
            "\n# In a copy of the project: every row used, or the figure from DuckDB".to_owned(),
        );
        let address = shell_word(&entry.address);
        lines.push(format!("recount explain {address} --rows"));
        lines.push(format!("recount explain {address} --sql | duckdb"));
    }
    lines.join("\n")
}
