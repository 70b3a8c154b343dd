//! Watches a command until it ends or passes a limit, ends everything, and reports.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::gate::Gate;
use super::launch::Command;
use super::sample::{self, Sample, Sampler};
use super::{Supervisor, memory};
use crate::beacon::{Beacon, Side};
use crate::process_tree::{self, Process};
use crate::protocol::{Report, Request, Usage, WAITING_FACTOR};
use crate::system::{self, Exit, Reaped};
use crate::{Ending, Limit};

/// How often usage is sampled. The command's exit is noticed at once.
const TICK: Duration = Duration::from_millis(10);
/// The same for a command that may have this much memory, as a compiler may. It cannot pass its limit by a
/// greater share than a test can, and sampling would otherwise add a twelfth to a short build.
const SLOW_TICK: (Duration, u64) = (Duration::from_millis(50), 2 << 30);

pub(super) struct Run<'a> {
    supervisor: &'a Supervisor<'a>,
    request: &'a Request,
    /// A host's is not kept, so that its guest notices when it closes it.
    stdout: Option<OwnedFd>,
    stderr: OwnedFd,
    seat: Option<(Side, Beacon)>,
    command: Command,
    gate: Gate<'a>,
    sampler: Sampler,
    used: Usage,
    /// The CPU time of the processes that were reaped here.
    reaped_cpu: Duration,
    /// The time in which no thread wanted a core or an answer from the gate, and the time that answers took.
    idle: Duration,
    /// In a dialogue, the time that the host had computed or slept at the last sample.
    hosts_time: Duration,
    /// How the command's first process ended.
    ended: Option<Ending>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        supervisor: &'a Supervisor,
        request: &'a Request,
        [_, stdout, stderr]: [OwnedFd; 3],
        seat: Option<(Side, Beacon)>,
        command: Command,
    ) -> Self {
        Self {
            supervisor,
            request,
            stdout: (request.side != Some(Side::Host)).then_some(stdout),
            stderr,
            seat,
            gate: Gate::new(supervisor, command.pid, request.allowed.memory_bytes),
            command,
            sampler: Sampler::default(),
            used: Usage::default(),
            reaped_cpu: Duration::ZERO,
            idle: Duration::ZERO,
            hosts_time: Duration::ZERO,
            ended: None,
        }
    }

    pub(super) fn finish(mut self) -> io::Result<Report> {
        let watched = self.watch();
        self.used.wall = self.command.started.elapsed();
        if self.ended.is_none() {
            // The whole group in one step, which no fork can outrun. Its leader is not reaped, so the id is its.
            system::kill_group(self.command.pid);
        }
        let is_empty = process_tree::end_all(|exit| self.account(exit));
        self.used.output_bytes = self.output_bytes()?;

        let workplace = &self.supervisor.workplace;
        let is_untouched = workplace.is_untouched();
        let ending = match watched? {
            stopped @ Ending::Exceeded(_) => stopped,
            Ending::Signalled(libc::SIGXFSZ) => Ending::Exceeded(Limit::Output),
            ended if ended != Ending::Exited(0) && workplace.is_full() => Ending::Exceeded(Limit::Space),
            // The wall limit is only there to stop a run, so one that ended by itself is not held to it.
            ended => self.exceeded(&[]).map_or(ended, Ending::Exceeded),
        };
        if matches!(ending, Ending::Exited(1..) | Ending::Signalled(_)) && workplace.is_disk_full() {
            return Err(io::Error::other("the disk that holds the temporary folder is full"));
        }
        if ending == Ending::Signalled(libc::SIGSEGV) {
            self.gate.note_request(memory::image_size(&self.request.command[0]).unwrap_or(0));
        }
        Ok(Report {
            ending,
            used: self.used,
            refusals: self.gate.refusals,
            is_clean: is_empty && is_untouched,
        })
    }

    fn watch(&mut self) -> io::Result<Ending> {
        let listener = self.supervisor.confinement.listener.as_ref();
        let is_roomy = self.request.allowed.memory_bytes >= SLOW_TICK.1 && self.seat.is_none();
        let tick = if is_roomy { SLOW_TICK.0 } else { TICK };
        let mut last_sample = self.command.started;
        let mut next_sample = self.command.started + tick;
        loop {
            let [_, is_abandoned, is_asked] =
                self.news(next_sample.saturating_duration_since(Instant::now()))?;
            while let Reaped::One(exit) = system::reap() {
                self.account(exit);
            }
            if let Some(ending) = self.ended {
                return Ok(ending);
            } else if is_abandoned {
                return Ok(Ending::Signalled(libc::SIGKILL));
            } else if let Some(listener) = listener.filter(|_| is_asked) {
                // Without this, a run that only asks, as a fork bomb does, would never pass a limit.
                let before = own_cpu();
                self.gate.serve(listener);
                self.idle += own_cpu().saturating_sub(before);
            }
            let now = Instant::now();
            if now >= next_sample {
                // After a long gap, as when the whole machine stood still, one sample must not decide.
                let gap = (now - last_sample).min(self.request.allowed.wall / 4);
                if let Some(limit) = self.sample(gap)? {
                    return Ok(Ending::Exceeded(limit));
                }
                // Sampling a crowd on a busy machine must leave as much time again for its questions.
                let pause = if is_asked { tick.max(now.elapsed()) } else { tick };
                (last_sample, next_sample) = (now, Instant::now() + pause);
            }
        }
    }

    /// Whether the command has ended, the caller has gone, and the gate is asked. Waits up to `time` for one.
    fn news(&self, time: Duration) -> io::Result<[bool; 3]> {
        let listener = self.supervisor.confinement.listener.as_ref().map(AsFd::as_fd);
        system::ready(
            [Some(self.command.handle.as_fd()), Some(self.supervisor.socket.as_fd()), listener],
            time,
        )
    }

    /// The samples miss the last tick. The kernel's own account of a reaped process does not.
    fn account(&mut self, exit: Exit) {
        self.reaped_cpu += exit.cpu;
        self.used.cpu = self.used.cpu.max(self.reaped_cpu);
        self.used.memory_bytes = self.used.memory_bytes.max(exit.memory_bytes);
        if exit.pid == Some(self.command.pid) {
            self.ended = Some(exit.ending);
        }
    }

    fn sample(&mut self, gap: Duration) -> io::Result<Option<Limit>> {
        let may_have_children = self.gate.has_forked || self.supervisor.confinement.listener.is_none();
        let mut processes = if may_have_children { process_tree::descendants() } else { Vec::new() };
        if processes.is_empty() {
            processes.push(Process::new(self.command.pid));
        }
        let sample = self.sampler.sample(&processes, self.reaped_cpu);
        // A run that waits for this process looks asleep, and on a busy machine it waits long.
        let is_asleep = !sample.is_runnable && !self.news(Duration::ZERO)?.contains(&true);
        self.count_idle_time(&processes, &sample, is_asleep, gap)?;
        let shared_bytes = self.gate.shared_files.bytes();
        self.used = Usage {
            cpu: self.used.cpu.max(sample.cpu),
            wall: self.command.started.elapsed(),
            memory_bytes: memory::peak(
                &processes,
                shared_bytes,
                self.used.memory_bytes,
                self.request.allowed.memory_bytes,
            ),
            output_bytes: self.output_bytes()?,
        };
        Ok(self.exceeded(&processes).or_else(|| overdue(&self.used, self.idle, self.request.allowed.wall)))
    }

    /// A side of a dialogue is not idle while it waits for the other to work. A guest that has made a backlog is,
    /// but only for as long as the host computes or sleeps: a machine that slows the host must not fail the guest.
    fn count_idle_time(
        &mut self,
        processes: &[Process],
        sample: &Sample,
        is_asleep: bool,
        gap: Duration,
    ) -> io::Result<()> {
        let Some((side, beacon)) = &self.seat else {
            self.idle += if is_asleep { gap } else { Duration::ZERO };
            return Ok(());
        };
        let is_pausing = *side == Side::Host && is_asleep && sample::is_pausing(processes);
        beacon.note(*side, is_asleep && !sample.is_held_up && !is_pausing)?;
        let is_partner_busy = beacon.sleep_of(side.other()) == 0;
        let hosts_progress = beacon.hosts_time().saturating_sub(self.hosts_time);
        self.hosts_time += hosts_progress;
        if is_asleep && (is_pausing || !is_partner_busy) {
            self.idle += gap;
        } else if is_asleep && self.has_backlog()? {
            self.idle += hosts_progress;
        }
        if *side == Side::Host {
            beacon.note_hosts_time(self.idle + sample.cpu)?;
        }
        Ok(())
    }

    /// Whether the pipe to the host is full.
    fn has_backlog(&self) -> io::Result<bool> {
        let Some(stdout) = &self.stdout else { return Ok(false) };
        Ok(poll(&mut [PollFd::new(stdout, PollFlags::OUT)], Some(&Timespec::default()))? == 0)
    }

    fn exceeded(&self, processes: &[Process]) -> Option<Limit> {
        let used = &self.used;
        let allowed = &self.request.allowed;
        [
            (Limit::Memory, used.memory_bytes > allowed.memory_bytes),
            (Limit::Output, used.output_bytes > allowed.output_bytes),
            (Limit::Space, self.supervisor.workplace.is_overfull(processes, allowed.output_bytes)),
            (Limit::Cpu, used.cpu > allowed.cpu),
        ]
        .into_iter()
        .find_map(|(limit, is_past)| is_past.then_some(limit))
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
