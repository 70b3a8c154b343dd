//! One `[languages.ID]` table.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::settings::Pattern;
use crate::error;

/// The names that may stand in braces in a command. `build` fills them in.
const PLACEHOLDERS: [&str; 19] = [
    "sources",
    "source_folders",
    "include_folders",
    "start",
    "class_path",
    "jars",
    "standard",
    "header_folders",
    "entry",
    "class",
    "folder",
    "out",
    "precompiled",
    "class_archive",
    "linker",
    "memory_mib",
    "heap_mib",
    "stack_kib",
    "full_stack_kib",
];

/// Declares [`Language`] with these keys, so that a new key needs only one line.
macro_rules! language_keys {
    ($($visibility:vis $key:ident: $kind:ty,)*) => {
        /// Every key is optional, because a user's table only holds what differs from the built-in one.
        #[derive(Debug, Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct Language {
            #[serde(skip)]
            pub(crate) id: String,
            $($visibility $key: Option<$kind>,)*
        }

        fn merged(id: &str, changes: Language, base: Language) -> Language {
            Language { id: id.to_owned(), $($key: changes.$key.or(base.$key),)* }
        }
    };
}

language_keys! {
    name: String,
    aliases: Vec<String>,
    optional: bool,
    auxiliary: bool,
    extensions: Vec<String>,
    headers: Vec<String>,
    pub(crate) entry: Pattern,
    entry_names: Vec<String>,
    pub(crate) imports: Pattern,
    pub(crate) reads_input: Pattern,
    java_classes: bool,
    conventions: Conventions,
    standards: Vec<String>,
    library: Vec<String>,
    retries: Vec<Retry>,
    pub(crate) variables: BTreeMap<String, String>,
    locate: Vec<String>,
    compile: Vec<String>,
    pub(crate) precompiled_header: String,
    pub(crate) compiler_cache: CompilerCache,
    pub(crate) linker: String,
    pub(crate) debug: Debugging,
    retry: Retry,
    run: Vec<String>,
    short_run: Vec<String>,
    pub(crate) short_run_unless: Pattern,
    readable: Vec<String>,
    environment: Vec<String>,
    pub(crate) out_of_memory: Pattern,
    pub(crate) version_flag: String,
    pub(crate) probe: String,
    pub(crate) install: String,
}

/// The languages whose project files and imports the judge understands. Each has a module in `submission::conventions`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Conventions {
    C,
    Cargo,
    Go,
    Java,
    Node,
    Ocaml,
    Python,
}

/// If a failed build's messages match `when`, it is tried again `with` these flags.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Retry {
    pub(crate) when: Pattern,
    pub(crate) with: Vec<String>,
}

/// What `judge test --debug` adds to a build and to its runs.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Debugging {
    /// More words for the end of the `compile` command.
    pub(crate) flags: Vec<String>,
    pub(crate) variables: BTreeMap<String, String>,
}

