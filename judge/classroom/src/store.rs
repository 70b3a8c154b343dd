//! The folder of results. A file gets its name only once it is whole, so a run can be killed at any moment.
//!
//! ```text
//! .judge/class.json    the format, the problem, and what the last complete run reported
//! .judge/marks/        a mark for each student
//! .judge/secret-tests/ the tests that a secret seed gave
//! .judge/texts/        each student's feedback as plain text, where the platform wants that
//! .judge/transcripts/  what each distinct program did on each test
//! .judge/unfinished/   files that are being written, and locks
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use judge_engine::{Error, Transcript, Verdict};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::mark::Mark;
use crate::names::{hex, slug, unique_slug};
use crate::student::Student;

pub(crate) const GRADES: &str = "grades.csv";
pub(crate) const CLASS_PAGE: &str = "index.html";
pub(crate) const FEEDBACK_ZIP: &str = "feedback.zip";
pub(crate) const OWN: &str = ".judge";
pub(crate) const PAGES: &str = "feedback";
pub(crate) const SECRET_TESTS: &str = ".judge/secret-tests";
const FORMAT: u32 = 1;
const STATE: &str = ".judge/class.json";
const MARKS: &str = ".judge/marks";
const TEXTS: &str = ".judge/texts";
const TRANSCRIPTS: &str = ".judge/transcripts";
const UNFINISHED: &str = ".judge/unfinished";

pub(crate) struct Store {
    top: PathBuf,
    state: State,
    _lock: File,
}

/// The verdict and score that a run reported for one student.
pub(crate) type Reported = (Option<Verdict>, Option<f64>);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct State {
    format: u32,
    problem: String,
    validator: String,
    times_forced: u64,
    /// The hashes that each published file may have if nobody else has changed it.
    written: BTreeMap<String, Vec<String>>,
    /// What the last complete run reported, by the student's id.
    reported: BTreeMap<String, Reported>,
}

impl Store {
    /// Locks the folder. Any marks in it must be those of a problem with this id or with this validator.
    pub(crate) fn open(top: &Path, id: &str, validator: &str) -> Result<Self, Error> {
        let fail = |error: io::Error| Error::io(top.display(), &error);
        let lock = lock(top)?;
        let earlier = match read::<State>(&top.join(STATE)) {
            Some(State { format, .. }) if format > FORMAT => {
                let cause =
                    format!("it is of format {format}, and this release of judge reads format {FORMAT}");
                return Err(Error::file(top.join(STATE).display(), cause));
            }
            // A renamed copy of the problem, or one with another validator, is still a regrade.
            Some(state) if state.problem != id && state.validator != validator => {
                let cause = format!("it holds the marks for {}; give another --out", state.problem);
                return Err(Error::file(top.display(), cause));
            }
            state => state.unwrap_or_default(),
        };
        let state =
            State { format: FORMAT, problem: id.to_owned(), validator: validator.to_owned(), ..earlier };
        let store = Self { top: top.to_owned(), state, _lock: lock };
        let _ = fs::remove_dir_all(top.join(UNFINISHED));
        for name in [MARKS, TEXTS, TRANSCRIPTS, UNFINISHED, PAGES] {
            fs::create_dir_all(top.join(name)).map_err(fail)?;
        }
        if !top.join(STATE).exists() {
            store.put_json(STATE, &store.state)?;
        }
        Ok(store)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.top.join(name)
    }

    pub(crate) fn mark(&self, id: &str) -> Option<Mark> {
        Self::mark_in(&self.top, id)
    }

    /// Reads a student's mark in the folder `top`, without locking that.
    pub(crate) fn mark_in(top: &Path, id: &str) -> Option<Mark> {
        read(&top.join(mark_file(id)))
    }

    /// Reads a transcript in the folder `top`, without locking that.
    pub(crate) fn transcript_in(top: &Path, key: &str) -> Option<Transcript> {
        read(&top.join(transcript_file(key)))
    }

    /// The id of the problem whose results are in the folder `top`, if it has any that this release can read.
    pub(crate) fn problem_in(top: &Path) -> Option<String> {
        read::<State>(&top.join(STATE)).filter(|state| state.format <= FORMAT).map(|state| state.problem)
    }

    /// The stored mark of the same student, if it has the same stamp and its page is in place.
    pub(crate) fn current_mark(&self, mark: &Mark) -> Option<Mark> {
        self.mark(&mark.student.id).filter(|earlier| earlier.stamp == mark.stamp && self.has_page(earlier))
    }

