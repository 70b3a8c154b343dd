//! Sessions and forms, as far as no browser is needed. The rest is in `tests/browser/`.

use super::browser::Browser;
use super::*;

const PASTED: &str = "language=shell&source=echo+8&key=1";

on_both_databases! {
    fn a_session_ends_with_signing_out_with_its_token_and_with_time(site) {
        let _server = site.serve("");
        let student = site.student("bo");
        let [left, revoked, old] = [(); 3].map(|()| Browser::sign_in(site, &student));
        left.post("/sign-out", "").with(303, &[]);
        assert_eq!(left.get("/submissions?verdict=AC").header("location"), "/sign-in?next=%2Fsubmissions%3Fverdict%3DAC");
        old.get("/").with(200, &["Twice"]);
        site.sql("UPDATE sessions SET expires = expires - 14 * 24 * 3600 * 1000");
        old.get("/").with(303, &[]);
        site.sql("UPDATE sessions SET expires = expires + 3600 * 1000");
        revoked.get("/").with(200, &[]);
        site.judge("token revoke bo").prints(0, &[]);
        revoked.get("/").with(303, &[]);
    }

    fn a_form_from_elsewhere_does_nothing(site) {
        let _server = site.serve("");
        let student = site.student("bo");
        let own = Browser::sign_in(site, &student);
        let other = Browser::sign_in(site, &student);
        let send = |path: &str, header: (&str, &str), body: String| own.user.send("POST", path, &[("cookie", &own.cookie), header], body.as_bytes());
        for path in ["/problems/twice", "/sign-out", "/check", "/teacher", "/accounts", "/submissions/1"] {
            for csrf in ["", &other.csrf] {
                send(path, ("sec-fetch-site", "same-origin"), format!("csrf={csrf}&{PASTED}")).with(403, &["another session"]);
            }
        }
        for header in [("sec-fetch-site", "same-site"), ("origin", "http://elsewhere.test"), ("origin", "null")] {
            send("/problems/twice", header, format!("csrf={}&{PASTED}", own.csrf)).with(403, &["another site"]);
            send("/sign-in", header, format!("token={}", student.token)).with(403, &["another site"]);
        }
        send("submissions", ("accept", "*/*"), client::script(RIGHT).to_string()).error(401, &["Bearer"]);
        assert_eq!(site.sql("SELECT count(*) FROM submissions"), "0");

        for (next, location) in [("/check", "/check"), ("//elsewhere.test", "/"), ("/%5Celsewhere.test", "/"), ("/%09/x", "/"), ("https://elsewhere.test", "/")] {
            let answer = send(&format!("/sign-in?next={next}"), ("x-forwarded-proto", "https"), format!("token={}", student.token));
            assert_eq!((answer.header("location"), answer.header("set-cookie").ends_with("; Secure")), (location, true));
        }
    }

    fn pages_show_a_student_no_more_than_the_api(site) {
        let server = site.serve("");
        let teacher = site.teacher();
        let bo = site.student("bodil");
        let cy = site.student("cyril");
        let id = bo.judged(TELLTALE, "PA");
        let _ = cy.judged(RIGHT, "AC");
        let [teacher, bo, cy] = [&teacher, &bo, &cy].map(|user| Browser::sign_in(site, user));
        let page = format!("/submissions/{id}");
        teacher.get(&page).with(200, &SECRET);
        cy.get(&page).with(404, &[]);
        for path in [&page, "/", "/problems/twice", "/submissions", "/standings", "/check"] {
            let answer = bo.get(path);
            assert_has(answer.with(200, &[]).header("content-security-policy"), &["default-src 'none'", "frame-ancestors 'none'"]);
            assert_no_secret(&answer.text);
            assert!(!answer.text.contains("cyril"), "{path}");
        }
        for (path, fields) in [("/teacher", "action=reload"), ("/accounts", "action=add&subject=ada"), (&page, "")] {
            bo.post(path, fields).with(403, &["for teachers"]);
        }
        for path in ["/teacher", "/accounts", "grades.csv"] {
            assert_eq!((bo.get(path).status, teacher.get(path).status), (403, 200));
        }
        server.stop();
        let _server = site.serve("--names-in-standings");
        bo.get("/standings").with(200, &["cyril"]);
    }

    fn tokens_are_made_once_and_shown_again_only_to_their_maker(site) {
        let _server = site.serve("");
        let teacher = site.teacher();
        let [own, other] = [(); 2].map(|()| Browser::sign_in(site, &teacher));
        let twice = |fields: &str| {
            let [first, second] = [(); 2].map(|()| own.post("/accounts", fields).with(303, &[]).header("location").to_owned());
            assert_eq!(first, second);
            first
        };
        let tokens = |browser: &Browser, path: &str| -> Vec<String> {
            let page = browser.get(path).with(200, &[]).text.clone();
            page.match_indices("judge_").map(|(start, _)| page[start..start + 46].to_owned()).collect()
        };
        let made = twice("action=enrol&key=1&roster=bo%0Acy");
        own.get(&made).with(200, &["2 accounts made, and 0 left"]);
        let pair = tokens(&own, &made);
        pair.iter().for_each(|token| drop(site.holder_of(token).get("problems").ok()));
        assert_eq!((pair.len(), tokens(&other, &made).len()), (2, 0));

        let leaked = tokens(&own, &twice("action=add&key=2&subject=bo"));
        assert_eq!((leaked.len(), site.sql("SELECT count(*) FROM tokens").as_str()), (1, "4"));
        own.get("/accounts").with(200, &["Show the 3 tokens"]);
        own.get(&twice("action=revoke&subject=bo")).with(200, &["All tokens of bo are revoked"]);
        assert_ne!(tokens(&own, &twice("action=add&key=2&subject=bo")), leaked);
        site.holder_of(&leaked[0]).get("problems").with(401, &[]);

        site.sql("UPDATE tokens SET created = created - 3600001");
        assert_eq!(tokens(&own, "/accounts?made=all"), [""; 0]);
        assert_eq!(site.sql("SELECT count(salt) FROM tokens"), "0");
        site.holder_of(&pair[1]).get("problems").ok();
    }

    fn the_class_page_names_what_is_missing_and_what_is_stale(site) {
        site.desk.lay("made", "== problem.toml\ntitle = 'Made'\ngenerator.program = 'gen.sh'\nreference.program = 'solve.sh'\n\
                               groups = [{ name = 'sample', tests = [{ seeds = '1', args = ['3'] }] }]\n\
                               == statement.md: Copy it.\n== gen.sh: echo $@\n== solve.sh: cat");
        site.desk.judge("gen made").prints(0, &[]);
        let server = site.serve_only("");
        let teacher = site.teacher();
        let browser = Browser::sign_in(site, &teacher);
        site.student("bo").judged(RIGHT, "AC");
        assert!(!browser.get("/teacher").text.contains("alarm"));

        site.desk.edit("made/problem.toml", "'3'", "'4'");
        let done = browser.post("/teacher", "action=rejudge&subject=made");
        browser.get(done.with(303, &[]).header("location")).with(200, &["0 submissions queued", "test data of made is stale"]);
        teacher.post("problems/made/rejudge", &json!({})).with(202, &["\"warning\":\"the test data of made is stale"]);

        server.stop();
        site.desk.edit("twice/problem.toml", "title", "titel");
        let _server = site.serve_only("");
        browser.get("/teacher").with(200, &["twice</strong> is missing", "twice/problem.toml", "titel"]);
        browser.get("/standings").with(200, &["twice</strong> is missing"]);
        teacher.get("grades.csv").with(200, &["twice: this problem is missing"]);
        assert_eq!(teacher.get("standings").ok()["missing_problems"], json!(["twice"]));

        site.desk.lay("twice", TWICE);
        let done = browser.post("/teacher", "action=reload");
        assert!(!browser.get(done.header("location")).with(200, &["read again"]).text.contains("missing"));
        teacher.get("grades.csv?problem=twice").with(200, &["bo,,AC,100,100,1,\n"]);
    }

    fn a_form_that_edits_a_submission_keeps_replaces_and_leaves_out_files(site) {
        let _server = site.serve("");
        let student = site.student("bo");
        let browser = Browser::sign_in(site, &student);
        browser.post("/problems/twice", PASTED).with(303, &[]);
        assert_eq!(browser.post("/problems/twice?from=1", "").header("location"), "/submissions/1");
        Browser::sign_in(site, &site.student("cy")).get("/problems/twice?from=1").with(404, &["no submission 1"]);

        let files = [("src/a.sh", "echo 7"), ("main.h", ""), ("main.txt", "")];
        let files = files.map(|(name, content)| json!({ "name": name, "content": content }));
        let id = student.post("submissions", &json!({ "problem": "twice", "files": files })).id();
        let path = format!("/problems/twice?from={id}");
        let page = browser.get(&path).text;
        let last_box = &page[page.rfind("without-").unwrap()..][..24];
        let part = |name: &str, text: &str| format!("--b\r\nContent-Disposition: form-data; name={name}\r\n\r\n{text}\r\n");
        let body = part("csrf", &browser.csrf) + &part(last_box, "on") + &part("files; filename=a.sh", RIGHT) + "--b--";
        let headers = [("cookie", &*browser.cookie), ("content-type", "multipart/form-data; boundary=b")];
        browser.user.send("POST", &path, &headers, body.as_bytes()).with(303, &[]);
        let sent = &student.get(&format!("submissions/{}/files", id + 1)).ok()["files"];
        assert_eq!([column(sent, "name"), column(sent, "content")], [json!(["src/a.sh", "main.h"]), json!([RIGHT, ""])]);
    }

    fn a_form_sent_twice_submits_once_and_a_refused_one_keeps_its_text(site) {
        let _server = site.serve("--rate 2");
        let student = site.student("bo");
        let browser = Browser::sign_in(site, &student);
        let sent = [PASTED, PASTED, &PASTED.replace('8', "9")].map(|fields| browser.post("/problems/twice", fields).header("location").to_owned());
        assert_eq!(sent, ["/submissions/1", "/submissions/1", "/submissions/2"]);
        browser.post("/problems/twice", "source=echo+%3C/textarea%3E").with(400, &["choose the language", "echo &lt;/textarea&gt;"]);
        browser.post("/problems/twice", "language=shell&source=echo+7").with(429, &["2 submissions a minute", "echo 7"]);
    }
}

#[test]
fn a_students_page_names_a_crash_on_a_hidden_test_and_asks_about_a_tie() {
    let site = Site::sqlite();
    let _server = site.serve("");
    let student = site.student("bo");
    let browser = Browser::sign_in(&site, &student);
    let submit =
        |path| site.run(&["submit", "twice", path, "--server", &student.base, "--token", &student.token]);

    site.desk.write("crash.sh", "read n; [ $n -lt 10 ] || kill -SEGV $$; echo $((2 * n))");
    submit("crash.sh");
    browser.get("/submissions/1").with(200, &["crashed with a segmentation fault"]);

    site.desk.write("two/a.sh", RIGHT).write("two/b.sh", TELLTALE);
    submit("two");
    let tie = "it has 2 entry points: a.sh, b.sh, which do equally well on the samples";
    assert_eq!(student.submission(2)["result"]["tie"], tie);
    browser.get("/submissions/2").with(200, &["Which program is meant?", tie]);
}
