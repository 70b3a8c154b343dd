//! Checks a run from any API or from a page, puts it into the queue, and waits for it.

use std::time::Duration;

use judge_engine::internal::{CommandOptions, RunLanguage, RunLimits, RunProgram, RunRequest, RunResult};
use judge_engine::{HandIn, show_size};
use judge_report::internal::compact;
use tokio::time::{Instant, timeout};

use super::app::{App, Shared};
use super::error::{HttpError, HttpResult};
use super::scope::OwnProblem;
use super::submitting::{check_names, check_size};
use crate::db::Database;
use crate::limits::{
    RUN_FILES, RUN_FILES_SIZE, RUN_WAIT, RUN_WORDS, RUN_WORDS_SIZE, WAITING_RUNS, WAITING_RUNS_SIZE,
};
use crate::secret::uuid;
use crate::store::{Api, Caller, NewRun, QueuedRun, State, StoredRun};

/// The database is read this often without a signal.
const POLL: Duration = Duration::from_secs(1);

impl App {
    /// Lists the languages that a run may be in. A server without a worker needs no compilers of its own.
    pub(super) fn run_languages(&self) -> impl Iterator<Item = &RunLanguage> {
        self.runner.languages().iter().filter(|language| self.can_run(language))
    }

    pub(super) fn run_language(&self, name: &str) -> Option<&RunLanguage> {
        self.runner.language(name).filter(|language| self.can_run(language))
    }

    fn can_run(&self, language: &RunLanguage) -> bool {
        language.is_installed || !self.service.has_worker
    }

    pub(super) fn expect_runs(&self, caller: &Caller) -> HttpResult<()> {
        let is_on = self.service.allows_own_input
            && self.contest.as_ref().is_none_or(|own| own.file.allows_own_input);
        let refusal = "running a program on your own input is switched off here";
        if is_on || caller.is_teacher() { Ok(()) } else { Err(HttpError::forbidden(refusal)) }
    }

    pub(super) fn expect_own_input(&self, caller: &Caller, problem: &OwnProblem) -> HttpResult<()> {
        self.expect_runs(caller)?;
        let within = problem.within.as_ref();
        if within.is_some_and(|own| own.assignment.rules.refuses_own_input && !own.membership.is_staff()) {
            Err(HttpError::forbidden(
                "running a program on your own input is switched off in this assignment",
            ))
        } else if !problem.served.opened.problem().takes_own_input() {
            Err(HttpError::refused("a program for this problem cannot be run on an input alone"))
        } else {
            Ok(())
        }
    }

    /// Checks a run that has no problem. The `details` are stored for its API.
    pub(super) fn admit_run(&self, api: Api, request: &RunRequest, details: String) -> HttpResult<NewRun> {
        check_files(&request.program)?;
        check_words(request)?;
        if let Some(language) = self.runner.admit(&request.program)?
            && self.run_language(language).is_none()
        {
            return Err(HttpError::refused(format!(
                "the language {language} is not installed on this server"
            )));
        }
        Ok(NewRun {
            name: uuid()?,
            api,
            problem: String::new(),
            request: compact(request),
            details,
            callback: None,
        })
    }

    /// Checks a run that is built like a submission to the problem. Its result keeps `kept_bytes` of each stream.
    pub(super) fn admit_own_input(
        &self,
        caller: &Caller,
        problem: &OwnProblem,
        hand_in: &HandIn,
        input: Vec<u8>,
        kept_bytes: u64,
    ) -> HttpResult<NewRun> {
        self.expect_own_input(caller, problem)?;
        check_size(hand_in)?;
        check_names(hand_in)?;
        let opened = &problem.served.opened;
        opened.admit(hand_in)?;
        let limits = RunLimits { kept_bytes, ..opened.limits().into() };
        Ok(NewRun {
            name: uuid()?,
            api: Api::Own,
            problem: problem.served_key(),
            request: compact(RunRequest::new(RunProgram::of_hand_in(hand_in), input, limits)),
            details: String::new(),
            callback: None,
        })
    }

