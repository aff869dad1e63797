use super::{COLUMNS, TABLE, bound, holds, project, rebind, refuses, rerun};

fn ours() -> String {
    format!("{COLUMNS}bold = 'best'\nupdate = true\n")
}

#[test]
fn update_moves_the_bold_and_keeps_the_layout() {
    let html = |alder: &str, birch: &str| {
        format!(
            "<table id=Scores><tr><th>Model<th>Dev (%)<th>Test (%)\n<tr><td>Alder<td>{alder}<td>64.7\n<tr><td>Birch<td>{birch}<td><b>75.3</b></table>"
        )
    };
    let latex = |alder: &str, birch: &str| {
        format!(
            "\\section{{Scores}}\\begin{{tabular}}{{lcc}}\nModel & Dev (\\%) & Test (\\%) \\\\ \\hline\nAlder & {alder} & 64.7 \\\\\nBirch & {birch} & $\\mathbf{{75.3}}$ \\\\\n\\end{{tabular}}"
        )
    };
    for (file, before, after) in [
        (
            "t.md",
            TABLE.to_owned(),
            TABLE.replace("**74.2**", "    74.2").replace("    54.1", "**81.9**"),
        ),
        (
            "t.html",
            html("<strong>74.2</strong> ± 2.0", "54.1 ± 2.0"),
            html("74.2 ± 2.0", "<strong>81.9</strong> ± 2.0"),
        ),
        (
            "t.tex",
            latex(r"$\mathbf{74.2}_{\pm 2.0}$", r"$54.1_{\pm 2.0}$         "),
            latex(r"$74.2_{\pm 2.0}$         ", r"$\mathbf{81.9}_{\pm 2.0}$"),
        ),
    ] {
        let folder = bound(file, &before, &ours());
        folder.run(0, &["check", "--strict"]);
        rerun(&folder, 0.819);
        refuses(&folder, "wrong-number", "is bold, but is not the best");
        folder.run(0, &["update", "--dry-run"]);
        folder.run(0, &["update"]);
        assert_eq!(folder.read(file), after);
    }
}

#[test]
fn a_table_that_is_not_ours_is_never_edited() {
    let folder = bound("t.md", TABLE, &format!("{COLUMNS}bold = 'best'"));
    rerun(&folder, 0.819);
    folder.fails("wrong-number", &["update"]);
    assert_eq!(folder.read("t.md"), TABLE);
}

#[test]
fn equal_values_are_all_bold_and_those_that_only_read_alike_may_be() {
    let folder = bound("t.md", TABLE, &ours());
    let level = TABLE.replace("54.1", "74.2");
    rerun(&folder, 0.7418);
    for text in [&level, &level.replace("    74.2", "**74.2**")] {
        folder.write("t.md", text);
        holds(&folder, 6);
    }
    rerun(&folder, 0.742);
    folder.write("t.md", &level);
    refuses(&folder, "wrong-number", "but is not bold");
}

#[test]
fn a_reported_row_may_be_the_best() {
    let text = format!("{TABLE}| Elm   |     80.5 |     70.0 |\n");
    let folder = bound("t.md", &text, &format!("{}reported = ['Elm']", ours()));
    folder.run(0, &["update"]);
    assert_eq!(
        folder.read("t.md"),
        text.replace("**74.2**", "    74.2").replace("    80.5", "**80.5**")
    );
}

#[test]
fn the_second_best_is_underlined() {
    let text = "# Scores\n\n| Model | Dev (%) |\n|-|-|\n| Alder | **74.2** |\n| Birch | 54.1 |\n| Cedar | <u>61.8</u> |\n";
    let keys = ours().replace(", 'Test (%)' = 'main/acc?split=test'", "") + "underline = 'second'";
    let folder = bound("t.md", text, &keys);
    holds(&folder, 3);
    rerun(&folder, 0.819);
    folder.run(0, &["update"]);
    let moved = text.replace("<u>61.8</u>", "61.8").replace("**74.2**", "<u>74.2</u>");
    assert_eq!(folder.read("t.md"), moved.replace("54.1", "**81.9**"));
}

#[test]
fn bold_needs_a_direction() {
    let folder = bound("t.md", TABLE, &ours());
    rebind(&folder, "t.md", TABLE, &ours());
    folder.write("recount.toml", folder.read("recount.toml").replace("better = 'higher'", ""));
    refuses(&folder, "bad-config", "which cell of this table is the best");
}

#[test]
fn bold_on_a_loser_among_links_is_warned_of() {
    let folder = project("");
    let table = |alder: &str, birch: &str| {
        format!(
            "| Model | Dev |\n|-|-|\n| A | {alder}[74.2%](fig:main/acc?split=dev&model=alder){alder} |\n| B | {birch}[54.1%](fig:main/acc?split=dev&model=birch){birch} |\n"
        )
    };
    folder.write("FINDINGS.md", table("**", ""));
    holds(&folder, 2);
    folder.write("FINDINGS.md", table("", "**"));
    refuses(&folder, "wording-contradicts", "`54.1%` is bold");
}

#[test]
fn a_chance_resemblance_does_not_stop_update_but_a_whole_column_does() {
    let folder = bound("t.md", TABLE, &ours());
    let with_spreads = |text: &str, spreads: [&str; 3]| {
        let cells = ["74.2", "54.1", "61.8"].into_iter().zip(spreads);
        cells.fold(text.to_owned(), |text, (value, it)| {
            text.replace(value, &format!("{value} ± {it}"))
        })
    };
    // The SD is 2.0, and the SE is 1.2.
    folder.write("t.md", with_spreads(TABLE, ["2.0", "1.2", "2.0"]));
    folder.run(0, &["update"]);
    assert_eq!(folder.read("t.md"), with_spreads(TABLE, ["2.0"; 3]));
    folder.write("t.md", with_spreads(TABLE, ["1.2"; 3]));
    folder.fails("wrong-number", &["update"]);
    assert_eq!(folder.read("t.md"), with_spreads(TABLE, ["1.2"; 3]));
}
