//! LaTeX papers, notebooks and model cards as documents.

use serde_json::{Value, json};

use crate::folder::{Folder, assert_mentions};

const ROWS: &str = "model,seed,acc\na,1,70\na,2,72\na,3,80\nb_1,1,60\nb_1,2,61\nb_1,3,65\n";
const RULES: &str = r#"
[metrics]
acc = { value = "mean(acc)", spread = "sd", better = "higher" }
tiny = { value = "mean(acc) / 1e13" }
total = { value = "sum(acc) * 10" }
[views.t]
kind = "table"
run = "r"
metrics = ["acc"]
by = ["model"]
"#;

fn project(document: &str) -> Folder {
    Folder::of_rows(ROWS, &format!("documents = ['{document}']\n{RULES}"))
}

fn unchecked(folder: &Folder) -> Vec<(String, u64)> {
    let place =
        |it: &Value| (it["file"].as_str().unwrap().to_owned(), it["line"].as_u64().unwrap());
    folder.fails("unbound-number", &["check", "--strict"]).iter().map(place).collect()
}

#[test]
fn update_changes_the_digits_and_keeps_the_markup() {
    let cases = [
        ("acc?model=a", r"$\mathbf{71.5}_{\pm 2.2}$", r"$\mathbf{74.0}_{\pm 5.3}$"),
        ("acc?model=a", r"\ms{71.5}{2.2}", r"\ms{74.0}{5.3}"),
        ("acc?model=a", r"\num{71.5(3)}", r"\num{74.0(53)}"),
        ("acc?model=a", r"\num{71.5 +- 2.2}", r"\num{74.0 +- 5.3}"),
        ("acc?model=a", r"$\geqslant 80$", r"$\geqslant 74$"),
        ("tiny?model=a", r"$1.1 \times 10^{-5}$", r"$7.4 \times 10^{-12}$"),
        ("tiny?model=a", r"$1.1 \times 10^5$", r"$7.4 \times 10^{-12}$"),
        ("total?model=a", r"$1{,}111$", r"$2{,}220$"),
        ("total?model=a", r"\num{111}", r"\num{2220}"),
        (r"acc?model=b\_1&vs.model=a", r"+3.0", r"$-$12.0"),
        (r"acc?model=b_1&vs.model=a", r"$+3.0$", r"$-12.0$"),
        (r"acc?model=a&vs.model=b_1", r"$-$3.0", r"$+$12.0"),
    ];
    let paper = |is_right: bool| {
        let claim = |(address, wrong, right): &(&str, &str, &str)| {
            format!(
                "It is \\recount{{r/{address}}}{{{}}}.\r\n\r\n",
                if is_right { right } else { wrong }
            )
        };
        "\\def\\ms#1#2{$#1 \\pm #2$}\r\n".to_owned() + &String::from_iter(cases.iter().map(claim))
    };
    let folder = project("p.tex");
    folder.write("p.tex", paper(false));
    folder.run(0, &["update"]);
    assert_eq!(folder.read("p.tex"), paper(true));
}

#[test]
fn a_macro_is_rewritten_only_if_its_definition_is_the_claim() {
    let folder = project("p.tex");
    folder.write("p.tex", "\\input{macros}\nIt is \\ours. It is \\recount{r/acc?model=a}{\\bare}.");
    let macros =
        |ours| format!("\\def\\bare{{71.5}}\\def\\ours{{\\recount{{r/acc?model=a}}{{{ours}}}}}");
    folder.write("macros.tex", macros("71.5"));
    assert_mentions(
        &folder.run(1, &["update"]),
        &["p.tex:2", "a macro writes this number", "1 error left"],
    );
    assert_eq!(folder.read("macros.tex"), macros("74.0"));
}

