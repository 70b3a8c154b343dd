//! The problems that one process has open. The server publishes their revisions, and workers open the same ones.

mod follower;
mod publisher;
mod served;

pub(crate) use self::follower::follow;
pub(crate) use self::publisher::Publisher;
pub(crate) use self::served::{ServedProblem, ServedProblems};
