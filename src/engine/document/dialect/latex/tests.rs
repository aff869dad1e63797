use proptest::prelude::*;

use crate::engine::diagnostic::{Located, Source};
use crate::engine::document::table::BoldRequest;
use crate::engine::document::{Document, Edit, UncheckedReason, whole_text};
use crate::engine::files::{Memory, Root};

fn parse(text: &str) -> Document {
    Document::parse(Source::file("a.tex", text))
}

fn shown(text: &str) -> String {
    let document = parse(text);
    assert_eq!(messages(&document), "", "{text}");
    let last = document.plain.text().trim().lines().last().unwrap_or("");
    Vec::from_iter(last.split_whitespace()).join(" ")
}

fn messages(document: &Document) -> String {
    Vec::from_iter(document.problems.iter().map(|it| it.message.as_str())).join("; ")
}

fn unbound(document: &Document) -> Vec<&str> {
    let numbers = document.numbers.iter().filter(|it| it.reason == UncheckedReason::Unbound);
    numbers.map(|number| number.text.as_str()).collect()
}

fn paper(files: &[(&str, &str)]) -> Document {
    let mut memory = Memory::new();
    for (name, text) in files {
        memory.insert(name, *text);
    }
    let main = Source::file(files[0].0, files[0].1);
    Document::parse(whole_text(main, &Root::new(memory), false).unwrap())
}

#[test]
fn numbers_read_as_they_print() {
    for (latex, expected) in [
        (r"$74.0 \pm 5.3$", "74.0 ± 5.3"),
        (r"$74.0_{\pm 5.3}$", "74.0 ± 5.3"),
        (r"74.0{\tiny$\pm$5.3}", "74.0±5.3"),
        (r"74.0{\tiny5.3} 74.0\textsubscript{5} $74.0_5$", "74.0 5.3 74.0 5 74.0 5"),
        (r"$7.4 \times 10^{-6}$, $2^{10}$, F$_1$", "7.4 × 10^-6, 2^10, F1"),
        (r"$\geqslant 70\%$ of $1{,}151$", "≥ 70% of 1,151"),
        (r"\num{74.0(3)}, \num{0.740(53)}, \num{7 +- 1}", "74.0 ± 0.3, 0.740 ± 0.053, 7 ± 1"),
        (r"\SI{66}{\milli\second} \qty{5}{\percent} \SI{2}{\minute}", "66 ms 5% 2 min"),
        (r"\SIrange{1}{2}{\mega\byte\per\second}", "1–2 MB/s"),
        (r"\resizebox{0.9\linewidth}{!}{\textcolor{red!50}{1.5}}\vspace{-0.5em}", "1.5"),
        (
            r"\tabcolsep=3.5pt \vskip 0.1in plus 1pt \mine[width=0.4\textwidth]{0.5em}{1.5}{2}",
            "1.5 2",
        ),
        (r"\phantom{0}5.0\footnote{3 seeds} \sout{9.9} \citep[p.~1.5]{a2.1}", "5.0 3 seeds"),
        (r"$\frac12$ \verb|50%| \url{a.org/%20}", "1/2 50% a.org/%20"),
    ] {
        assert_eq!(shown(latex), expected, "{latex}");
    }
}

#[test]
fn only_live_text_counts() {
    for dead in [
        "% 9.9\n",
        r"\iffalse 9.9 \ifx\a\b \else \fi 9.9 \fi",
        r"\if0 9.9 \fi \iftrue \else 9.9 \fi",
        r"\newif\iflong \longfalse \iflong 9.9 \fi \longtrue \iflong \else 9.9 \fi",
        r"\newtoggle{a} \iftoggle{a}{9.9}{}",
        r"\begin{comment} 9.9 \end{comment} \begin{verbatim} % 9.9 } \end{verbatim}",
        r"\excludecomment{old} \begin{old} 9.9 \end{old}",
        r"\newcommand{\ignore}[1]{} \ignore{9.9 \recount{a/b}{9.9}}",
        r"\newcommand{\unused}{It once got 9.9 points}",
        r"\documentclass{article} \mine{9.9} \begin{document}",
    ] {
        let document = parse(&format!("{dead} It gets 1.5. \\end{{document}} 9.9"));
        assert!(!document.plain.text().contains("9.9"), "{dead}");
        assert_eq!(
            (unbound(&document), messages(&document)),
            (vec!["1.5"], String::new()),
            "{dead}"
        );
    }
}

