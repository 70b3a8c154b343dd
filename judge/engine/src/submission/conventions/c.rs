//! C and C++: the files that a program includes, and those that define what it uses.

use std::collections::BTreeSet;

use crate::config::{Conventions, Language};
use crate::ignored::base_name;
use crate::paths::{self, Links, folder_of, stem};
use crate::submission::c_outline::{COutline, Definition, includes};
use crate::submission::layout::{Layout, OWN_FOLDER};
use crate::submission::project::{Index, Project, Source, Start};
use crate::submission::purpose::{is_auxiliary, is_draft};

/// The files that a program has been found to need so far.
#[derive(Clone)]
struct Dependencies<'p, 'a> {
    project: &'p Project<'p, 'a>,
    start: Start<'p, 'a>,
    /// The sources to compile beside the entry.
    compiled: Vec<&'p Source<'a>>,
    /// The compiled sources, the entry, and all that they include.
    files: BTreeSet<&'p str>,
    links: Links,
    include_folders: Vec<String>,
    /// The system headers that are spelt in a way that only Windows accepts, such as `Math.h`.
    misspelt: BTreeSet<String>,
}

/// The layouts have these sources, in this order:
/// 1. What the entry needs, and the sources that include its headers, such as one that registers a class.
/// 2. Only what the entry needs.
/// 3. What the entry needs, and the definitions of the functions that it calls without declaring them.
/// 4. Every source that is no other program.
pub(super) fn layouts<'a>(project: &Project<'_, 'a>, start: Start<'_, 'a>) -> (&'a Language, Vec<Layout>) {
    let own_language = start.source.language;
    let mut needed = Dependencies::new(project, start);
    let mut sources = project.sources.iter().filter(|source| source.language.follows(Conventions::C));
    if sources.all(|source| needed.has(source)) {
        return (own_language, vec![needed.layout(own_language)]);
    }
    needed.add_definers(false);
    let mut with_calls = needed.clone();
    with_calls.add_definers(true);
    let mut with_includers = needed.clone();
    let mut all = needed.clone();
    for source in project.sources_in(own_language).filter(|source| !start.is_other_program(source)) {
        if with_includers.is_extended_by(source) {
            with_includers.compile(source);
        }
        all.compile(source);
    }
    with_includers.add_definers(false);

    // A program in C that calls C++ needs the compiler of C++.
    let mut languages = needed.compiled.iter().map(|source| source.language);
    let language = languages.find(|language| !is_c(language)).unwrap_or(own_language);
    let mut layouts = [with_includers, needed, with_calls, all].map(|files| files.layout(language));
    layouts[1].is_reported = true;
    // If a source is too broken to show what it defines, its own errors help more than the linker's.
    layouts[2].is_reported = is_c(language);
    (language, layouts.into())
}

/// In Big5 and Shift JIS the last byte of a character may be that of `\`, with which a comment would swallow the
/// next line. Such a character is cut from the end of its comment, and no code is changed.
pub(super) fn without_stray_backslashes(source: Vec<u8>) -> Vec<u8> {
    if str::from_utf8(&source).is_ok() {
        return source;
    }
    let has_comment = |line: &[u8]| line.windows(2).any(|pair| pair == b"//");
    let mend = |line: &[u8]| match line {
        [start @ .., 0x80..=0xff, b'\\', b'\n'] if has_comment(start) => [start, b"\n"].concat(),
        _ => line.to_vec(),
    };
    source.split_inclusive(|&byte| byte == b'\n').flat_map(mend).collect()
}

fn is_c(language: &Language) -> bool {
    language.extensions().iter().any(|ending| ending == "c")
}

/// Indexes the sources by the names that they define for other files. A member also counts under its class's name.
fn index<'p>(project: &'p Project) -> &'p Index {
    let names = |source: &Source| {
        let shared = project.c_outline(&source.name).shared();
        shared.flat_map(|found| found.owner.iter().chain([&found.name])).cloned().collect()
    };
    project.c_index.get_or_init(|| project.index(Conventions::C, names))
}