#[test]
fn each_file_of_a_paper_is_read_once_and_mended_in_place() {
    let folder = project("paper/**/*.tex");
    let main = "\\begin{document}\n\\input{parts/a}\n\\input{parts/a}\nAnd 99.9\\%.\\end{document}";
    folder.write("paper/main.tex", main);
    folder.write(
        "paper/parts/a.tex",
        "  % recount:view t\n  % /recount\nIt is \\recount{r/acc?model=a}{7}.",
    );
    let changes = folder.json(0, &["update"])["changes"].clone();
    let part = folder.read("paper/parts/a.tex");
    assert_eq!(
        (&changes[1]["file"], &changes[1]["line"]),
        (&json!("paper/parts/a.tex"), &json!(part.lines().count()))
    );
    assert_mentions(&part, &["\n  \\toprule\n", "\n  b\\_1 ", "{74}."]);
    assert_eq!(
        (folder.read("paper/main.tex").as_str(), part.matches("toprule").count()),
        (main, 1)
    );
    assert_eq!(unchecked(&folder), [("paper/main.tex".to_owned(), 4)]);

    for disguise in ["\\phantom{74", "\\mine{74", "{84"] {
        folder.write("paper/parts/a.tex", part.replacen("74", &format!("{disguise}}}"), 1));
        assert_eq!(folder.fails("stale-view", &["check"])[0]["file"], "paper/parts/a.tex");
    }
}

#[test]
fn a_paper_is_the_front_page_with_its_numbers_marked() {
    let folder = project("p.tex");
    let paper = r"\documentclass{article}\title{On <b>}\begin{document}\section{Results}
It is \textbf{\recount{r/acc?model=a}{$74.0 \pm 5.3$}}, not 99.9\%. % 88.8
\begin{tabular}{ll} Model & Score \\ \hline b & \recount{r/acc?model=b_1}{62.0} \end{tabular}

% recount:view t
% /recount
\end{document}";
    folder.write("p.tex", paper);
    folder.run(0, &["update"]);
    folder.run(0, &["build"]);
    let page = folder.read("site/public/index.html");
    let marks =
        ["<h1>On &lt;b&gt;</h1>", "<h2 id=\"results\">", ">74.0 ± 5.3</a>", ">99.9%</span>"];
    assert_mentions(&page, &marks);
    assert_mentions(&page, &["<td>b</td><td class=\"num\">", "class=\"view"]);
    assert!(!page.contains("88.8") && !page.contains("toprule"), "{page}");
    assert_mentions(&folder.read("site/public/figures.html"), &["id=\"r/acc?model=b_1\""]);
}

#[test]
fn a_quoted_paper_takes_the_place_of_a_ledger_that_claims_nothing() {
    let folder = Folder::new();
    folder.run(0, &["init"]);
    folder.write("rows.csv", ROWS);
    folder.run(0, &["publish", "rows.csv", "--name", "r"]);
    let quote = "[[quotes]]\ndocument = 'p.tex'\ntext = 'It is {}.'\nfigures = ['r/acc?model=a']";
    folder.write("recount.toml", format!("{RULES}{quote}"));
    folder.write("p.tex", "\\title{Mine}\\input{b}");
    folder.write("b.tex", "It is 74.0.");
    folder.run(0, &["build"]);
    assert_mentions(&folder.read("site/public/index.html"), &["<h1>Mine</h1>", ">74.0</a>"]);
}

#[test]
fn a_notebook_is_its_markdown_cells() {
    let notebook = |number: &str, view: &[&str]| {
        let claim = format!("\"😀\" is [{number}](fig:r/acc?model=a).\n");
        let lines = [
            &["# Title\n", &claim, "\n", "<!-- recount:view t -->\n"],
            view,
            &["<!-- /recount -->"],
        ];
        let cells = json!({"cells": [
            {"cell_type": "code", "source": ["x = 0.25"], "outputs": [{"text": ["score 74.0\n"]}]},
            {"cell_type": "markdown", "source": lines.concat()},
            {"cell_type": "markdown", "source": "Not\n99.9%."},
        ], "nbformat": 4.5});
        serde_json::to_string_pretty(&cells).unwrap().replace('😀', "\\ud83d\\ude00")
    };
    let folder = project("n.ipynb");
    folder.write("n.ipynb", notebook("7.5", &[]));
    let line_of =
        |text: &str| folder.read("n.ipynb").lines().position(|it| it.contains(text)).unwrap() + 1;
    assert_eq!(folder.fails("wrong-number", &["check"])[0]["line"], line_of("[7.5]"));
    folder.run(0, &["update"]);
    let updated: Value = serde_json::from_str(&folder.read("n.ipynb")).unwrap();
    let lines = Vec::from_iter(
        updated["cells"][1]["source"].as_array().unwrap().iter().flat_map(Value::as_str),
    );
    assert_eq!(folder.read("n.ipynb"), notebook("74.0", &lines[4..lines.len() - 1]));
    assert_eq!(unchecked(&folder), [("n.ipynb".to_owned(), line_of("99.9") as u64)]);

    let quote = "[[quotes]]\ndocument = 'n.ipynb'\ntext = 'score {}'\nfigures = ['r/acc?model=a']";
    folder.write("recount.toml", folder.read("recount.toml") + quote);
    folder.run(0, &["build"]);
    assert_mentions(&folder.read("site/public/index.html"), &[">Title</h1>", ">74.0</a>"]);
    folder.write("n.ipynb", "{\"cells\": [");
    assert_mentions(&folder.run(2, &["check"]), &["`n.ipynb` is not a notebook"]);
}

