//! A download as a list of students, each with the entries of their latest attempt.

mod blackboard;
mod container;
mod d2l;
mod gradescope;
mod layout;
mod platform;
mod unpack;
mod versions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use judge_engine::{Error, Examiner, Submission};
use serde::{Deserialize, Serialize};

use self::container::{CLIMBS, Container, Entry, Kind};
use self::platform::Claim;
pub use self::platform::Platform;
pub(crate) use self::unpack::{Source, no_source};
use crate::set::Sieve;
use crate::store::PAGES;
use crate::{Moment, names, some_of};

pub(crate) struct Download {
    pub(crate) platform: Platform,
    /// In the order of their names.
    pub(crate) hand_ins: Vec<HandIn>,
    /// The files and folders that are no student's.
    pub(crate) strays: Vec<String>,
    container: Container,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Student {
    /// The platform's, which no other student has.
    pub(crate) id: String,
    pub(crate) name: String,
    /// What else a sheet may know them by.
    pub(crate) aliases: Vec<String>,
    /// The id was made up for anonymous grading, so it means nothing in a sheet.
    #[serde(default)]
    pub(crate) is_anonymous: bool,
    /// The id by another reading of the file's name. Only a sheet can tell which is meant.
    #[serde(default)]
    pub(crate) other_id: Option<String>,
}

pub(crate) struct HandIn {
    pub(crate) student: Student,
    pub(crate) late: bool,
    /// It was saved and never submitted.
    pub(crate) is_draft: bool,
    pub(crate) time: Option<Moment>,
    attempts: usize,
    /// Each entry has its path within the hand-in, and its [`Claim::order`]. Or else why there are none.
    entries: Result<Vec<(Entry, u64)>, String>,
}

/// An entry, and whose it is. The claim's `file` is its whole path within the hand-in.
#[derive(Clone)]
struct Part {
    claim: Claim,
    entry: Entry,
}

impl Student {
    fn new(id: &str, name: &str) -> Self {
        Self { id: id.to_owned(), name: name.to_owned(), ..Self::default() }
    }

    /// Their page, from the top of the folder of results.
    pub(crate) fn page(&self) -> String {
        match (names::slug(&self.name), names::unique_slug(&self.id)) {
            (name, id) if self.name != self.id && !name.is_empty() => format!("{PAGES}/{name}_{id}.html"),
            (_, id) => format!("{PAGES}/{id}.html"),
        }
    }
}

impl Download {
    /// The `skipped` paths are real ones that may lie among the hand-ins, and are none.
    pub(crate) fn open(
        path: &Path,
        given: Option<Platform>,
        skipped: &[PathBuf],
        sieve: Option<&Sieve>,
    ) -> Result<Self, Error> {
        let (container, entries) = Container::open(path, skipped)?;
        let title = path.file_stem().and_then(|stem| stem.to_str()).filter(|_| container.is_archive());
        let is_problem = |name: &str| sieve.is_some_and(|sieve| sieve.called(name).is_some());
        let (platform, prefix) = layout::recognise(&entries, title, given, &is_problem);
        let metadata = format!("{prefix}{}", gradescope::METADATA);
        let metadata =
            entries.iter().find(|entry| entry.path == metadata && entry.kind == Kind::File).cloned();

        let (mut parts, mut strays) = claim(entries, platform, &prefix);
        match (platform, metadata) {
            (Platform::Blackboard, _) => blackboard::read_receipts(&container, &mut parts),
            (Platform::Gradescope, Some(metadata)) => {
                parts = gradescope::read_metadata(&container, &metadata, parts)
                    .map_err(|error| Error::file(path.display(), format!("{}: {error}", metadata.path)))?;
                strays.retain(|stray| *stray != metadata.path);
            }
            (Platform::D2l, _) => strays.retain(|stray| *stray != format!("{prefix}index.html")),
            _ => {}
        }

        parts.sort_unstable_by(|a, b| {
            (&a.claim.student.id, &a.claim.file).cmp(&(&b.claim.student.id, &b.claim.file))
        });
        let mut hand_ins = Vec::new();
        for own in parts.chunk_by(|a, b| a.claim.student.id == b.claim.student.id) {
            // `../evil.c` names no student, though `../ann/evil.c` spoils the hand-in of one that exists.
            if platform == Platform::Plain
                && own.iter().all(|part| inner_path(&part.entry) != part.entry.path)
            {
                strays.extend(own.iter().map(|part| part.entry.path.clone()));
            } else {
                hand_ins.push(HandIn::latest(own));
            }
        }
        if hand_ins.is_empty() {
            let kind = given.map_or(String::new(), |given| format!(" as {} lays them out", given.name()));
            let found =
                if strays.is_empty() { String::new() } else { format!(", only {}", some_of(&strays, 5)) };
            return Err(Error::file(path.display(), format!("it holds no hand-ins{kind}{found}")));
        } else if 2 * hand_ins.iter().filter(|hand_in| is_problem(&hand_in.student.id)).count()
            > hand_ins.len()
        {
            let cause = "it is laid out by problem; give a folder that holds a folder or zip for each, and nothing else";
            return Err(Error::file(path.display(), cause));
        }
        let hand_ins = sorted(hand_ins, |hand_in| &hand_in.student);
        Ok(Self { platform, hand_ins, strays, container })
    }

