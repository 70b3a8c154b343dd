//! The build that Unity and Catch2 share: which sources are compiled, and with which flags.

use std::collections::BTreeSet;

use super::{quoted, roots, text_of};
use crate::error::{Error, Result};
use crate::frameworks::{Plan, Teacher};
use crate::hash::Tree;
use crate::ignored::{base_name, is_framework};
use crate::paths::{ancestors, ending, has_ending};
use crate::problem::Case;
use crate::submission::Layout;
use crate::syntax::preprocessor::Preprocessed;

const DRIVER: &str = ".judge/driver.o";
/// The compiler looks here first for a header.
pub(crate) const OWN_HEADERS: &str = ".judge/include";

/// The parts of a build that differ between the frameworks.
pub(crate) struct Build {
    /// The files of tests as they are compiled, and any others that the framework adds.
    pub(crate) files: Tree,
    /// The driver's object, from [`driver`].
    pub(crate) driver: Vec<u8>,
    pub(crate) flags: Vec<String>,
    /// More words for the linker.
    pub(crate) libraries: Vec<String>,
    /// The sources of the framework that the driver does not contain.
    pub(crate) extensions: Vec<String>,
}

/// The teacher's flags, after the standard that the makefile or `CMakeLists.txt` states. A standard decides which
/// names are free, so a right solution may not compile under another.
pub(crate) fn flags(teacher: &Teacher) -> Vec<String> {
    let text = ["GNUmakefile", "makefile", "Makefile", "CMakeLists.txt"]
        .map(|path| text_of(teacher, path))
        .join("\n");
    let text = regex!("#.*").replace_all(&text, "");
    let stated =
        regex!(r"-std=((?:c|gnu)(?:\+\+)?\d\w)\b|(?:(?:\b|_)(?:C|CXX)_STANDARD\s+|\b(?:c|cxx)_std_)(\d\d)\b");
    let mut standards =
        stated.captures_iter(&text).map(|found| match (found.get(1), found[0].contains(['x', 'X'])) {
            (Some(flag), _) => format!("-std={}", flag.as_str()),
            (None, true) => format!("-std=gnu++{}", &found[2]),
            (None, false) => format!("-std=gnu{}", &found[2]),
        });
    let standard = standards.find(|flag| flag.contains("++") == (teacher.language.id == "cpp"));
    standard.into_iter().chain(teacher.assignment.flags.iter().cloned()).collect()
}

/// Compiles the driver, whose source is the file `name` among these `files`. No file of a student's is there.
pub(crate) fn driver(teacher: &Teacher, mut files: Tree, name: &str, flags: &[String]) -> Result<Vec<u8>> {
    files.insert("driver.h".to_owned(), include_str!("driver.h").into());
    // Optimising a framework would take much longer than it could ever save.
    let rest = ["-I.", "-w", "-O0", "-g0", "-c", name, "-o", "driver.o"];
    let script = format!("{} {} {}", compiler(teacher), quoted(flags), quoted(rest));
    super::driver(teacher, files, &script, "driver.o")
}

/// Fails if the tests include a library's header that is not installed.
pub(crate) fn check_libraries(teacher: &Teacher, file: &Preprocessed) -> Result<()> {
    let assignment = teacher.assignment;
    let own = assignment.provided.keys().chain(assignment.fallback.keys()).chain(&assignment.expected);
    let own: BTreeSet<&str> = own.map(|path| base_name(path)).collect();
    let is_library =
        |path: &str| regex!(r#"^<.*/|^"boost/"#).is_match(path) && !own.contains(base_name(path));
    for header in file.includes.iter().filter(|path| is_library(path) && !is_framework(path)) {
        check_installed(teacher, &header[1..], "Install the library that has it.")?;
    }
    Ok(())
}

/// Fails with the `advice` if the compiler does not find the `header`.
pub(crate) fn check_installed(teacher: &Teacher, header: &str, advice: &str) -> Result<()> {
    let probe = format!("#include <{header}>\n");
    let script =
        format!("{} {} -w -M -MF probe.d probe.h", compiler(teacher), quoted(&teacher.assignment.flags));
    match teacher.build(Tree::from([("probe.h".to_owned(), probe.into())]), &script)? {
        Ok(_) => Ok(()),
        Err(log) if !log.contains("probe.h:1") => {
            Err(teacher.fault("", format!("its flags do not work:\n{log}")))
        }
        Err(_) => Err(Error::Toolchain(format!(
            "the tests need the header {header}, which is not installed\n{advice}"
        ))),
    }
}

impl Build {
    pub(crate) fn plan(mut self, teacher: &Teacher, layout: &Layout, cases: &[&Case]) -> Plan {
        for (_, bytes) in self.files.iter_mut().filter(|(path, _)| teacher.tests.files.contains(path)) {
            *bytes = allowing_unused_variables(teacher, &String::from_utf8_lossy(bytes), &self.flags).into();
        }
        let compiler = compiler(teacher);
        let flags = [header_flags(teacher, layout), self.flags].concat();
        let all = quoted(&flags);
        // The flag for the standard of C++ does not apply to a file in C.
        let for_c = quoted(flags.iter().filter(|flag| !regex!(r"^--?std=\w+\+\+").is_match(flag)));
        let libraries = quoted(&self.libraries);
        let functions = format!(
            "compile() {{ if [[ $1 == *.c ]]; then {compiler} {for_c} -x c \"$@\"\n\
             else {compiler} {all} \"$@\"; fi; }}\n\
             link() {{ {compiler} {DRIVER} \"$@\" {all} {libraries} -lm; }}\n{}",
            include_str!("c.sh")
        );
        let mut steps = vec![format!("rm -f -- {}", quoted(copies_of_framework(layout)))];
        let for_tests = |step: &'static str| {
            roots(cases).into_iter().map(move |file| quoted(["for_tests", file, step, file]))
        };
        steps.extend(for_tests("compile_tests"));
        steps.push("stop_after_failure".to_owned());
        let sources = self.extensions.iter().map(String::as_str).chain(sources(teacher, layout, &self.files));
        steps.extend(sources.map(|path| quoted(["add_source", &as_argument(path)])));
        steps.extend(for_tests("link_tests"));
        steps.push(format!("rm {DRIVER} .judge/sources.a"));
        self.files.insert(DRIVER.to_owned(), self.driver);
        super::plan(self.files, &format!("{functions}{}\n", steps.join("\n")))
    }
}

