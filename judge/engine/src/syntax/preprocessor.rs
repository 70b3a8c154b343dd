//! Which parts of a file in C or C++ are compiled, as far as the teacher's files and flags tell.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Syntax, Token, texts, tokens};
use crate::hash::Tree;
use crate::ignored::{base_name, is_framework};

/// The compiler defines these. Their values are not known here.
const PREDEFINED: [&str; 6] =
    ["__linux__", "__unix__", "__GNUC__", "__STDC__", "__STDC_VERSION__", "__cplusplus"];
/// A longer condition counts as not understood, which bounds the recursion.
const MOST_CONDITION_TOKENS: usize = 200;
/// The operators that conditions may use, those that bind least first.
const OPERATORS: [&[&str]; 4] = [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"]];

/// The text that follows each macro's name in its definition.
type Macros = BTreeMap<String, String>;

pub(crate) struct Preprocessed<'t> {
    /// The tokens that are compiled, without the directives.
    pub(crate) code: Vec<Token<'t>>,
    pub(crate) macros: Macros,
    /// The paths that the file itself includes, each after its `<` or its quote.
    pub(crate) includes: Vec<&'t str>,
    /// The lines under each condition that is not understood. All its branches are in `code`.
    uncertain: Vec<Range<usize>>,
}

/// An `#if` whose `#endif` has not been reached.
struct Conditional {
    is_active: bool,
    has_taken_branch: bool,
    uncertain_from: Option<usize>,
}

impl<'t> Preprocessed<'t> {
    /// `headers` are the files whose macros count where `text` includes them.
    pub(crate) fn of(text: &'t str, flags: &[String], headers: &Tree) -> Self {
        let mut macros: Macros = PREDEFINED.iter().map(|name| (name.to_string(), String::new())).collect();
        for (index, flag) in flags.iter().enumerate() {
            let Some(joined) = flag.strip_prefix("-D") else { continue };
            let definition =
                flags.get(index + 1).filter(|_| joined.is_empty()).map_or(joined, String::as_str);
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            macros.insert(name.to_owned(), value.to_owned());
        }
        Self::read(text, macros, headers, &mut BTreeSet::new())
    }

    /// Fails if it is not known whether the test on `line` is compiled.
    pub(crate) fn check_is_certain(&self, line: usize) -> Result<(), String> {
        let Some(lines) = self.uncertain.iter().find(|lines| lines.contains(&line)) else { return Ok(()) };
        Err(format!(
            "line {}: the judge cannot tell whether the tests under this condition are compiled",
            lines.start
        ))
    }

    /// The names of the macros whose definitions use a name that `is_wanted`.
    pub(crate) fn macros_using(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
        let uses_one = |body: &str| {
            body.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(&is_wanted)
        };
        self.macros.iter().filter(|(_, body)| uses_one(body)).map(|(name, _)| name.as_str()).collect()
    }

    fn read(text: &'t str, macros: Macros, headers: &Tree, included: &mut BTreeSet<String>) -> Self {
        let mut file = Self { code: Vec::new(), macros, includes: Vec::new(), uncertain: Vec::new() };
        let mut open: Vec<Conditional> = Vec::new();
        for token in tokens(text, Syntax::C) {
            let is_active = open.iter().all(|conditional| conditional.is_active);
            let Some(directive) = token.text.strip_prefix('#') else {
                file.code.extend(is_active.then_some(token));
                continue;
            };
            let words = tokens(directive, Syntax::C);
            let Some((keyword, words)) = words.split_first() else { continue };
            match (keyword.text, words.first()) {
                ("if" | "ifdef" | "ifndef" | "elif" | "else", _) => {
                    if keyword.text.starts_with("if") {
                        open.push(Conditional { is_active, has_taken_branch: false, uncertain_from: None });
                    }
                    if let Some(conditional) = open.last_mut() {
                        conditional.enter_branch(file.holds(keyword.text, words), token.line);
                    }
                }
                ("endif", _) => {
                    let first_line = open.pop().and_then(|conditional| conditional.uncertain_from);
                    file.uncertain.extend(first_line.map(|first| first..token.line));
                }
                ("define", Some(name)) if is_active => {
                    file.macros.insert(name.text.to_owned(), directive[name.end()..].to_owned());
                }
                ("undef", Some(name)) if is_active => drop(file.macros.remove(name.text)),
                ("include", Some(path)) if is_active => {
                    file.includes.extend(
                        regex!(r#"^[<"][^>"]+"#).find(&directive[path.start..]).map(|found| found.as_str()),
                    );
                    let path = path.string().unwrap_or_default();
                    let header = headers.iter().find(|(known, _)| base_name(known) == base_name(&path));
                    let header = header.filter(|_| !is_framework(&path));
                    if let Some((_, bytes)) = header.filter(|(known, _)| included.insert(known.to_string())) {
                        file.macros = Preprocessed::read(
                            &String::from_utf8_lossy(bytes),
                            file.macros,
                            headers,
                            included,
                        )
                        .macros;
                    }
                }
                _ => {}
            }
        }
        file
    }

    /// Whether the condition of a directive holds, if it is understood.
    fn holds(&self, keyword: &str, words: &[Token]) -> Option<bool> {
        match keyword {
            "else" => Some(true),
            "ifdef" => Some(self.macros.contains_key(words.first()?.text)),
            "ifndef" => Some(!self.macros.contains_key(words.first()?.text)),
            _ if words.len() > MOST_CONDITION_TOKENS => None,
            _ => {
                let joined = texts(words).join(" ");
                let mut condition = Condition { rest: &joined, macros: &self.macros };
                let value = condition.binary(0)?;
                condition.rest.is_empty().then_some(value != 0)
            }
        }
    }
}

impl Conditional {
    fn enter_branch(&mut self, holds: Option<bool>, line: usize) {
        self.is_active = !self.has_taken_branch && holds != Some(false);
        self.has_taken_branch |= holds == Some(true);
        if self.is_active && holds.is_none() {
            self.uncertain_from.get_or_insert(line);
        }
    }
}

/// Evaluates a condition whose tokens are parted by single spaces.
struct Condition<'c> {
    rest: &'c str,
    macros: &'c Macros,
}

