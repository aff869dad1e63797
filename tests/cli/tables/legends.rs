//! What a table says beside its numbers: in its caption, its column types and its colours.

use super::{bound, holds, rebind, refuses, rerun};

const KEYS: &str = "keys = { Model = 'model' }\ncolumns = { 'Dev (%)' = 'main/acc?split=dev' }\n\
                    bold = 'best'\nupdate = true\n";

fn table(caption: &str, column: &str, [alder, birch, cedar]: [&str; 3]) -> String {
    format!(
        "\\newcolumntype{{B}}{{>{{\\bfseries}}r}}\n\\begin{{table}}\\caption{{Scores. {caption}}}\n\
         \\begin{{tabular}}{{l{column}}}\nModel & \\multicolumn{{1}}{{c}}{{Dev (\\%)}} \\\\ \\hline\n\
         Alder & {alder} \\\\\nBirch & {birch} \\\\\nCedar & {cedar} \\\\\n\\end{{tabular}}\\end{{table}}\n"
    )
}

const CELLS: [&str; 3] = [r"\textbf{74.2} $\pm$ 2.0", r"54.1 $\pm$ 2.0", r"61.8 $\pm$ 2.0"];

#[test]
fn a_caption_must_be_true_of_some_cell() {
    let folder = bound("t.tex", "", KEYS);
    for caption in
        ["Mean and standard deviation over three seeds.", "Medians and means of 3 seeds."]
    {
        folder.write("t.tex", table(caption, "r", CELLS));
        holds(&folder, 3);
    }
    for (caption, words) in [
        ("Error bars are standard errors.", "standard deviation"),
        ("With confidence intervals.", "standard deviation"),
        ("The median.", "they are means"),
        ("Mean over 10 random seeds.", "they have 3 seeds"),
    ] {
        folder.write("t.tex", table(caption, "r", CELLS));
        refuses(&folder, "wording-contradicts", words);
    }
    folder.write("t.tex", table("", "r", CELLS).replace("Dev (\\%)", "Dev (\\%) $\\downarrow$"));
    refuses(&folder, "wording-contradicts", "higher is better");
}

#[test]
fn a_caption_that_promises_an_underline_has_it_checked() {
    let cells = [r"\textbf{74.2}", r"\underline{54.1}", "61.8"];
    let folder = bound("t.tex", &table("The second best is underlined.", "r", cells), KEYS);
    refuses(&folder, "wrong-number", "is not the second best");
}

#[test]
fn bold_is_seen_however_it_is_set() {
    let folder = bound("t.tex", "", KEYS);
    let markdown = "## Scores\n\n| Model | Dev (%) |\n|-|-|\n| Alder | **74.2** |\n| Birch | $\\mathbf{54.1}$ |\n";
    let html = "<table id=Scores><tr><th>Model<th>Dev (%)<tr><td>Alder<td><b>74.2</b><tr><td>Birch<th>54.1</table>";
    let series = [r"\textbf{74.2}", r"{\fontseries{b}\selectfont 54.1}", "61.8"];
    for (file, text) in [
        ("t.tex", table("", r">{\bfseries}r", ["74.2", "54.1", "61.8"])),
        ("t.tex", table("", "*{1}{B}", ["74.2", "54.1", "61.8"])),
        ("t.tex", table("", "r", series)),
        ("t.md", markdown.to_owned()),
        ("t.html", html.to_owned()),
    ] {
        rebind(&folder, file, &text, KEYS);
        refuses(&folder, "wrong-number", "Birch` is bold, but is not the best");
    }
    rebind(&folder, "t.tex", &table("", r"r<{\,s}", CELLS), KEYS);
    refuses(&folder, "bad-document", "adds text to its cells");
}

#[test]
fn bold_moves_in_a_column_of_maths_but_never_away_from_its_colour() {
    let maths = |cells| table("", ">{$}r<{$}", cells);
    let folder = bound("t.tex", &maths([r"\mathbf{74.2}", r"54.1 \pm 2.0", "61.8"]), KEYS);
    rerun(&folder, 0.819);
    folder.run(0, &["update"]);
    assert_eq!(folder.read("t.tex"), maths(["74.2", r"\mathbf{81.9 \pm 2.0}", "61.8"]));

    let coloured = table("", "r", [r"\cellcolor{green}\textbf{74.2}", "81.9", "61.8"]);
    folder.write("t.tex", &coloured);
    folder.run(1, &["update"]);
    assert_eq!(folder.read("t.tex"), coloured);
}

#[test]
fn a_name_in_the_middle_of_its_section_holds_for_all_of_it() {
    let text = "\\section{Scores}\\begin{tabular}{llr}\nSplit & Model & Acc (\\%) \\\\ \\midrule\n\
                dev & Alder & 74.2 \\\\\n & Cedar & 61.8 \\\\ \\midrule\n\
                 & Birch & 75.3 \\\\\ntest & Alder & 64.7 \\\\\n\\end{tabular}";
    let keys =
        "keys = { Split = 'split', Model = 'model' }\ncolumns = { 'Acc (%)' = 'main/acc' }\n";
    holds(&bound("t.tex", text, keys), 4);
}

#[test]
fn the_baseline_has_a_dash_for_its_gain_and_no_gain_need_be_bold() {
    let text = "## Scores\n\n| Model | Gain |\n|-|-|\n| Alder | – |\n| Birch | −20.1 pp |\n| Cedar | −12.4 pp |\n";
    let keys = "keys = { Model = 'model' }\nbold = 'best'\n\
                columns = { Gain = 'main/acc?split=dev&vs.model=alder' }\n";
    holds(&bound("t.md", text, keys), 3);
}

#[test]
fn update_leaves_numbers_that_would_turn_the_words_around_them_false() {
    let folder = super::project("");
    let [alder, birch] = [("74.2", "alder"), ("54.1", "birch")]
        .map(|(number, model)| format!("[{number}%](fig:main/acc?split=dev&model={model})"));
    folder.write("FINDINGS.md", format!("{alder} < {birch}\n"));
    refuses(&folder, "wording-contradicts", "`<` is not true");
    rerun(&folder, 0.819);
    for text in
        [format!("{alder} > {birch}\n"), format!("Alder has {alder}. Birch trails at {birch}.\n")]
    {
        folder.write("FINDINGS.md", &text);
        folder.run(1, &["update"]);
        assert_eq!(folder.read("FINDINGS.md"), text);
    }
}

#[test]
fn a_dash_hides_no_comparison_whose_arms_differ_by_their_conditions() {
    let text = "## Scores\n\n| Model | Gain |\n|-|-|\n| Alder | – |\n";
    let keys = "rows = { Alder = '?' }\ncolumns = { Gain = 'gain' }\n[figures.gain]\nrun = 'main'\n\
                metric = 'acc'\nsubject = \"split = 'dev'\"\nbaseline = \"split = 'test'\"\n";
    refuses(&bound("t.md", text, keys), "wrong-number", "`–` is written");
}
