//! Watches a command until it ends or passes a limit, ends everything, and reports.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::calls::CallHandler;
use super::launch::Command;
use super::memory;
use super::sample::{self, Sample, Sampler};
use super::work_folders::WorkFolders;
use crate::activity::{Activity, Side};
use crate::confine::Confinement;
use crate::job::{Ending, Limit};
use crate::process_tree::{self, Process};
use crate::protocol::{Report, Request, Setup, Usage, WAITING_FACTOR};
use crate::system::{self, Exit, Reaped};

/// Usage is sampled this often. The command's exit is noticed at once.
const TICK: Duration = Duration::from_millis(10);
/// A command with a memory limit this high, such as a compiler, is sampled less often. It cannot pass its limit by
/// a greater share than a test can, and sampling would otherwise add a twelfth to a short build.
const HIGH_MEMORY_LIMIT: u64 = 2 << 30;
const SLOW_TICK: Duration = Duration::from_millis(50);

/// What all the runs of one supervisor share.
pub(super) struct Supervisor<'a> {
    pub(super) socket: &'a UnixStream,
    pub(super) setup: &'a Setup,
    pub(super) confinement: Confinement,
    pub(super) folders: WorkFolders<'a>,
}

pub(super) struct Run<'a> {
    supervisor: &'a Supervisor<'a>,
    request: &'a Request,
    /// An interactor's output is not held open here, so that the submission notices when the interactor closes it.
    stdout: Option<OwnedFd>,
    stderr: OwnedFd,
    interaction: Option<(Side, Activity)>,
    command: Command,
    calls: CallHandler<'a>,
    sampler: Sampler,
    used: Usage,
    /// The CPU time of the processes that were reaped here.
    reaped_cpu: Duration,
    /// The time in which the run slept, plus the CPU time that was spent here on answering its system calls.
    idle: Duration,
    /// The time in which the run computed or was ready to.
    runnable: Duration,
    /// In an interaction, the time that the interactor had computed or slept at the last sample.
    interactor_time: Duration,
    /// How the command's first process ended.
    ended: Option<Ending>,
    /// Whether a warm process has reported that.
    is_reported: bool,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        supervisor: &'a Supervisor,
        request: &'a Request,
        [_, stdout, stderr]: [OwnedFd; 3],
        interaction: Option<(Side, Activity)>,
        command: Command,
    ) -> Self {
        let Supervisor { setup, confinement, .. } = supervisor;
        Self {
            supervisor,
            request,
            stdout: (request.side != Some(Side::Interactor)).then_some(stdout),
            stderr,
            interaction,
            calls: CallHandler::new(setup, &confinement.proc, &command, request),
            command,
            sampler: Sampler::default(),
            used: Usage::default(),
            reaped_cpu: Duration::ZERO,
            idle: Duration::ZERO,
            runnable: Duration::ZERO,
            interactor_time: Duration::ZERO,
            ended: None,
            is_reported: false,
        }
    }

    /// Watches a warm process until it is ready, and gives what it has used. The inner error says why it cannot serve.
    pub(super) fn start_up(mut self) -> io::Result<Result<Usage, &'static str>> {
        self.watch()?;
        Ok(if !self.is_reported {
            Err("the interpreter ends or passes a limit before it is ready to fork")
        } else if !self.calls.is_safe_to_fork() {
            Err("the interpreter's start-up makes a thread, a process or shared memory")
        } else {
            Ok(Usage { wall: self.command.started.elapsed(), ..self.used })
        })
    }

    /// The report's `is_clean` covers only the processes. A warm process is left alive if nothing else is.
    pub(super) fn finish(mut self) -> io::Result<Report> {
        let watched = self.watch();
        self.used.wall = self.command.started.elapsed();
        if self.ended.is_none() && self.command.warm.is_none() {
            // Killing the group is one step, so no fork escapes it. The leader is unreaped, so the id is not reused.
            system::kill_group(self.command.pid);
        }
        let is_only_warm_left =
            self.is_reported && (!self.calls.has_forked || process_tree::descendants().is_empty());
        let is_clean = is_only_warm_left || process_tree::end_all(|exit| self.account(exit));
        self.used.output_bytes = self.output_bytes()?;

        let folders = &self.supervisor.folders;
        let ending = match watched? {
            stopped @ Ending::Exceeded(_) => stopped,
            Ending::Signalled(libc::SIGXFSZ) => Ending::Exceeded(Limit::Output),
            ended if ended != Ending::Exited(0) && folders.is_full() => Ending::Exceeded(Limit::Space),
            // The wall limit is only there to stop a run, so one that ended by itself is not held to it.
            ended => self.exceeded(&[]).map_or(ended, Ending::Exceeded),
        };
        if matches!(ending, Ending::Exited(1..) | Ending::Signalled(_)) && folders.is_disk_full() {
            return Err(io::Error::other("the disk that holds the temporary folder is full"));
        }
        if ending == Ending::Signalled(libc::SIGSEGV) {
            self.calls.note_request(memory::image_size(&self.request.command[0]).unwrap_or(0));
        }
        let waited = self.runnable.saturating_sub(self.used.cpu);
        let refusals = self.calls.refusals;
        Ok(Report { ending, used: self.used, waited, refusals, is_clean, warm_start_failure: None })
    }

    fn watch(&mut self) -> io::Result<Ending> {
        let listener = self.supervisor.confinement.listener.as_ref();
        let is_slow = self.request.allowed.memory_bytes >= HIGH_MEMORY_LIMIT && self.interaction.is_none();
        let tick = if is_slow { SLOW_TICK } else { TICK };
        let mut last_sample = self.command.started;
        let mut next_sample = self.command.started + tick;
        loop {
            let [_, is_caller_gone, is_asked] =
                self.poll_events(next_sample.saturating_duration_since(Instant::now()))?;
            while let Reaped::One(exit) = system::reap() {
                self.account(exit);
            }
            if let Some(ending) = self.ended {
                return Ok(ending);
            } else if is_caller_gone {
                return Ok(Ending::Signalled(libc::SIGKILL));
            } else if let Some(listener) = listener.filter(|_| is_asked) {
                // Answering counts as the run's time. Otherwise a fork bomb, which only asks, would pass no limit.
                let before = own_cpu();
                self.calls.serve(listener, &Vec::from_iter(self.stdout.iter().chain([&self.stderr])));
                self.idle += own_cpu().saturating_sub(before);
            }
            if let Some(exit @ Exit { ending, .. }) = self.calls.reported_exit.take() {
                self.is_reported = true;
                self.account(exit);
                return Ok(ending);
            }
            let now = Instant::now();
            if now >= next_sample {
                // After a long gap, as when the whole machine stood still, one sample must not decide.
                let gap = (now - last_sample).min(self.request.allowed.wall / 4);
                if let Some(limit) = self.sample(gap)? {
                    return Ok(Ending::Exceeded(limit));
                }
                // Sampling many processes is slow on a busy machine, so their calls get as much time again.
                let pause = if is_asked { tick.max(now.elapsed()) } else { tick };
                last_sample = now;
                next_sample = Instant::now() + pause;
            }
        }
    }

    /// Waits up to `time`, and tells whether the command has ended, the caller has gone, and a call needs an answer.
    fn poll_events(&self, time: Duration) -> io::Result<[bool; 3]> {
        let listener = self.supervisor.confinement.listener.as_ref().map(AsFd::as_fd);
        let files = [Some(self.command.handle.as_fd()), Some(self.supervisor.socket.as_fd()), listener];
        system::ready(files, time)
    }

    /// Adds the kernel's figures for a reaped process, which also cover the time after the last sample.
    fn account(&mut self, exit: Exit) {
        // A warm process's figures include its earlier children. If it dies unasked, the machine has killed it.
        if exit.pid == self.command.warm && exit.pid != Some(self.command.pid) {
            self.ended.get_or_insert(Ending::Signalled(libc::SIGKILL));
            return;
        }
        self.reaped_cpu += exit.cpu;
        self.used.cpu = self.used.cpu.max(self.reaped_cpu);
        self.used.memory_bytes = self.used.memory_bytes.max(exit.memory_bytes);
        if exit.pid == Some(self.command.pid) {
            self.ended = Some(exit.ending);
        }
    }

    fn sample(&mut self, gap: Duration) -> io::Result<Option<Limit>> {
        let may_have_children = self.calls.has_forked || self.supervisor.confinement.listener.is_none();
        let mut processes = if may_have_children { process_tree::descendants() } else { Vec::new() };
        if processes.is_empty() {
            processes.push(Process::new(self.command.pid));
        }
        let sample = self.sampler.sample(&processes, self.reaped_cpu);
        self.count_idle_time(&processes, &sample, gap)?;
        self.runnable += if sample.is_runnable { gap } else { Duration::ZERO };
        let shared_bytes = self.calls.shared_files.bytes();
        let allowed = &self.request.allowed;
        let used = &mut self.used;
        used.cpu = used.cpu.max(sample.cpu);
        used.wall = self.command.started.elapsed();
        used.memory_bytes = memory::peak(&processes, shared_bytes, used.memory_bytes, allowed.memory_bytes);
        self.used.output_bytes = self.output_bytes()?;
        Ok(self.exceeded(&processes).or_else(|| overdue(&self.used, self.idle, allowed.wall)))
    }

    /// In an interaction, a side is not idle while it waits for the other to work. A submission that has filled its
    /// pipe is idle, but only while the interactor computes or sleeps, so that a busy machine cannot fail it.
    fn count_idle_time(&mut self, processes: &[Process], sample: &Sample, gap: Duration) -> io::Result<()> {
        // A run that waits for this process looks asleep, and on a busy machine it waits long.
        let is_asleep = !sample.is_runnable && !self.poll_events(Duration::ZERO)?.contains(&true);
        let Some((side, activity)) = &self.interaction else {
            self.idle += if is_asleep { gap } else { Duration::ZERO };
            return Ok(());
        };
        let is_pausing = *side == Side::Interactor && is_asleep && sample::is_pausing(processes);
        activity.note(*side, is_asleep && !sample.is_held_up && !is_pausing)?;
        let is_partner_busy = activity.sleep_of(side.other()) == 0;
        let interactor_progress = activity.interactor_time().saturating_sub(self.interactor_time);
        self.interactor_time += interactor_progress;
        if is_asleep && (is_pausing || !is_partner_busy) {
            self.idle += gap;
        } else if is_asleep && self.has_backlog()? {
            self.idle += interactor_progress;
        }
        if *side == Side::Interactor {
            activity.note_interactor_time(self.idle + sample.cpu)?;
        }
        Ok(())
    }

    /// Whether the pipe to the interactor is full.
    fn has_backlog(&self) -> io::Result<bool> {
        let Some(stdout) = &self.stdout else { return Ok(false) };
        Ok(poll(&mut [PollFd::new(stdout, PollFlags::OUT)], Some(&Timespec::default()))? == 0)
    }

    fn exceeded(&self, processes: &[Process]) -> Option<Limit> {
        let used = &self.used;
        let allowed = &self.request.allowed;
        let limits = [
            (Limit::Memory, used.memory_bytes > allowed.memory_bytes),
            (Limit::Output, used.output_bytes > allowed.output_bytes),
            (Limit::Space, self.supervisor.folders.is_overfull(processes, allowed.output_bytes)),
            (Limit::Cpu, used.cpu > allowed.cpu),
        ];
        limits.into_iter().find_map(|(limit, is_past)| is_past.then_some(limit))
    }

    /// The size of the larger of the two streams.
    fn output_bytes(&self) -> io::Result<u64> {
        let mut streams = self.stdout.iter().chain([&self.stderr]);
        streams.try_fold(0, |most, stream| Ok((rustix::fs::fstat(stream)?.st_size as u64).max(most)))
    }
}

fn own_cpu() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// The wall limit counts the time that a run slept or computed, and not the time that it waited for a core.
fn overdue(used: &Usage, idle: Duration, allowed: Duration) -> Option<Limit> {
    if used.wall > allowed && idle + used.cpu > allowed {
        Some(Limit::Wall)
    } else if used.wall > allowed.saturating_mul(WAITING_FACTOR) {
        Some(if idle > used.cpu.max(allowed / 4) { Limit::Wall } else { Limit::Waiting })
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waiting_for_a_core_is_not_held_against_a_run() {
        let table = [
            (2900, 0, 2900, None),
            (3010, 5, 3005, Some(Limit::Wall)),
            (9000, 900, 10, None),
            (15_010, 900, 10, Some(Limit::Waiting)),
            (15_010, 0, 10, Some(Limit::Waiting)),
            (15_010, 100, 2000, Some(Limit::Wall)),
        ];
        for (wall, cpu, idle, limit) in table {
            let [wall, cpu, idle] = [wall, cpu, idle].map(Duration::from_millis);
            let used = Usage { cpu, wall, ..Usage::default() };
            assert_eq!(overdue(&used, idle, Duration::from_secs(3)), limit, "{wall:?} {cpu:?} {idle:?}");
        }
    }
}
