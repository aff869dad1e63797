//! Fetching files from under one address, within bounds of size and time.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use percent_encoding::percent_decode_str;
use rayon::prelude::*;
use ureq::Agent;
use ureq::Body;
use ureq::http::Response;
use ureq::http::header::LOCATION;
use ureq::tls::TlsConfig;
use url::Url;

use super::compression::decoded;
use super::proxy;
use super::retry::Failure;
use crate::engine::diagnostic::{Problem, Result, abbreviate};

const CONNECTIONS: usize = 4;
const MOST_REDIRECTS: usize = 5;
const MOST_SILENCE: Duration = Duration::from_secs(20);
/// A file may take this long, and longer by its listed size at the slowest speed allowed.
const TIME_FOR_A_FILE: Duration = Duration::from_secs(30);
const FEWEST_BYTES_A_SECOND: u64 = 50_000;
const TIME_FOR_ALL: Duration = Duration::from_secs(60 * 60);
const MOST_MIB_IN_A_PAGE: u64 = 64;
const MOST_MIB_IN_PAGES: u64 = 1024;

pub struct Website {
    /// This address ends with `/`.
    pub root: Url,
    agent: Agent,
    /// The environment variable that names the proxy in use.
    proxy_variable: Option<&'static str>,
    started: Instant,
    bytes_in_memory: AtomicU64,
}

