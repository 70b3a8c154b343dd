//! The kinds of task in which a submission is more than a whole program between standard input and output.

use std::collections::{BTreeMap, BTreeSet};

use crate::hash::Tree;

/// How a submission gets its input and gives its output.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Channel {
    #[default]
    Streams,
    /// A file with one of these names in the working folder takes the place of the stream.
    Files { input: Option<String>, output: Option<String> },
    /// It talks with the problem's interactor, which is a manager in the style of CMS.
    Manager(Communication),
    /// It is started twice. Its arguments are the number of the step and a file, which the first step leaves for the
    /// second.
    TwoSteps,
}

/// How the processes of a submission are connected to the manager.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Communication {
    pub(crate) processes: usize,
    /// Whether a process is given the paths of its two pipes. Otherwise they are its standard input and output.
    pub(crate) names_pipes: bool,
    /// Whether a process is told its number, which counts from 0.
    pub(crate) numbers_processes: bool,
}

/// The problem's code that is built together with each submission, and calls it.
#[derive(Default)]
pub(crate) struct LinkedGraders {
    /// The keys are the ids of languages.
    pub(crate) files: BTreeMap<String, Tree>,
    /// The grader imports the submission under this name, so a lone source is given it.
    pub(crate) module: Option<String>,
    /// These lines are put before a source in C or C++.
    pub(crate) preamble: String,
}

/// The names under which the outputs of an output-only task are handed in. It is empty for any other task.
pub(crate) type OutputNames = BTreeSet<String>;

impl Channel {
    /// An empty name stands for the stream.
    pub(crate) fn of_files(input: &str, output: &str) -> Self {
        let name = |name: &str| (!name.is_empty()).then(|| name.to_owned());
        match (name(input), name(output)) {
            (None, None) => Self::Streams,
            (input, output) => Self::Files { input, output },
        }
    }
}

impl Communication {
    /// Real tasks have up to a dozen.
    pub(crate) const MOST_PROCESSES: usize = 32;
}
