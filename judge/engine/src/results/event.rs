//! Progress, for whoever wants to show it.

use super::judgement::TestResult;

/// Something that the engine has begun or finished.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The submission is being compiled as the language of this name.
    Compiling(&'a str),
    /// The header of this name is being compiled, once for all later submissions.
    Precompiling(&'a str),
    /// This many tests are being read or generated, and solved by the reference.
    Preparing(usize),
    /// One more of them is ready.
    Prepared,
    /// The submission is about to run on at most this many tests.
    Running(usize),
    /// One test has ended. Tests end in any order, and one after a failure in a gate may yet count as skipped.
    Tested(&'a TestResult),
    /// This many submissions are about to be judged.
    Judging(usize),
    /// One more of them is done.
    Judged,
    /// The problem's program or example of this name is being compiled.
    Building(&'a str),
    /// The work that these words describe begins. It has this many steps, each told by [`Self::Judged`].
    Stage(&'a str, usize),
    /// The submission waits in a server's queue, behind this many others.
    Queued(usize),
    /// One of the server's workers has begun with it.
    Claimed,
}

/// Receives events, from any thread.
pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);
