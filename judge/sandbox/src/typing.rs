//! Types a command's input line by line, and finds out how much it had printed when it read each line.
//!
//! A sleeping command may be waiting for input, or only for time to pass. So a line is merely offered to it, and is
//! taken back unless it is read soon. During an offer the pipe of standard output is kept full, so the command can
//! print nothing. Whatever it printed therefore came either before it read the line or after the offer, and the result
//! does not depend on timing.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::activity::{Activity, Side};
use crate::error::Error;
use crate::job::{Ending, Job, Limit, Outcome};
use crate::sandbox::Sandbox;
use crate::system;

/// A line is offered once this many samples in a row have found the command asleep. Without that wait, a runtime that
/// reads all that is ready, as Java's does, could take two lines at once.
const SLEEP_SAMPLES: u32 = 2;
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const OFFER_TIME: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };

/// What came of a run whose input was typed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TypedRun {
    /// Its outcome. If it asked for more lines than there are, it was stopped then, which counts as the status 0.
    pub outcome: Outcome,
    /// For each time that it asked for a line, this is the size that its standard output had then.
    pub requests: Vec<usize>,
}

/// A pipe that holds one page. The caller has both ends open a second time, so that its own calls never block.
struct Pipe {
    reader: File,
    writer: File,
}

/// The caller's side of the command's standard input and output.
struct Streams {
    input: Pipe,
    output: Pipe,
    printed: Vec<u8>,
}

impl Sandbox<'_> {
    /// Runs `job`, and gives it each line of its input only when it asks for one.
    #[doc(hidden)]
    pub fn run_typing(&self, job: &Job) -> Result<TypedRun, Error> {
        let (input, stdin, _) = Pipe::new()?;
        let (output, _, stdout) = Pipe::new()?;
        let mut streams = Streams { input, output, printed: Vec::new() };
        // The caller stands in for an interactor that is always waiting, so all of the command's sleep counts as idle.
        let activity = Activity::new()?;
        activity.note(Side::Interactor, true)?;
        let mut run = self.begin(job, stdin.as_fd(), stdout.as_fd(), Some((Side::Submission, &activity)))?;

        let is_overlong = |printed: &[u8]| printed.len() as u64 > job.limits.output.as_u64();
        let mut lines = job.input.split_inclusive(|&byte| byte == b'\n');
        let mut line = lines.next();
        let mut is_line_begun = false;
        let mut requests = Vec::new();
        let mut earlier_samples = 0;
        while !run.has_ended(Some(streams.output.reader.as_fd()), POLL_INTERVAL)? {
            let has_printed = streams.collect()?;
            let samples = activity.sleep_of(Side::Submission);
            earlier_samples = if has_printed { samples } else { earlier_samples.min(samples) };
            if is_overlong(&streams.printed) {
                run.kill();
            } else if samples - earlier_samples >= SLEEP_SAMPLES {
                // After the last line, a space shows whether the command wants more, and gives it no line to act on.
                let taken = streams.offer(line.unwrap_or(b" "))?;
                earlier_samples = activity.sleep_of(Side::Submission);
                if taken == 0 {
                    continue;
                } else if !is_line_begun {
                    requests.push(streams.printed.len());
                }
                let Some(offered) = line else {
                    run.kill();
                    while !run.has_ended(None, POLL_INTERVAL)? {}
                    let mut outcome = Outcome { stdout: streams.printed, ..run.finish()? };
                    if !matches!(outcome.ending, Ending::Exceeded(_)) {
                        outcome.ending = Ending::Exited(0);
                    }
                    return Ok(TypedRun { outcome, requests });
                };
                is_line_begun = taken < offered.len();
                line = if is_line_begun { Some(&offered[taken..]) } else { lines.next() };
            }
        }
        let mut outcome = run.finish()?;
        streams.collect()?;
        if is_overlong(&streams.printed) {
            outcome.ending = Ending::Exceeded(Limit::Output);
        }
        Ok(TypedRun { outcome: Outcome { stdout: streams.printed, ..outcome }, requests })
    }
}

impl Streams {
    /// Reads what the command has printed, and tells whether there was anything.
    fn collect(&mut self) -> io::Result<bool> {
        let bytes = self.output.take()?;
        self.printed.extend(&bytes);
        Ok(!bytes.is_empty())
    }

    /// Lets the command read from `line` for a moment, and tells how many bytes it has read.
    fn offer(&self, line: &[u8]) -> io::Result<usize> {
        if self.output.put(&vec![0; rustix::param::page_size()])? == 0 {
            return Ok(0);
        }
        let offered = self.input.put(line)?;
        // The pipe has room again once it is empty.
        match poll(&mut [PollFd::new(&self.input.writer, PollFlags::OUT)], Some(&OFFER_TIME)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let left = self.input.take()?.len();
        self.output.take()?;
        Ok(offered.saturating_sub(left))
    }
}

impl Pipe {
    /// Also gives the two ends that a command can have.
    fn new() -> io::Result<(Self, PipeReader, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        system::shrink_pipe(reader.as_fd())?;
        let path = format!("/proc/self/fd/{}", reader.as_raw_fd());
        let open = |options: &mut OpenOptions| options.custom_flags(libc::O_NONBLOCK).open(&path);
        let pipe =
            Self { reader: open(File::options().read(true))?, writer: open(File::options().write(true))? };
        Ok((pipe, reader, writer))
    }

    /// Tells how many of the bytes had room. A whole page has room only in an empty pipe.
    fn put(&self, bytes: &[u8]) -> io::Result<usize> {
        zero_if_blocked((&self.writer).write(bytes))
    }

    /// Empties the pipe in one step.
    fn take(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; rustix::param::page_size()];
        let size = zero_if_blocked((&self.reader).read(&mut bytes))?;
        bytes.truncate(size);
        Ok(bytes)
    }
}

fn zero_if_blocked(size: io::Result<usize>) -> io::Result<usize> {
    size.or_else(|error| if error.kind() == ErrorKind::WouldBlock { Ok(0) } else { Err(error) })
}
