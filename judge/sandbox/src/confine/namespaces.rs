//! The `namespaces` tier. Commands see a small file system of their own, and the supervisor is their process 1.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::symlink;
use std::path::Path;

use libc::{MOUNT_ATTR_NODEV, MOUNT_ATTR_NOEXEC, MOUNT_ATTR_NOSUID, MOUNT_ATTR_RDONLY};
use rustix::fs::{CWD, FileType};
use rustix::mount::{self, MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags};
use rustix::process;
use rustix::thread::UnshareFlags;

use super::during::During;
use crate::job::MOST_FILES;
use crate::protocol::Setup;
use crate::system::{self, Forked};

/// The user and the group that a command sees itself as.
const INNER_ID: u32 = 1000;
/// Any folder would do for building the new root in. Every host has this one.
const NEW_ROOT: &str = "/dev";
/// Where each device appears, and the host's device behind it. `/dev/full` reads as zeroes too, but cannot be
/// mapped, which would give shared memory that is not counted.
const DEVICES: [(&str, &str); 4] = [
    ("/dev/null", "/dev/null"),
    ("/dev/zero", "/dev/full"),
    ("/dev/random", "/dev/urandom"),
    ("/dev/urandom", "/dev/urandom"),
];
const DEVICE_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// Returns a private view of `/proc`, which unlike the commands' own can be written to. The fresh folder's quota is
/// raised by the size and the number of the files that it starts with.
pub(super) fn enter(setup: &Setup, contents_bytes: u64, contents_count: u64) -> io::Result<OwnedFd> {
    become_process_one()?;
    let everywhere = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", everywhere).during("change mounts in a user namespace")?;
    let trees = copy_trees(setup)?;
    let proc = switch_root().during("make a private root folder")?;

    for (place, tree) in trees {
        attach(&tree, place).during(format_args!("mount {}", place.display()))?;
    }
    let links = setup.links.iter().map(|(link, target)| (Path::new(link), Path::new(target)));
    let device_links = DEVICE_LINKS.map(|(link, target)| (Path::new(link), Path::new(target)));
    for (link, target) in links.chain(device_links) {
        let made = make_parent(link).and_then(|()| symlink(target, link));
        made.during(format_args!("link {}", link.display()))?;
    }
    // Programs check that this folder exists. It stays empty, since the supervisor holds their shared files itself.
    fs::create_dir_all("/dev/shm")?;
    // The top folder takes one inode.
    let inodes = MOST_FILES + contents_count + 1;
    let options = format!("mode=700,size={},nr_inodes={inodes}", setup.space_bytes + contents_bytes);
    mount_new("tmpfs", Path::new(&setup.work), MountFlags::NOATIME, &options)
        .during("mount a working folder")?;
    let read_only = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV;
    mount::mount_remount("/", read_only, "").during("make the root folder read-only")?;
    Ok(proc)
}

/// When process 1 ends, the kernel kills everything else in its namespace.
fn become_process_one() -> io::Result<()> {
    let user = process::geteuid().as_raw();
    let group = process::getegid().as_raw();
    let namespaces = UnshareFlags::NEWUSER
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC;
    system::unshare(namespaces).during("create a user namespace")?;
    fs::write("/proc/self/setgroups", "deny")
        .and_then(|()| fs::write("/proc/self/uid_map", format!("{INNER_ID} {user} 1")))
        .and_then(|()| fs::write("/proc/self/gid_map", format!("{INNER_ID} {group} 1")))
        .during("map the user in a user namespace")?;
    // Only a child is in the new PID namespace. The fork server adopts it.
    match system::fork()? {
        Forked::Parent => std::process::exit(0),
        Forked::Child => Ok(()),
    }
}

/// Detached copies of the host's mounts, and where each is to appear.
fn copy_trees(setup: &Setup) -> io::Result<Vec<(&Path, OwnedFd)>> {
    let devices = DEVICES
        .map(|(place, source)| (Path::new(place), Path::new(source), MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOEXEC));
    let readable = setup.readable.iter().map(|path| (path, MOUNT_ATTR_RDONLY));
    let files = readable.chain(setup.writable.iter().map(|path| (path, 0)));
    let files = files.map(|(path, flags)| (Path::new(path), Path::new(path), flags | MOUNT_ATTR_NODEV));

    let mut trees = Vec::new();
    for (place, source, flags) in devices.into_iter().chain(files) {
        let how =
            OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC | OpenTreeFlags::AT_RECURSIVE;
        let tree = mount::open_tree(CWD, source, how)
            .and_then(|tree| system::restrict_mounts(tree.as_fd(), flags | MOUNT_ATTR_NOSUID).map(|()| tree));
        if !matches!(tree, Err(rustix::io::Errno::NOENT)) {
            trees.push((place, tree.during(format_args!("share {}", source.display()))?));
        }
    }
    Ok(trees)
}

/// Replaces the host's root folder by an empty one with a `/proc` of its own.
fn switch_root() -> io::Result<OwnedFd> {
    mount_new("tmpfs", Path::new(NEW_ROOT), MountFlags::empty(), "mode=755")?;
    process::chdir(NEW_ROOT)?;
    // The kernel allows this only while the host's `/proc` is still mounted.
    mount_new("proc", Path::new("proc"), MountFlags::NOEXEC, "subset=pid")?;
    let proc =
        mount::open_tree(CWD, "proc", OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC)?;
    system::restrict_mounts(File::open("proc")?.as_fd(), MOUNT_ATTR_RDONLY)?;
    process::pivot_root(".", ".")?;
    mount::unmount(".", UnmountFlags::DETACH)?;
    process::chdir("/")?;
    Ok(proc)
}

fn mount_new(kind: &str, place: &Path, flags: MountFlags, options: &str) -> io::Result<()> {
    fs::create_dir_all(place)?;
    let flags = flags | MountFlags::NOSUID | MountFlags::NODEV;
    let options = CString::new(options)?;
    Ok(mount::mount(kind, place, kind, flags, options.as_c_str())?)
}

fn attach(tree: &OwnedFd, place: &Path) -> io::Result<()> {
    if FileType::from_raw_mode(rustix::fs::fstat(tree)?.st_mode).is_dir() {
        fs::create_dir_all(place)?;
    } else if !place.exists() {
        make_parent(place).and_then(|()| File::create(place))?;
    }
    Ok(mount::move_mount(tree, "", CWD, place, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?)
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
