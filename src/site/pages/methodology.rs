//! A version of the rules, and what changed since the one that it follows.

use askama::Template;
use indexmap::IndexMap;

use super::{Page, Section, changes, provenance};
use crate::engine::expr::Formula;
use crate::engine::methodology::{Averaging, Better, Methodology, TableRule};
use crate::engine::number::{grouped, plain};
use crate::engine::project::Version;
use crate::site::html::{Fill, Html, Table, facts, html};
use crate::site::links::Links;
use crate::site::marks::EvidenceMark;
use crate::site::model::Site;
use crate::site::paths;

#[derive(Template)]
#[template(path = "site/methodology.html")]
struct MethodologyPage<'a> {
    version: &'a Version,
    up: Html,
    about: Html,
    /// The version that it follows, and what changed since.
    changes: Option<(&'a str, Html)>,
    metrics: Html,
    tables: Vec<(&'a str, Html)>,
    gates: Html,
}

pub fn page(site: &Site, version: &Version) -> Page {
    let (rules, path) = (&version.methodology, paths::methodology(&version.name));
    let links = Links::from(site, &path);
    let tables = rules.tables.iter().map(|(name, rule)| (name.as_str(), table_rules(rule)));
    let follows = rules.follows.as_ref();
    let content = Html::trusted(MethodologyPage {
        version,
        up: links.to(paths::METHODOLOGIES, "Methodology"),
        about: about(&links, version),
        changes: follows.map(|from| (from.as_str(), changes::between(&links, from, &version.name))),
        metrics: metrics(site, rules),
        tables: tables.filter(|(_, rules)| !rules.is_empty()).collect(),
        gates: gates(rules),
    });
    let why = rules.why.as_deref().unwrap_or("The rules by which rows become figures.");
    let page = Page {
        path,
        section: Section::Methodologies,
        title: format!("Methodology {}", version.name),
        description: why.to_owned(),
        content,
        ..Page::default()
    };
    page.searchable("Methodology", version.source.text())
}

pub fn sealed_in(links: &Links, version: &Version) -> Html {
    let runs = links.site.project.store.runs();
    let runs = runs.filter(|run| run.record.methodology.as_ref() == Some(&version.name));
    let runs = Html::join(runs.map(|run| links.marked_run(run)), ", ");
    if runs.is_empty() { "No run yet".html() } else { runs }
}

fn about(links: &Links, version: &Version) -> Html {
    let (rules, settings) = (&version.methodology, &version.methodology.statistics);
    let all = links.site.project.methodologies.all();
    let followers = all
        .iter()
        .filter(|other| other.methodology.follows.as_deref() == Some(&version.name))
        .map(|other| links.methodology(&other.name));
    let options = settings.options();
    let intervals = format!(
        "{}%; a bootstrap draws {} resamples from the seed {}",
        plain(options.level * 100.0),
        grouped(options.resamples),
        options.seed
    );
    facts([
        ("Follows", rules.follows.as_ref().map(|it| links.methodology(it))),
        ("Followed by", Some(Html::join(followers, ", "))),
        ("Sealed in", Some(sealed_in(links, version))),
        ("Unit", settings.unit.as_ref().map(|unit| codes(unit.columns()))),
        ("Intervals", Some(intervals.html())),
    ])
}

fn codes(names: &[String]) -> Html {
    Html::join(names.iter().map(|name| Html::code(name)), ", ")
}

fn metrics(site: &Site, rules: &Methodology) -> Html {
    let sealed = rules.metrics.iter().map(|metric| (metric, None));
    let configured = site.project.config.metrics.iter();
    let later = configured
        .filter(|(name, _)| !rules.metrics.contains_key(*name))
        .map(|metric| (metric, Some(&EvidenceMark::AddedLater)));
    let rows = sealed.chain(later).filter_map(|((name, rule), marks)| {
        let formula = Html::code(rule.formula.as_ref()?.text());
        let condition = rule.condition.iter().map(|it| html!("where {}", Html::code(it.text())));
        let table = rule.table.iter().map(|it| html!("on {}", Html::code(it)));
        let Averaging { per, strata } = rule.averaging();
        let averaged = [("with equal weight for each", strata), ("averaged over", per)];
        let averaged = averaged.into_iter().filter(|(_, columns)| !columns.is_empty());
        let averaged = averaged.map(|(words, columns)| html!("{} {}", words, codes(&columns)));
        let better = rule.better.map(|better| match better {
            Better::Higher => "Higher is better",
            Better::Lower => "Lower is better",
        });
        let words = [rule.label.as_deref(), rule.description.as_deref(), better];
        let words = words.into_iter().flatten().map(provenance::sentence);
        Some(vec![
            html!("{}{}", name, EvidenceMark::tags(marks)),
            Html::join([formula].into_iter().chain(condition).chain(table).chain(averaged), " "),
            Html::join(words, " "),
        ])
    });
    Table::of(&["Metric", "Formula", "Meaning"], rows)
}

fn table_rules(rule: &TableRule) -> Html {
    let definitions = |formulas: &IndexMap<String, Formula>| {
        let line = |(name, formula): (&String, &Formula)| {
            html!("<p><b>{}</b>: {}</p>", name, Html::code(formula.text()))
        };
        Some(formulas.iter().map(line).collect())
    };
    let roll_up =
        rule.from.as_ref().map(|from| html!("{} by {}", Html::code(from), codes(&rule.group_by)));
    let joins =
        rule.join.iter().map(|it| html!("<p>{} on {}</p>", Html::code(&it.table), codes(&it.on)));
    facts([
        ("Files", rule.files.as_ref().map(|globs| codes(globs))),
        ("Rolls up", roll_up),
        ("Rows at", rule.at.as_deref().map(Html::code)),
        ("A row for each", Some(codes(&rule.repeated_for()))),
        ("Key", Some(codes(rule.key_columns()))),
        ("Joins", Some(joins.collect())),
        ("Columns", definitions(&rule.columns)),
        ("Excludes", definitions(&rule.exclude)),
    ])
}

fn gates(rules: &Methodology) -> Html {
    let rows = rules.gates.iter().filter_map(|gate| {
        let demand = Html::code(gate.require.as_ref()?.text());
        let each = (!gate.by.is_empty()).then(|| html!(" for each {}", codes(&gate.by)));
        Some(vec![gate.name.html(), html!("{}{}", demand, each.unwrap_or_default())])
    });
    Table::of(&["Gate", "Demands"], rows)
}
