//! Marks by hand, and the gradebooks.

use super::*;

on_both_databases! {
    fn marks_by_hand_record_their_authors_and_outlive_a_rejudge(site) {
        let _server = site.serve("");
        let Course { ada, tom, bo, cy } = Course::with_lab(site, "");
        let [bos, cys] = [(&bo, "read n\necho $((2 * n))\n"), (&cy, TELLTALE)].map(|(student, source)| student.api.judged(source, "AC"));
        let page = |student: &Person| format!("/assignments/1/students/{}", student.id);
        let next = |query: &str| tom.get(&format!("/assignments/1/next-unmarked{query}")).header("location").to_owned();
        assert_eq!(next(""), page(&bo));

        let on_bos = format!("?submission={bos}");
        for (fields, cause) in [
            ("points=-2", "Say why"),
            ("comment=Style&points=two", "must be a number"),
            ("comment=Style&file=a.sh&line=3", "from 1 to 2"),
            ("comment=Style&file=b.sh&line=1", "no such file"),
            ("comment=Style&line=1", "Choose the file"),
        ] {
            tom.decide(&bo, &on_bos, &format!("action=add&{fields}")).with(422, &[cause]);
        }
        tom.decide(&bo, &on_bos, "action=add&comment=Quote+%3Cthis%3E&points=-2&file=a.sh&line=2").with(303, &[]);
        tom.decide(&bo, "", "action=marked").with(303, &[]);
        assert_eq!(next(""), page(&cy));
        tom.get(&page(&cy)).with(200, &["name=\"reused\" value=\"1\""]);
        tom.decide(&cy, &format!("?submission={cys}"), "action=add&reused=1&file=a.sh&line=1").with(303, &[]);
        assert_eq!(ada.totals(), ["8", "0"]);
        ada.decide(&cy, "", "action=set&mark=4&set-reason=Right+idea").with(303, &[]);
        ada.decide(&cy, "", "action=marked").with(303, &[]);
        assert_eq!(next(&format!("?after={}", cy.id)), "/assignments/1/marks");
        assert_lacks(&bo.get("/assignments/1").text, &["Quote"]);

        // The corrected test makes the first program wrong.
        site.desk.write("twice/testdata/secret/2.ans", "1\n");
        ada.does("/teacher", "action=reload");
        ada.get("/courses/1/gradebook").with(200, &["twice has changed since 2 submissions got a mark"]);
        assert_eq!(ada.does("/assignments/1", "action=rejudge&subject=twice"), "/assignments/1?queued=2");
        let [bos_total, cys_total] = &ada.totals()[..] else { panic!() };
        assert_eq!((bos_total.parse::<f64>().unwrap() < 8.0, &**cys_total), (true, "4"));
        assert_lacks(&ada.get("/assignments/1").text, &["has changed"]);

        ada.does("/assignments/1", "action=release&released=marks");
        let seen = bo.get(&page(&bo));
        assert_lacks(&seen.with(200, &["a.sh, line 2", "Quote &lt;this&gt;", "−2", "tom, "]).text, &["Withdraw", "Use again"]);
        bo.get(&page(&cy)).with(403, &[]);
        tom.decide(&cy, "", "action=withdraw&decision=4").with(303, &[]);
        ada.get(&page(&cy)).with(200, &["Right idea", "withdrawn by tom"]);
        assert_lacks(&cy.get(&page(&cy)).text, &["Right idea"]);

        // A later submission that counts must be marked again.
        cy.api.judged("read n; case $n in 4141412) echo 1;; *) echo $((2 * n));; esac", "AC");
        assert_eq!(next(""), page(&cy));
        tom.get(&page(&cy)).with(200, &[&format!("of submission {cys}, which is not the one that counts")]);
    }

    fn a_tie_keeps_a_mark_open_only_until_its_student_has_answered(site) {
        let _server = site.serve("");
        let Course { ada, bo, .. } = Course::with_lab(site, "");
        bo.api.judged(TELLTALE, "AC");
        let files = ["a.sh", "b.sh"].map(|name| json!({ "name": name, "content": format!("{RIGHT} # {name}") }));
        let mut body = json!({ "problem": "twice", "files": files });
        bo.api.wait_until(bo.api.post("submissions", &body).id(), "done");
        ada.get("/courses/1/gradebook.csv").with(200, &["\nbo,,1,10,1,Lab: not final"]);
        body["entry"] = json!("a.sh");
        bo.api.result(bo.api.post("submissions", &body).id(), "AC");
        ada.get("/courses/1/gradebook.csv").with(200, &["\nbo,,10,10,10,\r"]);
    }

    fn marking_covers_only_the_submission_that_the_page_showed(site) {
        let _server = site.serve("");
        let Course { tom, bo, .. } = Course::with_lab(site, "");
        let page = format!("/assignments/1/students/{}", bo.id);
        let read = bo.api.judged(TELLTALE, "AC");
        bo.api.judged(RIGHT, "AC");
        tom.does(&page, &format!("seen=0&action=marked&covered={read}"));
        assert_eq!(tom.get("/assignments/1/next-unmarked").header("location"), page);
    }

    fn a_team_keeps_the_work_of_a_member_who_is_taken_out(site) {
        let _server = site.serve("");
        let Course { ada, bo, cy, .. } = Course::with_lab(site, "");
        ada.does("/assignments/1/teams", "teams=bo,cy");
        bo.api.judged(RIGHT, "AC");
        ada.decide(&bo, "", "action=add&comment=Style&points=-1").with(303, &[]);
        let cys = cy.api.judged(TELLTALE, "AC");
        ada.does("/courses/1/people", &format!("action=remove&account={}", bo.id));
        ada.get("/assignments/1/teams").with(200, &["bo, cy", "0 students working alone"]);
        ada.does("/assignments/1/teams", "teams=bo,cy");
        assert_eq!(ada.totals(), ["9"]);
        bo.api.get(&format!("submissions/{cys}")).with(404, &[]);

        ada.does("/courses/1/people", "action=add&role=assistant&roster=bo");
        assert_eq!(ada.totals(), ["1"]);
    }

    fn a_gradebook_follows_what_another_process_changes(site) {
        let _server = site.serve("--no-worker");
        let Course { ada, bo, .. } = Course::with_lab(site, "");
        ada.does("/assignments/1/teams", "teams=bo,cy");
        assert_eq!(ada.totals(), ["", ""]);
        bo.api.submit(RIGHT);
        ada.get("/assignments/1/marks").with(200, &["in the queue"]);
        let _worker = site.work();
        assert_eq!(ada.totals(), ["10", "10"]);
        site.judge("token remove bo --yes").prints(0, &[]);
        ada.get("/assignments/1/marks").with(200, &["nothing handed in"]);
    }

    fn two_assistants_do_not_overwrite_each_other_unseen(site) {
        let _server = site.serve("");
        let Course { ada, tom, bo, .. } = Course::with_lab(site, "");
        let page = format!("/assignments/1/students/{}", bo.id);
        let replace = |by: &Person, seen: u32, mark: u32| by.post(&page, &format!("key=1&seen={seen}&action=set&mark={mark}&set-reason=Oral+exam"));
        let [first, second] = std::thread::scope(|scope| {
            [(&ada, 6), (&tom, 7)].map(|(by, mark)| scope.spawn(move || (replace(by, 0, mark), by, mark))).map(|sender| sender.join().unwrap())
        });
        let ((_, winner, kept), (refusal, loser, typed)) = if first.0.status == 303 { (first, second) } else { (second, first) };
        refusal.with(409, &["has been changed since", &format!("= {kept}"), &format!("value=\"{typed}\""), "name=\"seen\" value=\"1\""]);
        replace(winner, 0, kept).with(303, &[]);
        assert_eq!((ada.totals(), site.sql("SELECT count(*) FROM decisions")), (vec![kept.to_string(), String::new()], "1".to_owned()));
        loser.post(&page, "seen=0&action=withdraw&decision=1").with(409, &[]);
        replace(loser, 1, typed).with(303, &[]);
        assert_eq!(ada.totals()[0], typed.to_string());
    }
}

