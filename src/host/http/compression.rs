//! Undoing the compression that some hosts apply though they were asked not to.

use std::io::{self, Cursor, Read};

use ureq::Body;
use ureq::http::Response;
use ureq::http::header::CONTENT_ENCODING;

use crate::engine::diagnostic::abbreviate;
use crate::engine::input::gunzip;

const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];
const GZIP_ENDINGS: [&str; 3] = [".gz", ".tgz", ".svgz"];
/// This much of a gzip stream is enough to inflate its first bytes.
const SAMPLE_BYTES: u64 = 4096;

/// The body as the site's author uploaded it. It has no bound, so the caller must set one.
pub fn decoded(path: &str, response: Response<Body>) -> io::Result<Box<dyn Read>> {
    let labels = response.headers().get_all(CONTENT_ENCODING).iter();
    let labels = Vec::from_iter(labels.map(|label| String::from_utf8_lossy(label.as_bytes())));
    let encoding = labels.join(", ").trim().to_lowercase();
    let body = response.into_body().into_reader();
    let is_gzip_file = GZIP_ENDINGS.iter().any(|ending| path.ends_with(ending));
    Ok(match encoding.as_str() {
        "gzip" | "x-gzip" if is_gzip_file => gzip_file(body)?,
        "gzip" | "x-gzip" => Box::new(gunzip(body)),
        "deflate" => Box::new(flate2::read::ZlibDecoder::new(body)),
        "br" => Box::new(brotli_decompressor::Decompressor::new(body, 1 << 16)),
        "zstd" => Box::new(zstd::Decoder::new(body)?),
        // Upload tools often put a character set in this header, and browsers pass over it.
        "" | "identity" | "none" | "utf-8" | "aws-chunked" => Box::new(body),
        _ => {
            let encoding = abbreviate(&encoding, 40);
            let cause = format!("the host encodes it as `{encoding}`, which recount cannot undo");
            return Err(io::Error::other(cause));
        }
    })
}

/// Some hosts label a gzip file as encoded and send it as it is, while others compress it again.
/// Only in the second case is there another gzip stream inside the body.
fn gzip_file(mut body: impl Read + 'static) -> io::Result<Box<dyn Read>> {
    let mut sample = Vec::new();
    body.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
    let mut inside = [0; 2];
    let is_wrapped = gunzip(&sample[..]).read_exact(&mut inside).is_ok() && inside == GZIP_MARK;
    let whole = Cursor::new(sample).chain(body);
    Ok(if is_wrapped { Box::new(gunzip(whole)) } else { Box::new(whole) })
}
