//! Submitting and checking give what the command line gives.

use super::client::script;
use super::*;

/// Without what differs from run to run.
fn steady(value: &Value) -> Value {
    let is_steady = |key: &str| !["cpu_ms", "wall_ms", "busy_wait_ms", "memory_kib", "cached"].contains(&key);
    match value {
        Value::Object(keys) => keys
            .iter()
            .map(|(key, value)| (key, if is_steady(key) { steady(value) } else { Value::Null }))
            .collect(),
        Value::Array(items) => items.iter().map(steady).collect(),
        other => other.clone(),
    }
}

fn submit(site: &Site, user: &User, line: &str) -> Reply {
    let mut command = site.desk.command(&format!("submit {line}").split_whitespace().collect::<Vec<_>>());
    command.env("JUDGE_SERVER", &user.base).env("JUDGE_TOKEN", &user.token).output().unwrap().into()
}

on_both_databases! {
    fn submit_prints_and_exits_as_run_does(site) {
        site.desk.write("right.sh", RIGHT).write("wrong.sh", TELLTALE).write("broken.c", "int main(void) { return }");
        site.desk.copy("problems/cube/submissions/PA/one_move.c", "lab/solve.c").write("lab/notes.pdf", vec![0; 1 << 20]);
        let _server = site.serve("cube");
        let teacher = site.teacher();
        let words = |reply: Reply| {
            let is_figure = |word: &&str| word.parse::<f64>().is_ok();
            let words: Vec<&str> = reply.stdout.split_whitespace().collect();
            let kept = words.iter().zip(&words[1..]).filter(|(word, unit)| !(is_figure(word) && ["ms", "MiB"].contains(unit)));
            (reply.status, kept.map(|(word, _)| word.to_string()).collect::<Vec<_>>(), reply.stderr)
        };
        for line in ["twice right.sh", "twice wrong.sh", "twice broken.c", "cube lab"] {
            let run = |more: &str| site.run(&format!("run {line} {more}").split_whitespace().collect::<Vec<_>>());
            assert_eq!(steady(&submit(site, &teacher, &format!("{line} --json")).json()), steady(&run("--json").json()));
            assert_eq!(words(submit(site, &teacher, line)), words(run("")));
        }
    }

    fn a_check_is_that_of_the_command_line(site) {
        let _server = site.serve("sokoban cube sliding-tree");
        let student = site.student("bo");
        let check = |problem: &str, body: Value| student.post(&format!("problems/{problem}/check"), &body);
        for (problem, input, output) in [("sokoban", BOARD, "R"), ("sokoban", BOARD, "L\0"), ("cube", CUBE, "DBD\n"), ("sliding-tree", TILES, "U")] {
            site.desk.write("in", input).write("out", output);
            let expected = site.run(&["check", problem, "in", "out", "--json"]).json();
            assert_eq!(check(problem, json!({ "input": input, "output": output })).ok(), expected);
            let windows = format!("\u{feff}{}", input.replace('\n', "\r\n"));
            assert_eq!(check(problem, json!({ "input": windows, "output": output })).ok(), expected);
        }
        check("sokoban", json!({ "input": "#@$", "output": "" })).error(422, &["the input: "]);
        check("sokoban", json!({ "input": BOARD })).error(400, &["missing field `output`"]);
        check("chess", json!({ "input": "", "output": "" })).error(404, &["Known: cube, sliding-tree, sokoban, twice"]);
        check("twice", json!({ "input": "1", "output": "2" })).error(422, &["give `answer`"]);
        assert_eq!(check("twice", json!({ "input": "1", "output": "2", "answer": "3" })).ok()["verdict"], "WA");
        for bytes in ways_of_saving(&format!("\n{}\n", json!({ "input": BOARD, "output": "R" }))) {
            assert_eq!(student.send("POST", "problems/sokoban/check", &[], &bytes).ok()["verdict"], "AC");
        }
    }

    fn a_key_stores_a_submission_once(site) {
        let _server = site.serve("--no-worker");
        let bo = site.student("bo");
        let cy = site.student("cy");
        let send = |user: &User, text: &str| user.send("POST", "submissions", &[("idempotency-key", "k")], script(text).to_string().as_bytes());
        let mut answers: Vec<_> = std::thread::scope(|scope| {
            [(); 8].map(|()| scope.spawn(|| send(&bo, RIGHT))).map(|sender| sender.join().unwrap()).into()
        });
        answers.sort_by_key(|answer| answer.status);
        let id = answers.pop().unwrap().id();
        assert!(answers.iter().all(|answer| answer.ok()["id"] == id && answer.header("location") == format!("/api/v1/submissions/{id}")));
        let mut body = script(RIGHT);
        body["idempotency_key"] = "k".into();
        assert_eq!(bo.post("submissions", &body).ok()["id"], id);
        send(&bo, TELLTALE).error(409, &["another submission"]);
        assert_ne!(send(&cy, RIGHT).id(), id);
        assert_eq!(site.sql("SELECT count(*) FROM queue"), "2");
    }

    fn a_list_comes_in_pages_and_takes_filters(site) {
        let server = site.serve("");
        let teacher = site.teacher();
        let mut ids = vec![teacher.judged(RIGHT, "AC"), teacher.judged(TELLTALE, "PA")];
        server.stop();
        let _server = site.serve("--no-worker");
        ids.extend([(); 3].map(|()| teacher.submit(RIGHT)));
        let mut pages = Vec::new();
        let mut next = json!("submissions?limit=2&user=ada");
        while let Some(path) = next.as_str() {
            let mut page = teacher.get(path).ok();
            pages.push(column(&page["submissions"], "id"));
            next = page["next"].take();
        }
        assert_eq!(json!(pages), json!([[ids[4], ids[3]], [ids[2], ids[1]], [ids[0]]]));
        let found = |query: &str| column(&teacher.get(&format!("submissions?{query}")).ok()["submissions"], "id");
        assert_eq!(found("verdict=PA&problem="), json!([ids[1]]));
        assert_eq!(found(&format!("state=queued&before={}", ids[4])), json!([ids[3], ids[2]]));
        assert_eq!(found("user=%27+OR+1%3D1+--"), json!([]));
        for (query, words) in [("limit=0", "from 1 up"), ("state=new", "queued, running or done"), ("user=%00", "null")] {
            teacher.get(&format!("submissions?{query}")).error(400, &[words]);
        }
    }

    fn events_tell_of_the_queue_and_of_each_test_as_it_ends(site) {
        let server = site.serve("--no-worker --verbose");
        let student = site.student("bo");
        let _ = student.submit(RIGHT);
        let id = student.submit(&format!("sleep 0.7; {RIGHT}"));
        let events = std::thread::scope(|scope| {
            let events = scope.spawn(|| student.events(id));
            eventually("the stream", || server.log().contains("/events").then_some(()));
            let _worker = site.work();
            events.join().unwrap()
        });
        let of = |kind: &str| events.iter().filter(|(name, _)| name == kind).map(|(_, data)| data.clone()).collect::<Value>();
        assert_eq!(events[0].1, json!({ "state": "queued", "ahead": 1, "tests": null }));
        assert!(of("state").as_array().unwrap().contains(&json!({ "state": "running", "ahead": null, "tests": 3 })), "{events:?}");
        assert_eq!(column(&of("test"), "name"), json!(["sample/1", "secret/1", "secret/2"]));
        assert_eq!(events.last().unwrap().1["result"], student.result(id, "AC"));
        assert_eq!(student.events(id).len(), 4);
    }
}

