//! Released names that have successors. They stay so that code which uses them goes on compiling.

use crate::error::Error;
use crate::interaction::InteractionEnd;
use crate::job::{Job, Outcome};
use crate::sandbox::Sandbox;

/// The earlier form of an [`Interaction`](crate::Interaction).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Dialogue {
    /// The interactor's outcome.
    pub host: Outcome,
    /// The submission's outcome.
    pub guest: Outcome,
    /// How it came to an end.
    pub parting: Parting,
}

/// The earlier form of an [`InteractionEnd`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Parting {
    /// See [`InteractionEnd::InteractorFirst`].
    HostLeft,
    /// See [`InteractionEnd::SubmissionFirst`].
    GuestLeft,
    /// See [`InteractionEnd::Backlog`].
    Flood,
}

impl Sandbox<'_> {
    /// The earlier form of [`Self::interact`].
    pub fn converse(
        &self,
        job: &Job,
        guest: &Sandbox,
        guest_job: &Job,
        farewells: &[i32],
    ) -> Result<Dialogue, Error> {
        let interaction = self.interact(job, guest, guest_job, farewells)?;
        let parting = match interaction.end {
            InteractionEnd::InteractorFirst => Parting::HostLeft,
            InteractionEnd::SubmissionFirst => Parting::GuestLeft,
            InteractionEnd::Backlog => Parting::Flood,
        };
        Ok(Dialogue { host: interaction.interactor, guest: interaction.submission, parting })
    }
}
