//! The accounts and roles that launches and rosters give, and who may use the pages of LTI.

use super::*;

/// Gives the account's name and its role in the first course, or an empty text.
fn role_of(site: &Site, subject: &str) -> String {
    site.sql(&format!(
        "SELECT COALESCE(max(name || ': ' || members.role), '') FROM lti_users JOIN members USING (account)
         JOIN accounts ON id = account WHERE course = 1 AND subject = '{subject}'"
    ))
}

fn read_roster(teacher: &Browser, words: &[&str]) {
    teacher.post("/courses/1/platform", "action=roster").with(303, &[]);
    settled(teacher, "/courses/1/platform").with(200, words);
}

on_both_databases! {
    fn the_roster_adds_and_drops_people_by_their_roles_in_the_course(site) {
        let _server = site.serve("");
        let platform = Platform::registered(site, &Browser::sign_in(site, &site.teacher()));
        let institution = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor";
        let mut people = vec![
            member("ida", &[INSTRUCTOR]),
            member("bo", &[institution, LEARNER]),
            member("tam", &[INSTRUCTOR, ASSISTANT]),
            member("dean", &[institution]),
            member("mum", &["http://purl.imsglobal.org/vocab/lis/v2/membership#Mentor"]),
            json!({ "user_id": 7, "roles": ["Learner"], "ext_user_username": "cy", "given_name": "<b>C\u{0}y" }),
            json!({ "user_id": "twin", "roles": ["Learner"], "email": "bo@uni.edu" }),
            json!({ "user_id": "gone", "roles": [LEARNER], "status": "Inactive" }),
        ];
        platform.enrol(&people);
        let ida = platform.set_up("cs1");
        settled(&ida, "/courses/1/platform").with(200, &["5 members listed, 4 added, 0 dropped"]);
        for (subject, expected) in [
            ("ida", "ida@uni.edu (Campus): teacher"),
            ("bo", "bo@uni.edu (Campus): student"),
            ("tam", "tam@uni.edu (Campus): assistant"),
            ("7", "cy (Campus): student"),
            ("twin", "bo@uni.edu (Campus 2): student"),
            ("dean", ""),
            ("mum", ""),
            ("gone", ""),
        ] {
            assert_eq!(role_of(site, subject), expected);
        }
        platform.login(json!({ "user": "dean" })).post().with(403, &["not a teacher, an assistant or a student"]);
        ida.get("/accounts").with(403, &[]);

        let bo = platform.launch("bo");
        platform.state(json!({ "failing": { "members": 302 } }));
        read_roster(&ida, &["could not be read", "answered 302"]);
        assert!(!platform.state(json!({ "failing": {}, "members": [] }))["requests"].to_string().contains("moved"));
        read_roster(&ida, &["roster is empty"]);
        bo.get("/courses/1").with(200, &[]);

        // The course keeps its last teacher, whom this roster lacks.
        people[2] = member("tam", &[LEARNER]);
        platform.enrol(&people[2..]);
        read_roster(&ida, &["3 members listed, 0 added, 1 dropped"]);
        bo.get("/courses/1").with(404, &[]);
        assert_eq!(role_of(site, "tam"), "tam@uni.edu (Campus): student");
        platform.enrol(&people);
        read_roster(&ida, &["1 added"]);
        bo.get("/courses/1").with(200, &[]);
    }

    fn a_platform_reaches_no_account_and_no_course_beyond_its_own(site) {
        let _server = site.serve("");
        let [ada, eve] = ["ada", "eve"].map(|name| Browser::sign_in(site, &site.user(name, "teacher")));
        let [own, others] = [&ada, &eve].map(new_course);
        let loner = site.student("loner@uni.edu");
        add_people(&ada, own, "BO@uni.edu,cy@uni.edu,dee@uni.edu,eve", "student");
        add_people(&ada, own, "tam@uni.edu", "assistant");
        add_people(&eve, others, "cy@uni.edu", "student");
        let platform = Platform::registered(site, &ada);
        let mut people = Vec::from(["bo", "cy", "tam", "loner"].map(|id| member(id, &[LEARNER])));
        people.extend(["ida", "dee"].map(|id| member(id, &[INSTRUCTOR])));
        people.push(json!({ "user_id": "eve", "roles": [LEARNER], "email": "eve" }));
        platform.enrol(&people);

        let ticket = platform.login(json!({ "user": "ida" })).ticket();
        for (browser, course) in [(&eve, others), (&eve, own), (&ada, others)] {
            browser.post("/lti/set-up", &format!("{ticket}&course={course}&is_me=on")).with(403, &["not yours"]);
        }
        ada.post("/lti/set-up", &platform.login(json!({ "user": "bo" })).ticket()).with(403, &["only a teacher"]);
        for _ in 0..2 {
            ada.post("/lti/set-up", &format!("{ticket}&course={own}&is_me=on")).with(303, &[]);
        }
        settled(&ada, "/courses/1/platform").with(200, &["7 members listed, 5 added, 0 dropped"]);
        assert_eq!([role_of(site, "ida"), role_of(site, "bo")], ["ada: teacher", "BO@uni.edu: student"]);
        for subject in ["cy", "tam", "loner", "dee", "eve"] {
            assert_has(&role_of(site, subject), &["(Campus)"]);
        }
        Browser::sign_in(site, &loner).get("/courses/1").with(404, &[]);
        platform.launch("bo").get("/courses/1").with(200, &[]);
        add_people(&eve, others, "BO@uni.edu", "student");
        platform.open(json!({ "user": "bo" })).with(403, &["sign in with your token"]);

        // A link cannot lead to another course's assignment, nor say where its marks go.
        let foreign = new_assignment(&eve, others, "Foreign");
        let custom = json!({ "judge_assignment": foreign.to_string() });
        let link = json!({ "custom": custom, "line_item": platform.settings["keys_url"] });
        platform.state(json!({ "links": [link] }));
        assert_eq!(platform.open(json!({ "user": "ida", "link": 0 })).header("location"), "/courses/1");
        let pick = platform.login(json!({ "user": "ida", "pick": true })).ticket();
        ada.post("/lti/pick", &format!("{pick}&assignment={foreign}")).with(404, &["no such assignment"]);
        assert_eq!(site.sql("SELECT count(*) FROM lti_line_items"), "0");

        // Its owner cannot come back through it once their tokens are revoked, until they have signed in again.
        site.judge("token revoke ada").prints(0, &["2 tokens"]);
        platform.open(json!({ "user": "ida" })).with(403, &["sign in with your token once"]);
        let ada = Browser::sign_in(site, &site.teacher());
        ada.post("/lti/open", &platform.login(json!({ "user": "ida" })).ticket()).with(303, &[]);
        platform.launch("ida").get("/platforms/1").with(200, &[]);

        // The same issuer, client, context and user are strangers under another registration.
        platform.register(&eve);
        platform.open(json!({ "user": "cy" })).with(403, &["has not set this course up"]);
        platform.set_up("cs1").get("/courses/1").with(404, &[]);
    }

    fn each_page_is_only_for_the_owner_of_the_platform_or_the_teachers_of_the_course(site) {
        let _server = site.serve("");
        let [owner, colleague] = ["ada", "eve"].map(|name| Browser::sign_in(site, &site.user(name, "teacher")));
        let platform = Platform::registered(site, &owner);
        platform.enrol(&[member("ida", &[INSTRUCTOR]), member("tam", &[ASSISTANT]), member("bo", &[LEARNER])]);
        let teacher = platform.set_up("cs1");
        let [assistant, student] = ["tam", "bo"].map(|user| platform.launch(user));
        new_assignment(&teacher, 1, "Lab");
        let other_course = new_course(&colleague);
        let outsider = Browser::sign_in(site, &site.student("oz"));
        add_people(&colleague, other_course, "oz", "student");
        let everyone = [&owner, &colleague, &teacher, &assistant, &student, &outsider];
        let stranger = site.holder_of("");
        for (path, form, statuses) in [
            ("/platforms", "name=Campus".to_owned(), [200, 200, 403, 403, 403, 403]),
            ("/platforms/1", encoded(&platform.settings), [200, 404, 403, 403, 403, 403]),
            ("/courses/1/platform", "action=roster".to_owned(), [404, 404, 200, 403, 403, 404]),
            ("/assignments/1/platform", "action=send".to_owned(), [404, 404, 200, 403, 403, 404]),
        ] {
            assert_eq!(everyone.map(|browser| browser.get(path).status), statuses, "{path}");
            let statuses = statuses.map(|status| if status == 200 { 303 } else { status });
            assert_eq!(everyone.map(|browser| browser.post(path, &form).status), statuses, "{path}");
            assert_has(stranger.get(path).with(303, &[]).header("location"), &["/sign-in"]);
            stranger.send("POST", path, &[], form.as_bytes()).with(401, &[]);
        }

        // A session is no substitute for a launch, and a launch gives no more than its role.
        for path in ["/lti/open", "/lti/set-up", "/lti/pick", "/lti/1/launch"] {
            assert_eq!(everyone.map(|browser| browser.post(path, "assignment=1").status), [403; 6], "{path}");
        }
        assert_eq!(everyone.map(|browser| browser.get("/lti/set-up").status), [403; 6]);
        for (user, path) in [("bo", "/lti/pick"), ("tam", "/lti/pick"), ("tam", "/lti/set-up")] {
            let ticket = platform.login(json!({ "user": user })).ticket();
            stranger.send("POST", path, &[], ticket.as_bytes()).with(403, &[]);
        }
    }
}
