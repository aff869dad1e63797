//! Runs the commands that the pages print, in a shell and in the place that each page names.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use regex::Regex;

use super::{found, unescaped};
use crate::folder::{Folder, assert_mentions};
use crate::remote::host::Host;

const CONFIG: &str = r#"
metrics.last_line.value = "max(_line)"
figures.lines = { run = "ladder", metric = "last_line" }
figures.rows = { run = "ladder", metric = "count" }
figures.both = { value = "lines / rows" }
views.odd = { kind = "forest", run = "names", metric = "rate(correct)", by = "name", baseline = "plain" }
"#;

fn project() -> Folder {
    let folder = Folder::ladder(CONFIG);
    folder.seal_csv("names", "name,qid,correct\nplain,1,1\nit's $HOME & *,2,0\n", "");
    folder.seal_csv("gone", "qid,correct\n1,1\n", "");
    folder.does("withdraw gone --reason mistaken");
    folder
}

/// The distinct commands in all the site's blocks that need an `address`, or a `copy`.
fn printed(folder: &Folder, needs: &str) -> BTreeSet<String> {
    let block = Regex::new(&format!("(?s)<pre data-needs=\"{needs}\"><code>(.*?)</code>")).unwrap();
    let files = walkdir::WalkDir::new(folder.path("site/public")).into_iter().flatten();
    let pages = files.filter_map(|file| std::fs::read_to_string(file.path()).ok());
    let blocks: Vec<String> = pages.flat_map(|page| found(&block, &page)).collect();
    let lines = blocks.iter().flat_map(|block| block.lines()).map(unescaped);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

/// DuckDB need not be installed, so a search for the query stands in for it.
fn succeeds(line: &str, place: &Path) -> bool {
    let binaries = Path::new(env!("CARGO_BIN_EXE_recount")).parent().unwrap().display();
    let script = format!("PATH='{binaries}':$PATH; duckdb() {{ grep -c SELECT; }}; {line}");
    Command::new("sh").args(["-c", &script]).current_dir(place).output().unwrap().status.success()
}

#[test]
fn a_reader_with_only_the_address_can_run_every_command() {
    let (folder, elsewhere) = (project(), Folder::new());
    let host = Host::of_folder(folder.path("site/public"));
    folder.run(0, &["build", "--base-url", &host.url]);
    let commands = printed(&folder, "address");
    assert!(commands.len() > 15 && commands.iter().any(|it| it.starts_with("recount verify")));
    for line in commands {
        assert!(succeeds(&line, elsewhere.root()), "{line}");
    }
}

#[test]
fn a_reader_with_a_copy_can_run_every_command_and_so_can_the_author() {
    let (folder, elsewhere) = (project(), Folder::new());
    folder.does("build");
    let commands = printed(&folder, "copy");
    assert!(commands.contains("recount explain rows --sql | duckdb"));
    assert!(!commands.contains("recount explain lines --sql | duckdb"));
    std::fs::rename(folder.path("site/public"), elsewhere.path("copy")).unwrap();
    for line in commands {
        assert!(succeeds(&line, &elsewhere.path("copy")), "{line}");
        assert!(succeeds(&line, folder.root()), "{line}");
    }
}

#[test]
fn a_forged_copy_fails_as_a_forged_host_does() {
    let folder = Folder::ladder("");
    folder.does("build");
    assert_mentions(&folder.does("-C site/public check"), &["2 claims right"]);
    let address = "ladder/accuracy?config=R0";
    let page = folder.site_figure(address)["page"].as_str().unwrap().to_owned();
    for path in ["index.html", &page] {
        folder.write(
            &format!("site/public/{path}"),
            folder.site_file(path).replace("28.8%", "88.8%"),
        );
    }
    folder.fails("wrong-number", &["-C", "site/public", "check"]);
    folder.fails("wrong-number", &["-C", "site/public", "explain", address]);
    folder.fails("hash-mismatch", &["verify", "site/public"]);

    folder.write("site/public/recount.toml", "");
    folder.fails("wrong-number", &["check", "site/public"]);
    for path in ["recount.toml", "site.json"] {
        std::fs::remove_file(folder.path(&format!("site/public/{path}"))).unwrap();
    }
    assert_mentions(&folder.run(2, &["check", "site/public"]), &["it has no `site.json`"]);
}
