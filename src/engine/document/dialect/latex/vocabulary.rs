//! What LaTeX's commands and environments do to the text. Signatures are those of `Queue::skip`.

use super::frame::Role;
use crate::engine::document::FeatureKind as Feature;

#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    /// It shows nothing, and its arguments are no text.
    Silent(&'static str),
    /// The same, but it parts the words around it.
    Space(&'static str),
    /// The same, but it ends a paragraph.
    Break(&'static str),
    /// After these arguments comes one that is text.
    Text(&'static str, Role<'static>),
    /// Its argument is a key that the reader sees as a number or a name.
    Reference(&'static str),
    /// It sets the size of what follows.
    Size,
    /// It makes the rest of the group bold.
    Bold,
    /// Its argument names a weight.
    Series,
    /// It takes numbers from a file of data.
    Data(&'static str),
}

#[rustfmt::skip]
pub fn meaning(name: &str) -> Option<Meaning> {
    use Meaning::*;
    let feature = |signature, kind| Text(signature, Role::Feature(kind));
    Some(match name {
        "relax" | "protect" | "xspace" | "centering" | "raggedright" | "raggedleft" | "noindent"
        | "indent" | "left" | "right" | "big" | "Big" | "bigl" | "bigr" | "displaystyle" | "!"
        | "textstyle" | "it" | "em" | "rm" | "sf" | "tt" | "sc" | "itshape" | "scshape" | "/" | "-"
        | "ttfamily" | "sffamily" | "rmfamily" | "selectfont" | "strut" | "unskip" | "@" | "long"
        | "ignorespaces" | "nobreak" | "allowbreak" | "arraybackslash" | "expandafter" | "noexpand"
        | "maketitle" | "appendix" | "leavevmode" | "nonumber" | "notag" | "protected" | "mathstrut"
        | "makeatletter" | "makeatother" | "normalfont" | "upshape" => Silent(""),
        "vspace" | "hphantom" | "vphantom" | "phantom" | "index" | "pagestyle" | "thispagestyle"
        | "bibliography" | "bibliographystyle" | "nocite" | "graphicspath" | "hypersetup" | "tag"
        | "sisetup" | "tikzset" | "pgfplotsset" | "linespread" | "stepcounter" | "includeonly"
        | "enlargethispage" | "recountsite" | "pdfinfo" | "lstset" | "tcbset" | "ding" | "noalign"
        | "newlength" | "usetikzlibrary" | "setstretch" | "robustify" | "hyphenation" => Silent("sm"),
        // These show text that is struck out, or a note that is not part of the paper.
        "sout" | "st" | "xout" | "cancel" | "deleted" | "DIFdel" | "todo" => Silent("om"),
        "color" | "cellcolor" | "arrayrulecolor" | "usepackage" | "RequirePackage" | "author"
        | "date" | "affiliation" | "affil" | "address" | "email" | "institute" | "captionsetup"
        | "setlist" | "orcid" | "icmltitlerunning" | "SetRow" => Silent("om"),
        "rowcolor" | "columncolor" => Silent("omoo"),
        "includegraphics" | "includepdf" | "lstinputlisting" | "verbatiminput" => Silent("soom"),
        "setlength" | "addtolength" | "setcounter" | "addtocounter" | "fontsize" | "settowidth"
        | "rule" | "colorlet" | "icmlauthor" | "icmlaffiliation" | "inputminted" => Silent("omm"),
        "definecolor" | "addcontentsline" | "rowcolors" => Silent("sommm"),
        "cmidrule" | "cline" | "cdashline" | "hhline" => Silent("opm"),
        "addlinespace" | "footnotemark" | "pagebreak" | "nopagebreak" => Silent("o"),
        "vskip" | "kern" | "mkern" | "looseness" | "penalty" | "raise" | "lower" => Silent("l"),
        ";" | ":" | " " | "\n" | "\r" | "\t" | "quad" | "qquad" | "enspace" | "hfill" | "hfil"
        | "space" | "newline" | "and" | "And" | "AND" | "newblock" => Space(""),
        "linebreak" => Space("o"),
        "hspace" => Space("sm"),
        "hskip" => Space("l"),
        "par" | "newpage" | "clearpage" | "smallskip" | "medskip" | "bigskip" | "vfill" => Break(""),
        "bibitem" => Break("om"),
        "tiny" | "scriptsize" | "footnotesize" | "small" | "normalsize" | "large" | "Large"
        | "LARGE" | "huge" | "Huge" | "scriptstyle" | "scriptscriptstyle" | "smaller" => Size,
        "bf" | "bfseries" | "boldmath" => Bold,
        "fontseries" => Series,
        "textbf" => Text("", Role::Bold { is_text: true }),
        "mathbf" | "bm" | "boldsymbol" | "pmb" | "mathbfit" => Text("", Role::Bold { is_text: false }),
        "emph" | "textit" | "textsl" => feature("", Feature::Emphasis),
        "texttt" => feature("", Feature::Code),
        "underline" | "uline" | "ul" => feature("", Feature::Underline),
        "footnote" | "thanks" | "footnotetext" | "marginpar" | "tablefootnote" => feature("o", Feature::Note),
        "title" | "icmltitle" => feature("o", Feature::Title),
        "part" | "chapter" | "section" => feature("so", Feature::Heading(2)),
        "subsection" => feature("so", Feature::Heading(3)),
        "subsubsection" | "paragraph" | "subparagraph" => feature("so", Feature::Heading(4)),
        "caption" | "subcaption" => feature("so", Feature::Caption),
        "captionof" => feature("smo", Feature::Caption),
        "abstract" | "subtitle" | "recounttitle" | "recounttext" | "recountcaption"
        | "recountnote" => feature("", Feature::Paragraph),
        "text" | "textrm" | "textsf" | "textsc" | "textnormal" | "textup" | "textmd" | "mbox"
        | "hbox" | "fbox" | "centerline" | "hl" | "DIFadd" | "tnote" => Text("", Role::Text),
        "mathrm" | "mathit" | "mathsf" | "mathtt" | "mathcal" | "mathbb" | "operatorname" | "hat"
        | "bar" | "tilde" | "vec" | "overline" | "boxed" | "smash" | "rlap" | "llap" | "mathord"
        | "mathbin" | "mathrel" | "mathop" => Text("s", Role::Argument),
        "ensuremath" => Text("", Role::Maths),
        "textcolor" => Text("om", Role::Argument),
        "colorbox" | "rotatebox" | "adjustbox" | "hypertarget" | "hyperlink" => Text("om", Role::Text),
        "scalebox" => Text("mo", Role::Text),
        "raisebox" => Text("moo", Role::Text),
        "resizebox" | "fcolorbox" => Text("smm", Role::Text),
        "parbox" => Text("ooom", Role::Text),
        "makebox" | "framebox" | "makecell" | "thead" | "shortstack" | "hyperref" | "added" => {
            Text("soo", Role::Text)
        }
        "texorpdfstring" | "replaced" => Text("o", Role::FirstOfTwo),
        "frac" | "dfrac" | "tfrac" | "nicefrac" | "sfrac" => Text("", Role::Numerator),
        "num" | "tablenum" | "numprint" => Text("o", Role::Number { then: "" }),
        "SI" | "qty" => Text("o", Role::Number { then: "u" }),
        "numrange" => Text("o", Role::Number { then: "n" }),
        "SIrange" | "qtyrange" => Text("o", Role::Number { then: "nu" }),
        "si" | "unit" => Text("o", Role::Unit),
        "ref" | "eqref" | "autoref" | "cref" | "Cref" | "pageref" | "nameref" | "subref" | "vref" => {
            Reference("s")
        }
        "csvautotabular" | "csvautobooktabular" | "csvreader" | "pgfplotstabletypeset"
        | "DTLdisplaydb" | "DTLfetch" | "Sexpr" => Data("som"),
        _ if name.starts_with("cite") || name.ends_with("cite") => Reference("soo"),
        _ => return None,
    })
}

/// Whether a command draws a rule across a table, and the signature of its arguments.
pub fn rule(name: &str) -> Option<&'static str> {
    match name {
        "toprule" | "midrule" | "bottomrule" | "hdashline" => Some("o"),
        "hline" => Some(""),
        "Xhline" => Some("m"),
        "specialrule" => Some("mmm"),
        _ => None,
    }
}

/// Whether the reader keeps its own meaning for a command, however a paper restyles it.
pub fn is_structural(name: &str) -> bool {
    let is_block = |kind| !matches!(kind, Feature::Emphasis | Feature::Code | Feature::Underline);
    match meaning(name) {
        Some(Meaning::Text(_, Role::Feature(kind))) => is_block(kind),
        Some(Meaning::Size) => true,
        _ => {
            rule(name).is_some()
                || matches!(
                    name,
                    "recount" | "begin" | "end" | "item" | "maketitle" | "\\" | "input"
                )
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Prose,
    Tabular,
    Maths,
    /// Its numbers are coordinates, or the pages and years of other works.
    Unread,
}

/// What an environment holds, and the signature of the arguments before that. A table's last
/// argument, its columns, is not counted.
#[rustfmt::skip]
pub fn environment(name: &str) -> (Setting, Option<&'static str>) {
    let (setting, signature) = match name.trim_end_matches('*') {
        "tabular" if name.ends_with('*') => (Setting::Tabular, "mo"),
        "tabularx" | "tabulary" | "xltabular" | "NiceTabularX" => (Setting::Tabular, "mo"),
        "tabular" | "longtable" | "supertabular" | "tblr" | "longtblr" | "NiceTabular" | "tabu" => {
            (Setting::Tabular, "o")
        }
        "equation" | "align" | "gather" | "multline" | "eqnarray" | "displaymath" | "math" | "split"
        | "aligned" | "cases" | "matrix" | "pmatrix" | "bmatrix" | "flalign" => (Setting::Maths, ""),
        "array" | "alignat" => (Setting::Maths, "om"),
        "tikzpicture" | "pgfpicture" | "picture" | "thebibliography" | "forest" => (Setting::Unread, ""),
        "table" | "figure" | "sidewaystable" | "itemize" | "enumerate" | "description" | "algorithm"
        | "algorithmic" | "threeparttable" | "tablenotes" => (Setting::Prose, "o"),
        "minipage" | "subtable" | "subfigure" | "adjustbox" | "multicols" | "spacing" => (Setting::Prose, "ooom"),
        "wraptable" | "wrapfigure" | "adjustwidth" => (Setting::Prose, "omom"),
        "document" | "abstract" | "center" | "quote" | "small" | "footnotesize" | "sc" => (Setting::Prose, ""),
        _ => return (Setting::Prose, None),
    };
    (setting, Some(signature))
}

/// Whether an environment reads its body as one argument, before any command in it is run.
pub fn collects_its_body(name: &str) -> bool {
    let name = name.trim_end_matches('*');
    matches!(name, "tabularx" | "tabulary" | "xltabular" | "tblr" | "align" | "gather" | "multline")
}
