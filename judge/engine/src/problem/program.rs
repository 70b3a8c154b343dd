//! The programs that the judge runs on a problem's behalf.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::Limits;
use serde::Deserialize;

use super::sources::Sources;
use crate::location::Location;

/// A program's index among the problem's programs.
pub(crate) type ProgramId = usize;

#[derive(Debug, Clone)]
pub(crate) struct Program {
    pub(crate) role: Role,
    pub(crate) sources: Sources,
    pub(crate) protocol: Protocol,
    pub(crate) arguments: Vec<String>,
    pub(crate) limits: Limits,
    /// A reference that has limits of its own is not held to those of submissions.
    pub(crate) has_own_limits: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Validator,
    Interactor,
    InputValidator,
    Generator,
    Reference,
    Grader,
}

/// The arguments that a validator or interactor takes, and the exit statuses that it gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    #[default]
    Icpc,
    Testlib,
    /// The program's own arguments say which files it takes. In them, `{input}`, `{output}` and `{answer}` stand for
    /// the test's files, `{points}` for what it is worth, and `{score}` and `{message}` for files to write.
    #[serde(skip)]
    Templated(Report),
}

/// How a program of another judge tells its decision.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Report {
    /// It prints a share from 0 to 1, and a message on standard error.
    Cms,
    /// It prints a percentage. It finds the files `input`, `user_out` and `answer` in its working folder.
    Percent,
    /// It writes the points to `{score}`.
    ScoreFile,
    /// Any exit status but 0 rejects.
    Status,
    /// Status 0 accepts and 1 rejects.
    ZeroOrOne,
    /// It has testlib's exit statuses.
    Testlib,
    /// It has testlib's exit statuses, and gives a share as `partial 1/2`.
    Coci,
    /// The first words of testlib's message decide, and its points are a share or a percentage.
    Hydro,
    /// It is a manager, whose standard output goes to the checker.
    Output,
}

/// A generator or a reference is either built into the judge or one of the problem's programs.
pub(crate) enum Implementation<T: ?Sized> {
    Builtin(Arc<T>),
    Program(ProgramId),
}

impl Program {
    pub(crate) fn new(role: Role, location: Location) -> Self {
        let seconds = if matches!(role, Role::Validator | Role::Interactor) { 10 } else { 60 };
        Self {
            role,
            sources: location.into(),
            protocol: Protocol::Icpc,
            arguments: Vec::new(),
            limits: Limits::new(Duration::from_secs(seconds), ByteSize::gib(2), ByteSize::mib(256)),
            has_own_limits: false,
        }
    }

    /// What messages call it, such as `the validator check.py`.
    pub(crate) fn title(&self) -> String {
        format!("the {} {}", self.role, self.sources.location.name())
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Validator => "validator",
            Self::Interactor => "interactor",
            Self::InputValidator => "input validator",
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Grader => "grader",
        })
    }
}

impl<T: ?Sized> Implementation<T> {
    pub(crate) fn program(&self) -> Option<ProgramId> {
        if let Self::Program(program) = self { Some(*program) } else { None }
    }
}
