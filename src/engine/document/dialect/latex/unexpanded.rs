//! The text of LaTeX as recount 0.1 read it, with no macro expanded and few commands known.
//! Released projects have templates that were copied from this text, so it must not change.

use crate::engine::document::plain::{BLOCK_END, CELL_END, Plain};

#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    ("%", "%"), ("$", "$"), ("&", "&"), ("_", "_"), ("#", "#"), ("{", "{"), ("}", "}"),
    (",", "\u{2009}"), (";", " "), (":", " "), (" ", " "), ("\n", " "), ("\r", " "), ("quad", " "),
    ("times", "×"), ("texttimes", "×"), ("cdot", "·"), ("pm", "±"), ("textpm", "±"), ("sim", "~"),
    ("textasciitilde", "~"), ("approx", "≈"), ("le", "≤"), ("leq", "≤"), ("ge", "≥"), ("geq", "≥"),
    ("ne", "≠"), ("neq", "≠"), ("ll", "<"), ("gg", ">"), ("textless", "<"), ("textgreater", ">"),
    ("textminus", "−"), ("textendash", "–"), ("percent", "%"), ("textdollar", "$"), ("euro", "€"),
    ("pounds", "£"), ("mu", "µ"), ("micro", "µ"), ("milli", "milli"), ("second", "second"),
    ("alpha", "α"), ("kappa", "κ"), ("rho", "ρ"), ("sigma", "σ"), ("Delta", "Δ"), ("to", "→"),
    ("rightarrow", "→"), ("ldots", "…"), ("dots", "…"), ("footnote", " "), ("textsuperscript", " "),
];

/// Commands whose first arguments are not text, with the number of those.
#[rustfmt::skip]
const SILENT: &[(&str, usize)] = &[
    ("begin", 1), ("end", 1), ("label", 1), ("ref", 1), ("eqref", 1), ("autoref", 1), ("cref", 1),
    ("Cref", 1), ("cite", 1), ("citep", 1), ("citet", 1), ("url", 1), ("href", 1), ("vspace", 1),
    ("hspace", 1), ("phantom", 1), ("includegraphics", 1), ("usepackage", 1), ("documentclass", 1),
    ("color", 1), ("textcolor", 1), ("cellcolor", 1), ("rowcolor", 1), ("cline", 1), ("cmidrule", 1),
    ("multicolumn", 2), ("multirow", 2), ("setlength", 2), ("resizebox", 2), ("definecolor", 3),
];

const ENDS_BLOCK: &[&str] =
    &["\\", "par", "item", "begin", "end", "section", "subsection", "paragraph", "caption"];

pub fn plain_text(text: &str) -> Plain {
    let (mut plain, mut at) = (Plain::default(), 0);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut spelt = |length: usize, shown: &str| {
            plain.stand_in(shown, at..at + length);
            length
        };
        at += match c {
            '%' => rest.find('\n').map_or(rest.len(), |end| end + 1),
            '~' => spelt(1, " "),
            '-' if rest.starts_with("---") => spelt(3, "—"),
            '-' if rest.starts_with("--") => spelt(2, "–"),
            '`' | '\'' if rest[1..].starts_with(c) => spelt(2, "\""),
            // The two arguments of `\frac{1}{2}` must not run together as 12.
            '}' if rest[1..]
                .strip_prefix('{')
                .is_some_and(|next| next.starts_with(|c: char| c.is_ascii_digit())) =>
            {
                spelt(2, "/")
            }
            '{' | '}' | '$' => 1,
            '\\' => command(text, at, &mut plain),
            '&' => {
                plain.end(CELL_END, at);
                1
            }
            '\n' if rest[1..].trim_start_matches([' ', '\t', '\r']).starts_with('\n') => {
                plain.end(BLOCK_END, at);
                1
            }
            _ => {
                plain.copy(&rest[..c.len_utf8()], at);
                c.len_utf8()
            }
        };
    }
    plain
}

/// Reads a command, and gives its length with the arguments that are not text.
fn command(text: &str, at: usize, plain: &mut Plain) -> usize {
    let named = &text[at + 1..];
    let letters = named.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (name, mut rest) = named.split_at(named.ceil_char_boundary(letters.max(1)));
    if let Some((_, shown)) = SYMBOLS.iter().find(|(known, _)| *known == name) {
        plain.stand_in(shown, at..at + 1 + name.len());
    }
    if ENDS_BLOCK.contains(&name) {
        plain.end(BLOCK_END, at);
    }
    let silent = SILENT.iter().find(|(known, _)| *known == name).map_or(0, |(_, count)| *count);
    let has_columns = name == "begin" && rest.starts_with("{tabular}");
    for _ in 0..silent + usize::from(has_columns) {
        rest = rest.strip_prefix('*').unwrap_or(rest);
        while let Some(after) = skip_group(rest, '[', ']') {
            rest = after;
        }
        rest = skip_group(rest, '{', '}').unwrap_or(rest);
    }
    text.len() - at - rest.len()
}

fn skip_group(text: &str, open: char, close: char) -> Option<&str> {
    let inner = text.strip_prefix(open)?;
    let mut depth = 1;
    let (end, _) = inner.char_indices().take(2000).find(|&(_, c)| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    })?;
    Some(&inner[end + 1..])
}