#[test]
fn both_branches_of_an_unknown_condition_count() {
    assert_eq!(unbound(&parse(r"\ifnum\x>3 got 1.5 \else got 2.5 \fi")), ["1.5", "2.5"]);
    assert!(messages(&parse(r"\recount{a/b}{\ifdraft 1.5 \fi}")).contains(r"`\ifdraft`"));
    let defined_twice = r"\ifdraft \def\x{1.5} \else \def\x{2.5} \fi \recount{a/b}{\x}";
    assert!(messages(&parse(defined_twice)).contains(r"what `\x` shows"));
}

#[test]
fn macros_are_followed() {
    for (latex, expected) in [
        (r"\newcommand{\ms}[2]{$#1_{\pm #2}$}\ms{7.4}{0.3}", "7.4 ± 0.3"),
        (r"\newcommand\p[2][\%]{#2#1}\p{5} \p[ ms]{6}", "5% 6 ms"),
        (r"\def\swap#1#2{#2 of #1}\swap{80}{23}", "23 of 80"),
        (r"\NewDocumentCommand{\p}{O{1} m}{#1 to #2}\p{2}", "1 to 2"),
        (r"\let\old\pm \renewcommand{\pm}{{\old}}$1 \pm 2$", "1 ± 2"),
        (r"\def\a{1.5}{\def\a{2.5}}is \a", "is 1.5"),
        (r"\expandafter\def\csname a1\endcsname{1.5}is \csname a1\endcsname", "is 1.5"),
        (r"\newenvironment{e}[1]{#1 is }{\%}\begin{e}{it}5\end{e}", "it is 5%"),
    ] {
        assert_eq!(shown(latex), expected, "{latex}");
    }
}

#[test]
fn a_number_in_a_macro_is_reported_where_it_is_used() {
    let text =
        "\\def\\acc{74}\\def\\both{\\recount{a/b}{1.5} and not 9.9}\nIt gets \\acc\\%.\n\\both";
    let document = parse(text);
    assert_eq!(unbound(&document), ["74%", "9.9"]);
    assert_eq!(&text[document.numbers[0].span.clone()], "\\acc\\%");
    assert_eq!(document.source.line_of(document.numbers[1].span.start), 3);
}

#[test]
fn an_address_may_hold_what_latex_would_read_otherwise() {
    let text = r"\def\run{main}\newcommand{\acc}[2]{\recount{\run/acc?m=#1}{#2}}
        \recount{a/b_c?m=x%20y&n=1}{1} and \emph{\recount{a/b\_c?m=x\%20y\&n=1}{2}} and \acc{z}{3}";
    let document = parse(text);
    let addresses = Vec::from_iter(document.claims.iter().map(|claim| claim.address.as_str()));
    assert_eq!(addresses, ["a/b_c?m=x%20y&n=1", "a/b_c?m=x%20y&n=1", "main/acc?m=z"]);
    assert_eq!(messages(&document), "");
}

#[test]
fn what_cannot_be_read_is_reported() {
    let doubling: String =
        ('a'..='y').zip('b'..='z').map(|(a, b)| format!("\\def\\x{a}{{\\x{b}\\x{b}}}")).collect();
    for (latex, expected) in [
        (r"\recount{a/b}{\mine{1.5}}", r"what `\mine` shows"),
        (r"\recount{a/b}{1.5}5", "readers see `1.55`"),
        (r"\recount{a/b} 1.5", "lacks its address or its text"),
        ("[75%](fig:a/b)", "as in Markdown"),
        (r"\recuont{a/b}{1.5}", "is not a claim"),
        (r"\caption{\recount{a/b?m=%20}{1.5}}", "for a comment"),
        (r"\iffalse \recount{a/b}{1.5}", "never closed"),
        (r"\begin{comment} \recount{a/b}{1.5}", "never closed"),
        (r"\recount{a/b}{1.5", "never closed"),
        (r"\def\a{\a}\a", "calls itself"),
        (&format!("{doubling}\\xa"), "grow without end"),
        (&"{".repeat(300), "groups are open"),
        (r"\csvautotabular{a.csv}", "are not checked"),
        ("% recount:view a\n", "never closed"),
        ("% recount: view a\n", "does not know this comment"),
    ] {
        let messages = messages(&parse(latex));
        assert!(messages.contains(expected), "{latex}: {messages}");
    }
    assert_eq!(messages(&parse("% \\usepackage{recount}\n% \\recount{a/b}{1.5}\n")), "");
}

