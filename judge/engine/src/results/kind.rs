//! The kinds of test, whose results are shown in different words.

/// What a test runs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum TestKind {
    /// It gives an input to the submission's program, and validates the output.
    #[default]
    Program,
    /// It runs a command line.
    Command,
    /// It runs one of the teacher's unit tests.
    Unit,
}

impl TestKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Program => "program",
            Self::Command => "command",
            Self::Unit => "unit",
        }
    }

    /// The one with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Program, Self::Command, Self::Unit].into_iter().find(|kind| kind.name() == name)
    }
}
