//! Results in words where no claim can stand, such as a caveat or a view's title.

use super::html::{Fill, Html, html};
use crate::engine::diagnostic::Span;
use crate::engine::document::results_in;

pub fn results_marked(text: &str) -> Html {
    with_unchecked(text, results_in(text), Fill::html)
}

/// Marks these places in a text as unchecked. `words` renders what lies between them.
pub fn with_unchecked(text: &str, spans: Vec<Span>, words: impl Fn(&str) -> Html) -> Html {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for span in spans {
        pieces.push(words(&text[done..span.start]));
        done = span.end;
        let meaning = "Not checked against any rows";
        pieces.push(html!("<span class=\"unchecked\" title=\"{}\">{}</span>", meaning, text[span]));
    }
    pieces.push(words(&text[done..]));
    pieces.into_iter().collect()
}
