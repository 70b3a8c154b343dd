//! CPU time, idleness, and fairness on a busy machine.

use super::*;

const SHORT: &str = "--time-limit 0.2s";

in_both_tiers! {
    fn every_thread_and_child_counts_and_a_loop_is_stopped_soon(desk) {
        let test = desk.accepts_c("spin(0.2)", "");
        assert!((200.0..1000.0).contains(&figure(&test, "cpu_ms")) && figure(&test, "wall_ms") >= 190.0, "{test}");
        for statements in [
            "spin(20)",
            "for (int i = 0; i < 8; i++) thread(spin_long); sleep(20)",
            "if (fork()) sleep(20); else spin(20)",
            // Children that nobody waits for leave no account with the kernel.
            "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 20; i++) { if (!fork()) { spin(0.1); _exit(0); } wait(0); }",
        ] {
            let test = desk.run_c(statements, SHORT, "TLE", "0.2 s of CPU time");
            assert!(figure(&test, "cpu_ms") < 1000.0, "{test}");
        }
    }

    fn a_sleeper_is_told_that_it_was_idle(desk) {
        desk.run_c("sleep(20)", "--time-limit 0.05s", "TLE", "after 1.1 s, mostly idle");
        desk.run_c("int ends[2]; pipe(ends); alarm(20); read(ends[0], ends, 1)", "--time-limit 0.05s", "TLE", "idle");
    }

    fn the_wall_limit_follows_the_cpu_limit(desk) {
        let test = desk.accepts_c("spin(0.5); usleep(10500000)", "--time-limit 15s");
        assert!(figure(&test, "wall_ms") > 11_000.0, "{test}");
    }

    fn waiting_for_a_core_does_not_count(desk) {
        desk.write_boards([5; 23]).write_c(
            "cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores);
             for (int core = CPU_SETSIZE - 1; CPU_COUNT(&cores) > 1; core--) CPU_CLR(core, &cores);
             sched_setaffinity(0, sizeof cores, &cores); spin(0.09)",
        );
        let result = desk.run_once("a.c", "--time-limit 0.12s -j 24").verdict("AC");
        let tests = result["tests"].as_array().unwrap();
        let was_crowded = |test: &Value| figure(test, "wall_ms") > figure(&result["limits"], "wall_ms") || test["attempts"] == 2;
        assert!(tests.iter().any(was_crowded), "{result:#}");
    }

    fn waiting_for_the_supervisor_does_not_count_but_its_work_does(desk) {
        // Each fork is a question to a supervisor, and sixteen of those share the cores.
        desk.write_boards([5; 15]).write_c("for (int i = 0; i < 400; i++) if (!fork()) { sleep(20); _exit(0); }");
        desk.run_once("a.c", "--time-limit 0.1s -j 16").verdict("AC");

        let alone = Desk::in_tier(desk.tier());
        let refused = "for (int i = 0; i < 100; i++) if (!fork()) { sleep(20); _exit(0); }
                       for (time_t end = time(0) + 20; time(0) < end;) if (!fork()) _exit(0)";
        alone.run_c(refused, SHORT, "TLE", "64 processes");
    }

    fn a_narrow_miss_is_tried_again_and_a_wide_one_is_not(desk) {
        assert_eq!(desk.run_c("spin(20)", SHORT, "TLE", "0.2 s")["attempts"], 1);
        assert_eq!(desk.run_c("spin(0.205)", SHORT, "TLE", "0.2 s")["attempts"], 2);

        // It is slow until the test has seen it run.
        desk.write("signs/empty", "").write("config.toml", format!("[languages.c]\nreadable = [{}]", desk.quoted("signs")));
        let seen = format!("!access({}, F_OK)", desk.quoted("signs/seen"));
        desk.write_c(&format!("if (!({seen})) {{ {} for (int i = 0; i < 2000 && !({seen}); i++) usleep(10000); spin(1.02); }}", desk.marking()));
        let judge = desk.start_run("a.c", "--time-limit 1s");
        wait_until(|| desk.marked_processes() == 1);
        desk.write("signs/seen", "");
        assert_eq!(desk.finish(judge).verdict("AC")["tests"][0]["attempts"], 2);
    }
}
