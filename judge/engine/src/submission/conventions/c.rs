//! C and C++: the files that a program includes, and those that define what it uses.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::c_outline::{Outline, includes};
use super::{Start, header_folders};
use crate::config::{Conventions, Language};
use crate::ignored::base_name;
use crate::submission::layout::{Layout, OWN_FOLDER};
use crate::submission::paths::{self, Links, folder_of, stem};
use crate::submission::project::{Project, Unit, code_only};
use crate::submission::purpose;

#[derive(Default)]
pub(super) struct Index {
    /// Of each file, when it is first needed.
    outlines: BTreeMap<String, OnceCell<Outline>>,
    /// The paths of the files, by their names in lower case.
    by_name: BTreeMap<String, Vec<String>>,
    /// The sources that share a definition of each name.
    definers: OnceCell<BTreeMap<String, Vec<String>>>,
}

/// The files that a program has been found to need so far.
#[derive(Clone)]
struct Reach<'r, 'a> {
    project: &'r Project<'r, 'a>,
    index: &'r Index,
    start: Start<'r, 'a>,
    /// The sources to compile beside the entry.
    compiled: Vec<&'r Unit<'a>>,
    /// Those, the entry, and all that they include.
    files: BTreeSet<&'r str>,
    links: Links,
    include_folders: Vec<String>,
    /// System headers as Windows finds them, such as `Math.h`.
    misspelt: BTreeSet<String>,
}

/// The layouts have these sources, in this order:
/// 1. What the entry needs, and the sources that include its headers, such as one that registers a class.
/// 2. Only what the entry needs.
/// 3. That, and the definitions of the functions that it calls without declaring them.
/// 4. Every source that is no other program.
pub(super) fn layouts<'a>(project: &Project<'_, 'a>, start: Start<'_, 'a>) -> (&'a Language, Vec<Layout>) {
    let mut needed = Reach::new(project, start);
    let is_free = |unit: &&Unit| !start.is_rival(unit);
    if !project
        .units
        .iter()
        .any(|unit| unit.follows(Conventions::C) && !needed.files.contains(unit.name.as_str()))
    {
        return (start.unit.language, vec![needed.layout(start.unit.language)]);
    }
    needed.close(false);
    let mut with_calls = needed.clone();
    with_calls.close(true);
    let mut with_clients = needed.clone();
    for unit in project.units_in(start.unit.language).filter(is_free) {
        if with_clients.is_client(unit) {
            with_clients.compile(unit);
        }
    }
    with_clients.close(false);
    let mut all = needed.clone();
    project.units_in(start.unit.language).filter(is_free).for_each(|unit| all.compile(unit));

    // A program in C that calls C++ needs the compiler of C++.
    let languages = needed.compiled.iter().map(|unit| unit.language);
    let language = languages
        .chain([start.unit.language])
        .find(|language| !is_c(language))
        .unwrap_or(start.unit.language);
    let mut layouts = [with_clients, needed, with_calls, all].map(|reach| reach.layout(language));
    layouts[1].is_reported = true;
    // A source that is too broken to show what it defines has more to tell than the linker.
    layouts[2].is_reported = is_c(language);
    (language, layouts.into())
}

/// In Big5 and Shift JIS the last byte of a character may be that of `\`, with which a comment would swallow the
/// next line. Such a character is cut from the end of its comment, and no code is changed.
pub(super) fn without_stray_backslashes(source: Vec<u8>) -> Vec<u8> {
    if str::from_utf8(&source).is_ok() {
        return source;
    }
    let mend = |line: &[u8]| match line {
        [start @ .., 0x80..=0xff, b'\\', b'\n'] if start.windows(2).any(|pair| pair == b"//") => {
            [start, b"\n"].concat()
        }
        _ => line.to_vec(),
    };
    source.split_inclusive(|&byte| byte == b'\n').flat_map(mend).collect()
}

fn is_c(language: &Language) -> bool {
    language.extensions().iter().any(|ending| ending == "c")
}

impl Index {
    fn new(project: &Project) -> Self {
        let mut index = Self::default();
        for path in project.tree().keys() {
            index.outlines.insert(path.clone(), OnceCell::new());
            index.by_name.entry(base_name(path).to_lowercase()).or_default().push(path.clone());
        }
        index
    }