    /// Returns once the runs are on disk, and so blocks. It gives `None` if the caller has too many in the queue.
    pub(super) fn queue_runs(&self, caller: &Caller, runs: &[NewRun]) -> HttpResult<Option<Vec<QueuedRun>>> {
        self.expect_runs(caller)?;
        Ok(self.database.add_runs(caller, runs)?)
    }

    pub(super) fn queue_run(&self, caller: &Caller, run: NewRun) -> HttpResult<Option<QueuedRun>> {
        Ok(self.queue_runs(caller, &[run])?.and_then(|mut queued| queued.pop()))
    }
}

pub(super) fn too_many_waiting() -> HttpError {
    let limit = format!("{WAITING_RUNS} runs, or {} of them", show_size(WAITING_RUNS_SIZE));
    HttpError::too_many(format!("you have reached the queue's limit of {limit}"), 1)
}

/// Checks the number and the size of the files that a run has so far.
pub(super) fn check_amount_of_files(count: usize, bytes: u64) -> HttpResult<()> {
    if count > RUN_FILES || bytes > RUN_FILES_SIZE.as_u64() {
        let limit = format!("{} in {RUN_FILES} files", show_size(RUN_FILES_SIZE));
        return Err(HttpError::too_large(format!("the run's files are past the limit of {limit}")));
    }
    Ok(())
}

fn check_files(RunProgram { files, .. }: &RunProgram) -> HttpResult<()> {
    check_amount_of_files(files.len(), files.values().map(|bytes| bytes.0.len() as u64).sum())
}

fn check_words(request: &RunRequest) -> HttpResult<()> {
    let CommandOptions { compiler, linker, runtime } = &request.program.options;
    let words = || [&request.arguments, compiler, linker, runtime].into_iter().flatten();
    if words().count() > RUN_WORDS
        || words().map(|word| word.len() as u64).sum::<u64>() > RUN_WORDS_SIZE.as_u64()
    {
        let limit = format!("{} in {RUN_WORDS} words", show_size(RUN_WORDS_SIZE));
        Err(HttpError::too_large(format!("the arguments and options are past the limit of {limit}")))
    } else if words().any(|word| word.contains('\0')) {
        Err(HttpError::malformed("an argument or an option holds a null character"))
    } else {
        Ok(())
    }
}

/// Gives the run once it is done, or else once it has been in the queue for [`RUN_WAIT`].
pub(super) async fn wait_for(
    app: &Shared,
    caller: &Caller,
    run: &QueuedRun,
    wants_request: bool,
) -> HttpResult<StoredRun> {
    let mut changes = app.database.signals().watch(run.id);
    let mut stopping = app.stopping.subscribe();
    let end = Instant::now() + RUN_WAIT;
    loop {
        let token = caller.token.clone();
        let name = run.name.clone();
        let stored = app.query(move |database| database.run(&token, &name, wants_request)).await?;
        let stored = stored.ok_or_else(|| HttpError::not_found("the run has been removed"))?;
        match stored.state() {
            State::Done => return Ok(stored),
            State::Queued if Instant::now() >= end => return Ok(stored),
            _ => {}
        }
        tokio::select! {
            _ = timeout(POLL, changes.changed()) => {}
            _ = stopping.wait_for(|&is_stopping| is_stopping) => return Err(judge_engine::Error::Interrupted.into()),
        }
    }
}

/// Waits for a run that nobody will ask for again, and removes it, even if the caller goes away meanwhile. It gives
/// `None` if no worker has begun the run in time.
pub(super) async fn take_result(
    app: &Shared,
    caller: &Caller,
    run: QueuedRun,
) -> HttpResult<Option<RunResult>> {
    let _removal = Removal { database: app.database.clone(), id: run.id };
    Ok(wait_for(app, caller, &run, false).await?.result()?)
}

/// Removes a run when it is dropped. If that fails, the run is removed once it is old.
struct Removal {
    database: Database,
    id: i64,
}

impl Drop for Removal {
    fn drop(&mut self) {
        let database = self.database.clone();
        let id = self.id;
        tokio::task::spawn_blocking(move || database.remove_run(id));
    }
}
