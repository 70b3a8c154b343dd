//! The test runner of Node.js, `node:test`. A case is one call of `test` or `it` in the teacher's source.

mod listing;

use std::borrow::Cow;
use std::collections::BTreeSet;

use self::listing::{Call, Kind};
use super::tokens::{edited, lines_of};
use super::{Framework, Plan, Teacher, quoted};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::problem::Case;
use crate::submission::Layout;

const DRIVER: &str = ".judge/driver.cjs";
const CHECK: &str = ".judge/check.cjs";
/// Node needs this much memory beside its heap. With several files of tests, two of its processes run.
const RUNTIME_MIB: u64 = 128;

pub(super) struct Node;

/// One of the teacher's files of tests.
struct File<'a> {
    path: &'a str,
    text: Cow<'a, str>,
    /// Each call has a number, which no call in any other file has.
    calls: Vec<(usize, Call)>,
}

impl Framework for Node {
    fn list(&self, teacher: &Teacher) -> Result<Vec<Case>> {
        let files = files(teacher);
        check(teacher, &files)?;
        let mut cases = Vec::new();
        for file in &files {
            let is_run = |call: &Call| call.has_body && (teacher.tests.runs_skipped || !call.is_skipped);
            let mut names = BTreeSet::new();
            for (number, call) in
                file.calls.iter().filter(|(_, call)| call.kind == Kind::Test && is_run(call))
            {
                let lines = lines_of(&file.text, &call.span);
                let mut name = call.names.join(" > ");
                while !names.insert(name.clone()) {
                    name += &format!(" (line {})", lines.start);
                }
                cases.push(Case {
                    id: file.id(*number),
                    name,
                    file: file.path.into(),
                    lines,
                    ..Case::default()
                });
            }
        }
        Ok(cases)
    }

    fn plan(&self, teacher: &Teacher, layout: &Layout, cases: &[&Case]) -> Result<Plan> {
        let ids = BTreeSet::from_iter(cases.iter().map(|case| case.id.as_str()));
        let kept = files(teacher).into_iter().filter(|file| layout.added.contains_key(file.path));
        let mut files =
            Tree::from_iter(kept.map(|file| (file.path.to_owned(), file.for_driver(&ids).into())));
        files.insert(DRIVER.to_owned(), include_str!("driver.cjs").into());
        let memory = teacher.limits.memory.as_u64() >> 20;
        let heap = memory.saturating_sub(RUNTIME_MIB).max(memory / 2).max(8);
        let flags = Vec::from_iter(teacher.assignment.flags.iter().map(|flag| quoted(flag))).join(" ");
        let command = format!(
            "node --max-old-space-size={heap} --no-warnings {flags} --test-reporter=./{DRIVER} {DRIVER}"
        );
        Ok(Plan { files, script: String::new(), command })
    }
}

impl File<'_> {
    fn id(&self, number: usize) -> String {
        format!("{}:{number}", self.path)
    }

    /// Its text with only the tests of these `ids`. Each call goes through the driver, which thereby knows its case.
    fn for_driver(&self, ids: &BTreeSet<&str>) -> String {
        let is_wanted = |number: usize| ids.contains(self.id(number).as_str());
        let wanted = Vec::from_iter(self.calls.iter().filter(|(number, _)| is_wanted(*number)));
        let edit = |(number, call): &(usize, Call)| {
            let function = self.text[call.function.clone()].replace(char::is_whitespace, "");
            let holds = |(_, inner): &(usize, Call)| {
                inner.kind == Kind::Test && call.span.contains(&inner.span.start)
            };
            // A suite may also get its tests from a function that is defined elsewhere.
            let is_needed =
                || wanted.iter().copied().any(holds) || !(call.is_skipped || self.calls.iter().any(holds));
            match call.kind {
                Kind::Test if is_wanted(*number) => {
                    (call.callee.clone(), format!("__judge.test({number}, {function})"))
                }
                Kind::Suite if is_needed() => (call.callee.clone(), format!("__judge.suite({function})")),
                _ => (call.span.clone(), "Promise.resolve()".to_owned()),
            }
        };
        edited(&self.text, self.calls.iter().map(edit).collect())
    }
}

fn files<'a>(teacher: &Teacher<'a, '_>) -> Vec<File<'a>> {
    let mut numbers = 1..;
    let read = |path: &'a String| {
        let text = String::from_utf8_lossy(&teacher.assignment.provided[path]);
        let calls = listing::calls(&text)
            .into_iter()
            .zip(&mut numbers)
            .map(|(call, number)| (number, call))
            .collect();
        File { path, text, calls }
    };
    teacher.tests.files.iter().map(read).collect()
}

/// Fails if Node is too old, if a file of tests has a syntax error, or if it imports a package that is not there.
fn check(teacher: &Teacher, files: &[File]) -> Result<()> {
    let mut tree = teacher.assignment.provided.clone();
    tree.insert(CHECK.to_owned(), include_str!("check.cjs").into());
    let mut script = String::new();
    for file in files {
        let words = [file.path.to_owned()].into_iter().chain(listing::packages(&file.text));
        script += &format!("node {CHECK} {}\n", Vec::from_iter(words.map(|word| quoted(&word))).join(" "));
    }
    let Err(log) = teacher.build(tree, &script)? else { return Ok(()) };
    Err(match log.trim_end().strip_prefix("JUDGE_MISSING ") {
        Some(cause) => Error::Toolchain(cause.to_owned()),
        None => teacher.fault("", format!("its tests cannot be loaded:\n{}", log.trim_end())),
    })
}
