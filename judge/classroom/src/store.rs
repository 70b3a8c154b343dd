//! The folder of results. A file gets its name only once it is whole, so a run can be killed at any moment.
//!
//! ```text
//! .judge/class.json    the format, the problem, and what the last complete run reported
//! .judge/marks/        a mark for each student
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
use crate::names::{hex, unique_slug};

pub(crate) const OWN: &str = ".judge";
pub(crate) const PAGES: &str = "feedback";
const FORMAT: u32 = 1;
const STATE: &str = ".judge/class.json";
const MARKS: &str = ".judge/marks";
const TRANSCRIPTS: &str = ".judge/transcripts";
const UNFINISHED: &str = ".judge/unfinished";

pub(crate) struct Store {
    top: PathBuf,
    state: State,
    _lock: File,
}

/// A verdict and a score.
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
    /// By the student's id.
    reported: BTreeMap<String, Reported>,
}

impl Store {
    /// The folder may hold the marks of a problem with this id, or with these `rules`.
    pub(crate) fn open(top: &Path, id: &str, rules: &str) -> Result<Self, Error> {
        let fail = |error: io::Error| Error::io(top.display(), &error);
        if top.exists() && !top.is_dir() {
            return Err(Error::file(top.display(), "is not a folder"));
        }
        let lock = fs::create_dir_all(top.join(OWN))
            .and_then(|()| File::create(top.join(OWN).join("lock")))
            .map_err(fail)?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::file(top.display(), "another `judge grade` is writing there"));
        }
        let id = id.to_owned();
        let validator = rules.to_owned();
        let state = match read::<State>(&top.join(STATE)) {
            Some(State { format, .. }) if format > FORMAT => {
                let cause =
                    format!("it is of format {format}, and this release of judge reads format {FORMAT}");
                return Err(Error::file(top.join(STATE).display(), cause));
            }
            // A renamed copy of the problem, or one with another validator, is still a regrade.
            Some(state) if state.problem != id && state.validator != validator => {
                return Err(Error::file(
                    top.display(),
                    format!("it holds the marks for {}; give another --out", state.problem),
                ));
            }
            state => State { format: FORMAT, problem: id, validator, ..state.unwrap_or_default() },
        };
        let store = Self { top: top.to_owned(), state, _lock: lock };
        let _ = fs::remove_dir_all(top.join(UNFINISHED));
        [MARKS, TRANSCRIPTS, UNFINISHED, PAGES]
            .iter()
            .try_for_each(|name| fs::create_dir_all(top.join(name)))
            .map_err(fail)?;
        if !top.join(STATE).exists() {
            store.put_json(STATE, &store.state)?;
        }
        Ok(store)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.top.join(name)
    }

    pub(crate) fn mark(&self, id: &str) -> Option<Mark> {
        read(&self.path(&mark_file(id)))
    }

    pub(crate) fn put_mark(&self, mark: &Mark) -> Result<(), Error> {
        self.put_json(&mark_file(&mark.student.id), mark)
    }

    pub(crate) fn remove_mark(&self, mark: &Mark) {
        self.remove_page(mark);
        let _ = fs::remove_file(self.path(&mark_file(&mark.student.id)));
    }

    /// The marks in the folder `top` of all students but those with these ids.
    pub(crate) fn other_marks<'i>(
        top: &Path,
        ids: impl Iterator<Item = &'i str>,
    ) -> impl Iterator<Item = Mark> {
        let known: BTreeSet<PathBuf> = ids.map(|id| top.join(mark_file(id))).collect();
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

    /// Lets `work` add to a transcript, and keeps it if `work` says that it has. Identical hand-ins wait for
    /// each other here, so they are run once and get the same result.
    pub(crate) fn with_transcript<T>(
        &self,
        key: &str,
        work: impl FnOnce(&mut Transcript) -> Result<(T, bool), Error>,
    ) -> Result<T, Error> {
        let name = transcript_file(key);
        let lock = self.path(UNFINISHED).join(key);
        let _lock = File::create(&lock)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|error| Error::io(lock.display(), &error))?;
        let mut transcript = read(&self.path(&name)).unwrap_or_default();
        let (result, has_changed) = work(&mut transcript)?;
        if has_changed {
            self.put_json(&name, &transcript)?;
        }
        Ok(result)
    }

    pub(crate) fn keep_only_transcripts(&self, keys: &BTreeSet<String>) {
        let is_used =
            |path: &PathBuf| path.file_stem().is_some_and(|key| keys.contains(&*key.to_string_lossy()));
        files(&self.path(TRANSCRIPTS))
            .filter(|path| !is_used(path))
            .for_each(|path| drop(fs::remove_file(path)));
    }

    /// The page ends with its mark's stamp, which tells a current one from one that is missing or left over.
    pub(crate) fn put_page(&self, mark: &Mark, page: &str) -> Result<(), Error> {
        let file = self.draft(&mark.page, |out| write!(out, "{page}{}", seal(mark)))?;
        self.name(file, &mark.page)
    }

    /// A page that somebody has changed stays.
    pub(crate) fn remove_page(&self, mark: &Mark) {
        if self.has_page(mark) {
            let _ = fs::remove_file(self.path(&mark.page));
        }
    }

    pub(crate) fn has_page(&self, mark: &Mark) -> bool {
        let seal = seal(mark);
        let mut end = String::new();
        let read = File::open(self.path(&mark.page)).and_then(|mut file| {
            file.seek(SeekFrom::End(-(seal.len() as i64))).and_then(|_| file.read_to_string(&mut end))
        });
        read.is_ok() && end == seal
    }

    /// Writes a file that teachers open and may edit. One that the judge did not write is first moved aside,
    /// and its new path is returned.
    pub(crate) fn publish(
        &mut self,
        name: &str,
        write: impl FnOnce(&Self, &mut dyn Write) -> io::Result<()>,
    ) -> Result<Option<PathBuf>, Error> {
        let path = self.path(name);
        let file = self.draft(name, |out| write(self, out))?;
        let fail = |error: io::Error| Error::io(path.display(), &error);
        let new = hash_of(file.path()).map_err(fail)?;
        let old = hash_of(&path).ok();
        let is_known = |hash: &String| self.state.written.get(name).is_some_and(|known| known.contains(hash));
        if old.as_ref() == Some(&new) && is_known(&new) {
            return Ok(None);
        }
        let is_own = |old: &String| *old == new || is_known(old);
        let aside = old.as_ref().filter(|old| !is_own(old)).and_then(|_| {
            let ending = path.extension().unwrap_or_default().to_string_lossy();
            (1..)
                .map(|number| path.with_extension(format!("kept-{number}.{ending}")))
                .find(|path| !path.exists())
        });
        aside.iter().try_for_each(|aside| fs::rename(&path, aside)).map_err(fail)?;
        self.state
            .written
            .insert(name.to_owned(), old.filter(|_| aside.is_none()).into_iter().chain([new]).collect());
        self.put_json(STATE, &self.state)?;
        file.as_file()
            .sync_data()
            .and_then(|()| path.parent().map_or(Ok(()), fs::create_dir_all))
            .map_err(fail)?;
        self.name(file, name).map(|()| aside)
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
        self.name(self.draft(name, |out| Ok(serde_json::to_writer(out, value)?))?, name)
    }

    fn draft(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<NamedTempFile, Error> {
        let draft = || {
            let usual = fs::Permissions::from_mode(0o666);
            let mut out = BufWriter::new(
                tempfile::Builder::new().permissions(usual).tempfile_in(self.path(UNFINISHED))?,
            );
            write(&mut out)?;
            out.into_inner().map_err(io::IntoInnerError::into_error)
        };
        draft().map_err(|error| Error::io(self.path(name).display(), &error))
    }

    fn name(&self, file: NamedTempFile, name: &str) -> Result<(), Error> {
        file.persist(self.path(name))
            .map(drop)
            .map_err(|failure| Error::io(self.path(name).display(), &failure.error))
    }
}

fn mark_file(id: &str) -> String {
    format!("{MARKS}/{}.json", unique_slug(id))
}

fn transcript_file(key: &str) -> String {
    format!("{TRANSCRIPTS}/{key}.json")
}

fn seal(mark: &Mark) -> String {
    format!("<!-- {} -->\n", mark.stamp)
}

/// What a loss of power has damaged counts as missing, and is made again.
fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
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
