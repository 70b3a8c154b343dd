//! Builds the C++ programs of a published problem as the compilers of their day did.

use super::candidates::Candidate;

/// Since version 8, GCC assumes that no function with a result ends without `return`, and such a function then hangs or
/// crashes. With these flags it makes no such assumption, and needs no library.
const MISSING_RETURN: [&str; 2] = ["-fsanitize=unreachable", "-fsanitize-undefined-trap-on-error"];
/// The standard headers once included more of each other, so an old source may not name all that it uses.
const ALL_HEADERS: [&str; 2] = ["-include", "bits/stdc++.h"];

pub(super) fn imitate(candidate: &mut Candidate) {
    if candidate.language.id != "cpp" {
        return;
    }
    for layout in &mut candidate.layouts {
        layout.steps.flags.extend(MISSING_RETURN.map(str::to_owned));
    }
    let mut last_resort = candidate.layouts[0].clone();
    last_resort.steps.flags.extend(ALL_HEADERS.map(str::to_owned));
    last_resort.is_reported = false;
    candidate.layouts.push(last_resort);
}
