//! TeX between dollar signs, as MathML.
//!
//! The check reads a document without maths, so that `$5` and `$[0.04](fig:…)` stay money. Formulas
//! are therefore found first and masked, and the rest is then read as the check reads it.

use std::collections::HashSet;
use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::{Event, Options, Tag};
use regex::Regex;

use super::events::{Spanned, cut_at, read};
use super::pattern;
use crate::engine::diagnostic::Span;
use crate::site::html::{Html, html};

/// The converter recurses for each level of nesting, so a formula's length bounds the stack that
/// it can need.
const LONGEST_FORMULA: usize = 4_000;
const STACK_BYTES: usize = 256 << 20;
/// A formula of more bytes than this may be wider than a phone.
const LONGEST_SURE_TO_FIT: usize = 28;

static BARE_PERCENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d(?:\\,| )?)%"));
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(\\(?:begin|end)\{(?:align|equation|gather|multline))\}"));

#[rustfmt::skip]
const TAGS: [&str; 27] = [
    "math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mprescripts",
    "mroot", "mrow", "mspace", "msqrt", "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr",
    "munder", "munderover", "mphantom", "b", "code", "i",
];
#[rustfmt::skip]
const ATTRIBUTES: [&str; 20] = [
    "accent", "accentunder", "columnspan", "depth", "display", "displaystyle", "form", "height",
    "largeop", "linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits",
    "rspace", "scriptlevel", "stretchy", "symmetric", "width",
];
/// Colour is not among them, since it could make a number look checked.
#[rustfmt::skip]
const STYLES: [&str; 9] = [
    "border-bottom", "border-left", "border-right", "border-top", "justify-items", "padding-left",
    "padding-right", "text-align", "width",
];

/// The formulas of a document, in order.
pub fn find(text: &str) -> Vec<Spanned<'static>> {
    if !text.contains('$') {
        return Vec::new();
    }
    let is_kept_whole = |(event, _): &Spanned| match event {
        Event::Start(Tag::Link { dest_url, .. }) => dest_url.starts_with("fig:"),
        _ => matches!(event, Event::Code(_) | Event::InlineHtml(_)),
    };
    let kept = read(text, Options::empty()).into_iter().filter(is_kept_whole);
    let mut kept: Vec<Span> = kept.map(|(_, span)| span).collect();
    kept.dedup_by(|inner, outer| inner.start < outer.end);
    let formula = |(event, span): Spanned<'static>| {
        let (Event::InlineMath(tex) | Event::DisplayMath(tex)) = &event else { return None };
        let met = kept.get(kept.partition_point(|it| it.end <= span.start));
        match met.filter(|it| it.start < span.end) {
            // GitHub also takes code between the signs, as in $`a*b`$.
            Some(code) if *code == (span.start + 1..span.end - 1) && tex.starts_with('`') => {
                Some((Event::InlineMath(tex.trim_matches('`').to_owned().into()), span))
            }
            // A link may hold a whole formula, as one to `fig:given` does to mark a constant.
            Some(link) if text[link.start..].starts_with('[') && link.start < span.start => {
                (span.end < link.end).then_some((event, span))
            }
            Some(_) => None,
            None => stands_apart(text, &span).then_some((event, span)),
        }
    };
    read(text, Options::ENABLE_MATH).into_iter().filter_map(formula).collect()
}

/// The signs in `$5–$10` and `$HOME/$USER` touch a word, and so enclose no formula.
fn stands_apart(text: &str, span: &Span) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    !text[..span.start].ends_with(is_word) && !text[span.end..].starts_with(is_word)
}

/// The text with letters in place of each formula's content, and every offset as it was.
pub fn masked(text: &str, formulas: &[Spanned]) -> String {
    let mut masked = String::with_capacity(text.len());
    for (_, span) in formulas {
        masked += &text[masked.len()..span.start];
        masked += &format!("${}$", "x".repeat(span.len() - 2));
    }
    let rest = &text[masked.len()..];
    masked + rest
}

/// Puts each formula in the place of its mask.
pub fn restored(
    events: Vec<Spanned<'static>>,
    formulas: Vec<Spanned<'static>>,
) -> Vec<Spanned<'static>> {
    let edges: Vec<usize> = formulas.iter().flat_map(|(_, span)| [span.start, span.end]).collect();
    let mut events = cut_at(events, &edges);
    for (event, span) in &mut events {
        if let Event::Text(_) = event
            && let Ok(at) = formulas.binary_search_by_key(&span.start, |(_, span)| span.start)
            && formulas[at].1 == *span
        {
            *event = formulas[at].0.clone();
        }
    }
    events
}

