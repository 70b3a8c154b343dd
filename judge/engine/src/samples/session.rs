//! Runs a source on its samples, once or after each change to them.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::find::{Found, find};
use super::runner::{self, SampleOptions, SampleRun};
use super::source::SourceFiles;
use super::stamps::Stamps;
use crate::config::{Config, Options};
use crate::error::{Error, Result};
use crate::results::Listener;

/// The files are looked at this often, and must then stay the same for this long.
const POLL_INTERVAL: Duration = Duration::from_millis(15);
/// An editor may remove or empty a file before it writes the new one. That state is given this long to pass.
const LONGEST_SAVE: Duration = Duration::from_millis(500);

/// One source, with the files that it was last seen with.
pub struct Session<'a> {
    config: &'a Config,
    options: &'a Options,
    choices: &'a SampleOptions,
    source: &'a Path,
    stamps: Stamps,
    files: Result<(SourceFiles, Found)>,
}

impl<'a> Session<'a> {
    /// Reads the source and looks for its samples. What goes wrong there is the error of [`Self::run`].
    pub fn new(
        config: &'a Config,
        options: &'a Options,
        choices: &'a SampleOptions,
        source: &'a Path,
    ) -> Self {
        let mut stamps = Stamps::default();
        let files = SourceFiles::read(source, config, options, &mut stamps)
            .and_then(|files| Ok((files, find(config, source, &choices.samples, &mut stamps)?)));
        Self { config, options, choices, source, stamps, files }
    }

    /// Compiles the source and runs it on each sample.
    pub fn run(&self, listener: Listener) -> Result<SampleRun> {
        let files @ (_, found) = self.files.as_ref().map_err(Error::clone)?;
        if found.samples.is_empty() {
            let advice = match self.choices.samples[..] {
                [] => "no samples were found for it; put an input in 1.in beside it, and the answer in 1.out",
                _ => "the folders that were named hold no samples, such as 1.in with 1.out",
            };
            let lines = Vec::from_iter([advice].into_iter().chain(found.notes.iter().map(String::as_str)));
            return Err(Error::file(self.source.display(), lines.join("\n")));
        }
        runner::run(self.config, self.options, self.choices, self.source, files, listener)
    }

    /// Returns once the source, a file that it includes, a sample or the settings have changed since they were read.
    pub fn wait_for_change(&mut self) -> Result<()> {
        let mut has_changed = false;
        loop {
            self.pause()?;
            // A folder that another program keeps changing must not put the run off.
            if has_changed && self.stamps.are_files_current() {
                return Ok(());
            } else if !self.stamps.are_current() {
                self.wait_for_source()?;
                let next = Self::new(self.config, self.options, self.choices, self.source);
                has_changed |= !next.stamps.has_same_files(&self.stamps);
                *self = next;
            }
        }
    }

    fn wait_for_source(&self) -> Result<()> {
        let started = Instant::now();
        while !self.source.metadata().is_ok_and(|file| file.len() > 0) && started.elapsed() < LONGEST_SAVE {
            self.pause()?;
        }
        Ok(())
    }

    fn pause(&self) -> Result<()> {
        sleep(POLL_INTERVAL);
        if self.options.cancel.is_set() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
