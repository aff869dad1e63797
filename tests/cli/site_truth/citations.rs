//! The page and the badge of a figure that is gone say what became of it.

use crate::folder::{Folder, R1, assert_mentions};

const VIEW: &str =
    "views.board = { kind = 'bars', run = 'ladder', metrics = 'accuracy', by = 'config' }";

/// The paths of the page and the badge of a claim, and of the page of a cell.
fn first_build(folder: &Folder) -> [String; 3] {
    folder.does("build --out first");
    let listed: serde_json::Value =
        serde_json::from_str(&folder.read("first/figures.json")).unwrap();
    let path = |address: &str, kind: &str| {
        let mut figures = listed["figures"].as_array().unwrap().iter();
        figures.find(|it| it["address"] == address).unwrap()[kind].as_str().unwrap().to_owned()
    };
    let claim = "ladder/accuracy?config=R0";
    [path(claim, "page"), path(claim, "badge"), path("board/accuracy?config=R2", "page")]
}

#[test]
fn a_withdrawn_figure_says_so_even_if_the_site_was_built_elsewhere() {
    let folder = Folder::ladder(VIEW);
    let [page, badge, cell] = first_build(&folder);
    assert!(!folder.path("site/addresses.txt").exists());
    assert_mentions(&folder.does("withdraw ladder --reason 'Personal data.'"), &["addresses.txt"]);
    folder.write("recount.toml", "");
    folder.write("FINDINGS.md", "# Findings\n");
    folder.does("build");
    for path in [&page, &cell] {
        let html = folder.site_file(path);
        assert_mentions(&html, &["Withdrawn on", "Personal data.", "runs/ladder.html"]);
        assert!(!html.contains("data-fig="));
        assert_mentions(&folder.site_file("runs/ladder.html"), &[path]);
    }
    assert_mentions(&folder.site_file(&badge), &[">withdrawn<"]);
    assert_mentions(&folder.site_file("404.html"), &["Personal data."]);
    folder.does("check site/public --strict");
}

#[test]
fn a_figure_that_is_no_longer_cited_keeps_a_page_until_its_line_is_deleted() {
    let folder = Folder::ladder(VIEW);
    let [page, badge, _] = first_build(&folder);
    folder.does("build");
    folder.write("FINDINGS.md", format!("[75%]({R1})"));
    folder.does("build");
    assert_mentions(&folder.site_file(&page), &["No longer cited", "28.8%"]);
    assert_mentions(&folder.site_file(&badge), &[">no longer cited<"]);
    folder.does("check site/public --strict");

    folder.seal_csv(
        "again",
        "qid,config,correct\nq,R1,1\n",
        "--supersedes ladder --reason regraded",
    );
    folder.does("build");
    assert_mentions(&folder.site_file(&page), &["Superseded", "regraded", "runs/again.html"]);
    assert_mentions(&folder.site_file(&badge), &[">superseded<"]);

    let list = folder.read("site/addresses.txt");
    folder.write(
        "site/addresses.txt",
        list.replace("ladder/accuracy?config=R0 (badge) ladder\n", ""),
    );
    folder.does("build");
    assert!(!folder.path(&format!("site/public/{page}")).exists());
}

#[test]
fn a_cell_that_was_once_cited_keeps_its_badge() {
    let folder = Folder::ladder(VIEW);
    folder.write("FINDINGS.md", "[75%](fig:board/accuracy?config=R1)");
    folder.does("build");
    let badge = folder.site_figure("board/accuracy?config=R1")["badge"].clone();
    folder.write("FINDINGS.md", "# Findings\n");
    folder.does("build");
    assert_mentions(&folder.site_file(badge.as_str().unwrap()), &["75.0%"]);
    folder.does("check site/public --strict");
}

#[test]
fn a_faulty_line_in_the_list_is_named_and_the_list_is_left_alone() {
    let folder = Folder::ladder("");
    let list = "# A note\n<<<<<<< HEAD\n";
    folder.write("site/addresses.txt", list);
    assert_mentions(&folder.run(2, &["build"]), &["site/addresses.txt:2", "delete the line"]);
    assert_eq!(folder.read("site/addresses.txt"), list);
}
