//! Requests that are too large, too many or too slow.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::client::script;
use super::*;

/// A connection that has sent the head of a submission with a body of that `length`.
fn begun(site: &Site, user: &User, length: usize) -> TcpStream {
    let mut stream = TcpStream::connect(&site.address).unwrap();
    let head = "POST /api/v1/submissions HTTP/1.1\r\nHost: judge\r\nConnection: close";
    write!(stream, "{head}\r\nAuthorization: Bearer {}\r\nContent-Length: {length}\r\n\r\n", user.token)
        .unwrap();
    stream
}

fn reply(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.set_read_timeout(Some(Duration::from_secs(90))).unwrap();
    stream.read_to_string(&mut text).unwrap();
    text
}

on_both_databases! {
    fn a_submission_past_a_limit_is_refused_by_its_name(site) {
        let _server = site.serve("");
        let student = site.student("bo");
        let named = |names: &[&str]| {
            let files: Value = names.iter().map(|name| json!({ "name": name, "content": RIGHT })).collect();
            student.post("submissions", &json!({ "problem": "twice", "files": files }))
        };
        for name in ["../a.sh", "/a.sh", "a/../b.sh", "a//b.sh", "", "a/"] {
            named(&[name]).error(400, &["must be a path inside the submission"]);
        }
        for name in ["a\0.sh", "a\n.sh", "..\\a.sh"] {
            named(&[name]).error(400, &["no control character"]);
        }
        named(&[&"a".repeat(201)]).error(400, &["limit of 200 bytes"]);
        named(&["a.sh", "./a.sh"]).error(400, &["used twice"]);
        named(&["a.sh", "a.sh/b.sh"]).error(422, &["two entries"]);
        named(&["a.sh"; 201]).error(413, &["limit of 200 files"]);
        named(&[]).error(400, &["no files"]);
        named(&["a.txt"]).error(422, &["no source file", "`language`"]);
        for (key, value, status, words) in [
            ("language", "cobol", 422, "unknown language"),
            ("problem", "../twice\0", 404, "unknown problem"),
            ("idempotency_key", "\0", 400, "limit of 200 bytes"),
            ("files", "a.sh", 400, "expected a sequence"),
        ] {
            let mut body = script(RIGHT);
            body[key] = value.into();
            student.post("submissions", &body).error(status, &[words]);
        }
        for body in [&b""[..], b"[\"twice\"]", b"{\"problem\": \"\xff\"}", &[b'{'; 9999]] {
            student.send("POST", "submissions", &[], body).error(400, &["JSON"]);
        }
        student.post("submissions", &script(&"#".repeat(12 << 20))).error(413, &["limit of 4 MiB"]);
        assert_has(&reply(begun(site, &student, 1 << 40)), &["413", "limit of 4 MiB"]);
        assert_eq!(site.sql("SELECT count(*) FROM submissions"), "0");

        let odd = format!("{RIGHT}\nexit\n\0 ' \" é");
        let id = student.post("submissions", &json!({ "problem": "twice", "files": [{ "name": "./$(x) é'.sh", "content": odd }] })).id();
        student.result(id, "AC");
        assert_eq!(student.get(&format!("submissions/{id}/files")).ok()["files"][0]["content"], odd);
    }

    fn a_student_is_throttled_alone_and_a_teacher_never(site) {
        let server = site.serve("--no-worker --rate 3");
        let teacher = site.teacher();
        let bo = site.student("bo");
        let cy = site.student("cy");
        let first = [(); 3].map(|()| bo.submit(RIGHT))[0];
        let refusal = bo.post("submissions", &script(RIGHT));
        refusal.error(429, &["limit of 3 submissions a minute"]);
        assert!((1..=60).contains(&refusal.header("retry-after").parse::<u32>().unwrap()));
        cy.submit(RIGHT);
        site.sql(&format!("UPDATE submissions SET created = created - 60000 WHERE id = {first}"));
        bo.submit(RIGHT);
        bo.post("submissions", &script(RIGHT)).error(429, &["a minute"]);

        server.stop();
        let _server = site.serve("--no-worker --rate 1000");
        for _ in 4..100 {
            bo.submit(RIGHT);
        }
        bo.post("submissions", &script(RIGHT)).error(429, &["limit of 100 submissions in the queue"]);
        cy.submit(RIGHT);
        for _ in 0..101 {
            teacher.submit(RIGHT);
        }
    }
}

#[test]
fn a_students_checks_have_a_rate_and_their_uploads_a_sum() {
    let site = Site::sqlite();
    let _server = site.serve("sokoban");
    let bo = site.student("bo");
    let cy = site.student("cy");
    let check = |user: &User| user.post("problems/sokoban/check", &json!({ "input": BOARD, "output": "R" }));
    // If the check comes before an upload's last bytes, that upload is the one refused, so all of them start again.
    let (uploads, refusal) = eventually("the quota to be used up", || {
        let uploads = [(); 4].map(|()| {
            let mut stream = begun(&site, &bo, 4 << 20);
            let _ = stream.write_all(&vec![b' '; (4 << 20) - 1]);
            stream
        });
        std::thread::sleep(Duration::from_secs(1));
        let answer = check(&bo);
        (answer.status != 200).then_some((uploads, answer))
    });
    refusal.error(429, &["16 MiB at once"]);
    drop(uploads);
    eventually("the quota to return", || (check(&bo).status == 200).then_some(()));

    // A body that is refused for its announced size uses none of the rate.
    assert_has(&reply(begun(&site, &cy, 1 << 40)), &["413"]);
    assert_eq!((0..600).filter(|_| check(&cy).status == 200).count(), 600);
    check(&cy).error(429, &["limit of 600 checks and submissions a minute"]);
    check(&bo).ok();
}

#[test]
fn slow_and_silent_connections_keep_nobody_out_and_are_closed() {
    let site = Site::sqlite();
    // With so few files it takes 100 connections.
    let command =
        site.desk.command(&["serve", "twice", "--listen", &site.address, "--database", &site.database]);
    let server = Process::of(site.desk.wrapped(&["sh", "-c", "ulimit -n 200; exec \"$@\"", "sh"], &command));
    server.wait_for("listening");
    let student = site.student("bo");
    let _crowd: Vec<TcpStream> = (0..300).map(|_| TcpStream::connect(&site.address).unwrap()).collect();
    let mut half = TcpStream::connect(&site.address).unwrap();
    let stalled = begun(&site, &student, 100);
    half.write_all(b"GET / HTTP/1.1\r\nHo").unwrap();
    student.judged(RIGHT, "AC");
    assert_has(&reply(stalled), &["408", "15 s of silence"]);
    assert_eq!(reply(half), "");
}
