//! A large input, from a caller that is large itself. No bundled problem has such an input, so this drives the
//! sandbox directly. It has its own `main` because the fork server is this program started again.

use std::ffi::OsString;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::{Access, Cancel, Ending, Isolation, Job, Limits, Runner};

fn main() {
    judge_sandbox::serve_if_supervisor();
    let input = vec![b'\n'; 200_000_000];
    let limits = Limits::new(Duration::from_secs(10), ByteSize::mib(16), ByteSize::mib(1));
    for &tier in Isolation::ALL {
        let runner = Runner::new(tier, Cancel::default()).unwrap();
        let sandbox = runner.sandbox(&Access::default());
        for (words, printed) in [(["wc", "-l"], "200000000\n"), (["echo", "never read"], "never read\n")] {
            let command = words.map(OsString::from);
            let environment = [("PATH".into(), "/usr/bin:/bin".into())];
            let mut job = Job::new(&command, limits);
            job.input = &input;
            job.environment = &environment;
            let outcome = sandbox.run(&job).unwrap();
            assert_eq!(
                (outcome.ending, &outcome.stdout[..]),
                (Ending::Exited(0), printed.as_bytes()),
                "{tier:?}"
            );
            assert!(outcome.memory < ByteSize::mib(6), "{tier:?}: {}", outcome.memory);
        }
        println!("a large input is not the command's memory: {} ... ok", tier.name());
    }
}
