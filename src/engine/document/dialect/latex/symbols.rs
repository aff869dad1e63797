//! Commands that stand for a character, and LaTeX that shows any text as it is.

use crate::engine::diagnostic::printable;
use crate::engine::document::Spelling;

/// These work in text. The first name for a character is the one that recount writes.
#[rustfmt::skip]
const IN_TEXT: &[(&str, &str)] = &[
    ("%", "%"), ("$", "$"), ("&", "&"), ("_", "_"), ("#", "#"), ("{", "{"), ("}", "}"),
    (",", "\u{2009}"), ("thinspace", "\u{2009}"), ("textbackslash", "\\"), ("textasciitilde", "~"),
    ("textasciicircum", "^"), ("textless", "<"), ("textgreater", ">"), ("textbar", "|"),
    ("textdollar", "$"), ("textunderscore", "_"), ("textpercent", "%"), ("percent", "%"),
    ("texteuro", "€"), ("euro", "€"), ("pounds", "£"), ("textyen", "¥"), ("textcent", "¢"),
    ("textdegree", "°"), ("degree", "°"), ("dots", "…"), ("ldots", "…"), ("cdots", "…"),
    ("dag", "†"), ("ddag", "‡"), ("textdagger", "†"), ("textdaggerdbl", "‡"), ("S", "§"),
    ("textendash", "–"), ("textemdash", "—"), ("ss", "ß"), ("o", "ø"), ("l", "ł"), ("ae", "æ"),
    ("LaTeX", "LaTeX"), ("TeX", "TeX"), ("slash", "/"),
];

/// These need maths, or have a twin that does and is written in their place.
#[rustfmt::skip]
const IN_MATHS: &[(&str, &str)] = &[
    ("pm", "±"), ("textpm", "±"), ("mp", "∓"), ("times", "×"), ("texttimes", "×"), ("cdot", "·"),
    ("textminus", "−"), ("approx", "≈"), ("simeq", "≈"), ("thickapprox", "≈"), ("sim", "~"),
    ("leq", "≤"), ("le", "≤"), ("leqslant", "≤"), ("leqq", "≤"), ("geq", "≥"), ("ge", "≥"),
    ("geqslant", "≥"), ("geqq", "≥"), ("lesssim", "≲"), ("gtrsim", "≳"), ("neq", "≠"), ("ne", "≠"),
    ("ll", "<"), ("gg", ">"), ("lt", "<"), ("gt", ">"), ("nless", "≮"), ("ngtr", "≯"),
    ("nleq", "≰"), ("ngeq", "≱"), ("not", "¬"), ("neg", "¬"), ("equiv", "≡"), ("propto", "∝"),
    ("div", "÷"), ("sqrt", "√"), ("infty", "∞"), ("sum", "∑"), ("prod", "∏"), ("int", "∫"),
    ("in", "∈"), ("notin", "∉"), ("subset", "⊂"), ("subseteq", "⊆"), ("cup", "∪"), ("cap", "∩"),
    ("forall", "∀"), ("exists", "∃"), ("nabla", "∇"), ("partial", "∂"), ("ell", "ℓ"), ("top", "⊤"),
    ("mid", "|"), ("vert", "|"), ("|", "‖"), ("langle", "⟨"), ("rangle", "⟩"), ("ast", "*"),
    ("star", "⋆"), ("dagger", "†"), ("ddagger", "‡"), ("circ", "°"), ("bullet", "•"),
    ("prime", "′"), ("checkmark", "✓"), ("to", "→"), ("rightarrow", "→"), ("textrightarrow", "→"),
    ("leftarrow", "←"), ("gets", "←"), ("Rightarrow", "⇒"), ("leftrightarrow", "↔"),
    ("uparrow", "↑"), ("textuparrow", "↑"), ("downarrow", "↓"), ("textdownarrow", "↓"),
    ("alpha", "α"), ("beta", "β"), ("gamma", "γ"), ("delta", "δ"), ("epsilon", "ε"),
    ("varepsilon", "ε"), ("zeta", "ζ"), ("eta", "η"), ("theta", "θ"), ("kappa", "κ"),
    ("lambda", "λ"), ("mu", "µ"), ("textmu", "µ"), ("nu", "ν"), ("xi", "ξ"), ("pi", "π"),
    ("rho", "ρ"), ("sigma", "σ"), ("tau", "τ"), ("phi", "φ"), ("varphi", "φ"), ("chi", "χ"),
    ("psi", "ψ"), ("omega", "ω"), ("Gamma", "Γ"), ("Delta", "Δ"), ("Theta", "Θ"), ("Lambda", "Λ"),
    ("Pi", "Π"), ("Sigma", "Σ"), ("Phi", "Φ"), ("Psi", "Ψ"), ("Omega", "Ω"),
    ("log", "log "), ("ln", "ln "), ("exp", "exp "), ("max", "max "), ("min", "min "),
];

