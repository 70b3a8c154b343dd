//! Chooses the tier of confinement, and says what to do where there is none.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use judge_sandbox::{Cancel, Error as SandboxError, Isolation, Runner};

use super::file::Config;
use super::options::Options;
use crate::error::{Error, Result};

const UNCONFINED: &str = "To judge code that you trust without confinement, add --isolation none.";

/// If a tier is `wanted`, only that one may be used. Otherwise any but `none` may.
pub(crate) fn is_acceptable(tier: Isolation, wanted: Option<Isolation>) -> bool {
    wanted.map_or(tier != Isolation::None, |wanted| wanted == tier)
}

/// The tier that would confine a submission, or why none can. The program's `main` must have called
/// [`crate::serve_if_supervisor`].
pub fn confinement(config: &Config, options: &Options) -> Result<Isolation> {
    Ok(strongest_runner(options.isolation.or(config.isolation), &options.cancel)?.isolation())
}

/// A runner of the strongest acceptable tier that works.
pub(crate) fn strongest_runner(wanted: Option<Isolation>, cancel: &Cancel) -> Result<Runner> {
    let mut obstacles = String::new();
    for &tier in Isolation::ALL.iter().filter(|&&tier| is_acceptable(tier, wanted)) {
        match try_tier(tier, cancel)? {
            Ok(runner) => return Ok(runner),
            Err(cause) => obstacles += &format!("  {}: {cause}\n    fix: {}\n", tier.name(), remedy(tier)),
        }
    }
    let others = if wanted.is_some() { "`judge doctor` shows which tiers work here. " } else { "" };
    let message = format!("cannot confine the submission on this machine\n{obstacles}{others}{UNCONFINED}");
    Err(Error::Failed(message))
}

/// The inner error says why this host does not allow the tier.
pub(crate) fn try_tier(tier: Isolation, cancel: &Cancel) -> Result<Result<Runner, String>> {
    match Runner::new(tier, cancel.clone()) {
        Ok(runner) => Ok(Ok(runner)),
        // Some hosts kill a process for a system call that they forbid.
        Err(SandboxError::Confinement(cause) | SandboxError::Supervisor(cause)) => Ok(Err(cause)),
        Err(error) => Err(error.into()),
    }
}

/// What would most likely make `tier` work on this host.
pub(crate) fn remedy(tier: Isolation) -> String {
    if tier != Isolation::Namespaces {
        return "use Linux 5.13 or later with `landlock` in the `lsm=` boot option; in a container, Docker 23 or later"
            .to_owned();
    }
    let is_set = |name: &str, value: &str| {
        let file = Path::new("/proc/sys").join(name.replace('.', "/"));
        std::fs::read_to_string(file).is_ok_and(|current| current.trim() == value)
    };
    let switches = [
        ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
        ("kernel.unprivileged_userns_clone", "0", "1"),
        ("user.max_user_namespaces", "0", "10000"),
    ];
    if let Some((name, _, good)) = switches.iter().find(|(name, bad, _)| is_set(name, bad)) {
        format!("sudo sysctl {name}={good}")
    } else if ["/.dockerenv", "/run/.containerenv"].iter().any(|marker| Path::new(marker).exists()) {
        "start the container with --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
         --security-opt systempaths=unconfined"
            .to_owned()
    } else {
        "use Linux 5.12 or later, outside any sandbox that forbids user namespaces".to_owned()
    }
}

/// Makes the temporary folder again, in case a clean-up has removed it while a service runs. A failure is not reported
/// here, since the next runner reports the missing folder.
pub fn restore_temporary_folder() {
    let _ = DirBuilder::new().recursive(true).mode(0o700).create(std::env::temp_dir());
}
