//! Who made a problem, and on what terms it may be used.

/// It has no bearing on judging, and is kept so that an exported problem does not lose it.
#[derive(Debug, Default)]
pub(crate) struct Attribution {
    pub(crate) uuid: Option<String>,
    pub(crate) authors: Vec<String>,
    /// The contest in which the problem was first used.
    pub(crate) source: Option<String>,
    pub(crate) source_url: Option<String>,
    pub(crate) license: Option<String>,
    pub(crate) rights_owner: Option<String>,
}
