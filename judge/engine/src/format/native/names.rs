//! The rule for the names of groups, tests and problems.

/// Names become paths, so they must not lead out of their folder.
pub(crate) fn check_name(kind: &str, name: &str) -> Result<(), String> {
    let is_plain = |character: char| character.is_alphanumeric() || "-_.".contains(character);
    if name.is_empty() || name.starts_with('.') || !name.chars().all(is_plain) {
        return Err(format!("the {kind} name {name:?} must be letters, digits, `-`, `_` and inner dots"));
    }
    Ok(())
}
