//! Finds the calls that declare tests and suites in a file for `node:test`, without running it.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::frameworks::tokens::{Syntax, Tokens, is_name, string_value};

const MODULE: &str = "node:test";
const NAME_CHARACTERS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Test,
    Suite,
}

/// A call of `test`, `it`, `describe` or `suite` that lies within no test. Each span is of offsets in the source.
pub(super) struct Call {
    pub(super) kind: Kind,
    /// The names of the suites around it, and then its own.
    pub(super) names: Vec<String>,
    /// Whether it or a suite around it is marked with `skip` or `todo`.
    pub(super) is_skipped: bool,
    /// A test without a body is only a reminder.
    pub(super) has_body: bool,
    /// The function that is called, as in `test` or `test.describe`.
    pub(super) function: Range<usize>,
    /// The same, with any `.skip`, `.todo` or `.only`.
    pub(super) callee: Range<usize>,
    pub(super) span: Range<usize>,
}

pub(super) fn calls(source: &str) -> Vec<Call> {
    let tokens = Tokens::of(source, Syntax::JavaScript);
    let bindings = bindings(&tokens);
    let mut calls: Vec<Call> = Vec::new();
    // The indices in `calls` of those that have not closed yet.
    let mut open: Vec<usize> = Vec::new();
    for (index, token) in tokens.all.iter().enumerate() {
        let Some(&kind) = bindings.get(token.text) else { continue };
        open.retain(|&outer| calls[outer].span.contains(&token.start));
        let outer = open.last().map(|&outer| &calls[outer]);
        if outer.is_none_or(|outer| outer.kind == Kind::Suite)
            && let Some(call) = call_at(source, &tokens, index, kind, outer)
        {
            open.push(calls.len());
            calls.push(call);
        }
    }
    calls
}

/// The packages that the source imports, apart from those whose names start with `node:`.
pub(super) fn packages(source: &str) -> Vec<String> {
    let tokens = Tokens::of(source, Syntax::JavaScript);
    let names = (0..tokens.all.len()).filter_map(|index| imported_at(&tokens, index));
    let package =
        |name: String| Some(regex!(r"^(?:@[\w.-]+/)?\w[\w.-]*(?:$|/)").find(&name)?.as_str().to_owned());
    names.filter_map(package).map(|name| name.trim_end_matches('/').to_owned()).collect()
}

/// The module that the token at `index` names, if it is the string of an `import` or a `require`.
fn imported_at(tokens: &Tokens, index: usize) -> Option<String> {
    let is_imported = match tokens.before(index) {
        "(" => matches!(tokens.before(index - 1), "require" | "import"),
        other => matches!(other, "from" | "import"),
    };
    is_imported.then(|| string_value(tokens.text(index))).flatten()
}

/// The names that the source gives to the functions of `node:test`. The module itself is the function `test`.
fn bindings<'t>(tokens: &Tokens<'t>) -> BTreeMap<&'t str, Kind> {
    let mut bindings = BTreeMap::new();
    for end in
        (0..tokens.all.len()).filter(|&index| imported_at(tokens, index).is_some_and(|it| it == MODULE))
    {
        let is_keyword = |&index: &usize| match tokens.text(index) {
            "import" => tokens.text(index + 1) != "(",
            other => matches!(other, "const" | "let" | "var"),
        };
        let Some(keyword) = (0..end).rfind(is_keyword) else { continue };
        let declarators = tokens.split(keyword + 1..end, ",");
        // An import may bind several names, but only the last declarator of a `const` is given the module.
        let skipped = if tokens.text(keyword) == "import" { 0 } else { declarators.len().saturating_sub(1) };
        for start in declarators.iter().skip(skipped).map(|declarator| declarator.start) {
            match tokens.text(start) {
                "{" => {
                    bindings.extend(tokens.split(tokens.within(start), ",").into_iter().filter_map(|item| {
                        Some((tokens.before(item.end), kind_of(tokens.text(item.start))?))
                    }))
                }
                "*" => drop(bindings.insert(tokens.text(start + 2), Kind::Test)),
                name if tokens.text(end + 2) == "." => {
                    bindings.extend(kind_of(tokens.text(end + 3)).map(|kind| (name, kind)));
                }
                name => drop(bindings.insert(name, Kind::Test)),
            }
        }
    }
    // In `const { describe, it } = test`, names are taken from the module later.
    for start in (0..tokens.all.len()).filter(|&index| tokens.text(index) == "{") {
        let after = tokens.after(start);
        if tokens.text(after) == "=" && bindings.contains_key(tokens.text(after + 1)) {
            let items = tokens.split(tokens.within(start), ",").into_iter();
            bindings.extend(
                items.filter_map(|item| Some((tokens.before(item.end), kind_of(tokens.text(item.start))?))),
            );
        }
    }
    bindings
}

