use proptest::prelude::*;

use super::*;
use crate::engine::diagnostic::Code;
use crate::engine::document::Edit;
use crate::engine::figure::{Figure, Part};

fn parse(text: &str) -> Document {
    Document::parse(Source::file("a.md", text))
}

#[track_caller]
fn sound(text: &str) -> Document {
    let document = parse(text);
    assert!(
        document.problems.is_empty(),
        "{text}: {:?}",
        document.problems.iter().map(|p| &p.message).collect::<Vec<_>>()
    );
    document
}

fn updated(text: &str) -> String {
    let mut figure = Figure::default();
    (figure.estimate.value, figure.estimate.n) = (Some(-0.25), 8);
    let claims = parse(text).claims;
    let edits: Vec<_> = claims
        .iter()
        .filter_map(|claim| claim.review(&figure, Part::Value, &[]))
        .flat_map(|review| review.edits)
        .collect();
    Edit::apply(text, &edits)
}

#[test]
fn claims_are_found_in_every_kind_of_block() {
    let text = "\u{feff}---\r\ntitle: 5.5%\r\n---\r\n# [1%](fig:a)\r\n\r\n> [**2**&nbsp;%][r] `[9%](fig:no)`\r\n\r\n\
                | h |\r\n|---|\r\n| [`3`](<fig:c?x=a b>) |\r\n\r\n- [4\r\n  ms](fig:d)[^n]\r\n\r\n[^n]: [5](fig:e?a=1&copy=2)\r\n\r\n[r]: fig:b\r\n\r\n<!-- [6](fig:no) -->";
    let document = sound(text);
    let found: Vec<_> =
        document.claims.iter().map(|claim| format!("{} {}", claim.text, claim.address)).collect();
    assert_eq!(found, ["1% a", "2\u{a0}% b", "3 c?x=a b", "4 ms d", "5 e?a=1&copy=2"]);
    assert_eq!(&text[document.claims[0].span.clone()], "[1%](fig:a)");
    assert_eq!(&text[document.claims[0].text_span.clone()], "1%");
    assert_eq!(document.numbers, []);
}

#[test]
fn a_typo_is_an_error_at_its_line() {
    let typos = [
        "[5%](Fig:a/b)",
        "[99](fig: a/b)",
        "[99](fig:\na/b)",
        "[5%](figs:a/b)",
        "[5%](fgi:a/b)",
        "[5%](run:a/b)",
        "[5%](#fig:a/b)",
        "[5%] (fig:a/b)",
        "[5%](fig:a/b?c=d e)",
        "[5%](fig:a/b",
        "5%](fig:a/b)",
        "[5%(fig:a/b)",
        "(5%)[fig:a/b]",
        "[5%][fig:a/b]",
        "[5%]( fig :a/b)",
        "![5%](fig:a/b)",
        "[5%][nowhere]",
        "[80][n]",
        "[5%][]",
        "<p>[5%](fig:a/b)</p>",
        "<!-- c --> [5%](fig:a/b)",
        "<a href=\"fig:a/b\">5%</a>",
        "[five](fig:a/b)",
        "[](fig:a/b)",
        "1[5%](fig:a/b)",
        "[5](fig:a/b).5",
        "[2<sup>3</sup>](fig:a/b)",
        "[~~1~~5](fig:a/b)",
        "<!-- recount:veiw a -->",
        "<!-- Recount:view a -->",
        "<!-- recount: view a -->",
        "<!-- recount :ignore -->",
        "<!-- recount view a -->",
        "<!-- recuont:finding -->",
        "<!-- finding\nstatus = 'established'\n-->",
        "<!-- recount-ignore -->",
        "<!--- recount:ignore -->",
        "<!-- recount:view -->",
        "<!-- recount:view a -->",
        "<!-- /recount -->",
        "<!-- /recount:view -->",
        "<!-- / Recount -->",
        "<!- recount:ignore -->",
        "<!— recount:ignore —>",
        "<!-- open\n\n[5%](fig:a/b)",
        "a <!-- recount:ignore",
        "<!-- recount:finding\nid = 'a'\nstatus = 'open'\n-->",
        "```\n[5%](fig:a/b)\n",
        "<!-- recount:view a --> <!-- /recount -->",
    ];
    for typo in typos {
        let problems = parse(&format!("Text.\n\n{typo}\n")).problems;
        let first = problems.first().map(|problem| (problem.code, problem.line));
        assert_eq!(first, Some((Code::BadDocument, Some(3))), "{typo}");
    }
    for text in [
        "| a |\n|---|\n| [5%](fig:a/b?c=d|e) |",
        "| a |\n|---|\n| 1 | [5%](fig:a/b) |",
        "[5%][r]\n\n[r]: fig:a\n[r]: fig:b",
    ] {
        assert_eq!(parse(text).problems.len(), 1, "{text}");
    }
}

