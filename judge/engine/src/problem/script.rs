//! A command-line test: the files that it starts with, the commands that it runs, and what they must bring about.

use std::fmt;
use std::sync::Arc;

use super::comparison::Comparison;
use crate::config::LimitChanges;
use crate::hash::{Key, Tree};

/// What one command-line test does, in the order of these fields.
#[derive(Clone, Default)]
pub(crate) struct Script {
    /// The file and line that describe it, for errors.
    pub(crate) place: String,
    /// The programs that must be installed. The first word of a shell line need not be listed.
    pub(crate) needs: Vec<String>,
    /// The packages that must be installed. They are looked for before the first script of its sequence runs.
    pub(crate) prerequisites: Vec<Prerequisite>,
    /// These are written into the working folder, and replace any files of the same names.
    pub(crate) files: Arc<Tree>,
    /// All of the test's commands get these environment variables.
    pub(crate) variables: Vec<(String, String)>,
    /// These lines may well compile, so they get at least the compiler's limits. So do those in `after`.
    pub(crate) before: Vec<ShellLine>,
    pub(crate) command: Invocation,
    pub(crate) input: Input,
    /// How the command's limits differ from the problem's.
    pub(crate) limits: LimitChanges,
    pub(crate) memory_check: Option<MemoryCheck>,
    pub(crate) status: Status,
    /// An output that none of these names may hold anything.
    pub(crate) checks: Vec<OutputCheck>,
    /// These lines run after the checks, even if those have failed.
    pub(crate) after: Vec<ShellLine>,
}

/// Something that the machine must have, without which a test is the judge's error.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Prerequisite {
    /// This line for bash succeeds if it is there.
    pub(crate) probe: String,
    /// The error's message if it is not, with the way to install it.
    pub(crate) missing: String,
}

/// The command that a test is about.
#[derive(Debug, Clone)]
pub(crate) enum Invocation {
    /// The program that the judge has built from the submission, with these arguments.
    Program(Vec<String>),
    /// A line for bash, in which [`Invocation::PROGRAM`] stands for that program.
    Shell(String),
}

/// A line for bash that runs before or after a test's command.
#[derive(Debug, Clone)]
pub(crate) struct ShellLine {
    pub(crate) text: String,
    /// Whether the test fails if the line does. Otherwise its failure is ignored.
    pub(crate) must_succeed: bool,
}

#[derive(Clone)]
pub(crate) enum Input {
    /// Standard input holds these bytes from the start.
    Bytes(Vec<u8>),
    /// Each line is typed when the program asks for it. The checks of standard output see what follows the last one.
    Dialogue(Vec<Turn>),
}

/// One occasion on which the program must ask for a line of input.
#[derive(Debug, Clone)]
pub(crate) struct Turn {
    /// The program must have printed this since the turn before. It may be empty.
    pub(crate) prompt: String,
    /// The line that is typed, without its line end. Only the last turn may lack one, and the test then ends there.
    pub(crate) reply: Option<String>,
}

/// A tool that watches the command, and fails the test if it finds a fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MemoryCheck {
    Valgrind,
    /// The address sanitizer and the one for undefined behaviour, with which the submission is built again.
    Sanitizers,
}

/// The exit status that a command must have. A crash is none of these, unless a shell line expects its very number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Is(i32),
    NotZero,
    Any,
}

