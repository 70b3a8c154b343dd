//! What to run, on which input, and under which limits.

use std::collections::BTreeMap;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::{Limits, Restrictions};
use serde::{Deserialize, Serialize};

use super::bytes::Bytes;
use crate::hash::Key;
use crate::submission::{CommandOptions, HandIn};

/// One run of a program.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunRequest {
    /// What is built and started.
    pub program: RunProgram,
    /// Its standard input.
    pub input: Bytes,
    /// Its arguments, which no shell reads.
    pub arguments: Vec<String>,
    /// What it may use.
    pub limits: RunLimits,
    /// Whether standard error goes to standard output.
    pub merges_streams: bool,
    /// It is run this often, unless it fails or the runs together pass the wall limit. The result has the last run's
    /// output, and the means of the measurements.
    pub repeats: u32,
}

/// The files of a program, and how they are built.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunProgram {
    /// The contents of its files by their paths.
    pub files: BTreeMap<String, Bytes>,
    /// How the program among them is found.
    pub start: Start,
    /// What is added to the language's commands.
    pub options: CommandOptions,
}

/// How the program among some files is found.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// It is found as a submission's is.
    Detected {
        /// The language, instead of detecting it.
        language: Option<String>,
        /// The file with the entry point, instead of detecting it.
        entry: Option<String>,
    },
    /// One file is given to the compiler, whatever its ending. The others lie beside it as they are.
    Entry {
        /// The id of its language.
        language: String,
        /// Its path.
        path: String,
        /// The class to start, if that is not named after the file.
        class: Option<String>,
        /// Whether a script's syntax is checked before it is started.
        checks_syntax: bool,
    },
    /// Commands build and start it, and may use every language that is installed.
    Commands {
        /// A script for bash. It is empty if there is nothing to build.
        build: String,
        /// The program to start, and its first arguments.
        run: Vec<String>,
    },
}

/// What a run may use.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct RunLimits {
    /// The limit on CPU time.
    pub cpu: Duration,
    /// The limit on elapsed time.
    pub wall: Duration,
    /// The limit on resident memory.
    pub memory_bytes: u64,
    /// The limit on each stream and each file.
    pub output_bytes: u64,
    /// The result keeps this much of each stream.
    pub kept_bytes: u64,
    /// The limits on the stack and on the address space are ignored for a program that needs a runtime.
    pub restrictions: Restrictions,
}

impl RunRequest {
    /// A single run with no arguments.
    pub fn new(program: RunProgram, input: Vec<u8>, limits: RunLimits) -> Self {
        Self {
            program,
            input: Bytes(input),
            arguments: Vec::new(),
            limits,
            merges_streams: false,
            repeats: 1,
        }
    }
}

impl RunProgram {
    /// The program that a submission of these files would have.
    pub fn of_hand_in(hand_in: &HandIn) -> Self {
        let files = hand_in.contents().map(|(name, bytes)| (name.to_owned(), Bytes(bytes.to_vec())));
        let start = Start::Detected { language: hand_in.language.clone(), entry: hand_in.entry.clone() };
        Self { files: files.collect(), start, options: CommandOptions::default() }
    }

    pub(super) fn hand_in(&self) -> HandIn {
        let mut hand_in = HandIn::default();
        self.files.iter().for_each(|(name, bytes)| hand_in.add_file(name.clone(), bytes.0.clone()));
        if let Start::Detected { language, entry } = &self.start {
            hand_in.language.clone_from(language);
            hand_in.entry.clone_from(entry);
        }
        hand_in
    }

    pub(super) fn add_to(&self, key: &mut Key) {
        key.add(format!("{:?} {:?}", self.start, self.options));
        for (name, bytes) in &self.files {
            key.add(name).add(&bytes.0);
        }
    }
}

impl RunLimits {
    /// No result keeps more than this of a stream.
    pub const MOST_KEPT: ByteSize = ByteSize::mib(4);

    pub(super) fn for_sandbox(self) -> Limits {
        let mut limits = Limits::new(self.cpu, ByteSize(self.memory_bytes), ByteSize(self.output_bytes));
        limits.wall = self.wall;
        limits
    }
}

impl From<Limits> for RunLimits {
    fn from(Limits { cpu, wall, memory, output, .. }: Limits) -> Self {
        Self {
            cpu,
            wall,
            memory_bytes: memory.as_u64(),
            output_bytes: output.as_u64(),
            kept_bytes: Self::MOST_KEPT.as_u64(),
            restrictions: Restrictions::default(),
        }
    }
}
