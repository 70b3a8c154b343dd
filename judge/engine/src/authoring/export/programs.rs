//! Gives a problem's own programs the scripts that build and start them on another judge.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::package::{Package, allowed_name};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::location::Location;
use crate::paths::folder_of;
use crate::problem::{Program, ProgramId};
use crate::run::Context;
use crate::submission::Submission;
use crate::text;

const TESTLIB: &str = "testlib.h";
/// The start of every script. It finds the script's own folder.
const PRELUDE: &str = "#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n";

pub(super) struct PortableProgram<'a> {
    config: &'a Config,
    pub(super) program: &'a Program,
    pub(super) files: Tree,
}

/// Several programs, each in a folder of its own.
#[derive(Default)]
pub(super) struct Bundle {
    files: Tree,
    build: String,
}

/// Lines of shell. The build starts in the folder of the sources.
struct Commands {
    build: String,
    run: String,
    /// The tool that it needs, if the format does not promise that to scripts.
    tool: Option<&'static str>,
}

impl<'a> PortableProgram<'a> {
    pub(super) fn read(context: &Context<'a>, id: ProgramId) -> Result<Self> {
        let program = &context.problem.programs[id];
        let mut files = context.problem.read(&program.sources)?;
        let mentions_testlib =
            files.values().any(|bytes| memchr::memmem::find(bytes, TESTLIB.as_bytes()).is_some());
        if mentions_testlib && files.keys().all(|name| base_name(name) != TESTLIB) {
            let installed =
                ["/usr/local/include", "/usr/include"].map(|folder| Location::on_disk(folder).join(TESTLIB));
            files.extend(installed.iter().find_map(Location::text).map(|text| (TESTLIB.to_owned(), text)));
        }
        Ok(Self { config: context.config(), program, files: cleaned(files) })
    }

    /// Its files, with scripts only if a judge could not run it as it is. It must have no arguments of its own.
    pub(super) fn standalone(&self, package: &mut Package) -> Result<Tree> {
        if self.has_scripts() {
            let mut files = self.files.clone();
            // problemtools looks for `run` only where there is a `build`.
            files.entry("build".to_owned()).or_insert_with(|| "#!/bin/sh\n".into());
            Ok(files)
        } else if let Some(source) = self.lone_source() {
            let renamed = |name: &String| if name == source { allowed_name(name) } else { name.clone() };
            Ok(self.files.iter().map(|(name, bytes)| (renamed(name), bytes.clone())).collect())
        } else {
            self.with_scripts(package).map(flattened)
        }
    }

    /// Its files in the folder `source`, beside the scripts `build` and `run`.
    pub(super) fn with_scripts(&self, package: &mut Package) -> Result<Tree> {
        let Commands { build, run, tool } = self.commands()?;
        let title = self.program.title();
        if let Some(tool) = tool {
            package.warn(format!("{title} needs `{tool}`, which the format does not promise to a package"));
        } else if self.program.sources.is_executable()
            && self.files.values().any(|bytes| !bytes.starts_with(b"#!"))
        {
            package.warn(format!("{title} has no source, so it runs only on a machine like this one"));
        }
        let mut files = inside("source", self.files.clone());
        files.insert("build".to_owned(), script(&format!("set -e\ncd \"$here/source\"\n{build}")));
        files.insert("run".to_owned(), script(&format!("exec {run} \"$@\"\n")));
        Ok(files)
    }

    fn has_scripts(&self) -> bool {
        let sources = &self.program.sources;
        let has = |name: &str| self.files.contains_key(name);
        let may_have = sources.location.is_dir() || sources.is_executable();
        may_have && sources.language.is_none() && (has("build") || has("run"))
    }

    /// Its one source, if that is in a language which every judge of the format runs validators in.
    fn lone_source(&self) -> Option<&String> {
        let is_header = |name: &&String| regex!(r"\.(h|hpp)\z").is_match(name);
        let [source] = Vec::from_iter(self.files.keys().filter(|name| !is_header(name)))[..] else {
            return None;
        };
        let is_usual = regex!(r"\.(c|cc|cpp|cxx|py)\z").is_match(source);
        let sources = &self.program.sources;
        let is_flat = self.files.keys().all(|name| !name.contains('/'));
        (is_usual && is_flat && sources.language.is_none() && sources.flags().is_empty()).then_some(source)
    }

