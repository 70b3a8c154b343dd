//! Tests in Python that are forked from one warm process have nothing else in common.

use super::*;

/// The children of one warm process have the same seed for the hashes of strings, and fresh starts have not.
const SEED: &str = "'seed'.__hash__()";

impl Desk {
    /// Runs `a.py` on one thread, and gives what each test has written to standard error.
    fn remarks_of_python(&self, program: &str, options: &str) -> Vec<String> {
        let result =
            self.write("a.py", program).run_once("a.py", &format!("-j 1 --all-tests {options}")).json();
        let tests = result["tests"].as_array().unwrap();
        assert!(tests.iter().all(|test| test["verdict"] == "WA" && test["attempts"] == 1), "{result:#}");
        tests.iter().map(|test| test["stderr"].as_str().unwrap().to_owned()).collect()
    }
}

fn distinct(values: &[String]) -> usize {
    std::collections::BTreeSet::from_iter(values).len()
}

in_both_tiers! {
    fn no_state_and_no_random_number_passes_to_the_next_test(desk) {
        let program = format!("
import math, os, random, signal, sys
board = sys.stdin.read()
assert not hasattr(math, 'mark') and 'MARK' not in os.environ and os.listdir() == [] and os.umask(0) != 0
assert signal.alarm(20) == 0
math.mark = os.environ['MARK'] = board
assert os.open('mark', os.O_CREAT) == 3
print({SEED}, random.random(), file=sys.stderr)
");
        let remarks = desk.write_boards([6, 7, 8]).remarks_of_python(&program, "");
        let (seeds, draws): (Vec<_>, Vec<_>) =
            remarks.iter().map(|remark| remark.split_once(' ').unwrap()).map(|(a, b)| (a.to_owned(), b.to_owned())).unzip();
        assert_eq!((distinct(&seeds), distinct(&draws)), (1, 4), "{remarks:?}");

        let hashes = desk.remarks_of_python("import sys; print(hash('seed'), file=sys.stderr)", "");
        assert_eq!(distinct(&hashes), 4);
    }

    fn a_test_cannot_reach_its_warm_process_or_speak_for_it(desk) {
        let program = format!("
import os, resource, signal, sys
parent = os.getppid()
attempts = [
    lambda: os.kill(parent, signal.SIGCONT),
    lambda: os.killpg(parent, signal.SIGCONT),
    lambda: resource.prlimit(parent, resource.RLIMIT_NOFILE, (9, 9)),
    lambda: os.sched_setaffinity(parent, os.sched_getaffinity(0)),
    lambda: os.open(f'/proc/{{parent}}/mem', os.O_RDWR),
    lambda: os.open(f'/proc/{{parent}}/fd/0', os.O_RDONLY),
    lambda: os.open('/dev/judge/job', os.O_RDWR | os.O_EXCL),
    lambda: os.open('/dev/judge/report/0/0/0', os.O_RDWR | os.O_EXCL),
]
for number, attempt in enumerate(attempts):
    try:
        attempt()
        sys.exit(f'attempt {{number}} has worked')
    except OSError:
        pass
print({SEED}, file=sys.stderr)
");
        let seeds = desk.write_boards([6]).remarks_of_python(&program, "");
        assert!(distinct(&seeds) == 1 && !seeds[0].is_empty(), "{seeds:?}");
    }

    fn a_test_that_is_stopped_or_leaves_a_process_does_not_disturb_the_next(desk) {
        let program = format!("
import os, time
width = len(input())
end = time.time() + 20
if width == 6 and os.fork() == 0:
    os.setsid()
    import ctypes
    ctypes.CDLL(None).prctl(15, b'{}')
    time.sleep(20)
    os._exit(0)
while width == 7 and time.time() < end:
    pass
time.sleep(0.1 if width == 6 else 0)
print('R')
", desk.mark());
        desk.write_boards([6, 5, 7, 5]).write("a.py", program);
        let result = desk.run_once("a.py", "-j 1 --all-tests --time-limit 600ms").json();
        assert_eq!(column(&result["tests"], "verdict"), serde_json::json!(["AC", "AC", "AC", "TLE", "AC"]));
        assert_eq!(desk.marked_processes(), 0);
    }

    fn a_result_near_a_limit_is_that_of_a_fresh_start(desk) {
        let program = format!("
import sys
kept = b'x' * (76 << 20 if len(input()) == 7 else 1)
print({SEED}, file=sys.stderr)
");
        let seeds = desk.write_boards([6, 7, 8]).remarks_of_python(&program, "--memory-limit 100MiB");
        assert!(seeds[0] == seeds[1] && distinct(&seeds) == 3, "{seeds:?}");
    }
}