impl<'c> Condition<'c> {
    fn next(&mut self) -> &'c str {
        let (word, rest) = self.rest.split_once(' ').unwrap_or((self.rest, ""));
        self.rest = rest;
        word
    }

    /// Moves past `symbol` if it comes next. Each of its characters is a token.
    fn skip(&mut self, symbol: &str) -> bool {
        let after =
            symbol.chars().try_fold(self.rest, |rest, sign| Some(rest.strip_prefix(sign)?.trim_start()));
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn binary(&mut self, level: usize) -> Option<i64> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| self.skip(operator)) {
            let right = self.binary(level + 1)?;
            left = i64::from(match operator {
                "||" => left != 0 || right != 0,
                "&&" => left != 0 && right != 0,
                "==" => left == right,
                "!=" => left != right,
                "<=" => left <= right,
                ">=" => left >= right,
                "<" => left < right,
                _ => left > right,
            });
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<i64> {
        match self.next() {
            "!" => Some(i64::from(self.operand()? == 0)),
            "(" => self.binary(0).filter(|_| self.skip(")")),
            "defined" => {
                let has_bracket = self.skip("(");
                let is_defined = self.macros.contains_key(self.next());
                (!has_bracket || self.skip(")")).then_some(i64::from(is_defined))
            }
            word => match self.macros.get(word) {
                Some(body) => number(tokens(body, Syntax::C).as_slice()),
                None if word != "true" && regex!(r"^[A-Za-z_]").is_match(word) => Some(0),
                None => number(&tokens(word, Syntax::C)),
            },
        }
    }
}

fn number(words: &[Token]) -> Option<i64> {
    match words {
        [word] if word.text == "true" => Some(1),
        [word] if word.text == "false" => Some(0),
        [word] => word.text.trim_end_matches(['u', 'U', 'l', 'L']).parse().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_follow_flags_definitions_and_headers() {
        let headers = Tree::from([(
            "tests/parts.h".to_owned(),
            b"#include \"parts.h\"\n#define PART 2 // two".to_vec(),
        )]);
        let flags = ["-DALL", "-D", "LEVEL=3"].map(String::from);
        for (condition, expected) in [
            ("if 0", "no"),
            ("ifdef ALL", "yes"),
            ("ifndef ALL", "no"),
            ("if defined(ALL) && !defined _WIN32 /* or */", "yes"),
            ("if UNKNOWN || (PART >= 2 && LEVEL != 3)", "no"),
            ("if PART < LEVEL", "yes"),
            ("if 0\n#if 1\nnever\n#endif\n#elif PART == 2", "yes"),
            ("if __cplusplus > 201703L", "yes no"),
            ("if __has_include(<span>)", "yes no"),
        ] {
            let text = format!("#include \"parts.h\"\n#{condition}\nyes\n#else\nno\n#endif\n");
            let file = Preprocessed::of(&text, &flags, &headers);
            assert_eq!(texts(&file.code).join(" "), expected, "{condition}");
            assert_eq!(file.check_is_certain(3).is_err(), expected == "yes no", "{condition}");
        }
    }
}
