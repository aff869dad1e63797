//! Hosts that are busy, that compress or rename what they serve, or that are behind a proxy.

use std::io::Read;

use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};

use super::Hosted;
use super::host::Reply;
use crate::folder::assert_mentions;

const ROWS: &str = "published/ladder/data/rows.jsonl.gz";

fn file(site: &Hosted, path: &str) -> Vec<u8> {
    std::fs::read(site.project.path(&format!("site/public/{path}"))).unwrap()
}

fn compressed(encoding: &'static str, bytes: &[u8]) -> Reply {
    let mut packed = Vec::new();
    match encoding {
        "gzip" => _ = GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed),
        "deflate" => _ = ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed),
        "zstd" => packed = zstd::encode_all(bytes, 1).unwrap(),
        // By RFC 7932, this is one block that is stored as it is, and then an empty last one.
        _ => {
            let header = (u32::from(u16::try_from(bytes.len() - 1).unwrap()) << 4) | (1 << 20);
            packed = [&header.to_le_bytes()[..3], bytes, &[3]].concat();
        }
    }
    Reply::Encoded(encoding, packed)
}

#[test]
fn a_passing_failure_is_tried_again() {
    let site = Hosted::new();
    for (path, reply) in [
        ("site.json", Reply::Status(429)),
        (ROWS, Reply::Status(503)),
        (ROWS, Reply::CutShort),
        ("index.html", Reply::CutShort),
        ("index.html", Reply::Silence),
    ] {
        let before = site.host.requests().len();
        site.host.answer_once(path, reply);
        site.check(0);
        assert_eq!(site.host.requests()[before..].iter().filter(|it| *it == path).count(), 2);
    }
}

#[test]
fn compression_on_the_way_is_undone_and_hides_no_edit() {
    let site = Hosted::new();
    for path in ["index.html", ROWS] {
        for encoding in ["gzip", "deflate", "br", "zstd"] {
            site.host.answer(path, compressed(encoding, &file(&site, path)));
            site.check(0);
        }
    }
    site.host.answer(ROWS, Reply::Encoded("gzip", file(&site, ROWS)));
    site.check(0);
    let edited = site.read("index.html").replace("28.8%", "38.8%");
    site.host.answer("index.html", compressed("gzip", edited.as_bytes()));
    assert_mentions(&site.check(1), &["wrong-number"]);
}

#[test]
fn an_encoding_that_cannot_be_undone_is_the_hosts_fault() {
    let site = Hosted::new();
    for encoding in ["compress", "gzip"] {
        site.host.answer("index.html", Reply::Encoded(encoding, b"not what it says".to_vec()));
        assert_mentions(&site.check(2), &["cannot fetch", encoding]);
    }
    site.host.answer("index.html", compressed("zstd", &vec![b' '; 65 << 20]));
    assert_mentions(&site.check(2), &["64 MiB"]);
}

#[test]
fn a_socks_proxy_carries_every_request() {
    let site = Hosted::new();
    let proxy = format!("socks5h://{}", site.host.url.split('/').nth(2).unwrap());
    let mut command = site.reader.command(&["check", "http://site.invalid/lab/site/"]);
    for name in ["http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY"] {
        command.env_remove(name);
    }
    let said = command.env("all_proxy", proxy).output().unwrap();
    assert!(said.status.success(), "{}", String::from_utf8_lossy(&said.stderr));
    assert_eq!(site.host.proxied(), vec!["site.invalid"; site.host.requests().len()]);
}

#[test]
fn rows_must_be_served_under_the_very_name_that_readers_are_sent_to() {
    let site = Hosted::new();
    site.project.write("results/other/é.csv", "qid,correct\nq1,1\n");
    site.project.run(0, &["publish", "results/other", "--name", "other"]);
    site.project.run(0, &["build"]);
    site.check(0);
    let [composed, decomposed] = ["é", "e\u{301}"].map(|it| format!("other/data/{it}.csv.gz"));
    let rows = file(&site, &format!("published/{composed}"));
    site.project.write(&format!("site/public/published/{decomposed}"), rows);
    site.edit("site.json", &composed, &decomposed);
    assert_mentions(&site.check(1), &["missing-file", &composed]);
    site.reader.fails("missing-file", &["verify", &site.host.url]);
}