    /// The program in a hand-in, or why there is none. `entry_points` are the files that the teacher has named for this
    /// student. `notes` get the choices that were made.
    pub(crate) fn submission<'a>(
        &self,
        hand_in: &HandIn,
        sieve: Option<&Sieve>,
        entry_points: &[&str],
        examiner: &Examiner<'a>,
        notes: &mut Vec<String>,
    ) -> Result<Submission<'a>, Error> {
        let entries = hand_in.entries.as_ref().map_err(unpack::refusal)?;
        if hand_in.is_draft {
            notes.push("it is a draft that was never submitted".to_owned());
        }
        if hand_in.attempts > 1 {
            notes.push(format!("the latest of {} attempts counts", hand_in.attempts));
        }
        let mut files = unpack::files(&self.container, entries, &|path| examiner.wants(path), notes)?;
        sieve.map_or(Ok(()), |sieve| sieve.sift(&mut files))?;
        let read = |files: &[Source]| {
            let own = files.iter().filter(|file| sieve.is_none_or(|sieve| sieve.is_wanted(&file.path)));
            // In a set, each of the names is for one of the problems.
            let is_there = |name: &&str| {
                own.clone().any(|file| format!("/{}", file.path).ends_with(&format!("/{name}")))
            };
            let entry = entry_points
                .iter()
                .copied()
                .find(is_there)
                .or(entry_points.first().copied().filter(|_| sieve.is_none()));
            let among = own.filter(|_| sieve.is_some()).map(|file| file.path.clone()).collect();
            examiner.read_with_entry(
                "",
                files.iter().map(|file| (file.path.as_str(), file.bytes.as_slice())),
                entry,
                among,
            )
        };
        versions::keep_latest(&mut files, false, notes);
        versions::restore_names(&mut files);
        let submission = read(&files)?;
        if self.platform == Platform::Canvas && submission.is_undecided() {
            versions::keep_latest(&mut files, true, notes);
            return read(&files);
        }
        Ok(submission)
    }
}

/// The entries that are somebody's, and the paths of the others.
fn claim(entries: Vec<Entry>, platform: Platform, prefix: &str) -> (Vec<Part>, Vec<String>) {
    let mut parts = Vec::with_capacity(entries.len());
    let mut strays = Vec::new();
    for entry in entries {
        let Some((top, rest)) = layout::split(inner_path(&entry), prefix) else {
            let is_hidden =
                entry.path.split('/').any(layout::is_nobodys) && entry.kind != Kind::Refused(CLIMBS);
            strays.extend((entry.kind != Kind::Folder && !is_hidden).then_some(entry.path));
            continue;
        };
        if layout::is_nobodys(top) && entry.kind != Kind::Refused(CLIMBS) {
            continue;
        }
        match platform.claim(top, !rest.is_empty() || entry.kind == Kind::Folder) {
            Some(mut claim) => {
                claim.file = format!("{}/{rest}", claim.file).trim_matches('/').to_owned();
                parts.push(Part { claim, entry });
            }
            None if entry.kind == Kind::Refused(CLIMBS) => strays.push(entry.path),
            None => strays.push(format!("{prefix}{top}")),
        }
    }
    strays.sort_unstable();
    strays.dedup();
    (parts, strays)
}

/// Its path without a start that climbs.
fn inner_path(entry: &Entry) -> &str {
    &entry.path[regex!(r"^(?:[A-Za-z]:)?(?:\.{0,2}/)+").find(&entry.path).map_or(0, |start| start.end())..]
}

impl HandIn {
    /// The latest attempt among one student's parts.
    fn latest(parts: &[Part]) -> Self {
        let attempts: BTreeMap<&str, Option<Moment>> =
            parts.iter().map(|part| (part.claim.attempt.as_str(), part.claim.time)).collect();
        let is_later =
            |a: &Part, b: &Part| a.claim.time.zip(b.claim.time).is_some_and(|(a, b)| a.is_after(b));
        let latest =
            parts.iter().fold(&parts[0], |latest, part| if is_later(part, latest) { part } else { latest });
        let own = parts.iter().filter(|part| part.claim.attempt == latest.claim.attempt);
        let entry = |Part { claim, entry }: &Part| {
            let is_named = !claim.file.is_empty() && entry.kind != Kind::Refused(CLIMBS);
            (Entry { path: if is_named { &claim.file } else { &entry.path }.clone(), ..*entry }, claim.order)
        };
        let entries = if attempts.len() > 1 && attempts.values().any(Option::is_none) {
            let attempts: Vec<&str> = attempts.keys().copied().collect();
            Err(format!("cannot tell which attempt is the latest: {}", some_of(&attempts, 5)))
        } else {
            Ok(own.clone().map(entry).collect())
        };
        let Claim { student, time, .. } = latest.claim.clone();
        Self {
            student,
            late: own.clone().any(|part| part.claim.late),
            is_draft: false,
            time,
            attempts: attempts.len(),
            entries,
        }
    }
}

/// The items by their students' names as people sort them, with `2` before `10`.
pub(crate) fn sorted<T>(items: impl IntoIterator<Item = T>, student: fn(&T) -> &Student) -> Vec<T> {
    let mut keyed: Vec<(String, T)> =
        items.into_iter().map(|item| (names::slug(&student(&item).name), item)).collect();
    keyed.sort_unstable_by(|(name, item), (other_name, other)| {
        let id = &student(item).id;
        let other_id = &student(other).id;
        natord::compare(name, other_name)
            .then_with(|| natord::compare(id, other_id))
            .then_with(|| id.cmp(other_id))
    });
    keyed.into_iter().map(|(_, item)| item).collect()
}
