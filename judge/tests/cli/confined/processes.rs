//! Other processes, the network, and the end of everything that a submission starts.

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use super::*;

/// Starts a child, and a grandchild that leaves the process group, and waits until both run.
fn family(desk: &Desk, then: &str) -> String {
    format!(
        "{} int ready[2]; pipe(ready); int child = !fork(); if (child && !fork()) setsid();
         close(ready[1]); if (child) {{ sleep(30); return 0; }} read(ready[0], ready, 1); {then}",
        desk.marking()
    )
}

fn leaves_nothing_running(desk: &Desk) {
    let test = desk.accepts_c(&family(desk, ""), "");
    assert!(figure(&test, "wall_ms") < 10_000.0, "{test}");
    assert_eq!(desk.marked_processes(), 0);

    desk.write_c(&family(desk, "sleep(30)"));
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let judge = desk.start_run("a.c", "");
        wait_until(|| desk.marked_processes() == 3);
        kill_process(Pid::from_child(&judge), signal).unwrap();
        let output = judge.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), output.stdout.len()), (Some(signal.as_raw()), 0));
        if signal == Signal::KILL {
            let killed = Instant::now();
            wait_until(|| desk.marked_processes() == 0 && desk.temporary_files().is_empty());
            assert!(killed.elapsed() < Duration::from_secs(20), "they ended by themselves");
        }
        assert_eq!(desk.marked_processes(), 0);
        desk.assert_tidy();
    }
}

#[test]
fn even_unconfined_nothing_outlives_its_test_or_the_judge() {
    leaves_nothing_running(&Desk::in_tier("none"));
}

