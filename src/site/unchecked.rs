//! Results in words where no claim can stand, such as a caveat or a view's title.

use super::html::{Fill, Html, html};
use super::markdown::unchecked_start_tag;
use crate::engine::diagnostic::Span;
use crate::engine::document::{UncheckedReason, results_in};

pub fn results_marked(text: &str) -> Html {
    with_unchecked(text, results_in(text), Fill::html)
}

/// Marks these places in a text as unchecked. `words` renders what lies between them.
pub fn with_unchecked(text: &str, spans: Vec<Span>, words: impl Fn(&str) -> Html) -> Html {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for span in spans {
        pieces.push(words(&text[done..span.start]));
        done = span.end;
        pieces.push(html!(
            "{}{}</span>",
            unchecked_start_tag(UncheckedReason::Unbound),
            text[span]
        ));
    }
    pieces.push(words(&text[done..]));
    pieces.into_iter().collect()
}