/// A formula that cannot be converted is shown as it was written.
pub fn render(tex: &str, display: MathDisplay) -> Html {
    let shown = match convert(tex, display) {
        Ok(mathml) => Html::trusted(sanitised(&mathml)),
        Err(why) => html!("<code title=\"Not shown as maths: {}\">{}</code>", why, tex.trim()),
    };
    match display {
        MathDisplay::Block => html!("<span class=\"formula\" tabindex=\"0\">{}</span>", shown),
        MathDisplay::Inline if tex.len() > LONGEST_SURE_TO_FIT => {
            html!("<span class=\"formula-inline\" tabindex=\"0\">{}</span>", shown)
        }
        MathDisplay::Inline => shown,
    }
}

fn convert(tex: &str, display: MathDisplay) -> Result<String, String> {
    if tex.len() > LONGEST_FORMULA {
        return Err("it is too long".to_owned());
    }
    let tex = &as_on_github(tex, display);
    let work = || {
        let macros = vec![("boxed".to_owned(), "{#1}".to_owned())];
        let config =
            MathCoreConfig { macros, allow_unreliable_rendering: true, ..Default::default() };
        let converter = LatexToMathML::new(config).map_err(|(error, ..)| error.to_string())?;
        let converted = converter.convert_with_local_state(tex, display);
        converted.map(|it| it.mathml).map_err(|error| error.to_string())
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let outcome = thread.ok().and_then(|thread| thread.join().ok());
        outcome.unwrap_or_else(|| Err("the converter failed".to_owned()))
    })
}

/// Rewrites what GitHub's renderer takes more freely than LaTeX does.
fn as_on_github(tex: &str, display: MathDisplay) -> String {
    // As a comment, the sign in `50%` would vanish with all that follows it.
    let tex = BARE_PERCENT.replace_all(tex, r"$1\%");
    let is_tagged = tex.contains(r"\tag");
    if !tex.contains(r"\begin") && display == MathDisplay::Block && tex.contains(r"\\") {
        return format!(r"\begin{{gather*}}{tex}\end{{gather*}}");
    }
    if !NUMBERED.is_match(&tex) && is_tagged && !tex.contains("*}") {
        return format!(r"\begin{{equation}}{tex}\end{{equation}}");
    }
    // Formulas are converted one by one, so each would be number 1.
    if is_tagged { tex.into_owned() } else { NUMBERED.replace_all(&tex, "$1*}").into_owned() }
}

fn sanitised(mathml: &str) -> String {
    ammonia::Builder::empty()
        .add_tags(TAGS)
        .add_generic_attributes(ATTRIBUTES)
        .add_generic_attributes(["style"])
        .filter_style_properties(HashSet::from(STYLES))
        .clean(mathml)
        .to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn formulas(text: &str) -> Vec<&str> {
        find(text).into_iter().map(|(_, span)| &text[span]).collect()
    }

    #[test]
    fn money_code_and_claims_are_no_formulas() {
        for text in [
            "$5 and $10, or $5–$10, or 5$/10$",
            "$[1](fig:a)–$[2](fig:b) and $x = [3][r]$\n\n[r]: fig:c",
            "`$x$`, $HOME/$USER and \\$x\\$",
            "$a`$ 55% `",
        ] {
            assert_eq!(formulas(text), [""; 0], "{text}");
        }
        assert_eq!(formulas("[$a = 0.05$](fig:given)"), ["$a = 0.05$"]);
        assert_eq!(
            formulas("At $5, $x^*$ beats ($`y_*`$):\n$$\nz\n$$"),
            ["$x^*$", "$`y_*`$", "$$\nz\n$$"]
        );
    }

    #[test]
    fn a_formula_holds_no_markup_and_no_colour() {
        let shown = render(r"\text{<img src=x>} \color{blue} 5", MathDisplay::Inline).to_string();
        assert!(shown.contains("&lt;img") && !shown.contains("color"), "{shown}");
        let unknown = render(r"\nothing <b>", MathDisplay::Inline).to_string();
        assert!(unknown.ends_with(r"\nothing &lt;b&gt;</code>"), "{unknown}");
    }

    #[test]
    fn what_github_takes_is_converted() {
        let cases = [
            ("50% + x", "<mi>x</mi>"),
            (r"a \\ b", "</mtr><mtr>"),
            (r"a \tag{7}", "(7)"),
            (r"\boxed{\textbf{a}}", "<b>a</b>"),
            (r"\begin{align} a &= b \end{align}", "<mi>b</mi></mtd>"),
        ];
        for (tex, expected) in cases {
            let shown = render(tex, MathDisplay::Block).to_string();
            assert!(shown.contains(expected) && !shown.contains("Not shown"), "{tex}: {shown}");
        }
    }

    #[test]
    fn the_deepest_formula_fits_the_stack() {
        let half = LONGEST_FORMULA / 2 - 1;
        let closed = format!("{}x{}", "{".repeat(half), "}".repeat(half));
        assert!(render(&closed, MathDisplay::Inline).as_str().contains("<mi>x</mi>"));
        for open in ["{", r"\hat", "x^{"] {
            let tex = open.repeat(LONGEST_FORMULA / open.len());
            assert!(render(&tex, MathDisplay::Inline).as_str().contains("<code"));
        }
    }
}
