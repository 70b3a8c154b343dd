//! Runs the teacher's command once, and collects its report.

use judge_sandbox::{Ending, Limits, Outcome};

use crate::build::{Executable, FileContents};
use crate::error::Result;
use crate::frameworks::report_formats::{self, REPORT_LIMIT, Report};
use crate::paths::folder_of;
use crate::problem::{OtherRunner, ReportFormat};
use crate::run::cores;
use crate::text;
use crate::units::show_size;

pub(super) struct Run {
    pub(super) outcome: Outcome,
    /// The report's text, or why there is none.
    pub(super) text: Result<String, NoReport>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NoReport {
    Missing,
    TooLarge,
}

impl Run {
    /// Runs the command in a fresh copy of the build. A run that a busy machine may have spoilt is repeated.
    pub(super) fn of(runner: &OtherRunner, built: &Executable, limits: Limits) -> Result<Self> {
        let start = || Self::once(runner, built, limits);
        let first = cores::shared(start)?;
        if cores::is_doubtful(&first.outcome, limits.cpu) { cores::alone(start) } else { Ok(first) }
    }

    fn once(runner: &OtherRunner, built: &Executable, limits: Limits) -> Result<Self> {
        let folder = built.work_folder()?;
        let line = runner.report.as_deref().map(removal).unwrap_or_default() + &runner.command;
        let mut outcome = folder.shell(&line, &[], &[], limits)?;
        let contents = match &runner.report {
            Some(path) => folder.read(path, REPORT_LIMIT)?,
            None if outcome.stdout.len() as u64 > REPORT_LIMIT.as_u64() => FileContents::TooLarge,
            None => FileContents::Bytes(std::mem::take(&mut outcome.stdout)),
        };
        let text = match contents {
            FileContents::Bytes(bytes) if !bytes.trim_ascii().is_empty() => {
                Ok(folder.without_own_path(&text::decode(&bytes)))
            }
            FileContents::TooLarge => Err(NoReport::TooLarge),
            _ => Err(NoReport::Missing),
        };
        // Many runners explain on standard output why they have written no report.
        let said = [&outcome.stdout[..], &outcome.stderr].concat();
        outcome.stderr = folder.without_own_path(&String::from_utf8_lossy(&said)).into();
        Ok(Self { outcome, text })
    }

    /// Gives the report, or says why there is none that can be read.
    pub(super) fn report(&self, format: ReportFormat) -> Result<Report, String> {
        match &self.text {
            Ok(text) => report_formats::parse(format, text)
                .map_err(|cause| format!("the report cannot be read: {cause}")),
            Err(NoReport::Missing) => Err("there is no report".to_owned()),
            Err(NoReport::TooLarge) => {
                Err(format!("the report is larger than the limit of {}", show_size(REPORT_LIMIT)))
            }
        }
    }

    /// Whether bash could not find or start a program, and nothing was reported.
    pub(super) fn lacks_program(&self) -> bool {
        self.text.is_err() && matches!(self.outcome.ending, Ending::Exited(126 | 127))
    }
}

/// The bash line that removes a report which was handed in or built. It runs confined, so it may follow any link.
fn removal(report: &str) -> String {
    let path = format!("./{report}");
    let [file, folder] = [&path, folder_of(&path)].map(|path| shlex::try_quote(path).unwrap_or_default());
    format!("rm -rf {file} && mkdir -p {folder} || exit 1\n")
}
