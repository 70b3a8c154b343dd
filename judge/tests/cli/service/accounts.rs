//! Replacing tokens, and renaming, changing and removing accounts, on the pages and in a terminal.

use super::browser::Browser;
use super::*;

/// Gives the holder of the one token that the page at the end of this form's redirect shows.
#[track_caller]
fn replaced(site: &Site, browser: &Browser, path: &str, fields: &str) -> User {
    let answer = browser.post(path, &format!("action=replace&{fields}"));
    let page = browser.get(answer.with(303, &[]).header("location"));
    let [(start, _)] = Vec::from_iter(page.text.match_indices("judge_"))[..] else { panic!("{}", page.text) };
    site.holder_of(&page.text[start..start + 46])
}

on_both_databases! {
    fn a_replaced_token_ends_at_once_and_its_replacer_stays_signed_in(site) {
        let _server = site.serve("");
        for (id, user) in [(1, site.teacher()), (2, site.student("bo"))] {
            let [own, other] = [(); 2].map(|()| Browser::sign_in(site, &user));
            let [first, second] = [(); 2].map(|()| replaced(site, &own, &format!("/accounts/{id}"), "key=1"));
            assert_eq!(first.token, second.token);
            assert_eq!([user.get("problems").status, other.get("/").status], [401, 303]);
            assert_eq!([first.get("problems").status, own.get("/").status], [200, 200]);
            own.get("/tokens.csv").with(200, &["name,full_name,token\n", &first.token]);
            Browser::sign_in(site, &first).get("/tokens.csv").with(404, &["no longer be shown"]);
        }
        let lost = site.student("cy");
        let new = site.holder_of(site.judge("token replace cy").stdout.trim());
        assert_eq!([lost.get("problems").status, new.get("problems").status], [401, 200]);
        site.judge("token replace nobody").error(2, &["no account called nobody"]);
    }

    fn an_account_is_renamed_given_a_role_and_removed_with_its_data(site) {
        let _server = site.serve("");
        let teacher = site.teacher();
        let bo = site.student("bo");
        let id = bo.judged(RIGHT, "AC");
        site.judge("token rename bo ada").error(2, &["already an account called ada"]);
        site.judge("token rename bo bodil --full-name Bödil").prints(0, &[]);
        assert_eq!(bo.submission(id)["user"], "bodil");
        let browser = Browser::sign_in(site, &teacher);
        browser.get("/submissions?name=BOD").with(200, &["Bödil"]);
        browser.get("/submissions?name=cy").with(200, &["There are none"]);
        assert_eq!(browser.get(&format!("/submissions/{id}/files")).with(200, &[]).text, RIGHT);

        for change in ["role ada student", "remove ada --yes"] {
            site.judge(&format!("token {change}")).error(2, &["last teacher"]);
        }
        site.judge("token role bodil teacher").prints(0, &["bodil is a teacher"]);
        bo.get("grades.csv").with(200, &[]);
        for fields in ["action=role&role=student", "action=remove&confirmation=ada"] {
            browser.post("/accounts/1", fields).with(403, &["your own account"]);
        }
        browser.post("/accounts/2", "action=remove&confirmation=bo").with(422, &["type its name: bodil"]);
        site.judge("token remove bodil").error(2, &["--yes"]);

        bo.submit("sleep 5");
        site.judge("token remove bodil --yes").prints(0, &["with 2 submissions"]);
        bo.get("problems").with(401, &[]);
        let rows = ["accounts", "tokens", "submissions", "sources", "results", "queue"].map(|table| site.sql(&format!("SELECT count(*) FROM {table}")));
        assert_eq!(rows, ["1", "1", "0", "0", "0", "0"]);
    }

    fn a_teacher_reaches_only_the_accounts_of_their_own_courses(site) {
        let _server = site.serve("");
        let [ada, tutor, own] = [site.teacher(), site.student("tutor"), site.student("own")].map(|user| Browser::sign_in(site, &user));
        for name in ["shared", "foreign", "free"] {
            site.student(name).judged(RIGHT, "AC");
        }
        site.sql(
            "INSERT INTO courses (title, zone, created) VALUES ('One', 'UTC', 0), ('Two', 'UTC', 0);
             INSERT INTO members (course, account, role) VALUES (1, 1, 'teacher'), (1, 2, 'teacher'), (1, 3, 'student'),
                 (1, 4, 'student'), (2, 4, 'student'), (2, 5, 'student')",
        );
        assert!(!ada.get("/accounts").with(200, &["shared", "free", "tutor"]).text.contains("foreign"));
        assert_eq!([4, 5].map(|id| ada.get(&format!("/accounts/{id}")).status), [200, 404]);
        for (name, id, status) in [("shared", 4, 403), ("foreign", 5, 404)] {
            for action in ["add", "revoke", "replace"] {
                ada.post("/accounts", &format!("action={action}&subject={name}")).with(status, &["judge token"]);
            }
            for action in ["replace", "rename&name=x", "role&role=teacher", "remove"] {
                let fields = format!("action={action}&confirmation={name}");
                ada.post(&format!("/accounts/{id}"), &fields).with(status, &["judge token"]);
            }
        }

        for (name, statuses) in [("ada", [403, 404]), ("shared", [403, 404]), ("foreign", [404, 404]), ("free", [404, 404])] {
            let replace = |browser: &Browser| browser.post("/accounts", &format!("action=replace&subject={name}")).status;
            assert_eq!([&tutor, &own].map(replace), statuses, "{name}");
        }
        for action in ["rename&name=x", "role&role=teacher", "remove&confirmation=own"] {
            assert_eq!([&tutor, &own].map(|browser| browser.post("/accounts/3", &format!("action={action}")).status), [403; 2]);
        }
        for path in ["/submissions/1/files", "/accounts/4"] {
            own.get(path).with(404, &[]);
        }
        replaced(site, &tutor, "/accounts", "subject=own").get("problems").ok();
        replaced(site, &ada, "/accounts", "subject=free").get("problems").ok();
        ada.post("/accounts/3", "action=remove&confirmation=own").with(303, &[]);
        assert_eq!(site.sql("SELECT count(*) FROM members"), "5");
        site.sql("UPDATE members SET role = 'teacher' WHERE account = 5");
        site.judge("token remove foreign --yes").error(2, &["only teacher of \"Two\""]);
    }
}
