//! What a file in C or C++ includes, defines and uses, as far as that shows without a preprocessor.

use std::collections::BTreeSet;

use super::tokens::{is_name, tokens};

#[derive(Debug, Default)]
pub(super) struct COutline {
    pub(super) definitions: Vec<Definition>,
    /// The functions and variables that it declares without defining them.
    pub(super) declared: BTreeSet<String>,
    pub(super) classes: BTreeSet<String>,
    /// The names in its bodies, initial values and macros.
    pub(super) used: BTreeSet<String>,
    /// The used names that are followed by `(`.
    pub(super) called: BTreeSet<String>,
}

/// A function or a variable outside any class's body.
#[derive(Debug)]
pub(super) struct Definition {
    /// The class or namespace before its name.
    pub(super) owner: Option<String>,
    pub(super) name: String,
    /// Its name with the parameters, which tells overloads apart.
    pub(super) signature: String,
    /// Other files can use it.
    pub(super) is_shared: bool,
}

/// The path in each `#include`, and whether it stands between quotes.
pub(super) fn includes(text: &str) -> impl Iterator<Item = (&str, bool)> {
    text.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
        let (path, _) = rest.get(1..)?.split_once(['"', '>'])?;
        Some((path, rest.starts_with('"')))
    })
}

impl Definition {
    pub(super) fn full_name(&self) -> (Option<&String>, &String) {
        (self.owner.as_ref(), &self.name)
    }
}

impl COutline {
    /// `code` must have no comments and literals.
    pub(super) fn of(code: &str) -> Self {
        let mut outline = Self::default();
        let joined = code.replace("\\\n", " ");
        let (directives, lines): (Vec<&str>, Vec<&str>) =
            joined.lines().partition(|line| line.trim_start().starts_with('#'));
        for line in directives.into_iter().filter(|line| line.contains("define")) {
            outline.note_uses(&tokens(line).collect::<Vec<_>>());
        }
        let mut stream = lines.into_iter().flat_map(tokens);
        let mut head = Vec::new();
        while let Some(token) = stream.next() {
            match token {
                // What a namespace or `extern "C"` encloses is still outside any function.
                "{" if head.contains(&"namespace") || head == ["extern"] => {}
                "{" => {
                    outline.note_statement(&head, true);
                    let mut depth = 1;
                    let body = stream.by_ref().take_while(|&token| {
                        depth += i32::from(token == "{") - i32::from(token == "}");
                        depth > 0
                    });
                    outline.note_uses(&body.collect::<Vec<_>>());
                }
                ";" => outline.note_statement(&head, false),
                "}" => {}
                _ => {
                    head.push(token);
                    continue;
                }
            }
            head.clear();
        }
        outline
    }

    /// The definitions that other files can use.
    pub(super) fn shared(&self) -> impl Iterator<Item = &Definition> {
        self.definitions.iter().filter(|found| found.is_shared)
    }

    fn note_uses(&mut self, tokens: &[&str]) {
        for (index, &token) in tokens.iter().enumerate().filter(|(_, token)| is_name(token)) {
            if tokens.get(index + 1) == Some(&"(") && !self.called.contains(token) {
                self.called.insert(token.to_owned());
            }
            if !self.used.contains(token) {
                self.used.insert(token.to_owned());
            }
        }
    }

    /// `head` is a statement outside any function, up to its `;` or its body.
    fn note_statement(&mut self, head: &[&str], has_body: bool) {
        let has = |word: &str| head.contains(&word);
        let equals_sign = head.iter().position(|&token| token == "=").filter(|_| !has("operator"));
        let value = equals_sign.unwrap_or(head.len());
        let parameters = head[..value].iter().position(|&token| token == "(");
        self.note_uses(&head[parameters.filter(|_| has_body).unwrap_or(value)..]);
        let keyword = head.iter().rposition(|token| ["class", "struct"].contains(token));
        let ends: Vec<usize> = match (parameters, keyword.and_then(|keyword| head.get(keyword + 1))) {
            _ if has("using") || (has("typedef") && !has_body) => return,
            (Some(open), _) => vec![open],
            (None, Some(class)) if has_body && value == head.len() => {
                self.classes.insert((*class).to_owned());
                return;
            }
            (None, _) => variable_ends(head),
        };
        let is_definition = has_body || value < head.len() || (parameters.is_none() && !has("extern"));
        for end in ends {
            let before = &head[..end];
            let special = before.iter().rposition(|&token| token == "operator" || token == "~");
            let start = special.unwrap_or(end.saturating_sub(1));
            let name = before[start..].concat();
            let owner = match before[..start] {
                [.., owner, ":", ":"] => Some(owner.to_owned()),
                _ => None,
            };
            if is_definition {
                let list = if parameters.is_some() { head[end..].concat() } else { String::new() };
                let signature = format!("{owner:?} {name} {list}");
                let is_shared = !has("static") && !has("inline");
                self.definitions.push(Definition { owner, name, signature, is_shared });
            } else {
                self.declared.insert(name);
            }
        }
    }
}

/// The index after the name of each variable in a declaration such as `int a = 1, b[2], c`.
fn variable_ends(head: &[&str]) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut is_after_name = false;
    let mut depth = 0;
    for (index, &token) in head.iter().chain(&[","]).enumerate() {
        let follows_name = index > 0 && is_name(head[index - 1]);
        if depth == 0 && !is_after_name && follows_name && ["=", "[", ","].contains(&token) {
            ends.push(index);
            is_after_name = true;
        }
        match token {
            "(" | "[" => depth += 1,
            "<" if !is_after_name => depth += 1,
            ")" | "]" => depth -= 1,
            ">" if !is_after_name => depth -= 1,
            "," if depth == 0 => is_after_name = false,
            _ => {}
        }
    }
    ends
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn definitions_are_told_from_declarations_and_uses() {
        let outline = COutline::of(
            "#define TWICE(x) \\\n add(x, x)\nextern int seen, table[3];\nint add(int, int);\nnamespace geo {\n\
             struct Point { int x; void move(); };\nvoid Point::move() { seen = step(x); }\n}\n\
             static int step(int x) { return x; }\nstd::map<int, int> first, second = make(1, 2);\nint primes[] = {2, 3};",
        );
        let defined = outline
            .definitions
            .iter()
            .map(|found| (found.owner.as_deref(), found.name.as_str(), found.is_shared));
        let expected = [
            (Some("Point"), "move", true),
            (None, "step", false),
            (None, "first", true),
            (None, "second", true),
            (None, "primes", true),
        ];
        assert_eq!(defined.collect::<Vec<_>>(), expected);
        assert_eq!(Vec::from_iter(&outline.declared), ["add", "seen", "table"]);
        assert!(
            outline.classes.contains("Point")
                && outline.used.contains("seen")
                && !outline.used.contains("table")
        );
        assert!(["add", "step", "make"].iter().all(|name| outline.called.contains(*name)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_has_an_outline(code in "(operator|struct|extern|#include|é|[a~:=,;(){}<>\\[\\]\" \n]){0,30}") {
            prop_assert!(COutline::of(&code).definitions.len() + includes(&code).count() <= code.len());
        }
    }
}
