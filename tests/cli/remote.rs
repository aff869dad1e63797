//! Checking a hosted site by its address.

pub mod host;
mod transport;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::folder::{Folder, R0, assert_mentions};
use host::{Host, Reply};

const VIEW: &str = "[views.board]\nkind = \"bars\"\nrun = \"ladder\"\nmetrics = [\"accuracy\"]\nby = [\"config\"]\n";

/// A built site under a sub-path, and a reader who has nothing but its address.
struct Hosted {
    project: Folder,
    host: Host,
    reader: Folder,
}

impl Hosted {
    fn new() -> Hosted {
        let project = Folder::ladder(VIEW);
        project.write(
            "site/pages/notes é.md",
            "# Notes\n\n[76.3%](fig:ladder/accuracy?config=R2) on [80 rows](../../results).\n",
        );
        project.run(0, &["build"]);
        Hosted {
            host: Host::of_folder(project.path("site/public")),
            project,
            reader: Folder::new(),
        }
    }

    fn read(&self, path: &str) -> String {
        self.project.read(&format!("site/public/{path}"))
    }

    fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "no {from:?} in {path}");
        (self.project).write(&format!("site/public/{path}"), text.replace(from, to));
    }

    /// An edit by someone who also puts the list right.
    fn forge(&self, path: &str, from: &str, to: &str) {
        let hash = || hex::encode(Sha256::digest(self.read(path)));
        let before = hash();
        self.edit(path, from, to);
        self.edit("site.json", &before, &hash());
    }

    fn list(&self) -> Value {
        serde_json::from_str(&self.read("site.json")).unwrap()
    }

    fn relist(&self, change: impl FnOnce(&mut Value)) {
        let mut list = self.list();
        change(&mut list);
        self.project.write("site/public/site.json", list.to_string());
    }

    fn unlist(&self, kind: &str, word: &str) {
        self.relist(|list| {
            let files = list[kind].as_array_mut().unwrap();
            files.retain(|file| !file["path"].as_str().unwrap().contains(word));
        });
    }

    /// The first file of a kind whose path and content have these words.
    fn find(&self, kind: &str, in_path: &str, in_content: &str) -> String {
        let list = self.list();
        let files = list[kind].as_array().unwrap().iter();
        let mut paths = files.map(|file| file["path"].as_str().unwrap().to_owned());
        let found =
            paths.find(|path| path.contains(in_path) && self.read(path).contains(in_content));
        found.unwrap()
    }

    fn claim_older_release(&self) {
        self.relist(|list| list["version"] = json!("0.0.9"));
    }

    #[track_caller]
    fn check(&self, exit: i32) -> String {
        self.reader.run(exit, &["check", &self.host.url])
    }

    #[track_caller]
    fn assert_blames(&self, code: &str, path: &str) {
        let problems = self.reader.fails(code, &["check", &self.host.url]);
        let is_blamed = problems.iter().any(|problem| problem["file"] == path);
        assert!(is_blamed, "expected {path} in {problems:#?}");
    }
}

#[test]
fn an_honest_site_passes_under_each_spelling_and_leaves_nothing_behind() {
    let site = Hosted::new();
    let url = &site.host.url;
    for url in [url, url.trim_end_matches('/'), &format!("{url}index.html#top")] {
        let mut command = site.reader.command(&["check", url, "--strict"]);
        let said = command.env("TMPDIR", site.reader.root()).output().unwrap();
        assert!(said.status.success(), "{said:?}");
        assert_mentions(&String::from_utf8_lossy(&said.stdout), &["3 claims", "hosted pages"]);
    }
    assert_eq!(site.reader.root().read_dir().unwrap().count(), 0);
    site.reader.run(2, &["check", url, "--base", "HEAD"]);
}

#[test]
fn what_no_reader_is_shown_need_not_be_served() {
    let site = Hosted::new();
    let footnote = format!("# Notes\n\n[^unused]: [28.75%]({R0})\n");
    site.project.write("site/pages/unused.md", footnote);
    site.project.write("site/static/_redirects", "/a /b\n");
    site.project.run(0, &["build"]);
    for path in ["_redirects", ".nojekyll", "404.html"] {
        std::fs::remove_file(site.project.path("site/public").join(path)).unwrap();
    }
    site.check(0);
}

#[test]
fn a_changed_number_is_caught_whatever_the_list_says() {
    let site = Hosted::new();
    site.forge("index.html", "28.8%", "38.8%");
    site.assert_blames("wrong-number", "index.html");
    site.claim_older_release();
    site.assert_blames("wrong-number", "index.html");
    site.unlist("pages", "index.html");
    site.assert_blames("wrong-number", "index.html");
}

#[test]
fn a_claim_cannot_shed_its_mark() {
    let site = Hosted::new();
    site.forge("index.html", "data-fig=", "data-gone=");
    site.claim_older_release();
    site.assert_blames("wrong-number", "index.html");
}

#[test]
fn an_unlisted_page_is_still_read() {
    let site = Hosted::new();
    let page = site.find("pages", "figures/", "28.8%");
    site.edit(&page, "28.8%", "38.8%");
    site.unlist("pages", &page);
    site.assert_blames("wrong-number", &page);
    site.claim_older_release();
    site.assert_blames("wrong-number", &page);
}

#[test]
fn a_page_whose_document_is_withheld_is_caught() {
    let site = Hosted::new();
    let page = site.find("pages", "pages/", "76.3%");
    site.unlist("inputs", "notes");
    site.assert_blames("unlisted-file", &page);
}

