//! Runs the requested tests of one crate, and reports to the judge.
//!
//! Beside each of the teacher's tests, the judge adds a test that passes it to [`run`], and only those are started.

use std::fmt::Debug;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileExt;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

const OUTPUT_BYTES: usize = 4096;

struct Driver {
    /// Each line has a token, a tab and the id of a test.
    requests: String,
    report: File,
    /// Standard output and standard error.
    outputs: [File; 2],
}

/// Why a test has not passed.
struct Failure {
    message: String,
    /// The file and the line of a panic.
    place: Option<(String, u32)>,
}

/// What a test may return.
pub trait Returned {
    fn error(self) -> Option<String>;
}

impl Returned for () {
    fn error(self) -> Option<String> {
        None
    }
}

impl Returned for ExitCode {
    fn error(self) -> Option<String> {
        (self != ExitCode::SUCCESS).then(|| "the test returned a failure".to_owned())
    }
}

impl<T: Returned, E: Debug> Returned for Result<T, E> {
    fn error(self) -> Option<String> {
        self.map_or_else(|error| Some(format!("the test returned Err({error:?})")), T::error)
    }
}

static DRIVER: OnceLock<Driver> = OnceLock::new();
/// The file and the line of the latest panic.
static LAST_PANIC: Mutex<Option<(String, u32)>> = Mutex::new(None);

/// The loader calls it before `main`, so that the requests are gone when the student's code starts.
#[used]
#[link_section = ".init_array.00101"]
static START: extern "C" fn() = start;

extern "C" {
    fn dup2(from: i32, to: i32) -> i32;
}

extern "C" fn start() {
    DRIVER.get_or_init(|| Driver::new().expect("the driver of the tests cannot start"));
}

impl Driver {
    fn new() -> io::Result<Self> {
        let requests = io::read_to_string(io::stdin())?;
        let empty = File::open("/dev/null")?;
        // SAFETY: both descriptors are open, and standard input stays open.
        unsafe { dup2(empty.as_raw_fd(), 0) };
        let path = std::env::var_os("JUDGE_REPORT").unwrap_or_default();
        let report = OpenOptions::new().create(true).append(true).open(path)?;
        let stdout = io::stdout().as_fd().try_clone_to_owned()?;
        let stderr = io::stderr().as_fd().try_clone_to_owned()?;
        Ok(Self { requests, report, outputs: [stdout.into(), stderr.into()] })
    }

    fn token(&self, id: &str) -> Option<&str> {
        let mut requests = self.requests.lines().filter_map(|line| line.split_once('\t'));
        requests.find(|(_, requested)| *requested == id).map(|(token, _)| token)
    }

    fn write(&self, line: &str) {
        let _ = (&self.report).write_all(format!("{line}\n").as_bytes());
    }

    fn write_lines(&self, kind: &str, text: &str) {
        text.lines().for_each(|line| self.write(&format!("{kind}\t{line}")));
    }

    fn clear_outputs(&self) {
        let _ = io::stdout().flush();
        for output in &self.outputs {
            let _ = output.set_len(0);
        }
    }

    fn write_outputs(&self) {
        let _ = io::stdout().flush();
        for output in &self.outputs {
            let mut printed = [0; OUTPUT_BYTES];
            let length = output.read_at(&mut printed, 0).unwrap_or(0);
            self.write_lines("output", &String::from_utf8_lossy(&printed[..length]));
        }
    }

    /// A panic outside the `file` of the test is the student's, and so is no failed assertion.
    fn write_failure(&self, failure: &Failure, file: &str) {
        let message: String = failure.message.chars().take(OUTPUT_BYTES).collect();
        self.write(&format!("message\t{}", message.lines().map(str::trim).collect::<Vec<_>>().join(", ")));
        let Some((panicked, line)) = &failure.place else { return self.write("fail") };
        let source = std::fs::read_to_string(panicked).unwrap_or_default();
        let statement = source.lines().nth(*line as usize - 1).unwrap_or_default();
        self.write_lines("detail", &format!("{panicked}:{line}: {}", statement.trim()));
        if message.contains('\n') {
            self.write_lines("detail", &message);
        }
        self.write(if panicked == file || panicked.starts_with("tests/") { "fail" } else { "error" });
    }
}

fn last_panic() -> MutexGuard<'static, Option<(String, u32)>> {
    LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner)
}

fn text_of(payload: &dyn std::any::Any) -> String {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("the test panicked").to_owned()
}

/// `expected_panic` is the text that `#[should_panic]` expects, which is empty if any panic will do.
fn failure_of<T: Returned>(test: fn() -> T, expected_panic: Option<&str>) -> Option<Failure> {
    let without_place = |message: String| Failure { message, place: None };
    panic::set_hook(Box::new(|panic| {
        *last_panic() = panic.location().map(|place| (place.file().to_owned(), place.line()));
    }));
    *last_panic() = None;
    match (panic::catch_unwind(AssertUnwindSafe(|| test().error())), expected_panic) {
        (Ok(error), None) => error.map(without_place),
        (Ok(_), Some(_)) => Some(without_place("the test should have panicked".to_owned())),
        (Err(payload), None) => Some(Failure { message: text_of(&*payload), place: last_panic().take() }),
        (Err(payload), Some(expected)) => {
            let message = text_of(&*payload);
            let is_expected = message.contains(expected);
            (!is_expected).then(|| without_place(format!("the panic says {message:?} and not {expected:?}")))
        }
    }
}

/// Runs the `test` that the teacher's `file` has, if the judge has asked for its `id`.
pub fn run<T: Returned>(id: &str, file: &str, expected_panic: Option<&str>, test: fn() -> T) {
    let Some(driver) = DRIVER.get() else { return };
    let Some(token) = driver.token(id) else { return };
    driver.clear_outputs();
    driver.write_lines("start", id);
    let started = Instant::now();
    let failure = failure_of(test, expected_panic);
    driver.write(&format!("time\t{}", started.elapsed().as_secs_f64()));
    driver.write_outputs();
    match failure {
        Some(failure) => driver.write_failure(&failure, file),
        None => driver.write_lines("pass", token),
    }
}