#[test]
fn numbers_are_excused_as_in_markdown() {
    let text = "\\recount{given}{0.1}, \\recount{reported}{0.2}, \\href{https://a.org/%20}{0.3}\n\n\
                % recount:ignore\n0.4\nand 0.5\n\n0.6\n\
                % recount:ignore\n\\begin{center}0.7\n\n0.8\\end{center} 0.9\n1.1 % recount:ignore\n1.2";
    let document = parse(text);
    assert_eq!(unbound(&document), ["0.6", "0.9", "1.2"]);
    let reasons = Vec::from_iter(document.numbers.iter().take(4).map(|number| number.reason));
    use UncheckedReason::*;
    assert_eq!(reasons, [Given, Reported, Reported, Ignored]);
}

#[test]
fn a_finding_is_a_section_with_toml_in_its_comments() {
    let text = "\\section{It \\emph{works}}\\label{a}\n% recount:finding\n% id = \"f\"\n% status = \"open\"\nIn.\n\\section{Next}";
    let document = parse(text);
    assert_eq!(
        (document.findings[0].title.as_str(), messages(&document)),
        ("It works", String::new())
    );
    assert!(document.status_at(text.find("In.").unwrap()).is_some());
    assert!(document.status_at(text.find("Next").unwrap()).is_none());
}

#[test]
fn inputs_are_read_in_place_with_their_own_lines() {
    let document = paper(&[
        (
            "p/main.tex",
            "\\usepackage{a,mine}\\input{macros}It is \\input parts/one\\%.\n% \\input{gone}\n\\iffalse\\input{gone}\\fi",
        ),
        ("p/mine.sty", "\\def\\b{2.5}\\renewcommand\\small{\\@setfontsize 9.9}"),
        ("p/macros.tex", "\\def\\a{1.5}% no line end"),
        ("p/parts/one.tex", "\u{feff}\n\\a{} or \\b{} or\n\\input{../top}\n\\endinput\n9.9"),
        ("top.tex", "so 3.5"),
    ]);
    assert_eq!(
        (unbound(&document), messages(&document)),
        (vec!["1.5", "2.5", "3.5"], String::new())
    );
    let place = |at: usize| {
        let problem = document.unbound(&document.numbers[at]);
        (problem.file.clone().unwrap(), problem.line.unwrap())
    };
    assert_eq!([place(0), place(2)], [("p/parts/one.tex".into(), 2), ("top.tex".into(), 1)]);
}

#[test]
fn an_input_that_cannot_be_read_is_an_error() {
    for (input, expected) in [
        ("gone", "there is no file `gone`"),
        ("../x", "outside the project"),
        ("/etc/x", "outside the project"),
        ("b", "`a.tex` inputs itself"),
    ] {
        let document =
            paper(&[("a.tex", &format!("\\input{{{input}}}")), ("b.tex", "\\include{a}")]);
        assert!(messages(&document).contains(expected), "{}", messages(&document));
    }
}

const TABLE: &str = r"\begin{table}[t]\resizebox{\linewidth}{!}{\begin{tabular}{@{}l*{2}{c}@{}}
\toprule \multirow{2}{*}{Model} & \multicolumn{2}{c}{Accuracy (\%)} \\ \cmidrule(lr){2-3}
 & \makecell{Dev\\set} & \begin{tabular}[c]{@{}c@{}}Test\\set\end{tabular} \\[0.5ex] \midrule
\input{rows} \bottomrule \end{tabular}}\caption{Scores.\label{tab:a}}\end{table}";

#[test]
fn a_table_has_its_headings_caption_and_label() {
    let document = paper(&[
        ("a.tex", TABLE),
        ("rows.tex", "A & 1.5 & \\\\\n\\rowcolor{gray!10} B & & 2.5 \\\\\n"),
    ]);
    let [table] = document.plain.tables() else { panic!("{:?}", document.plain.text()) };
    assert_eq!(
        (table.head_rows, table.rows.len(), &table.labels[..]),
        (2, 4, &["tab:a".to_owned()][..])
    );
    assert_eq!(document.plain.words(table.caption.as_ref().unwrap()), "Scores.");
    let columns =
        document.numbers.iter().map(|number| document.excerpt(&number.span).column.unwrap());
    assert_eq!(Vec::from_iter(columns), ["Accuracy (%) / Dev set", "Accuracy (%) / Test set"]);
}

