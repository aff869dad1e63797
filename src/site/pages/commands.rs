//! The commands that a page offers. Each must run as it is printed, in the place that it names.

use askama::Template;

use crate::engine::archive::{Run, layout};
use crate::engine::diagnostic::shell_word;
use crate::site::html::Html;
use crate::site::links::Links;
use crate::site::model::Site;
use crate::site::paths;

/// This stands for the site's address, until a script fills it in.
const UNKNOWN_SITE: &str = "{site}";

#[derive(Template)]
#[template(path = "site/commands.html")]
struct Commands<'a> {
    root: &'a str,
    is_address_known: bool,
    /// These need only the site's address. Working files are on no site, and have none.
    hosted: Option<String>,
    local: String,
}

/// A site that was built without its address leaves the reader's browser to fill that in.
pub fn scripts(site: &Site) -> &'static [&'static str] {
    if site.base_url.is_some() { &[] } else { &["commands.js"] }
}

fn render(links: &Links, hosted: Vec<String>, local: Vec<String>) -> Html {
    let is_draft = links.site.checked.is_draft();
    Html::trusted(Commands {
        root: &links.root,
        is_address_known: links.site.base_url.is_some(),
        hosted: (!is_draft).then(|| hosted.join("\n")),
        local: local.join("\n"),
    })
}

fn url(links: &Links, path: &str) -> String {
    let site = links.site.base_url.as_deref().unwrap_or(UNKNOWN_SITE);
    shell_word(&format!("{site}{}", paths::encoded(path))).into_owned()
}

pub fn of_figure(links: &Links, address: &str, has_sql: bool) -> Html {
    let page = url(links, &paths::figure(address));
    let hosted = vec![
        format!("recount explain {page}"),
        format!("recount explain {page} --rows"),
        format!("recount check {}", url(links, "")),
    ];
    let is_draft = links.site.checked.is_draft();
    let (address, draft) = (shell_word(address), if is_draft { " --draft" } else { "" });
    let mut local = vec![
        format!("recount explain {address}{draft}"),
        format!("recount explain {address} --rows{draft}"),
        format!("recount check{draft}"),
    ];
    if has_sql && !is_draft {
        local.push(format!("recount explain {address} --sql | duckdb"));
    }
    render(links, hosted, local)
}

pub fn of_run(links: &Links, run: &Run) -> Html {
    if run.draft_of.is_some() {
        return render(links, Vec::new(), vec!["recount check --draft".to_owned()]);
    }
    let hosted = vec![format!("recount verify {} --expect {}", url(links, ""), run.hash())];
    let mut manifests = vec![layout::TAG_MANIFEST];
    if run.withdrawal().is_none() {
        manifests.push(layout::MANIFEST);
    }
    let local = vec![
        format!("recount verify {} --expect {}", shell_word(run.name()), run.hash()),
        "\n# Or without recount".to_owned(),
        format!("(cd {} && sha256sum -c {})", layout::PUBLISHED, layout::INDEX),
        format!("(cd {} && sha256sum -c {})", shell_word(run.folder()), manifests.join(" ")),
    ];
    render(links, hosted, local)
}
