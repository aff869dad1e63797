//! Addresses for a document's unchecked numbers, and the edits that would bind them.

use std::sync::Arc;

use super::rank::rank;
use super::{Match, Search, search};
use crate::engine::diagnostic::{Code, Located, Problem, Result, Source, Span};
use crate::engine::document::{
    Dialect, Document, Edit, Excerpt, Notation, UncheckedNumber, UncheckedReason, Written,
};
use crate::engine::project::{CONFIG_FILE, Config, Project};

/// A quote has at least the first number of words on each side of its hole, and at most the second.
const QUOTED_WORDS: std::ops::RangeInclusive<usize> = 3..=12;

pub struct Suggestions {
    pub document: Document,
    pub numbers: Vec<Suggestion>,
    /// Its matches have moved to `numbers`.
    pub search: Search,
    /// Whether the document is bound from outside, by quotes, and is never edited.
    pub is_quoted: bool,
}

pub struct Suggestion {
    pub number: UncheckedNumber,
    /// The likeliest comes first.
    pub matches: Vec<Match>,
    /// The claim or the quote's text that binds the first match, if that is unambiguous.
    pub binding: Option<String>,
}

pub fn suggest(project: &Arc<Project>, source: Source) -> Result<Suggestions> {
    let document = Dialect::of(&source).parse(source);
    let mut notation = document.dialect.notation;
    let mut numbers = document.numbers.clone();
    numbers.retain(|number| number.reason == UncheckedReason::Unbound);
    for quote in &project.config.quotes {
        if quote.document.trim_start_matches("./") == document.path() {
            // A document that is already quoted gets more quotes, and is not edited.
            notation = None;
            let Some(text) = &quote.text else { continue };
            let (claims, _) = document.quote(text, &quote.figures);
            numbers.retain(|number| !claims.iter().any(|claim| number.overlaps(&claim.span)));
        }
    }
    // A bound such as `< 0.05` would match half of all figures.
    let read =
        |number: &UncheckedNumber| Written::parse(&number.text).ok().filter(|it| !it.is_bound());
    let mut search = search(project, &numbers.iter().filter_map(read).collect::<Vec<_>>())?;
    let mut found = std::mem::take(&mut search.matches).into_iter();
    let suggestion = |number: UncheckedNumber| {
        let mut matches = read(&number).and_then(|_| found.next()).unwrap_or_default();
        let excerpt = document.excerpt(&number.span);
        let is_clear = rank(&mut matches, &excerpt, search.tried) && search.problems.is_empty();
        let binding = if !is_clear {
            None
        } else if let Some(notation) = notation {
            claim(&document, notation, &number.span, &matches[0])
        } else {
            template(&document, &number, &excerpt)
        };
        Suggestion { number, matches, binding }
    };
    let numbers = numbers.into_iter().map(suggestion).collect();
    Ok(Suggestions { document, numbers, search, is_quoted: notation.is_none() })
}

/// The claim to put in place of a number, unless it would not be read as one there.
fn claim(
    document: &Document,
    notation: &dyn Notation,
    span: &Span,
    best: &Match,
) -> Option<String> {
    let text = document.source.text();
    let claim = notation.write_claim(&text[span.clone()], &best.address.to_string());
    let edited = Edit::apply(text, &[Edit { span: span.clone(), text: claim.clone() }]);
    let edited = notation.parse(Source::file(document.path(), edited));
    let place = span.start..span.start + claim.len();
    let is_read = edited.claims.iter().any(|it| it.span == place && it.written.is_some());
    let reads_alike = edited.excerpt(&place).sentence() == document.excerpt(span).sentence();
    (is_read && reads_alike).then_some(claim)
}

/// The fewest words around a number that find it and nothing else.
fn template(document: &Document, number: &UncheckedNumber, excerpt: &Excerpt) -> Option<String> {
    let (before, after) = (excerpt.before.replace(" | ", " "), excerpt.after.replace(" | ", " "));
    QUOTED_WORDS.into_iter().find_map(|words| {
        let start = before.rmatch_indices(' ').nth(words).map_or(0, |(at, _)| at);
        let end = after.match_indices(' ').nth(words).map_or(after.len(), |(at, _)| at);
        let text = format!("{}{{}}{}", &before[start..], &after[..end]).trim().to_owned();
        let (claims, problems) = document.quote(&Located::unnamed(text.clone()), &[""]);
        (problems.is_empty() && matches!(&claims[..], [only] if only.text == number.text))
            .then_some(text)
    })
}

impl Suggestions {
    /// The file that the bindings go into, and its text with them; `None` if there are none.
    pub fn written(&self, project: &Project) -> Result<Option<Source>> {
        let bindings =
            self.numbers.iter().filter_map(|number| Some((number, number.binding.clone()?)));
        let bindings: Vec<_> = bindings.collect();
        let (source, name) = (&self.document.source, self.document.path());
        if bindings.is_empty() {
            return Ok(None);
        }
        if !self.is_quoted {
            let edits: Vec<_> = bindings
                .into_iter()
                .map(|(bound, text)| Edit { span: bound.number.span.clone(), text })
                .collect();
            return Ok(Some(Source::file(name, Edit::apply(source.text(), &edits))));
        }
        let mut text =
            project.read(CONFIG_FILE)?.map(|config| config.text().to_owned()).unwrap_or_default();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        for (bound, template) in bindings {
            let [name, template, address] =
                [name, &template, &bound.matches[0].address.to_string()].map(toml::Value::from);
            text += &format!(
                "\n[[quotes]]\ndocument = {name}\ntext = {template}\nfigures = [{address}]\n"
            )
            .replace('\n', line_end);
        }
        let config = Source::file(CONFIG_FILE, text);
        Config::parse(&config).map_err(|_| {
            Problem::new(Code::BadConfig, format!("cannot add `[[quotes]]` to {CONFIG_FILE}"))
                .help("write the quotes that it has as `[[quotes]]` tables, not as one array")
        })?;
        Ok(Some(config))
    }
}
