//! Reads the declarations in a Java source: its imports, classes, methods and annotations. It accepts any text.

use std::ops::Range;

use crate::frameworks::tokens::{Syntax, Tokens, is_name};

/// Classes that are nested more deeply are not read.
const DEEPEST: usize = 32;
const MODIFIERS: [&str; 12] = [
    "public",
    "protected",
    "private",
    "static",
    "abstract",
    "final",
    "default",
    "sealed",
    "strictfp",
    "synchronized",
    "transient",
    "volatile",
];

/// Each range in it counts its `tokens`.
pub(super) struct Source<'t> {
    pub(super) path: &'t str,
    pub(super) text: &'t str,
    pub(super) tokens: Tokens<'t>,
    /// It ends with a dot, unless it is empty.
    pub(super) package: String,
    pub(super) imports: Vec<Import>,
    /// Each class comes before those that are nested in it.
    pub(super) classes: Vec<Class<'t>>,
}

pub(super) struct Import {
    /// It may end with `.*`.
    pub(super) name: String,
    pub(super) range: Range<usize>,
}

/// What classes and methods have in common.
#[derive(Default)]
pub(super) struct Declaration<'t> {
    pub(super) name: &'t str,
    /// The index of the token that is its name.
    pub(super) name_index: usize,
    pub(super) annotations: Vec<Annotation>,
    pub(super) modifiers: Vec<&'t str>,
    /// It includes the annotations and the body.
    pub(super) range: Range<usize>,
}

pub(super) struct Annotation {
    /// The name as it is written, with its package or without.
    pub(super) name: String,
    pub(super) arguments: Range<usize>,
    pub(super) range: Range<usize>,
}

/// A class, an interface, an enum, a record or the definition of an annotation.
#[derive(Default)]
pub(super) struct Class<'t> {
    pub(super) head: Declaration<'t>,
    /// Its name for the JVM, as in `shop.CartTest$WhenEmpty`.
    pub(super) binary_name: String,
    pub(super) is_interface: bool,
    /// The index of the class that it is nested in.
    pub(super) outer: Option<usize>,
    /// The names after `extends` and `implements`, as they are written.
    pub(super) parents: Vec<String>,
    pub(super) methods: Vec<Method<'t>>,
    /// The fields that have a first value.
    pub(super) fields: Vec<(&'t str, Range<usize>)>,
}

pub(super) struct Method<'t> {
    pub(super) head: Declaration<'t>,
    /// The simple name of each parameter's type, or `[]` for any array.
    pub(super) parameters: Vec<&'t str>,
    pub(super) has_body: bool,
}

impl Declaration<'_> {
    pub(super) fn is(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    pub(super) fn annotation(&self, name: &str) -> Option<&Annotation> {
        self.annotations.iter().find(|annotation| simple_name(&annotation.name) == name)
    }
}

/// The part after the last dot.
pub(super) fn simple_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

impl<'t> Source<'t> {
    pub(super) fn read(path: &'t str, text: &'t str) -> Self {
        let tokens = Tokens::of(text, Syntax::Java);
        let all = 0..tokens.all.len();
        let mut source =
            Self { path, text, tokens, package: String::new(), imports: vec![], classes: vec![] };
        source.read_members(all, None, 0);
        source
    }

