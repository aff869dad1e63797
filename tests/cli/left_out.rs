//! Files with claims in them that a check would not read.

use crate::folder::{Folder, R0, assert_mentions};

fn claim() -> String {
    format!("# Notes\n\nIt is [99%]({R0}).\n")
}

/// The files that `check` warns of. Nothing else may be wrong.
#[track_caller]
fn warned(folder: &Folder) -> Vec<String> {
    let report = folder.json(0, &["check"]);
    let problems = report["problems"].as_array().unwrap();
    assert!(problems.iter().all(|it| it["code"] == "bad-document"), "{problems:#?}");
    problems.iter().map(|it| it["file"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_file_with_a_claim_a_view_or_a_finding_is_warned_of() {
    let folder = Folder::ladder("");
    let notebook = serde_json::json!({"cells": [{"cell_type": "markdown", "source": [claim()]}]});
    let wide: Vec<u8> =
        format!("\u{feff}{}", claim()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>); 10] = [
        ("NOTES", claim().into()),
        ("README.md", claim().into()),
        ("a/defined.markdown", format!("It is [99%][x].\n\n[x]: <{R0}>\n").into()),
        ("a/finding.MD", "## It helps\n<!-- recount:finding\nid = 'f'\n-->\n".into()),
        ("a/target/view.qmd", "<!-- recount:view ledger -->\n<!-- /recount -->\n".into()),
        ("b.html", format!("<body>\n\n    <p>[99%]({R0})</p>\n</body>\n").into()),
        ("c.ipynb", notebook.to_string().into()),
        ("d.tex", claim().into()),
        ("e.txt", [b"\xe9 ", claim().as_bytes()].concat()),
        ("wide.md", wide),
    ];
    files.iter().for_each(|(name, content)| folder.write(name, content));
    let mut names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    names.sort();
    assert_eq!(warned(&folder), names);
    let problems = folder.fails("bad-document", &["check", "--strict"]);
    assert_eq!(problems[1]["line"], 3);
    assert_mentions(problems[5]["help"].as_str().unwrap(), &["[[quotes]]"]);
}

#[test]
fn examples_and_other_peoples_files_are_not() {
    let folder = Folder::ladder("");
    let examples = format!(
        "`[9%]({R0})`\n\n```\n<!-- recount:view v -->\n```\n\n    [9%]({R0})\n\n\
         <!-- [9%]({R0}) -->\n\n[0.7](fig:given), and \\ref{{fig:plot}}\n"
    );
    folder.write("manual.md", examples);
    folder.write("test.py", claim());
    folder.write(".gitignore", "/scratch/\n");
    folder.write("inner/recount.toml", "");
    folder.write("env/pyvenv.cfg", "");
    for place in
        [".drafts", "scratch", "inner", "env", "target", "web/node_modules", "vendor", "dist"]
    {
        folder.write(&format!("{place}/notes.md"), claim());
    }
    folder.run(0, &["build", "--out", "www"]);
    folder.run(0, &["check", "--strict"]);
}

#[test]
fn both_ways_out_work_as_the_help_gives_them() {
    let folder = Folder::ladder("");
    folder.write("README.md", claim());
    let problem = &folder.fails("bad-document", &["check", "--strict"])[0];
    let quoted: Vec<&str> = problem["help"].as_str().unwrap().split('`').collect();
    folder.write("recount.toml", quoted[1]);
    assert_eq!(folder.fails("wrong-number", &["check"])[0]["file"], "README.md");
    folder.write("recount.toml", format!("documents = [{}]", quoted[3]));
    assert_eq!(folder.json(0, &["check", "--strict"])["claims"].as_array().unwrap().len(), 2);
}

#[test]
fn an_exclusion_beats_a_wildcard_but_not_a_name() {
    let folder = Folder::ladder("");
    folder.write("docs/old/a.md", claim());
    for entry in ["!docs", "!docs/old/", "!docs/old/**", "!./docs/*/a.md", "!**/old"] {
        folder.write("recount.toml", format!("documents = ['{entry}', '**/*.md']"));
        folder.run(0, &["check", "--strict"]);
    }
    folder.write("recount.toml", "documents = ['FINDINGS.md', 'docs/old/a.md', '!docs']");
    folder.fails("wrong-number", &["check"]);
    folder.write("recount.toml", "documents = ['FINDINGS.md', 'docs/old/*.md', '!docs']");
    assert_mentions(&folder.run(1, &["check"]), &["no document matches `docs/old/*.md`"]);
}

#[test]
fn documents_must_be_of_a_kind_that_holds_claims() {
    let folder = Folder::ladder("");
    let list = |name: &str, text: &str| {
        folder.write(name, text);
        folder.write("recount.toml", format!("documents = ['FINDINGS.md', '{name}']"));
    };
    for name in ["a.MD", "a.markdown", "a.mdx", "a.qmd", "a.Rmd", "README", "a.txt", "a.md.in"] {
        list(name, &claim());
        assert_eq!(folder.fails("wrong-number", &["check"])[0]["file"], name);
        folder.write(name, "");
    }
    for name in ["a.html", "a.rst", "a.pdf", "b.txt"] {
        list(name, "It is 99\\%.\n");
        let problems = folder.fails("bad-document", &["check"]);
        assert_mentions(&problems[0].to_string(), &[name, "is not Markdown", "[[quotes]]"]);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_not_passed_over() {
    use std::os::unix::fs::symlink;
    let (folder, elsewhere) = (Folder::ladder(""), Folder::new());
    folder.write("site/pages/about.md", "# About\n");
    folder.write(".notes/a.md", claim());
    symlink("../../.notes", folder.path("site/pages/notes")).unwrap();
    symlink(elsewhere.root(), folder.path("site/pages/shared")).unwrap();
    // No pattern leads into the first, and the second is a document under another name.
    symlink(elsewhere.root(), folder.path("data")).unwrap();
    symlink("FINDINGS.md", folder.path("README.md")).unwrap();
    assert_eq!(warned(&folder), ["site/pages/notes/a.md", "site/pages/shared"]);
    let list = "documents = ['FINDINGS.md', 'site/**/*.md', 'site/pages/notes/a.md', '!site/pages/shared']";
    folder.write("recount.toml", list);
    let problems = &folder.json(1, &["check"])["problems"];
    assert_eq!((&problems[0]["code"], problems.get(1)), (&"wrong-number".into(), None));
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_not_passed_over() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::ladder("");
    folder.write("site/pages/about.md", "# About\n");
    for place in ["", "site/pages"] {
        let name = std::ffi::OsStr::from_bytes(b"r\xe9sultats.md");
        std::fs::write(folder.path(place).join(name), claim()).unwrap();
    }
    assert_eq!(warned(&folder), ["r\u{fffd}sultats.md", "site/pages/r\u{fffd}sultats.md"]);
    assert_mentions(&folder.run(0, &["check"]), &["rename it", "\"!r?sultats.md\""]);
}