    /// Stores a mark and its page. The page ends with the mark's stamp, by which a current page is recognised.
    pub(crate) fn put(&self, mark: &Mark, page: &str) -> Result<(), Error> {
        self.persist(self.write(&mark.page, |out| write!(out, "{page}{}", stamp_line(mark)))?, &mark.page)?;
        self.put_json(&mark_file(&mark.student.id), mark)
    }

    pub(crate) fn put_text(&self, student: &Student, text: &str) -> Result<(), Error> {
        let name = text_file(&student.id);
        self.persist(self.write(&name, |out| out.write_all(text.as_bytes()))?, &name)
    }

    /// A temporary file on the same disk as the results.
    pub(crate) fn nameless_file(&self) -> io::Result<File> {
        tempfile::tempfile_in(self.path(UNFINISHED))
    }

    /// Stores a mark and its page, and removes the earlier page if the student's name has changed.
    pub(crate) fn replace(&self, mark: &Mark, page: &str) -> Result<(), Error> {
        let renamed = self.mark(&mark.student.id).filter(|earlier| earlier.page != mark.page);
        self.put(mark, page).map(|()| renamed.iter().for_each(|earlier| self.remove_page(earlier)))
    }

    pub(crate) fn remove_mark(&self, mark: &Mark) {
        self.remove_page(mark);
        let _ = fs::remove_file(self.path(&text_file(&mark.student.id)));
        let _ = fs::remove_file(self.path(&mark_file(&mark.student.id)));
    }

    /// Reads the marks in the folder `top`, except those of these students.
    pub(crate) fn marks_except<'s>(
        top: &Path,
        students: impl IntoIterator<Item = &'s Student>,
    ) -> impl Iterator<Item = Mark> {
        let known = BTreeSet::from_iter(students.into_iter().map(|student| top.join(mark_file(&student.id))));
        files(&top.join(MARKS)).filter(move |path| !known.contains(path)).filter_map(|path| read(&path))
    }

    /// Makes every mark out of date, also for the next run if this one is killed.
    pub(crate) fn force(&mut self) -> Result<(), Error> {
        self.keep_only_transcripts(&BTreeSet::new());
        self.state.times_forced += 1;
        self.put_json(STATE, &self.state)
    }

    pub(crate) fn times_forced(&self) -> u64 {
        self.state.times_forced
    }

    /// Lets `judge` add to a transcript, which is stored if `judge` gives a number of tests that it ran. Identical
    /// hand-ins wait for each other here, so they are run once and get the same result.
    pub(crate) fn with_transcript<T, E: From<Error>>(
        &self,
        key: &str,
        judge: impl FnOnce(&mut Transcript) -> Result<(T, Option<usize>), E>,
    ) -> Result<(T, Option<usize>), E> {
        let name = transcript_file(key);
        let path = self.path(UNFINISHED).join(key);
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        let _lock = lock.map_err(|error| Error::io(path.display(), &error))?;
        let mut transcript = read(&self.path(&name)).unwrap_or_default();
        let (result, ran) = judge(&mut transcript)?;
        if ran.is_some() {
            self.put_json(&name, &transcript)?;
        }
        Ok((result, ran))
    }

    pub(crate) fn keep_only_transcripts(&self, keys: &BTreeSet<String>) {
        let is_used =
            |path: &PathBuf| path.file_stem().is_some_and(|key| keys.contains(&*key.to_string_lossy()));
        for path in files(&self.path(TRANSCRIPTS)).filter(|path| !is_used(path)) {
            let _ = fs::remove_file(path);
        }
    }

    /// Removes a mark's page, unless somebody has changed its end or replaced it.
    fn remove_page(&self, mark: &Mark) {
        if self.has_page(mark) {
            let _ = fs::remove_file(self.path(&mark.page));
        }
    }

    fn has_page(&self, mark: &Mark) -> bool {
        let line = stamp_line(mark);
        let Ok(mut file) = File::open(self.path(&mark.page)) else { return false };
        let end = file.seek(SeekFrom::End(-(line.len() as i64))).and_then(|_| io::read_to_string(file));
        end.is_ok_and(|end| end == line)
    }

    /// Writes a file that teachers open and may edit. One that the judge did not write is first moved aside,
    /// and its new path is returned.
    pub(crate) fn publish(
        &mut self,
        name: &str,
        write: impl FnOnce(&Self, &mut dyn Write) -> io::Result<()>,
    ) -> Result<Option<PathBuf>, Error> {
        let path = self.path(name);
        let file = self.write(name, |out| write(self, out))?;
        let fail = |error: io::Error| Error::io(path.display(), &error);
        let new = hash_of(file.path()).map_err(fail)?;
        let old = hash_of(&path).ok();
        let is_known = |hash: &String| self.state.written.get(name).is_some_and(|known| known.contains(hash));
        if old.as_ref() == Some(&new) && is_known(&new) {
            return Ok(None);
        }
        let is_edited = old.as_ref().is_some_and(|old| *old != new && !is_known(old));
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        let mut places = (1..).map(|number| path.with_extension(format!("kept-{number}.{ending}")));
        let aside = if is_edited { places.find(|place| !place.exists()) } else { None };
        aside.iter().try_for_each(|aside| fs::rename(&path, aside)).map_err(fail)?;
        // The old hash stays known, in case the run is killed before the new file has its name.
        let known = old.filter(|_| !is_edited).into_iter().chain([new]);
        self.state.written.insert(name.to_owned(), known.collect());
        self.put_json(STATE, &self.state)?;
        file.as_file().sync_data().map_err(fail)?;
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(fail)?;
        self.persist(file, name).map(|()| aside)
    }

    /// What the last complete run said of a student.
    pub(crate) fn reported(&self, id: &str) -> Option<Reported> {
        self.state.reported.get(id).copied()
    }

    /// Ends a complete run.
    pub(crate) fn finish(mut self, reported: BTreeMap<String, Reported>) -> Result<(), Error> {
        self.state.reported = reported;
        self.put_json(STATE, &self.state)?;
        let _ = fs::remove_dir_all(self.path(UNFINISHED));
        Ok(())
    }

    fn put_json(&self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        self.persist(self.write(name, |out| Ok(serde_json::to_writer(out, value)?))?, name)
    }

    /// Writes a temporary file, which [`Self::persist`] then gives its `name`.
    fn write(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<NamedTempFile, Error> {
        let fail = |error: io::Error| Error::io(self.path(name).display(), &error);
        let usual = fs::Permissions::from_mode(0o666);
        let file = tempfile::Builder::new().permissions(usual).tempfile_in(self.path(UNFINISHED));
        let mut out = BufWriter::new(file.map_err(fail)?);
        write(&mut out).map_err(fail)?;
        out.into_inner().map_err(|error| fail(error.into_error()))
    }

    fn persist(&self, file: NamedTempFile, name: &str) -> Result<(), Error> {
        let path = self.path(name);
        file.persist(&path).map(drop).map_err(|failure| Error::io(path.display(), &failure.error))
    }
}

