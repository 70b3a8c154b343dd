//! An empty working folder, and the judge run in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Output};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// A board that `R` solves.
pub(crate) const BOARD: &str = "#####\n#@$.#\n#####\n";
pub(crate) const CUBE: &str = "5 GOWWYORRGGBWRWBOBOYGYRYB\n";
pub(crate) const CUBE_LIST: &str = "DBD\nDBU\nDFL\nDFR\nULB\nULF\nURD\nURU\n";
pub(crate) const TILES: &str = "6 432\n62ce43\na068f9\na89da9\n5d93cb\n276253\n424ba8\n";
pub(crate) const RIGHT_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"R\"); return 0; }\n";

pub(crate) fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub(crate) struct Desk {
    folder: TempDir,
    /// The judge's `TMPDIR`, which must be empty after every command.
    temporary: TempDir,
    cache: TempDir,
    tier: Option<&'static str>,
    path: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Desk {
    /// A folder that holds only `one/a.in`, the [`BOARD`].
    pub(crate) fn new() -> Self {
        let [folder, temporary, cache] = [(); 3].map(|()| TempDir::new().unwrap());
        let desk = Self { folder, temporary, cache, tier: None, path: None };
        desk.write("one/a.in", BOARD);
        desk
    }

    /// The same, but [`Self::run_once`] asks for this tier unless its options name one.
    pub(crate) fn in_tier(tier: &'static str) -> Self {
        Self { tier: Some(tier), ..Self::new() }
    }

    /// The same, with a language that needs no compiler.
    pub(crate) fn with_shell() -> Self {
        let desk = Self::new();
        desk.write(
            "config.toml",
            "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{folder}/{entry}']\n",
        );
        desk
    }

    /// The same, but with the system's Python if there is one. It starts sooner than a version manager's.
    pub(crate) fn with_system_python() -> Self {
        Self { path: Some(format!("/usr/bin:{}", std::env::var("PATH").unwrap())), ..Self::new() }
    }

    pub(crate) fn tier(&self) -> &'static str {
        self.tier.unwrap()
    }

    pub(crate) fn cache(&self) -> &Path {
        self.cache.path()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Writes the files of a [`listing`] into `folder`.
    pub(crate) fn lay(&self, folder: &str, files: &str) -> &Self {
        listing(files).iter().fold(self, |desk, (name, text)| desk.write(&format!("{folder}/{name}"), text))
    }

    /// Replaces some text that the file must have.
    #[track_caller]
    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        assert_has(&self.read(name), &[from]);
        self.write(name, self.read(name).replacen(from, to, 1))
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn zip(&self, name: &str, entries: &[(&str, &str)]) -> &Self {
        self.write(name, zipped(entries))
    }

    /// Copies a file or a folder of the checkout.
    pub(crate) fn copy(&self, from: &str, to: &str) -> &Self {
        let from = checkout().join(from);
        for entry in walkdir::WalkDir::new(&from)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_file())
        {
            let name = Path::new(to).join(entry.path().strip_prefix(&from).unwrap());
            self.write(name.to_str().unwrap().trim_end_matches('/'), fs::read(entry.path()).unwrap());
        }
        self
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> std::process::Command {
        // Another user may need a copy outside the checkout.
        let judge = std::env::var_os("JUDGE_UNDER_TEST").unwrap_or(env!("CARGO_BIN_EXE_judge").into());
        let mut command = std::process::Command::new(judge);
        command.env("XDG_CACHE_HOME", self.cache()).envs(self.path.iter().map(|path| ("PATH", path)));
        command.args(arguments).current_dir(self.folder.path()).env("TMPDIR", self.temporary.path());
        for name in [
            "JUDGE_CONFIG",
            "JUDGE_DATABASE",
            "JUDGE_SECRET_SEED",
            "JUDGE_SERVER",
            "JUDGE_TOKEN",
            "CLICOLOR_FORCE",
            "NO_COLOR",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// `command`, started by the program `wrapper` with these arguments before it.
    pub(crate) fn wrapped(&self, wrapper: &[&str], command: &std::process::Command) -> std::process::Command {
        let mut outer = std::process::Command::new(wrapper[0]);
        outer
            .args(&wrapper[1..])
            .arg(command.get_program())
            .args(command.get_args())
            .current_dir(self.folder.path());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => outer.env(name, value),
                None => outer.env_remove(name),
            };
        }
        outer
    }

    /// Runs `command` with `input`.
    pub(crate) fn reply(&self, command: std::process::Command, input: impl Into<Vec<u8>>) -> Reply {
        let output = Command::from_std(command).write_stdin(input).output().unwrap();
        self.assert_tidy();
        output.into()
    }

    pub(crate) fn finish(&self, judge: Child) -> Reply {
        let output = judge.wait_with_output().unwrap();
        self.assert_tidy();
        output.into()
    }

    pub(crate) fn temporary_files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.temporary.path()).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    pub(crate) fn assert_tidy(&self) {
        assert_eq!(self.temporary_files(), [""; 0].map(PathBuf::from), "temporary files are left");
    }

    /// Runs a command line whose words have no spaces.
    pub(crate) fn judge(&self, line: &str) -> Reply {
        self.judge_with(line, "")
    }

    pub(crate) fn judge_with(&self, line: &str, input: impl Into<Vec<u8>>) -> Reply {
        self.reply(self.command(&line.split_whitespace().collect::<Vec<_>>()), input)
    }

    /// Judges a submission on the [`BOARD`] alone.
    pub(crate) fn run_once(&self, submission: &str, options: &str) -> Reply {
        self.reply(self.run_command(submission, options), "")
    }

    pub(crate) fn run_command(&self, submission: &str, options: &str) -> std::process::Command {
        let mut command = self.command(&["run", "sokoban", "--data", "one", "--json"]);
        if let Some(tier) = self.tier.filter(|_| !options.contains("--isolation")) {
            command.args(["--isolation", tier]);
        }
        command.args(options.split_whitespace()).args(["--", submission]);
        command
    }
}

