//! The `landlock` tier. Commands see the host's file system, but can open only the paths in the setup.

use std::io;
use std::os::fd::OwnedFd;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::during::During;
use crate::protocol::Setup;

/// The newest version whose rights are asked for. An older kernel enforces those that it knows, and the
/// seccomp filter covers all that came after the first version, so the tier's promise is the same on each.
const VERSION: ABI = ABI::V6;

pub(super) fn ruleset(setup: &Setup) -> io::Result<OwnedFd> {
    let ruleset: Option<OwnedFd> = build(setup).during("make Landlock's rules")?.into();
    ruleset.ok_or_else(|| io::Error::other("the kernel has no Landlock, or it is turned off"))
}

fn build(setup: &Setup) -> Result<RulesetCreated, RulesetError> {
    let all = AccessFs::from_all(VERSION);
    let read = AccessFs::from_read(VERSION);
    let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::IoctlDev);
    Ruleset::default()
        .handle_access(all)?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(&setup.readable, read))?
        .add_rules(path_beneath_rules(&setup.writable, write))?
        // A process started from a file that it cannot read is closed to others in `/proc`, and could not be measured.
        .add_rules(path_beneath_rules([&setup.work], write & !AccessFs::Execute))?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(["/dev/zero", "/dev/random", "/dev/urandom"], AccessFs::ReadFile))
}
