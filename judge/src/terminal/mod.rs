//! Output for people. Text is always styled here; the streams drop the styles where there is no terminal.

mod authoring;
mod class;
mod diagnosis;
mod progress;
mod results;
mod samples;
mod scoreboard;
mod similar;
mod table;

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use judge_engine::Error;

pub(crate) use self::authoring::{comparison, origin, stress, verification};
pub(crate) use self::class::{class, standings};
pub(crate) use self::diagnosis::diagnosis;
pub(crate) use self::progress::Progress;
pub(crate) use self::results::{check, print_judgement};
pub(crate) use self::samples::{received, sample_run};
pub(crate) use self::scoreboard::scoreboard;
pub(crate) use self::similar::similar;
pub(crate) use self::table::Table;
pub(crate) use judge_report::text::{count, one_line, out_of, plain, points};

const BUFFER_BYTES: usize = 32 * 1024;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default();
const WARNING: Style = AnsiColor::Yellow.on_default();
const BAD: Style = AnsiColor::Red.on_default().bold();

/// Prints a result that may be too large to hold in memory at once.
pub(crate) fn print_pieces(pieces: impl Iterator<Item = Result<String, Error>>) -> Result<(), Error> {
    let mut buffer = String::new();
    for piece in pieces {
        buffer += &piece?;
        if buffer.len() >= BUFFER_BYTES {
            print(&std::mem::take(&mut buffer))?;
        }
    }
    print(&buffer)
}

/// Writes a result to standard output. It is no error if the reader has closed the pipe, as `head` does.
pub(crate) fn print(text: &str) -> Result<(), Error> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a message that is no part of the result to standard error.
pub(crate) fn remark(message: &str) {
    let _ = writeln!(anstream::stderr(), "{DIM}{}{DIM:#}", one_line(message));
}

pub(crate) fn remark_if_terminal(message: &str) {
    if std::io::stderr().is_terminal() {
        remark(message);
    }
}

pub(crate) fn print_error(message: &str) {
    // If standard error is closed, the exit status still reports the failure.
    let _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", plain(message));
}

/// Gives the `lines` under a heading that counts them, or nothing if there are none.
fn list(heading: &str, lines: impl Iterator<Item = String>) -> String {
    match &lines.map(|line| format!("  {line}\n")).collect::<Vec<_>>()[..] {
        [] => String::new(),
        lines => format!("\n{BOLD}{heading} ({}){BOLD:#}\n{}", lines.len(), lines.concat()),
    }
}

fn path(path: &Path) -> String {
    one_line(&path.to_string_lossy())
}

/// Gives a student's name, and the id if that is another.
fn student(id: &str, name: &str) -> String {
    one_line(&if id == name { name.to_owned() } else { format!("{name} ({id})") })
}
