//! A live line on standard error, drawn only when that is a terminal.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use judge_engine::{Event, Listener, Verdict};

use super::one_line;

pub(crate) struct Progress {
    bar: ProgressBar,
    failures: AtomicUsize,
}

impl Progress {
    /// Shows the events of `work` while it runs, and leaves nothing on the screen.
    pub(crate) fn during<T>(work: impl FnOnce(Listener) -> T) -> T {
        let bar = ProgressBar::no_length()
            .with_finish(ProgressFinish::AndClear)
            .with_style(style("{spinner} {prefix}"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        let progress = Self { bar, failures: AtomicUsize::new(0) };
        work(&|event| progress.show(event))
    }

    fn show(&self, event: Event) {
        match event {
            Event::Compiling(language) => self.bar.set_prefix(format!("compiling as {}", one_line(language))),
            Event::Precompiling(header) => {
                self.bar.set_prefix(format!("precompiling <{}>, only this once", one_line(header)))
            }
            Event::Preparing(tests) => self.begin("preparing", tests),
            Event::Running(tests) => self.begin("running", tests),
            Event::Judging(hand_ins) => self.begin("grading", hand_ins),
            Event::Building(name) => self.bar.set_message(format!("compiling {}", one_line(name))),
            Event::Stage(work, steps) => self.begin(work, steps),
            Event::Queued(ahead) => self.wait(format!("in the queue, behind {ahead}")),
            Event::Claimed => self.wait("compiling".to_owned()),
            Event::Prepared | Event::Judged => self.bar.inc(1),
            Event::Tested(test) => {
                let is_failure = usize::from(test.verdict != Verdict::Accepted);
                let failures = self.failures.fetch_add(is_failure, Ordering::Relaxed) + is_failure;
                self.bar.set_message(format!("{failures} failed  {} {}", one_line(&test.name), test.verdict));
                self.bar.inc(1);
            }
            _ => {}
        }
    }

    fn wait(&self, state: String) {
        self.failures.store(0, Ordering::Relaxed);
        self.bar.set_style(style("{spinner} {prefix}"));
        self.bar.set_prefix(state);
    }

    fn begin(&self, step: &str, tests: usize) {
        self.bar.set_position(0);
        self.bar.set_length(tests as u64);
        self.bar.set_prefix(step.to_owned());
        self.bar.set_message("");
        let counter = if tests == 0 { "{pos}" } else { "{bar:24.cyan/dim} {pos}/{len}" };
        self.bar.set_style(style(&format!("{{spinner}} {{prefix}} {counter}  {{msg}}")));
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid")
}