fn in_cell(cell: &str) -> String {
    format!(
        r"\def\best#1{{\textcolor{{red}}{{\bf #1}}}}\def\ms#1#2{{$#1\pm#2$}}\begin{{tabular}}{{ll}}a & {cell} & b\end{{tabular}}"
    )
}

#[test]
fn bold_is_found_with_the_markup_that_makes_it() {
    for (bold, without) in [
        (r"\textbf{7.4}", "7.4"),
        (r"$\mathbf{7.4}_{\pm 1}$", r"$7.4_{\pm 1}$"),
        (r"{\bf 7.4}", "7.4"),
        (r"\bfseries 7.4", "7.4"),
        (r"\best{7.4}", "7.4"),
    ] {
        let text = in_cell(bold);
        let document = parse(&text);
        let cell = &document.plain.tables()[0].rows[0].cells[1];
        let markup = document.plain.bold_in(&cell.plain).iter().flat_map(|it| it.markup.clone());
        let edits = Vec::from_iter(markup.map(|span| Edit { span, text: String::new() }));
        assert_eq!(Edit::apply(&text, &edits), in_cell(without));
    }
}

#[test]
fn bold_is_added_without_cutting_a_group_or_a_formula() {
    for (without, bold) in [
        (r"7.4 $\pm$ 1", Some(r"\textbf{7.4 $\pm$ 1}")),
        (r"$7.4_{\pm 1}$", Some(r"$\mathbf{7.4_{\pm 1}}$")),
        (r"7.4$_{\pm 1}$", Some(r"\textbf{7.4$_{\pm 1}$}")),
        (r"\ms{7.4}{1}", Some(r"\textbf{\boldmath\ms{7.4}{1}}")),
        (r"\underline{7.4}", Some(r"\underline{\textbf{7.4}}")),
        (r"\num{7.4}", None),
    ] {
        let source = &in_cell(without);
        let document = parse(source);
        let cell = &document.plain.tables()[0].rows[0].cells[1];
        let text = document.plain.source_of(cell.plain.clone()).unwrap();
        let edits = super::bold::add_bold(&BoldRequest {
            is_maths_column: false,
            source,
            cell: cell.source.clone(),
            text,
            like: None,
        });
        assert_eq!(edits.map(|edits| Edit::apply(source, &edits)), bold.map(in_cell));
    }
}

#[test]
fn a_template_may_use_macros_or_be_written_as_an_earlier_release_read_the_text() {
    let document = parse(
        r"\newcommand{\acc}{0.74}\def\ms#1#2{$#1\pm#2$}\def\m{Alder}
          Our \m{} gets \ms{1.5}{0.2} at $\beta$ 2.5 on \acc. \iffalse Our gets 9.9 \fi",
    );
    for (template, expected) in [
        (r"gets \ms{{}}{{}}", vec!["1.5", "0.2"]),
        (r"\newcommand{\acc}{{}}", vec!["0.74"]),
        ("at {} on", vec!["2.5"]),
        ("Our gets {}/", vec!["1.5"]),
    ] {
        let addresses = vec!["a/b"; template.matches("{}").count()];
        let (claims, _) = document.quote(&Located::unnamed(template), &addresses);
        assert_eq!(
            Vec::from_iter(claims.iter().map(|it| it.text.as_str())),
            expected,
            "{template}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_panics(text in r"([{}{}\[\]&%$^_é\n (),-]|5\.5|#1|\\(\\|a|b|def\\a#1|def\\b|let\\b|input\{b\}|recount\{a/b\}|bf |textbf|num|SI|frac|section|caption|label|multicolumn\{2\}c|multirow\{-2\}\*|hline|iffalse |else |fi |(begin|end)\{(tabular|table|document)\})|\n% recount:(ignore|finding|view a)\n|\n% /recount\n){0,40}") {
        let document = paper(&[("a.tex", &text), ("b.tex", &text)]);
        for number in &document.numbers {
            document.excerpt(&number.span);
            document.unbound(number).render(false);
        }
        document.problems.iter().for_each(|problem| drop(problem.render(false)));
        super::block::read(&text);
    }
}