    pub(super) fn top_classes(&self) -> impl Iterator<Item = &Class<'t>> {
        self.classes.iter().filter(|class| class.outer.is_none())
    }

    /// The name with its dots that starts at `index`, and the index after it.
    pub(super) fn dotted_name(&self, index: usize) -> (String, usize) {
        let goes_on = |end: usize| {
            let next = self.tokens.text(end + 1);
            self.tokens.text(end) == "." && (is_name(next) || next == "*")
        };
        let mut end = index + 1;
        while goes_on(end) {
            end += 2;
        }
        ((index..end).map(|index| self.tokens.text(index)).collect(), end)
    }

    /// The full names that `written` may stand for in this file, the likeliest first.
    pub(super) fn meanings(&self, written: &str) -> Vec<String> {
        let first = written.split('.').next().unwrap_or(written);
        if let Some(import) = self.imports.iter().find(|import| simple_name(&import.name) == first) {
            return vec![format!("{}{}", import.name, &written[first.len()..])];
        }
        let opened = self.imports.iter().filter_map(|import| import.name.strip_suffix('*'));
        let packages = [self.package.as_str()].into_iter().chain(opened);
        let qualified = written.contains('.').then(|| written.to_owned());
        packages.map(|package| format!("{package}{written}")).chain(qualified).collect()
    }

    /// The tokens of the value that an annotation has for one of these `keys`. A value without a key is `value`.
    pub(super) fn argument(&self, annotation: &Annotation, keys: &[&str]) -> Option<Range<usize>> {
        self.tokens.split(annotation.arguments.clone(), ",").into_iter().find_map(|part| {
            match self.tokens.text(part.start + 1) {
                "=" => keys.contains(&self.tokens.text(part.start)).then_some(part.start + 2..part.end),
                _ => keys.contains(&"value").then_some(part),
            }
        })
    }

    fn read_members(&mut self, range: Range<usize>, owner: Option<usize>, depth: usize) {
        let mut index = range.start;
        while index < range.end {
            let (head, start) = self.read_head(index);
            let keyword = start + usize::from(self.tokens.text(start) == "@");
            let is_class = matches!(self.tokens.text(keyword), "class" | "interface" | "enum" | "record")
                && is_name(self.tokens.text(keyword + 1));
            index = match self.tokens.text(keyword) {
                "package" | "import" => self.read_import(keyword, range.end),
                _ if is_class => self.read_class(head, keyword, owner, depth),
                _ => self.read_method_or_field(head, start..range.end, owner),
            };
        }
    }

    /// Reads annotations and modifiers, and returns the index after them.
    fn read_head(&self, start: usize) -> (Declaration<'t>, usize) {
        let mut head = Declaration { range: start..start, ..Declaration::default() };
        let mut index = start;
        loop {
            let token = self.tokens.text(index);
            if token == "@" && self.tokens.text(index + 1) != "interface" {
                let (name, after_name) = self.dotted_name(index + 1);
                let (arguments, end) = match self.tokens.text(after_name) {
                    "(" => (self.tokens.within(after_name), self.tokens.after(after_name)),
                    _ => (0..0, after_name),
                };
                head.annotations.push(Annotation { name, arguments, range: index..end });
                index = end;
            } else if MODIFIERS.contains(&token) {
                head.modifiers.push(token);
                index += 1;
            } else {
                return (head, index);
            }
        }
    }

    /// The index of the first of these `marks` in `range` that is not within brackets, or else the range's end.
    fn find(&self, range: Range<usize>, marks: &[&str]) -> usize {
        let end = range.end.max(range.start);
        self.tokens.outer(range).find(|&index| marks.contains(&self.tokens.text(index))).unwrap_or(end)
    }

    /// Reads an `import` or the `package`.
    fn read_import(&mut self, keyword: usize, limit: usize) -> usize {
        let start = keyword + 1 + usize::from(self.tokens.text(keyword + 1) == "static");
        let (name, after_name) = self.dotted_name(start);
        let end = after_name + usize::from(after_name < limit && self.tokens.text(after_name) == ";");
        match self.tokens.text(keyword) {
            "package" => self.package = format!("{name}."),
            _ => self.imports.push(Import { name, range: keyword..end }),
        }
        end
    }

    fn read_class(
        &mut self,
        head: Declaration<'t>,
        keyword: usize,
        outer: Option<usize>,
        depth: usize,
    ) -> usize {
        let name = self.tokens.text(keyword + 1);
        let body = self.find(keyword..self.tokens.all.len(), &["{"]);
        let end = self.tokens.after(body);
        let parents_end = self.find(keyword..body, &["permits"]);
        let starts_parent =
            |&index: &usize| matches!(self.tokens.before(index), "extends" | "implements" | ",");
        let parents = self.outside_generics(keyword..parents_end).filter(starts_parent);
        self.classes.push(Class {
            head: Declaration { name, name_index: keyword + 1, range: head.range.start..end, ..head },
            binary_name: match outer {
                Some(outer) => format!("{}${name}", self.classes[outer].binary_name),
                None => format!("{}{name}", self.package),
            },
            is_interface: self.tokens.text(keyword) == "interface",
            outer,
            parents: parents.map(|index| self.dotted_name(index).0).collect(),
            ..Class::default()
        });
        if depth < DEEPEST {
            self.read_members(self.tokens.within(body), Some(self.classes.len() - 1), depth + 1);
        }
        end
    }

    fn read_method_or_field(
        &mut self,
        head: Declaration<'t>,
        rest: Range<usize>,
        owner: Option<usize>,
    ) -> usize {
        let mark = self.find(rest.clone(), &["(", "=", "{", ";"]);
        let name = self.tokens.before(mark);
        let last = match self.tokens.text(mark) {
            "(" => self.find(mark..rest.end, &["{", ";"]),
            "=" => self.find(mark..rest.end, &[";"]),
            _ => mark,
        };
        let end = self.tokens.after(last);
        match (owner, self.tokens.text(mark)) {
            (Some(owner), "(") => {
                let range = head.range.start..end;
                let head = Declaration { name, name_index: mark - 1, range, ..head };
                let parameters = self.parameters(self.tokens.within(mark));
                let has_body = self.tokens.text(last) == "{";
                self.classes[owner].methods.push(Method { head, parameters, has_body });
            }
            (Some(owner), "=") => self.classes[owner].fields.push((name, mark + 1..last)),
            _ => {}
        }
        end
    }

    fn parameters(&self, range: Range<usize>) -> Vec<&'t str> {
        let words = Vec::from_iter(self.outside_generics(range).map(|index| self.tokens.text(index)));
        let types = words.split(|&word| word == ",").filter_map(|parameter| match parameter {
            [.., "[" | ".", _] | [.., "["] => Some("[]"),
            [.., name, _] => Some(*name),
            _ => None,
        });
        types.collect()
    }

    /// The indices in `range`, without those that are within brackets or belong to the arguments of a generic type.
    fn outside_generics(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let mut depth = 0;
        self.tokens.outer(range).filter(move |&index| {
            let token = self.tokens.text(index);
            depth += i64::from(token == "<") - i64::from(token == ">");
            depth == 0 && token != ">"
        })
    }
}