in_both_tiers! {
    fn nothing_outlives_its_test_or_the_judge(desk) {
        leaves_nothing_running(desk);
    }

    fn no_connection_can_be_opened(desk) {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let _stream = UnixListener::bind(desk.path("stream")).unwrap();
        let _datagram = UnixDatagram::bind(desk.path("datagram")).unwrap();
        let _unnamed = UnixListener::bind_addr(&SocketAddr::from_abstract_name(desk.mark()).unwrap()).unwrap();
        let [tcp_port, udp_port] = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
        let definitions = format!(
            "#define AT(port) (void *)&(struct sockaddr_in){{AF_INET, htons(port), {{htonl(INADDR_LOOPBACK)}}}}, 16
             #define NAMED(name) (void *)&(struct sockaddr_un){{AF_UNIX, name}}, 1 + sizeof name
             #define STREAM {}\n#define DATAGRAM {}\n#define ABSTRACT \"\\0{}\"
             int paired(void) {{ int ends[2] = {{-1}}; socketpair(AF_UNIX, SOCK_DGRAM, 0, ends); return ends[0]; }}",
            desk.quoted("stream"), desk.quoted("datagram"), desk.mark(),
        );
        desk.refuses(&definitions, &[
            &format!("connect(socket(AF_INET, SOCK_STREAM, 0), AT({tcp_port}))"),
            &format!("sendto(socket(AF_INET, SOCK_DGRAM, 0), \"x\", 1, 0, AT({udp_port}))"),
            "connect(socket(AF_UNIX, SOCK_STREAM, 0), NAMED(STREAM))",
            "connect(socket(AF_UNIX, SOCK_STREAM, 0), NAMED(ABSTRACT))",
            "sendto(paired(), \"x\", 1, 0, NAMED(DATAGRAM))",
        ]);
    }

    fn neither_a_neighbour_nor_the_supervisor_can_be_touched(desk) {
        let mut neighbour = Command::new("sleep").arg("30").spawn().unwrap();
        let definitions = format!("int neighbour = {}; struct rlimit limit; cpu_set_t cores;", neighbour.id());
        desk.refuses(&definitions, &[
            "kill(neighbour, SIGCONT)",
            "kill(getppid(), 0)",
            "syscall(SYS_tgkill, neighbour, neighbour, 0)",
            "sigqueue(neighbour, 0, (union sigval){0})",
            "syscall(SYS_pidfd_open, neighbour, 0)",
            "prlimit(getppid(), RLIMIT_CORE, &limit, 0)",
            "setpriority(PRIO_PROCESS, neighbour, 19)",
            "(sched_getaffinity(0, sizeof cores, &cores), sched_setaffinity(neighbour, sizeof cores, &cores))",
        ]);
        // Whether these work without confinement depends on the host.
        let attempts = "REFUSED(ptrace(PTRACE_SEIZE, neighbour, 0, 0)) REFUSED(ptrace(PTRACE_SEIZE, getppid(), 0, 0))
                        REFUSED(kill(neighbour, SIGKILL)) REFUSED(kill(getppid(), SIGKILL)) REFUSED(unshare(CLONE_NEWUSER))
                        unsigned header[2] = {0x20080522}, sets[6]; if (syscall(SYS_capget, header, sets) || sets[1] || sets[4]) return 1";
        desk.accepts_c(&format!("{definitions} @{attempts}"), "");
        assert!(neighbour.try_wait().unwrap().is_none());
        neighbour.kill().and_then(|()| neighbour.wait()).unwrap();
    }

    fn its_own_processes_can_be_signalled(desk) {
        let statements = "int child = fork(), status; if (!child) { sleep(20); _exit(0); }
            if (kill(child, SIGTERM) || wait(&status) != child || WTERMSIG(status) != SIGTERM || kill(0, SIGCONT)) return 1";
        desk.accepts_c(statements, "");
    }

    fn hundreds_of_processes_are_refused_and_many_in_turn_are_not(desk) {
        let crowd = "int started = 0; for (int i = 0; i < 400; i++) { int child = fork(); if (!child) { sleep(20); _exit(0); } started += child > 0; }";
        desk.write_boards([6]).accepts_c(&format!("{} {crowd} if (started != 63 || errno != EAGAIN) return 1", desk.marking()), "-j 2");
        desk.run_c("for (int i = 0; i < 400; i++) if (thread(sleep_long)) return 1", "", "RE", "more than 64 processes or 256 threads");
        let bomb = format!("{} for (int i = 0; i < 8; i++) fork(); sleep(20)", desk.marking());
        desk.run_c(&bomb, "--time-limit 0.1s", "TLE", "64 processes");
        assert_eq!(desk.marked_processes(), 0);
        desk.accepts_c("for (int i = 0; i < 200; i++) { if (!fork()) _exit(0); if (wait(0) < 0) return 1; }", "");
    }

    fn a_childs_end_does_not_interrupt_a_fork(desk) {
        // As in a shell, the handler does not ask for calls to be restarted.
        let statements = "void note(int signal) {} @sigaction(SIGCHLD, &(struct sigaction){.sa_handler = note}, 0);
            for (int i = 0; i < 400; i++) { int child = fork(); if (child < 0) return 1; if (!child) _exit(0);
                if (i % 20 == 19) while (wait(0) > 0 || errno == EINTR); }";
        desk.accepts_c(statements, "");
    }

    fn the_judges_environment_and_open_files_are_not_found(desk) {
        desk.write("secret", "secret").write_c(
            r#"#include "judge.h"
               int of(int pid, char *name) { char path[99]; sprintf(path, "/proc/%d/%s", pid, name); return open(path, O_RDONLY); }
               @REFUSED(of(JUDGE, "environ")) REFUSED(of(JUDGE, "fd/7")) REFUSED(of(JUDGE, "cmdline"))
               REFUSED(of(getppid(), "fd/3")) REFUSED(of(getppid(), "mem"))
               for (int file = 3; file < 256; file++) REFUSED(fcntl(file, F_GETFD))
               for (char **variable = environ; *variable; variable++) if (strstr(*variable, "secret")) return 1"#,
        );
        desk.write("s/a.c", desk.read("a.c"));
        let start = ["sh", "-c", "echo \"#define JUDGE $$\" > s/judge.h; exec \"$@\" 7<secret", "sh"];
        for (options, verdict) in [("", "AC"), ("--isolation none", "WA")] {
            let mut command = desk.wrapped(&start, &desk.run_command("s", options));
            command.env("TOKEN", "secret");
            desk.reply(command, "").verdict(verdict);
        }
    }

    fn tests_run_at_the_same_time(desk) {
        desk.write_boards([6]).write_c(&format!("{} sleep(30)", desk.marking()));
        let mut judge = desk.start_run("a.c", "-j 2");
        wait_until(|| desk.marked_processes() == 2);
        kill_process(Pid::from_child(&judge), Signal::TERM).unwrap();
        judge.wait().unwrap();
    }
}
