//! What the engine gives its caller: verdicts, judgements, and events that tell of progress.

mod event;
mod judgement;
mod kind;
mod verdict;

pub use self::event::{Event, Listener};
pub(crate) use self::judgement::Tests;
pub use self::judgement::{Compilation, Excerpt, GroupResult, Judgement, SpooledJudgement, TestResult};
pub use self::kind::TestKind;
pub use self::verdict::Verdict;
