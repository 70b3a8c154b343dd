//! A problem in a zip: unpacked into a private temporary folder, or packed for another machine.

use std::fs::{self, File, Permissions};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use bytesize::ByteSize;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{course, exercism};
use crate::error::{Error, Result};
use crate::ignored::{is_course_setting, is_ignored};
use crate::location::Location;
use crate::problem::{Problem, SECRET_FOLDER};
use crate::text::DATA_LIMIT;
use crate::units::show_size;

const UNPACKED_LIMIT: ByteSize = ByteSize::gib(4);
const MOST_ENTRIES: usize = 300_000;
const LONGEST_LINK: u64 = 4096;
/// A packed problem has its libraries here, wherever its settings say that they are.
pub(super) const PACKED_JARS: &str = ".libraries/jars";
pub(super) const PACKED_NODE_MODULES: &str = ".libraries/node_modules";
/// A packed problem has the headers here that it shares with other problems.
pub(super) const PACKED_HEADERS: &str = ".libraries/include";
/// This file marks the top of a packed problem, which may well hold nothing but a folder of tests.
const PACKED_TOP: &str = ".packed";
const CONTEST_FILES: [&str; 5] =
    ["contest.yaml", "contest.yml", "contest.xml", "problems.yaml", "problemset.yaml"];

pub(super) fn is_archive(place: &Location) -> bool {
    ["zip", "kpp"].contains(&&*place.ending().to_lowercase()) && place.is_file()
}

/// Gives the problem's folder, and the temporary folder that must be kept for as long as it is used.
pub(super) fn unpack(zip: &Path) -> Result<(Location, TempDir)> {
    let private = Permissions::from_mode(0o700);
    let folder = tempfile::Builder::new().prefix("judge-problem-").permissions(private).tempdir();
    let folder = folder.map_err(Error::temporary)?;
    let file = File::open(zip).map_err(|error| Error::io(zip.display(), &error))?;
    extract(file, folder.path()).map_err(|error| match error.kind() {
        io::ErrorKind::StorageFull => Error::temporary(error),
        _ => Error::file(zip.display(), format!("cannot unpack it: {error}")),
    })?;
    let mut top = Location::unpacked(folder.path(), zip);
    while let [only] = &top.entries()?[..]
        && only.path().symlink_metadata().is_ok_and(|about| about.is_dir())
        && !course::is_in(&top)
        && !top.join(PACKED_TOP).is_file()
    {
        top = only.clone();
    }
    check_links(&top, None)?;
    Ok((top, folder))
}

fn extract(file: File, top: &Path) -> io::Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(file))?;
    if archive.len() > MOST_ENTRIES || archive.decompressed_size() > Some(UNPACKED_LIMIT.as_u64().into()) {
        return Err(too_large());
    }
    let mut links = Vec::new();
    let mut room = UNPACKED_LIMIT.as_u64();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        // Some Windows tools write backslashes, which the format forbids.
        let name = entry.name()?.replace('\\', "/");
        if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(io::Error::other(format!("the entry {name} leads out of the zip")));
        } else if name.ends_with('/') || name.starts_with("__MACOSX/") {
            continue;
        }
        let path = top.join(&name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        if entry.is_symlink() {
            links.push((io::read_to_string(entry.take(LONGEST_LINK))?, path));
        } else {
            let is_program = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            let mode = if is_program { 0o777 } else { 0o666 };
            let mut file = File::options().write(true).create(true).truncate(true).mode(mode).open(path)?;
            let size = io::copy(&mut (&mut entry).take(room + 1), &mut file)?;
            room = room.checked_sub(size).ok_or_else(too_large)?;
        }
    }
    // Every folder is there by now, so nothing is written through a link.
    links.into_iter().try_for_each(|(target, path): (String, PathBuf)| symlink(target, path))
}

/// The folder of the contest that the package at this real path belongs to. That is the Git repository which tracks
/// the package, or else a folder with one of a contest's own files.
pub(super) fn contest_folder(package: &Path) -> Option<&Path> {
    let is_contest = |folder: &&Path| CONTEST_FILES.iter().any(|name| folder.join(name).is_file());
    let holds_home = |folder: &Path| std::env::home_dir().is_some_and(|home| home.starts_with(folder));
    let above = || package.ancestors().skip(1).filter(|folder| !holds_home(folder));
    above().find(|folder| tracks(folder, package)).or_else(|| above().take(3).find(is_contest))
}