#[test]
fn what_only_resembles_a_typo_is_left_alone() {
    sound(
        "<!-- recount checks this -->\n<!-- account: x -->\n<!-- recent -->\n\nSee [1][2], a[0][i], [Figure 1](#fig:plot), \\ref{fig:x}.\n\n```\n[5%](fig:a/b)\n<!-- recount:view a -->\n```",
    );
    sound(
        "- [5%](fig:a)–[6%](fig:b), [5](fig:a) s, [5](fig:a). 7 more, [5%](fig:a)[^1]\n\n[^1]: Note.",
    );
}

#[test]
fn each_number_has_its_reason() {
    let text = "1.5% [2.5%](https://a.org) [3](fig:given) [4.5%](#top) [23](fig:a)/80\n\n<!-- recount:ignore -->\n- 5.5%\n- 6.5%\n\n\
                7.5% <!-- recount:ignore --> 8.5%\n\n<table><tr><td>9.5%<td><code>0.5</code></table>\n\n\
                <!-- recount:view v -->\n| a |\n|---|\n| 10.5% |\n<!-- /recount -->\n[11.5%](a%20b.md#c)";
    let document = sound(text);
    let found: Vec<_> = document
        .numbers
        .iter()
        .map(|number| format!("{} {:?}", &text[number.span.clone()], number.reason))
        .collect();
    let expected = "1.5% Unbound, 2.5% Reported, 3 Given, 4.5% Unbound, 80 Unbound, 5.5% Ignored, 6.5% Ignored, \
                    7.5% Unbound, 8.5% Ignored, 9.5% Unbound, 11.5% Reported";
    assert_eq!(found.join(", "), expected);
    assert_eq!(&text[document.views[0].content.clone()], "| a |\n|---|\n| 10.5% |\n");
    assert_eq!(document.local_links[0].path, "a b.md");
}

#[test]
fn a_finding_runs_to_the_next_heading_of_its_level() {
    let finding = |id: &str| {
        format!(
            "## It *works*\r\n<!-- recount:finding\r\nid = '{id}'\r\n\r\nstatus = 'open'\r\n-->\r\n### Detail\r\n"
        )
    };
    let document = sound(&(finding("a") + &finding("b")));
    assert_eq!(document.findings[0].title, "It works");
    let old_mac = sound(&(finding("a") + "[5%](fig:a)").replace("\r\n", "\r"));
    assert_eq!((old_mac.findings.len(), old_mac.claims.len()), (1, 1));
    assert_eq!(document.findings[0].section, 0..finding("a").len());
    for (text, line) in [
        (finding("a") + &finding("a"), 10),
        (finding("../a"), 3),
        (finding("a").replace("open", "opne"), 5),
    ] {
        let problems = parse(&text).problems;
        assert_eq!((problems[0].code, problems[0].line), (Code::BadDocument, Some(line)));
    }
}

#[test]
fn rewriting_keeps_markup_and_references() {
    assert_eq!(updated("[**0.9**&nbsp;(n\n= *3*)](fig:a)"), "[**−0.3**&nbsp;(n\n= *8*)](fig:a)");
    assert_eq!(
        updated("[`?`](fig:a) [&lt; &minus;1.0](fig:a)"),
        "[`−0.250 (n = 8)`](fig:a) [&lt; &minus;0.2](fig:a)"
    );
    assert_eq!(updated("[0.9] [0.9][]\n\n[0.9]: fig:a"), "[−0.3][0.9] [−0.3][0.9]\n\n[0.9]: fig:a");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_panics(text in r"([\[\]()<>|*`#!é\t\r\n &;-]|\n\n|5\.5%|over |\]\(fig:a\)|<!--|-->|<!-- recount:(view a|ignore|finding) -->\n|<!-- /recount -->|<td>|&nbsp;|\|-\|\n){0,30}") {
        updated(&text);
        Markdown.read_block(&text);
    }
}
