//! A problem as the browser extension Competitive Companion sends it. The editor extension cph stores the same form.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use serde::Deserialize;

use super::settings::{SETTINGS_FILE, Settings};
use crate::config::LimitChanges;
use crate::error::{Error, Result};
use crate::text;
use crate::units::{parse_size, parse_time};

pub(super) const MOST_SAMPLES: usize = 1000;
/// A letter takes up to four bytes, and a file's name may have 255.
const LONGEST_FOLDER_NAME: usize = 60;
/// This many problems of the same name get a folder each.
const MOST_NAMESAKES: usize = 100;
/// Some judges allow 1 MiB, and count only a program's data. Here even an empty program would exceed such a limit.
const LEAST_MEMORY: ByteSize = ByteSize::mib(16);

/// The samples and the limits of one problem.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReceivedProblem {
    name: String,
    url: Option<String>,
    interactive: Option<bool>,
    /// It is in milliseconds.
    time_limit: Option<f64>,
    /// It is in megabytes, by which judges mean MiB.
    memory_limit: Option<f64>,
    pub(super) tests: Vec<ReceivedSample>,
    input: Option<Stream>,
    output: Option<Stream>,
    batch: Option<Batch>,
    /// Only cph has this key, for the whole path of the source.
    pub(super) src_path: Option<PathBuf>,
    /// Only cph has this key.
    pub(super) custom_checker_path: Option<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct ReceivedSample {
    pub(super) input: String,
    pub(super) output: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Batch {
    size: usize,
}

impl ReceivedProblem {
    /// The most that a message may hold.
    pub const SIZE_LIMIT: ByteSize = ByteSize::mib(32);

    /// Reads a message. The error says what is wrong with it.
    pub fn parse(message: &[u8]) -> Result<Self, String> {
        let problem: Self = serde_json::from_str(&text::decode(message)).map_err(|error| {
            format!("it is not a problem of Competitive Companion: {:.200}", error.to_string())
        })?;
        if problem.tests.len() > MOST_SAMPLES {
            return Err(format!("it has more than the limit of {MOST_SAMPLES} samples"));
        }
        problem.settings().check()?;
        Ok(problem)
    }

    /// Its name for people, cut to 200 characters.
    pub fn name(&self) -> String {
        format!("{:.200}", self.name)
    }

    /// The number of its samples.
    pub fn sample_count(&self) -> usize {
        self.tests.len()
    }

    /// The number of problems that are sent together with it, as those of a contest are. It counts itself.
    pub fn batch_size(&self) -> usize {
        self.batch.as_ref().map_or(1, |batch| batch.size)
    }

    /// Its time limit. The extension sends 0 or null for one that it cannot read.
    pub fn time_limit(&self) -> Option<Duration> {
        parse_time(&format!("{:.0}ms", self.time_limit?)).ok()
    }

    /// Its memory limit, likewise, but at least 16 MiB.
    pub fn memory_limit(&self) -> Option<ByteSize> {
        parse_size(&format!("{:.0}MiB", self.memory_limit?)).ok().map(|limit| limit.max(LEAST_MEMORY))
    }

    pub(super) fn settings(&self) -> Settings {
        let file = |stream: &Option<Stream>| {
            stream.as_ref().filter(|stream| stream.kind == "file")?.file_name.clone()
        };
        Settings {
            name: Some(self.name()),
            url: self.url.as_ref().map(|url| format!("{url:.2000}")),
            interactive: self.interactive == Some(true),
            input_file: file(&self.input),
            output_file: file(&self.output),
            limits: LimitChanges { time: self.time_limit(), memory: self.memory_limit(), output: None },
            ..Settings::default()
        }
    }

    /// Makes its folder in `parent`, and copies the `templates` there. It gives the folder and whether that is new.
    ///
    /// Nothing is ever written to a folder that is there already. If that holds this problem, it is given as it is,
    /// and otherwise the new one gets a number.
    pub fn save(&self, parent: &Path, templates: &[PathBuf]) -> Result<(PathBuf, bool)> {
        let name = folder_name(&self.name);
        for number in 1..=MOST_NAMESAKES {
            let folder = parent.join(if number == 1 { name.clone() } else { format!("{name}-{number}") });
            match fs::create_dir(&folder) {
                Ok(()) => {
                    self.fill(&folder, templates).map_err(|error| Error::io(folder.display(), &error))?;
                    return Ok((folder, true));
                }
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(Error::io(folder.display(), &error));
                }
                Err(_) if self.is_in(&folder) => return Ok((folder, false)),
                Err(_) => {}
            }
        }
        Err(Error::file(
            parent.join(name).display(),
            format!("{MOST_NAMESAKES} folders have this name already"),
        ))
    }

    fn fill(&self, folder: &Path, templates: &[PathBuf]) -> io::Result<()> {
        for template in templates {
            fs::write(folder.join(template.file_name().unwrap_or_default()), fs::read(template)?)?;
        }
        fs::create_dir(folder.join("test"))?;
        self.sample_files().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?;
        fs::write(folder.join(SETTINGS_FILE), self.settings().to_toml())
    }

    /// The user may have changed the limits or added samples since the problem was saved.
    fn is_in(&self, folder: &Path) -> bool {
        let has_file = |(name, bytes): (String, Vec<u8>)| {
            let path = folder.join(name);
            let has_size =
                path.metadata().is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64);
            has_size && fs::read(path).is_ok_and(|stored| stored == bytes)
        };
        let stored = Settings::read(&folder.join(SETTINGS_FILE));
        stored.is_ok_and(|stored| stored.url == self.settings().url) && self.sample_files().all(has_file)
    }

    /// The files have the names that `oj` gives them, so that it can use the folder too.
    fn sample_files(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.tests.iter().zip(1..).flat_map(|(sample, number)| {
            let file =
                |ending, content| (format!("test/sample-{number}.{ending}"), text::with_line_end(content));
            [file("in", &sample.input), file("out", &sample.output)]
        })
    }
}

/// Only letters, digits and hyphens between them are left, so the name cannot be a path or an option.
fn folder_name(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = Vec::from_iter(words).join("-").chars().take(LONGEST_FOLDER_NAME).collect();
    if joined.is_empty() { "problem".to_owned() } else { joined.trim_end_matches('-').to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_becomes_one_plain_part_of_a_path() {
        let table = [
            ("B. Two Towers (easy)", "b-two-towers-easy"),
            ("../../up", "up"),
            ("/top\\x\0y\n", "top-x-y"),
            ("--force", "force"),
            ("..", "problem"),
            ("А. Сумма", "а-сумма"),
        ];
        for (name, folder) in table {
            assert_eq!(folder_name(name), folder);
        }
        assert_eq!(folder_name(&"𠀀".repeat(999)).len(), 240);
    }

    #[test]
    fn a_memory_limit_leaves_room_for_the_program_itself() {
        let problem = ReceivedProblem::parse(br#"{"name": "A", "tests": [], "memoryLimit": 1}"#).unwrap();
        assert_eq!(problem.memory_limit(), Some(ByteSize::mib(16)));
    }

    #[test]
    fn a_limit_that_makes_no_sense_is_left_out() {
        for limit in ["0", "null", "-5", "1e300"] {
            let message =
                format!(r#"{{"name": "A", "tests": [], "timeLimit": {limit}, "memoryLimit": {limit}}}"#);
            let problem = ReceivedProblem::parse(message.as_bytes()).unwrap();
            assert_eq!((problem.time_limit(), problem.memory_limit()), (None, None), "{limit}");
        }
    }
}
