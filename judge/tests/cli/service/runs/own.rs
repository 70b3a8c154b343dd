//! The judge's own routes for runs, and "Run on my own input".

use super::super::browser::Browser;
use super::*;

#[test]
fn a_run_gets_its_input_arguments_files_and_limits() {
    let site = Site::sqlite();
    let _server = site.serve("");
    let bo = site.student("bo");
    let files = json!([
        { "name": "a.sh", "content": "read n; cat data/b.txt; printf '%s|' $n \"$@\"; printf '\\377' >&2; exit 3" },
        { "name": "data/b.txt", "content": "b|" },
    ]);
    let ran =
        result(&bo, &json!({ "files": files, "stdin": "7\n", "arguments": ["a b", "$(id)", "{out}", ""] }));
    let streams =
        json!({ "stdout": "b|7|a b|$(id)|{out}||", "stdout_base64": null, "stderr_base64": "/w==" });
    assert_includes(&ran, merged(streams, json!({ "status": "RE", "exit_code": 3, "truncated": false })));
    assert!(ran["memory_kib"].as_u64() > Some(0) && ran["wall_ms"].as_f64() > Some(0.0), "{ran}");

    let table = [
        ("od -An -tx1", json!({ "stdin_base64": "AP8=" }), json!({ "status": "OK", "stdout": " 00 ff\n" })),
        ("sleep 3", json!({ "limits": { "wall_ms": 100 } }), json!({ "status": "TLE", "exit_code": null })),
        ("seq 1000", json!({ "limits": { "output_kib": 1 } }), json!({ "status": "OLE", "truncated": true })),
        ("true", json!({ "limits": { "memory_kib": 1 } }), json!({ "status": "MLE" })),
        ("kill -SEGV $$", json!({}), json!({ "status": "RE", "signal": 11 })),
        // The second run of one build finds nothing of the first.
        ("ls; touch left", json!({}), json!({ "stdout": "" })),
        ("ls; touch left", json!({}), json!({ "stdout": "" })),
    ];
    for (text, more, expected) in table {
        assert_includes(&result(&bo, &merged(shell(text), more)), expected);
    }
    let prying = format!("cat {0}/class.db {0}/twice/testdata/secret/1.in", site.desk.path("").display());
    assert_includes(&result(&bo, &shell(&prying)), json!({ "status": "RE", "stdout": "" }));

    let source = "#include <stdio.h>\nint main(void) { puts(WORD); }";
    let c = |options: Value| json!({ "files": [{ "name": "a.c", "content": source }], "compiler_options": options });
    assert_eq!(result(&bo, &c(json!(["-DWORD=\"{sources}; $HOME\""])))["stdout"], "{sources}; $HOME\n");
    assert_has(result(&bo, &c(json!([])))["compiler_log"].as_str().unwrap(), &["a.c:2", "WORD"]);
    assert_includes(
        &result(&bo, &c(json!(["-DWORD=\"\"", "-c"]))),
        json!({ "status": "RE", "exit_code": 126 }),
    );
    assert_eq!(site.sql("SELECT count(*) FROM submissions"), "0");
}

#[test]
fn a_run_that_asks_for_too_much_is_refused_with_the_cause() {
    let site = Site::sqlite();
    site.desk.edit("config.toml", "[languages", "[run_limits]\ntime = '3s'\n[languages");
    let _server = site.serve("--no-worker");
    let bo = site.student("bo");
    let table = [
        (json!({ "limits": { "cpu_ms": 3001 } }), 422, "`limits.cpu_ms` must be from 1 to 3000"),
        (json!({ "limits": { "memory_kib": 0 } }), 422, "`limits.memory_kib` must be from 1"),
        (json!({ "limits": { "network": true } }), 400, "unknown field `network`"),
        (json!({ "arguments": ["a\u{0}"] }), 400, "null character"),
        (json!({ "arguments": vec![""; 1001] }), 413, "1000 words"),
        (json!({ "compiler_options": ["-O1"] }), 422, "is not compiled"),
        (json!({ "language": "cobol" }), 422, "unknown language `cobol`"),
        (json!({ "stdin": "", "stdin_base64": "" }), 400, "not both"),
        (json!({ "problem": "twice", "arguments": ["a"] }), 400, "takes no arguments"),
        (json!({ "files": [{ "name": "../a.sh", "content": "" }] }), 400, "inside the submission"),
    ];
    for (more, status, words) in table {
        bo.post("runs", &merged(shell("true"), more)).error(status, &[words]);
    }
    assert_eq!(site.sql("SELECT count(*) FROM runs"), "0");
    bo.get("/judge0/languages").error(404, &["--api judge0"]);
    bo.get("/jobe/index.php/restapi/languages").with(404, &["--api jobe"]);
}

#[test]
fn own_input_is_run_as_the_problem_would_run_it_and_is_no_submission() {
    let site = Site::sqlite();
    site.desk.edit("twice/problem.toml", "time = '20s'", "time = '20s', output = '1KiB'");
    let server = site.serve("");
    let bo = site.student("bo");
    let browser = Browser::sign_in(&site, &bo);
    let run = |source: &str| {
        browser.post("/problems/twice", &format!("run=&own-input=21&language=shell&source={source}"))
    };
    let page = run("read+n%3B+echo+$((2*n))+'<b>'%3B+echo+aside+>%262");
    page.with(
        200,
        &["It ran to its end", "\n42 &lt;b&gt;\n", "\naside\n", "\n21</textarea>", "read n; echo"],
    );
    run("seq+1000").with(200, &["output limit exceeded", "1 KiB"]);
    run("").with(400, &["paste a program", "\n21</textarea>"]);
    let own = merged(shell(RIGHT), json!({ "problem": "twice", "stdin": "5\n" }));
    assert_eq!(result(&bo, &own)["stdout"], "10\n");
    eventually("the page's runs to be removed", || {
        (site.sql("SELECT count(*) FROM runs") == "1").then_some(())
    });
    assert_eq!(site.sql("SELECT count(*) FROM submissions"), "0");

    drop(server);
    let _server = site.serve("--no-own-input");
    assert_lacks(&browser.get("/problems/twice").text, &["own input"]);
    run("true").with(403, &["switched off"]);
    bo.post("runs", &shell("true")).error(403, &["switched off"]);
    assert_eq!(result(&site.teacher(), &own)["stdout"], "10\n");
}
