//! The files of other judges. Their tests look like a plain folder of tests, but are not run or scored as one.

use super::judges::Format;
use crate::error::{Error, Result};
use crate::location::Location;

/// The file that marks each format, and the format's name.
const MARKS: [(&str, &str); 5] = [
    ("config.ini", "Vijos"),
    ("task.toml", "task-maker without a task.yaml"),
    ("problem.conf", "UOJ"),
    ("data.yml", "SYZOJ"),
    (".cs50.yml", "check50"),
];
/// Beside a test's input, these give its command line or its exit status.
const COMMAND_ENDINGS: [&str; 4] = ["run", "rc", "args", "cmd"];

/// Refuses a folder of tests that is in a format which the judge does not read.
pub(super) fn refuse(folder: &Location) -> Result<()> {
    let inner = folder.entries()?.into_iter().filter(Location::is_dir);
    for place in [folder.clone()].into_iter().chain(inner) {
        if let Some((file, format)) = MARKS.iter().find(|(file, _)| place.join(file).is_file()) {
            let cause = format!(
                "problems in the format of {format} are not supported; without this file, the tests would be run with the judge's own limits and points"
            );
            return Err(Error::file(place.join(file), cause));
        }
        if Format::of(&place).is_some() {
            let cause = "it is a problem in another judge's format, which is not supported as a group of tests; name \
                         this folder as the problem";
            return Err(Error::file(place, cause));
        }
        let is_command = |file: &Location| {
            file.has_ending(&COMMAND_ENDINGS)
                && ["in", "out", "ans"].iter().any(|ending| file.with_extension(ending).is_file())
        };
        if let Some(file) = place.entries().unwrap_or_default().into_iter().find(is_command) {
            let cause = "tests with a command line or an exit status are not supported in this form; use OSTEP's \
                         format, as tests/1.run in the problem's folder, or [[tests]] in problem.toml";
            return Err(Error::file(file, cause));
        }
    }
    Ok(())
}
