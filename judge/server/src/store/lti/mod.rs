//! What is stored for LTI. The tables are in `migrations/3/lti.sql`.

mod launches;
mod links;
mod people;
mod platforms;
mod scores;

pub(crate) use self::launches::StoredLaunch;
pub(crate) use self::links::{Context, Link};
pub(crate) use self::people::{Admission, Barred, Person, RosterChanges};
pub(crate) use self::platforms::{Platform, Settings};
pub(crate) use self::scores::{Score, ScoreRecord};
