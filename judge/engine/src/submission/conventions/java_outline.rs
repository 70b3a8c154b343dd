//! Java ties a file's name to its public class, and starts a program by a class's name. Both are read from the source.

use std::collections::BTreeSet;

use crate::submission::project::{is_name, tokens};

#[derive(Debug, Default)]
pub(in crate::submission) struct JavaOutline {
    /// With a dot at its end, unless it is empty.
    pub(super) package: String,
    /// The top-level classes.
    pub(super) classes: Vec<String>,
    /// The public one, after which the file must be named.
    pub(in crate::submission) public: Option<String>,
    /// The full name of the class that has `main`, or else of the first class. There is none in a compact source
    /// file, whose `main` stands outside any class and whose class is named after the file.
    pub(in crate::submission) main: Option<String>,
    /// Every name in it, with the dotted names before it, as in `java.util.List` and `java.util.*`.
    pub(super) names: BTreeSet<String>,
}

impl JavaOutline {
    /// `code` has no comments and literals.
    pub(in crate::submission) fn of(code: &str) -> Self {
        let all: Vec<&str> = tokens(code).collect();
        let mut outline = Self::default();
        // For each open brace, the class whose body it opens.
        let mut open: Vec<Option<&str>> = Vec::new();
        let mut declared = None;
        let mut is_public = false;
        let mut main: Option<Vec<&str>> = None;
        let mut dotted = String::new();
        for (place, &token) in all.iter().enumerate() {
            let previous = if place == 0 { "" } else { all[place - 1] };
            if is_name(token) || (token == "*" && previous == ".") {
                dotted = if previous == "." && dotted.len() < 300 {
                    format!("{dotted}.{token}")
                } else {
                    token.to_owned()
                };
                if !outline.names.contains(&dotted) {
                    outline.names.insert(dotted.clone());
                }
            }
            match all[place..] {
                ["package", ..] if open.is_empty() && outline.package.is_empty() => {
                    outline.package = all[place + 1..]
                        .iter()
                        .copied()
                        .take_while(|&part| part != ";")
                        .chain(["."])
                        .collect();
                }
                ["class" | "interface" | "enum" | "record", name, ..] if is_name(name) && previous != "." => {
                    declared = Some(name);
                    if open.is_empty() {
                        outline.classes.push(name.to_owned());
                        outline.public = outline.public.take().or(is_public.then(|| name.to_owned()));
                    }
                }
                ["void", "main", "(", ..] if open.len() < 100 => {
                    let enclosing: Option<Vec<&str>> = open.iter().copied().collect();
                    // Of several, the public class's own is the one that its author runs.
                    if main.is_none()
                        || open.is_empty()
                        || enclosing == outline.public.as_deref().map(|name| vec![name])
                    {
                        main = enclosing.or(main);
                    }
                }
                ["public", ..] => is_public = true,
                [mark @ ("{" | "}" | ";"), ..] => {
                    match mark {
                        "{" => open.push(declared),
                        "}" => drop(open.pop()),
                        _ => {}
                    }
                    is_public = false;
                    declared = None;
                }
                _ => {}
            }
        }
        if main.as_ref().is_some_and(Vec::is_empty) {
            return Self { names: outline.names, ..Self::default() };
        }
        let class = main.map(|names| names.join("$")).or(outline.classes.first().cloned());
        outline.main = class.map(|name| format!("{}{name}", outline.package));
        outline
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::project::code_only;

    #[test]
    fn names_come_from_the_code() {
        let main = "public static void main(String[] a) { char c = '}'; }";
        let table = [
            (format!("public class Tally {{ {main} }}"), Some("Tally"), Some("Tally")),
            (
                format!("package a.b;\nfinal public class Élan<T> {{ {main} }}"),
                Some("Élan"),
                Some("a.b.Élan"),
            ),
            (
                format!("// public class Old {{\nclass A {{ public class B {{}} }} class C {{ {main} }}"),
                None,
                Some("C"),
            ),
            (format!("public class A {{ static class B {{ {main} }} }}"), Some("A"), Some("A$B")),
            (format!("class Test {{ {main} }} public class A {{ {main} }}"), Some("A"), Some("A")),
            ("class Empty {}".to_owned(), None, Some("Empty")),
            ("public record Point(int x) {}\nvoid main() { IO.println(1); }".to_owned(), None, None),
        ];
        for (text, public, main) in table {
            let outline = JavaOutline::of(&code_only(&text));
            assert_eq!((outline.public.as_deref(), outline.main.as_deref()), (public, main), "{text}");
        }
    }
}
