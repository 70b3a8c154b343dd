//! JUnit 4 and 5, with neither Maven nor Gradle.
//!
//! `listing` finds the tests in the teacher's sources, which `syntax` reads. `parts` finds what each test needs, and
//! `project` gives `javac` only that, with the jars that `libraries` finds. The driver's sources are in `driver/`.

mod libraries;
mod listing;
mod parts;
mod project;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};

use self::libraries::Jars;
use self::listing::{Engine, Test};
use self::project::Project;
use self::syntax::Source;
use super::{Blamed, Framework, Plan, Teacher, quoted};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::paths::{folder_of, inside};
use crate::problem::Case;
use crate::submission::Layout;

const SHARED_DRIVER: [(&str, &str); 3] = [
    ("Driver.java", include_str!("driver/Driver.java")),
    ("Failures.java", include_str!("driver/Failures.java")),
    ("Report.java", include_str!("driver/Report.java")),
];
const DRIVER: &str = ".judge/driver";
/// The driver also knows these two folders.
const SOURCES: &str = ".judge/sources";
const CLASSES: &str = ".judge/classes";
/// `javac` runs for too short a time to gain from the JVM's better compiler. The build may be given an archive of its
/// classes.
const JAVAC: &str = "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -encoding UTF-8 -proc:none \
                     ${JUDGE_CLASS_ARCHIVE:+\"-J-XX:SharedArchiveFile=$JUDGE_CLASS_ARCHIVE\" '-J-Xlog:cds*=off'} \
                     -nowarn -g -parameters -sourcepath ''";
/// JUnit cannot go on after it has run out of memory. Assertions are enabled, as they are by Maven and Gradle.
const JAVA: &str = "java -XX:+UseSerialGC -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr \
                    -XX:-OmitStackTraceInFastThrow -Xss16m -ea -Djava.io.tmpdir=. -Djava.awt.headless=true";
/// The JVM and JUnit need this much memory beside the heap.
const RUNTIME_MIB: u64 = 96;

pub(super) struct JUnit;

impl Framework for JUnit {
    fn list(&self, teacher: &Teacher) -> Result<Vec<Case>> {
        Project::with(teacher, None, |project| {
            let is_run = |test: &&Test| teacher.tests.runs_skipped || !test.is_skipped;
            let tests = Vec::from_iter(project.tests.iter().filter(is_run));
            let needed = project.parts.needed_by(&tests);
            project.jars(&tests, &needed)?;
            if let Some((path, name)) = project.foreign_import(&needed) {
                let cause = format!(
                    "it imports {name}, which none of the problem's jars has; put that jar into the folder lib/, or \
                     if students write the class, name its file in `required` under [build] in problem.toml"
                );
                return Err(teacher.fault(path, cause));
            }
            let case = |test: &Test| {
                project.classes.case(test).map_err(|cause| teacher.fault(test.source.path, cause))
            };
            tests.into_iter().map(case).collect()
        })
    }

    fn plan(&self, teacher: &Teacher, layout: &Layout, cases: &[&Case]) -> Result<Plan> {
        if cases.is_empty() {
            return Ok(Plan::default());
        }
        Project::with(teacher, Some(layout), |project| {
            let tests = project.tests_of(cases);
            let needed = project.parts.needed_by(&tests);
            let jars = project.jars(&tests, &needed)?;
            let compiled = project.files(&needed);
            let mut files = driver(teacher, &tests, &jars)?;
            // The teacher's own files also lose what is not needed, which may be the helpers of hidden tests.
            files.extend(teacher.tests.files.iter().map(|path| (path.clone(), Vec::new())));
            for (path, source) in &compiled {
                let text = project.staged_text(source, &needed, &compiled);

                if teacher.tests.files.iter().any(|file| file == source.path) {
                    files.insert(source.path.to_owned(), text.clone().into());
                }
                files.insert(inside(SOURCES, path), text.into());
            }
            let mut script = format!("# {}\nmkdir {CLASSES}\ncd {SOURCES}\n", jars.stamps);
            script += &format!("{}\n", javac(teacher, &jars, &compiled));
            // A class that is loaded by a computed name may be in any file.
            let others = project.other_files(&compiled);
            if project.parts.load_classes(&needed) && !others.is_empty() {
                files.extend(others.iter().map(|(path, source)| (inside(SOURCES, path), source.text.into())));
                script += &format!("{} 2>/dev/null || true\n", javac(teacher, &jars, &others));
            }
            let command = java(teacher, &jars, &compiled);
            files.extend(jars.files);
            Ok(Plan { files, script, command })
        })
    }

    fn blamed(&self, teacher: &Teacher, layout: &Layout, log: &str, cases: &[&Case]) -> Result<Blamed> {
        Project::with(teacher, Some(layout), |project| {
            let tests = project.tests_of(cases);
            let needed = project.parts.needed_by(&tests);
            let compiled = project.files(&needed);
            let faulty_parts = |error: &str| {
                let place = regex!(r"^(.+?\.java):(\d+):").captures(error)?;
                Some(project.parts.at_line(&needed, compiled.get(&place[1])?, place[2].parse().ok()?))
            };
            let errors = errors(log);
            let is_faulty = |path: &str| errors.iter().any(|error| error.starts_with(&format!("{path}:")));
            for (_, source) in compiled.iter().filter(|(path, _)| is_faulty(path)) {
                if teacher.assignment.provided.contains_key(source.path) {
                    check_syntax(teacher, source)?;
                }
            }
            let errors =
                Vec::from_iter(errors.iter().filter_map(|error| Some((error, faulty_parts(error)?))));
            let mut blamed = BTreeMap::new();
            for test in tests {
                let own = project.parts.needed_by(&[test]);
                let errors = errors.iter().filter(|(_, parts)| parts.iter().any(|part| own.contains(part)));
                let text: String = errors.map(|(error, _)| error.as_str()).collect();
                blamed.extend((!text.is_empty()).then(|| (test.id.clone(), text)));
            }
            Ok(blamed)
        })
    }
}

