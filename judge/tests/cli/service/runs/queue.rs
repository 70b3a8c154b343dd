//! How runs share the queue with submissions, whom they belong to, and how long they are kept.

use super::*;

on_both_databases! {
    fn runs_belong_to_their_token_and_are_kept_within_their_size_and_age(site) {
        let server = site.serve("");
        let bo = site.student("bo");
        let ids = ["old", "large", "kept", "removed"].map(|word| start(&bo, &shell(&format!("echo {word}"))));
        let [old, large, kept, removed] = ids.map(|id| format!("runs/{id}"));
        for path in [&old, &large, &kept, &removed] {
            assert_eq!(bo.get(&format!("{path}?wait=true")).ok()["state"], "done");
        }
        for other in [site.student("bo"), site.teacher()] {
            other.get(&kept).error(404, &["this token has no run"]);
            other.send("DELETE", &kept, &[], b"").error(404, &["this token has no run"]);
        }
        assert_eq!(bo.send("DELETE", &removed, &[], b"").ok()["result"]["stdout"], "removed\n");
        bo.get("runs/%00").error(404, &["no run"]);

        drop(server);
        site.sql("UPDATE runs SET created = 1, finished = 1 WHERE id = 1");
        let _server = site.serve("");
        eventually("the old run to be removed", || (bo.get(&old).status == 404).then_some(()));
        bo.get(&large).ok();
        site.sql("UPDATE runs SET bytes = 134217728 WHERE id = 2");
        result(&bo, &shell("seq 30000"));
        eventually("room to be made", || (bo.get(&large).status == 404).then_some(()));
        assert_eq!(bo.get(&kept).ok()["result"]["stdout"], "kept\n");

        site.judge("token revoke bo").prints(0, &["revoked"]);
        assert_eq!(site.sql("SELECT (SELECT count(*) FROM runs) + count(*) FROM run_requests"), "0");
    }

    fn a_long_run_keeps_neither_a_submission_nor_other_runs_waiting(site) {
        let _server = site.serve("--no-worker --api judge0");
        let bo = site.student("bo");
        // The quick runs make the worker claim the slow one, and those after it, together.
        let source = "#include <stdio.h>\n#include <unistd.h>\nint main(void) { if (getchar() == 's') sleep(40); }";
        let submission = |stdin: &str| json!({ "language_id": 50, "source_code": source, "stdin": stdin, "wall_time_limit": 60 });
        let inputs = ["q", "q", "q", "q", "q", "q", "s", "q"];
        let batch = json!({ "submissions": inputs.map(submission) });
        judge0::send(&bo, "POST", "submissions/batch", &batch).with(201, &[]);
        let _worker = site.work();
        let slow = "SELECT count(*) FROM runs WHERE finished IS NOT NULL OR (id = 7 AND lease <> '') OR (id = 8 AND lease = '')";
        eventually("the slow run to be alone", || (site.sql(slow) == "8").then_some(()));

        // Its only core is taken, and yet it judges.
        site.student("cy").judged(RIGHT, "AC");
        assert_eq!(site.sql("SELECT min(id) FROM runs WHERE finished IS NULL"), "7");
    }
}

#[test]
fn accounts_take_turns_and_each_has_a_limit_in_the_queue() {
    let site = Site::sqlite();
    let _server = site.serve("--no-worker");
    let [bo, cy] = ["bo", "cy"].map(|name| site.student(name));
    let ids = [&bo, &bo, &bo, &bo, &cy].map(|user| start(user, &shell("sleep 0.05")));
    let worker = site.work();
    bo.get(&format!("runs/{}?wait=true", ids[3])).ok();
    let claims =
        eventually("the log", || Some(worker.logged("claimed")).filter(|claims| claims.len() == ids.len()));
    assert_eq!(column(&claims.into(), "run"), json!([1, 2, 5, 3, 4]));
    drop(worker);

    start(&bo, &shell("true"));
    site.sql("UPDATE runs SET bytes = 100663296 WHERE finished IS NULL");
    bo.post("runs", &shell("true")).error(429, &["1000 runs, or 96 MiB"]);
    start(&cy, &shell("true"));
}
