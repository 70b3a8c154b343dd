//! Judge0's API. The expected replies follow its source, at version 1.13.1.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;

const C: i64 = 50;
const PYTHON: i64 = 71;
const TWICE_IN_C: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d \\r\\n\\n\", 2 * n); }";
/// Its first argument says how it ends.
const ENDINGS: &str = r#"
    #include <signal.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <unistd.h>
    int depth(int n) { return n ? depth(n - 1) + 1 : 0; }
    int main(int count, char **words) {
        int number = atoi(words[2]);
        switch (words[1][0]) {
        case 'x': return number;
        case 's': raise(number); break;
        case 'w': sleep(number); break;
        case 'm': memset(malloc(number << 20), 1, number << 20); break;
        case 'o': while (number--) puts("output"); break;
        case 'd': return depth(number) == 0;
        case 'c': for (volatile int i = 0; i < number; i++) {} break;
        case 'e': puts("out"); fflush(stdout); fputs("err\n", stderr); puts(words[2]); break;
        }
    }"#;

fn try_send(user: &User, method: &str, path: &str, body: &Value) -> Option<Answer> {
    send_with_key(user, "x-auth-token", method, &format!("/judge0/{path}"), body)
}

#[track_caller]
pub(super) fn send(user: &User, method: &str, path: &str, body: &Value) -> Answer {
    try_send(user, method, path, body).unwrap()
}

#[track_caller]
fn get(user: &User, path: &str) -> Answer {
    send(user, "GET", path, &Value::Null)
}

#[track_caller]
fn waited(user: &User, submission: Value) -> Value {
    send(user, "POST", "submissions?wait=true&fields=*", &submission).with(201, &[]).json()
}

pub(super) fn twice(number: usize) -> Value {
    let expected = (2 * number).to_string();
    json!({ "language_id": C, "source_code": TWICE_IN_C, "stdin": number.to_string(), "expected_output": expected })
}

/// Sends a batch of right programs, and gives their tokens as a list if it is acknowledged.
pub(in crate::service) fn try_batch(user: &User, size: usize) -> Option<String> {
    let batch = json!({ "submissions": Value::from_iter((0..size).map(twice)) });
    let receipts =
        try_send(user, "POST", "submissions/batch", &batch).filter(|answer| answer.status == 201)?.json();
    Some(Vec::from_iter((0..size).map(|place| receipts[place]["token"].as_str().unwrap())).join(","))
}

#[track_caller]
pub(in crate::service) fn assert_accepted(user: &User, tokens: &str) {
    let statuses = eventually("a batch", || {
        let batch = get(user, &format!("submissions/batch?fields=status_id&tokens={tokens}")).ok();
        let statuses = column(&batch["submissions"], "status_id");
        statuses.as_array()?.iter().all(|id| *id != 1 && *id != 2).then_some(statuses)
    });
    assert_eq!(statuses, json!(vec![3; tokens.split(',').count()]));
}

on_both_databases! {
    fn submissions_are_made_shown_listed_and_deleted(site) {
        let _server = site.serve("--no-worker --api judge0");
        let bo = site.student("bo");
        let token = send(&bo, "POST", "submissions/", &twice(4)).with(201, &[]).json()["token"].take();
        let token = token.as_str().unwrap();
        assert!(regex_lite::Regex::new("^.{8}-.{4}-4.{3}-[89ab].{3}-.{12}$").unwrap().is_match(token));
        let path = format!("submissions/{token}");
        let status = json!({ "id": 1, "description": "In Queue" });
        let nothing = json!({ "stdout": null, "time": null, "memory": null, "stderr": null, "compile_output": null });
        assert_eq!(get(&bo, &path).ok(), merged(nothing, json!({ "token": token, "message": null, "status": status })));
        send(&bo, "DELETE", &path, &Value::Null).error(400, &["cannot be deleted because its status is 1 (In Queue)"]);

        let _worker = site.work();
        assert_accepted(&bo, &try_batch(&bo, 20).unwrap());
        assert_accepted(&bo, token);
        let all = get(&bo, &format!("{path}?fields=*&base64_encoded=true")).ok();
        assert_eq!(all.as_object().unwrap().len(), 35);
        assert_includes(&all, json!({ "stdin": "NA==", "stdout": "OCANCgo=", "cpu_time_limit": "5.0", "memory_limit": 128_000 }));
        assert_has(&all.to_string(), &["\"time\":\"0.", "\"name\":\"C (GCC ", "\"exit_code\":0"]);

        let other = site.student("cy");
        get(&other, &path).error(404, &["Not Found"]);
        let batch = format!("submissions/batch?fields=stdin&tokens=none,{token}");
        assert_eq!(get(&bo, &batch).ok(), json!({ "submissions": [null, { "stdin": "4" }] }));
        assert_eq!(get(&other, &batch).ok(), json!({ "submissions": [null, null] }));
        assert_eq!(get(&other, "submissions").ok()["submissions"], json!([]));
        let meta = json!({ "current_page": 2, "next_page": null, "prev_page": 1, "total_pages": 2, "total_count": 21 });
        assert_eq!(get(&bo, "submissions?page=2&fields=token").ok(), json!({ "submissions": [{ "token": token }], "meta": meta }));
        assert_eq!(send(&bo, "DELETE", &format!("{path}?fields=stdin"), &Value::Null).ok(), json!({ "stdin": "NA==" }));
        get(&bo, &path).error(404, &["Not Found"]);
    }
}