#[test]
fn with_no_argument_but_a_port_it_serves_its_folder_and_leaves_out_what_is_broken() {
    let site = Site::sqlite();
    site.desk.write("draft/problem.toml", "title =");
    let server = Process::start(&site.desk, &format!("serve --listen {}", site.address));
    assert_eq!(server.wait_for("listening")["database"], "judge.db");
    assert_has(&server.wait_for("problem cannot be loaded").to_string(), &["draft/problem.toml"]);
    let student = site.holder_of(site.run(&["token", "add", "bo"]).stdout.trim());
    assert_eq!(
        column(&student.get("problems").ok()["problems"], "id"),
        json!(["cube", "sliding-tree", "sokoban", "twice"])
    );
    let problem = student.get("problems/twice").ok();
    assert_eq!(
        (&problem["samples"], &problem["max_score"]),
        (&json!([{ "input": "4\n", "answer": "8\n" }]), &json!(100))
    );
    student.judged(RIGHT, "AC");

    site.run(&["serve", "--listen", &site.address]).error(2, &["cannot listen on", &site.address]);
    site.run(&["serve", "draft", "--listen", "127.0.0.1:0"]).error(2, &["draft/problem.toml"]);
    server.stop();
    site.desk.assert_tidy();
}

#[test]
fn submit_names_what_is_wrong_and_outlasts_a_restart() {
    let site = Site::sqlite();
    let student = site.student("bo");
    site.desk
        .write("a.sh", RIGHT)
        .write("notes", RIGHT)
        .zip("two.zip", &[("a.sh", RIGHT), ("b.sh", TELLTALE)])
        .write("empty/a.txt", "");
    submit(&site, &student, "twice a.sh").error(3, &["no answer from http://127.0.0.1"]);
    let server = site.serve("");
    submit(&site, &site.holder_of("judge_0"), "twice a.sh").error(2, &["token is not known"]);
    let mistakes = [
        ("thrice a.sh", "unknown problem `thrice`"),
        ("twice b.sh", "b.sh: no such file"),
        ("twice empty", "empty: no source file"),
        ("twice notes", "give --language"),
        (
            "twice two.zip",
            "two.zip: it has 2 entry points: a.sh, b.sh, which do equally well on the samples; hand in one, or choose it with --entry",
        ),
        ("twice a.sh --server example", "must start with http"),
    ];
    for (line, words) in mistakes {
        submit(&site, &student, line).error(2, &[words]);
    }
    submit(&site, &student, "twice notes --language shell --json").verdict("AC");
    assert_no_secret(&submit(&site, &student, "twice two.zip --entry b.sh --json").verdict("PA").to_string());
    for bytes in ways_of_saving(&format!("{RIGHT}\n")) {
        site.desk.write("saved.sh", bytes);
        submit(&site, &student, "twice saved.sh --json").verdict("AC");
    }
    server.stop();

    let server = site.serve("--no-worker");
    submit(&site, &student, "twice a.sh --no-wait")
        .prints(0, &[&format!("{}/submissions/9\n", student.base)]);
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| submit(&site, &student, "twice a.sh --json"));
        eventually("it to be stored", || (site.sql("SELECT count(*) FROM queue") == "2").then_some(()));
        drop(server);
        let _server = site.serve("");
        waiting.join().unwrap().verdict("AC");
    });
    assert_eq!(site.sql("SELECT count(*) FROM submissions"), "10");
}

#[test]
fn a_problems_own_validator_checks_and_keeps_its_words_for_the_staff() {
    let site = Site::sqlite();
    let package = "
        == problem.yaml
        problem_format_version: 2025-09
        name: Own
        limits: { time_limit: 1 }
        == data/secret/1.in: 1
        == data/secret/1.ans: 2
        == output_validator/v.sh
        read said; echo 'for the staff' > $3/judgemessage.txt; echo 'for the team' > $3/teammessage.txt
        [ $said = crash ] && echo 'its source' >&2 && exit 1
        exit 43";
    site.desk.lay("own", package);
    let _server = site.serve("own");
    let teacher = site.teacher();
    let student = site.student("bo");
    for (output, verdict, for_staff) in [("3", "WA", "for the staff"), ("crash", "JE", "its source")] {
        let check = |user: &User| {
            user.post("problems/own/check", &json!({ "input": "1\n", "output": output, "answer": "2\n" }))
        };
        check(&teacher).with(200, &[verdict, for_staff]);
        assert!(!check(&student).with(200, &[verdict]).text.contains(for_staff));
    }
}
