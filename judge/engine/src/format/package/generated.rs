//! Recognises a repository whose tests are yet to be made by BAPCtools.

use crate::error::{Error, Result};
use crate::location::Location;

/// Call this when data is `missing`. It refuses the `package` if BAPCtools is meant to make that.
pub(super) fn refuse(package: &Location, missing: &Location) -> Result<()> {
    let recipes = package.join("generators/generators.yaml");
    if !recipes.is_file() {
        return Ok(());
    }
    let cause =
        format!("the judge does not run BAPCtools' generators, so run `bt generate` to make {missing}");
    Err(Error::file(recipes, cause))
}