/// Whether `repository` is the top of a Git repository whose index names a file in `package`. A package that was only
/// unpacked there did not come with the files around it.
fn tracks(repository: &Path, package: &Path) -> bool {
    let inside = package.strip_prefix(repository).unwrap_or(package).join("");
    let index = Location::on_disk(repository.join(".git/index")).bytes(DATA_LIMIT).unwrap_or_default();
    // The byte before a path in the index is its length, which tells a whole path from the end of a longer one.
    let mut places = memchr::memmem::find_iter(&index, inside.as_os_str().as_encoded_bytes());
    places.any(|start| {
        let length = index[start..].iter().take_while(|&&byte| byte != 0).count();
        start > 0 && index[start - 1] == length as u8
    })
}

/// Refuses links that lead out of a package, which could turn the user's own files into tests. A link may lead to
/// what the problems of the package's `contest` share.
pub(super) fn check_links(top: &Location, contest: Option<&Path>) -> Result<()> {
    let is_shared = |real: &Path| {
        let inside = contest.and_then(|contest| real.strip_prefix(contest).ok());
        // A task may have `echo` as its generator, or `true` as its validator.
        let is_system_program =
            contest.is_some() && ["/bin", "/usr/bin"].iter().any(|bin| real.starts_with(bin));
        is_system_program
            || inside
                .is_some_and(|inside| inside.iter().all(|part| !part.as_encoded_bytes().starts_with(b".")))
    };
    let leads_out = match contest {
        Some(_) => "is a link that leads out of the package and its contest",
        None => {
            "is a link that leads out of the package; a folder around it counts as its contest if it has a contest.yaml"
        }
    };
    let real_top = Path::new(".").join(top.path()).canonicalize().map_err(|error| Error::io(top, &error))?;
    let is_outside =
        |link: &Path| link.canonicalize().is_ok_and(|real| !real.starts_with(&real_top) && !is_shared(&real));
    for (count, entry) in walk(&real_top).enumerate() {
        let (link, cause) = match &entry {
            _ if count > MOST_ENTRIES => (real_top.as_path(), "it has too many files"),
            Ok(entry) if entry.path_is_symlink() && is_outside(entry.path()) => (entry.path(), leads_out),
            Err(error) if error.loop_ancestor().is_some() => {
                (error.path().unwrap_or(&real_top), "is a link to a folder that it is in")
            }
            _ => continue,
        };
        return Err(Error::file(top.join(link.strip_prefix(&real_top).unwrap_or(link)), cause));
    }
    Ok(())
}

/// All that a problem may read in its folder.
fn walk(top: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    let is_course = course::is_in(&Location::on_disk(top));
    let is_read = move |entry: &DirEntry| {
        let name = entry.file_name();
        match entry.depth() {
            1 if exercism::FOLDERS.iter().any(|folder| name == *folder) => true,
            1 => !is_ignored(name.as_ref()) || (is_course && is_course_setting(&name.to_string_lossy())),
            _ => !is_hidden(entry),
        }
    };
    WalkDir::new(top).follow_links(true).min_depth(1).into_iter().filter_entry(is_read)
}

/// Lists the first paths in a problem's folder for its teacher to read. A bundled problem has no folder.
pub(crate) fn files_of(problem: &Problem) -> Vec<String> {
    const MOST_FILES: usize = 2000;
    let Some(top) = problem.folder().map(|_| Path::new(".").join(problem.folder.path())) else {
        return Vec::new();
    };
    let is_test_data = |path: &Path| {
        problem.has_inputs() && path.extension().is_some_and(|ending| ending == "in" || ending == "ans")
    };
    let files =
        walk(&top).flatten().filter(|entry| entry.file_type().is_file() && !is_test_data(entry.path()));
    let paths = files.filter_map(|entry| Some(entry.path().strip_prefix(&top).ok()?.to_str()?.to_owned()));
    let mut paths = Vec::from_iter(paths.take(MOST_FILES));
    paths.sort();
    paths
}

/// Writes the problem as a zip. Tests that lie outside its folder go into `testdata`. Its jars and `node_modules` are
/// included, while a Python environment works only where it was made.
pub(crate) fn pack(problem: &Problem, file: &mut File) -> Result<()> {
    pack_with(problem, None, file)
}

/// Like [`pack`], with the tests in the folder `secret_tests`, which take the place of the problem's when it is loaded.
pub(crate) fn pack_with(problem: &Problem, secret_tests: Option<&Path>, file: &mut File) -> Result<()> {
    let written = write_zip(problem, secret_tests, file);
    written.map_err(|error| Error::file(&problem.folder, format!("cannot pack it: {error}")))
}