#[test]
fn each_ending_has_judge0s_status() {
    let site = Site::sqlite();
    let _server = site.serve("--api judge0");
    let bo = site.student("bo");
    let table = [
        ("x 0", json!({ "expected_output": "" }), json!({ "status_id": 3, "stdout": null })),
        ("x 0", json!({ "expected_output": "1" }), json!({ "status_id": 4, "message": null })),
        (
            "x 3",
            json!({}),
            json!({ "status_id": 11, "exit_code": 3, "message": "Exited with error status 3" }),
        ),
        ("s 11", json!({}), json!({ "status_id": 7, "exit_signal": 11 })),
        ("s 8", json!({}), json!({ "status_id": 9 })),
        ("s 6", json!({}), json!({ "status_id": 10 })),
        ("s 15", json!({}), json!({ "status_id": 12 })),
        (
            "c 2000000000",
            json!({ "cpu_time_limit": "0.05" }),
            json!({ "status_id": 5, "message": "Time limit exceeded" }),
        ),
        (
            "w 5",
            json!({ "wall_time_limit": 1 }),
            json!({ "status_id": 5, "message": "Time limit exceeded (wall clock)" }),
        ),
        ("m 140", json!({}), json!({ "status_id": 11, "exit_code": 137 })),
        ("o 1000", json!({ "max_file_size": 1 }), json!({ "status_id": 8 })),
        ("d 100000", json!({ "number_of_runs": 3 }), json!({ "status_id": 3 })),
        ("d 100000", json!({ "stack_limit": 1000 }), json!({ "status_id": 7 })),
        ("e '$HOME; `id`'", json!({}), json!({ "stdout": "out\n$HOME; `id`\n", "stderr": "err\n" })),
        (
            "e *",
            json!({ "redirect_stderr_to_stdout": true }),
            json!({ "stdout": "out\nerr\n*\n", "stderr": null }),
        ),
        (
            "x 0",
            json!({ "compiler_options": "-Wall -Wextra -Werror" }),
            json!({ "status_id": 6, "time": null }),
        ),
    ];
    for (arguments, more, expected) in table {
        let submission = json!({ "language_id": C.to_string(), "source_code": ENDINGS, "command_line_arguments": arguments });
        assert_includes(&waited(&bo, merged(submission, more)), expected);
    }

    let bytes = json!({ "language_id": 43, "source_code": "/w\n==\n" });
    let token = send(&bo, "POST", "submissions?wait=true&base64_encoded=true", &bytes)
        .with(201, &["\"/w==\""])
        .json();
    get(&bo, &format!("submissions/{}", token["token"].as_str().unwrap()))
        .error(400, &["use base64_encoded=true"]);
}

#[test]
fn in_each_tier_a_script_can_use_the_files_that_it_is_given_and_those_that_it_makes() {
    for tier in ["namespaces", "landlock"] {
        let site = Site::sqlite();
        let _server = site.serve(&format!("--api judge0 --isolation {tier}"));
        let bo = site.student("bo");
        let zip =
            BASE64_STANDARD.encode(zipped(&[("lib/given.py", "A = 1"), ("script.py", "print('not this')")]));
        let source =
            "open('made.py', 'w').write('B = 2')\nimport made, lib.given\nprint(lib.given.A, made.B)\n1 / 0";
        let ran =
            waited(&bo, json!({ "language_id": PYTHON, "source_code": source, "additional_files": zip }));
        assert_includes(&ran, json!({ "stdout": "1 2\n", "status_id": 11 }));
        assert_has(ran["stderr"].as_str().unwrap(), &["File \"script.py\", line 4"]);
        let scripts = BASE64_STANDARD.encode(zipped(&[
            ("compile", "cp /bin/echo made; echo note"),
            ("run", "./made built; cp made again; ./again $1"),
        ]));
        let project =
            json!({ "language_id": 89, "additional_files": scripts, "command_line_arguments": "one" });
        assert_includes(
            &waited(&bo, project),
            json!({ "stdout": "built\none\n", "compile_output": "note\n" }),
        );
    }
}

