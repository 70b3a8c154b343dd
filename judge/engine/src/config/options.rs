//! What a caller may choose for one command.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::{Cancel, Isolation};

use crate::parallel::CorePool;
use crate::units::Seeds;

/// The caller's choices. The default judges a submission as its problem says.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The tests to run.
    pub tests: Selection,
    /// A CPU time limit instead of the problem's.
    pub time_limit: Option<Duration>,
    /// A memory limit instead of the problem's.
    pub memory_limit: Option<ByteSize>,
    /// The language, instead of detecting it.
    pub language: Option<String>,
    /// The file with the entry point, instead of detecting it.
    pub entry: Option<String>,
    /// How many tests run at once; by default one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Do not run the reference on tests that have no answer file, unless the validator needs an answer.
    pub skip_reference: bool,
    /// The tier of confinement, instead of the config's or the strongest that works.
    pub isolation: Option<Isolation>,
    /// Neither take the build from the cache nor put it there.
    pub skip_cache: bool,
    /// Keep the start of each test's input, output and answer in its result.
    pub keep_data: bool,
    /// Also run the tests that a failure has made pointless.
    pub all_tests: bool,
    /// Ends the work early with [`Error::Interrupted`].
    pub cancel: Cancel,
    /// The cores that several [`crate::ServedProblem`]s share, instead of `jobs`.
    pub seats: CorePool,
    /// Copy even large tests to the spool, so that each file is read only once.
    pub(crate) copies_tests: bool,
    /// If this is not empty, only the files with these paths may be the entry point.
    pub(crate) entries_among: Vec<String>,
}

/// Which tests to run.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub enum Selection {
    /// The problem's own groups.
    #[default]
    Own,
    /// The `*.in` and `*.txt` files of a folder, or one file, as one plain group. A file that holds a collection
    /// gives a test for each of its inputs.
    Folder(PathBuf),
    /// Inputs generated from these seeds and generator arguments, as one plain group.
    Seeds(Seeds, Vec<String>),
}