fn kind_of(export: &str) -> Option<Kind> {
    match export {
        "test" | "it" | "default" => Some(Kind::Test),
        "describe" | "suite" => Some(Kind::Suite),
        _ => None,
    }
}

/// The call that starts with the name at `start`, if there is one. The name stands for a function of this `kind`.
fn call_at(source: &str, tokens: &Tokens, start: usize, kind: Kind, outer: Option<&Call>) -> Option<Call> {
    let property = |index: usize| (tokens.text(index) == ".").then(|| tokens.text(index + 1));
    let (kind, function_end) = match property(start + 1).and_then(kind_of) {
        Some(kind) => (kind, start + 3),
        None => (kind, start + 1),
    };
    let mark = property(function_end).filter(|name| matches!(*name, "skip" | "todo" | "only"));
    let opening = function_end + if mark.is_some() { 2 } else { 0 };
    let end = tokens.after(opening);
    let is_definition = tokens.before(start) == "function" || tokens.text(end) == "{";
    if tokens.text(opening) != "(" || tokens.before(start) == "." || is_definition {
        return None;
    }
    let arguments = tokens.split(tokens.within(opening), ",");
    let first = arguments.first()?;
    let options = arguments.iter().find(|argument| tokens.text(argument.start) == "{");
    let is_marked =
        mark.is_some_and(|name| name != "only") || options.is_some_and(|it| says_skip(tokens, it.start));
    let last = &arguments[arguments.len() - 1];
    let mut names = outer.map_or(Vec::new(), |outer| outer.names.clone());
    names.push(name(source, tokens, first.clone()));
    Some(Call {
        kind,
        names,
        is_skipped: is_marked || outer.is_some_and(|outer| outer.is_skipped),
        has_body: tokens.text(last.start) != "{" && string_value(tokens.text(last.start)).is_none(),
        function: tokens.span(start..function_end),
        callee: tokens.span(start..opening),
        span: tokens.span(start..end),
    })
}

/// Whether the object at `opening` sets `skip` or `todo`, other than by a condition.
fn says_skip(tokens: &Tokens, opening: usize) -> bool {
    tokens.split(tokens.within(opening), ",").into_iter().any(|entry| {
        let value = tokens.before(entry.end);
        let is_set = entry.len() == 3 && (value == "true" || string_value(value).is_some());
        matches!(tokens.text(entry.start), "skip" | "todo") && is_set
    })
}

/// The name that a call's first `argument` gives. A name that is computed is shown as it is written.
fn name(source: &str, tokens: &Tokens, argument: Range<usize>) -> String {
    let written = &source[tokens.span(argument.clone())];
    let after_keyword = tokens.outer(argument.clone()).find(|&index| tokens.before(index) == "function");
    let name = match after_keyword.map(|index| tokens.text(index)) {
        Some(function) if is_name(function) => function.to_owned(),
        _ if argument.len() == 1 => string_value(written).unwrap_or_else(|| written.to_owned()),
        _ if after_keyword.is_some() || tokens.outer(argument).any(|it| tokens.text(it) == ">") => {
            String::new()
        }
        _ => written.to_owned(),
    };
    let name = Vec::from_iter(name.split_whitespace()).join(" ");
    if name.is_empty() { "<anonymous>".to_owned() } else { name.chars().take(NAME_CHARACTERS).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_found_under_every_name_that_they_are_imported_by() {
        let table = [
            ("import test from 'node:test'; test('a', f); /x/.test('b'); it('c', f)", "a"),
            (
                "import t, { describe as d, it } from \"node:test\"\nd('a', () => { it(`b${n}`, f) })",
                "a > b${n}",
            ),
            ("import * as n from 'node:test'; n.describe('a', () => n.it.only('b', f))", "a > b"),
            (
                "const fs = require('fs'), { test: check } = require('node:test'); check(x.name, f); fs(1)",
                "x.name",
            ),
            ("const it = require('node:test').it; it('a', (t) => { t.test('b', f); it('c', f) })", "a"),
            (
                "const n = await import('node:test'); const { it } = n; it(function a() {}); it(() => {})",
                "a,<anonymous>",
            ),
            (
                "let { test } = require('node:test'); test.skip('a', f); test('b', { todo: 'x' }, f); test('c')",
                "",
            ),
            ("let { test } = require('node:test'); test('a', { skip: false }, f); // test('b', f)", "a"),
        ];
        for (source, expected) in table {
            let run =
                calls(source).into_iter().filter(|it| it.kind == Kind::Test && it.has_body && !it.is_skipped);
            assert_eq!(
                Vec::from_iter(run.map(|call| call.names.join(" > "))).join(","),
                expected,
                "{source}"
            );
        }
    }
}
