//! The warm start of a program in Python. `sitecustomize.py` is the part that runs in the interpreter.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use judge_sandbox::WarmStart;

use crate::build::attempt::Attempt;
use crate::build::workspace::write_tree;
use crate::hash::Tree;

const HOOK: &str = include_str!("sitecustomize.py");
/// To import these modules prints nothing, opens nothing that stays open, and keeps no time or random number that a
/// fork does not renew.
const PRELOADED: &str = "__future__ abc argparse array bisect cmath collections collections.abc copy dataclasses \
                         datetime decimal enum fractions functools heapq io itertools json math operator os os.path \
                         pathlib queue random re statistics string struct sys textwrap threading time typing";

/// Writes the hook into `folder`, and says how the fresh start with this `command` and `environment` is made a warm
/// one. The error says why it cannot be.
pub(super) fn warm_start(
    attempt: Attempt,
    command: &[OsString],
    environment: &[(OsString, OsString)],
    folder: &Path,
) -> Result<WarmStart, String> {
    check(attempt)?;
    let hook = Tree::from([("sitecustomize.py".to_owned(), HOOK.into())]);
    write_tree(folder, &hook).map_err(|error| format!("cannot write to {}: {error}", folder.display()))?;

    let mut environment = environment.to_vec();
    let mut search_path = vec![folder.as_os_str().to_owned()];
    search_path.extend(environment.extract_if(.., |(name, _)| name == "PYTHONPATH").map(|(_, path)| path));
    let steps = &attempt.layout.steps;
    // A module's packages run before its own imports do.
    let script = attempt.layout.file(&steps.entry).filter(|_| steps.module.is_none());
    let script = String::from_utf8_lossy(script.unwrap_or_default());
    environment.push(("PYTHONPATH".into(), search_path.join(OsStr::new(":"))));
    environment.push(("JUDGE_PRELOAD".into(), leading_imports(&script).join(" ").into()));
    Ok(WarmStart { command: command.to_vec(), environment })
}

/// Rules out whatever could run the program's own code before the hook, or let it tell the difference.
fn check(attempt: Attempt) -> Result<(), &'static str> {
    let is_loaded_early = |path: &String| path.starts_with(".local/") || path.starts_with(".judge/");
    if !matches!(attempt.toolchain.language.run(), [_, start] if start == "{start}") {
        Err("its `run` has more words than the interpreter and `{start}`")
    } else if attempt.toolchain.environment.iter().any(|(name, _)| name == "PYTHONPATH") {
        Err("its table sets or passes on PYTHONPATH")
    } else if attempt.layout.files.tree.keys().any(is_loaded_early) {
        Err("the program has files that Python reads while it starts up")
    } else if attempt.layout.reached_texts().any(|text| regex!(r"\bhash\s*\(").is_match(&text)) {
        Err("the program calls `hash`, whose seed a fork cannot renew")
    } else {
        Ok(())
    }
}

/// The [`PRELOADED`] modules that `script` imports before it does anything else.
fn leading_imports(script: &str) -> Vec<&str> {
    let skipped = regex!(r#"\A(?:\x{feff}|\s|#.*|"""(?:[^"\\]|"[^"\\])*"""|'''(?:[^'\\]|'[^'\\])*''')*"#);
    let statement = regex!(r"\A(?:from +([\w.]+) +import +(?:\([\w\s,]*\)|[\w ,*]+)|import +([\w. ,]+))");
    let mut modules = Vec::new();
    let mut rest = script;
    loop {
        rest = &rest[skipped.find(rest).map_or(0, |found| found.end())..];
        let Some(found) = statement.captures(rest) else { return modules };
        let named = found.get(1).or(found.get(2)).map_or("", |list| list.as_str());
        for module in named.split(',').filter_map(|item| item.split_whitespace().next()) {
            if !PRELOADED.split(' ').any(|known| known == module) {
                return modules;
            }
            modules.push(module);
        }
        rest = &rest[found[0].len()..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_standard_imports_that_come_first_are_preloaded() {
        let table = [
            (
                "#!/usr/bin/env python3\n\"\"\"A \"sum\".\nimport json\"\"\"\nimport re, math as m # a\r\n",
                "re math",
            ),
            (
                "from collections import (\n  deque,\n)\nfrom heapq import *\nx = 1\nimport re",
                "collections heapq",
            ),
            ("import sys\nsys.path.insert(0, 'lib')\nimport heapq", "sys"),
            ("import os, helper, re\nimport math", "os"),
            ("import sys; sys.path.pop()\nimport re", "sys"),
            ("from . import random", ""),
            ("import this", ""),
            ("if False:\n    import re", ""),
        ];
        for (script, modules) in table {
            assert_eq!(leading_imports(script).join(" "), modules, "{script}");
        }
    }
}
