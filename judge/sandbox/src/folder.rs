//! Measures and removes folders that a command has written to. They may be very deep, hold links and FIFOs, lack
//! permissions, and change while they are read, so everything here uses descriptors and follows no link.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::rc::Rc;

use rustix::fs::{self, AtFlags, CWD, Dir, FileType, Mode, OFlags};
use rustix::io::Errno;
use rustix::path::Arg;

use crate::job::MOST_FILES;
use crate::system;

/// Returns the bytes in the files below `folder`, or `None` if there are too many files to count.
pub(crate) fn size(folder: &Path) -> Option<u64> {
    let mut bytes = 0;
    let mut count = 0;
    let mut pending = vec![(Rc::new(open(CWD, folder).ok()?), c".".to_owned())];
    while let Some((parent, name)) = pending.pop() {
        let folder = match open(parent.as_fd(), &name) {
            Ok(folder) => Rc::new(folder),
            Err(Errno::MFILE) => return None,
            Err(_) => continue,
        };
        for name in names(&folder) {
            count += 1;
            if count > MOST_FILES {
                return None;
            }
            match fs::statat(&folder, &name, AtFlags::SYMLINK_NOFOLLOW) {
                Ok(stat) if FileType::from_raw_mode(stat.st_mode).is_dir() => {
                    pending.push((Rc::clone(&folder), name))
                }
                Ok(stat) => bytes += stat.st_size as u64,
                Err(_) => {}
            }
        }
    }
    Some(bytes)
}

/// Removes `path` and all that it holds. Nobody else may be writing there.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    empty(&open(CWD, path)?)?;
    Ok(fs::rmdir(path)?)
}

/// Removes all that the folder `top` holds. Nobody else may be writing there.
pub(crate) fn empty(top: &OwnedFd) -> io::Result<()> {
    let mut pending: Vec<CString> = names(top).collect();
    let mut unused_names = (0u64..).map(|number| format!("removed-{number}"));
    while let Some(name) = pending.pop() {
        if fs::unlinkat(top, &name, AtFlags::empty()).is_ok() {
            continue;
        }
        // Folders are moved to the top instead of entered, so depth costs neither stack nor descriptors.
        let folder = open(top.as_fd(), &name)?;
        for child in names(&folder).collect::<Vec<_>>() {
            if fs::unlinkat(&folder, &child, AtFlags::empty()).is_err() {
                open(folder.as_fd(), &child)?;
                let is_free = |name: &String| fs::statat(top, name, AtFlags::SYMLINK_NOFOLLOW).is_err();
                let new_name = unused_names.find(is_free).unwrap_or_default();
                fs::renameat(&folder, &child, top, &new_name)?;
                pending.push(CString::new(new_name)?);
            }
        }
        fs::unlinkat(top, &name, AtFlags::REMOVEDIR)?;
    }
    Ok(())
}

pub(crate) fn names(folder: impl AsFd) -> impl Iterator<Item = CString> {
    let is_own = |name: &CStr| name != c"." && name != c"..";
    let entries = Dir::read_from(folder).into_iter().flatten().map_while(Result::ok);
    entries.map(|entry| entry.file_name().to_owned()).filter(move |name| is_own(name))
}

/// Opens a folder, and gives its owner back any right that was taken away.
fn open(parent: BorrowedFd, name: impl Arg) -> rustix::io::Result<OwnedFd> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let place = fs::openat(parent, name, flags | OFlags::PATH, Mode::empty())?;
    if !Mode::from_raw_mode(fs::fstat(&place)?.st_mode).contains(Mode::RWXU) {
        system::change_mode(place.as_fd(), Mode::RWXU)?;
    }
    fs::openat(place, c".", flags, Mode::empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hostile_folder_is_measured_and_removed_and_its_links_are_not_followed() {
        let outer = tempfile::tempdir().unwrap();
        let top = outer.path().join("top");
        let precious = outer.path().join("precious");
        std::fs::create_dir_all(top.join("removed-0")).unwrap();
        std::fs::write(&precious, [0; 100_000]).unwrap();
        std::os::unix::fs::symlink("..", top.join("link")).unwrap();
        fs::mknodat(CWD, top.join("fifo"), FileType::Fifo, Mode::RWXU, 0).unwrap();
        let mut deepest = open(CWD, &top).unwrap();
        for _ in 0..3000 {
            fs::mkdirat(&deepest, "deeper", Mode::RWXU).unwrap();
            let next = open(deepest.as_fd(), "deeper").unwrap();
            fs::fchmod(std::mem::replace(&mut deepest, next), Mode::empty()).unwrap();
        }
        let file = fs::openat(&deepest, "file", OFlags::CREATE | OFlags::WRONLY, Mode::empty()).unwrap();
        fs::ftruncate(file, 1000).unwrap();

        assert_eq!(size(&top), Some(1000 + "..".len() as u64));
        remove(&top).unwrap();
        assert!(!top.exists() && precious.exists());
    }
}
