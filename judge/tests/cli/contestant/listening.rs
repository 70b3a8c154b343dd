//! `judge listen`, on a port of its own.

use std::io::Write;
use std::net::{Shutdown, TcpStream};

use super::*;

/// The headers of the extension's request that the judge looks at.
const HEAD: &str = "POST / HTTP/1.1\r\nHost: localhost:1\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";

struct Listener {
    judge: Running,
    port: u16,
}

impl Listener {
    fn start(desk: &Desk, options: &[&str]) -> Self {
        let judge = Running::start(desk, &[&["listen", "got", "--port", "0"], options].concat());
        let port = judge.next()["port"].as_u64().unwrap() as u16;
        Self { judge, port }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// Gives the status of the answer.
    fn send(&self, head: &str, body: &str) -> u16 {
        let mut connection = self.connect();
        connection
            .write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
        let _ = connection.shutdown(Shutdown::Write);
        let mut line = String::new();
        BufReader::new(connection).read_line(&mut line).unwrap();
        line[9..12].parse().unwrap()
    }

    /// Gives the problem's folder, and whether that is new.
    fn save(&self, message: &Value) -> Value {
        assert_eq!(self.send(HEAD, &message.to_string()), 200);
        let saved = self.judge.next();
        json!([saved["folder"], saved["new"]])
    }
}

fn problem(name: &str, answer: &str) -> Value {
    json!({
        "name": name, "group": "A contest", "url": "https://example.org/1", "interactive": false,
        "memoryLimit": 128, "timeLimit": 1500, "tests": [{"input": "2\n", "output": answer}], "testType": "single",
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "x", "size": 2},
    })
}

#[test]
fn a_contest_becomes_folders_that_judge_test_uses() {
    let desk = Desk::with_shell();
    desk.write("main.sh", DOUBLE);
    let mut listener = Listener::start(&desk, &["--once", "--template", "main.sh"]);
    let _unused_connection = listener.connect();
    assert_eq!(listener.save(&problem("A. \"Twice\"\n", "4\n")), json!(["got/a-twice", true]));
    assert_eq!(listener.save(&problem("B. Thrice", "6\n")), json!(["got/b-thrice", true]));
    assert!(listener.judge.process.wait().unwrap().success());
    desk.judge("test got/a-twice/main.sh").prints(0, &["1.5 s, 128 MiB", "1 of 1 sample passed"]);
    desk.judge("test got/b-thrice/main.sh --json").verdict("WA");
}

#[test]
fn nothing_is_written_outside_the_folder_or_over_the_users_files() {
    let desk = Desk::new();
    desk.write("got/mine", "a file");
    std::os::unix::fs::symlink(desk.path("one"), desk.path("got/link")).unwrap();
    let listener = Listener::start(&desk, &[]);
    assert_eq!(listener.save(&problem("../up", "4")), json!(["got/up", true]));
    assert_eq!(listener.save(&problem("mine", "4")), json!(["got/mine-2", true]));
    assert_eq!(listener.save(&problem("link", "4")), json!(["got/link-2", true]));
    desk.edit("got/up/samples.toml", "1500ms", "9s");
    assert_eq!(listener.save(&problem("../up", "4")), json!(["got/up", false]));
    assert_eq!(listener.save(&problem("../up", "5")), json!(["got/up-2", true]));
    assert_has(&desk.read("got/up/samples.toml"), &["9s"]);
    assert_eq!([desk.read("got/mine"), desk.read("got/up/test/sample-1.out")], ["a file", "4\n"]);
    assert!(!desk.path("up").exists() && !desk.path("one/test").exists());
}

#[test]
fn a_web_page_and_a_bad_message_are_refused() {
    let desk = Desk::new();
    let listener = Listener::start(&desk, &[]);
    let message = problem("A", "4").to_string();
    let changes = [
        ("chrome-extension://abc", "https://example.org", 403),
        ("chrome-extension://abc", "http://localhost:1", 403),
        ("chrome-extension://abc", "null", 403),
        ("Host: localhost", "Host: localhost.example.org", 403),
        ("application/json", "text/plain; application/json", 415),
        ("POST", "OPTIONS", 405),
        ("Host", "Content-Length: 33554433\r\nHost", 413),
        ("Host", "Content-Length: 99999\r\nHost", 400),
        ("HTTP/1.1", "?", 400),
    ];
    for (from, to, status) in changes {
        assert_eq!(listener.send(&HEAD.replace(from, to), &message), status, "{to}");
    }
    let with_path = message.replace(r#""stdin""#, r#""file", "fileName": "../x""#);
    let many = json!({"name": "A", "tests": vec![json!({"input": "", "output": ""}); 1001]}).to_string();
    for body in ["", "{}", &with_path, &many] {
        assert_eq!(listener.send(HEAD, body), 400, "{body:.200}");
    }
    assert_eq!(std::fs::read_dir(desk.path("got")).unwrap().count(), 0);
    assert_eq!(listener.send(&HEAD.replace("chrome-", "moz-"), &message), 200);
    desk.judge(&format!("listen --port {}", listener.port)).error(2, &["cannot listen on port"]);
}