/// A folder in which the compiler keeps the libraries that it has built.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CompilerCache {
    /// The environment variable that names the folder.
    pub(crate) variable: String,
    /// Each build finds there what the build of this program has left.
    pub(crate) source: String,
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
    /// The path of the script that builds a folder.
    pub(crate) const BUILD_SCRIPT: &str = ".judge/build";

    lists!(
        aliases,
        extensions,
        headers,
        entry_names,
        locate,
        compile,
        library,
        run,
        short_run,
        readable,
        environment
    );

    /// An optional language is used only where it is installed, and a machine without it is not at fault.
    pub(crate) fn is_optional(&self) -> bool {
        self.optional == Some(true)
    }

    /// The files of an auxiliary language mostly build or start a program in another.
    pub(crate) fn is_auxiliary(&self) -> bool {
        self.auxiliary == Some(true)
    }

    /// The names of the installed programs that its commands start, the compiler first.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &str> {
        let first_words = [self.compile(), self.run()].into_iter().filter_map(<[String]>::first);
        first_words.map(String::as_str).filter(|word| placeholders(word).next().is_none())
    }

    /// Whether it is optional, and one of its programs is not on the `PATH`.
    pub(crate) fn is_absent(&self) -> bool {
        self.is_optional() && !self.is_installed()
    }

    pub(crate) fn is_installed(&self) -> bool {
        self.programs().all(|program| which::which(program).is_ok())
    }

    /// Whether its `compile` command makes a program, and does not only check the syntax.
    pub(crate) fn is_compiled(&self) -> bool {
        self.compiles_with("{out}")
    }

    /// Whether this table, which is called `id`, has a name or an ending of the `other` language. The endings that are
    /// `taken` by a third language do not count.
    pub(super) fn overlaps(&self, id: &str, other: &Self, taken: &[String]) -> bool {
        let mut names = self.aliases().iter().chain(&self.name).map(String::as_str).chain([id]);
        let mut endings =
            self.extensions().iter().chain(self.headers()).filter(|ending| !taken.contains(ending));
        names.any(|name| other.is_called(name)) || endings.any(|ending| other.extensions().contains(ending))
    }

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

    /// The language of a submission that is judged as a whole folder, which a script of the judge's builds.
    pub(crate) fn of_folders() -> &'static Self {
        static FOLDERS: LazyLock<Language> = LazyLock::new(|| Language {
            id: "folders".to_owned(),
            name: Some("a folder".to_owned()),
            compile: Some(["bash", "-e", Language::BUILD_SCRIPT].map(str::to_owned).into()),
            install: Some("sudo apt install bash".to_owned()),
            ..Language::default()
        });
        &FOLDERS
    }

    /// What stands for the language of the files that are handed in for an output-only task. Nothing of it is run.
    pub(crate) fn of_outputs() -> &'static Self {
        static OUTPUTS: LazyLock<Language> = LazyLock::new(|| Language {
            id: "outputs".to_owned(),
            name: Some("output files".to_owned()),
            run: Some(vec!["true".to_owned()]),
            ..Language::default()
        });
        &OUTPUTS
    }

    pub(crate) fn is_outputs(&self) -> bool {
        std::ptr::eq(self, Self::of_outputs())
    }

    /// The language `id`, with the keys that are missing here taken from `base`.
    pub(crate) fn over(self, id: &str, mut base: Self) -> Self {
        // The built-in retries make a compiler more lenient, which a user with their own command may not want.
        base.retries = base.retries.filter(|_| self.compile.is_none());
        // The built-in `short_run` stands for the built-in `run`, and would leave out what a user has added to that.
        base.short_run = base.short_run.filter(|_| self.run.is_none());
        merged(id, self, base)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        for (key, list) in [("extensions", self.extensions()), ("run", self.run())] {
            if list.is_empty() {
                return Err(format!("needs the key `{key}`, a list that is not empty"));
            }
        }
        let mut endings = self.extensions().iter().chain(self.headers());
        if let Some(wrong) = endings.find(|text| text.is_empty() || text.contains(['.', '/'])) {
            return Err(format!("has the extension `{wrong}`; write extensions without a dot, like \"py\""));
        }
        let is_absolute = |path: &str| path.starts_with('/') || path.starts_with("~/");
        if let Some(path) = self.readable().iter().find(|path| !is_absolute(path)) {
            return Err(format!("has `{path}` in `readable`; write paths that start with / or ~/"));
        }
        let is_plain = |name: &str| name.split('/').all(|part| !["", ".", ".."].contains(&part));
        if let Some(name) = self.precompiled_header.as_ref().filter(|name| !is_plain(name)) {
            return Err(format!("has `{name}` as `precompiled_header`; write it like \"bits/stdc++.h\""));
        }
        let words = [self.compile(), self.run(), self.short_run()].into_iter().flatten();
        let mut used = words.flat_map(|word| placeholders(word));
        match used.find(|name| !PLACEHOLDERS.contains(name)) {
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

/// The names in braces. Other text in braces, as in a line of awk, and a shell's `${name}` are no placeholders.
pub(crate) fn placeholders(word: &str) -> impl Iterator<Item = &str> {
    word.match_indices('{').filter_map(|(open, _)| {
        let (name, _) = word[open + 1..].split_once('}')?;
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        (is_name && !word[..open].ends_with('$')).then_some(name)
    })
}
