//! Loads problems, compiles and runs submissions, validates their output and scores it.
//!
//! The engine knows no puzzle: a problem names its [`Validator`], [`Generator`] and [`Solver`], and the
//! caller supplies them as [`Builtins`], or it brings programs of its own, which a [`Jury`] runs.
//! It prints nothing: progress is an [`Event`], and the result a value.
//!
//! A submission's failure is a [`Verdict`]. A failure of the caller, the problem or the judge is an [`Error`].

/// A regular expression that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("it is valid"));
        &*REGEX
    }};
}

mod audition;
mod build;
mod cache;
mod case;
mod compare;
mod config;
mod doctor;
mod error;
mod event;
mod examiner;
mod generate;
mod isolation;
mod judge;
mod judgement;
mod jury;
mod language;
mod matching;
mod package;
mod parallel;
mod plugin;
mod problem;
mod round;
mod scheme;
mod score;
mod settings;
mod spool;
mod stamps;
mod station;
mod stress;
mod submission;
mod suite;
mod test;
mod tester;
mod text;
mod toolchain;
mod units;
mod verdict;
mod verify;
mod workshop;

pub use bytesize::ByteSize;
pub use compare::{Comparison, Contestant, Duel, SizeBand, relative_score};
pub use config::Config;
pub use doctor::{CacheDiagnosis, Diagnosis, LanguageDiagnosis, Obstacle, TierDiagnosis, diagnose};
pub use error::Error;
pub use event::{Event, Listener};
pub use examiner::{Examiner, Transcript};
pub use generate::{Generation, check_test_data, generate_seeds, rebuild_test_data};
pub use isolation::confinement;
pub use judge::{Options, judge, judge_spooled};
pub use judge_sandbox::{Cancel, Isolation, Limits, serve_if_supervisor};
pub use judgement::{Compilation, Excerpt, GroupResult, Judgement, SpooledJudgement, TestResult};
pub use jury::{Check, Jury, Solution, check, solve};
pub use parallel::Seats;
pub use plugin::{Builtins, Fault, Generator, Replay, Solver, Validation, Validator};
pub use problem::{Catalog, GroupSummary, Member, Problem, ProblemSet, Standings};
pub use station::{LanguageSummary, Station};
pub use stress::{Counterexample, Stress, StressRequest};
pub use submission::litter::is_litter;
pub use submission::{HandIn, Submission};
pub use suite::Selection;
pub use text::Document;
pub use units::{Seeds, parse_size, parse_time, show_size, show_time};
pub use verdict::Verdict;
pub use verify::{ExampleResult, Finding, Verification};

/// What the judge's crates offer each other. It is no interface, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::generate::stale_data;
    pub use crate::submission::litter::{
        is_installed, is_tool_made, is_tools_folder, is_tools_name, may_be_source,
    };
    pub use crate::submission::{Room, TIE_ADVICE};
}