#[test]
fn a_model_cards_results_count_and_its_settings_do_not() {
    let folder = project("README.md");
    let card = "---\nlicense: cc-by-4.0\ninference:\n  temperature: 0.7\nmodel-index:\n- metrics:\n  \
                - type: accuracy\n    value: 74.0 # was 9.9\n---\nA 0.5B model with $k = 3$ and $2$ runs.\n";
    folder.write("README.md", card);
    assert_eq!(unchecked(&folder), [("README.md".to_owned(), 8)]);
    assert_mentions(&folder.run(1, &["check", "--strict"]), &["bind it in `[[quotes]]`"]);
    let quote = "[[quotes]]\ndocument = 'README.md'\ntext = 'accuracy value: {}'\nfigures = ['r/acc?model=a']";
    folder.write("recount.toml", folder.read("recount.toml") + quote);
    folder.run(0, &["check", "--strict"]);
}

#[test]
fn a_power_of_ten_may_be_raised_or_stand_in_a_formula() {
    let folder = project("a.qmd");
    folder.write(
        "a.qmd",
        "It is [1.1 × 10⁻⁵](fig:r/tiny?model=a), so $p = 7.4 \\times 10^{-12}$, for $5 or $6.",
    );
    let quote =
        "[[quotes]]\ndocument = 'a.qmd'\ntext = 'so $p = {}$'\nfigures = ['r/tiny?model=a']";
    folder.write("recount.toml", folder.read("recount.toml") + quote);
    assert_mentions(&folder.run(0, &["update"]), &["7.4 × 10⁻¹²"]);
    assert_mentions(
        &folder.run(0, &["check"]),
        &["2 claims right", "`$5` is not checked", "`$6` is not checked"],
    );
}

#[test]
fn the_package_links_to_the_projects_site() {
    let folder = Folder::new();
    assert_mentions(&folder.run(0, &["generate", "latex"]), &["\\recountsite{}"]);
    folder.write("recount.toml", "url = 'https://example.org/a b'");
    assert_mentions(
        &folder.run(0, &["generate", "latex"]),
        &["\\recountsite{https://example.org/a\\%20b/}"],
    );
}

#[test]
fn a_quote_binds_a_number_in_an_input_or_in_a_macros_definition() {
    let folder = project("p.tex");
    let paper =
        "\\def\\acc{74.0}\\def\\both{62.0 and never 9.9}\n\\input{b}\nA has \\acc.\nB has \\both.";
    folder.write("p.tex", paper);
    folder.write("b.tex", "First, it is 74.0.");
    let quotes = [
        ("b.tex", "it is {}.", "a"),
        ("p.tex", "\\def\\acc{{}}", "a"),
        ("p.tex", "B has {} and", "b_1"),
    ];
    let quotes = quotes.map(|(file, text, model)| {
        format!(
            "[[quotes]]\ndocument = '{file}'\ntext = '{text}'\nfigures = ['r/acc?model={model}']\n"
        )
    });
    folder.write("recount.toml", folder.read("recount.toml") + &quotes.concat());
    assert_eq!(unchecked(&folder), [("p.tex".to_owned(), 4)]);
}

#[test]
fn suggest_writes_a_claim_into_the_file_that_holds_the_number() {
    let folder = project("p.tex");
    let main = "\\def\\ms#1#2{$#1 \\pm #2$}\\input{b}\n\nThe acc of model b\\_1 is 62.0.";
    folder.write("p.tex", main);
    folder.write("b.tex", "The acc of model a is \\ms{74.0}{5.3}.");
    folder.run(0, &["suggest", "b.tex", "--write"]);
    assert_mentions(&folder.read("b.tex"), &["is \\recount{", "?model=a}{\\ms{74.0}{5.3}}."]);
    assert_eq!(folder.read("p.tex"), main);
}
