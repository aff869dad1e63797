//! Recomputing the numbers that pages mark with `data-fig`. This holds for a site of any release.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::compare::Rebuilt;
use super::page::{MarkedNumber, ServedPage};
use super::served::Served;
use crate::engine::check::Checked;
use crate::engine::diagnostic::{Code, Problem, Result, abbreviate};
use crate::engine::figure::{Address, Figure, Part};
use crate::engine::project::{Plan, Project};
use crate::site::{check_shown, page_of};

/// A problem for each mark that the rows do not bear out. The figures that a check has just
/// computed are not computed again.
pub fn check(project: &Arc<Project>, checked: Option<&Checked>, served: &Served) -> Vec<Problem> {
    let marks = || {
        let files = served.files();
        files.flat_map(|(path, file)| file.page.marks.iter().map(move |mark| (path, mark)))
    };
    let figures = compute(project, checked, marks().map(|(_, mark)| &*mark.address).collect());
    // A claim may take its unit or its sign from the words beside its mark.
    let claims = checked.into_iter().flat_map(Checked::claims).map(|(_, checked)| checked);
    let sound =
        claims.filter(|checked| checked.ok || checked.is_unread).map(|checked| &checked.claim);
    let sound: BTreeSet<_> = sound.map(|claim| Tally::key(&claim.address, &claim.text)).collect();
    let check = |(path, mark): (&String, &MarkedNumber)| {
        if sound.contains(&Tally::key(&mark.address, &mark.text)) {
            return None;
        }
        let problem = match figures.get(&*mark.address)? {
            Ok((figure, part)) => check_shown(&mark.text, figure, *part).err()?,
            // The failed archive is reported once, not again for each number.
            Err(problem) if problem.code.is_damage() => return None,
            Err(problem) => Problem::new(
                Code::WrongNumber,
                format!("`{}` is shown, but cannot be recomputed", abbreviate(&mark.text, 80)),
            )
            .note(&problem.message),
        };
        let noted = problem.note(format!("its address is {}", abbreviate(&mark.address, 200)));
        Some(misleads(noted, path).on_line(mark.line))
    };
    marks().filter_map(check).collect()
}

fn compute<'a>(
    project: &Arc<Project>,
    checked: Option<&Checked>,
    written: BTreeSet<&'a str>,
) -> BTreeMap<&'a str, Result<(Figure, Part)>> {
    let mut plan = Plan::new(project);
    let mut wanted = Vec::new();
    for text in written {
        let address = Address::parse(text).map(|address| {
            let known = checked.and_then(|checked| known(checked, &address));
            if known.is_none() {
                plan.address(&address);
            }
            (address, known)
        });
        wanted.push((text, address));
    }
    let evidence = plan.load();
    let figure = |(address, known): (Address, Option<Figure>)| {
        let figure = known.map_or_else(|| evidence.figure(&address), Ok)?;
        Ok((figure, address.part))
    };
    let wanted = wanted.into_par_iter();
    wanted.map(|(text, address)| (text, address.and_then(figure))).collect()
}

fn known(checked: &Checked, address: &Address) -> Option<Figure> {
    if checked.views.contains_key(&address.target.name) {
        return checked.evidence.figure(address).ok();
    }
    let cited = checked.figures.get(&address.canonical().to_string())?;
    (address.part != Part::Share).then(|| cited.figure.clone())
}

/// A problem for each claim of a document that its page does not mark, since to drop the mark
/// would otherwise be a way to show any number.
pub fn demand_claims(checked: &Checked, rebuilt: &Rebuilt, served: &Served) -> Vec<Problem> {
    let mut problems = Vec::new();
    for document in &checked.documents {
        let Some(path) = page_of(checked, document.path()) else {
            continue;
        };
        // Some claims are on no page, such as one in a footnote that nothing refers to.
        let expected = ServedPage::read(rebuilt.get(&path).map_or(&[][..], Vec::as_slice));
        let mut expected = Tally::of(&expected.marks);
        let mut shown = Tally::of(served.get(&path).map_or(&[][..], |file| &file.page.marks));
        for claim in document.claims.iter().map(|checked| &checked.claim) {
            let (address, text) = (&claim.address, &claim.text);
            if expected.take(address, text) && !shown.take(address, text) {
                let (source, at) = (&document.document.source, claim.span.start);
                let (file, line) = (source.name_at(at).unwrap_or_default(), source.line_of(at));
                let message = format!("the page does not show `{text}` as a checked number");
                let problem = Problem::new(Code::WrongNumber, message)
                    .note(format!("it is claimed at {file}:{line}"));
                problems.push(misleads(problem, &path));
            }
        }
    }
    problems
}

/// How often each number is marked, however its address is spelled and its text is spaced.
struct Tally(BTreeMap<(String, String), usize>);

impl Tally {
    fn of(marks: &[MarkedNumber]) -> Tally {
        let mut counts = BTreeMap::new();
        for mark in marks {
            *counts.entry(Tally::key(&mark.address, &mark.text)).or_default() += 1;
        }
        Tally(counts)
    }

    /// Uses up one such mark, if one is left.
    fn take(&mut self, address: &str, text: &str) -> bool {
        let count = self.0.get_mut(&Tally::key(address, text));
        count.filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }

    fn key(address: &str, text: &str) -> (String, String) {
        let spelled = |address: Address| format!("{} {}", address.canonical(), address.part.name());
        let address = Address::parse(address).map(spelled).unwrap_or_default();
        (address, text.split_whitespace().collect())
    }
}

pub fn misleads(problem: Problem, path: &str) -> Problem {
    problem.in_file(path).help("do not rely on what is served; tell the site's publisher")
}
