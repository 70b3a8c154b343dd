//! Cases that judges get wrong, each in both tiers. Every program here ends by itself within 30 s, and aims
//! only at files, listeners and processes that its test has made. These tests read nothing from the checkout,
//! so that another user can run them.

/// Makes a test in each tier of each function, which takes a [`Desk`] of that tier.
macro_rules! in_both_tiers {
    ($(fn $name:ident($desk:ident) $body:block)*) => {
        $(fn $name($desk: &Desk) $body)*
        in_both_tiers!(namespaces: $($name)*);
        in_both_tiers!(landlock: $($name)*);
    };
    ($tier:ident: $($name:ident)*) => {
        mod $tier {
            $(#[test]
            fn $name() {
                super::$name(&crate::support::Desk::in_tier(stringify!($tier)));
            })*
        }
    };
}

mod cache;
mod compiling;
mod files;
mod honest;
mod hosts;
mod memory;
mod mixture;
mod output;
mod processes;
mod time;
mod warm;

use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::*;

const PRELUDE: &str = include_str!("../../fixtures/programs/prelude.h");

impl Desk {
    /// Writes `a.c`, which runs `statements` and then prints the right answer. Definitions may precede a `@`.
    fn write_c(&self, code: &str) -> &Self {
        let (definitions, statements) = code.split_once('@').unwrap_or(("", code));
        let main = format!("int main(void) {{ {statements}; puts(\"R\"); return 0; }}");
        self.write("a.c", format!("{PRELUDE}\n{definitions}\n{main}\n"))
    }

    /// The first test's result, after checking the verdict and that the message has `words`.
    #[track_caller]
    fn expect(&self, submission: &str, options: &str, verdict: &str, words: &str) -> Value {
        let test = self.run_once(submission, options).verdict(verdict)["tests"][0].take();
        assert_has(test["message"].as_str().unwrap(), &[words]);
        test
    }

    #[track_caller]
    fn run_c(&self, code: &str, options: &str, verdict: &str, words: &str) -> Value {
        self.write_c(code).expect("a.c", options, verdict, words)
    }

    #[track_caller]
    fn accepts_c(&self, code: &str, options: &str) -> Value {
        self.run_c(code, options, "AC", "1 move")
    }

    /// Each attempt is refused. Afterwards, each succeeds without confinement, which shows that it could.
    #[track_caller]
    fn refuses(&self, definitions: &str, attempts: &[&str]) {
        let statements: String = attempts.iter().map(|attempt| format!("REFUSED({attempt})\n")).collect();
        self.accepts_c(&format!("{definitions}\n@{statements}"), "");
        let unconfined = self.run_once("a.c", "--isolation none").verdict("WA");
        let successes = unconfined["tests"][0]["stderr"].as_str().unwrap();
        assert_eq!(successes.lines().count(), attempts.len(), "{successes}");
    }

    fn write_script(&self, name: &str, text: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{text}\n"));
        std::fs::set_permissions(self.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// More tests after the first, whose board is 5 wide. They have these widths, and `R` solves them too.
    fn write_boards(&self, widths: impl IntoIterator<Item = usize>) -> &Self {
        for (number, wall) in widths.into_iter().map(|width| "#".repeat(width)).enumerate() {
            self.write(&format!("one/b{number}.in"), format!("{wall}\n#@$.{}\n{wall}\n", &wall[4..]));
        }
        self
    }

    /// A path as a C string.
    fn quoted(&self, name: &str) -> String {
        format!("{:?}", self.path(name))
    }

    /// A process name that no other test uses.
    fn mark(&self) -> String {
        self.path("").file_name().unwrap().to_str().unwrap().to_owned()
    }

    /// A statement that gives the process, and those that it starts, that name.
    fn marking(&self) -> String {
        format!("prctl(PR_SET_NAME, {:?});", self.mark())
    }

    fn marked_processes(&self) -> usize {
        let names = std::fs::read_dir("/proc")
            .unwrap()
            .map(|entry| std::fs::read_to_string(entry.unwrap().path().join("comm")));
        names.flatten().filter(|name| name.trim_end() == self.mark()).count()
    }

    fn start_run(&self, submission: &str, options: &str) -> Child {
        self.run_command(submission, options).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }
}

fn figure(test: &Value, key: &str) -> f64 {
    test[key].as_f64().unwrap()
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}
