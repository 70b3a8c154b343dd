//! The log, on standard error. A reader that is stuck loses lines, and stops no request.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tracing::Level;

const MOST_WAITING_LINES: usize = 10_000;

pub(crate) static DROPPED_LINES: AtomicU64 = AtomicU64::new(0);

/// The running log. When it is dropped, the lines that are waiting get a second to be written.
pub struct Log {
    /// An empty line ends the thread that writes them.
    lines: SyncSender<Vec<u8>>,
    ended: Receiver<()>,
}

struct Lines(SyncSender<Vec<u8>>);

/// Starts the log. A line is JSON if `as_json`, or else words and `key=value`. `is_verbose` logs every request.
pub fn start_log(as_json: bool, is_verbose: bool) -> Log {
    let (sender, waiting) = mpsc::sync_channel::<Vec<u8>>(MOST_WAITING_LINES);
    let (alive, ended) = mpsc::channel();
    std::thread::spawn(move || {
        for line in waiting.iter().take_while(|line| !line.is_empty()) {
            let _ = io::stderr().write_all(&line);
        }
        drop(alive);
    });
    let lines = sender.clone();
    let format = tracing_subscriber::fmt()
        .with_writer(move || Lines(sender.clone()))
        .with_max_level(if is_verbose { Level::DEBUG } else { Level::INFO })
        .with_target(false);
    // A program that has a log of its own keeps it.
    let _ = if as_json { format.json().flatten_event(true).try_init() } else { format.try_init() };
    Log { lines, ended }
}

impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.0.try_send(line.to_vec()).is_err() {
            DROPPED_LINES.fetch_add(1, Ordering::Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let _ = self.lines.try_send(Vec::new());
        let _ = self.ended.recv_timeout(Duration::from_secs(1));
    }
}