impl Website {
    pub fn new(root: Url) -> Result<Website> {
        let (proxy_variable, proxy) =
            proxy::choose(&root, |name| std::env::var(name).ok())?.unzip();
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, which guards secrecy; these files are public"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy)
            .user_agent(concat!("recount/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("identity")
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections_per_host(CONNECTIONS)
            .timeout_connect(Some(MOST_SILENCE))
            .timeout_per_read(Some(MOST_SILENCE));
        Ok(Website {
            root,
            agent: config.build().new_agent(),
            proxy_variable,
            started: Instant::now(),
            bytes_in_memory: AtomicU64::new(0),
        })
    }

    /// A page or another file that holds no rows; `None` if the host says that there is none.
    pub fn read(&self, path: &str, listed_bytes: u64) -> Result<Option<Vec<u8>>> {
        let most = MOST_MIB_IN_A_PAGE << 20;
        let receive = |body: &mut dyn Read| {
            let mut bytes = Vec::new();
            body.take(most + 1).read_to_end(&mut bytes).map(|_| bytes)
        };
        let Some(bytes) = self.download(path, listed_bytes.min(most), receive)? else {
            return Ok(None);
        };
        let size = bytes.len() as u64;
        if size > most {
            return Err(past_limit(format!(
                "`{path}` is past the limit of {MOST_MIB_IN_A_PAGE} MiB for a page"
            )));
        }
        if self.bytes_in_memory.fetch_add(size, Ordering::Relaxed) > MOST_MIB_IN_PAGES << 20 {
            return Err(past_limit(format!(
                "the site is past the limit of {MOST_MIB_IN_PAGES} MiB for all pages"
            )));
        }
        Ok(Some(bytes))
    }

    /// Lets `receive` read a file, and gives `None` if the host says that there is none. `receive`
    /// must bound what it reads, and is called afresh if the connection drops.
    pub fn download<T>(
        &self,
        path: &str,
        listed_bytes: u64,
        receive: impl Fn(&mut dyn Read) -> io::Result<T>,
    ) -> Result<Option<T>> {
        let attempt = || {
            let Some(response) = self.request(path, listed_bytes)? else {
                return Ok(None);
            };
            Ok::<_, Failure>(Some(receive(&mut decoded(path, response)?)?))
        };
        let mut tries = 1;
        loop {
            let failure = match attempt() {
                Ok(received) => return Ok(received),
                Err(failure) => failure,
            };
            let Some(pause) = failure.pause_after(tries) else {
                return Err(self.give_up(path, failure, tries));
            };
            std::thread::sleep(pause);
            tries += 1;
        }
    }

    fn request(&self, path: &str, listed_bytes: u64) -> Result<Option<Response<Body>>, Failure> {
        let mut url = self.url_of(path);
        let allowed = TIME_FOR_A_FILE + Duration::from_secs(listed_bytes / FEWEST_BYTES_A_SECOND);
        for _ in 0..=MOST_REDIRECTS {
            let left = TIME_FOR_ALL.checked_sub(self.started.elapsed());
            let left = left.ok_or_else(|| past_limit("the download took over an hour"))?;
            let request = self.agent.get(url.as_str()).config();
            let response = request.timeout_global(Some(allowed.min(left))).build().call()?;
            match (response.status().as_u16(), response.headers().get(LOCATION)) {
                (200, _) => return Ok(Some(response)),
                (404 | 410, _) => return Ok(None),
                (301..=303 | 307 | 308, Some(location)) => {
                    url = self.redirect(&url, &String::from_utf8_lossy(location.as_bytes()))?;
                }
                _ => return Err(Failure::of_answer(&response)),
            }
        }
        Err(Failure::Lasting(format!("more than {MOST_REDIRECTS} redirects")))
    }

    /// The site's path that a page's link leads to, if it stays under the root.
    pub fn path_of_link(&self, page: &str, link: &str) -> Option<String> {
        self.path_of(&self.url_of(page).join(link).ok()?)
    }

    fn url_of(&self, path: &str) -> Url {
        let mut url = self.root.clone();
        if let Ok(mut steps) = url.path_segments_mut() {
            steps.pop_if_empty().extend(path.split('/'));
        }
        url
    }

    fn path_of(&self, url: &Url) -> Option<String> {
        let decoded = |url: &Url| percent_decode_str(url.path()).decode_utf8_lossy().into_owned();
        let path = decoded(url).strip_prefix(&decoded(&self.root))?.to_owned();
        // Some servers decode `..%2f` before they resolve it.
        let climbs = path.split(['/', '\\']).any(|step| step == "..");
        (url.origin() == self.root.origin() && !climbs).then_some(path)
    }

    fn redirect(&self, from: &Url, location: &str) -> Result<Url> {
        let to = from.join(location).ok();
        to.filter(|to| self.path_of(to).is_some()).ok_or_else(|| {
            Problem::cannot_run(format!(
                "`{from}` redirects to `{}`, which is not under `{}`",
                abbreviate(location, 200),
                self.root
            ))
            .help("if the site has moved, give its new address")
        })
    }

    fn give_up(&self, path: &str, failure: Failure, tries: u32) -> Problem {
        let cause = match failure {
            Failure::Refused(problem) => return problem,
            Failure::Lasting(cause) | Failure::Passing { cause, .. } => cause,
        };
        let mut problem =
            Problem::cannot_run(format!("cannot fetch `{}`: {cause}", self.url_of(path)));
        if tries > 1 {
            problem = problem.note(format!("it was asked for {tries} times"));
        }
        if let Some(variable) = self.proxy_variable {
            problem = problem.note(format!("the request went to the proxy in `{variable}`"));
        }
        problem.help("check the address and the connection, then repeat the command")
    }
}

/// Fetches for each item, a few at a time, and stops at the first failure.
pub fn fetch_each<T: Sync, R: Send>(
    items: &[T],
    fetch: impl Fn(&T) -> Result<R> + Sync + Send,
) -> Result<Vec<R>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(CONNECTIONS);
    let pool = pool
        .build()
        .map_err(|error| Problem::cannot_run(format!("cannot start a thread: {error}")))?;
    pool.install(|| items.par_iter().map(fetch).collect())
}

pub fn past_limit(message: impl Into<String>) -> Problem {
    Problem::cannot_run(message).help("get the project itself, and check it in its folder")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn website() -> Website {
        Website::new(Url::parse("https://site.invalid/a%20b/").unwrap()).unwrap()
    }

    #[test]
    fn a_name_cannot_become_a_query_or_another_folder() {
        let url = website().url_of("%2e%2e/x?y#z é");
        assert_eq!(url.path(), "/a%20b/%252e%252e/x%3Fy%23z%20%C3%A9");
        assert_eq!(website().path_of(&url).unwrap(), "%2e%2e/x?y#z é");
    }

    #[test]
    fn only_addresses_under_the_root_are_followed() {
        let leads = |link| website().path_of_link("runs/r.html", link);
        assert_eq!(leads("../index.html#top").unwrap(), "index.html");
        for outside in [
            "../../x",
            "/a%20bc/x",
            "..%2f..%2fx",
            "//other.invalid/a%20b/x",
            "http://site.invalid/a%20b/x",
            "https://site.invalid:8443/a%20b/x",
            "file:///a%20b/x",
        ] {
            assert_eq!(leads(outside), None, "{outside}");
        }
    }
}
