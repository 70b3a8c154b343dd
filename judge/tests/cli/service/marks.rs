//! Marks that may still change: those that wait for a rejudge, and those of an older revision.

use super::*;

fn row(teacher: &User, student: &str) -> String {
    let sheet = teacher.get("grades.csv?problem=twice").text;
    sheet.lines().find(|line| line.starts_with(student)).unwrap().to_owned()
}

on_both_databases! {
    fn a_row_that_waits_for_its_rejudge_says_so(site) {
        let _server = site.serve("--no-worker");
        let worker = site.work();
        let teacher = site.teacher();
        site.student("bo").judged(TELLTALE, "PA");
        worker.stop();
        teacher.post("problems/twice/rejudge", &json!({})).with(202, &[]);
        assert_eq!(row(&teacher, "bo"), "bo,,PA,10,100,1,waits to be judged again");
        assert_eq!(teacher.get("standings").ok()["standings"][0]["problems"][0]["waiting"], 1);
        let _worker = site.work();
        teacher.result(1, "PA");
        assert_eq!(row(&teacher, "bo"), "bo,,PA,10,100,1,");
    }

    fn a_mark_on_another_scale_is_flagged_and_counts_by_its_share(site) {
        site.desk.edit("twice/problem.toml", "points = 10 ", "points = 110 ");
        let _server = site.serve("");
        let teacher = site.teacher();
        let [bo, cy] = ["bo", "cy"].map(|name| site.student(name));
        bo.judged(TELLTALE, "PA");
        cy.judged(RIGHT, "AC");
        site.desk.lay("twice", TWICE);
        teacher.post("reload", &json!({})).ok();
        assert_eq!(row(&teacher, "bo"), "bo,,PA,110,200,1,mark of an older revision");
        teacher.get("grades.csv").with(200, &["bo,,55,100,twice: mark of an older revision (out of 200),110"]);

        bo.judged(RIGHT, "AC");
        cy.judged(TELLTALE, "PA");
        assert_eq!(row(&teacher, "bo"), "bo,,AC,100,100,3,");
        assert_eq!(row(&teacher, "cy"), "cy,,AC,200,200,2,mark of an older revision");
        cy.judged(RIGHT, "AC");
        assert_eq!(row(&teacher, "cy"), "cy,,AC,100,100,5,");
    }
}
