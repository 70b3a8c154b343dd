//! Jobe's API, with the names and the parameters that CodeRunner sends.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;

const ID: &str = "0123456789abcdef";
/// Its first argument says what it does. Each of its children ends after a second.
const PROBE: &str = r#"
    #include <stdio.h>
    #include <stdlib.h>
    #include <unistd.h>
    int depth(int n) { return n ? depth(n - 1) + 1 : 0; }
    int main(int count, char **words) {
        int number = atoi(words[count - 1]), children = 0;
        switch (words[1][0]) {
        case 'x': return number;
        case 'e': fputs("careful", stderr); break;
        case 'n': *(volatile char *) 0 = 1; break;
        case 'a': printf("%d", malloc((size_t) number << 20) != NULL); break;
        case 'b': printf("\300\1\n"); break;
        case 'd': return depth(number) == 0;
        case 'w': sleep(number); break;
        case 'o': while (number--) puts("123456789"); break;
        case 'f':
            while (number--) {
                int child = fork();
                if (child == 0) _exit(sleep(1));
                children += child > 0;
            }
            printf("%d", children);
        }
    }"#;

#[track_caller]
fn send(user: &User, method: &str, path: &str, body: &Value) -> Answer {
    send_with_key(user, "x-api-key", method, &format!("/jobe/index.php/restapi/{path}"), body).unwrap()
}

#[track_caller]
fn run(user: &User, language: &str, source: &str, more: Value) -> Answer {
    let name = format!("__tester__.{language}");
    let spec =
        json!({ "language_id": language, "sourcecode": source, "sourcefilename": name, "parameters": [] });
    send(user, "POST", "runs", &json!({ "run_spec": merged(spec, more) }))
}

#[track_caller]
fn put(user: &User, id: &str, text: &str) {
    let body = json!({ "file_contents": BASE64_STANDARD.encode(text) });
    send(user, "PUT", &format!("files/{id}"), &body).with(204, &[]);
}

#[test]
fn each_ending_has_jobes_outcome() {
    let site = Site::sqlite();
    let _server = site.serve("--api jobe");
    let bo = site.student("bo");
    let table = [
        ("x 3", json!({}), json!({ "outcome": 15, "cmpinfo": "", "stdout": "", "stderr": "" })),
        ("e 0", json!({}), json!({ "outcome": 12, "stderr": "careful" })),
        ("n 0", json!({}), json!({ "outcome": 12 })),
        ("a 500", json!({}), json!({ "outcome": 15, "stdout": "0" })),
        ("a 500", json!({ "memorylimit": 500_000 }), json!({ "outcome": 15, "stdout": "1" })),
        ("d 500000", json!({ "memorylimit": 40 }), json!({ "outcome": 15 })),
        ("d 5000000", json!({ "memorylimit": 40 }), json!({ "outcome": 12 })),
        ("b 0", json!({}), json!({ "stdout": "\\xc0\\x01\n" })),
        ("w 5", json!({ "cputime": "0.1" }), json!({ "outcome": 13, "stderr": "" })),
        (
            "o 2000",
            json!({ "streamsize": 0.01 }),
            json!({ "outcome": 15, "stdout": "123456789\n".repeat(1024) }),
        ),
        ("o 2000", json!({ "streamsize": 0.01, "disklimit": 0.01 }), json!({ "outcome": 13, "stderr": "" })),
        ("f 12", json!({ "numprocs": 6 }), json!({ "outcome": 15, "stdout": "5" })),
    ];
    for (arguments, more, expected) in table {
        let parameters = merged(json!({ "runargs": [arguments], "linkargs": ["-lm"] }), more);
        assert_includes(&run(&bo, "c", PROBE, json!({ "parameters": parameters })).ok(), expected);
    }
    // A warning is an error, even without the usual -Werror.
    for parameters in [json!({}), json!({ "compileargs": ["-Wall"] })] {
        let answer = run(&bo, "c", "int main(void) { int unused; }", json!({ "parameters": parameters }));
        answer.with(200, &["\"outcome\":11", "__tester__.c:1", "unused"]);
    }

    let broken = run(&bo, "python3", "print(1", json!({}));
    assert_lacks(
        &broken.with(200, &["\"outcome\":11", "__tester__.python3", "SyntaxError"]).text,
        &["python3.py"],
    );
    let parameters = json!({ "interpreterargs": ["-c \"import sys; print(sys.argv[1:], input())\""], "runargs": ["$HOME", ">a"] });
    let shown = run(&bo, "python3", "", json!({ "parameters": parameters, "input": "line\n" })).ok();
    assert_eq!(shown["stdout"], "['__tester__.python3', '$HOME', '>a'] line\n");

    put(&bo, ID, "public class Helper { static int answer = 42; }");
    let java =
        "public class Prog { public static void main(String[] words) { System.out.print(Helper.answer); } }";
    let more = json!({ "sourcefilename": "prog.java", "file_list": [[ID, "Helper.java"]], "parameters": { "interpreterargs": ["-cp ."] } });
    assert_includes(&run(&bo, "java", java, more).ok(), json!({ "outcome": 15, "stdout": "42" }));
    eventually("the runs to be removed", || (site.sql("SELECT count(*) FROM runs") == "0").then_some(()));
}

on_both_databases! {
    fn files_belong_to_their_token_and_refusals_are_jobes(site) {
        let _server = site.serve("--no-worker --api jobe");
        let bo = site.student("bo");
        let has = |user: &User, id: &str| send(user, "HEAD", &format!("files/{id}"), &Value::Null).status == 204;
        put(&bo, ID, "first");
        put(&bo, ID, "second");
        assert_eq!([has(&bo, ID), has(&bo, "otherfile"), has(&site.student("bo"), ID)], [true, false, false]);
        site.sql("UPDATE run_files SET bytes = 134217728");
        put(&bo, "otherfile", "");
        assert_eq!([has(&bo, ID), has(&bo, "otherfile")], [false, true]);

        let table = [
            (json!({ "file_list": [[ID, "a"]] }), 404, "One or more of the specified files is missing/unavailable"),
            (json!({ "file_list": [["otherfile", "../a"]] }), 400, "Invalid file specifier"),
            (json!({ "file_list": [["otherfile", ".."]] }), 400, "inside the program's folder"),
            (json!({ "sourcefilename": "a;b.c" }), 400, "The sourcefilename for the run_spec is illegal"),
            (json!({ "language_id": "Cobol" }), 400, "Language 'cobol' is not known"),
            (json!({ "sourcecode": null }), 400, "run_spec is missing the required attribute 'sourcecode'"),
            (json!({ "parameters": { "cputime": 61 } }), 400, "cputime exceeds maximum allowed on this Jobe server (60 secs)"),
            (json!({ "parameters": { "disklimit": 1000 } }), 400, "disklimit exceeds maximum"),
            (json!({ "parameters": { "linkargs": ["'"] } }), 400, "linkargs must be a list"),
        ];
        for (more, status, words) in table {
            assert_has(run(&bo, "c", "", more).with(status, &[]).json().as_str().unwrap(), &[words]);
        }
        assert_eq!(run(&bo, "c", "!** TESTING OVERLOAD EXCEPTION **!", json!({})).ok()["outcome"], 21);
        send(&bo, "PUT", "files/otherfile", &json!({ "file_contents": "?" })).with(400, &["not valid base-64"]);
        send(&site.holder_of("judge_0"), "GET", "languages", &Value::Null).with(403, &["not known"]);
        bo.get("/jobe/languages").with(403, &["X-API-KEY"]);
    }
}
