//! Marks on their way to the platform.

use super::*;

const PAGE: &str = "/assignments/1/platform";

/// Gives the course's teacher, once the roster is read and the course has the assignment `Lab`.
fn course_with_lab(site: &Site) -> (Platform, Browser) {
    let platform = Platform::registered(site, &Browser::sign_in(site, &site.teacher()));
    let ida = platform.set_up("cs1");
    new_assignment(&ida, 1, "Lab");
    settled(&ida, "/courses/1/platform").with(200, &["3 members listed"]);
    (platform, ida)
}

fn account_of(site: &Site, subject: &str) -> String {
    site.sql(&format!("SELECT account FROM lti_users WHERE subject = '{subject}'"))
}

fn send_now(teacher: &Browser) -> Answer {
    teacher.post(PAGE, "action=send").with(303, &[]);
    settled(teacher, PAGE)
}

on_both_databases! {
    fn marks_go_out_once_they_are_released_and_final_and_again_when_they_change(site) {
        let server = site.serve("");
        let (platform, ida) = course_with_lab(site);
        platform.deep_link(1);
        assert_eq!(platform.open(json!({ "user": "bo", "link": 0 })).header("location"), "/assignments/1");
        let bo = site.student("bo@uni.edu (Campus)");
        bo.wait_until(bo.submit(TELLTALE), "done");
        send_now(&ida).with(200, &["until you release", "not released"]);
        assert_eq!(platform.scores(0), [""; 0]);

        release_marks(&ida, 1);
        assert_eq!(platform.scores(1), ["bo 2.0"]);
        settled(&ida, PAGE).with(200, &["1 mark sent", "2<span class=\"dim\"> / 20", "nothing handed in"]);
        let state = platform.state(json!({}));
        assert_eq!(column(&state["line_items"], "scoreMaximum"), json!([20.0]));
        let score = &state["scores"][0];
        assert_eq!((&score["scoreMaximum"], &score["gradingProgress"]), (&json!(20.0), &json!("FullyGraded")));

        // Nothing goes out for a submission in the queue, nor for one that has left it without a mark.
        server.stop();
        let _server = site.serve("--no-worker");
        let failed = site.student("cy@uni.edu (Campus)").submit(RIGHT);
        bo.submit(RIGHT);
        site.sql(&format!("DELETE FROM queue WHERE submission = {failed}"));
        site.sql(&format!("UPDATE submissions SET verdict = 'JE' WHERE id = {failed}"));
        send_now(&ida).with(200, &["0 marks sent", "waits for the judge", "not judged"]);
        let _worker = site.work();
        assert_eq!(platform.scores(2), ["bo 2.0", "bo 20.0"]);

        set_mark(&ida, 1, &account_of(site, "cy"), "12.5");
        assert_eq!(platform.scores(3)[2..], ["cy 12.5"]);
        settled(&ida, PAGE).with(200, &["2 marks sent"]);
        ida.post(PAGE, "action=resend").with(303, &[]);
        assert_eq!(platform.scores(5)[3..], ["bo 20.0", "cy 12.5"]);
    }

    fn marks_that_the_platform_refuses_are_kept_and_tried_again_later_and_later(site) {
        let server = site.serve("");
        let (platform, ida) = course_with_lab(site);
        set_mark(&ida, 1, &account_of(site, "bo"), "5");
        set_mark(&ida, 1, &account_of(site, "cy"), "7");
        platform.state(json!({ "failing": { "token": 401 } }));
        release_marks(&ida, 1);
        settled(&ida, PAGE).with(200, &["2 to be sent", "no access token was granted", "1 attempt so far"]);
        let first = site.sql("SELECT min(due) FROM lti_scores").parse::<i64>().unwrap();

        // One request is enough to find that the platform is down.
        platform.state(json!({ "failing": { "scores": 503 } }));
        send_now(&ida).with(200, &["answered 503", "down for maintenance", "2 attempts so far"]);
        assert_eq!(platform.state(json!({}))["requests"].to_string().matches("/scores").count(), 1);
        let second = site.sql("SELECT min(due) FROM lti_scores").parse::<i64>().unwrap();
        assert!((60_000..120_000).contains(&(second - first)), "{first} {second}");

        // After a restart the stored attempts are made unasked, and one student's refusal holds up no other.
        server.stop();
        platform.state(json!({ "failing": { "bo": 422 } }));
        site.sql("UPDATE lti_scores SET due = due - 120000");
        let _server = site.serve("");
        assert_eq!(platform.scores(1), ["cy 7.0"]);
        settled(&ida, PAGE).with(200, &["1 mark sent", "this user cannot be graded", "3 attempts so far"]);

        // A column that was deleted is made again, and gets all marks.
        assert_eq!(column(&platform.state(json!({}))["line_items"], "label"), json!(["Lab"]));
        platform.state(json!({ "failing": {}, "line_items": [] }));
        send_now(&ida).with(200, &["answered 404"]);
        send_now(&ida).with(200, &["2 marks sent"]);
        assert_eq!(platform.scores(3)[1..], ["bo 5.0", "cy 7.0"]);

        // A mark that is gone is cleared, and not made a zero.
        site.sql("UPDATE decisions SET withdrawn = 1 WHERE id = 1");
        site.outdate_marks();
        send_now(&ida).with(200, &["1 mark sent", "nothing handed in"]);
        assert_eq!(platform.scores(4)[3..], ["bo null"]);
    }
}
