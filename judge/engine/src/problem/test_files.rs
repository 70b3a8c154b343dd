//! A test whose input and answer the problem's settings name one by one, as the formats of other judges do.

use std::sync::Arc;

use super::program::ProgramId;
use crate::error::Result;
use crate::location::Location;
use crate::text::{DATA_LIMIT, Document};

/// A test that is in several groups has the same `Arc<TestFiles>` in each, and is run only once.
#[derive(Clone)]
pub(crate) struct TestFiles {
    pub(crate) input: InputSource,
    pub(crate) answer: AnswerSource,
    pub(crate) frame: Option<Arc<Frame>>,
    /// In an output-only task, the output may be handed in under any of these names.
    pub(crate) output_names: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum InputSource {
    Empty,
    File(Location),
    Generator(GeneratorRun),
}

#[derive(Clone)]
pub(crate) enum AnswerSource {
    Empty,
    File(Location),
    Reference,
    /// The generator of the input writes the answer to its standard error.
    Generator,
}

/// A run of a generator that makes one input.
#[derive(Clone)]
pub(crate) struct GeneratorRun {
    pub(crate) program: ProgramId,
    pub(crate) arguments: Vec<String>,
    /// The generator writes the input to the file of this name, and not to its standard output.
    pub(crate) file: Option<String>,
}

/// What is put around every input.
#[derive(Default)]
pub(crate) struct Frame {
    pub(crate) header: Vec<u8>,
    pub(crate) footer: Vec<u8>,
    /// Whether a last line that lacks its line end is given one.
    pub(crate) ends_last_line: bool,
}

impl TestFiles {
    pub(crate) fn new(input: InputSource, answer: AnswerSource) -> Self {
        Self { input, answer, frame: None, output_names: Vec::new() }
    }

    pub(crate) fn input_file(&self) -> Option<&Location> {
        if let InputSource::File(file) = &self.input { Some(file) } else { None }
    }

    pub(crate) fn answer_file(&self) -> Option<&Location> {
        if let AnswerSource::File(file) = &self.answer { Some(file) } else { None }
    }

    pub(crate) fn generator(&self) -> Option<&GeneratorRun> {
        if let InputSource::Generator(run) = &self.input { Some(run) } else { None }
    }

    /// Reads an input that no generator makes.
    pub(super) fn read_input(&self) -> Result<Vec<u8>> {
        let stored = self.input_file().map(|file| file.read(DATA_LIMIT)?.into_clean()).transpose()?;
        Ok(self.framed(stored.unwrap_or_default()))
    }

    /// Reads the answer, unless a program makes it.
    pub(super) fn read_answer(&self) -> Result<Option<Document>> {
        match &self.answer {
            AnswerSource::Empty => Document::read("the empty answer", std::io::empty()).map(Some),
            AnswerSource::File(file) => file.read(DATA_LIMIT).map(Some),
            AnswerSource::Reference | AnswerSource::Generator => Ok(None),
        }
    }

    /// Gives an input in the form that submissions get.
    pub(crate) fn framed(&self, mut input: Vec<u8>) -> Vec<u8> {
        let Some(frame) = &self.frame else { return input };
        if frame.ends_last_line && input.last().is_some_and(|&last| last != b'\n') {
            input.push(b'\n');
        }
        input.splice(0..0, frame.header.iter().copied());
        input.extend(&frame.footer);
        input
    }
}

impl AnswerSource {
    /// The answer in this file if it is there, and otherwise the reference's.
    pub(crate) fn file_or_reference(file: Location) -> Self {
        if file.is_file() { Self::File(file) } else { Self::Reference }
    }
}
