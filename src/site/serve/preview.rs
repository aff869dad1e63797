//! One build of the site, or the problems that stopped it.

use std::collections::BTreeMap;
use std::sync::Arc;

use askama::Template;

use crate::engine::archive::sha256_hex;
use crate::engine::check::check;
use crate::engine::diagnostic::{Problem, Result, counted};
use crate::engine::files::{Memory, Root};
use crate::engine::project::Project;
use crate::site::{Content, MANIFEST, Options, compose};

pub struct Preview {
    /// Differs between two builds if anything that they show does.
    pub(super) id: String,
    pub(super) root: Root,
    /// `None` if the check failed: no number is shown that does not hold.
    pub(super) files: Option<BTreeMap<String, Content>>,
    pub problems: Vec<Problem>,
    pub verdict: String,
}

/// What the preview adds to a page: the warnings, and the script that reloads it.
#[derive(Template)]
#[template(path = "serve/panel.html")]
struct Panel<'a> {
    id: &'a str,
    title: String,
    problems: Vec<String>,
}

#[derive(Template)]
#[template(path = "serve/failed.html")]
struct Failed<'a> {
    id: &'a str,
    title: &'a str,
    problems: Vec<String>,
}

impl Preview {
    pub(super) fn build(project: Result<Arc<Project>>, url: &str) -> Preview {
        let mut preview = Preview {
            id: String::new(),
            root: Root::new(Memory::new()),
            files: None,
            problems: Vec::new(),
            verdict: String::new(),
        };
        if let Err(problem) = project.and_then(|project| preview.fill(&project, url)) {
            preview.problems.insert(0, problem);
            preview.verdict = "the site cannot be built".to_owned();
        }
        let manifest = match preview.files.as_ref().and_then(|files| files.get(MANIFEST)) {
            Some(Content::Made(json)) => &json[..],
            _ => &[],
        };
        preview.id = sha256_hex(&[manifest, preview.rendered().concat().as_bytes()].concat());
        preview
    }

    fn fill(&mut self, project: &Arc<Project>, url: &str) -> Result<()> {
        self.root = project.root.clone();
        let checked = check(project, &Default::default())?;
        self.problems = checked.problems.clone();
        self.verdict = checked.verdict_sentence();
        if checked.is_ok() {
            let base_url = Some(url.to_owned());
            let site = compose(&checked, &Options { base_url })?;
            self.problems.extend(site.warnings);
            self.files = Some(site.files);
        }
        Ok(())
    }

    /// The project's files that the site holds, by their paths from the root.
    pub(super) fn sources(&self) -> impl Iterator<Item = &str> {
        let files = self.files.iter().flat_map(BTreeMap::values);
        files.filter_map(|content| match content {
            Content::Copied(source) => Some(source.as_str()),
            Content::Made(_) => None,
        })
    }

    pub(super) fn panel(&self) -> String {
        let panel = Panel {
            id: &self.id,
            title: counted(self.problems.len(), "warning"),
            problems: self.rendered(),
        };
        panel.to_string()
    }

    pub(super) fn failure_page(&self) -> String {
        let page = Failed { id: &self.id, title: &self.verdict, problems: self.rendered() };
        page.to_string()
    }

    fn rendered(&self) -> Vec<String> {
        let problems = self.problems.iter();
        problems.map(|problem| problem.render(false)).collect()
    }
}
