//! Tries a language's fast start on its probe.

use super::attempt::Attempt;
use super::cache::Cache;
use super::executable::Executable;
use super::workspace::Workspace;
use crate::config::Conventions;
use crate::error::{Error, Result};
use crate::hash::Key;

/// Whether the toolchain's programs may start the fast way. An interpreter that ignored the judge's hook would run a
/// submission as the warm process, so it must first be seen to heed it. The cache remembers that.
pub(super) fn is_safe(attempt: Attempt, cache: Option<&(&Cache, Key)>) -> Result<bool> {
    let toolchain = attempt.toolchain;
    if !toolchain.language.follows(Conventions::Python) {
        return Ok(true);
    }
    let probe = || {
        let cache = cache.map(|(cache, identity)| (cache, identity.clone().add("warm start").clone()));
        if cache.as_ref().is_some_and(|(cache, key)| cache.get(key).is_some()) {
            return Ok(true);
        }
        let Some(layout) = toolchain.probe("") else { return Ok(false) };
        let workspace = Workspace::new(attempt.runner.scratch(), &layout).map_err(Error::temporary)?;
        let program = Executable::new(Attempt { layout: &layout, ..attempt }, workspace, true);
        let works = program.try_fast_start(attempt.limits)? == Some(Ok(()));
        if let Some((cache, key)) = cache.filter(|_| works) {
            cache.put(&key, |_| Ok(()));
        }
        Ok(works)
    };
    toolchain.has_warm_start.get_or_init(probe).clone()
}
