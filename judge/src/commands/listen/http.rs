//! As much of HTTP as it takes to receive one `POST` from a browser extension, and to refuse one from a web page.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use judge_engine::internal::ReceivedProblem;
use judge_engine::show_size;

const HEAD_BYTES: usize = 64 * 1024;
const MOST_HEADERS: usize = 100;
/// A browser may open a connection that it never uses, so several are read at once.
const READERS: usize = 8;
/// A whole request must arrive within this time.
const REQUEST_TIME: Duration = Duration::from_secs(5);
/// A client that is still sending would lose a refusal if the connection were closed at once.
const LINGER: Duration = Duration::from_millis(200);
/// Browsers give an extension's requests an origin in one of these schemes, which no page can have.
const EXTENSION_SCHEMES: [&str; 2] = ["chrome-extension://", "moz-extension://"];

pub(super) struct Refusal {
    status: u16,
    pub(super) cause: String,
}

/// A connection that fails to read once its time is up, however slowly the bytes come.
struct Timed<'a> {
    connection: &'a TcpStream,
    due: Instant,
}

impl Refusal {
    pub(super) fn new(status: u16, cause: impl Into<String>) -> Self {
        Self { status, cause: cause.into() }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is an error, which is what is wanted here.
        self.connection.set_read_timeout(Some(self.due.saturating_duration_since(Instant::now())))?;
        self.connection.read(buffer)
    }
}

/// Gives each connection with the body of its request, or with the reason for refusing that.
pub(super) fn requests(listener: TcpListener) -> impl Iterator<Item = (TcpStream, Result<Vec<u8>, Refusal>)> {
    let (sender, receiver) = mpsc::sync_channel(0);
    let listener = Arc::new(listener);
    for _ in 0..READERS {
        let listener = Arc::clone(&listener);
        let sender = sender.clone();
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let body = read_body(Timed { connection: &connection, due: Instant::now() + REQUEST_TIME });
                if body.transpose().is_some_and(|body| sender.send((connection, body)).is_err()) {
                    break;
                }
            }
        });
    }
    receiver.into_iter()
}

/// No answer has a header of CORS, so a browser never lets a page go on after its preflight request.
pub(super) fn answer(mut connection: TcpStream, refusal: Option<&Refusal>) {
    let (status, reason) = refusal.map_or((200, "OK"), |refusal| (refusal.status, "Refused"));
    let head = format!("HTTP/1.1 {status} {reason}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    // The extension does not read the answer, and may have left already.
    let _ = connection.write_all(head.as_bytes());
    if refusal.is_some() {
        let _ =
            io::copy(&mut Timed { connection: &connection, due: Instant::now() + LINGER }, &mut io::sink());
    }
}

/// Gives `None` for a connection on which nothing was sent.
fn read_body(mut stream: impl Read) -> Result<Option<Vec<u8>>, Refusal> {
    let incomplete = || Refusal::new(400, "it is incomplete");
    let mut bytes = Vec::new();
    let (head_bytes, body_bytes) = loop {
        let mut chunk = [0; 4096];
        match stream.read(&mut chunk).unwrap_or(0) {
            0 if bytes.is_empty() => return Ok(None),
            0 => return Err(incomplete()),
            size => bytes.extend_from_slice(&chunk[..size]),
        }
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes).map_err(|error| Refusal::new(400, format!("it is not HTTP: {error}")))? {
            httparse::Status::Complete(size) => break (size, admit(&request)?),
            _ if bytes.len() > HEAD_BYTES => {
                return Err(Refusal::new(431, "its headers are past the limit of 64 KiB"));
            }
            _ => {}
        }
    };
    let mut body = Vec::new();
    let read = bytes[head_bytes..].chain(stream).take(body_bytes).read_to_end(&mut body);
    if read.is_ok_and(|size| size as u64 == body_bytes) { Ok(Some(body)) } else { Err(incomplete()) }
}

/// Gives the size of the body, if the request may be from the extension or from another program on this machine.
fn admit(request: &httparse::Request) -> Result<u64, Refusal> {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    let is_extension = |origin: &String| EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme));
    if let Some(origin) = header("origin").filter(|origin| !is_extension(origin)) {
        return Err(Refusal::new(403, format!("it comes from a web page, whose origin is {origin:.100}")));
    }
    // A page can make its own name lead to this machine, but the browser then sends that name.
    let host = header("host").unwrap_or_default();
    if !["localhost", "127.0.0.1"].contains(&host.rsplit_once(':').map_or(&*host, |(name, _)| name)) {
        return Err(Refusal::new(403, format!("it is for the host `{host:.100}`, and not for localhost")));
    }
    if request.method != Some("POST") {
        return Err(Refusal::new(405, "its method is not POST"));
    }
    // A page cannot send this type without the server's consent.
    if header("content-type").unwrap_or_default().split(';').next().map(str::trim) != Some("application/json")
    {
        return Err(Refusal::new(415, "its Content-Type is not application/json"));
    }
    let limit = ReceivedProblem::SIZE_LIMIT;
    match header("content-length").and_then(|size| size.parse::<u64>().ok()) {
        None => Err(Refusal::new(411, "it has no Content-Length")),
        Some(size) if size > limit.as_u64() => {
            Err(Refusal::new(413, format!("it is larger than the limit of {}", show_size(limit))))
        }
        Some(size) => Ok(size),
    }
}