#[test]
fn what_is_refused_is_refused_in_judge0s_words() {
    let site = Site::sqlite();
    site.desk.edit("config.toml", "[languages", "[run_limits]\ntime = '15s'\n[languages");
    let _server = site.serve("--no-worker --api judge0 --api jobe");
    let bo = site.student("bo");
    let zip = |name: &str| BASE64_STANDARD.encode(zipped(&[(name, "")]));
    let table = [
        ("source_code", json!(" \n"), "can't be blank"),
        ("language_id", json!(999), "language with id 999 doesn't exist"),
        ("cpu_time_limit", json!(15.5), "must be less than or equal to 15"),
        ("memory_limit", json!(2047), "must be greater than or equal to 2048"),
        ("number_of_runs", json!("many"), "is not a number"),
        ("enable_network", json!("true"), "enabling network is not allowed"),
        ("callback_url", json!(bo.base), "setting callback is not allowed"),
        ("compiler_options", json!("a".repeat(513)), "is too long (maximum is 512 characters)"),
        ("command_line_arguments", json!("it's"), "has a quotation mark that is not closed"),
        ("additional_files", json!("?"), "is not valid Base64"),
        (
            "additional_files",
            json!(zip("../a")),
            "../a: it must be a path inside the program's folder, like src/main.c",
        ),
    ];
    for (field, value, cause) in table {
        let answer = send(&bo, "POST", "submissions", &merged(twice(1), json!({ field: value })));
        assert_eq!(answer.with(422, &[]).json(), json!({ field: [cause] }));
    }
    let script = json!({ "language_id": PYTHON, "source_code": "1", "compiler_options": "-O" });
    let batch = |submissions: Vec<Value>| {
        send(&bo, "POST", "submissions/batch", &json!({ "submissions": submissions }))
    };
    batch(vec![script.clone()]).with(422, &["only allowed for compiled languages"]);
    batch(vec![script, twice(1)]).with(201, &["[{\"compiler_options\":[", "},{\"token\":"]);
    batch(Vec::new()).error(400, &["at least one submission"]);
    batch(vec![twice(1); 21]).error(400, &["less than or equal to 20"]);
    batch(vec![json!(0); 10_000]).error(413, &["10000 values"]);
    let commas = merged(twice(1), json!({ "stdin": "\",".repeat(20_000), "language_id": 0 }));
    batch(vec![commas]).with(422, &["language with id 0"]);
    get(&bo, "submissions/x?fields=time,a,b").error(400, &["invalid fields: [a, b]"]);
    get(&bo, "submissions?page=0").error(400, &["invalid page: 0"]);
    site.sql("UPDATE runs SET bytes = 100663296");
    batch(vec![twice(1)]).error(503, &["queue is full"]);
    assert_eq!(site.sql("SELECT count(*) FROM runs"), "1");

    let stranger = site.holder_of("");
    let cookie = super::super::browser::Browser::sign_in(&site, &bo).cookie;
    for header in [("x-auth-token", "judge_0"), ("cookie", &cookie)] {
        let answer = stranger.send("GET", "/judge0/statuses", &[header], b"");
        assert_eq!(
            (answer.status, &*answer.text, answer.header("access-control-allow-origin")),
            (401, "", "*")
        );
    }
    assert_eq!(
        stranger.send("OPTIONS", "/judge0/submissions", &[], b"").header("access-control-allow-headers"),
        "*"
    );
    let cy = site.student("cy");
    let form = [("content-type", "application/x-www-form-urlencoded")];
    stranger
        .send(
            "POST",
            &format!("/judge0/submissions?X-Auth-Token={}", cy.token),
            &form,
            b"language_id=43&source_code=a",
        )
        .with(201, &[]);
    assert_eq!(get(&bo, "statuses").ok()[13], json!({ "id": 14, "description": "Exec Format Error" }));
    let configuration = get(&bo, "config_info").ok();
    assert_includes(
        &configuration,
        json!({ "max_cpu_time_limit": 15.0, "allow_enable_network": false, "enable_callbacks": false }),
    );
    get(&bo, "languages")
        .with(200, &["{\"id\":52,\"name\":\"C++ (GCC ", "{\"id\":89,\"name\":\"Multi-file program\"}"]);
    bo.get("languages")
        .with(200, &["\"id\":\"python\",\"name\":\"Python\",\"version\":\"3.", "\"cpu_ms\":15000"]);
    send_with_key(&bo, "x-api-key", "GET", "/jobe/restapi/languages", &Value::Null)
        .unwrap()
        .with(200, &["[\"python3\",\"3."]);
    assert_includes(&get(&bo, "languages/105").ok(), json!({ "id": 105, "source_file": "main.cpp" }));
    assert_includes(&get(&bo, "workers").ok()[0], json!({ "size": 2, "available": 0 }));
}
