//! Fills a language's commands and variables in for one build.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use super::header::Header;
use super::toolchain::expand;
use super::workspace::Workspace;
use super::{Compiler, Inputs};

/// What a runtime such as Java's needs beside its heap.
const RUNTIME_MIB: u64 = 40;

type Values = Vec<(&'static str, Vec<OsString>)>;

impl Compiler<'_> {
    /// The commands that build the libraries, and then the program's.
    pub(super) fn commands(&self, inputs: Inputs, workspace: &Workspace) -> Vec<Vec<OsString>> {
        let language = self.toolchain.language;
        let steps = &inputs.layout.steps;
        let usual = self.values(inputs, workspace);
        let command = |template: &[String], values: &Values, flags: &[String]| {
            let mut command = self.toolchain.command(template, values);
            command.extend(flags.iter().chain(inputs.flags).flat_map(|flag| expand(flag, values)));
            command
        };
        let mut commands = Vec::new();
        for library in steps.libraries.iter().filter(|_| !language.library().is_empty()) {
            let mut values = vec![
                ("name", vec![library.name.clone().into()]),
                ("entry", vec![as_argument(&library.entry)]),
                ("standard", vec![library.standard.clone().into()]),
            ];
            values.extend(usual.iter().cloned());
            commands.push(command(language.library(), &values, &library.flags));
        }
        commands.push(command(language.compile(), &usual, &steps.flags));
        commands
    }

    /// The toolchain's variables and the layout's. A search path of the layout's comes before the toolchain's own.
    pub(super) fn environment(&self, inputs: Inputs, workspace: &Workspace) -> Vec<(OsString, OsString)> {
        let mut environment = self.toolchain.environment.clone();
        let folder = [("folder", vec![workspace.sources().into()])];
        for (name, value) in &inputs.layout.steps.variables {
            let earlier =
                environment.extract_if(.., |(known, _)| known == name.as_str()).map(|(_, value)| value);
            let values: Vec<OsString> = expand(value, &folder).into_iter().chain(earlier).collect();
            environment.push((name.into(), values.join(OsStr::new(":"))));
        }
        environment
    }

    pub(super) fn values(&self, inputs: Inputs, workspace: &Workspace) -> Values {
        let steps = &inputs.layout.steps;
        let arguments =
            |paths: &[String]| -> Vec<OsString> { paths.iter().map(|path| as_argument(path)).collect() };
        let mut sources = arguments(&steps.compiled_as_c);
        if !sources.is_empty() {
            sources = [vec!["-x".into(), "c".into()], sources, vec!["-x".into(), "none".into()]].concat();
        }
        sources.extend(arguments(&steps.compiled));
        let places = steps.class_path.iter().map(|place| workspace.sources().join(place));
        let class_path: Vec<OsString> =
            [workspace.out()].into_iter().chain(places).map(PathBuf::into_os_string).collect();
        let start = match &steps.module {
            Some(module) => vec!["-m".into(), module.into()],
            None => vec![workspace.sources().join(&steps.entry).into()],
        };
        let memory = self.run_limits.memory.as_u64();
        let mib = memory >> 20;
        let number = |number: u64| vec![number.to_string().into()];
        vec![
            ("sources", sources),
            ("include_folders", arguments(&steps.include_folders)),
            ("header_folders", arguments(&steps.header_folders)),
            ("entry", vec![as_argument(&steps.entry)]),
            ("start", start),
            ("class", vec![steps.class.clone().into()]),
            ("class_path", vec![class_path.join(OsStr::new(":"))]),
            ("standard", Vec::from_iter((!inputs.standard.is_empty()).then(|| inputs.standard.into()))),
            ("folder", vec![workspace.sources().into()]),
            ("out", vec![workspace.out().into()]),
            ("precompiled", Vec::from_iter(inputs.header.map(|_| Header::folder(workspace).into()))),
            ("linker", Vec::from_iter(inputs.linker.map(Into::into))),
            ("memory_mib", number(mib)),
            ("heap_mib", number(mib.saturating_sub(RUNTIME_MIB).max(mib / 2).max(8))),
            ("stack_kib", number((memory >> 11).min(1 << 20))),
            ("full_stack_kib", number((memory >> 10).clamp(1 << 10, 1 << 20))),
        ]
    }
}

/// Keeps a compiler from taking a file's name for an option or a response file.
fn as_argument(path: &str) -> OsString {
    match path {
        "" => ".".into(),
        _ if path.starts_with(['-', '@']) => format!("./{path}").into(),
        _ => path.into(),
    }
}
