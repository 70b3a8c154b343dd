//! The problems that one process has open. The server publishes their revisions, and workers open the same ones.

mod archive;
mod follower;
mod keys;
mod library;
mod publisher;
mod served;
mod statement;
mod verifier;

pub(crate) use self::archive::{Archive, temporary};
pub(crate) use self::follower::follow;
pub(crate) use self::keys::{id_in, is_of_course, secret_key, upload_key};
pub(crate) use self::library::Library;
pub(crate) use self::publisher::Publisher;
pub(crate) use self::served::{ServedProblem, ServedProblems};
pub(crate) use self::statement::file_address;
pub(crate) use self::verifier::{Findings, verify_uploads};
