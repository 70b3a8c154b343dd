//! The tests in a file in Rust.

use std::collections::BTreeSet;

use crate::syntax::rust::{Item, items};
use crate::syntax::{Token, arguments, texts};

/// The conditions that hold in `cargo test` on any machine that the judge runs on.
const USUAL_CONDITIONS: [&str; 7] = [
    "test",
    "unix",
    "debug_assertions",
    "target_os=\"linux\"",
    "target_family=\"unix\"",
    "target_pointer_width=\"64\"",
    "target_endian=\"little\"",
];
/// This bounds the recursion through modules and conditions.
const DEEPEST: usize = 64;

pub(super) struct Test<'a, 't> {
    /// Its path within its file, as in `sums::of_nothing`.
    pub(super) name: String,
    pub(super) function: &'t str,
    pub(super) tokens: &'a [Token<'t>],
    pub(super) is_ignored: bool,
    /// The literal that `#[should_panic]` expects. It is an empty one if any panic will do.
    pub(super) expected_panic: Option<&'t str>,
}

/// What `#[cfg]` can ask for, such as `unix` or `feature="fast"`.
pub(super) struct Conditions(BTreeSet<String>);

impl Conditions {
    /// `flags` are the compiler's.
    pub(super) fn new(flags: &[String]) -> Self {
        let apart = flags.windows(2).filter(|pair| pair[0] == "--cfg").map(|pair| pair[1].as_str());
        let stated = flags.iter().filter_map(|flag| flag.strip_prefix("--cfg=")).chain(apart);
        let machine = format!("target_arch={:?}", std::env::consts::ARCH);
        Self(stated.chain(USUAL_CONDITIONS).map(str::to_owned).chain([machine]).collect())
    }

    /// The tests among these `tokens` that are compiled. The error names one that the judge cannot run.
    pub(super) fn tests<'a, 't>(&self, tokens: &'a [Token<'t>]) -> Result<Vec<Test<'a, 't>>, String> {
        let mut tests = Vec::new();
        self.add_tests(tokens, &[], &mut tests)?;
        Ok(tests)
    }

    fn add_tests<'a, 't>(
        &self,
        tokens: &'a [Token<'t>],
        modules: &[&str],
        tests: &mut Vec<Test<'a, 't>>,
    ) -> Result<(), String> {
        for item in items(tokens) {
            let attributes = self.attributes(&item);
            let find = |name: &str| attributes.iter().find(|attribute| attribute[0].text == name);
            let is_false =
                |attribute: &&[Token]| attribute[0].text == "cfg" && !self.holds(within(attribute), 0);
            let line = item.tokens[0].line;
            match (attributes.iter().any(is_false), item.name_after("fn"), item.name_after("mod")) {
                (true, ..) if item.is_inner_attribute() => break,
                (true, ..) => {}
                (_, Some(function), _) if find("test").is_some() => {
                    let expected = |attribute: &&[Token<'t>]| {
                        attribute.iter().find(|token| token.string().is_some()).map(|token| token.text)
                    };
                    tests.push(Test {
                        name: [modules, &[function]].concat().join("::"),
                        function,
                        tokens: item.tokens,
                        is_ignored: find("ignore").is_some(),
                        expected_panic: find("should_panic").map(|found| expected(found).unwrap_or("\"\"")),
                    });
                }
                (_, None, Some(module)) if modules.len() < DEEPEST => {
                    self.add_tests(item.body.unwrap_or_default(), &[modules, &[module]].concat(), tests)?;
                }
                _ if item.has_test() || attributes.iter().any(|attribute| makes_tests(attribute)) => {
                    return Err(format!("line {line}: tests that a macro makes are not supported"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// An item's attributes, with each `cfg_attr` replaced by those that it gives. None is empty.
    fn attributes<'a, 't>(&self, item: &Item<'a, 't>) -> Vec<&'a [Token<'t>]> {
        let expand =
            |attribute: &&'a [Token<'t>]| match (texts(attribute).first(), &arguments(within(attribute))[..])
            {
                (Some(&"cfg_attr"), [condition, given @ ..]) if self.holds(condition, 0) => given.to_vec(),
                (Some(&"cfg_attr") | None, _) => Vec::new(),
                _ => vec![*attribute],
            };
        item.attributes.iter().flat_map(expand).collect()
    }

    fn holds(&self, condition: &[Token], depth: usize) -> bool {
        let mut parts = arguments(within(condition))
            .into_iter()
            .map(|part| depth < DEEPEST && self.holds(part, depth + 1));
        match texts(condition)[..] {
            ["all", "(", ..] => parts.all(|holds| holds),
            ["any", "(", ..] => parts.any(|holds| holds),
            ["not", "(", ..] => !parts.any(|holds| holds),
            ref words => self.0.contains(&words.concat()),
        }
    }
}

/// What stands between the brackets in `name(…)`.
fn within<'a, 't>(call: &'a [Token<'t>]) -> &'a [Token<'t>] {
    call.get(2..call.len().saturating_sub(1)).unwrap_or_default()
}

/// Whether it is an attribute such as `#[tokio::test]` or `#[rstest]`.
fn makes_tests(attribute: &[Token]) -> bool {
    let path = attribute.iter().take_while(|token| !["(", "="].contains(&token.text));
    path.last().is_some_and(|name| name.text.ends_with("test") || name.text == "test_case")
}
