//! Runs command-line tests. Those that share a working folder are run together, once for each submission, so that
//! neither the number of threads nor a regrade can change their order.

mod memory_check;
mod needs;
mod shell;
mod test;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

pub(super) use self::needs::rule_out_missing_program;
use self::test::ScriptRun;
pub(super) use self::test::ScriptRunner;
use super::cores;
use crate::build::TestBuild;
use crate::error::{Error, Result};
use crate::problem::{Script, Step};
use crate::results::{TestResult, Verdict};

/// The results of a sequence's scripts, without their names. A script's error leaves the others their results.
type Results = Vec<Result<TestResult>>;
type Remembered = Arc<OnceLock<Result<Results>>>;

/// What one submission's sequences have given, by the hash of each and the time limit that it ran under.
#[derive(Default)]
pub(crate) struct Sequences(Mutex<HashMap<(String, Duration), Remembered>>);

impl ScriptRunner<'_, '_> {
    /// The result of one step, without a name. The first call for a sequence runs all of it.
    pub(super) fn result(self, step: &Step, sequences: &Sequences) -> Result<TestResult> {
        let scripts = &step.sequence.scripts;
        let mut remembered = Remembered::default();
        if scripts.len() > 1 {
            let mut known = sequences.0.lock().unwrap_or_else(PoisonError::into_inner);
            remembered = Arc::clone(known.entry((step.sequence.hash(), self.limits.cpu)).or_default());
        }
        remembered.get_or_init(|| self.run_fairly(scripts)).as_ref().map_err(Error::clone)?[step.index]
            .clone()
    }

    /// A test that a busy machine may have spoilt has changed the folder, so the whole sequence is repeated.
    fn run_fairly(self, scripts: &[Script]) -> Result<Results> {
        let build = match self.program.build_for(scripts[0].memory_check)? {
            Ok(build) => build,
            Err(log) => return Ok(vec![Ok(uninstrumented(log)); scripts.len()]),
        };
        let mut results = Results::new();
        let folder = build.executable.work_folder()?;
        needs::find_prerequisites(&folder, scripts, self.context.programs.builder()?.compile_limits)?;
        for script in scripts {
            let mut run = ScriptRun::new(self, script, build, &folder);
            let result = cores::shared(|| run.result());
            if run.is_doubtful {
                return self.run_alone(scripts, build, results.len());
            }
            results.push(result);
        }
        Ok(results)
    }

    /// The scripts up to the index `doubtful` have been run before.
    fn run_alone(self, scripts: &[Script], build: TestBuild, doubtful: usize) -> Result<Results> {
        let strict = Self { retries_near_misses: false, ..self };
        let folder = build.executable.work_folder()?;
        let run = |(index, script)| {
            let mut run = ScriptRun::new(strict, script, build, &folder);
            let attempts = if index <= doubtful { 2 } else { 1 };
            Ok(TestResult { attempts, ..cores::alone(|| run.result())? })
        };
        Ok(scripts.iter().enumerate().map(run).collect())
    }
}

/// The result of a test for whose memory check the submission could not be built.
fn uninstrumented(log: &str) -> TestResult {
    let message = "does not compile with the flags of the memory check".to_owned();
    let mut result = TestResult::unrun("", Verdict::CompileError, message);
    result.validation.explanation = Some(log.to_owned());
    result
}
