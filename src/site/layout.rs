//! The frame around every page, which a project may override.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use askama::Template;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value, context};

use super::html::{Html, html};
use super::links::Links;
use super::model::Site;
use super::pages::{Page, Section};
use super::{assets, paths};
use crate::engine::diagnostic::{Code, Problem, Result};

const FOLDER: &str = "templates";
const OVERRIDE: &str = "layout.html";
const BUILT_IN: &str = "recount/layout.html";
/// A page may take this many template instructions: ample for a layout, and an end to endless
/// loops.
const FUEL: u64 = 1_000_000;
/// Past this many, documents are reached through their list.
const MOST_DOCUMENTS_IN_MENU: usize = 3;

pub struct Layout<'a> {
    site: &'a Site<'a>,
    environment: Environment<'static>,
    name: &'static str,
    menu: Vec<MenuItem>,
    /// The project's templates that have been read.
    loaded: Arc<Mutex<BTreeSet<String>>>,
}

struct MenuItem {
    title: String,
    path: String,
    /// The item is also marked as current on every page of this section.
    section: Option<Section>,
}

#[derive(Template)]
#[template(path = "site/head.html")]
struct PageHead<'a> {
    page: &'a Page,
    site_title: &'a str,
    root: &'a str,
    url: Option<String>,
    /// The "not found" page is served at any depth, where no relative link to a stylesheet works.
    inline_style: Option<Html>,
}

impl<'a> Layout<'a> {
    pub fn new(site: &'a Site<'a>) -> Result<Layout<'a>> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::Html);
        environment.set_fuel(Some(FUEL));
        environment
            .add_template(BUILT_IN, include_str!("../../templates/site/layout.html"))
            .map_err(template_problem)?;
        let loaded = Arc::new(Mutex::new(BTreeSet::new()));
        let (project, noted) = (site.checked.project().clone(), loaded.clone());
        environment.set_loader(move |name| {
            let path = format!("{FOLDER}/{name}");
            let source = project.read(&path).map_err(|problem| {
                minijinja::Error::new(ErrorKind::InvalidOperation, problem.message.clone())
            })?;
            let Some(source) = source else { return Ok(None) };
            noted.lock().unwrap_or_else(PoisonError::into_inner).insert(path);
            Ok(Some(source.text().to_owned()))
        });
        let is_overridden = site.project.root.exists(format!("{FOLDER}/{OVERRIDE}"));
        let name = if is_overridden { OVERRIDE } else { BUILT_IN };
        Ok(Layout { site, environment, name, menu: menu(site), loaded })
    }

    pub fn render(&self, page: &Page) -> Result<String> {
        let mut content = if self.site.project.config.policy.illustrative {
            html!(
                "<p class=\"banner\"><strong>A demonstration.</strong> Illustrative, made-up rows \
                 may back any number or finding here.</p>\n{}",
                page.content
            )
        } else {
            page.content.clone()
        };
        if self.site.checked.is_draft() {
            let banner = "<strong>A draft.</strong> Working files stand in for sealed runs here.";
            content = html!("<p class=\"banner\">{}</p>\n{}", Html::trusted(banner), content);
        }
        let html = self
            .environment
            .get_template(self.name)
            .and_then(|template| template.render(self.variables(page, &content)))
            .map_err(template_problem)?;
        if self.name == OVERRIDE && !html.contains(content.as_str()) {
            let problem = Problem::new(Code::BadConfig, "the layout leaves out the page's content");
            return Err(problem
                .in_file(format!("{FOLDER}/{OVERRIDE}"))
                .help("put `{{ content }}` in it, without a filter"));
        }
        Ok(html + "\n")
    }

    pub fn templates_read(&self) -> BTreeSet<String> {
        (self.loaded.lock().unwrap_or_else(PoisonError::into_inner)).clone()
    }

    fn variables(&self, page: &Page, content: &Html) -> Value {
        let (site, config) = (self.site, &self.site.project.config);
        let is_not_found_page = page.path == paths::NOT_FOUND;
        let mut links = Links::from(site, &page.path);
        if is_not_found_page {
            links.root = site.base_url.clone().unwrap_or("/".to_owned());
        }
        let head = PageHead {
            page,
            site_title: site.project.title(),
            root: &links.root,
            url: (site.base_url.is_some() && !is_not_found_page).then(|| site.url(&page.path)),
            inline_style: is_not_found_page.then(|| Html::trusted(assets::stylesheet())),
        };
        let safe = |markup: Html| Value::from_safe_string(markup.to_string());
        let navigation = self.menu.iter().map(|item| {
            context! {
                title => item.title.as_str(),
                href => safe(html!("{}", links.href(&item.path))),
                current => item.path == page.path || item.section == Some(page.section),
            }
        });
        context! {
            site => context! {
                title => site.project.title(),
                description => config.description.as_deref().unwrap_or_default(),
                authors => config.authors.to_vec(),
                language => config.language.as_deref().unwrap_or("en"),
                url => site.base_url.as_deref().unwrap_or_default(),
            },
            page => context! {
                title => page.title.as_str(),
                description => page.description.as_str(),
                path => page.path.as_str(),
                section => page.section.name(),
            },
            navigation => navigation.collect::<Vec<_>>(),
            root => safe(html!("{}", links.root)),
            head => safe(Html::trusted(head)),
            content => safe(content.clone()),
        }
    }
}

fn menu(site: &Site) -> Vec<MenuItem> {
    let item = |title: &str, path: &str, section| MenuItem {
        title: title.to_owned(),
        path: path.to_owned(),
        section,
    };
    let others = site.documents.iter().filter(|document| document.path != paths::LEDGER);
    let mut documents: Vec<_> = others.map(|it| item(&it.title, &it.path, None)).collect();
    let is_crowded = documents.len() > MOST_DOCUMENTS_IN_MENU
        || documents.iter().map(|it| it.title.len()).sum::<usize>() > 36;
    if is_crowded || !site.checked.quotes.is_empty() {
        documents = vec![item("Documents", paths::DOCUMENTS, Some(Section::Documents))];
    }
    let mut menu = vec![item("Findings", paths::LEDGER, None)];
    menu.extend(documents);
    menu.push(item("Figures", paths::FIGURES, Some(Section::Figures)));
    menu.push(item("Runs", paths::RUNS, Some(Section::Runs)));
    if !site.project.methodologies.all().is_empty() {
        menu.push(item("Methodology", paths::METHODOLOGIES, Some(Section::Methodologies)));
    }
    menu.push(item("Search", paths::SEARCH, None));
    menu
}

fn template_problem(error: minijinja::Error) -> Problem {
    // The innermost error names the line that is at fault.
    let mut error = &error;
    while let Some(inner) = std::error::Error::source(error).and_then(|it| it.downcast_ref()) {
        error = inner;
    }
    let detail = error.detail().map(|detail| format!(": {detail}"));
    let message = format!("the layout fails with {}{}", error.kind(), detail.unwrap_or_default());
    let problem = Problem::new(Code::BadConfig, message)
        .in_file(format!("{FOLDER}/{}", error.name().unwrap_or(OVERRIDE)))
        .help("a layout may use `site`, `page`, `navigation`, `root`, `head` and `content`");
    match error.line() {
        Some(line) => problem.on_line(line),
        None => problem,
    }
}
