//! How long the whole `judge run` of 50 unit tests takes, beside one plain run of the framework.

use std::path::Path;

use crate::support::{self, Fallible, command, in_turns, judge, median, milliseconds, write};

const TESTS: usize = 50;
const ROUNDS: usize = 7;

/// The state of the judge's cache before a run.
#[derive(Clone, Copy, PartialEq)]
enum Cache {
    Empty,
    /// It has what the problem needs, as for each but the first student of a class.
    WithProblem,
    WithSubmission,
}

/// A submission of one file, and how its comments start.
struct Submission {
    path: &'static str,
    text: &'static str,
    comment: &'static str,
}

const PYTHON: Submission =
    Submission { path: "python/calc.py", text: "def add(a, b):\n    return a + b\n", comment: "#" };
const JAVA: Submission = Submission {
    path: "java/Calc.java",
    text: "class Calc { static int add(int a, int b) { return a + b; } }\n",
    comment: "//",
};

pub(crate) fn measure(python: &str, javac: &str, java: &str, launcher: &str) -> Fallible<()> {
    write_tests()?;
    println!("ms                    peer       empty cache    new submission   same submission");

    let mut pytest = command(python, &["-m", "pytest", "-q", "pytest"]);
    pytest.env("PYTHONPATH", "python");
    compare("pytest", "pytest", &PYTHON, python, &mut || milliseconds(&mut pytest, 0))?;

    let mut compile = command(javac, &["-cp", launcher, "-d", "classes", "junit/CalcTest.java", JAVA.path]);
    let mut launch = command(java, &["-cp", &format!("classes:{launcher}")]);
    launch.args([
        "org.junit.platform.console.ConsoleLauncher",
        "--select-class",
        "CalcTest",
        "--fail-if-no-tests",
    ]);
    compare("javac and JUnit", "junit", &JAVA, java, &mut || {
        Ok(milliseconds(&mut compile, 0)? + milliseconds(&mut launch, 0)?)
    })?;
    compare("JUnit alone", "junit", &JAVA, java, &mut || milliseconds(&mut launch, 0))
}

fn write_tests() -> Fallible<()> {
    let each = |test: fn(usize) -> String| String::from_iter((0..TESTS).map(test));
    let functions = each(|n| format!("\ndef test_{n}():\n    assert add({n}, 1) == {}\n", n + 1));
    write("pytest/test_calc.py", &format!("from calc import add\n{functions}"))?;
    let methods =
        each(|n| format!("@Test void adds{n}() {{ assertEquals({}, Calc.add({n}, 1)); }}\n", n + 1));
    let imports =
        "import org.junit.jupiter.api.Test;\nimport static org.junit.jupiter.api.Assertions.assertEquals;";
    write("junit/CalcTest.java", &format!("{imports}\nclass CalcTest {{\n{methods}}}\n"))
}

/// Prints one row. The judge finds the peer's `runtime` first on its `PATH`, so that both use the same.
fn compare(
    name: &str,
    problem: &str,
    submission: &Submission,
    runtime: &str,
    peer: &mut dyn FnMut() -> Fallible<f64>,
) -> Fallible<()> {
    let folder = Path::new(runtime).parent().ok_or("give the programs by their absolute paths")?;
    let mut run = judge(&["run", &format!("./{problem}"), submission.path, "--json"]);
    run.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH")?));
    let contenders = [None, Some(Cache::Empty), Some(Cache::WithProblem), Some(Cache::WithSubmission)];
    let figures: [_; 4] = in_turns(ROUNDS, |contender| {
        let cache = contenders[contender];
        let is_changed = matches!(cache, Some(Cache::WithProblem | Cache::WithSubmission));
        write(submission.path, &format!("{}{} {is_changed}\n", submission.text, submission.comment))?;
        if cache == Some(Cache::Empty) {
            support::forget_earlier_runs();
        }
        if cache.is_some() { milliseconds(&mut run, 0) } else { peer() }
    })?;
    let [peer, own @ ..] = figures.map(median);
    let own = own.map(|time| format!("{time:>10.0} ({:.2}×)", time / peer));
    println!("{name:<16}{peer:>10.0}{}", own.concat());
    Ok(())
}
