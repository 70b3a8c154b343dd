//! Judge0's callbacks, which go to listeners of the test's own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use super::judge0::{send, twice};
use super::*;

/// Takes one request, and gives its first line and its body. It hangs up without an `answer`.
fn take(listener: &TcpListener, answer: &str) -> (String, Value) {
    let (stream, _) = eventually("a callback", || listener.accept().ok());
    let mut reader = BufReader::new(&stream);
    let head =
        Vec::from_iter(reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let body = serde_json::from_reader(reader.take(length.parse().unwrap())).unwrap();
    (&stream).write_all(answer.as_bytes()).unwrap();
    (head[0].clone(), body)
}

on_both_databases! {
    fn a_callback_goes_only_to_a_listed_host_outlasts_a_restart_and_follows_no_redirect(site) {
        let [listed, other] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        [&listed, &other].iter().for_each(|listener| listener.set_nonblocking(true).unwrap());
        let [host, other_host] = [&listed, &other].map(|listener| listener.local_addr().unwrap());
        let options = format!("--api judge0 --callback-host {host}");
        let server = site.serve(&options);
        let bo = site.student("bo");
        let submit = |address: String| send(&bo, "POST", "submissions", &merged(twice(4), json!({ "callback_url": address })));
        submit(format!("http://{other_host}/")).with(422, &["not allowed for this host and port"]);
        let token = submit(format!("http://{host}/done?id=7")).with(201, &[]).json()["token"].take();

        let first = take(&listed, "");
        assert_eq!(first.0, "PUT /done?id=7 HTTP/1.1");
        assert_includes(&first.1, json!({ "token": token, "stdout": "OCANCgo=", "status": { "id": 3, "description": "Accepted" } }));
        server.wait_for("a callback failed");
        drop(server);
        site.sql("UPDATE runs SET callback_due = 0 WHERE callback_due IS NOT NULL");
        let _server = site.serve(&options);
        let redirect = format!("HTTP/1.1 303 See Other\r\nlocation: http://{other_host}/\r\ncontent-length: 0\r\n\r\n");
        assert_eq!(take(&listed, &redirect), first);
        let tries = "SELECT count(*) FROM runs WHERE callback_due IS NULL AND callback_tries = 2";
        eventually("the end of the tries", || (site.sql(tries) == "1").then_some(()));
        assert!(other.accept().is_err());
    }
}
