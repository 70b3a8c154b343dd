//! One `[languages.ID]` table.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::settings::Pattern;
use crate::error;

/// What a command's words may hold in braces.
const PLACEHOLDERS: [&str; 16] = [
    "sources",
    "include_folders",
    "start",
    "class_path",
    "standard",
    "header_folders",
    "entry",
    "class",
    "folder",
    "out",
    "precompiled",
    "linker",
    "memory_mib",
    "heap_mib",
    "stack_kib",
    "full_stack_kib",
];

/// Every key is optional here, because a user's table only holds what differs from the built-in one.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub(crate) id: String,
    name: Option<String>,
    aliases: Option<Vec<String>>,
    extensions: Option<Vec<String>>,
    headers: Option<Vec<String>>,
    pub(crate) entry: Option<Pattern>,
    entry_names: Option<Vec<String>>,
    pub(crate) imports: Option<Pattern>,
    java_classes: Option<bool>,
    conventions: Option<Conventions>,
    standards: Option<Vec<String>>,
    library: Option<Vec<String>>,
    retries: Option<Vec<Retry>>,
    pub(crate) variables: Option<BTreeMap<String, String>>,
    locate: Option<Vec<String>>,
    compile: Option<Vec<String>>,
    pub(crate) precompiled_header: Option<String>,
    pub(crate) linker: Option<String>,
    retry: Option<Retry>,
    run: Option<Vec<String>>,
    readable: Option<Vec<String>>,
    environment: Option<Vec<String>>,
    pub(crate) out_of_memory: Option<Pattern>,
    pub(crate) probe: Option<String>,
    pub(crate) install: Option<String>,
}

/// The ways of a language that the judge knows: its project files, and how one source reaches another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Conventions {
    C,
    Cargo,
    Java,
    Node,
    Python,
}

/// A second way to compile, for a failure that flags can mend.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retry {
    pub(crate) when: Pattern,
    pub(crate) with: Vec<String>,
}

/// A language that a problem takes.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LanguageSummary {
    /// As `--language` names it.
    pub id: String,
    /// Its name for people.
    pub name: String,
    /// The endings of its sources and headers, without a dot.
    pub endings: Vec<String>,
}

/// Defines accessors for the lists, which are empty when they are not given.
macro_rules! lists {
    ($($key:ident),*) => {$(
        pub(crate) fn $key(&self) -> &[String] {
            self.$key.as_deref().unwrap_or_default()
        }
    )*};
}

impl Language {
    lists!(aliases, extensions, headers, entry_names, locate, compile, library, run, readable, environment);

    pub(crate) fn compiles_with(&self, placeholder: &str) -> bool {
        self.compile().iter().any(|word| word.contains(placeholder))
    }

    /// The newest standard comes first. There are none if the `compile` command does not take one.
    pub(crate) fn standards(&self) -> &[String] {
        self.standards.as_deref().filter(|_| self.compiles_with("{standard}")).unwrap_or_default()
    }

    pub(crate) fn retries(&self) -> impl Iterator<Item = &Retry> {
        self.retries.iter().flatten().chain(&self.retry)
    }

    pub(crate) fn conventions(&self) -> Option<Conventions> {
        self.conventions.or(self.has_java_classes().then_some(Conventions::Java))
    }

    pub(crate) fn follows(&self, conventions: Conventions) -> bool {
        self.conventions() == Some(conventions)
    }

    /// The language of a folder with its own scripts `build` and `run`. A zip may have lost their permissions.
    pub(crate) fn of_scripts() -> &'static Self {
        const BUILD: &str = "chmod -R u+x . && if [ -f build ]; then ./build; fi && chmod u+x run";
        static SCRIPTS: LazyLock<Language> = LazyLock::new(|| Language {
            id: "scripts".to_owned(),
            compile: Some(["sh", "-c", BUILD].map(str::to_owned).into()),
            run: Some(vec!["{folder}/run".to_owned()]),
            ..Language::default()
        });
        &SCRIPTS
    }

    /// The language `id`, with the keys that are missing here taken from `base`.
    pub(crate) fn over(self, id: String, mut base: Self) -> Self {
        // These make a compiler more lenient, which whoever writes their own command may not want.
        base.retries = base.retries.filter(|_| self.compile.is_none());
        macro_rules! merged {
            ($($key:ident),*) => { Self { id, $($key: self.$key.or(base.$key)),* } };
        }
        merged!(
            name,
            aliases,
            extensions,
            headers,
            entry,
            entry_names,
            imports,
            java_classes,
            conventions,
            standards,
            library,
            retries,
            variables,
            locate,
            compile,
            precompiled_header,
            linker,
            retry,
            run,
            readable,
            environment,
            out_of_memory,
            probe,
            install
        )
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        for (key, list) in [("extensions", self.extensions()), ("run", self.run())] {
            if list.is_empty() {
                return Err(format!("needs the key `{key}`, a list that is not empty"));
            }
        }
        if let Some(wrong) = self
            .extensions()
            .iter()
            .chain(self.headers())
            .find(|text| text.is_empty() || text.contains(['.', '/']))
        {
            return Err(format!("has the extension `{wrong}`; write extensions without a dot, like \"py\""));
        }
        if let Some(path) =
            self.readable().iter().find(|path| !path.starts_with('/') && !path.starts_with("~/"))
        {
            return Err(format!("has `{path}` in `readable`; write paths that start with / or ~/"));
        }
        let is_plain = |name: &str| name.split('/').all(|part| !["", ".", ".."].contains(&part));
        if let Some(name) = self.precompiled_header.as_ref().filter(|name| !is_plain(name)) {
            return Err(format!("has `{name}` as `precompiled_header`; write it like \"bits/stdc++.h\""));
        }
        match self
            .compile()
            .iter()
            .chain(self.run())
            .flat_map(|word| placeholders(word))
            .find(|name| !PLACEHOLDERS.contains(name))
        {
            Some(name) => Err(format!("has an {}", error::unknown("placeholder", name, &PLACEHOLDERS))),
            None => Ok(()),
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        let aliases = self.aliases().iter().map(String::as_str);
        aliases.chain([&self.id, self.name()]).any(|known| known.eq_ignore_ascii_case(name))
    }

    pub(crate) fn has_java_classes(&self) -> bool {
        self.java_classes.unwrap_or(self.conventions == Some(Conventions::Java))
    }
}

/// The names in braces. Braces round anything else, as in a line of awk, and a shell's `${name}` are plain text.
pub(crate) fn placeholders(word: &str) -> impl Iterator<Item = &str> {
    word.match_indices('{').filter_map(|(open, _)| {
        let (name, _) = word[open + 1..].split_once('}')?;
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        (is_name && !word[..open].ends_with('$')).then_some(name)
    })
}
