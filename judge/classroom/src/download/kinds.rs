//! Says which files of a hand-in are read, and which of those are sources.

use judge_engine::internal::PreparedProblem;

/// Some platforms and editors add this to the name of a source.
pub(super) const ADDED_ENDING: &str = ".txt";

/// Tells files apart by their paths. Grading and comparing each have their own rules.
pub(super) trait FileKinds {
    /// Whether it is a source or a header.
    fn is_source(&self, path: &str) -> bool;

    /// Like [`Self::is_source`], but without the optional languages, whose files may be only data.
    fn is_surely_source(&self, path: &str) -> bool;

    /// Whether it counts as a source in a hand-in that has no other, as a web page may.
    fn stands_for_source(&self, path: &str) -> bool;

    /// Whether a file or an archive of this size is opened at all.
    fn is_read(&self, path: &str, size: u64) -> bool;
}

impl FileKinds for PreparedProblem<'_> {
    fn is_source(&self, path: &str) -> bool {
        self.wants(path)
    }

    fn is_surely_source(&self, path: &str) -> bool {
        self.surely_wants(path)
    }

    fn stands_for_source(&self, path: &str) -> bool {
        self.takes_without_sources(path)
    }

    /// A program may need any of the files beside it.
    fn is_read(&self, _: &str, _: u64) -> bool {
        true
    }
}
