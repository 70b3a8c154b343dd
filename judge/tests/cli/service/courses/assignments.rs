//! An assignment's rules: its times, attempts and teams, and what students see before the release.

use super::*;

on_both_databases! {
    fn hidden_results_reach_a_student_by_no_route_before_the_release(site) {
        let _server = site.serve("");
        let Course { ada, bo, .. } = Course::with_lab(site, "");
        let id = bo.api.submit(&format!("sleep 0.3; {TELLTALE}"));
        let events = bo.api.events(id);
        assert_eq!(events.iter().filter(|(name, _)| name == "test").count(), 1);
        let submission = bo.api.submission(id);
        assert_eq!((&submission["verdict"], &submission["score"], &submission["assignment"]), (&json!("AC"), &json!(null), &json!(1)));
        let result = &submission["result"];
        assert_eq!((&result["score"], &result["max_score"], &result["withheld_tests"]), (&json!(10), &json!(10), &json!(2)));
        assert_lacks(&format!("{events:?}{submission}"), &["secret", "WA", "PA"]);
        assert_eq!(bo.api.get("submissions?verdict=PA").ok()["submissions"], json!([]));
        for path in ["/", "/assignments/1", "/submissions", "/submissions/1"] {
            assert_lacks(&bo.get(path).with(200, &[]).text, &["badge WA", "badge PA", "secret", ">counts<", "scored"]);
        }
        for path in ["/assignments/1", "/submissions"] {
            bo.get(path).with(200, &["without the hidden tests"]);
        }
        let own_page = format!("/assignments/1/students/{}", bo.id);
        bo.get(&own_page).with(403, &["releases the marks"]);
        site.desk.write("a.sh", TELLTALE);
        let sent = site.run(&["submit", "twice", "a.sh", "--server", &bo.api.base, "--token", &bo.api.token]);
        sent.prints(0, &["leaves out 2 hidden tests"]);

        ada.does("/assignments/1", "action=release&released=results");
        assert_eq!(column(&bo.api.result(id, "PA")["tests"], "verdict"), json!(["AC", "WA", "WA"]));
        assert_no_secret(&bo.get("/submissions/1").text);
        bo.get(&own_page).with(403, &[]);
        ada.does("/assignments/1", "action=release&released=marks");
        bo.get(&own_page).with(200, &["scored 10 of 100", "<strong>1</strong> / 10 points"]);
    }

    fn an_assignment_takes_submissions_from_its_opening_to_its_deadline(site) {
        let _server = site.serve("");
        let Course { ada, tom, bo, cy } = Course::with_lab(site, "opens-date=2999-01-01&opens-time=08:00");
        bo.get("/assignments/1").with(404, &[]);
        bo.api.get("problems/twice").with(404, &[]);
        assert_eq!(bo.api.get("assignments").ok()["assignments"], json!([]));
        tom.does("/assignments/1/problems/twice", "language=shell&source=echo+8");

        ada.sets(1, &format!("{LAB}&{PAST}"));
        let listed = &bo.api.get("assignments").ok()["assignments"][0];
        assert_eq!((&listed["due"], &listed["closed"]), (&json!("2020-03-02T22:59:59.000Z"), &json!(true)));
        assert_eq!(bo.api.post("submissions", &script(RIGHT)).with(403, &["deadline has passed"]).json()["code"], "closed");
        bo.post("/assignments/1/problems/twice", "language=shell&source=echo+my+work").with(403, &["deadline has passed", "echo my work"]);

        ada.decide(&bo, "", "action=extension&due-date=2020-03-01&due-time=12:00").with(422, &["must end after the deadline"]);
        ada.decide(&bo, "", &format!("action=extension&{FUTURE}&extension-reason=Ill")).with(303, &[]);
        bo.get("/assignments/1").with(200, &["It is due on Sat 2 Mar 2999, 23:59 CET", "your extension"]);
        bo.api.judged(RIGHT, "AC");
        cy.api.post("submissions", &script(RIGHT)).with(403, &[]);

        ada.sets(1, &format!("{LAB}&{PAST}&late=on&penalty=10&period=day&cap=30"));
        cy.get("/assignments/1/problems/twice").with(200, &["a submission now loses 30%"]);
        cy.api.judged(RIGHT, "AC");
        assert_eq!(ada.totals(), ["10", "7"]);
        ada.does("/assignments/1", "action=release&released=marks");
        let reads_reason = |reader: &Person| {
            reader.get(&format!("/assignments/1/students/{}", bo.id)).with(200, &["is moved"]).text.contains(">Ill<")
        };
        assert_eq!([&ada, &tom, &bo].map(reads_reason), [true, false, false]);

        // With a second assignment of the same problem, a student must say which one is meant.
        ada.does("/courses/1/new-assignment", "title=Resit&problem-0=twice&weight-0=5");
        site.desk.write("a.sh", RIGHT);
        let submit = ["submit", "twice", "a.sh", "--no-wait", "--server", &cy.api.base, "--token", &cy.api.token];
        site.run(&submit).error(2, &["give --assignment", "1 (Lab), 2 (Resit)"]);
        site.run(&[&submit[..], &["--assignment", "2"]].concat()).prints(0, &["/submissions/4"]);
        assert_eq!(cy.api.submission(4)["assignment"], 2);
        cy.post("/check", "problem=twice&input=4&output=8&answer=8").with(200, &["accepted"]);
    }

    fn a_team_shares_its_attempts_and_its_mark(site) {
        let _server = site.serve("");
        let Course { ada, bo, cy, .. } = Course::with_lab(site, "attempts=2");
        ada.post("/assignments/1/teams", "teams=bo,tom").with(422, &["Line 1 has &quot;tom&quot;", "bo,tom"]);
        ada.post("/assignments/1/teams", "teams=bo,cy%0A%0Acy").with(422, &["Line 3 has cy", "team of line 1"]);
        ada.does("/assignments/1/teams", "teams=Bo%09cy");
        let paste = |person: &Person, source: &str| person.post("/assignments/1/problems/twice", &format!("language=shell&source={source}"));
        let right = "read+n;echo+$((2*n))";
        for person in [&bo, &bo, &cy] {
            assert_eq!(paste(person, right).header("location"), "/submissions/1");
        }
        cy.get("/assignments/1/problems/twice").with(200, &["You have used 1 of 2 attempts"]);

        // The judge's own failure uses up no attempt.
        let failed = cy.api.judged("echo 1", "WA");
        site.sql(&format!("UPDATE submissions SET verdict = 'JE', score = NULL WHERE id = {failed}"));
        let sent = std::thread::scope(|scope| {
            let senders = [&bo, &cy, &bo, &cy].map(|person| scope.spawn(|| person.api.post("submissions", &script("echo 8")).status));
            senders.map(|sender| sender.join().unwrap())
        });
        assert_eq!(sent.iter().filter(|&&status| status == 201).count(), 1, "{sent:?}");
        paste(&cy, "echo+9").with(403, &["no attempt is left", "echo 9"]);
        cy.get("/submissions/1").with(200, &[]);
        assert_eq!(ada.totals(), ["10", "10"]);
        ada.sets(1, &format!("{LAB}&counted=latest"));
        ada.decide(&cy, "", "action=add&comment=Neat&points=0,5").with(303, &[]);
        assert_eq!(ada.totals(), ["1.5", "1.5"]);
    }
}

