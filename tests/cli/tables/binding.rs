use super::{COLUMNS, TABLE, bound, holds, rebind, refuses};

#[test]
fn each_cell_is_a_claim_and_so_is_a_dash() {
    let folder = bound("t.md", TABLE, COLUMNS);
    let report = holds(&folder, 6);
    assert_eq!(report["claims"][1]["address"], "main/acc?split=test&model=alder");
    folder.run(0, &["build"]);
}

#[test]
fn nothing_passes_in_silence() {
    let folder = bound("t.md", TABLE, COLUMNS);
    for (from, to, code, words) in [
        ("64.7", "66.7", "wrong-number", "the rows give 64.7"),
        ("64.7", "0.647", "wording-contradicts", "its heading puts it in `%`"),
        ("64.7", "64.7 ± 1.2", "wrong-number", "2.0"),
        ("64.7", "~~64.7~~ 70.0", "wrong-number", "70.0"),
        ("64.7", "64.7 (+2.0)", "bad-document", "brackets"),
        ("64.7", "–", "wrong-number", "`–` is written"),
        ("64.7", "", "wrong-number", "the cell is empty"),
        ("**74.2** |     64.7", "|", "wrong-number", "the cell is empty"),
        ("       –", "50.0", "bad-address", "no row matches"),
        ("Cedar", "Ceder", "bad-address", "no row has `model` = `Ceder`"),
        ("Cedar |     61.8", "Elm | –", "bad-address", "no row has `model` = `Elm`"),
        ("Cedar |     61.8", "Alder† | 61.8", "bad-document", "both have the address"),
        ("Test (%)", "Dev (%)", "bad-document", "fits 2 columns"),
        ("Test (%)", "Held out", "bad-document", "has no column `Test (%)`"),
        ("Scores", "Results", "bad-document", "has no table `Scores`"),
        ("## Scores\n", TABLE, "bad-document", "fits 2 tables"),
    ] {
        folder.write("t.md", TABLE.replacen(from, to, 1));
        refuses(&folder, code, words);
    }
    rebind(&folder, "t.md", TABLE, &COLUMNS.replace("=test", "=tset"));
    refuses(&folder, "bad-address", "tset");
}

#[test]
fn cells_that_are_not_bound_are_counted() {
    let text = "# Scores\n\n| Model | Layers | Dev (%) |\n|-|-|-|\n| Alder | 12 | 74.2 |\n| Elm [3] | 24 | 70.5 |\n";
    let keys = "keys = { Model = 'model' }\nreported = ['elm']\n[quotes.columns]\n'Dev (%)' = 'main/acc?split=dev'\n";
    let folder = bound("t.md", text, keys);
    refuses(&folder, "unbound-number", "`12` is not checked");
    rebind(&folder, "t.md", text, &format!("{keys}Layers = 'given'\n"));
    let numbers = &holds(&folder, 1)["numbers"];
    assert_eq!([&numbers["checked"], &numbers["given"], &numbers["reported"]], [1, 2, 1]);
}

#[test]
fn headings_of_several_lines_spans_and_ornaments_are_read() {
    let keys = "keys = { Model = 'model' }\nnames = { 'Alder 7B' = 'alder' }\ncolumns = { 'Accuracy (%) / {}' = 'main/acc?split={}' }\n";
    let html = "<figure><table><thead><tr><th rowspan=2>Model<th colspan=2>Accuracy (%)<tr><th>Dev ↑<th>Test ↑</thead>
        <tr><td colspan=3><i>Large</i><tr><td>Alder 7B<sup>†</sup><td>74.2<sub>±2.0</sub><td><u>64.7</u>*
        <tr hidden><td>Elm<td>1.5<td>2.5<tr><td>Birch (Lee et al., 2024)<td><del>50.0</del> 54.1<td>75.3</table>
        <figcaption>Scores of all</figcaption></figure>";
    let latex = r"\begin{table}\begin{tabular}{lcc}\toprule
        \multirow{2}{*}{Model} & \multicolumn{2}{c}{Accuracy (\%)} \\ \cmidrule(lr){2-3} & Dev $\uparrow$ & Test \\ \midrule
        \multicolumn{3}{l}{\emph{Large}} \\
        Alder 7B$^\dagger$ & $74.2_{\pm 2.0}$ & \underline{64.7}$^*$ \\
        Birch~\citep{lee} & 54.1 & 75.3 \\ \bottomrule
        \end{tabular}\caption{Scores of all}\end{table}";
    let markdown = "Scores of all:\n\n| Model | Accuracy (%) | |\n|-|-|-|\n| | Dev | Test |\n| *Large* | | |\n\
        | Alder 7B† | 74.2 ± 2.0 | 64.7\\* |\n| [Birch](https://example.org) | 54.1 | 75.3 |\n";
    let folder = bound("t.html", html, keys);
    for (file, text) in [("t.html", html), ("t.md", html), ("t.tex", latex), ("t.md", markdown)] {
        rebind(&folder, file, text, keys);
        holds(&folder, 4);
        folder.write(file, text.replace("2.0", "3.0"));
        refuses(&folder, "wrong-number", "3.0");
    }
}

#[test]
fn keys_may_be_several_columns_sections_or_the_head() {
    let folder = bound("t.md", TABLE, COLUMNS);
    let column = "columns = { '% right' = 'main/acc' }\n";
    for (text, keys) in [
        (
            "| Split | Model | % right |\n|-|-|-|\n| Dev | Alder | 74.2 |\n| | Birch | 54.1 |\n| Test | Alder | 64.7 |\n| | Birch | 75.3 |",
            format!("keys = {{ Split = 'split', Model = 'model' }}\n{column}"),
        ),
        (
            "| Model | % right |\n|-|-|\n| Dev | |\n| Alder | **74.2** |\n| Birch | 54.1 |\n| Test | |\n| Alder | 64.7 |\n| Birch | **75.3** |",
            format!("keys = {{ Model = 'model' }}\nsections = 'split'\nbold = 'best'\n{column}"),
        ),
        (
            "| | Alder | Birch |\n|-|-|-|\n| Dev (%) | **74.2** | 54.1 |\n| Test (%) | 64.7 | **75.3** |",
            COLUMNS.replace("columns", "bold = 'best'\nrows"),
        ),
        (
            "| | A (%) | B (%) |\n|-|-|-|\n| Seen | 74.2 | 54.1 |\n| Unseen | 64.7 | 75.3 |",
            "columns = { 'A (%)' = 'main/acc?model=alder', 'B (%)' = 'main/acc?model=birch' }\n\
             rows = { Seen = '?split=dev', Unseen = '?split=test' }"
                .to_owned(),
        ),
    ] {
        let text = format!("# Scores\n\n{text}\n");
        rebind(&folder, "t.md", &text, &keys);
        holds(&folder, 4);
        folder.write("t.md", text.replace("64.7", "74.2"));
        refuses(&folder, "wrong-number", "the rows give 64.7");
    }
}

#[test]
fn a_number_in_brackets_is_the_part_that_the_quote_names() {
    let text = TABLE.replace("64.7", "64.7(2.0)");
    let folder = bound("t.md", &text, &format!("{COLUMNS}brackets = 'sd'"));
    holds(&folder, 7);
    rebind(&folder, "t.md", &text, &format!("{COLUMNS}brackets = 'se'"));
    refuses(&folder, "wrong-number", "1.2");
    rebind(&folder, "t.md", &text, &format!("{COLUMNS}brackets = ''"));
    refuses(&folder, "unbound-number", "2.0");
}
