//! Loads problems, compiles and runs submissions, validates their output and scores it.
//!
//! The engine knows no puzzle: a problem names its [`Validator`], [`Generator`] and [`Solver`], and the
//! caller supplies them as [`Builtins`], or the problem brings programs of its own.
//! The engine prints nothing: progress is an [`Event`], and the result is a value.
//!
//! A submission's failure is a [`Verdict`]. A failure of the caller, the problem or the judge is an [`Error`].
//!
//! Each folder is a layer that imports only those below it. From the top they are `samples`, `authoring`,
//! `standalone`, `run`, `frameworks`, `validator`, `build`, `submission`, `format`, `problem`, `scoring` and `config`.
//! Any layer may import the other modules.

/// A regular expression that is compiled once.
#[doc(hidden)]
#[macro_export]
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("it is valid"));
        &*REGEX
    }};
}

mod authoring;
mod build;
mod compat;
mod config;
mod error;
mod format;
mod frameworks;
mod hash;
mod ignored;
mod location;
mod parallel;
mod paths;
mod plugin;
mod problem;
mod python_modules;
mod results;
mod run;
mod samples;
mod scoring;
mod spool;
mod standalone;
mod submission;
mod syntax;
mod text;
mod units;
mod validator;

pub use bytesize::ByteSize;
pub use judge_sandbox::{Cancel, Isolation, Limits, serve_if_supervisor};

pub use self::authoring::{
    CacheDiagnosis, Comparison, Contestant, Counterexample, Diagnosis, Duel, ExampleResult, Finding,
    Generation, LanguageDiagnosis, Obstacle, SizeBand, Stress, StressRequest, TierDiagnosis, Verification,
    diagnose, relative_score,
};
pub use self::compat::*;
pub use self::config::{Config, LanguageSummary, Options, Selection, confinement};
pub use self::error::Error;
pub use self::format::{Catalog, Member, ProblemSet, Standings};
pub use self::plugin::{Builtins, Fault, Generator, Replay, Solver, Validation, Validator};
pub use self::problem::{GroupSummary, Problem};
pub use self::results::{
    Compilation, Event, Excerpt, GroupResult, Judgement, Listener, SpooledJudgement, TestKind, TestResult,
    Verdict,
};
pub use self::run::{Check, Solution, Transcript, judge, judge_spooled};
pub use self::submission::{HandIn, Submission};
pub use self::text::Document;
pub use self::units::{Seeds, parse_size, parse_time, show_size, show_time};

/// What the judge's crates offer each other. It is no interface, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::authoring::{Export, ExportRequest, Loss, PackageVersion, export};
    pub use crate::authoring::{
        check_test_data, compare, draw_secret_tests, generate_seeds, has_drawable_tests,
        pack_with_secret_tests, rebuild_test_data, stale_data, stress, verify,
    };
    pub use crate::config::restore_temporary_folder;
    pub use crate::format::{Colour, ContestFile, ContestProblem};
    pub use crate::ignored::{
        base_name, is_framework, is_ignored, is_installed, is_tool_made, is_tools_folder, is_tools_name,
        may_be_source,
    };
    pub use crate::parallel::CorePool;
    pub use crate::paths::{has_ending, stem};
    pub use crate::problem::{PublicFile, TestSummary};
    pub use crate::run::{Attachment, RenderedStatement, Statement, Statements};
    pub use crate::run::{Context, OpenProblem, PreparedProblem, check, discover, solve};
    pub use crate::samples::{
        Crash, LooseFiles, Place, ReceivedProblem, SampleOptions, SampleResult, SampleRun, Session,
        save_failure, stress_loose_files,
    };
    pub use crate::standalone::{
        Bytes, RunLanguage, RunLimits, RunProgram, RunRequest, RunResult, RunStatus, StandaloneRunner, Start,
        run_for_problem,
    };
    pub use crate::submission::{
        CommandOptions, JudgingError, Room, Tie, is_in_any_language, is_surely_source, public_java_class,
        sources_at,
    };
    pub use crate::text::replace as replace_file;
}
