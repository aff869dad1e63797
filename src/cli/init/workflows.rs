//! `init --github`: the workflows, which GitHub looks for only at a repository's root.

use std::fs;
use std::path::{Path, PathBuf};

use super::source::Source;
use super::{Outcome, write_new};
use crate::engine::diagnostic::{Problem, Result};
use crate::engine::files::slashed;
use crate::host::Caller;
use crate::host::disk::confined;
use crate::host::durable::replace_file;

const CHECK: &str = include_str!("../../../templates/github/check.yml");
const PAGES: &str = include_str!("../../../templates/github/pages.yml");
/// Each stands in both workflows, in place of the comment that names it.
const STEPS: [(&str, &str); 2] = [
    ("require-source", include_str!("../../../templates/github/steps/require-source.yml")),
    ("install", include_str!("../../../templates/github/steps/install.yml")),
];
const SOURCE: &str = "RECOUNT_SOURCE";
const PROJECT: &str = "RECOUNT_PROJECT";

/// The release workflow sets this to the repository and the commit that it builds.
const OWN_SOURCE: Option<&str> = option_env!("RECOUNT_BUILT_FROM");

pub struct Workflows {
    repository: PathBuf,
    /// The project's path from the repository's root, which is empty if they are one folder.
    project: PathBuf,
    source: Option<Source>,
}

impl Workflows {
    /// Settles all that can be refused, before anything is written. The project need not exist yet.
    pub fn plan(caller: &Caller, project: &Path, from: Option<&str>) -> Result<Workflows> {
        let project = real_path(project).map_err(|error| Problem::io("find", project, &error))?;
        let repository = project.ancestors().find(|folder| folder.join(".git").exists());
        let repository = repository.unwrap_or(&project);
        let source = from.or(OWN_SOURCE).map(|typed| Source::parse(typed, caller, repository));
        let workflows = Workflows {
            repository: repository.to_owned(),
            project: project.strip_prefix(repository).unwrap_or(&project).to_owned(),
            source: source.transpose()?,
        };
        for text in [&workflows.folder(), workflows.source_text()] {
            if text.contains("${{") {
                let message = format!("GitHub would take part of `{text}` for an expression");
                return Err(Problem::cannot_run(message).help("use a name without `${{`"));
            }
        }
        Ok(workflows)
    }

    pub fn write(&self, outcome: &mut Outcome) -> Result<()> {
        // Each project of a repository gets a check of its own, but there is only one Pages site.
        let mut check = "recount-check".to_owned();
        if self.existing(&check).is_some_and(|text| self.is_for_another_project(&text)) {
            let words = self.project.iter().map(|step| step.to_string_lossy());
            let words =
                Vec::from_iter(words).join("-").replace(|c: char| !c.is_alphanumeric(), "-");
            check += &format!("-{}", if words.is_empty() { "root" } else { &words });
        }
        self.write_one(&check, CHECK, outcome)?;
        self.write_one("recount-pages", PAGES, outcome)?;
        outcome.notes.extend(self.source.as_ref().and_then(|it| it.caution).map(str::to_owned));
        Ok(())
    }

    fn write_one(&self, name: &str, template: &str, outcome: &mut Outcome) -> Result<()> {
        let place = confined(&self.repository, &path_of(name))?;
        let shown = "../".repeat(self.project.iter().count()) + &path_of(name);
        let mut is_written = write_new(&place, self.fill(template).as_bytes())?;
        let mut text = self.existing(name).unwrap_or_default();
        // The blank that an earlier `init` left is the only thing that is ever written over.
        if self.source.is_some() && text.contains(&setting(SOURCE, "")) {
            text = self.with_source(&text);
            replace_file(&place, text.as_bytes())?;
            is_written = true;
        }
        outcome.notes.extend(self.left_to_do(&text).map(|advice| format!("`{shown}` {advice}")));
        if is_written {
            outcome.written.push(shown);
        } else {
            outcome.kept.push(shown);
        }
        Ok(())
    }

    fn left_to_do(&self, text: &str) -> Option<&'static str> {
        if text.contains("cargo install recount ") {
            Some(
                "installs whichever crate has the name `recount`, which may be a stranger's: delete the file, and repeat this command",
            )
        } else if text.contains(&setting(SOURCE, "")) {
            Some(
                "cannot run until you fill in its `RECOUNT_SOURCE`: edit it, or repeat this command with `--from https://HOST/OWNER/recount@COMMIT` or `--from WHEEL`",
            )
        } else if self.is_for_another_project(text) {
            Some("serves another folder; to change that, edit its `RECOUNT_PROJECT`")
        } else if self.source.is_some() && !text.contains(&setting(SOURCE, self.source_text())) {
            Some("installs from another source; to change that, edit its `RECOUNT_SOURCE`")
        } else {
            None
        }
    }

    fn fill(&self, template: &str) -> String {
        let mut text = template.to_owned();
        for (name, steps) in STEPS {
            text = text.replace(&format!("      # include: {name}\n"), steps);
        }
        self.with_source(&text).replace(&setting(PROJECT, "."), &setting(PROJECT, &self.folder()))
    }

    fn with_source(&self, text: &str) -> String {
        text.replace(&setting(SOURCE, ""), &setting(SOURCE, self.source_text()))
    }

    fn existing(&self, name: &str) -> Option<String> {
        fs::read_to_string(confined(&self.repository, &path_of(name)).ok()?).ok()
    }

    fn is_for_another_project(&self, text: &str) -> bool {
        text.contains(PROJECT) && !text.contains(&setting(PROJECT, &self.folder()))
    }

    /// It starts with a dot, so that no name is taken for a flag.
    fn folder(&self) -> String {
        slashed(&Path::new(".").join(&self.project))
    }

    fn source_text(&self) -> &str {
        self.source.as_ref().map_or("", |source| &source.text)
    }
}

fn path_of(workflow: &str) -> String {
    format!(".github/workflows/{workflow}.yml")
}

/// A string of JSON is also one of YAML.
fn setting(name: &str, value: &str) -> String {
    format!("{name}: {}", serde_json::Value::from(value))
}

/// Resolves the links in as much of a path as exists.
fn real_path(path: &Path) -> std::io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for step in std::path::absolute(path)?.components() {
        if step == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(step);
        }
        // A drive's letter alone would stand for the working folder on that drive.
        if real.is_absolute() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}