    fn commands(&self) -> Result<Commands> {
        if self.has_scripts() {
            let first = if self.files.contains_key("build") { "chmod +x build\n./build\n" } else { "" };
            let build = format!("{first}chmod +x run\n");
            return Ok(Commands { build, run: "\"$here/source/run\"".to_owned(), tool: None });
        }
        let sources = &self.program.sources;
        let submission = Submission::of_tree(sources, self.files.clone(), self.config, None)?;
        let candidate = submission.likeliest()?;
        let steps = &candidate.layouts[0].steps;
        let local = |name: &String| format!("./{name}");
        let all =
            self.words(&Vec::from_iter(steps.compiled.iter().map(local)))? + &self.words(sources.flags())?;
        let entry = self.words(&[local(&steps.entry)])?;
        let compiled = |build: String, tool| Commands { build, run: "\"$here/program\"".to_owned(), tool };
        let interpreted = |interpreter: &str, tool| Commands {
            build: String::new(),
            run: format!("{interpreter} \"$here/source/\"{}", entry.trim_start()),
            tool,
        };
        Ok(match candidate.language.id.as_str() {
            "c" => compiled(format!("cc -O2 -I. -o ../program{all} -lm\n"), None),
            "cpp" => {
                // Old checkers use names that the newer standards have taken or removed.
                let with = |standard: &str| format!("c++ -O2 -std={standard} -I. -o ../program{all}");
                compiled(format!("{} ||\n    {}\n", with("gnu++20"), with("gnu++14")), None)
            }
            "rust" => compiled(format!("rustc -O --edition 2021 -o ../program{entry}\n"), Some("rustc")),
            "go" => compiled(format!("go build -o ../program{all}\n"), Some("go")),
            "pascal" => compiled(format!("fpc -O2 -o../program{entry}\n"), Some("fpc")),
            "java" => Commands {
                build: format!("javac -encoding UTF-8 -d .{all}\n"),
                run: format!("java -cp \"$here/source\"{}", self.words(std::slice::from_ref(&steps.class))?),
                tool: Some("javac"),
            },
            "python" | "pypy" => interpreted("python3", None),
            "javascript" => interpreted("node", Some("node")),
            "ruby" => interpreted("ruby", Some("ruby")),
            "bash" => interpreted("bash", Some("bash")),
            "python2" => interpreted("python2", Some("python2")),
            _ if candidate.language.run().first().is_some_and(|program| program == "sh") => {
                interpreted("sh", None)
            }
            _ => {
                let cause = format!(
                    "this {} is in {}, which cannot be exported",
                    self.program.role,
                    candidate.language.name()
                );
                return Err(Error::file(
                    &sources.location,
                    format!("{cause}; give it `build` and `run` scripts"),
                ));
            }
        })
    }

    /// Quotes the words for the shell, and puts a space before each.
    fn words(&self, words: &[String]) -> Result<String> {
        let quoted = words.iter().map(|word| shlex::try_quote(word).map(|word| format!(" {word}")));
        quoted.collect::<Result<_, _>>().map_err(|error| Error::file(&self.program.sources.location, error))
    }
}

impl Bundle {
    /// Adds a program that has a script `run`, and perhaps `build`.
    pub(super) fn add(&mut self, folder: &str, files: Tree) {
        if files.contains_key("build") {
            self.build += &format!("sh \"$here/{folder}/build\"\n");
        }
        self.files.extend(inside(folder, files));
    }

    /// All their files, with a script that builds them all.
    pub(super) fn finish(mut self) -> Tree {
        self.files.insert("build".to_owned(), script(&format!("set -e\n{}", self.build)));
        self.files
    }
}

/// BAPCtools takes no folders within a program. So all files are put at the top, and `build` first copies each of
/// them to its place.
pub(super) fn flattened(files: Tree) -> Tree {
    let (nested, mut flat): (Tree, Tree) = files.into_iter().partition(|(path, _)| path.contains('/'));
    let quoted = |path: &str| shlex::try_quote(path).map_or_else(|_| String::new(), Cow::into_owned);
    let folders = BTreeSet::from_iter(nested.keys().map(|path| quoted(&format!("./{}", folder_of(path)))));
    let mut lines = format!("cd \"$here\" && mkdir -p {} || exit\n", Vec::from_iter(folders).join(" "));
    for (path, bytes) in nested {
        let mut name = allowed_name(&path.replace("source/", ""));
        // A build may write `program`, and make the folders.
        while flat.contains_key(&name) || !name.contains(['.', '-']) {
            name = format!("source-{name}");
        }
        lines += &format!("cp -f ./{name} {} || exit\n", quoted(&format!("./{path}")));
        flat.insert(name, bytes);
    }
    flat.entry("build".to_owned())
        .and_modify(|build| drop(build.splice(PRELUDE.len()..PRELUDE.len(), lines.bytes())));
    flat
}

/// A shell script with these lines, in which `$here` is its own folder.
pub(super) fn script(lines: &str) -> Vec<u8> {
    format!("{PRELUDE}{lines}").into()
}

fn inside(folder: &str, files: Tree) -> Tree {
    files.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)).collect()
}

/// The format demands text without a byte-order mark and without CRLF. Other files stay as they are.
pub(super) fn cleaned(files: Tree) -> Tree {
    let is_text = |bytes: &[u8]| str::from_utf8(bytes).is_ok_and(|text| !text.contains('\0'));
    let clean = |bytes: Vec<u8>| if is_text(&bytes) { text::clean(bytes) } else { bytes };
    files.into_iter().map(|(name, bytes)| (name, clean(bytes))).collect()
}
