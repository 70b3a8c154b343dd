//! Each advisor favours the moves that improve one feature, and the best of them is played at little or no cost.

use super::features::{Candidate, Features};

/// Whether an advisor favours a move, given the features before and after it.
type Favours = fn(&Features, &Features, &Candidate) -> bool;

/// Each advisor, with the cost of the move that it picks.
pub(super) const ADVISORS: [(Favours, u32); 7] = [
    // Pack a box.
    (|own, _, candidate| candidate.packs(own), 0),
    // Join two regions.
    (|own, new, _| new.regions < own.regions && new.unpacked <= own.unpacked, 0),
    // Clear a passage.
    (|own, new, _| new.blocked < own.blocked && does_no_harm(own, new), 0),
    // Get out of another box's way.
    (|own, new, _| new.hindrances < own.hindrances && does_no_harm(own, new), 0),
    // Rescue a box that the plan would wall in.
    (|own, new, _| new.strays < own.strays, 0),
    // Move a box that fences off an area. Such moves never run out, so they have a cost.
    (|own, new, candidate| moves_fence(candidate) && new.unpacked <= own.unpacked, 1),
    // Bring a box nearer.
    (|own, new, _| new.distance < own.distance && new.regions <= own.regions, 0),
];

fn moves_fence(candidate: &Candidate) -> bool {
    candidate.opens && candidate.step.from != candidate.step.to
}

fn does_no_harm(own: &Features, new: &Features) -> bool {
    new.regions <= own.regions && new.unpacked <= own.unpacked
}
