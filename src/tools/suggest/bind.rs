//! Addresses for a document's unchecked numbers, and the edits that would bind them.

use std::sync::Arc;

use super::rank::rank;
use super::{Match, Search, Searched, TableSuggestion, search_in, table};
use crate::engine::diagnostic::{Located, Result, Source, Span};
use crate::engine::document::{
    Accounts, Dialect, Document, Edit, Excerpt, Notation, Quote, UncheckedNumber, UncheckedReason,
    Written, markdown, whole_text,
};
use crate::engine::project::Project;

/// A quote has at least the first number of words on each side of its hole, and at most the second.
const QUOTED_WORDS: std::ops::RangeInclusive<usize> = 3..=12;

pub struct Suggestions {
    pub document: Document,
    pub tables: Vec<TableSuggestion>,
    /// The unchecked numbers that none of those tables binds.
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

pub fn suggest(project: &Arc<Project>, file: Source) -> Result<Suggestions> {
    let listed = project.documents()?.sources;
    // A file that a paper inputs is read within that paper, whose macros it may use.
    let part = file.name().unwrap_or_default().to_owned();
    let paper = listed.iter().find(|paper| paper.inputs(&part));
    let source = match paper {
        Some(paper) => paper.clone(),
        None => whole_text(file, &project.root, false)?,
    };
    let document = Dialect::of(&source).parse(source);
    let path = document.path();
    let is_listed = listed.iter().any(|source| source.name() == Some(path));
    let quotes = Vec::from_iter(project.config.quotes.iter().filter(|quote| quote.path() == path));
    // A document that is already quoted gets more quotes, and is not edited. Nor is a paper that
    // the project does not list, since it may be someone else's.
    let is_markdown = std::ptr::eq(document.dialect, &markdown::DIALECT);
    let is_quoted = quotes.iter().any(|quote| quote.text.is_some() || !is_listed);
    let notation = document.dialect.notation.filter(|_| !is_quoted && (is_listed || is_markdown));

    let searched = Searched::load(project)?;
    let mut accounts = Accounts::default();
    let mut bound =
        Vec::from_iter(quotes.iter().filter_map(|it| account(&document, it, &mut accounts)));
    for quote in project.config.quotes.iter().filter(|it| document.source.inputs(it.path())) {
        let Some(input) = project.read_quoted(quote.path())? else { continue };
        let (input, mut own) = (Dialect::of(&input).parse_prose(input), Accounts::default());
        if let Some(table) = account(&input, quote, &mut own) {
            let (file, table) = input.source.locate(&table);
            bound.extend(document.source.places_of(file, &table));
        }
        accounts.add_from(&own, &input.source, &document.source);
    }
    let is_asked_for =
        |at: usize| paper.is_none() || document.source.name_at(at) == Some(part.as_str());
    let taken = document.claims.iter().map(|claim| &claim.span).chain(&bound);
    let taken = Vec::from_iter(taken.chain(document.views.iter().map(|view| &view.span)));
    let is_free = |span: &Span| !taken.iter().any(|it| it.start < span.end && span.start < it.end);
    let free =
        document.tables().iter().filter(|it| is_free(&it.source) && is_asked_for(it.source.start));
    let mut tables =
        Vec::from_iter(free.filter_map(|it| table::suggest(&searched, &document, it, is_listed)));
    if project.store.verify().problems.iter().any(|problem| problem.is_error()) {
        tables.clear();
    }
    for table in &tables {
        account(&document, &table.quote, &mut accounts);
    }
    let mut numbers = document.numbers_beside(&accounts);
    numbers
        .retain(|number| number.reason == UncheckedReason::Unbound && number.defined_at.is_none());
    numbers.retain(|number| is_asked_for(number.span.start));
    // A bound such as `< 0.05` would match half of all figures.
    let read = |number: &UncheckedNumber| {
        let written = document.read_in_table(number).or_else(|| Written::parse(&number.text).ok());
        written.filter(|it| !it.is_bound())
    };
    let mut search = search_in(&searched, &numbers.iter().filter_map(read).collect::<Vec<_>>());
    let mut found = std::mem::take(&mut search.matches).into_iter();
    let suggestion = |mut number: UncheckedNumber| {
        let mut matches = read(&number).and_then(|_| found.next()).unwrap_or_default();
        let excerpt = document.excerpt(&number.span);
        let is_clear = rank(&mut matches, &excerpt, search.tried) && search.problems.is_empty();
        let binding = if !is_clear {
            None
        } else if let Some(notation) = notation {
            number.span = notation.enclose(&document.source, number.span.clone());
            claim(&document, notation, &number.span, &matches[0])
        } else {
            template(&document, &number, &excerpt)
        };
        Suggestion { number, matches, binding }
    };
    let numbers = numbers.into_iter().map(suggestion).collect();
    Ok(Suggestions { document, tables, numbers, search, is_quoted: notation.is_none() })
}

/// Notes what a quote binds. Gives the place of its table, if it has one.
fn account(document: &Document, quote: &Quote, accounts: &mut Accounts) -> Option<Span> {
    if let Some(text) = &quote.text {
        let (claims, _) = document.quote(text, &quote.figures);
        accounts.bound.extend(claims.into_iter().map(|claim| claim.span));
    }
    let binding = document.bind_table(quote, quote.table.as_ref()?).ok()?;
    accounts.add_table(&binding);
    accounts.bound.extend(binding.cells.iter().map(|bound| bound.cell.source.clone()));
    Some(binding.table.source)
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

/// The fewest words around a number that find it and nothing else. They stop short of any other
/// result, which a rerun would change.
fn template(document: &Document, number: &UncheckedNumber, excerpt: &Excerpt) -> Option<String> {
    let room = document.room_between_results(&number.shown);
    let words = |text: &str| text.replace(" | ", " ");
    let (before, after) = (words(&excerpt.before), words(&excerpt.after));
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(room.0))..];
    let after = &after[..after.floor_char_boundary(room.1)];
    if !before.contains(char::is_alphabetic) && !after.contains(char::is_alphabetic) {
        return None;
    }
    QUOTED_WORDS.into_iter().find_map(|words| {
        let start = before.rmatch_indices(' ').nth(words).map_or(0, |(at, _)| at);
        let end = after.match_indices(' ').nth(words).map_or(after.len(), |(at, _)| at);
        let text = format!("{}{{}}{}", &before[start..], &after[..end]).trim().to_owned();
        let (claims, problems) = document.quote(&Located::unnamed(text.clone()), &[""]);
        (problems.is_empty() && matches!(&claims[..], [only] if only.text == number.text))
            .then_some(text)
    })
}