/// Files written as `== NAME` and then their lines, or as `== NAME: LINE`. The indentation is not theirs.
pub(crate) fn listing(files: &str) -> Vec<(String, String)> {
    let mut listed = Vec::<(String, String)>::new();
    let mut margin = 0;
    for line in files.trim_end().lines() {
        if let Some(heading) = line.trim_start().strip_prefix("== ") {
            margin = line.len() - line.trim_start().len();
            let (name, text) = heading
                .split_once(": ")
                .map_or((heading, String::new()), |(name, text)| (name, format!("{text}\n")));
            listed.push((name.to_owned(), text));
        } else if let Some((_, text)) = listed.last_mut() {
            *text += &format!("{}\n", line.get(margin..).unwrap_or_default());
        }
    }
    listed
}

/// A zip of these names and contents.
pub(crate) fn zipped(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

impl From<Output> for Reply {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Reply {
    /// The document on standard output, after checking that the exit status fits its verdict.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        let document: Value =
            serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"));
        if let Some(verdict) = document["verdict"].as_str() {
            let status = match verdict {
                "AC" => 0,
                "JE" => 3,
                _ => 1,
            };
            assert_eq!((self.status, self.stderr.as_str()), (status, ""), "{document:#}");
        }
        assert_eq!(document["format"], 1);
        document
    }

    #[track_caller]
    pub(crate) fn verdict(&self, verdict: &str) -> Value {
        let document = self.json();
        assert_eq!(document["verdict"], verdict, "{document:#}");
        document
    }

    /// An error with this status that has all of these words, and no result.
    #[track_caller]
    pub(crate) fn error(&self, status: i32, words: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str()), (status, ""), "{self:?}");
        assert_has(&self.stderr, words);
    }

    /// A result with this status that has all of these words.
    #[track_caller]
    pub(crate) fn prints(&self, status: i32, words: &[&str]) {
        assert_eq!((self.status, self.stderr.as_str()), (status, ""), "{self:?}");
        assert_has(&self.stdout, words);
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "{word:?} is not in:\n{text}");
    }
}

#[track_caller]
pub(crate) fn assert_lacks(text: &str, words: &[&str]) {
    assert!(!words.iter().any(|word| text.contains(word)), "one of {words:?} is in:\n{text}");
}

/// The value of `key` in each element of `list`.
pub(crate) fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// `text` as people's editors and shells save it.
pub(crate) fn ways_of_saving(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}
