//! The two messages between the runner and its supervisor, each a line of JSON on the socket that is the
//! supervisor's standard input. When the runner's end closes, for whatever reason, the run is ended.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Ending;

/// The first argument of a supervisor.
pub(crate) const MARKER: &str = "__supervise";

/// Paths are `OsString`s because serde refuses a `PathBuf` that is not UTF-8.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) command: Vec<OsString>,
    pub(crate) environment: Vec<(OsString, OsString)>,
    pub(crate) folder: OsString,
    pub(crate) input_file: OsString,
    pub(crate) allowed: Usage,
}

/// An error is the supervisor's own failure, never the command's.
pub(crate) type Reply = Result<(Ending, Usage), String>;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    pub(crate) memory_bytes: u64,
    pub(crate) output_bytes: u64,
}