#[test]
fn a_gradebook_has_only_what_was_assigned_and_opens_rightly_in_a_spreadsheet() {
    let site = Site::sqlite();
    let _server = site.serve("cube");
    let Course { ada, bo, cy, .. } = Course::with_lab(&site, "counted=latest");
    ada.does("/courses/1/people", "action=add&role=student&roster=login,name%0Azoe,\"=Zo%C3%AB%2B1;@x\"");
    ada.does(
        "/courses/1/new-assignment",
        "title=Not+yet&problem-0=cube&weight-0=90&opens-date=2999-01-01&opens-time=08:00",
    );
    bo.api.judged(RIGHT, "AC");
    ada.decide(&bo, "", "action=add&comment=-style&points=-1.25").with(303, &[]);
    ada.sets(2, "title=Not+yet&problem-0=cube&weight-0=33.333&opens-date=2999-01-01&opens-time=08:00");
    ada.get("/assignments/2/settings").with(200, &["value=\"33.333\""]);
    let failed = cy.api.judged(RIGHT, "AC");
    site.sql(&format!("UPDATE submissions SET verdict = 'JE', score = NULL WHERE id = {failed}"));
    site.outdate_marks();

    let sheet = ada.get("/courses/1/gradebook.csv");
    let rows = "id,name,total,max_total,Lab (10),note\r\nbo,,8.75,10,8.75,\r\ncy,,,10,,Lab: not final\r\nzoe,'=Zoë+1;'@x,,10,,\r\n";
    assert_eq!(sheet.text, format!("\u{feff}{rows}"));
    assert_has(sheet.header("content-disposition"), &["Algorithms.csv"]);
    let sheet = ada.get("/assignments/1/marks.csv?style=semicolon");
    sheet.with(
        200,
        &[
            "id;name;total;max_total;twice (10);add;set;comment;note\r\n",
            "bo;;8,75;10;10;-1,25;;'-style;changed by hand\r\n",
        ],
    );
    sheet.with(200, &["cy;;;10;;;;;a submission could not be judged\r\n"]);
    for path in ["/courses/1/gradebook", "/assignments/1/marks", "/courses/1/people"] {
        assert_lacks(&ada.get(&format!("{path}?find=ZOE%2B1")).with(200, &["Zoë"]).text, &[">cy<"]);
    }

    // A submission that the judge has failed on may turn out better than the one that counts.
    ada.sets(1, LAB);
    cy.api.judged(TELLTALE, "AC");
    ada.get("/courses/1/gradebook.csv").with(200, &["\ncy,,1,10,1,Lab: not final"]);
}
