//! Every route against every role, and against the members of another course.

use super::*;

const STUDENT: usize = 0;
const ASSISTANT: usize = 1;
const TEACHER: usize = 2;

/// Each route has the least role that may read it, and the least that may send it this form, if it takes one. The
/// forms are refused for their contents or change nothing, so the order of the requests does not matter.
type Route = (&'static str, usize, Option<(usize, &'static str)>);

const ROUTES: [Route; 22] = [
    ("/courses/{course}", STUDENT, None),
    ("/courses/{course}/preview", STUDENT, Some((STUDENT, "action=stop"))),
    ("/courses/{course}/settings", TEACHER, Some((TEACHER, "action=remove"))),
    ("/courses/{course}/people", TEACHER, Some((TEACHER, "action=add&role=teacher&roster="))),
    ("/courses/{course}/platform", TEACHER, Some((TEACHER, ""))),
    ("/courses/{course}/problems", ASSISTANT, Some((TEACHER, ""))),
    ("/courses/{course}/problem", ASSISTANT, Some((TEACHER, ""))),
    ("/courses/{course}/new-assignment", TEACHER, Some((TEACHER, ""))),
    ("/courses/{course}/gradebook", ASSISTANT, None),
    ("/courses/{course}/gradebook.csv", ASSISTANT, None),
    ("/assignments/{assignment}", STUDENT, Some((TEACHER, "action=release&released=nothing"))),
    ("/assignments/{assignment}/settings", TEACHER, Some((TEACHER, ""))),
    ("/assignments/{assignment}/teams", TEACHER, Some((TEACHER, "teams="))),
    ("/assignments/{assignment}/platform", TEACHER, Some((TEACHER, ""))),
    ("/assignments/{assignment}/marks", ASSISTANT, None),
    ("/assignments/{assignment}/marks.csv", ASSISTANT, None),
    ("/assignments/{assignment}/next-unmarked", ASSISTANT, None),
    ("/assignments/{assignment}/students/{student}", ASSISTANT, Some((ASSISTANT, "seen=0&action=add"))),
    ("/assignments/{assignment}/problems/{id}", STUDENT, Some((STUDENT, ""))),
    ("/assignments/{assignment}/problems/{id}/statement.pdf", STUDENT, None),
    ("/assignments/{assignment}/problems/{id}/files/{*path}", STUDENT, None),
    ("/assignments/{assignment}/problems/{id}/similar", ASSISTANT, None),
];

/// Course 2 has a teacher of the service, an assistant and a student. The last of these people is in no course.
fn outsiders(site: &Site) -> [Person; 4] {
    let eve = Person::new(site, "eve", "teacher");
    let [fay, gus, hal] = ["fay", "gus", "hal"].map(|name| Person::new(site, name, "student"));
    eve.does("/courses", "title=Other&zone=UTC");
    eve.does("/courses/2/people", "action=add&role=assistant&roster=fay");
    eve.does("/courses/2/people", "action=add&role=student&roster=gus");
    [eve, fay, gus, hal]
}

