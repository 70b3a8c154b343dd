//! The model of a problem, which knows no file format. Whatever differs between formats is a value here, and the
//! format's loader sets it.

mod assignment;
mod attribution;
mod comparison;
mod example;
pub(crate) mod libraries;
mod list;
mod model;
mod other_runner;
mod outline;
mod plan;
mod program;
mod public_file;
mod recipe;
mod rules;
mod script;
mod secret;
mod self_contained;
mod sources;
mod statement;
mod suite;
mod surroundings;
mod task;
mod test;
mod test_files;

pub(crate) use self::assignment::{Assignment, Case, FrameworkName, UnitTests};
pub(crate) use self::attribution::Attribution;
pub(crate) use self::comparison::{BoundedRegex, Comparison, Method, NormalForm};
pub(crate) use self::example::{Example, Expectation, VerdictSet, matches};
pub(crate) use self::list::ListedTest;
pub use self::model::Problem;
pub(crate) use self::other_runner::{ExpectedReport, OtherRunner, ReportFormat};
pub use self::outline::TestSummary;
pub(crate) use self::plan::{Listing, inputs_in};
pub(crate) use self::program::{Implementation, Program, ProgramId, Protocol, Report, Role};
pub use self::public_file::PublicFile;
pub(crate) use self::public_file::{FILE_LIMIT, PICTURES, is_about_the_solution};
pub(crate) use self::recipe::{GeneratorCall, Origin, Recipe};
pub(crate) use self::rules::{Harness, SelfTest, Timing, ValidationRules};
pub(crate) use self::script::{
    Input, Invocation, MemoryCheck, Output, OutputCheck, Prerequisite, Script, ShellLine, Status, Step, Turn,
};
pub(crate) use self::secret::{SECRET_FOLDER, SEED_LIST};
pub(crate) use self::sources::{Constants, Sources, read_tree};
pub(crate) use self::statement::{Dialect, StatementFiles, Translation};
pub use self::suite::GroupSummary;
pub(crate) use self::suite::{Aggregation, Group, MOST_TESTS, Scoring, Suite, too_many_tests};
pub(crate) use self::surroundings::{PackageFolder, Surroundings};
pub(crate) use self::task::{Channel, Communication, LinkedGraders};
pub(crate) use self::test::{
    Action, Arguments, Check, InputCheck, Matching, Scale, Source, Test, TestData, TestSettings,
};
pub(crate) use self::test_files::{AnswerSource, Frame, GeneratorRun, InputSource, TestFiles};
