//! Which failures to fetch a file are worth another try, and how long to wait before it.

use std::io::{self, ErrorKind};
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::Response;
use ureq::http::header::RETRY_AFTER;

use crate::engine::diagnostic::Problem;

const MOST_TRIES: u32 = 4;
/// Each later pause is twice the one before.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub enum Failure {
    /// The host is busy or the connection dropped. The host may have asked for a pause.
    Passing { cause: String, asked_pause: Duration },
    /// Another try would end in the same way.
    Lasting(String),
    /// recount itself will not go on.
    Refused(Problem),
}

impl Failure {
    /// The failure that an answer stands for if it is neither the file nor a redirect.
    pub fn of_answer<T>(answer: &Response<T>) -> Failure {
        let status = answer.status().as_u16();
        let cause = format!("the host answers {status}");
        if ![408, 429, 500, 502, 503, 504].contains(&status) {
            return Failure::Lasting(cause);
        }
        let header = answer.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        let asked_pause = header.and_then(|text| pause_in(text, Timestamp::now()));
        let asked_pause = asked_pause.unwrap_or_default();
        if asked_pause > LONGEST_PAUSE {
            let seconds = asked_pause.as_secs();
            return Failure::Lasting(format!("{cause}, and asks to be left for {seconds} seconds"));
        }
        Failure::Passing { cause, asked_pause }
    }

    /// How long to wait after this many tries, or `None` if it is time to give up.
    pub fn pause_after(&self, tries: u32) -> Option<Duration> {
        match self {
            Failure::Passing { asked_pause, .. } if tries < MOST_TRIES => {
                Some((FIRST_PAUSE * 2u32.pow(tries - 1)).max(*asked_pause))
            }
            _ => None,
        }
    }
}

/// `Retry-After` holds a number of seconds or a date.
fn pause_in(header: &str, now: Timestamp) -> Option<Duration> {
    if let Ok(seconds) = header.trim().parse() {
        return Some(Duration::from_secs(seconds));
    }
    let until = DateTimeParser::new().parse_timestamp(header).ok()?;
    until.duration_since(now).try_into().ok()
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        match error.kind() {
            ErrorKind::ConnectionReset
            | ErrorKind::ConnectionAborted
            | ErrorKind::BrokenPipe
            | ErrorKind::UnexpectedEof => {
                Failure::Passing { cause: error.to_string(), asked_pause: Duration::ZERO }
            }
            _ => Failure::Lasting(error.to_string()),
        }
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Failure {
        error.into_io().into()
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Failure {
        Failure::Refused(problem)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pauses(status: u16, retry_after: &str) -> Vec<u128> {
        let answer = Response::builder().status(status).header(RETRY_AFTER, retry_after);
        let failure = Failure::of_answer(&answer.body(()).unwrap());
        (1..).map_while(|tries| failure.pause_after(tries)).map(|it| it.as_millis()).collect()
    }

    #[test]
    fn pauses_grow_and_are_never_shorter_than_the_host_asks() {
        assert_eq!(pauses(503, "soon"), [500, 1000, 2000]);
        assert_eq!(pauses(429, "1"), [1000, 1000, 2000]);
        assert!(pauses(429, "3600").is_empty() && pauses(403, "1").is_empty());
    }

    #[test]
    fn a_date_asks_for_the_time_until_then() {
        let now = "2026-06-15T12:00:00Z".parse().unwrap();
        assert_eq!(pause_in("Mon, 15 Jun 2026 12:00:30 GMT", now), Some(Duration::from_secs(30)));
        assert_eq!(pause_in("Mon, 15 Jun 2026 11:00:00 GMT", now), None);
    }
}