#[test]
fn edited_charts_tables_words_and_styles_are_caught() {
    let site = Hosted::new();
    let edits = [
        (site.find("assets", ".svg", "<rect"), "width=\"", "width=\"1", "wrong-number"),
        (site.find("assets", ".csv", "0.2875"), "0.2875", "0.3875", "wrong-number"),
        ("index.html".to_owned(), "rises", "falls", "hash-mismatch"),
        (site.find("assets", ".css", "color"), "color", "content", "hash-mismatch"),
    ];
    for (path, from, to, code) in edits {
        site.forge(&path, from, to);
        site.assert_blames(code, &path);
    }
}

#[test]
fn another_release_may_lay_pages_out_its_own_way_but_that_is_said() {
    let site = Hosted::new();
    site.claim_older_release();
    site.reader.run(0, &["check", &site.host.url, "--strict"]);
    site.forge("index.html", "</body>", "<p>Built in 0.2 s</p></body>");
    assert_mentions(&site.check(0), &["warning", "recount 0.0.9", "index.html"]);
    site.reader.run(1, &["check", &site.host.url, "--strict"]);
}

#[test]
fn verify_hashes_what_is_served_and_takes_an_expected_hash() {
    let site = Hosted::new();
    let verify = ["verify", &site.host.url];
    let report = site.reader.json(0, &verify);
    let hash = report["runs"][0]["hash"].as_str().unwrap();
    site.reader.run(0, &[&verify[..], &["--expect", hash]].concat());
    let other = "0".repeat(64);
    site.reader.fails("hash-mismatch", &[&verify[..], &["--expect", &other]].concat());

    site.forge("published/ladder/run.json", "ladder", "ladder ");
    site.reader.fails("hash-mismatch", &verify);
    let rows = "published/ladder/data/rows.jsonl.gz";
    std::fs::remove_file(site.project.path("site/public").join(rows)).unwrap();
    site.reader.fails("missing-file", &verify);
    site.assert_blames("missing-file", rows);
}

#[test]
fn explain_takes_a_figure_page_and_holds_it_to_the_rows() {
    let site = Hosted::new();
    let page = site.find("pages", "figures/", "data-figure=\"ladder/accuracy?config=R0\"");
    let explain = ["explain", &format!("{}{page}", site.host.url)];
    assert_eq!(site.reader.json(0, &explain)["figure"]["k"], 23);
    site.forge(&page, "28.8%", "38.8%");
    site.reader.fails("wrong-number", &explain);
    site.reader.run(2, &["explain", &site.host.url]);
}

#[test]
fn a_site_cannot_raise_the_limits() {
    let site = Hosted::new();
    let config = site.find("inputs", "recount.toml", "title");
    // A lowered limit shows that the table is ignored, and needs no huge row.
    site.forge(&config, "[views", "[limits]\ntable_rows = 1\n[views");
    site.claim_older_release();
    site.check(0);
}

#[test]
fn a_list_that_is_unsafe_or_too_large_is_refused_before_any_download() {
    let site = Hosted::new();
    let honest = site.list();
    let changes = [
        ("/inputs/0/source", json!("../escaped"), "not a plain path"),
        ("/inputs/0/source", json!(site.reader.path("escaped")), "not a plain path"),
        ("/pages/0/path", json!("../other/index.html"), "not a plain path"),
        ("/inputs/0/source", json!("published/x"), "another place"),
        ("/link_targets", json!(["a/../../escaped"]), "not a plain path"),
        ("/link_targets", json!(vec!["a"; 100_001]), "100,000 files"),
        ("/inputs/0/bytes", json!(u64::MAX), "8 GiB"),
        ("/format", json!(2), "newer recount"),
    ];
    let count = changes.len();
    for (pointer, value, words) in changes {
        site.relist(|list| {
            *list = honest.clone();
            *list.pointer_mut(pointer).unwrap() = value;
        });
        assert_mentions(&site.check(2), &[words]);
    }
    assert_eq!(site.host.requests(), vec!["site.json"; count]);
}

#[test]
fn a_failing_host_is_never_a_pass() {
    let site = Hosted::new();
    let rows = "published/ladder/data/rows.jsonl.gz";
    let elsewhere = Host::of_folder(site.project.path("site/public"));
    let faults = [
        (rows, Reply::Status(503), 2, "503"),
        (rows, Reply::CutShort, 2, "cannot fetch"),
        (rows, Reply::Endless, 1, "hash-mismatch"),
        ("index.html", Reply::Status(403), 2, "403"),
        ("index.html", Reply::Endless, 2, "64 MiB"),
        ("site.json", Reply::Status(404), 2, "no recount site"),
        ("site.json", Reply::Redirect("site.json".into()), 2, "5 redirects"),
        ("site.json", Reply::Redirect("/site.json".into()), 2, "not under"),
        ("site.json", Reply::Redirect(elsewhere.url.clone()), 2, "not under"),
    ];
    for (path, reply, exit, words) in faults {
        site.host.answer(path, reply);
        assert_mentions(&site.check(exit), &[words]);
    }
    assert!(elsewhere.requests().is_empty());
    site.host.answer("index.html", Reply::Redirect("./".into()));
    site.check(0);
}

#[test]
fn https_is_attempted_and_never_falls_back() {
    let host = Host::of_folder(Default::default());
    let url = host.url.replace("http:", "https:");
    assert_mentions(&Folder::new().run(2, &["verify", &url]), &["cannot fetch"]);
    assert!(host.requests().is_empty());
}