/// A condition on one thing that a command has written.
#[derive(Clone)]
pub(crate) struct OutputCheck {
    pub(crate) output: Output,
    pub(crate) comparison: Comparison,
    pub(crate) expected: Vec<u8>,
    /// If the lines before the command write what is expected, this is the path of that file. The judge empties the
    /// file before those lines and again after them, so the submission neither chooses nor sees what is in it.
    pub(crate) made_at: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Output {
    Stdout,
    Stderr,
    /// The file at this path within the working folder.
    File(String),
}

/// A script among those that run in order in one working folder. Most tests have a folder to themselves.
#[derive(Clone)]
pub(crate) struct Step {
    pub(crate) sequence: Arc<Sequence>,
    pub(crate) index: usize,
}

pub(crate) struct Sequence {
    pub(crate) scripts: Vec<Script>,
    /// For each script, this is a hash of it and of all those before it.
    hashes: Vec<String>,
}

impl Step {
    /// Gives a step for each of the `scripts`, which share a working folder in this order.
    pub(crate) fn sequence(scripts: Vec<Script>) -> Vec<Self> {
        let mut key = Key::default();
        let hashes = scripts.iter().map(|script| script.add_to(&mut key).name()).collect();
        let sequence = Arc::new(Sequence { scripts, hashes });
        (0..sequence.scripts.len()).map(|index| Self { sequence: Arc::clone(&sequence), index }).collect()
    }

    pub(crate) fn script(&self) -> &Script {
        &self.sequence.scripts[self.index]
    }

    /// A hash of all that its result depends on, apart from the submission.
    pub(crate) fn hash(&self) -> &str {
        &self.sequence.hashes[self.index]
    }
}

impl Sequence {
    /// A hash of all its scripts.
    pub(crate) fn hash(&self) -> String {
        self.hashes.last().cloned().unwrap_or_default()
    }
}

impl Script {
    fn add_to<'k>(&self, key: &'k mut Key) -> &'k mut Key {
        let Self { needs, files, variables, before, command, input, .. } = self;
        let Self { limits, memory_check, status, checks, after, .. } = self;
        key.add(format!("{needs:?} {variables:?} {before:?} {command:?} {limits:?}"));
        key.add(format!("{memory_check:?} {status:?} {after:?} {}", checks.len())).add_tree(files);
        for OutputCheck { output, comparison, expected, made_at } in checks {
            key.add(format!("{output:?} {comparison:?} {made_at:?}")).add(expected);
        }
        match input {
            Input::Bytes(bytes) => key.add("bytes").add(bytes),
            Input::Dialogue(turns) => key.add("dialogue").add(format!("{turns:?}")),
        }
    }
}

impl OutputCheck {
    /// The error says why `expected` is no regular expression, if it has to be one.
    pub(crate) fn new(output: Output, comparison: Comparison, expected: Vec<u8>) -> Result<Self, String> {
        comparison.check_expected(&expected)?;
        Ok(Self { output, comparison, expected, made_at: None })
    }
}

impl Invocation {
    pub(crate) const PROGRAM: &str = "{program}";

    /// Replaces [`Self::PROGRAM`] in a shell line. The shell's own `${program}` stays as it is.
    pub(crate) fn with_program(line: &str, program: &str) -> String {
        let variable = format!("${}", Self::PROGRAM);
        Vec::from_iter(line.split(&variable).map(|part| part.replace(Self::PROGRAM, program))).join(&variable)
    }

    pub(crate) fn names_program(line: &str) -> bool {
        Self::with_program(line, "") != line
    }

    /// Whether it starts the program that the judge has built.
    pub(crate) fn runs_program(&self) -> bool {
        match self {
            Self::Program(_) => true,
            Self::Shell(line) => Self::names_program(line),
        }
    }
}

impl Status {
    pub(crate) fn allows(self, status: i32) -> bool {
        match self {
            Self::Is(expected) => status == expected,
            Self::NotZero => status != 0,
            Self::Any => true,
        }
    }
}

impl Default for Invocation {
    fn default() -> Self {
        Self::Program(Vec::new())
    }
}

impl Default for Input {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Default for Status {
    fn default() -> Self {
        Self::Is(0)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(status) => status.fmt(f),
            Self::NotZero => f.write_str("any other"),
            Self::Any => f.write_str("any"),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stdout => "standard output",
            Self::Stderr => "standard error",
            Self::File(path) => path,
        })
    }
}