#[test]
fn the_table_has_every_route_of_a_course() {
    let sources =
        ["mod.rs", "courses/mod.rs"].map(|name| checkout().join("judge/server/src/http/pages").join(name));
    let source = sources.map(|path| std::fs::read_to_string(path).unwrap()).concat();
    let pattern = regex_lite::Regex::new(r#"route\(\s*"(/(?:courses|assignments)/[^"]+)""#).unwrap();
    let mut routes = Vec::from_iter(pattern.captures_iter(&source).map(|found| found[1].to_owned()));
    let mut listed = ROUTES.map(|(path, ..)| path);
    routes.sort();
    listed.sort();
    assert_eq!(routes, listed);
}

on_both_databases! {
    fn each_route_of_a_course_is_for_its_own_members_in_their_roles(site) {
        site.desk.write("twice/attachments/hint.txt", "Add it to itself.");
        let _server = site.serve("");
        let Course { ada, tom, bo, cy } = Course::with_lab(site, "");
        let outsiders = outsiders(site);
        let stranger = site.holder_of("");
        for (pattern, reader, form) in ROUTES {
            let path = pattern.replace("{course}", "1").replace("{assignment}", "1").replace("{id}", "twice");
            let path = path.replace("{*path}", "attachments/hint.txt");
            let path = path.replace("{student}", &cy.id) + if pattern.ends_with("/problem") { "?key=twice" } else { "" };
            for (role, member) in [&bo, &tom, &ada].into_iter().enumerate() {
                let read = member.get(&path);
                // This problem's statement is no PDF, which only someone who may read it is told.
                let is_read = read.status < 400 || read.text.contains("is no PDF");
                assert_eq!((is_read, read.status == 403), (role >= reader, role < reader), "{role} GET {path}");
                let status = member.post(&path, form.map_or("", |(_, fields)| fields)).status;
                let expected: &[u16] = match form {
                    None => &[405],
                    Some((writer, _)) if role < writer => &[403],
                    Some(_) => &[303, 400, 422],
                };
                assert!(expected.contains(&status), "{role} POST {path}: {status}");
            }
            for outsider in &outsiders {
                assert_lacks(&outsider.get(&path).with(404, &["you "]).text, &["Algorithms", "Lab"]);
                if let Some((_, fields)) = form {
                    outsider.post(&path, fields).with(404, &["you "]);
                }
            }
            assert_has(stranger.get(&path).with(303, &[]).header("location"), &["/sign-in"]);
            let forged = |_| ada.browser.forge(&path).status;
            assert!(form.map(forged).is_none_or(|status| status == 403), "{path}");
        }
        for person in [&tom, &bo, &outsiders[3]] {
            person.post("/courses", "title=Mine&zone=UTC").with(403, &["for teachers"]);
        }
        bo.post("/courses/1/preview", "action=start").with(403, &[]);
        tom.decide(&bo, "", &format!("action=extension&{FUTURE}")).with(403, &["teachers"]);
        assert_eq!(site.sql("SELECT (SELECT count(*) FROM decisions) + count(*) FROM courses"), "2");
    }

    fn a_submission_and_a_problem_stay_within_their_course(site) {
        let _server = site.serve("");
        let Course { ada, tom, bo, cy } = Course::new(site);
        let [eve, fay, gus, hal] = outsiders(site);
        ada.upload(1, "private.zip", &zipped(&listing(TWICE))).with(303, &[]);
        ada.does("/courses/1/new-assignment", "title=Lab&problem-0=courses/1/private&weight-0=10");
        let mut body = script(TELLTALE);
        body["problem"] = json!("private");
        let id = bo.api.post("submissions", &body).id();
        tom.api.result(id, "PA");
        for staff in [&ada, &tom] {
            staff.get(&format!("/submissions/{id}")).with(200, &SECRET);
            assert_eq!(column(&staff.api.get("submissions").ok()["submissions"], "id"), json!([id]));
        }
        for other in [&cy, &eve, &fay, &gus, &hal] {
            for part in ["", "/files", "/events"] {
                other.api.get(&format!("submissions/{id}{part}")).error(404, &["you have no submission"]);
            }
            other.get(&format!("/submissions/{id}")).with(404, &[]);
            assert!(other.api.post(&format!("submissions/{id}/rejudge"), &json!({})).status >= 403);
            for query in ["", "?user=bo", "?assignment=1", "?problem=private"] {
                assert_eq!(other.api.get(&format!("submissions{query}")).ok()["submissions"], json!([]));
            }
        }
        body["assignment"] = json!(1);
        for outsider in [&eve, &fay, &gus, &hal] {
            outsider.api.post("submissions", &body).error(404, &["you have no assignment 1"]);
            for path in ["problems/private", "problems/private?assignment=1", "problems/courses%2F1%2Fprivate"] {
                outsider.api.get(path).with(404, &[]);
            }
            for path in ["/", "/courses", "/check", "/submissions", "/standings", "/teacher", "/accounts", "problems", "assignments", "grades.csv"] {
                assert_lacks(&outsider.get(path).text, &["private", "Algorithms", ">bo<", "\nbo,"]);
            }
        }
        fay.get("/courses/2/problem?key=twice&test=1").with(403, &["once the course has assigned it"]);
        eve.get("/courses/2/problem?key=courses/1/private").with(404, &["no such problem"]);
        eve.post("/courses/2/problem?key=courses/1/private", "").with(404, &[]);
        eve.post("/courses/2/new-assignment", "title=Copy&problem-0=courses/1/private&weight-0=1").with(422, &["Problem 1 is not one"]);
        eve.api.post("problems/courses%2F1%2Fprivate/rejudge", &json!({})).with(404, &[]);
        eve.does("/courses/2/new-assignment", LAB);
        eve.get(&format!("/assignments/2/students/{}", bo.id)).with(404, &[]);
        eve.get(&format!("/assignments/2/students/{}?submission={id}", gus.id)).with(404, &[]);

        // A student of a course has what is assigned and nothing else, while one outside any has the service as ever.
        assert_eq!(column(&bo.api.get("problems").ok()["problems"], "id"), json!(["private"]));
        bo.api.post("submissions", &script(RIGHT)).error(404, &["no problem `twice` is assigned"]);
        for path in ["/problems", "/problems/twice", "/standings"] {
            assert_eq!((bo.get(path).status, hal.get(path).status), (404, 200), "{path}");
        }
        hal.api.judged(RIGHT, "AC");
        gus.api.judged(RIGHT, "AC");
        assert_eq!(column(&eve.api.get("standings").ok()["standings"], "user"), json!(["hal"]));
    }

    fn a_teacher_who_views_as_a_student_sees_no_more_than_one(site) {
        let _server = site.serve("");
        let Course { ada, bo, .. } = Course::with_lab(site, "");
        ada.does("/courses/1/new-assignment", "title=Later&problem-0=twice&weight-0=1&opens-date=2999-01-01&opens-time=08:00");
        let theirs = bo.api.judged(TELLTALE, "AC");
        assert_eq!([(); 2].map(|()| ada.does("/courses/1/preview", "action=start")), ["/courses/1"; 2]);
        assert_lacks(&ada.get("/courses/1").with(200, &["as its students do", "Lab"]).text, &["Later", "Gradebook"]);
        ada.get("/assignments/1/marks").with(403, &[]);
        ada.get(&format!("/submissions/{theirs}")).with(404, &[]);
        let own = ada.does("/assignments/1/problems/twice", "language=shell&source=read+n;echo+$n+>%262;echo+8");
        ada.api.result(theirs + 1, "PA");
        assert_no_secret(&ada.get(&own).with(200, &["leaves out 2 hidden tests"]).text);
        ada.does("/courses/1/preview", "");
        ada.get(&own).with(200, &SECRET);
        assert_eq!(ada.totals(), ["1", ""]);
    }

    fn a_roster_gives_a_teacher_no_way_to_anybodys_work_elsewhere(site) {
        let _server = site.serve("");
        let Course { ada, bo, .. } = Course::with_lab(site, "");
        let [eve, fay, _, hal] = outsiders(site);
        let replace = |by: &Person, whose: &Person| by.post(&format!("/accounts/{}", whose.id), "action=replace");
        bo.api.judged(RIGHT, "AC");
        hal.api.judged(RIGHT, "AC");
        ada.does("/courses/1/people", &format!("action=remove&account={}", bo.id));
        replace(&eve, &bo).with(404, &[]);
        ada.get(&format!("/accounts/{}", bo.id)).with(200, &["Remove the account"]);

        eve.does("/courses/2/people", &format!("action=change&role=teacher&account={}", fay.id));
        let added = fay.does("/courses/2/people", "action=add&role=student&roster=bo%0Ahal%0Anew");
        fay.get(&added).with(200, &["3 members added", "2 had an account already"]);
        replace(&eve, &bo).with(403, &["a course that you do not teach"]);
        replace(&fay, &hal).with(403, &[]);
        eve.post(&format!("/accounts/{}", eve.id), "action=rename&name=Tom").with(422, &["already an account called tom"]);
    }

    fn a_course_keeps_a_teacher_and_is_removed_only_by_its_name(site) {
        let _server = site.serve("");
        let Course { ada, tom, bo, .. } = Course::with_lab(site, "");
        let change = |by: &Person, whom: &Person, fields: &str| by.post("/courses/1/people", &format!("account={}&{fields}", whom.id));
        for fields in ["action=remove", "action=change&role=assistant"] {
            change(&ada, &ada, fields).with(422, &["needs a teacher"]);
        }
        bo.api.judged(RIGHT, "AC");
        change(&ada, &bo, "action=remove").with(303, &[]);
        bo.get("/assignments/1").with(404, &[]);
        assert_eq!(ada.totals(), [""]);
        ada.does("/courses/1/people", "action=add&role=student&roster=bo");
        assert_eq!(ada.totals(), ["10", ""]);

        change(&ada, &tom, "action=change&role=teacher").with(303, &[]);
        ada.does("/courses/1/preview", "action=start");
        change(&tom, &ada, "action=remove").with(303, &[]);
        assert_lacks(&ada.get("/courses").text, &["as its students do"]);
        ada.get("/courses/1").with(404, &[]);
        tom.post("/assignments/1/settings", "action=remove").with(422, &["Students have submitted"]);
        tom.post("/courses/1/settings", "action=remove&confirmation=algo").with(422, &["Nothing is removed"]);
        tom.does("/courses/1/settings", "action=remove&confirmation=Algorithms");
        let tables = ["courses", "members", "assignments", "submissions", "sources", "results"];
        assert_eq!(tables.map(|table| site.sql(&format!("SELECT count(*) FROM {table}"))), ["0"; 6]);
    }
}
