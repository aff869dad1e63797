//! A series on the site and in its feed.

use super::*;
use crate::folder::assert_mentions;

fn page_of(folder: &Folder, address: &str) -> String {
    let figures: Value = serde_json::from_str(&folder.read("site/public/figures.json")).unwrap();
    let figure = figures["figures"].as_array().unwrap().iter().find(|it| it["address"] == address);
    folder.read(&format!("site/public/{}", figure.unwrap()["page"].as_str().unwrap()))
}

#[test]
fn a_figures_page_shows_every_earlier_try() {
    let config = format!("{LIVE}[series.main]\nruns = 'w*'\n{}", board("live"));
    let folder = project(&config, "[?](fig:main/acc?model=a), led by [?](fig:board/best)\n");
    folder.seal("w1", &[("a", 3), ("b", 1)]);
    folder.seal("w2", &[("a", 7)]);
    folder.seal("w3 --supersedes w2 --reason slip", &[("a", 19)]);
    folder.run(0, &["update"]);
    folder.run(0, &["build"]);
    for address in ["main/acc?model=a", "board/acc?model=a"] {
        let page = page_of(&folder, address);
        assert_mentions(&page, &["In each run of its series", "15.0%", "35.0%", "superseded"]);
    }
    let untouched = page_of(&folder, "board/acc?model=b");
    assert!(!untouched.contains("In each run") && !untouched.contains("w3"), "{untouched}");
}

#[test]
fn an_alert_and_a_status_have_their_own_dates_in_the_feed() {
    let drift = "[views.d]\nkind = 'drift'\nrun = 'live'\nmetric = 'acc'\nperiod = '_run'\n";
    let text = finding("retracted", "figure = 'w1/acc', above = 0.5")
        .replace("reason", "date = 2026-05-06\nreason");
    let folder = project(&format!("{LIVE}{drift}"), &text);
    folder.seal("w1 --date 2026-01-05", &[("a", 18)]);
    folder.seal("w2 --date 2026-01-12", &[("a", 6)]);
    folder.seal("w3 --date 2026-01-19", &[("a", 7)]);
    folder.run(0, &["build"]);
    let feed = folder.read("site/public/feed.xml");
    let entries = |word| Vec::from_iter(feed.split("<entry>").filter(|entry| entry.contains(word)));
    assert_eq!(entries("Alert").len(), 1);
    assert_mentions(entries("Alert")[0], &["<updated>2026-01-12T", "−60.0 pp"]);
    assert_mentions(entries("[retracted]")[0], &["<updated>2026-05-06T"]);
    folder.edit("FINDINGS.md", "2026-05-06", "'May'");
    folder.fails("bad-document", &["check"]);
}
