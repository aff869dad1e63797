//! The files whose numbers are checked: the project's `documents`, and those that quotes bind.

use indexmap::IndexMap;

use super::ledger::Ledger;
use super::{CheckedDocument, Context, Problems, blocks, claims};
use crate::engine::diagnostic::{Code, Result, Severity, Source};
use crate::engine::document::{Claim, Dialect, Document, UncheckedNumber, UncheckedReason};
use crate::engine::project::{Project, Unbound, has_target};

pub(super) struct ParsedDocuments {
    pub listed: Vec<Document>,
    /// The quoted files by path. Their claims are those that the quotes make.
    quoted: IndexMap<String, Document>,
}

impl ParsedDocuments {
    pub fn of(listed: Vec<Source>) -> ParsedDocuments {
        let listed = listed.into_iter().map(Document::parse).collect();
        ParsedDocuments { listed, quoted: IndexMap::new() }
    }

    /// Reads the files that `[[quotes]]` name, and finds each quote in its file.
    pub fn add_quoted(&mut self, project: &Project, problems: &mut Problems) -> Result<()> {
        for quote in &project.config.quotes {
            let path = quote.document.strip_prefix("./").unwrap_or(&quote.document);
            if !self.quoted.contains_key(path) {
                let source = project.read(path).map_err(|problem| quote.document.cite(problem))?;
                let Some(source) = source else {
                    let message = format!("there is no document `{path}`");
                    let problem = quote.document.problem(Code::BadDocument, message);
                    problems.push(problem.help("give its path from the project's root"));
                    continue;
                };
                self.quoted.insert(path.to_owned(), Dialect::of(&source).parse_prose(source));
            }
            let document = &mut self.quoted[path];
            let (claims, faults) = document.quote(&quote.text, &quote.figures);
            document.claims.extend(claims);
            problems.extend(faults);
        }
        Ok(())
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.listed.iter().chain(self.quoted.values()).flat_map(|document| &document.claims)
    }

    /// Gives the listed documents, and then the quoted ones.
    pub fn check(
        mut self,
        context: &Context<'_>,
        ledger: &Ledger<'_>,
        problems: &mut Problems,
    ) -> (Vec<CheckedDocument>, Vec<CheckedDocument>) {
        if let Some(language) = &context.project.config.language {
            let documents = self.listed.iter_mut().chain(self.quoted.values_mut());
            documents.for_each(|document| document.read_in(language));
        }
        let mut check = |document: Document, numbers| {
            problems.extend(document.problems.iter().cloned());
            for link in &document.local_links {
                if !has_target(&context.project.root, document.path(), &link.path) {
                    problems.push(link.if_missing.clone());
                }
            }
            let check_claim = |claim| claims::check(context, &document, claim, problems);
            let claims = document.claims.iter().map(check_claim).collect();
            let check_block = |block| blocks::check(context, &document, block, ledger, problems);
            let blocks = document.views.iter().map(check_block).collect();
            CheckedDocument { document, claims, blocks, numbers }
        };
        let (mut listed, mut quoted) = (Vec::new(), Vec::new());
        for document in self.listed {
            let numbers = numbers_outside_quotes(&document, self.quoted.get(document.path()));
            listed.push(check(document, numbers));
        }
        for (path, document) in self.quoted {
            let mut numbers = Vec::new();
            if !listed.iter().any(|checked| checked.path() == path) {
                numbers = numbers_outside_quotes(&document, Some(&document));
            }
            quoted.push(check(document, numbers));
        }
        for checked in &mut listed {
            claims::keep_meaning(checked, problems);
            report_unbound(context.project, checked, problems);
        }
        (listed, quoted)
    }
}

/// `quoted` is the same file with the claims that quotes make, if there are any.
fn numbers_outside_quotes(document: &Document, quoted: Option<&Document>) -> Vec<UncheckedNumber> {
    let claims = quoted.map_or(&[][..], |quoted| &quoted.claims);
    let is_open = |number: &&UncheckedNumber| !claims.iter().any(|it| number.overlaps(&it.span));
    document.numbers.iter().filter(is_open).cloned().collect()
}

fn report_unbound(project: &Project, checked: &CheckedDocument, problems: &mut Problems) {
    let severity = match project.config.policy.unbound {
        Unbound::Allow => return,
        Unbound::Warn => Severity::Warning,
        Unbound::Deny => Severity::Error,
    };
    let unbound = checked.numbers.iter().filter(|it| it.reason == UncheckedReason::Unbound);
    problems.extend(unbound.map(|number| checked.document.unbound(number).with_severity(severity)));
}