impl<'p, 'a> Dependencies<'p, 'a> {
    fn new(project: &'p Project<'p, 'a>, start: Start<'p, 'a>) -> Self {
        let mut dependencies = Self {
            project,
            start,
            compiled: Vec::new(),
            files: BTreeSet::new(),
            links: Links::new(),
            include_folders: Vec::new(),
            misspelt: BTreeSet::new(),
        };
        dependencies.follow(&start.source.name);
        dependencies
    }

    fn has(&self, source: &Source) -> bool {
        self.files.contains(source.name.as_str())
    }

    fn compile(&mut self, source: &'p Source<'a>) {
        if !self.has(source) {
            self.compiled.push(source);
            self.follow(&source.name);
        }
    }

    /// Adds a file and all that it includes. A source that is included is not compiled by itself.
    fn follow(&mut self, name: &'p str) {
        let mut unread = vec![name];
        self.files.insert(name);
        while let Some(name) = unread.pop() {
            for (written, is_quoted) in includes(&self.project.text(name)) {
                match self.resolve(name, written, is_quoted) {
                    Some(found) if self.files.insert(found) => unread.push(found),
                    Some(found) => self.compiled.retain(|source| source.name != found || found == name),
                    None if written.contains(|letter: char| letter.is_uppercase() || letter == '\\') => {
                        self.misspelt.insert(written.to_owned());
                    }
                    None => {}
                }
            }
        }
    }