/// Cutting out tests leaves their variables unused. The warning stays on for what the file includes at its top.
fn allowing_unused_variables(teacher: &Teacher, text: &str, flags: &[String]) -> String {
    let code = Preprocessed::of(text, flags, &teacher.assignment.provided).code;
    let (top, rest) = text.split_at(code.first().map_or(0, |first| first.start));
    format!(r#"{top}_Pragma("GCC diagnostic ignored \"-Wunused-variable\"") {rest}"#)
}

fn compiler(teacher: &Teacher) -> String {
    quoted(teacher.language.compile().first())
}

/// Keeps a compiler from taking a file's name for an option.
fn as_argument(path: &str) -> String {
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() }
}

/// A header is found in any folder that has one, but none takes the place of the system's.
fn header_flags(teacher: &Teacher, layout: &Layout) -> Vec<String> {
    let paths = layout.added.keys().chain(layout.files.tree.keys());
    let headers = paths.filter(|path| has_ending(path, teacher.language.headers()));
    let mut folders: Vec<&str> = Vec::new();
    for folder in headers.flat_map(|path| ancestors(path)) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    let searched =
        folders.iter().flat_map(|folder| [format!("-iquote./{folder}"), format!("-idirafter./{folder}")]);
    let first = [format!("-iquote{OWN_HEADERS}"), format!("-I{OWN_HEADERS}"), "-pthread".to_owned()];
    first.into_iter().chain(searched).collect()
}

/// The student's files that could be included in place of the framework's.
fn copies_of_framework(layout: &Layout) -> impl Iterator<Item = &str> {
    let own = layout.files.tree.keys().filter(|path| !layout.added.contains_key(*path));
    own.map(String::as_str).filter(|path| is_framework(base_name(path)))
}

/// The sources that the tests may need. Where two define the same name, the linker takes the first.
fn sources<'l>(teacher: &Teacher, layout: &'l Layout, files: &Tree) -> Vec<&'l str> {
    let assignment = teacher.assignment;
    let tests = teacher.tests.files.iter().filter_map(|path| files.get(path));
    let included = Vec::from_iter(tests.map(|bytes| included_names(bytes)));
    let is_always_included = |path: &str| included.iter().all(|names| names.contains(base_name(path)));
    let is_wanted = |(path, bytes): &(&String, &Vec<u8>)| {
        let is_teachers = layout.added.contains_key(*path);
        let has_main_of_tests =
            regex!(r"#\s*define\s+CATCH_CONFIG_(?:MAIN|RUNNER)").is_match(&String::from_utf8_lossy(bytes));
        let has_own_tests = !is_teachers && included_names(bytes).iter().any(|name| is_framework(name));
        (ending(path) == "c" || has_ending(path, teacher.language.extensions()))
            && !(is_framework(path) || teacher.tests.files.contains(path) || is_always_included(path))
            && !(has_main_of_tests || has_own_tests)
    };
    let mut paths = Vec::from_iter(layout.contents().filter(is_wanted).map(|(path, _)| path));
    paths.sort_by_key(|path| {
        let is_fallback = layout.added.contains_key(*path) && !assignment.provided.contains_key(*path);
        (!assignment.provided.contains_key(*path), !assignment.expected.contains(path), is_fallback)
    });
    paths.into_iter().map(String::as_str).collect()
}

/// The names, without their folders, of the files that a source includes.
fn included_names(bytes: &[u8]) -> BTreeSet<String> {
    let text = String::from_utf8_lossy(bytes);
    let includes = regex!(r#"(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)"#).captures_iter(&text);
    includes.map(|include| base_name(&include[1]).to_owned()).collect()
}

/// A string literal of C with this text.
pub(crate) fn literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'/' | b'.' | b':' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
