//! Rejudging, standings, grades and metrics.

use super::*;

on_both_databases! {
    fn the_best_submission_before_the_deadline_counts(site) {
        let _server = site.serve("cube");
        let teacher = site.teacher();
        let [bo, cy, dee, _] = ["bo", "=cy", "dee", "eve"].map(|name| site.student(name));
        let first = bo.judged(TELLTALE, "PA");
        let best = bo.judged(RIGHT, "AC");
        let _ = bo.judged("exit 1", "RE");
        let of_cy = cy.judged(TELLTALE, "PA");
        let of_dee = dee.judged(TELLTALE, "PA");
        let _ = teacher.judged(RIGHT, "AC");
        let standings = &teacher.get("standings").ok()["standings"];
        assert_eq!(column(standings, "user"), json!(["bo", "=cy", "dee", "eve"]));
        assert_eq!((column(standings, "rank"), column(standings, "total")), (json!([1, 2, 2, null]), json!([100, 10, 10, null])));
        assert_eq!(standings[0]["problems"][1]["submission"], best);
        let sheet = "id,name,total,max_total,note,cube,twice\n'=cy,,10,200,,,10\nbo,,100,200,,,100\ndee,,10,200,,,10\neve,,,200,,,\n";
        assert_eq!(teacher.get("grades.csv").text, sheet);

        site.sql(&format!("UPDATE submissions SET created = 86400999 + id - {first} WHERE id <> {of_cy}"));
        site.sql(&format!("UPDATE submissions SET created = 0, verdict = 'JE', merit = NULL, score = NULL WHERE id = {of_dee}"));
        let sheet = format!("id,name,verdict,score,max_score,submission,note\n'=cy,,,,,,\nbo,,PA,10,100,{first},\ndee,,,,,,1 submission not judged\neve,,,,,,\n");
        assert_eq!(teacher.get("grades.csv?problem=twice&until=1970-01-02T01:00:00%2B01:00").text, sheet);
        let name = teacher.get("grades.csv?problem=twice&until=1970-01-02T01:00:00%2B01:00");
        assert_has(name.header("content-disposition"), &["filename=\"grades-twice-until-1970-01-02-01.00.csv\""]);
        teacher.get("grades.csv?until=1970-01-02").error(400, &["with its zone"]);
        teacher.get("grades.csv?due=1970-01-02T00:00:00Z").error(400, &["unknown field `due`"]);
    }

    fn a_rejudge_reads_the_mended_problem_and_its_failure_costs_no_point(site) {
        site.desk.write("twice/testdata/secret/2.ans", "1\n");
        let _server = site.serve("");
        let teacher = site.teacher();
        let student = site.student("bo");
        let id = student.judged(RIGHT, "PA");
        let other = student.judged("exit 1", "RE");
        site.desk.lay("twice", TWICE);
        student.judged(RIGHT, "PA");
        teacher.post("problems/twice/rejudge", &json!({ "verdict": "PA" })).with(202, &["\"queued\":2"]);
        student.result(id, "AC");
        teacher.post("problems/twice/rejudge", &json!({ "verdcit": "PA" })).error(400, &["unknown field"]);

        site.desk.write("twice/problem.toml", "title =");
        teacher.post(&format!("submissions/{other}/rejudge"), &json!({})).error(422, &["nothing is rejudged", "problem.toml"]);
        assert_has(&teacher.post("reload", &json!({})).ok()["faults"].to_string(), &["problem.toml"]);
        student.judged(RIGHT, "AC");

        site.desk.lay("twice", TWICE).write("twice/check.sh", "exit 1");
        site.desk.edit("twice/problem.toml", "groups", "validator = { program = 'check.sh' }\ngroups");
        teacher.post("problems/twice/rejudge", &json!({})).with(202, &[]);
        eventually("the rejudge", || (site.sql("SELECT count(*) FROM submissions WHERE verdict <> 'JE'") == "0").then_some(()));
        assert_eq!(student.wait_until(id, "done")["score"], Value::Null);
        assert_eq!(teacher.get("standings").ok()["standings"][0]["total"], 100);
        teacher.get("grades.csv").with(200, &["bo,,100,100,\"twice: earlier mark, since the rejudge failed"]);
    }

    fn metrics_count_requests_and_the_queue(site) {
        let server = site.serve("-j 3");
        let teacher = site.teacher();
        teacher.judged(RIGHT, "AC");
        teacher.get("/metrics").with(200, &["judge_workers 1\n", "judge_jobs 3\n", "judge_submissions{verdict=\"AC\"} 1\n"]);
        server.stop();
        let _server = site.serve("--no-worker");
        teacher.submit(RIGHT);
        teacher.get("/a\"b".replace('"', "%22").as_str()).with(404, &[]);
        let counts = ["{route=\"/api/v1/submissions\",status=\"201\"} 1\n", "{route=\"other\",status=\"404\"} 1\n"];
        teacher.get("/metrics").with(200, &counts).with(200, &["judge_queued 1\n", "judge_running 0\n", "judge_workers 0\n"]);
    }
}

#[test]
fn where_less_is_better_a_failure_never_leads() {
    let site = Site::sqlite();
    site.desk.write(
        "twice/cost.sh",
        "read cost; [ \"$cost\" -gt 0 ] || exit 43; echo $cost > $3/score.txt; exit 42",
    );
    let rules = "title = 'Cost'\nscoring = 'sum'\nobjective = 'min'\nvalidator = { program = 'cost.sh' }\ngroups = [{ name = 'sample' }]";
    site.desk.write("twice/problem.toml", rules);
    let _server = site.serve("");
    let teacher = site.teacher();
    let [bo, cy, dee] = ["bo", "cy", "dee"].map(|name| site.student(name));
    for (student, cost, verdict) in
        [(&bo, 8, "AC"), (&bo, 4, "AC"), (&bo, 0, "WA"), (&cy, 2, "AC"), (&dee, 0, "WA")]
    {
        student.judged(&format!("echo {cost}"), verdict);
    }
    let standings = &teacher.get("standings").ok()["standings"];
    assert_eq!(
        (column(standings, "user"), column(standings, "total")),
        (json!(["cy", "bo", "dee"]), json!([100, 50, 0]))
    );
}
