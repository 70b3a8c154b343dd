//! Reads one year's class: who the students are, and the sources of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use judge_engine::{ByteSize, Error, show_size};
use judge_similarity::internal::MOST_HAND_INS;
use rayon::prelude::*;

use super::graded::GradedClass;
use super::owners;
use crate::download::sources::{ComparedKinds, Sources, cause_of};
use crate::download::{Download, layout};
use crate::names::some_of;
use crate::platform::Platform;
use crate::platform::github::Roster;
use crate::set::totals::keys;
use crate::student::{Student, sorted};

/// It limits the sources of the class, the archives and the starter code together.
const SOURCE_LIMIT: ByteSize = ByteSize::mib(256);

/// The hand-ins of one year.
pub(super) struct Class {
    pub(super) members: Vec<Member>,
    /// Sentences about how the download was understood.
    pub(super) notes: Vec<String>,
}

/// A student or a team, with their work on all problems.
#[derive(Default)]
pub(super) struct Member {
    pub(super) student: Student,
    /// Their id in each download.
    pub(super) ids: Vec<String>,
    pub(super) owners: Vec<String>,
    pub(super) sources: Sources,
    /// Why the hand-in, or that for one of the problems, could not be read.
    pub(super) failures: Vec<String>,
}

/// Reads classes and starter code, and holds all of them together to the limits.
pub(super) struct Reader<'a> {
    kinds: ComparedKinds<'a>,
    /// These canonical paths are no part of a folder that they lie in.
    skipped: Vec<PathBuf>,
    graded: &'a GradedClass,
    /// How many downloads, hand-ins and bytes of sources have been read so far.
    downloads: usize,
    hand_ins: usize,
    bytes: AtomicU64,
}

impl<'a> Reader<'a> {
    pub(super) fn new(kinds: ComparedKinds<'a>, skipped: Vec<PathBuf>, graded: &'a GradedClass) -> Self {
        Self { kinds, skipped, graded, downloads: 0, hand_ins: 0, bytes: AtomicU64::new(0) }
    }

    pub(super) fn base(&self, path: &Path) -> Result<Sources, Error> {
        let sources = Sources::at(path, &self.skipped, &self.kinds)?;
        self.count(&sources, path).map(|()| sources)
    }

    /// Reads a download, or a folder that has one for each problem of a set.
    pub(super) fn class(&mut self, path: &Path, given: Option<Platform>) -> Result<Class, Error> {
        let problems = layout::parts(path, &self.skipped).filter(|parts| self.are_problems(parts));
        let mut notes = Vec::new();
        let folders = match &problems {
            Some(problems) => {
                let names = some_of(&Vec::from_iter(problems.iter().map(|(name, _)| name)), 5);
                notes.push(format!(
                    "Each student's files in the downloads {names} are compared as one hand-in."
                ));
                Vec::from_iter(problems.iter().map(|(name, path)| (format!("{name}/"), path.as_path())))
            }
            None => vec![(String::new(), path)],
        };
        let mut members = BTreeMap::new();
        for (folder, path) in folders {
            let download = self.open(path, given)?;
            if !download.ignored.is_empty() {
                notes.push(format!("Ignored, as no student's: {}.", some_of(&download.ignored, 5)));
            }
            self.add(&download, path, &folder, &mut members)?;
        }
        self.hand_ins += members.len();
        let members = sorted(members.into_values(), |member| &member.student);
        if problems.is_none() && given.is_none() {
            notes.extend(doubt_about_layout(&members));
        }
        Ok(Class { members, notes })
    }

    fn open(&self, path: &Path, given: Option<Platform>) -> Result<Download<'static>, Error> {
        Download::open(path, given, &Roster::default(), &self.skipped, None)
    }

    /// Whether these folders and zips are downloads, and not hand-ins. A plain download looks much like a student's
    /// folder, so it must be named like a problem.
    fn are_problems(&self, parts: &[(String, PathBuf)]) -> bool {
        let of_problem =
            regex!(r"(?i)^(?:problem|task|exercise|ex|question|part|lab)[ _-]?(?:\d+|[ _-][a-z])$");
        let is_download = |(name, path): &(String, PathBuf)| {
            self.open(path, None).is_ok_and(|download| {
                download.hand_ins.len() > 1
                    && (download.platform != Platform::Plain || of_problem.is_match(name))
            })
        };
        parts.len() > 1 && parts.iter().all(|part| self.graded.is_problem(&part.0) || is_download(part))
    }

    /// Adds the hand-ins of the download at `path` to the `members`. The `folder` is empty or names the problem.
    fn add(
        &mut self,
        download: &Download,
        path: &Path,
        folder: &str,
        members: &mut BTreeMap<String, Member>,
    ) -> Result<(), Error> {
        let keys = keys(download.students(), !folder.is_empty() && download.platform == Platform::Moodle);
        let new = keys.iter().filter(|&key| !members.contains_key(key)).count();
        if self.hand_ins + members.len() + new > MOST_HAND_INS {
            let cause =
                format!("one comparison takes at most {MOST_HAND_INS} hand-ins, with those of the archives");
            return Err(Error::file(path.display(), cause));
        }
        let read = download.hand_ins.par_iter().map(|hand_in| {
            let sources = download.sources(hand_in, &self.kinds);
            sources.iter().try_for_each(|sources| self.count(sources, path)).map(|()| sources)
        });
        let read: Vec<Result<Sources, Error>> = read.collect::<Result<_, Error>>()?;
        self.downloads += 1;
        let owners = owners::of_download(download, self.downloads);
        for (((student, key), owners), sources) in download.students().zip(keys).zip(owners).zip(read) {
            let member = members
                .entry(key)
                .or_insert_with(|| Member { student: student.clone(), ..Member::default() });
            member.ids.push(student.id.clone());
            member.owners.extend(owners);
            match sources.map_err(cause_of) {
                Ok(sources) => member.sources.add(folder, sources),
                Err(cause) if folder.is_empty() => member.failures.push(cause),
                Err(cause) => member.failures.push(format!("in {folder}, {cause}")),
            }
        }
        Ok(())
    }

    /// Counts sources that were read at `path` against the limit.
    fn count(&self, sources: &Sources, path: &Path) -> Result<(), Error> {
        if self.bytes.fetch_add(sources.bytes(), Ordering::Relaxed) + sources.bytes() <= SOURCE_LIMIT.as_u64()
        {
            return Ok(());
        }
        let limit = show_size(SOURCE_LIMIT);
        let advice = "compare fewer hand-ins at once, or remove the libraries from them";
        Err(Error::file(path.display(), format!("one comparison takes at most {limit} of sources; {advice}")))
    }
}

/// Warns if the hand-ins may be problems: there are few, and each seems to hold the work of the same students.
fn doubt_about_layout(members: &[Member]) -> Option<String> {
    let names_in =
        |member: &Member| layout::names_as_download(member.sources.files.iter().map(|(path, _)| &**path));
    let (first, others) = members.split_first().filter(|(_, others)| !others.is_empty())?;
    let mut shared = names_in(first);
    for other in others {
        shared = &shared & &names_in(other);
        if shared.len() < 2 || 2 * shared.len() < members.len() {
            return None;
        }
    }
    let ids = some_of(&Vec::from_iter(members.iter().map(|member| &member.student.id)), 5);
    Some(format!(
        "Each of {ids} was taken for one student's hand-in. If they are problems, each with the files of a class, \
         run `judge similar` on each of them instead."
    ))
}