    /// Finds an included file beside its `includer`, or else takes the nearest whose path ends as `written`.
    fn resolve(&mut self, includer: &str, written: &str, is_quoted: bool) -> Option<&'p str> {
        let finder = &self.project.finder;
        if is_quoted && let Some(found) = finder.find(folder_of(includer), written, &mut self.links) {
            if written.contains('\\') {
                self.note_include_folder(folder_of(found));
            }
            return Some(found);
        }
        // `<vector>` is the system's header, even beside a built program of that name.
        if !is_quoted && !written.contains('.') {
            return None;
        }
        let rank = |path: &&str| (is_draft(path), paths::distance(includer, path), !path.ends_with(written));
        let nearest = finder.ending_with(written).min_by_key(rank)?;
        let folder = paths::ancestors(nearest).nth(written.matches(['/', '\\']).count())?;
        if is_quoted {
            self.note_include_folder(folder);
        }
        finder.find(folder, written, &mut self.links)
    }

    fn note_include_folder(&mut self, folder: &str) {
        if !self.include_folders.iter().any(|known| known == folder) {
            self.include_folders.push(folder.to_owned());
        }
    }

    fn outlines(&self) -> impl Iterator<Item = &'p COutline> + use<'_, 'p, 'a> {
        self.files.iter().map(|name| self.project.c_outline(name))
    }

    /// Adds the likeliest source of each thing that is declared and used, until no definition is missing. If it
    /// `is_lenient`, a call needs no declaration, and the definition may come from a test or another program.
    fn add_definers(&mut self, is_lenient: bool) {
        let harness = self.start.harness.map(|harness| COutline::of(harness.code()));
        loop {
            let outlines: Vec<&COutline> = self.outlines().chain(&harness).collect();
            let added = self.missing_definers(&outlines, is_lenient);
            if added.is_empty() {
                return;
            }
            added.into_iter().for_each(|source| self.compile(source));
        }
    }

    fn missing_definers(&self, outlines: &[&COutline], is_lenient: bool) -> Vec<&'p Source<'a>> {
        let union = |part: fn(&COutline) -> &BTreeSet<String>| -> BTreeSet<&String> {
            outlines.iter().flat_map(|outline| part(outline)).collect()
        };
        let mut wanted = &union(|outline| &outline.declared) & &union(|outline| &outline.used);
        wanted.extend(union(|outline| &outline.called).into_iter().filter(|_| is_lenient));
        let classes = union(|outline| &outline.classes);
        let definitions = outlines.iter().flat_map(|outline| &outline.definitions);
        let mut defined: BTreeSet<_> = definitions.map(Definition::full_name).collect();
        // A test may define the mocks that a header declares under `#ifdef UNIT_TESTING`, and is not needed.
        let is_test = |source: &Source| is_auxiliary(source) && !is_auxiliary(self.start.source);
        let mut added = Vec::new();
        for &name in wanted.iter().chain(&classes) {
            let is_class = classes.contains(name);
            let mut definers = self.project.definers(index(self.project), name);
            definers
                .retain(|source| !self.has(source) && (is_lenient || !(source.has_main || is_test(source))));
            definers.sort_by_cached_key(|source| self.rank(source));
            for source in definers {
                let outline = self.project.c_outline(&source.name);
                let is_missing = |(owner, own_name)| {
                    let is_wanted = if is_class { owner == Some(name) } else { own_name == name };
                    is_wanted
                        && !defined.contains(&(owner, own_name))
                        && (owner.is_none() || !defined.contains(&(None, name)))
                };
                if outline.definitions.iter().map(Definition::full_name).any(is_missing) {
                    defined.extend(outline.shared().map(Definition::full_name));
                    added.push(source);
                }
            }
        }
        added
    }

    /// Orders the sources that define the same thing. The one with the lowest rank is taken.
    fn rank(&self, source: &Source) -> impl Ord + use<> {
        let name = &source.name;
        let has_header = self.files.iter().any(|file| stem(file).eq_ignore_ascii_case(stem(name)));
        let is_foreign = source.language.id != self.start.source.language.id;
        let distance = paths::distance(&self.start.source.name, name);
        (source.has_main, is_auxiliary(source), is_draft(name), is_foreign, !has_header, distance, name.len())
    }

    /// Whether `source` includes one of the program's headers, and is neither a test nor another version of a part.
    fn is_extended_by(&self, source: &Source) -> bool {
        let names: BTreeSet<String> = self.files.iter().map(|name| base_name(name).to_lowercase()).collect();
        let repeats_definition = || {
            let shared = self.outlines().flat_map(COutline::shared);
            let known = BTreeSet::from_iter(shared.map(|found| &found.signature));
            let own = &self.project.c_outline(&source.name).definitions;
            own.iter().any(|found| known.contains(&found.signature))
        };
        includes(&source.text).any(|(path, _)| names.contains(&base_name(path).to_lowercase()))
            && !is_auxiliary(source)
            && !is_draft(&source.name)
            && !repeats_definition()
    }

    fn layout(&self, language: &Language) -> Layout {
        let mut layout = self.start.layout(self.project);
        layout.reached = self.files.iter().map(|&name| name.to_owned()).collect();
        layout.links = self.links.clone();
        // Without `extern "C"`, the author must have compiled the files in C as C++ too.
        let has_linkage = || layout.reached_texts().any(|text| regex!(r#"extern\s*"C""#).is_match(&text));
        let mut sources = self.compiled.clone();
        sources.sort_by_key(|source| &source.name);
        sources.insert(0, self.start.entry());
        let (as_c, others): (Vec<&Source>, Vec<&Source>) =
            sources.into_iter().partition(|source| is_c(source.language) && !is_c(language) && has_linkage());
        layout.steps.compiled = others.into_iter().map(|source| source.name.clone()).collect();
        layout.steps.compiled_as_c = as_c.into_iter().map(|source| source.name.clone()).collect();
        layout.steps.include_folders = self.include_folders.clone();
        layout.steps.header_folders =
            [self.include_folders.clone(), self.project.header_folders(language)].concat();

        // A misspelt header gets a file that includes the real one. That folder is searched last, so it hides nothing.
        let folder = format!("{OWN_FOLDER}/include");
        for written in &self.misspelt {
            if let Some(path) = paths::join("", written).filter(|path| !path.is_empty() && path.len() < 200) {
                let real = written.to_lowercase().replace('\\', "/");
                layout.added.insert(paths::inside(&folder, &path), format!("#include <{real}>\n").into());
            }
        }
        layout.steps.header_folders.extend((!layout.added.is_empty()).then_some(folder));
        layout
    }
}
