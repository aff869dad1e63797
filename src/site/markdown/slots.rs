//! Sanitising an author's HTML, then putting recount's own markup into it.

use std::collections::HashSet;
use std::sync::LazyLock;

use indexmap::IndexMap;
use pulldown_cmark::Event;
use regex::{Captures, Regex};

use super::targets::Targets;
use super::{pattern, pictures};
use crate::engine::archive::sha256_hex;
use crate::site::html::{Html, html};

/// The sanitiser writes every tag in this one form, and escapes `<` everywhere else.
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r#"<(/?\w+)((?: [\w-]+="[^"]*")*)>"#));
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#" ([\w-]+)="([^"]*)""#));

pub struct Slots {
    /// The document's hash, which the document itself cannot contain.
    secret: String,
    held: Vec<Html>,
}

impl Slots {
    pub fn new(document: &str) -> Slots {
        Slots { secret: sha256_hex(document.as_bytes()), held: Vec::new() }
    }

    /// An empty element that keeps the markup's place through the sanitiser.
    pub fn hold(&mut self, markup: Html) -> Event<'static> {
        let slot = format!("{}{}\">", self.slot_start(), self.held.len());
        self.held.push(markup);
        Event::InlineHtml(slot.into())
    }

    /// If `is_mixed`, each block takes its direction from its own first letter.
    pub fn finish(&self, unsafe_html: &str, targets: &mut Targets, is_mixed: bool) -> Html {
        let clean = sanitised(unsafe_html).replace("<th></th>", "<td></td>");
        if clean.matches(&self.slot_start()).count() < self.held.len() {
            targets.warn_of_hidden_content();
        }
        let mut is_in_link = false;
        let finished = TAG.replace_all(&clean, |tag: &Captures| {
            let rewritten = match &tag[1] {
                "wbr" => self.held_by(&attributes(&tag[2])).unwrap_or_default(),
                "a" => link(attributes(&tag[2]), targets),
                "img" => pictures::image(attributes(&tag[2]), targets, is_in_link),
                "source" => pictures::source(attributes(&tag[2]), targets),
                "pre" => html!("<pre tabindex=\"0\"{}>", Html::trusted(&tag[2])),
                "p" | "ul" | "ol" => block(&tag[1], attributes(&tag[2]), is_mixed),
                "table" => html!(
                    "<div class=\"scroll\" tabindex=\"0\">{}",
                    block("table", attributes(&tag[2]), is_mixed)
                ),
                "/table" => Html::trusted("</table></div>"),
                _ => Html::trusted(&tag[0]),
            };
            is_in_link = &tag[1] == "a" || (is_in_link && &tag[1] != "/a");
            rewritten.to_string()
        });
        Html::trusted(finished)
    }

    fn slot_start(&self) -> String {
        format!("<wbr data-slot=\"{}", self.secret)
    }

    fn held_by(&self, attributes: &Attributes) -> Option<Html> {
        let at = attributes.get("data-slot")?.strip_prefix(&self.secret)?;
        self.held.get(at.parse::<usize>().ok()?).cloned()
    }
}

fn sanitised(unsafe_html: &str) -> String {
    ammonia::Builder::default()
        .link_rel(None)
        .rm_tags(["area", "map", "article", "aside", "header", "footer", "nav"])
        .add_tag_attributes("wbr", ["data-slot"])
        .add_tags(["picture", "source", "tfoot"])
        .add_generic_attributes(["id", "align", "dir"])
        .add_tag_attributes("source", ["srcset", "media", "type"])
        .add_tag_attributes("a", ["name"])
        .add_tag_attributes("details", ["open"])
        .add_tag_attributes("th", ["style"])
        .add_tag_attributes("td", ["style"])
        .filter_style_properties(HashSet::from(["text-align"]))
        .clean(unsafe_html)
        .to_string()
}

/// With their values as text.
pub type Attributes = IndexMap<String, String>;

fn attributes(markup: &str) -> Attributes {
    let pair = |found: Captures| {
        let value = html_escape::decode_html_entities(&found[2]).into_owned();
        (found[1].to_owned(), value)
    };
    ATTRIBUTE.captures_iter(markup).map(pair).collect()
}

pub fn start_tag(name: &str, attributes: &Attributes) -> Html {
    let pairs = attributes.iter().map(|(name, value)| html!(" {}=\"{}\"", name, value));
    html!("<{}{}>", name, pairs.collect::<Html>())
}

fn block(name: &str, mut attributes: Attributes, is_mixed: bool) -> Html {
    if is_mixed {
        attributes.entry("dir".to_owned()).or_insert_with(|| "auto".to_owned());
    }
    start_tag(name, &attributes)
}

fn link(mut attributes: Attributes, targets: &mut Targets) -> Html {
    let written = attributes.shift_remove("href");
    if let Some(target) = written.and_then(|href| targets.link(&href)) {
        attributes.insert("href".to_owned(), target.href);
        attributes.extend(target.save_as.map(|name| ("download".to_owned(), name)));
    }
    start_tag("a", &attributes)
}