#[test]
fn settings_that_cannot_be_meant_are_refused_and_come_back_as_typed() {
    let site = Site::sqlite();
    site.desk.lay("lowest", "== problem.toml\ntitle = 'Free'\ngroups = [{ name = 'sample', points = 0 }]\n== statement.md: Free.\n== testdata/sample/1.in: 4\n== testdata/sample/1.ans: 8");
    let _server = site.serve("lowest");
    let Course { ada, .. } = Course::new(&site);
    for (settings, cause) in [
        ("due-date=2027-03-02", "The deadline has a date and no time of day"),
        ("due-time=12:00", "The deadline has a time of day and no date"),
        ("due-date=2027-10-31&due-time=02:30", "in Europe/Oslo comes twice, because the clocks go back"),
        (
            "opens-date=2027-03-28&opens-time=02:30",
            "The opening time is 2027-03-28 02:30, which in Europe/Oslo does not exist",
        ),
        (
            "opens-date=2027-03-03&opens-time=08:00&due-date=2027-03-02&due-time=08:00",
            "before the opening time",
        ),
        ("penalty=10", "A penalty needs a deadline"),
        ("penalty=10&due-date=2020-03-02&due-time=23:59", "A penalty needs late submissions"),
        ("cap=120", "from 0 to 100"),
        ("attempts=0", "from 1 to 10000"),
        ("grace=1.5", "a whole number"),
        ("problem-1=twice&weight-1=5", "Problem 2 is chosen twice"),
        ("problem-1=lowest&weight-1=5", "Problem 2 has no score that counts as full marks"),
        ("secret=on", "would change nothing"),
        ("instructions=a%00b", "control character"),
    ] {
        let sent = format!("title=Lab+%3Cb%3E&problem-0=twice&weight-0=12,5&{settings}");
        ada.post("/courses/1/new-assignment", &sent)
            .with(422, &[cause, "value=\"Lab &lt;b&gt;\"", "value=\"12,5\""]);
    }
    ada.post("/courses", "title=Mars&zone=Mars/Olympus").with(422, &["no time zone called"]);

    // A second click makes nothing twice, and a page that was opened earlier replaces nothing unseen.
    let twice = |path: &str, fields: &str| [(); 2].map(|()| ada.does(path, fields));
    assert_eq!(twice("/courses/1/new-assignment", &format!("key=1&{LAB}")), ["/assignments/1"; 2]);
    assert_eq!(twice("/courses", "key=1&title=Second&zone=UTC"), ["/courses/2"; 2]);
    twice("/assignments/1/settings", &format!("version=1&{LAB}&attempts=3"));
    ada.post("/assignments/1/settings", &format!("version=1&{LAB}&attempts=4"))
        .with(409, &["have been changed", "value=\"4\""]);
    assert_eq!(site.sql("SELECT attempts FROM assignments"), "3");
    ada.does("/assignments/1/settings", "action=remove");
    ada.get("/assignments/1").with(404, &[]);
}

#[test]
fn a_run_on_own_input_uses_no_attempt_and_can_be_switched_off() {
    let site = Site::sqlite();
    let _server = site.serve("");
    let Course { ada, tom, bo, .. } = Course::with_lab(&site, "attempts=1");
    let page = "/assignments/1/problems/twice";
    let form = "language=shell&source=cat&own-input=<i>";
    bo.post(page, &format!("{form}&run=")).with(200, &["\n&lt;i&gt;\n</pre>"]);
    bo.does(page, form);
    bo.post(page, &format!("{form}&run=")).with(200, &["It ran to its end"]);

    ada.sets(1, &format!("{LAB}&no-own-input=on"));
    assert_lacks(&bo.get(page).text, &["own input"]);
    bo.api.post("runs", &script(RIGHT)).error(403, &["switched off in this assignment"]);
    tom.post(page, &format!("{form}&run=")).with(200, &["It ran to its end"]);
}