/// Fails if `javac` cannot parse the teacher's `source`, which no submission could mend.
fn check_syntax(teacher: &Teacher, source: &Source) -> Result<()> {
    let files = Tree::from([("Tests.java".to_owned(), source.text.into())]);
    let flags = Vec::from_iter(teacher.assignment.flags.iter().map(|flag| quoted(flag))).join(" ");
    let parser = format!("{JAVAC} -XDshould-stop.ifError=PARSE -XDshould-stop.ifNoError=PARSE {flags}");
    let script = format!("{parser} Tests.java 2>errors || true");
    let Ok(built) = teacher.build(files, &script)? else { return Ok(()) };
    let log = built.product("errors")?;
    match regex!(r"(?m)^Tests\.java:(\d+): error: (.*)").captures(&String::from_utf8_lossy(&log)) {
        Some(error) => Err(teacher.fault(source.path, format!("line {}: {}", &error[1], &error[2]))),
        None => Ok(()),
    }
}

/// Splits the log of `javac` into its errors. An error's first line is given the symbol that is missing.
fn errors(log: &str) -> Vec<String> {
    let starts = regex!(r"(?m)^(?:\S+\.java:\d+: |\d+ (?:error|warning)s?$|Note: )").find_iter(log);
    let starts = Vec::from_iter(starts.map(|found| found.start()).chain([log.len()]));
    let messages = starts.windows(2).map(|pair| &log[pair[0]..pair[1]]);
    let missing = regex!(r"^(.*)\n((?:.*\n){2}) +symbol: +(.*)\n");
    let errors = messages.filter(|message| regex!(r"^\S+ error: ").is_match(message));
    errors.map(|error| missing.replace(error, "$1: $3\n$2").into_owned()).collect()
}

/// The compiled driver. It depends on no submission, so the cache keeps one for all.
fn driver(teacher: &Teacher, tests: &[&Test], jars: &Jars) -> Result<Tree> {
    let engines =
        BTreeSet::from_iter(tests.iter().map(|test| test.engine)).into_iter().map(|engine| match engine {
            Engine::Jupiter => ("Jupiter.java", include_str!("driver/Jupiter.java")),
            Engine::JUnit4 => ("JUnit4.java", include_str!("driver/JUnit4.java")),
        });
    let mut files = jars.files.clone();
    files.extend(SHARED_DRIVER.into_iter().chain(engines).map(|(name, text)| (name.to_owned(), text.into())));
    let class_path = quoted(&jars.paths.join(":"));
    let script = format!(
        "# {}\n{JAVAC} -XDstringConcat=inline -cp {class_path} -d . *.java\nls judge/driver/* >classes",
        jars.stamps
    );
    let built = teacher.build(files, &script)?.map_err(|log| {
        Error::Toolchain(format!(
            "this Java cannot use JUnit from the jars {class_path}:\n{}",
            log.trim_end()
        ))
    })?;
    let classes = built.product("classes")?;
    String::from_utf8_lossy(&classes)
        .lines()
        .map(|path| Ok((inside(DRIVER, path), built.product(path)?)))
        .collect()
}

/// The command that compiles these `files` in the folder of the sources. It lists all errors, so that few builds are
/// enough to find the tests that compile.
fn javac(teacher: &Teacher, jars: &Jars, files: &BTreeMap<String, &Source>) -> String {
    let from_sources = |jar: &String| if jar.starts_with('/') { jar.clone() } else { format!("../../{jar}") };
    let class_path =
        Vec::from_iter(["../classes".to_owned()].into_iter().chain(jars.paths.iter().map(from_sources)));
    let class_path = quoted(&class_path.join(":"));
    let words = Vec::from_iter(teacher.assignment.flags.iter().chain(files.keys()).map(|word| quoted(word)));
    format!(
        "{JAVAC} -Xmaxerrs 2000 -XDshould-stop.ifError=FLOW -cp {class_path} -d ../classes {}",
        words.join(" ")
    )
}

/// The command that starts the driver. Resources are found where the sources lie, and in `resources` beside them.
fn java(teacher: &Teacher, jars: &Jars, files: &BTreeMap<String, &Source>) -> String {
    let root = |source: &&Source| {
        let package = source.package.trim_end_matches('.').replace('.', "/");
        let folder = folder_of(source.path);
        folder.strip_suffix(&package).unwrap_or(folder).trim_end_matches('/').to_owned()
    };
    let roots = BTreeSet::from_iter(files.values().map(root));
    let folders =
        roots.iter().rev().flat_map(|root| [inside(folder_of(root), "resources"), format!("./{root}")]);
    let own = [DRIVER, CLASSES].map(str::to_owned);
    let paths =
        own.into_iter().chain(jars.paths.iter().cloned()).chain(folders.filter(|it| !it.contains(':')));
    let class_path = quoted(&Vec::from_iter(paths).join(":"));
    let memory = teacher.limits.memory.as_u64() >> 20;
    let heap = memory.saturating_sub(RUNTIME_MIB).max(memory / 2).max(8);
    let preview =
        teacher.assignment.flags.iter().find(|flag| *flag == "--enable-preview").map_or("", |flag| flag);
    format!("{JAVA} -Xmx{heap}m {preview} -cp {class_path} judge.driver.Driver")
}
