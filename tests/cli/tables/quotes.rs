use std::process::Command;

use super::{COLUMNS, METRIC, TABLE, bound, holds, project, rebind, refuses, rerun};
use crate::folder::Folder;

fn quote(folder: &Folder, file: &str, text: &str, template: &str, more: &str) {
    let figures = "figures = 'main/acc?model=birch&split=dev'";
    let quote = format!("[[quotes]]\ndocument = '{file}'\ntext = '{template}'\n{figures}\n{more}");
    folder.write("recount.toml", format!("{METRIC}{quote}"));
    folder.write(file, text);
}

#[test]
fn a_quoted_sentence_is_updated_if_it_is_ours() {
    for (file, text) in [
        ("a.html", "<p>It has <b>54.1</b>&nbsp;% here."),
        ("a.txt", "It has 54.1% here."),
        ("a.tex", r"It has $54.1\%$ here."),
        ("FINDINGS.md", "It has *54.1%* here, or [0.541](fig:main/acc?model=birch&split=dev)."),
    ] {
        let folder = project("");
        quote(&folder, file, text, "It has {} here", "update = true");
        rerun(&folder, 0.819);
        folder.run(0, &["update"]);
        assert_eq!(folder.read(file), text.replace("54.1", "81.9").replace("541", "819"));
    }
}

#[test]
fn hidden_and_deleted_text_satisfies_no_quote() {
    let folder = project("");
    for (file, text) in [
        ("a.html", "<p hidden>It has 54.1% here.<p>Other words."),
        ("a.html", "<div style='color: red; DISPLAY : none'><div></div>It has 54.1% here.</div>"),
        ("a.html", "It has <del>54.1%</del> here."),
        ("a.md", "It has ~~54.1%~~ here."),
        ("a.md", "<div hidden>\n\nIt has 54.1% here.\n\n</div>"),
    ] {
        quote(&folder, file, text, "It has {} here", "");
        refuses(&folder, "bad-document", "does not occur");
    }
    for (file, text) in [
        ("a.html", "<p hidden>Once 99.9%.<p title='hidden'>It has <s>9.9%</s> 54.1% here."),
        ("a.md", "The token <s> opens.\n\nIt has 54.1% here."),
    ] {
        quote(&folder, file, text, "It has {} here", "");
        holds(&folder, 1);
    }
}

#[test]
fn a_quoted_row_says_which_cell_its_number_is_in() {
    let folder = project("");
    quote(&folder, "a.md", "| Model | Acc |\n|-|-|\n| Ours | 0.541 |\n", "| Ours | {} |", "");
    holds(&folder, 1);
    quote(&folder, "a.tex", "Ours & 0.541 \\\\\nOurs & 7 & 8 \\\\\n", r"Ours & {} \\", "");
    holds(&folder, 1);
    quote(&folder, "a.tex", "Ours & & 0.541 \\\\\n", r"Ours & {} & \\", "");
    refuses(&folder, "bad-document", "does not occur");
}

#[test]
fn the_rest_of_a_quoted_file_is_unchecked() {
    let folder = project("");
    quote(&folder, "a.txt", "It has 54.1% here, at a cut of 0.25.", "It has {} here", "");
    refuses(&folder, "unbound-number", "0.25");
    let given = "[[quotes]]\ndocument = 'a.txt'\ntext = 'cut of {}'\nfigures = 'given'";
    quote(&folder, "a.txt", &folder.read("a.txt"), "It has {} here", given);
    assert_eq!(holds(&folder, 1)["numbers"]["given"], 1);
}

#[test]
fn binding_less_of_a_table_weakens_the_checks() {
    let keys = format!("{COLUMNS}bold = 'best'\n");
    let folder = bound("t.md", TABLE, &keys);
    for line in
        ["init -q -b main", "add -A", "-c user.name=t -c user.email=t@example.org commit -qm a"]
    {
        let git = Command::new("git").args(line.split(' ')).current_dir(folder.root()).status();
        assert!(git.unwrap().success());
    }
    let check = ["check", "--strict", "--base", "main"];
    let shorter = TABLE.replace("| Cedar |     61.8 |        – |\n", "");
    rebind(&folder, "t.md", &shorter, &keys);
    folder.run(0, &check);
    for weaker in [
        COLUMNS.to_owned(),
        format!("{keys}reported = ['Cedar']"),
        keys.replace("main/acc?split=test", "given"),
    ] {
        rebind(&folder, "t.md", TABLE, &weaker);
        folder.fails("checks-weakened", &check);
    }
    folder.write("recount.toml", METRIC);
    folder.fails("checks-weakened", &check);
}