fn write_zip(problem: &Problem, secret_tests: Option<&Path>, file: &mut File) -> io::Result<()> {
    let mut zip = Packer { zip: ZipWriter::new(file), room: UNPACKED_LIMIT.as_u64() };
    zip.zip.start_file(PACKED_TOP, SimpleFileOptions::default())?;
    if problem.folder.is_bundled() {
        zip.add_bundled(&problem.folder, Path::new(""))?;
        zip.add_bundled(&problem.tests.data, Path::new("testdata"))?;
    } else {
        add_from_disk(problem, &mut zip)?;
    }
    if let Some(top) = secret_tests {
        for entry in WalkDir::new(top).into_iter().filter_entry(|entry| !is_hidden(entry)) {
            zip.add_entry(&entry?, top, &format!("testdata/{SECRET_FOLDER}"))?;
        }
    }
    Ok(zip.zip.finish().map(drop)?)
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn add_from_disk(problem: &Problem, zip: &mut Packer) -> io::Result<()> {
    let folder = Path::new(".").join(problem.folder.path());
    let data = Path::new(".").join(problem.tests.data.path());
    let mut parts = vec![(folder.as_path(), "")];
    if !data.starts_with(&folder) && data.is_dir() {
        parts.push((&data, "testdata"));
    }
    parts.extend(problem.shared_headers.iter().map(|headers| (headers.path(), PACKED_HEADERS)));
    let libraries = &problem.libraries;
    let is_in_environment = |path: &Path| {
        libraries.python.as_ref().is_some_and(|environment| {
            let is_it = |above: &Path| above.canonicalize().is_ok_and(|real| real == *environment);
            path.ancestors().take_while(|&above| above != folder).any(is_it)
        })
    };
    for (top, inside) in parts {
        for entry in walk(top) {
            let entry = entry?;
            if entry.file_type().is_file() && !is_in_environment(entry.path()) {
                zip.add_entry(&entry, top, inside)?;
            }
        }
    }
    for (position, jar) in libraries.jars.iter().enumerate() {
        // The numbers keep the order of the class path.
        let name = format!("{position:03}-{}", jar.file_name().unwrap_or_default().display());
        zip.add_file(jar, &Path::new(PACKED_JARS).join(name))?;
    }
    if let Some(top) = &libraries.node_modules {
        // Its links stay links, because a program in `.bin` looks for its files beside its real path.
        for entry in WalkDir::new(top) {
            zip.add_entry(&entry?, top, PACKED_NODE_MODULES)?;
        }
    }
    Ok(())
}

struct Packer<'a> {
    zip: ZipWriter<&'a mut File>,
    /// The bytes that may still be added.
    room: u64,
}

impl Packer<'_> {
    /// Adds a file or a link from the folder `top`, which is called `inside` in the zip.
    fn add_entry(&mut self, entry: &DirEntry, top: &Path, inside: &str) -> io::Result<()> {
        let name = Path::new(inside).join(entry.path().strip_prefix(top).unwrap_or(entry.path()));
        if entry.file_type().is_symlink() {
            let target = entry.path().read_link()?;
            self.zip.add_symlink(
                name.to_string_lossy(),
                target.to_string_lossy(),
                SimpleFileOptions::default(),
            )?;
        } else if entry.file_type().is_file() {
            self.add_file(entry.path(), &name)?;
        }
        Ok(())
    }

    /// Adds a file or a folder of the binary's under this `name`.
    fn add_bundled(&mut self, place: &Location, name: &Path) -> io::Result<()> {
        if place.is_file() {
            self.zip.start_file_from_path(name, SimpleFileOptions::default())?;
            return self.zip.write_all(&place.bytes(DATA_LIMIT).map_err(io::Error::other)?);
        }
        let entries = place.entries().map_err(io::Error::other)?;
        entries.iter().try_for_each(|entry| self.add_bundled(entry, &name.join(entry.name())))
    }

    fn add_file(&mut self, path: &Path, name: &Path) -> io::Result<()> {
        let mut file = File::open(path)?;
        let about = file.metadata()?;
        self.room = self.room.checked_sub(about.len()).ok_or_else(too_large)?;
        let options = SimpleFileOptions::default().compression_level(Some(1));
        self.zip.start_file_from_path(name, options.unix_permissions(about.permissions().mode()))?;
        io::copy(&mut file, &mut self.zip).map(drop)
    }
}

fn too_large() -> io::Error {
    let limit = show_size(UNPACKED_LIMIT);
    io::Error::other(format!("it is past the limit of {limit} in {MOST_ENTRIES} entries"))
}