    fn outline(&self, project: &Project, name: &str) -> &Outline {
        self.outlines[name].get_or_init(|| match project.unit(name) {
            Some(unit) => Outline::of(unit.code()),
            None => Outline::of(&code_only(&project.text(name))),
        })
    }

    /// A class stands for all its members.
    fn definers(&self, project: &Project) -> &BTreeMap<String, Vec<String>> {
        self.definers.get_or_init(|| {
            let mut definers: BTreeMap<String, Vec<String>> = BTreeMap::new();
            for unit in project.units.iter().filter(|unit| unit.follows(Conventions::C)) {
                let shared =
                    self.outline(project, &unit.name).definitions.iter().filter(|found| found.is_shared);
                let names: BTreeSet<&String> =
                    shared.flat_map(|found| found.owner.iter().chain([&found.name])).collect();
                names
                    .into_iter()
                    .for_each(|name| definers.entry(name.clone()).or_default().push(unit.name.clone()));
            }
            definers
        })
    }
}

impl<'r, 'a> Reach<'r, 'a> {
    fn new(project: &'r Project<'r, 'a>, start: Start<'r, 'a>) -> Self {
        let mut reach = Self {
            project,
            index: project.indexes.c.get_or_init(|| Index::new(project)),
            start,
            compiled: Vec::new(),
            files: BTreeSet::new(),
            links: Links::new(),
            include_folders: Vec::new(),
            misspelt: BTreeSet::new(),
        };
        reach.follow(&start.unit.name);
        reach
    }

    fn compile(&mut self, unit: &'r Unit<'a>) {
        if !self.files.contains(unit.name.as_str()) {
            self.compiled.push(unit);
            self.follow(&unit.name);
        }
    }

    /// Adds a file and all that it includes. A source that is included is not compiled by itself.
    fn follow(&mut self, name: &'r str) {
        let mut unread = vec![name];
        self.files.insert(name);
        while let Some(name) = unread.pop() {
            for (written, is_quoted) in includes(&self.project.text(name)) {
                match self.resolve(name, written, is_quoted) {
                    Some(found) if self.files.insert(found) => unread.push(found),
                    Some(found) => self.compiled.retain(|unit| unit.name != found || found == name),
                    None if written.contains(|letter: char| letter.is_uppercase() || letter == '\\') => {
                        self.misspelt.insert(written.to_owned());
                    }
                    None => {}
                }
            }
        }
    }

    /// The file that `includer` means: the one beside it, or else the nearest whose path ends so.
    fn resolve(&mut self, includer: &str, written: &str, is_quoted: bool) -> Option<&'r str> {
        let finder = &self.project.finder;
        if let Some(found) =
            is_quoted.then(|| finder.find(folder_of(includer), written, &mut self.links)).flatten()
        {
            if written.contains('\\') {
                self.note_include_folder(folder_of(found));
            }
            return Some(found);
        }
        let suffix = format!("/{}", written.replace('\\', "/").to_lowercase());
        // `<vector>` is the system's, even beside a built program of that name.
        let namesakes =
            self.index.by_name.get(base_name(&suffix)).filter(|_| is_quoted || written.contains('.'))?;
        let fitting = namesakes.iter().filter(|path| format!("/{}", path.to_lowercase()).ends_with(&suffix));
        let nearest = fitting.min_by_key(|path| {
            (purpose::is_draft(path), paths::distance(includer, path), !path.ends_with(written))
        })?;
        let folder = paths::ancestors(nearest).nth(suffix.matches('/').count() - 1)?;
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

    fn outlines(&self) -> impl Iterator<Item = &'r Outline> + use<'_, 'r, 'a> {
        self.files.iter().map(|name| self.index.outline(self.project, name))
    }

