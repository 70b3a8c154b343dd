//! Does what a page says, and compares the output with what it shows. The developer's guide has the rules.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::*;

/// The address that the pages show. A server of the test's own stands in for it.
const SHOWN_URL: &str = "http://127.0.0.1:8080";

/// A reader's terminal, which remembers the exported variables and the server from one command to the next.
struct Terminal<'a> {
    desk: &'a Desk,
    exports: String,
    server: Option<Server>,
}

/// It is stopped when it is dropped.
struct Server {
    process: Child,
    url: String,
}

/// Writes the page's files and runs its commands, in their order. It gives the number of commands.
pub(crate) fn follow(desk: &Desk, page: &str) -> usize {
    let mut terminal = Terminal { desk, exports: String::new(), server: None };
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        if let Some((_, file)) = heading.split_once(' ') {
            desk.write(file, body);
        } else if heading == "console" {
            for step in format!("\n{body}").split("\n$ ").skip(1) {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                let printed = terminal.enter(command, shown);
                assert!(
                    fits(shown, &printed),
                    "$ {command}\nThe page shows:\n{shown}\nIt prints:\n{printed}"
                );
                commands += 1;
            }
        }
    }
    drop(terminal);
    desk.assert_tidy();
    commands
}

impl Terminal<'_> {
    /// Gives what the command prints on both of its streams.
    fn enter(&mut self, command: &str, shown: &str) -> String {
        if let Some(arguments) = command.strip_prefix("judge serve") {
            return self.serve(arguments.trim_end_matches('&'));
        }
        let needs_server = command.contains(SHOWN_URL) || command.contains("judge submit");
        assert!(self.server.is_some() || !needs_server, "{command}: the page has started no server");
        let url = self.server.as_ref().map_or(SHOWN_URL, |server| &server.url);
        let command = command.replace(SHOWN_URL, url);
        let reply = Reply::from(self.shell(&format!("exec 2>&1; {command}")).output().unwrap());
        let is_as_shown = match reply.status {
            0 => true,
            1 => !shown.is_empty(),
            2 => shown.starts_with("error:"),
            _ => false,
        };
        assert!(is_as_shown, "{command}: {reply:?}");
        if command.starts_with("export ") {
            self.exports += &format!("{command}\n");
        }
        reply.stdout
    }

    /// Starts a server on a free port, and gives the line that it prints once it answers there.
    fn serve(&mut self, arguments: &str) -> String {
        let mut command = self.shell(&format!("exec \"$0\" serve --listen 127.0.0.1:0 {arguments}"));
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.split_whitespace().last().expect("the server has not started").to_owned();
        self.exports += &format!("export JUDGE_SERVER={url}\n");
        let printed = line.replace(&url, SHOWN_URL);
        self.server = Some(Server { process, url });
        printed
    }

    /// In the script, `$0` is the judge's binary.
    fn shell(&self, script: &str) -> Command {
        let script = format!("judge() {{ \"$0\" \"$@\"; }}\n{}{script}", self.exports);
        let mut shell = self.desk.wrapped(&["sh", "-c", &script], &self.desk.command(&[]));
        shell.env("LC_ALL", "C").env("no_proxy", "127.0.0.1").stdin(Stdio::null());
        shell
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = kill_process(Pid::from_child(&self.process), Signal::TERM);
        let _ = self.process.wait();
    }
}

/// Whether the printed text is the shown one, in which `…` stands for what is left out.
fn fits(shown: &str, printed: &str) -> bool {
    let line_pattern = |line: &str| match line {
        "…" => r"(?:.*\n)*".to_owned(),
        _ => regex_lite::escape(line).replace('…', ".*") + r"\n",
    };
    let pattern: String = masked(shown).lines().map(line_pattern).collect();
    Regex::new(&format!("^{pattern}$")).unwrap().is_match(&masked(printed))
}

/// The text without what changes from run to run: measurements, and so the widths of columns. Blank lines go too,
/// and so does the warning of a busy machine.
fn masked(text: &str) -> String {
    let measurement = Regex::new(r"\b\d+ ms\b|\b\d+\.\d+ (?:s|MiB)\b").unwrap();
    let text = measurement.replace_all(text, "MEASURED");
    let lines =
        text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("The machine was busy"));
    lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" ") + "\n").collect()
}

#[test]
fn only_measurements_and_what_is_left_out_may_differ() {
    let table = [
        ("AC  3 ms  4.1 MiB", "AC 120 ms 13.0 MiB\n", true),
        ("AC 3 ms", "WA 3 ms\n", false),
        ("limit 2 s, 256 MiB", "limit 2 s, 512 MiB\n", false),
        ("a\n…\nd", "a\nb\nc\nd\n", true),
        ("a\nd", "a\nb\nd\n", false),
        ("a … d", "a\nb\nd\n", false),
        ("a (…)", "a (b c)\n", true),
        ("a", "a\nb\n", false),
        ("", "a\n", false),
    ];
    for (shown, printed, is_fit) in table {
        assert_eq!(fits(shown, printed), is_fit, "{shown:?} {printed:?}");
    }
}