/// The units of siunitx, and their prefixes.
#[rustfmt::skip]
const UNITS: &[(&str, &str)] = &[
    ("pico", "p"), ("nano", "n"), ("micro", "µ"), ("milli", "m"), ("centi", "c"), ("kilo", "k"),
    ("mega", "M"), ("giga", "G"), ("tera", "T"), ("kibi", "Ki"), ("mebi", "Mi"), ("gibi", "Gi"),
    ("tebi", "Ti"), ("second", "s"), ("minute", "min"), ("hour", "h"), ("day", "days"),
    ("byte", "B"), ("metre", "m"), ("meter", "m"), ("gram", "g"), ("hertz", "Hz"), ("watt", "W"),
    ("joule", "J"), ("volt", "V"), ("kelvin", "K"), ("decibel", "dB"), ("degreeCelsius", "°C"),
    ("per", "/"), ("squared", "²"), ("us", "µs"),
];

const ACCENTS: &[(&str, char)] = &[
    ("'", '\u{301}'),
    ("`", '\u{300}'),
    ("^", '\u{302}'),
    ("\"", '\u{308}'),
    ("~", '\u{303}'),
    ("c", '\u{327}'),
    ("v", '\u{30c}'),
];

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|(_, shown)| *shown)
}

pub fn symbol(name: &str) -> Option<&'static str> {
    find(IN_TEXT, name).or_else(|| find(IN_MATHS, name))
}

pub fn unit(name: &str) -> Option<&'static str> {
    find(UNITS, name)
}

/// The combining mark that a command puts on the next letter.
pub fn accent(name: &str) -> Option<char> {
    find(ACCENTS, name)
}

/// LaTeX that shows `text` as it is, in a place where things are spelt in this way.
pub fn escape(text: &str, spelling: Spelling) -> String {
    let text = printable(text);
    let mut latex = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_in_number = (before.is_empty() || before.ends_with(|c: char| c.is_ascii_digit()))
            && after.starts_with(|c: char| c.is_ascii_digit());
        match (c, spelling) {
            ('−', Spelling::Text) => latex += "$-$",
            ('−', _) => latex.push('-'),
            (',', Spelling::Digits) if is_in_number && after.len() >= 3 && !before.is_empty() => {
                // siunitx groups digits itself, and takes a comma for the decimal mark.
                let digits = after.bytes().take_while(u8::is_ascii_digit).count();
                latex += if digits == 3 { "" } else { "," };
            }
            (',', Spelling::Maths) if is_in_number => latex += "{,}",
            ('<' | '>', Spelling::Text) => latex.extend(['$', c, '$']),
            ('<' | '>', _) => latex.push(c),
            ('–', Spelling::Text) if !before.ends_with(['-', '–']) && !after.starts_with('-') =>
            {
                latex += "--";
            }
            // Two of these would make one character, and a bracket or a star could join a `\\`.
            ('-' | '`' | '\'', Spelling::Text) if after.starts_with(c) => {
                latex.extend([c, '{', '}'])
            }
            ('[' | '*', _) if before.is_empty() => latex.extend(['{', c, '}']),
            _ => latex += &command_for(c, spelling),
        }
    }
    latex
}

fn command_for(c: char, spelling: Spelling) -> String {
    let character = c.to_string();
    let name_in = |table: &[(&'static str, &str)]| {
        table.iter().find(|(_, shown)| *shown == character).map(|(name, _)| *name)
    };
    match (name_in(IN_TEXT), name_in(IN_MATHS)) {
        _ if c.is_ascii() && !"%$&_#{}\\~^|".contains(c) => character,
        (Some(name), _) if !name.starts_with(char::is_alphabetic) => format!("\\{name}"),
        (Some(name), _) if spelling == Spelling::Text => format!("\\{name}{{}}"),
        (Some(name), _) => format!("\\mbox{{\\{name}}}"),
        (None, Some(name)) if spelling == Spelling::Text => format!("$\\{name}$"),
        (None, Some(name)) => format!("\\{name} "),
        (None, None) => character,
    }
}