    /// Adds the likeliest definer of each thing that is declared and used. If it `is_lenient`, a call needs no
    /// declaration, and a test or another program may be the definer.
    fn close(&mut self, is_lenient: bool) {
        let harness = self.start.harness.map(|harness| Outline::of(harness.code()));
        loop {
            let outlines: Vec<&Outline> = self.outlines().chain(&harness).collect();
            let union = |part: fn(&Outline) -> &BTreeSet<String>| -> BTreeSet<&String> {
                outlines.iter().flat_map(|outline| part(outline)).collect()
            };
            let mut wanted = &union(|outline| &outline.declared) & &union(|outline| &outline.used);
            wanted.extend(union(|outline| &outline.called).into_iter().filter(|_| is_lenient));
            let classes = union(|outline| &outline.classes);
            let definitions = outlines.iter().flat_map(|outline| &outline.definitions);
            let mut defined: BTreeSet<_> =
                definitions.map(|found| (found.owner.as_ref(), &found.name)).collect();

            let mut added = Vec::new();
            for name in wanted.iter().chain(&classes) {
                let definers = self.index.definers(self.project).get(*name).into_iter().flatten();
                let mut definers: Vec<&Unit> = definers.filter_map(|path| self.project.unit(path)).collect();
                definers.retain(|unit| !self.files.contains(unit.name.as_str()));
                // A test may define the mocks that a header declares under `#ifdef UNIT_TESTING`, and is not needed.
                definers.retain(|unit| is_lenient || !(unit.has_main || self.is_test(unit)));
                definers.sort_by_cached_key(|unit| self.rank(unit));
                for unit in definers {
                    let own = &self.index.outline(self.project, &unit.name).definitions;
                    let is_missing = own.iter().any(|found| {
                        let owner = found.owner.as_ref();
                        let is_wanted =
                            if classes.contains(name) { owner == Some(name) } else { found.name == **name };
                        is_wanted
                            && !defined.contains(&(owner, &found.name))
                            && (owner.is_none() || !defined.contains(&(None, name)))
                    });
                    if is_missing {
                        defined.extend(
                            own.iter()
                                .filter(|found| found.is_shared)
                                .map(|found| (found.owner.as_ref(), &found.name)),
                        );
                        added.push(unit);
                    }
                }
            }
            if added.is_empty() {
                return;
            }
            added.into_iter().for_each(|unit| self.compile(unit));
        }
    }

    fn is_test(&self, unit: &Unit) -> bool {
        purpose::is_auxiliary(unit) && !purpose::is_auxiliary(self.start.unit)
    }

    /// Of several files that define one thing, the least is taken.
    fn rank(&self, unit: &Unit) -> impl Ord + use<> {
        let has_header = self.files.iter().any(|name| stem(name).eq_ignore_ascii_case(stem(&unit.name)));
        let is_foreign = unit.language.id != self.start.unit.language.id;
        let distance = paths::distance(&self.start.unit.name, &unit.name);
        (
            unit.has_main,
            purpose::is_auxiliary(unit),
            purpose::is_draft(&unit.name),
            is_foreign,
            !has_header,
            distance,
            unit.name.len(),
        )
    }

    /// Whether `unit` includes one of the program's headers, and is neither a test nor another version of a part.
    fn is_client(&self, unit: &Unit) -> bool {
        let names: BTreeSet<String> = self.files.iter().map(|name| base_name(name).to_lowercase()).collect();
        let is_repeated = || {
            let known =
                self.outlines().flat_map(|outline| &outline.definitions).filter(|found| found.is_shared);
            let known: BTreeSet<&String> = known.map(|found| &found.signature).collect();
            self.index
                .outline(self.project, &unit.name)
                .definitions
                .iter()
                .any(|found| known.contains(&found.signature))
        };
        includes(&unit.text).any(|(path, _)| names.contains(&base_name(path).to_lowercase()))
            && !purpose::is_auxiliary(unit)
            && !purpose::is_draft(&unit.name)
            && !is_repeated()
    }

    fn layout(&self, language: &Language) -> Layout {
        let mut layout = self.start.layout(self.project);
        layout.reached = self.files.iter().map(|&name| name.to_owned()).collect();
        layout.links = self.links.clone();
        // Without `extern "C"`, its author gave the files in C to the compiler of C++ too.
        let has_linkage = || layout.reached_texts().any(|text| regex!(r#"extern\s*"C""#).is_match(&text));
        let mut units: Vec<&Unit> = self.compiled.clone();
        units.sort_by_key(|unit| &unit.name);
        units.insert(0, self.start.entry());
        let (as_c, others): (Vec<&Unit>, Vec<&Unit>) =
            units.into_iter().partition(|unit| is_c(unit.language) && !is_c(language) && has_linkage());
        layout.steps.compiled = others.into_iter().map(|unit| unit.name.clone()).collect();
        layout.steps.compiled_as_c = as_c.into_iter().map(|unit| unit.name.clone()).collect();
        layout.steps.include_folders = self.include_folders.clone();
        layout.steps.header_folders =
            self.include_folders.iter().cloned().chain(header_folders(self.project, language)).collect();

        // This folder is searched last, so a header that does exist under such a name is not affected.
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
