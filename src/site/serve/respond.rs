//! Answering one request. A path is only ever looked up among the site's files, never on disk.

use std::io::Read;

use super::Preview;
use crate::host::http::{Answer, HTML, HttpRequest, content_type};
use crate::site::Content;

const SCRIPT: &str = include_str!("../../../templates/serve/reload.js");
const STYLE: &str = include_str!("../../../templates/serve/preview.css");

pub fn answer<'a>(preview: &'a Preview, request: &HttpRequest) -> Answer<'a> {
    // Programs get the bytes that `site.json` lists, so `recount check` passes on a preview.
    let is_for_a_reader = request.accepts_html;
    match request.path.as_str() {
        ".recount/build" => Answer::text(200, &preview.id),
        path @ ".recount/reload.js" => Answer::of(200, content_type(path), SCRIPT.as_bytes()),
        path @ ".recount/preview.css" => Answer::of(200, content_type(path), STYLE.as_bytes()),
        _ if preview.files.is_none() => Answer::of(500, HTML, preview.failure_page().into_bytes()),
        path => file(preview, path, 200, is_for_a_reader)
            .or_else(|| file(preview, "404.html", 404, is_for_a_reader))
            .unwrap_or_else(|| Answer::text(404, "The site has no such file.\n")),
    }
}

fn file<'a>(preview: &'a Preview, path: &str, status: u16, with_panel: bool) -> Option<Answer<'a>> {
    let content_type = content_type(path);
    Some(match preview.files.as_ref()?.get(path)? {
        Content::Made(bytes) if with_panel && content_type == HTML => {
            let end = memchr::memmem::rfind(bytes, b"</body>").unwrap_or(bytes.len());
            let page = [&bytes[..end], preview.panel().as_bytes(), &bytes[end..]].concat();
            Answer::of(status, HTML, page)
        }
        Content::Made(bytes) => Answer::of(status, content_type, bytes),
        Content::Copied(source) => {
            let (file, length) = (preview.root.open(source).ok()??, preview.root.size_of(source)?);
            Answer { status, content_type, length, body: Box::new(file.take(length)) }
        }
    })
}
