//! Java ties a file's name to its public class, and starts a program by a class's name. Both are read from the source.

use std::collections::BTreeSet;

use super::tokens::{is_name, tokens};

#[derive(Debug, Default)]
pub(super) struct JavaOutline {
    /// It ends with a dot, unless it is empty.
    pub(super) package: String,
    /// The top-level classes.
    pub(super) classes: Vec<String>,
    /// The public class, after which the file must be named.
    pub(super) public: Option<String>,
    /// The full name of the class that has `main`, or else of the first class. There is none in a compact source
    /// file, whose `main` stands outside any class and whose class is named after the file.
    pub(super) main: Option<String>,
    /// Every name in the file, with its qualifiers, as in `java.util.List` and `java.util.*`.
    pub(super) names: BTreeSet<String>,
}

impl JavaOutline {
    /// `code` must have no comments and literals.
    pub(super) fn of(code: &str) -> Self {
        let all: Vec<&str> = tokens(code).collect();
        let mut outline = Self::default();
        // Each open brace has an item here, which is the name of a class if the brace opens its body.
        let mut open: Vec<Option<&str>> = Vec::new();
        let mut declared = None;
        let mut is_public = false;
        let mut main: Option<Vec<&str>> = None;
        let mut dotted = String::new();
        for (index, &token) in all.iter().enumerate() {
            let previous = if index == 0 { "" } else { all[index - 1] };
            if is_name(token) || (token == "*" && previous == ".") {
                let is_qualified = previous == "." && dotted.len() < 300;
                dotted = if is_qualified { format!("{dotted}.{token}") } else { token.to_owned() };
                if !outline.names.contains(&dotted) {
                    outline.names.insert(dotted.clone());
                }
            }
            match all[index..] {
                ["package", ..] if open.is_empty() && outline.package.is_empty() => {
                    let parts = all[index + 1..].iter().copied().take_while(|&part| part != ";");
                    outline.package = parts.chain(["."]).collect();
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
                    // If there are several, the author runs the `main` of the public class.
                    let is_in_public = enclosing == outline.public.as_deref().map(|name| vec![name]);
                    if main.is_none() || open.is_empty() || is_in_public {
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

    /// The names of the top-level classes, with their package.
    pub(super) fn full_names(&self) -> impl Iterator<Item = String> {
        self.classes.iter().map(|class| format!("{}{class}", self.package))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::tokens::code_only;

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