/// Makes the folder of results, and keeps other runs out of it for as long as the file is open.
pub(crate) fn lock(top: &Path) -> Result<File, Error> {
    let fail = |error: io::Error| Error::io(top.display(), &error);
    if top.exists() && !top.is_dir() {
        return Err(Error::file(top.display(), "is not a folder"));
    }
    fs::create_dir_all(top.join(OWN)).map_err(fail)?;
    let lock = File::create(top.join(OWN).join("lock")).map_err(fail)?;
    if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
        return Err(Error::file(top.display(), "another `judge grade` is writing there"));
    }
    Ok(lock)
}

fn mark_file(id: &str) -> String {
    format!("{MARKS}/{}.json", unique_slug(id))
}

fn transcript_file(key: &str) -> String {
    format!("{TRANSCRIPTS}/{key}.json")
}

pub(crate) fn text_file(id: &str) -> String {
    format!("{TEXTS}/{}.txt", unique_slug(id))
}

/// The path of a student's page within the folder of results.
pub(crate) fn page_file(student: &Student) -> String {
    match (slug(&student.name), unique_slug(&student.id)) {
        (name, id) if student.name != student.id && !name.is_empty() => format!("{PAGES}/{name}_{id}.html"),
        (_, id) => format!("{PAGES}/{id}.html"),
    }
}

fn stamp_line(mark: &Mark) -> String {
    format!("<!-- {} -->\n", mark.stamp)
}

/// A file that a loss of power has damaged counts as missing, and is made again.
fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

pub(crate) fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn hash_of(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(hasher)),
            length => hasher.update(&buffer[..length]),
        }
    }
}
