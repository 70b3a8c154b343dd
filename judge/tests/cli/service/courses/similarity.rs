//! Which submissions the report on similar hand-ins compares, and who finds it.

use super::*;

const REPORT: &str = "/assignments/1/problems/twice/similar";
/// It passes the sample alone, and has enough code to be compared.
const COPIED: &str = r#"read n
total=0
for step in 1 2 3 4; do
    if [ "$n" -gt 100 ]; then total=$((total + step * 7)); else total=$((total + 2)); fi
done
case $total in 0) echo none >&2 ;; *) printf '%s\n' "$total" ;; esac
"#;

/// Gives the data that the page's script draws the report from.
#[track_caller]
fn data(page: &Answer) -> Value {
    let (_, rest) = page.with(200, &[]).text.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

on_both_databases! {
    fn the_report_has_the_submission_that_counts_of_each_team_and_none_of_the_staff(site) {
        let _server = site.serve("");
        let Course { ada, tom, bo, cy } = Course::with_lab(site, "");
        let di = Person::new(site, "di", "student");
        ada.does("/courses/1/people", "action=add&role=student&roster=di");
        ada.does("/assignments/1/teams", "teams=bo,cy");
        assert_eq!(data(&tom.get(REPORT))["handIns"], json!([]));
        let ids = [(&bo, COPIED), (&cy, "echo 1"), (&di, COPIED), (&tom, COPIED)].map(|(by, text)| by.api.submit(text));
        for id in ids {
            tom.api.wait_until(id, "done");
        }

        // The second of two requests at once waits for the first.
        let [page, again] = std::thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(|| tom.get(REPORT))).map(|request| request.join().unwrap())
        });
        let report = data(&page);
        assert_eq!(report, data(&again));
        let policy = page.header("content-security-policy");
        assert_has(policy, &["default-src 'none'", "'sha256-", "frame-ancestors 'none'"]);
        assert_eq!(column(&report["handIns"], "id"), json!(["bo & cy", "di"]));
        assert_eq!(report["handIns"][0]["files"][0]["text"], COPIED);
        assert_eq!(column(&report["pairs"], "outputCount"), json!([2]));
        assert_eq!(column(&report["pairs"][0]["outputs"], "start"), json!(["70", "70"]));

        for path in ["/assignments/1", "/assignments/1/marks"] {
            tom.get(path).with(200, &[REPORT]);
        }
        assert_lacks(&bo.get("/assignments/1").with(200, &[]).text, &["similar"]);
        tom.get("/assignments/1/problems/other/similar").with(404, &["no problem"]);
    }

    fn a_teacher_compares_the_submissions_that_belong_to_no_course(site) {
        let _server = site.serve("");
        let Course { ada, tom, bo, .. } = Course::with_lab(site, "");
        let [gus, hal] = ["gus", "hal"].map(|name| Person::new(site, name, "student"));
        for student in [&bo, &gus, &hal] {
            student.api.wait_until(student.api.submit(COPIED), "done");
        }
        gus.api.judged("echo 1", "WA");
        // A student who has no mark yet is compared by their latest submission.
        site.sql(&format!("UPDATE submissions SET merit = NULL WHERE account = {}", hal.id));

        let path = "/problems/twice/similar";
        ada.get("/teacher").with(200, &[path]);
        let report = data(&ada.get(path));
        assert_eq!(column(&report["handIns"], "id"), json!(["gus", "hal"]));
        assert_eq!(column(&report["pairs"], "outputCount"), json!([2]));
        for person in [&tom, &gus] {
            person.get(path).with(403, &["for teachers"]);
        }
    }
}

#[test]
fn the_starter_code_of_a_problem_is_no_match() {
    let site = Site::sqlite();
    let starter = "def greet(names):\n    for place, name in enumerate(sorted(names)):\n        \
        if name and place % 2 == 0:\n            print(f'{place}: hello', name.title(), len(name) * 3)\n";
    site.desk.lay("lab", crate::assignments::reports::MIXED).write("lab/starter/greet.py", starter);
    let _server = site.serve_only("lab");
    for name in ["bo", "cy"] {
        let body = json!({ "problem": "lab", "files": [{ "name": "greet.py", "content": starter }] });
        site.student(name).post("submissions", &body).id();
    }
    let report = data(&Person::new(&site, "ada", "teacher").get("/problems/lab/similar"));
    assert_eq!(column(&report["handIns"], "id"), json!(["bo", "cy"]));
    assert!(report["pairs"].as_array().unwrap().iter().all(|pair| pair["similarity"] == "0%"), "{report}");
}
