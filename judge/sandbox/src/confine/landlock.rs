//! The `landlock` tier: the host's file system, of which only the plan's paths can be opened.

use std::io;
use std::os::fd::OwnedFd;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::During;
use crate::protocol::Plan;

/// The newest version whose rights are asked for. An older kernel enforces those that it knows, and the
/// seccomp filter covers all that came after the first version, so the tier's promise is the same on each.
const VERSION: ABI = ABI::V6;

pub(super) fn ruleset(plan: &Plan) -> io::Result<OwnedFd> {
    let ruleset: Option<OwnedFd> = build(plan).during("make Landlock's rules")?.into();
    ruleset.ok_or_else(|| io::Error::other("the kernel has no Landlock, or it is turned off"))
}

fn build(plan: &Plan) -> Result<RulesetCreated, RulesetError> {
    let all = AccessFs::from_all(VERSION);
    let read = AccessFs::from_read(VERSION);
    let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::IoctlDev);
    Ruleset::default()
        .handle_access(all)?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(&plan.readable, read))?
        .add_rules(path_beneath_rules(&plan.writable, write))?
        // A process started from a file that it may not read would be closed to the supervisor's counting.
        .add_rules(path_beneath_rules([&plan.work], write & !AccessFs::Execute))?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(["/dev/zero", "/dev/random", "/dev/urandom"], AccessFs::ReadFile))
}
