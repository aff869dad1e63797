//! Images, and the sources of a `<picture>`.

use super::slots::{Attributes, start_tag};
use super::targets::{Image, Targets};
use crate::site::html::{Html, html};

/// A picture on another host becomes a link, since a page asks no other host for anything.
pub fn image(mut attributes: Attributes, targets: &mut Targets, is_in_link: bool) -> Html {
    let words = attributes.entry("alt".to_owned()).or_default().clone();
    let written = attributes.shift_remove("src").unwrap_or_default();
    let label = if words.is_empty() { "image" } else { &words };
    match targets.image(&written) {
        Image::Here(source) => {
            attributes.insert("src".to_owned(), source);
            for theme in ["light", "dark"] {
                if written.ends_with(&format!("#gh-{theme}-mode-only")) {
                    attributes.insert("class".to_owned(), format!("{theme}-only"));
                }
            }
            start_tag("img", &attributes)
        }
        Image::Elsewhere if !is_in_link => html!("<a href=\"{}\">{}</a>", written, label),
        Image::Elsewhere | Image::Missing => html!("{}", label),
    }
}

/// Keeps those of a source's files that are on the site.
pub fn source(mut attributes: Attributes, targets: &mut Targets) -> Html {
    let written = attributes.shift_remove("srcset").unwrap_or_default();
    let mut kept = Vec::new();
    for candidate in written.split(',') {
        let mut words = candidate.split_whitespace();
        if let Some(Image::Here(file)) = words.next().map(|file| targets.image(file)) {
            kept.push(format!("{file} {}", words.next().unwrap_or("1x")));
        }
    }
    if kept.is_empty() {
        return Html::default();
    }
    attributes.insert("srcset".to_owned(), kept.join(", "));
    start_tag("source", &attributes)
}
