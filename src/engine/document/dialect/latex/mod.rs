//! LaTeX, read as papers write it. No TeX is run: the reader knows the usual commands, follows a
//! paper's plain macros, and takes the arguments of any other command for text.

mod block;
mod bold;
mod characters;
mod columns;
mod commands;
mod conditionals;
mod definitions;
mod document;
mod files;
mod floats;
mod frame;
mod macros;
mod queue;
mod reader;
mod siunitx;
mod symbols;
mod tabular;
#[cfg(test)]
mod tests;
mod token;
mod unexpanded;
mod vocabulary;

pub use files::join;

use super::directive::Directive;
use super::{Dialect, Notation};
use crate::engine::diagnostic::{Source, Span};
use crate::engine::document::plain::Plain;
use crate::engine::document::{Document, Spelling, with_line_feeds};
use crate::engine::view::block::Block;
use reader::Reader;

pub static DIALECT: Dialect = Dialect {
    name: "LaTeX",
    extensions: &["tex", "ltx", "latex"],
    plain_text: |text| Reader::new(text).run().plain,
    notation: Some(&Latex),
};

/// Claims are `\recount` commands, and view blocks and findings are marked by comments.
#[derive(Debug)]
pub struct Latex;

impl Notation for Latex {
    fn parse(&self, source: Source) -> Document {
        document::parse(source)
    }

    fn parse_prose(&self, source: Source) -> Option<Document> {
        Some(document::parse_prose(source))
    }

    fn template(&self, document: &Document, template: &str) -> Option<Plain> {
        Some(document::template(document, template))
    }

    fn earlier_plain_text(&self) -> Option<fn(&str) -> Plain> {
        Some(unexpanded::plain_text)
    }

    fn may_hold_binding(&self, text: &str) -> bool {
        text.contains("recount")
    }

    fn first_binding(&self, text: &str) -> Option<usize> {
        let text = &with_line_feeds(text);
        let found = Reader::new(text).run();
        let claims = found.links.iter().filter(|link| !document::is_excuse(&link.address));
        let comments = found.comments.iter().map(|(span, _)| span).filter(|span| {
            let directive = document::directive_in(&text[span.start + 1..span.end]);
            matches!(directive, Some(Directive::View(_) | Directive::Finding(_)))
        });
        let start = claims.map(|link| &link.span).chain(comments).map(|span| span.start).min()?;
        Some(text[..start].matches('\n').count() + 1)
    }

    fn escape(&self, text: &str) -> String {
        symbols::escape(text, Spelling::Text)
    }

    fn respell(&self, old: &str, new: &str, spelling: Spelling) -> Option<String> {
        let decimals = |number: &str| number.split_once('.').map(|(_, decimals)| decimals.len());
        match spelling {
            Spelling::Macro(_) => None,
            Spelling::LastDigits if decimals(old) != decimals(new) => None,
            Spelling::LastDigits => {
                Some(new.replace(['.', ','], "").parse::<u64>().ok()?.to_string())
            }
            Spelling::Unbraced if new.len() > 1 => {
                Some(format!("{{{}}}", symbols::escape(new, Spelling::Maths)))
            }
            _ => Some(symbols::escape(new, spelling)),
        }
    }

    fn enclose(&self, source: &Source, span: Span) -> Span {
        let lines = source.lines_around(&span);
        bold::balanced_in(source.text(), &lines, &span).map_or(span, |(whole, _)| whole)
    }

    fn write_claim(&self, markup: &str, address: &str) -> String {
        format!("\\recount{{{}}}{{{markup}}}", address.replace('%', "\\%"))
    }

    fn block_end(&self) -> &'static str {
        "% /recount"
    }

    fn pads_blocks(&self) -> bool {
        false
    }

    fn write_block(&self, block: &Block) -> String {
        block::write(block)
    }

    fn read_block(&self, text: &str) -> Block {
        block::read(text)
    }
}
