//! Java ties a file's name to its public class, and starts a program by a class's name. Both are read from the source.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::sources::code_only;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Classes {
    /// The public top-level class, after which the file must be named.
    pub(super) public: Option<String>,
    /// The full name of the class that has `main`, or else of the first class.
    pub(super) main: Option<String>,
}

pub(super) fn classes(text: &str) -> Classes {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"(?:[\w$]|[^\x00-\x7f])+";
        let declaration = format!(r"\b(?:class|interface|enum|record)\s+(?<class>{name})");
        let package = format!(r"\bpackage\s+(?<package>{name}(?:\.{name})*)");
        Regex::new(&format!(r"[{{}};]|\bpublic\b|{declaration}|{package}|(?<main>\bvoid\s+main\s*\()"))
            .expect("it is valid")
    });
    let code = code_only(text);
    let (mut package, mut is_public, mut declared) = (String::new(), false, None);
    let (mut public, mut first, mut main) = (None, None, None);
    // For each open brace, the class whose body it opens.
    let mut open: Vec<Option<&str>> = Vec::new();
    for token in TOKEN.captures_iter(&code) {
        if let Some(name) = token.name("class").map(|name| name.as_str()) {
            declared = Some(name);
            first = first.or(declared);
            public = public.or(declared.filter(|_| is_public && open.is_empty()));
        } else if let Some(name) = token.name("package") {
            package = format!("{}.", name.as_str());
        } else if token.name("main").is_some() {
            let enclosing: Option<Vec<&str>> = open.iter().copied().collect();
            // Of several, the public class's own is the one that its author runs.
            if main.is_none() || enclosing == public.map(|name| vec![name]) {
                main = enclosing.filter(|names| !names.is_empty()).map(|names| names.join("$")).or(main);
            }
        } else {
            match &token[0] {
                "{" => open.push(declared),
                "}" => drop(open.pop()),
                _ => {}
            }
            (is_public, declared) = (&token[0] == "public", None);
        }
    }
    Classes {
        public: public.map(str::to_owned),
        main: main.as_deref().or(first).map(|name| format!("{package}{name}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_the_code() {
        let main = "public static void main(String[] a) { char c = '}'; }";
        let table = [
            (format!("public class Tally {{ {main} }}"), Some("Tally"), "Tally"),
            (format!("package a.b;\nfinal public class Élan<T> {{ {main} }}"), Some("Élan"), "a.b.Élan"),
            (
                format!("// public class Old {{\nclass A {{ public class B {{}} }} class C {{ {main} }}"),
                None,
                "C",
            ),
            (format!("public class A {{ static class B {{ {main} }} }}"), Some("A"), "A$B"),
            (format!("class Test {{ {main} }} public class A {{ {main} }}"), Some("A"), "A"),
            ("class Empty {}".to_owned(), None, "Empty"),
        ];
        for (text, public, main) in table {
            assert_eq!(
                classes(&text),
                Classes { public: public.map(Into::into), main: Some(main.into()) },
                "{text}"
            );
        }
    }
}
