//! A folder of files that are costly to make, each named by a hash of all that it was made from.
//!
//! A file gets its name only once it is complete, so judges can share the folder and be killed at any moment.
//! The cache only saves time: whatever goes wrong in it is treated as a miss.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use bytesize::ByteSize;
use judge_sandbox::Ending;

use crate::config::{CacheSettings, expand_home};
use crate::hash::Key;

/// The folder is named after the format of its files, so that releases can share the one above it.
const FORMAT: &str = "builds-1";
const UNFINISHED: &str = "unfinished-";
/// The number of files is bounded too, because making room lists them all.
const MOST_FILES: usize = 4000;
/// A judge makes room whenever it has added `1 / SLACK` of either bound, and when it ends.
const SLACK: u64 = 32;

pub(crate) struct Cache {
    folder: PathBuf,
    bound: ByteSize,
    /// The bytes added since room was last made. A small file counts as `1 / MOST_FILES` of the bound.
    added: AtomicU64,
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.added.get_mut() > 0 {
            self.trim();
        }
    }
}

impl Cache {
    /// The error says why there is no cache.
    pub(crate) fn open(settings: &CacheSettings) -> Result<Self, String> {
        let bound = settings.size.filter(|size| size.as_u64() > 0).ok_or("it is turned off")?;
        let variable =
            |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let usual = || variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        let parent = match &settings.folder {
            Some(folder) => expand_home(folder),
            None => usual().map(|caches| caches.join("judge")),
        };
        let folder = parent.ok_or("HOME is not set")?.join(FORMAT);
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        let (metadata, folder) = made
            .and_then(|()| Ok((folder.metadata()?, folder.canonicalize()?)))
            .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
        // Whoever can write there chooses the programs that are run.
        if metadata.uid() != rustix::process::geteuid().as_raw() || metadata.mode() & 0o022 != 0 {
            return Err(format!("{} is open to other users", folder.display()));
        }
        Ok(Self { folder, bound, added: 0.into() })
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn bound(&self) -> ByteSize {
        self.bound
    }

    pub(crate) fn size(&self) -> ByteSize {
        ByteSize(self.files().map(|(_, metadata)| metadata.len()).sum())
    }

    pub(crate) fn path(&self, key: &Key) -> PathBuf {
        self.folder.join(key.name())
    }

    /// The file of `key`, which now counts as recently used.
    pub(crate) fn get(&self, key: &Key) -> Option<File> {
        let file = File::open(self.path(key)).ok()?;
        let _ = file.set_modified(SystemTime::now());
        Some(file)
    }

    /// Stores what `write` writes, and makes room by removing the files that were used longest ago.
    pub(crate) fn put(&self, key: &Key, write: impl FnOnce(&mut File) -> io::Result<()>) {
        let store = || {
            let mut file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(&self.folder)?;
            // The lock ends with this process, so an unfinished file without a lock is known to be abandoned.
            file.as_file().lock()?;
            write(file.as_file_mut())?;
            let size = file.as_file().metadata()?.len();
            if size <= self.bound.as_u64() {
                file.persist(self.path(key))?;
            }
            io::Result::Ok(size)
        };
        let size =
            store().unwrap_or(u64::MAX).clamp(self.bound.as_u64() / MOST_FILES as u64, self.bound.as_u64());
        if self.added.fetch_add(size, Ordering::Relaxed) + size > self.bound.as_u64() / SLACK {
            self.trim();
        }
    }

    /// Stores the file that a compiler has produced. If the compiler exited with an error or without the file, an empty
    /// file is stored, so that it is not tried again. Nothing is stored for a compiler that was stopped.
    pub(super) fn put_product(&self, key: &Key, ending: Ending, product: Option<&Path>) {
        match (ending, product) {
            (Ending::Exited(0), Some(product)) => self.put(key, |file| {
                io::copy(&mut File::open(product)?, file)?;
                // Unlike a build, a product has no checksum that would reveal damage after a power cut.
                file.sync_data()
            }),
            (Ending::Exited(_), _) => self.put(key, |_| Ok(())),
            _ => {}
        }
    }

    /// The path of what [`Self::put_product`] has stored, unless that is missing or empty.
    pub(super) fn product(&self, key: &Key) -> Option<PathBuf> {
        Some(self.path(key)).filter(|file| file.metadata().is_ok_and(|metadata| metadata.len() > 0))
    }

    /// Takes the lock for slow work that one judge should do for all. Returns `None` if another holds it.
    pub(crate) fn try_lock(&self) -> Option<File> {
        File::open(&self.folder).ok().filter(|folder| folder.try_lock().is_ok())
    }

    fn trim(&self) {
        self.added.store(0, Ordering::Relaxed);
        let mut files: Vec<_> = self.files().collect();
        files.sort_by_key(|(_, metadata)| std::cmp::Reverse(metadata.modified().ok()));
        let mut size = 0;
        let mut count = 0;
        for (path, metadata) in files {
            let is_removed =
                if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(UNFINISHED)) {
                    File::open(&path).is_ok_and(|file| file.try_lock().is_ok())
                } else {
                    size += metadata.len();
                    count += 1;
                    size > self.bound.as_u64() || count > MOST_FILES
                };
            if is_removed {
                let _ = fs::remove_file(path);
            }
        }
    }

    fn files(&self) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::time::Duration;

    use super::*;

    fn key(name: &str) -> Key {
        Key::default().add(name).clone()
    }

    #[test]
    fn the_files_used_longest_ago_and_abandoned_ones_make_room() {
        let folder = tempfile::tempdir().unwrap();
        let settings = CacheSettings { folder: Some(folder.path().into()), size: Some(ByteSize(2500)) };
        let cache = Cache::open(&settings).unwrap();
        let put = |name: &str, size: usize| cache.put(&key(name), |file| file.write_all(&vec![0; size]));
        for (name, age) in [("used again", 20), ("old", 10)] {
            put(name, 1000);
            cache
                .get(&key(name))
                .unwrap()
                .set_modified(SystemTime::now() - Duration::from_secs(age))
                .unwrap();
        }
        let [abandoned, in_work] = ["a", "b"].map(|name| cache.folder().join(format!("{UNFINISHED}{name}")));
        File::create(&abandoned).unwrap();
        let held = File::create(&in_work).unwrap();
        held.lock().unwrap();

        cache.get(&key("used again")).unwrap();
        put("new", 1000);
        put("too large", 3000);
        cache.put(&key("failed"), |_| Err(io::ErrorKind::StorageFull.into()));
        let kept =
            ["used again", "old", "new", "too large", "failed"].map(|name| cache.path(&key(name)).exists());
        assert_eq!(kept, [true, false, true, false, false]);
        assert_eq!((abandoned.exists(), in_work.exists(), cache.size()), (false, true, ByteSize(2000)));
    }

    #[test]
    fn parts_of_a_key_do_not_run_together() {
        assert_ne!(key("ab").add("c").name(), key("a").add("bc").name());
    }
}
