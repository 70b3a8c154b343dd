//! Reads a download as a list of students, each with the entries of their latest attempt.

pub(crate) mod filter;
pub(crate) mod hand_in;
mod kinds;
pub(crate) mod layout;
pub(crate) mod sources;
mod unpack;
mod versions;

use std::path::{Path, PathBuf};

use judge_engine::Error;
use judge_engine::internal::PreparedProblem;

use self::filter::ProblemFilter;
use self::hand_in::{File, HandIn, Program, refusal};
use self::layout::Clues;
use self::sources::{ComparedKinds, Sources};
use crate::container::Container;
use crate::names::some_of;
use crate::platform::Platform;
use crate::platform::github::Roster;
use crate::platform::upload::Listing;
use crate::student::{Student, sorted};

pub(crate) struct Download<'a> {
    pub(crate) platform: Platform,
    /// They are sorted by their students' names.
    pub(crate) hand_ins: Vec<HandIn>,
    /// The files and folders that are no student's.
    pub(crate) ignored: Vec<String>,
    container: Container,
    /// Only a download in which each hand-in has files for several problems of a set has a filter.
    filter: Option<&'a ProblemFilter>,
}

impl<'a> Download<'a> {
    /// The `skipped` paths are canonical. They may lie among the hand-ins, and are not listed.
    pub(crate) fn open(
        path: &Path,
        given: Option<Platform>,
        roster: &Roster,
        skipped: &[PathBuf],
        filter: Option<&'a ProblemFilter>,
    ) -> Result<Self, Error> {
        let fail = |cause: String| Error::file(path.display(), cause);
        let (container, entries) = Container::open(path, skipped)?;
        let is_archive = container.is_archive();
        let real = path.canonicalize().unwrap_or_default();
        let title = if is_archive { path.file_stem() } else { real.file_name() };
        let title = title.and_then(|title| title.to_str()).unwrap_or_default();
        let clues = Clues { title, is_archive, given, roster };
        let is_problem = |name: &str| filter.is_some_and(|filter| filter.called(name).is_some());
        let (platform, prefix) = layout::recognise(&entries, &clues, &is_problem);
        let folder = clues.folder(&prefix).to_owned();
        let mut listing = layout::list(container, entries, platform, prefix);
        platform.read_extras(&mut listing, &folder, roster).map_err(fail)?;

        let Listing { container, mut uploads, ignored, .. } = listing;
        let mut ignored = Vec::from_iter(ignored);
        let mut hand_ins = Vec::new();
        uploads.sort_unstable_by(|(a, _), (b, _)| (&a.student.id, &a.file).cmp(&(&b.student.id, &b.file)));
        for own in uploads.chunk_by(|(a, _), (b, _)| a.student.id == b.student.id) {
            // A path like `../ann/evil.c` gets Ann's hand-in refused if she has one, but never makes a new student.
            if platform == Platform::Plain && own.iter().all(|(_, entry)| entry.inner_path() != entry.path) {
                ignored.extend(own.iter().map(|(_, entry)| entry.path.clone()));
            } else {
                hand_ins.push(HandIn::latest(own, platform));
            }
        }

        if hand_ins.is_empty() {
            let kind = given.map_or(String::new(), |given| format!(" as {} lays them out", given.name()));
            let found = if ignored.is_empty() { "" } else { ", only " };
            return Err(fail(format!("it holds no hand-ins{kind}{found}{}", some_of(&ignored, 5))));
        }
        if 2 * hand_ins.iter().filter(|hand_in| is_problem(&hand_in.student.id)).count() > hand_ins.len() {
            let advice = "give a folder that holds a folder or zip for each, and nothing else";
            return Err(fail(format!("it is laid out by problem; {advice}")));
        }
        let hand_ins = sorted(hand_ins, |hand_in| &hand_in.student);
        Ok(Self { platform, hand_ins, ignored, container, filter })
    }

    pub(crate) fn students(&self) -> impl Iterator<Item = &Student> + Clone {
        self.hand_ins.iter().map(|hand_in| &hand_in.student)
    }

    /// Adds students who have handed in nothing.
    pub(crate) fn add_empty_hand_ins(&mut self, students: impl Iterator<Item = Student>) {
        let empty = students.map(|student| HandIn::empty(student, self.platform));
        self.hand_ins =
            sorted(std::mem::take(&mut self.hand_ins).into_iter().chain(empty), |hand_in| &hand_in.student);
    }

    /// Reads the program in a hand-in. `entry_points` are the files that the teacher has named for this student.
    /// Each choice that is made on the student's behalf is added to `notes`.
    pub(crate) fn program<'e>(
        &self,
        hand_in: &HandIn,
        entry_points: &[&str],
        prepared: &PreparedProblem<'e>,
        notes: &mut Vec<String>,
    ) -> Result<Program<'e>, Error> {
        let entries = hand_in.entries.as_ref().map_err(refusal)?;
        if hand_in.stated.is_draft {
            notes.push("it is a draft that was never submitted".to_owned());
        }
        if hand_in.attempts.len() > 1 {
            notes.push(format!("the latest of {} attempts counts", hand_in.attempts.len()));
        }
        let unpacked = unpack::files(&self.container, entries, prepared, notes)?;
        unpacked.check_has_source()?;
        notes.extend(unpacked.lack_of_room());
        let mut files = unpacked.files;
        self.filter.map_or(Ok(()), |filter| filter.apply(&mut files))?;
        let read = |files: &[File]| {
            let (entry, among) = self.entry_point(files, entry_points);
            let contents = files.iter().map(|file| (file.path.as_str(), file.bytes.as_slice()));
            prepared.read_with_entry("", contents, entry, among)
        };
        versions::keep_latest(&mut files, false, notes);
        versions::restore_names(&mut files);
        let mut submission = read(&files)?;
        // Canvas numbers the files that are uploaded again, so several programs may be versions of one.
        if self.platform == Platform::Canvas && submission.is_undecided() {
            versions::keep_latest(&mut files, true, notes);
            submission = read(&files)?;
        }
        let has_code = files.iter().any(|file| file.is_code);
        let sources =
            files.into_iter().filter(|file| file.is_code || !has_code).map(|file| (file.path, file.bytes));
        Ok(Program { submission, sources: sources.collect() })
    }

    /// Reads the sources of a hand-in that are compared with those of others.
    pub(crate) fn sources(&self, hand_in: &HandIn, kinds: &ComparedKinds) -> Result<Sources, Error> {
        Sources::of_hand_in(&self.container, hand_in.entries.as_ref().map_err(refusal)?, kinds)
    }

    /// Chooses among the entry points that the teacher has `named`. In a set, each of them is for one problem, and
    /// the second result lists the files that this problem's program may start in.
    fn entry_point<'n>(&self, files: &[File], named: &[&'n str]) -> (Option<&'n str>, Vec<String>) {
        let paths = files.iter().map(|file| &file.path);
        let own = paths.filter(|path| self.filter.is_none_or(|filter| filter.is_wanted(path)));
        let is_there =
            |name: &&str| own.clone().any(|path| format!("/{path}").ends_with(&format!("/{name}")));
        let found = named.iter().copied().find(is_there);
        match self.filter {
            Some(_) => (found, own.cloned().collect()),
            None => (found.or(named.first().copied()), Vec::new()),
        }
    }
}
