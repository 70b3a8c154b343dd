//! Runs the processes of a submission together with the problem's manager, as CMS does.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use judge_sandbox::{Ending, Limit, Limits, Outcome, Process};
use rustix::fs::{CWD, Mode, mkfifoat};

use super::feedback::Decision;
use super::program::ValidatorRun;
use crate::build::{Command, Executable};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::plugin::Validation;
use crate::problem::{Communication, TestData};

/// The names of the two pipes in the working folder of a process.
const FROM_MANAGER: &str = "from-manager.fifo";
const TO_MANAGER: &str = "to-manager.fifo";

/// Gives the outcome of all the processes together, and the manager's decision. The outcome's standard output is the
/// manager's.
pub(crate) fn communicate(
    manager: &ValidatorRun,
    submission: &Executable,
    rules: Communication,
    limits: Limits,
    data: TestData,
) -> Result<(Outcome, Decision)> {
    let mut commands = Vec::new();
    let mut pipes = Vec::new();
    for number in 0..rules.processes {
        let (command, own_pipes) = connect(manager, submission, rules, number)?;
        commands.push(command);
        pipes.push(own_pipes);
    }
    let own_command = manager.command(data, &[])?.with_arguments(pipes.iter().flatten());
    let mut own_limits = manager.limits();
    own_limits.cpu += limits.cpu * rules.processes as u32;
    own_limits.wall += limits.wall * rules.processes as u32;
    let processes: Vec<Process> = (commands.iter().zip(&pipes))
        .map(|(command, pipes)| Process { sandbox: command.sandbox(), job: command.job(&[], limits), pipes })
        .collect();
    let (own, outcomes) =
        manager.sandbox().communicate(&own_command.job(data.input, own_limits), &processes)?;

    let mut outcome = together(outcomes, limits);
    let has_lost_its_reader = |ending: Ending| ending == Ending::Signalled(libc::SIGPIPE);
    let decision = match outcome.ending {
        Ending::Exited(0) if has_lost_its_reader(own.ending) => {
            let message = "it ended before it had read all that the manager sent".to_owned();
            Decision::Final(Validation { message, ..Validation::default() })
        }
        Ending::Exited(0) => manager.decision(&own, data.settings.scale)?,
        // The manager has stopped reading, which it does when it has found a fault.
        ending if has_lost_its_reader(ending) => match manager.decision(&own, data.settings.scale) {
            Ok(rejection) if !rejection.accepts() => rejection,
            _ => Decision::RunFailed,
        },
        _ => Decision::RunFailed,
    };
    outcome.stdout = own.stdout;
    Ok((outcome, decision))
}

/// Makes the pipes of one process, and gives its command and the manager's paths to them. Each side has hard links of
/// its own, so that no process can put something else where the manager will look.
fn connect<'e>(
    manager: &ValidatorRun,
    submission: &'e Executable,
    rules: Communication,
    number: usize,
) -> Result<(Command<'e>, [PathBuf; 2])> {
    let mut command = submission.command_in_new_folder(&Tree::new(), &[FROM_MANAGER, TO_MANAGER])?;
    let link = |name: &str| {
        let path = manager.folder().join(format!("{number}-{name}"));
        mkfifoat(CWD, &path, Mode::RUSR | Mode::WUSR)?;
        fs::hard_link(&path, command.path_of(name)).map(|()| path)
    };
    let pipes = [link(TO_MANAGER).map_err(Error::temporary)?, link(FROM_MANAGER).map_err(Error::temporary)?];
    if rules.names_pipes {
        command = command.with_arguments([FROM_MANAGER, TO_MANAGER]);
    } else {
        let line = format!("exec \"$@\" <{FROM_MANAGER} >{TO_MANAGER}");
        command = command.started_through(["/bin/sh", "-c", &line, "sh"].map(OsString::from));
    }
    Ok((command.with_arguments(rules.numbers_processes.then(|| number.to_string())), pipes))
}

/// The time is the sum of all the processes', and the memory that of the largest. The first that has failed of its own
/// accord gives the ending.
fn together(mut outcomes: Vec<Outcome>, limits: Limits) -> Outcome {
    let cpu = outcomes.iter().map(|outcome| outcome.cpu).sum();
    let wall = outcomes.iter().map(|outcome| outcome.wall).max().unwrap_or_default();
    let memory = outcomes.iter().map(|outcome| outcome.memory).max().unwrap_or_default();
    outcomes.sort_by_key(|outcome| match outcome.ending {
        Ending::Exceeded(Limit::Wall) => 2,
        Ending::Exceeded(_) => 0,
        Ending::Signalled(libc::SIGPIPE) => 3,
        Ending::Exited(0) => 4,
        _ => 1,
    });
    let mut outcome = outcomes.swap_remove(0);
    outcome.cpu = cpu;
    outcome.wall = wall;
    outcome.memory = memory;
    if cpu > limits.cpu && !matches!(outcome.ending, Ending::Exceeded(_)) {
        outcome.ending = Ending::Exceeded(Limit::Cpu);
    }
    outcome
}
