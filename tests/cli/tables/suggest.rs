use super::{METRIC, TABLE, holds, project, rerun};
use crate::folder::assert_mentions;

#[test]
fn a_whole_table_is_bound_by_one_entry() {
    let folder = project("");
    let sideways = "# Scores\n\n| | Alder | Birch |\n|-|-|-|\n| Dev (%) | 74.2 | 54.1 |\n| Test (%) | 64.7 | 75.3 |\n";
    for (text, cells, words) in [
        (
            TABLE.replace("Alder", "Alder 7B"),
            6,
            &["\"Alder 7B\" = \"alder\"", "bold = \"best\""][..],
        ),
        (sideways.to_owned(), 4, &["split=test"]),
    ] {
        folder.write("recount.toml", METRIC);
        folder.write("t.md", &text);
        folder.run(0, &["suggest", "t.md", "--write"]);
        let config = folder.read("recount.toml");
        assert_eq!((config.matches("[[quotes]]").count(), folder.read("t.md")), (1, text));
        assert_mentions(&config, words);
        holds(&folder, cells);
        assert!(folder.json(0, &["suggest", "t.md"])["tables"].as_array().unwrap().is_empty());
    }
}

#[test]
fn a_coincidence_is_not_bound() {
    let folder = project("");
    for text in [
        TABLE.replace("Dev (%) | Test (%)", "Test (%) | Dev (%)"),
        "# Scores\n\n| Model | Share |\n|-|-|\n| Alder | 0.7 |\n| Birch | 0.5 |\n".to_owned(),
        "The acc threshold for cedar is 0.618.\n".to_owned(),
    ] {
        folder.write("t.md", &text);
        let report = folder.json(0, &["suggest", "t.md", "--write"]);
        assert!(report["written"].is_null(), "{report:#}");
    }
}

#[test]
fn a_quote_holds_no_other_result() {
    let folder = project("");
    folder.write("a.txt", "The dev acc of alder is 0.742, and of birch on dev 0.541.\n");
    folder.run(0, &["suggest", "a.txt", "--write"]);
    rerun(&folder, 0.819);
    folder.write("a.txt", folder.read("a.txt").replace("0.541", "0.819"));
    holds(&folder, 2);
}
