//! Judge0's ids of languages, and the toolchains that they stand for here.

use judge_engine::internal::{RunLanguage, Start};

use crate::http::app::App;

/// Each row has the ids of Judge0 1.13.1, the ids that later releases have added, the judge's name for the language,
/// and the source's file. The judge knows some of these names only if the operator's config defines them.
const TABLE: &[(&[i64], &[i64], &str, &str)] = &[
    (&[45], &[], "nasm", "main.asm"),
    (&[46], &[], "bash", "script.sh"),
    (&[47], &[], "basic", "main.bas"),
    (&[48, 49, 50, 75], &[103, 104, 110], "c", "main.c"),
    (&[51], &[], "csharp", "Main.cs"),
    (&[52, 53, 54, 76], &[105], "cpp", "main.cpp"),
    (&[55], &[], "lisp", "script.lisp"),
    (&[56], &[], "d", "main.d"),
    (&[57], &[], "elixir", "script.exs"),
    (&[58], &[], "erlang", "main.erl"),
    (&[59], &[], "fortran", "main.f90"),
    (&[60], &[95, 106, 107], "go", "main.go"),
    (&[61], &[], "haskell", "main.hs"),
    (&[62], &[91], "java", "Main.java"),
    (&[63], &[93, 97, 102], "javascript", "script.js"),
    (&[64], &[], "lua", "script.lua"),
    (&[65], &[], "ocaml", "main.ml"),
    (&[66], &[], "octave", "script.m"),
    (&[67], &[], "pascal", "main.pas"),
    (&[68], &[98], "php", "script.php"),
    (&[69], &[], "prolog", "main.pro"),
    (&[70], &[], "python2", "script.py"),
    (&[71], &[92, 100, 109, 113], "python", "script.py"),
    (&[72], &[], "ruby", "script.rb"),
    (&[73], &[108], "rust", "main.rs"),
    (&[74], &[94, 101], "typescript", "script.ts"),
    (&[77], &[], "cobol", "main.cob"),
    (&[78], &[111], "kotlin", "Main.kt"),
    (&[79], &[], "objc", "main.m"),
    (&[80], &[99], "r", "script.r"),
    (&[81], &[112], "scala", "Main.scala"),
    (&[82], &[], "sqlite", "script.sql"),
    (&[83], &[], "swift", "Main.swift"),
    (&[84], &[], "vbnet", "Main.vb"),
    (&[85], &[], "perl", "script.pl"),
    (&[86], &[], "clojure", "main.clj"),
    (&[87], &[], "fsharp", "script.fsx"),
    (&[88], &[], "groovy", "script.groovy"),
];
const PLAIN_TEXT: i64 = 43;
const EXECUTABLE: i64 = 44;
const MULTI_FILE: i64 = 89;
/// A multi-file program is built by this script, and started by the next with its arguments.
const BUILD_SCRIPT: &str = "for script in compile compile.sh; do [ ! -f $script ] || exec bash $script; done";
const RUN_SCRIPT: &str = r#"[ -f run ] || [ ! -f run.sh ] || exec bash run.sh "$@"; exec bash run "$@""#;

#[derive(Clone, Copy)]
pub(super) enum Language<'a> {
    Toolchain {
        language: &'a RunLanguage,
        file: &'static str,
    },
    PlainText,
    Executable,
    /// The additional files hold the scripts `compile` and `run`.
    MultiFile,
}

impl<'a> Language<'a> {
    /// Finds the language with this id, if it is installed.
    pub(super) fn with_id(app: &'a App, id: i64) -> Option<Self> {
        match id {
            PLAIN_TEXT => Some(Self::PlainText),
            EXECUTABLE => Some(Self::Executable),
            MULTI_FILE => Some(Self::MultiFile),
            _ => {
                let (.., name, file) =
                    TABLE.iter().find(|(ids, later, ..)| ids.contains(&id) || later.contains(&id))?;
                Some(Self::Toolchain { language: app.run_language(name)?, file })
            }
        }
    }

    /// Lists the installed languages of Judge0 1.13.1, with their ids.
    pub(super) fn listed(app: &'a App) -> impl Iterator<Item = (i64, Self)> {
        let ids = TABLE
            .iter()
            .flat_map(|(ids, ..)| ids.iter().copied())
            .chain([PLAIN_TEXT, EXECUTABLE, MULTI_FILE]);
        ids.filter_map(|id| Some((id, Self::with_id(app, id)?)))
    }

    /// The first call for a toolchain asks its compiler for the version, and so blocks.
    pub(super) fn name(self, app: &App) -> String {
        let language = match self {
            Self::Toolchain { language, .. } => language,
            Self::PlainText => return "Plain Text".to_owned(),
            Self::Executable => return "Executable".to_owned(),
            Self::MultiFile => return "Multi-file program".to_owned(),
        };
        let maker = match language.id.as_str() {
            "c" | "cpp" => "GCC ",
            "java" => "OpenJDK ",
            "javascript" => "Node.js ",
            _ => "",
        };
        let version = app.runner.version(language).map(|version| format!(" ({maker}{version})"));
        format!("{}{}", language.name, version.unwrap_or_default())
    }

    pub(super) fn file(self) -> Option<&'static str> {
        match self {
            Self::Toolchain { file, .. } => Some(file),
            Self::PlainText => Some("text.txt"),
            Self::Executable => Some("a.out"),
            Self::MultiFile => None,
        }
    }

    pub(super) fn is_compiled(self) -> bool {
        matches!(self, Self::Toolchain { language, .. } if language.is_compiled)
    }

    /// Gives the commands that compile and run it, as the operator's config has them.
    pub(super) fn commands(self) -> (Option<String>, Option<String>) {
        let line = |words: &[String]| Some(words.join(" "));
        match (self, self.start()) {
            (Self::Toolchain { language, .. }, _) => {
                (line(&language.compile).filter(|_| language.is_compiled), line(&language.run))
            }
            (Self::PlainText | Self::Executable, Start::Commands { run, .. }) => (None, line(&run)),
            _ => (None, None),
        }
    }

    /// Judge0 does not optimise, and the faults of a program in C or C++ depend on that.
    pub(super) fn usual_options(self) -> Vec<String> {
        let is_c =
            matches!(self, Self::Toolchain { language, .. } if ["c", "cpp"].contains(&language.id.as_str()));
        Vec::from_iter(is_c.then(|| "-O0".to_owned()))
    }

    pub(super) fn start(self) -> Start {
        let commands = |build: &str, run: &[&str]| Start::Commands {
            build: build.to_owned(),
            run: run.iter().copied().map(str::to_owned).collect(),
        };
        match self {
            Self::Toolchain { language, file } => Start::Entry {
                language: language.id.clone(),
                path: file.to_owned(),
                class: None,
                checks_syntax: false,
            },
            Self::PlainText => commands("", &["cat", "text.txt"]),
            Self::Executable => commands("", &["env", "./a.out"]),
            Self::MultiFile => commands(BUILD_SCRIPT, &["bash", "-c", RUN_SCRIPT, "run"]),
        }
    }
}
