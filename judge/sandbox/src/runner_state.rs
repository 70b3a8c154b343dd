//! What a runner, its clones and its sandboxes share.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::cancel::Cancel;
use crate::fork_server::ForkServer;
use crate::isolation::Isolation;
use crate::{access, folder};

/// Supervisors that are still ending remove their own folders, which can make a removal of the whole fail.
const REMOVAL_ATTEMPTS: usize = 5;
const REMOVAL_PAUSE: Duration = Duration::from_millis(2);
/// A fresh folder's name is this and a number.
const FRESH_FOLDER: &str = "work-";

#[derive(Debug)]
pub(crate) struct RunnerState {
    pub(crate) isolation: Isolation,
    pub(crate) cancel: Cancel,
    /// The runner's own folder within that of the fork server.
    pub(crate) scratch: PathBuf,
    pub(crate) system_paths: Vec<PathBuf>,
    pub(crate) server: Arc<ForkServer>,
    supervisor_count: AtomicU64,
}

impl RunnerState {
    pub(crate) fn new(isolation: Isolation, cancel: Cancel) -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let server = ForkServer::shared()?;
        let scratch = server.folder.join(COUNT.fetch_add(1, Ordering::Relaxed).to_string());
        let failure =
            |error| io::Error::other(format!("cannot write to {}: {error}", server.folder.display()));
        DirBuilder::new().mode(0o700).create(&scratch).map_err(failure)?;
        let system_paths = access::system_paths().filter(|path| path.exists()).collect();
        Ok(Self { isolation, cancel, scratch, system_paths, server, supervisor_count: 0.into() })
    }

    /// An unused path for a supervisor's fresh folder.
    pub(crate) fn new_work_path(&self) -> PathBuf {
        let number = self.supervisor_count.fetch_add(1, Ordering::Relaxed);
        self.scratch.join(format!("{FRESH_FOLDER}{number}"))
    }

    pub(crate) fn without_fresh_folders(&self, text: &str) -> String {
        let start = self.scratch.join(FRESH_FOLDER).to_string_lossy().into_owned();
        let mut pieces = text.split(&start);
        let first = pieces.next();
        let others = pieces.map(|piece| piece.trim_start_matches(|digit: char| digit.is_ascii_digit()));
        first.into_iter().chain(others.map(|piece| piece.strip_prefix('/').unwrap_or(piece))).collect()
    }
}

impl Drop for RunnerState {
    /// The fork server removes whatever is left when it ends, which it is about to do if this is its last runner.
    fn drop(&mut self) {
        if Arc::strong_count(&self.server) == 1 || !self.server.has_folder() {
            return;
        }
        for _ in 0..REMOVAL_ATTEMPTS {
            if folder::remove(&self.scratch).is_ok() || !self.scratch.exists() {
                return;
            }
            std::thread::sleep(REMOVAL_PAUSE);
        }
    }
}
