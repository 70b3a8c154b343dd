//! A server or a worker in the background, and its log.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use rustix::process::{Pid, Signal, kill_process};

use super::*;

/// It is killed when it is dropped.
pub(super) struct Process {
    child: Child,
    log: Arc<Mutex<Vec<Value>>>,
}

impl Process {
    pub(super) fn start(desk: &Desk, line: &str) -> Self {
        Self::of(desk.command(&line.split_whitespace().collect::<Vec<_>>()))
    }

    pub(super) fn of(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let log = Arc::<Mutex<Vec<Value>>>::default();
        let kept = Arc::clone(&log);
        let parse = |line: String| serde_json::from_str(&line).unwrap_or(json!({ "fatal": line }));
        std::thread::spawn(move || {
            lines.map_while(Result::ok).for_each(|line| kept.lock().unwrap().push(parse(line)))
        });
        Self { child, log }
    }

    pub(super) fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub(super) fn log(&self) -> String {
        self.log.lock().unwrap().iter().map(|entry| format!("{entry}\n")).collect()
    }

    /// The entries of its log with this message.
    #[track_caller]
    pub(super) fn logged(&self, message: &str) -> Vec<Value> {
        let log = self.log.lock().unwrap().clone();
        assert!(log.iter().all(|entry| entry["fatal"].is_null()), "{log:#?}");
        log.into_iter().filter(|entry| entry["message"] == message).collect()
    }

    #[track_caller]
    pub(super) fn wait_for(&self, message: &str) -> Value {
        eventually(message, || self.logged(message).pop())
    }

    pub(super) fn kill(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }

    /// As systemd does.
    #[track_caller]
    pub(super) fn stop(mut self) {
        kill_process(self.pid(), Signal::TERM).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(0), "{}", self.log());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}
