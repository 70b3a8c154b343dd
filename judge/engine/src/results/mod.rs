//! What the engine gives its caller: verdicts, judgements, and events that tell of progress.

mod event;
mod judgement;
mod verdict;

pub use self::event::{Event, Listener};
pub(crate) use self::judgement::Tests;
pub use self::judgement::{Compilation, Excerpt, GroupResult, Judgement, SpooledJudgement, TestResult};
pub use self::verdict::Verdict;
