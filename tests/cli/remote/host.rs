//! A web host on loopback that serves a folder under a sub-path, and can be told to misbehave.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;

const PREFIX: &str = "/lab/site/";
const SOCKS_VERSION: u8 = 5;

#[derive(Clone)]
pub enum Reply {
    Status(u16),
    Redirect(String),
    CutShort,
    Endless,
    /// The connection is closed with no answer.
    Silence,
    /// These bytes are sent under this `Content-Encoding`.
    Encoded(&'static str, Vec<u8>),
}

#[derive(Default)]
struct State {
    folder: PathBuf,
    requests: Vec<String>,
    exception: Option<(String, Reply)>,
    is_exception_passing: bool,
    /// The names that were asked for of this host in its role as a SOCKS proxy.
    proxied: Vec<String>,
}

pub struct Host {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Host {
    pub fn of_folder(folder: PathBuf) -> Host {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}{PREFIX}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { folder, ..State::default() }));
        let shared = state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let _ = serve(&stream, &shared);
            }
        });
        Host { url, state }
    }

    /// From now on, this is the one path that is not served from the folder.
    pub fn answer(&self, path: &str, reply: Reply) {
        self.state.lock().unwrap().exception = Some((path.to_owned(), reply));
    }

    /// The next request for this path gets this reply, and later ones get the file.
    pub fn answer_once(&self, path: &str, reply: Reply) {
        let mut state = self.state.lock().unwrap();
        (state.exception, state.is_exception_passing) = (Some((path.to_owned(), reply)), true);
    }

    pub fn proxied(&self) -> Vec<String> {
        self.state.lock().unwrap().proxied.clone()
    }

    pub fn requests(&self) -> Vec<String> {
        self.state.lock().unwrap().requests.clone()
    }
}

fn serve(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    if reader.fill_buf()?.starts_with(&[SOCKS_VERSION]) {
        let name = accept_socks(&mut reader)?;
        state.lock().unwrap().proxied.push(name);
    }
    if !reader.fill_buf()?.starts_with(b"G") {
        return Ok(());
    }
    let lines = reader.lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let target = head[0].split(' ').nth(1).unwrap();
    let path = percent_decode_str(target.strip_prefix(PREFIX).unwrap()).decode_utf8_lossy();
    let mut state = state.lock().unwrap();
    state.requests.push(path.to_string());
    let file = state.folder.join(if path.is_empty() { "index.html" } else { &path });
    let exception = state.exception.clone().filter(|(odd, _)| *odd == path);
    if exception.is_some() && state.is_exception_passing {
        state.exception = None;
    }
    let empty = || Box::new(io::empty());
    let (status, header, mut body): (_, _, Box<dyn Read>) = match exception {
        Some((_, Reply::Status(status))) => (status, "Content-Length: 0".into(), empty()),
        Some((_, Reply::Redirect(to))) => (302, format!("Location: {to}"), empty()),
        Some((_, Reply::CutShort)) => (200, "Content-Length: 9".into(), Box::new(&b"cut"[..])),
        Some((_, Reply::Endless)) => (200, "Age: 0".into(), Box::new(io::repeat(b' '))),
        Some((_, Reply::Silence)) => return Ok(()),
        Some((_, Reply::Encoded(encoding, bytes))) => {
            (200, format!("Content-Encoding: {encoding}"), Box::new(io::Cursor::new(bytes)))
        }
        None => match std::fs::File::open(file) {
            Ok(file) => {
                (200, format!("Content-Length: {}", file.metadata()?.len()), Box::new(file))
            }
            Err(_) => (404, "Content-Length: 0".into(), empty()),
        },
    };
    let head = format!("HTTP/1.1 {status} -\r\nConnection: close\r\n{header}\r\n\r\n");
    stream.write_all(head.as_bytes())?;
    io::copy(&mut body, &mut stream).map(drop)
}

/// Agrees to connect to any name, and gives that name. The host then answers in its place.
fn accept_socks(reader: &mut BufReader<&TcpStream>) -> io::Result<String> {
    let mut stream = *reader.get_ref();
    let mut take = |count: u8| {
        let mut bytes = vec![0; count.into()];
        reader.read_exact(&mut bytes).map(|()| bytes)
    };
    let method_count = take(2)?[1];
    take(method_count)?;
    stream.write_all(&[SOCKS_VERSION, 0])?;
    let name_length = take(5)?[4];
    let (name, _port) = (take(name_length)?, take(2)?);
    stream.write_all(&[SOCKS_VERSION, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    Ok(String::from_utf8_lossy(&name).into_owned())
}
